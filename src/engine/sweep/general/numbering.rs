//! Numbers the states: a level, and a place in it.

use crate::engine::common::job::is_addressable;
use crate::expr::{Arithmetic, Batch, Expr, Interval, Linear, Op};
use crate::plan::{Move, Order, Plan, Unfit};

/// A coordinate or register that is part of the place.
struct Digit {
    /// Which integer of a state it is.
    leaf: usize,
    range: Interval,
    stride: i64,
}

pub(super) struct Numbering {
    /// What each integer of a state is to an expression.
    pub leaves: Vec<Op>,
    /// Whether a level is a number of moves.
    pub timed: bool,
    /// The level is the sum of a state's integers times these factors.
    factors: Vec<i64>,
    /// That sum on the first level.
    lowest: i64,
    /// The one integer of a state that follows from the level and the others.
    implied: usize,
    /// The digit that changes fastest comes first.
    digits: Vec<Digit>,
    pub levels: u64,
    /// How many levels are held at once.
    pub live_levels: usize,
    /// The places of one level.
    pub level_size: usize,
    /// How many values the registers have together.
    pub per_cell: u128,
}

impl Numbering {
    pub fn new(plan: &Plan, moves: &[Move]) -> Result<Self, Unfit> {
        let axes = plan.axes();
        let registers = (0..plan.registers.len()).map(Op::Register);
        let leaves: Vec<_> = (0..axes).map(Op::Here).chain([Op::Steps]).chain(registers).collect();
        let mut known = plan.ranges();
        known.steps = if plan.length.is_some() { known.steps } else { Interval::point(0) };
        let ranges: Vec<_> = leaves.iter().map(|leaf| known.of(&Expr::leaf(leaf.clone()))).collect();

        let mut factors = vec![0; leaves.len()];
        match &plan.order {
            Order::Rising(rising) if plan.length.is_none() => factors[..axes].copy_from_slice(rising),
            _ => factors[axes] = 1,
        }
        let implied = (0..=axes).filter(|&leaf| factors[leaf] != 0).max_by_key(|&leaf| ranges[leaf].size());
        let implied = implied.ok_or("there are no moves to sweep along")?;

        let (mut digits, mut level_size) = (Vec::new(), 1_u128);
        for leaf in (0..leaves.len()).rev().filter(|&leaf| leaf != implied) {
            digits.push(Digit { leaf, range: ranges[leaf], stride: level_size as i64 });
            level_size = level_size.saturating_mul(ranges[leaf].size());
        }
        let span = weighted(&factors, &ranges);
        let levels = span.size();
        if !(1..1 << 40).contains(&level_size) || !span.is_bounded() || !(1..1 << 60).contains(&levels) {
            return Err("its states have too many values for a dense table");
        }

        // The store must hold as many levels as the longest move rises.
        let rise = |rule: &Move| {
            let offsets: Vec<_> = rule.offset.iter().map(|part| known.of(part)).collect();
            if rule.slide { i64::MAX } else { weighted(&factors, &offsets).high }
        };
        let timed = factors[axes] != 0;
        let rise = if timed { 1 } else { moves.iter().map(rise).max().unwrap_or(0) };
        let live_levels = (rise.max(0) as u128 + 1).min(levels);
        if live_levels * level_size > 1 << 44 || !is_addressable(8.0 * (live_levels * level_size) as f64) {
            return Err("its moves go too far for a dense table");
        }

        let per_cell = ranges[axes + 1..].iter().map(|range| range.size()).product();
        let (levels, live_levels, level_size) = (levels as u64, live_levels as usize, level_size as usize);
        Ok(Self {
            leaves,
            timed,
            factors,
            lowest: span.low,
            implied,
            digits,
            levels,
            live_levels,
            level_size,
            per_cell,
        })
    }

    /// The level and place of a state, if it has one.
    pub fn locate(&self, state: &[i64]) -> Option<(u64, usize)> {
        let level =
            state.iter().zip(&self.factors).fold(0_i64, |sum, (at, factor)| sum.wrapping_add(at.wrapping_mul(*factor)));
        let mut place = 0;
        for Digit { leaf, range, stride } in &self.digits {
            place += range.contains(state[*leaf]).then(|| (state[*leaf] - range.low) * stride)?;
        }
        Some((level.wrapping_sub(self.lowest) as u64, place as usize))
    }

    /// Expressions for each integer of a state, given its place in `Register(0)` and its level in `Steps`.
    pub fn decoding(&self, plan: &Plan) -> Vec<Expr> {
        let span = plan.moves.first().map(|rule| rule.span).unwrap_or_default();
        let by = |operator, left, right: i64| Expr::arithmetic(operator, left, Expr::integer(right), span);
        let shifted = |value: Expr, by: i64| if by == 0 { value } else { value.plus(Expr::integer(by)) };

        let mut values = vec![Expr::integer(0); self.leaves.len()];
        let mut implied = shifted(Expr::leaf(Op::Steps), self.lowest);
        for &Digit { leaf, range, stride } in &self.digits {
            let (mut digit, size) = (Expr::leaf(Op::Register(0)), range.size() as i64);
            digit = if stride > 1 { by(Arithmetic::FloorDivide, digit, stride) } else { digit };
            digit = if stride * size < self.level_size as i64 { by(Arithmetic::Remainder, digit, size) } else { digit };
            values[leaf] = if size == 1 { Expr::integer(range.low) } else { shifted(digit, range.low) };
            implied = match self.factors[leaf] {
                0 => implied,
                1 => Expr::arithmetic(Arithmetic::Subtract, implied, values[leaf].clone(), span),
                factor => implied.plus(by(Arithmetic::Multiply, values[leaf].clone(), -factor)),
            };
        }

        values[self.implied] = match self.factors[self.implied] {
            1 => implied,
            -1 => by(Arithmetic::Multiply, implied, -1),
            factor => by(Arithmetic::FloorDivide, implied, factor),
        };
        values
    }

    /// How far a move goes in the store, if levels never came round again. `after` is the state that it leads to.
    pub fn distance(&self, after: &[Expr]) -> Option<Expr> {
        let mut distance = Linear::default();
        for (leaf, value) in after.iter().enumerate() {
            let stride = self.digits.iter().find(|digit| digit.leaf == leaf).map_or(0, |digit| digit.stride);
            let stride = self.factors[leaf].checked_mul(self.level_size as i64)?.checked_add(stride)?;
            if stride != 0 {
                distance.add(value, stride)?;
                distance.add(&Expr::leaf(self.leaves[leaf].clone()), -stride)?;
            }
        }
        Some(distance.to_expr())
    }

    /// Gives `batch` the states that `decoder` has worked out.
    pub fn feed(&self, decoder: &Batch, batch: &mut Batch) {
        self.leaves.iter().enumerate().for_each(|(place, leaf)| batch.load(leaf, decoder.values(place)));
    }
}

/// The range of a sum of multiples; it reaches an end of the 64-bit range if the sum may.
fn weighted(factors: &[i64], ranges: &[Interval]) -> Interval {
    let mut total = Interval::point(0);
    for (&factor, &range) in factors.iter().zip(ranges).filter(|(factor, _)| **factor != 0) {
        let (term, large) = range.apply(Arithmetic::Multiply, Interval::point(factor));
        let (sum, larger) = total.apply(Arithmetic::Add, term);
        if large || larger {
            return Interval::ALL;
        }
        total = sum;
    }
    total
}
