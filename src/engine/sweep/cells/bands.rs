//! A walk of bounded length, band by band and round by round.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use pulp::Simd;

use super::Job;
use super::code::{Code, Cursor, Mask, Place, chunk};
use super::program::Term;
use super::rounds::{Rounds, distance};
use crate::engine::common::job::Stop;
use crate::engine::sweep::lanes::{Factor, Kernel, Lanes, Words};
use crate::host::parallel;
use crate::number::Modulus;

fn common(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// The whole walk, modulo one prime.
pub(super) struct Walk<'a, 'b> {
    pub rounds: &'a Rounds,
    pub job: &'a Job<'a, 'b>,
    pub masks: &'a [u32],
    /// The words of each mask.
    pub stride: usize,
    pub prime: usize,
    pub modulus: Modulus,
    pub factors: Vec<Factor>,
}

struct Band {
    own: Range<usize>,
    /// The chunks that it holds. Each plane has an empty margin on both sides of them.
    held: Range<usize>,
    plane_words: usize,
    /// Two frames of planes, a chunk of ones, and a chunk of totals for each plane.
    amounts: Words,
    starting: Code,
    moving: Code,
    ending: Code,
}

impl Walk<'_, '_> {
    fn chunk_words(&self) -> usize {
        self.rounds.chunk * self.job.shape.amount
    }

    fn planes(&self) -> usize {
        self.job.program.planes.len()
    }

    pub fn run(&self, steps: i64, threads: usize) -> Result<(), Stop> {
        let Rounds { bands, chunks, round, .. } = *self.rounds;
        let band = |band| Mutex::new(self.band(band * chunks / bands..(band + 1) * chunks / bands));
        let mut bands: Vec<_> = (0..bands).map(band).collect();
        for first in (0..=steps as usize).step_by(round) {
            let times = first..first.saturating_add(round).min(steps as usize + 1);
            parallel::map(threads, bands.len(), |band| {
                self.advance(&mut bands[band].lock().unwrap_or_else(PoisonError::into_inner), times.clone())
            })?;
            for lower in 1..bands.len() {
                let (above, below) = bands.split_at_mut(lower);
                let [upper, lower] = [&mut above[lower - 1], &mut below[0]]
                    .map(|band| band.get_mut().unwrap_or_else(PoisonError::into_inner));
                self.copy_edge(upper, lower, times.end - 1);
                self.copy_edge(lower, upper, times.end - 1);
            }
        }
        Ok(())
    }

    fn band(&self, own: Range<usize>) -> Band {
        let (rounds, shape, program) = (self.rounds, self.job.shape, self.job.program);
        let (held, margin) = (rounds.around(&own, rounds.round), rounds.reach * self.chunk_words());
        let plane_words = held.len() * self.chunk_words() + 2 * margin;
        let ones = 2 * self.planes() * plane_words;
        let mut amounts = Words::new(ones + (1 + self.planes()) * self.chunk_words());
        amounts[ones..][..self.chunk_words()].chunks_exact_mut(shape.amount).for_each(|one| shape.set(one, 1));

        let [mut starting, mut moving, mut ending] = [0; 3].map(|_| Code::modulo(self.modulus, shape));
        let mask = |test: Option<usize>| test.map_or(Mask::Always, |test| Mask::At(test * self.stride));
        for (index, plane) in program.planes.iter().enumerate() {
            let target = Place::Ring { back: 0, word: index * plane_words + margin };
            let source = |term: &Term, starts: bool| match term.source {
                _ if term.source.is_none() != starts => (target, Mask::Never),
                None => (Place::Fixed(ones), mask(term.test)),
                Some(source) => {
                    let behind = distance(&rounds.padded, &term.offset) * shape.amount as isize;
                    (
                        Place::Ring { back: 1, word: (source * plane_words + margin).wrapping_add_signed(-behind) },
                        mask(term.test),
                    )
                }
            };
            starting.plane(plane, Mask::Never, target, |term| source(term, true));
            moving.plane(plane, mask(Some(plane.test)), target, |term| source(term, false));
            ending.total(target, mask(Some(program.end)), ones + (1 + index) * self.chunk_words());
        }
        Band { own, held, plane_words, amounts, starting, moving, ending }
    }

    /// Where a chunk of a plane is at this time.
    fn word(&self, band: &Band, time: usize, plane: usize, chunk: usize) -> usize {
        (time % 2 * self.planes() + plane) * band.plane_words
            + (chunk - band.held.start + self.rounds.reach) * self.chunk_words()
    }

    fn copy_edge(&self, from: &Band, to: &mut Band, time: usize) {
        let edge = common(&from.own, &to.held);
        for plane in (0..self.planes()).filter(|_| !edge.is_empty()) {
            let [source, target] = [from, &*to].map(|band| self.word(band, time, plane, edge.start));
            let words = edge.len() * self.chunk_words();
            to.amounts[target..][..words].copy_from_slice(&from.amounts[source..][..words]);
        }
    }

    fn advance(&self, band: &mut Band, times: Range<usize>) -> Result<(), Stop> {
        let (rounds, plan) = (self.rounds, self.job.plan);
        let [starts, ends] = [&plan.starts, &plan.ends].map(|part| rounds.chunks_of(&part.intersection(&plan.region)));
        let (least, most) = plan.length.map_or((0, 0), |length| (length.least, length.most as usize));
        for time in times.clone() {
            // Only what paths have reached, can still bring to an end, and this band needs, is worked out.
            let useful = common(&rounds.around(&starts, time), &rounds.around(&ends, most - time));
            let chunks = common(&useful, &rounds.around(&band.own, times.end - 1 - time));
            let (frame, first) = (self.planes() * band.plane_words, band.held.start);
            let mut run = |code, chunks| {
                let step = Step { walk: self, code, amounts: &mut band.amounts, chunks, first, time, frame };
                self.job.shape.run(self.modulus, step);
            };
            if chunks.len() > 1 << 12 {
                self.job.budget.check_time()?;
            }
            run(if time == 0 { &band.starting } else { &band.moving }, chunks);
            let ending = common(&common(&useful, &ends), &band.own);
            if time as i64 >= least && !ending.is_empty() {
                if self.job.program.ends_are_alike {
                    run(&band.ending, ending.clone());
                }
                self.hand_in(band, time, ending)?;
            }
        }
        Ok(self.job.budget.advance(times.len() as u64, crate::host::UNMEASURED)?)
    }

    fn hand_in(&self, band: &mut Band, time: usize, chunks: Range<usize>) -> Result<(), Stop> {
        let (job, words) = (self.job, self.chunk_words());
        if job.program.ends_are_alike {
            let totals = band.amounts[2 * self.planes() * band.plane_words + words..].chunks_exact_mut(words);
            let mut planes = totals.enumerate();
            return Ok(planes.try_for_each(|(plane, totals)| {
                job.hand_in_total(self.prime, self.modulus.get(), time as i64, plane, totals)
            })?);
        }
        for chunk in chunks {
            job.budget.check_time()?;
            let ends = &self.masks[job.program.end * self.stride + chunk / 32 * words..][..words];
            for within in (0..words).step_by(job.shape.amount).filter(|&within| ends[within] >> (chunk % 32) & 1 == 1) {
                let cell = self.rounds.padded.cell_at((chunk * self.rounds.chunk + within / job.shape.amount) as u128);
                for plane in 0..self.planes() {
                    let amount = job.shape.get(&band.amounts[self.word(band, time, plane, chunk) + within..]);
                    job.hand_in(self.prime, &cell, time as i64, plane, amount)?;
                }
            }
        }
        Ok(())
    }
}

/// Some code on some chunks, at one time.
struct Step<'a, 'b> {
    walk: &'a Walk<'a, 'b>,
    code: &'a Code,
    amounts: &'a mut [u32],
    chunks: Range<usize>,
    /// The first chunk that the band holds.
    first: usize,
    time: usize,
    frame: usize,
}

impl Kernel for Step<'_, '_> {
    #[inline(always)]
    fn run<S: Simd, const WIDE: bool>(self, lanes: Lanes<S, WIDE>) {
        let Self { walk, code, amounts, chunks, first, time, frame } = self;
        let words = chunk(S::U32_LANES) * S::U32_LANES;
        for chunk in chunks {
            let cursor = Cursor { time, ring: 1, frame, word: (chunk - first) * words, bit: 1 << (chunk % 32) };
            code.run(lanes, amounts, &walk.masks[chunk / 32 * words..], &walk.factors, cursor);
        }
    }
}
