//! Finds integers, lengths and sizes that the `assume`s allow, before the rest of the input exists.

use crate::bind::binder::Binder;
use crate::expr::{Expr, Function, Op, Pending, Reads};

/// A number that is about to be chosen.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quantity {
    Input(usize),
    Length(usize),
    Rows,
    Columns,
}

impl Quantity {
    fn is(self, expr: &Expr) -> bool {
        match self {
            Self::Input(input) => expr.op == Op::Pending(Pending::Input(input)),
            Self::Length(input) => expr.op == Op::Call(Function::Len) && Self::Input(input).is(&expr.args[0]),
            Self::Rows => expr.op == Op::Pending(Pending::Rows),
            Self::Columns => expr.op == Op::Pending(Pending::Columns),
        }
    }
}

/// A quantity, the value wanted for it, and its least and greatest.
#[derive(Clone, Copy)]
pub(super) struct Wish {
    pub quantity: Quantity,
    pub target: i64,
    pub ends: (i64, i64),
}

/// Values near their targets that break no `assume`; the earlier wishes come first.
pub(super) fn grant(wishes: &[Wish], binder: &mut Binder) -> Option<Vec<i64>> {
    let promises: Vec<_> = binder.model.assumes.iter().flat_map(Expr::conjuncts).cloned().collect();
    nearest(wishes, &promises, binder)
}

fn nearest(wishes: &[Wish], promises: &[Expr], binder: &mut Binder) -> Option<Vec<i64>> {
    let Some((&Wish { quantity, target, ends: (low, high) }, later)) = wishes.split_first() else {
        return promises.iter().all(|promise| !matches!(binder.integer(promise), Ok(0))).then(Vec::new);
    };
    let try_with = |value: i64, binder: &mut Binder| {
        let mut constant = |expr: &Expr| quantity.is(expr).then(|| Expr::integer(value));
        let promises: Vec<_> = promises.iter().map(|promise| promise.replace(Reads::PENDING, &mut constant)).collect();
        Some([vec![value], nearest(later, &promises, binder)?].concat())
    };
    if let Some(values) = try_with(target, binder) {
        return Some(values);
    }
    // A promise changes its truth near a side of one of its comparisons, or, as `n % 4 == 0` does, every few values.
    let sides = promises.iter().filter(|promise| matches!(promise.op, Op::Compare(_))).flat_map(|it| &it.args);
    let mut candidates: Vec<_> = sides
        .filter(|side| side.ty.is_scalar())
        .filter_map(|side| binder.integer(side).ok())
        .flat_map(|side| [side, side.saturating_sub(1), side.saturating_add(1)])
        .chain((-8..=8).map(|step| target.saturating_add(step)))
        .chain([low, high, 1])
        .filter(|value| (low..=high).contains(value))
        .collect();
    candidates.sort_by_key(|value| (value.abs_diff(target), *value));
    candidates.dedup();
    let mut best = candidates.into_iter().find_map(|value| try_with(value, binder))?;
    let mut refused = target;
    while best[0].abs_diff(refused) > 1 {
        let middle = best[0].midpoint(refused);
        match try_with(middle, binder) {
            Some(values) => best = values,
            None => refused = middle,
        }
    }
    Some(best)
}
