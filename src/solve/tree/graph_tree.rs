//! The tree of paths, read from the whole state graph.

use dashu_ratio::RBig;

use super::{Purpose, Tree};
use crate::diagnostic::Fallible;
use crate::engine::common::state_graph::{Amounts, Paths, ROOT};
use crate::expr::Value;
use crate::host::Budget;

pub(in crate::solve) struct GraphTree<'a> {
    paths: Paths<'a>,
    /// For each node, the summed weight of the ways to finish from it, once those are wanted.
    amounts: Option<Amounts>,
    budget: &'a Budget,
    /// The nodes from the root on, each with its edges that lead to a path.
    path: Vec<(u32, Vec<usize>)>,
    /// The edges between those nodes.
    taken: Vec<usize>,
}

impl<'a> GraphTree<'a> {
    /// It fails if the paths are infinitely many, or if they are for choosing and their amounts do not fit.
    pub fn new(paths: Paths<'a>, purpose: Purpose, budget: &'a Budget) -> Fallible<Self> {
        paths.order().map(drop)?;
        let mut tree = Self { paths, amounts: None, budget, path: Vec::new(), taken: Vec::new() };
        tree.go_to(ROOT);
        if purpose == Purpose::Choosing {
            tree.amount()?;
        }
        Ok(tree)
    }

    fn go_to(&mut self, node: u32) {
        self.path.push((node, self.paths.edges_from(node).collect()));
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
        let (edge, graph) = (self.top().1[branch], self.paths.graph());
        self.taken.push(edge);
        self.go_to(graph.target(edge));
        Ok(graph.weight(edge).clone())
    }

    fn leave(&mut self) {
        self.path.pop();
        self.taken.pop();
    }

    fn finishes(&mut self) -> Fallible<bool> {
        Ok(self.paths.wins(self.top().0))
    }

    fn amount(&mut self) -> Fallible<RBig> {
        let node = self.top().0;
        let amounts = self.amounts.take().map_or_else(|| self.paths.ways_to_finish(self.budget), Ok)?;
        Ok(self.amounts.insert(amounts).of(node).to_fraction())
    }

    fn is_dead_end(&mut self) -> Fallible<bool> {
        Ok(false)
    }

    fn cells(&self) -> Vec<&[i64]> {
        self.path[1..].iter().map(|(node, _)| self.paths.cell(*node)).collect()
    }

    fn places(&self) -> Vec<usize> {
        let steps = self.path.iter().zip(&self.taken);
        steps.map(|((node, _), edge)| edge - self.paths.graph().edges_from(*node).start).collect()
    }
}
