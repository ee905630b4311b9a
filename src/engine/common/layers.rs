//! Walks a plan that has an order, holding only the layers that paths have yet to leave.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::costs::{graph, work};
use super::objective::add_cost;
use super::state_graph::witnesses;
use super::states::States;
use super::weights::unit_of;
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::engine::{Collector, amount_of};
use crate::expr::{Env, Interval};
use crate::host::{Budget, Meter, Reservation};
use crate::number::Amount;
use crate::plan::{Arrival, Order, Plan, level_of};

/// A walk that would add to states more often than this is refused.
const MAX_UPDATES: f64 = 1e13;
/// The work left is projected only once so many states show how wide the layers are.
const PROJECTED_FROM: u64 = 1 << 21;
/// The tables of so many layers fit the cache.
const CACHED_LAYERS: usize = 1 << 12;

/// The states of one level, each with its best costs and the weight of the paths that have them.
pub(crate) struct Layer {
    pub states: States,
    pub amounts: Vec<Amount>,
    costs: Vec<i64>,
    memory: Reservation,
    digits: Reservation,
}

/// The layers that paths have reached and not yet left.
pub(crate) struct Layers<'a> {
    plan: &'a Plan,
    budget: &'a Budget,
    /// The layers by their level in the plan's order.
    pub waiting: BTreeMap<i128, Layer>,
    /// Emptied layers, whose room is used again.
    spare: Vec<Layer>,
    env: Env,
    /// How far one move can go along each axis.
    reach: Vec<Interval>,
    /// No path finishes on a higher level than this.
    last_level: i128,
    /// Room for the state and the costs of the arrival in hand.
    state: Vec<i64>,
    costs: Vec<i64>,
    /// Room for the state that is being left.
    left: Vec<i64>,
    meter: Meter<'a>,
    /// How many states were reached so far, how many arrivals there were, and how many words those added.
    pub states: u64,
    pub updates: u64,
    pub words: u64,
}

impl<'a> Layers<'a> {
    pub fn new(plan: &'a Plan, budget: &'a Budget) -> Self {
        let offsets = if plan.length.is_some() { plan.offset_ranges() } else { Vec::new() };
        let reach = |axis: usize| offsets.iter().fold(Interval::point(0), |reach, offset| reach.hull(offset[axis]));
        let reach = (0..plan.axes()).map(reach).collect();
        let (state, costs, env) = (vec![0; plan.state_width()], Vec::new(), Env::new(budget));
        Self {
            plan,
            budget,
            waiting: BTreeMap::new(),
            spare: Vec::new(),
            env,
            reach,
            last_level: plan.last_levels().map_or(i128::MAX, |[_, highest]| highest),
            left: state.clone(),
            state,
            costs,
            meter: budget.meter(),
            words: 0,
            states: 0,
            updates: 0,
        }
    }

    /// Adds the paths that have made no move.
    pub fn start(&mut self, collector: &mut Collector<'_>) -> Fallible<()> {
        let (nothing, one, span) = (vec![0; self.plan.costs()], unit_of(self.plan), self.plan.start_weight.span);
        collector.walker.starts(|arrival| self.arrive(&arrival, &nothing, &one, span))
    }

    /// Shows each state below `limit` to `visit`, in order, and passes its paths on.
    pub fn walk_below<'c>(
        &mut self,
        limit: i128,
        collector: &mut Collector<'c>,
        mut visit: impl FnMut(&mut Collector<'c>, &[i64], &[i64], &Amount) -> Fallible<()>,
    ) -> Fallible<()> {
        while let Some(lowest) = self.waiting.first_entry().filter(|lowest| *lowest.key() < limit) {
            let layer = lowest.remove();
            self.check_work(&layer)?;
            let numbers = 0..layer.states.len() as u32;
            self.leave(layer, numbers, collector, &mut visit)?;
        }
        Ok(())
    }

    /// The same for the states with these numbers, of a layer that was taken out of `waiting`.
    pub fn leave<'c>(
        &mut self,
        mut layer: Layer,
        numbers: impl Iterator<Item = u32>,
        collector: &mut Collector<'c>,
        mut visit: impl FnMut(&mut Collector<'c>, &[i64], &[i64], &Amount) -> Fallible<()>,
    ) -> Fallible<()> {
        let (plan, parts, mut state) = (self.plan, self.parts(), std::mem::take(&mut self.left));
        for number in numbers {
            state.iter_mut().zip(layer.states.get(number)).for_each(|(to, from)| *to = *from);
            let (amount, mut costs) = (&layer.amounts[number as usize], layer.costs(number, parts));
            if let Some((register, lowest)) = plan.goal.dominant {
                state[plan.axes() + 1 + register] = if lowest { costs[0] } else { !costs[0] };
                costs = &[];
            }

            let updates = self.updates;
            visit(collector, &state, costs, amount)?;
            collector
                .walker
                .moves(&state, |arrival| self.arrive(&arrival, costs, amount, plan.moves[arrival.by].weight.span))
                .map_err(|error| witnesses::with_widest_part(error, plan, &layer.states))?;
            let updates = self.updates - updates + 1;
            let words = amount.adding_words() * updates;
            self.words += words;
            let each = if self.waiting.len() > CACHED_LAYERS { graph::SCATTERED_MOVE } else { graph::MOVE };
            self.meter.advance(1, work(each) * updates + work(graph::WORD) * words)?;
        }

        self.left = state;
        layer.states.clear();
        layer.amounts.clear();
        layer.costs.clear();
        layer.digits.shrink(u64::MAX);
        if self.spare.len() < 2 {
            self.spare.push(layer);
        }
        Ok(())
    }

