//! Bounds on the bits of an exact count, which decide how many primes or limbs it needs.
//!
//! Each is the binary logarithm of a bound on the summed absolute weights of the paths that count.

mod chernoff;

use super::{Move, Order, Plan, level_of};
use crate::expr::{Expr, Interval};

impl Plan {
    /// A bound that is quick to find. It is infinite if the number of moves has none.
    pub fn weight_bits(&self) -> f64 {
        weight_bits(self)
    }

    /// A closer bound for a large region and fixed moves that cannot loop. It takes about a tenth of a millisecond.
    pub fn close_weight_bits(&self) -> Option<f64> {
        chernoff::path_bits(self)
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

/// A bound on the logarithm of the summed absolute weights of the paths that count.
fn weight_bits(plan: &Plan) -> f64 {
    let Some(longest) = plan.longest else { return f64::INFINITY };
    let weigh = |rule: &Move, expr: &Expr| {
        plan.ranges_on_landing(rule).map_or(0.0, |ranges| ranges.of(expr).magnitude() as f64)
    };
    let weights: Vec<_> =
        plan.moves.iter().map(|rule| plan.choices_in_loops(rule) * weigh(rule, &rule.weight)).collect();
    let landings = plan.moves.iter().zip(&weights).map(|(rule, weight)| weight * plan.choices_in_slide(rule));
    let mut bits = longest as f64 * landings.sum::<f64>().max(1.0).log2();
    if let Order::Rising(factors) = &plan.order {
        bits = bits.min(bits_by_level(plan, factors, &weights));
    }
    let starts =
        (plan.starts.cells().max(1) as f64).log2() + log_size(plan.ranges().at(&plan.starts).of(&plan.start_weight));
    starts + bits + (longest as f64 + 1.0).log2()
}

/// If the moves' weights times `2^(-rate * gain)` add up to 1 at most, so do those of the paths of any one length.
fn bits_by_level(plan: &Plan, factors: &[i64], weights: &[f64]) -> f64 {
    let corner = |low: &[i64], high: &[i64], highest: bool| {
        let corner: Vec<_> = (0..factors.len())
            .map(|axis| if (factors[axis] > 0) == highest { high[axis] } else { low[axis] })
            .collect();
        level_of(factors, &corner) as f64
    };
    let gain = |rule: &Move| {
        let step = plan.ranges_on(rule).map_or([Interval::ALL; crate::expr::MAX_AXES], |ranges| ranges.step);
        corner(&step.map(|part| part.low), &step.map(|part| part.high), false).max(1.0)
    };
    let least_gain = |rule: &Move| {
        if rule.slide {
            rule.fixed_offset().map_or(1.0, |offset| (level_of(factors, &offset) as f64).max(1.0))
        } else {
            gain(rule)
        }
    };
    let gains: Vec<_> = plan.moves.iter().map(least_gain).collect();
    let total = |rate: f64| {
        let share = |((rule, weight), gain): ((&Move, &f64), &f64)| {
            if rule.slide {
                weight / (rate * gain * std::f64::consts::LN_2).exp_m1()
            } else {
                weight / (rate * gain).exp2()
            }
        };
        plan.moves.iter().zip(weights).zip(&gains).map(share).sum::<f64>()
    };
    let (mut low, mut high) = (0.0, 1024.0);
    for _ in 0..26 {
        let middle = f64::midpoint(low, high);
        if total(middle) <= 1.0 - 1e-9 { high = middle } else { low = middle }
    }
    let span = corner(&plan.ends.low, &plan.ends.high, true) - corner(&plan.starts.low, &plan.starts.high, false);
    // Levels near the ends of 64 bits lose their last places as doubles.
    let doubt = corner(&plan.ends.low, &plan.ends.high, true).abs() * 1e-15;
    high * (span + doubt).max(0.0)
}
