//! Bit boards, which see that a path has cut itself off, or has left a cell that it can never pass.

use std::ops::{BitAnd, BitOr, Sub};

use super::graph_cursor::Occupancy;
use super::relaxed::{MarkedArc, NONE, RelaxedGraph};
use crate::engine::common::costs::{search as cost, work};

/// A set of at most `64 * WORDS` cells.
#[derive(Clone, Copy, PartialEq)]
struct Cells<const WORDS: usize>([u64; WORDS]);

macro_rules! wordwise {
    ($name:ident, $method:ident, $word:expr) => {
        impl<const WORDS: usize> $name for Cells<WORDS> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|word| $word(self.0[word], other.0[word])))
            }
        }
    };
}
wordwise!(BitAnd, bitand, |a: u64, b: u64| a & b);
wordwise!(BitOr, bitor, |a: u64, b: u64| a | b);
wordwise!(Sub, sub, |a: u64, b: u64| a & !b);

impl<const WORDS: usize> Cells<WORDS> {
    const EMPTY: Self = Self([0; WORDS]);

    #[inline(always)]
    fn one(cell: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(cell / 64 == word) << (cell % 64)))
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) != 0
    }

    #[inline(always)]
    fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn for_each(self, mut visit: impl FnMut(usize)) {
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                visit(64 * word + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

/// What is known of a path after one of its moves.
#[derive(Clone, Copy)]
struct Level<const WORDS: usize> {
    /// The unused cells that are connected to the path's last cell.
    open: Cells<WORDS>,
    /// Those of them that are next to it.
    beside: Cells<WORDS>,
    /// The connected part of `open` that was last worked out. Moves to its cells share it.
    part: Cells<WORDS>,
    /// The cells that the path has yet to stand on.
    missing: Cells<WORDS>,
    /// Those of them that it could enter but not leave.
    pockets: Cells<WORDS>,
    /// The cells on which it can finish or, for a tour, from which it can close.
    goals: Cells<WORDS>,
}

/// Applies `no revisits` to a graph of at most `64 * WORDS` cells.
pub(super) struct Board<'a, const WORDS: usize> {
    graph: &'a RelaxedGraph,
    /// For each cell, those that a move joins it to, either way.
    neighbours: Vec<Cells<WORDS>>,
    levels: Vec<Level<WORDS>>,
    depth: usize,
}

impl<'a, const WORDS: usize> Board<'a, WORDS> {
    pub fn new(graph: &'a RelaxedGraph) -> Self {
        let cells = graph.mandatory.len();
        let none = Cells::EMPTY;
        let mut neighbours = vec![none; cells];
        let mut root = Level { open: none, beside: none, part: none, missing: none, pockets: none, goals: none };
        for (index, node) in graph.nodes.iter().enumerate().skip(1) {
            let from = node.cell as usize;
            for arc in &graph.arcs[graph.arcs_of(index as u32)] {
                let to = graph.nodes[arc.to as usize].cell as usize;
                (neighbours[from], neighbours[to]) =
                    (neighbours[from] | Cells::one(to), neighbours[to] | Cells::one(from));
            }
            root.open = root.open | Cells::one(from);
            root.goals = root.goals | if node.ending == NONE { none } else { Cells::one(from) };
        }

        let unavoidable = graph.unavoidable_cells();
        root.missing = (0..cells).filter(|cell| unavoidable[*cell]).fold(none, |set, cell| set | Cells::one(cell));
        // No flood from a start reaches this, so each is worked out in full.
        root.beside = Cells([u64::MAX; WORDS]);
        Self { graph, neighbours, levels: vec![root; cells + 2], depth: 0 }
    }

    /// The cells of `level.open` that are connected to `seed`, by a flood.
    #[inline(always)]
    fn part_with(&self, level: &Level<WORDS>, seed: Cells<WORDS>) -> Cells<WORDS> {
        let (mut part, mut edge) = (seed, seed);
        // Every open cell is connected to one beside the path's last cell, so a flood that has all those has
        // everything.
        while (level.beside - part).any() {
            let mut next = Cells::EMPTY;
            edge.for_each(|cell| next = next | self.neighbours[cell]);
            edge = (next & level.open) - part;
            if !edge.any() {
                return part;
            }
            part = part | edge;
        }
        level.open
    }
}

impl<const WORDS: usize> Occupancy for Board<'_, WORDS> {
    const NODE_WORK: u64 = work(cost::BOARD_NODE);

    #[inline(always)]
    fn push(&mut self, arc: MarkedArc) -> bool {
        let (node, level) = (self.graph.nodes[arc.to as usize], self.levels[self.depth]);
        if arc.mark == MarkedArc::UNMARKED {
            self.depth += 1;
            self.levels[self.depth] = level;
            return true;
        }

        let (here, around) = (Cells::one(node.cell as usize), self.neighbours[node.cell as usize]);
        if !(level.open & here).any() {
            return false;
        }
        let (missing, tour) = (level.missing - here, self.graph.tour);
        let goals = if tour && self.depth == 0 { around } else { level.goals };

        // The cells beside the one that is left lose a way in. One that has no way through any more must be the path's
        // last, so there can be only one, and it must be a goal.
        let mut pockets = level.pockets - here;
        if self.depth > 0 {
            (level.beside & missing).for_each(|cell| {
                if (self.neighbours[cell] & level.open).len() < 2 {
                    pockets = pockets | Cells::one(cell);
                }
            });
            if pockets.len() > 1 || (pockets - goals).any() {
                return false;
            }
        }

        // What is still connected must hold every missing cell, a goal, and enough cells to get there.
        let part = if (level.part & here).any() { level.part } else { self.part_with(&level, here) };
        self.levels[self.depth].part = part;
        let open = part - here;
        if (missing - open).any() || !(part & goals).any() || open.len() + u32::from(tour) < node.distance {
            return false;
        }

        self.depth += 1;
        self.levels[self.depth] = Level { open, beside: around & open, part: Cells::EMPTY, missing, pockets, goals };
        true
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.depth -= 1;
    }

    #[inline(always)]
    fn is_complete(&self) -> bool {
        !self.levels[self.depth].missing.any()
    }
}
