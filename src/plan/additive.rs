//! Recognises updates that add to a register, however they are written.

use super::{Move, Plan};
use crate::expr::{Arithmetic, Expr, Op, Type, of_integers};

/// What `update` adds to the register, if that does not depend on the register.
pub(crate) fn increment(update: &Expr, register: usize) -> Option<Expr> {
    let reads = |expr: &Expr| expr.uses(&Op::Register(register));
    let args = &update.args[..];
    match update.op {
        Op::Register(same) if same == register => Some(Expr::integer(0)),
        _ if !update.ty.is_scalar() || update.size > 10_000 => None,
        Op::If if !reads(&args[0]) => {
            let branches = vec![args[0].clone(), increment(&args[1], register)?, increment(&args[2], register)?];
            Some(Expr::new(Op::If, branches, Type::Integer, update.span))
        }
        Op::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract)) => {
            let side = usize::from(operator == Arithmetic::Add && !reads(&args[0]));
            let (inner, other) = (increment(&args[side], register)?, args[1 - side].clone());
            match inner.as_integer() {
                _ if reads(&other) => None,
                Some(0) if operator == Arithmetic::Add => Some(other),
                Some(inner) if let Some(other) = other.as_integer() => {
                    of_integers(operator, inner, other).map(Expr::integer)
                }
                _ => Some(Expr::arithmetic(operator, inner, other, update.span)),
            }
        }
        _ => None,
    }
}

impl Plan {
    /// What each move adds to `Op::Steps` or to a register, if every move only adds to it.
    pub fn increments(&self, sum: &Op) -> Option<Vec<Expr>> {
        let of = |rule: &Move| match sum {
            Op::Steps => Some(Expr::integer(1)),
            Op::Register(register) => increment(&rule.updates[*register], *register),
            _ => None,
        };
        matches!(sum, Op::Steps | Op::Register(_)).then(|| self.moves.iter().map(of).collect()).flatten()
    }
}
