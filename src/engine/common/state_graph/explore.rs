//! Builds the graph: breadth first, or cheapest first where that lets it stop at the best path.

use super::queue::Queue;
use super::{ROOT, StateGraph, witnesses};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::engine::common::costs::{graph::MOVE, work};
use crate::engine::common::numbering::Numbering;
use crate::engine::common::states::States;
use crate::expr::{Interval, Value};
use crate::host::{Budget, Reservation};
use crate::plan::{Arrival, Plan, Walker};

/// Trimming, sorting and adding up take this much later, and it is counted as the graph grows.
const WORKING_BYTES_PER_NODE: u64 = 56;
const WORKING_BYTES_PER_EDGE: u64 = 6;
/// Progress is reported each time so many nodes were expanded.
const PROGRESS_STEP: u64 = 1024;

/// A state graph that is being built.
pub(super) struct Explorer<'a> {
    plan: &'a Plan,
    budget: Budget,
    pub graph: StateGraph,
    /// Gives each weight its place in the graph's list.
    weights: Numbering<Value>,
    /// The next node to expand, if they are taken breadth first.
    next: u32,
    cheapest_first: Option<Cheapest>,
    /// Whether the first path found answers the question.
    any_will_do: bool,
    most_states: u64,
    pub memory: Reservation,
    /// The edges whose working bytes are in `memory`.
    counted_edges: usize,
}

/// Dijkstra's method. Costs that pass 64 bits stop there, which only makes it explore more.
struct Cheapest {
    waiting: Queue,
    /// The least costs with which each node was queued, end to end.
    least: Vec<i64>,
    /// The costs of the node in hand, and of going on along one of its edges.
    current: Vec<i64>,
    offered: Vec<i64>,
    /// The costs of the first path found that counts.
    best: Option<Vec<i64>>,
}

impl Cheapest {
    fn new(parts: usize) -> Self {
        let zero = || vec![0; parts];
        Self { waiting: Queue::default(), least: zero(), current: zero(), offered: zero(), best: None }
    }

    /// The cheapest node not yet expanded, unless it costs more than the best path.
    fn pick(&mut self) -> Option<u32> {
        let parts = self.current.len();
        loop {
            let node = self.waiting.pop(&mut self.current)?;
            if self.best.as_ref().is_some_and(|best| self.current > *best) {
                return None;
            }
            if self.current == self.least[node as usize * parts..][..parts] {
                return Some(node);
            }
        }
    }

    /// Queues each node that the one in hand leads to at lower costs than before. New nodes come in rising order.
    fn pass_on(&mut self, node: u32, graph: &StateGraph) {
        let Self { waiting, least, current, offered, .. } = self;
        for edge in graph.edges_from(node) {
            let mut is_saturated = false;
            for ((sum, before), term) in offered.iter_mut().zip(&*current).zip(graph.cost(edge)) {
                *sum = if is_saturated { i64::MAX } else { before.saturating_add(*term) };
                is_saturated = *sum == i64::MAX;
            }

            let (to, parts) = (graph.target(edge), offered.len());
            match least.get_mut(to as usize * parts..(to as usize + 1) * parts) {
                Some(known) if *known <= offered[..] => continue,
                Some(known) => known.copy_from_slice(offered),
                None => least.extend(offered.iter().copied()),
            }
            waiting.push(offered, to);
        }
    }
}

/// The values that each integer of a state can have.
fn state_ranges(plan: &Plan) -> Vec<Interval> {
    let ranges = plan.ranges();
    let steps = if plan.length.is_some() { ranges.steps } else { Interval::point(0) };
    ranges.here[..plan.axes()].iter().copied().chain([steps]).chain(ranges.registers).collect()
}

/// Whether the states may be left unexplored once they cost more than the best path, and it pays to.
pub(crate) fn stops_at_the_best(plan: &Plan) -> bool {
    let has_slack = plan.may_be_endless() || plan.length.is_some_and(|length| length.most - length.least > 1_000);
    let part = |part: usize| plan.range_over_moves(|rule| &rule.costs[part]);
    has_slack
        && plan.costs() > 0
        && plan.goal.key.is_none()
        && plan.goal.objective.iter().all(|rest| rest.as_constant().is_some())
        && (0..plan.costs()).map(part).all(|costs: Interval| costs.low >= 0)
        && may_skip_states(plan)
}

/// Whether an answer may leave states unexplored. An error on a state that could lead to an end must be found, unless
/// there may be no end of states.
fn may_skip_states(plan: &Plan) -> bool {
    let at_end = plan.ranges_at_end();
    !plan.region.is_bounded()
        || plan.registers.iter().any(|register| !register.range.is_bounded())
        || !(plan.can_fail() || at_end.can_fail(&plan.require))
}

