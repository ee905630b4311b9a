//! Gives other engines a short try before a long run or a refusal, since an estimate can be far too high.
//!
//! Each try is bounded by counted work, so the same engine answers on any machine.

use super::offers::{GRAPH, SELF_AVOIDING, TABLE};
use super::{Solved, bare_path};
use crate::diagnostic::{Class, Fallible};
use crate::engine::common::costs::{chooser as cost, work};
use crate::engine::graph;
use crate::host::{Budget, Forecast};
use crate::plan::Plan;

/// A probe gets this share of the run that it may spare, so one that fails is hardly noticed.
const SHARE: f64 = 1.0 / 50.0;
/// A probe with `graph` is allowed the work of its rules on top of that of its moves: so many times the seconds, and
/// this much more for each node of a move's rules, up to a limit.
const LEAST_SLACK: f64 = 1.5;
const SLACK_PER_NODE: f64 = 0.1;
const MOST_SLACK: f64 = 10.0;
/// The bytes that a probe for self-avoiding paths may take.
const MEMORY: u64 = 64 << 20;

/// The shortest run that is worth a try without some rules first.
const LEAST_TO_RELAX: f64 = 0.02;

pub(super) enum Probed {
    Solved(Solved),
    /// With what `graph` expects of the rest, if it was tried and can tell.
    Unsolved(Option<Forecast>),
}

/// Looks for an answer in a small part of the `seconds` that the `leader` expects. `fits` says whether it will be run,
/// and `is_free` whether another engine may answer.
pub(super) fn before(
    leader: &str,
    seconds: f64,
    fits: bool,
    is_free: bool,
    plan: &Plan,
    budget: &Budget,
) -> Fallible<Probed> {
    let is_long = seconds > cost::LEAST_TO_PROBE;
    let share = if fits { (SHARE * seconds).min(cost::LONGEST_PROBE) } else { cost::LONGEST_PROBE };
    if let Some(solved) = bare_path::try_within(seconds, plan, budget)? {
        return Ok(Probed::Solved(solved));
    }
    if plan.history.is_none() && is_worth_relaxing(seconds, plan, budget) {
        // The rules may confine the paths to far fewer states than there are without them.
        if is_long
            && !budget.overrides.is_eager
            && let solved @ Probed::Solved(_) = with_graph(SHARE * cost::LONGEST_PROBE, plan, budget)?
        {
            return Ok(solved);
        }
        if let Some(solved) = relaxed(seconds, plan, budget)? {
            return Ok(Probed::Solved(solved));
        }
    }

    match plan.history {
        Some(_) if is_long && is_free => {
            let solved = with_self_avoiding(fits.then_some(leader), seconds, share, plan, budget)?;
            Ok(solved.map_or(Probed::Unsolved(None), Probed::Solved))
        }
        None if leader != GRAPH && (is_long || !fits) => with_graph(share.max(cost::SHORTEST_PROBE), plan, budget),
        _ => Ok(Probed::Unsolved(None)),
    }
}

/// Tries whether the best paths avoid themselves anyway. That takes less than pricing the engines which would make them.
pub(super) fn without_history(plan: &Plan, budget: &Budget) -> Fallible<Option<Solved>> {
    let may_help = plan.history.as_ref().is_some_and(|history| !history.tour && history.mandatory_cells == 0);
    if !may_help || !plan.ranks_paths() || plan.is_hopeless() {
        return Ok(None);
    }
    // Those engines take far less than following every path, so the cells decide what is worth a try.
    let seconds = (plan.region.cells() as f64).min(1e9) * cost::SELF_AVOIDING_CELL;
    if is_worth_relaxing(seconds, plan, budget) { relaxed(seconds, plan, budget) } else { Ok(None) }
}

fn is_worth_relaxing(seconds: f64, plan: &Plan, budget: &Budget) -> bool {
    let has_more_than_cells = !plan.registers.is_empty() || plan.history.is_some();
    (seconds > LEAST_TO_RELAX || budget.overrides.is_eager) && has_more_than_cells && plan.ranks_paths()
}

fn relaxed(seconds: f64, plan: &Plan, budget: &Budget) -> Fallible<Option<Solved>> {
    Ok(graph::relax_and_check(plan, seconds, budget)?.map(|(tally, reason)| (tally, GRAPH, vec![reason])))
}

/// Tries `graph`. Other engines pay for every state that there could be, and paths may reach very few of them.
pub(super) fn with_graph(seconds: f64, plan: &Plan, budget: &Budget) -> Fallible<Probed> {
    let nodes = plan.moves.iter().map(|rule| f64::from(rule.early_guard.size) + f64::from(rule.late_guard.size));
    let slack = LEAST_SLACK + SLACK_PER_NODE * (nodes.fold(0.0, f64::max) + f64::from(plan.keep.size));
    let portion = budget.portion(work(slack.min(MOST_SLACK) * seconds), u64::MAX);
    match graph::run(plan, &portion) {
        Ok(tally) => Ok(Probed::Solved((tally, GRAPH, Vec::new()))),
        // The limit may be the caller's own, and then the caller's budget fails too.
        Err(error) if error.code.class() == Class::Limit => {
            budget.spend(0).map(|()| Probed::Unsolved(portion.forecast()))
        }
        Err(error) => Err(error),
    }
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
