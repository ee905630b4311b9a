//! Numbers states in the order in which they are first seen, within the budget.

use hashbrown::HashTable;

use super::costs::traversal::REHASH_WORK;
use super::costs::{graph::COLD_STATE, work};
use super::numbering::LARGE_TABLE;
use super::state_box::StateBox;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expr::Interval;
use crate::host::{Budget, Reservation};

/// A box gets its index once the states fill one in so many of its places. Until then hashing takes less memory.
const SPARSEST: usize = 64;
/// So many states fit the cache. The work of later ones is counted in batches.
const CACHED: usize = 1 << 16;
const BATCH: usize = 1 << 12;

/// Distinct states of `width` integers each, laid end to end.
pub(crate) struct States {
    width: usize,
    words: Vec<i64>,
    /// Each state's number stands beside part of its hash, so that growing the table reads no state.
    table: HashTable<(u32, u32)>,
    len: usize,
    /// A box that may hold the states.
    bounds: Option<StateBox>,
    /// For each place of that box, its state's number plus 1, or 0. While this is empty, `table` has those too.
    index: Vec<u32>,
    memory: Reservation,
    budget: Budget,
}

impl States {
    pub fn new(width: usize, budget: &Budget) -> Self {
        Self {
            width,
            words: Vec::new(),
            table: HashTable::new(),
            len: 0,
            bounds: None,
            index: Vec::new(),
            memory: budget.empty_reservation("the table of states"),
            budget: budget.clone(),
        }
    }

    /// For states whose integers are expected in these ranges. Any other is still numbered.
    pub fn within(ranges: &[Interval], budget: &Budget) -> Self {
        Self { bounds: StateBox::new(ranges), ..Self::new(ranges.len(), budget) }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// All the states, end to end.
    pub fn words(&self) -> &[i64] {
        &self.words
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[i64] {
        &self.words[number as usize * self.width..][..self.width]
    }

    #[inline]
    pub fn find(&self, state: &[i64]) -> Option<u32> {
        match self.place(state) {
            Some(place) => self.index[place].checked_sub(1),
            None => self.find_hashed(state, hash(state)),
        }
    }

    /// The state's place in the index, if there is one and it has one.
    #[inline]
    fn place(&self, state: &[i64]) -> Option<usize> {
        if self.index.is_empty() { None } else { self.bounds.as_ref()?.place(state) }
    }

    #[inline]
    fn find_hashed(&self, state: &[i64], hash: u32) -> Option<u32> {
        let same =
            |&(number, known): &(u32, u32)| known == hash && self.get(number).iter().zip(state).all(|(a, b)| a == b);
        self.table.find(spread(hash), same).map(|(number, _)| *number)
    }

    /// The state's number, and whether it is new.
    #[inline]
    pub fn insert(&mut self, state: &[i64]) -> Fallible<(u32, bool)> {
        if let Some(place) = self.place(state) {
            let is_new = self.index[place] == 0;
            if is_new {
                self.index[place] = self.push(state)? + 1;
            }
            return Ok((self.index[place] - 1, is_new));
        }

        let hash = hash(state);
        if let Some(number) = self.find_hashed(state, hash) {
            return Ok((number, false));
        }
        if self.table.len() == self.table.capacity() {
            if self.begins_an_index()? {
                return self.insert(state);
            }
            self.grow()?;
        }
        let number = self.push(state)?;
        self.table.insert_unique(spread(hash), (number, hash), |(_, hash)| spread(*hash));
        Ok((number, true))
    }

    #[inline]
    fn push(&mut self, state: &[i64]) -> Fallible<u32> {
        if self.len >= u32::MAX as usize - 1 {
            return Err(Diagnostic::new(Code::States, "paths reach more than 4,294,967,295 states"));
        }
        if self.len >= CACHED && self.len.is_multiple_of(BATCH) {
            self.budget.spend(BATCH as u64 * work(COLD_STATE))?;
        }
        self.memory.make_room(&mut self.words, self.width)?;
        self.words.extend(state.iter().copied());
        self.len += 1;
        Ok(self.len as u32 - 1)
    }

    /// Makes the index if the time for that has come and there is room to spare, and returns whether it did.
    #[cold]
    fn begins_an_index(&mut self) -> Fallible<bool> {
        let is_due = |bounds: &&StateBox| self.index.is_empty() && bounds.places / SPARSEST <= self.len;
        let Some(bounds) = self.bounds.as_ref().filter(is_due) else { return Ok(false) };
        let bytes = 4 * bounds.places as u64;
        if bytes > self.budget.memory_left() / 4 {
            return Ok(false);
        }

        self.memory.grow(bytes)?;
        let (mut index, mut meter) = (vec![0; bounds.places], self.budget.meter());
        for number in 0..self.len as u32 {
            if let Some(place) = bounds.place(self.get(number)) {
                index[place] = number + 1;
            }
            meter.spend(REHASH_WORK)?;
        }
        self.index = index;
        Ok(true)
    }

    #[cold]
    fn grow(&mut self) -> Fallible<()> {
        // The new table, twice as large, stands beside the old one for a while.
        self.memory.grow(16 * self.table.len() as u64 + 64)?;
        if self.table.len() < LARGE_TABLE {
            return Ok(());
        }

        let (mut table, mut meter) = (HashTable::with_capacity(self.table.len() + 1), self.budget.meter());
        for &entry in &self.table {
            table.insert_unique(spread(entry.1), entry, |(_, hash)| spread(*hash));
            meter.spend(REHASH_WORK)?;
        }
        self.table = table;
        Ok(())
    }

    /// Forgets the states, and keeps their room.
    pub fn clear(&mut self) {
        self.words.clear();
        self.table.clear();
        self.index.fill(0);
        self.len = 0;
    }
}

#[inline]
fn hash(state: &[i64]) -> u32 {
    let mixed = state
        .iter()
        .fold(0_u64, |hash, word| (hash.rotate_left(29) ^ *word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    ((mixed ^ (mixed >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
}

/// The table takes its place from the low bits of a hash and its tag from the top ones, so both get the 32 bits.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_kept_as_the_index_begins_and_outside_its_box() {
        let budget = Budget::new(None, u64::MAX, 1);
        let mut boxed = States::within(&[Interval::new(-20, 20), Interval::new(5, 44)], &budget);
        let mut hashed = States::new(2, &budget);
        for turn in 0..5_000 {
            let state = [turn * 7 % 47 - 23, turn * 11 % 53];
            assert_eq!(boxed.find(&state), hashed.find(&state));
            assert_eq!(boxed.insert(&state).unwrap(), hashed.insert(&state).unwrap());
        }
        assert!(!boxed.index.is_empty());
    }
}
