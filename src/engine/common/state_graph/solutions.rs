//! Finds the edges that lie on paths that count, and adds those paths up.

use std::collections::BTreeMap;

use super::agenda::Agenda;
use super::distances::Distances;
use super::explore::{Explorer, may_skip_states, stops_at_the_best};
use super::guide::Guide;
use super::lookout::Lookout;
use super::{PathGraph, ROOT, Sorted, StateGraph, drift, witnesses};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::engine::common::costs::traversal::EDGE_WORK;
use crate::engine::common::costs::traversal::RANK_WORK;
use crate::engine::common::costs::{graph::WORD, work};
use crate::engine::{Collector, Tally, amount_of};
use crate::host::{Budget, Reservation};
use crate::number::Amount;
use crate::plan::{Plan, Relaxed};

/// While a graph may grow without end, it is first examined at this many nodes.
const FIRST_LOOK: usize = 4096;

/// Whether paths that count may loop, and so be infinitely many.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Loops {
    Allowed,
    /// The exploration ends with an error as soon as it shows one.
    Refused,
}

/// The paths that count: they are those from [`ROOT`] along open edges to a winner.
pub(crate) struct Solutions<'a> {
    plan: &'a Plan,
    graph: StateGraph,
    selection: Selection,
    collector: Collector<'a>,
    memory: Reservation,
}

/// The part of a state graph that the paths that count run through.
struct Selection {
    /// For each edge, whether it lies on such a path.
    open: Vec<bool>,
    /// The nodes on which a path that counts, and is best in its group, finishes.
    winners: Vec<u32>,
    /// The nodes on those paths, each before all that it leads to, or the error that shows a loop among them. It is
    /// left empty if no sum is asked for.
    order: Result<Vec<u32>, Diagnostic>,
    distances: Distances,
}

impl<'a> Solutions<'a> {
    /// Explores a plan that has no history.
    pub fn new(plan: &'a Plan, loops: Loops, budget: &Budget) -> Fallible<Self> {
        budget.begin("following the states", 0);
        let mut collector = Collector::new(plan, plan.modulus, budget);
        let agenda = if stops_at_the_best(plan) { Agenda::best_first(plan) } else { Agenda::Oldest(ROOT + 1) };
        let mut explorer = Explorer::new(plan, agenda, None, u64::MAX, &mut collector.walker, budget)?;
        explorer.any_will_do = plan.goal.exprs().next().is_none() && may_skip_states(plan);

        // A small graph on which a rule can fail is finished first, so that the failure is what gets reported.
        let few = plan.region.cells() < 1 << 20 && plan.registers.is_empty();
        let is_watched = plan.may_be_endless() && !(few && plan.can_fail());
        explorer.lookout = is_watched.then(|| Lookout::new(plan, loops, budget));
        Self::explore(plan, explorer, collector, is_watched.then_some(loops), budget)
    }

    /// The same, if in each group some best path of the `relaxed` plan obeys every rule.
    pub fn among_the_best_of(relaxed: &'a Relaxed, plan: &'a Plan, budget: &Budget) -> Fallible<Option<Self>> {
        let Solutions { graph, selection, collector: best, memory: _memory, .. } =
            Solutions::new(&relaxed.plan, Loops::Allowed, budget)?;
        let guide = Guide::new(graph, selection.open, &selection.winners, &relaxed.slots);

        let any_will_do = plan.goal.sums.is_empty() && plan.goal.key.is_none();
        let agenda = if any_will_do { Agenda::Newest(Vec::new()) } else { Agenda::Oldest(ROOT + 1) };
        let mut collector = Collector::new(plan, plan.modulus, budget);
        let mut explorer = Explorer::new(plan, agenda, Some(guide), u64::MAX, &mut collector.walker, budget)?;
        explorer.any_will_do = any_will_do;
        let solutions = Self::explore(plan, explorer, collector, Some(Loops::Refused), budget)?;
        Ok((solutions.collector.groups() == best.groups()).then_some(solutions))
    }

    /// With `watching`, it looks for proof that there is no answer each time the states double.
    fn explore(
        plan: &'a Plan,
        mut explorer: Explorer<'a>,
        mut collector: Collector<'a>,
        watching: Option<Loops>,
        budget: &Budget,
    ) -> Fallible<Self> {
        let mut nodes = if watching.is_some() { FIRST_LOOK } else { usize::MAX };
        loop {
            let done = explorer.grow_to(nodes, &mut collector.walker, budget);
            if done.map_err(|error| witnesses::with_widest_part(error, plan, &explorer.graph.states))? {
                break;
            }
            refuse_if_endless(plan, &explorer, watching.unwrap_or(Loops::Allowed), &mut collector, budget)?;
            nodes *= 2;
        }

        let selection = select(plan, &explorer.graph, &mut collector, budget)?;
        Ok(Self { plan, graph: explorer.graph, selection, collector, memory: explorer.memory })
    }