impl<'a> Explorer<'a> {
    pub fn new(plan: &'a Plan, most_states: u64, walker: &mut Walker<'_>, budget: &Budget) -> Fallible<Self> {
        let graph = StateGraph {
            states: States::within(&state_ranges(plan), budget),
            parents: vec![ROOT],
            leaving: vec![Default::default()],
            edges: Vec::new(),
            weights: vec![(Value::Int(1), None)],
            parts: plan.costs(),
            costs: Vec::new(),
            accepting: Vec::new(),
        };

        let cheapest_first = stops_at_the_best(plan).then(|| Cheapest::new(plan.costs()));
        let any_will_do = plan.goal.exprs().next().is_none() && may_skip_states(plan);
        let memory = budget.empty_reservation("the moves between states");
        let mut explorer = Self {
            plan,
            budget: budget.clone(),
            graph,
            weights: Numbering::starting_with(&[Value::Int(1)]),
            next: 1,
            cheapest_first,
            any_will_do,
            most_states,
            memory,
            counted_edges: 0,
        };

        walker.starts(|arrival| explorer.add_edge(ROOT, &arrival))?;
        explorer.close(ROOT, 0)?;
        Ok(explorer)
    }

    /// Makes it go on to every state, even where the plan's own question is settled sooner.
    pub fn exhaustive(self) -> Self {
        Self { cheapest_first: None, any_will_do: false, ..self }
    }

    /// Whether no path yet to be found can be better than those found.
    pub fn knows_the_best(&self) -> bool {
        self.plan.goal.objective.is_empty()
            || self.cheapest_first.as_ref().is_some_and(|cheapest| cheapest.best.is_some())
    }

    /// Expands nodes until the graph has `nodes` of them. Returns `true` if nothing is left to expand before that.
    pub fn grow_to(&mut self, nodes: usize, walker: &mut Walker<'_>, budget: &Budget) -> Fallible<bool> {
        let (mut state, mut meter) = (vec![0; self.plan.state_width()], budget.meter());
        let mut expanded = 0_u64;
        while self.graph.nodes() < nodes {
            let Some(node) = self.pick() else { return Ok(true) };
            expanded += 1;
            if expanded.is_multiple_of(PROGRESS_STEP) {
                budget.advance(PROGRESS_STEP, 0)?;
            }

            state.copy_from_slice(self.graph.state(node));
            if walker
                .accepts(&state)
                .map_err(|error| witnesses::with_path(error, self.plan, &self.graph, node, None))?
            {
                self.memory.make_room(&mut self.graph.accepting, 1)?;
                self.graph.accepting.push(node);
                if self.any_will_do || (self.cheapest_first.is_some() && self.plan.goal.sums.is_empty()) {
                    return Ok(true);
                }
                if let Some(cheapest) = &mut self.cheapest_first {
                    cheapest.best.get_or_insert_with(|| cheapest.current.clone());
                }
            }

            let first = self.graph.edges.len();
            if let Err(error) = walker.moves(&state, |arrival| self.add_edge(node, &arrival)) {
                return Err(witnesses::with_path(error, self.plan, &self.graph, node, walker.last_landing()));
            }
            self.close(node, first)?;
            meter.spend(work(MOVE) * (self.graph.edges.len() - first + 1) as u64)?;
        }
        Ok(false)
    }

    /// The next node to expand.
    fn pick(&mut self) -> Option<u32> {
        if let Some(cheapest) = &mut self.cheapest_first {
            return cheapest.pick();
        }
        self.next += 1;
        (self.next as usize <= self.graph.nodes()).then(|| self.next - 1)
    }

    fn add_edge(&mut self, from: u32, arrival: &Arrival<'_>) -> Fallible<()> {
        let Self { graph, memory, weights, budget, .. } = self;
        let (state, new) = graph.states.insert(arrival.state)?;
        if u64::from(state) >= self.most_states || graph.edges.len() >= u32::MAX as usize {
            return Err(Diagnostic::new(Code::States, "paths reach more states and moves than can be numbered"));
        }

        if new {
            if graph.parents.len() % 1024 == 0 {
                memory.grow(1024 * (WORKING_BYTES_PER_NODE + 16 * graph.parts as u64))?;
            }
            memory.make_room(&mut graph.parents, 1)?;
            memory.make_room(&mut graph.leaving, 1)?;
            graph.parents.push(from);
            graph.leaving.push(0..0);
        }

        let (weight, new) =
            if matches!(arrival.weight, Value::Int(1)) { (0, false) } else { weights.number(arrival.weight) };
        if new {
            memory.grow(256)?;
            weights.make_room(1, budget)?;
            graph.weights.push((arrival.weight.clone(), (from != ROOT).then_some(arrival.by)));
        }

        memory.make_room(&mut graph.edges, 1)?;
        memory.make_room(&mut graph.costs, graph.parts)?;
        graph.edges.push((state + 1, weight as u32));
        graph.costs.extend(arrival.costs.iter().copied());
        Ok(())
    }

    /// Gives the node the edges from `first` on, and queues where they lead.
    fn close(&mut self, node: u32, first: usize) -> Fallible<()> {
        let graph = &mut self.graph;
        graph.leaving[node as usize] = first as u32..graph.edges.len() as u32;
        if graph.edges.len() - self.counted_edges >= 4096 {
            let queued = if self.cheapest_first.is_some() { 24 } else { 0 };
            self.memory.grow((graph.edges.len() - self.counted_edges) as u64 * (WORKING_BYTES_PER_EDGE + queued))?;
            self.counted_edges = graph.edges.len();
        }

        if let Some(cheapest) = &mut self.cheapest_first {
            cheapest.pass_on(node, graph);
        }
        Ok(())
    }
}
