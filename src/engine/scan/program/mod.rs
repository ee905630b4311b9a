//! A network as the quantities that its walk reads, with the size of each plane's ring.

mod estimate;
mod schedule;
mod sets;

use super::formula::{Cut, Line, Set, combine, coordinate, extreme, reads, with_value};
use super::layout::Layout;
use super::network::{self, Keys, Network};
use super::problem::{Factor, MAX_LOOPS, Problem, Transition};
use super::stages::{Quantity, Recipe, Stage};
use crate::engine::common::job::Stop;
use crate::expr::{Expr, Folder, Function, Interval, LANES, Ranges, Reads};
use crate::host::Budget;
pub(super) use estimate::{Estimate, Price, fan_landing};
pub(super) use schedule::{Group, Schedule};
use sets::BitSets;

/// What reads only the lane is kept for all rows if it takes no more words than this.
const MOST_KEPT_WORDS: u64 = 1 << 22;

pub(super) struct Program {
    pub layout: Layout,
    /// Its stages are those of the rows and of the lanes.
    pub recipe: Recipe,
    pub planes: Vec<Plane>,
    pub edges: Vec<Edge>,
    pub schedule: Schedule,
    /// Whether paths may move along their row.
    pub moves_in_rows: bool,
    pub has_checked_fans: bool,
    /// Bounds on the cost of every start, edge and relay.
    pub costs: Interval,
    pub estimate: Estimate,
    _sets: BitSets,
}

pub(super) struct Plane {
    /// How many positions ahead an edge into it may lead.
    pub reach: u64,
    pub gate: Rule,
    pub start: Rule,
    pub end: Rule,
    pub checks: Vec<Quantity>,
    pub relay: Option<Relay>,
    pub runs_back: bool,
    /// The edges that leave it.
    pub edges: Vec<usize>,
}

/// A factor, with its guards sorted by what they read.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    /// Holds in the rows where it applies, in the lanes from `low` to `high`, and where `mask` holds.
    pub guard: Quantity,
    pub low: Quantity,
    pub high: Quantity,
    pub mask: Quantity,
    pub weight: Quantity,
    pub divisor: Quantity,
    pub cost: Quantity,
}

pub(super) struct Edge {
    pub from: usize,
    pub into: Quantity,
    pub rule: Rule,
    pub is_negative: bool,
    /// It leads so many positions ahead, and `scatter` more.
    pub ahead: Quantity,
    /// This is 0 if all lanes go equally far.
    pub scatter: Quantity,
    /// What it adds to the lane, if that is the same in all.
    pub sideways: Option<Quantity>,
    /// With this, the quantities are the fan's own.
    pub fan: Option<Box<Fan>>,
}

/// In a fan, each position is a row, and each value of the loop a lane.
pub(super) struct Fan {
    /// After the rows, its stages are those of the loop variable and of the lane that is landed on.
    pub recipe: Recipe,
    /// If it lands on one lane after another, the lane for the value 0; `ahead` is then for that value too.
    pub origin: Option<Quantity>,
    pub check: Quantity,
}

pub(super) enum Relay {
    Sliding(usize),
    Spans(Quantity, usize),
    Hub(Box<Hub>),
}

pub(super) struct Hub {
    /// The class and the rank of the paths that arrive, and the ranges of those.
    pub keys: [Quantity; 2],
    pub sides: [Interval; 2],
    /// The same two on every position.
    pub stage: Stage,
    /// The class that a position takes, and its least and greatest rank.
    pub wanted: [Quantity; 3],
    pub is_two_sided: bool,
    /// With this, a position takes all paths, and each costs its slope times the position's rank more.
    pub slope: Option<Quantity>,
    /// After so many rows it forgets its paths.
    pub rows: u64,
    /// Whether the keys are the same each time.
    pub is_steady: bool,
}

impl Edge {
    /// Whether it moves the lanes of a row as one.
    pub fn is_shift(&self) -> bool {
        self.fan.is_none() && self.scatter == Quantity::Constant(0) && matches!(self.into, Quantity::Constant(_))
    }
}

impl Hub {
    /// How many keys there could be.
    pub fn universe(&self) -> u64 {
        self.sides.iter().map(|side| side.size() as u64).product()
    }

