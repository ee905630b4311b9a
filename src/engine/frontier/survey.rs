//! Lists the cells that a path can stand on, and the moves between them.

use rustc_hash::FxHashMap;

use super::additive::Additive;
use super::stretch::Stretches;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::engine::common::job::Stop;
use crate::expr::{CellSet, Env, Value};
use crate::host::{Budget, Reservation};
use crate::plan::{Arrival, History, Plan, Walker};

/// For a site or an arc, here and in the network that is made of them.
const SITE_BYTES: u64 = 400;
const ARC_BYTES: u64 = 120;
const MOST_ARCS: usize = 20_000_000;
/// So many arcs are a narrow graph only if they lie in a narrow region.
const MOST_ARCS_IF_WIDE: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Arc {
    pub from: usize,
    pub to: usize,
    pub label: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    /// The label of the start here.
    pub start: Option<usize>,
    pub end: bool,
    pub mandatory: bool,
}

pub(super) struct Survey {
    pub cells: CellSet,
    pub spots: Vec<Spot>,
    pub arcs: Vec<Arc>,
    /// What starts and moves bring: the number of a weight, and then the costs of the additive plan.
    pub labels: CellSet,
    /// The first two are 0 and 1.
    pub weights: Vec<Value>,
    weight_numbers: FxHashMap<Value, i64>,
    pub memory: Reservation,
}

impl Survey {
    pub fn new(additive: &Additive, history: &History, stretches: &Stretches, budget: &Budget) -> Result<Self, Stop> {
        let walk = &additive.walk;
        let mut survey = Self {
            cells: CellSet::new(walk.axes(), 0),
            spots: Vec::new(),
            arcs: Vec::new(),
            labels: CellSet::new(1 + walk.costs(), 0),
            weights: vec![Value::Int(0), Value::Int(1)],
            weight_numbers: [(Value::Int(1), 1)].into_iter().collect(),
            memory: budget.empty_reservation("the moves between the cells"),
        };
        let longest_side = (0..walk.axes()).map(|axis| walk.region.side(axis)).max().unwrap_or(1).max(1);
        let narrow = walk.region.is_bounded() && walk.region.cells() / longest_side <= 64;
        let too_long = narrow && !stretches.any() && walk.region.cells() > MOST_ARCS as u128 / 4;
        let most = if narrow && !too_long { MOST_ARCS } else { MOST_ARCS_IF_WIDE };
        let mut too_large = false;
        let mut check_size = |survey: &mut Self| {
            too_large = survey.arcs.len().max(survey.spots.len()) > most;
            let bytes = survey.spots.len() as u64 * SITE_BYTES + survey.arcs.len() as u64 * ARC_BYTES;
            too_large = too_large || survey.memory.resize(bytes).is_err();
            if too_large { Err(Diagnostic::new(Code::Memory, String::new())) } else { Ok(()) }
        };
        match survey.explore(additive, history, stretches, budget, &mut check_size) {
            Err(_) if too_large && too_long => Err(Stop::declined(
                "so long a strip needs `mod`, columns that are nearly all alike, and no sum along the path",
            )),
            Err(_) if too_large => Err(Stop::declined("there are too many cells and moves to list")),
            outcome => outcome.map(|()| survey).map_err(Stop::from),
        }
    }

