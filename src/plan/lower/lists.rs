//! A list in a register, as the number that the evaluator gives it.

use crate::diagnostic::{Fallible, Span};
use crate::expr::{Expr, Interval, MAX_LIST, Op, Reads, Type, path_too_long};
use crate::plan::draft::Draft;
use crate::plan::{Move, Plan, extent};

/// Where a path may go on for ever, a rule that runs through its list on each move would take hours to pass the usual
/// limit, so the list may have only so many elements.
const LONGEST_UNBOUNDED: u32 = 10_000;

/// The number of the list with one more element.
pub(super) fn list_with(list: Expr, element: Expr, span: Span) -> Expr {
    Expr::new(Op::ListWith(MAX_LIST as u32), vec![list, element], Type::Integer, span)
}

/// The value of a fact, from the number of its list.
pub(super) fn list_of(number: Expr, fact: usize, element: &Type, span: Span) -> Expr {
    Expr::new(Op::ListOf(fact), vec![number], Type::list(element.clone()), span)
}

/// Refuses a list that grows on every move if no path that counts is short enough for it.
pub(super) fn check_length(draft: &Draft<'_>) -> Fallible<()> {
    let plan = &draft.plan;
    let grows =
        |register: &usize| plan.moves.iter().all(|rule: &Move| matches!(rule.updates[*register].op, Op::ListWith(_)));
    let Some(register) = (0..plan.registers.len()).find(grows).filter(|_| !plan.moves.is_empty()) else {
        return Ok(());
    };

    let length = draft.length();
    let least = fewest_moves(plan).max(length.least.max(0) as u128);
    let is_too_long = least > MAX_LIST && least <= length.most.max(0) as u128 && !plan.is_hopeless();
    if is_too_long { Err(path_too_long(MAX_LIST as u32, plan.registers[register].span)) } else { Ok(()) }
}

/// Gives the lower limit to the lists of a plan whose paths nothing bounds, if a rule or the objective reads one whole.
pub(in crate::plan) fn limit_unbounded(plan: &mut Plan) {
    if plan.longest.is_some() || !plan.holds_sets() {
        return;
    }
    let mut is_read = false;
    for expr in plan.rules().chain(plan.updates()).chain(&plan.goal.objective) {
        expr.walk(|part| {
            is_read |= matches!(part.op, Op::ListOf(_));
            part.reads.contains(Reads::SETS)
        });
    }
    if is_read {
        plan.rewrite(limited);
    }
}

fn limited(expr: &Expr) -> Expr {
    expr.replace(Reads::SETS, &mut |part| {
        let args = matches!(part.op, Op::ListWith(_)).then(|| part.args.iter().map(limited).collect())?;
        Some(Expr::new(Op::ListWith(LONGEST_UNBOUNDED), args, Type::Integer, part.span))
    })
}

/// At least how many moves lie between the starts and the ends.
fn fewest_moves(plan: &Plan) -> u128 {
    let offsets = plan.offset_ranges();
    let along = |axis: usize| {
        let ([start_low, start_high], [end_low, end_high]) =
            (extent(&plan.starts, axis).wide(), extent(&plan.ends, axis).wide());
        let gap = (end_low - start_high).max(start_low - end_high).max(0) as u128;
        let step = offsets.iter().fold(Interval::point(0), |step, offset| step.hull(offset[axis]));
        gap.checked_div(step.magnitude().into()).unwrap_or(0)
    };
    (0..plan.axes()).filter(|axis| !plan.grid.axes[*axis].wrapping).map(along).max().unwrap_or(0)
}
