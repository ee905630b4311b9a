//! Lumping: in a walk of bounded length, the coordinates that no rule can tell apart become one.

use std::collections::BTreeMap;

use super::Variant;
use crate::diagnostic::Fallible;
use crate::expr::{Arithmetic, Comparison, Expr, Interval, Op, Reads};
use crate::host::Budget;
use crate::plan::passes::LUMPING;
use crate::plan::{Direction, Landmarks, Move, Plan, extent};

/// An axis with fewer coordinates is left as it is.
const MIN_SIDE: u128 = 6;
/// With more changes of the rules than this, the classes are not looked for.
const MAX_LANDMARKS: f64 = 400.0;

impl Variant<'_> {
    /// Lets one coordinate stand for all that are like it. Gives how many coordinates of each axis are then stood on.
    pub fn lump_coordinates(&mut self, budget: &Budget) -> Fallible<Vec<f64>> {
        let mut sides: Vec<_> = (0..self.axes()).map(|axis| self.region.side(axis) as f64).collect();
        if !self.allows(LUMPING) || self.length.is_none() || self.barred.is_some() || self.starts.is_empty() {
            return Ok(sides);
        }

        for (axis, side) in sides.iter_mut().enumerate() {
            if self.region.side(axis) < MIN_SIDE {
                continue;
            }
            let name = self.grid.axes[axis].name.clone();
            if is_idle(self, axis) {
                self.plan.to_mut().moves.iter_mut().for_each(|rule| rule.offset[axis] = Expr::integer(0));
                *side = self.starts.side(axis) as f64;
                self.note(LUMPING, format!("nothing depends on {name}, so the state does not follow it"));
            } else if let Some(classes) = classes(self, axis, budget)? {
                let moves = self.moves.iter().flat_map(|rule| between_classes(rule, axis, &classes)).collect();
                self.plan.to_mut().moves = moves;
                *side = classes.len() as f64;
                self.note(LUMPING, format!("values of {name} that no rule tells apart are one, which leaves {side}"));
            }
        }
        Ok(sides)
    }
}

/// Whether no rule reads the axis, and every walk stays where it may end.
fn is_idle(plan: &Plan, axis: usize) -> bool {
    let parts = plan.moves.iter().map(|rule| rule.offset[axis].as_integer().filter(|_| !rule.slide));
    let Some(parts) = parts.collect::<Option<Vec<_>>>() else { return false };
    let (moves, starts) = (plan.length.map_or(0, |length| i128::from(length.most)), extent(&plan.starts, axis));
    let low = i128::from(starts.low) + moves * i128::from(parts.iter().copied().fold(0, i64::min));
    let high = i128::from(starts.high) + moves * i128::from(parts.iter().copied().fold(0, i64::max));

    let reads = |rule: &Expr| [Op::Here, Op::Next, Op::Step].iter().any(|leaf| rule.uses(&leaf(axis)));
    let (whole, ends) = (extent(&plan.region, axis), extent(&plan.ends, axis));
    let [least, most] = whole.intersection(ends).wide();
    let roomy = if plan.grid.axes[axis].wrapping { ends.covers(whole) } else { low >= least && high <= most };
    roomy && !plan.walking_exprs().chain(plan.ending_exprs()).any(reads)
}

/// One coordinate of each class and how many it has, if slides join every coordinate of the axis to every other.
fn classes(plan: &Plan, axis: usize, budget: &Budget) -> Fallible<Option<Vec<(i64, i64)>>> {
    let slides = |way| plan.moves.iter().filter(move |rule| slide_along(rule, axis) == Some(way));
    let clauses = |way| slides(way).flat_map(|rule| rule.landing_exprs().chain([&rule.early_guard]));
    let whole = extent(&plan.region, axis);
    let joins_all = plan.blocked.is_false()
        && (!plan.grid.axes[axis].wrapping && whole.size() < 1 << 62)
        && plan.moves.iter().all(|rule| slide_along(rule, axis).is_some() || rule.offset[axis].as_integer() == Some(0))
        && (slides(1).next().is_some() && clauses(1).eq(clauses(-1)))
        && plan.walking_exprs().all(|rule| !rule.reads.contains(Reads::STEP));
    if !joins_all {
        return Ok(None);
    }

    // `start` itself is left out, since each coordinate of the starts is a class of its own.
    let (mut landmarks, ranges) = (Landmarks::new(Direction::Axis { axis, sign: 1 }, budget), plan.ranges());
    landmarks.add_stretch(extent(&plan.ends, axis));
    let mut rules = plan.walking_exprs().chain(plan.ending_exprs()).chain(plan.starting_exprs().skip(1));
    let regular = rules.all(|rule| landmarks.add_rule(rule, &ranges).is_ok())
        && landmarks.add_irregular(extent(&plan.starts, axis)).is_ok()
        && (landmarks.period == 1 && landmarks.count() <= MAX_LANDMARKS);
    if !regular {
        return Ok(None);
    }

    let (known, mut classes) = (landmarks.classes(None, budget)?, BTreeMap::new());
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
fn slide_along(rule: &Move, axis: usize) -> Option<i64> {
    let offset = rule.fixed_offset().filter(|_| rule.slide)?;
    let is_unit = offset.iter().enumerate().all(|(other, part)| part.unsigned_abs() == u64::from(other == axis));
    is_unit.then_some(offset[axis])
}

/// A pair of opposite slides becomes one move to each class, weighted by the other coordinates that it has.
fn between_classes(rule: &Move, axis: usize, classes: &[(i64, i64)]) -> Vec<Move> {
    let minus = |left, right| Expr::arithmetic(Arithmetic::Subtract, Expr::integer(left), right, rule.span);
    let to_class = |&(coordinate, size): &(i64, i64)| {
        let (mut jump, here) = (Move { slide: false, ..rule.clone() }, Expr::leaf(Op::Here(axis)));
        jump.offset[axis] = minus(coordinate, here.clone());
        jump.weight = jump.weight.times(minus(size, here.compare(Comparison::Equal, Expr::integer(coordinate))));
        jump
    };
    match slide_along(rule, axis) {
        Some(1) => classes.iter().map(to_class).collect(),
        Some(_) => Vec::new(),
        None => vec![rule.clone()],
    }
}
