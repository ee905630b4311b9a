//! The engine that takes any plan: the states that paths reach, in a hash table.

mod best;
mod distances;
mod drift;
mod explore;
mod layered;
mod network;
mod states;
mod stories;

use std::borrow::Cow;

use super::Tally;
use crate::diagnostic::{Class, Code, Fallible};
use crate::engine::common::job::{Job, Stop};
use crate::host::Budget;
use crate::plan::{Order, Plan};
pub(crate) use best::Counting;
pub(super) use layered::{Layer, Layers};
pub(crate) use network::ROOT;
pub(crate) use states::States;

const SECONDS_PER_MOVE: f64 = 6e-8;

pub(crate) fn prepare<'a>(plan: &'a Plan, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    let moves = plan.moves_per_state();
    let states = most_states(plan, moves);
    let digits = if plan.modulus.is_none() && !plan.goal.sums.is_empty() { plan.weight_bits().min(1e9) } else { 0.0 };
    let words = if plan.longest.is_some() { digits / 128.0 } else { 0.0 };
    let (held, per_state) = match plan.order {
        Order::Cyclic => (states, 64.0 + 12.0 * moves),
        _ => (4.0 * states / plan.longest.map_or(1.0, |longest| longest as f64 + 1.0), 48.0 + 8.0 * words),
    };
    let kept: Vec<_> = plan.registers.iter().map(|register| register.name.as_str()).collect();
    let method = match &plan.history {
        Some(_) => "it follows every path, with all that it has touched".into(),
        None if kept.is_empty() => "it follows each state that a path reaches".into(),
        None => format!("it follows each state that a path reaches, with its values of {}", kept.join(", ")),
    };
    Ok(Job {
        seconds: states * moves * (SECONDS_PER_MOVE + 1e-9 * words),
        bytes: held * (per_state + 8.0 * plan.state_width() as f64),
        method,
        rewrites: Vec::new(),
        run: Box::new(move || run(plan, u64::MAX, budget).map_err(Stop::Failed)),
    })
}

/// The tally, if about `seconds` of work find it.
pub(crate) fn attempt(plan: &Plan, seconds: f64, budget: &Budget) -> Fallible<Option<Tally>> {
    match run(plan, (seconds / SECONDS_PER_MOVE / plan.moves_per_state()) as u64, budget) {
        Err(error) if error.code.class() == Class::Limit && error.code != Code::Timeout => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn run(plan: &Plan, most_states: u64, budget: &Budget) -> Fallible<Tally> {
    let plan = if plan.history.is_some() { Cow::Owned(plan.with_history_in_registers()) } else { Cow::Borrowed(plan) };
    if plan.may_be_endless() || explore::stops_at_the_best(&plan) {
        return Counting::within(&plan, most_states, budget)?.add_up(budget);
    }
    match layered::run(&plan, most_states, budget) {
        // Layers forget the way to a state. The whole network shows it, and skips what no path that counts meets.
        Err(error) if error.code.class() != Class::Limit => {
            match Counting::within(&plan, most_states, budget).and_then(|counting| counting.add_up(budget)) {
                Err(other) if other.code.class() == Class::Limit => Err(error),
                outcome => outcome,
            }
        }
        outcome => outcome,
    }
}

/// No more states than this are reached, and often far fewer.
fn most_states(plan: &Plan, moves: f64) -> f64 {
    let (starts, longest) = (plan.starts.cells() as f64, plan.longest.map_or(f64::INFINITY, |longest| longest as f64));
    let paths = starts * (longest + 1.0) * moves.powf(longest);
    if plan.history.is_some() {
        return paths;
    }
    let dominant = plan.goal.dominant.map(|(register, _)| register);
    let registers = plan.registers.iter().enumerate().filter(|(register, _)| Some(*register) != dominant);
    let values: f64 = registers.map(|(_, register)| register.range.size() as f64).product();
    let mut places = plan.region.cells() as f64 * if plan.length.is_some() { longest + 1.0 } else { 1.0 };
    if plan.moves.iter().all(|rule| !rule.slide && rule.fixed_offset().is_some()) {
        // The cell depends only on how often each move was made.
        places = places
            .min((1..=plan.moves.len()).fold(starts, |mixes, kinds| mixes * (longest + kinds as f64) / kinds as f64));
    }
    paths.min(places * values)
}
