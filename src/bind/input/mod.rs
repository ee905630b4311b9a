//! Takes the values of each `read` from the input, which streams through a small buffer.
//!
//! The `scanner` finds each value, and after it the `fast_path` takes those that plainly follow. Where the text is not
//! plain, `forms` says what else it may be, and `doubts` what is said if that is not certain.

mod allowed;
mod bounds;
mod characters;
mod doubts;
mod entries;
mod fast_path;
mod forms;
mod kernels;
mod layer_builder;
mod layers;
mod likely_causes;
mod lists;
mod masks;
mod notation;
mod numbers;
mod reader;
mod rows;
mod scanner;
mod spaced_map;
mod stream;
mod symbols;
mod words;

use crate::expr::Axis;
pub(super) use layer_builder::LayerBuilder;
pub(crate) use reader::Reader;

/// A range of integers; `None` is an open end.
#[derive(Clone, Copy, Default)]
pub(crate) struct Limits {
    pub low: Option<i64>,
    pub high: Option<i64>,
}

impl Limits {
    pub fn between(low: i64, high: i64) -> Self {
        Self { low: Some(low), high: Some(high) }
    }

    pub fn of_axis(axis: &Axis) -> Self {
        Self { low: axis.low, high: axis.high }
    }

    /// The least and the greatest integer, with an open end at the limit of 64 bits.
    pub fn ends(self) -> (i64, i64) {
        (self.low.unwrap_or(i64::MIN), self.high.unwrap_or(i64::MAX))
    }

    #[inline]
    pub fn contains(self, value: i64) -> bool {
        self.low.is_none_or(|low| low <= value) && self.high.is_none_or(|high| value <= high)
    }
}

impl std::fmt::Display for Limits {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let end = |end: Option<i64>| end.map(|end| end.to_string()).unwrap_or_default();
        write!(out, "{}..{}", end(self.low), end(self.high))
    }
}
