//! Builds a chart, a little at a time, since there may be too many states for one.

use hashbrown::hash_map::HashMap;
use rustc_hash::FxBuildHasher;

use super::chart::{Arc, Chart, NONE, Node, Outcome};
use crate::diagnostic::Fallible;
use crate::engine::common::job::Stop;
use crate::engine::common::tally::Collector;
use crate::expr::{CellSet, Value};
use crate::host::Budget;
use crate::plan::{Arrival, History, Plan};

/// A tour counts its moves as far as the two that it needs before closing, and then has this once it is closed.
const CLOSED: i64 = 3;
/// If so many moves all led to new states, the states tell the whole path, and a chart would save nothing.
const MOST_WITHOUT_MERGING: usize = 600;

type Observation = (Option<Value>, Vec<Value>, Vec<Value>, i64);

pub(super) struct Charting<'a> {
    plan: &'a Plan,
    budget: &'a Budget,
    /// Its walker makes the states.
    collector: Collector<'a>,
    lists: Lists<'a>,
    observations: HashMap<Observation, u32, FxBuildHasher>,
    /// The first node whose moves are not listed yet; node 0 lists the starts.
    next: usize,
}

struct Lists<'a> {
    history: &'a History,
    axes: usize,
    chart: Chart,
    /// For each node after the first: its state, its costs, the number of its weight, and for a tour its first cell
    /// and its moves.
    keys: CellSet,
    key: Vec<i64>,
    weights: Vec<Value>,
    weight_numbers: HashMap<Value, i64, FxBuildHasher>,
    edges: CellSet,
}

impl<'a> Charting<'a> {
    pub fn new(plan: &'a Plan, history: &'a History, budget: &'a Budget) -> Self {
        let chart = Chart {
            nodes: vec![Node::on(NONE, 0)],
            arcs: Vec::new(),
            outcomes: Vec::new(),
            cells: CellSet::new(plan.axes(), 0),
            mandatory: Vec::new(),
            mandatory_cells: history.mandatory_cells,
            marks: 0,
            tour: history.tour,
            grouped: plan.goal.key.is_some(),
            ties_count: !plan.goal.sums.is_empty(),
            memory: budget.empty_reservation("the states of the walk"),
        };
        let one = Value::Int(1);
        let lists = Lists {
            history,
            axes: plan.axes(),
            chart,
            keys: CellSet::new(plan.state_width() + plan.costs() + 3, 0),
            key: Vec::new(),
            weight_numbers: [(one.clone(), 0)].into_iter().collect(),
            weights: vec![one],
            edges: CellSet::new(2, 0),
        };
        Self {
            plan,
            budget,
            collector: Collector::new(plan, plan.modulus, budget),
            lists,
            observations: HashMap::default(),
            next: 0,
        }
    }

    /// Goes on until there are about so many arcs, and says whether the chart is complete.
    pub fn grow(&mut self, arcs: usize) -> Result<bool, Stop> {
        let (plan, width) = (self.plan, self.plan.state_width());
        let mut key = vec![0; width + plan.costs() + 3];
        while self.next < self.lists.chart.nodes.len() {
            let (lists, node) = (&mut self.lists, self.next);
            let (first, starts) = (lists.chart.arcs.len(), lists.chart.arcs_of(0).len());
            if first > arcs {
                return Ok(false);
            }
            if first > starts + MOST_WITHOUT_MERGING && first < lists.chart.nodes.len() {
                return Err(Stop::declined("no two paths share a state"));
            }
            if node > 0 {
                key.copy_from_slice(lists.keys.point(node - 1));
            }
            if node == 0 {
                self.collector.walker.starts(|arrival| lists.arrive(node, &key, &arrival, plan))?;
            } else if key.last() != Some(&CLOSED) {
                // Breadth first, so a path that gets here has seen no cell or edge that is not listed.
                let room =
                    if lists.history.no_revisits { lists.chart.cells.points() } else { lists.edges.points() }.len();
                if lists.chart.nodes[node].depth as usize <= room {
                    self.collector.walker.moves(&key[..width], |arrival| lists.arrive(node, &key, &arrival, plan))?;
                }
            }
            let chart = &mut self.lists.chart;
            (chart.nodes[node].first_arc, chart.nodes[node].last_arc) = (first as u32, chart.arcs.len() as u32);
            if node > 0
                && (!chart.tour || key.last() == Some(&CLOSED))
                && self.collector.walker.accepts(&key[..width])?
            {
                self.lists.chart.nodes[node].outcome = self.outcome(&key)?;
            }
            self.next += 1;
            if node % 256 == 0 {
                self.budget.check_time()?;
            }
        }
        Ok(true)
    }

