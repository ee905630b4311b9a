//! The families of walkers that may not meet as a tree, in which the first walker's path is chosen first.
//!
//! It asks their joint walk at each fork, with the moves chosen so far pinned, so it never holds the cells in use.

use dashu_ratio::RBig;

use super::course::Course;
use super::lockstep;
use super::product::Combiner;
use crate::bind::puzzle::{Puzzle, Walkers};
use crate::diagnostic::Fallible;
use crate::engine::Group;
use crate::engine::common::state_graph::ROOT;
use crate::expr::{Cell, Value};
use crate::host::Budget;
use crate::plan::{Plan, Question};
use crate::solve::tree::Tree;

pub(crate) struct FamilyTree<'a> {
    puzzle: &'a Puzzle,
    plan: &'a Plan,
    courses: Vec<Course>,
    /// The best value of all families, if there is any family.
    best: Option<Vec<Value>>,
    /// The nodes from the root on.
    path: Vec<Fork>,
    budget: &'a Budget,
}

/// A node of the tree.
struct Fork {
    /// The walker that moves next, or their number if all have finished.
    walker: usize,
    /// Where it stands in its own graph, and the edges that it may take from there.
    node: u32,
    edges: Vec<usize>,
    /// The cell of the latest move, with its walker's number as a last coordinate, as in a family's plan.
    cell: Cell,
    amount: Option<RBig>,
}

impl<'a> FamilyTree<'a> {
    /// `None` unless the walkers can be followed level by level. `plan` counts the paths of any one of them, as exactly
    /// as the puzzle does.
    pub fn new(puzzle: &'a Puzzle, walkers: &Walkers, plan: &'a Plan, budget: &'a Budget) -> Fallible<Option<Self>> {
        if !walkers.must_avoid_each_other() || walkers.meet_on_a_terminal() || !lockstep::suits(plan) {
            return Ok(None);
        }
        let Some(courses) = Course::of_each(plan, walkers, budget)? else { return Ok(None) };
        let mut tree = Self { puzzle, plan, courses, best: None, path: Vec::new(), budget };
        tree.go_to(0, ROOT, Cell::new());
        let all = tree.best_families()?;
        tree.path[0].amount = Some(all.as_ref().map_or(RBig::ZERO, |group| group.sums[0].to_fraction()));
        tree.best = all.map(|group| group.best);
        Ok(Some(tree))
    }

    fn go_to(&mut self, walker: usize, node: u32, cell: Cell) {
        let edges = self.courses.get(walker).map(|course| course.paths.edges_from(node).collect()).unwrap_or_default();
        self.path.push(Fork { walker, node, edges, cell, amount: None });
    }

    fn top(&self) -> &Fork {
        &self.path[self.path.len() - 1]
    }

    /// The best of the families that take the pinned moves.
    fn best_families(&self) -> Fallible<Option<Group>> {
        let combiner = Combiner::new(self.puzzle, &Question::count(), self.budget);
        Ok(lockstep::tally(self.plan, &self.courses, combiner, self.budget)?.groups.into_values().next())
    }
}

impl Tree for FamilyTree<'_> {
    fn branches(&self) -> usize {
        self.top().edges.len()
    }

    fn enter(&mut self, branch: usize) -> Fallible<Value> {
        let Fork { walker, node, ref edges, ref amount, .. } = *self.top();
        let (edge, is_forced, amount) = (edges[branch], edges.len() == 1, amount.clone());
        let course = &mut self.courses[walker];
        course.places[node as usize].pinned = Some(edge as u32);

        // No path leaves its end and comes back, so a walker that can finish does.
        let (to, weight) = (course.paths.graph.target(edge), course.paths.graph.weight(edge).clone());
        let cell = [&course.paths.graph.state(to)[..self.plan.axes()], &[walker as i64 + 1]].concat();
        match course.places[to as usize].ending {
            Some(_) => self.go_to(walker + 1, ROOT, cell),
            None => self.go_to(walker, to, cell),
        }
        if let Some(fork) = self.path.last_mut().filter(|_| is_forced && weight == Value::Int(1)) {
            fork.amount = amount;
        }
        Ok(weight)
    }

    fn leave(&mut self) {
        self.path.pop();
        if let Some(fork) = self.path.last() {
            self.courses[fork.walker].places[fork.node as usize].pinned = None;
        }
    }

    fn finishes(&mut self) -> Fallible<bool> {
        Ok(self.top().walker == self.courses.len() && !self.is_dead_end()?)
    }

    fn amount(&mut self) -> Fallible<RBig> {
        if let Some(known) = &self.top().amount {
            return Ok(known.clone());
        }
        let best = self.best_families()?.filter(|group| Some(&group.best) == self.best.as_ref());
        let (amount, top) = (best.map_or(RBig::ZERO, |group| group.sums[0].to_fraction()), self.path.len() - 1);
        Ok(self.path[top].amount.insert(amount).clone())
    }

    fn is_dead_end(&mut self) -> Fallible<bool> {
        Ok(self.amount()?.is_zero())
    }

    fn cells(&self) -> Vec<&[i64]> {
        self.path[1..].iter().map(|fork| &fork.cell[..]).collect()
    }

    fn places(&self) -> Vec<usize> {
        let place = |fork: &Fork| {
            let Course { paths, places, .. } = self.courses.get(fork.walker)?;
            Some(places[fork.node as usize].pinned? as usize - paths.graph.edges_from(fork.node).start)
        };
        self.path.iter().filter_map(place).collect()
    }
}
