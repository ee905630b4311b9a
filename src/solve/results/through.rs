//! `through(c)` and `covered`: which paths stand on a cell.
//!
//! The graph of states answers for every cell at once. The engines answer for one cell, as if it were mandatory, but
//! they take grids too large for a graph, self-avoiding paths, and loops that add up.

use std::sync::Arc;

use super::inquiry::{Inquiry, Key, is_endless};
use super::passages::Passages;
use crate::bind::puzzle::{Puzzle, Waypoints};
use crate::check::rules::Rule;
use crate::diagnostic::{Class, Diagnostic, Fallible, Span};
use crate::engine::common::costs::traversal::RANK_WORK;
use crate::engine::common::costs::{results as cost, work};
use crate::engine::common::state_graph::{PathGraph, Paths};
use crate::engine::{Group, graph};
use crate::expr::{Cell, Env, List, Outcome, Region, Value};
use crate::host::{Budget, sorted_order};
use crate::plan::{Question, only_cell};
use crate::solve::{ENGINES, Solver};

/// For self-avoiding paths in a box of no more cells, `covered` may ask the engines about each.
const MOST_CELLS_ASKED: u128 = 1 << 16;

/// How `through` is answered. The number of cells is not known beforehand, so it may change as they come.
pub(super) enum Method {
    /// By the engines for the first cell, since the graph may be far too large.
    EnginesOnce,
    /// By the engines, until they have used up this portion and the graph would have been worth building.
    EnginesWithin(Budget),
    Graph,
    Engines,
}

