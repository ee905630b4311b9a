//! Upper bounds on how many states and moves a plan has, from which engines make their estimates.

use super::{Choice, Move, Plan};
use crate::expr::{Expr, MAX_LIST, Op, Ranges, Value};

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
        Op::List => list.args.len() as f64,
        Op::Comprehension(variables) => list.args[..variables.len()].iter().map(of).product(),
        _ => f64::INFINITY,
    };
    length.min(MAX_LIST as f64)
}
