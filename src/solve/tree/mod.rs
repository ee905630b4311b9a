//! All paths in their order, as a tree. `first` takes its first leaf, and `ways paths` lists, ranks and draws from it.
//!
//! A [`GraphTree`] answers at once for every node, but must hold all states. A [`LazyTree`] holds one path and asks the
//! engines at each fork, which it can do only if the rest of a path can be planned.

mod graph_tree;
mod lazy_tree;

use dashu_ratio::RBig;

use super::{ENGINES, Solver};
use crate::diagnostic::{Class, Diagnostic, Fallible};
use crate::engine::common::costs::{chooser::SHORTEST_PROBE, tree::STEP_WORK, work};
use crate::engine::common::state_graph::{Loops, PathGraph};
use crate::expr::{Comparison, Expr, Folder, Value};
use crate::host::Budget;
use crate::plan::Plan;
pub(super) use graph_tree::GraphTree;
pub(super) use lazy_tree::LazyTree;

/// In a box of more cells a graph gets only a short try, in case paths reach few of them.
const MAX_GRAPH_CELLS: u128 = 1 << 24;

/// A tree in which we stand at one node. The branches of the root are the starts.
pub(crate) trait Tree {
    fn branches(&self) -> usize;
    /// Goes down a branch, and gives its weight.
    fn enter(&mut self, branch: usize) -> Fallible<Value>;
    /// Goes back up.
    fn leave(&mut self);
    /// Whether the path to this node counts.
    fn finishes(&mut self) -> Fallible<bool>;
    /// The summed weight of the ways to finish from this node.
    fn amount(&mut self) -> Fallible<RBig>;
    /// Whether a listing should turn back here. It is asked whenever the listing comes to a node, or back to it.
    fn is_dead_end(&mut self) -> Fallible<bool>;
    /// The cells of the path to this node.
    fn cells(&self) -> Vec<&[i64]>;
    /// The place of that path's start and of each move among those that a [`Walker`](crate::plan::Walker) lists.
    fn places(&self) -> Vec<usize>;
}

/// What a tree is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// To go through the paths in order.
    Listing,
    /// To go straight to one path, by the amounts of the nodes.
    Choosing,
}

/// Stands in the node of each path in order, while `visit` wants more. It looks no further ahead than it must.
pub(crate) fn each_path(
    tree: &mut dyn Tree,
    budget: &Budget,
    visit: &mut dyn FnMut(&dyn Tree) -> Fallible<bool>,
) -> Fallible<()> {
    let (mut next_branches, mut meter) = (vec![0], budget.meter());
    while let Some(branch) = next_branches.last_mut() {
        meter.spend(STEP_WORK)?;
        if *branch == tree.branches() || tree.is_dead_end()? {
            next_branches.pop();
            tree.leave();
            continue;
        }

        tree.enter(std::mem::replace(branch, *branch + 1))?;
        next_branches.push(0);
        if tree.finishes()? && !visit(tree)? {
            break;
        }
    }
    Ok(())
}

/// Does the task on the tree that suits the plan, which counts exactly.
pub(crate) fn with_tree(
    plan: &Plan,
    solver: Solver<'_>,
    purpose: Purpose,
    task: &mut dyn FnMut(&mut dyn Tree) -> Fallible<()>,
) -> Fallible<()> {
    let budget = solver.budget;
    if suits_a_graph(plan, solver, purpose) {
        let try_budget = short_try(plan, budget);
        let attempt =
            PathGraph::new(&plan.with_history_in_registers(), Loops::Refused, try_budget.as_ref().unwrap_or(budget));
        let attempt = attempt.and_then(|graph| {
            let mut tree = GraphTree::new(graph.group(&None, budget)?, purpose, budget)?;
            Ok(task(&mut tree))
        });
        match attempt {
            Ok(outcome) => return outcome,
            Err(error) => do_without_a_graph(error, plan, budget)?,
        }
    }
    task(&mut LazyTree::new(plan, purpose, solver)?)
}

/// Whether the paths can be listed without knowing anything of them first.
fn needs_no_counts(plan: &Plan, purpose: Purpose) -> bool {
    purpose == Purpose::Listing && !plan.ranks_paths() && (plan.longest.is_some() || plan.history.is_some())
}

/// Whether a [`GraphTree`] should be tried first.
pub(super) fn suits_a_graph(plan: &Plan, solver: Solver<'_>, purpose: Purpose) -> bool {
    let is_forced = solver.engine.is_some_and(|engine| engine != ENGINES[0]);
    match plan.history {
        Some(_) => plan.holds_sets() && purpose == Purpose::Choosing,
        None => !needs_no_counts(plan, purpose) && (plan.holds_sets() || !is_forced),
    }
}

/// The portion on which to build the graph, if it is likely to be too large and a [`LazyTree`] can take its place.
pub(super) fn short_try(plan: &Plan, budget: &Budget) -> Option<Budget> {
    let is_too_large = plan.region.is_bounded() && plan.region.cells() > MAX_GRAPH_CELLS;
    (is_too_large && !plan.holds_sets()).then(|| budget.portion(work(SHORTEST_PROBE), u64::MAX))
}

/// Passes on the error of building a graph, unless it is only too large and a [`LazyTree`] can take its place.
pub(super) fn do_without_a_graph(error: Diagnostic, plan: &Plan, budget: &Budget) -> Fallible<()> {
    // If the limit was the time, the budget fails again.
    if error.code.class() == Class::Limit && !plan.holds_sets() { budget.spend(0) } else { Err(error) }
}

/// Makes a weight 1, unless it is 0 and so drops its move.
pub(crate) fn as_one(weight: &Expr) -> Expr {
    weight.clone().compare(Comparison::NotEqual, Expr::integer(0))
}

/// The plan that counts exactly, with each weight changed.
pub(crate) fn reweighted(mut plan: Plan, change: &dyn Fn(&Expr) -> Expr, budget: &Budget) -> Plan {
    let mut folder = Folder::new(budget);
    for weight in plan.moves.iter_mut().map(|rule| &mut rule.weight).chain([&mut plan.start_weight]) {
        *weight = folder.fold(&change(weight));
    }
    Plan { modulus: None, ..plan }
}
