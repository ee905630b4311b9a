//! Planes for moves that cannot loop: a lane is a row of a strip, and works its way along it.
//!
//! Row `lane * blocks + block` is in that lane of that vector. The rows above a vector's rows are then simply the
//! vector before it, and only the first vectors need a halo: the last ones, moved up a lane.

use pulp::Simd;

use super::super::super::job::Stop;
use super::super::Task;
use super::super::frame::{Frame, Tile};
use super::super::lanes::{Factor, Kernel, Lanes, Shape, Words};
use super::super::lookup::crosses_a_layer;
use super::super::pipeline::{Pipeline, Worker};
use super::Job;
use super::code::{CHUNK, Code, Cursor, Mask, Place};
use super::masks::{Canvas, Painter, Patterns};
use super::program::{Program, Term};
use crate::number::Modulus;

/// The primes that share a tile's masks may take so much memory between them.
const SHARED_BYTES: f64 = 8e6;

pub(super) struct Strips {
    frame: Frame,
    blocks: usize,
    /// For each plane: how many rows down it is read, and where its first vector is in a frame.
    planes: Vec<(usize, usize)>,
    frame_words: usize,
    ring: usize,
    /// How many primes go through the grid together.
    together: usize,
    pipeline: Pipeline,
    pub seconds: f64,
    pub bytes: f64,
}

impl Strips {
    pub fn cheapest(task: &Task<'_>, program: &Program, shape: Shape) -> Option<Self> {
        let mut offsets: Vec<&[i64]> = program.moves().map(|term| &term.offset[..]).collect();
        offsets.sort_unstable();
        offsets.dedup();
        let frames = Frame::all(&task.plan, &offsets);
        let painting = frames.first().map(|frame| Patterns::cost(&program.tests, frame.axes))?;
        let layouts = frames.iter().flat_map(|frame| {
            let crosses = crosses_a_layer(program.tests.iter().map(|test| &test.expr), frame.along());
            let painting = painting + if crosses { 2.0 * program.tests.len() as f64 } else { 0.0 };
            [CHUNK, 2 * CHUNK].map(|blocks| Self::new(task, program, shape, frame.clone(), blocks, painting))
        });
        layouts.min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    }

    /// `painting` is the nanoseconds that a cell's masks take.
    fn new(task: &Task<'_>, program: &Program, shape: Shape, frame: Frame, blocks: usize, painting: f64) -> Self {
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
        let halos: usize = planes.iter().map(|(halo, _)| halo).sum();
        let (height, ring, primes) =
            (blocks * shape.lanes(), (frame.delay + 1).next_power_of_two(), task.moduli.list.len());
        let (strips, times) = frame.extent(height);

        let ring_bytes = 4.0 * (ring as f64 * frame_words as f64 + ((1 + planes.len()) * CHUNK * shape.vector) as f64);
        let bytes_a_prime = 2.0 * ring_bytes + 5.0 * (halos * shape.amount) as f64 * (times + 4096.0);
        let passes = primes.div_ceil(((SHARED_BYTES / bytes_a_prime) as usize).max(1));
        let together = primes.div_ceil(passes);
        let cache = if ring_bytes > 1e6 {
            3.0
        } else if ring_bytes > 4e4 {
            1.5
        } else {
            1.0
        };
        let a_time = (6.0 + blocks as f64 * program.cost(shape) * cache + 2.0 * halos as f64) * primes as f64;
        let alone = strips * times * (a_time + painting * (height * passes) as f64) * 1e-9;
        let (threads, length) = (task.threads_for(alone), if program.tests.len() > 64 { 128 } else { 512 });
        let pipeline = Pipeline { threads, height, length, crossing: halos * shape.amount * together };

        let ends = task.plan.ends.intersection(&task.plan.region).cells() as f64;
        let handing_in = if program.ends_are_alike { 0.0 } else { 80e-9 * ends * (planes.len() * primes) as f64 };
        let seconds = 30e-6 + alone * pipeline.speed(&frame) + handing_in;
        let masks = ((program.tests.len() + 4) * length / 8 * blocks * shape.vector) as f64;
        let bytes = pipeline.bytes(&frame) + threads as f64 * (ring_bytes * together as f64 + masks);
        Self { frame, blocks, planes, frame_words, ring, together, pipeline, seconds, bytes }
    }

    pub fn run(&self, job: &Job<'_, '_>, moduli: &[Modulus]) -> Result<(), Stop> {
        let (shape, length) = (job.shape, self.pipeline.length);
        let canvas = Canvas { frame: &self.frame, blocks: self.blocks, lanes: shape.lanes(), length, arch: shape.arch };
        let patterns = Patterns::new(&job.program.tests, canvas, &job.plan.region, job.budget)?;
        for (pass, moduli) in moduli.chunks(self.together).enumerate() {
            let factors =
                moduli.iter().map(|&modulus| job.program.factors(shape, modulus)).collect::<Result<Vec<_>, _>>()?;
            self.pipeline.run(&self.frame, job.budget, || {
                let prime = |(place, (&modulus, factors))| {
                    let mut amounts = Words::new(self.totals(shape, self.planes.len()));
                    let ones = &mut amounts[self.ones()..][..CHUNK * shape.vector];
                    ones.chunks_exact_mut(shape.amount).for_each(|one| shape.set(one, 1));
                    Prime { place: pass * self.together + place, modulus, factors: Vec::clone(factors), amounts }
                };
                Strip {
                    strips: self,
                    job,
                    painter: Painter::new(&patterns, shape.amount, job.budget),
                    primes: moduli.iter().zip(&factors).enumerate().map(prime).collect(),
                    code: Code::default(),
                }
            })?;
        }
        Ok(())
    }

