//! A register that only ever goes one way is cut off where it no longer matters.

use super::{SATURATE, modulo};
use crate::expr::{Arithmetic, Expr, Function, Interval, Op, Ranges, Reads, Type};
use crate::plan::draft::Draft;
use crate::plan::{Plan, increment};

/// A register, and a direction along its values.
#[derive(Clone, Copy)]
pub(super) struct OneWay {
    pub register: usize,
    pub rising: bool,
    pub range: Interval,
}

impl OneWay {
    /// The registers that never fall, or never rise.
    fn all(plan: &Plan) -> Vec<Self> {
        let ways =
            plan.registers.iter().enumerate().flat_map(|(register, known)| {
                [true, false].map(|rising| Self { register, rising, range: known.range })
            });
        let moves: Vec<_> = plan.moves.iter().filter_map(|rule| Some((rule, plan.ranges_on(rule)?))).collect();
        ways.filter(|way| {
            way.range.size() > 1
                && moves.iter().all(|(rule, ranges)| way.is_kept_by(&rule.updates[way.register], ranges))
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

    /// This value and all beyond it.
    pub fn from(self, value: i64) -> Interval {
        if self.rising { Interval::new(value, i64::MAX) } else { Interval::new(i64::MIN, value) }
    }

    /// Whether the update only picks among the register and values that do not depend on it.
    fn only_picks(self, update: &Expr) -> bool {
        let own = Op::Register(self.register);
        let is_free_or_picks = |arg: &Expr| !arg.uses(&own) || self.only_picks(arg);
        match &update.op {
            Op::Call(Function::Min | Function::Max) => update.args.iter().all(is_free_or_picks),
            Op::If => !update.args[0].uses(&own) && update.args[1..].iter().all(is_free_or_picks),
            op => *op == own,
        }
    }

    /// Changes each value that such an update may pick. A cap there leaves few kinds of cell to tell apart.
    fn with_picks(self, update: &Expr, change: &dyn Fn(&Expr) -> Expr) -> Expr {
        if !update.uses(&Op::Register(self.register)) {
            return change(update);
        }
        let is_test = |place: usize| update.op == Op::If && place == 0;
        let args = update.args.iter().enumerate();
        update.with_args(
            args.map(|(place, arg)| if is_test(place) { arg.clone() } else { self.with_picks(arg, change) }).collect(),
        )
    }

    /// The first value such that `settled` holds of the ranges with the register at that value or beyond. It is found
    /// by bisection.
    pub fn threshold(self, ranges: &Ranges, settled: impl Fn(&Ranges) -> bool) -> Option<i64> {
        let mut ranges = ranges.clone();
        // Open at the far end, or the last value of the range would always look settled.
        let mut holds_from = |value: i64| {
            ranges.registers[self.register] = self.from(value);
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

/// Once nothing can tell the register's values apart, it stays where it is.
pub(super) fn saturate(draft: &mut Draft<'_>) -> bool {
    let mut changed = merge_unwanted_keys(draft);
    // A cap only narrows these, so they hold throughout.
    let (ways, mut ranges) = (ways_to_cap(&draft.plan), draft.plan.ranges());
    let arriving = if ways.is_empty() { Vec::new() } else { draft.plan.arriving_registers() };
    ranges.registers.iter_mut().zip(arriving).for_each(|(range, arriving)| *range = range.hull(arriving));
    for way in ways {
        let plan = &mut draft.plan;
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
        let Some(last) = cap.checked_add(period - 1) else { continue };
        let capped = |value: &Expr| {
            let beyond = Expr::arithmetic(Arithmetic::Subtract, value.clone(), Expr::integer(cap), value.span);
            let round = Expr::arithmetic(Arithmetic::Remainder, beyond, Expr::integer(period), value.span);
            let stop = if period == 1 { Expr::integer(cap) } else { Expr::integer(cap).plus(round) };
            Expr::call(if way.rising { Function::Min } else { Function::Max }, vec![value.clone(), stop])
        };
        for update in plan.moves.iter_mut().map(|rule| &mut rule.updates[way.register]) {
            *update =
                if period == 1 && way.only_picks(update) { way.with_picks(update, &capped) } else { capped(update) };
        }
        let register = &mut plan.registers[way.register];
        register.first = capped(&register.first);
        *if way.rising { &mut register.range.high } else { &mut register.range.low } = last;

        let text = match period {
            1 => format!("nothing tells {} apart from {cap} on, so it stops there", register.name),
            _ => format!("from {cap} on, only the remainder of {} by {period} matters", register.name),
        };
        draft.note(SATURATE, text);
        changed = true;
    }
    changed
}

/// About how many values of a register these expressions can tell apart, once it has a cap or a period.
pub(super) fn values_told_apart(plan: &Plan, register: usize, uses: &[&Expr]) -> u128 {
    let (own, range) = (Op::Register(register), plan.registers[register].range);
    if !uses.iter().any(|expr| expr.uses(&own)) {
        return 1;
    }
    let period = uses.iter().try_fold(1, |known, expr| modulo::multiple(known, modulo::period(expr, &own)?));
    let up_to_a_cap = |way: OneWay| {
        let caps = uses.iter().map(|expr| way.indifference(expr, &plan.ranges(), &mut None)).collect::<Option<_>>()?;
        Some(range.size() - range.intersection(way.from(way.furthest(caps)?)).size() + 1)
    };
    let caps = OneWay::all(plan).into_iter().filter(|way| way.register == register).filter_map(up_to_a_cap);
    caps.chain(period.map(|period| period as u128)).fold(range.size(), u128::min)
}

/// The directions in which a cap on a register commutes with its updates. A least or greatest value has both.
fn ways_to_cap(plan: &Plan) -> Vec<OneWay> {
    let mut ways = OneWay::all(plan);
    let is_extreme = |way: &&OneWay| plan.moves.iter().all(|rule| way.only_picks(&rule.updates[way.register]));
    let back: Vec<_> = ways.iter().filter(is_extreme).map(|way| OneWay { rising: !way.rising, ..*way }).collect();
    ways.extend(back);
    ways
}

/// All keys above those that `over` lists become one, and so do all below.
fn merge_unwanted_keys(draft: &mut Draft<'_>) -> bool {
    let (Some(wanted), Some(key)) = (draft.keys_wanted, draft.plan.goal.key.clone()) else { return false };
    let kept = Interval::new(wanted.low.saturating_sub(1), wanted.high.saturating_add(1));
    draft.keys_wanted = None;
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
