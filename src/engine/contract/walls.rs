//! Straight barriers.

use super::lattice::FixedMove;
use crate::expr::{Comparison, Expr, Function, Linear, Op, Region};
use crate::number::gcd;
use crate::plan::level_of;

/// Allows the cells on which `factors · cell + constant` is not negative. Factors are below 2^48, so a level fits 128 bits.
#[derive(Clone, Debug)]
pub(super) struct Wall {
    pub factors: Vec<i64>,
    pub constant: i128,
}

/// The least that `factors · cell` is in a box.
pub(super) fn lowest(factors: &[i64], region: &Region) -> i128 {
    let corner = |(axis, &factor): (usize, &i64)| if factor > 0 { region.low[axis] } else { region.high[axis] };
    level_of(factors, &factors.iter().enumerate().map(corner).collect::<Vec<_>>())
}

impl Wall {
    /// The sides of a box that are not open.
    pub fn around(region: &Region) -> impl Iterator<Item = Self> {
        let axes = region.low.len();
        let sides = (0..axes).flat_map(|axis| [(axis, 1, region.low[axis]), (axis, -1, region.high[axis])]);
        sides.filter(|&(_, _, bound)| bound != i64::MIN && bound != i64::MAX).map(move |(axis, sign, bound)| Self {
            factors: (0..axes).map(|other| if other == axis { sign } else { 0 }).collect(),
            constant: -i128::from(sign) * i128::from(bound),
        })
    }

    /// The walls that allow just the cells which pass a comparison, if it is straight.
    pub fn of_test(allowed: &Expr, axes: usize) -> Option<Vec<Self>> {
        let (linear, comparison) = Linear::of_comparison(allowed)?;
        let sides: &[(i64, i128)] = match comparison {
            Comparison::GreaterOrEqual => &[(1, 0)],
            Comparison::Greater => &[(1, -1)],
            Comparison::LessOrEqual => &[(-1, 0)],
            Comparison::Less => &[(-1, -1)],
            Comparison::Equal => &[(1, 0), (-1, 0)],
            Comparison::NotEqual => return None,
        };

        if let ([(term, factor)], &[(sign, room)]) = (&linear.terms[..], sides)
            && term.op == Op::Call(Function::Abs)
            && *factor == -sign
        {
            let (inner, room) = (Linear::of(&term.args[0]), room + i128::from(sign) * i128::from(linear.constant));
            return [1, -1].into_iter().map(|sign| Self::of_linear(&inner, sign, room, axes)).collect();
        }
        sides.iter().map(|&(sign, room)| Self::of_linear(&linear, sign, room, axes)).collect()
    }

    /// Allows the cells where `sign * linear + room` is not negative.
    pub fn of_linear(linear: &Linear, sign: i64, room: i128, axes: usize) -> Option<Self> {
        let signed = |factor: i64| (factor.unsigned_abs() < 1 << 48).then(|| factor * sign);
        let factors = linear.factors_of(Op::Here, axes)?.into_iter().map(signed).collect::<Option<_>>()?;
        Some(Self { factors, constant: i128::from(sign) * i128::from(linear.constant) + room })
    }

    pub fn least_level(&self, region: &Region) -> i128 {
        lowest(&self.factors, region) + self.constant
    }

    pub fn faces(&self, other: &Self) -> bool {
        self.factors.iter().zip(&other.factors).all(|(&a, &b)| a == -b)
    }

    pub fn level(&self, cell: &[i64]) -> i128 {
        level_of(&self.factors, cell) + self.constant
    }

    /// Whether at most `moves` moves can lead from an allowed start past the wall and back to an allowed end.
    pub fn is_in_the_way(&self, fixed_moves: &[FixedMove], starts: &Region, ends: &Region, moves: u64) -> bool {
        let changes = || fixed_moves.iter().map(|fixed| level_of(&self.factors, &fixed.offset));
        let (fall, rise) = (-changes().min().unwrap_or(0), changes().max().unwrap_or(0));
        let needed = |hull, rate| self.least_level(hull).max(0) / rate + 1;
        fall > 0 && rise > 0 && needed(starts, fall).saturating_add(needed(ends, rise)) <= moves.into()
    }

    /// The same wall with no common divisor in its factors, so that parallel walls compare.
    pub fn reduced(&self) -> Self {
        let divisor = self.factors.iter().fold(0, |divisor, factor| gcd(divisor, factor.unsigned_abs())).max(1);
        let factors = self.factors.iter().map(|&factor| (i128::from(factor) / i128::from(divisor)) as i64).collect();
        Self { factors, constant: self.constant.div_euclid(divisor.into()) }
    }
}
