//! Counts the work of a hot loop without touching shared memory on each round.

use super::{Budget, MICROSECOND};
use crate::diagnostic::Fallible;

/// Work is passed on to the budget in batches of about this size.
const BATCH: u64 = 100 * MICROSECOND;

/// One thread's running count of work, from [`Budget::meter`].
#[allow(dead_code)]
pub(crate) struct Meter<'a> {
    budget: &'a Budget,
    pending: u64,
}

#[allow(dead_code)]
impl Budget {
    pub fn meter(&self) -> Meter<'_> {
        Meter { budget: self, pending: 0 }
    }
}

#[allow(dead_code)]
impl Meter<'_> {
    /// As [`Budget::spend`], at the cost of an addition and a comparison.
    #[inline]
    pub fn spend(&mut self, work: u64) -> Fallible<()> {
        self.pending = self.pending.saturating_add(work);
        if self.pending < BATCH { Ok(()) } else { self.flush() }
    }

    #[cold]
    fn flush(&mut self) -> Fallible<()> {
        self.budget.spend(std::mem::take(&mut self.pending))
    }
}

/// Many short loops must add up too. The next [`Budget::spend`] notices if this passed a limit.
impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.budget.record(self.pending);
    }
}
