//! Cuts the box of states into levels, a level into lines, and the whole into strips for the threads.
//!
//! Time is a sum of coordinates that every move raises, and a level is the states of one time. One dimension then
//! follows from the others. Of those, one runs along the lanes of a line, and the rest number the lines.
//!
//! Rules are rewritten for a line: `Op::Steps` is the time, `Op::Register(d)` the position of the line's first lane in
//! dimension `d`, `Op::Here(0)` the lane, and `Op::Next(0)` the score in that lane.

use std::ops::Range;

use super::normal_form::{combination, normal};
use super::rules::{Dimension, Rule, Rules};
use crate::expr::{Expr, Interval, Op, Ranges, Reads, Region};
use crate::plan::{Order, Plan};

/// The bytes of a strip's levels that stay in a core's own cache.
const CACHED_BYTES: f64 = 600e3;
const LONGEST_STRIP: i64 = 2_048;
const SHORTEST_STRIP: i64 = 512;
/// More rows than this waiting between two strips are avoided by a skew.
const MAX_WAITING_BYTES: f64 = 24e6;

#[derive(Clone)]
pub(super) struct Layout {
    sizes: Vec<i64>,
    /// The factor of each dimension in the time.
    pub factors: Vec<i64>,
    /// The time of the box's lowest corner.
    origin: i64,
    pub levels: i64,
    /// The most time that a move takes.
    pub delay: i64,
    /// The dimension that follows from the time.
    implied: usize,
    /// There is none only if the box has one dimension.
    pub lane: Option<usize>,
    /// The dimensions that number the lines; the last changes fastest.
    pub outer: Vec<usize>,
    pub strips: Option<Strips>,
}

/// A position in one dimension that no move lowers, cut into equal parts.
#[derive(Clone, Copy)]
pub(super) struct Strips {
    pub dimension: usize,
    /// The position is the coordinate, counted from the far end if `reversed`, plus `skew` times the time.
    reversed: bool,
    skew: i64,
    /// The furthest that a move goes. What lands so far past a strip is sent on to the next.
    pub halo: i64,
    pub height: i64,
    pub count: i64,
}

impl Layout {
    /// The layouts that suit the moves, all without strips.
    pub fn all(rules: &Rules, plan: &Plan) -> Vec<Self> {
        let count = rules.dimensions.len();
        let only = |dimension: usize, factor| {
            Vec::from_iter((0..count).map(|other| if other == dimension { factor } else { 0 }))
        };
        let mut times = Vec::new();
        match &plan.order {
            _ if plan.length.is_some() => times.push((only(plan.axes(), 1), true)),
            Order::Rising(factors) => {
                let proved = Vec::from_iter((0..count).map(|axis| factors.get(axis).copied().unwrap_or(0)));
                times.extend((0..plan.axes()).flat_map(|axis| [1, -1].map(|sign| (only(axis, sign), false))));
                for axis in (0..plan.axes()).filter(|_| plan.axes() > 2) {
                    let mut fewer = proved.clone();
                    fewer[axis] = 0;
                    times.push((fewer, false));
                }
                times.retain(|(factors, _)| *factors != proved);
                times.push((proved.iter().map(|factor| factor.signum()).collect(), false));
                times.retain(|(factors, _)| *factors != proved);
                times.push((proved, true));
            }
            _ => {}
        }

        let mut layouts = Vec::new();
        for (factors, is_proved) in times {
            let implied = (0..count).filter(|&dimension| factors[dimension].abs() == 1);
            for layout in implied.filter_map(|implied| Self::new(rules, &factors, is_proved, implied)) {
                for &lane in &layout.outer {
                    let outer = layout.outer.iter().copied().filter(|other| *other != lane).collect();
                    layouts.push(Self { lane: Some(lane), outer, ..layout.clone() });
                }
                layouts.extend(layout.outer.is_empty().then_some(layout));
            }
        }
        layouts
    }

