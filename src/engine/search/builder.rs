//! Builds the relaxed graph a little at a time, since there may be too many states for one.

use dashu_base::BitTest;

use super::relaxed::{Ending, MarkedArc, NONE, Node, RelaxedGraph};
use crate::diagnostic::Fallible;
use crate::engine::common::costs::{search as cost, work};
use crate::engine::common::footprints::SHORTEST_TOUR;
use crate::engine::common::job::Stop;
use crate::engine::common::numbering::Numbering;
use crate::engine::common::objective::add_cost;
use crate::engine::common::states::States;
use crate::engine::common::tally::Collector;
use crate::expr::{CellSet, Value};
use crate::host::{Budget, sorted_order};
use crate::plan::{Arrival, History, Plan};

/// A tour counts its moves as far as the two that it needs before closing, and then has this once it is closed.
const CLOSED: i64 = SHORTEST_TOUR as i64;
/// After the costs, a node's key has the number of its weight, and for a tour its first cell and its moves.
const KEY_EXTRAS: usize = 3;
/// If so many moves all led to new states, the states tell the whole path, and a graph would save nothing.
const MOST_WITHOUT_MERGING: usize = 600;

/// What the tally sees of a path: its key, its objective, the factor of each sum, and the number of its weight.
type Observation = (Option<Value>, Vec<Value>, Vec<Value>, i64);

pub(super) struct GraphBuilder<'a> {
    plan: &'a Plan,
    budget: &'a Budget,
    /// Its walker makes the states, so only it understands the sets in them.
    collector: Collector<'a>,
    draft: Draft<'a>,
    /// Numbers the endings.
    observations: Numbering<Observation>,
    /// The first node whose moves are not listed yet; node 0 lists the starts.
    next: usize,
}

/// The graph so far, and the tables that number its parts.
struct Draft<'a> {
    history: &'a History,
    axes: usize,
    graph: RelaxedGraph,
    /// The key of each node after the first: its state, its costs, and the [`KEY_EXTRAS`].
    keys: States,
    /// Room for the key in hand.
    key: Vec<i64>,
    /// The products of the weights along a path.
    weights: Numbering<Value>,
    /// For trails, the edges that were met, as pairs of cell numbers.
    edges: CellSet,
}

impl<'a> GraphBuilder<'a> {
    pub fn new(plan: &'a Plan, history: &'a History, budget: &'a Budget) -> Self {
        let graph = RelaxedGraph {
            nodes: vec![Node::on(NONE, 0)],
            arcs: Vec::new(),
            endings: Vec::new(),
            cells: CellSet::new(plan.axes(), 0),
            mandatory: Vec::new(),
            mandatory_cells: history.mandatory_cells,
            marks: 0,
            tour: history.tour,
            grouped: plan.goal.key.is_some(),
            ties_count: !plan.goal.sums.is_empty(),
            memory: budget.empty_reservation("the states of the walk"),
        };

        let draft = Draft {
            history,
            axes: plan.axes(),
            graph,
            keys: States::new(plan.state_width() + plan.costs() + KEY_EXTRAS, budget),
            key: Vec::new(),
            weights: Numbering::starting_with(&[Value::Int(1)]),
            edges: CellSet::new(2, 0),
        };

        Self {
            plan,
            budget,
            collector: Collector::new(plan, plan.modulus, budget),
            draft,
            observations: Numbering::default(),
            next: 0,
        }
    }

    /// Goes on until there are about so many arcs, and says whether the graph is complete.
    pub fn grow(&mut self, arcs: usize) -> Result<bool, Stop> {
        let (plan, width) = (self.plan, self.plan.state_width());
        let (mut key, mut meter) = (vec![0; width + plan.costs() + KEY_EXTRAS], self.budget.meter());
        while self.next < self.draft.graph.nodes.len() {
            let (draft, node) = (&mut self.draft, self.next);
            let (first, starts) = (draft.graph.arcs.len(), draft.graph.arcs_of(0).len());
            if first > arcs {
                return Ok(false);
            }
            if first > starts + MOST_WITHOUT_MERGING && first < draft.graph.nodes.len() {
                return Err(Stop::declined("no two paths share a state"));
            }

            if node > 0 {
                key.copy_from_slice(draft.keys.get(node as u32 - 1));
            }
            if node == 0 {
                self.collector.walker.starts(|arrival| draft.arrive(node, &key, &arrival, plan))?;
            } else if key.last() != Some(&CLOSED) {
                // Nodes come breadth first, so a path to this one uses only cells or edges that are listed. If it has
                // more moves than there are of those, it has crossed itself, and need not go on.
                let room =
                    if draft.history.no_revisits { draft.graph.cells.points() } else { draft.edges.points() }.len();
                if draft.graph.nodes[node].depth as usize <= room {
                    self.collector.walker.moves(&key[..width], |arrival| draft.arrive(node, &key, &arrival, plan))?;
                }
            }

            let graph = &mut self.draft.graph;
            (graph.nodes[node].first_arc, graph.nodes[node].last_arc) = (first as u32, graph.arcs.len() as u32);
            if node > 0
                && (!graph.tour || key.last() == Some(&CLOSED))
                && self.collector.walker.accepts(&key[..width])?
            {
                self.draft.graph.nodes[node].ending = self.ending(&key)?;
            }

            self.next += 1;
            meter.spend(work(cost::ARC) * (self.draft.graph.arcs.len() - first + 1) as u64)?;
        }
        Ok(true)
    }

