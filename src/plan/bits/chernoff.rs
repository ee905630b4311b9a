//! A bound on the size of an exact count, close enough that few primes are wasted.
//!
//! Give a move by `d` the mass `|weight| * exp(-t·d)`. If the masses of all moves add up to at most 1, so do those of
//! the paths between two cells, since no path stands on a cell twice. Their summed weight is then at most
//! `exp(t·distance)`, and it remains to find a good `t`.

use crate::expr::Expr;
use crate::plan::{Order, Plan};

/// The bound is not worth finding for a smaller region.
const FEW_CELLS: u128 = 10_000;

/// A move, with a bound on its absolute weight.
struct Mass {
    offset: Vec<f64>,
    weight: f64,
    slide: bool,
}

/// The bound, if it is worth finding and the moves allow it.
pub(super) fn weight_bits(plan: &Plan) -> Option<f64> {
    let Order::Rising(factors) = &plan.order else { return None };
    let (starts, ends) = (plan.start_box(), plan.end_box());
    let few = plan.region.cells() < FEW_CELLS || starts.is_empty() || ends.is_empty();
    if plan.modulus.is_some() || plan.grid.wraps() || few {
        return None;
    }

    let ranges = plan.ranges();
    let size = |weight: &Expr| weight.ty.is_scalar().then(|| ranges.of(weight).magnitude().max(1) as f64);
    let mut masses = Vec::new();
    for rule in &plan.moves {
        let offset = rule.fixed_offset()?.into_iter().map(|part| part as f64).collect();
        masses.push(Mass { offset, weight: size(&rule.weight)?, slide: rule.slide });
    }
    let exponent = |direction: &[f64]| {
        let farthest = direction.iter().enumerate().map(|(axis, &along)| {
            let distances = [(ends.high[axis], starts.low[axis]), (ends.low[axis], starts.high[axis])]
                .map(|(to, from)| i128::from(to) - i128::from(from));
            (along * distances[0] as f64).max(along * distances[1] as f64)
        });
        least_scale(&masses, direction).map_or(f64::INFINITY, |scale| scale * farthest.sum::<f64>().max(0.0))
    };

    // A pattern search improves the direction of `t`, starting from the plan's own order.
    let mut direction: Vec<f64> = factors.iter().map(|&factor| factor as f64).collect();
    let (mut best, mut stride) = (exponent(&direction), 0.5);
    for _ in 0..24 {
        let before = best;
        for (axis, by) in (0..direction.len()).flat_map(|axis| [(axis, stride), (axis, -stride)]) {
            let mut tried = direction.clone();
            tried[axis] += by;
            let found = exponent(&tried);
            if found < best {
                (best, direction) = (found, tried);
            }
        }
        stride *= if best < before { 1.0 } else { 0.5 };
    }

    let pairs = starts.cells() as f64 * plan.starts_per_cell() * ends.cells() as f64 * size(&plan.start_weight)?;
    // The margin covers the rounding of every step above.
    best.is_finite().then(|| (best * std::f64::consts::LOG2_E + pairs.log2()) * 1.0001 + 2.0)
}

/// A multiple of `direction` that serves as `t`, and is nearly the least.
fn least_scale(masses: &[Mass], direction: &[f64]) -> Option<f64> {
    let advance = |mass: &Mass| mass.offset.iter().zip(direction).map(|(a, b)| a * b).sum::<f64>();
    let advances: Vec<f64> = masses.iter().map(advance).collect();
    let is_light = |scale: f64| {
        let each = masses.iter().zip(&advances).map(|(mass, advance)| {
            mass.weight / if mass.slide { (scale * advance).exp_m1() } else { (scale * advance).exp() }
        });
        each.sum::<f64>() <= 1.0
    };

    let (mut low, mut high) = (0.0, 64.0);
    if advances.iter().any(|advance| *advance < 1e-3) || !is_light(high) {
        return None;
    }
    for _ in 0..20 {
        let middle = f64::midpoint(low, high);
        *if is_light(middle) { &mut high } else { &mut low } = middle;
    }
    Some(high)
}
