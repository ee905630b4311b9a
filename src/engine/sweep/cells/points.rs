//! The mask of a test that is the same on all but some listed cells.

use super::masks::Canvas;
use crate::engine::common::job::Stop;
use crate::engine::sweep::frame::{Tile, point};
use crate::engine::sweep::lookup::Lookup;
use crate::expr::{Op, Region, Storage};
use crate::host::{Budget, Reservation};

pub(super) struct Points {
    usually: bool,
    /// The other cells, sorted into buckets: the number of each one's tile, and its bit there.
    exceptions: Vec<(u64, u32)>,
    /// Where each bucket starts. A tile's is its number modulo a power of two.
    buckets: Vec<u32>,
    tiles_a_strip: u64,
    _memory: Reservation,
}

impl Points {
    /// `None` if the lookup is not into a list of cells.
    pub fn new(lookup: &Lookup, region: &Region, canvas: &Canvas<'_>, budget: &Budget) -> Result<Option<Self>, Stop> {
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
        let (frame, usually) = (canvas.frame, answers[0] == 1);
        let tiles_a_strip = frame.extent(canvas.height()).1 as u64 / canvas.length as u64 + 2;
        let tiles = (frame.extent(canvas.height()).0 as u64).saturating_mul(tiles_a_strip);
        let count = (tiles.min(set.points().len() as u64) as usize).next_power_of_two();
        let mut points = Self { usually, exceptions: Vec::new(), buckets: vec![0; count + 1], tiles_a_strip, _memory };

        let mut found = Vec::with_capacity(set.points().len());
        for (place, listed) in set.points().enumerate() {
            let cell = [0, 1].map(|axis| point(listed)[axis].saturating_sub(lookup.shift[axis]));
            if (answers[(place + 1).min(answers.len() - 1)] == 1) != usually && region.contains(&cell[..frame.axes]) {
                let (row, time) = frame.locate(cell);
                let bit = canvas.word(row as usize & (canvas.height() - 1), time) * 32 + time as usize % 32;
                found.push((points.tile_number(canvas, row, time), bit as u32));
            }
        }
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

    /// Different for different tiles.
    #[inline]
    fn tile_number(&self, canvas: &Canvas<'_>, row: i64, time: i64) -> u64 {
        let (strip, length) = (row >> canvas.height().trailing_zeros(), canvas.length.trailing_zeros());
        (strip as u64).wrapping_mul(self.tiles_a_strip).wrapping_add(time as u64 >> length)
    }

    pub fn draw(&self, canvas: &Canvas<'_>, tile: &Tile, words: &mut [u32]) -> Option<bool> {
        let number = self.tile_number(canvas, tile.rows.start, tile.times.start);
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
