//! Visits every expression of a spec.

use super::binder::Bound;
use crate::check::model::{CellsItem, Model};
use crate::check::rules::{FactKind, Rules};
use crate::diagnostic::Span;
use crate::expr::{Expr, Op, Type};

/// Calls `visit` on each expression, which it may replace.
pub(crate) fn each_expr(rules: &mut Rules, visit: &mut dyn FnMut(&mut Expr) -> Bound<()>) -> Bound<()> {
    for rule in &mut rules.moves {
        rule.loops.iter_mut().try_for_each(|(_, list)| visit(list))?;
        [&mut rule.offsets, &mut rule.early_guard, &mut rule.late_guard, &mut rule.weight]
            .into_iter()
            .try_for_each(&mut *visit)?;
        rule.sets.iter_mut().try_for_each(|(_, value)| visit(value))?;
    }

    for fact in &mut rules.facts {
        match &mut fact.kind {
            FactKind::Track { first, then, .. } => [first].into_iter().chain(then).try_for_each(&mut *visit)?,
            FactKind::Origin | FactKind::Last | FactKind::Turns => {}
            FactKind::Occurrences(pattern) => pattern.offsets.iter_mut().try_for_each(&mut *visit)?,
            FactKind::PathList { element, condition } | FactKind::MoveList { element, condition } => {
                [condition, element].into_iter().try_for_each(&mut *visit)?;
            }
            FactKind::Visited(term)
            | FactKind::PathSum(term)
            | FactKind::MoveSum(term)
            | FactKind::PathMin(term)
            | FactKind::PathMax(term)
            | FactKind::PathDistinct(term) => visit(term)?,
        }
    }

    for print in &mut rules.prints {
        let lists = print.loops.iter_mut().map(|(_, list)| list).chain(&mut print.over);
        lists.chain([&mut print.condition]).chain(&mut print.items).try_for_each(&mut *visit)?;
    }

    let conditions = rules.forbids.iter_mut().chain(&mut rules.keeps).chain(&mut rules.requires);
    conditions
        .map(|rule| &mut rule.condition)
        .chain(rules.avoids.iter_mut().flat_map(|pattern| &mut pattern.offsets))
        .chain(rules.objective.iter_mut().map(|objective| &mut objective.value))
        .chain(&mut rules.totals)
        .chain(&mut rules.observed)
        .chain(&mut rules.keys)
        .try_for_each(visit)
}

/// One node over the expressions of the rules, the sets of cells and the `assume`s.
pub(crate) fn all_exprs(model: &Model) -> Expr {
    let mut roots = [&model.assumes[..], &model.case_sums].concat();
    roots.extend(model.starts.iter().map(|(_, weight)| weight.clone()));
    roots.extend(model.cell_sets.iter().flat_map(|cells| &cells.items).filter_map(|item| match item {
        CellsItem::Listed { value, .. } => Some(value.clone()),
        CellsItem::Anywhere(_) => None,
    }));
    let _never_fails = each_expr(&mut model.rules.clone(), &mut |expr| {
        roots.push(expr.clone());
        Ok(())
    });
    common_root(roots)
}

/// A parent for these expressions, which is only for walking: what they share is then visited once.
pub(crate) fn common_root(roots: Vec<Expr>) -> Expr {
    Expr::new(Op::List, roots, Type::Unknown, Span::default())
}
