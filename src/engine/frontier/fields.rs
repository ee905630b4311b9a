//! Packs several small signed sums into one integer, so that one addition updates them all.

/// Where each sum lies. The first is the most significant, so packed values compare as their fields do, left to right.
#[derive(Clone, Default)]
pub(super) struct Fields {
    /// For each field, its lowest bit and its number of bits.
    places: Vec<(u32, u32)>,
}

impl Fields {
    /// Fields for sums whose absolute values never pass these, if they fit one integer.
    pub fn new(largest: &[u128]) -> Option<Self> {
        let mut places = vec![(0, 0); largest.len()];
        let mut used = 0;
        for (place, largest) in places.iter_mut().zip(largest).rev() {
            *place = (used, 129 - largest.leading_zeros());
            used += place.1;
        }
        (used < 63).then_some(Self { places })
    }

    pub fn pack(&self, values: &[i64]) -> i64 {
        values.iter().zip(&self.places).map(|(value, (shift, _))| value << shift).sum()
    }

    #[inline]
    pub fn get(&self, packed: i64, field: usize) -> i64 {
        let (shift, bits) = self.places[field];
        // The lower fields together are less than half a unit of this one, so rounding removes them.
        let upper = (packed + (1 << shift >> 1)) >> shift;
        upper << (64 - bits) >> (64 - bits)
    }

    pub fn unpack(&self, packed: i64) -> Vec<i64> {
        (0..self.places.len()).map(|field| self.get(packed, field)).collect()
    }
}
