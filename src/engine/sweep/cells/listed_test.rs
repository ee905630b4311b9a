//! The mask of a test that is the same on all but some listed cells.

use super::masks::TileShape;
use crate::engine::common::job::Stop;
use crate::engine::sweep::lookup::Lookup;
use crate::engine::sweep::wavefront::{Tile, point};
use crate::expr::{Op, Region, Storage};
use crate::host::{Budget, Reservation};

pub(super) struct ListedTest {
    /// Whether the test holds on a cell that is not listed.
    usually: bool,
    /// For each cell on which it differs, the number of its tile and its bit there, sorted into buckets.
    exceptions: Vec<(u64, u32)>,
    /// Where each bucket starts. A tile's bucket is its number modulo a power of two.
    buckets: Vec<u32>,
    tiles_per_strip: u64,
    _memory: Reservation,
}

impl ListedTest {
    /// `None` if the lookup is not into a list of cells.
    pub fn new(
        lookup: &Lookup,
        region: &Region,
        tile_shape: &TileShape<'_>,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let (set, values) = match &lookup.source.op {
            Op::Member(set) if set.boxes.is_empty() => (&**set, vec![0, 1]),
            Op::Rank(set) => (&**set, (0..=set.points().len() as i64).collect()),
            Op::Layer(layer) => match &layer.storage {
                Storage::Sparse { cells, values, default } => (cells, [&[*default], &values[..]].concat()),
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };

        let _memory = budget.reserve(48 * set.points().len() as u64, "the listed cells")?;
        let answers = lookup.map(&values, budget);
        let (wavefront, usually) = (tile_shape.wavefront, answers[0] == 1);
        let tiles_per_strip = wavefront.extent(tile_shape.height()).1 as u64 / tile_shape.length as u64 + 2;
        let tiles = (wavefront.extent(tile_shape.height()).0 as u64).saturating_mul(tiles_per_strip);
        let count = (tiles.min(set.points().len() as u64) as usize).next_power_of_two();
        let mut points =
            Self { usually, exceptions: Vec::new(), buckets: vec![0; count + 1], tiles_per_strip, _memory };

        let mut found = Vec::with_capacity(set.points().len());
        for (place, listed) in set.points().enumerate() {
            let cell = [0, 1].map(|axis| point(listed)[axis].saturating_sub(lookup.shift[axis]));
            if (answers[(place + 1).min(answers.len() - 1)] == 1) != usually && region.contains(&cell[..wavefront.axes])
            {
                let (row, time) = wavefront.locate(cell);
                let bit = tile_shape.word(row as usize & (tile_shape.height() - 1), time) * 32 + time as usize % 32;
                found.push((points.tile_number(tile_shape, row, time), bit as u32));
            }
        }

        // A counting sort puts them into their buckets.
        let Self { buckets, exceptions, .. } = &mut points;
        found.iter().for_each(|(tile, _)| buckets[*tile as usize & (count - 1)] += 1);
        (0..count).for_each(|bucket| buckets[bucket + 1] += buckets[bucket]);
        exceptions.resize(found.len(), (0, 0));
        for exception in found {
            let end = &mut buckets[exception.0 as usize & (count - 1)];
            *end -= 1;
            exceptions[*end as usize] = exception;
        }
        Ok(Some(points))
    }

    /// A number that no other tile has.
    #[inline]
    fn tile_number(&self, tile_shape: &TileShape<'_>, row: i64, time: i64) -> u64 {
        let (strip, length) = (row >> tile_shape.height().trailing_zeros(), tile_shape.length.trailing_zeros());
        (strip as u64).wrapping_mul(self.tiles_per_strip).wrapping_add(time as u64 >> length)
    }

    /// Writes the mask of a tile, or returns the answer if it is the same all over the tile.
    pub fn write(&self, tile_shape: &TileShape<'_>, tile: &Tile, words: &mut [u32]) -> Option<bool> {
        let number = self.tile_number(tile_shape, tile.rows.start, tile.times.start);
        let bucket = number as usize & (self.buckets.len() - 2);
        let listed = &self.exceptions[self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize];
        let mut bits = listed.iter().filter(|(tile, _)| *tile == number).map(|(_, bit)| *bit as usize).peekable();
        if bits.peek().is_none() {
            return Some(self.usually);
        }
        words.fill(if self.usually { u32::MAX } else { 0 });
        bits.for_each(|bit| words[bit / 32] ^= 1 << (bit % 32));
        None
    }
}
