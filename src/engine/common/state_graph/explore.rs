//! Builds the graph: breadth first, or best first where that lets it stop at the best path.

use super::agenda::Agenda;
use super::bound::OpenGroups;
use super::guide::Guide;
use super::lookout::Lookout;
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

/// A state graph that is being built.
pub(super) struct Explorer<'a> {
    plan: &'a Plan,
    budget: Budget,
    pub graph: StateGraph,
    /// Gives each weight its place in the graph's list.
    weights: Numbering<Value>,
    pub agenda: Agenda<'a>,
    /// With one, only the moves that it allows are followed.
    guide: Option<Guide<'a>>,
    pub lookout: Option<Lookout<'a>>,
    /// Whether the first path found answers the question.
    pub any_will_do: bool,
    most_states: u64,
    pub memory: Reservation,
    /// The edges whose working bytes are in `memory`.
    counted_edges: usize,
}

/// The values that each integer of a state can have.
pub(super) fn state_ranges(plan: &Plan) -> Vec<Interval> {
    let ranges = plan.ranges();
    let steps = if plan.length.is_some() { ranges.steps } else { Interval::point(0) };
    ranges.here[..plan.axes()].iter().copied().chain([steps]).chain(ranges.registers).collect()
}

/// Whether the states may be left unexplored once they cost more than the best path, and it pays to.
pub(crate) fn stops_at_the_best(plan: &Plan) -> bool {
    let has_slack = plan.may_be_endless() || plan.length.is_some_and(|length| length.most - length.least > 1_000);
    // A key that nothing bounds needs every state, which is quicker breadth first.
    has_slack
        && plan.ranks_paths()
        && OpenGroups::new(plan).can_close()
        && plan.objective_never_improves()
        && may_skip_states(plan)
}

/// Whether an answer may leave states unexplored. An error on a state that could lead to an end must be found, unless
/// there may be no end of states.
pub(crate) fn may_skip_states(plan: &Plan) -> bool {
    let at_end = plan.ranges_at_end();
    !plan.region.is_bounded()
        || plan.registers.iter().any(|register| !register.range.is_bounded())
        || !(plan.can_fail() || at_end.can_fail(&plan.require))
}

impl<'a> Explorer<'a> {
    pub fn new(
        plan: &'a Plan,
        agenda: Agenda<'a>,
        guide: Option<Guide<'a>>,
        most_states: u64,
        walker: &mut Walker<'_>,
        budget: &Budget,
    ) -> Fallible<Self> {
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

        let memory = budget.empty_reservation("the moves between states");
        let mut explorer = Self {
            plan,
            budget: budget.clone(),
            graph,
            weights: Numbering::starting_with(&[Value::Int(1)]),
            agenda,
            guide,
            lookout: None,
            any_will_do: false,
            most_states,
            memory,
            counted_edges: 0,
        };

        // A hopeless plan is not clipped, so its states may have no end.
        if !plan.is_hopeless() {
            walker.starts(|arrival| explorer.add_edge(ROOT, &arrival))?;
        }
        explorer.close(ROOT, 0, ROOT + 1, walker)?;
        Ok(explorer)
    }

    /// Whether no path yet to be found can be better than those found.
    pub fn knows_the_best(&self) -> bool {
        self.plan.goal.objective.is_empty() || self.guide.is_some() || self.has_a_ceiling()
    }

    fn has_a_ceiling(&self) -> bool {
        matches!(&self.agenda, Agenda::Best(best) if best.ceiling.is_some())
    }

    /// Expands nodes until the graph has `nodes` of them. Returns `true` if nothing is left to expand before that.
    pub fn grow_to(&mut self, nodes: usize, walker: &mut Walker<'_>, budget: &Budget) -> Fallible<bool> {
        let (mut state, mut meter) = (vec![0; self.plan.state_width()], budget.meter());
        while self.graph.nodes() < nodes {
            let Some(node) = self.agenda.pick(&self.graph) else { return Ok(true) };
            state.copy_from_slice(self.graph.state(node));
            if self.is_dead(&state, budget)? {
                continue;
            }

            let may_finish = self.guide.as_mut().is_none_or(|guide| guide.enter(&state));
            let told = |error| witnesses::with_path(error, self.plan, &self.graph, node, None);
            if may_finish && walker.accepts(&state).map_err(told)? {
                self.memory.make_room(&mut self.graph.accepting, 1)?;
                self.graph.accepting.push(node);
                if let Agenda::Best(best) = &mut self.agenda {
                    best.finish(&state, walker);
                }
                if self.any_will_do || (self.has_a_ceiling() && self.plan.goal.sums.is_empty()) {
                    return Ok(true);
                }
            }

            let (first, first_new) = (self.graph.edges.len(), self.graph.nodes() as u32);
            if let Err(error) = walker.moves(&state, |arrival| self.add_edge(node, &arrival)) {
                return Err(witnesses::with_path(error, self.plan, &self.graph, node, walker.last_landing()));
            }
            self.close(node, first, first_new, walker)?;
            meter.advance(1, work(MOVE) * (self.graph.edges.len() - first + 1) as u64)?;
        }
        Ok(false)
    }

    /// Whether the lookout knows that no path gets from this state to an end.
    #[inline]
    fn is_dead(&mut self, state: &[i64], budget: &Budget) -> Fallible<bool> {
        let Some(lookout) = &mut self.lookout else { return Ok(false) };
        if lookout.is_due(self.graph.nodes()) {
            let level = if let Agenda::Best(best) = &self.agenda { Some(&best.waiting.level[..]) } else { None };
            lookout.look(&self.graph.states, level, budget)?;
        }
        Ok(lookout.is_dead(state))
    }

    fn add_edge(&mut self, from: u32, arrival: &Arrival<'_>) -> Fallible<()> {
        let Self { graph, memory, weights, budget, guide, .. } = self;
        if guide.as_mut().is_some_and(|guide| !guide.allows(arrival)) {
            return Ok(());
        }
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
    fn close(&mut self, node: u32, first: usize, first_new: u32, walker: &mut Walker<'_>) -> Fallible<()> {
        let graph = &mut self.graph;
        graph.leaving[node as usize] = first as u32..graph.edges.len() as u32;
        if graph.edges.len() - self.counted_edges >= 4096 {
            let queued = if matches!(self.agenda, Agenda::Oldest(_)) { 0 } else { 24 };
            self.memory.grow((graph.edges.len() - self.counted_edges) as u64 * (WORKING_BYTES_PER_EDGE + queued))?;
            self.counted_edges = graph.edges.len();
        }

        self.agenda.pass_on(node, first_new, graph, walker);
        Ok(())
    }
}
