//! Plans that have the same starts and moves in the same order, and differ in what they observe of a path.
//!
//! A path that was found in one of them can be followed in another, so the search need not carry what is only looked at.

use super::Plan;
use crate::expr::{Comparison, Expr, Op, Value};

impl Plan {
    /// The plan whose goal has these sums, with only the registers that it then needs.
    pub fn observing(&self, sums: Vec<Expr>) -> Self {
        let mut plan = self.clone();
        plan.goal.sums = sums;
        plan.drop_unused_registers();
        plan
    }

    /// The plan that counts, and has one more cost for each of the goal's sums: what a start or a move adds to that
    /// sum. It is `None` unless each sum is a register that moves only add to, or a constant.
    pub fn with_sums_as_costs(&self) -> Option<Self> {
        let mut plan = self.clone();
        for sum in &self.goal.sums {
            let (first, increments) = match sum.op {
                Op::Register(register) => (self.registers[register].first.clone(), self.increments(&sum.op)?),
                Op::Constant(_) => (sum.clone(), vec![Expr::integer(0); self.moves.len()]),
                _ => return None,
            };
            plan.start_costs.push(first);
            plan.moves.iter_mut().zip(increments).for_each(|(rule, increment)| rule.costs.push(increment));
        }
        Some(plan.observing(vec![Expr::integer(1)]))
    }

    /// The plan with only its first costs, and the same states.
    pub fn with_costs_cut_to(&self, costs: usize) -> Self {
        let mut plan = self.clone();
        plan.start_costs.truncate(costs);
        plan.moves.iter_mut().for_each(|rule| rule.costs.truncate(costs));
        plan
    }

    /// The plan without a key whose paths are those on which the key has this value, if it is given one.
    pub fn only_group(&self, value: Option<&Value>) -> Self {
        let mut plan = self.clone();
        if let Some((key, value)) = plan.goal.key.take().zip(value) {
            let value = Expr::constant(value.clone(), key.ty.clone(), key.span);
            plan.require = Expr::all([plan.require, key.compare(Comparison::Equal, value)]);
        }
        plan
    }

    /// Whether its objective can make one path better than another.
    pub fn ranks_paths(&self) -> bool {
        self.costs() > 0 || self.goal.objective.iter().any(|part| part.as_constant().is_none())
    }

    /// Whether it is plain that its paths are finitely many.
    pub fn has_finitely_many_paths(&self) -> bool {
        self.longest.is_some() || !self.may_be_endless() || (self.history.is_some() && self.region.is_bounded())
    }

    /// Whether it is plain that its paths reach finitely many states.
    pub fn has_finitely_many_states(&self) -> bool {
        self.has_finitely_many_paths()
            || (self.region.is_bounded() && self.registers.iter().all(|it| it.range.is_bounded()))
    }
}
