//! Fills the table of a textbook dynamic program: every state of a box, in an order in which all moves go forward.
//!
//! It takes plans on one axis, and on several those whose moves cover a range or depend on the state. `problem` reads
//! the plan as coordinates, `layout` orders them, `network` turns ranges into running sums, `program` sorts the rules
//! by how often they change, and `walk` adds up in an `algebra`.

mod algebra;
mod formula;
mod layout;
mod network;
mod problem;
mod program;
mod stages;
mod walk;

use std::marker::PhantomData;

use super::Tally;
use super::common::costs::{scan as cost, work};
use super::common::floats::Rounding;
use super::common::job::{Job, Stop, is_addressable};
use crate::expr::{Expr, Type};
use crate::host::Budget;
use crate::plan::{Plan, Variant};
use algebra::{Cost, Counted, Doubles, Exact, Least, Reach, Residues, Words};
use layout::Layout;
use problem::Problem;
use program::{Price, Program};
use walk::{Outcome, Task, walk};

/// So many edges of a layout are looked at, however short the run.
const LEAST_PATIENCE: usize = 24;

/// What is added up.
#[derive(Clone, Copy, PartialEq)]
enum Sums {
    /// Only whether there are paths, and their least cost.
    None,
    Residues,
    /// Counts that may well fit one word. If they do not, the walk is repeated with all digits.
    Words,
    Doubles,
    Exact,
}

struct Scan<'a> {
    plan: Variant<'a>,
    problem: Problem,
    rival_seconds: f64,
    budget: &'a Budget,
}

/// `rival_seconds` is the quickest other offer.
pub(crate) fn prepare<'a>(plan: &'a Plan, rival_seconds: f64, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    if rival_seconds < cost::SETUP {
        return Err(Stop::declined("another engine is done before it has laid out its rows"));
    }
    Problem::admits(plan)?;
    offer(plan, false, rival_seconds, budget)
}

/// The job for a plan whose only loops are moves that stay in their state, and that are to be added up.
pub(crate) fn with_stays<'a>(plan: &'a Plan, rival_seconds: f64, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    (rival_seconds >= cost::SETUP && !plan.is_family).then_some(()).ok_or("it is not worth laying out")?;
    Problem::admits(plan)?;
    offer(plan, true, rival_seconds, budget)
}

fn offer<'a>(plan: &'a Plan, adds_up_stays: bool, rival_seconds: f64, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    let mut plan = Variant::of(plan);
    plan.drop_implied_registers(budget);
    let scan = Scan { problem: Problem::of(&plan, adds_up_stays, budget)?, plan, rival_seconds, budget };

    let sums = scan.sums();
    let program = scan.program(sums, scan.plan.costs() > 0)?;
    scan.costs_fit(&program)?;
    let repeats = if sums == Sums::Words && scan.plan.sum_bits(None) > 63.0 {
        scan.price(Sums::Exact, false).alone / cost::ALONE
    } else {
        1.0
    };
    let (seconds, bytes) =
        (program.estimate.seconds * repeats + scan.seconds_at_the_ends(&program.layout), program.estimate.bytes);
    let (rewrites, method) = (scan.plan.rewrites(), method(&program));
    Ok(Job { seconds, bytes, method, rewrites, splits: false, run: Box::new(move || scan.run(sums, &program)) })
}

fn method(program: &Program) -> String {
    let carriers = program.planes.len() - program.layout.planes() as usize;
    let how = match (program.edges.iter().any(|edge| edge.fan.is_some()), carriers > 0) {
        (true, _) => "; some move takes each of its distances, since a rule reads both of its ends",
        (false, true) => "; moves over a range are carried along together, so their length costs little",
        (false, false) => "",
    };
    format!("it fills a table of all states, row by row{how}")
}