    /// The number of the ending of paths that finish with this key.
    fn ending(&mut self, key: &[i64]) -> Fallible<u32> {
        let (state, rest) = key.split_at(self.plan.state_width());
        let (costs, weight) = (&rest[..self.plan.costs()], rest[self.plan.costs()]);
        let (group, value) = self.collector.standing(state, costs)?;
        let env = self.collector.walker.env_at(state);
        let factors = self.plan.goal.sums.iter().map(|factor| env.value(factor)).collect::<Fallible<_>>()?;

        let Draft { graph, weights, .. } = &mut self.draft;
        self.observations.make_room(1, self.budget)?;
        let (ending, new) = self.observations.number(&(group, value, factors, weight));
        if new {
            graph.memory.grow(600 + 8 * key.len() as u64)?;
            graph.endings.push(Ending {
                state: state.to_vec(),
                costs: costs.to_vec(),
                weight: weights.items[weight as usize].clone(),
                rank: 0,
            });
        }
        Ok(ending as u32)
    }

    /// The complete graph, and the collector that understands its states.
    pub fn finish(mut self) -> Fallible<(RelaxedGraph, Collector<'a>)> {
        let Draft { mut graph, history, edges, .. } = self.draft;

        let value = |ending: usize| &self.observations.items[ending].1;
        let compare = |a, b| if self.plan.goal.maximize { value(b).cmp(value(a)) } else { value(a).cmp(value(b)) };
        let best_first = sorted_order(graph.endings.len(), &compare, self.budget)?;
        for (equals, rank) in best_first.chunk_by(|a, b| value(*a) == value(*b)).zip(0..) {
            equals.iter().for_each(|ending| graph.endings[*ending].rank = rank);
        }

        let (mut state, mut meter) = (vec![0; self.plan.state_width()], self.budget.meter());
        for cell in graph.cells.points() {
            state[..cell.len()].copy_from_slice(cell);
            graph.mandatory.push(self.collector.walker.env_at(&state).holds(&history.mandatory)?);
            meter.spend(work(cost::RULE_NODE) * u64::from(history.mandatory.size))?;
        }
        graph.marks = 1 + if history.no_revisits { graph.cells.points() } else { edges.points() }.len();
        graph.trim(self.budget)?;

        let used = graph.used_cells();
        let cells = used.iter().filter(|used| **used).count();
        let reachable = used.iter().zip(&graph.mandatory).filter(|(used, mandatory)| **used && **mandatory).count();
        if (reachable as u64) < history.mandatory_cells {
            // No path reaches some mandatory cell, so the starts are dropped.
            graph.nodes[0].last_arc = 0;
        } else if history.no_revisits
            && cells > 0
            && graph.nodes[0].distance as usize == cells + usize::from(graph.tour)
        {
            // Even the shortest path stands on every cell.
            (graph.mandatory, graph.mandatory_cells) = (used, cells as u64);
        }
        Ok((graph, self.collector))
    }
}

impl Node {
    fn on(cell: u32, depth: u32) -> Self {
        Self { cell, ending: NONE, best_rank: NONE, depth, distance: NONE, first_arc: 0, last_arc: 0 }
    }
}

impl Draft<'_> {
    /// Adds an arc from `node`, whose key is `before`. The key of node 0 is all zeros.
    fn arrive(&mut self, node: usize, before: &[i64], arrival: &Arrival<'_>, plan: &Plan) -> Fallible<()> {
        let (from, cell) = (self.graph.nodes[node], self.graph.cells.insert(&arrival.state[..self.axes]).0 as i64);
        let (costs, &[weight, origin, moves]) = before[arrival.state.len()..].split_at(arrival.costs.len()) else {
            return Ok(());
        };
        let closes = self.history.tour && node > 0 && cell == origin;
        if (closes && moves < CLOSED - 1) || (self.history.no_revisits && cell == i64::from(from.cell)) {
            return Ok(());
        }

        let weight = if *arrival.weight == Value::Int(1) || plan.goal.sums.is_empty() {
            weight
        } else {
            self.product(weight, arrival.weight)?
        };
        self.key.clear();
        self.key.extend(arrival.state);
        for (cost, term) in costs.iter().zip(arrival.costs) {
            self.key.push(add_cost(*cost, *term, plan)?);
        }
        self.key.extend(match (self.history.tour, node) {
            (false, _) => [weight, 0, 0],
            (true, 0) => [weight, cell, 0],
            (true, _) => [weight, origin, if closes { CLOSED } else { (moves + 1).min(CLOSED - 1) }],
        });

        let (to, new) = self.keys.insert(&self.key)?;
        // This leaves room for growing, and for the lists that trim the graph.
        self.graph.memory.grow(48 + if new { 96 } else { 0 })?;
        self.graph.nodes.extend(new.then(|| Node::on(cell as u32, from.depth + u32::from(node > 0))));

        let mark = match self.history.no_revisits {
            true if !closes => 1 + cell as u32,
            false if node > 0 => {
                1 + self.edges.insert(&[cell.min(from.cell.into()), cell.max(from.cell.into())]).0 as u32
            }
            _ => MarkedArc::UNMARKED,
        };
        self.graph.arcs.push(MarkedArc { to: to + 1, mark });
        Ok(())
    }

    /// The number of the weight that is `factor` times the one with the number `weight`.
    fn product(&mut self, weight: i64, factor: &Value) -> Fallible<i64> {
        let product = self.weights.items[weight as usize].to_fraction() * factor.to_fraction();
        let bits = product.numerator().bit_len() + product.denominator().bit_len();
        let (number, new) = self.weights.number(&Value::number(product));
        if new {
            self.graph.memory.grow(200 + bits as u64 / 8)?;
        }
        Ok(number as i64)
    }
}
