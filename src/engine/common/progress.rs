//! Reports the progress of a hot loop without touching shared memory on each round.

use crate::diagnostic::Fallible;
use crate::host::{Budget, MICROSECOND};

/// Progress is passed on to the budget after about this much work.
const BATCH: u64 = 200 * MICROSECOND;

/// A [`Meter`](crate::host::Meter) that also counts the finished units of the current stage.
pub(crate) struct ProgressMeter<'a> {
    budget: &'a Budget,
    units: u64,
    work: u64,
}

impl<'a> ProgressMeter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, units: 0, work: 0 }
    }

    /// As [`Budget::advance`], at the cost of two additions and a comparison.
    #[inline]
    pub fn advance(&mut self, units: u64, work: u64) -> Fallible<()> {
        self.units += units;
        self.work += work;
        if self.work < BATCH { Ok(()) } else { self.flush() }
    }

    #[cold]
    fn flush(&mut self) -> Fallible<()> {
        self.budget.advance(std::mem::take(&mut self.units), std::mem::take(&mut self.work))
    }
}

/// Many short loops must add up too. If this passes a limit, the budget's next use notices that again.
impl Drop for ProgressMeter<'_> {
    fn drop(&mut self) {
        _ = self.flush();
    }
}