impl Inquiry<'_> {
    pub(super) fn through(&mut self, cell: &Value, group: &Key) -> Fallible<Value> {
        // A coordinate beyond 64 bits is left out, and such a cell is outside every grid.
        let (cell, region) = (cell.coordinates(), self.puzzle.grid.region());
        if cell.len() != region.low.len() || !region.contains(&cell) {
            return Ok(Value::Int(0));
        }

        let budget = self.solver.budget;
        loop {
            let method = self.through_method.take().map_or_else(|| self.first_method(), Ok)?;
            let (answer, next) = match self.through_method.insert(method) {
                Method::Engines => return self.through_by_engines(&cell, group, budget),
                Method::EnginesOnce => {
                    self.through_method = Some(engines_within(cost::LONGEST_CELL_BY_CELL, budget));
                    match self.through_by_engines(&cell, group, budget) {
                        Err(error) if is_endless(&error) => (Err(error), Method::Graph),
                        answer => return answer,
                    }
                }
                Method::EnginesWithin(portion) => {
                    let portion = portion.clone();
                    (self.through_by_engines(&cell, group, &portion), Method::Graph)
                }
                Method::Graph => (self.through_by_graph(&cell, group), Method::Engines),
            };
            match answer {
                Err(error) if error.code.class() == Class::Limit || is_endless(&error) => budget.spend(0)?,
                answer => return answer,
            }
            self.through_method = Some(next);
        }
    }

    fn first_method(&mut self) -> Fallible<Method> {
        Ok(match self.solver.engine {
            Some(engine) if engine != ENGINES[0] => Method::Engines,
            engine if engine.is_some() || self.has_a_graph() => Method::Graph,
            _ => match self.seconds_for_a_graph()? {
                seconds if seconds > cost::LONGEST_GRAPH => Method::EnginesOnce,
                seconds => engines_within(cost::CELL_BY_CELL_FACTOR * seconds, self.solver.budget),
            },
        })
    }

    /// An upper bound, which may be far too high.
    fn seconds_for_a_graph(&mut self) -> Fallible<f64> {
        let plans = self.plans()?;
        Ok(graph::prepare(&plans.counting, self.solver.budget).map_or(f64::INFINITY, |job| job.seconds))
    }

    /// The graph, or the error of a limit if it may be very large and a short try does not finish it.
    fn graph_if_small(&mut self) -> Fallible<Arc<PathGraph>> {
        if self.has_a_graph() || self.seconds_for_a_graph()? <= cost::LONGEST_GRAPH {
            return self.graph();
        }
        self.graph_within(&self.solver.budget.portion(work(cost::GRAPH_PROBE), u64::MAX))
    }

    fn through_by_graph(&mut self, cell: &[i64], group: &Key) -> Fallible<Value> {
        let (graph, budget) = (self.graph_if_small()?, self.solver.budget);
        let plans = self.plans()?;
        let kept = &mut self.of_group(group).passages;
        let passages = kept.take().map_or_else(|| Passages::new(&graph, group, &plans.counting, budget), Ok)?;
        Ok(Value::number(kept.insert(passages).through(cell, &graph, budget)?.to_fraction()))
    }

    fn through_by_engines(&mut self, cell: &[i64], group: &Key, budget: &Budget) -> Fallible<Value> {
        let found = match self.best_through(cell, group, Question::count(), budget) {
            // The paths that loop may be worse than the best.
            Err(error) if is_endless(&error) && !self.is_covered(cell, group, budget)? => None,
            found => found?,
        };
        Ok(found.map_or(Value::Int(0), |found| Value::number(found.sums[0].to_fraction())))
    }

    fn is_covered(&mut self, cell: &[i64], group: &Key, budget: &Budget) -> Fallible<bool> {
        Ok(self.best_through(cell, group, Question { ranked: true, ..Question::exists() }, budget)?.is_some())
    }

    /// Asks the engines about the group's paths that stand on the cell, if some of those are among its best.
    fn best_through(&mut self, cell: &[i64], group: &Key, asked: Question, budget: &Budget) -> Fallible<Option<Group>> {
        budget.spend(work(cost::QUESTION))?;
        let best =
            self.puzzle.rules.objective.is_some().then(|| self.outcome(Outcome::Best, None, group)).transpose()?;
        let mut puzzle: Puzzle = self.puzzle_of(group);
        puzzle.waypoints.push(Waypoints::Unordered(Rule { condition: only_cell(cell), span: Span::default() }));

        let tally = Solver { budget, ..self.solver }.tally(&puzzle, &asked, &mut self.used())?;
        Ok(tally.groups.into_values().find(|found| best.as_ref().is_none_or(|best| found.best_value() == *best)))
    }

    pub(super) fn covered(&mut self, group: &Key) -> Fallible<Value> {
        let (plans, budget) = (self.plans()?, self.solver.budget);
        let region = &plans.counting.region;
        let may_ask_each = plans.counting.history.is_some() && region.cells() <= MOST_CELLS_ASKED;
        let is_too_large = |error: &Diagnostic| may_ask_each && error.code.class() == Class::Limit;

        let cells = match if may_ask_each { self.graph_if_small() } else { self.graph() } {
            Ok(graph) => cells_of(&graph.group(group, budget)?, region, budget)?,
            Err(error) if is_too_large(&error) => self.covered_by_engines(region, group)?,
            Err(error) => return Err(error),
        };
        Env::new(budget).run_through(cells.len(), Span::default())?;
        Ok(Value::list(cells))
    }

    fn covered_by_engines(&mut self, region: &Region, group: &Key) -> Fallible<List> {
        let mut cells = Vec::new();
        for place in 0..region.cells() {
            let cell: Cell = region.cell_at(place);
            if self.is_covered(&cell, group, self.solver.budget)? {
                cells.extend(cell);
            }
        }
        Ok(List::Packed { width: region.low.len(), data: cells })
    }
}

fn engines_within(seconds: f64, budget: &Budget) -> Method {
    Method::EnginesWithin(budget.portion(work(seconds.min(cost::LONGEST_CELL_BY_CELL)), u64::MAX))
}

/// The cells on which the paths stand, rising. They lie in the region.
fn cells_of(paths: &Paths<'_>, region: &Region, budget: &Budget) -> Fallible<List> {
    let (width, count) = (region.low.len(), paths.nodes().count());
    budget.spend(RANK_WORK * count as u64)?;
    let _memory = budget.reserve(24 * (width * count) as u64, "the covered cells")?;
    let mut cells = Vec::with_capacity(width * count);
    paths.nodes().for_each(|node| cells.extend_from_slice(paths.cell(node)));

    let (cell, mut data) = (|place: usize| &cells[place * width..][..width], Vec::new());
    for place in sorted_order(count, &|a, b| cell(a).cmp(cell(b)), budget)? {
        if !data.ends_with(cell(place)) {
            data.extend_from_slice(cell(place));
        }
    }
    Ok(List::Packed { width, data })
}
