//! Moves the sums in the objective from the state into the value: a state then keeps only its best paths.

use super::COSTS;
use crate::expr::{Expr, Linear, Op, Reads, Type};
use crate::plan::Plan;
use crate::plan::draft::Draft;

/// A linear expression as its sums, which moves add to, and the rest.
struct SumTerms {
    /// What the sums come to on the start.
    first: Linear,
    /// What each move adds to them.
    increments: Vec<Linear>,
    /// The terms that are no such sums.
    rest: Linear,
}

impl SumTerms {
    /// Takes the terms that every move only adds to, times `sign`; `None` if there are none.
    fn of(plan: &Plan, value: &Expr, sign: i64) -> Option<Self> {
        let linear = value.ty.is_scalar().then(|| Linear::of(value))?;
        let mut split = Self {
            first: Linear::default(),
            increments: vec![Linear::default(); plan.moves.len()],
            rest: Linear { constant: linear.constant, terms: Vec::new() },
        };

        for (term, factor) in &linear.terms {
            if let Some(on_the_start) = fixed_by_the_start(plan, term, *factor) {
                split.first.terms.push((on_the_start, factor.checked_mul(sign)?));
                continue;
            }
            let Some(increments) = plan.increments(&term.op).or_else(|| offsets_along(plan, &term.op)) else {
                split.rest.terms.push((term.clone(), *factor));
                continue;
            };
            // Terms stay whole, so that each is evaluated, and can fail, just as before.
            let add = |sum: &mut Linear, term: &Expr| match term.as_integer() {
                Some(_) => sum.add(term, factor.checked_mul(sign)?),
                None => factor.checked_mul(sign).map(|factor| sum.terms.push((term.clone(), factor))),
            };
            match term.op {
                Op::Register(register) => add(&mut split.first, &plan.registers[register].first)?,
                Op::Here(_) => add(&mut split.first, term)?,
                _ => {}
            }
            split.increments.iter_mut().zip(&increments).try_for_each(|(sum, increment)| add(sum, increment))?;
        }
        (split.rest.terms.len() < linear.terms.len()).then_some(split)
    }

    /// Whether a move's terms fit 64 bits, but their multiples or their sum may not. The spec never works those out.
    fn may_overflow_anew(&self, plan: &Plan) -> bool {
        plan.moves.iter().zip(&self.increments).any(|(rule, increment)| {
            plan.ranges_on(rule).is_some_and(|ranges| {
                let fits = |(term, _): &(Expr, i64)| !ranges.can_fail(term) && ranges.of(term).is_bounded();
                ranges.can_fail(&increment.to_expr()) && increment.terms.iter().all(fits)
            })
        })
    }
}

/// The term as a value of the start, if it reads only registers that no move changes, as `a[origin]` does.
fn fixed_by_the_start(plan: &Plan, term: &Expr, factor: i64) -> Option<Expr> {
    let mut is_fixed = !term.args.is_empty() && term.reads == Reads::REGISTERS && term.ty == Type::Integer;
    let on_the_start = term.replace(Reads::REGISTERS, &mut |part| {
        let Op::Register(register) = part.op else { return None };
        is_fixed &= plan.moves.iter().all(|rule| rule.updates[register].op == part.op);
        Some(plan.registers[register].first.clone())
    });
    // It is now evaluated on starts that begin no path too. A small value cannot make the sum overflow anew.
    let ranges = is_fixed.then(|| plan.ranges())?;
    let is_small = ranges.of(term).magnitude().saturating_mul(factor.unsigned_abs()) < 1 << 40;
    (is_small && !ranges.can_fail(term)).then_some(on_the_start)
}

/// A coordinate is the sum of the offsets. That is worth knowing where only a best value can end the walk.
fn offsets_along(plan: &Plan, coordinate: &Op) -> Option<Vec<Expr>> {
    let &Op::Here(axis) = coordinate else { return None };
    let endless = plan.longest.is_none() && plan.region.side(axis) > 1 << 62;
    endless.then(|| vec![Expr::leaf(Op::Step(axis)); plan.moves.len()])
}

/// Gives each part of the objective a cost, negated if it is maximized, so that less is always better.
pub(super) fn costs(draft: &mut Draft<'_>) -> bool {
    let plan = &mut draft.plan;
    // Under a `length` the state has the number of moves anyway, but as a cost it lets a search stop early.
    let splits: Vec<_> = plan
        .goal
        .objective
        .iter()
        .map(|part| SumTerms::of(plan, part, if plan.goal.maximize { -1 } else { 1 }))
        .map(|split| split.filter(|split| !split.may_overflow_anew(plan)))
        .collect();
    if splits.iter().all(Option::is_none) {
        return false;
    }

    for (part, split) in splits.into_iter().enumerate() {
        plan.start_costs.push(split.as_ref().map_or(Expr::integer(0), |split| split.first.to_expr()));
        for (by, rule) in plan.moves.iter_mut().enumerate() {
            rule.costs.push(split.as_ref().map_or(Expr::integer(0), |split| split.increments[by].to_expr()));
        }
        if let Some(split) = split {
            plan.goal.objective[part] = split.rest.to_expr();
        }
    }
    draft.note(
        COSTS,
        "the objective is a sum, so each state keeps only its best value and the paths that have it".into(),
    );
    true
}
