//! Builds the network: breadth first, or cheapest first where that lets it stop at the best path.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::network::{Network, ROOT};
use super::states::States;
use super::stories;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expr::{Interval, Value};
use crate::host::{Budget, Reservation};
use crate::plan::{Arrival, Plan, Walker};

/// What trimming, ordering and adding up take later.
const WORKING_BYTES_PER_NODE: u64 = 56;
const WORKING_BYTES_PER_EDGE: u64 = 6;

pub(super) struct Explorer<'a> {
    plan: &'a Plan,
    pub network: Network,
    weights: FxHashMap<Value, u32>,
    /// Breadth first, the next node to expand.
    next: u32,
    cheapest_first: Option<Cheapest>,
    /// Whether the first path found answers the question.
    any_will_do: bool,
    most_states: u64,
    pub memory: Reservation,
    counted_edges: usize,
}

/// Dijkstra's method, without ever lowering an entry.
struct Cheapest {
    waiting: BinaryHeap<Reverse<(Vec<i128>, u32)>>,
    expanded: Vec<bool>,
    best: Option<Vec<i128>>,
}

/// Whether the states may be left unexplored once they cost more than the best path, and it pays to.
pub(super) fn stops_at_the_best(plan: &Plan) -> bool {
    let has_slack = plan.may_be_endless() || plan.length.is_some_and(|length| length.most - length.least > 1_000);
    let lane = |lane: usize| plan.range_over_moves(|rule| &rule.costs[lane]);
    has_slack
        && plan.costs() > 0
        && plan.goal.key.is_none()
        && plan.goal.objective.iter().all(|rest| rest.as_constant().is_some())
        && (0..plan.costs()).map(lane).all(|costs: Interval| costs.low >= 0)
        && may_skip_states(plan)
}

/// An error on a state that could lead to an end must be found, unless there may be no end of states.
fn may_skip_states(plan: &Plan) -> bool {
    let at_end = plan.ranges_at_end();
    !plan.region.is_bounded()
        || plan.registers.iter().any(|register| !register.range.is_bounded())
        || !(plan.can_fail() || at_end.can_fail(&plan.require))
}

impl<'a> Explorer<'a> {
    pub fn new(plan: &'a Plan, most_states: u64, walker: &mut Walker<'_>, budget: &Budget) -> Fallible<Self> {
        let network = Network {
            states: States::new(plan.state_width(), budget),
            parents: vec![ROOT],
            leaving: vec![Default::default()],
            edges: Vec::new(),
            weights: vec![(Value::Int(1), None)],
            lanes: plan.costs(),
            costs: Vec::new(),
            accepting: Vec::new(),
        };
        let cheapest_first =
            stops_at_the_best(plan).then(|| Cheapest { waiting: BinaryHeap::new(), expanded: Vec::new(), best: None });
        let any_will_do = plan.goal.exprs().next().is_none() && may_skip_states(plan);
        let memory = budget.empty_reservation("the moves between states");
        let mut explorer = Self {
            plan,
            network,
            weights: FxHashMap::default(),
            next: 1,
            cheapest_first,
            any_will_do,
            most_states,
            memory,
            counted_edges: 0,
        };
        walker.starts(|arrival| explorer.add_edge(ROOT, &arrival))?;
        explorer.close(ROOT, 0, &vec![0; plan.costs()])?;
        Ok(explorer)
    }

    /// Whether no path yet to be found can be better than those found.
    pub fn knows_the_best(&self) -> bool {
        self.plan.goal.objective.is_empty()
            || self.cheapest_first.as_ref().is_some_and(|cheapest| cheapest.best.is_some())
    }

