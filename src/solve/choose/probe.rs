//! Gives other engines a short try before a long run or a refusal, since an estimate can be far too high.
//!
//! Each try is bounded by counted work, so the same engine answers on any machine.

use super::Solved;
use super::offers::{GRAPH, SELF_AVOIDING, TABLE};
use crate::diagnostic::Fallible;
use crate::engine::common::costs::{chooser as cost, work};
use crate::engine::graph;
use crate::host::Budget;
use crate::plan::Plan;

/// A probe gets this share of the run that it may spare, so one that fails is hardly noticed.
const SHARE: f64 = 1.0 / 50.0;
/// The bytes that a probe for self-avoiding paths may take.
const MEMORY: u64 = 64 << 20;

/// Looks for an answer in a small part of the `seconds` that the `leader` expects. `fits` says whether it will be run.
pub(super) fn before(leader: &str, seconds: f64, fits: bool, plan: &Plan, budget: &Budget) -> Fallible<Option<Solved>> {
    let is_long = seconds > cost::LEAST_TO_PROBE;
    let share = (SHARE * seconds).min(cost::LONGEST_PROBE);
    match plan.history {
        Some(_) if is_long => with_self_avoiding(fits.then_some(leader), seconds, share, plan, budget),
        None if leader != GRAPH && (is_long || !fits) => with_graph(share.max(cost::SHORTEST_PROBE), plan, budget),
        _ => Ok(None),
    }
}

/// Tries `graph`. Other engines pay for every state that there could be, and paths may reach very few of them.
pub(super) fn with_graph(seconds: f64, plan: &Plan, budget: &Budget) -> Fallible<Option<Solved>> {
    Ok(graph::probe(plan, seconds, budget)?.map(|tally| (tally, GRAPH, Vec::new())))
}

/// Tries each engine for self-avoiding paths but the one that is `next` to run anyway. A cut may have far fewer states
/// than its width suggests, and a search may find at once the one path that is asked for.
fn with_self_avoiding(
    next: Option<&str>,
    rival_seconds: f64,
    seconds: f64,
    plan: &Plan,
    budget: &Budget,
) -> Fallible<Option<Solved>> {
    for &(engine, pricing) in TABLE.iter().filter(|(engine, _)| SELF_AVOIDING.contains(engine) && Some(*engine) != next)
    {
        let portion = budget.portion(work(seconds), MEMORY);
        let outcome =
            pricing.ask(plan, rival_seconds, &portion).and_then(|job| Ok(((job.run)()?, engine, job.rewrites)));
        match outcome {
            Ok(solved) => return Ok(Some(solved)),
            // The limit may be the caller's own, and then the caller's budget fails too.
            Err(_) => budget.spend(0)?,
        }
    }
    Ok(None)
}
