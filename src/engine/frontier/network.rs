//! The graph that a sweep crosses, with its sites in the order of the sweep.

use std::ops::Range;

use super::additive::Additive;
use super::cut::{ENDED, Joining, STARTED};
use super::ledger::Ledger;
use super::order;
use super::step::{MAX_LINKS, MAX_TRAIL_DEGREE};
use super::stretch::Stretches;
use super::survey::{Arc, Spot, Survey};
use crate::engine::common::job::Stop;
use crate::expr::{Reads, Value};
use crate::host::{Budget, Reservation};
use crate::plan::History;

/// What using a move or a site does to a path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Effect {
    /// The number of a weight; in a step, its residue.
    pub weight: u64,
    pub sums: i64,
    pub costs: i64,
}

impl Effect {
    pub const NONE: Self = Self { weight: 1, sums: 0, costs: 0 };
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Flow {
    In,
    Out,
    Either,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    /// At the other end.
    pub site: usize,
    /// For trails: the same for all links between two sites.
    pub edge: usize,
    pub flow: Flow,
    pub effect: Effect,
}

/// Whatever all moves onto a site have in common belongs to the site, so that the links often have no direction.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub start: Option<Effect>,
    pub passing: Effect,
    pub end: Option<Effect>,
    /// Of the path without moves.
    pub still: Option<Effect>,
    pub mandatory: bool,
}

impl Site {
    /// The flags that it can raise.
    pub fn tips(&self) -> u8 {
        self.start.map_or(0, |_| STARTED) | self.end.map_or(0, |_| ENDED)
    }
}

/// A column of a strip that stands for many.
pub(super) struct Repeat {
    pub sites: Range<usize>,
    /// Not counting itself.
    pub times: u64,
}

pub(super) struct Network {
    pub sites: Vec<Site>,
    /// For each site, sorted.
    pub links: Vec<Vec<Link>>,
    pub edges: usize,
    pub joining: Joining,
    pub trail: bool,
    /// Each path counts as its reverse does, so the sweep does not tell a start from an end.
    pub interchangeable: bool,
    /// The last start and the last end.
    pub last_tips: [usize; 2],
    pub repeats: Vec<Repeat>,
    pub ledger: Ledger,
    pub has_costs: bool,
    pub weights: Vec<Value>,
    /// A bound on the logarithm of the paths' summed absolute weights.
    pub path_bits: f64,
    /// Whether it looks as if no two moves cross; only estimates rely on it.
    pub flat: bool,
    _memory: Reservation,
}

impl Network {
    /// `None` if plainly no path counts.
    pub fn new(
        additive: &Additive,
        history: &History,
        stretches: &Stretches,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let mut survey = Survey::new(additive, history, stretches, budget)?;
        let kept = if stretches.any() { vec![true; survey.spots.len()] } else { survey.drop_dead_ends() };
        let (trail, tour) = (!history.no_revisits, history.tour);
        let neighbours = survey.neighbours();
        budget.check_time()?;
        if trail
            && neighbours.iter().enumerate().any(|(site, list)| list.len() > MAX_TRAIL_DEGREE || list.contains(&site))
        {
            return Err(Stop::declined("a trail can pass a cell in too many ways"));
        }
        let sites = || (0..kept.len()).filter(|site| kept[*site]);
        let copies = |site: usize| u128::from(stretches.copies(survey.cells.point(site)));
        let cells: u128 = sites().map(copies).sum();
        let mandatory: u128 = sites().filter(|site| survey.spots[*site].mandatory).map(copies).sum();
        let edges = neighbours.iter().map(Vec::len).sum::<usize>() / 2;
        let listed_moves = if trail { edges } else { sites().count() };
        let longest = match trail {
            true if stretches.any() => i128::MAX,
            true => edges as i128,
            false => cells as i128 - i128::from(!tour),
        };
        let length = additive.ending.length;
        let (least, most) = length.map_or((0, i128::MAX), |length| (length.least.into(), length.most.into()));
        if mandatory < history.mandatory_cells.into()
            || least > longest.min(most)
            || !sites().any(|site| survey.spots[site].end)
        {
            return Ok(None);
        }
        let everywhere = !trail && (mandatory == cells || least == longest);
        if everywhere && longest > most {
            return Ok(None);
        }
        let known_steps = match length {
            None => Some(0),
            Some(_) if everywhere => Some(i64::try_from(longest).map_err(|_| Stop::declined("the path is too long"))?),
            Some(_) if additive.observed().contains(Reads::STEPS) || least > 1 || most < longest => None,
            Some(length) => Some(length.least.max(0)),
        };
        let ledger = Ledger::new(additive, &survey, known_steps, listed_moves)?;
        if stretches.any() && !ledger.is_blank() {
            return Err(Stop::declined("a sum along the path grows with the length of the strip"));
        }

        let order = order::choose(&survey, &neighbours, sites().collect(), trail, stretches.axis(), budget)?;
        let mut places = vec![usize::MAX; kept.len()];
        order.iter().enumerate().for_each(|(place, site)| places[*site] = place);
        let (landings, links, directed) = links(&survey, &ledger, &places, order.len());
        if links.iter().any(|links| links.len() > MAX_LINKS[usize::from(trail)]) {
            return Err(Stop::declined("too many moves meet on one cell"));
        }
        budget.check_time()?;
        let number = |ends: &mut usize, spot: &Spot| Some(std::mem::replace(ends, *ends + usize::from(spot.end)));
        let end_numbers: Vec<_> = survey.spots.iter().scan(0, number).collect();
        let site = |(&site, &passing): (&usize, &Effect)| {
            let spot = survey.spots[site];
            let start = spot.start.map(|label| ledger.effect(&ledger.entry(survey.labels.point(label), false)));
            let ending = |effect: Effect| {
                spot.end.then(|| Effect { sums: effect.sums + ledger.ending_on(end_numbers[site]), ..effect })
            };
            let may_stay = !tour && least <= 0 && mandatory == spot.mandatory.into();
            let still = start.filter(|_| may_stay).and_then(ending);
            Site { start, passing, end: ending(passing), still, mandatory: spot.mandatory || everywhere }
        };
        let sites: Vec<Site> = order.iter().zip(&landings).map(site).collect();
        let last = |tip: u8| sites.iter().rposition(|site| site.tips() & tip != 0).unwrap_or(0);
        let mut network = Self {
            interchangeable: !(directed || tour || trail)
                && sites.iter().all(|site| site.start == site.end && site.still.is_none()),
            last_tips: [last(STARTED), last(ENDED)],
            repeats: stretches.repeats(order.iter().map(|site| survey.cells.point(*site))),
            path_bits: survey.path_bits(listed_moves.min(most.try_into().unwrap_or(usize::MAX))),
            flat: !trail && order::looks_flat(&survey),
            has_costs: additive.ending.costs() > 0,
            joining: Joining { directed, tour },
            weights: if ledger.counts_weights() { survey.weights[..2].to_vec() } else { survey.weights },
            _memory: survey.memory,
            sites,
            links,
            edges,
            trail,
            ledger,
        };
        if trail {
            network.number_edges();
        }
        Ok(Some(network))
    }

