//! Follows a plan one move at a time. Every engine's result is defined by this.

use super::Plan;
use crate::diagnostic::{Budget, Fallible};
use crate::expr::Value;

/// A state that a start or a move leads to, and that passes `keep`.
pub(crate) struct Arrival<'a> {
    pub state: &'a [i64],
    /// Not 0.
    pub weight: &'a Value,
    pub costs: &'a [i64],
    /// Which of the plan's moves; 0 for a start.
    pub by: usize,
}

pub(crate) struct Walker<'a> {
    _plan: &'a Plan,
}

impl<'a> Walker<'a> {
    pub fn new(_plan: &'a Plan, _budget: &Budget) -> Self {
        todo!()
    }
    /// Each start, in rising order.
    pub fn starts(&mut self, _arrive: impl FnMut(Arrival<'_>) -> Fallible<()>) -> Fallible<()> {
        todo!()
    }
    /// Each move from `state`, in the order of paths.
    pub fn moves(&mut self, _state: &[i64], _arrive: impl FnMut(Arrival<'_>) -> Fallible<()>) -> Fallible<()> {
        todo!()
    }
    /// Whether a path that is in `state` counts: `end`, `length` and `require`.
    pub fn accepts(&mut self, _state: &[i64]) -> Fallible<bool> {
        todo!()
    }
}
