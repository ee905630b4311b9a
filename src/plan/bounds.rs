//! The ranges that hold at each point of a plan's walk.

use super::{Move, Order, Plan};
use crate::expr::{Arithmetic, Expr, Interval, Op, Ranges, Reads, Region};

impl Plan {
    /// The ranges in any state that a path reaches.
    pub fn ranges(&self) -> Ranges {
        let mut ranges = Ranges::on(&self.region);
        ranges.registers = self.registers.iter().map(|register| register.range).collect();
        ranges.variables = self.choices.iter().map(|choice| (choice.variable, choice.range)).collect();
        let longest = self.longest.map_or(i64::MAX, |longest| longest.min(i64::MAX as u64) as i64);
        ranges.steps = Interval::new(0, self.length.map_or(longest, |length| length.most.max(0)));
        ranges
    }

    /// The ranges on the last cell of a path that counts.
    pub fn ranges_at_end(&self) -> Ranges {
        let mut ranges = self.ranges().at(&self.ends);
        ranges.steps.low = self.length.map_or(0, |length| length.least.min(ranges.steps.high));
        ranges
    }

    /// The ranges where a move's `early_guard` is evaluated.
    pub fn ranges_before(&self, rule: &Move) -> Ranges {
        let mut ranges = self.ranges_where_open(self.ranges(), Op::Here);
        ranges.steps.high -= i64::from(self.length.is_some_and(|length| !length.open) && ranges.steps.high > 0);
        for (variable, list) in &rule.loops {
            let values = ranges.of(list);
            ranges.variables.push((*variable, values));
        }
        ranges
    }

    /// The ranges where a move's `late_guard` is evaluated; `None` if it never gets there.
    pub fn ranges_on_landing(&self, rule: &Move) -> Option<Ranges> {
        let mut ranges = self.ranges_before(rule).assuming(&rule.early_guard)?;
        for (index, axis) in self.grid.axes.iter().enumerate() {
            let mut step = ranges.of(&rule.offset[index]);
            if rule.slide {
                step = step.apply(Arithmetic::Multiply, Interval::new(1, i64::MAX)).0;
            }
            // An open axis is left alone, since a move that overflows it is an error and not a miss.
            if !axis.wrapping && ranges.next[index].is_bounded() {
                step = step.intersection(ranges.next[index].apply(Arithmetic::Subtract, ranges.here[index]).0);
            }
            if step.is_empty() && !ranges.can_fail(&rule.offset[index]) {
                return None;
            }
            ranges.step[index] = step;
        }
        Some(self.ranges_where_open(ranges, Op::Next))
    }

    /// Takes from a layer's range the values that block `cell`, as `block where cost < 0` does.
    fn ranges_where_open(&self, ranges: Ranges, cell: fn(usize) -> Op) -> Ranges {
        let of_layer = |test: &&Expr| {
            matches!(&test.args[..], [layer, limit] if matches!(layer.op, Op::Layer(_)) && limit.as_integer().is_some())
                && matches!(test.op, Op::Compare(_))
        };
        let mut open = self.blocked.disjuncts().iter().take(8).filter(of_layer).map(Expr::negated).peekable();
        if open.peek().is_none() {
            return ranges;
        }
        ranges.assuming(&Expr::all(open).on_cell(&Expr::coordinates_of(cell, self.axes()))).unwrap_or(ranges)
    }

    /// The ranges where a move's weight, updates and costs are evaluated; `None` if it is never made.
    pub fn ranges_on(&self, rule: &Move) -> Option<Ranges> {
        self.ranges_on_landing(rule)?.assuming(&rule.late_guard)
    }

    /// The ranges where `keep` is evaluated. Registers may there have any value that a start or a move gives them.
    pub fn ranges_on_arrival(&self) -> Ranges {
        let mut ranges = self.ranges();
        if self.keep.reads.contains(Reads::REGISTERS) {
            ranges.registers = self.arriving_registers();
        }
        ranges
    }

    /// The values that a start or a move can give each register, before `keep` is tested.
    pub(super) fn arriving_registers(&self) -> Vec<Interval> {
        let at_start = self.ranges().at(&self.starts);
        let mut values: Vec<_> = self.registers.iter().map(|register| at_start.of(&register.first)).collect();
        for (rule, ranges) in self.moves.iter().filter_map(|rule| Some((rule, self.ranges_on(rule)?))) {
            values.iter_mut().zip(&rule.updates).for_each(|(range, update)| *range = range.hull(ranges.of(update)));
        }
        values
    }

    /// Bounds on what `pick` takes from each move that can be made.
    pub fn range_over_moves(&self, pick: impl Fn(&Move) -> &Expr) -> Interval {
        let ranges = self.moves.iter().filter_map(|rule| Some(self.ranges_on(rule)?.of(pick(rule))));
        ranges.fold(Interval::EMPTY, Interval::hull)
    }

    /// The offsets of each move that can be made, as an interval on each axis.
    pub fn offset_ranges(&self) -> Vec<Vec<Interval>> {
        let offsets = self.moves.iter().filter_map(|rule| Some(self.ranges_on(rule)?.step[..self.axes()].to_vec()));
        offsets.filter(|offset| offset.iter().all(|part| !part.is_empty())).collect()
    }

    /// Whether a move, or a `keep`, may meet an error.
    pub fn can_fail(&self) -> bool {
        let failing = |rule: &Move| {
            let mut before = rule.loops.iter().map(|(_, list)| list).chain([&rule.early_guard]);
            let ranges = self.ranges_before(rule);
            before.any(|expr| ranges.can_fail(expr))
                || ranges
                    .assuming(&rule.early_guard)
                    .is_some_and(|ranges| rule.offset.iter().any(|part| ranges.can_fail(part)))
                || self.ranges_on_landing(rule).is_some_and(|ranges| ranges.can_fail(&rule.late_guard))
                || self.ranges_on(rule).is_some_and(|ranges| {
                    rule.updates.iter().chain(&rule.costs).chain([&rule.weight]).any(|expr| ranges.can_fail(expr))
                })
        };
        self.moves.iter().any(failing)
            || self.ranges().can_fail(&self.blocked)
            || self.ranges_on_arrival().can_fail(&self.keep)
    }

    /// Whether nothing known keeps a path from going on for ever, round a loop or along an open axis.
    pub fn may_be_endless(&self) -> bool {
        matches!(self.order, Order::Cyclic) || (self.longest.is_none() && !self.region.is_bounded())
    }

    /// Whether it is plain that no path counts.
    pub fn is_hopeless(&self) -> bool {
        let nowhere = |region: &Region| region.intersection(&self.region).is_empty();
        nowhere(&self.starts)
            || nowhere(&self.ends)
            || [&self.start, &self.keep, &self.end, &self.require].iter().any(|test| test.is_false())
            || self.length.is_some_and(|length| length.least > length.most)
    }
}