    fn explore(
        &mut self,
        additive: &Additive,
        history: &History,
        stretches: &Stretches,
        budget: &Budget,
        check_size: &mut dyn FnMut(&mut Self) -> Fallible<()>,
    ) -> Fallible<()> {
        let (walk, axes, mut env) = (&additive.walk, additive.walk.axes(), Env::new(budget));
        for part in stretches.kept_parts(&walk.region) {
            // What a path can reach may differ from column to column, so a shortened strip has all its cells.
            let mut cell = part.low.clone();
            let mut more = stretches.any();
            while more {
                env.here[..axes].copy_from_slice(&cell);
                if !env.holds(&walk.blocked)? && env.holds(&walk.keep)? {
                    self.site(&cell);
                    check_size(self)?;
                }
                more = part.advance(&mut cell);
            }
            let starting = Plan { starts: walk.starts.intersection(&part), ..walk.clone() };
            Walker::new(&starting, budget).starts(|arrival| {
                let site = self.site(&arrival.state[..axes]);
                self.spots[site].start = Some(self.label(&arrival));
                check_size(self)
            })?;
        }
        let mut moves_left = additive.ending.length.map_or(i64::MAX, |length| length.most);
        let (mut walker, mut state, mut target) = (Walker::new(walk, budget), vec![0; axes + 1], vec![0; axes]);
        let (mut from, mut level_end) = (0, self.spots.len());
        while from < self.spots.len() {
            if from == level_end {
                (level_end, moves_left) = (self.spots.len(), moves_left - 1);
            }
            state[..axes].copy_from_slice(self.cells.point(from));
            env.here[..axes].copy_from_slice(&state[..axes]);
            self.spots[from].end = walk.ends.contains(&state[..axes]) && env.holds(&walk.end)?;
            self.spots[from].mandatory = env.holds(&history.mandatory)?;
            walker.moves(&state, |arrival| {
                target.copy_from_slice(&arrival.state[..axes]);
                stretches.skip(&state, &mut target);
                // The farthest cells keep their moves to nearer ones, so that a graph without directions stays so.
                if moves_left > 0 || self.cells.place(&target).is_some() {
                    let arc = Arc { from, to: self.site(&target), label: self.label(&arrival) };
                    self.arcs.extend((arc.to != from || !history.no_revisits).then_some(arc));
                }
                check_size(self)
            })?;
            from += 1;
            if from % 1024 == 0 {
                budget.check_time()?;
            }
        }
        Ok(())
    }

    fn site(&mut self, cell: &[i64]) -> usize {
        let (site, new) = self.cells.insert(cell);
        self.spots.extend(new.then(Spot::default));
        site
    }

    fn label(&mut self, arrival: &Arrival<'_>) -> usize {
        let weight = *self.weight_numbers.entry(arrival.weight.clone()).or_insert_with(|| {
            self.weights.push(arrival.weight.clone());
            self.weights.len() as i64 - 1
        });
        self.labels.insert(&[&[weight], arrival.costs].concat()).0
    }

    /// Drops the moves to and from cells that a path could enter but never leave, and says which cells remain.
    pub fn drop_dead_ends(&mut self) -> Vec<bool> {
        let mut neighbours = self.neighbours();
        let mut kept = vec![true; self.spots.len()];
        let mut waiting: Vec<usize> = (0..self.spots.len()).collect();
        while let Some(site) = waiting.pop() {
            let Spot { start, end, .. } = self.spots[site];
            let loops = neighbours[site].contains(&site);
            if kept[site] && neighbours[site].len() + usize::from(start.is_some()) + usize::from(end) < 2 && !loops {
                kept[site] = false;
                for other in std::mem::take(&mut neighbours[site]) {
                    neighbours[other].retain(|neighbour| *neighbour != site);
                    waiting.push(other);
                }
            }
        }
        self.arcs.retain(|arc| kept[arc.from] && kept[arc.to]);
        kept
    }

    /// For each site, those that a move joins it to, either way, in rising order.
    pub fn neighbours(&self) -> Vec<Vec<usize>> {
        let mut neighbours = vec![Vec::new(); self.spots.len()];
        for arc in &self.arcs {
            neighbours[arc.from].push(arc.to);
            neighbours[arc.to].push(arc.from);
        }
        for list in &mut neighbours {
            list.sort_unstable();
            list.dedup();
        }
        neighbours
    }

    /// A bound on the logarithm of the summed absolute weights of all paths of at most `moves` moves.
    pub fn path_bits(&self, moves: usize) -> f64 {
        let size =
            |label: usize| self.weights[self.labels.point(label)[0] as usize].to_fraction().to_f64().value().abs();
        let mut leaving = vec![1.0; self.spots.len()];
        self.arcs.iter().for_each(|arc| leaving[arc.from] += size(arc.label));
        let starts: f64 = self.spots.iter().filter_map(|spot| spot.start).map(size).sum();
        (1.0 + starts).log2() + moves as f64 * leaving.into_iter().fold(1.0, f64::max).log2() + 1.0
    }
}
