//! Where a path can meet itself only by turning straight back, as with `right, up, down`, it need only not do that.

use crate::diagnostic::Span;
use crate::expr::{Comparison, Expr, Interval, Op};
use crate::plan::draft::Draft;
use crate::plan::passes::LOOP_FREE;
use crate::plan::{Plan, level_of, order};

/// Forbids turning straight back, if that is all that `no revisits` or `no retracing` says, and returns whether it is.
pub(super) fn forbid(draft: &mut Draft<'_>, span: Span) -> bool {
    let plan = &mut draft.plan;
    let Some(ways) = ways_along_line(plan) else { return false };
    let register = plan.add_register("the way of the last move", Expr::integer(0), Interval::new(-1, 1), span);
    for (rule, way) in plan.moves.iter_mut().zip(ways) {
        rule.updates[register] = Expr::integer(way);
        if way != 0 {
            let onward = Expr::leaf(Op::Register(register)).compare(Comparison::NotEqual, Expr::integer(-way));
            rule.early_guard = Expr::all([onward, rule.early_guard.clone()]);
        }
    }
    plan.longest = plan.region.is_bounded().then(|| plan.region.cells().saturating_sub(1).try_into().ok()).flatten();
    draft
        .note(LOOP_FREE, "a path could come back to a cell only by turning straight back, so that is forbidden".into());
    true
}

/// Gives 0 for each move that raises some level, and 1 or -1 for the two directions of the one offset that keeps it.
fn ways_along_line(plan: &Plan) -> Option<Vec<i64>> {
    let offsets = plan.single_offsets()?;
    order::simple_directions(plan).into_iter().chain([vec![0; plan.axes()]]).find_map(|factors| {
        let line = offsets.iter().find(|offset| level_of(&factors, offset) == 0)?;
        let wraps = line.iter().zip(&plan.grid.axes).any(|(part, axis)| *part != 0 && axis.wrapping);
        let back: Vec<_> = line.iter().map(|part| part.checked_neg()).collect::<Option<_>>()?;
        let way = |offset: &Vec<i64>| match level_of(&factors, offset) {
            1.. => Some(0),
            _ if offset == line => Some(1),
            _ => (*offset == back).then_some(-1),
        };
        offsets.iter().map(way).collect::<Option<_>>().filter(|_| !wraps && back != *line)
    })
}
