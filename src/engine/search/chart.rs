//! The plan's states and the moves between them, listed once and for all, as if paths could cross themselves.

use std::ops::Range;

use crate::expr::{CellSet, Value};
use crate::host::Reservation;

pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub cell: u32,
    /// Of a path that finishes here, if it counts.
    pub outcome: u32,
    /// The best rank of the outcomes that it leads to.
    pub hope: u32,
    /// The fewest moves from a start, and to an outcome.
    pub depth: u32,
    pub distance: u32,
    pub first_arc: u32,
    pub last_arc: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub to: u32,
    /// The cell or edge that it uses up.
    pub mark: u32,
}

impl Arc {
    /// For the start of a trail, and the last move of a tour. No path has two.
    pub const UNMARKED: u32 = 0;
}

/// What paths that add the same to the tally have in common.
pub(super) struct Outcome {
    /// Of one of them.
    pub state: Vec<i64>,
    pub costs: Vec<i64>,
    pub weight: Value,
    /// By the objective, from 0.
    pub rank: u32,
}

/// Node 0 stands before every path, and its arcs are the starts. Arcs lead only to nodes that lead to an outcome.
pub(super) struct Chart {
    pub nodes: Vec<Node>,
    pub arcs: Vec<Arc>,
    pub outcomes: Vec<Outcome>,
    pub cells: CellSet,
    /// For each cell.
    pub mandatory: Vec<bool>,
    pub mandatory_cells: u64,
    pub marks: usize,
    pub tour: bool,
    /// Whether paths are grouped, and whether those that tie for the best are added up.
    pub grouped: bool,
    pub ties_count: bool,
    pub memory: Reservation,
}

impl Chart {
    #[inline(always)]
    pub fn arcs_of(&self, node: u32) -> Range<usize> {
        let node = &self.nodes[node as usize];
        node.first_arc as usize..node.last_arc as usize
    }

    /// Once a path with this outcome is found, paths of this rank or more no longer matter.
    pub fn bar_after(&self, outcome: u32) -> u32 {
        if self.grouped { NONE } else { self.outcomes[outcome as usize].rank + u32::from(self.ties_count) }
    }

    /// Whether finding one path can spare the search for others.
    pub fn may_stop_early(&self) -> bool {
        !self.grouped && (!self.ties_count || self.outcomes.iter().any(|outcome| outcome.rank > 0))
    }

    /// For each cell, whether an arc leads to it.
    pub fn used_cells(&self) -> Vec<bool> {
        let mut used = vec![false; self.mandatory.len()];
        self.arcs.iter().for_each(|arc| used[self.nodes[arc.to as usize].cell as usize] = true);
        used
    }

    /// For each cell, whether every path that counts stands on it, as far as that is quickly seen.
    pub fn unavoidable_cells(&self) -> Vec<bool> {
        let is_avoidable = |cell: usize| {
            let (mut seen, mut waiting) = (vec![false; self.nodes.len()], vec![0]);
            while let Some(node) = waiting.pop() {
                if self.nodes[node as usize].outcome != NONE {
                    return true;
                }
                let next = self.arcs[self.arcs_of(node)].iter().map(|arc| arc.to);
                let next = next.filter(|to| self.nodes[*to as usize].cell as usize != cell);
                waiting.extend(next.filter(|to| !std::mem::replace(&mut seen[*to as usize], true)));
            }
            false
        };
        let is_quick = self.mandatory.len() * self.arcs.len() < 1 << 21;
        (0..self.mandatory.len()).map(|cell| self.mandatory[cell] || (is_quick && !is_avoidable(cell))).collect()
    }

    /// Works out `hope` and `distance`, drops the arcs that lead to no outcome, and puts the most hopeful first.
    pub fn trim(&mut self) {
        let mut firsts = vec![0; self.nodes.len() + 1];
        self.arcs.iter().for_each(|arc| firsts[arc.to as usize] += 1);
        (1..firsts.len()).for_each(|node| firsts[node] += firsts[node - 1]);
        let mut sources = vec![0; self.arcs.len()];
        for node in 0..self.nodes.len() as u32 {
            for arc in &self.arcs[self.arcs_of(node)] {
                firsts[arc.to as usize] -= 1;
                sources[firsts[arc.to as usize]] = node as usize;
            }
        }
        let before = |node: usize| &sources[firsts[node]..firsts[node + 1]];
        let Self { nodes, outcomes, .. } = self;
        let mut finishing: Vec<usize> = (0..nodes.len()).filter(|node| nodes[*node].outcome != NONE).collect();
        finishing.sort_by_key(|node| outcomes[nodes[*node].outcome as usize].rank);
        for &last in &finishing {
            let (rank, mut waiting) = (outcomes[nodes[last].outcome as usize].rank, vec![last]);
            nodes[last].distance = 0;
            while let Some(node) = waiting.pop() {
                if nodes[node].hope == NONE {
                    nodes[node].hope = rank;
                    waiting.extend(before(node));
                }
            }
        }
        let mut waiting = std::collections::VecDeque::from(finishing);
        while let Some(node) = waiting.pop_front() {
            for &source in before(node) {
                if nodes[source].distance == NONE {
                    nodes[source].distance = nodes[node].distance + 1;
                    waiting.push_back(source);
                }
            }
        }
        let mut arcs = Vec::with_capacity(self.arcs.len());
        for node in 0..self.nodes.len() {
            let first = arcs.len();
            arcs.extend(
                self.arcs[self.arcs_of(node as u32)].iter().filter(|arc| self.nodes[arc.to as usize].hope != NONE),
            );
            arcs[first..].sort_by_key(|arc: &Arc| self.nodes[arc.to as usize].hope);
            (self.nodes[node].first_arc, self.nodes[node].last_arc) = (first as u32, arcs.len() as u32);
        }
        self.arcs = arcs;
    }
}
