//! Goes through the cells of a box in rising order, one by one or a batch at a time.

use super::job::Stop;
use crate::engine::common::costs::traversal::{BATCH_WORK, SCANNED_CELL_WORK};
use crate::expr::{Batch, LANES, MAX_AXES, Region};
use crate::host::Budget;

/// Visits each cell. It spends no work, since only `visit` knows what a cell takes.
pub(crate) fn each_cell<E>(region: &Region, mut visit: impl FnMut(&[i64]) -> Result<(), E>) -> Result<(), E> {
    let (mut cell, mut more) = (region.low.clone(), !region.is_empty());
    while more {
        visit(&cell)?;
        more = region.advance(&mut cell);
    }
    Ok(())
}

/// Hears of a batch that was run on a line of cells along the last axis, with the first of those cells.
pub(crate) type LineVisitor<'a> = dyn FnMut(&Batch, &[i64]) -> Result<(), Stop> + 'a;

/// Runs `batch` on every cell of a bounded box, a line at a time.
pub(crate) fn each_line(
    region: &Region,
    batch: &mut Batch,
    budget: &Budget,
    visit: &mut LineVisitor<'_>,
) -> Result<(), Stop> {
    let (last, mut direction) = (region.low.len() - 1, [0; MAX_AXES]);
    direction[last] = 1;

    let (mut cell, mut more, mut meter) = (region.low.clone(), !region.is_empty(), budget.meter());
    while more {
        let lanes = region.high[last].abs_diff(cell[last]).min(LANES as u64 - 1) + 1;
        meter.spend(BATCH_WORK + SCANNED_CELL_WORK * lanes)?;
        batch.run_line(&cell, &direction, lanes as usize);
        visit(batch, &cell)?;
        cell[last] += lanes as i64 - 1;
        more = region.advance(&mut cell);
    }
    Ok(())
}
