//! Paths on a box where moves loop or climb: searches on dense arrays of cells and states.
//!
//! A **network** lists the moves from many nodes at a time, from `tables` or else `evaluated`. Each traversal takes any
//! network: `best_first` or `windows` where no move lowers a key, and `climb` where none comes back to a node.

mod best_first;
mod climb;
mod dominance;
mod ends;
mod evaluated;
mod far_jumps;
mod first_path;
mod keys;
mod lines;
mod marks;
mod move_costs;
mod network;
mod padded_grid;
mod planes;
mod queue;
mod slides;
mod sums;
mod tables;
mod windows;
mod words;

use crate::diagnostic::{Fallible, Span};
use crate::engine::common::costs::flood as cost;
use crate::engine::common::job::{Job, Stop};
use crate::engine::{Tally, amount_of};
use crate::expr::{Interval, Value};
use crate::host::Budget;
use crate::plan::{Move, Order, Plan};
use climb::Climb;
use ends::Ends;
use evaluated::EvaluatedNetwork;
use far_jumps::FarJumps;
pub(crate) use first_path::first_path;
use keys::Keys;
use marks::Dominance;
use network::Network;
use sums::{Exact, Least, Residues};
use tables::{TabledNetwork, Tables};
use words::Words;

const TOO_MANY: &str = "there are too many cells and states for dense arrays";
/// The tables may have at least so many entries, and more on a large grid, up to the second number.
const ENTRIES: [f64; 2] = [(1 << 16) as f64, (1 << 23) as f64];
/// Tables whose entries times the cells pass this are of a search too large to run.
const MAX_CELL_ENTRIES: f64 = 1e12;
const MAX_STATES: f64 = (1 << 24) as f64;
const MAX_CELLS: f64 = 2e9;
/// With more nodes than this, the tables are made before the price, which they may cut by far.
const MANY_NODES: f64 = 1e6;
/// Of a chain of states, about so many are followed on one cell.
const RUNGS_FOLLOWED: f64 = 8.0;
/// Tables try a move for each offset that it may have. Evaluating it is quicker than so many tries.
const MAX_TRIES: f64 = 4.0;
/// A budget with more values is not worth tables.
const LARGE_BUDGET: f64 = 4_096.0;
/// With so few states, a key for each node is affordable, and tables are not worth planes for moves that wrap.
const FEW_STATES: usize = 9;
/// A slide that something stops is taken to pass so many cells.
const SHORT_SLIDE: f64 = 4.0;
/// Where the moves have more costs, few nodes share a key.
const NEAR_KEYS: u128 = 256;

/// How the paths are gone through.
#[derive(Clone, Copy, PartialEq)]
enum Traversal {
    /// Best first, and nothing is added up.
    Rank,
    /// The same where keys lie far apart, with a key for each node.
    Windows,
    /// Best first, with counts in the queue.
    Count,
    /// Best first for the least keys, and then a climb along the moves that keep to them.
    RankAndClimb,
    Climb,
}

impl Traversal {
    /// For a plan with so many states, whose moves add this to a key.
    fn of(plan: &Plan, states: f64, added: Interval) -> Self {
        let counts = !plan.goal.sums.is_empty();
        match added.low {
            ..0 => Self::Climb,
            _ if !counts && plan.costs() == 1 && added.size() > NEAR_KEYS && states <= FEW_STATES as f64 => {
                Self::Windows
            }
            _ if !counts => Self::Rank,
            1.. => Self::Count,
            0 if plan.costs() == 0 || !matches!(plan.order, Order::Cyclic) => Self::Climb,
            0 => Self::RankAndClimb,
        }
    }

    fn has_marks(self) -> bool {
        matches!(self, Self::Rank | Self::Windows | Self::Count)
    }
}

/// How many states a cell may have, if dense arrays can hold the plan.
fn check_shape(plan: &Plan) -> Result<f64, Stop> {
    let states = plan.register_combinations_without(plan.goal.dominant.map(|(register, _)| register));
    let is_cut_short = |axis: usize| plan.region.low[axis] == i64::MIN || plan.region.high[axis] == i64::MAX;
    let refusals = [
        (plan.history.is_some() || plan.holds_sets(), "the path must remember where it has been"),
        (plan.length.is_some(), "a `length` bounds the path"),
        (!plan.region.is_bounded() || (0..plan.axes()).any(is_cut_short), "an axis is open"),
        (states > MAX_STATES, "the tracks and path facts have too many values"),
        (plan.region.cells() as f64 > MAX_CELLS, TOO_MANY),
    ];
    refusals.into_iter().find(|(refused, _)| *refused).map_or(Ok(states), |(_, reason)| Err(Stop::declined(reason)))
}