impl Scan<'_> {
    fn sums(&self) -> Sums {
        let plan = &*self.plan;
        let is_whole =
            plan.moves.iter().map(|rule| &rule.weight).chain([&plan.start_weight]).all(|it| it.ty != Type::Fraction);
        let weights = || plan.range_over_moves(|rule| &rule.weight).hull(plan.ranges().of(&plan.start_weight));
        match plan.modulus {
            _ if plan.goal.sums.is_empty() => Sums::None,
            Some(_) => Sums::Residues,
            None if plan.takes_doubles() && plan.costs() == 0 && !(i64::MIN + 1..0).contains(&weights().low) => {
                Sums::Doubles
            }
            None if is_whole && weights().low >= 0 && !plan.may_round() => Sums::Words,
            None => Sums::Exact,
        }
    }

    fn is_narrow(&self) -> bool {
        self.plan.modulus.is_some_and(|modulus| modulus.get() < 1 << 31)
    }

    fn price(&self, sums: Sums, has_costs: bool) -> Price {
        let can_subtract = !has_costs && matches!(sums, Sums::Residues | Sums::Exact);
        let takes_products = sums == Sums::None && has_costs && self.problem.largest_cost() < i64::MOST as f64 / 4.0;
        let bytes = match (sums, has_costs) {
            (Sums::Exact, _) if self.plan.may_round() => {
                return Price {
                    takes_products,
                    can_subtract: false,
                    bytes: 40.0,
                    in_lanes: 2.0 * cost::LONG,
                    alone: 2.0 * cost::LONG,
                };
            }
            (Sums::Doubles, _) => 16.0,
            (Sums::Exact, _) => {
                let words = self.plan.weight_bits().min(1e9) / 128.0;
                let is_whole = self.plan.moves.iter().all(|rule| rule.weight.ty != Type::Fraction);
                let each = (cost::LONG + cost::WORD * words) * if is_whole { 1.0 } else { cost::FRACTION_FACTOR };
                return Price { takes_products, can_subtract, bytes: 40.0, in_lanes: each, alone: each };
            }
            (Sums::None, false) => 1.0,
            (Sums::Residues, false) if self.is_narrow() => 4.0,
            (Sums::None, true) | (_, false) => 8.0,
            (_, true) => {
                return Price {
                    takes_products,
                    can_subtract,
                    bytes: 16.0,
                    in_lanes: 2.0 * cost::ALONE,
                    alone: 3.0 * cost::ALONE,
                };
            }
        };
        let narrow_vectors = if self.budget.overrides.portable { cost::PORTABLE_FACTOR } else { 1.0 };
        Price {
            takes_products,
            can_subtract,
            bytes,
            in_lanes: cost::BYTE_IN_LANES * bytes * narrow_vectors,
            alone: cost::ALONE,
        }
    }

    /// The cheapest program, of those that fit the memory if any does.
    fn program(&self, sums: Sums, has_costs: bool) -> Result<Program, Stop> {
        let (mut best, price) =
            (Err(Stop::declined("no order of its states can be proved")), self.price(sums, has_costs));
        let rank = |it: &Program| (it.estimate.bytes > self.budget.memory_left() as f64, it.estimate.seconds);
        for layout in Layout::candidates(&self.problem) {
            // Looking further must cost far less than the best run that is known.
            let fitting = best.as_ref().ok().map(rank).filter(|(is_too_large, _)| !is_too_large);
            let seconds = fitting.map_or(self.rival_seconds, |(_, seconds)| seconds.min(self.rival_seconds));
            let patience = LEAST_PATIENCE + (work(seconds.min(1e3)) / (10 * cost::ANALYSIS)).min(1 << 20) as usize;
            match (Program::new(&self.problem, layout, price, patience, self.budget), &best) {
                (Err(Stop::Failed(error)), _) => return Err(Stop::Failed(error)),
                (Ok(program), Ok(known)) if rank(&program) < rank(known) => best = Ok(program),
                (outcome, Err(_)) => best = outcome,
                _ => {}
            }
        }
        best.and_then(|it| Ok(is_addressable(it.estimate.bytes).then_some(it).ok_or("its rows are too long")?))
    }

    fn seconds_at_the_ends(&self, layout: &Layout) -> f64 {
        let (plan, observed) = (&*self.plan, self.problem.observed);
        let listed =
            if self.problem.start.is_none() { plan.start_box().cells() as f64 * plan.starts_per_cell() } else { 0.0 };
        let steps = plan
            .length
            .map_or(1.0, |length| (length.most as f64 - length.least as f64 + 1.0).min(self.problem.longest + 1.0));
        let ends = plan.end_box().cells() as f64 * steps * plan.register_combinations();
        let told_apart = match () {
            () if self.problem.observes_only_the_lane(layout) => {
                ends.min(layout.lanes() as f64 * layout.planes() as f64)
            }
            () if observed >> layout.lane & 1 == 1 => ends,
            () if observed & layout.row_set() != 0 => ends.min(layout.rows() as f64 * layout.planes() as f64),
            () => 0.0,
        };
        (listed + told_apart) * cost::END
    }

    /// A bound on every partial sum of costs: that of a path, and the parts of one more move that is in a window.
    fn largest_cost(&self, program: &Program) -> f64 {
        self.problem.largest_cost() + 4.0 * program.costs.magnitude() as f64
    }

    /// Whether it is proved that no sum of costs passes a word. If not, the walk may still find that the best does not.
    fn costs_fit(&self, program: &Program) -> Result<bool, Stop> {
        let goal = &self.plan.goal;
        let only_the_least_matters =
            goal.key.is_none() && goal.objective.iter().all(|rest| rest.as_constant().is_some());
        match self.largest_cost(program) < i64::MOST as f64 / 2.0 {
            false if program.costs.low < 0 || !only_the_least_matters => {
                Err(Stop::declined("its costs may pass 64 bits"))
            }
            fits => Ok(fits),
        }
    }

    fn run(&self, sums: Sums, program: &Program) -> Result<Tally, Stop> {
        let (plan, mut tally) = (&*self.plan, Tally::default());
        let outcome = self.add_up(sums, plan.costs() > 0, program, &mut tally)?;
        if outcome.is_overfull {
            return self.run(Sums::Exact, &self.program(Sums::Exact, plan.costs() > 0)?);
        }
        if !self.costs_fit(program)?
            && (tally.groups.is_empty() || !self.problem.checks.is_empty() || program.has_checked_fans)
        {
            // Paths that cost too much were taken for none, so a walk without costs must show that none was missed.
            let mut reached = Tally::default();
            self.add_up(Sums::None, false, &self.program(Sums::None, false)?, &mut reached)?;
            (tally.groups.len() == reached.groups.len()).then_some(()).ok_or("its costs pass 64 bits")?;
        }

        // A sum of 0 may hide paths, and with them a group, a better value, or an error.
        let hides_paths = plan.costs() == 0 && matches!(sums, Sums::Residues | Sums::Exact);
        let misses_group = plan.goal.needs_reach && (plan.goal.key.is_some() || tally.groups.is_empty());
        let may_fail = |expr: &Expr| plan.ranges_at_end().can_fail(expr);
        if hides_paths
            && (outcome.has_doubts
                || misses_group
                || !plan.goal.objective.is_empty()
                || plan.goal.exprs().any(may_fail))
        {
            self.add_up(Sums::None, false, &self.program(Sums::None, false)?, &mut tally)?;
        }
        Ok(tally)
    }

    fn add_up(&self, sums: Sums, has_costs: bool, program: &Program, tally: &mut Tally) -> Result<Outcome, Stop> {
        let (plan, modulus) = (&*self.plan, self.plan.modulus);
        let task =
            Task { plan, problem: &self.problem, program, price: self.price(sums, has_costs), budget: self.budget };
        match (sums, has_costs, modulus) {
            (Sums::None, false, _) => walk(task, Reach(modulus), tally),
            (Sums::None, true, _) if self.largest_cost(program) < i32::MOST as f64 => {
                walk(task, Least::<i32>(PhantomData), tally)
            }
            (Sums::None, true, _) => walk(task, Least::<i64>(PhantomData), tally),
            (Sums::Exact, false, _) => walk(task, Exact { rounds: plan.may_round() }, tally),
            (Sums::Exact, true, _) => walk(task, Counted(Exact { rounds: plan.may_round() }), tally),
            (Sums::Doubles, ..) => {
                // A factor takes three roundings and its product one. The ends are added up lane by lane, and then all.
                let ends = (program.layout.rows() * program.layout.lanes()).div_ceil(program.schedule.block as u64)
                    + program.layout.rows();
                let roundings = (self.problem.longest + 2.0) * (program.additions() + 8.0)
                    + ends as f64
                    + program.schedule.block as f64;
                walk(task, Doubles(Rounding::new(0.0, roundings, 0.0)), tally)
            }
            (_, false, Some(modulus)) if self.is_narrow() => walk(task, Residues::new(modulus), tally),
            (_, false, _) => walk(task, Words::new(modulus), tally),
            (_, true, _) => walk(task, Counted(Words::new(modulus)), tally),
        }
    }
}
