//! A register that only ever goes one way is cut off where it can no longer count, or no longer matters.

use super::{PRUNE, SATURATE, modulo};
use crate::expr::{Arithmetic, Comparison, Expr, Function, Interval, Op, Ranges, Reads, Type};
use crate::plan::draft::Draft;
use crate::plan::{Plan, increment};

/// A register that never falls, or never rises.
#[derive(Clone, Copy)]
struct OneWay {
    register: usize,
    rising: bool,
    range: Interval,
}

impl OneWay {
    fn all(plan: &Plan) -> Vec<Self> {
        let ways =
            plan.registers.iter().enumerate().flat_map(|(register, known)| {
                [true, false].map(|rising| Self { register, rising, range: known.range })
            });
        ways.filter(|way| {
            way.range.size() > 1
                && plan.moves.iter().all(|rule| {
                    plan.ranges_on(rule).is_none_or(|ranges| way.is_kept_by(&rule.updates[way.register], &ranges))
                })
        })
        .collect()
    }

    /// Whether the update goes the register's way, and in a form that treats every value beyond a cap alike.
    fn is_kept_by(self, update: &Expr, ranges: &Ranges) -> bool {
        let own = Op::Register(self.register);
        match (&update.op, increment(update, self.register)) {
            (_, Some(term)) => {
                if self.rising {
                    ranges.of(&term).low >= 0
                } else {
                    ranges.of(&term).high <= 0
                }
            }
            (Op::Call(function), _) if *function == self.further() => {
                update.args.iter().any(|arg| arg.op == own)
                    && update.args.iter().all(|arg| arg.op == own || !arg.uses(&own))
            }
            (Op::Arithmetic(Arithmetic::Multiply), _)
                if let Some(side) = update.args.iter().position(|arg| arg.op == own) =>
            {
                let (factor, value) = (&update.args[1 - side], ranges.of(&update.args[side]));
                !factor.uses(&own)
                    && ranges.of(factor).low >= 1
                    && if self.rising { value.low >= 0 } else { value.high <= 0 }
            }
            (Op::If, _) if !update.args[0].uses(&own) => {
                update.args[1..].iter().all(|branch| self.is_kept_by(branch, ranges))
            }
            _ => false,
        }
    }

    /// The function that picks the value further along the register's way.
    fn further(self) -> Function {
        if self.rising { Function::Max } else { Function::Min }
    }

    /// The first value such that `settled` holds of the ranges with the register at that value or beyond. It is found
    /// by bisection.
    fn threshold(self, ranges: &Ranges, settled: impl Fn(&Ranges) -> bool) -> Option<i64> {
        let mut ranges = ranges.clone();
        // Open at the far end, or the last value of the range would always look settled.
        let mut holds_from = |value: i64| {
            ranges.registers[self.register] =
                if self.rising { Interval::new(value, i64::MAX) } else { Interval::new(i64::MIN, value) };
            settled(&ranges)
        };

        // The search stays so far from the ends of 64 bits that a cap can still be added to.
        let [low, high] = self.range.intersection(Interval::new(-1 << 61, 1 << 61)).wide().map(|end| end as i64);
        let (mut near, mut far) = if self.rising { (low, high) } else { (high, low) };
        (low <= high && holds_from(far)).then_some(())?;
        while near != far {
            let middle = near + (far - near) / 2;
            if holds_from(middle) { far = middle } else { near = middle + (far - near).signum() }
        }
        Some(far)
    }

    /// The first value from which on `expr` is the same for every value. Given a `period`, it need only repeat, and
    /// the period grows to fit.
    fn indifference(self, expr: &Expr, ranges: &Ranges, period: &mut Option<i64>) -> Option<i64> {
        let own = Op::Register(self.register);
        if !expr.uses(&own) {
            return Some(if self.rising { self.range.low } else { self.range.high });
        }
        if let (Op::Arithmetic(Arithmetic::Remainder), Some(known)) = (&expr.op, period.as_mut())
            && let Some(both) = modulo::period(expr, &own).and_then(|own| modulo::multiple(*known, own))
        {
            *known = both;
            return Some(self.range.low);
        }

        (expr.op != own && expr.size <= 2_000 && !matches!(expr.op, Op::Where(_))).then_some(())?;
        let of_parts = expr.args.iter().map(|arg| self.indifference(arg, ranges, period)).collect::<Option<Vec<_>>>();
        of_parts.and_then(|values| self.furthest(values)).or_else(|| {
            let mut plain = true;
            expr.walk(|part| {
                plain &= is_steady(part) || !part.uses(&own);
                plain
            });
            (plain && expr.ty.is_scalar())
                .then(|| self.threshold(ranges, |ranges| ranges.of(expr).single().is_some()))?
        })
    }

