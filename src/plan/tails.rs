//! A move over a range of distances as the difference of two **tails**, each of which goes on to the border.
//!
//! A tail is a running sum, so a state costs the same however long its range is, and the range may depend on it.

use super::passes::RUNNING_SUMS;
use super::{Move, Order, Plan, Reason};
use crate::expr::{Comparison, Expr, Folder, Function, Interval, Linear, List, Op, Reads, Type, Value};
use crate::host::Budget;

/// A shorter range is as quickly walked one distance at a time.
const LEAST_DISTANCES: f64 = 32.0;
/// Tails reach every state, where the paths themselves may reach few, so there must not be more than these.
const MOST_STATES: f64 = 4e6;

/// A move along one axis by `sign` times each number from `low` to `high`, which does the same for each.
struct RangeMove {
    axis: usize,
    sign: i64,
    low: Expr,
    high: Expr,
}

impl Plan {
    /// A plan with the same sums, if it has far fewer moves.
    ///
    /// It has further paths, whose weights cancel. So an error that it meets proves nothing, nor does a group whose
    /// sums are all 0.
    pub fn with_ranges_as_tails(&self, budget: &Budget) -> Option<Self> {
        let only_adds_up = !self.goal.sums.is_empty() && self.goal.objective.is_empty() && self.history.is_none();
        let is_plain = self.region.is_bounded() && !self.grid.wraps() && !self.has_slides() && self.barred.is_none();
        let has_order = matches!(self.order, Order::Rising(_) | Order::Cyclic);
        (only_adds_up && is_plain && has_order && self.allows(RUNNING_SUMS)).then_some(())?;
        let (axis, sign) = self.moves.iter().find_map(|rule| self.range_move(rule)).map(|it| (it.axis, it.sign))?;

        // A loop through a tail would not converge, so no move may go back.
        let goes_back = |offset: &Vec<Interval>| offset[axis].wide().iter().any(|part| part * i128::from(sign) < 0);
        (!self.offset_ranges().iter().any(goes_back)).then_some(())?;

        let mut plan = self.with_steps_in_a_register();
        (plan.region.cells() as f64 * plan.register_combinations() <= MOST_STATES).then_some(())?;
        let register = plan.add_register(
            "whether a long move is under way",
            Expr::integer(0),
            Interval::new(0, 1),
            self.start.span,
        );
        let must_advance = !matches!(self.order, Order::Cyclic);
        let mut tails = Tails { axis, sign, axes: self.axes(), register, must_advance, moves: Vec::new() };
        for rule in &plan.moves {
            let standing = Move {
                early_guard: Expr::all([tails.is_under_way().negated(), rule.early_guard.clone()]),
                ..rule.clone()
            };
            match plan.range_move(rule).filter(|range| (range.axis, range.sign) == (axis, sign)) {
                Some(range) => tails.add_range(standing, &range),
                None => tails.moves.push(standing),
            }
        }
        tails.add_onward_moves(&plan);

        // A tail passes over every cell, and only a path that has landed is tested.
        let is_open = std::mem::replace(&mut plan.blocked, Expr::truth(false)).negated();
        plan.keep = Expr::any([tails.is_under_way(), Expr::all([is_open, plan.keep])]);
        plan.require = Expr::all([tails.is_under_way().negated(), plan.require]);
        plan.longest = plan.longest.map(|_| plan.region.cells() as u64);
        plan.moves = tails.moves;
        let mut folder = Folder::new(budget);
        plan.rewrite(|expr| folder.fold(expr));
        let text = "a range of moves is the difference of two running sums, so its length costs nothing".into();
        plan.reasons.push(Reason { pass: RUNNING_SUMS, text });
        Some(plan)
    }

