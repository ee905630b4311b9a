//! A graph's edges turned round, for searches that go backward from the ends.

use crate::diagnostic::Fallible;
use crate::engine::common::costs::step;
use crate::engine::common::costs::traversal::EDGE_WORK;
use crate::host::Budget;

/// For each node, the nodes that have an edge to it, all in one array.
pub(crate) struct Predecessors {
    /// Where each node's part of `sources` starts, and then where the last one ends.
    firsts: Vec<u32>,
    sources: Vec<u32>,
}

impl Predecessors {
    /// `targets` lists where the edges of a node lead. There must be fewer than 2^32 edges.
    pub fn new<T: Iterator<Item = u32>>(nodes: usize, targets: impl Fn(u32) -> T, budget: &Budget) -> Fallible<Self> {
        let mut meter = budget.meter();
        let mut firsts = vec![0_u32; nodes + 1];
        for from in 0..nodes as u32 {
            let edges = targets(from).map(|to| firsts[to as usize] += 1).count();
            meter.spend(EDGE_WORK * edges as u64 + step::OPERATION)?;
        }
        (1..firsts.len()).for_each(|node| firsts[node] += firsts[node - 1]);

        // Each part is filled from its end, which leaves `firsts` at its start.
        let mut sources = vec![0; firsts[nodes] as usize];
        for from in 0..nodes as u32 {
            let mut work = 1;
            for to in targets(from) {
                firsts[to as usize] -= 1;
                sources[firsts[to as usize] as usize] = from;
                work += EDGE_WORK;
            }
            meter.spend(work)?;
        }
        Ok(Self { firsts, sources })
    }

    /// The nodes with an edge to `node`, once for each such edge.
    #[inline]
    pub fn of(&self, node: u32) -> &[u32] {
        &self.sources[self.firsts[node as usize] as usize..self.firsts[node as usize + 1] as usize]
    }
}
