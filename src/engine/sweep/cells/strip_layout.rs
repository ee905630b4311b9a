//! Planes for moves that cannot loop: a lane is a row of a strip, and works its way along it.
//!
//! Row `lane * blocks + block` is in that lane of that vector. The rows above a vector's rows are then simply the
//! vector before it, and only the first vectors need a halo: the last ones, moved up a lane.

use rustc_hash::FxHashSet;

use super::PlaneSweep;
use super::code::{Code, chunk};
use super::limbs::{Carries, Limbs};
use super::mask_sources::MaskSources;
use super::masks::{TileMasks, TileShape};
use super::program::Program;
use super::strip_worker::{Digit, StripWorker};
use crate::engine::common::costs::{sweep as cost, work};
use crate::engine::common::job::Stop;
use crate::engine::sweep::Task;
use crate::engine::sweep::lanes::{AlignedWords, VectorShape};
use crate::engine::sweep::lookup::crosses_a_layer;
use crate::engine::sweep::pipeline::Pipeline;
use crate::engine::sweep::wavefront::Wavefront;
use crate::number::Modulus;

/// The primes that share a tile's masks may take so much memory between them.
const SHARED_BYTES: f64 = 8e6;
/// The sizes of a core's caches in bytes, roughly.
const CACHE_SIZES: [f64; 3] = [4e4, 5e5, 2e6];

pub(super) struct StripLayout {
    pub wavefront: Wavefront,
    pub shape: VectorShape,
    /// The vectors that one plane has at one time.
    pub blocks: usize,
    /// Each plane has how many rows down it is read, and where its first vector is in a frame.
    pub planes: Vec<(usize, usize)>,
    /// The words of a frame, which holds all planes at one time.
    pub frame_words: usize,
    /// The frames that are kept, a power of two.
    pub ring: usize,
    pub limbs: Option<Limbs>,
    /// How many primes or limbs go through the grid together.
    pub together: usize,
    pub pipeline: Pipeline,
    /// The work of one time, for one digit.
    pub time_work: u64,
    pub seconds: f64,
    pub bytes: f64,
}

impl StripLayout {
    /// The quickest layout over all wavefronts. With `limbs`, counts are exact at once and not modulo the task's
    /// primes.
    pub fn cheapest(task: &Task<'_>, program: &Program, shape: VectorShape, limbs: bool) -> Option<Self> {
        // A plane that reads another on its own cell comes after it anyway.
        let own_moves = program.moves().filter(|term| !term.shared);
        let offsets = Vec::from_iter(own_moves.map(|term| &term.offset[..]).collect::<FxHashSet<_>>());
        let wavefronts = Wavefront::all(&task.plan, &offsets);
        let masking = wavefronts.first().map(|wavefront| MaskSources::cost(&program.tests, wavefront.axes))?;

        let mut layouts = Vec::new();
        for wavefront in wavefronts {
            let crosses = crosses_a_layer(program.tests.iter().map(|test| &test.expr), wavefront.along());
            let masking = masking + if crosses { cost::MASK_ACROSS_ROWS * program.tests.len() as f64 } else { 0.0 };
            let limbs = if limbs { Some(Limbs::new(program, &wavefront, 31 * task.primes().len())?) } else { None };
            for blocks in [1, 2].map(|chunks| chunks * chunk(shape.vector_words)) {
                let mut strips = Self::new(program, shape, wavefront.clone(), blocks, limbs);
                strips.price(task, program, masking);
                layouts.push(strips);
            }
        }
        layouts.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    }

    fn new(program: &Program, shape: VectorShape, wavefront: Wavefront, blocks: usize, limbs: Option<Limbs>) -> Self {
        let mut planes = vec![(0, 0); program.planes.len()];
        for term in program.moves() {
            let halo = &mut planes[term.source.unwrap_or(0)].0;
            *halo = wavefront.lag(&term.offset).0.max(*halo);
        }

        let mut frame_words = 0_usize;
        for (halo, first) in &mut planes {
            *first = frame_words.saturating_add(*halo * shape.vector_words);
            frame_words = first.saturating_add(blocks * shape.vector_words);
        }

        let length = if program.tests.len() > 64 || limbs.is_some() { 128 } else { 512 };
        let pipeline = Pipeline { threads: 1, height: blocks * shape.lanes(), length, crossing: 0 };
        let ring = (wavefront.delay + 1).next_power_of_two();
        Self {
            wavefront,
            shape,
            blocks,
            planes,
            frame_words,
            ring,
            limbs,
            together: 1,
            pipeline,
            time_work: 0,
            seconds: 0.0,
            bytes: 0.0,
        }
    }