    fn new(rules: &Rules, factors: &[i64], is_proved: bool, implied: usize) -> Option<Self> {
        let sizes: Vec<_> = rules.dimensions.iter().map(|dimension| dimension.range.size() as i64).collect();
        if factors.iter().any(|factor| factor.unsigned_abs() > 1 << 16) {
            return None;
        }
        let whole = span(factors, sizes.iter().map(|size| Interval::new(0, size - 1)));
        let mut delay = 1;
        for rule in &rules.moves {
            let takes = span(factors, rule.distances.iter().copied());
            (is_proved || takes.low > 0).then_some(())?;
            delay = delay.max(takes.high);
        }
        let outer = (0..sizes.len()).filter(|dimension| *dimension != implied).collect();
        let (origin, levels, factors) = (-whole.low, whole.size() as i64, factors.to_vec());
        (levels < 1 << 40).then_some(Self {
            sizes,
            factors,
            origin,
            levels,
            delay,
            implied,
            lane: None,
            outer,
            strips: None,
        })
    }

    /// Cuts it into strips that fit the cache and keep the threads busy. A state takes `bytes`.
    pub fn with_strips(mut self, rules: &Rules, bytes: f64, threads: usize, is_forced: bool) -> Self {
        let candidates = self.outer.iter().chain(&self.lane);
        let strips = candidates.filter_map(|&dimension| self.strips_of(dimension, rules, bytes, threads, is_forced));
        // Cutting across a register would work out what depends on the cell once in each strip.
        let is_register = |strips: &Strips| matches!(rules.dimensions[strips.dimension].leaf.op, Op::Register(_));
        self.strips = strips.min_by_key(is_register);
        if let Some(Strips { dimension, .. }) = self.strips {
            self.outer.sort_by_key(|other| *other != dimension);
        }
        self
    }

    fn strips_of(
        &self,
        dimension: usize,
        rules: &Rules,
        bytes: f64,
        threads: usize,
        is_forced: bool,
    ) -> Option<Strips> {
        let size = self.sizes[dimension];
        let times = |rule: &Rule| span(&self.factors, rule.distances.iter().copied());
        let across = self.lines() * self.lanes() as f64 / size as f64 * bytes;
        let waiting = |halo: i64| self.levels as f64 * halo as f64 * across;
        let cut = |reversed: bool| {
            let distance = |rule: &Rule| span(&[if reversed { -1 } else { 1 }], [rule.distances[dimension]]);
            let back =
                |rule: &Rule| (-distance(rule).low).max(0).unsigned_abs().div_ceil(times(rule).low.max(1) as u64);
            let halo = |skew: i64| {
                rules
                    .moves
                    .iter()
                    .map(|rule| distance(rule).high.saturating_add(skew.saturating_mul(times(rule).high)))
                    .fold(0, i64::max)
            };
            let mut skew = rules.moves.iter().map(back).max().unwrap_or(0) as i64;
            if skew == 0 && self.levels > 4 * size && waiting(halo(0)) > MAX_WAITING_BYTES {
                skew = 1;
            }
            Strips { dimension, reversed, skew, halo: halo(skew), height: size, count: 1 }
        };
        let mut strips = [false, true].map(cut).into_iter().min_by_key(|strips| (strips.halo, strips.skew))?;
        if strips.halo > size || strips.skew > 1 << 16 {
            return None;
        }

        let cached = (CACHED_BYTES / (across * self.ring() as f64)) as i64;
        let shared = if threads > 1 { size / (4 * threads as i64) } else { size };
        strips.height = match Some(dimension) == self.lane {
            // Tests cut small boxes too.
            _ if is_forced => (size / 3).max(strips.halo).max(1),
            true => {
                let lanes_per_word = (4.0 / bytes).max(1.0) as i64;
                let height = cached.min(shared).clamp(SHORTEST_STRIP * lanes_per_word, LONGEST_STRIP * lanes_per_word);
                (height.max(4 * strips.halo) + 63) / 64 * 64
            }
            false => cached.min(shared).max(8 * strips.halo).max(if across < 2e3 { 16 } else { 2 }),
        };
        // With a strip for each thread, no halo waits for long.
        if strips.skew == 0 && waiting(strips.halo) > MAX_WAITING_BYTES {
            strips.height = strips.height.max(size.unsigned_abs().div_ceil(threads as u64) as i64);
        }
        strips.count = (size + strips.skew * (self.levels - 1) + strips.height - 1) / strips.height;
        (2 * size >= 3 * strips.height).then_some(strips)
    }