    /// Expands nodes until there are `nodes` of them, and returns whether it is done instead.
    pub fn grow_to(&mut self, nodes: usize, walker: &mut Walker<'_>, budget: &Budget) -> Fallible<bool> {
        let mut state = vec![0; self.plan.state_width()];
        for round in 1_u64.. {
            if self.network.nodes() >= nodes {
                break;
            }
            let Some((cost, node)) = self.pick() else { return Ok(true) };
            if round % 1024 == 0 {
                budget.advance(1024, crate::host::UNMEASURED)?;
            }
            state.copy_from_slice(self.network.state(node));
            if walker.accepts(&state).map_err(|error| stories::with_way(error, self.plan, &self.network, node, None))? {
                self.memory.make_room(&mut self.network.accepting, 1)?;
                self.network.accepting.push(node);
                if self.any_will_do || (self.cheapest_first.is_some() && self.plan.goal.sums.is_empty()) {
                    return Ok(true);
                }
                self.cheapest_first
                    .iter_mut()
                    .for_each(|cheapest| _ = cheapest.best.get_or_insert_with(|| cost.clone()));
            }
            let first = self.network.edges.len();
            if let Err(error) = walker.moves(&state, |arrival| self.add_edge(node, &arrival)) {
                return Err(stories::with_way(error, self.plan, &self.network, node, walker.last_landing()));
            }
            self.close(node, first, &cost)?;
        }
        Ok(false)
    }

    fn pick(&mut self) -> Option<(Vec<i128>, u32)> {
        let Some(Cheapest { waiting, expanded, best }) = &mut self.cheapest_first else {
            self.next += 1;
            return (self.next as usize <= self.network.nodes()).then(|| (Vec::new(), self.next - 1));
        };
        loop {
            let Reverse((cost, node)) = waiting.pop()?;
            if best.as_ref().is_some_and(|best| cost > *best) {
                return None;
            }
            if !std::mem::replace(&mut expanded[node as usize], true) {
                return Some((cost, node));
            }
        }
    }

    fn add_edge(&mut self, from: u32, arrival: &Arrival<'_>) -> Fallible<()> {
        let Self { network, memory, weights, .. } = self;
        let (state, new) = network.states.insert(arrival.state)?;
        if u64::from(state) >= self.most_states || network.edges.len() >= u32::MAX as usize {
            return Err(Diagnostic::new(Code::States, "paths reach more states and moves than can be numbered"));
        }
        if new {
            if network.parents.len() % 1024 == 0 {
                memory.grow(1024 * (WORKING_BYTES_PER_NODE + 16 * network.lanes as u64))?;
            }
            memory.make_room(&mut network.parents, 1)?;
            memory.make_room(&mut network.leaving, 1)?;
            network.parents.push(from);
            network.leaving.push(0..0);
        }
        let weight = match arrival.weight {
            Value::Int(1) => 0,
            weight if let Some(known) = weights.get(weight) => *known,
            weight => {
                memory.grow(256)?;
                weights.insert(weight.clone(), network.weights.len() as u32);
                network.weights.push((weight.clone(), (from != ROOT).then_some(arrival.by)));
                network.weights.len() as u32 - 1
            }
        };
        memory.make_room(&mut network.edges, 1)?;
        memory.make_room(&mut network.costs, network.lanes)?;
        network.edges.push((state + 1, weight));
        network.costs.extend(arrival.costs.iter().copied());
        Ok(())
    }

    /// Gives the node the edges from `first` on, and queues where they lead.
    fn close(&mut self, node: u32, first: usize, cost: &[i128]) -> Fallible<()> {
        let network = &mut self.network;
        network.leaving[node as usize] = first as u32..network.edges.len() as u32;
        if network.edges.len() - self.counted_edges >= 4096 {
            let queued = if self.cheapest_first.is_some() { 24 } else { 0 };
            self.memory.grow((network.edges.len() - self.counted_edges) as u64 * (WORKING_BYTES_PER_EDGE + queued))?;
            self.counted_edges = network.edges.len();
        }
        if let Some(Cheapest { waiting, expanded, .. }) = &mut self.cheapest_first {
            expanded.resize(network.nodes(), false);
            for edge in network.edges_from(node).filter(|edge| !expanded[network.target(*edge) as usize]) {
                let cost = cost.iter().zip(network.cost(edge)).map(|(sum, term)| sum + i128::from(*term)).collect();
                waiting.push(Reverse((cost, network.target(edge))));
            }
        }
        Ok(())
    }
}