    /// Shares out digits and threads, and estimates time and memory. `masking` is the seconds that a cell's masks
    /// take.
    fn price(&mut self, task: &Task<'_>, program: &Program, masking: f64) {
        let (Pipeline { height, length, .. }, planes) = (self.pipeline, self.planes.len());
        let (strips, times) = self.wavefront.extent(height);
        let crossing = self.planes.iter().map(|(halo, _)| halo).sum::<usize>().saturating_mul(self.shape.amount_words);
        let ring_bytes = 4.0 * self.ring as f64 * self.frame_words as f64;
        let digit_bytes =
            ring_bytes + (4 * (1 + planes) * chunk(self.shape.vector_words) * self.shape.vector_words) as f64;

        let primes = task.primes().len();
        let (digits, passes, per_vector) = match self.limbs {
            Some(limbs) => {
                let terms = (program.moves().count() + planes) as f64 + limbs.carry_cost(program, &self.wavefront);
                (limbs.count, 1, cost::LIMBS_IN_USE_FACTOR * cost::LIMB_TERM * terms)
            }
            None => {
                let sharing = SHARED_BYTES / (2.0 * digit_bytes + 5.0 * crossing as f64 * (times + 4096.0));
                (primes, primes.div_ceil((sharing as usize).max(1)), program.cost(self.shape))
            }
        };
        self.together = digits.div_ceil(passes);

        let cache = 1.0 + CACHE_SIZES.iter().filter(|size| ring_bytes > **size).count() as f64 * cost::CACHE_FACTOR;
        let per_time =
            cost::STRIP_TIME + self.blocks as f64 * per_vector * cache + cost::STRIP_HALO_WORD * crossing as f64;
        self.time_work = work(per_time);
        let alone = strips * times * (per_time * digits as f64 + masking * (height * passes) as f64);
        let threads = task.threads_for(alone);
        self.pipeline = Pipeline { threads, height, length, crossing: crossing.saturating_mul(self.together) };

        let ends = task.plan.end_box().cells() as f64;
        let per_end = if self.limbs.is_some() {
            cost::LIMBS_IN_USE_FACTOR * cost::END_LIMB
        } else if program.ends_are_alike {
            0.0
        } else {
            cost::END_RESIDUE
        };
        self.seconds = cost::CELLS_SETUP
            + alone * self.pipeline.speed(&self.wavefront)
            + per_end * ends * (planes * digits) as f64;

        let masks = ((program.tests.len() + 4) * length / 8 * self.blocks * self.shape.vector_words) as f64;
        let carries = self.limbs.map_or(0.0, |limbs| (length / limbs.period) as f64 * ring_bytes);
        self.bytes = self.pipeline.bytes(&self.wavefront)
            + threads as f64 * (digit_bytes * self.together as f64 + masks + carries);
    }

    pub fn run(&self, sweep: &PlaneSweep<'_, '_>, primes: &[Modulus]) -> Result<(), Stop> {
        let (shape, length) = (self.shape, self.pipeline.length);
        let tile_shape = TileShape {
            wavefront: &self.wavefront,
            blocks: self.blocks,
            lanes: shape.lanes(),
            length,
            #[cfg(target_arch = "x86_64")]
            arch: shape.arch,
        };
        let sources = MaskSources::new(&sweep.program.tests, tile_shape, &sweep.plan.region, sweep.budget)?;

        // No limb is ever reduced, so its modulus does not matter.
        let moduli = self.limbs.map_or_else(|| primes.to_vec(), |limbs| vec![Modulus::new(1); limbs.count]);
        for (pass, moduli) in moduli.chunks(self.together).enumerate() {
            let factors =
                moduli.iter().map(|&modulus| sweep.program.factors(shape, modulus)).collect::<Result<Vec<_>, _>>()?;
            let digit = |index: usize| {
                let mut amounts = AlignedWords::new(self.totals(self.planes.len()));
                if index == 0 || self.limbs.is_none() {
                    amounts[self.ones()..self.totals(0)]
                        .chunks_exact_mut(shape.amount_words)
                        .for_each(|one| shape.set(one, 1));
                }
                Digit {
                    place: pass * self.together + index,
                    modulus: moduli[index],
                    factors: factors[index].clone(),
                    amounts,
                    is_empty: true,
                }
            };

            self.pipeline.run(&self.wavefront, sweep.budget, || StripWorker {
                layout: self,
                sweep,
                tile_masks: TileMasks::new(&sources, shape.amount_words, sweep.budget),
                digits: (0..moduli.len()).map(digit).collect(),
                code: self.limbs.map_or_else(|| Code::modulo(primes[0], shape), |_| Code::unreduced()),
                carries: self.limbs.map(|limbs| Carries::new(limbs, length, self.wavefront.delay * self.frame_words)),
            })?;
        }
        Ok(())
    }

    /// Where the chunk of ones is, just after the ring.
    pub fn ones(&self) -> usize {
        self.ring * self.frame_words
    }

    /// Where a plane's chunk of totals is, after the ones.
    pub fn totals(&self, plane: usize) -> usize {
        self.ones() + (1 + plane) * chunk(self.shape.vector_words) * self.shape.vector_words
    }
}
