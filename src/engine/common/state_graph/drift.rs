//! Finds endless paths on which no state comes again, since they go out along an open axis or a register grows. The
//! proof is a run of moves that no rule can tell from its own repetition further out.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::{StateGraph, witnesses};
use crate::diagnostic::Fallible;
use crate::expr::{Arithmetic, Comparison, Expr, Function, Interval, Linear, Op, Ranges, Reads};
use crate::plan::{Move, Plan};

/// Only runs of up to so many moves are tried.
const LONGEST_RUN: usize = 64;
/// Each try reads every rule, so there are no more than these.
const MOST_TRIES: usize = 200;
/// Larger expressions are not looked into.
const MOST_NODES: u32 = 500;

/// Looks for such a run on the latest path found that counts. With an objective, the run must improve it. Unless
/// `with_registers`, it must leave those as they are.
pub(super) fn refuse_if_endless(plan: &Plan, graph: &StateGraph, with_registers: bool) -> Fallible<()> {
    let tells = |shift: &Shift<'_>, costs: Ordering| {
        (with_registers || shift.by[plan.axes()..].iter().all(|by| *by == 0))
            && costs.is_le()
            && shift.tells(costs.is_lt())
    };
    match graph.accepting.last().and_then(|last| repeatable_run(plan, graph, *last, &tells)) {
        Some(run) => Err(witnesses::endless_drift(plan, graph, &run, !plan.goal.objective.is_empty())),
        None => Ok(()),
    }
}

/// Fails if the states have no end, whether or not the paths to them can finish.
pub(super) fn refuse_endless_states(plan: &Plan, graph: &StateGraph) -> Fallible<()> {
    let mut latest = (1..graph.nodes() as u32).rev().step_by(graph.nodes() / 64 + 1).take(8);
    match latest.find_map(|last| repeatable_run(plan, graph, last, &|_, _| true)) {
        Some(run) => Err(witnesses::endless_states(plan, graph, &run)),
        None => Ok(()),
    }
}

/// A run on the path to `last` that can be repeated for ever. `is_wanted` sees its shift, and how its costs compare
/// with none.
fn repeatable_run(
    plan: &Plan,
    graph: &StateGraph,
    last: u32,
    is_wanted: &dyn Fn(&Shift<'_>, Ordering) -> bool,
) -> Option<Vec<u32>> {
    let (path, mut tried) = (graph.path_to(last), FxHashSet::default());
    // A path may need some moves before it can repeat itself, so runs are tried from several places on it.
    for first in
        [path.len().saturating_sub(2 * LONGEST_RUN), path.len() / 2, path.len() / 8, path.len().saturating_sub(3)]
    {
        let (from, mut rest) = (graph.state(path[first]), vec![Interval::EMPTY; plan.state_width()]);
        for node in &path[first..] {
            rest.iter_mut().zip(graph.state(*node)).for_each(|(hull, at)| *hull = hull.hull(Interval::point(*at)));
        }

        let mut gain = vec![0_i128; plan.costs()];
        for end in first + 1..path.len().min(first + LONGEST_RUN) {
            let edges = graph.edges_from(path[end - 1]).filter(|edge| graph.target(*edge) == path[end]);
            let costs = edges.map(|edge| graph.cost(edge)).min().unwrap_or_default();
            gain.iter_mut().zip(costs).for_each(|(sum, cost)| *sum += i128::from(*cost));

            let to = graph.state(path[end]);
            let by: Option<Vec<_>> = to.iter().zip(from).map(|(to, from)| to.checked_sub(*from)).collect();
            let costs = gain.iter().find(|sum| **sum != 0).map_or(Ordering::Equal, |sum| sum.cmp(&0));
            // A gain in a later part of the objective shows nothing where another path may win on an earlier part.
            let varies = |part: usize| {
                let fixed = [&plan.start_costs[part], &plan.goal.objective[part]];
                fixed.iter().any(|expr| expr.as_constant().is_none())
                    || plan.moves.iter().any(|rule| rule.costs[part].as_integer() != Some(0))
            };
            let is_overruled = costs.is_lt() && (0..gain.iter().take_while(|sum| **sum == 0).count()).any(varies);
            let costs = if is_overruled { Ordering::Equal } else { costs };
            if let Some(shift) = by.and_then(|by| Shift::new(plan, by, &rest))
                && tried.len() < MOST_TRIES
                && tried.insert((first, shift.by.clone()))
                && is_wanted(&shift, costs)
                && shift.keeps_the_moves()
            {
                return Some(path[first..=end].to_vec());
            }
        }
    }
    None
}

/// What a run adds to each integer of the state, and so to all states after it each time that it is repeated.
struct Shift<'a> {
    plan: &'a Plan,
    by: Vec<i64>,
    /// The ranges on the rest of the path, shifted any number of times.
    ranges: Ranges,
}