    /// The tally of these paths. It is an error if the plan asks for a sum and they are infinitely many.
    pub fn add_up(self, budget: &Budget) -> Fallible<Tally> {
        let Self { plan, graph, selection, mut collector, .. } = self;
        if plan.goal.sums.is_empty() {
            return Ok(collector.finish());
        }

        let order = selection.order?;
        budget.begin("adding up the paths", order.len() as u64);
        let weights = amounts_of_weights(plan, &graph);
        let (zero, mut wins) = (Amount::of(0, plan.modulus), vec![false; graph.nodes()]);
        selection.winners.iter().for_each(|node| wins[*node as usize] = true);
        let mut amounts = vec![zero.clone(); graph.nodes()];
        amounts[ROOT as usize] = crate::engine::common::weights::unit_of(plan);

        // Each node passes its amount on and drops it. `held` counts the digits alive, and `added` those written since
        // they were last reserved.
        let (mut digits, mut held, mut added) = (budget.empty_reservation("the digits of exact counts"), 0, 0);
        let mut meter = budget.meter();
        for node in order {
            let amount = std::mem::replace(&mut amounts[node as usize], zero.clone());
            let told = |error| witnesses::with_path(error, plan, &graph, node, None);
            if wins[node as usize] {
                collector.add_accepted(graph.state(node), selection.distances.of(node), &amount).map_err(told)?;
                meter.spend(RANK_WORK)?;
            }

            for edge in graph.edges_from(node).filter(|edge| selection.open[*edge]) {
                let (to, weight) = graph.edges[edge];
                let (sum, weight) = (
                    &mut amounts[to as usize],
                    weights[weight as usize].as_ref().map_err(|error| told(error.clone()))?,
                );
                held -= sum.heap_bytes();
                sum.add_product(&amount, weight);
                held += sum.heap_bytes();
                added += 64 + sum.heap_bytes();
            }

            held -= amount.heap_bytes();
            if added > 1 << 20 {
                digits.resize(held)?;
                meter.spend(work(WORD) * std::mem::take(&mut added) / 8)?;
            }
        }
        Ok(collector.finish())
    }
}

impl PathGraph {
    /// Explores a plan that counts, and has no history.
    pub fn new(plan: &Plan, loops: Loops, budget: &Budget) -> Fallible<Self> {
        let Solutions { graph, selection, mut collector, memory, .. } = Solutions::new(plan, loops, budget)?;
        let Selection { open, order, distances, .. } = selection;

        let (mut winners, mut meter) = (BTreeMap::<_, Vec<u32>>::new(), budget.meter());
        for node in selection.winners {
            let (key, _) = collector.standing(graph.state(node), distances.of(node))?;
            winners.entry(key).or_default().push(node);
            meter.spend(RANK_WORK)?;
        }

        let predecessors = (winners.len() > 1).then(|| graph.predecessors(&open, budget)).transpose()?;
        let (weights, axes, modulus) = (amounts_of_weights(plan, &graph), plan.axes(), plan.modulus);
        Ok(Self { graph, open, winners, order, predecessors, weights, axes, modulus, _memory: memory })
    }
}

/// Fails if the part of the graph that is explored shows endless paths, or an objective that improves without end.
pub(super) fn refuse_if_endless(
    plan: &Plan,
    explorer: &Explorer<'_>,
    loops: Loops,
    collector: &mut Collector<'_>,
    budget: &Budget,
) -> Fallible<()> {
    let graph = &explorer.graph;
    if graph.accepting.is_empty() {
        return Ok(());
    }

    if explorer.knows_the_best() && !plan.goal.sums.is_empty() {
        if loops == Loops::Refused {
            select(plan, graph, collector, budget)?.order?;
        }
        if plan.goal.objective.is_empty() {
            drift::refuse_if_endless(plan, graph, loops == Loops::Refused)?;
        }
    } else if !plan.objective_never_improves() {
        if (0..plan.costs()).any(|part| plan.range_over_moves(|rule| &rule.costs[part]).low < 0) {
            distances(plan, graph, budget)?;
        }
        drift::refuse_if_endless(plan, graph, true)?;
    }
    Ok(())
}

/// Each of the graph's different weights as an amount. One that has no residue is an error only where it is used.
fn amounts_of_weights(plan: &Plan, graph: &StateGraph) -> Vec<Fallible<Amount>> {
    let span = |by: Option<usize>| by.map_or(plan.start_weight.span, |by| plan.moves[by].weight.span);
    graph.weights.iter().map(|(weight, by)| amount_of(weight, plan.modulus, span(*by))).collect()
}

/// The edges that lead to a path that counts, and the least costs along them.
fn distances(plan: &Plan, graph: &StateGraph, budget: &Budget) -> Fallible<(Vec<bool>, Distances)> {
    let mut open = vec![true; graph.edges.len()];
    graph.trim(&mut open, &graph.accepting, budget)?;
    let distances = Distances::new(plan, graph, &open, budget)?;
    Ok((open, distances))
}

/// Finds the best paths of each group, and leaves their value in the collector.
fn select(plan: &Plan, graph: &StateGraph, collector: &mut Collector<'_>, budget: &Budget) -> Fallible<Selection> {
    let (mut open, distances) = distances(plan, graph, budget)?;
    collector.clear()?;

    // The first round finds each group's best value, and the second the nodes that have it.
    let (mut winners, mut meter) = (Vec::new(), budget.meter());
    for ranking in [true, false] {
        for &node in &graph.accepting {
            let (state, costs) = (graph.state(node), distances.of(node));
            meter.spend(RANK_WORK)?;
            let wins =
                if ranking { collector.rank(state, costs).map(|_| false) } else { collector.is_best(state, costs) };
            let wins = wins.map_err(|error| witnesses::with_path(error, plan, graph, node, None))?;
            winners.extend(wins.then_some(node));
        }
    }

    if !plan.goal.objective.is_empty() {
        for node in 0..graph.nodes() as u32 {
            distances.shut_detours(graph, node, &mut open);
            meter.spend(EDGE_WORK * (graph.edges_from(node).len() as u64 + 1))?;
        }
        graph.trim(&mut open, &winners, budget)?;
    }

    let sorted = if plan.goal.sums.is_empty() { Sorted::Order(Vec::new()) } else { graph.sort(&open, budget)? };
    let order = match sorted {
        Sorted::Order(order) => Ok(order),
        Sorted::Loop(cycle) => Err(witnesses::endless_paths(plan, graph, &cycle)),
    };
    Ok(Selection { open, winners, order, distances })
}