pub(crate) fn prepare<'a>(plan: &'a Plan, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    let (cells, mut states) = (plan.region.cells() as f64, check_shape(plan)?);
    let (keys, added) = Keys::new(plan, cells * states)?;
    let far_jumps = FarJumps::of(plan).filter(|_| added.low >= 0);
    let traversal = if far_jumps.is_some() { Traversal::Rank } else { Traversal::of(plan, states, added) };
    let near = far_jumps.as_ref().map_or(plan, |far| &far.near);
    let mut moves = near.moves.iter().map(|rule| tries(plan, rule, added)).sum::<f64>().max(1.0);
    let jumping = far_jumps.as_ref().map_or(0.0, |far| far.seconds(cells * states));
    let has_loops = matches!(plan.order, Order::Cyclic);
    let early = match far_jumps {
        Some(_) => Some(None),
        None => {
            (has_loops && cells * states > MANY_NODES).then(|| tabulate(plan, &keys, traversal, budget)).transpose()?
        }
    };

    // A node takes a bit, or its share of a rank; or a sum and a tally of the moves onto it.
    let (mut followed, mut per_move, mut bytes_per_cell) = (states, cost::TABLED_MOVE, 2.0 + states / 4.0);
    if let Some(Some(tables)) = &early {
        (states, moves) = (tables.states() as f64, tables.moves() as f64);
        let (each, marks) = match tables.dominance {
            Dominance::Chains { chains, .. } => (states.min(RUNGS_FOLLOWED * chains as f64), 4.0 * chains as f64),
            _ => (states, states / 4.0),
        };
        (followed, bytes_per_cell) = (each, marks + tables.bytes_per_place() as f64);
    } else if early.is_some() || plan.has_slides() {
        per_move = cost::EVALUATED_MOVE;
        let size = budget_size(plan, traversal);
        if size > 1.0 {
            (followed, bytes_per_cell) = (states / size * size.min(RUNGS_FOLLOWED), 1.0 + 4.0 * states / size);
        }
    }
    let (per_node, bytes_per_node) = match traversal {
        Traversal::Rank => (0.0, 0.0),
        Traversal::Windows => (0.0, 8.0),
        Traversal::Count => (cost::MERGE, 0.0),
        Traversal::Climb => (cost::PASS_ON + per_move * moves, 12.0),
        Traversal::RankAndClimb => (2.0 * (cost::PASS_ON + per_move * moves), 26.0),
    };
    let per_node = per_node + per_move * (1.0 + moves) + if added.size() > NEAR_KEYS { cost::FAR_KEY } else { 0.0 };

    // An objective leaves few paths to count. Without one, an exact count grows to its full length along the way.
    let is_long = plan.counts_exactly() && plan.goal.objective.is_empty() && plan.longest.is_some();
    let (nodes, words) = (cells * followed, if is_long { plan.weight_bits() / 128.0 } else { 0.0 });
    let order = if traversal == Traversal::Climb { "each after all that lead to it" } else { "the best first" };
    let dropped = early.iter().flatten().any(|tables| !matches!(tables.dominance, Dominance::None));
    let dropped = if dropped { ", and drops a state where a better one has been" } else { "" };
    Ok(Job {
        seconds: cost::SETUP + jumping + nodes * (per_node + moves * cost::COUNT_WORD * words),
        // A count is held only from its first arrival until it is passed on.
        bytes: cells * (bytes_per_cell + states * bytes_per_node)
            + 16.0 * words * nodes / plan.longest.map_or(1.0, |longest| longest as f64 + 1.0),
        method: format!("it spreads over {:.0} pairs of a cell and a state, {order}{dropped}", cells * states),
        rewrites: Vec::new(),
        splits: false,
        run: Box::new(move || {
            let tables = early.map_or_else(|| tabulate(plan, &keys, traversal, budget), Ok)?;
            run(plan, (tables, far_jumps.as_ref()), &keys, traversal, budget)
        }),
    })
}

/// About how many landings of a move are tried from one node, where moves add this to a key.
fn tries(plan: &Plan, rule: &Move, added: Interval) -> f64 {
    // A slide soon meets a blocked cell, or one that was reached as early.
    let yields = plan.goal.sums.is_empty() && added.single().is_some() && plan.registers.is_empty();
    let is_short = !plan.blocked.is_false() || (yields && rule.late_guard.is_true() && rule.early_guard.is_true());
    plan.choices_in_loops(rule) * plan.choices_in_slide(rule).min(if is_short { SHORT_SLIDE } else { f64::INFINITY })
}

/// How many values of one register the search can drop for a better one, as the rules show without any table.
fn budget_size(plan: &Plan, traversal: Traversal) -> f64 {
    let is_key = |register| plan.goal.dominant.is_some_and(|(key, _)| key == register);
    let budget = plan.budget_register().filter(|(register, _)| traversal.has_marks() && !is_key(*register));
    budget.map_or(1.0, |(register, _)| plan.registers[register].range.size() as f64)
}

