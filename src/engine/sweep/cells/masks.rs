//! Turns tests of the cell into the masks of a tile.
//!
//! A word holds one row's bits for 32 consecutive times, so a layer's rows need no transposing, and one vector of
//! words serves a vector of rows 32 times.

use std::ops::Range;

use super::code::Mask;
use super::mask_sources::{MaskSource, MaskSources};
use crate::engine::common::job::Stop;
use crate::engine::sweep::lanes::AlignedWords;
use crate::engine::sweep::rule_may_fail;
use crate::engine::sweep::wavefront::{Tile, Wavefront};
use crate::expr::{Batch, LANES, Ranges, Region};
use crate::host::{Budget, Meter};

/// The size of a tile. Its words are ordered by time, then vector, then lane.
#[derive(Clone, Copy)]
pub(super) struct TileShape<'a> {
    pub wavefront: &'a Wavefront,
    /// The vectors of one time. It is a power of two, as is `length`, the times of a tile.
    pub blocks: usize,
    pub lanes: usize,
    pub length: usize,
    /// Only x86 has a way to test bytes that needs to know this.
    #[cfg(target_arch = "x86_64")]
    pub arch: pulp::Arch,
}

impl TileShape<'_> {
    pub fn height(&self) -> usize {
        self.blocks * self.lanes
    }

    fn words(&self) -> usize {
        self.length / 32 * self.height()
    }

    /// The word of a row of the tile at this time.
    #[inline]
    pub fn word(&self, row: usize, time: i64) -> usize {
        let lane = row >> self.blocks.trailing_zeros();
        (time as usize & (self.length - 1)) / 32 * self.height() + (row & (self.blocks - 1)) * self.lanes + lane
    }

    /// Sets the bits of a row at these times.
    fn fill(&self, words: &mut [u32], row: usize, times: Range<i64>) {
        let mut time = times.start;
        while time < times.end {
            let count = (times.end - time).min(32 - time % 32);
            words[self.word(row, time)] |= u32::MAX >> (32 - count) << (time % 32);
            time += count;
        }
    }
}

/// One thread's masks.
pub(super) struct TileMasks<'a> {
    sources: &'a MaskSources<'a>,
    batches: Vec<Batch>,
    /// Buffers that are used again from tile to tile.
    spare: Vec<Vec<u32>>,
    /// The words of an amount; each word of a mask is repeated as often.
    amount: usize,
    pub words: AlignedWords,
    /// What is known of each test on the present tile.
    pub masks: Vec<Mask>,
}

impl<'a> TileMasks<'a> {
    pub fn new(sources: &'a MaskSources<'a>, amount: usize, budget: &Budget) -> Self {
        let batches = sources.evaluated.iter().map(|test| Batch::new([&test.expr], budget)).collect();
        let words = AlignedWords::new(sources.sources.len() * Self::stride(sources, amount));
        Self { sources, batches, spare: Vec::new(), amount, words, masks: Vec::new() }
    }

    /// The words from one mask to the next. Without a gap, those of one time would all compete for the same sets of the
    /// cache.
    fn stride(sources: &MaskSources<'_>, amount: usize) -> usize {
        (sources.tile_shape.words() + sources.tile_shape.height()) * amount
    }

    /// Works out every mask of a tile.
    pub fn compute(&mut self, tile: &Tile, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let (sources, mut scratch) = (self.sources, self.scratch());
        let (mut words, size) = (std::mem::replace(&mut self.words, AlignedWords::new(0)), scratch.len());
        self.masks.clear();
        for (index, source) in sources.sources.iter().enumerate() {
            meter.spend(sources.test_work)?;
            let first = index * Self::stride(sources, self.amount);
            let target = &mut words[first..][..size * self.amount];
            let known = self.write(source, tile, if self.amount == 1 { target } else { &mut scratch })?;
            if known.is_none() && self.amount > 1 {
                target.chunks_exact_mut(2).zip(&scratch).for_each(|(pair, word)| pair.fill(*word));
            }
            self.masks.push(known.map_or(Mask::At(first), |holds| if holds { Mask::Always } else { Mask::Never }));
        }
        self.words = words;
        self.spare.push(scratch);
        Ok(())
    }

