//! Finds a state's number by its place in a box, which needs no hashing and keeps neighbours close in memory.

use crate::expr::Interval;

/// No larger box gets an index.
const MOST_PLACES: u128 = 1 << 28;

/// A box of states: the values that each of their integers can have.
pub(crate) struct StateBox {
    /// The lowest value of each integer, and how many it has.
    sides: Vec<(i64, u64)>,
    pub places: usize,
}

impl StateBox {
    /// It is `None` if the box is too large to index.
    pub fn new(ranges: &[Interval]) -> Option<Self> {
        let places = ranges.iter().try_fold(1_u128, |places, range| places.checked_mul(range.size()))?;
        let sides = ranges.iter().map(|range| (range.low, range.size() as u64));
        (1..=MOST_PLACES).contains(&places).then(|| Self { sides: sides.collect(), places: places as usize })
    }

    /// The state's place, if it is in the box.
    #[inline]
    pub fn place(&self, state: &[i64]) -> Option<usize> {
        let mut place = 0;
        for (value, (low, size)) in state.iter().zip(&self.sides) {
            let offset = value.wrapping_sub(*low) as u64;
            if offset >= *size {
                return None;
            }
            place = place * size + offset;
        }
        Some(place as usize)
    }
}
