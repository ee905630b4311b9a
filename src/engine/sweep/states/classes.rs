//! The class of each cell of a tile.

use crate::engine::common::job::Stop;
use crate::engine::sweep::lookup::{ByteLookup, Lookup};
use crate::engine::sweep::rule_may_fail;
use crate::engine::sweep::wavefront::{Tile, Wavefront};
use crate::expr::{Batch, Expr, FAULT, Ranges, Region, Storage};
use crate::host::Budget;

/// How the class of a cell is found.
enum Reader {
    /// It is looked up by the layer's bit or byte; all ones stands for an error.
    ByteLookup(ByteLookup, Box<[u32; 256]>),
    Batch(Batch),
}

pub(super) struct TileClasses {
    pub expr: Expr,
    pub region: Region,
    reader: Reader,
    /// The classes of each time, `stride` apart. They are 0 outside `region`.
    pub values: Vec<u32>,
    stride: usize,
    /// Whether the tile meets the region at all.
    pub present: bool,
}

impl TileClasses {
    /// Room for tiles of at most `height` rows and `length` times, which is no more than a batch.
    pub fn new(expr: &Expr, region: &Region, height: usize, length: usize, budget: &Budget) -> Self {
        let tabulated =
            Lookup::of(expr, region.low.len()).filter(|lookup| !Ranges::on(region).can_fail(&lookup.source));
        let reader = match tabulated.and_then(|lookup| lookup.tabulated(budget)) {
            Some(tabulated) => {
                let class = |code| {
                    tabulated.table.get(code).filter(|class| **class != FAULT).map_or(u32::MAX, |class| *class as u32)
                };
                let table = Box::new(std::array::from_fn(class));
                Reader::ByteLookup(tabulated, table)
            }
            None => Reader::Batch(Batch::new([expr], budget)),
        };

        // The stride is odd, or the times of one row would all compete for a few sets of the cache.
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

    /// Finds the classes of a tile.
    pub fn read(&mut self, wavefront: &Wavefront, tile: &Tile) -> Result<(), Stop> {
        let covered = wavefront.covers(&self.region, tile);
        let whole =
            covered == Some(true) && (tile.times.end - tile.times.start) as usize * self.stride == self.values.len();
        if self.present && !whole {
            self.values.fill(0);
        }
        self.present = covered != Some(false);

        for (row, at) in tile.rows.clone().enumerate().filter(|_| self.present) {
            let times = wavefront.times_within(&self.region, at, tile);
            let [from, to] = [times.start, times.end].map(|time| (time - tile.times.start) as usize);
            let first = wavefront.cell(at, times.start);
            let values = self.values[from * self.stride..to * self.stride].chunks_exact_mut(self.stride);

            let mut all = 0;
            let set = |(values, class): (&mut [u32], u32)| (values[row], all) = (class, all | class);
            match &mut self.reader {
                _ if from == to => {}
                Reader::ByteLookup(tabulated, table) => {
                    let (place, step) = (tabulated.place(first), tabulated.stride(wavefront.along()));
                    if let (Storage::Bytes { bytes, .. }, 1) = (&tabulated.layer.storage, step) {
                        values.zip(bytes[place as usize..].iter().map(|&code| table[usize::from(code)])).for_each(set);
                    } else {
                        values.zip((0..).map(|steps| table[tabulated.code(place + steps * step)])).for_each(set);
                    }
                }
                Reader::Batch(batch) => {
                    batch.run_line(&first[..wavefront.axes], &wavefront.along(), to - from);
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
