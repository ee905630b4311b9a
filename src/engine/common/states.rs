//! Numbers states in the order in which they are first seen, within the budget.

use hashbrown::HashTable;

use super::costs::traversal::REHASH_WORK;
use super::numbering::LARGE_TABLE;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::host::{Budget, Reservation};

/// Distinct states of `width` integers each, laid end to end.
pub(crate) struct States {
    width: usize,
    words: Vec<i64>,
    /// Each state's number stands beside part of its hash, so that growing the table reads no state.
    table: HashTable<(u32, u32)>,
    memory: Reservation,
    budget: Budget,
}

impl States {
    pub fn new(width: usize, budget: &Budget) -> Self {
        Self {
            width,
            words: Vec::new(),
            table: HashTable::new(),
            memory: budget.empty_reservation("the table of states"),
            budget: budget.clone(),
        }
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[i64] {
        &self.words[number as usize * self.width..][..self.width]
    }

    #[inline]
    pub fn find(&self, state: &[i64]) -> Option<u32> {
        self.find_hashed(state, hash(state))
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
        let hash = hash(state);
        if let Some(number) = self.find_hashed(state, hash) {
            return Ok((number, false));
        }

        let number = self.len();
        if number >= u32::MAX as usize - 1 {
            return Err(Diagnostic::new(Code::States, "paths reach more than 4,294,967,295 states"));
        }
        if number == self.table.capacity() {
            self.grow()?;
        }
        self.memory.make_room(&mut self.words, self.width)?;
        self.words.extend(state.iter().copied());
        self.table.insert_unique(spread(hash), (number as u32, hash), |(_, hash)| spread(*hash));
        Ok((number as u32, true))
    }

    #[cold]
    fn grow(&mut self) -> Fallible<()> {
        // The new table, twice as large, stands beside the old one for a while.
        self.memory.grow(16 * self.len() as u64 + 64)?;
        if self.len() < LARGE_TABLE {
            return Ok(());
        }

        let (mut table, mut meter) = (HashTable::with_capacity(self.len() + 1), self.budget.meter());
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
