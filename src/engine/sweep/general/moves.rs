//! Each move as batched expressions: where it leads, its weight and its costs.

use rustc_hash::FxHashMap;

use super::{Numbering, StateBatch, Store, move_cost};
use crate::engine::common::costs::sweep::WRITING_WORK;
use crate::engine::common::costs::{sweep as cost, work};
use crate::engine::common::job::Stop;
use crate::engine::common::weights::no_inverse;
use crate::engine::sweep::amounts::reached_amount;
use crate::engine::sweep::rule_may_fail;
use crate::expr::{Arithmetic, Batch, Comparison, Expr, Folder, Function, Interval, Op, Ranges, Reads, Type};
use crate::host::Meter;
use crate::host::{Budget, Reservation};
use crate::number::Modulus;
use crate::plan::{Move, Plan};

/// So many moves share a batch, and with it whatever they have in common.
const MOVES_PER_BATCH: usize = 16;

/// A batch has three more inputs after the plan's registers: whether the lane is still going, its place in the level,
/// and how many offsets a slide has gone.
const ALIVE: usize = 0;
const PLACE: usize = 1;
const TIMES: usize = 2;

/// A move has these outputs in its batch, and then one for each cost.
const TARGET: usize = 0;
const PASSES: usize = 1;
const NUMERATOR: usize = 2;
const DENOMINATOR: usize = 3;
const COSTS: usize = 4;

/// The compiled expressions of some plain moves, or of one slide.
pub(super) struct MoveBatch {
    batch: Batch,
    /// Whether each move has a weight other than 1.
    weighted: Vec<bool>,
    slide: bool,
    registers: usize,
    costs: usize,
    /// The work of one move from one state.
    move_work: u64,
    /// The amounts and costs after a move.
    moved: StateBatch,
    /// The inverses found so far, by denominator and modulus.
    inverses: FxHashMap<(i64, u64), u64>,
}

impl MoveBatch {
    /// Compiles the moves. It also gives the part of `blocked` that they leave to the state they lead to, where it is
    /// tested only once.
    pub fn all(
        plan: &Plan,
        moves: &[Move],
        numbering: &Numbering,
        primes: usize,
        budget: &Budget,
    ) -> Result<(Vec<Self>, Expr, Reservation), Stop> {
        let mut writer = MoveWriter { plan, numbering, folder: Folder::new(budget), postponed: false };
        let (mut batches, mut memory) = (Vec::new(), budget.empty_reservation("the compiled rules"));
        let (slides, plain): (Vec<_>, Vec<_>) = moves.iter().partition(|rule| rule.slide);

        for group in plain.chunks(MOVES_PER_BATCH).chain(slides.chunks(1)) {
            budget.spend(WRITING_WORK * group.len() as u64)?;
            let written: Option<Vec<_>> = group.iter().map(|rule| writer.write(rule)).collect();
            let written = written.ok_or_else(|| Stop::declined("a move goes too far for a dense table"))?;
            memory.grow(Batch::bytes(written.iter().flatten()).min(1 << 22))?;
            batches.push(Self {
                batch: Batch::new(written.iter().flatten(), budget),
                weighted: written
                    .iter()
                    .map(|exprs| !exprs[NUMERATOR].is_true() || !exprs[DENOMINATOR].is_true())
                    .collect(),
                slide: group[0].slide,
                registers: plan.registers.len(),
                costs: plan.costs(),
                move_work: work(move_cost(primes, plan.costs())),
                moved: StateBatch::default(),
                inverses: FxHashMap::default(),
            });
        }
        Ok((batches, if writer.postponed { plan.blocked.clone() } else { Expr::truth(false) }, memory))
    }

    /// Makes the moves from the lanes of `states` that are `alive`. Their level starts at the place `first`.
    #[expect(clippy::too_many_arguments, reason = "they are the state of the one loop that calls it")]
    pub fn follow(
        &mut self,
        numbering: &Numbering,
        decoder: &Batch,
        alive: &[i64],
        states: &StateBatch,
        first: usize,
        store: &mut Store,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        numbering.feed(decoder, &mut self.batch);
        self.batch.load(&Op::Register(self.registers + ALIVE), alive);
        self.batch.load(&Op::Register(self.registers + PLACE), &states.places);

        for times in 1.. {
            meter.advance(
                0,
                (work(cost::GENERAL_BATCH) + self.move_work * states.len() as u64) * self.weighted.len() as u64,
            )?;
            self.batch.fill(&Op::Register(self.registers + TIMES), times);
            self.batch.run(states.len());
            (0..self.weighted.len()).try_for_each(|which| self.deliver(which, states, first, store))?;
            if !self.slide || !self.batch.values(PASSES).contains(&1) {
                break;
            }
            let passes = self.batch.values(PASSES).to_vec();
            self.batch.load(&Op::Register(self.registers + ALIVE), &passes);
        }
        Ok(())
    }

