//! One thread's work along a strip of planes. Each tile's masks serve every prime, or limb, in turn.

use std::ops::Range;

use pulp::Simd;

use super::PlaneSweep;
use super::code::{Code, Cursor, Mask, Place};
use super::limbs::Carries;
use super::masks::TileMasks;
use super::program::Term;
use super::strip_layout::StripLayout;
use crate::engine::common::costs::{sweep as cost, work};
use crate::engine::common::job::Stop;
use crate::engine::sweep::lanes::{AlignedWords, Factor, Kernel, Lanes};
use crate::engine::sweep::pipeline::Worker;
use crate::engine::sweep::wavefront::Tile;
use crate::host::Meter;
use crate::number::Modulus;

/// The amounts modulo one prime, or one limb of them.
pub(super) struct Digit {
    /// Which prime or limb it is.
    pub place: usize,
    pub modulus: Modulus,
    pub factors: Vec<Factor>,
    /// This holds the ring, a chunk of ones, and a chunk of totals for each plane.
    pub amounts: AlignedWords,
    /// Whether the ring is known to hold only zeros.
    pub is_empty: bool,
}

pub(super) struct StripWorker<'a, 'b> {
    pub layout: &'a StripLayout,
    pub sweep: &'a PlaneSweep<'a, 'b>,
    pub tile_masks: TileMasks<'a>,
    pub digits: Vec<Digit>,
    pub code: Code,
    pub carries: Option<Carries>,
}

impl Worker for StripWorker<'_, '_> {
    fn begin_strip(&mut self) {
        for digit in self.digits.iter_mut().filter(|digit| !digit.is_empty) {
            digit.amounts[..self.layout.ones()].fill(0);
            digit.is_empty = true;
        }
    }

    fn run_tile(&mut self, tile: &Tile, above: &[u32], below: &mut [u32], meter: &mut Meter<'_>) -> Result<(), Stop> {
        let (layout, sweep) = (self.layout, self.sweep);
        self.tile_masks.compute(tile, meter)?;

        // End cells that are alike are totalled by the code. Any others stop the kernel, to be collected one by one.
        let ending = self.tile_masks.masks[sweep.program.end] != Mask::Never;
        let totalled = ending && sweep.program.ends_are_alike && self.carries.is_none();
        let ends = if ending && !totalled { self.ends_in(tile) } else { Vec::new() };
        self.write_code(totalled);
        self.carries.iter_mut().for_each(Carries::begin_tile);

        let mut starts = sweep.program.planes.iter().flat_map(|plane| &plane.starts);
        let may_start = starts.any(|start| start.test.is_none_or(|test| self.tile_masks.masks[test] != Mask::Never));
        let share = above.len() / layout.together;
        for index in 0..self.digits.len() {
            let (above, below) = (&above[index * share..][..share], &mut below[index * share..][..share]);

            // A digit rests until paths start, or come from the strip above or from the limb below.
            let is_carried_into = self.carries.as_mut().is_some_and(Carries::begin_limb);
            let (digit, takes_starts) = (&mut self.digits[index], index == 0 || self.carries.is_none());
            digit.is_empty = !(is_carried_into || (may_start && takes_starts))
                && (digit.is_empty || are_zero(&digit.amounts[..layout.ones()]))
                && are_zero(above);
            if digit.is_empty {
                continue;
            }

            let (mut time, mut ends) = (tile.times.start, ends.iter());
            while time < tile.times.end {
                let end = ends.next();
                let times = time as usize..end.map_or(tile.times.end, |(time, _)| time + 1) as usize;
                time = times.end as i64;
                meter.spend(times.len() as u64 * layout.time_work)?;
                let Self { code, tile_masks, digits, carries, .. } = self;
                let (digit, masks, carries) = (&mut digits[index], &*tile_masks.words, carries.as_mut());
                let kernel = StripKernel { layout, code, digit, masks, carries, times, above, below };
                sweep.shape.run(kernel.digit.modulus, kernel);
                end.into_iter().try_for_each(|end| self.collect_cells(index, tile, end, meter))?;
            }

            let digit = &mut self.digits[index];
            for plane in (0..layout.planes.len()).filter(|_| totalled) {
                let totals = &mut digit.amounts[layout.totals(plane)..layout.totals(plane + 1)];
                sweep.collect_total(digit.place, digit.modulus.get(), 0, plane, totals)?;
            }
        }
        Ok(())
    }
}

fn are_zero(words: &[u32]) -> bool {
    words.chunks(64).all(|chunk| chunk.iter().fold(0, |any, word| any | word) == 0)
}

