//! The least costs from a start to each node.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::network::{Network, ROOT};
use super::stories;
use crate::diagnostic::Fallible;
use crate::expr::overflow;
use crate::host::Budget;
use crate::plan::Plan;

const UNREACHED: u32 = u32::MAX;

pub(super) struct Distances {
    lanes: usize,
    costs: Vec<i64>,
    /// The node before each on its best way so far.
    before: Vec<u32>,
    offered: Vec<i64>,
}

impl Distances {
    /// Along the open edges. A loop that lowers the costs is an error.
    pub fn new(plan: &Plan, network: &Network, open: &[bool], budget: &Budget) -> Fallible<Self> {
        let (lanes, nodes) = (network.lanes, network.nodes());
        if lanes == 0 {
            return Ok(Self { lanes, costs: Vec::new(), before: Vec::new(), offered: Vec::new() });
        }
        let mut this =
            Self { lanes, costs: vec![0; lanes * nodes], before: vec![UNREACHED; nodes], offered: vec![0; lanes] };
        let mut rounds = 0_usize;
        // Passes a node's costs on, and tells of each node that it improves.
        let mut relax = |this: &mut Self, node: u32, improved: &mut dyn FnMut(&Self, u32)| {
            for edge in network.edges_from(node).filter(|edge| open[*edge]) {
                let to = network.target(edge);
                for (lane, term) in network.cost(edge).iter().enumerate() {
                    let sum = this.of(node)[lane];
                    let overflowed = || {
                        stories::with_way(
                            overflow(&format!("{sum} + {term}"), plan.goal.objective_span),
                            plan,
                            network,
                            to,
                            None,
                        )
                    };
                    this.offered[lane] = sum.checked_add(*term).ok_or_else(overflowed)?;
                }
                if this.before[to as usize] == UNREACHED || this.offered[..] < *this.of(to) {
                    this.costs[to as usize * lanes..][..lanes].copy_from_slice(&this.offered);
                    this.before[to as usize] = node;
                    improved(this, to);
                }
            }
            rounds += 1;
            if rounds.is_multiple_of(4096) { budget.check_time() } else { Ok(()) }
        };
        let nothing = vec![0; lanes];
        if let Ok(order) = network.order(open) {
            order.into_iter().try_for_each(|node| relax(&mut this, node, &mut |_, _| {}))?;
        } else if (network.edges_from(ROOT).end..open.len())
            .all(|edge| !open[edge] || network.cost(edge) >= &nothing[..])
        {
            let mut waiting = BinaryHeap::from([Reverse((nothing, ROOT))]);
            while let Some(Reverse((cost, node))) = waiting.pop() {
                if cost == this.of(node) {
                    relax(&mut this, node, &mut |this, to| waiting.push(Reverse((this.of(to).to_vec(), to))))?;
                }
            }
        } else {
            // Bellman and Ford. Sooner or later a loop that improves shows among the best ways.
            let (mut waiting, mut queued, mut since_look) = (VecDeque::from([ROOT]), vec![false; nodes], 0);
            while let Some(node) = waiting.pop_front() {
                queued[node as usize] = false;
                relax(&mut this, node, &mut |_, to| {
                    waiting.extend((!std::mem::replace(&mut queued[to as usize], true)).then_some(to))
                })?;
                since_look = (since_look + 1) % nodes;
                if since_look == 0
                    && let Some(cycle) = this.loop_of_best_ways()
                {
                    return Err(stories::endless_gain(plan, network, &cycle));
                }
            }
        }
        Ok(this)
    }

    pub fn of(&self, node: u32) -> &[i64] {
        &self.costs[node as usize * self.lanes..][..self.lanes]
    }

    /// Shuts each edge that is on no best way.
    pub fn shut_detours(&self, network: &Network, open: &mut [bool]) {
        for node in 0..network.nodes() as u32 {
            for edge in network.edges_from(node) {
                let mut lanes = self.of(node).iter().zip(network.cost(edge)).zip(self.of(network.target(edge)));
                open[edge] &= lanes.all(|((sum, term), best)| sum.checked_add(*term) == Some(*best));
            }
        }
    }

    fn loop_of_best_ways(&self) -> Option<Vec<u32>> {
        let mut met_from = vec![UNREACHED; self.before.len()];
        for first in 0..self.before.len() as u32 {
            let mut node = first;
            while node != UNREACHED && met_from[node as usize] == UNREACHED {
                met_from[node as usize] = first;
                node = self.before[node as usize];
            }
            if node != UNREACHED && met_from[node as usize] == first {
                let back = |at: &u32| Some(self.before[*at as usize]).filter(|before| *before != node);
                let mut cycle: Vec<_> = std::iter::successors(Some(node), back).collect();
                cycle[1..].reverse();
                return Some(cycle);
            }
        }
        None
    }
}
