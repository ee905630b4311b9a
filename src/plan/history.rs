//! `no revisits` and `no retracing` as ordinary registers, for an engine that knows nothing else.

use super::Plan;
use crate::expr::{Comparison, Expr, Function, Interval, Op, Type};

/// The number of the set with one more member. The evaluator numbers the sets that it meets, and 0 is the empty one.
pub(super) fn set_with(set: Expr, value: Expr) -> Expr {
    let span = value.span;
    Expr::new(Op::SetWith, vec![set, value], Type::Integer, span)
}

pub(super) fn set_has(set: Expr, value: Expr) -> Expr {
    let span = value.span;
    Expr::new(Op::SetHas, vec![set, value], Type::Truth, span)
}

pub(super) fn set_size(set: Expr) -> Expr {
    let span = set.span;
    Expr::new(Op::SetSize, vec![set], Type::Integer, span)
}

impl Plan {
    /// A plan with the same paths in the same order, and the history in its state. Its first registers are this plan's.
    pub fn with_history_in_registers(&self) -> Self {
        let mut plan = self.clone();
        let Some(history) = plan.history.take() else { return plan };
        let (span, any) = (history.span, Interval::new(0, i64::MAX));
        let [here, next] = [Op::Here, Op::Next].map(|cell| Expr::coordinates_of(cell, plan.axes()));
        let [this_cell, next_cell] = [&here, &next].map(|cell| Expr::cell(cell.clone(), span));
        let read = |register: usize| Expr::leaf(Op::Register(register));
        let (mut guards, mut requires) = (Vec::new(), Vec::new());
        let mut closes = Expr::truth(false);

        if history.no_revisits {
            let seen =
                plan.add_register("the cells stood on", set_with(Expr::integer(0), this_cell.clone()), any, span);
            plan.set_update(seen, &set_with(read(seen), next_cell.clone()));
            // A tour may land on its start again, and then stops.
            if history.tour {
                let origin: Vec<_> =
                    here.iter().map(|at| read(plan.add_register("origin", at.clone(), Interval::ALL, span))).collect();
                let long_enough = set_size(read(seen)).compare(Comparison::GreaterOrEqual, Expr::integer(3));
                let at_origin = |cell: &Expr| cell.clone().compare(Comparison::Equal, Expr::cell(origin.clone(), span));
                closes = Expr::all([at_origin(&next_cell), long_enough.clone()]);
                let finished = Expr::all([at_origin(&this_cell), long_enough]);
                plan.moves
                    .iter_mut()
                    .for_each(|rule| rule.early_guard = Expr::all([finished.negated(), rule.early_guard.clone()]));
                requires.push(finished);
            }
            guards.push(Expr::any([set_has(read(seen), next_cell.clone()).negated(), closes.clone()]));
        }

        if history.mandatory_cells > 0 {
            let met = plan.add_register("the mandatory cells visited", history.mandatory.clone(), any, span);
            plan.set_update(met, &read(met).plus(Expr::all([closes.negated(), history.mandatory.on_cell(&next)])));
            requires.push(read(met).compare(Comparison::Equal, Expr::integer(history.mandatory_cells as i64)));
        }

        if history.no_retracing {
            let edge = Expr::new(Op::Call(Function::Edge), vec![this_cell, next_cell], Type::Edge, span);
            let used = plan.add_register("the edges used", Expr::integer(0), any, span);
            plan.set_update(used, &set_with(read(used), edge.clone()));
            guards.push(set_has(read(used), edge).negated());
        }
        plan.moves
            .iter_mut()
            .for_each(|rule| rule.late_guard = Expr::all(guards.iter().cloned().chain([rule.late_guard.clone()])));
        plan.require = Expr::all(requires.into_iter().chain([plan.require.clone()]));
        plan
    }
}
