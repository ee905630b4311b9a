//! Running sums: a move of any distance becomes short moves, and a register that says "still on the way".
//!
//! Paths that pass over a cell are added up there, so a cell costs the same however far the moves go.

use std::borrow::Cow;

use super::Variant;
use crate::expr::{Comparison, Env, Expr, Folder, Interval, Linear, List, Op, Ranges, Reads, Value};
use crate::host::Budget;
use crate::plan::draft::MOVE_WORK;
use crate::plan::passes::RUNNING_SUMS;
use crate::plan::{Move, Order, Plan, Register};

/// A move by `unit` times any number from 1 to `most`, whose `rule` reads neither the distance nor the cell left.
struct LongMove {
    rule: Move,
    unit: Vec<i64>,
    /// The greatest number of units, or `None` if only the border ends it.
    most: Option<i64>,
}

impl Variant<'_> {
    /// Turns each move of many distances into a few moves of one distance each.
    pub fn use_running_sums(&mut self, budget: &Budget) {
        if self.allows(RUNNING_SUMS)
            && let Some(plan) = with_running_sums(self, budget)
        {
            self.plan = Cow::Owned(plan);
            self.note(RUNNING_SUMS, "long moves are added up as running sums, so their length costs little".into());
        }
    }
}

/// `None` if no move gains from it.
fn with_running_sums(plan: &Plan, budget: &Budget) -> Option<Plan> {
    let long = plan.moves.iter().any(|rule| rule.slide || !rule.loops.is_empty());
    if !long || !matches!(plan.order, Order::Rising(_)) || plan.grid.wraps() {
        return None;
    }
    // A part of a long move is no step, so an engine must not count it as one.
    let plan = &plan.with_steps_in_a_register();
    let (mut long_moves, mut meter) = (Vec::new(), budget.meter());
    for rule in &plan.moves {
        meter.spend(MOVE_WORK * (1 + rule.updates.len() as u64)).ok()?;
        long_moves.push(long_move(rule, plan, budget));
    }
    if long_moves.iter().all(Option::is_none) {
        return None;
    }

    let mut builder = PhaseBuilder { plan, moves: Vec::new(), phases: 0 };
    // Slides come first, so that the phases which a blocked cell ends are the lowest.
    let mut slides = 0;
    for slide in [true, false] {
        for long_move in long_moves.iter().flatten().filter(|long_move| long_move.rule.slide == slide) {
            builder.add(long_move);
        }
        slides = if slide { builder.phases } else { slides };
    }
    for (rule, _) in plan.moves.iter().zip(&long_moves).filter(|(_, long_move)| long_move.is_none()) {
        let early_guard = Expr::all([builder.phase_is(Comparison::Equal, 0), rule.early_guard.clone()]);
        let updates = rule.updates.iter().cloned().chain([Expr::integer(0)]).collect();
        builder.moves.push(Move { early_guard, updates, ..rule.clone() });
    }

    // Only a path that has landed is tested by `keep`, or counts.
    let mut new = plan.clone();
    let span = plan.moves[0].span;
    let (name, range) = ("the part of a long move".into(), Interval::new(0, builder.phases));
    new.registers.push(Register { name, first: Expr::integer(0), range, is_marker: false, span });
    new.require = Expr::all([builder.phase_is(Comparison::Equal, 0), plan.require.clone()]);
    let passing = builder.phase_is(Comparison::Greater, 0);
    new.keep = Expr::all(plan.keep.conjuncts().iter().map(|rule| Expr::any([passing.clone(), rule.clone()])));

    let jumps = builder.phases > slides;
    if jumps {
        // A jump passes over blocked cells, so each of the other moves tests for them itself.
        let open = plan.blocked.negated().on_cell(&Expr::coordinates_of(Op::Next, plan.axes()));
        for rule in &mut builder.moves {
            if rule.updates.last().and_then(Expr::as_integer).is_none_or(|phase| phase <= slides) {
                rule.late_guard = Expr::all([open.clone(), rule.late_guard.clone()]);
            }
        }
        new.start = Expr::all([plan.start.clone(), plan.blocked.negated()]);
        new.blocked = Expr::truth(false);
    }

    new.moves = builder.moves;

    // With jumps, no blocked cell is left to end a slide, and a part of a jump could be taken for a blocked edge.
    let sound = !jumps || (!new.has_slides() && plan.barred.is_none());
    sound.then_some(new)
}

