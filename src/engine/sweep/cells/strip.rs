//! One thread's way along a strip of planes. Each tile's masks serve every prime, or limb, in turn.

use std::ops::Range;

use pulp::Simd;

use super::Job;
use super::code::{Code, Cursor, Mask, Place};
use super::limbs::Carries;
use super::masks::Painter;
use super::program::Term;
use super::strips::Strips;
use crate::engine::common::job::Stop;
use crate::engine::sweep::frame::Tile;
use crate::engine::sweep::lanes::{Factor, Kernel, Lanes, Words};
use crate::engine::sweep::pipeline::Worker;
use crate::number::Modulus;

/// The amounts modulo one prime, or one limb of them.
pub(super) struct Digit {
    pub place: usize,
    pub modulus: Modulus,
    pub factors: Vec<Factor>,
    /// The ring, a chunk of ones, and a chunk of totals for each plane.
    pub amounts: Words,
}

pub(super) struct Strip<'a, 'b> {
    pub strips: &'a Strips,
    pub job: &'a Job<'a, 'b>,
    pub painter: Painter<'a>,
    pub digits: Vec<Digit>,
    pub code: Code,
    pub carries: Option<Carries>,
    /// The limbs from this one on are still 0 all over the strip.
    pub active: usize,
}

impl Worker for Strip<'_, '_> {
    fn begin_strip(&mut self) {
        self.digits.iter_mut().for_each(|digit| digit.amounts[..self.strips.ones()].fill(0));
        self.active = if self.carries.is_some() { 1 } else { self.digits.len() };
    }

    fn run_tile(&mut self, tile: &Tile, above: &[u32], below: &mut [u32]) -> Result<(), Stop> {
        let (strips, job) = (self.strips, self.job);
        self.painter.paint(tile)?;
        let ending = self.painter.masks[job.program.end] != Mask::Never;
        let totalled = ending && job.program.ends_are_alike && self.carries.is_none();
        let one_by_one = if ending && !totalled {
            strips.frame.times_around(&job.program.tests[job.program.end].region)
        } else {
            0..0
        };
        self.write_code(totalled);
        self.carries.iter_mut().for_each(Carries::begin_tile);

        let share = above.len() / strips.together;
        for index in 0..self.digits.len() {
            let (above, below) = (&above[index * share..][..share], &mut below[index * share..][..share]);
            if self.carries.as_mut().is_some_and(Carries::begin_limb)
                || (index >= self.active && above.iter().fold(0, |any, word| any | word) != 0)
            {
                self.active = self.active.max(index + 1);
            }
            let mut time = tile.times.start;
            while time < tile.times.end && index < self.active {
                let stop = if time < one_by_one.end { time.max(one_by_one.start) + 1 } else { tile.times.end };
                let times = time as usize..stop.min(tile.times.end) as usize;
                time = times.end as i64;
                let Self { code, painter, digits, carries, .. } = self;
                let (digit, masks, carries) = (&mut digits[index], &*painter.words, carries.as_mut());
                job.shape.run(digit.modulus, Times { strips, code, digit, masks, carries, times, above, below });
                if one_by_one.contains(&(time - 1)) {
                    self.hand_in_cells(index, tile, time - 1)?;
                }
            }
            let digit = &mut self.digits[index];
            for plane in (0..strips.planes.len()).filter(|_| totalled) {
                let totals = &mut digit.amounts[strips.totals(plane)..strips.totals(plane + 1)];
                job.hand_in_total(digit.place, digit.modulus.get(), 0, plane, totals)?;
            }
            if index % 8 == 7 {
                job.budget.check_time()?;
            }
        }
        Ok(())
    }
}

impl Strip<'_, '_> {
    /// The code for this tile, which leaves out the masks and terms that make no difference there.
    fn write_code(&mut self, totalled: bool) {
        let (strips, program, masks) = (self.strips, self.job.program, &self.painter.masks);
        let source = |term: &Term| {
            let (rows, back) = strips.frame.lag(&term.offset);
            let ring = |plane: usize| Place::Ring { back, word: strips.planes[plane].1 - rows * strips.shape.vector };
            (term.source.map_or(Place::Fixed(strips.ones()), ring), term.test.map_or(Mask::Always, |test| masks[test]))
        };
        self.code.clear();
        for (index, (plane, &(_, word))) in program.planes.iter().zip(&strips.planes).enumerate().rev() {
            self.code.plane(plane, masks[plane.test], Place::Ring { back: 0, word }, source);
            if totalled {
                self.code.total(Place::Ring { back: 0, word }, masks[program.end], strips.totals(index));
            }
        }
    }

    /// Hands in what is on the end cells of one time.
    fn hand_in_cells(&self, digit: usize, tile: &Tile, time: i64) -> Result<(), Stop> {
        let (strips, job, digit) = (self.strips, self.job, &self.digits[digit]);
        let (shape, frame) = (job.shape, (time as usize & (strips.ring - 1)) * strips.frame_words);
        for row in (0..strips.pipeline.height).filter(|&row| self.painter.holds(job.program.end, row, time)) {
            let cell = &strips.frame.cell(tile.rows.start + row as i64, time)[..strips.frame.axes];
            let within = row % strips.blocks * shape.vector + row / strips.blocks * shape.amount;
            for (plane, (_, first)) in strips.planes.iter().enumerate() {
                job.hand_in(digit.place, cell, 0, plane, shape.get(&digit.amounts[frame + first + within..]))?;
            }
        }
        Ok(())
    }
}

/// Some times of a tile, for one digit.
struct Times<'a> {
    strips: &'a Strips,
    code: &'a Code,
    digit: &'a mut Digit,
    masks: &'a [u32],
    carries: Option<&'a mut Carries>,
    times: Range<usize>,
    above: &'a [u32],
    below: &'a mut [u32],
}

impl Kernel for Times<'_> {
    #[inline(always)]
    fn run<S: Simd, const WIDE: bool>(self, lanes: Lanes<S, WIDE>) {
        let Self { strips, code, digit, masks, mut carries, times, above, below } = self;
        let (vector, amount, length) = (S::U32_LANES, Lanes::<S, WIDE>::AMOUNT, strips.pipeline.length);
        let (ring, frame, plane_words) = (strips.ring - 1, strips.frame_words, strips.blocks * vector);
        let (amounts, factors, crossing) = (&mut *digit.amounts, &digit.factors[..], above.len() / length);
        for time in times {
            let within = time & (length - 1);
            let (masks, bit) = (&masks[within / 32 * plane_words..], 1 << (within % 32));
            let mut word = 0;
            while word < plane_words {
                code.run(lanes, amounts, &masks[word..], factors, Cursor { time, ring, frame, word, bit });
                word += super::code::chunk(vector) * vector;
            }
            let mut crossed = within * crossing;
            for &(halo, first) in &strips.planes {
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
                for back in 0..strips.frame.delay {
                    carries.exchange(&mut amounts[(time.wrapping_sub(back) & ring) * frame..][..frame]);
                }
            }
        }
    }
}
