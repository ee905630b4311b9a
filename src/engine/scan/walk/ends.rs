//! Where paths come into the walk, and where they leave it for the tally.

use super::Walk;
use super::lanes::Joining;
use super::store::Terms;
use crate::engine::common::costs::step;
use crate::engine::common::job::Stop;
use crate::engine::scan::algebra::Algebra;
use crate::engine::scan::layout::Layout;
use crate::engine::scan::problem::Problem;
use crate::expr::{FAULT, Value};
use crate::host::{Budget, Reservation, sort_keys};
use crate::plan::{Plan, Walker};

/// A start that a walker has listed.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub position: u64,
    plane: usize,
    weight: i64,
    divisor: i64,
    cost: i64,
}

/// The starts by position, unless the problem has a rule for them.
pub(super) fn listed_starts(
    plan: &Plan,
    problem: &Problem,
    layout: &Layout,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<Vec<Start>, Stop> {
    let (mut starts, mut are_small, placed) = (Vec::new(), true, layout.placed());
    if problem.start.is_some() {
        return Ok(starts);
    }
    Walker::new(plan, budget).starts(|start| {
        let (axes, rest) = start.state.split_at(plan.axes());
        let values = axes.iter().chain(&rest[usize::from(plan.length.is_none())..]);
        if !values.clone().zip(&problem.sides).all(|(value, side)| side.contains(*value)) {
            return Ok(());
        }
        let state: Vec<_> = values.zip(&layout.signs).map(|(value, sign)| value * sign).collect();
        let cost = start
            .costs
            .iter()
            .zip(&problem.scales)
            .map(|(cost, scale)| cost.saturating_mul(*scale))
            .fold(0, i64::saturating_add);
        let parts = quotient(start.weight);
        are_small &= parts.is_some();

        let ([weight, divisor], position) = (parts.unwrap_or([0, 1]), layout.number(&placed, &state));
        memory.make_room(&mut starts, 1)?;
        starts.push(Start { position, plane: layout.number(&layout.inner, &state) as usize, weight, divisor, cost });
        Ok(())
    })?;
    are_small.then_some(()).ok_or("the weight of a start is very large")?;

    memory.grow((starts.len() * (size_of::<Start>() + size_of::<u128>())) as u64)?;
    let mut keys: Vec<_> =
        starts.iter().zip(0..).map(|(start, place)| u128::from(start.position) << 64 | place).collect();
    sort_keys(&mut keys, budget)?;
    Ok(keys.into_iter().map(|key| starts[key as u64 as usize]).collect())
}

fn quotient(weight: &Value) -> Option<[i64; 2]> {
    if let Value::Int(weight) = weight {
        return (*weight != FAULT).then_some([*weight, 1]);
    }
    let (numerator, denominator) = weight.to_fraction().into_parts();
    Some([numerator.try_into().ok()?, denominator.try_into().ok()?])
}

impl<A: Algebra> Walk<'_, A> {
    /// Adds the paths that start in the block.
    pub(super) fn start(&mut self) -> Result<(), Stop> {
        let (first, count, algebra) = (self.store.position, self.store.lanes, &self.lanes.algebra);
        while let Some((start, later)) =
            self.starts.split_first().filter(|(start, _)| start.position < first + count as u64)
        {
            let mut path = [algebra.path(start.weight, start.cost)];
            if start.divisor != 1 {
                algebra.divide(&mut path, &[start.divisor])?;
            }
            algebra.add(&mut self.store.of_mut(start.plane)[(start.position - first) as usize], &path[0]);
            (self.store.is_live[start.plane], self.starts) = (true, later);
        }

        for (index, plane) in self.program.planes.iter().enumerate().filter(|_| self.problem.start.is_some()) {
            let lanes = self.row.planes[index].start.within(self.first_lane, count);
            if !lanes.is_empty() {
                let paths = &mut self.factors[self.spare..][..lanes.len()];
                self.lanes.factors(&plane.start, &self.stages, lanes.clone(), paths)?;
                self.store.send(Terms::Given(paths), index, lanes.start, &Joining::Plain, &self.lanes);
            }
        }
        Ok(())
    }

    /// Takes the paths that count in a plane's block. Those that the goal cannot tell apart are first added up.
    pub(super) fn end(&mut self, plane: usize) -> Result<(), Stop> {
        let lanes = self.row.planes[plane].end.within(self.first_lane, self.store.lanes);
        if lanes.is_empty() {
            return Ok(());
        }
        let (mut sums, layout) = (&self.store.of(plane)[lanes.clone()], &self.program.layout);
        let (rule, kept) = (&self.program.planes[plane].end, &mut self.factors[self.spare..][..lanes.len()]);
        if !self.row.planes[plane].end.is_unweighted {
            self.lanes.factors(rule, &self.stages, lanes.clone(), kept)?;
            kept.iter_mut().zip(sums).for_each(|(factor, sum)| *factor = self.lanes.algebra.times(sum, factor));
            sums = kept;
        } else if let Some(mask) = self.stages.lanes(rule.mask) {
            kept.clone_from_slice(sums);
            self.lanes.keep(kept, &mask[lanes.clone()]);
            sums = kept;
        }

        let first = self.store.position + lanes.start as u64;
        if self.problem.observes_only_the_lane(layout) {
            let (ended, lane) = (&mut self.ended[plane].1, (first % layout.lanes()) as usize);
            ended.resize(ended.len().max(lane + sums.len()), self.lanes.algebra.zero());
            self.lanes.join(&mut ended[lane..][..sums.len()], sums, 0, &Joining::Plain);
            return Ok(());
        }
        if self.problem.observed >> layout.lane & 1 == 1 {
            let sums = sums
                .iter()
                .cloned()
                .zip(first..)
                .filter(|(sum, _)| !self.lanes.algebra.is_zero(sum))
                .collect::<Vec<_>>();
            return sums.into_iter().try_for_each(|(sum, position)| self.collect(&sum, plane, position));
        }
        let (position, ended) = &mut self.ended[plane];
        *position = first;
        ended.resize(ended.len().max(sums.len()), self.lanes.algebra.zero());
        self.lanes.join(&mut ended[..sums.len()], sums, 0, &Joining::Plain);
        Ok(())
    }

    /// Collects what has been added up.
    pub(super) fn collect_ended(&mut self) -> Result<(), Stop> {
        for plane in 0..self.ended.len() {
            let (first, mut sums) = std::mem::take(&mut self.ended[plane]);
            if !self.problem.observes_only_the_lane(&self.program.layout) {
                let mut sum = self.lanes.algebra.zero();
                sums.drain(..).for_each(|term| self.lanes.algebra.add(&mut sum, &term));
                sums.push(sum);
            }
            for (sum, position) in sums.drain(..).zip(first..) {
                if !self.lanes.algebra.is_zero(&sum) {
                    self.collect(&sum, plane, position)?;
                }
            }
            self.ended[plane].1 = sums;
        }
        Ok(())
    }

    fn collect(&mut self, sum: &A::Sum, plane: usize, position: u64) -> Result<(), Stop> {
        let Some((cost, amount)) = self.lanes.algebra.finish(sum) else {
            self.outcome.is_overfull = true;
            return Ok(());
        };
        self.meter.spend(2 * step::EVALUATION)?;
        let state = state_of(self.plan, &self.program.layout, plane, position);
        Ok(self.collector.add_accepted(&state, &self.problem.costs(cost), &amount)?)
    }
}

/// The state as a walker has it.
fn state_of(plan: &Plan, layout: &Layout, plane: usize, position: u64) -> Vec<i64> {
    let mut state = Vec::with_capacity(plan.state_width());
    state.resize(layout.sides.len(), 0);
    layout.spell(&layout.outer, position / layout.lanes(), &mut state);
    layout.spell(&[layout.lane], position, &mut state);
    layout.spell(&layout.inner, plane as u64, &mut state);
    state.iter_mut().zip(&layout.signs).for_each(|(value, sign)| *value *= sign);
    if plan.length.is_none() {
        state.insert(plan.axes(), 0);
    }
    state
}
