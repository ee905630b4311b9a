//! Best paths on a box where moves can loop: searches on dense arrays of cells and states.

mod arcs;
mod board;
mod breadth;
mod weighted;

use crate::engine::common::job::{Job, Stop};
use crate::host::Budget;
use crate::plan::{Automaton, Plan};
use board::Board;

const MOST_ENTRIES: usize = 1 << 22;
const MOST_STATES: f64 = 1e6;

pub(crate) fn prepare<'a>(plan: &'a Plan, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    let states = plan.register_combinations();
    let nodes = plan.region.cells() as f64 * states;
    let refusals = [
        (plan.history.is_some(), "the path must remember where it has been"),
        (plan.length.is_some(), "a `length` bounds the path"),
        (plan.has_slides(), "it has a `slide`"),
        (!plan.region.is_bounded(), "an axis is open"),
        (states > MOST_STATES, "the tracks and path facts have too many values"),
        (nodes > 2e9, "there are too many cells and states for dense arrays"),
    ];
    if let Some((_, reason)) = refusals.into_iter().find(|(refused, _)| *refused) {
        return Err(Stop::declined(reason));
    }
    let moves: f64 = plan.moves.iter().map(|rule| plan.choices_in_loops(rule)).sum();
    let level = breadth::suits(plan);
    let (seconds_per_move, bytes_per_node) = if level { (2e-9, 0.5) } else { (1.2e-8, 32.0) };
    let run = move || {
        let automaton = Automaton::new(plan, MOST_ENTRIES, budget).map_err(Stop::declined)?;
        let board = Board::new(plan, &automaton, budget)?;
        if level && breadth::takes(&automaton, plan) {
            breadth::run(&board, budget)
        } else {
            weighted::run(&board, budget)
        }
    };
    Ok(Job {
        seconds: 2e-4 + nodes * moves * seconds_per_move,
        bytes: nodes * bytes_per_node,
        method: format!(
            "it spreads from the start over {nodes:.0} pairs of a cell and a state, {} first",
            if level { "nearest" } else { "cheapest" }
        ),
        rewrites: Vec::new(),
        run: Box::new(run),
    })
}
