//! Numbers for sets, so that one register can hold the cells or values that a path has seen.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Value;
use crate::diagnostic::Fallible;
use crate::host::{Budget, Reservation};

/// Equal sets have equal numbers, and the empty set is 0.
pub(super) struct SetNumbers {
    elements: FxHashMap<Value, u32>,
    numbers: FxHashMap<Arc<[u32]>, i64>,
    /// The sorted elements of set 1, set 2, and so on.
    sets: Vec<Arc<[u32]>>,
    scratch: Vec<u32>,
    memory: Reservation,
}

impl SetNumbers {
    pub fn new(budget: &Budget) -> Self {
        let memory = budget.empty_reservation("the sets of cells and values that paths have seen");
        Self {
            elements: FxHashMap::default(),
            numbers: FxHashMap::default(),
            sets: Vec::new(),
            scratch: Vec::new(),
            memory,
        }
    }

    fn members(&self, set: i64) -> &[u32] {
        self.sets.get((set as usize).wrapping_sub(1)).map_or(&[], |members| members)
    }

    pub fn size(&self, set: i64) -> i64 {
        self.members(set).len() as i64
    }

    pub fn has(&self, set: i64, value: &Value) -> bool {
        self.elements.get(value).is_some_and(|element| self.members(set).binary_search(element).is_ok())
    }

    /// The number of the set that has this value too.
    pub fn with(&mut self, set: i64, value: Value) -> Fallible<i64> {
        let known = self.elements.len() as u32;
        let element = *self.elements.entry(value).or_insert(known);
        if element == known {
            self.memory.grow(200)?;
        }

        let Err(place) = self.members(set).binary_search(&element) else { return Ok(set) };
        let mut members = std::mem::take(&mut self.scratch);
        members.clear();
        members.extend_from_slice(self.members(set));
        members.insert(place, element);

        let number = match self.numbers.get(&members[..]) {
            Some(number) => *number,
            None => {
                self.memory.grow(bytes(&members))?;
                let shared: Arc<[u32]> = members[..].into();
                self.sets.push(shared.clone());
                self.numbers.insert(shared, self.sets.len() as i64);
                self.sets.len() as i64
            }
        };
        self.scratch = members;
        Ok(number)
    }

    /// How many sets have a number.
    pub fn count(&self) -> usize {
        self.sets.len()
    }

    /// Forgets all sets but the first `count`, whose numbers stay.
    pub fn truncate(&mut self, count: usize) {
        for members in self.sets.drain(count..) {
            self.numbers.remove(&members);
            self.memory.shrink(bytes(&members));
        }
    }
}

fn bytes(members: &[u32]) -> u64 {
    4 * members.len() as u64 + 128
}
