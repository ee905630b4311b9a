//! One value for each cell of a bounded grid, stored as narrowly as the values allow.

use super::{CellSet, Going, Grid, Region};

#[derive(Debug)]
pub(crate) struct Layer {
    pub name: String,
    /// The whole grid.
    pub region: Region,
    pub storage: Storage,
    /// No value is below the first or above the second.
    pub bounds: (i64, i64),
    /// The place in dense storage of the region's lowest cell.
    pub origin: usize,
    /// How that place changes along each axis.
    pub strides: Vec<isize>,
}

/// Dense forms are as drawn: top row first, left to right, with no gaps between rows.
#[derive(Debug)]
pub(crate) enum Storage {
    /// Place `p` is `values[bit p % 64 of words[p / 64]]`.
    Bits {
        words: Vec<u64>,
        values: [i64; 2],
    },
    /// Each value is `base` plus its byte.
    Bytes {
        bytes: Vec<u8>,
        base: i64,
    },
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
    /// `values` goes with the points of `cells`; every other cell has `default`.
    Sparse {
        cells: CellSet,
        values: Vec<i64>,
        default: i64,
    },
}

impl Storage {
    /// The value that is stored at this place.
    #[inline]
    pub fn at(&self, place: usize) -> i64 {
        match self {
            Self::Bits { words, values } => values[(words[place / 64] >> (place % 64) & 1) as usize],
            Self::Bytes { bytes, base } => base + i64::from(bytes[place]),
            Self::Narrow(values) => values[place].into(),
            Self::Wide(values) | Self::Sparse { values, .. } => values[place],
        }
    }
}

impl Layer {
    /// Dense `storage` holds one value for each cell of `grid`.
    pub fn new(name: String, grid: &Grid, storage: Storage, bounds: (i64, i64)) -> Self {
        let region = grid.region();
        let (mut origin, mut strides) = (0, Vec::new());
        if !matches!(storage, Storage::Sparse { .. }) {
            let columns = grid.drawn_size().map_or(1, |(_, columns)| columns as isize);
            for (index, axis) in grid.axes.iter().enumerate() {
                let stride = if axis.going.is_some_and(Going::is_vertical) { columns } else { 1 };
                let reversed = matches!(axis.going, Some(Going::Up | Going::Left));
                strides.push(if reversed { -stride } else { stride });
                origin += if reversed { stride as usize * (region.side(index) as usize).saturating_sub(1) } else { 0 };
            }
        }
        Self { name, region, storage, bounds, origin, strides }
    }

    /// The place in dense storage of a cell of the grid.
    #[inline]
    pub fn place(&self, cell: &[i64]) -> usize {
        let axes = cell.iter().zip(&self.region.low).zip(&self.strides);
        axes.fold(self.origin, |place, ((at, low), stride)| place.wrapping_add_signed((at - low) as isize * stride))
    }

    /// The value at a cell, or `None` outside the grid.
    #[inline]
    pub fn get(&self, cell: &[i64]) -> Option<i64> {
        self.region.contains(cell).then(|| match &self.storage {
            Storage::Sparse { cells, values, default } => cells.place(cell).map_or(*default, |place| values[place]),
            dense => dense.at(self.place(cell)),
        })
    }
}
