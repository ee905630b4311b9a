//! The inner loop for two kinds of move: sums of binomials over the points below and left of each target.
//!
//! Three look-ups a pair are all the cost, and the tables are far larger than the cache. So the pairs are taken one
//! window of their second difference at a time, while the first difference slides on; what enters the window is first
//! read in order, which the processor sees coming.

use std::ops::Range;

use super::network::Network;
use super::problem::LatticeProblem;
use crate::diagnostic::Fallible;
use crate::engine::common::costs::step;
use crate::host::Budget;
use crate::host::parallel;
use crate::number::{Modulus, Montgomery, Ring, WideSum};

pub(super) const LANES: usize = 16;
/// The width of a window in entries of a table, chosen so that it stays in the cache.
const WINDOW: usize = 1 << 16;
const CACHE_LINE: usize = 16;

pub(super) struct BinomialSums<'a> {
    ring: Ring,
    montgomery: Montgomery,
    factorials: &'a [u32],
    inverses: &'a [u32],
    /// The lowest counts of any station.
    origin: [i64; 2],
    budget: &'a Budget,
}

/// Positions with their amounts, in rising order of the second count.
#[derive(Default)]
pub(super) struct Points {
    list: Vec<[u32; 3]>,
    /// The least and the greatest first count.
    firsts: Option<[u32; 2]>,
}

/// The first counts of some targets, and their second counts, which rise.
type Group = [[u32; LANES]; 2];

impl Points {
    pub fn insert(&mut self, [first, second]: [u32; 2], amount: u64) {
        self.list.insert(self.list.partition_point(|other| other[1] <= second), [first, second, amount as u32]);
        self.firsts = Some(self.firsts.map_or([first; 2], |[low, high]| [low.min(first), high.max(first)]));
    }
}

impl<'a> BinomialSums<'a> {
    pub fn suits(problem: &LatticeProblem<'_>, modulus: Modulus) -> Option<Montgomery> {
        let lattice = &problem.lattice;
        let plain = lattice.counts == 2 && lattice.relation.is_none() && lattice.is_unweighted();
        Montgomery::new(modulus).filter(|_| plain && problem.barriers.is_none())
    }

    pub fn new(network: &'a Network<'a>) -> Option<Self> {
        let (ring, stations) = (network.ring, network.stations);
        let montgomery = Self::suits(network.problem, ring.modulus).filter(|_| stations.cosets() == 1)?;
        let [factorials, inverses] = network.walks.multinomials.narrow_factorials()?;
        let points = || stations.list.iter().filter(|station| station.kind.is_point());
        let places = || points().flat_map(|station| [stations.inlet(station), stations.outlet(station)]);
        let origin = [places().map(|place| place[1]).min()?, places().map(|place| place[2]).min()?];
        places().all(|place| place[1] - origin[0] < 1 << 30 && place[2] - origin[1] < 1 << 30).then_some(())?;
        Some(Self { ring, montgomery, factorials, inverses, origin, budget: network.budget })
    }

    pub fn position(&self, place: &[i64]) -> [u32; 2] {
        [(place[1] - self.origin[0]) as u32, (place[2] - self.origin[1]) as u32]
    }

