//! A family as one path: the walkers go one after another, and a last axis of the grid says whose turn it is.
//!
//! A **handover** is the move from one walker's last cell to the next one's first. It applies the rules of the end,
//! adds the walker's part to what is observed, and gives every register its first value again. This holds for any
//! rules, but under `no meetings` the state has all the cells used so far, so the solver looks for a quicker way first.

mod key_sums;
mod routes;

use std::sync::Arc;

use dashu_ratio::RBig;

use super::draft::Draft;
use super::history::{set_has, set_with};
use super::lower::only_cell;
use super::{Move, Order, Plan};
use crate::bind::puzzle::{Route, Walkers};
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::expr::{Arithmetic, Axis, CellSet, Comparison, Expr, Function, Interval, MAX_AXES, Op, Region, Type};
use crate::host::Meter;
use crate::number::long::fraction;
pub(super) use key_sums::with_key_sums;
use routes::among;

/// Turns the plan of any one walker into that of the whole family. If it has sums, the first must be the count.
pub(super) fn join(draft: &mut Draft<'_>, walkers: &Walkers) -> Fallible<()> {
    if walkers.meet_on_a_terminal() || walkers.routes.is_empty() || draft.plan.is_hopeless() {
        draft.plan.require = Expr::truth(false);
        return Ok(());
    }
    if draft.plan.axes() == MAX_AXES {
        return Err(Diagnostic::new(Code::States, "walkers can be followed one after another on seven axes at most")
            .at(walkers.span, "these walk on eight")
            .help("hold one axis in a `track`"));
    }
    draft.meter.spend(draft.pass_work().saturating_mul(walkers.routes.len() as u64))?;
    scale_for_family(&mut draft.sum_scales, walkers, &mut draft.meter)?;

    let single = draft.plan.with_history_in_registers().with_steps_in_a_register();
    let mut family = Family { plan: with_walker_axis(&single, walkers), handovers: Vec::new(), span: walkers.span };
    for (walker, pair) in (1..).zip(walkers.routes.windows(2)) {
        family.handovers.push(handover(&single, walker, &pair[0], &pair[1], walkers.span));
    }
    if walkers.must_avoid_each_other() {
        family.forbid_meetings(walkers);
    }
    family.require_key_sums(walkers);
    family.add_up_the_goal(walkers.routes.len() as i64);
    // A path is listed before those that extend it.
    family.plan.moves.splice(..0, family.handovers);
    draft.plan = family.plan;
    Ok(())
}

/// Turns the scales of one walker's sums into the family's: each further walker brings that of the count.
pub(crate) fn scale_for_family(scales: &mut [RBig], walkers: &Walkers, meter: &mut Meter) -> Fallible<()> {
    let Some(of_count) = scales.first().filter(|scale| !scale.is_one()).cloned() else { return Ok(()) };
    for scale in scales {
        for _ in 1..walkers.routes.len() {
            *scale = fraction::multiply(scale, &of_count, meter)?;
        }
    }
    Ok(())
}

/// A cell of the grid, as the walker with this number from 1 stands on it.
fn numbered(cell: &[i64], walker: i64) -> Vec<i64> {
    [cell, &[walker]].concat()
}