/// Where an expression is evaluated. On the last cell it need only have its value again now and then.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    OnTheWay,
    AtTheEnd,
}

impl<'a> Shift<'a> {
    /// It is `None` unless all that shifts has room to go on for ever.
    fn new(plan: &'a Plan, by: Vec<i64>, rest: &[Interval]) -> Option<Self> {
        let (axes, mut beyond) = (plan.axes(), rest.to_vec());
        for (slot, by) in by.iter().enumerate().filter(|(_, by)| **by != 0) {
            let is_open = |low: i64, high: i64| if *by > 0 { high == i64::MAX } else { low == i64::MIN };
            let has_room = match plan.grid.axes.get(slot) {
                Some(axis) => {
                    is_open(plan.region.low[slot], plan.region.high[slot])
                        && axis.is_open_towards(*by)
                        && plan.barred.is_none()
                }
                None => plan
                    .registers
                    .get(slot.checked_sub(axes + 1)?)
                    .is_some_and(|it| is_open(it.range.low, it.range.high)),
            };
            has_room.then_some(())?;
            if *by > 0 { beyond[slot].high = i64::MAX } else { beyond[slot].low = i64::MIN }
        }

        let mut ranges = plan.ranges();
        ranges.here[..axes].copy_from_slice(&beyond[..axes]);
        ranges.next = ranges.here;
        ranges.registers = beyond.split_off(axes + 1);
        Some(Self { plan, by, ranges })
    }

    /// Whether the shifted states allow the same moves at the same costs, and lead to states that are shifted alike.
    fn keeps_the_moves(&self) -> bool {
        let (plan, of_registers) = (self.plan, &self.by[self.plan.axes() + 1..]);
        let is_kept = |rule: &Move| {
            let lists = rule.loops.iter().map(|(_, list)| list);
            let mut fixed = lists.chain([&rule.weight]).chain(&rule.offset).chain(&rule.costs);
            let follows = |(update, by): (&Expr, &i64)| self.change(update, Place::OnTheWay) == Some((*by).into());
            [&rule.early_guard, &rule.late_guard].iter().all(|guard| self.stays_true(guard, Place::OnTheWay))
                && fixed.all(|expr| self.is_unmoved(expr, Place::OnTheWay))
                && rule.updates.iter().zip(of_registers).all(follows)
        };
        self.is_unmoved(&plan.blocked, Place::OnTheWay)
            && self.stays_true(&plan.keep, Place::OnTheWay)
            && plan.moves.iter().all(is_kept)
    }

    /// Whether the repetitions all count or, with an objective, get better without end in one group.
    fn tells(&self, lowers_the_costs: bool) -> bool {
        let Plan { goal, ends, end, require, .. } = self.plan;
        let stays_an_end = |(axis, by): (usize, &i64)| match by.signum() {
            1 => ends.high[axis] == i64::MAX,
            -1 => ends.low[axis] == i64::MIN,
            _ => true,
        };
        if !self.by[..self.plan.axes()].iter().enumerate().all(stays_an_end)
            || ![end, require].iter().all(|rule| self.stays_true(rule, Place::AtTheEnd))
        {
            return false;
        }

        let is_unmoved = |expr: &Expr| self.is_unmoved(expr, Place::AtTheEnd);
        match &goal.objective[..] {
            [] => true,
            _ if !goal.key.iter().all(is_unmoved) => false,
            [only] if self.runs_off(only) == Some(if goal.maximize { 1 } else { -1 }) => true,
            parts => lowers_the_costs && parts.iter().all(is_unmoved),
        }
    }

    /// Whether a condition that holds still does after the shift.
    fn stays_true(&self, condition: &Expr, place: Place) -> bool {
        let change = |(linear, comparison)| Some((self.linear_change(&linear, place)?, comparison));
        match (&condition.op, Linear::of_comparison(condition).and_then(change)) {
            (Op::And | Op::Or, _) => condition.args.iter().all(|part| self.stays_true(part, place)),
            (_, Some((1.., Comparison::Greater | Comparison::GreaterOrEqual))) => true,
            (_, Some((..=-1, Comparison::Less | Comparison::LessOrEqual))) => true,
            _ => self.is_unmoved(condition, place),
        }
    }