    fn range_move(&self, rule: &Move) -> Option<RangeMove> {
        let [(variable, list)] = &rule.loops[..] else { return None };
        let (low, high) = match (&list.op, &list.args[..]) {
            (Op::Range, [low, high]) => (low.clone(), high.clone()),
            (Op::Constant(Value::List(list)), _) if let List::Box(range) = &**list => {
                (Expr::integer(range.low[0]), Expr::integer(range.high[0]))
            }
            _ => return None,
        };
        let mut moving = rule.offset.iter().enumerate().filter(|(_, part)| !part.is_false());
        let (Some((axis, distance)), None) = (moving.next(), moving.next()) else { return None };
        let Linear { constant: 0, terms } = Linear::of(distance) else { return None };
        let [(term, sign @ (1 | -1))] = &terms[..] else { return None };

        let reads_distance = |expr: &Expr| expr.reads.intersects(Reads::VARIABLE | Reads::MOVE);
        let is_alike = !rule.landing_exprs().chain([&rule.early_guard]).any(reads_distance);
        let suits = term.op == Op::Variable(*variable) && is_alike && self.choices_in_loops(rule) >= LEAST_DISTANCES;
        suits.then(|| RangeMove { axis, sign: *sign, low, high })
    }
}

/// Writes the new moves. A path that is under way lands on any later cell along the axis.
struct Tails {
    axis: usize,
    sign: i64,
    axes: usize,
    register: usize,
    /// Whether the plan has an order to keep, so that no move may stay on its cell.
    must_advance: bool,
    moves: Vec<Move>,
}

impl Tails {
    fn is_under_way(&self) -> Expr {
        Expr::leaf(Op::Register(self.register)).compare(Comparison::Equal, Expr::integer(1))
    }

    fn add(&mut self, rule: &Move, distance: &Expr, is_under_way: bool) {
        let mut rule = Move { loops: Vec::new(), offset: vec![Expr::integer(0); self.axes], ..rule.clone() };
        rule.offset[self.axis] =
            if self.sign == 1 { distance.clone() } else { Expr::integer(-1).times(distance.clone()) };
        rule.updates[self.register] = Expr::integer(is_under_way.into());
        self.moves.push(rule);
    }

    /// The positive distances become a tail from the nearest one on, less a tail beyond the farthest.
    fn add_range(&mut self, mut rule: Move, RangeMove { low, high, .. }: &RangeMove) {
        let within_range = |distance: &Expr, rule: &Move| {
            let is_reached = distance.clone().compare(Comparison::LessOrEqual, high.clone());
            Move { early_guard: Expr::all([rule.early_guard.clone(), is_reached]), ..rule.clone() }
        };
        match low.as_integer() {
            Some(1..) => {}
            Some(0) => self.add(&within_range(low, &rule), low, false),
            _ => {
                let up_to_zero = Expr::call(Function::Min, vec![high.clone(), Expr::integer(0)]);
                let mut others = rule.clone();
                others.loops[0].1 =
                    Expr::new(Op::Range, vec![low.clone(), up_to_zero], Type::list(Type::Integer), low.span);
                self.moves.push(others);
            }
        }

        let nearest = Expr::call(Function::Max, vec![low.clone(), Expr::integer(1)]);
        rule = within_range(&nearest, &rule);
        if self.must_advance {
            self.add(&rule, &nearest, false);
            self.add(&rule, &nearest, true);
        } else {
            self.add(&rule, &nearest.plus(Expr::integer(-1)), true);
        }
        rule.weight = Expr::new(Op::Negate, vec![rule.weight.clone()], rule.weight.ty.clone(), rule.weight.span);
        self.add(&rule, high, true);
    }

    /// A tail goes one cell on, and lands there or stays under way.
    fn add_onward_moves(&mut self, plan: &Plan) {
        let onward = Move {
            early_guard: self.is_under_way(),
            late_guard: Expr::truth(true),
            weight: Expr::integer(1),
            updates: (0..plan.registers.len()).map(|register| Expr::leaf(Op::Register(register))).collect(),
            ..plan.moves[0].clone()
        };
        [false, true].into_iter().for_each(|is_under_way| self.add(&onward, &Expr::integer(1), is_under_way));
    }
}