    pub fn holds(&self, test: usize, row: usize, time: i64) -> bool {
        match self.masks[test] {
            Mask::At(first) => {
                self.words[first + self.sources.tile_shape.word(row, time) * self.amount] >> (time % 32) & 1 == 1
            }
            known => known == Mask::Always,
        }
    }

    fn scratch(&mut self) -> Vec<u32> {
        self.spare.pop().unwrap_or_else(|| vec![0; self.sources.tile_shape.words()])
    }

    /// Fills `words`, unless the pattern is known to be the same all over the tile.
    fn write(&mut self, source: &MaskSource, tile: &Tile, words: &mut [u32]) -> Result<Option<bool>, Stop> {
        let tile_shape = &self.sources.tile_shape;
        match source {
            MaskSource::Joined(all, parts) => return self.join(*all, parts, tile, words),
            MaskSource::Listed(points) => return Ok(points.write(tile_shape, tile, words)),
            MaskSource::Evaluated(index, geometric) => return self.evaluate(*index, *geometric, tile, words),
            MaskSource::Layer(test) => test.write(tile_shape, tile, words),
            MaskSource::Inside(region) => {
                if let Some(known) = tile_shape.wavefront.covers(region, tile) {
                    return Ok(Some(known));
                }

                words.fill(0);

                for (row, at) in tile.rows.clone().enumerate() {
                    tile_shape.fill(words, row, tile_shape.wavefront.times_within(region, at, tile));
                }
            }
        }
        Ok(None)
    }

    fn join(&mut self, all: bool, parts: &[MaskSource], tile: &Tile, words: &mut [u32]) -> Result<Option<bool>, Stop> {
        let (mut known, mut scratch) = (Some(all), self.scratch());
        for part in parts {
            match self.write(part, tile, if known.is_some() { words } else { &mut scratch })? {
                Some(holds) if holds == all => {}
                Some(holds) => {
                    known = Some(holds);
                    break;
                }
                None if known.is_some() => known = None,
                None if all => words.iter_mut().zip(&scratch).for_each(|(word, other)| *word &= other),
                None => words.iter_mut().zip(&scratch).for_each(|(word, other)| *word |= other),
            }
        }
        self.spare.push(scratch);
        Ok(known)
    }

    fn evaluate(
        &mut self,
        index: usize,
        geometric: bool,
        tile: &Tile,
        words: &mut [u32],
    ) -> Result<Option<bool>, Stop> {
        let (tile_shape, test, batch) =
            (&self.sources.tile_shape, &self.sources.evaluated[index], &mut self.batches[index]);
        let wavefront = tile_shape.wavefront;

        // The ranges of the coordinates decide a plain shape on most tiles.
        if geometric {
            let corners = wavefront.corners(tile).map(|corner| Region::point(&corner[..wavefront.axes]));
            let around = corners.iter().fold(Region::empty(wavefront.axes), |hull, corner| hull.hull(corner));
            if let Some(holds) = Ranges::on(&around.intersection(&test.region)).certain(&test.expr) {
                return Ok(Some(holds != 0));
            }
        }
        words.fill(0);
        for (row, at) in tile.rows.clone().enumerate() {
            let times = wavefront.times_within(&test.region, at, tile);
            let mut time = times.start;
            while time < times.end {
                // The first run ends where a word does, so that the others begin where one does.
                let count = (times.end - time).min(if time % 32 == 0 { LANES as i64 } else { 32 - time % 32 });
                batch.run_line(&wavefront.cell(at, time)[..wavefront.axes], &wavefront.along(), count as usize);
                if test.may_fail && batch.failed(0) {
                    return Err(rule_may_fail());
                }
                for (place, values) in batch.values(0).chunks(32).enumerate() {
                    let bits = values.iter().rev().fold(0, |bits, value| bits << 1 | (*value as u32 & 1));
                    words[tile_shape.word(row, time + 32 * place as i64)] |= bits << (time % 32);
                }
                time += count;
            }
        }
        Ok(None)
    }
}
