//! Finds the first of the best paths, where every move raises the cost.
//!
//! A best path reaches each of its nodes with that node's least key. So once those are known, a depth-first walk along
//! such moves meets the best paths in their order, and need never enter a node twice.

use super::ends::Ends;
use super::evaluated::EvaluatedNetwork;
use super::keys::Keys;
use super::network::{Network, Node};
use super::sums::UNREACHED;
use super::{check_shape, windows};
use crate::engine::common::costs::{graph, work};
use crate::engine::common::job::Stop;
use crate::host::Budget;
use crate::plan::{Arrival, Plan, Walker};

/// With more nodes, a key for each is dear, and paths may reach few of them.
const MAX_NODES: f64 = (1 << 24) as f64;

/// A start or a move that is yet to be followed.
struct Branch {
    depth: u32,
    /// Its place among those that the walker lists.
    place: u32,
    to: Node,
}

/// The place of the path's start and of each move among those that a [`Walker`] lists; `None` if no path counts.
pub(crate) fn first_path(plan: &Plan, budget: &Budget) -> Result<Option<Vec<usize>>, Stop> {
    let nodes = check_shape(plan)? * plan.region.cells() as f64;
    let (keys, added) = Keys::new(plan, nodes)?;
    if added.low < 1 || nodes > MAX_NODES || plan.goal.key.is_some() || plan.is_hopeless() {
        return Err(Stop::declined("the least keys do not tell the first path"));
    }
    let network = EvaluatedNetwork::new(plan, None, &keys, false, budget)?;
    let mut ends = Ends::new(plan, &network, &keys, budget)?;
    let (mut least, mut memory) = windows::rank(&network, &mut ends, budget)?;
    let index = |node: Node| node.place as usize * network.outline().states + node.state as usize;

    budget.begin("looking for the first path", 0);
    let (mut walker, mut meter, axes) = (Walker::new(plan, budget), budget.meter(), plan.axes());
    let (mut waiting, mut places) = (Vec::<Branch>::new(), Vec::new());
    let (mut state, mut key) = (vec![0; plan.state_width()], 0);
    loop {
        let (known, depth, mut place) = (waiting.len(), places.len() as u32, 0);
        let arrive = |arrival: Arrival<'_>| {
            let own = keys.pack(&arrival.state[axes + 1..], arrival.costs);
            let is_least = |to: &Node| own.is_some_and(|own| key + own == least[index(*to)]);
            if let Some(to) = network.node_of(arrival.state).filter(is_least) {
                memory.make_room(&mut waiting, 1)?;
                waiting.push(Branch { depth, place, to });
            }
            place += 1;
            meter.spend(work(graph::MOVE))
        };
        if depth == 0 { walker.starts(arrive) } else { walker.moves(&state, arrive) }?;
        waiting[known..].reverse();

        // A node that was entered has lost its key.
        let Some(Branch { depth, place, to }) =
            std::iter::from_fn(|| waiting.pop()).find(|it| least[index(it.to)] != UNREACHED)
        else {
            return Ok(None);
        };
        key = std::mem::replace(&mut least[index(to)], UNREACHED);
        places.truncate(depth as usize);
        memory.make_room(&mut places, 1)?;
        places.push(place as usize);
        if ends.places.contains(to.place as usize) && ends.would_win(to, key)? {
            return Ok(Some(places));
        }
        network.outline().grid.cell_at(to.place, &mut state[..axes]);
        network.registers(to.state, &mut state[axes + 1..]);
    }
}
