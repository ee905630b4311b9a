//! Counts self-avoiding paths and trails by trying them, whatever rules they keep.
//!
//! Where the plan has few enough states, they are first listed as a graph in which paths may cross themselves. The
//! search then evaluates no rule, never enters a state that cannot finish, and can prove symmetries, look ahead on bit
//! boards, or meet in the middle. Otherwise it follows the plan's own walker.
//!
//! The walker also takes paths that may cross themselves, if their states remember so much that few are shared.
//! Where such a state is a few integers, as a bit mask is, many paths are followed at a time.

mod board;
mod builder;
mod effort;
mod graph_cursor;
mod halves;
mod merging;
mod method;
mod relaxed;
mod row_rules;
mod rows;
mod symmetry;
mod tape;
mod tree;
mod walker_cursor;

use std::sync::atomic::AtomicBool;

use builder::GraphBuilder;
use row_rules::RowRules;
use walker_cursor::{SplitPlan, WalkerCursor};

use super::Collector;
use super::common::costs::{chooser, search as cost};
use super::common::dead_ends;
use super::common::job::{Job, Stop};
use crate::diagnostic::{Code, Diagnostic};
use crate::host::{Budget, SECOND};
use crate::plan::{Plan, Walker};

/// A graph of so many arcs is always worth listing.
const SMALL_GRAPH: usize = 20_000;
/// A graph of more arcs than this never is.
const LARGEST_GRAPH: f64 = 1e7;
/// A graph does not make the search so many times quicker.
const HOPELESS_FACTOR: f64 = 1e4;
/// In between, listing may take this share of the time that the quickest other way would.
const LISTING_SHARE: f64 = 0.2;
/// The starts are all held at once, as the options at the root.
const MOST_STARTS: u32 = 1 << 21;
/// How many options are tried in sampling the tree with the walker.
const WALKER_TRIES: usize = 4_000;
/// A depth-first search holds little more than one path.
const SEARCH_BYTES: f64 = 1e5;
/// With batches of paths it holds a few batches for each move of the longest.
const ROWS_BYTES: f64 = 1e6;

/// Prices a search. Preparing one may take a share of `rival_seconds`, the lowest price that another engine asks.
pub(crate) fn prepare<'a>(plan: &'a Plan, rival_seconds: f64, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    if plan.history.is_some() && rival_seconds < cost::SAMPLING {
        return Err(Stop::declined("another engine is done before it has sampled the paths"));
    }
    dead_ends::prepare_without(plan, budget, move |plan, budget| prepare_as_it_is(plan, rival_seconds, budget))
}

fn prepare_as_it_is<'a>(plan: &'a Plan, rival_seconds: f64, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    let Some(history) = &plan.history else { return prepare_without_history(plan, budget) };
    check_starts(plan, budget)?;

    let mut builder = Some(GraphBuilder::new(plan, history, budget));
    if let Some(job) = graph_job(&mut builder, SMALL_GRAPH, plan, budget)? {
        return Ok(job);
    }

    let job = walker_job(plan, budget)?;
    if plan.endless_ray().is_some() {
        return Ok(job);
    }
    let nodes = plan.walking_exprs().map(|expr| f64::from(expr.size)).sum::<f64>() / plan.moves.len().max(1) as f64;
    let seconds = job.seconds.min(rival_seconds);
    // A count that is far out of reach should be refused soon.
    let is_hopeless =
        seconds > HOPELESS_FACTOR * chooser::LONGEST_RUN && !plan.goal.sums.is_empty() && !plan.ranks_paths();
    let most = if is_hopeless { LARGEST_GRAPH / 20.0 } else { LARGEST_GRAPH };
    let arcs = (LISTING_SHARE * seconds / (cost::ARC + cost::ARC_RULE * nodes)).min(most);
    Ok(graph_job(&mut builder, arcs as usize, plan, budget)?.unwrap_or(job))
}

