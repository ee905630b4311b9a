//! Planes for moves that cannot loop: a lane is a row of a strip, and works its way along it.
//!
//! Row `lane * blocks + block` is in that lane of that vector. The rows above a vector's rows are then simply the
//! vector before it, and only the first vectors need a halo: the last ones, moved up a lane.

use super::Job;
use super::code::{Code, chunk};
use super::limbs::{Carries, Limbs};
use super::masks::{Canvas, Painter, Patterns};
use super::program::Program;
use super::strip::{Digit, Strip};
use crate::engine::common::job::Stop;
use crate::engine::sweep::Task;
use crate::engine::sweep::frame::Frame;
use crate::engine::sweep::lanes::{Shape, Words};
use crate::engine::sweep::lookup::crosses_a_layer;
use crate::engine::sweep::pipeline::Pipeline;
use crate::number::Modulus;

/// The primes that share a tile's masks may take so much memory between them.
const SHARED_BYTES: f64 = 8e6;
/// Over a region, counts have about this share of the limbs that the last one has.
const LIMBS_IN_USE: f64 = 0.55;

pub(super) struct Strips {
    pub frame: Frame,
    pub shape: Shape,
    pub blocks: usize,
    /// For each plane: how many rows down it is read, and where its first vector is in a frame.
    pub planes: Vec<(usize, usize)>,
    pub frame_words: usize,
    pub ring: usize,
    pub limbs: Option<Limbs>,
    /// How many primes or limbs go through the grid together.
    pub together: usize,
    pub pipeline: Pipeline,
    pub seconds: f64,
    pub bytes: f64,
}

impl Strips {
    /// With `limbs`, counts are exact at once and not modulo the task's primes.
    pub fn cheapest(task: &Task<'_>, program: &Program, shape: Shape, limbs: bool) -> Option<Self> {
        // A plane that reads another on its own cell comes after it anyway.
        let mut offsets: Vec<&[i64]> =
            program.moves().filter(|term| !term.shared).map(|term| &term.offset[..]).collect();
        offsets.sort_unstable();
        offsets.dedup();
        let frames = Frame::all(&task.plan, &offsets);
        let painting = frames.first().map(|frame| Patterns::cost(&program.tests, frame.axes))?;
        let mut layouts = Vec::new();
        for frame in frames {
            let crosses = crosses_a_layer(program.tests.iter().map(|test| &test.expr), frame.along());
            let painting = painting + if crosses { 2.0 * program.tests.len() as f64 } else { 0.0 };
            let limbs = if limbs { Some(Limbs::new(program, &frame, 31 * task.moduli.list.len())?) } else { None };
            for blocks in [1, 2].map(|chunks| chunks * chunk(shape.vector)) {
                let mut strips = Self::new(program, shape, frame.clone(), blocks, limbs);
                strips.price(task, program, painting);
                layouts.push(strips);
            }
        }
        layouts.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    }

    fn new(program: &Program, shape: Shape, frame: Frame, blocks: usize, limbs: Option<Limbs>) -> Self {
        let mut planes = vec![(0, 0); program.planes.len()];
        for term in program.moves() {
            let halo = &mut planes[term.source.unwrap_or(0)].0;
            *halo = frame.lag(&term.offset).0.max(*halo);
        }
        let mut frame_words = 0;
        for (halo, first) in &mut planes {
            *first = frame_words + *halo * shape.vector;
            frame_words = *first + blocks * shape.vector;
        }
        let length = if program.tests.len() > 64 || limbs.is_some() { 128 } else { 512 };
        let pipeline = Pipeline { threads: 1, height: blocks * shape.lanes(), length, crossing: 0 };
        let ring = (frame.delay + 1).next_power_of_two();
        Self { frame, shape, blocks, planes, frame_words, ring, limbs, together: 1, pipeline, seconds: 0.0, bytes: 0.0 }
    }