    /// How many positions of a dimension a strip holds, with its halo.
    #[inline]
    pub fn extent(&self, dimension: usize) -> i64 {
        self.strips_across(dimension).map_or(self.sizes[dimension], |strips| strips.height + strips.halo)
    }

    #[inline]
    pub fn strips_across(&self, dimension: usize) -> Option<Strips> {
        self.strips.filter(|strips| strips.dimension == dimension)
    }

    pub fn lanes(&self) -> usize {
        self.lane.map_or(1, |lane| self.extent(lane) as usize)
    }

    /// How many lanes of a line are in the box on average.
    pub fn usual_lanes(&self) -> f64 {
        let Some(lane) = self.lane else { return 1.0 };
        let (along, factor) = (self.lanes() as f64, self.factors[lane].abs() as f64);
        along / (1.0 + along * factor / self.sizes[self.implied] as f64)
    }

    /// How many lines a level of a strip has.
    pub fn lines(&self) -> f64 {
        self.outer.iter().map(|&dimension| self.extent(dimension) as f64).product()
    }

    /// How many of those are not in its halo; they come first.
    pub fn own_lines(&self) -> usize {
        let own =
            |&dimension: &usize| self.strips_across(dimension).map_or(self.sizes[dimension], |strips| strips.height);
        self.outer.iter().map(own).product::<i64>() as usize
    }

    /// How many levels are held at once.
    #[inline]
    pub fn ring(&self) -> i64 {
        self.delay + 1
    }

    pub fn strip_count(&self) -> i64 {
        self.strips.map_or(1, |strips| strips.count)
    }

    /// The times at which a strip, or its halo, has states.
    pub fn times_of(&self, strip: i64) -> Range<i64> {
        let Some(Strips { dimension, reversed, skew, halo, height, .. }) = self.strips else { return 0..self.levels };
        let (first, last, size) = (strip * height, (strip + 1) * height + halo - 1, self.sizes[dimension]);
        if skew > 0 {
            return ((first - size) / skew).max(0)..(last / skew + 1).min(self.levels);
        }
        let last = last.min(size - 1);
        let part = if reversed { Interval::new(size - 1 - last, size - 1 - first) } else { Interval::new(first, last) };
        let sizes = self.sizes.iter().enumerate();
        self.times_within(sizes.map(|(other, size)| if other == dimension { part } else { Interval::new(0, size - 1) }))
    }

    /// How many times a strip takes, which may be more than a `usize` of 32 bits holds.
    pub fn time_count(&self, strip: i64) -> i64 {
        let times = self.times_of(strip);
        (times.end - times.start).max(0)
    }

    /// The times at which there may be a start.
    pub fn times_of_starts(&self, rules: &Rules, starts: &Region) -> Range<i64> {
        self.times_within(rules.dimensions.iter().map(|Dimension { leaf, range, .. }| match leaf.op {
            Op::Here(axis) => Interval::new(starts.low[axis] - range.low, starts.high[axis] - range.low),
            _ => Interval::point(0),
        }))
    }

    fn times_within(&self, part: impl Iterator<Item = Interval>) -> Range<i64> {
        let times = span(&self.factors, part);
        times.low + self.origin..times.high + self.origin + 1
    }

    /// The ranges of what a line's rules read.
    pub fn ranges(&self, rules: &Rules) -> Ranges {
        let mut ranges = Ranges::on(&Region { low: vec![0], high: vec![self.lanes() as i64 - 1] });
        ranges.steps = Interval::new(0, self.levels - 1);
        ranges.next[0] = Interval::new(1, rules.scoring.as_ref().map_or(1, |scoring| 2 * scoring.offset - 1));
        let last = |dimension| match (self.strips_across(dimension), Some(dimension) == self.lane) {
            (Some(strips), is_lane) => strips.count * strips.height - if is_lane { strips.height } else { 1 },
            (None, true) => 0,
            (None, false) => self.sizes[dimension] - 1,
        };
        ranges.registers = (0..self.sizes.len()).map(|dimension| Interval::new(0, last(dimension))).collect();
        ranges
    }

