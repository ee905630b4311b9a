//! `first(e)`: finds the first path with no thought of `e`, and then follows that one path again to evaluate it.

use std::sync::Arc;

use super::inquiry::{Inquiry, Key};
use crate::diagnostic::Fallible;
use crate::engine::common::costs::tree::CELL_WORK;
use crate::engine::flood;
use crate::expr::Value;
use crate::host::Budget;
use crate::plan::{Arrival, Plan, Walker};
use crate::solve::tree::{self, GraphTree, LazyTree, Purpose, Tree};

const FLOOD: &str = "flood";
/// With no more cells, a graph of the states is as quick as dense arrays.
const FEW_CELLS: u128 = 10_000;

impl Inquiry<'_> {
    pub(super) fn first(&mut self, observed: usize, group: &Key) -> Fallible<Value> {
        let Some(places) = self.first_path(group)? else { return Ok(Value::None) };
        observe(&self.plans()?.observing(observed), &places, self.solver.budget)
    }

    pub(super) fn first_path(&mut self, group: &Key) -> Fallible<Option<Arc<[usize]>>> {
        if let Some(known) = &self.of_group(group).first {
            return Ok(known.clone());
        }
        let places = self.find_first_path(group)?.map(Arc::from);
        Ok(self.of_group(group).first.insert(places).clone())
    }

    fn find_first_path(&mut self, group: &Key) -> Fallible<Option<Vec<usize>>> {
        let (plans, solver, budget) = (self.plans()?, self.solver, self.solver.budget);
        let plan = &plans.counting;

        let suits_flood = solver.engine.map_or(plan.region.cells() > FEW_CELLS, |engine| engine == FLOOD);
        if suits_flood && group.is_none() && !self.has_a_graph() {
            match flood::first_path(plan, budget) {
                Ok(places) => {
                    self.used().record(FLOOD, &[]);
                    return Ok(places);
                }
                // Only the graph can tell whether a path meets the error.
                Err(_) => budget.spend(0)?,
            }
        }

        // One graph serves every group, where a search would begin anew for each.
        let purpose = if group.is_some() { Purpose::Choosing } else { Purpose::Listing };
        if plan.history.is_none() && (self.has_a_graph() || tree::suits_a_graph(plan, solver, purpose)) {
            let graph = match tree::short_try(plan, budget) {
                Some(portion) => self.graph_within(&portion),
                None => self.graph(),
            };
            match graph {
                Ok(graph) => {
                    return first_of(
                        &mut GraphTree::new(graph.group(group, budget)?, Purpose::Listing, budget)?,
                        budget,
                    );
                }
                Err(error) => tree::do_without_a_graph(error, plan, budget)?,
            }
        }

        let plan = tree::reweighted(plan.only_group(group.as_ref()), &tree::as_one, budget);
        let mut tree = LazyTree::new(&plan, Purpose::Listing, solver)?;
        self.note_a_walk();
        if !plan.has_finitely_many_paths() {
            tree.amount()?;
        }
        first_of(&mut tree, budget)
    }
}

fn first_of(tree: &mut dyn Tree, budget: &Budget) -> Fallible<Option<Vec<usize>>> {
    budget.begin("looking for the first path", 0);
    let mut places = None;
    tree::each_path(tree, budget, &mut |tree| {
        places = Some(tree.places());
        Ok(false)
    })?;
    Ok(places)
}

/// The plan's one sum at the end of the path whose start and moves have these places.
fn observe(plan: &Plan, places: &[usize], budget: &Budget) -> Fallible<Value> {
    let mut walker = Walker::new(plan, budget);
    let state = follow(&mut walker, places.len(), budget, &mut |depth, place, _| places[depth] == place)?;
    walker.env_at(&state).value(&plan.goal.sums[0])
}

/// Follows a path of so many cells, and gives its last state. `is_taken` gets each start or move that could come next:
/// the cells before it, its place among the others, and the state that it leads to.
pub(super) fn follow(
    walker: &mut Walker<'_>,
    cells: usize,
    budget: &Budget,
    is_taken: &mut dyn FnMut(usize, usize, &[i64]) -> bool,
) -> Fallible<Vec<i64>> {
    let (mut state, mut next, mut meter) = (Vec::new(), Vec::new(), budget.meter());
    for depth in 0..cells {
        let mut place = 0;
        let arrive = |arrival: Arrival<'_>| {
            if is_taken(depth, place, arrival.state) {
                arrival.state.clone_into(&mut next);
            }
            place += 1;
            Ok(())
        };
        if depth == 0 { walker.starts(arrive) } else { walker.moves(&state, arrive) }?;
        state.clone_from(&next);
        meter.spend(CELL_WORK)?;
    }
    Ok(state)
}
