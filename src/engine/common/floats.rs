//! Lets an engine add up in plain doubles where a plan allows it, and proves how far off that can be.

use crate::number::{Amount, Ball};

/// An engine may replace any value smaller than this by 0, at any time. It should, since subnormal doubles are slow.
pub(crate) const NEGLIGIBLE: f64 = 1e-270;
/// The logarithm of what all underflows lose together, before it grows: 2^64 operations, in each of 2^64 last states.
const LOST_BITS: f64 = -760.0;

/// How far off the sums of one walk in doubles can be.
#[derive(Clone, Copy)]
pub(crate) struct Rounding {
    /// The error, as a share of the sum of absolute values.
    relative: f64,
    /// The logarithm of what underflow can have taken.
    lost_bits: f64,
}

impl Rounding {
    /// For a walk of at most `moves` moves, in which no path's term is rounded more than `roundings` times: once for
    /// each weight, each product, and each sum that it is part of.
    ///
    /// `growth` bounds the absolute weights of the moves that leave any one state, added up; or else of those that
    /// enter it. If the walk has dropped no value and met no underflow, it is 0.
    pub fn new(moves: f64, roundings: f64, growth: f64) -> Self {
        let grown = if growth <= 1.0 { 0.0 } else { (moves * growth.log2() * 1.001).min(f64::INFINITY) };
        // This is Higham's gamma, as a share of the rounded sum. It also holds if `growth` itself was rounded.
        let share = roundings * f64::EPSILON / 2.0;
        Self {
            relative: if share < 1e-3 { share * 1.01 } else { f64::INFINITY },
            lost_bits: if growth == 0.0 { f64::NEG_INFINITY } else { LOST_BITS + grown },
        }
    }

    /// The amount that `sum` stands for, times `2^exponent` if the walk has scaled its weights.
    ///
    /// `size` is what the same walk gives on absolute weights, so it is `sum` if none is negative. After an overflow
    /// nothing is known of the amount, and so it is asked for again.
    pub fn amount(self, sum: f64, size: f64, exponent: i64) -> Amount {
        let lost = Ball::around(0.0, f64::from(self.lost_bits != f64::NEG_INFINITY), self.lost_bits.ceil() as i64);
        let scale = Ball::around(1.0, 0.0, exponent);
        Amount::Rounded((Ball::around(sum, size * self.relative, 0) + lost) * scale)
    }
}

#[cfg(test)]
mod tests {
    use dashu_ratio::RBig;

    use super::*;

    #[test]
    fn a_chain_of_doubles_lies_within_its_bound_through_signs_underflow_and_overflow() {
        let fraction = |above: i64, below: u64| RBig::from_parts(above.into(), below.into());
        for (weights, steps, is_known) in [
            ([fraction(1, 3), fraction(2, 3)], 300, true),
            ([fraction(9, 7), fraction(-5, 7)], 30, true),
            ([fraction(1, 1 << 40), fraction(1, 1 << 50)], 80, true),
            ([fraction(1 << 40, 3), fraction(1, 3)], 80, false),
        ] {
            let [a, b] = weights.clone().map(|weight| weight.to_f64().value());
            let (mut exact, mut sums, mut sizes) = ([RBig::ZERO, RBig::ONE], [0.0, 1.0], [0.0, 1.0]);
            for _ in 0..steps {
                exact = [exact[1].clone(), &weights[0] * &exact[1] + &weights[1] * &exact[0]];
                sums = [sums[1], a * sums[1] + b * sums[0]].map(|sum| if sum.abs() < NEGLIGIBLE { 0.0 } else { sum });
                sizes = [sizes[1], a.abs() * sizes[1] + b.abs() * sizes[0]];
            }
            let rounding = Rounding::new(f64::from(steps), 3.0 * f64::from(steps), a.abs() + b.abs());
            let ends = rounding.amount(sums[1], sizes[1], 0).to_ball().ends(5000);
            assert_eq!(ends.is_some(), is_known);
            assert!(
                ends.is_none_or(|[low, high]| {
                    low <= exact[1] && exact[1] <= high && high - low < fraction(1, 10_000)
                })
            );
        }
    }
}
