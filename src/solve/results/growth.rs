//! Proves that a value has no end, because a loop keeps adding to a sum that it grows with. A list counts as a sum
//! of its elements, end to end.
//!
//! A shortest walk to a state repeats no state. If it has more moves than there are states apart from the sum, it comes
//! back to one of those with another sum. Nothing else reads the sum, so that loop can be taken any number of times.

use crate::diagnostic::Fallible;
use crate::engine::common::states::States;
use crate::expr::{Arithmetic, Expr, Function, Op};
use crate::host::Budget;
use crate::plan::Plan;

/// Watches a breadth-first walk along paths that count.
pub(super) struct Growth {
    /// Where a state has the sum.
    place: usize,
    /// The states so far, with 0 for the sum.
    without_the_sum: States,
    state: Vec<i64>,
}

impl Growth {
    /// `None` unless the plan's one sum grows with a register that moves only add to, and no other register reads.
    /// The states that it is shown have one more integer than the plan's.
    pub fn of(plan: &Plan, budget: &Budget) -> Option<Self> {
        let register = (0..plan.registers.len()).find(|&register| {
            let sum = Op::Register(register);
            let is_read = |(other, update): (usize, &Expr)| other != register && update.uses(&sum);
            grows_with(&plan.goal.sums[0], &sum)
                && (plan.increments(&sum).is_some()
                    || plan.moves.iter().all(|rule| appends(&rule.updates[register], &sum)))
                && !plan.moves.iter().any(|rule| rule.updates.iter().enumerate().any(is_read))
        })?;
        let (width, registers) = (plan.state_width(), plan.registers.len());
        let without_the_sum = States::new(width + 1, budget);
        Some(Self { place: width - registers + register, without_the_sum, state: Vec::new() })
    }

    /// Takes in the next state, which is first reached after so many moves, and tells whether that proves it.
    pub fn is_endless(&mut self, state: &[i64], moves: usize) -> Fallible<bool> {
        state.clone_into(&mut self.state);
        self.state[self.place] = 0;
        self.without_the_sum.insert(&self.state)?;
        Ok(moves >= self.without_the_sum.len())
    }
}

/// Whether the update leaves the list as it is or adds an element, with no regard to what it holds.
fn appends(update: &Expr, list: &Op) -> bool {
    match (&update.op, &update.args[..]) {
        (Op::If, [condition, then, otherwise]) => {
            !condition.uses(list) && appends(then, list) && appends(otherwise, list)
        }
        (Op::ListWith(_), [before, element]) => before.op == *list && !element.uses(list),
        (op, _) => op == list,
    }
}

/// Whether infinitely many values of the sum give infinitely many of the expression, all else being equal.
fn grows_with(expr: &Expr, sum: &Op) -> bool {
    let grows = |part: &Expr| grows_with(part, sum);
    let is_nonzero = |part: &Expr| part.as_integer().is_some_and(|value| value != 0);
    match (&expr.op, &expr.args[..]) {
        (Op::Tuple | Op::List, parts) => parts.iter().any(grows),
        (Op::Negate | Op::ListOf(_) | Op::Call(Function::Abs | Function::Sort | Function::Reverse), [only]) => {
            grows(only)
        }
        (Op::Arithmetic(operator), [a, b]) => match operator {
            Arithmetic::Add | Arithmetic::Subtract => (grows(a) && !b.uses(sum)) || (grows(b) && !a.uses(sum)),
            Arithmetic::Multiply => (grows(a) && (is_nonzero(b) || grows(b))) || (grows(b) && is_nonzero(a)),
            Arithmetic::Divide | Arithmetic::FloorDivide => grows(a) && is_nonzero(b),
            _ => false,
        },
        (op, _) => op == sum,
    }
}
