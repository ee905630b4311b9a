//! Gives each track, path fact and list of waypoints its slots in a frame.

use std::ops::Range;

use super::rules::{Cost, Fact};
use crate::bind::rules::{common_root, each_expr};
use crate::bind::template::{Code, Compiler, HERE, Held, Loop, STEP};
use crate::check::model::Model;
use crate::check::rules::{FactKind, MoveRule, Rules};
use crate::expr::{Expr, MAX_AXES, Op, Type};
use crate::number::gcd;

#[derive(Default)]
pub(super) struct State {
    pub registers: Range<usize>,
    pub choices: Vec<Loop>,
    pub facts: Vec<Fact>,
    pub closed: Option<usize>,
    /// Each set of waypoints with its slot.
    pub mandatory: Vec<(usize, usize)>,
    pub mandatory_in_order: Vec<(usize, usize)>,
    pub cost: Option<Cost>,
    /// What a move does unless it `set`s the slot.
    updates: Vec<(usize, Code)>,
    /// The first slot of each fact that is read.
    slots: Vec<Option<usize>>,
}

impl State {
    /// `cost` is the sum that stays out of the state.
    pub fn new(model: &Model, rules: &Rules, cost: Option<Op>, compiler: &mut Compiler) -> Option<Self> {
        let (axes, read) = (model.axes.len(), all_but_visits(rules));
        let is_kept = |op: &Op| read.uses(op) && cost.as_ref() != Some(op);
        let mut state = Self::default();

        // The slots of a state follow each other, so they are all taken before any code is made.
        state.registers.start = compiler.new_slots(0);
        let steps = (is_kept(&Op::Steps) || !model.lengths.is_empty()).then(|| compiler.slot_of(Held::Steps, 1));
        for (index, fact) in rules.facts.iter().enumerate() {
            let width = is_kept(&Op::Fact(index)).then(|| width_of(&fact.kind, axes));
            state.slots.push(width.map(|width| compiler.slot_of(Held::Fact(index), width)));
        }
        let waypoints: Vec<_> =
            model.waypoints.iter().map(|it| compiler.new_slots(if it.ordered { 1 } else { 2 })).collect();
        let trail = rules.no_revisits.map(|_| compiler.new_slots(2));
        state.closed = rules.closed.map(|_| compiler.new_slots(axes));
        state.registers.end = compiler.new_slots(0);

        state.updates.extend(steps.map(|slot| (slot, added(slot, Code::Constant(1)))));
        for (index, fact) in rules.facts.iter().enumerate() {
            if let Some(slot) = state.slots[index] {
                state.add_fact(index, slot, &fact.kind, axes, compiler)?;
            }
        }
        state.facts.extend(trail.map(|slot| visits(slot, Code::Constant(1), axes, true)));
        state.facts.extend(state.closed.into_iter().flat_map(|slot| origin(slot, axes)));

        for (waypoints, slot) in model.waypoints.iter().zip(waypoints) {
            let (set, mandatory) = (waypoints.cells, waypoints.mandatory);
            if waypoints.ordered {
                (!compiler.has_tests(set)).then(|| state.facts.push(Fact::InOrder { slot, set, mandatory }))?;
                state.mandatory_in_order.extend(mandatory.then_some((set, slot)));
            } else {
                let test = compiler.is_in_set(set, &Expr::coordinates_of(Op::Here, axes))?;
                state.facts.push(visits(slot, test, axes, false));
                state.mandatory.extend(mandatory.then_some((set, slot)));
            }
        }
        state.cost = cost.map_or(Some(None), |sum| new_cost(&sum, rules, compiler).map(Some))?;
        Some(state)
    }

    fn add_fact(
        &mut self,
        index: usize,
        slot: usize,
        kind: &FactKind,
        axes: usize,
        compiler: &mut Compiler,
    ) -> Option<()> {
        match kind {
            FactKind::Track { first, is_choice, then } => {
                if *is_choice {
                    self.choices.push(compiler.loop_over(first, Some(Held::Fact(index)))?.0);
                } else {
                    self.facts.extend((slot..).zip(compiler.scalars(first)?).map(|(slot, it)| Fact::First(slot, it)));
                }
                if let Some(then) = then {
                    self.updates.extend((slot..).zip(compiler.scalars(then)?));
                }
            }
            FactKind::Origin => self.facts.extend(origin(slot, axes)),
            FactKind::Last => self.updates.extend((0..axes).map(|axis| (slot + axis, Code::Slot(STEP + axis)))),
            FactKind::Turns => self.updates.extend(turns(slot, axes)),
            FactKind::Visited(test) => self.facts.push(visits(slot, compiler.scalar(test)?, axes, false)),
            FactKind::PathSum(term) => {
                self.facts.extend((slot..).zip(compiler.scalars(term)?).map(|(slot, it)| Fact::Sum(slot, it)));
            }
            FactKind::MoveSum(term) => {
                self.updates.extend((slot..).zip(compiler.scalars(term)?).map(|(slot, it)| (slot, added(slot, it))));
            }
            FactKind::PathMin(term) => self.facts.push(Fact::Least(slot, compiler.scalar(term)?)),
            FactKind::PathMax(term) => self.facts.push(Fact::Most(slot, compiler.scalar(term)?)),
            FactKind::PathDistinct(term) => {
                let (test, value) = (Code::Constant(1), compiler.scalars(term).filter(|it| it.len() <= MAX_AXES)?);
                self.facts.push(Fact::Different { slot, test, value, is_cell: false, must_be_new: false });
            }
            FactKind::Occurrences(_) | FactKind::PathList { .. } | FactKind::MoveList { .. } => return None,
        }
        Some(())
    }

