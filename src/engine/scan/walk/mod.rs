//! Walks a program in one algebra: row by row, and each row in blocks of lanes.

mod chain;
mod edges;
mod ends;
mod lanes;
mod relays;
mod row;
mod store;

use super::algebra::Algebra;
use super::problem::Problem;
use super::program::{Group, Price, Program, Rule, fan_landing};
use super::stages::Stages;
use crate::engine::Collector;
use crate::engine::common::costs::{scan as cost, work};
use crate::engine::common::job::Stop;
use crate::expr::{FAULT, LANES, vectors};
use crate::host::{Budget, Meter, Reservation};
use crate::plan::Plan;
use chain::Chain;
use ends::Start;
use lanes::Lanes;
use relays::Memory;
use row::Row;
use store::Store;

/// What a walk is about.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub plan: &'a Plan,
    pub problem: &'a Problem,
    pub program: &'a Program,
    pub price: Price,
    pub budget: &'a Budget,
}

#[derive(Default)]
pub(super) struct Outcome {
    /// A rule may fail in a state whose sum is 0, which a path may reach all the same.
    pub has_doubts: bool,
    /// Some paths that count have a sum which the algebra cannot hold, and are left out.
    pub is_overfull: bool,
}

struct Walk<'a, A: Algebra> {
    plan: &'a Plan,
    problem: &'a Problem,
    program: &'a Program,
    budget: &'a Budget,
    meter: Meter<'a>,
    collector: Collector<'a>,
    outcome: Outcome,

    lanes: Lanes<A>,
    stages: Stages<'a>,
    /// For each edge that is a fan, its own stages and the work of 1024 landings.
    fans: Vec<Option<(Stages<'a>, u64)>>,
    row: Row,
    /// The lane on which the block begins.
    first_lane: u64,
    store: Store<A::Sum>,
    relays: Vec<Option<Memory<'a, A::Sum>>>,
    chain: Chain,
    /// Those of a chain come first, and from `spare` on there is room for those of one more edge.
    factors: Vec<A::Sum>,
    spare: usize,
    /// The factor that each edge last had in all lanes, and what it was made of.
    scales: Vec<(Option<[i64; 3]>, A::Sum)>,

    /// The listed starts still to come.
    starts: &'a [Start],
    /// For each plane of states, paths that count and one of the positions on which they do.
    ended: Vec<(u64, Vec<A::Sum>)>,
    /// The longest sum so far, and the memory of as many such as the walk holds.
    digits: (u64, Reservation),
}

pub(super) fn may_fail() -> Stop {
    Stop::declined("a rule can fail")
}

/// Adds the paths that count to `tally`.
pub(super) fn walk<A: Algebra>(task: Task<'_>, algebra: A, tally: &mut crate::engine::Tally) -> Result<Outcome, Stop> {
    let Task { plan, problem, program, price, budget } = task;
    let mut memory = budget.reserve(program.estimate.bytes as u64, "the rows of states")?;
    if problem.observes_only_the_lane(&program.layout) {
        memory.grow((2.0 * price.bytes * program.layout.lanes() as f64 * program.layout.planes() as f64) as u64)?;
    }
    let starts = ends::listed_starts(plan, problem, &program.layout, &mut memory, budget)?;
    let mut collector = Collector::new(plan, plan.modulus, budget);
    collector.absorb(std::mem::take(tally))?;

    let (zero, block) = (algebra.zero(), program.schedule.block);
    let spare =
        block * program.schedule.groups.iter().map(|group| group.edges.len() + group.planes.len()).max().unwrap_or(0);
    let fans = program
        .edges
        .iter()
        .map(|edge| Some((Stages::new(&edge.fan.as_ref()?.recipe, budget), work(1024.0 * fan_landing(edge, price)))));
    let mut walk = Walk {
        plan,
        problem,
        program,
        budget,
        meter: budget.meter(),
        collector,
        outcome: Outcome::default(),
        stages: Stages::new(&program.recipe, budget),
        fans: fans.collect(),
        row: Row::new(program),
        first_lane: 0,
        store: Store::new(program, &zero),
        relays: program.planes.iter().map(|plane| Some(Memory::new(plane.relay.as_ref()?, zero.clone()))).collect(),
        chain: Chain::default(),
        factors: vec![zero.clone(); spare + block.max(LANES)],
        spare,
        scales: vec![(None, zero); program.edges.len()],
        starts: &starts,
        ended: vec![(0, Vec::new()); program.layout.planes() as usize],
        digits: (0, budget.empty_reservation("the digits of exact counts")),
        lanes: Lanes { algebra, arch: vectors(budget) },
    };

    budget.begin("scanning the rows of states", program.layout.rows() * program.layout.lanes());
    (0..program.layout.rows()).try_for_each(|row| walk.row(row))?;
    walk.collect_ended()?;
    // A rule that ran out of time has failed in its lanes without a word.
    budget.spend(0)?;
    *tally = walk.collector.finish();
    Ok(walk.outcome)
}

