//! One thread's way along a strip of cells.

use super::Layout;
use super::classes::Classes;
use super::terms::Terms;
use super::times::Times;
use crate::engine::common::job::Stop;
use crate::engine::sweep::finish::{Finish, ends_are_alike, sum};
use crate::engine::sweep::frame::Tile;
use crate::engine::sweep::lanes::{Factor, Words};
use crate::engine::sweep::pipeline::Worker;
use crate::engine::sweep::rule_may_fail;
use crate::expr::{Expr, Region};
use crate::host::Budget;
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

/// Where a table reads.
#[derive(Clone, Copy)]
pub(super) struct Entrance {
    pub classes: usize,
    pub factor: Option<Factor>,
    /// The rows and times back, or `None` for a start.
    pub lag: Option<(usize, usize)>,
}

pub(super) struct Strip<'a, 'b> {
    job: &'a Job<'a, 'b>,
    budget: &'a Budget,
    /// The first is the test of the end cells.
    classes: Vec<Classes>,
    entrances: Vec<Entrance>,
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
        classes_of(&job.plan.end, &job.plan.end_box());
        let tables = super::tables(automaton).into_iter().enumerate();
        let entrances = tables.map(|(index, table)| Entrance {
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
        let is_end = |row: &usize| ends.at_time((time - tile.times.start) as usize, layout.pipeline.height)[*row] != 0;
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
        for (rest, entrance) in job.terms.rests.iter().zip(&self.entrances).filter(|(rest, _)| !rest.risky.is_empty()) {
            if self.classes[entrance.classes].values.iter().any(|&class| rest.risky[class as usize]) {
                return Err(rule_may_fail());
            }
        }
        let (ending, large) = (self.classes[0].present, job.layout.frame_words() > 1 << 16);
        let mut time = tile.times.start;
        while time < tile.times.end {
            let times = time..if ending || large { time + 1 } else { tile.times.end };
            time = times.end;
            let (classes, entrances, amounts, first) =
                (&self.classes, &self.entrances, &mut *self.amounts, tile.times.start);
            job.layout.shape.run(job.modulus, Times { job, classes, entrances, amounts, first, times, above, below });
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
