//! Takes out of the state the registers that a `total` is a polynomial in, if each move changes them linearly.
//!
//! The total of a monomial after a move is then a linear combination of the totals of monomials before it: these are the
//! **moments**. One marker says which of them a path stands for, and a copy of the move weighs each coefficient. For a
//! plain sum that is the weight of the paths with one move marked, where the marked move also weighs its term.
//!
//! Weights are multiplied at any size, so a register that would have passed 64 bits gives its true total.

use super::polynomial::{Monomial, Polynomial, Reader};
use super::{TOTALS, saturate};
use crate::expr::{Arithmetic, Comparison, Expr, Interval, Op, Ranges, Reads, Type};
use crate::number::Modulus;
use crate::plan::draft::Draft;
use crate::plan::{Move, Plan};

/// No more moments are kept.
const MOST_MOMENTS: usize = 32;

pub(super) fn totals(draft: &mut Draft<'_>) -> bool {
    let plan = &draft.plan;
    if plan.history.is_some() || !plan.goal.sums.iter().any(|sum| sum.reads.contains(Reads::REGISTERS)) {
        return false;
    }
    let chosen = chosen_registers(plan);
    if !chosen.contains(&true) {
        return false;
    }

    // Without the moment 1, which counts the paths, nothing tells where they are.
    let may_lose_paths = !plan.goal.needs_reach && plan.longest.is_some() && !draft.is_for_walkers && !plan.can_fail();
    let product = may_lose_paths.then(|| Moments::of(plan, &chosen, false)?.as_weights(plan)).flatten();
    let Some(new) = product.or_else(|| Moments::of(plan, &chosen, true)?.with_marker(plan, &chosen)) else {
        return false;
    };
    draft.plan = new;
    draft.note(TOTALS, "a `total` is added up move by move, so what it reads is not part of the state".into());
    true
}

/// A sum as an integer over a constant.
fn whole(sum: &Expr) -> (Expr, i64) {
    sum.over_constant().unwrap_or((sum.clone(), 1))
}

/// The modulus that the values need only be right under. A sum over endless loops is judged on its true values.
fn congruence(plan: &Plan) -> Option<Modulus> {
    plan.modulus.filter(|_| plan.longest.is_some() || !plan.goal.objective.is_empty())
}

/// The registers that can be variables of the polynomials, and that the rest of the plan needs few values of.
fn chosen_registers(plan: &Plan) -> Vec<bool> {
    let (anywhere, firsts) = (plan.ranges(), plan.registers.iter().map(|it| plan.with_kept_choices(&it.first)));
    let firsts: Vec<_> = firsts.collect();
    let suits = |register: usize| {
        let (range, first) = (plan.registers[register].range, &firsts[register]);
        range.size() > 2
            && (first.reads_only(Reads::HERE | Reads::REGISTERS) && !anywhere.can_fail(first))
            && !firsts.iter().any(|first| first.uses(&Op::Register(register)))
    };
    let mut chosen: Vec<_> = (0..firsts.len()).map(suits).collect();
    loop {
        let variables: Vec<_> = (0..chosen.len()).map(|it| chosen[it].then(|| variable(it))).collect();
        let reader = Reader { variables: &variables, modulus: congruence(plan) };
        let updates = plan.moves.iter().flat_map(|rule| rule.updates.iter().zip(&chosen));
        let updates = updates.filter(|(_, is_chosen)| !**is_chosen).map(|(update, _)| update);

        let mut unfit: Vec<usize> = Vec::new();
        for sum in &plan.goal.sums {
            if plan.longest.is_some() && reader.has_a_failing_coefficient(&whole(sum).0, &plan.ranges_at_end()) {
                unfit.extend(sum.registers());
            }
            unfit.extend(reader.read(&whole(sum).0).err().unwrap_or_default());
        }
        for register in (0..chosen.len()).filter(|register| chosen[*register]) {
            // What is not linear in another register can still take that one as a coefficient.
            for rule in &plan.moves {
                let fails = |ranges| reader.has_a_failing_coefficient(&rule.updates[register], &ranges);
                unfit.extend((plan.longest.is_some() && plan.ranges_on(rule).is_some_and(fails)).then_some(register));
                let products =
                    |update: Polynomial| update.0.into_keys().filter(|term| term.len() > 1).flatten().collect();
                let obstacles: Vec<_> = reader.read(&rule.updates[register]).map_or_else(|found| found, products);
                let others: Vec<_> = obstacles.iter().copied().filter(|other| *other != register).collect();
                unfit.extend(if others.is_empty() { obstacles } else { others });
            }
            let others = plan.rules().chain(&plan.goal.key).chain(&plan.goal.objective).chain(updates.clone());
            let (values, needed) = (
                plan.registers[register].range.size(),
                saturate::values_told_apart(plan, register, &others.collect::<Vec<_>>()),
            );
            if needed > values / 3 {
                unfit.push(register);
            }
        }

        unfit.retain(|register| chosen[*register]);
        if unfit.is_empty() {
            return chosen;
        }
        unfit.into_iter().for_each(|register| chosen[register] = false);
    }
}

