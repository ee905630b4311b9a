//! Numbers cuts in the order in which they are first seen.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::cut::Cut;

#[derive(Default)]
pub(super) struct Numbering {
    pub cuts: Vec<Cut>,
    numbers: HashTable<u32>,
}

impl Numbering {
    /// For one cut, with the slack of growing tables.
    pub const BYTES: usize = 2 * size_of::<Cut>() + 12;

    /// Its number, and whether it is new. The caller keeps the numbers below 2^32.
    #[inline]
    pub fn number(&mut self, cut: &Cut) -> (usize, bool) {
        let Self { cuts, numbers } = self;
        let rehash = |number: &u32| FxBuildHasher.hash_one(cuts[*number as usize]);
        match numbers.entry(FxBuildHasher.hash_one(cut), |number| cuts[*number as usize] == *cut, rehash) {
            Entry::Occupied(known) => (*known.get() as usize, false),
            Entry::Vacant(place) => {
                place.insert(cuts.len() as u32);
                cuts.push(*cut);
                (cuts.len() - 1, true)
            }
        }
    }

    pub fn with_capacity(cuts: usize) -> Self {
        Self { cuts: Vec::with_capacity(cuts), numbers: HashTable::with_capacity(cuts) }
    }

    pub fn len(&self) -> usize {
        self.cuts.len()
    }
}
