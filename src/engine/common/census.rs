//! Shows that a plan has more states than fit the memory, without listing them.
//!
//! Two walks each keep a random sample of every layer. If samples of `a` and `b` states are drawn alike from `n`, they
//! are expected to share at least `a * b / n`, however unevenly they are drawn. So where they share next to none, `n` is
//! large (capture and recapture). The samples are seeded, so the verdict is the same on every run.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::costs::{graph as cost, work};
use super::layers::{Layer, Layers};
use super::state_graph::{LowerBound, witnesses};
use crate::diagnostic::{Code, Diagnostic, Fallible, show_bytes};
use crate::engine::Collector;
use crate::host::Budget;
use crate::plan::{Order, Plan};

/// The shares of the states that fit which are looked for in turn. A plan that is merely large fails an early, cheap one.
const STAGES: [f64; 3] = [1.0 / 4096.0, 1.0 / 64.0, 1.0];
/// So many layers in a row must show it.
const LAYERS: u32 = 3;
/// Samples that are expected to share this many states hardly ever share none.
const MARGIN: f64 = 8.0;
const MOST_MEMORY: u64 = 1 << 30;

/// Fails if the states cannot fit. With a `level`, only those count whose bound on the objective is no higher.
pub(crate) fn refuse_if_too_many(plan: &Plan, level: Option<&[i64]>, budget: &Budget) -> Fallible<()> {
    let bytes = cost::STATE_BYTES + 8.0 * plan.state_width() as f64;
    // What the search already holds is some of these states.
    let room = budget.memory_left().saturating_add(budget.peak_memory()) as f64;
    let fitting = (room / bytes).min(f64::from(u32::MAX));
    let is_whole = plan.may_be_endless() || level.is_some();
    // A search that soon meets the limit needs no forecast of it.
    if fitting < cost::FEWEST_FOR_A_CENSUS
        || plan.region.cells() as f64 * plan.register_combinations() <= fitting
        || (is_whole && plan.goal.dominant.is_some())
    {
        return Ok(());
    }

    let mut layered = plan.clone();
    layered.goal.sums.clear();
    if matches!(plan.order, Order::Cyclic) {
        layered = layered.counting_moves();
    }

    let mut witness: Option<Layer> = None;
    for share in STAGES {
        // The last stage takes seconds, and the one before it has shown much already.
        if let Some(layer) = witness.as_ref().filter(|_| share == 1.0) {
            let message = format!("this may never finish: samples show more than {:.0e} states", STAGES[1] * fitting);
            budget.warn(witnesses::at_widest_part(Diagnostic::new(Code::LongRun, message), plan, &layer.states));
        }
        let portion = budget.portion(work(cost::LONGEST_CENSUS * share.sqrt()), MOST_MEMORY);
        witness = wide_layer(&layered, share * fitting, level, &portion).ok().flatten();
        if witness.is_none() {
            return budget.spend(0);
        }
    }

    let limit = show_bytes(room);
    let message = format!(
        "this puzzle is too large: samples show more than {fitting:.0e} states, and the memory limit leaves {limit}"
    );
    let error = Diagnostic::new(Code::Memory, message);
    Err(witness.iter().fold(error, |error, layer| witnesses::with_widest_part(error, plan, &layer.states)))
}

/// A sample of a layer that has more than `states` states, if there is such a layer.
fn wide_layer(plan: &Plan, states: f64, level: Option<&[i64]>, budget: &Budget) -> Fallible<Option<Layer>> {
    let (sample, mut collector) = ((MARGIN * states / 2.0).sqrt(), Collector::new(plan, None, budget));
    let bound = level.map(|level| (LowerBound::new(plan), level));
    let mut offered = level.unwrap_or_default().to_vec();
    let mut walks = [Layers::new(plan, budget), Layers::new(plan, budget)];
    walks.iter_mut().try_for_each(|walk| walk.start(&mut collector))?;

    let (mut random, mut in_a_row) = (Pcg64Mcg::seed_from_u64(1), 0);
    while let Some(lowest) = walks.iter().filter_map(|walk| walk.waiting.keys().next().copied()).min() {
        let layers = walks.each_mut().map(|walk| walk.waiting.remove(&lowest));
        let members = layers.each_ref().map(|layer| {
            let Some(layer) = layer else { return Vec::new() };
            let counts = |number: &u32| {
                bound.as_ref().is_none_or(|(bound, level)| {
                    let costs = layer.costs(*number, plan.costs());
                    bound.write(&mut collector.walker, layer.states.get(*number), costs, &mut offered)
                        && offered[..] <= **level
                })
            };
            (0..layer.states.len() as u32).filter(counts).collect::<Vec<_>>()
        });

        let pairs = members[0].len() as f64 * members[1].len() as f64;
        if let [Some(first), Some(second)] = &layers {
            let is_shared = |number: &&u32| second.states.find(first.states.get(**number)).is_some();
            let is_wide = pairs > states * MARGIN
                && pairs > states * (MARGIN + 2.0 * members[0].iter().filter(is_shared).count() as f64);
            in_a_row = if is_wide { in_a_row + 1 } else { 0 };
        }
        if in_a_row == LAYERS {
            return Ok(layers.into_iter().flatten().next());
        }

        for ((walk, layer), members) in walks.iter_mut().zip(layers).zip(members) {
            let Some(layer) = layer else { continue };
            let chance = sample / members.len() as f64;
            let drawn = members.into_iter().filter(|_| random.random::<f64>() < chance);
            walk.leave(layer, drawn, &mut collector, |_, _, _, _| Ok(()))?;
        }
    }
    Ok(None)
}