    /// Brings the amounts and costs of `states` to where one move of the batch leads.
    fn deliver(&mut self, which: usize, states: &StateBatch, first: usize, store: &mut Store) -> Result<(), Stop> {
        let (batch, width) = (&self.batch, self.costs);
        let outputs = which * (COSTS + width);
        let targets = batch.values(outputs + TARGET);
        if (outputs..outputs + COSTS + width).any(|output| batch.failed(output)) {
            return Err(rule_may_fail());
        }
        if targets.iter().fold(-1, |all, target| all & target) < 0 {
            return Ok(());
        }

        // A sum overflows where its sign differs from those of both summands.
        self.moved.costs.clone_from(&states.costs);
        let mut signs = 0;
        for part in 0..width {
            let add = |(cost, &added): (&mut i64, &i64)| {
                let sum = cost.wrapping_add(added);
                (signs, *cost) = (signs | (*cost ^ sum) & (added ^ sum), sum);
            };
            let (costs, added) = (self.moved.costs.iter_mut(), batch.values(outputs + COSTS + part));
            if width == 1 {
                costs.zip(added).for_each(add)
            } else {
                costs.skip(part).step_by(width).zip(added).for_each(add)
            }
        }
        let overflows = signs < 0;
        if overflows {
            return Err(rule_may_fail());
        }

        if !self.weighted[which] {
            store.scatter(first, targets, &states.amounts, &self.moved.costs);
            return Ok(());
        }

        self.moved.amounts.clone_from(&states.amounts);
        let weights = batch.values(outputs + NUMERATOR).iter().zip(batch.values(outputs + DENOMINATOR));
        for ((amounts, &target), (&above, &below)) in
            self.moved.amounts.chunks_exact_mut(store.moduli.len()).zip(targets).zip(weights)
        {
            for (amount, &modulus) in amounts.iter_mut().zip(&store.moduli).filter(|_| target >= 0) {
                let mut product = modulus.multiply(*amount, modulus.of(above));
                if below != 1 {
                    product = modulus.multiply(product, inverse(&mut self.inverses, below, modulus)?);
                }
                *amount = reached_amount(product, modulus);
            }
        }
        store.scatter(first, targets, &self.moved.amounts, &self.moved.costs);
        Ok(())
    }
}

fn inverse(known: &mut FxHashMap<(i64, u64), u64>, integer: i64, modulus: Modulus) -> Result<u64, Stop> {
    if let Some(&inverse) = known.get(&(integer, modulus.get())) {
        return Ok(inverse);
    }
    let inverse = modulus.inverse(modulus.of(integer)).ok_or_else(no_inverse)?;
    if known.len() < 1 << 14 {
        known.insert((integer, modulus.get()), inverse);
    }
    Ok(inverse)
}

struct MoveWriter<'a> {
    plan: &'a Plan,
    numbering: &'a Numbering,
    folder: Folder,
    /// Whether some move has left the test of blocked cells to the state that it leads to.
    postponed: bool,
}

