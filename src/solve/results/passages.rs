//! The paths through each cell, from one pass forward and one backward over the graph of states.
//!
//! The paths through a state are those that reach it times those that finish from it. A path is counted in the first
//! state in which it stands on the cell, so that it counts once.

use std::collections::BTreeMap;

use super::inquiry::Key;
use crate::diagnostic::Fallible;
use crate::engine::common::costs::traversal::{EDGE_WORK, NODE_WORK};
use crate::engine::common::state_graph::{Amounts, PathGraph, Paths, ROOT, Selected, adding_work};
use crate::engine::common::states::States;
use crate::host::{Budget, Reservation};
use crate::number::Amount;
use crate::plan::{Order, Plan};

pub(super) struct Passages {
    selected: Selected,
    reaching: Amounts,
    finishing: Amounts,
    cells: States,
    /// For each of those cells a node on it, and for each node the next on its cell. The root ends such a chain.
    heads: Vec<u32>,
    links: Vec<u32>,
    /// The most moves on the way to each node. It is left empty where no path stands on a cell twice.
    levels: Vec<u32>,
    _memory: Reservation,
}

impl Passages {
    /// It fails if the paths are infinitely many.
    pub fn new(graph: &PathGraph, group: &Key, plan: &Plan, budget: &Budget) -> Fallible<Self> {
        let paths = graph.group(group, budget)?;
        let (reaching, finishing) = (paths.ways_to_reach(budget)?, paths.ways_to_finish(budget)?);
        let nodes = paths.graph().nodes();
        let memory = budget.reserve(14 * nodes as u64, "the states of each cell")?;

        let mut cells = States::within(&plan.ranges().here[..plan.axes()], budget);
        let (mut heads, mut links, mut meter) = (Vec::new(), vec![ROOT; nodes], budget.meter());
        for node in paths.nodes() {
            let (cell, _) = cells.insert(paths.cell(node))?;
            heads.resize(cells.len(), ROOT);
            links[node as usize] = std::mem::replace(&mut heads[cell as usize], node);
            meter.spend(NODE_WORK)?;
        }

        let never_returns = matches!(plan.order, Order::Rising(_) | Order::Ranked(_))
            || plan.history.as_ref().is_some_and(|history| history.no_revisits && !history.tour)
            || links.iter().all(|link| *link == ROOT);
        let levels = if never_returns { Vec::new() } else { levels(&paths, budget)? };
        Ok(Self { selected: paths.into_selected(), reaching, finishing, cells, heads, links, levels, _memory: memory })
    }

    /// The summed weight of the paths that stand on the cell.
    pub fn through(&self, cell: &[i64], graph: &PathGraph, budget: &Budget) -> Fallible<Amount> {
        let (paths, mut meter) = (graph.paths(&self.selected), budget.meter());
        let head = self.cells.find(cell).map(|cell| self.heads[cell as usize]);
        let nodes = std::iter::successors(head, |node| Some(self.links[*node as usize]).filter(|next| *next != ROOT));

        let mut sum = Amount::of(0, paths.modulus());
        for node in nodes.clone() {
            sum.add_product(self.reaching.of(node), self.finishing.of(node));
            meter.spend(adding_work(&sum))?;
        }
        if !self.levels.is_empty() {
            let returns = self.returns(cell, &nodes.collect::<Vec<_>>(), &paths, budget)?;
            sum.add_product(&returns, &Amount::of(-1, paths.modulus()));
        }
        Ok(sum)
    }

    /// The summed weight of the paths through these nodes, once for each time that a path comes back to their cell. It
    /// looks only at the levels that the nodes span.
    fn returns(&self, cell: &[i64], nodes: &[u32], paths: &Paths<'_>, budget: &Budget) -> Fallible<Amount> {
        let (level, zero) = (|node: u32| self.levels[node as usize], Amount::of(0, paths.modulus()));
        let highest = nodes.iter().map(|node| level(*node)).max().unwrap_or(0);
        // Each node waits with the weight of the paths that reach it and have stood on the cell before.
        let mut waiting: BTreeMap<_, _> = nodes.iter().map(|node| ((level(*node), *node), zero.clone())).collect();

        let (mut returns, mut meter) = (zero.clone(), budget.meter());
        while let Some(((_, node), before)) = waiting.pop_first() {
            let is_on_the_cell = paths.cell(node) == cell;
            if is_on_the_cell {
                returns.add_product(&before, self.finishing.of(node));
            }

            let leaving = if is_on_the_cell { self.reaching.of(node) } else { &before };
            for edge in paths.edges_from(node) {
                let to = paths.graph().target(edge);
                if level(to) <= highest {
                    let sum = waiting.entry((level(to), to)).or_insert_with(|| zero.clone());
                    sum.add_product(leaving, paths.weight(edge)?);
                }
                meter.spend(NODE_WORK + adding_work(leaving))?;
            }
        }
        Ok(returns)
    }
}

fn levels(paths: &Paths<'_>, budget: &Budget) -> Fallible<Vec<u32>> {
    let (mut levels, mut meter) = (vec![0_u32; paths.graph().nodes()], budget.meter());
    for node in paths.order()? {
        for to in paths.edges_from(node).map(|edge| paths.graph().target(edge) as usize) {
            levels[to] = levels[to].max(levels[node as usize] + 1);
            meter.spend(EDGE_WORK)?;
        }
    }
    Ok(levels)
}