/// Writes the short moves. The phase is a new register: 0 on a cell that the path stands on, and else the part of a
/// long move that it is in.
struct PhaseBuilder<'a> {
    plan: &'a Plan,
    moves: Vec<Move>,
    /// The highest phase so far.
    phases: i64,
}

impl PhaseBuilder<'_> {
    fn phase(&self) -> Expr {
        Expr::leaf(Op::Register(self.plan.registers.len()))
    }

    fn phase_is(&self, comparison: Comparison, phase: i64) -> Expr {
        self.phase().compare(comparison, Expr::integer(phase))
    }

    /// Adds the short moves that make up a long one.
    fn add(&mut self, long_move: &LongMove) {
        let first = self.phases + 1;
        let Some(most) = long_move.most else {
            self.phases += 1;
            return [0, first].into_iter().for_each(|from| self.go(long_move, from, 1, Some(first)));
        };
        if long_move.rule.slide {
            return self.add_short_slide(long_move, most);
        }

        // After phase `first + j - 1`, any distance from 1 to 2^j - 1 remains; its highest bit is the next move.
        let top = i64::from(most.ilog2());
        self.phases += top;
        let phase = |bits: i64| (bits > 0).then_some(first + bits - 1);
        for bits in 1..=top {
            (0..bits).for_each(|bit| self.go(long_move, first + bits - 1, 1 << bit, phase(bit)));
        }

        // Each bit of `most` stands for a block of that many distances.
        let mut covered = 0;
        for bit in (0..=top).filter(|bit| most >> bit & 1 == 1) {
            self.go(long_move, 0, covered + 1, phase(bit));
            covered += 1 << bit;
        }
    }

    /// A slide must look at every cell on its way, so its phases count them.
    fn add_short_slide(&mut self, long_move: &LongMove, most: i64) {
        let first = self.phases + 1;
        self.phases += most - 1;
        self.go(long_move, 0, 1, Some(first));
        self.go(long_move, first, 1, Some(first));
        let between = |last| {
            Expr::all([self.phase_is(Comparison::GreaterOrEqual, first), self.phase_is(Comparison::LessOrEqual, last)])
        };
        let (goes_on, lands, further) =
            (between(self.phases - 1), between(self.phases), self.phase().plus(Expr::integer(1)));
        if let [.., passing, landing] = &mut self.moves[..] {
            (passing.early_guard, landing.early_guard) = (goes_on, lands);
            passing.updates[self.plan.registers.len()] = further;
        }
    }

    /// Adds a move that lands after `times` units, and one that goes as far and enters the phase `onward`.
    fn go(&mut self, LongMove { rule, unit, .. }: &LongMove, from: i64, times: i64, onward: Option<i64>) {
        let leaves = if from == 0 { rule.early_guard.clone() } else { Expr::truth(true) };
        let mut landing = Move {
            early_guard: Expr::all([self.phase_is(Comparison::Equal, from), leaves]),
            offset: unit.iter().map(|part| Expr::integer(part * times)).collect(),
            slide: false,
            ..rule.clone()
        };
        self.moves.extend(onward.map(|phase| {
            let unchanged = (0..rule.updates.len()).map(|register| Expr::leaf(Op::Register(register)));
            Move {
                late_guard: Expr::truth(true),
                weight: Expr::integer(1),
                updates: unchanged.chain([Expr::integer(phase)]).collect(),
                costs: vec![Expr::integer(0); rule.costs.len()],
                ..landing.clone()
            }
        }));
        landing.updates.push(Expr::integer(0));
        self.moves.push(landing);
    }
}

