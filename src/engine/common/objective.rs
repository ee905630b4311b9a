//! Adds up what the moves of a path bring to its objective.

use crate::diagnostic::Fallible;
use crate::expr::overflow;
use crate::plan::Plan;

/// One part of a path's costs after a move that adds `term` to it. An overflow is reported at the objective.
#[inline]
pub(crate) fn add_cost(cost: i64, term: i64, plan: &Plan) -> Fallible<i64> {
    cost.checked_add(term).ok_or_else(|| overflow(&format!("{cost} + {term}"), plan.goal.objective_span))
}
