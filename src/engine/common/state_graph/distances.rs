//! Finds the least costs from a start to each node, by the quickest method that the costs allow.

use std::collections::VecDeque;

use super::queue::Queue;
use super::{ROOT, Sorted, StateGraph, witnesses};
use crate::diagnostic::Fallible;
use crate::engine::common::costs::step;
use crate::engine::common::costs::traversal::EDGE_WORK;
use crate::engine::common::costs::traversal::NODE_WORK;
use crate::engine::common::objective::add_cost;
use crate::host::{Budget, Meter};
use crate::plan::Plan;

const UNREACHED: u32 = u32::MAX;

/// The least costs of each node. Costs of several parts compare from left to right.
#[derive(Default)]
pub(super) struct Distances {
    parts: usize,
    costs: Vec<i64>,
    /// The node before each on its best path so far.
    before: Vec<u32>,
}

/// A search for the least costs along the open edges.
struct Relaxation<'a> {
    plan: &'a Plan,
    graph: &'a StateGraph,
    open: &'a [bool],
    meter: Meter<'a>,
    found: Distances,
    /// The costs of going along the edge in hand.
    offered: Vec<i64>,
}

impl Relaxation<'_> {
    /// Passes a node's costs on, and tells `improved` of each node whose costs that lowers.
    fn relax(&mut self, node: u32, improved: &mut dyn FnMut(u32, &[i64])) -> Fallible<()> {
        let Self { plan, graph, open, meter, found, offered } = self;
        for edge in graph.edges_from(node).filter(|edge| open[*edge]) {
            let to = graph.target(edge);
            for (part, term) in graph.cost(edge).iter().enumerate() {
                offered[part] = add_cost(found.of(node)[part], *term, plan)
                    .map_err(|error| witnesses::with_path(error, plan, graph, to, None))?;
            }

            if found.before[to as usize] == UNREACHED || offered[..] < *found.of(to) {
                found.costs[to as usize * found.parts..][..found.parts].copy_from_slice(offered);
                found.before[to as usize] = node;
                improved(to, offered);
            }
        }
        meter.spend(NODE_WORK + EDGE_WORK * graph.edges_from(node).len() as u64)
    }

    /// Whether some move lowers the costs. Starts may, since every path has just one.
    fn has_negative_edge(&mut self) -> Fallible<bool> {
        let zero = vec![0; self.found.parts];
        for edge in self.graph.edges_from(ROOT).end..self.open.len() {
            if self.open[edge] && self.graph.cost(edge) < &zero[..] {
                return Ok(true);
            }
            self.meter.spend(step::OPERATION)?;
        }
        Ok(false)
    }

    fn dijkstra(&mut self) -> Fallible<()> {
        let (mut waiting, mut costs) = (Queue::default(), vec![0; self.found.parts]);
        waiting.push(&costs, ROOT);
        while let Some(node) = waiting.pop(&mut costs) {
            if costs == self.found.of(node) {
                self.relax(node, &mut |to, costs| waiting.push(costs, to))?;
            } else {
                self.meter.spend(NODE_WORK)?;
            }
        }
        Ok(())
    }

    fn bellman_ford(&mut self) -> Fallible<()> {
        let nodes = self.graph.nodes();
        let (mut waiting, mut queued, mut since_look) = (VecDeque::from([ROOT]), vec![false; nodes], 0);
        while let Some(node) = waiting.pop_front() {
            queued[node as usize] = false;
            self.relax(node, &mut |to, _| {
                waiting.extend((!std::mem::replace(&mut queued[to as usize], true)).then_some(to));
            })?;

            // Sooner or later, a loop that lowers the costs shows among the best paths.
            since_look = (since_look + 1) % nodes;
            if since_look == 0
                && let Some(cycle) = self.found.loop_of_best_paths(&mut self.meter)?
            {
                return Err(witnesses::endless_gain(self.plan, self.graph, &cycle));
            }
        }
        Ok(())
    }
}

impl Distances {
    /// The least costs along the open edges. A loop that lowers them is an error.
    pub fn new(plan: &Plan, graph: &StateGraph, open: &[bool], budget: &Budget) -> Fallible<Self> {
        let (parts, nodes) = (graph.parts, graph.nodes());
        if parts == 0 {
            return Ok(Self::default());
        }

        let found = Self { parts, costs: vec![0; parts * nodes], before: vec![UNREACHED; nodes] };
        let mut search = Relaxation { plan, graph, open, meter: budget.meter(), found, offered: vec![0; parts] };
        if let Sorted::Order(order) = graph.sort(open, budget)? {
            order.into_iter().try_for_each(|node| search.relax(node, &mut |_, _| {}))?;
        } else if search.has_negative_edge()? {
            search.bellman_ford()?;
        } else {
            search.dijkstra()?;
        }
        Ok(search.found)
    }

    pub fn of(&self, node: u32) -> &[i64] {
        &self.costs[node as usize * self.parts..][..self.parts]
    }

    /// Shuts each edge from `node` that is on no best path to its target.
    pub fn shut_detours(&self, graph: &StateGraph, node: u32, open: &mut [bool]) {
        for edge in graph.edges_from(node) {
            let mut parts = self.of(node).iter().zip(graph.cost(edge)).zip(self.of(graph.target(edge)));
            open[edge] &= parts.all(|((sum, term), best)| sum.checked_add(*term) == Some(*best));
        }
    }

    /// A loop among the links from each node to the one before it, in the order of travel.
    fn loop_of_best_paths(&self, meter: &mut Meter<'_>) -> Fallible<Option<Vec<u32>>> {
        let mut met_from = vec![UNREACHED; self.before.len()];
        for first in 0..self.before.len() as u32 {
            let mut node = first;
            while node != UNREACHED && met_from[node as usize] == UNREACHED {
                met_from[node as usize] = first;
                node = self.before[node as usize];
                meter.spend(EDGE_WORK)?;
            }
            if node != UNREACHED && met_from[node as usize] == first {
                let back = |at: &u32| Some(self.before[*at as usize]).filter(|before| *before != node);
                let mut cycle: Vec<_> = std::iter::successors(Some(node), back).collect();
                cycle[1..].reverse();
                return Ok(Some(cycle));
            }
        }
        Ok(None)
    }
}
