//! The class of each cell of a tile.

use super::super::super::job::Stop;
use super::super::frame::{Frame, Tile};
use super::super::lookup::{Lookup, Narrow};
use super::super::rule_may_fail;
use crate::diagnostic::Budget;
use crate::expr::{Batch, Expr, FAULT, Ranges, Region, Storage};

enum Reader {
    /// With the class for each bit or byte.
    Narrow(Narrow, Box<[u32; 256]>),
    Batch(Batch),
}

pub(super) struct Classes {
    pub expr: Expr,
    pub region: Region,
    reader: Reader,
    /// Row after row, each `stride` long; 0 outside `region`.
    pub values: Vec<u32>,
    pub stride: usize,
    /// Whether the tile meets the region at all. If not, `values` means nothing.
    pub present: bool,
}

impl Classes {
    /// For tiles of at most `height` rows and `length` times, which is no more than a batch.
    pub fn new(expr: &Expr, region: &Region, height: usize, length: usize, budget: &Budget) -> Self {
        let narrow = Lookup::of(expr, region.low.len()).filter(|lookup| !Ranges::on(region).can_fail(&lookup.source));
        let reader = match narrow.and_then(|lookup| lookup.narrow(budget)) {
            Some(narrow) => {
                let class = |code| {
                    narrow.table.get(code).filter(|class| **class != FAULT).map_or(u32::MAX, |class| *class as u32)
                };
                let table = Box::new(std::array::from_fn(class));
                Reader::Narrow(narrow, table)
            }
            None => Reader::Batch(Batch::new([expr], budget)),
        };
        // With a gap, or the rows of one time would all compete for the same sets of the cache.
        let stride = length + 16;
        Self {
            expr: expr.clone(),
            region: region.clone(),
            reader,
            values: vec![0; height * stride],
            stride,
            present: false,
        }
    }

    pub fn read(&mut self, frame: &Frame, tile: &Tile) -> Result<(), Stop> {
        self.present = frame.covers(&self.region, tile) != Some(false);
        let rows = tile.rows.clone().zip(self.values.chunks_exact_mut(self.stride)).filter(|_| self.present);
        for (row, values) in rows {
            let times = frame.times_within(&self.region, row, tile);
            let [from, to] = [times.start, times.end].map(|time| (time - tile.times.start) as usize);
            values[..from].fill(0);
            values[to..].fill(0);
            let (first, values) = (frame.cell(row, times.start), &mut values[from..to]);
            let failed = match &mut self.reader {
                _ if values.is_empty() => false,
                Reader::Narrow(narrow, table) => {
                    let (place, stride) = (narrow.place(first), narrow.stride(frame.along()));
                    if let (Storage::Bytes { bytes, .. }, 1) = (&narrow.layer.storage, stride) {
                        values
                            .iter_mut()
                            .zip(&bytes[place as usize..])
                            .for_each(|(value, &code)| *value = table[usize::from(code)]);
                    } else {
                        values
                            .iter_mut()
                            .zip(0..)
                            .for_each(|(value, step)| *value = table[narrow.code(place + step * stride)]);
                    }
                    values.iter().fold(0, |all, value| all | value) == u32::MAX
                }
                Reader::Batch(batch) => {
                    batch.run_line(&first[..frame.axes], &frame.along(), values.len());
                    values.iter_mut().zip(batch.values(0)).for_each(|(value, class)| *value = *class as u32);
                    batch.failed(0)
                }
            };
            if failed {
                return Err(rule_may_fail());
            }
        }
        Ok(())
    }
}