/// Prices a search for paths that may cross themselves. A table of states would hold each of them, and merge few.
fn prepare_without_history<'a>(plan: &'a Plan, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    merging::check_is_rare(plan, budget)?;
    check_starts(plan, budget)?;

    // Longer paths may merge after all, so this is no reason to refuse the plan.
    let job = walker_job(plan, budget)?;
    if job.seconds > chooser::LONGEST_RUN { Err(Stop::declined("there are too many paths to try")) } else { Ok(job) }
}

/// Declines a plan that has more starts than can be held.
fn check_starts(plan: &Plan, budget: &Budget) -> Result<(), Stop> {
    if plan.most_starts() <= MOST_STARTS.into() {
        return Ok(());
    }

    let mut starts = 0;
    let listed = Walker::new(plan, budget).starts(|_| {
        starts += 1;
        if starts > MOST_STARTS { Err(Diagnostic::new(Code::States, "there are too many starts")) } else { Ok(()) }
    });
    listed.map_err(|error| if error.code == Code::States { Stop::declined(&error.message) } else { error.into() })
}

/// A job on the relaxed graph, if that has at most about so many arcs. A builder that can never finish is dropped.
fn graph_job<'a>(
    builder: &mut Option<GraphBuilder<'a>>,
    arcs: usize,
    plan: &'a Plan,
    budget: &'a Budget,
) -> Result<Option<Job<'a>>, Stop> {
    let Some(mut growing) = builder.take() else { return Ok(None) };
    match growing.grow(arcs) {
        Ok(true) => {
            let (graph, collector) = growing.finish()?;
            return method::job(graph, collector, plan, budget).map(Some);
        }
        Ok(false) => *builder = Some(growing),
        // The graph has states that only a path that crosses itself can reach, so a failure proves nothing, unless it
        // was the time that ran out.
        Err(_) => budget.spend(0)?,
    }
    Ok(None)
}

/// A job that evaluates the rules at every node of the tree.
fn walker_job<'a>(plan: &'a Plan, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    let (rules, done) = (SplitPlan::new(plan), AtomicBool::new(false));

    // What a node costs depends on the rules and on the path's length, so the cursor counts it during the sample.
    let mut cursor = WalkerCursor::new(&rules, &done, budget);
    let nodes = tree::sample(&mut cursor, WALKER_TRIES, budget)?.iter().sum::<f64>();
    let seconds = nodes * cursor.work_per_node() / SECOND as f64;
    drop(cursor);

    match (plan.history.is_none() && nodes >= plan.region.cells() as f64).then(|| RowRules::new(plan, budget)) {
        Some(Ok(rules)) => return Ok(rows_job(plan, rules, nodes, budget)),
        _ => budget.spend(0)?,
    }

    let threads = threads_for(seconds, budget);
    let method = format!("it tries about {nodes:.0e} partial paths, evaluating the rules for each");
    let run = move || {
        let cursor = || WalkerCursor::new(&rules, &done, budget);
        let mut collector = Collector::new(plan, plan.modulus, budget);
        for tally in tree::search(cursor, threads, budget, |cursor| cursor.collector.finish())? {
            collector.absorb(tally)?;
        }
        Ok(collector.finish())
    };
    Ok(Job {
        seconds: seconds / threads as f64,
        bytes: SEARCH_BYTES,
        method,
        rewrites: Vec::new(),
        splits: true,
        run: Box::new(run),
    })
}

/// A job that evaluates the rules for a batch of the tree's nodes at a time.
fn rows_job<'a>(plan: &'a Plan, rules: RowRules, nodes: f64, budget: &'a Budget) -> Job<'a> {
    let seconds = nodes * rows::seconds_per_row(&rules);
    let threads = threads_for(seconds, budget);
    Job {
        seconds: seconds / threads as f64,
        bytes: ROWS_BYTES * threads as f64,
        method: format!("it tries about {nodes:.0e} partial paths, evaluating the rules for many at a time"),
        rewrites: Vec::new(),
        splits: true,
        run: Box::new(move || rows::search(plan, &rules, threads, budget)),
    }
}

fn threads_for(seconds: f64, budget: &Budget) -> usize {
    if seconds > cost::LEAST_FOR_THREADS { budget.threads } else { 1 }
}
