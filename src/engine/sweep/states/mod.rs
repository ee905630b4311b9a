//! The kernel with vector lanes across the states of a cell.
//!
//! A move mostly shifts the states along, so a vector of them is a sum of a few masked vectors of the cell left. The
//! class of the cell says which.

mod classes;
mod strip;
mod terms;
mod times;

use std::sync::Arc;

use super::departures::check_departures;
use super::finish::{Digits, Finish, ends_are_alike};
use super::frame::Frame;
use super::lanes::{Factor, Shape};
use super::lookup::crosses_a_layer;
use super::pipeline::Pipeline;
use super::{MOST_WINDOW, Offer, SECONDS_AN_ENTRY, Task, counted};
use crate::engine::common::job::Stop;
use crate::engine::common::weights::residue_of;
use crate::expr::Value;
use crate::number::Modulus;
use crate::plan::{Automaton, Table};
use terms::Terms;

/// The bytes of the live cells that still fit the first cache.
const CACHED: usize = 28 << 10;

/// How the cells are laid out and cut up.
struct Layout {
    frame: Frame,
    pipeline: Pipeline,
    /// The words of one cell, a whole number of vectors.
    cell: usize,
    shape: Shape,
}

impl Layout {
    /// The words of the cells of one time, halo first.
    fn frame_words(&self) -> usize {
        (self.frame.halo + self.pipeline.height) * self.cell
    }
}

pub(super) fn offer(task: &Task<'_>, automaton: &Arc<Automaton>) -> Option<Offer> {
    let (plan, automaton) = (&*task.plan, automaton.clone());
    let (shape, primes) = (Shape::new(&task.moduli.list, task.budget), task.moduli.list.len() as f64);
    let offsets: Vec<&[i64]> = automaton.moves.iter().map(|table| &table.landing.offset[..]).collect();
    let frames = Frame::all(plan, &offsets);
    let cell = automaton.states().max(1).div_ceil(shape.lanes()) * shape.vector;
    let terms = frames.first().and_then(|_| {
        Terms::new(&tables(&automaton), automaton.starts.len(), cell / shape.vector, shape, task.budget)
    })?;

    let priced = frames.into_iter().map(|frame| {
        let ring = frame.delay + 1;
        let height = (CACHED / (4 * cell * ring)).clamp(16, 64).max(4 * frame.halo).min(frame.rows as usize);
        let crosses = crosses_a_layer(automaton.moves.iter().map(|table| &table.class), frame.along());
        let a_cell = if crosses { 4.0 } else { 1.0 } + terms.cost;
        let (strips, times) = frame.extent(height);
        let a_time =
            20.0 + 5.0 * terms.passes.len() as f64 + 0.05 * (frame.halo * cell) as f64 + a_cell * height as f64;
        let alone = primes * strips * times * a_time * 1e-9;
        let length = ((1 << 18) / (frame.halo * cell + 1)).clamp(16, 128);
        let pipeline =
            Pipeline { threads: task.threads_for(alone / primes), height, length, crossing: frame.halo * cell };
        (alone * pipeline.speed(&frame), Layout { frame, pipeline, cell, shape })
    });
    let (seconds, layout) = priced.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let ends = if ends_are_alike(plan) { 1.0 } else { plan.end_box().cells() as f64 };
    let seconds = seconds + primes * (20e-6 + 80e-9 * ends * automaton.states() as f64);
    let Pipeline { threads, height, length, .. } = layout.pipeline;
    let window =
        (layout.frame.delay + 1) as f64 * layout.frame_words() as f64 + ((offsets.len() + 2) * height * length) as f64;
    let bytes = layout.pipeline.bytes(&layout.frame) + 4.0 * threads as f64 * window;

    let (states, cells) = (counted(automaton.states() as f64, "state"), counted(plan.region.cells() as f64, "cell"));
    let method = format!("moves {states} through {cells}, {} states at a time", shape.lanes());
    let run = move |task: &Task<'_>| {
        let (plan, budget) = (&*task.plan, task.budget);
        check_departures(plan, &automaton, budget)?;
        let _window = budget.reserve(bytes as u64, "the sweep's window")?;
        Finish::tally(plan, Digits::Residues(&task.moduli), budget, |finish| {
            task.moduli.list.iter().enumerate().try_for_each(|(prime, &modulus)| {
                let factors = factors(&automaton, shape, modulus)?;
                let job = strip::Job {
                    plan,
                    automaton: &automaton,
                    terms: &terms,
                    layout: &layout,
                    factors,
                    prime,
                    modulus,
                    finish,
                };
                layout.pipeline.run(&layout.frame, budget, || strip::Strip::new(&job, budget))
            })
        })
    };
    (bytes < MOST_WINDOW).then(|| Offer { seconds, bytes, method, run: Box::new(run) })
}

/// Those of the starts, then those of the moves.
fn tables(automaton: &Automaton) -> Vec<&Table> {
    automaton.starts.iter().chain(&automaton.moves).collect()
}

/// For each table, its weight unless that is 1.
fn factors(automaton: &Automaton, shape: Shape, modulus: Modulus) -> Result<Vec<Option<Factor>>, Stop> {
    let factor = |weight| Ok(shape.factor(residue_of(weight, modulus)?, modulus));
    let weights = tables(automaton).into_iter().map(|table| &table.landing.weight);
    weights.map(|weight| (*weight != Value::Int(1)).then(|| factor(weight)).transpose()).collect()
}

/// The likely seconds for a plan whose automaton is too large to build just for a price.
pub(super) fn guess(task: &Task<'_>) -> Option<f64> {
    let plan = &*task.plan;
    let states = plan.register_combinations();
    let moves = plan.moves.len() as f64;
    let a_cell = 2.0 + moves * (2.0 + states / Shape::new(&task.moduli.list, task.budget).lanes() as f64);
    let seconds = plan.region.cells() as f64 * a_cell * task.moduli.list.len() as f64 * 1e-9;
    let fits = plan.axes() <= 2 && plan.length.is_none() && states * moves < super::MOST_ENTRIES as f64 / 8.0;
    fits.then(|| seconds / task.threads_for(seconds) as f64 + 16.0 * states * moves * SECONDS_AN_ENTRY)
}