/// The same walk on one copy of the grid for each walker, from the first one's start to the last one's end.
fn with_walker_axis(single: &Plan, walkers: &Walkers) -> Plan {
    let (mut plan, Walkers { routes, span, .. }) = (single.clone(), walkers);
    let last = routes.len() as i64;
    let axis =
        Axis { name: "walker".into(), low: Some(1), high: Some(last), wrapping: false, going: None, span: *span };
    Arc::make_mut(&mut plan.grid).axes.push(axis);

    let between =
        |region: &Region, low, high| Region { low: numbered(&region.low, low), high: numbered(&region.high, high) };
    plan.region = between(&single.region, 1, last);
    plan.starts = between(&single.starts.intersection(&Region::point(&routes[0].from)), 1, 1);
    plan.ends = between(&single.ends.intersection(&Region::point(&routes[routes.len() - 1].to)), last, last);
    plan.start = only_cell(&numbered(&routes[0].from, 1));
    plan.end = Expr::all([only_cell(&numbered(&routes[routes.len() - 1].to, last)), plan.end]);

    plan.moves.iter_mut().for_each(|rule| rule.offset.push(Expr::integer(0)));
    plan.barred = single.barred.as_ref().map(|edges| {
        let mut copies = CellSet::new(2 * (single.axes() + 1), 0);
        for (a, b) in edges.points().map(|edge| edge.split_at(single.axes())) {
            (1..=last).for_each(|walker| _ = copies.insert(&[numbered(a, walker), numbered(b, walker)].concat()));
        }
        Arc::new(copies)
    });

    plan.longest =
        single.longest.and_then(|longest| (longest + 1).checked_mul(last as u64)).filter(|most| *most < 1 << 62);
    (plan.order, plan.is_family) = (Order::Cyclic, true);
    plan.goal.dominant = None;
    plan
}

/// The move that ends the path of the walker with this number, and begins that of the next.
fn handover(single: &Plan, walker: i64, own: &Route, next: &Route, span: Span) -> Move {
    let start: Vec<_> = next.from.iter().copied().map(Expr::integer).collect();
    let on_start = |value: &Expr| value.on_cell(&start);
    let within_boxes = Expr::truth(single.ends.contains(&own.to) && single.starts.contains(&next.from));
    let finishes = [within_boxes, only_cell(&numbered(&own.to, walker)), single.end.clone(), single.require.clone()];
    let distance = |(to, from): (&Expr, &i64)| match to.as_integer().and_then(|to| to.checked_sub(*from)) {
        Some(distance) => Expr::integer(distance),
        None => Expr::arithmetic(Arithmetic::Subtract, to.clone(), Expr::integer(*from), span),
    };

    Move {
        loops: single.choices.iter().map(|choice| (choice.variable, on_start(&choice.list))).collect(),
        early_guard: Expr::all(finishes),
        offset: start.iter().zip(&own.to).map(distance).chain([Expr::integer(1)]).collect(),
        slide: false,
        late_guard: Expr::truth(true),
        weight: single.goal.sums.first().cloned().unwrap_or(Expr::integer(1)),
        updates: single.registers.iter().map(|register| on_start(&register.first)).collect(),
        costs: single.start_costs.iter().map(on_start).collect(),
        span,
    }
}

/// The family's plan while it is built, with the handovers apart from the walkers' own moves.
struct Family {
    plan: Plan,
    handovers: Vec<Move>,
    span: Span,
}

impl Family {
    /// Adds a register that no move changes yet, and gives its number and how it is read.
    fn add_register(&mut self, name: &str, first: Expr, range: Interval) -> (usize, Expr) {
        let register = self.plan.add_register(name, first, range, self.span);
        let read = Expr::leaf(Op::Register(register));
        self.handovers.iter_mut().for_each(|rule| rule.updates.push(read.clone()));
        (register, read)
    }

    fn on_handover(&mut self, register: usize, update: &Expr) {
        self.handovers.iter_mut().for_each(|rule| rule.updates[register] = update.clone());
    }

    fn forbid_meetings(&mut self, walkers: &Walkers) {
        let (axes, any) = (self.plan.axes() - 1, Interval::new(0, i64::MAX));
        let [here, next] = [Op::Here, Op::Next].map(|cell| Expr::cell(Expr::coordinates_of(cell, axes), self.span));
        let (earlier, of_earlier) = self.add_register("the cells of the earlier walkers", Expr::integer(0), any);
        let (all, of_all) = self.add_register("the cells of all walkers so far", Expr::integer(0), any);

        // Nobody comes after the last walker, so its own cells need not be remembered.
        let last = Expr::integer(walkers.routes.len() as i64);
        let is_last = Expr::leaf(Op::Here(axes)).compare(Comparison::Equal, last);
        self.plan.set_update(all, &Expr::if_else(is_last, of_all.clone(), set_with(of_all.clone(), next)));
        self.on_handover(earlier, &of_all);

        let own =
            (1..).zip(&walkers.routes).flat_map(|(walker, route)| route.terminals().map(|at| numbered(at, walker)));
        let is_own_terminal = among(own.collect::<Vec<_>>().iter(), axes + 1);
        let is_free = Expr::all([walkers.terminal_test(axes).negated(), set_has(of_earlier, here).negated()]);
        self.plan.keep = Expr::all([Expr::any([is_own_terminal, is_free]), self.plan.keep.clone()]);
    }

