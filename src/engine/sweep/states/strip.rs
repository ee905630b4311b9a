//! Works through a strip of rows. The cells of one time do not depend on each other, so their additions overlap.

use pulp::Simd;

use super::super::super::job::Stop;
use super::super::finish::{Finish, ends_are_alike, sum};
use super::super::frame::Tile;
use super::super::lanes::{Factor, Kernel, Lanes, Words};
use super::super::pipeline::Worker;
use super::super::rule_may_fail;
use super::Layout;
use super::classes::Classes;
use super::terms::{Rows, Term, Terms};
use crate::diagnostic::Budget;
use crate::expr::{Expr, Region};
use crate::number::Modulus;
use crate::plan::{Automaton, Plan};

/// The sweep modulo one prime.
pub(super) struct Job<'a, 'b> {
    pub plan: &'a Plan,
    pub automaton: &'a Automaton,
    pub terms: &'a Terms,
    pub layout: &'a Layout,
    pub factors: Vec<Option<Factor>>,
    pub prime: usize,
    pub modulus: Modulus,
    pub finish: &'a Finish<'b>,
}

/// A table, and where it reads.
struct Entrance<'a> {
    rows: &'a Rows,
    classes: usize,
    factor: Option<Factor>,
    /// The rows and times back, or `None` for a start.
    lag: Option<(usize, usize)>,
}

pub(super) struct Strip<'a, 'b> {
    job: &'a Job<'a, 'b>,
    budget: &'a Budget,
    /// The first is the test of the end cells.
    classes: Vec<Classes>,
    entrances: Vec<Entrance<'a>>,
    /// A vector of margin, a frame for each recent time, a vector that starts with a 1, and a margin again.
    amounts: Words,
    /// For each state, what has reached end cells that are alike.
    totals: Option<Vec<u64>>,
}

impl<'a, 'b> Strip<'a, 'b> {
    pub fn new(job: &'a Job<'a, 'b>, budget: &'a Budget) -> Self {
        let (Layout { frame, pipeline, shape, .. }, automaton) = (job.layout, job.automaton);
        let mut classes: Vec<Classes> = Vec::new();
        let mut classes_of = |expr: &Expr, region: &Region| {
            classes.iter().position(|known| known.expr == *expr && known.region == *region).unwrap_or_else(|| {
                classes.push(Classes::new(expr, region, pipeline.height, pipeline.length, budget));
                classes.len() - 1
            })
        };
        classes_of(&job.plan.end, &job.plan.ends.intersection(&job.plan.region));
        let tables = automaton.starts.iter().chain(&automaton.moves).zip(&job.terms.tables).enumerate();
        let entrances = tables.map(|(index, (table, rows))| Entrance {
            rows,
            classes: classes_of(&table.class, &table.landing.region),
            factor: job.factors[index],
            lag: (index >= automaton.starts.len()).then(|| frame.lag(&table.landing.offset)),
        });
        let entrances = entrances.collect();
        let ring = (frame.delay + 1) * job.layout.frame_words();
        let mut amounts = Words::new(ring + 3 * shape.vector);
        shape.set(&mut amounts[shape.vector + ring..], 1);
        let totals = ends_are_alike(job.plan).then(|| vec![0; automaton.states()]);
        Self { job, budget, classes, entrances, amounts, totals }
    }

    /// Hands in what is on the end cells of one time.
    fn hand_in(&mut self, tile: &Tile, time: i64) -> Result<(), Stop> {
        let Job { layout, automaton, finish, prime, modulus, .. } = *self.job;
        let (frame, shape, ends) = (&layout.frame, layout.shape, &self.classes[0]);
        let first = shape.vector + time as usize % (frame.delay + 1) * layout.frame_words() + frame.halo * layout.cell;
        let is_end = |row: &usize| ends.values[row * ends.stride + (time - tile.times.start) as usize] != 0;
        for row in (0..layout.pipeline.height).filter(is_end) {
            let words = &self.amounts[first + row * layout.cell..][..automaton.states() * shape.amount];
            let amounts = words.chunks_exact(shape.amount).map(|words| shape.get(words));
            if let Some(totals) = &mut self.totals {
                totals.iter_mut().zip(amounts).for_each(|(total, amount)| *total = sum(*total, amount, modulus.get()));
                continue;
            }
            let cell = frame.cell(tile.rows.start + row as i64, time);
            for (state, amount) in amounts.enumerate() {
                finish.add_in_state(prime, &cell[..frame.axes], 0, automaton.registers(state), amount)?;
            }
        }
        Ok(())
    }
}

