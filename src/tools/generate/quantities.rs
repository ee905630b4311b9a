//! Finds integers, lengths and sizes that the `assume`s allow, before the rest of the input exists.

use super::case_sums::CaseSums;
use crate::bind::binder::Binder;
use crate::check::model::Model;
use crate::expr::{Expr, Function, Op, Pending, Reads};
use crate::syntax::tree::Shape;
use crate::tools::layout::{all_reads, reads, sizes_the_grid};

/// A number that is about to be chosen.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quantity {
    Input(usize),
    Length(usize),
    Rows,
    Columns,
}

impl Quantity {
    pub fn is_known(self, binder: &Binder) -> bool {
        match self {
            Self::Input(input) | Self::Length(input) => binder.inputs[input].is_some(),
            Self::Rows | Self::Columns => binder.drawn.is_some(),
        }
    }

    pub fn is(self, expr: &Expr) -> bool {
        match self {
            Self::Input(input) => expr.op == Op::Pending(Pending::Input(input)),
            Self::Length(input) => expr.op == Op::Call(Function::Len) && Self::Input(input).is(&expr.args[0]),
            Self::Rows => expr.op == Op::Pending(Pending::Rows),
            Self::Columns => expr.op == Op::Pending(Pending::Columns),
        }
    }
}

/// A quantity that the input decides, and its least value.
pub(super) struct Dimension {
    pub quantity: Quantity,
    pub least: Expr,
    pub is_in_a_case: bool,
}

/// All of them, in the order of the input. One without a lower bound is taken to be at least 1.
pub(super) fn dimensions(model: &Model) -> Vec<Dimension> {
    let (mut dimensions, in_the_header) = (Vec::new(), reads(&model.header).count());
    for (index, read) in all_reads(model).enumerate() {
        let is_in_a_case = index >= in_the_header;
        let mut add = |quantity, least: Option<Expr>| {
            dimensions.push(Dimension { quantity, least: least.unwrap_or(Expr::integer(1)), is_in_a_case });
        };
        match read.shape {
            Shape::Integer => add(Quantity::Input(read.target), read.range.as_ref().and_then(|it| it.low.clone())),
            _ if sizes_the_grid(read, model) => {
                [Quantity::Rows, Quantity::Columns].into_iter().for_each(|it| add(it, None))
            }
            Shape::Fraction | Shape::Cell | Shape::Map | Shape::Layer | Shape::Digits => {}
            _ if read.shape.counts().is_empty() => add(Quantity::Length(read.target), None),
            _ => {}
        }
    }
    dimensions
}

/// A quantity, the value wanted for it, and its least and greatest.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub quantity: Quantity,
    pub value: i64,
    pub ends: (i64, i64),
}

/// Values near their targets that break no `assume`; the earlier ones come first.
pub(super) fn satisfy(targets: &[Target], sums: &CaseSums, binder: &mut Binder) -> Option<Vec<i64>> {
    let chosen: Vec<_> = targets.iter().map(|target| target.quantity).collect();
    let conjuncts = binder.model.assumes.iter().flat_map(Expr::conjuncts);
    let assumptions: Vec<_> = conjuncts.map(|conjunct| sums.foresee(conjunct, &chosen, binder)).collect();
    nearest(targets, &assumptions, binder)
}

fn nearest(targets: &[Target], assumptions: &[Expr], binder: &mut Binder) -> Option<Vec<i64>> {
    let Some((&Target { quantity, value: target, ends: (low, high) }, later)) = targets.split_first() else {
        return assumptions.iter().all(|assumption| !matches!(binder.integer(assumption), Ok(0))).then(Vec::new);
    };
    let try_with = |value: i64, binder: &mut Binder| {
        let mut constant = |expr: &Expr| quantity.is(expr).then(|| Expr::integer(value));
        let assumptions: Vec<_> =
            assumptions.iter().map(|assumption| assumption.replace(Reads::PENDING, &mut constant)).collect();
        Some([vec![value], nearest(later, &assumptions, binder)?].concat())
    };
    if let Some(values) = try_with(target, binder) {
        return Some(values);
    }

    // An assumption changes its truth near a side of one of its comparisons, or, as `n % 4 == 0` does, every few values.
    let sides = assumptions.iter().filter(|assumption| matches!(assumption.op, Op::Compare(_))).flat_map(|it| &it.args);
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

    // Bisection then closes the gap between the nearest value that is allowed and the target.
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
