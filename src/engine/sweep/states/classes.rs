//! The class of each cell of a tile.

use crate::engine::common::job::Stop;
use crate::engine::sweep::frame::{Frame, Tile};
use crate::engine::sweep::lookup::{Lookup, Narrow};
use crate::engine::sweep::rule_may_fail;
use crate::expr::{Batch, Expr, FAULT, Ranges, Region, Storage};
use crate::host::Budget;

enum Reader {
    /// With the class for each bit or byte, or all ones where it fails.
    Narrow(Narrow, Box<[u32; 256]>),
    Batch(Batch),
}

pub(super) struct Classes {
    pub expr: Expr,
    pub region: Region,
    reader: Reader,
    /// Time after time, each `stride` long; 0 outside `region`.
    pub values: Vec<u32>,
    stride: usize,
    /// Whether the tile meets the region at all.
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
        // Odd, or the times of one row would all compete for a few sets of the cache.
        let stride = height | 1;
        Self {
            expr: expr.clone(),
            region: region.clone(),
            reader,
            values: vec![0; length * stride],
            stride,
            present: false,
        }
    }

    /// The classes of the first `height` rows, so many times into the tile.
    #[inline(always)]
    pub fn at_time(&self, time: usize, height: usize) -> &[u32] {
        &self.values[time * self.stride..][..height]
    }

    pub fn read(&mut self, frame: &Frame, tile: &Tile) -> Result<(), Stop> {
        let covered = frame.covers(&self.region, tile);
        let whole =
            covered == Some(true) && (tile.times.end - tile.times.start) as usize * self.stride == self.values.len();
        if self.present && !whole {
            self.values.fill(0);
        }
        self.present = covered != Some(false);
        for (row, at) in tile.rows.clone().enumerate().filter(|_| self.present) {
            let times = frame.times_within(&self.region, at, tile);
            let [from, to] = [times.start, times.end].map(|time| (time - tile.times.start) as usize);
            let first = frame.cell(at, times.start);
            let values = self.values[from * self.stride..to * self.stride].chunks_exact_mut(self.stride);
            let mut all = 0;
            let set = |(values, class): (&mut [u32], u32)| (values[row], all) = (class, all | class);
            match &mut self.reader {
                _ if from == to => {}
                Reader::Narrow(narrow, table) => {
                    let (place, step) = (narrow.place(first), narrow.stride(frame.along()));
                    if let (Storage::Bytes { bytes, .. }, 1) = (&narrow.layer.storage, step) {
                        values.zip(bytes[place as usize..].iter().map(|&code| table[usize::from(code)])).for_each(set);
                    } else {
                        values.zip((0..).map(|steps| table[narrow.code(place + steps * step)])).for_each(set);
                    }
                }
                Reader::Batch(batch) => {
                    batch.run_line(&first[..frame.axes], &frame.along(), to - from);
                    values
                        .zip(batch.values(0).iter().map(|&class| if class == FAULT { u32::MAX } else { class as u32 }))
                        .for_each(set);
                }
            }
            if all == u32::MAX {
                return Err(rule_may_fail());
            }
        }
        Ok(())
    }
}
