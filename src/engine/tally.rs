//! Sorts finished paths into groups, keeps the best of each, and adds them up.

use crate::diagnostic::{Budget, Fallible};
use crate::expr::Value;
use crate::number::Modulus;
use crate::plan::Plan;

/// A group for each key that has paths.
#[derive(Default)]
pub(crate) struct Tally {}

pub(crate) struct Collector<'a> {
    _plan: &'a Plan,
}

impl<'a> Collector<'a> {
    /// Adds up modulo `modulus`, or exactly.
    pub fn new(_plan: &'a Plan, _modulus: Option<Modulus>, _budget: &Budget) -> Self {
        todo!()
    }
    /// Takes paths that really reach `state` at these costs, if the state is accepted. `amount` is their summed weight.
    pub fn add(&mut self, _state: &[i64], _costs: &[i64], _amount: &Value) -> Fallible<()> {
        todo!()
    }
    pub fn finish(self) -> Tally {
        todo!()
    }
}
