//! Finds endless paths along an open axis, where no state ever comes again. The proof is a run of moves that no rule
//! can tell from its own repetition further out.

use rustc_hash::FxHashSet;

use super::{StateGraph, witnesses};
use crate::diagnostic::Fallible;
use crate::expr::{Arithmetic, Axis, Expr, Linear, Op, Ranges, Reads, Region};
use crate::plan::Plan;

/// Only runs of up to so many moves are tried.
const LONGEST_RUN: usize = 64;
/// Each try reads every rule, so there are no more than these.
const MOST_TRIES: usize = 200;

/// Looks for such a run on the latest path found that counts. With an objective, the run must lower the costs.
pub(super) fn refuse_if_endless(plan: &Plan, graph: &StateGraph) -> Fallible<()> {
    let Some(&last) = graph.accepting.last().filter(|_| !plan.region.is_bounded() && plan.barred.is_none()) else {
        return Ok(());
    };

    let improving = !plan.goal.objective.is_empty();
    let (path, axes, mut tried) = (graph.path_to(last), plan.axes(), FxHashSet::default());
    // A path may need some moves before it can repeat itself, so runs are tried from three places on it.
    for first in [path.len().saturating_sub(2 * LONGEST_RUN), path.len() / 2, path.len() / 8] {
        let from = graph.state(path[first]);
        let rest = path[first..].iter().map(|node| Region::point(&graph.state(*node)[..axes]));
        let rest = rest.fold(Region::empty(axes), |hull, cell| hull.hull(&cell));

        let mut gain = vec![0_i128; plan.costs()];
        for end in first + 1..path.len().min(first + LONGEST_RUN) {
            let edges = graph.edges_from(path[end - 1]).filter(|edge| graph.target(*edge) == path[end]);
            let costs = edges.map(|edge| graph.cost(edge)).min().unwrap_or_default();
            gain.iter_mut().zip(costs).for_each(|(sum, cost)| *sum += i128::from(*cost));

            let to = graph.state(path[end]);
            let shift: Vec<_> = (0..axes).map(|axis| to[axis].saturating_sub(from[axis])).collect();
            let sign = gain.iter().find(|sum| **sum != 0).map_or(0, |sum| sum.signum());
            if from[axes..] == to[axes..]
                && sign == -i128::from(improving)
                && tried.len() < MOST_TRIES
                && tried.insert((first, shift.clone()))
                && repeats(plan, &rest, &shift)
            {
                return Err(witnesses::endless_drift(plan, graph, &path[first..=end], improving));
            }
        }
    }
    Ok(())
}

/// Whether every rule says the same on the cells of `rest` when they are shifted any number of times.
fn repeats(plan: &Plan, rest: &Region, shift: &[i64]) -> bool {
    let mut beyond = rest.clone();
    for (axis, by) in shift.iter().enumerate().filter(|(_, by)| **by != 0) {
        let (side, open, ends) = match *by > 0 {
            true => (&mut beyond.high[axis], i64::MAX, plan.ends.high[axis]),
            false => (&mut beyond.low[axis], i64::MIN, plan.ends.low[axis]),
        };
        let Axis { low, high, wrapping, .. } = plan.grid.axes[axis];
        if ends != open || wrapping || if *by > 0 { high } else { low }.is_some() {
            return false;
        }
        *side = open;
    }

    let mut ranges = plan.ranges().at(&beyond);
    ranges.next = ranges.here;
    let mut rules = plan.rules().chain(plan.updates()).chain(&plan.goal.objective);
    rules.all(|rule| is_unmoved(rule, shift, &ranges))
}

/// Whether the expression provably has the same value after the cell is shifted.
fn is_unmoved(expr: &Expr, shift: &[i64], ranges: &Ranges) -> bool {
    // This is how much the shift adds to a linear form, if that is a constant.
    let change = |linear: Linear| {
        linear.terms.iter().try_fold(0_i128, |change, (term, factor)| match term.op {
            Op::Here(axis) | Op::Next(axis) => change.checked_add(i128::from(*factor) * i128::from(shift[axis])),
            _ => is_unmoved(term, shift, ranges).then_some(change),
        })
    };

    match &expr.op {
        _ if !expr.reads.intersects(Reads::HERE | Reads::NEXT) => true,
        _ if expr.size > 500 => false,
        Op::Compare(_) | Op::Member(_) if ranges.of(expr).single().is_some() => true,
        Op::Here(axis) | Op::Next(axis) => shift[*axis] == 0,
        Op::Compare(_) if let Some((linear, _)) = Linear::of_comparison(expr) => change(linear) == Some(0),
        Op::Arithmetic(Arithmetic::Remainder)
            if expr.ty.is_scalar()
                && let Some(divisor @ 1..) = expr.args[1].as_integer() =>
        {
            change(Linear::of(&expr.args[0])).is_some_and(|change| change % i128::from(divisor) == 0)
        }
        _ => expr.args.iter().all(|arg| is_unmoved(arg, shift, ranges)),
    }
}
