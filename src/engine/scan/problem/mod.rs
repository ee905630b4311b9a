//! A plan as a box of states, in which axes, `steps` and registers are all just coordinates.

mod checks;
mod import;
mod moves;
mod stays;
mod transition;

use super::formula::{MAX_COORDINATE, Set, at_most, coordinate, reads};
use super::layout::Layout;
use crate::engine::common::costs::scan as cost;
use crate::engine::common::job::Stop;
use crate::expr::{Arithmetic, Comparison, Expr, Interval, Op, Ranges, Reads, Region};
use crate::host::{Budget, Reservation};
use crate::plan::{Move, Plan, extent};
use checks::Checker;
use import::Importer;
pub(super) use transition::{Factor, Transition, factors_of};

const MAX_COORDINATES: usize = 24;
/// Loop variables are numbered after the coordinates.
pub(super) const MAX_LOOPS: usize = 8;
/// Analyses walk an expression as a tree, however much of it is shared.
const MAX_NODES: u32 = 400;
const MAX_STATES: f64 = 1e18;
/// Up to so many starts are listed, which spares testing every state.
const FEW_STARTS: f64 = 1024.0;

pub(super) struct Problem {
    /// The axes, then `steps` if there is a `length`, then the registers.
    pub sides: Vec<Interval>,
    pub axes: usize,
    pub ranges: Ranges,
    pub transitions: Vec<Transition>,
    /// What paths begin with in each state; `None` if a walker must list the starts.
    pub start: Option<Factor>,
    pub blocked: Expr,
    /// Holds in the states that a path may be in.
    pub open: Expr,
    /// What it is multiplied by if it ends there.
    pub end: Factor,
    /// Where one of these fails in a state that a path is in, it may meet an error.
    pub checks: Vec<Expr>,
    /// The plan's costs, times these, add up to the one cost of a factor.
    pub scales: Vec<i64>,
    /// Bounds on the cost of a start.
    pub start_costs: Interval,
    /// The coordinates that the goal reads.
    pub observed: Set,
    /// No path has more moves.
    pub longest: f64,
    _memory: Reservation,
}

/// What is known while a plan is read.
struct Reader<'a> {
    plan: &'a Plan,
    importer: Importer,
    sides: Vec<Interval>,
    ranges: Ranges,
    blocked: Expr,
    keep: Expr,
    checks: Vec<Expr>,
    scales: Vec<i64>,
}

impl Problem {
    /// Declines at a glance what is for other engines.
    pub fn admits(plan: &Plan) -> Result<(), Stop> {
        let is_odd = |expr: &Expr| {
            let mut is_odd = expr.size > MAX_NODES || expr.reads.contains(Reads::SETS);
            expr.walk(|node| {
                is_odd |= matches!(node.op, Op::Where(_));
                !is_odd
            });
            is_odd
        };
        let is_far = |rule: &Move| rule.single_offset().is_none();
        match () {
            () if plan.axes() > 1 && !plan.moves.iter().any(is_far) => {
                Err("each move has one fixed offset, on several axes".into())
            }
            () if plan.history.is_some() => Err("a path must remember where it has been".into()),
            () if plan.barred.is_some() => Err("some edges are blocked".into()),
            () if plan.exprs().any(is_odd) => Err("a rule is very long, or reads a set or a `where`".into()),
            () => Ok(()),
        }
    }

    /// With `adds_up_stays`, a move may leave its state as it is.
    pub fn of(plan: &Plan, adds_up_stays: bool, budget: &Budget) -> Result<Self, Stop> {
        let sides = sides_of(plan)?;
        let longest = plan.longest.map_or(f64::INFINITY, |it| it as f64).min(states(&sides));
        let mut ranges = Ranges::on(&Region::point(&[]));
        ranges.registers = sides.iter().copied().chain([Interval::ALL; MAX_LOOPS + 1]).collect();

        let total = |part: usize| {
            let moves = plan.range_over_moves(|rule| &rule.costs[part]).hull(Interval::point(0));
            let moves = moves.apply(Arithmetic::Multiply, Interval::point(longest as i64)).0;
            moves.apply(Arithmetic::Add, plan.ranges().of(&plan.start_costs[part])).0
        };
        let totals: Vec<_> =
            (0..plan.costs()).map(|part| if plan.costs() > 1 { total(part) } else { Interval::ALL }).collect();
        let scales = moves::scales(&totals).ok_or("the parts of the objective do not fit one word")?;

        ranges.variables = plan.ranges().variables;
        let mut importer = Importer::new(plan, budget);
        let (blocked, keep) = (importer.import(&plan.blocked), importer.import(&plan.keep));
        let mut reader = Reader { plan, importer, sides, ranges, blocked, keep, checks: Vec::new(), scales };
        let mut transitions = Vec::new();
        for rule in moves::with_runs_as_loops(&plan.moves) {
            budget.spend(cost::ANALYSIS)?;
            transitions.extend(reader.transition(&rule)?);
        }

        let (transitions, staying) =
            if adds_up_stays { reader.without_stays(transitions)? } else { (transitions, Factor::one()) };
        let open = Expr::all([reader.blocked.negated(), reader.keep.clone()]);
        // No check precedes the lanes that test a start.
        (!checks::may_meet_the_least(&open, &reader.ranges)).then_some(()).ok_or("a rule may pass 64 bits")?;
        reader.importer.variables.clear();
        let (start, end) = (reader.start(&open), Factor { guards: reader.end().conjuncts().to_vec(), ..staying });
        let observed = plan.goal.exprs().fold(0, |set, expr| set | reads(&reader.importer.import(expr)));
        let start_costs = reader.factor(Vec::new(), &Expr::integer(1), &plan.start_costs).0.cost;
        let start_costs = reader.ranges.of(&start_costs);
        let Reader { importer, sides, ranges, blocked, mut checks, scales, .. } = reader;
        checks.retain(|check| !check.is_true());
        Ok(Self {
            sides,
            axes: plan.axes(),
            ranges,
            transitions,
            start,
            blocked,
            open,
            end,
            checks,
            scales,
            start_costs,
            observed,
            longest,
            _memory: importer.memory,
        })
    }