fn variable(register: usize) -> Polynomial {
    Polynomial::term(vec![register], Expr::integer(1))
}

/// The monomials whose totals are needed, and how each is made of the others.
struct Moments {
    monomials: Vec<Monomial>,
    /// For each move and monomial, its value after the move.
    after: Vec<Vec<Polynomial>>,
    /// Each sum of the goal, and the constant that it is then divided by.
    sums: Vec<(Polynomial, i64)>,
}

impl Moments {
    /// With `from_zero`, a variable is its register less the first value that it would have on the cell stood on. Every
    /// moment but the first, which is that of 1, then begins as 0.
    fn of(plan: &Plan, chosen: &[bool], from_zero: bool) -> Option<Self> {
        let first = |register: usize| match from_zero {
            true => plan.with_kept_choices(&plan.registers[register].first),
            false => Expr::integer(0),
        };
        let variables: Vec<_> = (0..chosen.len())
            .map(|it| chosen[it].then(|| variable(it).plus(Polynomial::constant(first(it)))))
            .collect();
        let reader = Reader { variables: &variables, modulus: congruence(plan) };
        let next = Expr::coordinates_of(Op::Next, plan.axes());
        let after = |rule: &Move, monomial: &Monomial| {
            monomial.iter().try_fold(Polynomial::constant(Expr::integer(1)), |product, register| {
                let there = Polynomial::constant(first(*register).on_cell(&next));
                product.times(&reader.read(&rule.updates[*register]).ok()?.plus(there.negated()))
            })
        };

        let sums = plan.goal.sums.iter().map(whole).map(|(sum, over)| Some((reader.read(&sum).ok()?, over)));
        let monomials = Vec::from_iter(from_zero.then(Monomial::new));
        let mut this =
            Self { monomials, after: vec![Vec::new(); plan.moves.len()], sums: sums.collect::<Option<_>>()? };
        this.sums.iter().for_each(|(sum, _)| add_monomials(&mut this.monomials, sum));
        for place in 0..=MOST_MOMENTS {
            let Some(monomial) = this.monomials.get(place).cloned() else { return Some(this) };
            for (rule, known) in plan.moves.iter().zip(&mut this.after) {
                let value = after(rule, &monomial)?;
                add_monomials(&mut this.monomials, &value);
                known.push(value);
            }
        }
        None
    }

    /// The plan in which the one moment, a product along the path, is a part of the weight.
    fn as_weights(&self, plan: &Plan) -> Option<Plan> {
        let [monomial @ [_, ..]] = &self.monomials.iter().map(Vec::as_slice).collect::<Vec<_>>()[..] else {
            return None;
        };
        let firsts = monomial.iter().map(|register| plan.registers[*register].first.clone());
        let first = firsts.reduce(Expr::times).filter(|first| first.reads_only(Reads::HERE))?;

        let mut new = plan.clone();
        new.start_weight = weighed(&plan.start_weight, &first, &plan.ranges().at(&plan.starts))?;
        for (rule, after) in new.moves.iter_mut().zip(&self.after) {
            let ranges = plan.ranges_on(rule).unwrap_or_else(|| plan.ranges());
            rule.weight = weighed(&rule.weight, &after[0].coefficient(&self.monomials[0]), &ranges)?;
        }
        new.goal.sums =
            self.sums.iter().map(|(sum, over)| divided(sum.coefficient(&self.monomials[0]), *over)).collect();
        Some(new)
    }

