//! The walls that are in the way, and how the walks that cross them are counted.

use super::lattice::{Lattice, narrowed};
use super::mirrors::Mirror;
use super::walls::Wall;
use crate::diagnostic::Fallible;
use crate::engine::common::job::Stop;
use crate::host::{Budget, Meter, sorted_order};
use crate::number::Multinomials;
use crate::number::{Ring, gcd};
use crate::plan::level_of;

pub(super) enum Barriers {
    Mirrors(Vec<Mirror>),
    Slope(Slope),
}

/// One wall and two kinds of move, one of which changes the height by a single unit. That one cannot jump the wall, so
/// the walks that cross it can be told apart by where they first land on it, or last leave it.
pub(super) struct Slope {
    wall: Wall,
    unit: i128,
    /// The kind of move that changes the height by more, and by how much: the other changes it by 1 the other way.
    steep: usize,
    rise: i64,
}

impl Barriers {
    pub fn new<'a>(walls: impl Iterator<Item = &'a Wall>, lattice: &Lattice, budget: &Budget) -> Result<Self, Stop> {
        // Of parallel walls on one side, only the tightest matters.
        let all: Vec<_> = walls.map(Wall::reduced).collect();
        let key = |place: usize| (&all[place].factors, all[place].constant);
        let order = sorted_order(all.len(), &|a, b| key(a).cmp(&key(b)), budget)?;
        let mut walls: Vec<_> = order.into_iter().map(|place| all[place].clone()).collect();
        walls.dedup_by(|looser, kept| looser.factors == kept.factors);

        Mirror::all(&walls, lattice)
            .map(Self::Mirrors)
            .or_else(|stop| Slope::new(&walls, lattice).map(Self::Slope).ok_or(stop))
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Self::Mirrors(mirrors) if mirrors.is_empty())
    }

    pub fn count(&self) -> usize {
        if let Self::Mirrors(mirrors) = self { mirrors.len() } else { 1 }
    }

    /// The height of an allowed cell over each wall, which is at least 1.
    pub fn heights(&self, cell: &[i64]) -> Vec<i128> {
        match self {
            Self::Mirrors(mirrors) => mirrors.iter().map(|mirror| mirror.height(cell)).collect(),
            Self::Slope(slope) => vec![slope.wall.level(cell) / slope.unit + 1],
        }
    }

    /// About how many multinomials one count of walks with so many moves takes.
    pub fn terms(&self, moves: f64) -> f64 {
        let mirrors = match self {
            Self::Mirrors(mirrors) => mirrors,
            Self::Slope(slope) => return 1.0 + 2.0 * moves / (slope.rise as f64).abs(),
        };
        let images = |(mirror, in_a_corner): (&Mirror, u32)| match mirror.corridor(mirrors) {
            Some(width) => (2.0 + 2.0 * moves / width).sqrt(),
            None => f64::from(in_a_corner),
        };
        mirrors.iter().zip(2..).map(images).product()
    }
}

impl Slope {
    fn new(walls: &[Wall], lattice: &Lattice) -> Option<Self> {
        let ([wall], [a, b], None) = (walls, &lattice.fixed_moves[..], &lattice.relation) else { return None };
        let [a, b] = [a, b].map(|fixed| narrowed(level_of(&wall.factors, &fixed.offset)));
        let changes = [a?, b?];
        let unit = gcd(changes[0].unsigned_abs(), changes[1].unsigned_abs());
        let steep = 1 - changes.iter().position(|change| change.unsigned_abs() == unit)?;
        Some(Self { wall: wall.clone(), unit: unit.into(), steep, rise: changes[steep] / i64::try_from(unit).ok()? })
    }

    /// What a long move adds to the height, the counts of long and short moves, and the first and last heights. A walk
    /// whose long moves go down is read backwards.
    pub fn upwards(&self, counts: &[i64], [first, last]: [i64; 2]) -> (i64, [i64; 2], [i64; 2]) {
        let heights = if self.rise < 0 { [last, first] } else { [first, last] };
        (self.rise.abs(), [counts[self.steep], counts[1 - self.steep]], heights)
    }

    /// How many orders of so many moves of each kind cross the wall, between points at these heights.
    pub fn crossing(
        &self,
        counts: &[i64],
        heights: [i64; 2],
        ring: Ring,
        multinomials: &Multinomials,
        meter: &mut Meter,
    ) -> Fallible<u64> {
        let (rise, [long, short], [height, last_height]) = self.upwards(counts, heights);
        // One more short move would make the walks that keep clear first passages.
        if last_height == 1 {
            let orders = if long == 0 { 0 } else { multinomials.of(&[long - 1, short + 1]) };
            return Ok(ring.multiply(ring.modulus.of(rise), orders));
        }

        let (mut sum, term_work) = (0, 9 * multinomials.lookup_work());
        for ups in 0..=long.min((short - height).div_euclid(rise)) {
            let downs = height + rise * ups;
            // The hitting time theorem, without its division: first passages are `height / moves` of all the walks.
            let early =
                if ups == 0 { 0 } else { ring.multiply(ring.modulus.of(rise), multinomials.of(&[ups - 1, downs])) };
            let first = ring.modulus.subtract(multinomials.of(&[ups, downs - 1]), early);
            ring.accumulate(&mut sum, first, multinomials.of(&[long - ups, short - downs]));
            meter.spend(term_work)?;
        }
        Ok(ring.reduce(sum))
    }
}