    /// For each target, the sum of the points' amounts times their walks to it. The targets rise in their second
    /// counts, and the sources in their first.
    pub fn sums(&self, sources: &[&Points], targets: &[[u32; 2]], threads: usize) -> Fallible<Vec<u64>> {
        let Some(&[_, widest]) = targets.last() else { return Ok(Vec::new()) };
        let group =
            |some: &[[u32; 2]]| [0, 1].map(|count| std::array::from_fn(|lane| some[lane.min(some.len() - 1)][count]));
        let groups: Vec<Group> = targets.chunks(LANES).map(group).collect();

        let firsts =
            targets.iter().fold([u32::MAX, 0], |[low, high], target| [low.min(target[0]), high.max(target[0])]);
        let lowest =
            sources.iter().filter_map(|points| points.firsts).fold(firsts[1], |lowest, [low, _]| lowest.min(low));
        let windows = widest as usize / WINDOW + 1;
        let pairs = targets.len().saturating_mul(sources.iter().map(|points| points.list.len()).sum()) / 2;
        let windowed = windows > 1 && pairs / windows > (firsts[1] - lowest) as usize * 2 / CACHE_LINE;

        let parts = parallel::map(threads, if windowed { windows } else { sources.len() }, |piece| {
            let mut sums = vec![[WideSum::default(); LANES]; groups.len()];
            if !windowed {
                self.add_pairs(sources[piece], &groups, 0..1 << 30, &mut sums);
                return self.budget.spend((targets.len() * sources[piece].list.len()) as u64).map(|()| sums);
            }

            let (window, mut read) = (piece * WINDOW..(piece + 1) * WINDOW, 0);
            read_ahead(self.inverses, window.clone());
            for (points, [low, _]) in sources.iter().rev().filter_map(|points| Some((points, points.firsts?))) {
                let furthest = firsts[1].saturating_sub(low) as usize;
                read_ahead(self.inverses, read..furthest);
                read_ahead(
                    self.factorials,
                    read + if read == 0 { window.start } else { window.end }..furthest + window.end,
                );
                read = read.max(furthest);
                self.add_pairs(points, &groups, window.clone(), &mut sums);
            }
            self.budget.spend(step::OPERATION * (pairs / windows) as u64).map(|()| sums)
        })?;

        // Each term has been through two of Montgomery's reductions, each of which divides by 2^32.
        let correction = self.ring.reduce(1 << 64);
        let total = |target: usize| parts.iter().map(|sums| sums[target / LANES][target % LANES].total()).sum();
        Ok((0..targets.len()).map(|target| self.ring.multiply(self.ring.reduce(total(target)), correction)).collect())
    }

    /// Takes the points whose second count is below that of a group's last target by an amount in `window`.
    fn add_pairs(&self, points: &Points, groups: &[Group], window: Range<usize>, sums: &mut [[WideSum; LANES]]) {
        self.ring.arch.dispatch(
            #[inline(always)]
            || {
                for (group, sums) in groups.iter().zip(sums) {
                    let beyond = |gap: usize| {
                        points.list.partition_point(|point| point[1] as usize + gap <= group[1][LANES - 1] as usize)
                    };
                    self.add_group(&points.list[beyond(window.end)..beyond(window.start)], group, sums);
                }
            },
        );
    }

    #[inline(always)]
    fn add_group(&self, points: &[[u32; 3]], [firsts, seconds]: &Group, sums: &mut [WideSum; LANES]) {
        let (factorials, montgomery) = (self.factorials, self.montgomery);
        let (inverses, Some(last)) = (&self.inverses[..factorials.len()], factorials.len().checked_sub(1)) else {
            return;
        };

        // The sums are kept as two arrays and the look-ups have a loop of their own, so that both loops vectorise.
        let (mut wrapped, mut high) = (sums.map(|sum| sum.wrapped), sums.map(|sum| sum.high));
        for &[first, second, amount] in points {
            let [mut tops, mut lefts, mut rights, mut amounts] = [[0; LANES]; 4];
            for lane in 0..LANES {
                let (across, along) = (firsts[lane].wrapping_sub(first), seconds[lane].wrapping_sub(second));
                amounts[lane] = if (across | along) as i32 >= 0 { amount } else { 0 };
                tops[lane] = factorials[(across.wrapping_add(along) as usize).min(last)];
                lefts[lane] = inverses[(across as usize).min(last)];
                rights[lane] = inverses[(along as usize).min(last)];
            }
            for lane in 0..LANES {
                let above = montgomery.multiply(amounts[lane], tops[lane]);
                let term = u64::from(above) * u64::from(montgomery.multiply(lefts[lane], rights[lane]));
                let sum = WideSum { wrapped: wrapped[lane], high: high[lane] }.plus(term);
                (wrapped[lane], high[lane]) = (sum.wrapped, sum.high);
            }
        }
        *sums = std::array::from_fn(|lane| WideSum { wrapped: wrapped[lane], high: high[lane] });
    }
}

/// Touches each cache line of these entries in order.
fn read_ahead(table: &[u32], entries: Range<usize>) {
    let entries = table.get(entries.start..entries.end.min(table.len())).unwrap_or_default();
    std::hint::black_box(entries.iter().step_by(CACHE_LINE).fold(0, |mixed, entry| mixed ^ entry));
}
