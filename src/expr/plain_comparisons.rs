//! Says a comparison of integers in fewer words, so that rules which mean the same look the same.

use super::ranges::squared;
use super::{Comparison, Expr, Function, Linear, Op, Type};

/// A smaller condition with the same value. `is_safe` says that this one cannot fail.
pub(super) fn plainer(condition: &Expr, is_safe: &dyn Fn(&Expr) -> bool) -> Option<Expr> {
    let (Linear { constant, terms }, comparison) = Linear::of_comparison(condition)?;
    let (term, comparison, bound) = match &terms[..] {
        [(term, 1)] => (term, comparison, constant.checked_neg()?),
        [(term, -1)] => (term, mirrored(comparison), constant),
        [] => return is_safe(condition).then(|| Expr::truth(comparison.holds(constant.cmp(&0)))),
        _ => return None,
    };
    // Whatever stands around the term, or has cancelled, is no longer evaluated.
    (condition.size == term.size + 2 || is_safe(condition)).then_some(())?;

    let compared = |value: &Expr, comparison| {
        Expr::new(Op::Compare(comparison), vec![value.clone(), Expr::integer(bound)], Type::Truth, condition.span)
    };
    let of_two_values = |test: &Expr, values: [i64; 2]| match values.map(|it| comparison.holds(it.cmp(&bound))) {
        [true, false] => Some(test.clone()),
        [false, true] => Some(test.negated()),
        _ => None,
    };

    let plain = match (&term.op, &term.args[..]) {
        _ if term.ty == Type::Truth => of_two_values(term, [1, 0]),
        (Op::Rank(set), cell) if set.boxes.is_empty() && bound <= 1 => {
            let is_listed = Expr::new(Op::Member(set.clone()), cell.to_vec(), Type::Truth, term.span);
            of_two_values(&is_listed, [1, 0]).filter(|_| of_two_values(&is_listed, [2, 0]).is_some())
        }
        (Op::If, [test, then, otherwise]) if test.ty == Type::Truth => {
            then.as_integer().zip(otherwise.as_integer()).and_then(|values| of_two_values(test, values.into()))
        }
        (Op::Call(function @ (Function::Min | Function::Max)), [a, b]) if a.ty.is_scalar() && b.ty.is_scalar() => {
            let capped = [(a, b), (b, a)].into_iter().find_map(|(value, cap)| Some((value, cap.as_integer()?)));
            capped.and_then(|(value, cap)| Some(compared(value, without_cap(*function, cap, comparison, bound)?)))
        }
        // A bound on a square of a sum is two straight barriers.
        _ if let Some(base) = squared(term).filter(|base| !base.args.is_empty() && bound > 0 && is_safe(term)) => {
            let (comparison, root) = match comparison {
                Comparison::LessOrEqual | Comparison::Greater => (comparison, bound.isqrt()),
                Comparison::Less | Comparison::GreaterOrEqual => (comparison, (bound - 1).isqrt() + 1),
                _ => Some((comparison, bound.isqrt())).filter(|(_, root)| root * root == bound)?,
            };
            Some(Expr::call(Function::Abs, vec![base.clone()]).compare(comparison, Expr::integer(root)))
        }
        _ => None,
    };
    plain.or_else(|| (condition.size > term.size + 2).then(|| compared(term, comparison)))
}

/// An `if` that picks the lesser or the greater of its branches, as a `min` or a `max`.
pub(super) fn as_extreme(choice: &Expr, is_safe: &dyn Fn(&Expr) -> bool) -> Option<Expr> {
    let [test, then, otherwise] = &choice.args[..] else { return None };
    (then.ty == Type::Integer && otherwise.ty == Type::Integer).then_some(())?;
    let (tested, comparison) = Linear::of_comparison(test).filter(|(tested, _)| !tested.terms.is_empty())?;

    // What the first branch has over the second, or the second over the first, is what is tested, but for a constant.
    let (comparison, threshold) =
        [(1, comparison), (-1, mirrored(comparison))].into_iter().find_map(|(sign, comparison)| {
            let mut rest = tested.clone();
            rest.add(then, -sign).and_then(|()| rest.add(otherwise, sign))?;
            Some((comparison, rest.constant.checked_mul(-sign).filter(|_| rest.terms.is_empty())?))
        })?;
    // Where the branches are equal, either will do.
    let function = match (comparison, threshold) {
        (Comparison::Greater, -1 | 0) | (Comparison::GreaterOrEqual, 0 | 1) => Function::Max,
        (Comparison::Less, 0 | 1) | (Comparison::LessOrEqual, -1 | 0) => Function::Min,
        _ => return None,
    };

    // Both branches are now evaluated, and the test is not.
    let tests_the_branches = test.args.contains(then) && test.args.contains(otherwise);
    (tests_the_branches || choice.args.iter().all(is_safe)).then(|| Expr::call(function, choice.args[1..].to_vec()))
}

/// A sum or a comparison with `step` in place of `next - here`, if it has that along one of these axes.
pub(super) fn in_steps(expr: &Expr, axes: &[usize]) -> Option<Expr> {
    let compared = Linear::of_comparison(expr);
    let mut linear = compared.as_ref().map_or_else(|| Linear::of(expr), |(linear, _)| linear.clone());
    let factor = |op: Op| linear.terms.iter().find(|(term, _)| term.op == op).map(|(_, factor)| *factor);
    let (axis, factor) = axes.iter().find_map(|&axis| {
        factor(Op::Next(axis)).filter(|it| it.checked_neg() == factor(Op::Here(axis))).map(|factor| (axis, factor))
    })?;
    linear.terms.retain(|(term, _)| term.op != Op::Next(axis) && term.op != Op::Here(axis));
    linear.add(&Expr::leaf(Op::Step(axis)), factor)?;
    Some(match compared {
        Some(_) => expr.with_args(vec![linear.to_expr(), Expr::integer(0)]),
        None => linear.to_expr(),
    })
}

/// The comparison with its sides exchanged.
fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::LessOrEqual => Comparison::GreaterOrEqual,
        Comparison::Greater => Comparison::Less,
        Comparison::GreaterOrEqual => Comparison::LessOrEqual,
        Comparison::Equal | Comparison::NotEqual => comparison,
    }
}

/// How `x` compares with the bound exactly when `min(x, cap)` or `max(x, cap)` compares with it as given.
fn without_cap(function: Function, cap: i64, comparison: Comparison, bound: i64) -> Option<Comparison> {
    let (is_short_of_the_cap, reaches) = match function {
        Function::Min => (bound < cap, Comparison::GreaterOrEqual),
        _ => (bound > cap, Comparison::LessOrEqual),
    };
    match comparison {
        _ if is_short_of_the_cap => Some(comparison),
        _ if bound != cap => None,
        _ if comparison == Comparison::Equal || comparison == reaches => Some(reaches),
        _ if comparison == Comparison::NotEqual || comparison == reaches.negated() => Some(reaches.negated()),
        _ => None,
    }
}
