//! Keeps the growing tables of cuts within the budget.

use crate::engine::common::job::Stop;
use crate::host::{Budget, Meter, Reservation};

/// What a report calls the memory that a sweep holds.
pub(super) const HELD: &str = "the ways in which a path can cross the grid";

/// Cuts are numbered in 32 bits, and this leaves room for those that come between two checks.
const MOST_CUTS: usize = 1 << 30;

/// Counts the work and the memory of some tables, and touches the shared budget only now and then.
pub(super) struct GrowthGuard<'a> {
    pub memory: Reservation,
    meter: Meter<'a>,
    reserved: u64,
}

impl<'a> GrowthGuard<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { memory: budget.empty_reservation(HELD), meter: budget.meter(), reserved: 0 }
    }

    /// Notes that `work` more was done, and that the tables hold `cuts` cuts in `bytes`.
    #[inline]
    pub fn note(&mut self, work: u64, cuts: usize, bytes: u64) -> Result<(), Stop> {
        if cuts > MOST_CUTS {
            return Err(Stop::declined("a path can cross the grid in too many ways"));
        }

        // Reserving a little more than is needed lets many small changes pass without another look.
        if bytes > self.reserved || bytes + bytes / 8 + 8192 < self.reserved {
            self.reserved = bytes + bytes / 16 + 4096;
            self.memory.resize(self.reserved)?;
        }
        Ok(self.meter.spend(work)?)
    }
}

/// The bytes of `count` items of `size` bytes each, which may be more than a `usize` holds.
#[inline]
pub(super) fn bytes_of(count: usize, size: usize) -> u64 {
    count as u64 * size as u64
}
