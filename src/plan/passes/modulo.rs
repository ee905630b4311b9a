//! A register that is only read through `% K`, and whose remainder tells its next one, is stored modulo `K`.

use super::MODULO;
use crate::expr::{Arithmetic, Expr, Function, Interval, Linear, Op, Ranges};
use crate::number::{gcd, lcm};
use crate::plan::draft::Draft;
use crate::plan::{Move, Plan};

pub(super) fn modulo(draft: &mut Draft<'_>) -> bool {
    let mut changed = false;
    for register in 0..draft.plan.registers.len() {
        let (plan, own) = (&mut draft.plan, Op::Register(register));
        let range = plan.registers[register].range;
        let readers = plan.walk_exprs_beside(register).chain(plan.goal.exprs()).map(|expr| period(expr, &own));
        let mut divisors = Vec::new();
        let updates: Vec<_> =
            plan.moves.iter().map(|rule| carried(&rule.updates[register], &own, &mut divisors)).collect();
        let period = readers.chain(updates).try_fold(1, |known, period| multiple(known, period?));
        let repays = |period: &i64| (*period as u128) < range.size() && divisors.iter().all(|by| by % period == 0);
        let Some(period) = period.filter(repays) else { continue };

        if may_overflow_anew(plan, register, period) {
            continue;
        }

        let reduced = |value: &Expr| {
            let is_reduced = value.op == Op::Arithmetic(Arithmetic::Remainder)
                && value.args[1].as_integer().is_some_and(|by| by > 0 && by % period == 0);
            let value = if is_reduced { &value.args[0] } else { value };
            Expr::arithmetic(Arithmetic::Remainder, value.clone(), Expr::integer(period), value.span)
        };
        plan.moves.iter_mut().for_each(|rule| rule.updates[register] = reduced(&rule.updates[register]));
        let register = &mut plan.registers[register];
        (register.first, register.range) = (reduced(&register.first), Interval::new(0, period - 1));
        let text = format!("only the remainder of {} by {period} matters, so only that is kept", register.name);
        draft.note(MODULO, text);
        changed = true;
    }
    changed
}

/// Whether arithmetic on the remainder may overflow, where that on a small negative value would not.
fn may_overflow_anew(plan: &Plan, register: usize, period: i64) -> bool {
    let own = Op::Register(register);
    let overflows = |expr: &Expr, mut ranges: Ranges| {
        ranges.registers[register] = Interval::new(0, period - 1);
        let mut found = false;
        expr.walk(|part| {
            let reads = part.uses(&own);
            // A sum with a term that nothing bounds is as likely to overflow either way.
            let is_bounded = |value: &Expr| ranges.of(value).is_bounded();
            let grows = |operator: &Arithmetic| *operator == Arithmetic::Multiply || part.args.iter().all(is_bounded);
            found |= reads && part.operators().iter().any(grows) && !is_bounded(part);
            reads && !found
        });
        found
    };
    let on_a_move = |rule: &Move| {
        let ranges = plan.ranges_on_landing(rule).unwrap_or_else(|| plan.ranges_before(rule));
        rule.rules().chain(&rule.updates).any(|expr| expr.uses(&own) && overflows(expr, ranges.clone()))
    };
    plan.moves.iter().any(on_a_move) || plan.ending_exprs().chain([&plan.keep]).any(|it| overflows(it, plan.ranges()))
}

/// The least common multiple, while a product of two remainders still fits 64 bits.
pub(super) fn multiple(a: i64, b: i64) -> Option<i64> {
    lcm(a, b).filter(|multiple| *multiple < 1 << 31)
}

/// A change of the register by any multiple of this leaves the expression as it is.
pub(super) fn period(expr: &Expr, own: &Op) -> Option<i64> {
    match &expr.op {
        _ if !expr.uses(own) => Some(1),
        op if op == own || expr.size > 2_000 => None,
        Op::Arithmetic(Arithmetic::Remainder)
            if let Some(divisor) =
                expr.args[1].as_integer().and_then(i64::checked_abs).filter(|divisor| *divisor > 0) =>
        {
            // A multiple of the register comes round sooner.
            let terms = Linear::of(&expr.args[0]).terms;
            let factor = match &terms.iter().filter(|(term, _)| term.uses(own)).collect::<Vec<_>>()[..] {
                [(term, factor)] if term.op == *own => factor.unsigned_abs(),
                _ => 1,
            };
            multiple(divisor / gcd(divisor as u64, factor) as i64, inner_period(&expr.args[0], own)?)
        }
        Op::Call(Function::Gcd | Function::BitAnd)
            if let [value, constant] = &expr.args[..]
                && let Some(constant @ 1..0x8000_0000) = constant.as_integer() =>
        {
            let is_mask = expr.op == Op::Call(Function::BitAnd);
            multiple(if is_mask { 2 << constant.ilog2() } else { constant }, inner_period(value, own)?)
        }
        _ => expr.args.iter().try_fold(1, |known, arg| multiple(known, period(arg, own)?)),
    }
}

/// The register's remainder by any multiple of this tells that of the update, if the multiple divides all `divisors`.
fn carried(update: &Expr, own: &Op, divisors: &mut Vec<i64>) -> Option<i64> {
    match (&update.op, &update.args[..]) {
        _ if !update.uses(own) || update.size > 2_000 => inner_period(update, own),
        (Op::Arithmetic(Arithmetic::Remainder), [value, by]) if let Some(by @ 1..) = by.as_integer() => {
            divisors.push(by);
            carried(value, own, divisors)
        }
        (Op::If, [test, then, otherwise]) => {
            let branches = multiple(carried(then, own, divisors)?, carried(otherwise, own, divisors)?)?;
            multiple(branches, period(test, own)?)
        }
        _ => inner_period(update, own),
    }
}

/// As [`period`], for the parts of an integer polynomial in the register, whose own remainder follows the register's.
fn inner_period(expr: &Expr, own: &Op) -> Option<i64> {
    let in_ring =
        |operator: &Arithmetic| matches!(operator, Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply);
    match &expr.op {
        op if op == own => Some(1),
        Op::Negate | Op::Arithmetic(_) | Op::Chain(_)
            if expr.ty.is_scalar() && expr.operators().iter().all(in_ring) =>
        {
            expr.args.iter().try_fold(1, |known, arg| multiple(known, inner_period(arg, own)?))
        }
        _ => period(expr, own),
    }
}
