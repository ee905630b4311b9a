//! A path that meets itself can be cut short. Where that always makes it better, no rule needs to forbid it.

use super::SHORTCUTS;
use super::steps::reads_steps;
use crate::plan::Move;
use crate::plan::draft::Draft;

pub(super) fn shortcuts(draft: &mut Draft<'_>) -> bool {
    let least = draft.length().least;
    let plan = &mut draft.plan;
    let is_plain = plan.history.as_ref().is_some_and(|history| !history.tour && history.mandatory_cells == 0);
    // Then whatever can follow the second visit to a cell can follow the first.
    if !is_plain || least > 0 || !plan.registers.is_empty() || reads_steps(plan) {
        return false;
    }

    let costs = |rule: &Move| {
        plan.ranges_on_landing(rule).is_none_or(|ranges| rule.costs.first().is_some_and(|cost| ranges.of(cost).low > 0))
    };
    let only_existence = plan.goal.sums.is_empty() && plan.goal.objective.is_empty();
    if !only_existence && (plan.goal.objective.is_empty() || !plan.moves.iter().all(costs)) {
        return false;
    }

    (plan.history, plan.longest) = (None, None);
    let text = "a path that meets itself is never needed, since it can be cut short, so paths need no memory";
    draft.note(SHORTCUTS, text.into());
    true
}
