//! Follows one path through the relaxed graph, for a depth-first search.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::relaxed::{MarkedArc, NONE, RelaxedGraph};
use super::symmetry::Symmetries;
use super::tree::Cursor;
use crate::engine::common::costs::{search as cost, work};
use crate::engine::common::job::Stop;

/// Remembers the cells or edges that a path has used.
pub(super) trait Occupancy {
    /// The work of one node of the tree.
    const NODE_WORK: u64;

    /// Takes the arc, unless that breaks the rule or plainly leads nowhere.
    fn push(&mut self, arc: MarkedArc) -> bool;
    /// Takes the last arc back.
    fn pop(&mut self);
    /// Whether the path has stood on every mandatory cell.
    fn is_complete(&self) -> bool;
}

pub(super) struct GraphCursor<'a, T> {
    graph: &'a RelaxedGraph,
    symmetries: &'a Symmetries,
    /// Paths whose rank is this or more do not matter. Every thread lowers it as it finds better paths.
    cutoff: &'a AtomicU32,
    occupancy: T,
    /// The node where the path stands, the arcs that leave it, and the nodes before it.
    node: u32,
    arcs: Range<usize>,
    above: Vec<u32>,
    /// The number of paths found with each ending.
    pub counts: Vec<u128>,
}

impl<'a, T: Occupancy> GraphCursor<'a, T> {
    pub fn new(graph: &'a RelaxedGraph, symmetries: &'a Symmetries, cutoff: &'a AtomicU32, occupancy: T) -> Self {
        let counts = vec![0; graph.endings.len()];
        Self { graph, symmetries, cutoff, occupancy, node: 0, arcs: graph.arcs_of(0), above: Vec::new(), counts }
    }
}

impl<T: Occupancy> Cursor for GraphCursor<'_, T> {
    const NODE_WORK: u64 = T::NODE_WORK;

    #[inline(always)]
    fn options(&mut self) -> Result<usize, Stop> {
        Ok(self.arcs.len())
    }

    #[inline(always)]
    fn enter(&mut self, option: usize) -> Result<bool, Stop> {
        let arc = self.graph.arcs[self.arcs.start + option];
        if self.graph.nodes[arc.to as usize].best_rank >= self.cutoff.load(Relaxed) || !self.occupancy.push(arc) {
            return Ok(false);
        }
        self.above.push(self.node);
        (self.node, self.arcs) = (arc.to, self.graph.arcs_of(arc.to));
        Ok(true)
    }

    #[inline(always)]
    fn leave(&mut self) {
        self.occupancy.pop();
        self.node = self.above.pop().unwrap_or(0);
        self.arcs = self.graph.arcs_of(self.node);
    }

    #[inline(always)]
    fn record(&mut self, times: u64) -> Result<(), Stop> {
        let ending = self.graph.nodes[self.node as usize].ending;
        if ending != NONE && self.occupancy.is_complete() {
            if self.counts[ending as usize] == 0 {
                self.cutoff.fetch_min(self.graph.cutoff_after(ending), Relaxed);
            }
            self.counts[ending as usize] += u128::from(times);
        }
        Ok(())
    }

    fn symmetries(&self) -> usize {
        self.symmetries.images.len()
    }

    fn image(&self, symmetry: usize, option: usize) -> usize {
        self.symmetries.images[symmetry][self.arcs.start + option] as usize - self.arcs.start
    }
}

/// Keeps a flag for each cell or edge, and does not look ahead.
pub(super) struct Flags<'a> {
    graph: &'a RelaxedGraph,
    used: Vec<bool>,
    /// Each mark in use, and how many mandatory cells were missing before it.
    taken: Vec<(u32, u64)>,
    missing: u64,
}

impl<'a> Flags<'a> {
    pub fn new(graph: &'a RelaxedGraph) -> Self {
        Self { graph, used: vec![false; graph.marks], taken: Vec::new(), missing: graph.mandatory_cells }
    }
}

impl Occupancy for Flags<'_> {
    const NODE_WORK: u64 = work(cost::FLAGS_NODE);

    #[inline(always)]
    fn push(&mut self, arc: MarkedArc) -> bool {
        if std::mem::replace(&mut self.used[arc.mark as usize], true) {
            return false;
        }
        self.taken.push((arc.mark, self.missing));
        if self.missing > 0 && arc.mark != MarkedArc::UNMARKED {
            self.missing -= u64::from(self.graph.mandatory[self.graph.nodes[arc.to as usize].cell as usize]);
        }
        true
    }

    #[inline(always)]
    fn pop(&mut self) {
        if let Some((mark, missing)) = self.taken.pop() {
            (self.used[mark as usize], self.missing) = (false, missing);
        }
    }

    #[inline(always)]
    fn is_complete(&self) -> bool {
        self.missing == 0
    }
}
