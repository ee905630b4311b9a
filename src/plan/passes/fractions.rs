//! Takes constant denominators out of the objective, the sums and the weights, so that the walk is in integers.

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::FRACTIONS;
use super::steps::StepLevels;
use crate::expr::{Arithmetic, Expr, Ranges, Type};
use crate::host::Meter;
use crate::number::{lcm, long};
use crate::plan::draft::Draft;
use crate::plan::{Move, Order, Plan};

pub(super) fn fractions(draft: &mut Draft<'_>) -> bool {
    let plan = &mut draft.plan;
    let (at_start, at_end, mut changed) = (plan.ranges().at(&plan.starts), plan.ranges_at_end(), false);
    let mut take_out = |number: &mut Expr, ranges: &Ranges| {
        let whole = (number.ty == Type::Fraction).then(|| number.over_constant()).flatten();
        let whole = whole.filter(|(whole, _)| is_as_safe(number, whole, ranges));
        whole.map_or(1, |(whole, over)| {
            (*number, changed) = (whole, true);
            over
        })
    };

    for (part, divisor) in plan.goal.objective.iter_mut().zip(&mut draft.best_divisors).filter(|(_, it)| **it == 1) {
        *divisor = take_out(part, &at_end);
    }
    if plan.counts_exactly() {
        let of_starts = take_out(&mut plan.start_weight, &at_start);
        for (sum, scale) in plan.goal.sums.iter_mut().zip(&mut draft.sum_scales) {
            *scale /= RBig::from(take_out(sum, &at_end)) * RBig::from(of_starts);
        }
        if !plan.may_round()
            && let Some(divisor) = take_out_of_moves(plan, &mut draft.meter)
        {
            draft.sum_scales.iter_mut().for_each(|scale| *scale /= RBig::from(divisor.clone()));
            changed = true;
        }
    }

    if changed {
        draft.note(
            FRACTIONS,
            "fractions have a common denominator, so the walk is in integers and divides at the end".into(),
        );
    }
    if invert_denominators(&mut draft.plan) {
        draft.note(
            FRACTIONS,
            "a constant denominator has an inverse under the modulus, so a weight is its residue".into(),
        );
        return true;
    }
    changed
}

/// Makes each weight that differs from state to state a residue, where its denominator is a constant.
fn invert_denominators(plan: &mut Plan) -> bool {
    // Whether loops add up depends on the true weights.
    let Some(modulus) = plan.modulus.filter(|_| !matches!(plan.order, Order::Cyclic)) else { return false };
    let residue = |rule: &Move| {
        let (weight, ranges) = (&rule.weight, plan.ranges_on(rule)?);
        let (whole, over) =
            weight.over_constant().filter(|_| weight.ty == Type::Fraction && !weight.reads.is_empty())?;
        let (inverse, most) = (modulus.inverse(modulus.of(over))? as i64, ranges.of(&whole).magnitude());
        // A weight of 0 drops its move, so no other may become 0.
        let fits = most < modulus.get() && u128::from(most) * u128::from(modulus.get()) < 1 << 62;
        (fits && is_as_safe(weight, &whole, &ranges)).then(|| {
            let (product, by) = (whole.times(Expr::integer(inverse)), Expr::integer(modulus.get() as i64));
            Expr::arithmetic(Arithmetic::Remainder, product, by, weight.span)
        })
    };
    let residues: Vec<_> = plan.moves.iter().map(residue).collect();
    let changed = plan.moves.iter_mut().zip(residues).filter_map(|(rule, new)| new.map(|new| rule.weight = new));
    changed.count() > 0
}

/// An integer that was only divided is no more likely to overflow than before.
fn is_as_safe(number: &Expr, whole: &Expr, ranges: &Ranges) -> bool {
    number.args.first() == Some(whole) || !ranges.can_fail(whole)
}

/// Makes the weights whole if all paths have the same number of moves, and gives what that multiplies each path by.
fn take_out_of_moves(plan: &mut Plan, meter: &mut Meter<'_>) -> Option<IBig> {
    plan.moves.iter().any(|rule| rule.weight.ty == Type::Fraction).then_some(())?;
    let exact = plan.length.filter(|length| length.least == length.most).map(|length| i128::from(length.most));
    let moves = usize::try_from(exact.or_else(|| StepLevels::of(plan)?.moves_to(&plan.ends))?)
        .ok()
        .filter(|moves| *moves <= 1 << 20)?;

    let weights: Vec<_> = plan.moves.iter().map(|rule| rule.weight.over_constant()).collect::<Option<_>>()?;
    let common = weights.iter().try_fold(1_i64, |common, (_, over)| lcm(common, *over))?;
    let weights: Vec<_> = weights.into_iter().map(|(whole, over)| whole.times(Expr::integer(common / over))).collect();
    if plan
        .moves
        .iter()
        .zip(&weights)
        .any(|(rule, weight)| plan.ranges_on(rule).is_some_and(|ranges| ranges.can_fail(weight)))
    {
        return None;
    }

    // If the time runs out, the plan stays as it is, and the next pass notices.
    let power = long::power(&common.into(), moves as u64, meter).ok()?;
    plan.moves.iter_mut().zip(weights).for_each(|(rule, weight)| rule.weight = weight);
    Some(power)
}
