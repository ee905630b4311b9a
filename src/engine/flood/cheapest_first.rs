//! The search for any costs and states. It finds the least cost of each node first, and then counts along the best
//! ways.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::counts::Counts;
use super::dense_moves::DenseMoves;
use super::padded_grid::PaddedGrid;
use crate::diagnostic::Fallible;
use crate::engine::common::costs::{flood as cost, work};
use crate::engine::common::job::Stop;
use crate::engine::{Collector, Tally, amount_of};
use crate::expr::Value;
use crate::host::Budget;
use crate::number::Amount;
use crate::plan::{TransitionTable, Walker};

const UNREACHED: i64 = i64::MAX;

struct Search<'a> {
    grid: &'a PaddedGrid<'a>,
    dense_moves: DenseMoves<'a>,
    budget: &'a Budget,
    /// Each start's node, cost and weight.
    starts: Vec<(u32, i64, Value)>,
    /// The least packed cost of each node.
    costs: Vec<i64>,
    /// The work of following the moves from one node.
    node_work: u64,
}

pub(super) fn run(grid: &PaddedGrid<'_>, budget: &Budget) -> Result<Tally, Stop> {
    let (plan, states) = (grid.plan, grid.automaton.states());
    let (dense_moves, nodes) = (DenseMoves::new(grid, budget)?, grid.nodes());
    // Each node has a cost, a count, a tally of the moves yet to come in, and a place in a queue.
    let mut memory = budget
        .reserve(nodes as u64 * if plan.goal.sums.is_empty() { 16 } else { 24 }, "the arrays of cells and states")?;

    let numbers: FxHashMap<_, _> = (0..states).map(|state| (grid.automaton.registers(state), state)).collect();
    let (mut starts, mut unknown) = (Vec::new(), false);
    Walker::new(plan, budget).starts(|start| {
        let (cell, registers) = start.state.split_at(plan.axes());
        let state = numbers.get(&registers[1..]);
        unknown |= state.is_none();
        memory.make_room(&mut starts, 1)?;
        let node = state.map(|state| (grid.place(cell) * states + state) as u32);
        starts.extend(node.map(|node| (node, dense_moves.pack(start.costs), start.weight.clone())));
        Ok(())
    })?;
    if unknown {
        return Err(Stop::declined("a start lies outside the tabulated states"));
    }

    let node_work = work(cost::CHEAPEST_FIRST_MOVE) * (1 + grid.automaton.moves.len() as u64);
    let mut search = Search { grid, dense_moves, budget, starts, costs: vec![UNREACHED; nodes], node_work };
    for (node, cost, _) in &search.starts {
        search.costs[*node as usize] = search.costs[*node as usize].min(*cost);
    }
    budget.begin("spreading over the grid", 0);
    if search.dense_moves.cost_range.low >= 0 {
        search.cheapest_first()?
    } else {
        search.in_order_of_moves()?
    }
    search.collect()
}

