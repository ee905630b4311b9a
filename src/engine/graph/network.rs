//! The states that paths reach and the moves between them, kept whole.

use std::ops::Range;

use super::states::States;
use crate::expr::Value;

/// The node before any start: its edges are the starts. Node `n + 1` is state `n`.
pub(crate) const ROOT: u32 = 0;

pub(crate) struct Network {
    pub(super) states: States,
    /// The node from which each node was first reached.
    pub(super) parents: Vec<u32>,
    /// The edges of each node, in the order of paths; none until it is expanded.
    pub(super) leaving: Vec<Range<u32>>,
    /// Where each edge goes, and its place among `weights`.
    pub(super) edges: Vec<(u32, u32)>,
    /// Each different weight, with the move that first had it; `None` for a start.
    pub(super) weights: Vec<(Value, Option<usize>)>,
    pub(super) lanes: usize,
    pub(super) costs: Vec<i64>,
    /// The nodes on which a path counts.
    pub(super) accepting: Vec<u32>,
}

impl Network {
    pub fn nodes(&self) -> usize {
        self.parents.len()
    }

    /// The state of any node but the root.
    pub fn state(&self, node: u32) -> &[i64] {
        self.states.get(node - 1)
    }

    pub fn edges_from(&self, node: u32) -> Range<usize> {
        let edges = &self.leaving[node as usize];
        edges.start as usize..edges.end as usize
    }

    pub fn target(&self, edge: usize) -> u32 {
        self.edges[edge].0
    }

    pub fn weight(&self, edge: usize) -> &Value {
        &self.weights[self.edges[edge].1 as usize].0
    }

    pub(super) fn cost(&self, edge: usize) -> &[i64] {
        &self.costs[edge * self.lanes..][..self.lanes]
    }

    /// The nodes from a start to this one, by which it was first reached.
    pub(super) fn way_to(&self, node: u32) -> Vec<u32> {
        let mut way: Vec<_> = std::iter::successors(Some(node), |node| Some(self.parents[*node as usize]))
            .take_while(|node| *node != ROOT)
            .collect();
        way.reverse();
        way
    }

    /// Shuts the open edges that lead to none of the `goals` along open edges.
    pub(super) fn trim(&self, open: &mut [bool], goals: &[u32]) {
        let mut ends = vec![0_u32; self.nodes() + 1];
        let each_open = |visit: &mut dyn FnMut(u32, usize)| {
            for node in 0..self.nodes() as u32 {
                self.edges_from(node)
                    .filter(|edge| open[*edge])
                    .for_each(|edge| visit(node, self.target(edge) as usize));
            }
        };
        each_open(&mut |_, to| ends[to] += 1);
        (1..ends.len()).for_each(|node| ends[node] += ends[node - 1]);
        let mut sources = vec![0; ends[self.nodes()] as usize];
        each_open(&mut |from, to| {
            ends[to] -= 1;
            sources[ends[to] as usize] = from;
        });
        let (mut useful, mut waiting) = (vec![false; self.nodes()], goals.to_vec());
        goals.iter().for_each(|goal| useful[*goal as usize] = true);
        while let Some(node) = waiting.pop() {
            let sources = &sources[ends[node as usize] as usize..ends[node as usize + 1] as usize];
            waiting.extend(sources.iter().filter(|from| !std::mem::replace(&mut useful[**from as usize], true)));
        }
        open.iter_mut().zip(&self.edges).for_each(|(open, (to, _))| *open &= useful[*to as usize]);
    }

    /// The nodes that the root reaches along open edges, each before all that it leads to; or else a loop among them.
    pub(super) fn order(&self, open: &[bool]) -> Result<Vec<u32>, Vec<u32>> {
        #[derive(Clone, Copy, PartialEq)]
        enum Mark {
            New,
            OnTheWay,
            Done,
        }
        let (mut marks, mut order, mut way) =
            (vec![Mark::New; self.nodes()], Vec::new(), vec![(ROOT, self.leaving[0].start)]);
        while let Some((node, edge)) = way.last_mut() {
            if *edge == self.leaving[*node as usize].end {
                marks[*node as usize] = Mark::Done;
                order.push(*node);
                way.pop();
                continue;
            }
            let (to, is_open) = (self.target(*edge as usize), open[*edge as usize]);
            *edge += 1;
            match marks[to as usize] {
                Mark::New if is_open => {
                    marks[to as usize] = Mark::OnTheWay;
                    way.push((to, self.leaving[to as usize].start));
                }
                Mark::OnTheWay if is_open => {
                    return Err(way.iter().map(|(node, _)| *node).skip_while(|node| *node != to).collect());
                }
                _ => {}
            }
        }
        order.reverse();
        Ok(order)
    }
}