    /// Each dimension's coordinate in terms of the line and the lane.
    pub fn coordinates(&self, rules: &Rules) -> Vec<Expr> {
        let (time, one) = (Expr::leaf(Op::Steps), Expr::integer(1));
        let from_corner = |dimension: usize| {
            let (is_lane, strips) = (Some(dimension) == self.lane, self.strips_across(dimension));
            let position = combination([
                (Expr::leaf(Op::Register(dimension)), (!is_lane || strips.is_some()).into()),
                (Expr::leaf(Op::Here(0)), is_lane.into()),
                (time.clone(), strips.map_or(0, |strips| -strips.skew)),
            ]);
            match strips.is_some_and(|strips| strips.reversed) {
                true => combination([(one.clone(), self.sizes[dimension] - 1), (position, -1)]),
                false => position,
            }
        };

        let mut all: Vec<_> = (0..self.sizes.len()).map(from_corner).collect();
        let sign = self.factors[self.implied];
        let others = all.iter().zip(&self.factors).enumerate().filter(|(dimension, _)| *dimension != self.implied);
        let others = others.map(|(_, (position, factor))| (position.clone(), -sign * factor));
        all[self.implied] = combination(others.chain([(time.clone(), sign), (one.clone(), -sign * self.origin)]));
        let placed =
            |(position, dimension): (Expr, &Dimension)| normal(&position.plus(Expr::integer(dimension.range.low)));
        all.into_iter().zip(&rules.dimensions).map(placed).collect()
    }

    /// The time that a move by these distances takes.
    pub fn duration(&self, distances: &[Expr]) -> Expr {
        combination(distances.iter().cloned().zip(self.factors.iter().copied()))
    }

    /// How much further a move by these distances lands: by lines in the ring, by lines in a level, and by lanes.
    pub fn displacement(&self, distances: &[Expr]) -> [Expr; 3] {
        let time = self.duration(distances);
        let along = |dimension: usize| match self.strips_across(dimension) {
            Some(Strips { reversed, skew, .. }) => {
                combination([(distances[dimension].clone(), if reversed { -1 } else { 1 }), (time.clone(), skew)])
            }
            None => distances[dimension].clone(),
        };
        let (mut lines, mut stride) = (Vec::new(), 1_i64);
        for &dimension in self.outer.iter().rev() {
            lines.push((along(dimension), stride));
            stride = stride.saturating_mul(self.extent(dimension));
        }
        let across = combination(lines);
        [combination([(across.clone(), 1), (time.clone(), stride)]), across, self.lane.map_or(Expr::integer(0), along)]
    }
}

/// An expression of the state, in terms of a line with these coordinates.
pub(super) fn on_line(expr: &Expr, rules: &Rules, coordinates: &[Expr]) -> Expr {
    normal(&expr.replace(Reads::HERE | Reads::PATH, &mut |node| match &rules.scoring {
        Some(scoring) if let Some((_, sign)) = scoring.held.filter(|held| node.op == Op::Register(held.0)) => {
            Some(combination([(Expr::integer(scoring.offset), sign), (Expr::leaf(Op::Next(0)), -sign)]))
        }
        _ => Some(coordinates[rules.dimensions.iter().position(|dimension| dimension.leaf.op == node.op)?].clone()),
    }))
}

/// Bounds on the sum of the factors times numbers in these ranges.
fn span(factors: &[i64], ranges: impl IntoIterator<Item = Interval>) -> Interval {
    let ends = factors.iter().zip(ranges).map(|(factor, range)| [range.low, range.high].map(|end| end * factor));
    ends.fold(Interval::point(0), |sum, [a, b]| Interval::new(sum.low + a.min(b), sum.high + a.max(b)))
}