impl Search<'_> {
    /// Dijkstra's method, with a bucket for each cost.
    fn cheapest_first(&mut self) -> Result<(), Stop> {
        let mut waiting: BTreeMap<i64, Vec<u32>> = BTreeMap::new();
        self.starts.iter().for_each(|(node, cost, _)| waiting.entry(*cost).or_default().push(*node));
        let (mut queue, mut reserved_buckets) = (self.budget.empty_reservation("the queue of states"), 0);
        let mut meter = self.budget.meter();

        while let Some((cost, mut bucket)) = waiting.pop_first() {
            while let Some(node) = bucket.pop() {
                meter.advance(1, self.node_work)?;
                if waiting.len() > reserved_buckets {
                    reserved_buckets = waiting.len() + 1_024;
                    queue.resize(100 * reserved_buckets as u64)?;
                }
                if self.costs[node as usize] != cost {
                    continue;
                }
                self.dense_moves.each_from(node, |to, step, _| {
                    if cost + step < self.costs[to as usize] {
                        self.costs[to as usize] = cost + step;
                        if step == 0 { &mut bucket } else { waiting.entry(cost + step).or_default() }.push(to);
                    }
                })?;
            }
        }
        Ok(())
    }

    /// Finds the least costs in topological order. That allows negative costs, but no state may come again.
    fn in_order_of_moves(&mut self) -> Result<(), Stop> {
        let mut costs = std::mem::take(&mut self.costs);
        let stuck = self.in_order(
            |_, _, _| true,
            |node, moves| {
                for &(to, step, _) in moves {
                    costs[to as usize] = costs[to as usize].min(costs[node as usize] + step);
                }
                Ok(())
            },
        )?;
        self.costs = costs;
        if stuck.iter().any(|left| *left > 0) {
            Err(Stop::declined("a loop may improve the objective"))
        } else {
            Ok(())
        }
    }

    /// Visits each node that the starts reach by the `wanted` moves, with those moves, after all that lead to it.
    ///
    /// Gives the moves that never came in to each node: there are some on a loop and beyond it.
    fn in_order(
        &self,
        wanted: impl Fn(u32, u32, i64) -> bool,
        mut visit: impl FnMut(u32, &[(u32, i64, usize)]) -> Fallible<()>,
    ) -> Result<Vec<u32>, Stop> {
        let mut incoming = vec![0_u32; self.grid.nodes()];
        let (mut moves, mut meter) = (Vec::new(), self.budget.meter());

        // The first round counts the moves into each node, and the second takes them off again.
        for counting in [true, false] {
            // A start is one more way in, so that a node is taken up when its tally first leaves 0, or returns to it.
            let mut pass = |to: u32, waiting: &mut Vec<u32>| {
                let tally = &mut incoming[to as usize];
                *tally = if counting { *tally + 1 } else { *tally - 1 };
                waiting.extend((*tally == u32::from(counting)).then_some(to));
            };
            let mut waiting = Vec::new();
            self.starts.iter().for_each(|(node, ..)| pass(*node, &mut waiting));
            while let Some(node) = waiting.pop() {
                moves.clear();
                self.dense_moves.each_from(node, |to, step, table| {
                    moves.extend(wanted(node, to, step).then_some((to, step, table)))
                })?;
                moves.iter().for_each(|(to, ..)| pass(*to, &mut waiting));
                if !counting {
                    visit(node, &moves)?;
                }
                meter.advance(1, self.node_work)?;
            }
        }
        Ok(incoming)
    }

    /// Finds the best ends, and counts the paths to them along the moves that keep to the least costs.
    fn collect(self) -> Result<Tally, Stop> {
        let (grid, plan, states) = (self.grid, self.grid.plan, self.grid.automaton.states());
        let mut collector = Collector::new(plan, plan.modulus, self.budget);
        let (mut state, mut costs) = (vec![0; plan.state_width()], vec![0; plan.costs()]);
        let ends = grid.end_places();
        let ends = ends.start() * states..(ends.end() + 1) * states;
        let (mut end_meter, mut count_meter) = (self.budget.meter(), self.budget.meter());

        // This offers a node to the collector, and tells whether it is among the best so far.
        let mut wins = |collector: &mut Collector<'_>, node: usize, amount: Option<&Amount>| {
            grid.state_at(node / states, node % states, &mut state);
            self.dense_moves.unpack(self.costs[node], &mut costs);
            end_meter.spend(work(cost::END_NODE))?;
            if !collector.walker.accepts(&state)? {
                return Ok(false);
            }
            amount.map_or(Ok(()), |amount| collector.add_accepted(&state, &costs, amount))?;
            collector.rank(&state, &costs).and_then(|()| collector.is_best(&state, &costs))
        };

        for node in ends.clone().filter(|node| self.costs[*node] != UNREACHED) {
            wins(&mut collector, node, None)?;
        }
        if plan.goal.sums.is_empty() {
            return Ok(collector.finish());
        }

        let weigh = |table: &TransitionTable| amount_of(&table.landing.weight, plan.modulus, Default::default());
        let weights: Vec<_> = grid.automaton.moves.iter().map(weigh).collect::<Fallible<_>>()?;
        let mut counts =
            Counts::new(self.costs.len(), plan.modulus, self.budget.empty_reservation("the digits of exact counts"));
        for (node, _, weight) in self.starts.iter().filter(|(node, cost, _)| self.costs[*node as usize] == *cost) {
            counts.add(
                *node,
                &amount_of(weight, plan.modulus, plan.start_weight.span)?,
                &Amount::of(1, plan.modulus),
            )?;
        }

        let is_best = |from: u32, to: u32, step: i64| self.costs[from as usize] + step == self.costs[to as usize];
        let stuck = self.in_order(is_best, |node, moves| {
            let amount = counts.take(node);
            count_meter.spend(work(8.0 * cost::COUNT_WORD) * (amount.heap_bytes() / 64) * moves.len() as u64)?;
            if ends.contains(&(node as usize)) {
                wins(&mut collector, node as usize, Some(&amount))?;
            }
            moves.iter().try_for_each(|(to, _, table)| counts.add(*to, &amount, &weights[*table]))
        })?;

        for node in ends.filter(|node| stuck[*node] > 0) {
            if wins(&mut collector, node, None)? {
                return Err(Stop::declined("a loop lies on a path that counts"));
            }
        }
        Ok(collector.finish())
    }
}
