//! A plan while it is being rewritten, and the housekeeping between passes.

use dashu_ratio::RBig;

use super::{Length, Plan, Planned, Reason, Register};
use crate::diagnostic::Span;
use crate::expr::{Cell, Expr, Folder, Interval, Op, Ranges, Reads};
use crate::host::Budget;

/// The `most` of a draft's length that has no upper end. A draft always has a length, until the clock is settled.
pub(super) const NO_BOUND: i64 = i64::MAX;

pub(super) struct Draft<'a> {
    pub plan: Plan,
    pub folder: Folder,
    pub budget: &'a Budget,
    /// Mandatory cells that the plan does not enforce, in the order of the walk.
    pub stations: Vec<Cell>,
    pub keys_wanted: Option<Interval>,
    pub sum_scales: Vec<RBig>,
    pub best_divisors: Vec<i64>,
}

impl Draft<'_> {
    pub fn into_planned(self) -> Planned {
        Planned { legs: vec![self.plan], sum_scales: self.sum_scales, best_divisors: self.best_divisors }
    }

    pub fn applies(&self, pass: &str) -> bool {
        self.plan.allows(pass)
    }

    pub fn note(&mut self, pass: &'static str, text: String) {
        if !self.plan.reasons.iter().any(|reason| reason.text == text) {
            self.plan.reasons.push(Reason { pass, text });
        }
    }

    pub fn length(&self) -> Length {
        self.plan.length.unwrap_or(Length { least: 0, most: NO_BOUND, span: Span::default() })
    }

    /// Simplifies every expression under the ranges known where it is evaluated.
    pub fn tidy(&mut self) {
        let Self { plan, folder, .. } = self;
        if plan.is_hopeless() {
            return;
        }
        let mut moves = std::mem::take(&mut plan.moves);
        moves.retain_mut(|rule| {
            let before = plan.ranges_before(rule);
            for expr in
                rule.loops.iter_mut().map(|(_, list)| list).chain([&mut rule.early_guard]).chain(&mut rule.offset)
            {
                *expr = folder.simplify(expr, &before);
            }
            let Some(landing) = plan.ranges_on_landing(rule) else {
                // A move that is never made stays only for the errors that it can meet.
                let mut evaluated =
                    rule.loops.iter().map(|(_, list)| list).chain([&rule.early_guard]).chain(&rule.offset);
                return evaluated.any(|expr| before.can_fail(expr));
            };
            for expr in
                [&mut rule.late_guard, &mut rule.weight].into_iter().chain(&mut rule.updates).chain(&mut rule.costs)
            {
                *expr = folder.simplify(expr, &landing);
            }
            let refused = rule.late_guard.is_false() || (rule.late_guard.is_true() && rule.weight.is_false());
            !(refused && rule.fixed_offset().is_some() && !before.can_fail(&rule.early_guard))
        });
        plan.moves = moves;

        let (anywhere, at_start, at_end) = (plan.ranges(), plan.ranges().at(&plan.starts), plan.ranges_at_end());
        plan.keep = folder.simplify(&plan.keep, &plan.ranges_on_arrival());
        for test in [&mut plan.blocked, &mut plan.start, &mut plan.end] {
            *test = folder.simplify(test, &anywhere);
        }
        let firsts = plan.registers.iter_mut().map(|register| &mut register.first);
        for expr in firsts.chain([&mut plan.start_weight]).chain(&mut plan.start_costs) {
            *expr = folder.simplify(expr, &at_start);
        }
        let goal = &mut plan.goal;
        for expr in
            [&mut plan.require].into_iter().chain(&mut goal.key).chain(&mut goal.sums).chain(&mut goal.objective)
        {
            *expr = folder.simplify(expr, &at_end);
        }
    }

    /// Drops the registers that neither a rule nor the goal depends on.
    pub fn drop_unused_registers(&mut self) {
        let plan = &mut self.plan;
        let mut live = vec![false; plan.registers.len()];
        let mut waiting: Vec<&Expr> = plan.rules().chain(plan.goal.exprs()).collect();
        // One that has a single value is read as that constant, but stays for the errors that its updates can meet.
        for register in (0..live.len()).filter(|register| plan.registers[*register].range.size() == 1) {
            let fails = |rule| plan.ranges_on(rule).is_some_and(|ranges| ranges.can_fail(&rule.updates[register]));
            if plan.moves.iter().any(fails) {
                live[register] = true;
                waiting.extend(plan.moves.iter().map(|rule| &rule.updates[register]));
            }
        }
        while let Some(expr) = waiting.pop() {
            expr.walk(|part| {
                if let Op::Register(register) = part.op
                    && !std::mem::replace(&mut live[register], true)
                {
                    waiting.extend(plan.moves.iter().map(|rule| &rule.updates[register]));
                }
                part.reads.contains(Reads::REGISTERS)
            });
        }
        if !live.contains(&false) {
            return;
        }
        let renumbered: Vec<usize> =
            live.iter().scan(0, |next, kept| Some(std::mem::replace(next, *next + usize::from(*kept)))).collect();
        keep_only(&mut plan.registers, &live);
        plan.moves.iter_mut().for_each(|rule| keep_only(&mut rule.updates, &live));
        plan.substitute(|leaf| match leaf.op {
            Op::Register(old) => Some(Expr::new(Op::Register(renumbered[old]), Vec::new(), leaf.ty.clone(), leaf.span)),
            _ => None,
        });
    }
}

