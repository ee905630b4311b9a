//! Everything that counts moves, in whatever words, becomes `steps`; and `steps` is kept only where it must be.

use dashu_base::Gcd;
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::{LENGTH_RULES, STEP_TRACKS, STEPS_BY_CELL};
use crate::expr::{Arithmetic, Comparison, Expr, Interval, Linear, Op, Ranges, Reads, Region};
use crate::plan::draft::Draft;
use crate::plan::order::{levels, sides};
use crate::plan::{Length, Order, Plan};

/// A register that starts at a constant, and to which every move adds one same constant, is a multiple of `steps`.
pub(super) fn step_tracks(draft: &mut Draft<'_>) -> bool {
    let mut changed = false;
    for register in 0..draft.plan.registers.len() {
        let plan = &draft.plan;
        let Some(increments) = plan.increments(&Op::Register(register)) else { continue };
        let rate = increments
            .first()
            .and_then(Expr::as_integer)
            .filter(|rate| increments.iter().all(|other| other.as_integer() == Some(*rate)));
        let (Some(first), Some(rate)) = (plan.registers[register].first.as_integer(), rate) else { continue };
        if first.unsigned_abs() < 1 << 60 && rate.unsigned_abs() < 1 << 20 {
            let value = Linear {
                constant: first,
                terms: (rate != 0).then(|| (Expr::leaf(Op::Steps), rate)).into_iter().collect(),
            }
            .to_expr();
            draft
                .note(STEP_TRACKS, format!("{} follows from the number of moves", draft.plan.registers[register].name));
            draft.plan.substitute(|leaf| (leaf.op == Op::Register(register)).then(|| value.clone()));
            changed = true;
        }
    }
    changed
}

/// The numbers of moves for which a condition holds, if it says no more than that they lie in a range, and whether it
/// bounds them from above.
fn steps_allowed(condition: &Expr, plan: &Plan) -> Option<(Interval, bool)> {
    let (linear, comparison) = Linear::of_comparison(condition)?;
    let [(term, factor)] = &linear.terms[..] else { return None };
    let on_steps_alone = term.op == Op::Steps && factor.unsigned_abs() < 1 << 20 && condition.reads == Reads::STEPS;
    (on_steps_alone && comparison != Comparison::NotEqual).then(|| {
        let allowed = Ranges::on(&plan.region).assuming(condition).map_or(Interval::EMPTY, |ranges| ranges.steps);
        (allowed, allowed.high < i64::MAX || !comparison.holds(factor.cmp(&0)))
    })
}

/// A `keep`, a `require` or a guard of every move that bounds `steps` is a `length`.
pub(super) fn length_rules(draft: &mut Draft<'_>) -> bool {
    let (plan, mut length) = (&draft.plan, draft.length());
    let mut changed = false;
    // `room` is how many moves may follow the last state on which the condition holds.
    let mut take = |condition: &Expr, room: Option<i64>| {
        let allowed = steps_allowed(condition, plan).filter(|(allowed, _)| room.is_none() || allowed.low == 0);
        let Some((allowed, is_bounded)) = allowed else { return false };
        length.least = length.least.max(allowed.low);
        length = length.at_most(is_bounded.then(|| allowed.high.saturating_add(room.unwrap_or(0))));
        length.span = if length.span.is_nowhere() { condition.span } else { length.span };
        changed = true;
        true
    };

    let keep = Expr::all(plan.keep.conjuncts().iter().filter(|condition| !take(condition, Some(0))).cloned());
    let require = Expr::all(plan.require.conjuncts().iter().filter(|condition| !take(condition, None)).cloned());
    plan.common_guards().iter().for_each(|guard| _ = take(guard, Some(1)));
    if changed {
        (draft.plan.keep, draft.plan.require, draft.plan.length) = (keep, require, Some(length));
        draft.note(LENGTH_RULES, "a rule bounds the number of moves, as a `length` would".into());
    }
    changed
}

/// How the cell tells the moves made: they are its level, less that of the starts, over `gain`.
pub(super) struct StepLevels {
    factors: Vec<i64>,
    gain: i64,
    start: i64,
}

impl StepLevels {
    /// `None` unless every move raises some level by the same amount.
    pub fn of(plan: &Plan) -> Option<Self> {
        let offsets = plan.single_offsets()?;
        if !matches!(plan.order, Order::Rising(_)) || offsets.is_empty() {
            return None;
        }

        // The factors are solved for so that every offset gains 1. An axis that wraps, or along which the starts
        // differ, has no part in it.
        let free = |axis: usize| plan.grid.axes[axis].wrapping || plan.starts.side(axis) > 1;
        let row = |offset: &Vec<i64>| {
            offset
                .iter()
                .enumerate()
                .map(|(axis, part)| RBig::from(if free(axis) { 0 } else { *part }))
                .chain([RBig::ONE])
                .collect()
        };
        let solution = solve(offsets.iter().map(row).collect(), plan.axes())?;

        // They are then scaled to whole numbers.
        let gain = solution
            .iter()
            .fold(UBig::ONE, |gain, factor| &gain / (&gain).gcd(factor.denominator()) * factor.denominator());
        let small =
            |number: RBig| i64::try_from(number.numerator()).ok().filter(|number| number.unsigned_abs() < 1 << 20);
        let factors: Vec<_> = solution.into_iter().map(|factor| small(factor * &gain)).collect::<Option<_>>()?;
        let start = i64::try_from(levels(&factors, &sides(&plan.starts))[0])
            .ok()
            .filter(|start| start.unsigned_abs() < 1 << 61)?;
        let this = Self { factors, gain: small(gain.into())?, start };
        (!plan.region.is_bounded() || !plan.ranges().can_fail(&this.expr())).then_some(this)
    }

