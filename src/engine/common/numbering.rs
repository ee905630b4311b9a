//! Numbers values in the order in which they are first seen.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use crate::diagnostic::Fallible;
use crate::engine::common::costs::traversal::REHASH_WORK;
use crate::host::Budget;

/// A hash table of fewer entries grows by itself in a moment. A larger one is rebuilt under the budget's eye.
pub(super) const LARGE_TABLE: usize = 1 << 20;

/// Distinct values, each held once. The caller keeps them fewer than 2^32.
pub(crate) struct Numbering<T> {
    /// The values, by their numbers.
    pub items: Vec<T>,
    numbers: HashTable<u32>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: HashTable::new() }
    }
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    /// The bytes that one value takes, with the slack of growing tables.
    pub const BYTES: usize = 2 * size_of::<T>() + 12;

    pub fn with_capacity(items: usize) -> Self {
        Self { items: Vec::with_capacity(items), numbers: HashTable::with_capacity(items) }
    }

    /// A numbering whose first numbers go to these distinct values.
    pub fn starting_with(items: &[T]) -> Self {
        let mut numbering = Self::default();
        items.iter().for_each(|item| _ = numbering.number(item));
        numbering
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// The value's number, and whether it is new.
    #[inline]
    pub fn number(&mut self, item: &T) -> (usize, bool) {
        let Self { items, numbers } = self;
        let rehash = |number: &u32| FxBuildHasher.hash_one(&items[*number as usize]);
        match numbers.entry(FxBuildHasher.hash_one(item), |number| items[*number as usize] == *item, rehash) {
            Entry::Occupied(known) => (*known.get() as usize, false),
            Entry::Vacant(place) => {
                place.insert(items.len() as u32);
                items.push(item.clone());
                (items.len() - 1, true)
            }
        }
    }

    /// Call this before `more` values are numbered, if there may be millions: a timeout can then stop the growth.
    #[inline]
    pub fn make_room(&mut self, more: usize, budget: &Budget) -> Fallible<()> {
        let fits = self.len() < LARGE_TABLE || self.len() + more <= self.numbers.capacity();
        if fits { Ok(()) } else { self.grow(more, budget) }
    }

    #[cold]
    fn grow(&mut self, more: usize, budget: &Budget) -> Fallible<()> {
        let (mut numbers, mut meter) = (HashTable::with_capacity(self.len() + more), budget.meter());
        let hash = |number: &u32| FxBuildHasher.hash_one(&self.items[*number as usize]);
        for number in 0..self.len() as u32 {
            numbers.insert_unique(hash(&number), number, hash);
            meter.spend(REHASH_WORK)?;
        }
        self.numbers = numbers;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_table_keeps_its_numbers_as_it_grows() {
        let (mut numbering, budget) = (Numbering::default(), Budget::new(None, u64::MAX, 1));
        (0..LARGE_TABLE).for_each(|item| _ = numbering.number(&(3 * item)));

        assert!(numbering.make_room(LARGE_TABLE, &budget.portion(1, 0)).is_err());
        numbering.make_room(LARGE_TABLE, &budget).unwrap();
        assert_eq!(numbering.number(&3_000), (1_000, false));
        assert_eq!(numbering.number(&1), (LARGE_TABLE, true));
    }
}
