//! The tree of paths, read from the whole state graph.

use dashu_ratio::RBig;

use super::Tree;
use crate::diagnostic::{Fallible, Span};
use crate::engine::amount_of;
use crate::engine::common::state_graph::{ROOT, Solutions};
use crate::expr::Value;
use crate::host::{Budget, Reservation};
use crate::number::Amount;
use crate::plan::Plan;

/// The work of adding one edge's amount, apart from its digits.
const EDGE_WORK: u64 = 30;
/// Progress is reported each time so many nodes were counted.
const PROGRESS_STEP: usize = 256;

pub(super) struct GraphTree<'a> {
    solutions: Solutions<'a>,
    axes: usize,
    /// For each node, whether a path that counts finishes there.
    wins: Vec<bool>,
    /// For each node, the summed weight of the ways to finish from it.
    amounts: Vec<Amount>,
    /// The nodes from the root on, each with its edges that lead to a path.
    path: Vec<(u32, Vec<usize>)>,
    _memory: Reservation,
}

impl<'a> GraphTree<'a> {
    /// Only a tree that is made `with_amounts` can tell [`Tree::amount`].
    pub fn new(plan: &'a Plan, with_amounts: bool, budget: &Budget) -> Fallible<Self> {
        let solutions = Solutions::new(plan, u64::MAX, budget)?;
        let (graph, selection) = (&solutions.graph, &solutions.selection);
        let summed = if with_amounts { graph.nodes() } else { 0 };
        let mut memory =
            budget.reserve((graph.nodes() + summed * size_of::<Amount>()) as u64, "the count from each state")?;
        let (mut wins, mut amounts) = (vec![false; graph.nodes()], vec![Amount::of(0, None); summed]);
        selection.winners.iter().for_each(|&node| wins[node as usize] = true);

        budget.begin("counting the paths from each state", selection.order.len() as u64);
        let mut meter = budget.meter();
        for nodes in selection.order.rchunks(PROGRESS_STEP).filter(|_| with_amounts) {
            for &node in nodes.iter().rev() {
                let mut sum = Amount::of(wins[node as usize].into(), None);
                for edge in graph.edges_from(node).filter(|&edge| selection.open[edge]) {
                    let weight = amount_of(graph.weight(edge), None, Span::default())?;
                    sum.add_product(&amounts[graph.target(edge) as usize], &weight);
                    meter.spend(EDGE_WORK + sum.heap_bytes() / 8)?;
                }
                memory.grow(sum.heap_bytes())?;
                amounts[node as usize] = sum;
            }
            budget.advance(nodes.len() as u64, 0)?;
        }

        let mut tree = Self { solutions, axes: plan.axes(), wins, amounts, path: Vec::new(), _memory: memory };
        tree.go_to(ROOT);
        Ok(tree)
    }

    fn go_to(&mut self, node: u32) {
        let Solutions { graph, selection, .. } = &self.solutions;
        self.path.push((node, graph.edges_from(node).filter(|&edge| selection.open[edge]).collect()));
    }

    fn top(&self) -> &(u32, Vec<usize>) {
        &self.path[self.path.len() - 1]
    }
}

impl Tree for GraphTree<'_> {
    fn branches(&self) -> usize {
        self.top().1.len()
    }

    fn enter(&mut self, branch: usize) -> Fallible<Value> {
        let edge = self.top().1[branch];
        self.go_to(self.solutions.graph.target(edge));
        Ok(self.solutions.graph.weight(edge).clone())
    }

    fn leave(&mut self) {
        self.path.pop();
    }

    fn finishes(&mut self) -> Fallible<bool> {
        Ok(self.wins[self.top().0 as usize])
    }

    fn amount(&mut self) -> Fallible<RBig> {
        Ok(self.amounts[self.top().0 as usize].to_fraction())
    }

    fn is_dead_end(&mut self) -> Fallible<bool> {
        Ok(false)
    }

    fn cells(&self) -> Vec<&[i64]> {
        self.path[1..].iter().map(|(node, _)| &self.solutions.graph.state(*node)[..self.axes]).collect()
    }
}
