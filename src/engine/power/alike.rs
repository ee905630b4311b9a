//! Shrinks the axes of a walk of given length, where its rules cannot tell their coordinates apart.

use std::borrow::Cow;

use super::landmarks::Landmarks;
use super::strip::{Direction, ending_rules, side, starting_rules, walking_rules};
use crate::diagnostic::Fallible;
use crate::expr::{Arithmetic, Comparison, Expr, Interval, Op, Reads};
use crate::host::Budget;
use crate::plan::{Move, Plan};

/// An axis with fewer coordinates is left as it is.
const LEAST_WORTHWHILE: u128 = 6;
const MOST_LANDMARKS: f64 = 400.0;

/// A plan with the same tally, and how many coordinates of each axis it stands on.
pub(super) fn shrink<'a>(plan: &'a Plan, budget: &Budget) -> Fallible<(Cow<'a, Plan>, Vec<f64>)> {
    let mut sides: Vec<_> = (0..plan.axes()).map(|axis| plan.region.side(axis) as f64).collect();
    let mut shrunk = Cow::Borrowed(plan);
    let can_shrink = plan.length.is_some() && plan.barred.is_none() && !plan.starts.is_empty();
    for axis in (0..plan.axes()).filter(|&axis| can_shrink && plan.region.side(axis) >= LEAST_WORTHWHILE) {
        if is_idle(&shrunk, axis) {
            let plan = shrunk.to_mut();
            plan.moves.iter_mut().for_each(|by| by.offset[axis] = Expr::integer(0));
            sides[axis] = plan.starts.side(axis) as f64;
        } else if let Some(classes) = classes(&shrunk, axis, budget)? {
            shrunk.to_mut().moves = shrunk.moves.iter().flat_map(|by| between_classes(by, axis, &classes)).collect();
            sides[axis] = classes.len() as f64;
        }
    }
    Ok((shrunk, sides))
}

/// Whether no rule reads the axis, and every walk stays where it may end.
fn is_idle(plan: &Plan, axis: usize) -> bool {
    let parts = plan.moves.iter().map(|by| by.offset[axis].as_integer().filter(|_| !by.slide));
    let Some(parts) = parts.collect::<Option<Vec<_>>>() else { return false };
    let (moves, starts) = (plan.length.map_or(0, |length| i128::from(length.most)), side(&plan.starts, axis));
    let low = i128::from(starts.low) + moves * i128::from(parts.iter().copied().fold(0, i64::min));
    let high = i128::from(starts.high) + moves * i128::from(parts.iter().copied().fold(0, i64::max));
    let reads = |rule: &Expr| [Op::Here, Op::Next, Op::Step].iter().any(|leaf| rule.uses(&leaf(axis)));
    let (whole, ends) = (side(&plan.region, axis), side(&plan.ends, axis));
    let [least, most] = whole.intersection(ends).wide();
    let roomy = if plan.grid.axes[axis].wrapping { ends.covers(whole) } else { low >= least && high <= most };
    roomy && !walking_rules(plan).chain(ending_rules(plan)).any(reads)
}

/// Where slides join every coordinate of the axis to every other: one coordinate of each class, and how many it has.
fn classes(plan: &Plan, axis: usize, budget: &Budget) -> Fallible<Option<Vec<(i64, i64)>>> {
    let clauses = |by: &'_ Move| {
        (by.early_guard.clone(), by.late_guard.clone(), by.weight.clone(), by.updates.clone(), by.costs.clone())
    };
    let slides = |sign| plan.moves.iter().filter(move |by| slide_along(by, axis) == Some(sign)).map(clauses);
    let whole = side(&plan.region, axis);
    let joins_all = plan.blocked.is_false()
        && (!plan.grid.axes[axis].wrapping && whole.size() < 1 << 62)
        && plan.moves.iter().all(|by| slide_along(by, axis).is_some() || by.offset[axis].as_integer() == Some(0))
        && (slides(1).next().is_some() && slides(1).eq(slides(-1)))
        && walking_rules(plan).all(|rule| !rule.reads.contains(Reads::STEP));
    if !joins_all {
        return Ok(None);
    }
    let (mut landmarks, ranges) = (Landmarks::new(Direction::Axis { axis, sign: 1 }, budget), plan.ranges());
    landmarks.add_stretch(side(&plan.ends, axis));
    let mut rules = walking_rules(plan).chain(ending_rules(plan)).chain(starting_rules(plan).skip(1));
    let regular = rules.all(|rule| landmarks.add_rule(rule, &ranges).is_ok())
        && landmarks.add_irregular(side(&plan.starts, axis)).is_ok()
        && (landmarks.period == 1 && landmarks.count() <= MOST_LANDMARKS);
    if !regular {
        return Ok(None);
    }
    let (known, mut classes) = (landmarks.classes(None, budget)?, std::collections::BTreeMap::new());
    let mut coordinate = whole.low;
    while coordinate <= whole.high {
        let (view, last) = known.view(coordinate, 0);
        let run = Interval::new(coordinate, last.min(whole.high));
        classes.entry(view).or_insert((coordinate, 0)).1 += run.size() as i64;
        let Some(next) = run.high.checked_add(1) else { break };
        coordinate = next;
    }
    Ok(Some(classes.into_values().collect()))
}

/// The way that a slide goes, if it goes cell by cell along this axis.
fn slide_along(by: &Move, axis: usize) -> Option<i64> {
    let offset = by.fixed_offset().filter(|_| by.slide)?;
    let is_unit = offset.iter().enumerate().all(|(other, part)| part.unsigned_abs() == u64::from(other == axis));
    is_unit.then_some(offset[axis])
}

/// A pair of opposite slides becomes one move to each class, weighted by the other coordinates that it has.
fn between_classes(by: &Move, axis: usize, classes: &[(i64, i64)]) -> Vec<Move> {
    let minus = |left, right| Expr::arithmetic(Arithmetic::Subtract, Expr::integer(left), right, by.span);
    let to_class = |&(coordinate, size): &(i64, i64)| {
        let (mut jump, here) = (Move { slide: false, ..by.clone() }, Expr::leaf(Op::Here(axis)));
        jump.offset[axis] = minus(coordinate, here.clone());
        jump.weight = jump.weight.times(minus(size, here.compare(Comparison::Equal, Expr::integer(coordinate))));
        jump
    };
    match slide_along(by, axis) {
        Some(1) => classes.iter().map(to_class).collect(),
        Some(_) => Vec::new(),
        None => vec![by.clone()],
    }
}