    /// Whether the paths that end on one lane can be added up over many rows.
    pub fn observes_only_the_lane(&self, layout: &Layout) -> bool {
        self.observed >> layout.lane & 1 == 1 && self.observed & layout.row_set() == 0 && layout.rows() > 1
    }

    /// A bound on the cost of any path, either way.
    pub fn largest_cost(&self) -> f64 {
        let costs =
            self.transitions.iter().filter_map(|it| Some(it.ranges(&self.ranges)?.of(&it.factor.cost).magnitude()));
        costs.max().unwrap_or(0) as f64 * self.longest + self.start_costs.magnitude() as f64
    }

    /// Each of the plan's costs, from their scaled sum.
    pub fn costs(&self, mut sum: i64) -> Vec<i64> {
        let part = |scale: &i64| {
            let part = (sum + scale / 2).div_euclid(*scale);
            sum -= part * scale;
            part
        };
        self.scales.iter().map(part).collect()
    }
}

pub(super) fn states(sides: &[Interval]) -> f64 {
    sides.iter().map(|side| side.size() as f64).product()
}

fn sides_of(plan: &Plan) -> Result<Vec<Interval>, Stop> {
    let steps = plan
        .length
        .map(|length| Interval::new(0, length.most.min(plan.longest.map_or(i64::MAX, |it| it.min(1 << 62) as i64))));
    let axes = (0..plan.axes()).map(|axis| extent(&plan.region, axis));
    let sides: Vec<_> = axes.chain(steps).chain(plan.registers.iter().map(|register| register.range)).collect();
    let is_small = |side: &Interval| !side.is_empty() && side.magnitude() < MAX_COORDINATE;
    let fits = sides.len() <= MAX_COORDINATES && sides.iter().all(is_small) && states(&sides) < MAX_STATES;
    Ok(fits.then_some(sides).ok_or("the box of its states is too large")?)
}

impl Reader<'_> {
    fn start(&mut self, open: &Expr) -> Option<Factor> {
        let (plan, axes) = (self.plan, self.plan.axes());
        (plan.choices.is_empty() && plan.start_box().cells() as f64 > FEW_STARTS).then_some(())?;
        let firsts = plan.registers.iter().map(|register| self.importer.import(&register.first));
        let firsts: Vec<_> = plan.length.map(|_| Expr::integer(0)).into_iter().chain(firsts).collect();
        let is_first =
            firsts.iter().zip(axes..).map(|(first, index)| coordinate(index).compare(Comparison::Equal, first.clone()));
        let guards =
            Expr::all([self.within(&plan.starts), self.importer.import(&plan.start)].into_iter().chain(is_first));
        let (factor, costs) = self.factor(guards.conjuncts().to_vec(), &plan.start_weight, &plan.start_costs);

        let mut checker = Checker::new(None, &self.ranges);
        firsts.iter().chain(&costs).chain([&factor.weight]).for_each(|value| checker.value(value));
        checker.divisor(&factor.divisor);
        checker.guard(&guards);
        checker.value(&super::formula::substitute(open, &|index| firsts.get(index.checked_sub(axes)?).cloned()));
        checker.finish().is_true().then_some(factor)
    }

    fn end(&mut self) -> Expr {
        let plan = self.plan;
        let is_long = plan.length.map(|length| at_most(&Expr::integer(length.least), &coordinate(plan.axes())));
        let rules = [&plan.end, &plan.require].map(|rule| self.importer.import(rule));
        let end = Expr::all([self.within(&plan.ends)].into_iter().chain(is_long).chain(rules));
        let mut checker = Checker::new(None, &self.ranges);
        checker.guard(&end);
        self.checks.push(checker.finish());
        end
    }

    fn within(&self, region: &Region) -> Expr {
        Expr::within(
            &(0..self.plan.axes()).map(coordinate).collect::<Vec<_>>(),
            &region.intersection(&self.plan.region),
        )
    }
}