impl Worker for Strip<'_, '_> {
    fn begin_strip(&mut self) {
        let ring = self.amounts.len() - 2 * self.job.layout.shape.vector;
        self.amounts[..ring].fill(0);
    }

    fn run_tile(&mut self, tile: &Tile, above: &[u32], below: &mut [u32]) -> Result<(), Stop> {
        let job = self.job;
        self.classes.iter_mut().try_for_each(|classes| classes.read(&job.layout.frame, tile))?;
        for Entrance { rows, classes, .. } in self.entrances.iter().filter(|entrance| !entrance.rows.risky.is_empty()) {
            let Classes { values, present, .. } = &self.classes[*classes];
            if *present && values.iter().any(|&class| rows.risky[class as usize]) {
                return Err(rule_may_fail());
            }
        }
        let (ending, large) = (self.classes[0].present, job.layout.frame_words() > 1 << 16);
        let mut time = tile.times.start;
        while time < tile.times.end {
            let times = time..if ending || large { time + 1 } else { tile.times.end };
            time = times.end;
            job.layout.shape.run(job.modulus, Times { strip: self, first: tile.times.start, times, above, below });
            if ending {
                self.hand_in(tile, time - 1)?;
            }
            if large {
                self.budget.check_time()?;
            }
        }
        for (state, total) in self.totals.iter_mut().flatten().enumerate().filter(|_| ending) {
            job.finish.add_in_state(
                job.prime,
                &job.plan.ends.low,
                0,
                job.automaton.registers(state),
                std::mem::take(total),
            )?;
        }
        Ok(())
    }
}

/// Some times of a tile.
struct Times<'s, 'a, 'b> {
    strip: &'s mut Strip<'a, 'b>,
    /// The tile's first time.
    first: i64,
    times: std::ops::Range<i64>,
    above: &'s [u32],
    below: &'s mut [u32],
}

impl Kernel for Times<'_, '_, '_> {
    #[inline(always)]
    fn run<S: Simd, const WIDE: bool>(self, lanes: Lanes<S, WIDE>) {
        let Strip { job, classes, entrances, amounts, .. } = self.strip;
        let (Layout { frame, pipeline, cell, .. }, masks, amounts) = (job.layout, &*job.terms.masks, &mut **amounts);
        let (cell, vector, ring, frame_words) = (*cell, S::U32_LANES, frame.delay + 1, job.layout.frame_words());
        let halo = frame.halo * cell;
        for time in self.times {
            let (now, crossed) = (time as usize % ring, time as usize % pipeline.length * halo);
            let first = vector + now * frame_words + halo;
            amounts[first - halo..first].copy_from_slice(&self.above[crossed..crossed + halo]);
            lanes.at_mut(amounts, first, pipeline.height * cell / vector).fill(lanes.zero());
            for entrance in entrances.iter().filter(|entrance| classes[entrance.classes].present) {
                // A term's source counts from one vector before the cell.
                let (mut source, source_step) = match entrance.lag {
                    Some((rows, back)) => {
                        ((if back > now { now + ring } else { now } - back) * frame_words + halo - rows * cell, cell)
                    }
                    None => (ring * frame_words, 0),
                };
                let Classes { values, stride, .. } = &classes[entrance.classes];
                let (mut class, mut target) = ((time - self.first) as usize, first);
                for _ in 0..pipeline.height {
                    for term in entrance.rows.of(values[class]) {
                        let &Term { target: to, source: from, mask } = term;
                        let mut moved = lanes.at(amounts, source + from as usize, 1)[0];
                        moved = lanes.simd.and_u32s(moved, lanes.at(masks, mask as usize, 1)[0]);
                        if let Some(factor) = entrance.factor {
                            moved = lanes.scale(moved, factor);
                        }
                        let held = &mut lanes.at_mut(amounts, target + to as usize, 1)[0];
                        *held = lanes.add(*held, moved);
                    }
                    (class, source, target) = (class + stride, source + source_step, target + cell);
                }
            }
            let end = vector + (now + 1) * frame_words;
            self.below[crossed..crossed + halo].copy_from_slice(&amounts[end - halo..end]);
        }
    }
}
