//! Finds the edges that lie on paths that count, and adds those paths up.

use super::distances::Distances;
use super::explore::Explorer;
use super::network::{Network, ROOT};
use super::{drift, stories};
use crate::diagnostic::Fallible;
use crate::engine::{Collector, Tally, amount_of};
use crate::host::{Budget, Reservation};
use crate::number::Amount;
use crate::plan::Plan;

/// The paths that count, as a network without loops: they are the ways from [`ROOT`] along open edges to a winner.
pub(crate) struct Counting<'a> {
    plan: &'a Plan,
    pub network: Network,
    pub chosen: Chosen,
    collector: Collector<'a>,
    _memory: Reservation,
}

pub(crate) struct Chosen {
    /// For each edge.
    pub open: Vec<bool>,
    /// The nodes on which a path that counts, and is best in its group, finishes.
    pub winners: Vec<u32>,
    /// The nodes on those paths, each before all that it leads to. It is left empty if no sum is asked for.
    pub order: Vec<u32>,
    distances: Distances,
}

impl<'a> Counting<'a> {
    /// For a plan without a history. Infinitely many paths are an error if the plan asks for a sum.
    pub fn new(plan: &'a Plan, budget: &Budget) -> Fallible<Self> {
        Self::within(plan, u64::MAX, budget)
    }

    pub(super) fn within(plan: &'a Plan, most_states: u64, budget: &Budget) -> Fallible<Self> {
        budget.begin("following the states", 0);
        let mut collector = Collector::new(plan, plan.modulus, budget);
        let mut explorer = Explorer::new(plan, most_states, &mut collector.walker, budget)?;
        // There may be no end of states, so what can already be shown to be endless is looked for as they double.
        let few = plan.region.cells() < 1 << 20 && plan.registers.is_empty();
        let mut nodes = if plan.may_be_endless() && !(few && plan.can_fail()) { 4096 } else { usize::MAX };
        loop {
            let done = explorer.grow_to(nodes, &mut collector.walker, budget);
            let network = &explorer.network;
            if done.map_err(|error| stories::with_widest_part(error, plan, &network.states))? {
                break;
            }
            if explorer.knows_the_best() && !plan.goal.sums.is_empty() {
                choose(plan, network, &mut collector, budget)?;
                if plan.goal.objective.is_empty() {
                    drift::refuse_if_endless(plan, network)?;
                }
            } else if (0..plan.costs()).any(|lane| plan.range_over_moves(|rule| &rule.costs[lane]).low < 0) {
                distances(plan, network, budget)?;
                drift::refuse_if_endless(plan, network)?;
            }
            nodes *= 2;
        }
        let chosen = choose(plan, &explorer.network, &mut collector, budget)?;
        Ok(Self { plan, network: explorer.network, chosen, collector, _memory: explorer.memory })
    }

    pub(super) fn add_up(self, budget: &Budget) -> Fallible<Tally> {
        let Self { plan, network, chosen, mut collector, .. } = self;
        if plan.goal.sums.is_empty() {
            return Ok(collector.finish());
        }
        budget.begin("adding up the paths", chosen.order.len() as u64);
        let span = |by: Option<usize>| by.map_or(plan.start_weight.span, |by| plan.moves[by].weight.span);
        let weights: Vec<_> =
            network.weights.iter().map(|(weight, by)| amount_of(weight, plan.modulus, span(*by))).collect();
        let (zero, mut wins) = (Amount::of(0, plan.modulus), vec![false; network.nodes()]);
        chosen.winners.iter().for_each(|node| wins[*node as usize] = true);
        let mut amounts = vec![zero.clone(); network.nodes()];
        amounts[ROOT as usize] = Amount::of(1, plan.modulus);
        let (mut digits, mut held, mut work) = (budget.empty_reservation("the digits of exact counts"), 0, 0);
        for &node in &chosen.order {
            let amount = std::mem::replace(&mut amounts[node as usize], zero.clone());
            let told = |error| stories::with_way(error, plan, &network, node, None);
            if wins[node as usize] {
                collector.add_accepted(network.state(node), chosen.distances.of(node), &amount).map_err(told)?;
            }
            for edge in network.edges_from(node).filter(|edge| chosen.open[*edge]) {
                let (to, weight) = network.edges[edge];
                let (sum, weight) = (
                    &mut amounts[to as usize],
                    weights[weight as usize].as_ref().map_err(|error| told(error.clone()))?,
                );
                held -= sum.heap_bytes();
                sum.add_product(&amount, weight);
                held += sum.heap_bytes();
                work += 64 + sum.heap_bytes();
            }
            held -= amount.heap_bytes();
            if work > 1 << 20 {
                work = 0;
                digits.resize(held)?;
                budget.check_time()?;
            }
        }
        Ok(collector.finish())
    }
}

/// The edges that lead to a path that counts, and the least costs along them.
fn distances(plan: &Plan, network: &Network, budget: &Budget) -> Fallible<(Vec<bool>, Distances)> {
    let mut open = vec![true; network.edges.len()];
    network.trim(&mut open, &network.accepting);
    let distances = Distances::new(plan, network, &open, budget)?;
    Ok((open, distances))
}

/// Leaves each group's best value in the collector.
fn choose(plan: &Plan, network: &Network, collector: &mut Collector<'_>, budget: &Budget) -> Fallible<Chosen> {
    let (mut open, distances) = distances(plan, network, budget)?;
    collector.clear()?;
    let mut winners = Vec::new();
    for ranking in [true, false] {
        for &node in &network.accepting {
            let (state, costs) = (network.state(node), distances.of(node));
            collector.walker.env_at(state).tick(64)?;
            let wins =
                if ranking { collector.rank(state, costs).map(|_| false) } else { collector.is_best(state, costs) };
            match wins {
                Ok(wins) => winners.extend(wins.then_some(node)),

                Err(error) => return Err(stories::with_way(error, plan, network, node, None)),
            }
        }
    }
    if !plan.goal.objective.is_empty() {
        distances.shut_detours(network, &mut open);
        network.trim(&mut open, &winners);
    }
    budget.check_time()?;
    let order = if plan.goal.sums.is_empty() { Ok(Vec::new()) } else { network.order(&open) };
    let order = order.map_err(|cycle| stories::endless_paths(plan, network, &cycle))?;
    Ok(Chosen { open, winners, order, distances })
}
