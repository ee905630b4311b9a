//! Finds out whether the paths of a plan share states often enough for a table of states to pay.

use crate::engine::common::costs::{search as cost, work};
use crate::engine::common::job::Stop;
use crate::engine::common::states::States;
use crate::expr::{Function, Op};
use crate::host::Budget;
use crate::plan::{Arrival, Plan, Walker};

/// So many of the first moves are looked at.
const MOVES_TRIED: usize = 4_000;
/// Merging is rare if no more than one move in so many leads to a state that is known.
const RARE: usize = 8;
/// A set of bits with fewer values leaves few enough states for a table.
const LARGE_SET: u128 = 1 << 24;

/// Declines unless the state holds a list or a large set, and the shortest paths seldom come to the same state.
pub(super) fn check_is_rare(plan: &Plan, budget: &Budget) -> Result<(), Stop> {
    let is_large_set = |register: usize| {
        plan.registers[register].range.size() >= LARGE_SET
            && plan.moves.iter().any(|rule| rule.updates[register].uses(&Op::Call(Function::BitOr)))
    };
    if !plan.holds_sets() && !(0..plan.registers.len()).any(is_large_set) {
        return Err(Stop::declined("paths may cross themselves"));
    }

    let (mut walker, mut states) = (Walker::new(plan, budget), States::new(plan.state_width(), budget));
    let (mut state, mut meter) = (vec![0; plan.state_width()], budget.meter());
    let mut enter = |states: &mut States, arrival: &Arrival<'_>| {
        states.insert(arrival.state)?;
        meter.spend(work(cost::ARC))
    };
    walker.starts(|start| enter(&mut states, &start))?;

    let (starts, mut moves, mut next) = (states.len(), 0, 0);
    while next < states.len() && moves < MOVES_TRIED {
        state.copy_from_slice(states.get(next as u32));
        walker.moves(&state, |arrival| {
            moves += 1;
            enter(&mut states, &arrival)
        })?;
        next += 1;
    }

    let merged = moves - (states.len() - starts);
    if merged * RARE > moves { Err(Stop::declined("many paths share a state")) } else { Ok(()) }
}