/// The tables, unless the rules have none or are better evaluated.
fn tabulate(plan: &Plan, keys: &Keys, traversal: Traversal, budget: &Budget) -> Result<Option<Tables>, Stop> {
    if budget_size(plan, traversal) > LARGE_BUDGET && plan.moves.iter().all(|rule| rule.weight.as_constant().is_some())
    {
        return Ok(None);
    }
    let nodes = plan.region.cells() as f64 * plan.register_combinations();
    let entries =
        (nodes / 8.0).min(MAX_CELL_ENTRIES / plan.region.cells() as f64).clamp(ENTRIES[0], ENTRIES[1]) as usize;
    match Tables::new(plan, keys, entries, traversal.has_marks(), budget) {
        Ok(tables) => {
            let is_weighted = plan.moves.iter().any(|rule| rule.weight.as_constant().is_none());
            let has_few = tables.moves() as f64 <= MAX_TRIES * plan.moves_per_state();
            // A move across a seam needs a margin as wide as the grid, and planes of its own.
            let has_seams = plan.grid.wraps() && tables.states() <= FEW_STATES;
            Ok((is_weighted || (has_few && !has_seams)).then_some(tables))
        }
        Err(Stop::Declined(_)) => budget.spend(0).map(|()| None).map_err(Stop::Failed),
        Err(failed) => Err(failed),
    }
}

fn run(
    plan: &Plan,
    (tables, far_jumps): (Option<Tables>, Option<&FarJumps>),
    keys: &Keys,
    traversal: Traversal,
    budget: &Budget,
) -> Result<Tally, Stop> {
    // Planes take in cells that no path reaches, so a rule that fails there is left to be evaluated.
    let network: Box<dyn Network> =
        match tables.map(|tables| TabledNetwork::new(plan, tables, keys, traversal.has_marks(), budget)) {
            Some(Ok(network)) => Box::new(network),
            Some(Err(failed @ Stop::Failed(_))) => return Err(failed),
            _ => Box::new(EvaluatedNetwork::new(plan, far_jumps, keys, traversal.has_marks(), budget)?),
        };
    let (network, outline) = (&*network, network.outline());
    let mut ends = Ends::new(plan, network, keys, budget)?;
    let words = Words::new(plan, outline)?;

    match (traversal, &words) {
        (Traversal::Windows, _) => drop(windows::rank(network, &mut ends, budget)?),
        (Traversal::Rank, _) => best_first::rank(network, &mut ends, budget)?,
        (Traversal::Count, Some(words)) if best_first::count(network, &mut ends, words, budget)? => {}
        // Exact counts that outgrow a word are passed on by a climb, which needs a network without marks.
        (Traversal::Count, _) => {
            drop(ends);
            let tables = tabulate(plan, keys, Traversal::RankAndClimb, budget)?;
            return run(plan, (tables, None), keys, Traversal::RankAndClimb, budget);
        }
        (Traversal::Climb, _) => climb(plan, network, &[], words, &mut ends, budget)?,
        (Traversal::RankAndClimb, _) => {
            let (least_keys, _memory) = windows::rank(network, &mut ends, budget)?;
            climb(plan, network, &least_keys, words, &mut ends, budget)?;
        }
    }
    Ok(ends.finish())
}

/// Climbs with the narrowest sums that answer the plan.
fn climb(
    plan: &Plan,
    network: &dyn Network,
    least_keys: &[i64],
    words: Option<Words>,
    ends: &mut Ends<'_>,
    budget: &Budget,
) -> Result<(), Stop> {
    let is_dense = !matches!(plan.order, Order::Cyclic) && 4 * plan.start_box().cells() >= plan.region.cells();
    let everywhere = (is_dense && least_keys.is_empty()).then(|| planes::threads_for(plan.depth(), budget));
    let climb = Climb { network, least_keys, has_costs: plan.costs() > 0, everywhere, budget };
    let fits = match (&words, plan.modulus.map(|modulus| modulus.get())) {
        _ if plan.goal.sums.is_empty() => climb.run(&Least, ends)?,
        (Some(words), Some(modulus @ ..0x8000_0000)) if !climb.has_costs && !words.is_weighted() => {
            climb.run(&Residues(modulus as u32), ends)?
        }
        (Some(words), _) => climb.run(words, ends)?,
        (None, _) => false,
    };
    if !fits {
        let outline = network.outline();
        let weights = [&Value::Int(1)].into_iter().chain(&outline.weights);
        let weights = weights.map(|weight| amount_of(weight, None, Span::default())).collect::<Fallible<_>>()?;
        ends.clear()?;
        climb.run(&Exact { weights, weight_numbers: &outline.weight_numbers }, ends)?;
    }
    Ok(())
}

/// The place of an item among the different ones, to which it is added if it is new.
fn number<T: PartialEq>(known: &mut Vec<T>, item: T) -> usize {
    known.iter().position(|other| *other == item).unwrap_or_else(|| {
        known.push(item);
        known.len() - 1
    })
}
