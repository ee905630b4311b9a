//! The queue of Dijkstra's method, for costs of several parts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The first part stands apart from the rest, so that a cost of one part takes nothing from the heap.
type Entry = (i64, Box<[i64]>, u32);

/// Gives nodes back in the order of their costs. An entry is never lowered: its node is queued again.
#[derive(Default)]
pub(super) struct Queue(BinaryHeap<Reverse<Entry>>);

impl Queue {
    #[inline]
    pub fn push(&mut self, costs: &[i64], node: u32) {
        self.0.push(Reverse((costs[0], costs[1..].into(), node)));
    }

    /// The cheapest node. Its costs are written to `costs`.
    #[inline]
    pub fn pop(&mut self, costs: &mut [i64]) -> Option<u32> {
        let Reverse((first, rest, node)) = self.0.pop()?;
        costs[0] = first;
        costs[1..].iter_mut().zip(&rest).for_each(|(to, from)| *to = *from);
        Some(node)
    }
}