    fn number_edges(&mut self) {
        let mut numbers = rustc_hash::FxHashMap::default();
        for (site, links) in self.links.iter_mut().enumerate() {
            for link in links {
                let count = numbers.len();
                link.edge = *numbers.entry((site.min(link.site), site.max(link.site))).or_insert(count);
            }
        }
    }

    /// Each path that the sweep counts stands for so many.
    pub fn directions(&self) -> i64 {
        if self.interchangeable || (self.joining.tour && !self.joining.directed) { 2 } else { 1 }
    }

    pub fn neighbours(&self, site: usize) -> impl Iterator<Item = usize> {
        self.links[site].chunk_by(|a, b| a.site == b.site).map(|links| links[0].site)
    }

    /// How many things need a slot: the sites, or for trails the edges.
    pub fn items(&self) -> usize {
        if self.trail { self.edges } else { self.sites.len() }
    }

    /// Those that the site's step touches, and whether it is the last to.
    pub fn items_at(&self, site: usize) -> impl Iterator<Item = (usize, bool)> {
        let links = self.links[site].chunk_by(|a, b| a.site == b.site).map(|links| links[0]);
        let others = links.filter_map(move |link| match self.trail {
            true => Some((link.edge, link.site < site)),
            false => (link.site > site).then_some((link.site, false)),
        });
        (!self.trail).then_some((site, true)).into_iter().chain(others)
    }
}

/// By place in the order: the effect of landing there, and the links; then whether links have a direction.
fn links(survey: &Survey, ledger: &Ledger, places: &[usize], count: usize) -> (Vec<Effect>, Vec<Vec<Link>>, bool) {
    let entries: Vec<_> = survey.labels.points().map(|label| ledger.entry(label, true)).collect();
    let (mut arriving, mut common) = (vec![None; count], vec![true; ledger.width()]);
    for arc in &survey.arcs {
        let first = &entries[*arriving[places[arc.to]].get_or_insert(arc.label)];
        common.iter_mut().zip(first.iter().zip(&entries[arc.label])).for_each(|(common, (a, b))| *common &= a == b);
    }
    let part = |entry: &[i64], of_site: bool| {
        let neutral = |column: usize| i64::from(column == 0);
        let part = |(column, term): (usize, &i64)| if common[column] == of_site { *term } else { neutral(column) };
        ledger.effect(&entry.iter().enumerate().map(part).collect::<Vec<_>>())
    };
    let mut parts = vec![None; entries.len()];
    let mut parts_of =
        |label: usize| *parts[label].get_or_insert_with(|| [false, true].map(|of_site| part(&entries[label], of_site)));
    let landings = arriving.iter().map(|label| label.map_or(Effect::NONE, |label| parts_of(label)[1])).collect();

    let (mut leaving, mut coming) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for &Arc { from, to, label } in &survey.arcs {
        let link = |site: usize| Link { site: places[site], edge: 0, flow: Flow::Either, effect: Effect::NONE };
        let effect = parts_of(label)[0];
        leaving[places[from]].push(Link { effect, ..link(to) });
        coming[places[to]].push(Link { effect, ..link(from) });
    }
    leaving.iter_mut().chain(&mut coming).for_each(|links| links.sort_unstable());
    let directed = leaving != coming;
    if directed {
        for (links, coming) in leaving.iter_mut().zip(coming) {
            links.iter_mut().for_each(|link| link.flow = Flow::Out);
            links.extend(coming.into_iter().map(|link| Link { flow: Flow::In, ..link }));
            links.sort_unstable();
        }
    }
    (landings, leaving, directed)
}
