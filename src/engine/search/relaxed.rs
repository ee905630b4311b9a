//! The relaxed graph: the plan's states and the moves between them, listed as if paths could cross themselves.

use std::collections::VecDeque;
use std::ops::Range;

use crate::diagnostic::Fallible;
use crate::engine::common::costs::traversal::EDGE_WORK;
use crate::engine::common::predecessors::Predecessors;
use crate::expr::{CellSet, Value};
use crate::host::{Budget, Reservation, sorted_order};

/// Stands for no cell, no ending, no rank or no distance.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub cell: u32,
    /// The ending of a path that finishes here, or [`NONE`] if such a path does not count.
    pub ending: u32,
    /// The best rank of the endings that it leads to.
    pub best_rank: u32,
    /// The fewest moves from a start.
    pub depth: u32,
    /// The fewest moves to an ending.
    pub distance: u32,
    pub first_arc: u32,
    pub last_arc: u32,
}

/// A start or a move.
#[derive(Clone, Copy)]
pub(super) struct MarkedArc {
    pub to: u32,
    /// The cell or edge that it uses up.
    pub mark: u32,
}

impl MarkedArc {
    /// The mark of the start of a trail, and of the last move of a tour, which use nothing up. No path has two.
    pub const UNMARKED: u32 = 0;
}

/// What paths that add the same to the tally have in common.
pub(super) struct Ending {
    /// The last state of one such path.
    pub state: Vec<i64>,
    pub costs: Vec<i64>,
    pub weight: Value,
    /// Its place by the objective, where 0 is the best.
    pub rank: u32,
}

/// Node 0 stands before every path, and its arcs are the starts. Once trimmed, every arc leads on to an ending.
pub(super) struct RelaxedGraph {
    pub nodes: Vec<Node>,
    pub arcs: Vec<MarkedArc>,
    pub endings: Vec<Ending>,
    pub cells: CellSet,
    /// For each cell, whether every path must stand on it.
    pub mandatory: Vec<bool>,
    pub mandatory_cells: u64,
    /// Every mark is below this.
    pub marks: usize,
    pub tour: bool,
    /// Whether paths are grouped by a key.
    pub grouped: bool,
    /// Whether the paths that tie for the best are added up.
    pub ties_count: bool,
    pub memory: Reservation,
}

impl RelaxedGraph {
    #[inline(always)]
    pub fn arcs_of(&self, node: u32) -> Range<usize> {
        let node = &self.nodes[node as usize];
        node.first_arc as usize..node.last_arc as usize
    }

    /// Once a path with this ending is found, paths of this rank or more do not matter.
    pub fn cutoff_after(&self, ending: u32) -> u32 {
        if self.grouped { NONE } else { self.endings[ending as usize].rank + u32::from(self.ties_count) }
    }

    /// Whether finding one path can spare the search for others.
    pub fn may_stop_early(&self) -> bool {
        !self.grouped && (!self.ties_count || self.endings.iter().any(|ending| ending.rank > 0))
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
                if self.nodes[node as usize].ending != NONE {
                    return true;
                }
                let next = self.arcs[self.arcs_of(node)].iter().map(|arc| arc.to);
                let next = next.filter(|to| self.nodes[*to as usize].cell as usize != cell);
                waiting.extend(next.filter(|to| !std::mem::replace(&mut seen[*to as usize], true)));
            }
            false
        };

        // This takes a search of the graph for each cell.
        let is_quick = self.mandatory.len().saturating_mul(self.arcs.len()) < 1 << 21;
        (0..self.mandatory.len()).map(|cell| self.mandatory[cell] || (is_quick && !is_avoidable(cell))).collect()
    }

    /// Works out `best_rank` and `distance`, drops the arcs that lead to no ending, and puts the most hopeful first.
    pub fn trim(&mut self, budget: &Budget) -> Fallible<()> {
        self.search_backward(budget)?;

        let (mut arcs, mut meter) = (Vec::with_capacity(self.arcs.len()), budget.meter());
        for node in 0..self.nodes.len() {
            let (first, leaving) = (arcs.len(), &self.arcs[self.arcs_of(node as u32)]);
            let rank = |arc: &MarkedArc| self.nodes[arc.to as usize].best_rank;
            arcs.extend(leaving.iter().filter(|arc| rank(arc) != NONE));
            if !arcs[first..].is_sorted_by_key(rank) {
                let kept = arcs.split_off(first);
                let order = sorted_order(kept.len(), &|a, b| rank(&kept[a]).cmp(&rank(&kept[b])), budget)?;
                arcs.extend(order.into_iter().map(|place| kept[place]));
            }
            meter.spend(2 * EDGE_WORK * (leaving.len() as u64 + 1))?;
            (self.nodes[node].first_arc, self.nodes[node].last_arc) = (first as u32, arcs.len() as u32);
        }
        self.arcs = arcs;
        Ok(())
    }

    /// Gives each node its `best_rank` and its `distance`.
    fn search_backward(&mut self, budget: &Budget) -> Fallible<()> {
        let targets = |node| self.arcs[self.arcs_of(node)].iter().map(|arc| arc.to);
        let predecessors = Predecessors::new(self.nodes.len(), targets, budget)?;
        let (Self { nodes, endings, .. }, mut meter) = (self, budget.meter());

        let mut by_rank = vec![Vec::new(); endings.len()];
        for (index, node) in (0..).zip(nodes.iter_mut()).filter(|(_, node)| node.ending != NONE) {
            by_rank[endings[node.ending as usize].rank as usize].push(index);
            node.distance = 0;
        }
        let mut nearest: VecDeque<u32> = by_rank.iter().flatten().copied().collect();

        // The best endings go first, so the first rank to reach a node is its best.
        for (rank, mut waiting) in (0..).zip(by_rank) {
            while let Some(node) = waiting.pop() {
                if nodes[node as usize].best_rank == NONE {
                    nodes[node as usize].best_rank = rank;
                    waiting.extend(predecessors.of(node));
                }
                meter.spend(EDGE_WORK)?;
            }
        }

        while let Some(node) = nearest.pop_front() {
            for &source in predecessors.of(node) {
                if nodes[source as usize].distance == NONE {
                    nodes[source as usize].distance = nodes[node as usize].distance + 1;
                    nearest.push_back(source);
                }
                meter.spend(EDGE_WORK)?;
            }
        }
        Ok(())
    }
}