impl<A: Algebra> Walk<'_, A> {
    fn row(&mut self, number: u64) -> Result<(), Stop> {
        let (program, lanes) = (self.program, self.program.layout.lanes());
        let listed = &self.starts[..self.starts.partition_point(|start| start.position < (number + 1) * lanes)];
        let listed =
            listed.first().zip(listed.last()).map_or(0..0, |(a, b)| a.position % lanes..b.position % lanes + 1);
        self.stages.enter(number);
        self.row.enter(number, program, &self.stages, listed);
        let reached = self.row.reached.clone();
        self.meter.advance(lanes - (reached.end - reached.start), work(cost::ROW))?;

        for plane in (0..program.planes.len()).filter(|plane| program.planes[*plane].runs_back) {
            self.store.run_back(
                plane,
                number * lanes + reached.start..number * lanes + reached.end,
                &self.lanes.algebra,
            );
        }

        let block_work = work(program.estimate.per_position * program.schedule.block as f64);
        for first in reached.clone().step_by(program.schedule.block) {
            let count = (reached.end - first).min(program.schedule.block as u64);
            self.meter.advance(count, block_work)?;
            self.first_lane = first;
            self.store.turn_to(number * lanes + first, count as usize, &self.row.stays, &self.lanes);
            self.stages.run(&[first], count as usize);
            self.start()?;
            program.schedule.groups.iter().try_for_each(|group| self.finish(group))?;
        }
        if self.problem.observed & program.layout.row_set() != 0 { self.collect_ended() } else { Ok(()) }
    }

    /// Completes the sums of a group in the block, and passes them on.
    fn finish(&mut self, group: &Group) -> Result<(), Stop> {
        let (program, row) = (self.program, self.row.number);
        let is_engaged = |plane: &usize| self.relays[*plane].as_ref().is_some_and(|relay| relay.is_engaged(row));
        let has_paths = |plane: &usize| self.store.is_live[*plane] && self.lanes.any(self.store.of(*plane));
        let is_live = group.planes.iter().any(|plane| is_engaged(plane) || has_paths(plane));

        match group.planes[..] {
            _ if !is_live => self.outcome.has_doubts |= !self.lanes.algebra.knows_reach() && program.has_checked_fans,
            [plane] if group.edges.is_empty() && self.relays[plane].is_none() => self.shut(plane),
            _ => {
                let (zero, place) = (self.lanes.algebra.zero(), (row, program.layout.lanes()));
                for &plane in &group.planes {
                    self.store.is_live[plane] = true;
                    if let Some(relay) = &mut self.relays[plane] {
                        relay.prepare(place, self.store.lanes, &self.stages, &zero, self.budget)?;
                    }
                }
                self.follow(group)?;
            }
        }

        for &plane in &group.planes {
            self.check(plane)?;
            if is_live {
                self.count_digits(plane)?;
                self.end(plane)?;
                program.planes[plane].edges.iter().try_for_each(|edge| self.send(*edge))?;
            }
        }
        Ok(())
    }

    /// Drops the paths that a plane's gate does not let through.
    fn shut(&mut self, plane: usize) {
        let open = self.row.planes[plane].gate.within(self.first_lane, self.store.lanes);
        let sums = self.store.of_mut(plane);
        if open.len() < sums.len() {
            self.lanes.clear(&mut sums[..open.start]);
            self.lanes.clear(&mut sums[open.end..]);
        }
        if let Some(mask) = self.stages.lanes(self.program.planes[plane].gate.mask) {
            self.lanes.keep(sums, mask);
        }
    }

    fn check(&mut self, plane: usize) -> Result<(), Stop> {
        let algebra = &self.lanes.algebra;
        for &check in self.program.planes[plane].checks.iter().filter(|check| self.stages.is_faulty(**check)) {
            for (_, sum) in
                self.store.of(plane).iter().enumerate().filter(|(lane, _)| self.stages.at(check, *lane) == FAULT)
            {
                algebra.is_zero(sum).then_some(()).ok_or_else(may_fail)?;
                self.outcome.has_doubts |= !algebra.knows_reach();
            }
        }
        Ok(())
    }

    /// Long numbers take memory and work that no estimate knows.
    fn count_digits(&mut self, plane: usize) -> Result<(), Stop> {
        if !std::mem::needs_drop::<A::Sum>() {
            return Ok(());
        }
        let sizes = self.store.of(plane).iter().map(|sum| self.lanes.algebra.heap_bytes(sum));
        let (longest, all) = sizes.fold((0, 0), |(longest, all), bytes| (bytes.max(longest), all + bytes));
        if longest > self.digits.0 {
            self.digits.0 = longest + longest / 8;
            self.digits.1.resize((self.digits.0 as f64 * self.program.sums()) as u64)?;
        }
        Ok(self.meter.spend(all / 8 * self.program.planes[plane].edges.len() as u64)?)
    }
}
