//! The kernel that takes any rules: it evaluates them in batches, on the reached states of one level at a time.
//!
//! A level is a number of moves under a `length`, and else a value of the order that every move raises.

mod ends;
mod moves;
mod numbering;
mod starts;
mod store;

use super::collectors::{Collectors, Digits};
use super::{Offer, Task, counted, rule_may_fail};
use crate::engine::common::costs::{sweep as cost, work};
use crate::engine::common::job::{Stop, is_addressable};
use crate::engine::common::residues::Moduli;
use crate::expr::{Batch, Op, vectors};
use crate::host::Budget;
use crate::plan::{Move, Plan, without_loops};
use ends::Ends;
use moves::MoveBatch;
use numbering::Numbering;
use starts::Starts;
use store::{StateBatch, Store};

/// The most places that are searched for reached states at one go.
const MAX_SCAN: usize = 1 << 16;

pub(super) fn offer(task: &Task<'_>) -> Result<Offer, Stop> {
    let (plan, budget) = (&*task.plan, task.budget);
    let moves = without_loops(plan, budget)?;
    let numbering = Numbering::new(plan, &moves)?;
    // Its primes have 62 bits, so it needs half as many as the vector kernels.
    let primes = task.moduli.list.len().div_ceil(2);

    let longest_side = (0..plan.axes()).map(|axis| plan.region.side(axis)).max().unwrap_or(1) as f64;
    let tries: f64 = moves.iter().map(|rule| if rule.slide { 1.0 + longest_side / 4.0 } else { 1.0 }).sum();
    let levels = numbering.levels as f64;
    let states = plan.region.cells() as f64 * numbering.per_cell as f64 * if numbering.timed { levels } else { 1.0 };
    let per_state = cost::GENERAL_STATE + tries * move_cost(primes, plan.costs());
    let per_level = cost::GENERAL_BATCH * (tries + 2.0) + cost::GENERAL_PLACE * numbering.level_size as f64;
    let starts = plan.start_box().cells() as f64 * plan.starts_per_cell();
    let seconds = cost::GENERAL_SETUP + states * per_state + levels * per_level + cost::GENERAL_START * starts;
    let bytes = Store::bytes(&numbering, primes, plan.costs());
    let method = format!("evaluates the rules in batches, on at most {}", counted(states, "state"));

    let run = move |task: &Task<'_>| {
        let (plan, budget) = (&*task.plan, task.budget);
        let moduli = Moduli::new(task.original, 62, task.path_bits, budget)?;
        Collectors::tally(plan, Digits::Residues(&moduli), budget, |collectors| {
            sweep(plan, &moves, &numbering, &moduli, collectors, budget)
        })
    };
    Ok(Offer { kernel: "general", seconds, bytes, method, run: Box::new(run) })
}

/// The seconds of trying one move from one state.
fn move_cost(primes: usize, costs: usize) -> f64 {
    cost::GENERAL_MOVE + cost::GENERAL_RESIDUE * primes as f64 + cost::GENERAL_COST * costs as f64
}

/// Takes the reached states out of each level in turn, collects those that count, and makes the moves from the rest.
fn sweep(
    plan: &Plan,
    moves: &[Move],
    numbering: &Numbering,
    moduli: &Moduli,
    collectors: &Collectors<'_>,
    budget: &Budget,
) -> Result<(), Stop> {
    let (mut batches, blocked, _rules) = MoveBatch::all(plan, moves, numbering, moduli.list.len(), budget)?;
    let bytes = Store::bytes(numbering, moduli.list.len(), plan.costs());
    let _window = budget.reserve(bytes as u64, "the sweep's window")?;
    if !is_addressable(bytes) {
        return Err(Stop::declined("its states have too many values for a dense table"));
    }
    let mut store =
        Store::new(numbering.live_levels * numbering.level_size, &moduli.list, plan.costs(), vectors(budget));
    let mut starts = Starts::new(plan, numbering, &moduli.list, budget)?;
    let mut decoder = Batch::new(&numbering.decoding(plan), budget);
    let mut ends = Ends::new(plan, &blocked, budget);
    let mut states = StateBatch::default();

    budget.begin("sweeping the grid", numbering.levels);
    let (mut idle, mut meter) = (0, budget.meter());
    for level in 0..numbering.levels {
        meter.advance(1, work(cost::GENERAL_BATCH))?;
        let first = (level % numbering.live_levels as u64) as usize * numbering.level_size;
        starts.enter(level, first, &mut store);
        let mut place = first;
        idle += 1;
        while place < first + numbering.level_size {
            let from = place;
            place = store.take(place..(first + numbering.level_size).min(place + MAX_SCAN), first, &mut states);
            let scanning = work(64.0 * cost::GENERAL_PLACE) * ((place - from) / 64) as u64;
            meter.advance(0, scanning + work(cost::GENERAL_STATE) * states.len() as u64)?;
            if states.len() == 0 {
                continue;
            }

            idle = 0;
            decoder.load(&Op::Register(0), &states.places);
            decoder.input(&Op::Steps).into_iter().for_each(|lanes| lanes[..states.len()].fill(level as i64));
            decoder.run(states.len());
            if (0..numbering.leaves.len()).any(|leaf| decoder.failed(leaf)) {
                return Err(rule_may_fail());
            }

            let kept = ends.visit(numbering, &decoder, &states, &store, collectors, &mut meter)?;
            if !numbering.timed || level + 1 < numbering.levels {
                for batch in &mut batches {
                    batch.follow(numbering, &decoder, kept, &states, first, &mut store, &mut meter)?;
                }
            }
        }

        // Once every level that is held is empty, and no start is left, nothing more can arrive.
        if idle >= numbering.live_levels && starts.have_all_entered() {
            break;
        }
    }
    ends.flush(collectors)
}
