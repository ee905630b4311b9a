//! Carries out a walk of bounded length, band by band and round by round.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use pulp::Simd;

use super::PlaneSweep;
use super::band_layout::{BandLayout, distance};
use super::code::{Code, Cursor, Mask, Place, chunk};
use super::program::Term;
use crate::engine::common::costs::{sweep as cost, work};
use crate::engine::common::job::Stop;
use crate::engine::sweep::lanes::{AlignedWords, Factor, Kernel, Lanes};
use crate::host::parallel;
use crate::number::Modulus;

fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// The whole walk, modulo one prime.
pub(super) struct BandWalk<'a, 'b> {
    pub layout: &'a BandLayout,
    pub sweep: &'a PlaneSweep<'a, 'b>,
    pub masks: &'a [u32],
    /// The words of each mask.
    pub stride: usize,
    pub prime: usize,
    pub modulus: Modulus,
    pub factors: Vec<Factor>,
}

/// One band's amounts, and the code for the first time, for each move, and for adding up the end cells.
struct Band {
    /// The chunks whose amounts it is responsible for.
    own: Range<usize>,
    /// Its own chunks and its copies of its neighbours' edges. Each plane has an empty margin on both sides of them.
    held: Range<usize>,
    plane_words: usize,
    /// This holds the planes of two times, a chunk of ones, and a chunk of totals for each plane.
    amounts: AlignedWords,
    starting: Code,
    moving: Code,
    ending: Code,
}

impl BandWalk<'_, '_> {
    fn chunk_words(&self) -> usize {
        self.layout.chunk * self.sweep.shape.amount_words
    }

    fn planes(&self) -> usize {
        self.sweep.program.planes.len()
    }

    pub fn run(&self, steps: i64, threads: usize) -> Result<(), Stop> {
        let BandLayout { bands, chunks, round, .. } = *self.layout;
        let band = |band| Mutex::new(self.band(band * chunks / bands..(band + 1) * chunks / bands));
        let mut bands: Vec<_> = (0..bands).map(band).collect();

        for first in (0..=steps as usize).step_by(round) {
            let times = first..first.saturating_add(round).min(steps as usize + 1);
            parallel::map(threads, bands.len(), |band| {
                self.advance(&mut bands[band].lock().unwrap_or_else(PoisonError::into_inner), times.clone())
            })?;

            // Between rounds, neighbours bring their copies of each other's edges up to date.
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
        let (layout, shape, program) = (self.layout, self.sweep.shape, self.sweep.program);
        let (held, margin) = (layout.around(&own, layout.round), layout.reach * self.chunk_words());
        let plane_words = held.len() * self.chunk_words() + 2 * margin;
        let ones = 2 * self.planes() * plane_words;
        let mut amounts = AlignedWords::new(ones + (1 + self.planes()) * self.chunk_words());
        amounts[ones..][..self.chunk_words()].chunks_exact_mut(shape.amount_words).for_each(|one| shape.set(one, 1));

        let [mut starting, mut moving, mut ending] = [0; 3].map(|_| Code::modulo(self.modulus, shape));
        let mask = |test: Option<usize>| test.map_or(Mask::Always, |test| Mask::At(test * self.stride));
        for (index, plane) in program.planes.iter().enumerate() {
            let target = Place::Ring { back: 0, word: index * plane_words + margin };
            let source = |term: &Term, starts: bool| match term.source {
                _ if term.source.is_none() != starts => (target, Mask::Never),
                None => (Place::Fixed(ones), mask(term.test)),
                Some(source) => {
                    let behind = distance(&layout.padded, &term.offset) * shape.amount_words as isize;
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
            + (chunk - band.held.start + self.layout.reach) * self.chunk_words()
    }

    fn copy_edge(&self, from: &Band, to: &mut Band, time: usize) {
        let edge = overlap(&from.own, &to.held);
        for plane in (0..self.planes()).filter(|_| !edge.is_empty()) {
            let [source, target] = [from, &*to].map(|band| self.word(band, time, plane, edge.start));
            let words = edge.len() * self.chunk_words();
            to.amounts[target..][..words].copy_from_slice(&from.amounts[source..][..words]);
        }
    }

    /// Takes one band through the times of one round.
    fn advance(&self, band: &mut Band, times: Range<usize>) -> Result<(), Stop> {
        let (layout, plan) = (self.layout, self.sweep.plan);
        let [starts, ends] = [&plan.starts, &plan.ends].map(|part| layout.chunks_of(&part.intersection(&plan.region)));
        let (least, most) = plan.length.map_or((0, 0), |length| (length.least, length.most as usize));
        let mut meter = self.sweep.budget.meter();

        for time in times.clone() {
            // Only what paths have reached, can still bring to an end, and this band needs, is worked out.
            let useful = overlap(&layout.around(&starts, time), &layout.around(&ends, most - time));
            let chunks = overlap(&useful, &layout.around(&band.own, times.end - 1 - time));
            let (frame, first) = (self.planes() * band.plane_words, band.held.start);
            let mut run = |code, chunks| {
                let kernel = BandKernel { walk: self, code, amounts: &mut band.amounts, chunks, first, time, frame };
                self.sweep.shape.run(self.modulus, kernel);
            };
            meter.spend(work(cost::BAND_TIME) + chunks.len() as u64 * layout.chunk_work)?;
            run(if time == 0 { &band.starting } else { &band.moving }, chunks);

            let ending = overlap(&overlap(&useful, &ends), &band.own);
            if time as i64 >= least && !ending.is_empty() {
                if self.sweep.program.ends_are_alike {
                    run(&band.ending, ending.clone());
                }
                self.collect(band, time, ending)?;
            }
        }
        Ok(self.sweep.budget.advance(times.len() as u64, 0)?)
    }

    /// Collects what is on the end cells among these chunks.
    fn collect(&self, band: &mut Band, time: usize, chunks: Range<usize>) -> Result<(), Stop> {
        let (sweep, words) = (self.sweep, self.chunk_words());
        if sweep.program.ends_are_alike {
            let totals = band.amounts[2 * self.planes() * band.plane_words + words..].chunks_exact_mut(words);
            let mut planes = totals.enumerate();
            return Ok(planes.try_for_each(|(plane, totals)| {
                sweep.collect_total(self.prime, self.modulus.get(), time as i64, plane, totals)
            })?);
        }

        for chunk in chunks {
            sweep.budget.spend(work(cost::END_RESIDUE * (self.layout.chunk * self.planes()) as f64))?;
            let ends = &self.masks[sweep.program.end * self.stride + chunk / 32 * words..][..words];
            for within in
                (0..words).step_by(sweep.shape.amount_words).filter(|&within| ends[within] >> (chunk % 32) & 1 == 1)
            {
                let cell =
                    self.layout.padded.cell_at((chunk * self.layout.chunk + within / sweep.shape.amount_words) as u128);
                for plane in 0..self.planes() {
                    let amount = sweep.shape.get(&band.amounts[self.word(band, time, plane, chunk) + within..]);
                    sweep.collect(self.prime, &cell, time as i64, plane, amount)?;
                }
            }
        }
        Ok(())
    }
}

/// Runs some code on some chunks, at one time.
struct BandKernel<'a, 'b> {
    walk: &'a BandWalk<'a, 'b>,
    code: &'a Code,
    amounts: &'a mut [u32],
    chunks: Range<usize>,
    /// The first chunk that the band holds.
    first: usize,
    time: usize,
    /// The words of the planes of one time.
    frame: usize,
}

impl Kernel for BandKernel<'_, '_> {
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