    /// The costs kept for each state. A dominant register leaves the state, and is ranked as one more cost.
    fn parts(&self) -> usize {
        self.plan.costs() + usize::from(self.plan.goal.dominant.is_some())
    }

    /// Adds paths that had `amount` and these costs before the arrival.
    #[inline]
    pub fn arrive(&mut self, arrival: &Arrival<'_>, costs: &[i64], amount: &Amount, span: Span) -> Fallible<()> {
        let (plan, axes, parts) = (self.plan, self.plan.axes(), self.parts());
        self.updates += 1;
        if !self.can_finish(arrival.state) {
            return Ok(());
        }

        let level = match &plan.order {
            Order::Rising(factors) => level_of(factors, arrival.state),
            Order::Ranked(rank) => {
                self.env.here[..axes].copy_from_slice(&arrival.state[..axes]);
                self.env.integer(rank)?.into()
            }
            Order::Steps | Order::Cyclic => arrival.state[axes].into(),
        };

        if level > self.last_level {
            return Ok(());
        }

        self.costs.clear();
        for (a, b) in costs.iter().zip(arrival.costs) {
            self.costs.push(add_cost(*a, *b, plan)?);
        }
        let mut state = arrival.state;
        if let Some((register, lowest)) = plan.goal.dominant {
            self.state.copy_from_slice(state);
            let value = std::mem::take(&mut self.state[axes + 1 + register]);
            // The complement turns the order round, and cannot overflow as a negation can.
            self.costs.push(if lowest { value } else { !value });
            state = &self.state;
        }

        let layer = self
            .waiting
            .entry(level)
            .or_insert_with(|| self.spare.pop().unwrap_or_else(|| Layer::new(plan, self.budget)));
        let (number, new) = layer.states.insert(state)?;
        if new {
            self.states += 1;
            layer.push(Amount::of(0, plan.modulus), &self.costs)?;
        }

        // Only the paths with the state's least costs are added up.
        let (sum, known) = (&mut layer.amounts[number as usize], &mut layer.costs[number as usize * parts..][..parts]);
        match self.costs.iter().cmp(known.iter()) {
            Ordering::Greater => return Ok(()),
            Ordering::Equal => {}
            Ordering::Less => {
                known.copy_from_slice(&self.costs);
                *sum = Amount::of(0, plan.modulus);
            }
        }
        if let Amount::Rounded(ball) = amount {
            *sum = Amount::Rounded(sum.to_ball() + *ball * arrival.weight.to_ball());
        } else if !plan.goal.sums.is_empty() {
            let before = sum.heap_bytes();
            sum.add_product(amount, &amount_of(arrival.weight, plan.modulus, span)?);
            if sum.heap_bytes() > before {
                layer.digits.grow(sum.heap_bytes() - before)?;
            }
        }
        Ok(())
    }

    /// Whether the moves left can reach the box of the ends.
    #[inline]
    fn can_finish(&self, state: &[i64]) -> bool {
        let (ends, Some(length)) = (&self.plan.ends, self.plan.length) else { return true };
        let left = i128::from(length.most - state[self.reach.len()]);
        self.reach.iter().enumerate().all(|(axis, steps)| {
            let [lowest, highest] =
                steps.reach().map(|step| left.saturating_mul(step).saturating_add(state[axis].into()));
            let is_anywhere = left == 0 || self.plan.grid.axes[axis].wrapping;
            is_anywhere || (lowest <= ends.high[axis].into() && highest >= ends.low[axis].into())
        })
    }

    /// Refuses once the layers still to come, if only as wide as this one, would take too many updates.
    fn check_work(&self, layer: &Layer) -> Fallible<()> {
        let (plan, width) = (self.plan, layer.states.len() as u64);
        let Some(longest) =
            plan.longest.filter(|_| self.states >= PROJECTED_FROM && !matches!(plan.order, Order::Ranked(_)))
        else {
            return Ok(());
        };

        let updates = longest as f64 * width as f64 * self.updates as f64 / self.states as f64;
        if updates <= MAX_UPDATES {
            return Ok(());
        }

        let span = plan.length.map_or(plan.blocked.span, |length| length.span);
        let error = Diagnostic::new(
            Code::Work,
            format!("this puzzle is too large: it would take {updates:.0e} updates or more, and the limit is 10^13"),
        );
        let error = error.at(span, "no shortcut is known for this");
        Err(error.help(format!(
            "paths take up to {longest} moves, and there are {width} states after each; make either smaller"
        )))
    }
}

impl Layer {
    fn new(plan: &Plan, budget: &Budget) -> Self {
        let (memory, digits) =
            (budget.empty_reservation("the table of states"), budget.empty_reservation("the digits of exact counts"));
        Self { states: States::new(plan.state_width(), budget), amounts: Vec::new(), costs: Vec::new(), memory, digits }
    }

    /// The least costs of a state, if each has so many.
    pub fn costs(&self, number: u32, parts: usize) -> &[i64] {
        &self.costs[number as usize * parts..][..parts]
    }

    /// Gives the newest state its amount and its costs.
    #[inline(always)]
    fn push(&mut self, amount: Amount, costs: &[i64]) -> Fallible<()> {
        if self.amounts.capacity() == 0 {
            self.memory.grow(2 * size_of::<Self>() as u64)?;
        }
        self.memory.make_room(&mut self.amounts, 1)?;
        self.memory.make_room(&mut self.costs, costs.len())?;
        self.amounts.push(amount);
        self.costs.extend(costs.iter().copied());
        Ok(())
    }
}