    /// After the ring come a chunk of ones, and a chunk of totals for each plane.
    fn ones(&self) -> usize {
        self.ring * self.frame_words
    }

    fn totals(&self, shape: Shape, plane: usize) -> usize {
        self.ones() + (1 + plane) * CHUNK * shape.vector
    }
}

struct Prime {
    place: usize,
    modulus: Modulus,
    factors: Vec<Factor>,
    amounts: Words,
}

struct Strip<'a, 'b> {
    strips: &'a Strips,
    job: &'a Job<'a, 'b>,
    painter: Painter<'a>,
    primes: Vec<Prime>,
    code: Code,
}

impl Worker for Strip<'_, '_> {
    fn begin_strip(&mut self) {
        self.primes.iter_mut().for_each(|prime| prime.amounts[..self.strips.ones()].fill(0));
    }

    fn run_tile(&mut self, tile: &Tile, above: &[u32], below: &mut [u32]) -> Result<(), Stop> {
        let Self { strips, job, painter, primes, code } = self;
        let (shape, program) = (job.shape, job.program);
        painter.paint(tile)?;
        let source = |term: &Term| {
            let (rows, back) = strips.frame.lag(&term.offset);
            let ring = |plane: usize| Place::Ring { back, word: strips.planes[plane].1 - rows * shape.vector };
            (
                term.source.map_or(Place::Fixed(strips.ones()), ring),
                term.test.map_or(Mask::Always, |test| painter.masks[test]),
            )
        };
        let end = painter.masks[program.end];
        code.clear();
        for (index, (plane, &(_, word))) in program.planes.iter().zip(&strips.planes).enumerate() {
            code.plane(plane, painter.masks[plane.test], Place::Ring { back: 0, word }, source);
            if end != Mask::Never && program.ends_are_alike {
                code.total(Place::Ring { back: 0, word }, end, strips.totals(shape, index));
            }
        }

        let one_by_one = end != Mask::Never && !program.ends_are_alike;
        let share = above.len() / strips.together;
        for (index, prime) in primes.iter_mut().enumerate() {
            let mut time = tile.times.start;
            while time < tile.times.end {
                let times = time as usize..if one_by_one { time + 1 } else { tile.times.end } as usize;
                let (above, below) = (&above[index * share..][..share], &mut below[index * share..][..share]);
                time = times.end as i64;
                shape.run(prime.modulus, Times { strips, code, prime, masks: &painter.words, times, above, below });
                if one_by_one {
                    hand_in_cells(strips, job, painter, prime, tile, time - 1)?;
                }
            }
            for plane in (0..strips.planes.len()).filter(|_| end != Mask::Never && program.ends_are_alike) {
                let totals = &mut prime.amounts[strips.totals(shape, plane)..][..CHUNK * shape.vector];
                job.hand_in_total(prime.place, prime.modulus.get(), 0, plane, totals)?;
            }
            if index % 8 == 7 {
                job.budget.check_time()?;
            }
        }
        Ok(())
    }
}

/// Hands in what is on the end cells of one time.
fn hand_in_cells(
    strips: &Strips,
    job: &Job<'_, '_>,
    painter: &Painter<'_>,
    prime: &Prime,
    tile: &Tile,
    time: i64,
) -> Result<(), Stop> {
    let (shape, frame) = (job.shape, (time as usize & (strips.ring - 1)) * strips.frame_words);
    for row in (0..strips.pipeline.height).filter(|&row| painter.holds(job.program.end, row, time)) {
        let cell = strips.frame.cell(tile.rows.start + row as i64, time);
        let within = row % strips.blocks * shape.vector + row / strips.blocks * shape.amount;
        for (plane, (_, first)) in strips.planes.iter().enumerate() {
            job.hand_in(
                prime.place,
                &cell[..strips.frame.axes],
                0,
                plane,
                shape.get(&prime.amounts[frame + first + within..]),
            )?;
        }
    }
    Ok(())
}

/// Some times of a tile, modulo one prime.
struct Times<'a> {
    strips: &'a Strips,
    code: &'a Code,
    prime: &'a mut Prime,
    masks: &'a [u32],
    times: std::ops::Range<usize>,
    above: &'a [u32],
    below: &'a mut [u32],
}

impl Kernel for Times<'_> {
    #[inline(always)]
    fn run<S: Simd, const WIDE: bool>(self, lanes: Lanes<S, WIDE>) {
        let Self { strips, code, prime, masks, times, above, below } = self;
        let (vector, amount, length) = (S::U32_LANES, Lanes::<S, WIDE>::AMOUNT, strips.pipeline.length);
        let (ring, frame, plane_words) = (strips.ring - 1, strips.frame_words, strips.blocks * vector);
        let (amounts, factors, crossing) = (&mut *prime.amounts, &prime.factors[..], above.len() / length);
        for time in times {
            let within = time & (length - 1);
            let (masks, bit) = (&masks[within / 32 * plane_words..], 1 << (within % 32));
            let mut word = 0;
            while word < plane_words {
                code.run(lanes, amounts, &masks[word..], factors, Cursor { time, ring, frame, word, bit });
                word += CHUNK * vector;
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
        }
    }
}
