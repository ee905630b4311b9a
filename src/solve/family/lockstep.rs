//! Follows the joint state of walkers that may not meet, where every move raises some level of the cell.
//!
//! The walker on the lowest level always moves next. Every cell that was left then lies no higher than any walker, so a
//! move can only meet a walker where that one stands at the time, and no trail need be remembered.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::course::{Course, FINISHED, Place};
use super::product::Combiner;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::engine::Tally;
use crate::engine::common::costs::{graph as cost, work};
use crate::engine::common::objective::add_cost;
use crate::engine::common::state_graph::ROOT;
use crate::engine::common::states::States;
use crate::host::{Budget, Reservation};
use crate::number::Amount;
use crate::plan::{Order, Plan};
use crate::solve::solver::warning_if_long;

/// Whether the plan of any one walker has such a level, and finitely many states.
pub(super) fn suits(plan: &Plan) -> bool {
    matches!(plan.order, Order::Rising(_) | Order::Ranked(_)) && plan.history.is_none() && !plan.may_be_endless()
}

/// The joint states in which one walker, on one level, is next to move. A state is the place of each walker.
struct Layer {
    states: States,
    /// The least costs of each state, end to end, and the weight of the families that have them.
    costs: Vec<i64>,
    amounts: Vec<Amount>,
    memory: Reservation,
}

struct Lockstep<'a> {
    plan: &'a Plan,
    courses: &'a [Course],
    /// The layers by their level and walker.
    waiting: BTreeMap<(i128, usize), Layer>,
    budget: &'a Budget,
}

/// The tally of the families. `plan` is that of any one walker.
pub(super) fn tally(plan: &Plan, courses: &[Course], mut combiner: Combiner<'_>, budget: &Budget) -> Fallible<Tally> {
    budget.begin("following the walkers together", 0);
    let warning = Diagnostic::new(Code::LongRun, "this may take very long: the walkers have very many joint states")
        .help("a determinant takes their place only where paths that cross must meet, as with `moves right, down`");
    let (mut tally, budget) = (Tally::default(), &warning_if_long(budget, warning));
    let Some(finished) = (Lockstep { plan, courses, waiting: BTreeMap::new(), budget }).walk()? else {
        return Ok(tally);
    };
    for (number, amount) in finished.amounts.iter().enumerate() {
        let mut share = combiner.weighing(amount, &finished.costs[number * plan.costs()..][..plan.costs()]);
        for (course, place) in courses.iter().zip(finished.states.get(number as u32)) {
            let (key, own) =
                course.endings[*place as usize - course.paths.graph.nodes()].as_ref().map_err(Clone::clone)?;
            share = combiner.product((&share.0, &share.1), (key, own))?;
        }
        combiner.gather(&mut tally, share)?;
    }
    Ok(tally)
}

impl Lockstep<'_> {
    /// The layer in which all walkers have finished, if any family gets there.
    fn walk(mut self) -> Fallible<Option<Layer>> {
        let (plan, courses, parts, mut meter) = (self.plan, self.courses, self.plan.costs(), self.budget.meter());
        let (mut state, mut costs) = (vec![i64::from(ROOT); courses.len()], vec![0; parts]);
        let one = Amount::of(1, plan.modulus);
        self.arrive(&state, &costs, &one, &one)?;

        while let Some(((level, walker), layer)) = self.waiting.pop_first() {
            if level == FINISHED {
                return Ok(Some(layer));
            }

            let Course { paths, places, weights, .. } = &courses[walker];
            for (number, amount) in layer.amounts.iter().enumerate() {
                state.copy_from_slice(layer.states.get(number as u32));
                let (node, before) = (state[walker] as u32, &layer.costs[number * parts..][..parts]);
                let Place { ending, pinned, .. } = places[node as usize];
                if let Some(ending) = ending {
                    state[walker] = ending.into();
                    self.arrive(&state, before, amount, &one)?;
                }

                for edge in paths.edges_from(node).filter(|edge| pinned.is_none_or(|only| only as usize == *edge)) {
                    meter.spend(work(cost::MOVE) + state.len() as u64 + work(cost::WORD) * amount.adding_words())?;
                    state[walker] = paths.graph.target(edge).into();
                    if self.meets(&state, walker) {
                        continue;
                    }
                    for (sum, (cost, term)) in costs.iter_mut().zip(before.iter().zip(paths.costs(edge))) {
                        *sum = add_cost(*cost, *term, plan)?;
                    }
                    let weight = if plan.goal.sums.is_empty() || pinned.is_some() {
                        Ok(&one)
                    } else {
                        weights[paths.weight_number(edge)].as_ref()
                    };
                    self.arrive(&state, &costs, amount, weight.map_err(Clone::clone)?)?;
                }
            }
            self.budget.advance(layer.amounts.len() as u64, work(cost::MOVE) * layer.amounts.len() as u64)?;
        }
        Ok(None)
    }

    fn place(&self, state: &[i64], walker: usize) -> &Place {
        &self.courses[walker].places[state[walker] as usize]
    }

    fn meets(&self, state: &[i64], walker: usize) -> bool {
        let cell = self.place(state, walker).cell;
        cell.is_some() && (0..state.len()).any(|other| other != walker && self.place(state, other).cell == cell)
    }

    /// Adds families that reach `state` at these costs, and weigh `amount` times `weight`.
    fn arrive(&mut self, state: &[i64], costs: &[i64], amount: &Amount, weight: &Amount) -> Fallible<()> {
        let (plan, budget, zero) = (self.plan, self.budget, Amount::of(0, self.plan.modulus));
        let next = (0..state.len()).map(|walker| (self.place(state, walker).level, walker)).min().unwrap_or_default();
        let layer = self.waiting.entry(next).or_insert_with(|| Layer {
            states: States::new(state.len(), budget),
            costs: Vec::new(),
            amounts: Vec::new(),
            memory: budget.empty_reservation("the joint states of the walkers"),
        });

        let (number, is_new) = layer.states.insert(state)?;
        if is_new {
            layer.memory.make_room(&mut layer.amounts, 1)?;
            layer.memory.make_room(&mut layer.costs, costs.len())?;
            layer.amounts.push(zero.clone());
            layer.costs.extend_from_slice(costs);
        }

        let sum = &mut layer.amounts[number as usize];
        let least = &mut layer.costs[number as usize * costs.len()..][..costs.len()];
        match costs.cmp(least) {
            Ordering::Greater => return Ok(()),
            Ordering::Equal => {}
            Ordering::Less => {
                least.copy_from_slice(costs);
                *sum = zero;
            }
        }
        if plan.goal.sums.is_empty() {
            return Ok(());
        }
        let before = sum.heap_bytes();
        sum.add_product(amount, weight);
        match sum.heap_bytes().saturating_sub(before) {
            0 => Ok(()),
            more => layer.memory.grow(more),
        }
    }
}
