//! Plans with fewer states, whose best paths say something of a plan's own.

use super::passes::{BOTTLENECK, DOMINANCE, RELAXED};
use super::{Move, Order, Plan, Reason};
use crate::expr::{Comparison, Expr, Function, Interval, Op, Reads};

/// A bottleneck with fewer values than this is cheaper to carry in the state than to find first.
const FEWEST_BOTTLENECKS: u128 = 4;

/// A plan without some registers, and without the rules that read them. It has every path of the whole plan, with the
/// same key and value of the objective. It only counts.
pub(crate) struct Relaxed {
    pub plan: Plan,
    /// Where each integer of its states stands in those of the whole plan.
    pub slots: Vec<usize>,
    pub reason: Reason,
}

impl Plan {
    /// The relaxed plans that keep the objective, those with the fewest states first. The plan must have no history.
    pub fn relaxations(&self) -> Vec<Relaxed> {
        if !self.ranks_paths() || !self.allows(RELAXED) {
            return Vec::new();
        }

        // The register with the most values goes first, and then each next one too.
        let (mut dropped, mut found) = (vec![false; self.registers.len()], Vec::new());
        let mut left: Vec<_> = (0..dropped.len()).collect();
        while let Some(place) = (0..left.len()).max_by_key(|place| self.registers[left[*place]].range.size()) {
            let mut more = dropped.clone();
            if !std::mem::replace(&mut more[left.swap_remove(place)], true)
                && let Some(relaxed) = self.without(&mut more)
            {
                dropped = more;
                found.extend((!relaxed.plan.holds_sets()).then_some(relaxed));
            }
        }
        found.reverse();
        found
    }

    /// The relaxed plan whose state is the cell alone, if this one has more. It has no `length` either.
    pub fn bare(&self) -> Option<Relaxed> {
        // A best path seldom has just the one length that is asked for.
        let has_slack = self.length.is_none_or(|length| length.least < length.most);
        let has_more = !self.registers.is_empty() || self.length.is_some();
        (has_more && has_slack && !self.is_family && self.choices.is_empty() && self.allows(RELAXED)).then_some(())?;
        let mut relaxed = self.without(&mut vec![true; self.registers.len()])?;

        let plan = &mut relaxed.plan;
        (!plan.exprs().any(|expr| expr.reads.contains(Reads::STEPS))).then_some(())?;
        // The rules that are gone may have given the order, and its bound on the moves.
        (plan.length, plan.longest, plan.order) = (None, None, Order::Cyclic);
        relaxed.reason.text = "a best path is found by the cells alone, and it obeys the other rules too".into();
        Some(relaxed)
    }

    /// The plan without these registers and those that depend on them, if only conditions and sums read them.
    pub fn without(&self, dropped: &mut [bool]) -> Option<Relaxed> {
        let follows = |register: usize, dropped: &[bool]| {
            !dropped[register] && self.moves.iter().any(|rule| reads_any(&rule.updates[register], dropped))
        };
        while let Some(register) = (0..dropped.len()).find(|register| follows(*register, dropped)) {
            dropped[register] = true;
        }

        let mut plan = self.clone();
        let guards = plan.moves.iter_mut().flat_map(|rule| [&mut rule.early_guard, &mut rule.late_guard]);
        for rule in guards.chain([&mut plan.keep, &mut plan.require]) {
            *rule = Expr::all(rule.conjuncts().iter().filter(|part| !reads_any(part, dropped)).cloned());
        }
        (plan.goal.sums, plan.goal.dominant) = (vec![Expr::integer(1)], None);
        if plan.rules().chain(plan.goal.exprs()).any(|expr| reads_any(expr, dropped)) {
            return None;
        }

        let kept: Vec<_> = dropped.iter().map(|dropped| !dropped).collect();
        plan.retain_registers(&kept);
        let first = self.axes() + 1;
        let slots = (0..self.state_width()).filter(|slot| *slot < first || kept[slot - first]).collect();
        let names = self.registers.iter().zip(&kept).filter(|(_, kept)| !**kept).map(|(it, _)| it.name.as_str());
        let names = names.collect::<Vec<_>>().join(", ");
        let text = format!("the best paths are found without {names}, and only they are then followed in full");
        Some(Relaxed { plan, slots, reason: Reason { pass: RELAXED, text } })
    }

    /// The plan that asks only for the first part of the objective, if that is the worst of some value along the path
    /// and more is asked than it.
    pub fn bottleneck_alone(&self) -> Option<Self> {
        let (register, lowest) = (self.bottleneck()?, !self.goal.maximize);
        let mut plan = self.with_costs_cut_to(0);
        plan.goal.objective.truncate(1);
        plan = plan.observing(Vec::new());
        let Op::Register(renumbered) = plan.goal.objective[0].op else { return None };
        plan.goal.dominant = Some((renumbered, lowest));

        let name = &self.registers[register].name;
        let text = format!("the best value of {name} is found first, and then bounds every move");
        plan.reasons.push(Reason { pass: BOTTLENECK, text });
        Some(plan)
    }

    /// The plan with the same tally, once its bottleneck's `best` value is known.
    pub fn with_bottleneck_at(&self, best: i64) -> Option<Self> {
        let (register, mut plan) = (self.bottleneck()?, self.clone());
        let (worse, within) = match self.goal.maximize {
            true => (Function::Min, Comparison::GreaterOrEqual),
            false => (Function::Max, Comparison::LessOrEqual),
        };

        // Every best path gets there in the end, so it may as well begin there.
        let own = &mut plan.registers[register];
        own.first = Expr::call(worse, vec![own.first.clone(), Expr::integer(best)]);
        own.range = Interval::point(best);
        let kept = Expr::leaf(Op::Register(register)).compare(within, Expr::integer(best));
        plan.keep = Expr::all([kept, plan.keep]);
        plan.goal.objective[0] = Expr::integer(best);
        Some(plan)
    }

    fn bottleneck(&self) -> Option<usize> {
        let (goal, first) = (&self.goal, self.goal.objective.first()?);
        let Op::Register(register) = first.op else { return None };
        let worse = Op::Call(if goal.maximize { Function::Min } else { Function::Max });
        let keeps_the_worst = |rule: &Move| {
            let (update, args) = (&rule.updates[register], &rule.updates[register].args);
            let is_plain = |arg: &Expr| arg == first || !arg.uses(&first.op);
            update == first || (update.op == worse && args.contains(first) && args.iter().all(is_plain))
        };
        let mut costs = self.moves.iter().filter_map(|rule| rule.costs.first()).chain(self.start_costs.first());

        let suits = (goal.objective.len() > 1 || !goal.sums.is_empty())
            && goal.key.is_none()
            && goal.dominant.is_none()
            && self.registers[register].range.size() >= FEWEST_BOTTLENECKS
            && self.allows(BOTTLENECK)
            && self.allows(DOMINANCE)
            && costs.all(|cost| cost.as_integer() == Some(0))
            && !self.walk_reads(register)
            && self.moves.iter().all(keeps_the_worst);
        suits.then_some(register)
    }
}

fn reads_any(expr: &Expr, registers: &[bool]) -> bool {
    let mut found = false;
    expr.walk(|part| {
        found |= matches!(part.op, Op::Register(register) if registers[register]);
        !found && part.reads.contains(Reads::REGISTERS)
    });
    found
}