    /// The moves that lead to the cells of a box, if they are the same for all.
    pub fn moves_to(&self, cells: &Region) -> Option<i128> {
        let [lowest, highest] = levels(&self.factors, &sides(cells));
        (lowest == highest).then(|| (lowest - i128::from(self.start)) / i128::from(self.gain))
    }

    /// The level above the starts: `gain` times the moves made.
    fn expr(&self) -> Expr {
        let terms = Expr::coordinates_of(Op::Here, self.factors.len()).into_iter().zip(self.factors.iter().copied());
        Linear { constant: -self.start, terms: terms.filter(|(_, factor)| *factor != 0).collect() }.to_expr()
    }
}

/// A solution of linear equations, each its factors and then its right side; free unknowns are 0.
pub(super) fn solve(mut rows: Vec<Vec<RBig>>, unknowns: usize) -> Option<Vec<RBig>> {
    let mut pivots = Vec::new();
    for column in 0..unknowns {
        let Some(found) = (pivots.len()..rows.len()).find(|&row| !rows[row][column].is_zero()) else { continue };
        rows.swap(pivots.len(), found);
        let pivot = rows[pivots.len()].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|(index, _)| *index != pivots.len()) {
            let factor = &row[column] / &pivot[column];
            row.iter_mut().zip(&pivot).for_each(|(entry, above)| *entry -= above * &factor);
        }
        pivots.push(column);
    }

    let mut solution = vec![RBig::ZERO; unknowns];
    pivots.iter().zip(&rows).for_each(|(column, row)| solution[*column] = &row[unknowns] / &row[*column]);
    rows[pivots.len()..].iter().all(|row| row[unknowns].is_zero()).then_some(solution)
}

pub(super) fn reads_steps(plan: &Plan) -> bool {
    plan.rules().chain(plan.updates()).chain(plan.goal.exprs()).any(|expr| expr.reads.contains(Reads::STEPS))
}

/// Writes `steps` in terms of the cell, and a `length` as a test of the end.
pub(super) fn steps_by_cell(draft: &mut Draft<'_>) -> bool {
    let Length { least, most, open, span } = draft.length();
    if least == 0 && open && !reads_steps(&draft.plan) {
        return false;
    }
    let fits = |levels: &StepLevels| least.checked_mul(levels.gain).is_some();
    let Some(step_levels) = StepLevels::of(&draft.plan).filter(fits) else { return false };
    let (level, plan) = (step_levels.expr(), &mut draft.plan);
    let steps = Expr::arithmetic(Arithmetic::FloorDivide, level.clone(), Expr::integer(step_levels.gain), level.span);
    let reached = |comparison, moves: i64| {
        level.clone().compare(comparison, Expr::integer(moves.saturating_mul(step_levels.gain)))
    };
    if !open && step_levels.moves_to(&plan.ends).is_none_or(|moves| moves > most.into()) {
        plan.end = Expr::all([reached(Comparison::LessOrEqual, most), plan.end.clone()]);
    }
    if least > 0 {
        plan.end = Expr::all([reached(Comparison::GreaterOrEqual, least), plan.end.clone()]);
    }
    plan.ends = Ranges::on(&plan.ends).cells_passing(&plan.end);

    // Beyond the length nothing may be evaluated, and the ranges that it gave must still hold.
    let plain = plan.registers.is_empty() && !reads_steps(plan) && plan.region.is_bounded() && !plan.can_fail();
    // Only `clip` would end the walk without that guard.
    if !(open || plain && plan.allows(super::CLIP)) {
        plan.moves
            .iter_mut()
            .for_each(|rule| rule.early_guard = Expr::all([reached(Comparison::Less, most), rule.early_guard.clone()]));
    }

    plan.substitute(|leaf| (leaf.op == Op::Steps).then(|| steps.clone()));
    plan.length = Some(Length::any(span));
    draft.note(STEPS_BY_CELL, "the cell tells how many moves were made, so the state does not count them".into());
    true
}

/// Leaves the plan a `length` only if that bounds its paths. Otherwise `steps` is a register like any other.
pub(super) fn decide_length(draft: &mut Draft<'_>) -> bool {
    let length = draft.length();
    let plan = &mut draft.plan;
    let needed = length.least > 0 || reads_steps(plan);
    let idle =
        length.open || (plan.longest.is_some_and(|longest| longest < length.most as u64) && plan.history.is_none());
    if !idle || plan.is_hopeless() {
        return false;
    }

    if needed && plan.history.is_some() {
        plan.length = Some(length.at_most(plan.longest.map(|longest| longest as i64)));
        return false;
    }

    plan.length = None;
    if matches!(plan.order, Order::Steps) {
        plan.order = Order::Cyclic;
    }
    if needed {
        let steps = Expr::leaf(Op::Register(plan.registers.len()));
        let register = plan.add_register("`steps`", Expr::integer(0), Interval::new(0, i64::MAX), length.span);
        plan.substitute(|leaf| (leaf.op == Op::Steps).then(|| steps.clone()));
        plan.set_update(register, &steps.clone().plus(Expr::integer(1)));
        plan.require =
            Expr::all([steps.compare(Comparison::GreaterOrEqual, Expr::integer(length.least)), plan.require.clone()]);
    }
    needed
}
