//! Any costs and states: the least cost of each node first, then the counts along the best ways.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::arcs::Arcs;
use super::board::Board;
use crate::diagnostic::Fallible;
use crate::engine::common::job::Stop;
use crate::engine::{Collector, Tally, amount_of};
use crate::expr::Value;
use crate::host::{Budget, Reservation};
use crate::number::{Amount, Modulus};
use crate::plan::{Table, Walker};

const UNREACHED: i64 = i64::MAX;

struct Flood<'a> {
    board: &'a Board<'a>,
    arcs: Arcs<'a>,
    budget: &'a Budget,
    /// Each start's node, cost and weight.
    starts: Vec<(u32, i64, Value)>,
    costs: Vec<i64>,
}

pub(super) fn run(board: &Board<'_>, budget: &Budget) -> Result<Tally, Stop> {
    let (plan, states) = (board.plan, board.automaton.states());
    let (arcs, nodes) = (Arcs::new(board, budget)?, board.places * states);
    // A cost, a count, and a tally of the moves yet to come in, for each node; and a place in a queue.
    let mut memory = budget
        .reserve(nodes as u64 * if plan.goal.sums.is_empty() { 16 } else { 24 }, "the arrays of cells and states")?;
    let numbers: FxHashMap<_, _> = (0..states).map(|state| (board.automaton.registers(state), state)).collect();
    let (mut starts, mut unknown) = (Vec::new(), false);
    Walker::new(plan, budget).starts(|start| {
        let (cell, registers) = start.state.split_at(plan.axes());
        let state = numbers.get(&registers[1..]);
        unknown |= state.is_none();
        memory.make_room(&mut starts, 1)?;
        starts.extend(
            state.map(|state| {
                ((board.place(cell) * states + state) as u32, arcs.pack(start.costs), start.weight.clone())
            }),
        );
        Ok(())
    })?;
    if unknown {
        return Err(Stop::declined("a start lies outside the tabulated states"));
    }
    let mut flood = Flood { board, arcs, budget, starts, costs: vec![UNREACHED; nodes] };
    flood.starts.iter().for_each(|(node, cost, _)| flood.costs[*node as usize] = *cost);
    budget.begin("spreading over the grid", 0);
    if flood.arcs.cost_range.low >= 0 {
        flood.cheapest_first()?
    } else {
        flood.in_order_of_moves()?
    }
    flood.collect()
}

impl Flood<'_> {
    /// Dijkstra's method, with a bucket for each cost.
    fn cheapest_first(&mut self) -> Result<(), Stop> {
        let mut waiting: BTreeMap<i64, Vec<u32>> = BTreeMap::new();
        self.starts.iter().for_each(|(node, cost, _)| waiting.entry(*cost).or_default().push(*node));
        let (mut queue, mut done) = (self.budget.empty_reservation("the queue of states"), 0_u32);
        while let Some((cost, mut bucket)) = waiting.pop_first() {
            while let Some(node) = bucket.pop() {
                done += 1;
                if done.is_multiple_of(1 << 14) {
                    self.budget.advance(1 << 14, crate::host::UNMEASURED)?;
                    queue.resize(100 * waiting.len() as u64)?;
                }
                if self.costs[node as usize] != cost {
                    continue;
                }
                self.arcs.each_from(node, |to, step, _| {
                    if cost + step < self.costs[to as usize] {
                        self.costs[to as usize] = cost + step;
                        if step == 0 { &mut bucket } else { waiting.entry(cost + step).or_default() }.push(to);
                    }
                })?;
            }
        }
        Ok(())
    }

    /// Costs may be negative only where no state comes again.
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
        let mut incoming = vec![0_u32; self.board.places * self.board.automaton.states()];
        let (mut moves, mut done) = (Vec::new(), 0_u32);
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
                self.arcs.each_from(node, |to, step, table| {
                    moves.extend(wanted(node, to, step).then_some((to, step, table)))
                })?;
                moves.iter().for_each(|(to, ..)| pass(*to, &mut waiting));
                if !counting {
                    visit(node, &moves)?;
                }
                done += 1;
                if done.is_multiple_of(1 << 14) {
                    self.budget.advance(1 << 14, crate::host::UNMEASURED)?;
                }
            }
        }
        Ok(incoming)
    }

    fn collect(self) -> Result<Tally, Stop> {
        let (board, plan, states) = (self.board, self.board.plan, self.board.automaton.states());
        let mut collector = Collector::new(plan, plan.modulus, self.budget);
        let (mut state, mut costs) = (vec![0; plan.state_width()], vec![0; plan.costs()]);
        let ends = board.end_places();
        let ends = ends.start() * states..(ends.end() + 1) * states;
        let mut wins = |collector: &mut Collector<'_>, node: usize, amount: Option<&Amount>| {
            board.state_at(node / states, node % states, &mut state);
            self.arcs.unpack(self.costs[node], &mut costs);
            collector.walker.env_at(&state).tick(64)?;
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

        let weigh = |table: &Table| amount_of(&table.landing.weight, plan.modulus, Default::default());
        let weights: Vec<_> = board.automaton.moves.iter().map(weigh).collect::<Fallible<_>>()?;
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

/// Residues lie in an array; exact counts are kept only until they are passed on.
struct Counts {
    modulus: Option<Modulus>,
    residues: Vec<u64>,
    exact: FxHashMap<u32, Amount>,
    /// The bytes of the exact counts, and the most that were counted so far.
    held: (u64, u64),
    memory: Reservation,
}

impl Counts {
    fn new(nodes: usize, modulus: Option<Modulus>, memory: Reservation) -> Self {
        Self {
            modulus,
            residues: vec![0; if modulus.is_some() { nodes } else { 0 }],
            exact: FxHashMap::default(),
            held: (0, 0),
            memory,
        }
    }

    #[inline]
    fn add(&mut self, node: u32, amount: &Amount, weight: &Amount) -> Fallible<()> {
        if let (Amount::Residue(amount, modulus), Amount::Residue(weight, _)) = (amount, weight) {
            let sum = &mut self.residues[node as usize];
            *sum = modulus.add(*sum, if *weight == 1 { *amount } else { modulus.multiply(*amount, *weight) });
            return Ok(());
        }
        let sum = self.exact.entry(node).or_insert_with(|| Amount::of(0, None));
        self.held.0 -= sum.heap_bytes();
        sum.add_product(amount, weight);
        self.held.0 += sum.heap_bytes();
        let held = self.held.0 + 96 * self.exact.len() as u64;
        if held > self.held.1 {
            self.memory.grow(held + (1 << 16) - self.held.1)?;
            self.held.1 = held + (1 << 16);
        }
        Ok(())
    }

    #[inline]
    fn take(&mut self, node: u32) -> Amount {
        if let Some(modulus) = self.modulus {
            return Amount::Residue(self.residues[node as usize], modulus);
        }
        let amount = self.exact.remove(&node).unwrap_or_else(|| Amount::of(0, None));
        self.held.0 -= amount.heap_bytes();
        amount
    }
}
