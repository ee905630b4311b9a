//! Reads the input and folds constants: a [`Model`] becomes one [`Puzzle`] a case.

pub(crate) mod puzzle;

use std::io::Read;

use crate::check::model::Model;
use crate::diagnostic::{Budget, Diagnostic, Fallible};
use puzzle::Puzzle;

/// The input of a run, which is read a piece at a time.
pub(crate) struct Input<'a> {
    pub name: String,
    pub bytes: Box<dyn Read + Send + 'a>,
    /// Known for a file.
    pub size: Option<u64>,
}

/// The cases of one input, each read when it is asked for.
pub(crate) struct Cases<'a> {
    _model: &'a Model,
}

impl<'a> Cases<'a> {
    /// Without `enforce_bounds`, ranges and `assume`s only warn.
    pub fn new(_model: &'a Model, _input: Input<'a>, _enforce_bounds: bool, _budget: &Budget) -> Self {
        todo!()
    }

    /// The next case, or `None` after the last. Warnings, allowed or not, are added to `warnings`.
    pub fn next_case(&mut self, _warnings: &mut Vec<Diagnostic>) -> Fallible<Option<Puzzle>> {
        todo!()
    }
}
