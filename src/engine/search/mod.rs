//! Counts self-avoiding paths and trails by trying them, whatever rules they keep.
//!
//! Where the plan has few enough states they are charted first. The search then evaluates no rule, never enters a state
//! that cannot finish, and can prove symmetries, look ahead on bit boards, or meet in the middle.

mod board;
mod chart;
mod charted;
mod charting;
mod direct;
mod dive;
mod halves;
mod symmetry;
mod tape;
mod tree;

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use charting::Charting;
use direct::{Direct, Rules};

use super::{Collector, frontier};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::engine::common::job::{Job, Stop};
use crate::expr::overflow;
use crate::host::Budget;
use crate::plan::{History, Plan, Walker};

/// A chart of so many arcs is always worth making, and one of more than the second never.
const SMALL_CHART: usize = 20_000;
const LARGEST_CHART: f64 = 1e7;
const ARC_SECONDS: f64 = 1.5e-7;
const MOST_STARTS: u32 = 1 << 21;
const DIRECT_TRIES: usize = 4_000;

pub(crate) fn prepare<'a>(plan: &'a Plan, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    let history = plan.history.as_ref().ok_or_else(|| Stop::declined("paths may cross themselves"))?;
    if plan.starts.cells() > MOST_STARTS.into() {
        let mut starts = 0;
        let listed = Walker::new(plan, budget).starts(|_| {
            starts += 1;
            if starts > MOST_STARTS { Err(Diagnostic::new(Code::Work, String::new())) } else { Ok(()) }
        });
        listed.map_err(|error| {
            if starts > MOST_STARTS { Stop::declined("there are too many starts") } else { error.into() }
        })?;
    }
    let mut charting = Some(Charting::new(plan, history, budget));
    if let Some(job) = chart(&mut charting, SMALL_CHART, plan, budget)? {
        return Ok(job);
    }
    let job = direct_job(plan, history, budget)?;
    // A larger chart may take a small part of the time that the quickest other way would.
    let rival = || frontier::prepare(plan, budget).map_or(f64::INFINITY, |job| job.seconds);
    let seconds = if charting.is_some() { job.seconds.min(rival()) } else { 0.0 };
    let arcs = (seconds / 5.0 / ARC_SECONDS).min(LARGEST_CHART);
    Ok(chart(&mut charting, arcs as usize, plan, budget)?.unwrap_or(job))
}

/// A job on the chart, if that has at most about so many arcs. Drops a chart that can never be finished.
fn chart<'a>(
    charting: &mut Option<Charting<'a>>,
    arcs: usize,
    plan: &'a Plan,
    budget: &'a Budget,
) -> Result<Option<Job<'a>>, Stop> {
    let Some(mut growing) = charting.take() else { return Ok(None) };
    match growing.grow(arcs) {
        Ok(true) => {
            let (chart, collector) = growing.finish()?;
            return charted::job(chart, collector, plan, budget).map(Some);
        }
        Ok(false) => *charting = Some(growing),
        Err(Stop::Failed(error)) if error.code == Code::Timeout => return Err(Stop::Failed(error)),
        // The chart has states that only a path that crosses itself can reach, so its failures prove nothing.
        Err(_) => {}
    }
    Ok(None)
}

fn direct_job<'a>(plan: &'a Plan, history: &'a History, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    let (rules, done) = (Rules::new(plan), AtomicBool::new(false));
    // The cost of the rules is anyone's guess, so it is timed. The first sample writes the tapes, and is not.
    let mut cursor = Direct::new(&rules, history, &done, budget);
    tree::sample(&mut cursor, DIRECT_TRIES / 8, budget)?;
    let started = Instant::now();
    let sample = tree::sample(&mut cursor, DIRECT_TRIES, budget)?;
    let seconds = sample.nodes() * started.elapsed().as_secs_f64() / sample.visits.max(1.0) / 2.0;
    let threads = threads_for(seconds, budget);
    drop(cursor);
    let method = format!("it tries about {:.0e} partial paths, evaluating the rules for each", sample.nodes());
    let run = move || {
        let cursor = || Direct::new(&rules, history, &done, budget);
        let mut collector = Collector::new(plan, plan.modulus, budget);
        for tally in tree::search(cursor, threads, budget, |cursor| cursor.collector.finish())? {
            collector.absorb(tally)?;
        }
        Ok(collector.finish())
    };
    Ok(Job { seconds: seconds / threads as f64, bytes: 1e5, method, rewrites: Vec::new(), run: Box::new(run) })
}

fn threads_for(seconds: f64, budget: &Budget) -> usize {
    if seconds > 2e-4 { budget.threads } else { 1 }
}

fn add_cost(cost: i64, term: i64, plan: &Plan) -> Fallible<i64> {
    cost.checked_add(term).ok_or_else(|| overflow(&format!("{cost} + {term}"), plan.goal.objective_span))
}
