//! The best paths of a relaxed plan, as a guide for the whole plan.
//!
//! If one of them obeys every rule, then those that do are the whole plan's best paths, and no other need be followed.

use super::{ROOT, StateGraph};
use crate::plan::Arrival;

pub(super) struct Guide<'a> {
    graph: StateGraph,
    /// For each edge, whether a best path takes it.
    open: Vec<bool>,
    /// For each node, whether a best path finishes there.
    wins: Vec<bool>,
    slots: &'a [usize],
    /// Room for a state of the relaxed plan.
    state: Vec<i64>,
    /// The open edges from the node that the whole plan's state in hand stands for, each after its target, in order.
    edges: Vec<(u32, u32)>,
}

impl<'a> Guide<'a> {
    pub fn new(graph: StateGraph, open: Vec<bool>, winners: &[u32], slots: &'a [usize]) -> Self {
        let mut wins = vec![false; graph.nodes()];
        winners.iter().for_each(|node| wins[*node as usize] = true);
        let mut guide = Self { graph, open, wins, slots, state: vec![0; slots.len()], edges: Vec::new() };
        guide.stand_on(ROOT);
        guide
    }

    /// A node may have a million edges, so they are sorted to be searched.
    fn stand_on(&mut self, node: u32) {
        let open = self.graph.edges_from(node).filter(|edge| self.open[*edge]);
        self.edges.clear();
        self.edges.extend(open.map(|edge| (self.graph.target(edge), edge as u32)));
        self.edges.sort_unstable();
    }

    fn node_of(&mut self, state: &[i64]) -> Option<u32> {
        self.state.iter_mut().zip(self.slots).for_each(|(to, slot)| *to = state[*slot]);
        self.graph.node_of(&self.state)
    }

    /// Goes to a state that was allowed, and returns whether a best path finishes there.
    pub fn enter(&mut self, state: &[i64]) -> bool {
        let node = self.node_of(state).unwrap_or(ROOT);
        self.stand_on(node);
        self.wins[node as usize]
    }

    /// Whether a best path makes this move from the state in hand, or before any is entered, begins so.
    pub fn allows(&mut self, arrival: &Arrival<'_>) -> bool {
        let Some(to) = self.node_of(arrival.state) else { return false };
        let later = &self.edges[self.edges.partition_point(|(target, _)| *target < to)..];
        let mut onto = later.iter().take_while(|(target, _)| *target == to);
        onto.any(|(_, edge)| self.graph.cost(*edge as usize) == arrival.costs)
    }
}