    /// Whether it numbers only the keys that occur.
    pub fn is_sparse(&self, lanes: u64) -> bool {
        self.universe() > 2 * self.rows * lanes
    }
}

struct Compiler<'a> {
    layout: &'a Layout,
    ranges: &'a Ranges,
    folder: Folder,
    sets: BitSets,
}

impl Program {
    pub fn new(
        problem: &Problem,
        layout: Layout,
        price: Price,
        patience: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let network = Network::new(problem, &layout, (price.can_subtract, price.takes_products), patience, budget)?;
        let mut compiler = Compiler {
            layout: &layout,
            ranges: &network.ranges,
            folder: Folder::new(budget),
            sets: BitSets::new(budget),
        };
        let mut recipe = Recipe::new(vec![compiler.stage(&layout.outer), compiler.stage(&[layout.lane])]);
        let mut planes: Vec<_> = network.planes.iter().map(|plane| compiler.plane(plane, &mut recipe)).collect();
        let edges: Vec<_> = network.edges.iter().map(|edge| compiler.edge(edge, &mut recipe)).collect();

        let sets = compiler.sets;

        let (strides, positions) = (layout.strides(&layout.placed()), layout.rows() * layout.lanes());
        for (index, edge) in network.edges.iter().enumerate() {
            let reach = strides
                .iter()
                .map(|(it, stride)| i128::from(edge.shifts[*it].high) * i128::from(*stride))
                .sum::<i128>();
            let targets =
                edge.into.as_integer().map_or(0..layout.planes() as usize, |plane| plane as usize..plane as usize + 1);
            planes[targets]
                .iter_mut()
                .for_each(|plane| plane.reach = plane.reach.max(reach.clamp(0, positions.into()) as u64));
            planes[edge.from].edges.push(index);
        }

        let starts = network.planes.iter().flat_map(|plane| &plane.start).map(|start| network.ranges.of(&start.cost));
        let costs = network.edges.iter().map(|edge| edge.ranges.of(&edge.transition.factor.cost));
        let products = network.planes.iter().filter_map(|plane| match &plane.relay {
            Some(network::Relay::Hub(Keys { product: Some([a, b]), .. }, _)) => {
                Some(network.ranges.of(&a.clone().times(b.clone())))
            }
            _ => None,
        });
        let costs = costs.chain(products).chain(starts).fold(problem.start_costs, Interval::hull);
        let moves_in_rows = planes.iter().any(|plane| plane.relay.is_some())
            || network
                .edges
                .iter()
                .any(|edge| schedule::stays_in_its_row(edge, &layout) && edge.shifts[layout.lane].high > 0);

        let kept = recipe.stages[1].exprs.len() as u64 * layout.lanes();
        let keeps_lanes = layout.rows() > 1 && kept <= MOST_KEPT_WORDS;
        let (mut schedule, estimate) =
            estimate::best_schedule(&network, &layout, (&recipe, keeps_lanes), &planes, &edges, price, budget)?;
        recipe.stages[1].room = if keeps_lanes { layout.lanes() as usize } else { schedule.block.max(LANES) };
        for group in &mut schedule.groups {
            let arriving = |plane: &usize| {
                let shifts = group.edges.iter().copied().filter(|index| edges[*index].is_shift());
                shifts.filter(|index| edges[*index].into == Quantity::Constant(*plane as i64)).collect()
            };
            group.arriving = group.planes.iter().map(arriving).collect();
        }
        let has_checked_fans = network.edges.iter().any(|edge| !edge.transition.check.is_true());
        let mut program = Self {
            layout,
            recipe,
            planes,
            edges,
            schedule,
            moves_in_rows,
            has_checked_fans,
            costs,
            estimate,
            _sets: sets,
        };
        program.estimate.bytes = program.bytes(price);
        Ok(program)
    }
}

