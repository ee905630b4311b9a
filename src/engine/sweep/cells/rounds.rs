//! Planes for walks of bounded length: time is the number of moves, and a plane is the whole region, row after row.
//!
//! The region is cut into bands. Each also keeps a copy of its neighbours' edges, wide enough to go a round of moves
//! without hearing from them, so a band stays in one cache and threads meet only between rounds.

use std::ops::Range;

use super::Job;
use super::bands::Walk;
use super::code;
use super::program::{Program, Test};
use crate::engine::common::job::Stop;
use crate::engine::common::scan::each_line;
use crate::engine::sweep::lanes::{Shape, Words};
use crate::engine::sweep::{Task, rule_may_fail};
use crate::expr::{Batch, Region};
use crate::host::parallel;
use crate::number::Modulus;
use crate::plan::Landing;

/// The bytes of a band that still fit a core's own cache.
const CACHED: usize = 600 << 10;

pub(super) struct Rounds {
    /// The region with a gap after each row, so that a short move off its edge finds nothing.
    pub padded: Region,
    /// The cells of a chunk, the chunks of the region, and the most chunks that a move goes.
    pub chunk: usize,
    pub chunks: usize,
    pub reach: usize,
    pub bands: usize,
    pub round: usize,
    threads: usize,
    pub seconds: f64,
    pub bytes: f64,
}

impl Rounds {
    pub fn new(task: &Task<'_>, program: &mut Program, shape: Shape) -> Option<Self> {
        let (region, steps) = (&task.plan.region, task.plan.length?.most as f64);
        let mut padded = region.clone();
        for axis in 1..region.low.len() {
            let lengths = program.moves().map(|term| term.offset[axis].abs());
            padded.high[axis] +=
                lengths.filter(|&length| length as u128 <= 1 + region.side(axis) / 8).max().unwrap_or(0);
        }
        if padded.cells() > 1 << 40 {
            return None;
        }
        program.confine(|term| {
            let clears_gap = |axis: usize| term.offset[axis].abs() > padded.high[axis] - region.high[axis];
            (1..region.low.len()).any(clears_gap).then(|| Landing::reach(&term.offset, region))
        });
        let vectors = code::chunk(shape.vector);
        let (chunk, planes, primes) = (vectors * shape.lanes(), program.planes.len(), task.moduli.list.len());
        let chunks = (padded.cells() as usize).div_ceil(chunk);
        let reach = program
            .moves()
            .map(|term| distance(&padded, &term.offset).unsigned_abs().div_ceil(chunk))
            .max()
            .unwrap_or(0);

        let alone =
            (steps + 1.0) * (20.0 + (chunks * vectors) as f64 * 1.3 * program.cost(shape)) * primes as f64 * 1e-9;
        let threads = task.threads_for(alone / 4.0);
        let chunk_bytes = 2 * planes * vectors * shape.vector * 4;
        let sharing = if primes > 1 { 1 } else { threads };
        let wanted = (chunks * chunk_bytes).div_ceil(CACHED).next_multiple_of(sharing);
        let most = chunks / (32 * reach).max(32);
        let bands = if wanted <= most {
            wanted
        } else if most >= sharing {
            most / sharing * sharing
        } else {
            most.max(1)
        };
        let work_a_step = chunks * (program.moves().count() + planes + 1);
        let round =
            if bands > 1 { (chunks / bands / (8 * reach).max(1)).min(64) } else { 64.max((1 << 18) / work_a_step) };
        let held = chunks + bands * 2 * reach * if bands > 1 { round + 1 } else { 1 } + bands * (1 + planes);

        let ends = task.plan.ends.intersection(region).cells() as f64;
        let lengths = task.plan.length.map_or(0.0, |length| steps - length.least.max(0) as f64 + 1.0);
        let handing_in = if program.ends_are_alike { 300.0 * bands as f64 } else { 80.0 * ends };
        let testing: f64 =
            program.tests.iter().map(|test| test.region.cells() as f64 * (1.0 + 0.1 * f64::from(test.expr.size))).sum();
        let spread = threads.min(bands.max(primes)) as f64;
        let seconds =
            30e-6 + alone * 1.15 / spread + (testing + handing_in * lengths * (planes * primes) as f64) * 1e-9;
        let masks = program.tests.len() as f64 * (chunks.div_ceil(32) * vectors * shape.vector * 4) as f64;
        let bytes = masks + held as f64 * (chunk_bytes * threads.min(primes)) as f64;
        Some(Self { padded, chunk, chunks, reach, bands, round, threads, seconds, bytes })
    }

    pub fn run(&self, job: &Job<'_, '_>, moduli: &[Modulus]) -> Result<(), Stop> {
        let (tests, stride) = (&job.program.tests, self.chunks.div_ceil(32) * self.chunk * job.shape.amount);
        let mut masks = Words::new(tests.len() * stride);
        for (test, words) in tests.iter().zip(masks.chunks_exact_mut(stride)) {
            self.paint(test, job, words)?;
        }
        let steps = job.plan.length.map_or(0, |length| length.most);
        job.budget.begin(
            "sweeping the grid",
            (steps as u64).saturating_add(1).saturating_mul((moduli.len() * self.bands) as u64),
        );
        let walk = |prime: usize, threads: usize| {
            let (modulus, factors) = (moduli[prime], job.program.factors(job.shape, moduli[prime])?);
            Walk { rounds: self, job, masks: &masks, stride, prime, modulus, factors }.run(steps, threads)
        };
        if moduli.len() == 1 {
            walk(0, self.threads)
        } else {
            parallel::map(self.threads, moduli.len(), |prime| walk(prime, 1)).map(drop)
        }
    }

    /// 32 chunks share a chunk of words, and each has one bit of them.
    fn paint(&self, test: &Test, job: &Job<'_, '_>, words: &mut [u32]) -> Result<(), Stop> {
        let amount = job.shape.amount;
        each_line(&test.region, &mut Batch::new([&test.expr], job.budget), job.budget, &mut |batch, first| {
            if test.risky && batch.failed(0) {
                return Err(rule_may_fail());
            }
            let (mut place, mut values) = (self.padded.place_of(first) as usize, batch.values(0));
            while !values.is_empty() {
                let (chunk, within) = (place / self.chunk, place % self.chunk);
                let (part, rest) = values.split_at(values.len().min(self.chunk - within));
                let words = &mut words[(chunk / 32 * self.chunk + within) * amount..][..part.len() * amount];
                words
                    .iter_mut()
                    .enumerate()
                    .for_each(|(word, bits)| *bits |= (part[word >> (amount - 1)] as u32 & 1) << (chunk % 32));
                (place, values) = (place + part.len(), rest);
            }
            Ok(())
        })
    }

    /// The chunks from the first cell of `part` to its last.
    pub fn chunks_of(&self, part: &Region) -> Range<usize> {
        let [first, last] = [&part.low, &part.high].map(|corner| self.padded.place_of(corner) as usize / self.chunk);
        if part.is_empty() { 0..0 } else { first..last + 1 }
    }

    /// Some chunks, and those within so many moves of them.
    pub fn around(&self, chunks: &Range<usize>, moves: usize) -> Range<usize> {
        let far = moves.saturating_mul(self.reach);
        chunks.start.saturating_sub(far)..chunks.end.saturating_add(far).min(self.chunks)
    }
}

/// How many places further a move by `offset` lands.
pub(super) fn distance(padded: &Region, offset: &[i64]) -> isize {
    offset.iter().enumerate().fold(0, |distance, (axis, &by)| distance * padded.side(axis) as isize + by as isize)
}
