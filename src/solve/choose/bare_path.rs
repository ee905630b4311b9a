//! Finds a best path by the cells alone, and tries it against the other rules. If it obeys them, none is better.

use super::Solved;
use super::offers::GRAPH;
use crate::diagnostic::Fallible;
use crate::engine::common::costs::{chooser as cost, work};
use crate::engine::common::objective::add_cost;
use crate::engine::common::state_graph::may_skip_states;
use crate::engine::{Collector, Tally, flood};
use crate::host::Budget;
use crate::plan::{Arrival, Plan, Relaxed, Walker};

/// The try is made if its price is so many times lower than that of the run.
const LEAST_SAVING: f64 = 20.0;
/// With so many states a cell a rule seldom binds, and a price that counts on dominance is far too low. Any saving will do.
const MANY_STATES: f64 = 1000.0;
/// A shorter run is not worth the try.
const SHORTEST_RUN: f64 = 0.002;
/// It may take this factor of its price, and these seconds more.
const FACTOR: f64 = 4.0;
const SLACK: f64 = 0.01;

/// The tally, if only the best value is asked and the try shows it. The run that it would spare takes `seconds`.
pub(super) fn try_within(seconds: f64, plan: &Plan, budget: &Budget) -> Fallible<Option<Solved>> {
    let suits = plan.ranks_paths() && plan.goal.sums.is_empty() && plan.goal.key.is_none() && plan.history.is_none();
    if !suits || (seconds < SHORTEST_RUN && !budget.overrides.is_eager) {
        return Ok(None);
    }
    let price = plan.region.cells() as f64 * plan.moves_per_state() * cost::BARE_MOVE;
    let saving = if plan.register_combinations() < MANY_STATES { LEAST_SAVING } else { 1.0 };
    let repays = (saving * price <= seconds && price <= cost::LEAST_TO_WARN) || budget.overrides.is_eager;
    let Some(Relaxed { plan: bare, reason, .. }) = (repays && may_skip_states(plan)).then(|| plan.bare()).flatten()
    else {
        return Ok(None);
    };

    let portion = budget.portion(work(FACTOR * price + SLACK), u64::MAX);
    let places = flood::first_path(&bare, &portion).ok().flatten();
    // An error may be one that the run would never meet, unless the run's own time is up.
    let tally = places.and_then(|places| follow(&places, &bare, plan, &portion).ok().flatten());
    budget.spend(0).map(|()| tally.map(|tally| (tally, GRAPH, vec![reason])))
}

/// The tally of the path with these places in the `bare` plan, if the whole plan has it too.
fn follow(places: &[usize], bare: &Plan, plan: &Plan, budget: &Budget) -> Fallible<Option<Tally>> {
    let (mut guide, mut collector) = (Walker::new(bare, budget), Collector::new(plan, plan.modulus, budget));
    let (mut led, mut state, mut costs) = (None, None, vec![0; plan.costs()]);
    for wanted in places {
        let mut places = 0..;
        let Some((to, terms)) = go_on(&mut guide, led, |_| places.next() == Some(*wanted))? else { return Ok(None) };
        let is_same =
            |arrival: &Arrival<'_>| arrival.state[..plan.axes()] == to[..plan.axes()] && arrival.costs == terms;
        let Some((next, _)) = go_on(&mut collector.walker, state, is_same)? else { return Ok(None) };
        for (cost, term) in costs.iter_mut().zip(terms) {
            *cost = add_cost(*cost, term, plan)?;
        }
        (led, state) = (Some(to), Some(next));
    }

    let Some(state) = state else { return Ok(None) };
    if !collector.walker.accepts(&state)? {
        return Ok(None);
    }
    collector.rank(&state, &costs)?;
    Ok(Some(collector.finish()))
}

/// The state and the costs of the first start, or move `from` a state, that is wanted.
fn go_on(
    walker: &mut Walker<'_>,
    from: Option<Vec<i64>>,
    mut is_wanted: impl FnMut(&Arrival<'_>) -> bool,
) -> Fallible<Option<(Vec<i64>, Vec<i64>)>> {
    let mut found = None;
    let arrive = |arrival: Arrival<'_>| {
        if found.is_none() && is_wanted(&arrival) {
            found = Some((arrival.state.to_vec(), arrival.costs.to_vec()));
        }
        Ok(())
    };
    match from {
        Some(state) => walker.moves(&state, arrive)?,
        None => walker.starts(arrive)?,
    }
    Ok(found)
}
