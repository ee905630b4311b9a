//! Ranges of integers, and arithmetic on them.

use super::{Arithmetic, Comparison};

/// The integers from `low` to `high`, both included.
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

    /// The interval with each end cut down to 64 bits.
    pub fn clamped(low: i128, high: i128) -> Self {
        let clamp = |bound: i128| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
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

    /// Bounds on the results that exist, and whether some pair of operands has none. A quotient is rounded outward.
    pub fn apply(self, operator: Arithmetic, other: Self) -> (Self, bool) {
        if self.is_empty() || other.is_empty() {
            return (Self::EMPTY, false);
        }

        // The results lie between the least and the greatest of these corners.
        let (a, b) = (self.wide(), other.wide());
        let divisors = || [b[0], b[1], -1, 1].into_iter().filter(|d| *d != 0 && (b[0]..=b[1]).contains(d));
        let floor = |n: i128, d: i128| (n * d.signum()).div_euclid(d.abs());
        let corners: Vec<i128> = match operator {
            Arithmetic::Add => vec![a[0] + b[0], a[1] + b[1]],
            Arithmetic::Subtract => vec![a[0] - b[1], a[1] - b[0]],
            Arithmetic::Multiply => vec![a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]],
            Arithmetic::FloorDivide => divisors().flat_map(|d| a.map(|n| floor(n, d))).collect(),
            Arithmetic::Divide => {
                divisors().flat_map(|d| a.into_iter().flat_map(move |n| [floor(n, d), -floor(-n, d)])).collect()
            }
            Arithmetic::Remainder if b[0] == b[1] && b[0] != 0 && floor(a[0], b[0]) == floor(a[1], b[0]) => {
                a.map(|n| n - floor(n, b[0]) * b[0]).into()
            }
            Arithmetic::Remainder if a[0] >= 0 && b[0] > 0 => vec![0, a[1].min(b[1] - 1)],
            Arithmetic::Remainder => vec![(b[0] + 1).min(0), (b[1] - 1).max(0)],
            Arithmetic::Power => {
                let power = |base: i128, exponent: i128| base.saturating_pow(exponent.clamp(0, 200) as u32);
                let largest = power(self.magnitude().into(), b[1]).max(1);
                let least = match a[0] {
                    1.. => power(a[0], b[0]),
                    _ if a[0] == 0 || b == [2, 2] => 0,
                    _ => -largest,
                };
                vec![least, largest]
            }
        };

        let undefined = match operator {
            Arithmetic::Divide | Arithmetic::FloorDivide | Arithmetic::Remainder => other.contains(0),
            Arithmetic::Power => other.low < 0,
            _ => false,
        };
        match (corners.iter().min(), corners.iter().max()) {
            (Some(&low), Some(&high)) => {
                let bounds = Self::clamped(low, high);
                (bounds, undefined || bounds.wide() != [low, high])
            }
            _ => (Self::ALL, true),
        }
    }

    /// What the comparison can give, as truth values.
    pub fn compare(self, comparison: Comparison, other: Self) -> Self {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let overlap = !self.intersection(other).is_empty();
        [(self.low < other.high, Less), (overlap, Equal), (self.high > other.low, Greater)]
            .into_iter()
            .filter(|(possible, _)| *possible)
            .fold(Self::EMPTY, |results, (_, order)| results.hull(Self::point(comparison.holds(order).into())))
    }

    /// Its ends in 128 bits, where no sum or product of two overflows.
    pub fn wide(self) -> [i128; 2] {
        [self.low.into(), self.high.into()]
    }
}

/// Writes it as a spec writes a range; an end at the limit of 64 bits is left open.
impl std::fmt::Display for Interval {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let end = |bound: i64| if bound == i64::MIN || bound == i64::MAX { String::new() } else { bound.to_string() };
        write!(formatter, "{}..{}", end(self.low), end(self.high))
    }
}
