//! Bounds on the bits of an exact count, which decide how many primes or limbs it needs.
//!
//! Each is the binary logarithm of a bound on the summed absolute weights of the paths that count.

mod chernoff;

use super::order::{levels, sides};
use super::{Move, Order, Plan, level_of};
use crate::expr::Interval;

impl Plan {
    /// A bound that is quick to find. It is infinite if the number of moves has none.
    pub fn weight_bits(&self) -> f64 {
        let Some(longest) = self.longest else { return f64::INFINITY };
        let weigh = |rule: &Move| {
            let largest = self.ranges_on_landing(rule).map_or(0, |ranges| ranges.of(&rule.weight).magnitude());
            self.choices_in_loops(rule) * largest as f64
        };
        let weights: Vec<_> = self.moves.iter().map(weigh).collect();

        // Each move of a path multiplies the total by no more than the weights of all that it could do.
        let landings = self.moves.iter().zip(&weights).map(|(rule, weight)| weight * self.choices_in_slide(rule));
        let mut bits = longest as f64 * landings.sum::<f64>().max(1.0).log2();
        if let Order::Rising(factors) = &self.order {
            bits = bits.min(bits_by_level(self, factors, &weights));
        }

        let start_weight = log_size(self.ranges().at(&self.starts).of(&self.start_weight));
        self.most_starts().max(1.0).log2() + start_weight + bits + (longest as f64 + 1.0).log2()
    }

    /// A closer bound for a large region and fixed moves that cannot loop. It takes a search.
    pub fn close_weight_bits(&self) -> Option<f64> {
        chernoff::weight_bits(self)
    }

    /// The bits that hold any of the goal's sums with its sign. `weight_bits` is an engine's own bound, if it has one.
    pub fn sum_bits(&self, weight_bits: Option<f64>) -> f64 {
        let at_end = self.ranges_at_end();
        let factor = self.goal.sums.iter().map(|sum| log_size(at_end.of(sum))).fold(0.0, f64::max);
        self.weight_bits().min(weight_bits.unwrap_or(f64::INFINITY)) * (1.0 + 1e-9) + factor + 2.0
    }
}

fn log_size(range: Interval) -> f64 {
    (range.magnitude().max(1) as f64).log2()
}

/// A bound from how far the level must rise, given the summed absolute `weights` of each move.
///
/// If the moves' weights times `2^(-rate * gain)` add up to 1 at most, so do those of the paths of any one length.
fn bits_by_level(plan: &Plan, factors: &[i64], weights: &[f64]) -> f64 {
    let least_gain = |rule: &Move| {
        let gain = match rule.slide {
            true => rule.fixed_offset().map(|offset| level_of(factors, &offset)),
            false => plan.ranges_on(rule).map(|ranges| levels(factors, &ranges.step)[0]),
        };
        gain.unwrap_or(1).max(1) as f64
    };
    let gains: Vec<_> = plan.moves.iter().map(least_gain).collect();
    let total = |rate: f64| {
        // The distances of a slide add up as a geometric series.
        let share = |((rule, weight), gain): ((&Move, &f64), &f64)| match rule.slide {
            true => weight / (rate * gain * std::f64::consts::LN_2).exp_m1(),
            false => weight / (rate * gain).exp2(),
        };
        plan.moves.iter().zip(weights).zip(&gains).map(share).sum::<f64>()
    };

    // Bisection finds nearly the least such rate.
    let (mut low, mut high) = (0.0, 1024.0);
    for _ in 0..26 {
        let middle = f64::midpoint(low, high);
        if total(middle) <= 1.0 - 1e-9 { high = middle } else { low = middle }
    }

    // Levels near the ends of 64 bits lose their last places as doubles.
    let (first, last) =
        (levels(factors, &sides(&plan.starts))[0] as f64, levels(factors, &sides(&plan.ends))[1] as f64);
    high * (last - first + last.abs() * 1e-15).max(0.0)
}
