//! Straight barriers, and the mirrors that count the walks which keep clear of them (André; Gessel and Zeilberger).

use super::lattice::{Lattice, Stride, difference, narrowed, too_far};
use crate::engine::job::Stop;
use crate::expr::{Comparison, Expr, Function, Linear, Op, Region};
use crate::number::gcd;
use crate::plan::level_of;

pub(super) const MAX_MIRRORS: usize = 8;

/// Allows the cells on which `factors · cell + constant` is not negative. Factors are below 2^48, so a level fits 128 bits.
#[derive(Clone, Debug)]
pub(super) struct Wall {
    pub factors: Vec<i64>,
    pub constant: i128,
}

/// A wall that no move jumps, and whose reflection turns each move into another.
pub(super) struct Mirror {
    wall: Wall,
    /// What a move towards or away from the wall changes its level by.
    unit: i128,
    /// A move away from the wall less its image, in counts: a point at height `h` has its image `h` of these back.
    pub across: Vec<i64>,
    /// What `across` adds to the height over each mirror.
    pub lifts: Vec<i64>,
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

    /// Whether at most `moves` strides can lead from an allowed start past the wall and back to an allowed end.
    pub fn is_in_the_way(&self, strides: &[Stride], starts: &Region, ends: &Region, moves: u64) -> bool {
        let changes = || strides.iter().map(|stride| level_of(&self.factors, &stride.offset));
        let (fall, rise) = (-changes().min().unwrap_or(0), changes().max().unwrap_or(0));
        let needed = |hull, rate| self.least_level(hull).max(0) / rate + 1;
        fall > 0 && rise > 0 && needed(starts, fall).saturating_add(needed(ends, rise)) <= moves.into()
    }

    /// With no common divisor in its factors, so that parallel walls compare.
    fn reduced(&self) -> Self {
        let divisor = self.factors.iter().fold(0, |divisor, factor| gcd(divisor, factor.unsigned_abs())).max(1);
        let factors = self.factors.iter().map(|&factor| (i128::from(factor) / i128::from(divisor)) as i64).collect();
        Self { factors, constant: self.constant.div_euclid(divisor.into()) }
    }

    /// Its unit, and a move away from it less the move that is its image.
    fn reflection(&self, lattice: &Lattice) -> Option<(i128, Vec<i64>)> {
        let (strides, change) = (&lattice.strides, |stride: &Stride| level_of(&self.factors, &stride.offset));
        let away = strides.iter().max_by_key(|stride| change(stride))?;
        let unit = change(away);
        if strides.iter().any(|stride| ![-unit, 0, unit].contains(&change(stride))) {
            return None;
        }
        // Without a spare change, all walks between two points have one weight, and the images only count them.
        let mirrors = |towards: &&Stride| {
            strides.iter().all(|stride| {
                let shift = || difference(away, towards).map(|part| part * change(stride).signum());
                let alike = |image: &Stride| lattice.spare.is_none() || image.weight == stride.weight;
                strides.iter().any(|image| difference(stride, image).eq(shift()) && alike(image))
            })
        };
        let towards = strides.iter().filter(|stride| change(stride) == -unit).find(mirrors)?;
        Some((unit, difference(away, towards).map(narrowed).collect::<Option<_>>()?))
    }
}

impl Mirror {
    /// For walls that are in the way.
    pub fn all(walls: impl Iterator<Item = Wall>, lattice: &Lattice) -> Result<Vec<Self>, Stop> {
        let mut walls: Vec<_> = walls.map(|wall| wall.reduced()).collect();
        walls.sort_by(|a, b| (&a.factors, a.constant).cmp(&(&b.factors, b.constant)));
        walls.dedup_by(|looser, kept| looser.factors == kept.factors);
        let unmirrored = || Stop::declined("the moves are not symmetric about a barrier or a side of the grid");
        let reflections: Option<Vec<_>> = walls.iter().map(|wall| wall.reflection(lattice)).collect();
        let reflections = reflections.filter(|all| all.len() <= MAX_MIRRORS).ok_or_else(unmirrored)?;
        let mut mirrors = Vec::new();
        for (wall, (unit, across)) in walls.iter().zip(&reflections) {
            let lifts = walls.iter().zip(&reflections).map(|(wall, (unit, _))| level_of(&wall.factors, across) / unit);
            let lifts = lifts.map(|lift| lift as i64).collect();
            let across = lattice.locate(across).and_then(|(_, counts)| counts).ok_or_else(too_far)?;
            mirrors.push(Self { wall: wall.clone(), unit: *unit, across, lifts });
        }
        // Vinberg's condition: the images of the allowed chamber then never overlap.
        let mut pairs = (0..mirrors.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let fit = |(a, b): (usize, usize)| {
            matches!((mirrors[a].lifts[b], mirrors[b].lifts[a]), (0, 0) | (i64::MIN..0, i64::MIN..0))
        };
        if pairs.all(fit) { Ok(mirrors) } else { Err(Stop::declined("two barriers meet at too wide an angle")) }
    }

    /// The moves that it takes to land on the wall from an allowed cell.
    pub fn height(&self, cell: &[i64]) -> i128 {
        self.wall.level(cell) / self.unit + 1
    }

    /// The height of the chamber between this mirror and one that faces it, if there is one.
    pub fn corridor(&self, mirrors: &[Self]) -> Option<f64> {
        let width = |other: &Self| (self.wall.constant as f64 + other.wall.constant as f64) / self.unit as f64;
        mirrors.iter().find(|other| other.wall.faces(&self.wall)).map(|other| width(other).max(0.0) + 2.0)
    }
}
