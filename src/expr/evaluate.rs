//! The evaluator.

use super::{Expr, MAX_AXES, Outcome, Value, Variable};
use crate::diagnostic::{Budget, Fallible};
use crate::number::Modulus;

/// Where an expression is evaluated. Set the fields that it reads.
pub(crate) struct Env {
    pub here: [i64; MAX_AXES],
    pub next: [i64; MAX_AXES],
    pub step: [i64; MAX_AXES],
    pub steps: i64,
    pub registers: Vec<i64>,
    /// The `for` variables in scope, innermost last.
    pub variables: Vec<(Variable, Value)>,
    /// Set for a `print` or a `mod`, whose arithmetic is exact at any size; only `value` heeds it.
    pub results: Option<Results>,
}

#[derive(Default)]
pub(crate) struct Results {
    pub outcomes: Vec<(Outcome, Value)>,
    pub modulus: Option<Modulus>,
}

impl Env {
    pub fn new(_budget: &Budget) -> Self {
        todo!()
    }
    /// An expression of a scalar type.
    pub fn integer(&mut self, _expr: &Expr) -> Fallible<i64> {
        todo!()
    }
    pub fn holds(&mut self, _expr: &Expr) -> Fallible<bool> {
        todo!()
    }
    pub fn value(&mut self, _expr: &Expr) -> Fallible<Value> {
        todo!()
    }
}