    /// Takes the keys whose sums are given off the front of the plan's key, and makes a rule of each.
    fn require_key_sums(&mut self, walkers: &Walkers) {
        let Some(key) = self.plan.goal.key.take_if(|_| !walkers.key_sums.is_empty()) else { return };
        let mut parts = key.parts().into_iter();
        for ((_, sum), part) in walkers.key_sums.iter().zip(&mut parts) {
            let has_sum = self.carried("an outer key so far", part).compare(Comparison::Equal, Expr::integer(*sum));
            self.plan.require = Expr::all([self.plan.require.clone(), has_sum]);
        }
        self.plan.goal.key = parts.next();
    }

    /// Makes the key, the objective and the totals those of all the walkers together.
    fn add_up_the_goal(&mut self, walkers: i64) {
        self.plan.goal.key = self.plan.goal.key.take().map(|key| self.carried("the key so far", key));
        for part in std::mem::take(&mut self.plan.goal.objective) {
            let whole = match part.as_integer().and_then(|constant| constant.checked_mul(walkers)) {
                Some(constant) => Expr::integer(constant),
                None => self.carried("the objective so far", part),
            };
            self.plan.goal.objective.push(whole);
        }
        if self.plan.goal.sums.len() > 1 {
            self.mark_one_walker();
        }
    }

    /// The sum of `value` over the walkers so far and this one. A fraction is carried as its two integers.
    fn carried(&mut self, name: &str, value: Expr) -> Expr {
        let (above, sum) = self.add_register(name, Expr::integer(0), Interval::ALL);
        if value.ty != Type::Fraction {
            let sum = sum.plus(value);
            self.on_handover(above, &sum);
            return sum;
        }

        let (below, divisor) = self.add_register(name, Expr::integer(1), Interval::ALL);
        let sum = Expr::arithmetic(Arithmetic::Divide, sum, divisor, value.span).plus(value);
        self.on_handover(above, &Expr::call(Function::Numerator, vec![sum.clone()]));
        self.on_handover(below, &Expr::call(Function::Denominator, vec![sum.clone()]));
        sum
    }

    /// A total is the weight of the families with one walker marked, which weighs its own value too.
    fn mark_one_walker(&mut self) {
        let (sums, zero) = (self.plan.goal.sums.clone(), Expr::integer(0));
        let marks = Interval::new(0, sums.len() as i64 - 1);
        let (marker, read) = self.add_register("whether a walker is marked for `total`", zero.clone(), marks);
        let marker_is = |mark: i64| read.clone().compare(Comparison::Equal, Expr::integer(mark));

        let plain = self.handovers.clone();
        self.plan.goal.sums[0] = Expr::if_else(marker_is(0), sums[0].clone(), zero.clone());
        for (mark, total) in (0..).zip(&sums).skip(1) {
            let earlier = Expr::if_else(marker_is(mark), sums[0].clone(), zero.clone());
            self.plan.goal.sums[mark as usize] = Expr::if_else(marker_is(0), total.clone(), earlier);
            for rule in &plain {
                let early_guard = Expr::all([marker_is(0), rule.early_guard.clone()]);
                let mut marked = Move { early_guard, weight: total.clone(), ..rule.clone() };
                marked.updates[marker] = Expr::integer(mark);
                self.handovers.push(marked);
            }
        }
    }
}
