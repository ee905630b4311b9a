//! Numbers for states, in the order first seen.

use hashbrown::HashTable;

use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::host::{Budget, Reservation};

pub(crate) struct States {
    width: usize,
    words: Vec<i64>,
    /// A state's number beside part of its hash, so that growing the table reads no state.
    table: HashTable<(u32, u32)>,
    memory: Reservation,
}

impl States {
    pub fn new(width: usize, budget: &Budget) -> Self {
        Self {
            width,
            words: Vec::new(),
            table: HashTable::new(),
            memory: budget.empty_reservation("the table of states"),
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
            // The new table, twice as large, stands beside the old one for a while.
            self.memory.grow(16 * number as u64 + 64)?;
        }
        self.memory.make_room(&mut self.words, self.width)?;
        self.words.extend(state.iter().copied());
        self.table.insert_unique(spread(hash), (number as u32, hash), |(_, hash)| spread(*hash));
        Ok((number as u32, true))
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

/// The table reads the low bits for the place and the top ones for its tag.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
