//! A guard that says `no revisits` or `no retracing` in terms of a list is that rule, which has engines of its own.

use crate::check::rules::{FactKind, Rules};
use crate::diagnostic::Span;
use crate::expr::{Expr, Function, Op};
use crate::plan::draft::Draft;
use crate::plan::passes::REVISITS;

/// Where the spec forbids a path to use a cell again, and an edge.
#[derive(Clone, Copy)]
pub(super) struct Reuse {
    pub no_revisits: Option<Span>,
    pub no_retracing: Option<Span>,
}

/// Gives the rules that are written or implied, and takes the guards that imply them out of the moves.
pub(super) fn lower(draft: &mut Draft<'_>, rules: &Rules) -> Reuse {
    let mut reuse = Reuse { no_revisits: rules.no_revisits, no_retracing: rules.no_retracing };
    let is_list = |kind: &FactKind| matches!(kind, FactKind::PathList { .. } | FactKind::MoveList { .. });
    if !draft.allows(REVISITS) || !rules.facts.iter().any(|fact| is_list(&fact.kind)) {
        return reuse;
    }

    for guard in draft.plan.common_guards() {
        let Some((sought, list)) = absence(&guard, rules) else { continue };
        let (rule, name) = match list {
            // Under `closed`, `no revisits` allows the last landing, and the guard does not.
            FactKind::PathList { element, condition }
                if condition.is_true()
                    && rules.closed.is_none()
                    && is_cell(element, Op::Here, draft)
                    && is_cell(sought, Op::Next, draft) =>
            {
                (&mut reuse.no_revisits, "no revisits")
            }
            FactKind::MoveList { element, condition }
                if condition.is_true() && is_own_edge(element, draft) && is_own_edge(sought, draft) =>
            {
                (&mut reuse.no_retracing, "no retracing")
            }
            _ => continue,
        };

        rule.get_or_insert(sought.span);
        for rule in &mut draft.plan.moves {
            rule.late_guard = Expr::all(rule.late_guard.conjuncts().iter().filter(|part| **part != guard).cloned());
        }
        draft.note(REVISITS, format!("a rule says `{name}` in other words, and is taken as that"));
    }
    reuse
}

/// The value and the fact of a guard `value not in fact`.
fn absence<'a>(guard: &'a Expr, rules: &'a Rules) -> Option<(&'a Expr, &'a FactKind)> {
    let (Op::Not, [test]) = (&guard.op, &guard.args[..]) else { return None };
    let (Op::In, [sought, list]) = (&test.op, &test.args[..]) else { return None };
    let Op::Fact(fact) = list.op else { return None };
    Some((sought, &rules.facts[fact].kind))
}

/// Whether it is `here` or `next`, as `cell` says.
fn is_cell(value: &Expr, cell: fn(usize) -> Op, draft: &Draft<'_>) -> bool {
    value.parts() == Expr::coordinates_of(cell, draft.plan.axes())
}

/// Whether it is the edge that the move takes.
fn is_own_edge(value: &Expr, draft: &Draft<'_>) -> bool {
    let (Op::Call(Function::Edge), [a, b]) = (&value.op, &value.args[..]) else { return false };
    [(a, b), (b, a)].into_iter().any(|(from, to)| is_cell(from, Op::Here, draft) && is_cell(to, Op::Next, draft))
}