    /// What this move does to the registers before it lands.
    pub fn updates(&self, rule: &MoveRule, compiler: &mut Compiler) -> Option<Vec<(usize, Code)>> {
        let mut updates = self.updates.clone();
        for (track, value) in &rule.sets {
            for (slot, part) in (self.slots[*track]?..).zip(compiler.scalars(value)?) {
                updates.retain(|(other, _)| *other != slot);
                updates.push((slot, part));
            }
        }
        Some(updates)
    }
}

/// One node over the rules' expressions, and over each of their facts but the `visited`s, which may have been replaced.
fn all_but_visits(rules: &Rules) -> Expr {
    let is_kept = |fact: &usize| !matches!(rules.facts[*fact].kind, FactKind::Visited(_));
    let mut roots: Vec<_> = (0..rules.facts.len()).filter(is_kept).map(|fact| Expr::leaf(Op::Fact(fact))).collect();
    let _never_fails = each_expr(&mut rules.clone(), &mut |expr| {
        roots.push(expr.clone());
        Ok(())
    });
    common_root(roots)
}

/// How many slots a fact takes. Its value is in the first ones.
fn width_of(kind: &FactKind, axes: usize) -> usize {
    let of = |ty: &Type| ty.width().unwrap_or(1);
    match kind {
        FactKind::Track { first, is_choice: true, .. } => of(&first.ty.element()),
        FactKind::Track { first: value, .. } | FactKind::PathSum(value) | FactKind::MoveSum(value) => of(&value.ty),
        FactKind::Origin | FactKind::Last => axes,
        FactKind::Turns => 2 + axes,
        FactKind::Visited(_) | FactKind::PathDistinct(_) => 2,
        _ => 1,
    }
}

fn new_cost(sum: &Op, rules: &Rules, compiler: &mut Compiler) -> Option<Cost> {
    let (zero, maximize) = (Code::Constant(0), rules.objective.as_ref()?.maximize);
    let (held, of_cell, of_move) = match *sum {
        Op::Fact(fact) => match &rules.facts[fact].kind {
            FactKind::PathSum(term) => (Held::Fact(fact), compiler.scalar(term)?, zero),
            FactKind::MoveSum(term) => (Held::Fact(fact), zero, compiler.scalar(term)?),
            _ => return None,
        },
        _ => (Held::Steps, zero, Code::Constant(1)),
    };
    Some(Cost { slot: compiler.slot_of(held, 1), of_cell, of_move, maximize })
}

fn added(slot: usize, term: Code) -> Code {
    Code::new(move |frame| term.of(frame).checked_add(frame.slots[slot]).unwrap_or_else(|| frame.give_up()))
}

fn origin(slot: usize, axes: usize) -> impl Iterator<Item = Fact> {
    (0..axes).map(move |axis| Fact::First(slot + axis, Code::Slot(HERE + axis)))
}

fn visits(slot: usize, test: Code, axes: usize, must_be_new: bool) -> Fact {
    Fact::Different { slot, test, value: (HERE..HERE + axes).map(Code::Slot).collect(), is_cell: true, must_be_new }
}

/// The slots hold the turns, whether a move has been made, and its direction.
fn turns(slot: usize, axes: usize) -> Vec<(usize, Code)> {
    let direction = move |axis: usize, slots: &[i64]| {
        let step = &slots[STEP..STEP + axes];
        match step.iter().all(|part| part.unsigned_abs() <= 1) {
            true => step[axis],
            false => {
                let length = step.iter().fold(0, |all, part| gcd(all, part.unsigned_abs()));
                (i128::from(step[axis]) / i128::from(length)) as i64
            }
        }
    };
    let count = Code::new(move |frame| {
        let slots = &frame.slots;
        slots[slot]
            + (slots[slot + 1] & i64::from((0..axes).any(|axis| direction(axis, slots) != slots[slot + 2 + axis])))
    });
    let directions = (0..axes).map(|axis| (slot + 2 + axis, Code::new(move |frame| direction(axis, &frame.slots))));
    [(slot, count), (slot + 1, Code::Constant(1))].into_iter().chain(directions).collect()
}
