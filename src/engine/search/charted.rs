//! Chooses how to search a chart.

use std::sync::atomic::AtomicU32;

use super::board::Board;
use super::chart::{Chart, NONE};
use super::dive::{Dive, Flags, Trail};
use super::symmetry::Symmetries;
use super::{halves, threads_for, tree};
use crate::engine::common::job::{Job, Stop};
use crate::engine::common::tally::Collector;
use crate::expr::Value;
use crate::host::Budget;
use crate::plan::Plan;

const TRIES: usize = 20_000;
/// Seconds for a node of the tree, with flags and with a bit board.
const FLAGS_NODE: f64 = 1.2e-8;
const BOARD_NODE: f64 = 6e-8;

#[derive(Clone, Copy)]
enum Method {
    Flags,
    Board,
    /// Meeting after so many moves.
    Halves(u32),
}

/// Evaluates `$work` with `$trail` as a function that makes the method's trail.
macro_rules! with_trail {
    ($method:expr, $chart:expr, $trail:ident => $work:expr) => {
        match ($method, $chart.mandatory.len()) {
            (Method::Board, ..=64) => {
                let $trail = Board::<1>::new;
                $work
            }
            (Method::Board, _) => {
                let $trail = Board::<4>::new;
                $work
            }
            _ => {
                let $trail = Flags::new;
                $work
            }
        }
    };
}

pub(super) fn job<'a>(
    chart: Chart,
    mut collector: Collector<'a>,
    plan: &'a Plan,
    budget: &'a Budget,
) -> Result<Job<'a>, Stop> {
    let none = Symmetries::none(budget);
    let sample = |method| {
        let bar = AtomicU32::new(NONE);
        with_trail!(method, chart, trail => tree::sample(&mut Dive::new(&chart, &none, &bar, trail(&chart)), TRIES, budget))
    };
    let plain = sample(Method::Flags)?;
    let (mut method, mut nodes, mut seconds) = (Method::Flags, plain.nodes(), plain.nodes() * FLAGS_NODE);
    if plan.history.as_ref().is_some_and(|history| history.no_revisits) && chart.mandatory.len() <= 256 {
        let pruned = sample(Method::Board)?.nodes();
        // A small tree is searched at once either way, and a sample can miss most of one that is not pruned.
        if pruned * BOARD_NODE < seconds.max(1e-4) || chart.mandatory_cells > 0 {
            (method, nodes, seconds) = (Method::Board, pruned, pruned * BOARD_NODE);
        }
    }
    let symmetries = if seconds > 3e-7 * chart.arcs.len() as f64 { Symmetries::new(&chart, budget)? } else { none };
    let alike = (symmetries.images.len() + 1) as f64;
    let mut bytes = 1e5;
    seconds /= alike;
    if chart.mandatory_cells == 0
        && plan.length.is_some_and(|length| length.most <= halves::MOST_MOVES)
        && let Some((moves, halves_seconds, halves_bytes)) = halves::price(&chart, &plain.levels, alike.powf(0.85))
        && halves_seconds < if chart.may_stop_early() { seconds.min(0.1) } else { seconds }
    {
        (method, seconds, bytes) = (Method::Halves(moves), halves_seconds, halves_bytes * budget.threads as f64);
    }
    let threads = threads_for(seconds, budget);
    seconds /= threads as f64;
    let mut told = match method {
        Method::Flags => format!("it tries about {nodes:.0e} partial paths"),
        Method::Board => format!("it tries about {nodes:.0e} partial paths that leave no dead end and cut nothing off"),
        Method::Halves(moves) => {
            format!("it pairs the first {moves} moves of about {nodes:.0e} partial paths with their rests")
        }
    };
    if alike > 1.0 {
        told += &format!(", which are alike under {alike} symmetries");
    }
    let run = move || {
        let counts = match method {
            Method::Halves(moves) => halves::count(&chart, &symmetries, moves, budget)?,
            _ => with_trail!(method, chart, trail => dive(&chart, &symmetries, trail, threads, budget)?),
        };
        for (outcome, count) in chart.outcomes.iter().zip(counts).filter(|(_, count)| *count > 0) {
            let amount = Value::number(outcome.weight.to_fraction() * dashu_int::UBig::from(count));
            collector.add(&outcome.state, &outcome.costs, &amount)?;
        }
        Ok(collector.finish())
    };
    Ok(Job { seconds, bytes, method: told, rewrites: Vec::new(), run: Box::new(run) })
}

/// The number of paths with each outcome that matters.
fn dive<'a, T: Trail>(
    chart: &'a Chart,
    symmetries: &'a Symmetries,
    trail: fn(&'a Chart) -> T,
    threads: usize,
    budget: &Budget,
) -> Result<Vec<u128>, Stop> {
    let bar = AtomicU32::new(NONE);
    let cursor = || Dive::new(chart, symmetries, &bar, trail(chart));
    let counts = tree::search(cursor, threads, budget, |dive| dive.counts)?;
    Ok((0..chart.outcomes.len()).map(|outcome| counts.iter().map(|counts| counts[outcome]).sum()).collect())
}
