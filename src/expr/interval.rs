//! Ranges of integers, and arithmetic on them.

use super::{Arithmetic, Comparison};

/// Stands for an open end. It is so large that its quotient by any 64-bit number is still open.
pub(super) const INFINITY: i128 = 1 << 126;

/// The integers from `low` to `high`, both included.
///
/// An end at the limit of 64 bits is open, unless the interval is that one value: the true value may lie beyond it,
/// where a run would overflow. A rule that is dropped on the strength of an interval takes its overflow with it, so
/// intervals must hold of the true values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ALL: Self = Self { low: i64::MIN, high: i64::MAX };
    pub const EMPTY: Self = Self { low: i64::MAX, high: i64::MIN };
    pub const TRUTH: Self = Self { low: 0, high: 1 };

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn point(value: i64) -> Self {
        Self { low: value, high: value }
    }

    /// The interval that is open at each end which passes 64 bits.
    pub fn clamped(low: i128, high: i128) -> Self {
        let clamp = |bound: i128| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        // What lies wholly beyond a limit must not shrink to the one value at that limit.
        let low = if high > i64::MAX.into() { low.min((i64::MAX - 1).into()) } else { low };
        let high = if low < i64::MIN.into() { high.max((i64::MIN + 1).into()) } else { high };
        Self { low: clamp(low), high: clamp(high) }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// Whether it stays clear of the ends of the 64-bit range.
    pub fn is_bounded(self) -> bool {
        self.low > i64::MIN && self.high < i64::MAX
    }

    pub fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// How many integers it holds.
    pub fn size(self) -> u128 {
        (i128::from(self.high) - i128::from(self.low) + 1).max(0) as u128
    }

    /// The largest absolute value.
    pub fn magnitude(self) -> u64 {
        if self.is_empty() { 0 } else { self.low.unsigned_abs().max(self.high.unsigned_abs()) }
    }

    pub fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn covers(self, other: Self) -> bool {
        other.is_empty() || (self.low <= other.low && other.high <= self.high)
    }

    pub fn hull(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { low: self.low.min(other.low), high: self.high.max(other.high) },
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    /// Bounds on the true results, and whether some pair of 64-bit operands has no 64-bit result. A quotient is rounded
    /// outward.
    pub fn apply(self, operator: Arithmetic, other: Self) -> (Self, bool) {
        if self.is_empty() || other.is_empty() {
            return (Self::EMPTY, false);
        }
        let Some(held) = extremes(operator, self.wide(), other.wide()) else { return (Self::ALL, true) };

        let undefined = match operator {
            Arithmetic::Divide | Arithmetic::FloorDivide | Arithmetic::Remainder => other.contains(0),
            Arithmetic::Power => other.low < 0,
            _ => false,
        };
        let overflows = held.iter().any(|end| i64::try_from(*end).is_err());
        let is_open = !self.is_bounded() || !other.is_bounded();
        let [low, high] = is_open.then(|| extremes(operator, self.ends(), other.ends())).flatten().unwrap_or(held);
        (Self::clamped(low, high), undefined || overflows)
    }

    /// Whether the operation may give the least integer, though neither operand can be that.
    pub(super) fn gives_the_least_anew(self, operator: Arithmetic, other: Self) -> bool {
        self.low.min(other.low) > i64::MIN
            && extremes(operator, self.wide(), other.wide()).is_none_or(|[low, _]| low <= i64::MIN.into())
    }

    /// What the comparison can give, as truth values.
    pub fn compare(self, comparison: Comparison, other: Self) -> Self {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let (a, b, overlap) = (self.ends(), other.ends(), !self.intersection(other).is_empty());
        [(a[0] < b[1], Less), (overlap, Equal), (a[1] > b[0], Greater)]
            .into_iter()
            .filter(|(possible, _)| *possible)
            .fold(Self::EMPTY, |results, (_, order)| results.hull(Self::point(comparison.holds(order).into())))
    }

    /// The least and the greatest value that a run can hold, in 128 bits, where no sum or product of two overflows.
    pub fn wide(self) -> [i128; 2] {
        [self.low.into(), self.high.into()]
    }

    /// The ends of a range of steps. An open one is the widest gap between two cells, which a slide can cross.
    pub fn reach(self) -> [i128; 2] {
        self.ends().map(|end| end.clamp(-1 << 64, 1 << 64))
    }

    /// Its true ends, with [`INFINITY`] for an open one.
    pub(super) fn ends(self) -> [i128; 2] {
        let end = |bound: i64, limit, open| if bound == limit && self.low < self.high { open } else { bound.into() };
        [end(self.low, i64::MIN, -INFINITY), end(self.high, i64::MAX, INFINITY)]
    }
}

/// The least and the greatest result of operands between these ends; `None` if there is no result.
fn extremes(operator: Arithmetic, a: [i128; 2], b: [i128; 2]) -> Option<[i128; 2]> {
    let divisors = || [b[0], b[1], -1, 1].into_iter().filter(|d| *d != 0 && (b[0]..=b[1]).contains(d));
    let floor = |n: i128, d: i128| (n * d.signum()).div_euclid(d.abs());
    let corners: Vec<i128> = match operator {
        Arithmetic::Add => vec![a[0].saturating_add(b[0]), a[1].saturating_add(b[1])],
        Arithmetic::Subtract => vec![a[0].saturating_sub(b[1]), a[1].saturating_sub(b[0])],
        Arithmetic::Multiply => a.into_iter().flat_map(|a| b.map(|b| a.saturating_mul(b))).collect(),
        Arithmetic::FloorDivide => divisors().flat_map(|d| a.map(|n| floor(n, d))).collect(),
        Arithmetic::Divide => {
            divisors().flat_map(|d| a.into_iter().flat_map(move |n| [floor(n, d), -floor(-n, d)])).collect()
        }
        Arithmetic::Remainder if b[0] == b[1] && b[0] != 0 && floor(a[0], b[0]) == floor(a[1], b[0]) => {
            a.map(|n| n - floor(n, b[0]) * b[0]).into()
        }
        Arithmetic::Remainder if a[0] >= 0 && b[0] > a[1] => a.into(),
        Arithmetic::Remainder if a[0] >= 0 && b[0] > 0 => vec![0, a[1].min(b[1] - 1)],
        Arithmetic::Remainder => vec![(b[0] + 1).min(0), (b[1] - 1).max(0)],
        Arithmetic::Power => {
            let power = |base: i128, exponent: i128| base.saturating_pow(exponent.clamp(0, 200) as u32);
            let largest = power(a[0].abs().max(a[1].abs()), b[1]).max(1);
            let least = match a[0] {
                1.. => power(a[0], b[0]),
                _ if a[0] == 0 || b == [2, 2] => 0,
                _ => -largest,
            };
            vec![least, largest]
        }
    };
    Some([*corners.iter().min()?, *corners.iter().max()?])
}

/// Writes it as a spec writes a range; an end at the limit of 64 bits is left open.
impl std::fmt::Display for Interval {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let end = |bound: i64| if bound == i64::MIN || bound == i64::MAX { String::new() } else { bound.to_string() };
        write!(formatter, "{}..{}", end(self.low), end(self.high))
    }
}