    fn furthest(self, values: Vec<i64>) -> Option<i64> {
        if self.rising { values.into_iter().max() } else { values.into_iter().min() }
    }
}

/// Whether an operation is safe from failing on large values only, which a cap would hide.
fn is_steady(part: &Expr) -> bool {
    match part.op {
        Op::Register(_) | Op::Negate | Op::Compare(_) | Op::If => true,
        Op::Call(function) => matches!(function, Function::Min | Function::Max | Function::Abs | Function::Sign),
        Op::Arithmetic(Arithmetic::Divide | Arithmetic::FloorDivide | Arithmetic::Remainder | Arithmetic::Power) => {
            part.args[1].as_constant().is_some()
        }
        Op::Arithmetic(_) => true,
        _ => false,
    }
}

/// Once `require` can never hold again, the path is dropped.
pub(super) fn prune(draft: &mut Draft<'_>) -> bool {
    let mut changed = false;
    for way in OneWay::all(&draft.plan) {
        let plan = &mut draft.plan;
        let Some(from) = way.threshold(&plan.ranges_at_end(), |ranges| ranges.of(&plan.require) == Interval::point(0))
        else {
            continue;
        };

        let short = Expr::leaf(Op::Register(way.register))
            .compare(if way.rising { Comparison::Less } else { Comparison::Greater }, Expr::integer(from));
        plan.keep = Expr::all([short, plan.keep.clone()]);
        let text = format!(
            "{} never comes back from {from}, where no path counts, so paths are dropped there",
            plan.registers[way.register].name
        );
        draft.note(PRUNE, text);
        changed = true;
    }
    changed
}

/// Once nothing can tell the register's values apart, it stays where it is.
pub(super) fn saturate(draft: &mut Draft<'_>) -> bool {
    let mut changed = merge_unwanted_keys(draft);
    for way in OneWay::all(&draft.plan) {
        let plan = &mut draft.plan;
        let mut ranges = plan.ranges();
        ranges
            .registers
            .iter_mut()
            .zip(plan.arriving_registers())
            .for_each(|(range, arriving)| *range = range.hull(arriving));
        let uses = plan.walk_exprs_beside(way.register).chain(plan.goal.exprs());

        // A sum without end that is also read through `% K` goes round beyond its cap.
        let endless =
            way.rising && way.range.high == i64::MAX && plan.increments(&Op::Register(way.register)).is_some();
        let mut period = endless.then_some(1);
        let caps = uses.map(|expr| way.indifference(expr, &ranges, &mut period)).collect::<Option<Vec<_>>>();
        let Some(cap) = caps.and_then(|caps| way.furthest(caps)) else { continue };
        // A sum that may really overflow is left to do so.
        let overflows = plan.longest.is_some() && !way.range.is_bounded();
        if cap == if way.rising { way.range.high } else { way.range.low }
            || overflows
            || plan.registers[way.register].range != way.range
        {
            continue;
        }

        let period = period.unwrap_or(1);
        let capped = |value: &Expr| {
            let beyond = Expr::arithmetic(Arithmetic::Subtract, value.clone(), Expr::integer(cap), value.span);
            let round = Expr::arithmetic(Arithmetic::Remainder, beyond, Expr::integer(period), value.span);
            let stop = if period == 1 { Expr::integer(cap) } else { Expr::integer(cap).plus(round) };
            Expr::call(if way.rising { Function::Min } else { Function::Max }, vec![value.clone(), stop])
        };
        plan.moves.iter_mut().for_each(|rule| rule.updates[way.register] = capped(&rule.updates[way.register]));
        let register = &mut plan.registers[way.register];
        register.first = capped(&register.first);
        *if way.rising { &mut register.range.high } else { &mut register.range.low } = cap + period - 1;

        let text = match period {
            1 => format!("nothing tells {} apart from {cap} on, so it stops there", register.name),
            _ => format!("from {cap} on, only the remainder of {} by {period} matters", register.name),
        };
        draft.note(SATURATE, text);
        changed = true;
    }
    changed
}

/// All keys above those that `over` lists become one, and so do all below.
fn merge_unwanted_keys(draft: &mut Draft<'_>) -> bool {
    let (Some(wanted), Some(key)) = (draft.keys_wanted, draft.plan.goal.key.clone()) else { return false };
    let kept = Interval::new(wanted.low.saturating_sub(1), wanted.high.saturating_add(1));
    if key.ty != Type::Integer
        || kept.covers(draft.plan.ranges_at_end().of(&key))
        || !key.reads.intersects(Reads::REGISTERS)
    {
        return false;
    }
    let below = Expr::call(Function::Min, vec![key, Expr::integer(kept.high)]);
    draft.plan.goal.key = Some(Expr::call(Function::Max, vec![below, Expr::integer(kept.low)]));
    true
}
