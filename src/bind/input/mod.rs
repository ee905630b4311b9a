//! Takes the values of each `read` from the input, which streams through a small buffer.

mod complaints;
mod kernels;
mod layers;
mod lists;
mod masks;
mod reader;
mod rows;
mod runs;
mod scanner;
mod store;
mod stream;
mod symbols;

use crate::expr::Axis;
pub(crate) use reader::Reader;
pub(super) use store::Store;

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
