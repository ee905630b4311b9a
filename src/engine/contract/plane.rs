//! The inner loop for two kinds of move: a sum of binomials over the points below and left of a target.

use super::course::Course;
use super::network::Network;
use crate::number::{Modulus, Ring, wide_sum};

/// The factors of this many terms are fetched, and then multiplied in vectors.
const BATCH: usize = 256;

pub(super) struct Plane<'a> {
    ring: Ring,
    factorials: &'a [u32],
    inverses: &'a [u32],
    /// The lowest counts of any station.
    origin: [i64; 2],
    /// `-1 / M` modulo 2^32, for Montgomery's reduction.
    negated_inverse: u32,
    /// 2^64, which two such reductions take out of each term.
    correction: u64,
}

/// In rising order of the second count.
#[derive(Default)]
pub(super) struct Points {
    firsts: Vec<u32>,
    seconds: Vec<u32>,
    amounts: Vec<u32>,
}

impl Points {
    pub fn insert(&mut self, [first, second]: [u32; 2], amount: u64) {
        let at = self.seconds.partition_point(|&other| other <= second);
        self.firsts.insert(at, first);
        self.seconds.insert(at, second);
        self.amounts.insert(at, amount as u32);
    }
}

impl<'a> Plane<'a> {
    /// Whether it is likely to apply.
    pub fn suits(course: &Course<'_>, modulus: Modulus) -> bool {
        let lattice = &course.lattice;
        (lattice.counts == 2 && lattice.spare.is_none() && lattice.is_unweighted() && course.mirrors.is_empty())
            && (modulus.get() < 1 << 31 && modulus.get() % 2 == 1)
    }

    pub fn new(network: &'a Network<'a>) -> Option<Self> {
        let (ring, stations) = (network.ring, network.stations);
        (Self::suits(network.course, ring.modulus) && stations.cosets() == 1).then_some(())?;
        let [factorials, inverses] = network.walks.multinomials.narrow_factorials()?;
        let points = || stations.list.iter().filter(|station| station.kind.is_point());
        let places = || points().flat_map(|station| [stations.inlet(station), stations.outlet(station)]);
        let origin = [places().map(|place| place[1]).min()?, places().map(|place| place[2]).min()?];
        places().all(|place| place[1] - origin[0] < 1 << 30 && place[2] - origin[1] < 1 << 30).then_some(())?;
        let negated_inverse = (Modulus::new(1 << 32).inverse(ring.modulus.get())? as u32).wrapping_neg();
        Some(Self { ring, factorials, inverses, origin, negated_inverse, correction: ring.reduce(1 << 64) })
    }

    pub fn position(&self, place: &[i64]) -> [u32; 2] {
        [(place[1] - self.origin[0]) as u32, (place[2] - self.origin[1]) as u32]
    }

    /// Each point's amount times its walks to `target`.
    pub fn sum(&self, points: &Points, target: [u32; 2]) -> u64 {
        let count = points.seconds.partition_point(|&second| second <= target[1]);
        let batches =
            points.firsts[..count].chunks(BATCH).zip(points.seconds.chunks(BATCH)).zip(points.amounts.chunks(BATCH));
        let sum = self.ring.arch.dispatch(
            #[inline(always)]
            || {
                let mut sum = 0;
                for ((firsts, seconds), amounts) in batches {
                    sum += self.batch(firsts, seconds, amounts, target);
                }
                sum
            },
        );
        self.ring.multiply(self.ring.reduce(sum), self.correction)
    }

    #[inline(always)]
    fn batch(&self, firsts: &[u32], seconds: &[u32], amounts: &[u32], target: [u32; 2]) -> u128 {
        let [mut tops, mut lefts, mut rights] = [[0_u32; BATCH]; 3];
        let fetch = |table: &[u32], index: u32| table.get(index as usize).copied().unwrap_or(0);
        for (((&first, &second), top), (left, right)) in
            firsts.iter().zip(seconds).zip(&mut tops).zip(lefts.iter_mut().zip(&mut rights))
        {
            // A point beyond the target wraps past the table, which is shorter than 2^31, and so counts as 0.
            let (across, along) = (target[0].wrapping_sub(first), target[1].wrapping_sub(second));
            (*top, *left) = (fetch(self.factorials, across.wrapping_add(along)), fetch(self.inverses, across));
            *right = fetch(self.inverses, along);
        }
        let (modulus, negated_inverse) = (self.ring.modulus.get() as u32, self.negated_inverse);
        // Both residues are below 2^31, so the sum is below 2^64 and the result below 2^32.
        let reduced = |a: u32, b: u32| {
            let product = u64::from(a) * u64::from(b);
            (product + u64::from((product as u32).wrapping_mul(negated_inverse)) * u64::from(modulus)) >> 32
        };
        let factors = amounts[..firsts.len()].iter().zip(&tops).zip(lefts.iter().zip(&rights));
        wide_sum(factors.map(|((&amount, &top), (&left, &right))| reduced(amount, top) * reduced(left, right)))
    }
}