    /// The plan with a marker that numbers the moments, and a move for each coefficient.
    fn with_marker(&self, plan: &Plan, chosen: &[bool]) -> Option<Plan> {
        let values =
            plan.registers.iter().zip(chosen).filter(|(_, chosen)| **chosen).map(|(it, _)| it.range.size() as f64);
        (self.monomials.len() > 1 && (self.monomials.len() as f64) < values.product()).then_some(())?;
        let (mut new, marks) = (plan.clone(), Interval::new(0, self.monomials.len() as i64 - 1));
        let marker =
            new.add_register("what a move is marked for in `total`", Expr::integer(0), marks, Default::default());
        new.registers[marker].is_marker = self.are_plain_sums();
        let marker_is =
            |mark: usize| Expr::leaf(Op::Register(marker)).compare(Comparison::Equal, Expr::integer(mark as i64));

        let mut marked = Vec::new();
        for (rule, after) in new.moves.iter_mut().zip(&self.after) {
            let ranges = plan.ranges_on(rule).unwrap_or_else(|| plan.ranges());
            // Where every moment is carried on as it is, the move itself does that.
            let carries = after.iter().zip(&self.monomials).all(|(after, own)| after.coefficient(own).is_true());
            for (to, after) in after.iter().enumerate() {
                for (from, monomial) in self.monomials.iter().enumerate().filter(|(_, it)| after.0.contains_key(*it)) {
                    if from != to || !(carries || to == 0) {
                        let early_guard = Expr::all([marker_is(from), rule.early_guard.clone()]);
                        let weight = weighed(&rule.weight, &after.coefficient(monomial), &ranges)?;
                        let mut copy = Move { early_guard, weight, ..rule.clone() };
                        copy.updates[marker] = Expr::integer(to as i64);
                        marked.push(copy);
                    }
                }
            }
            if !carries {
                rule.early_guard = Expr::all([marker_is(0), rule.early_guard.clone()]);
            }
        }
        new.moves.extend(marked);

        let at_end = plan.ranges_at_end();
        for (new, (sum, over)) in new.goal.sums.iter_mut().zip(&self.sums) {
            let mut value = Expr::integer(0);
            for (mark, monomial) in self.monomials.iter().enumerate().rev().filter(|(_, it)| sum.0.contains_key(*it)) {
                let coefficient = Some(sum.coefficient(monomial))
                    .filter(|it| sum.0.len() == 1 && mark == 0 || !at_end.can_fail(it))?;
                value = Expr::if_else(marker_is(mark), coefficient, value);
            }
            *new = divided(value, *over);
        }
        Some(new)
    }

    /// Whether each total is a sum over the moves and the last cell, which paths may then exchange parts of.
    fn are_plain_sums(&self) -> bool {
        let only_adds = |(after, own): (&Polynomial, &Monomial)| {
            after.coefficient(own).is_true() && after.0.keys().all(|term| term == own || term.is_empty())
        };
        let is_linear =
            |(term, factor): (&Monomial, &Expr)| term.is_empty() || (term.len() == 1 && factor.as_integer().is_some());
        self.after.iter().all(|after| after.iter().zip(&self.monomials).all(only_adds))
            && self.sums.iter().all(|(sum, _)| sum.0.iter().all(is_linear))
    }
}

fn add_monomials(known: &mut Vec<Monomial>, polynomial: &Polynomial) {
    for monomial in polynomial.0.keys() {
        if !known.contains(monomial) {
            known.push(monomial.clone());
        }
    }
}

/// A weight times a coefficient, if that can neither fail nor overflow.
fn weighed(weight: &Expr, coefficient: &Expr, ranges: &Ranges) -> Option<Expr> {
    let room = if weight.ty == Type::Fraction { 1 << 24 } else { 1 << 62 };
    let largest = u128::from(ranges.of(coefficient).magnitude()) * u128::from(ranges.of(weight).magnitude());
    let fits = coefficient.is_true() || (largest < room && !ranges.can_fail(coefficient));
    fits.then(|| weight.clone().times(coefficient.clone()))
}

fn divided(sum: Expr, over: i64) -> Expr {
    let span = sum.span;
    if over == 1 { sum } else { Expr::arithmetic(Arithmetic::Divide, sum, Expr::integer(over), span) }
}