impl StripWorker<'_, '_> {
    /// Writes the code for this tile, which leaves out the masks and terms that make no difference there.
    fn write_code(&mut self, totalled: bool) {
        let (layout, program, masks) = (self.layout, self.sweep.program, &self.tile_masks.masks);
        let source = |term: &Term| {
            let (rows, back) = layout.wavefront.lag(&term.offset);
            let ring =
                |plane: usize| Place::Ring { back, word: layout.planes[plane].1 - rows * layout.shape.vector_words };
            (term.source.map_or(Place::Fixed(layout.ones()), ring), term.test.map_or(Mask::Always, |test| masks[test]))
        };
        self.code.clear();
        for (index, (plane, &(_, word))) in program.planes.iter().zip(&layout.planes).enumerate().rev() {
            self.code.plane(plane, masks[plane.test], Place::Ring { back: 0, word }, source);
            if totalled {
                self.code.total(Place::Ring { back: 0, word }, masks[program.end], layout.totals(index));
            }
        }
    }

    /// Each time of the tile that has end cells, with their rows.
    fn ends_in(&self, tile: &Tile) -> Vec<(i64, Vec<usize>)> {
        let (layout, end) = (self.layout, self.sweep.program.end);
        let around = layout.wavefront.times_around(&self.sweep.program.tests[end].region);
        let rows =
            |time| Vec::from_iter((0..layout.pipeline.height).filter(|row| self.tile_masks.holds(end, *row, time)));
        let times = around.start.max(tile.times.start)..around.end.min(tile.times.end);
        times.map(|time| (time, rows(time))).filter(|(_, rows)| !rows.is_empty()).collect()
    }

    /// Collects what is on the end cells of one time.
    fn collect_cells(
        &self,
        digit: usize,
        tile: &Tile,
        (time, rows): &(i64, Vec<usize>),
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        let time = *time;
        let (layout, sweep, digit) = (self.layout, self.sweep, &self.digits[digit]);
        let (shape, frame) = (sweep.shape, (time as usize & (layout.ring - 1)) * layout.frame_words);
        for row in rows.iter().copied() {
            meter.spend(work(cost::END_RESIDUE) * layout.planes.len() as u64)?;
            let cell = &layout.wavefront.cell(tile.rows.start + row as i64, time)[..layout.wavefront.axes];
            let within = row % layout.blocks * shape.vector_words + row / layout.blocks * shape.amount_words;
            for (plane, (_, first)) in layout.planes.iter().enumerate() {
                sweep.collect(digit.place, cell, 0, plane, shape.get(&digit.amounts[frame + first + within..]))?;
            }
        }
        Ok(())
    }
}

/// Runs some times of a tile, for one digit.
struct StripKernel<'a> {
    layout: &'a StripLayout,
    code: &'a Code,
    digit: &'a mut Digit,
    masks: &'a [u32],
    carries: Option<&'a mut Carries>,
    times: Range<usize>,
    above: &'a [u32],
    below: &'a mut [u32],
}

impl Kernel for StripKernel<'_> {
    #[inline(always)]
    fn run<S: Simd, const WIDE: bool>(self, lanes: Lanes<S, WIDE>) {
        let Self { layout, code, digit, masks, mut carries, times, above, below } = self;
        let (vector, amount, length) = (S::U32_LANES, Lanes::<S, WIDE>::AMOUNT, layout.pipeline.length);
        let (ring, frame, plane_words) = (layout.ring - 1, layout.frame_words, layout.blocks * vector);
        let (amounts, factors, crossing) = (&mut *digit.amounts, &digit.factors[..], above.len() / length);

        for time in times {
            let within = time & (length - 1);
            let (masks, bit) = (&masks[within / 32 * plane_words..], 1 << (within % 32));
            let mut word = 0;
            while word < plane_words {
                code.run(lanes, amounts, &masks[word..], factors, Cursor { time, ring, frame, word, bit });
                word += super::code::chunk(vector) * vector;
            }

            // The last rows go to the strip below, and move up a lane to become the halo of the first vectors.
            let mut crossed = within * crossing;
            for &(halo, first) in &layout.planes {
                let mut last = (time & ring) * frame + first + plane_words;
                for _ in 0..halo {
                    below[crossed..crossed + amount].copy_from_slice(&amounts[last - amount..last]);
                    last -= vector;
                    let shifted = lanes.shift_in(lanes.at(amounts, last, 1)[0], &above[crossed..crossed + amount]);
                    lanes.at_mut(amounts, last - plane_words, 1)[0] = shifted;
                    crossed += amount;
                }
            }

            if WIDE
                && let Some(carries) = &mut carries
                && (time + 1) & (carries.limbs.period - 1) == 0
            {
                for back in 0..layout.wavefront.delay {
                    carries.exchange(&mut amounts[(time.wrapping_sub(back) & ring) * frame..][..frame]);
                }
            }
        }
    }
}