    /// What the shift adds to an integer, if that is a constant.
    fn change(&self, expr: &Expr, place: Place) -> Option<i128> {
        let args = &expr.args[..];
        match expr.op {
            _ if expr.size > MOST_NODES || !expr.ty.is_scalar() => self.is_unmoved(expr, place).then_some(0),
            Op::Here(axis) | Op::Next(axis) => Some(self.by[axis].into()),
            Op::Register(register) => Some(self.by[self.plan.axes() + 1 + register].into()),
            Op::If if self.is_unmoved(&args[0], place) => {
                self.change(&args[1], place).filter(|change| self.change(&args[2], place) == Some(*change))
            }
            _ => match Linear::of(expr) {
                linear if linear.terms.iter().any(|(term, _)| term == expr) => {
                    self.is_unmoved(expr, place).then_some(0)
                }
                linear => self.linear_change(&linear, place),
            },
        }
    }

    fn linear_change(&self, linear: &Linear, place: Place) -> Option<i128> {
        let add = |sum: i128, (term, factor): &(Expr, i64)| {
            sum.checked_add(self.change(term, place)?.checked_mul((*factor).into())?)
        };
        linear.terms.iter().try_fold(0, add)
    }

    /// Whether the expression provably has the same value after the shift.
    fn is_unmoved(&self, expr: &Expr, place: Place) -> bool {
        match &expr.op {
            _ if !expr.reads.intersects(Reads::HERE | Reads::NEXT | Reads::REGISTERS) => true,
            _ if expr.size > MOST_NODES => false,
            Op::Compare(_) | Op::Member(_) if self.ranges.of(expr).single().is_some() => true,
            Op::Here(_) | Op::Next(_) | Op::Register(_) if expr.ty.is_scalar() => self.change(expr, place) == Some(0),
            Op::Here(_) | Op::Next(_) | Op::Register(_) => false,
            Op::Compare(_) if let Some((linear, _)) = Linear::of_comparison(expr) => {
                self.linear_change(&linear, place) == Some(0)
            }
            Op::Arithmetic(Arithmetic::Remainder)
                if expr.ty.is_scalar()
                    && let Some(divisor @ 1..) = expr.args[1].as_integer() =>
            {
                let comes_back = |change: i128| place == Place::AtTheEnd || change % i128::from(divisor) == 0;
                self.change(&expr.args[0], place).is_some_and(comes_back)
            }
            _ => expr.args.iter().all(|arg| self.is_unmoved(arg, place)),
        }
    }

    /// 1 if an integer on the last cell rises past every bound as the run is repeated, -1 if it falls so, and 0 if it
    /// keeps its value.
    fn runs_off(&self, expr: &Expr) -> Option<i128> {
        let of = |place: usize| self.runs_off(&expr.args[place]);
        let sign = |place: usize| match (of(place)?, self.ranges.of(&expr.args[place])) {
            (0, range) => (!range.contains(0)).then_some(range.low.signum().into()),
            (way, _) => Some(way),
        };
        let together = |a: i128, b: i128| (a * b >= 0).then_some((a + b).signum());
        match expr.op {
            _ if let Some(change) = self.change(expr, Place::AtTheEnd) => Some(change.signum()),
            _ if expr.size > MOST_NODES / 8 || !expr.ty.is_scalar() => None,
            Op::Arithmetic(Arithmetic::Add) => together(of(0)?, of(1)?),
            Op::Arithmetic(Arithmetic::Subtract) => together(of(0)?, -of(1)?),
            Op::Arithmetic(Arithmetic::Multiply) => Some(sign(0)? * sign(1)? * (of(0)? | of(1)?).abs()),
            Op::Arithmetic(Arithmetic::FloorDivide) if of(1)? == 0 => Some(of(0)? * sign(1)?),
            Op::Arithmetic(Arithmetic::Power) if let Some(exponent @ 1..64) = expr.args[1].as_integer() => {
                Some(of(0)?.pow(exponent as u32))
            }
            Op::Call(Function::Abs) => Some(of(0)?.abs()),
            _ => None,
        }
    }
}
