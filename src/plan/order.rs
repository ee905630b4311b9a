//! Finds an order in which every move goes forward.

use super::{Order, Plan};
use crate::expr::{Comparison, Expr, Interval, Linear, Op, Reads, Region};

/// Factors stay below this, so that a level fits 128 bits with room to spare.
const MAX_FACTOR: i64 = 1 << 40;

/// The sum of the coordinates times the factors of a rising order.
pub(crate) fn level_of(factors: &[i64], cell: &[i64]) -> i128 {
    factors.iter().zip(cell).map(|(factor, at)| i128::from(*factor) * i128::from(*at)).sum()
}

/// The lowest and highest level of a box.
pub(super) fn levels(factors: &[i64], sides: &[Interval]) -> [i128; 2] {
    [false, true].map(|highest| {
        let corner: Vec<_> = factors
            .iter()
            .zip(sides)
            .map(|(factor, side)| if (*factor > 0) == highest { side.high } else { side.low })
            .collect();
        level_of(factors, &corner)
    })
}

/// The coordinates that a box has on one axis.
pub(crate) fn extent(region: &Region, axis: usize) -> Interval {
    Interval::new(region.low[axis], region.high[axis])
}

/// The coordinates that a box has on each axis.
pub(super) fn sides(region: &Region) -> Vec<Interval> {
    (0..region.low.len()).map(|axis| extent(region, axis)).collect()
}

/// The least that any of these offsets adds to the level.
pub(super) fn least_gain(factors: &[i64], offsets: &[Vec<Interval>]) -> i128 {
    offsets.iter().map(|offset| levels(factors, offset)[0]).min().unwrap_or(1)
}

/// The directions whose factors are -1, 0 or 1, those with the fewest zeros first. On more than four axes, each runs
/// along one axis only.
pub(super) fn simple_directions(plan: &Plan) -> Vec<Vec<i64>> {
    let axes = plan.axes();
    let all = (1..3_usize.pow(axes as u32))
        .map(|code| (0..axes).map(|axis| [0, 1, -1][code / 3_usize.pow(axis as u32) % 3]).collect::<Vec<i64>>());
    let used = |factors: &Vec<i64>| factors.iter().filter(|factor| **factor != 0).count();
    let is_straight =
        |factors: &Vec<i64>| factors.iter().zip(&plan.grid.axes).all(|(factor, axis)| *factor == 0 || !axis.wrapping);

    let mut directions = Vec::new();
    for factors in all.filter(|factors| (axes <= 4 || used(factors) == 1) && is_straight(factors)) {
        directions.insert(directions.partition_point(|other| used(other) >= used(&factors)), factors);
    }
    directions
}

/// The best order that the cells alone give; a `length` is not looked at.
pub(super) fn of_cells(plan: &Plan) -> Option<Order> {
    rising(plan, &plan.offset_ranges()).map(Order::Rising).or_else(|| ranked(plan).map(Order::Ranked))
}

/// Factors under which every offset raises the level, if they can be found.
fn rising(plan: &Plan, offsets: &[Vec<Interval>]) -> Option<Vec<i64>> {
    let straight = |axis: usize| !plan.grid.axes[axis].wrapping;
    let sign = |axis: usize| {
        let range = offsets.iter().fold(Interval::point(0), |range, offset| range.hull(offset[axis]));
        i64::from(straight(axis)) * (i64::from(range.low >= 0) - i64::from(range.high <= 0 && range.low < 0))
    };
    let mut factors: Vec<_> = (0..plan.axes()).map(sign).collect();
    if least_gain(&factors, offsets) > 0 {
        return Some(factors);
    }
    if let Some(simple) = simple_directions(plan).into_iter().find(|factors| least_gain(factors, offsets) > 0) {
        return Some(simple);
    }

    let may_stay = |offset: &Vec<Interval>| (0..plan.axes()).all(|axis| !straight(axis) || offset[axis].contains(0));
    if offsets.iter().any(may_stay) {
        return None;
    }

    // Failing those, the perceptron leans toward the worst corner of an offset that does not gain, until all do.
    // It goes round if there is no order, which a look at one earlier turn shows (Brent).
    let mut earlier = Vec::new();
    for turn in 1..2_000_u32 {
        let Some(offset) = offsets.iter().find(|offset| levels(&factors, offset)[0] <= 0) else { return Some(factors) };
        if earlier == factors {
            return None;
        } else if turn.is_power_of_two() {
            earlier.clone_from(&factors);
        }
        for (axis, factor) in factors.iter_mut().enumerate().filter(|(axis, _)| straight(*axis)) {
            let Interval { low, high } = offset[axis];
            let worst = match factor.signum() {
                1 => low,
                -1 => high,
                _ => 0.clamp(low, high),
            };
            *factor = factor.checked_add(worst).filter(|factor| factor.unsigned_abs() < MAX_FACTOR as u64)?;
        }
    }
    None
}

/// An integer of the cell that each move's guard says is higher where the move lands.
fn ranked(plan: &Plan) -> Option<Expr> {
    let next = Expr::coordinates_of(Op::Next, plan.axes());
    let raised = |condition: &Expr| {
        let (linear, comparison) = Linear::of_comparison(condition)?;
        let [first, second] = &linear.terms[..] else { return None };
        let ((here, _), (there, factor)) = if first.0.reads == Reads::HERE { (first, second) } else { (second, first) };
        (here.reads == Reads::HERE && here.on_cell(&next) == *there && first.1.checked_neg() == Some(second.1))
            .then_some(())?;

        // The condition compares `factor * change + constant` with 0.
        let direction = match comparison {
            Comparison::Greater if linear.constant <= 0 => 1,
            Comparison::GreaterOrEqual | Comparison::Equal if linear.constant < 0 => 1,
            Comparison::Less if linear.constant >= 0 => -1,
            Comparison::LessOrEqual | Comparison::Equal if linear.constant > 0 => -1,
            _ => return None,
        };
        let negated = || Expr::integer(-1).times(here.clone());
        if direction * factor.signum() > 0 {
            Some(here.clone())
        } else {
            (plan.ranges().of(here).low > i64::MIN).then(negated)
        }
    };

    let mut candidates = plan.moves.first()?.late_guard.conjuncts().iter().filter_map(raised);
    candidates.find(|rank| {
        plan.moves.iter().all(|rule| rule.late_guard.conjuncts().iter().filter_map(raised).any(|other| other == *rank))
    })
}