fn keep_only<T>(items: &mut Vec<T>, live: &[bool]) {
    let mut live = live.iter();
    items.retain(|_| live.next() == Some(&true));
}

impl Plan {
    /// Replaces registers, facts or `steps` wherever they are read.
    pub(super) fn substitute(&mut self, mut replacement: impl FnMut(&Expr) -> Option<Expr>) {
        self.rewrite(|expr| expr.replace(Reads::PATH, &mut replacement));
    }

    /// Adds a register that no move changes yet, and gives its number.
    pub(super) fn add_register(&mut self, name: impl Into<String>, first: Expr, range: Interval, span: Span) -> usize {
        let register = self.registers.len();
        self.registers.push(Register { name: name.into(), first, range, span });
        self.moves.iter_mut().for_each(|rule| rule.updates.push(Expr::leaf(Op::Register(register))));
        register
    }

    /// Gives a register the same update on every move.
    pub(super) fn set_update(&mut self, register: usize, update: &Expr) {
        self.moves.iter_mut().for_each(|rule| rule.updates[register] = update.clone());
    }

    /// Where `keep` is evaluated: registers may have any value that a start or a move gives them.
    pub fn ranges_on_arrival(&self) -> Ranges {
        let mut ranges = self.ranges();
        if self.keep.reads.contains(Reads::REGISTERS) {
            ranges.registers = self.arriving_registers();
        }
        ranges
    }

    pub(super) fn arriving_registers(&self) -> Vec<Interval> {
        let at_start = self.ranges().at(&self.starts);
        let mut values: Vec<_> = self.registers.iter().map(|register| at_start.of(&register.first)).collect();
        for (rule, ranges) in self.moves.iter().filter_map(|rule| Some((rule, self.ranges_on(rule)?))) {
            values.iter_mut().zip(&rule.updates).for_each(|(range, update)| *range = range.hull(ranges.of(update)));
        }
        values
    }

    /// The conditions that are among the guards of every move.
    pub(super) fn common_guards(&self) -> Vec<Expr> {
        let mut guards =
            self.moves.iter().map(|rule| [rule.early_guard.conjuncts(), rule.late_guard.conjuncts()].concat());
        let mut common = guards.next().unwrap_or_default();
        guards.for_each(|own| common.retain(|guard| own.contains(guard)));
        common
    }

    /// Whether a rule, or the update of another register, reads this one.
    pub(super) fn walk_reads(&self, register: usize) -> bool {
        self.walk_exprs_beside(register).any(|expr| expr.uses(&Op::Register(register)))
    }

    /// The rules, and the updates of every other register.
    pub(super) fn walk_exprs_beside(&self, register: usize) -> impl Iterator<Item = &Expr> {
        let updates = self.moves.iter().flat_map(|rule| rule.updates.iter().enumerate());
        self.rules().chain(updates.filter(move |(other, _)| *other != register).map(|(_, update)| update))
    }
}
