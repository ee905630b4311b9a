//! Finds the rules that may fail, and writes one expression that fails wherever they do.
//!
//! The walk evaluates rules in any order and in any state, and drops what fails. A check keeps the language's order, so
//! the walk can decline where a path really may meet an error.

use super::transition::Transition;
use crate::engine::scan::formula::{Set, apply, coordinate, difference, is_affine, is_moderate, reads};
use crate::expr::{Arithmetic, Comparison, Expr, FAULT, Interval, Linear, Op, Ranges, Reads};

/// Follows the rules of one move, or of one state, in the order in which they are evaluated.
pub(super) struct Checker<'a> {
    transition: Option<&'a Transition>,
    /// These hold after the rules so far; `None` once no path gets further.
    ranges: Option<Ranges>,
    /// The box, once the move is known to land in it.
    landed: &'a [Interval],
    /// Each rule as a condition, and whether it may fail.
    steps: Vec<(Expr, bool)>,
}

impl<'a> Checker<'a> {
    pub fn new(transition: Option<&'a Transition>, ranges: &Ranges) -> Self {
        Self {
            transition,
            ranges: Some(transition.map_or_else(|| ranges.clone(), |it| it.looping(ranges))),
            landed: &[],
            steps: Vec::new(),
        }
    }

    /// A condition that drops the path unless it holds.
    pub fn guard(&mut self, guard: &Expr) {
        for part in guard.conjuncts() {
            self.steps.push((part.clone(), self.may_fail(part)));
            self.assume(part);
        }
    }

    /// A condition whose parts are known to have values.
    pub fn given(&mut self, condition: &Expr) {
        self.steps.push((condition.clone(), false));
        self.assume(condition);
    }

    fn assume(&mut self, condition: &Expr) {
        self.ranges = self.ranges.as_ref().and_then(|ranges| ranges.assuming(condition));
    }

    pub fn land_in(&mut self, sides: &'a [Interval]) {
        self.landed = sides;
    }

    /// An integer that is worked out.
    pub fn value(&mut self, value: &Expr) {
        let Some(ranges) = self.ranges.as_ref().filter(|_| self.may_fail(value)) else { return };
        // The terms of a sum read fewer coordinates than the whole, so they are checked in fewer states.
        let terms = Linear::of(value).terms.into_iter().map(|(term, _)| term).filter(|term| self.may_fail(term));
        let terms = if is_moderate(value, ranges) { terms.collect() } else { Vec::new() };
        for part in if terms.is_empty() { vec![value.clone()] } else { terms } {
            // The walk takes the least integer for a failure however it came about, so the check must fail on it too.
            let is_sound = part.compare(Comparison::GreaterOrEqual, Expr::integer(FAULT + 1));
            self.steps.push((over(is_sound).compare(Comparison::Equal, Expr::integer(0)), true));
        }
    }

    pub fn divisor(&mut self, divisor: &Expr) {
        if !divisor.is_true() {
            self.value(divisor);
            self.value(&over(divisor.clone()));
        }
    }

    /// The coordinates and variables that the doubtful rules so far read.
    pub fn doubts(&self) -> Set {
        self.steps.iter().filter(|(_, fails)| *fails).fold(0, |set, (step, _)| set | reads(step))
    }

    /// The check. It leaves out conditions that read more than the doubtful rules do, so it may fail too often.
    pub fn finish(self) -> Expr {
        let (doubts, needed) =
            (self.doubts(), self.steps.iter().rposition(|(_, fails)| *fails).map_or(0, |last| last + 1));
        Expr::all(self.steps.into_iter().take(needed).map(|(step, _)| step).filter(|step| reads(step) & !doubts == 0))
    }

    fn may_fail(&self, expr: &Expr) -> bool {
        let Some(mut ranges) = self.ranges.clone().filter(|_| expr.as_integer().is_none_or(|it| it == FAULT)) else {
            return false;
        };

        // Each linear form of a loop variable gets a name of its own, with closer bounds than its terms would give.
        let named = self.transition.map_or(expr.clone(), |transition| {
            expr.replace(Reads::REGISTERS, &mut |node| {
                (reads(node) & transition.variables() != 0 && is_affine(node) && is_moderate(node, &ranges))
                    .then_some(())?;
                let beside = |(to, side): (&Expr, &Interval)| {
                    Some(side.apply(Arithmetic::Add, Interval::point(difference(node, to).as_integer()?)).0)
                };
                let landings = transition.to.iter().zip(self.landed).filter_map(beside);
                ranges.registers.push(landings.fold(transition.bounds(node, &ranges), Interval::intersection));
                Some(coordinate(ranges.registers.len() - 1))
            })
        });

        ranges.can_fail(&named) || may_meet_the_least(&named, &ranges)
    }
}

/// It is 0, and fails where the divisor is.
fn over(divisor: Expr) -> Expr {
    apply(Arithmetic::FloorDivide, Expr::integer(0), divisor)
}

/// Whether a part of it may be the least integer, which lanes take for a failure.
pub(super) fn may_meet_the_least(expr: &Expr, ranges: &Ranges) -> bool {
    let mut meets = false;
    expr.walk(|node| {
        meets = meets || (node.ty.is_scalar() && !matches!(node.op, Op::Register(_)) && ranges.of(node).low == FAULT);
        !meets
    });
    meets
}