/// The move as a long one, if what it does on landing is the same from any distance.
fn long_move(rule: &Move, plan: &Plan, budget: &Budget) -> Option<LongMove> {
    let mut ranges = plan.ranges();
    let (unit, mut most) =
        if rule.slide { (rule.fixed_offset()?, None) } else { range_of_distances(rule, plan, &ranges)? };
    if unit.iter().all(|part| *part == 0) || unit.iter().any(|part| part.unsigned_abs() > 1 << 20) {
        return None;
    }
    for (axis, &part) in unit.iter().enumerate() {
        let far = part.saturating_mul(plan.region.side(axis) as i64);
        ranges.step[axis] = Interval::new(part.min(far), part.max(far));
    }
    let (mut rule, mut folder) = (Move { loops: Vec::new(), offset: Vec::new(), ..rule.clone() }, Folder::new(budget));
    rule.rewrite(|expr| folder.simplify(expr, &ranges));

    // A guard on the distance alone becomes the limit of the slide.
    if rule.slide && rule.late_guard.reads.contains(Reads::STEP) {
        let tests = rule.late_guard.conjuncts().iter().cloned();
        let (of_distance, others): (Vec<_>, Vec<_>) = tests.partition(|test| test.reads == Reads::STEP);
        let sides = unit.iter().enumerate().filter(|(_, part)| **part != 0);
        let farthest = sides.map(|(axis, part)| plan.region.side(axis) as i64 / part.abs()).min()?;
        most = Some(longest_slide(&Expr::all(of_distance), &unit, farthest, budget)?).filter(|most| *most < farthest);
        // The other tests now come after the limit, which would hide their failing.
        rule.late_guard = Some(Expr::all(others)).filter(|others| !ranges.can_fail(others))?;
    }

    let reads = rule.landing_exprs();
    let alike = (Reads::NEXT | Reads::REGISTERS).contains(reads.map(|expr| expr.reads).collect());
    (alike && !rule.early_guard.reads.contains(Reads::VARIABLE)).then_some(LongMove { rule, unit, most })
}

/// The number of units, if it is at least 2, up to which `test` holds of the step and beyond which it does not.
fn longest_slide(test: &Expr, unit: &[i64], farthest: i64, budget: &Budget) -> Option<i64> {
    let (mut env, mut most) = (Env::new(budget), 0);
    for times in 1..=Some(farthest).filter(|farthest| *farthest <= 1 << 16)? {
        env.step.iter_mut().zip(unit).for_each(|(step, part)| *step = part * times);
        env.tick(test.size).ok()?;
        if env.holds(test).ok()? {
            most = (most + 1 == times).then_some(times)?;
        }
    }
    (most >= 2).then_some(most)
}

/// The unit and the greatest multiple of a move like `right * k for k in 1..K`.
fn range_of_distances(rule: &Move, plan: &Plan, ranges: &Ranges) -> Option<(Vec<i64>, Option<i64>)> {
    let [(variable, list)] = &rule.loops[..] else { return None };
    let factor = |part: &Expr| match Linear::of(part) {
        Linear { constant: 0, terms } if terms.is_empty() => Some(0),
        Linear { constant: 0, terms } if terms.len() == 1 && terms[0].0.op == Op::Variable(*variable) => {
            Some(terms[0].1)
        }
        _ => None,
    };
    let unit = rule.offset.iter().map(factor).collect::<Option<Vec<i64>>>()?;
    let last = match &list.op {
        Op::Range if list.args[0].as_integer() == Some(1) && !ranges.can_fail(list) => list.args[1].clone(),
        Op::Constant(Value::List(values)) => match &**values {
            List::Box(range) if range.low == [1] => Expr::integer(range.high[0]),
            _ => return None,
        },
        _ => return None,
    };

    let mut looping = ranges.clone();
    looping.variables.push((*variable, ranges.of(list)));
    if rule.offset.iter().any(|part| looping.can_fail(part)) {
        return None;
    }

    // It reaches the border if, along some axis, one more unit than it allows always leaves the region.
    let to_the_border = unit.iter().enumerate().filter(|(_, part)| **part != 0).any(|(axis, &part)| {
        let border = if part > 0 { plan.region.high[axis] } else { plan.region.low[axis] };
        let mut beyond = Linear { constant: -part.signum() * border, terms: Vec::new() };
        let added =
            beyond.add(&Expr::leaf(Op::Here(axis)), part.signum()).and(beyond.add(&last, part.saturating_abs()));
        added.is_some() && ranges.of(&beyond.to_expr()).low > -part.saturating_abs()
    });
    if to_the_border {
        Some((unit, None))
    } else {
        Some((unit, Some(last.as_integer().filter(|most| (1..1 << 40).contains(most))?)))
    }
}