#[cfg(test)]
mod tests {
    use dashu_int::IBig;

    use super::*;

    /// Each interval whose ends are near 0 or a limit, with values that it stands for.
    fn samples() -> Vec<(Interval, Vec<IBig>)> {
        let ends = [i64::MIN, i64::MIN + 1, -(1 << 62), -3, -1, 0, 1, 2, 1 << 32, i64::MAX - 1, i64::MAX];
        let intervals = ends.iter().flat_map(|&low| ends.map(|high| Interval::new(low, high)));
        let values = |range: Interval| {
            let beyond = range.ends().into_iter().filter(|end| end.abs() == INFINITY);
            let beyond = beyond.flat_map(|end| [64, 200].map(|bits| IBig::from(end.signum()) << bits));
            (range, range.wide().map(IBig::from).into_iter().chain(beyond).collect())
        };
        intervals.filter(|range| !range.is_empty()).map(values).collect()
    }

    #[test]
    fn bounds_hold_of_values_beyond_64_bits() {
        let remainder = |a: &IBig, b: &IBig| (a % b + b) % b;
        let samples = samples();
        for ((left, lefts), (right, rights)) in samples.iter().flat_map(|a| samples.iter().map(move |b| (a, b))) {
            for (a, b) in lefts.iter().flat_map(|a| rights.iter().map(move |b| (a, b))) {
                let mut results =
                    vec![(Arithmetic::Add, a + b), (Arithmetic::Subtract, a - b), (Arithmetic::Multiply, a * b)];
                if !b.is_zero() {
                    results.push((Arithmetic::Remainder, remainder(a, b)));
                    results.push((Arithmetic::FloorDivide, (a - remainder(a, b)) / b));
                }

                for (operator, result) in results {
                    let [low, high] = left.apply(operator, *right).0.ends();
                    let within =
                        (low == -INFINITY || result >= low.into()) && (high == INFINITY || result <= high.into());
                    assert!(within, "{a} {operator:?} {b} in {left:?} and {right:?}");
                }
                assert!(left.compare(Comparison::Less, *right).contains((a < b).into()), "{a} < {b}");
            }
        }
    }
}
