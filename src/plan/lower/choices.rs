//! A track that begins with any element of a list, as a choice that the plan makes on each start.

use crate::expr::{Expr, Interval, List, Op, Type, Value, Variable};
use crate::plan::Choice;
use crate::plan::draft::Draft;

/// The variables of choices count down from here. No variable of a spec has such a number.
const FIRST_VARIABLE: Variable = Variable::MAX - 1;
/// A list is sparse if its range has more than so many values for each element.
const SPARSE: u128 = 2;

/// What a track's registers begin with.
pub(super) struct Chosen {
    pub first: Expr,
    /// With this, the register holds a place in it, and not the track's value.
    pub table: Option<Expr>,
}

/// Adds the choice to the plan. `is_fixed` says that no move changes the track.
pub(super) fn add(draft: &mut Draft<'_>, list: &Expr, is_fixed: bool) -> Chosen {
    let Draft { plan, folder, .. } = draft;
    let at_start = plan.ranges().at(&plan.starts);
    let mut list = folder.simplify(list, &at_start);

    // A dense engine has a state for each value in a register's range, so values that lie far apart are numbered.
    let mut table = None;
    if let Some(Value::List(elements)) = list.as_constant().filter(|_| is_fixed)
        && let Ok(length @ 2..) = i64::try_from(elements.len())
        && at_start.of(&list).size().saturating_pow(list.ty.element().width().unwrap_or(1) as u32)
            > SPARSE * length as u128
    {
        let places = Expr::constant(Value::list(List::range(1, length)), Type::list(Type::Integer), list.span);
        table = Some(std::mem::replace(&mut list, places));
    }

    let range = Some(at_start.of(&list)).filter(|range| !range.is_empty());
    if range.is_none() && !at_start.can_fail(&list) {
        plan.start = Expr::truth(false);
    }

    let variable = FIRST_VARIABLE - plan.choices.len() as Variable;
    let ty = Some(list.ty.element()).filter(|ty| *ty != Type::Unknown).unwrap_or(Type::Integer);
    let first = Expr::new(Op::Variable(variable), Vec::new(), ty, list.span);
    plan.choices.push(Choice { variable, list, range: range.unwrap_or(Interval::point(0)) });
    Chosen { first, table }
}