    /// Shares out digits and threads. `painting` is the nanoseconds that a cell's masks take.
    fn price(&mut self, task: &Task<'_>, program: &Program, painting: f64) {
        let (Pipeline { height, length, .. }, planes) = (self.pipeline, self.planes.len());
        let (strips, times) = self.frame.extent(height);
        let crossing = self.planes.iter().map(|(halo, _)| halo).sum::<usize>() * self.shape.amount;
        let ring_bytes = 4.0 * self.ring as f64 * self.frame_words as f64;
        let digit_bytes = ring_bytes + (4 * (1 + planes) * chunk(self.shape.vector) * self.shape.vector) as f64;
        let primes = task.moduli.list.len();
        let (digits, passes, a_vector) = match self.limbs {
            Some(limbs) => {
                let terms = (program.moves().count() + planes) as f64 + limbs.shedding(program, &self.frame);
                (limbs.count, 1, LIMBS_IN_USE * 0.25 * terms)
            }
            None => {
                let sharing = SHARED_BYTES / (2.0 * digit_bytes + 5.0 * crossing as f64 * (times + 4096.0));
                (primes, primes.div_ceil((sharing as usize).max(1)), program.cost(self.shape))
            }
        };
        self.together = digits.div_ceil(passes);

        let cache = 1.0 + [4e4, 5e5, 2e6].iter().filter(|size| ring_bytes > **size).count() as f64 * 0.6;
        let a_time = (8.0 + self.blocks as f64 * a_vector * cache + 2.0 * crossing as f64) * digits as f64;
        let alone = strips * times * (a_time + painting * (height * passes) as f64) * 1e-9;
        let threads = task.threads_for(alone);
        self.pipeline = Pipeline { threads, height, length, crossing: crossing * self.together };

        let ends = task.plan.end_box().cells() as f64;
        let an_end = if self.limbs.is_some() {
            300e-9
        } else if program.ends_are_alike {
            0.0
        } else {
            80e-9
        };
        self.seconds = 30e-6 + alone * self.pipeline.speed(&self.frame) + an_end * ends * (planes * digits) as f64;
        let masks = ((program.tests.len() + 4) * length / 8 * self.blocks * self.shape.vector) as f64;
        let carries = self.limbs.map_or(0.0, |limbs| (length / limbs.period) as f64 * ring_bytes);
        self.bytes =
            self.pipeline.bytes(&self.frame) + threads as f64 * (digit_bytes * self.together as f64 + masks + carries);
    }

    pub fn run(&self, job: &Job<'_, '_>, primes: &[Modulus]) -> Result<(), Stop> {
        let (shape, length) = (self.shape, self.pipeline.length);
        let canvas = Canvas { frame: &self.frame, blocks: self.blocks, lanes: shape.lanes(), length, arch: shape.arch };
        let patterns = Patterns::new(&job.program.tests, canvas, &job.plan.region, job.budget)?;
        // No limb is ever reduced, so its modulus does not matter.
        let moduli = self.limbs.map_or_else(|| primes.to_vec(), |limbs| vec![Modulus::new(1); limbs.count]);
        for (pass, moduli) in moduli.chunks(self.together).enumerate() {
            let factors =
                moduli.iter().map(|&modulus| job.program.factors(shape, modulus)).collect::<Result<Vec<_>, _>>()?;
            let digit = |index: usize| {
                let mut amounts = Words::new(self.totals(self.planes.len()));
                if index == 0 || self.limbs.is_none() {
                    amounts[self.ones()..self.totals(0)]
                        .chunks_exact_mut(shape.amount)
                        .for_each(|one| shape.set(one, 1));
                }
                Digit {
                    place: pass * self.together + index,
                    modulus: moduli[index],
                    factors: factors[index].clone(),
                    amounts,
                }
            };
            self.pipeline.run(&self.frame, job.budget, || Strip {
                strips: self,
                job,
                painter: Painter::new(&patterns, shape.amount, job.budget),
                digits: (0..moduli.len()).map(digit).collect(),
                code: self.limbs.map_or_else(|| Code::modulo(primes[0], shape), |_| Code::unreduced()),
                carries: self.limbs.map(|limbs| Carries::new(limbs, length, self.frame.delay * self.frame_words)),
                active: 0,
            })?;
        }
        Ok(())
    }

    /// After the ring come a chunk of ones, and a chunk of totals for each plane.
    pub fn ones(&self) -> usize {
        self.ring * self.frame_words
    }

    pub fn totals(&self, plane: usize) -> usize {
        self.ones() + (1 + plane) * chunk(self.shape.vector) * self.shape.vector
    }
}