impl MoveWriter<'_> {
    /// The outputs of one move; `None` if its distance in the store overflows.
    fn write(&mut self, rule: &Move) -> Option<Vec<Expr>> {
        let (plan, axes) = (self.plan, self.plan.axes());
        let mut ranges = plan.ranges();
        ranges.registers.extend([Interval::TRUTH, Interval::new(0, 1 << 44), Interval::new(1, 1 << 44)]);
        let input = |extra| Expr::leaf(Op::Register(plan.registers.len() + extra));
        let scaled = |times: Expr| rule.offset.iter().map(|part| part.clone().times(times.clone())).collect::<Vec<_>>();
        let step = if rule.slide { scaled(input(TIMES)) } else { rule.offset.clone() };
        let (here, next) = (Expr::coordinates_of(Op::Here, axes), self.cell_after(&step));
        let of_move = |expr: &Expr| {
            expr.replace(Reads::MOVE, &mut |node| match node.op {
                Op::Next(axis) => Some(next[axis].clone()),
                Op::Step(axis) => Some(step[axis].clone()),
                _ => None,
            })
        };

        let alive = Expr::new(input(ALIVE).op.clone(), Vec::new(), Type::Truth, rule.span);
        let mut passes = vec![alive, rule.early_guard.clone()];
        // An offset that fails must do so even if another axis is out of the region.
        passes.extend(
            step.iter()
                .map(|part| part.clone().compare(Comparison::Equal, part.clone()))
                .filter(|same| ranges.can_fail(same)),
        );
        passes.push(Expr::within(&next, &plan.region));

        let mut on_landing = rule.landing_exprs();
        if rule.slide || on_landing.any(|expr| ranges.can_fail(expr)) {
            passes.push(plan.blocked.negated().on_cell(&next));
        } else {
            self.postponed = true;
        }
        if rule.slide {
            passes.push(Expr::any(
                next.iter().zip(&here).map(|(a, b)| a.clone().compare(Comparison::NotEqual, b.clone())),
            ));
        }
        if let Some(edges) = &plan.barred {
            let before = if rule.slide { self.cell_after(&scaled(input(TIMES).plus(Expr::integer(-1)))) } else { here };
            let barred =
                |a: &[Expr], b: &[Expr]| Expr::new(Op::Member(edges.clone()), [a, b].concat(), Type::Truth, rule.span);
            passes.extend([barred(&before, &next).negated(), barred(&next, &before).negated()]);
        }
        let passes = Expr::all(passes);

        let (numerator, denominator) = fraction(&of_move(&rule.weight));
        let weighs = numerator.clone().compare(Comparison::NotEqual, Expr::integer(0));
        let goes = Expr::all([passes.clone(), of_move(&rule.late_guard), weighs]);
        let updates: Vec<_> = rule.updates.iter().map(of_move).collect();
        let steps = Expr::leaf(Op::Steps).plus(Expr::integer(self.numbering.timed.into()));
        let after: Vec<_> = next.iter().cloned().chain([steps]).chain(updates.iter().cloned()).collect();
        let after: Vec<_> = after.iter().map(|value| self.folder.simplify(value, &ranges)).collect();
        let arrives = Expr::all([goes.clone(), in_range(&updates, &ranges)]);
        let target = Expr::if_else(arrives, input(PLACE).plus(self.numbering.distance(&after)?), Expr::integer(-1));

        // A lane that does not move must neither fail nor overflow.
        let only_if = |value: Expr, otherwise| match value.as_integer() {
            Some(constant) if constant.unsigned_abs() < 1 << 20 => value,
            _ => Expr::if_else(goes.clone(), value, Expr::integer(otherwise)),
        };
        let weight = if plan.goal.sums.is_empty() { [1, 1].map(Expr::integer) } else { [numerator, denominator] };
        let mut exprs = vec![target, if rule.slide { passes } else { Expr::truth(false) }];
        exprs.extend(weight.map(|part| only_if(self.folder.fold(&part), 1)));
        exprs.extend(rule.costs.iter().map(|cost| only_if(of_move(cost), 0)));
        Some(exprs.iter().map(|expr| self.folder.simplify(expr, &ranges)).collect())
    }

    /// The coordinates after a step, round any wrapping axis.
    fn cell_after(&self, step: &[Expr]) -> Vec<Expr> {
        let Plan { grid, region, .. } = self.plan;
        let coordinate = |(axis, by): (usize, &Expr)| {
            let at = Expr::leaf(Op::Here(axis));
            if !grid.axes[axis].wrapping {
                return at.plus(by.clone());
            }
            let (low, side) = (region.low[axis], Expr::integer(region.side(axis) as i64));
            let around = |value| Expr::arithmetic(Arithmetic::Remainder, value, side.clone(), by.span);
            around(at.plus(Expr::integer(-low)).plus(around(by.clone()))).plus(Expr::integer(low))
        };
        step.iter().enumerate().map(coordinate).collect()
    }
}

/// A weight's numerator and denominator.
fn fraction(weight: &Expr) -> (Expr, Expr) {
    let part = |function| Expr::call(function, vec![weight.clone()]);
    match weight.over_constant() {
        Some((numerator, denominator)) => (numerator, Expr::integer(denominator)),
        None => (part(Function::Numerator), part(Function::Denominator)),
    }
}

/// Tests that the new state is within the registers' ranges; any other would fail `keep`. Every update is evaluated,
/// since any may fail.
fn in_range(updates: &[Expr], ranges: &Ranges) -> Expr {
    let sides = updates.iter().zip(&ranges.registers).flat_map(|(value, range)| {
        let bounds = [(Comparison::GreaterOrEqual, range.low), (Comparison::LessOrEqual, range.high)];
        bounds.map(|(side, bound)| value.clone().compare(side, Expr::integer(bound)))
    });
    let sides: Vec<_> = sides.filter(|side| ranges.certain(side) != Some(1)).collect();
    if sides.len() > 1 && updates.iter().any(|update| ranges.can_fail(update)) {
        return Expr::call(Function::BitAnd, sides).compare(Comparison::Equal, Expr::integer(1));
    }
    Expr::all(sides)
}
