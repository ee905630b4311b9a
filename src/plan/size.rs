//! Upper bounds on how many states and moves a plan has, from which engines make their estimates.

use super::order::{extent, levels, sides, simple_directions};
use super::{Choice, Length, Move, Order, Plan};
use crate::expr::{Expr, Interval, MAX_LIST, Op, Ranges, Value};

impl Plan {
    /// At most how many values the registers can have together: the product of their ranges.
    pub fn register_combinations(&self) -> f64 {
        self.register_combinations_without(None)
    }

    /// The same, leaving out one register, such as the dominant one.
    pub fn register_combinations_without(&self, left_out: Option<usize>) -> f64 {
        let others = self.registers.iter().enumerate().filter(|(index, _)| Some(*index) != left_out);
        others.map(|(_, register)| register.range.size() as f64).product()
    }

    /// At most how many values a move's loops run through.
    pub fn choices_in_loops(&self, rule: &Move) -> f64 {
        let ranges = self.ranges_before(rule);
        rule.loops.iter().map(|(_, list)| most_elements(list, &ranges)).product()
    }

    /// At most how many paths begin on one start cell; never less than 1.
    pub fn starts_per_cell(&self) -> f64 {
        let length = |choice: &Choice| most_elements(&choice.list, &self.ranges().at(&self.starts)).max(1.0);
        self.choices.iter().map(length).product()
    }

    /// At most how many paths begin in all.
    pub fn most_starts(&self) -> f64 {
        self.starts.cells() as f64 * self.starts_per_cell()
    }

    /// At most how many moves leave a state; never less than 1, so that it can scale an estimate.
    pub fn moves_per_state(&self) -> f64 {
        self.moves.iter().map(|rule| self.choices_in_loops(rule) * self.choices_in_slide(rule)).sum::<f64>().max(1.0)
    }

    /// The lowest and the highest level of its order on which a path may finish.
    pub fn last_levels(&self) -> Option<[i128; 2]> {
        match &self.order {
            Order::Rising(factors) => Some(levels(factors, &sides(&self.end_box()))),
            Order::Ranked(rank) => Some(self.ranges_at_end().of(rank).wide()),
            Order::Steps => Some(self.ranges_at_end().steps.wide()),
            Order::Cyclic => None,
        }
    }

    /// How far a state's cell is from the box of the ends, summed over the axes.
    pub fn gap_to_the_ends(&self, state: &[i64]) -> i64 {
        let gap = |axis: usize| state[axis].abs_diff(state[axis].min(self.ends.high[axis]).max(self.ends.low[axis]));
        (0..self.axes()).map(gap).fold(0, u64::saturating_add).min(i64::MAX as u64) as i64
    }

    /// Whether only the border and the `length` ever keep a move from being made.
    pub fn has_free_moves(&self) -> bool {
        let is_free = |rule: &Move| {
            rule.early_guard.is_true() && rule.late_guard.is_true() && rule.weight.as_constant().is_some()
        };
        self.blocked.is_false() && self.barred.is_none() && self.keep.is_true() && self.moves.iter().all(is_free)
    }

    /// A move that a path can make for ever from its one start, straight out along an open axis. With it comes whether
    /// the path counts on each cell far enough out.
    pub fn endless_ray(&self) -> Option<(&Move, bool)> {
        let start = self
            .starts
            .single()
            .filter(|_| self.length.is_none() && self.barred.is_none() && self.choices.is_empty())?;
        self.ranges().at(&self.starts).certain(&self.start).filter(|holds| *holds == 1)?;
        self.moves.iter().find_map(|rule| {
            let (offset, mut ranges) = (rule.fixed_offset()?, self.ranges_on_arrival());
            for (axis, by) in offset.iter().enumerate() {
                let (low, high) =
                    (if *by < 0 { i64::MIN } else { start[axis] }, if *by > 0 { i64::MAX } else { start[axis] });
                (ranges.here[axis], ranges.step[axis]) = (Interval::new(low, high), Interval::point(*by));
                extent(&self.region, axis).covers(ranges.here[axis]).then_some(())?;
                self.grid.axes[axis].is_open_towards(*by).then_some(())?;
            }
            ranges.next = ranges.here;

            let holds = |rule: &Expr| ranges.certain(rule) == Some(1);
            let is_open = offset.iter().any(|by| *by != 0)
                && [&self.keep, &self.blocked.negated(), &rule.early_guard, &rule.late_guard].into_iter().all(holds)
                && [&self.start_weight, &rule.weight]
                    .iter()
                    .all(|weight| weight.as_constant().is_some_and(|it| *it != Value::Int(0)));
            let is_plain = self.history.as_ref().is_none_or(|history| !history.tour && history.mandatory_cells == 0);
            let stays_on_ends = (0..self.axes()).all(|axis| extent(&self.ends, axis).covers(ranges.here[axis]));
            is_open.then(|| (rule, is_plain && stays_on_ends && holds(&self.end) && holds(&self.require)))
        })
    }

    /// A plan with the same paths, whose states count the moves and so come in layers.
    pub fn counting_moves(self) -> Self {
        let length = self.length.unwrap_or(Length::any(self.blocked.span));
        Self { length: Some(length), order: Order::Steps, ..self }
    }

    /// The directions whose factors are -1, 0 or 1, and 0 on a wrapping axis.
    pub fn simple_directions(&self) -> Vec<Vec<i64>> {
        simple_directions(self)
    }

    /// At most how many cells a slide can land on. It is 1 for any other move.
    pub fn choices_in_slide(&self, rule: &Move) -> f64 {
        let sides =
            (0..self.axes()).filter(|&axis| !rule.offset[axis].is_false()).map(|axis| self.region.side(axis) as f64);
        match rule.slide {
            true if self.grid.wraps() => sides.product(),
            true => sides.fold(1.0, f64::max),
            false => 1.0,
        }
    }
}

/// At most how long a list is that may be run through.
fn most_elements(list: &Expr, ranges: &Ranges) -> f64 {
    let of = |list: &Expr| most_elements(list, ranges);
    let length = match &list.op {
        Op::Constant(Value::List(list)) => list.len() as f64,
        Op::Range => ranges.of(list).size() as f64,
        Op::If => of(&list.args[1]).max(of(&list.args[2])),
        Op::Index if let Some(Value::List(rows)) = list.args[0].as_constant().filter(|_| of(&list.args[0]) <= 1e3) => {
            rows.iter().map(|row| if let Value::List(row) = row { row.len() as f64 } else { 0.0 }).fold(0.0, f64::max)
        }
        Op::List => list.args.len() as f64,
        Op::Comprehension(variables) => list.args[..variables.len()].iter().map(of).product(),
        _ => f64::INFINITY,
    };
    length.min(MAX_LIST as f64)
}