    fn outcome(&mut self, key: &[i64]) -> Fallible<u32> {
        let (state, rest) = key.split_at(self.plan.state_width());
        let (costs, weight) = (&rest[..self.plan.costs()], rest[self.plan.costs()]);
        let (group, value) = self.collector.standing(state, costs)?;
        let env = self.collector.walker.env_at(state);
        let factors = self.plan.goal.sums.iter().map(|factor| env.value(factor)).collect::<Fallible<_>>()?;
        let Lists { chart, weights, .. } = &mut self.lists;
        let outcome = *self.observations.entry((group, value, factors, weight)).or_insert(chart.outcomes.len() as u32);
        if outcome as usize == chart.outcomes.len() {
            chart.memory.grow(600 + 8 * key.len() as u64)?;
            chart.outcomes.push(Outcome {
                state: state.to_vec(),
                costs: costs.to_vec(),
                weight: weights[weight as usize].clone(),
                rank: 0,
            });
        }
        Ok(outcome)
    }

    /// The complete chart, and the collector that understands its states.
    pub fn finish(mut self) -> Fallible<(Chart, Collector<'a>)> {
        let Lists { mut chart, history, edges, .. } = self.lists;
        let mut values: Vec<_> = self.observations.iter().map(|((_, value, ..), outcome)| (value, *outcome)).collect();
        values.sort_unstable_by(|a, b| if self.plan.goal.maximize { b.cmp(a) } else { a.cmp(b) });
        for (equals, rank) in values.chunk_by(|a, b| a.0 == b.0).zip(0..) {
            equals.iter().for_each(|(_, outcome)| chart.outcomes[*outcome as usize].rank = rank);
        }
        let mut state = vec![0; self.plan.state_width()];
        for cell in chart.cells.points() {
            state[..cell.len()].copy_from_slice(cell);
            chart.mandatory.push(self.collector.walker.env_at(&state).holds(&history.mandatory)?);
        }
        chart.marks = 1 + if history.no_revisits { chart.cells.points() } else { edges.points() }.len();
        chart.trim();
        let used = chart.used_cells();
        let cells = used.iter().filter(|used| **used).count();
        if used.iter().zip(&chart.mandatory).filter(|(used, mandatory)| **used && **mandatory).count()
            < history.mandatory_cells as usize
        {
            chart.nodes[0].last_arc = 0;
        } else if history.no_revisits
            && cells > 0
            && chart.nodes[0].distance as usize == cells + usize::from(chart.tour)
        {
            // Even the shortest path stands on every cell.
            (chart.mandatory, chart.mandatory_cells) = (used, cells as u64);
        }
        Ok((chart, self.collector))
    }
}

impl Node {
    fn on(cell: u32, depth: u32) -> Self {
        Self { cell, outcome: NONE, hope: NONE, depth, distance: NONE, first_arc: 0, last_arc: 0 }
    }
}

impl Lists<'_> {
    /// Adds an arc from `node`, whose key is `before`; all 0 for node 0.
    fn arrive(&mut self, node: usize, before: &[i64], arrival: &Arrival<'_>, plan: &Plan) -> Fallible<()> {
        let (from, cell) = (self.chart.nodes[node], self.chart.cells.insert(&arrival.state[..self.axes]).0 as i64);
        let (costs, &[weight, origin, moves]) = before[arrival.state.len()..].split_at(arrival.costs.len()) else {
            return Ok(());
        };
        let closes = self.history.tour && node > 0 && cell == origin;
        if (closes && moves < 2) || (self.history.no_revisits && cell == i64::from(from.cell)) {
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
            self.key.push(super::add_cost(*cost, *term, plan)?);
        }
        self.key.extend(match (self.history.tour, node) {
            (false, _) => [weight, 0, 0],
            (true, 0) => [weight, cell, 0],
            (true, _) => [weight, origin, if closes { CLOSED } else { (moves + 1).min(2) }],
        });
        let (to, new) = self.keys.insert(&self.key);
        // With room for growing, and for the lists that trim the chart.
        self.chart.memory.grow(48 + if new { 128 + 16 * self.key.len() as u64 } else { 0 })?;
        self.chart.nodes.extend(new.then(|| Node::on(cell as u32, from.depth + u32::from(node > 0))));
        let mark = match self.history.no_revisits {
            true if !closes => 1 + cell as u32,
            false if node > 0 => {
                1 + self.edges.insert(&[cell.min(from.cell.into()), cell.max(from.cell.into())]).0 as u32
            }
            _ => Arc::UNMARKED,
        };
        self.chart.arcs.push(Arc { to: to as u32 + 1, mark });
        Ok(())
    }

    fn product(&mut self, weight: i64, factor: &Value) -> Fallible<i64> {
        let product = self.weights[weight as usize].to_fraction() * factor.to_fraction();
        let bits =
            dashu_base::BitTest::bit_len(product.numerator()) + dashu_base::BitTest::bit_len(product.denominator());
        let number = *self.weight_numbers.entry(Value::number(product)).or_insert_with_key(|product| {
            self.weights.push(product.clone());
            self.weights.len() as i64 - 1
        });
        if number as usize + 1 == self.weights.len() {
            self.chart.memory.grow(200 + bits as u64 / 8)?;
        }
        Ok(number)
    }
}