impl Compiler<'_> {
    fn stage(&self, coordinates: &[usize]) -> Stage {
        Stage::new(coordinates.iter().map(|index| (*index, self.layout.sides[*index])).collect())
    }

    fn add(&mut self, expr: &Expr, recipe: &mut Recipe) -> Quantity {
        recipe.add(&self.sets.replace(&self.folder.fold(expr), self.ranges))
    }

    /// `along` is the coordinate that lanes count, and `cuts` has bounds on it.
    fn rule(&mut self, factor: &Factor, along: usize, mut cuts: [Vec<Expr>; 2], recipe: &mut Recipe) -> Rule {
        let rows: Set = recipe.stages[0].coordinates.iter().fold(0, |set, (index, _)| set | 1 << index);
        let (mut guards, mut masks) = (Vec::new(), Vec::new());
        for guard in &factor.guards {
            match (along == self.layout.lane).then(|| Cut::of(guard, along, self.ranges)).flatten() {
                Some(Cut { low, high }) => {
                    cuts.iter_mut().zip([low, high]).for_each(|(bounds, new)| bounds.extend(new))
                }
                None if reads(guard) & !rows == 0 => guards.push(guard.clone()),
                None => masks.push(guard.clone()),
            }
        }
        let (low, high) = (extreme(Function::Max, &cuts[0]), extreme(Function::Min, &cuts[1]));
        let exprs = [&Expr::all(guards), &low, &high, &Expr::all(masks), &factor.weight, &factor.divisor, &factor.cost];
        let [guard, low, high, mask, weight, divisor, cost] = exprs.map(|expr| self.add(expr, recipe));
        Rule { guard, low, high, mask, weight, divisor, cost }
    }

    fn rule_in_lanes(&mut self, factor: &Factor, recipe: &mut Recipe) -> Rule {
        let side = self.layout.sides[self.layout.lane];
        self.rule(factor, self.layout.lane, [side.low, side.high].map(|end| vec![Expr::integer(end)]), recipe)
    }

    fn plane(&mut self, plane: &network::Plane, recipe: &mut Recipe) -> Plane {
        let gate = Some(Factor::only_if(plane.gate.iter().cloned().collect()));
        let [gate, start, end] = [&gate, &plane.start, &plane.end].map(|factor| {
            let factor = factor.clone().unwrap_or_else(|| Factor::only_if(vec![Expr::truth(false)]));
            let factor = factor.map(&mut |expr| self.folder.simplify(expr, self.ranges));
            self.rule_in_lanes(&factor, recipe)
        });

        let mut checks = Vec::new();
        for check in &plane.checks {
            let check = self.add(check, recipe);
            checks.extend((!matches!(check, Quantity::Constant(0 | 1)) && !checks.contains(&check)).then_some(check));
        }
        let relay = plane.relay.as_ref().map(|relay| match relay {
            network::Relay::Sliding(width) => Relay::Sliding(*width),
            network::Relay::Spans(length, most) => Relay::Spans(self.add(length, recipe), *most),
            network::Relay::Hub(keys, is_tall) => Relay::Hub(Box::new(self.hub(keys, *is_tall, recipe))),
        });
        let reach = if plane.runs_back { self.layout.lanes() } else { 0 };
        Plane { reach, gate, start, end, checks, relay, runs_back: plane.runs_back, edges: Vec::new() }
    }

    fn hub(&mut self, keys: &Keys, is_tall: bool, recipe: &mut Recipe) -> Hub {
        let zero = Expr::integer(0);
        let [class, wanted] = keys.class.clone().unwrap_or([zero.clone(), zero.clone()]);
        let (mut rank, mut lows, mut highs) =
            (keys.rank.clone().unwrap_or(zero), keys.lows.clone(), keys.highs.clone());
        // A tree sums what lies below a bound more quickly than what lies above.
        if highs.is_empty() {
            let negated = |expr: &Expr| combine(&[(expr, -1)], 0);
            (rank, highs, lows) = (negated(&rank), lows.iter().map(negated).collect(), Vec::new());
        }

        let (sides, is_two_sided) = ([&class, &rank].map(|key| self.ranges.of(key)), !lows.is_empty());
        let sides = sides.map(|side| if side.is_empty() { Interval::point(0) } else { side });
        lows.push(Expr::integer(sides[1].low));
        highs.push(Expr::integer(sides[1].high));
        let slope = keys.product.as_ref().map(|[slope, _]| self.add(slope, recipe));
        let wanted =
            [wanted, extreme(Function::Max, &lows), extreme(Function::Min, &highs)].map(|it| self.add(&it, recipe));

        let (outer, tall) = self.layout.outer.split_at(self.layout.outer.len() - usize::from(is_tall));
        let is_steady = outer.iter().all(|index| (reads(&class) | reads(&rank)) >> index & 1 == 0);
        let (keys, rows) = ([&class, &rank].map(|key| self.add(key, recipe)), self.stage(tall).size());
        let stage = Stage { exprs: vec![class, rank], ..self.stage(&self.layout.placed()) };
        Hub { keys, sides, stage, wanted, is_two_sided, slope, rows, is_steady }
    }

    /// How many positions ahead it leads: by the coordinates whose shift does not read `along`, and by the others.
    fn distances(&self, transition: &Transition, along: usize) -> [Expr; 2] {
        let mut sums = [Vec::new(), Vec::new()];
        for (index, stride) in self.layout.strides(&self.layout.placed()) {
            // A shift within the box is short, but its terms times the stride could overflow.
            let shift = transition.shift(index);
            let sum = &mut sums[(reads(&shift) >> along & 1) as usize];
            sum.extend(
                (!shift.is_false()).then(|| if stride == 1 { shift } else { shift.times(Expr::integer(stride)) }),
            );
        }
        sums.map(|terms| terms.into_iter().reduce(Expr::plus).unwrap_or(Expr::integer(0)))
    }

    fn edge(&mut self, edge: &network::Edge, recipe: &mut Recipe) -> Edge {
        let (lane, transition) = (self.layout.lane, &edge.transition);
        if !transition.loops.is_empty() {
            return self.fan(edge);
        }
        let rule = self.rule_in_lanes(&transition.factor, recipe);
        let [ahead, scatter] = self.distances(transition, lane).map(|distance| self.add(&distance, recipe));
        let sideways =
            Some(transition.shift(lane)).filter(|shift| reads(shift) >> lane & 1 == 0).map(|it| self.add(&it, recipe));
        Edge {
            from: edge.from,
            into: self.add(&edge.into, recipe),
            rule,
            is_negative: edge.is_negative,
            ahead,
            scatter,
            sideways,
            fan: None,
        }
    }

    fn fan(&mut self, edge: &network::Edge) -> Edge {
        let (layout, transition) = (self.layout, &edge.transition);
        let (each, landing) = (&transition.loops[0], layout.sides.len() + MAX_LOOPS);
        let values = transition.looping(self.ranges).registers[each.variable];
        let values = if values.is_empty() { Interval::point(0) } else { values };
        let room = 2 * values.size().min(layout.lanes().into()) as usize + LANES;
        let stages = [(each.variable, values), (landing, layout.sides[layout.lane])]
            .map(|it| Stage { room, ..Stage::new(vec![it]) });
        let mut recipe = Recipe::new([self.stage(&layout.placed())].into_iter().chain(stages).collect());

        // What reads only the lane that is landed on is looked up by that lane.
        let reads_loop = |expr: &Expr| reads(expr) >> each.variable & 1 == 1;
        let line = Line::of(&transition.to[layout.lane], each.variable).filter(|line| line.slope.is_true());
        let line = line.filter(|_| {
            edge.into.as_integer().is_some() && !layout.outer.iter().any(|it| reads_loop(&transition.to[*it]))
        });
        let mut on_landing = |expr: &Expr| {
            expr.replace(Reads::REGISTERS, &mut |part| {
                (line.is_some() && reads_loop(part) && part.ty.is_scalar() && !part.reads.contains(Reads::VARIABLE))
                    .then_some(())?;
                let seen = transition.seen_from_target(part).filter(|seen| reads(seen) == 1 << layout.lane)?;
                Some(with_value(&seen, layout.lane, &coordinate(landing)))
            })
        };
        let (factor, check) = (transition.factor.map(&mut on_landing), on_landing(&transition.check));
        let rule = self.rule(&factor, each.variable, [each.lows.clone(), each.highs.clone()], &mut recipe);

        let distances = match line {
            Some(_) => {
                let first = transition.at(0, &Expr::integer(0), &mut self.folder);
                self.distances(&first, each.variable)
            }
            None => self.distances(transition, each.variable),
        };
        let [ahead, scatter] = distances.map(|distance| self.add(&distance, &mut recipe));
        let (origin, into) = (line.map(|line| self.add(&line.rest, &mut recipe)), self.add(&edge.into, &mut recipe));
        let fan = Some(Box::new(Fan { origin, check: self.add(&check, &mut recipe), recipe }));
        Edge { from: edge.from, into, rule, is_negative: false, ahead, scatter, sideways: None, fan }
    }
}
