//! The total of a sum is the weight of the paths with one move marked, each marked move weighing its term too.
//!
//! So the sum leaves the state, and a marker with few values takes its place.

use super::TOTALS;
use super::costs::SumTerms;
use crate::expr::{Comparison, Expr, Interval, Linear, Op, Reads, Type};
use crate::plan::draft::Draft;
use crate::plan::{Move, Plan};

pub(super) fn totals(draft: &mut Draft<'_>) -> bool {
    let plan = &mut draft.plan;
    if plan.history.is_some() {
        return false;
    }
    let marked: Vec<_> = plan.goal.sums.iter().map(|sum| marked_moves(plan, sum)).collect();
    let count = marked.iter().flatten().count() as i64;
    if count == 0 {
        return false;
    }

    // The marker is 0 until a move is marked, and then says for which sum.
    let register = plan.add_register(
        "whether a move is marked for `total`",
        Expr::integer(0),
        Interval::new(0, count),
        Default::default(),
    );
    plan.registers[register].is_marker = true;
    let marker_is = |mark: i64| Expr::leaf(Op::Register(register)).compare(Comparison::Equal, Expr::integer(mark));
    let (plain, mut mark) = (plan.moves.clone(), 0);
    for (sum, marked) in plan.goal.sums.iter_mut().zip(marked) {
        let Some((weights, rest)) = marked else {
            *sum = Expr::if_else(marker_is(0), sum.clone(), Expr::integer(0));
            continue;
        };
        mark += 1;
        *sum = Expr::if_else(marker_is(0), rest, marker_is(mark));
        for (rule, weight) in plain.iter().zip(weights) {
            let mut copy =
                Move { early_guard: Expr::all([marker_is(0), rule.early_guard.clone()]), weight, ..rule.clone() };
            copy.updates[register] = Expr::integer(mark);
            plan.moves.push(copy);
        }
    }
    draft.note(TOTALS, "a `total` of a sum is added up move by move, so the sum is not part of the state".into());
    true
}

/// The weight of each move when it is marked, and what is left to add up on the last cell.
fn marked_moves(plan: &Plan, sum: &Expr) -> Option<(Vec<Expr>, Expr)> {
    let SumTerms { first, mut increments, mut rest } =
        SumTerms::of(plan, sum, 1, |op| matches!(op, Op::Register(register) if only_totalled(plan, *register)))?;

    // The first value becomes that of the last cell, and each move makes up the difference.
    let (first, next) = (plan.with_kept_choices(&first.to_expr()), Expr::coordinates_of(Op::Next, plan.axes()));
    rest.add(&first, 1)?;
    let mut weights = Vec::new();
    for (rule, increment) in plan.moves.iter().zip(&mut increments) {
        increment.add(&first, 1)?;
        increment.add(&first.on_cell(&next), -1)?;
        let (term, ranges) = (increment.to_expr(), plan.ranges_on_landing(rule).unwrap_or_else(|| plan.ranges()));
        let room = if rule.weight.ty == Type::Fraction { 1 << 24 } else { 1 << 62 };
        let largest = u128::from(ranges.of(&term).magnitude()) * u128::from(ranges.of(&rule.weight).magnitude());
        (largest < room && !ranges.can_fail(&term)).then(|| weights.push(rule.weight.clone().times(term)))?;
    }

    let rest = rest.to_expr();
    let overflows = plan.longest.is_some() && plan.ranges_at_end().can_fail(sum);
    (!overflows && !plan.ranges().can_fail(&first) && !first.reads.intersects(Reads::SETS | Reads::VARIABLE))
        .then_some((weights, rest))
}

/// Whether the register has enough values to be worth it, and is read only as a term of the sums.
fn only_totalled(plan: &Plan, register: usize) -> bool {
    let own = Op::Register(register);
    let as_term = |sum: &Expr| {
        !sum.uses(&own)
            || (sum.ty.is_scalar() && Linear::of(sum).terms.iter().all(|(term, _)| term.op == own || !term.uses(&own)))
    };
    plan.registers[register].range.size() > 2
        && !plan.walk_reads(register)
        && !plan.goal.key.iter().chain(&plan.goal.objective).any(|expr| expr.uses(&own))
        && plan.goal.sums.iter().all(as_term)
}
