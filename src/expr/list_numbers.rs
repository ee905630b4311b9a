//! Numbers for lists that grow at their end, so that one register can hold a `path_list` or a `move_list`.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::list_building::words;
use super::{List, MAX_LIST, Value};
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::host::{Budget, Reservation};

/// The bytes of a node beside its element, with room for the tables to double.
const NODE_BYTES: u64 = 80;
/// An element's word stands in its node as a value, and again in a list that is written out.
const BYTES_PER_WORD: u64 = 32;

/// The lists form a trie. Equal lists have equal numbers, the empty list is 0, and a list's number is above those of
/// its beginnings.
pub(super) struct ListNumbers {
    /// List 1, list 2, and so on.
    nodes: Vec<Node>,
    numbers: HashTable<u32>,
    /// For each fact, the list that was read last. A search mostly reads one next that differs only at its end.
    written: FxHashMap<usize, Written>,
    memory: Reservation,
}

/// A list that is not empty.
struct Node {
    /// The number of the list without its last element.
    before: u32,
    last: Value,
    length: u32,
    /// What it was counted as in the memory.
    bytes: u64,
}

/// A list as a value, with the number of each of its beginnings.
struct Written {
    list: Arc<List>,
    beginnings: Vec<u32>,
}

impl ListNumbers {
    pub fn new(budget: &Budget) -> Self {
        let memory = budget.empty_reservation("the lists that paths have made");
        Self { nodes: Vec::new(), numbers: HashTable::new(), written: FxHashMap::default(), memory }
    }

    /// The number of the list with this element appended, unless it then has more than `most`. `span` is the fact.
    pub fn with(&mut self, list: i64, last: Value, most: u32, span: Span) -> Fallible<i64> {
        let Self { nodes, numbers, memory, .. } = self;
        let (before, wanted) = (list as u32, hash(list as u32, &last));
        let is_same = |number: &u32| node(nodes, *number).is_some_and(|it| it.before == before && it.last == last);
        if let Some(number) = numbers.find(wanted, is_same) {
            return Ok((*number).into());
        }

        let length = 1 + node(nodes, before).map_or(0, |node| node.length);
        if length > most {
            return Err(path_too_long(most, span));
        }
        let Ok(number) = u32::try_from(nodes.len() + 1) else {
            return Err(Diagnostic::new(Code::States, "paths make more than 4,294,967,295 lists").at(span, "of this"));
        };

        // An inner list is shared with its own fact only until that is read again.
        let inner = if let Value::List(inner) = &last { inner.len().min(MAX_LIST) as u64 } else { 0 };
        let bytes = NODE_BYTES + BYTES_PER_WORD * words(&last).max(inner);
        memory.grow(bytes)?;
        nodes.push(Node { before, last, length, bytes });
        numbers.insert_unique(wanted, number, |number| nodes[*number as usize - 1].hash());
        Ok(number.into())
    }

    /// The list with this number, and how many of its elements had to be written.
    pub fn list(&mut self, fact: usize, number: i64) -> (Arc<List>, u32) {
        let empty = || Written { list: Arc::new(List::Items(Vec::new())), beginnings: Vec::new() };
        let written = self.written.entry(fact).or_insert_with(empty);

        // It goes back from the list's end to the longest beginning that is written already.
        let (mut missing, mut number, mut kept) = (Vec::new(), number as u32, 0);
        while let Some(node) = node(&self.nodes, number) {
            if written.beginnings.get(node.length as usize - 1) == Some(&number) {
                kept = node.length as usize;
                break;
            }
            missing.push((number, &node.last));
            number = node.before;
        }
        if missing.is_empty() && kept as u128 == written.list.len() {
            return (written.list.clone(), 0);
        }

        let mut work = missing.len();
        if Arc::get_mut(&mut written.list).is_none() {
            written.list = Arc::new(List::from_values(written.list.iter().take(kept)));
            work += kept;
        }
        let list = Arc::get_mut(&mut written.list).expect("a list that was shared has just been copied");
        match list {
            List::Packed { width, data } | List::Rows { width, data } => data.truncate(kept * *width),
            List::Items(items) => items.truncate(kept),
            List::Box(_) => unreachable!("appending never makes a box"),
        }
        written.beginnings.truncate(kept);
        for (number, element) in missing.into_iter().rev() {
            list.push(element.clone());
            written.beginnings.push(number);
        }
        (written.list.clone(), work as u32)
    }

    /// How many lists have a number.
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// Forgets all lists but the first `count`, whose numbers stay.
    pub fn truncate(&mut self, count: usize) {
        while self.nodes.len() > count {
            let number = self.nodes.len() as u32;
            let Some(node) = self.nodes.pop() else { break };
            if let Ok(entry) = self.numbers.find_entry(node.hash(), |known| *known == number) {
                entry.remove();
            }
            self.memory.shrink(node.bytes);
        }
        for Written { beginnings, .. } in self.written.values_mut() {
            while beginnings.pop_if(|number| *number as usize > count).is_some() {}
        }
    }
}

impl Node {
    fn hash(&self) -> u64 {
        hash(self.before, &self.last)
    }
}

fn hash(before: u32, last: &Value) -> u64 {
    FxBuildHasher.hash_one((before, last))
}

/// The node of a list, unless that is empty.
fn node(nodes: &[Node], number: u32) -> Option<&Node> {
    nodes.get((number as usize).wrapping_sub(1))
}

/// The report on a `path_list` or `move_list` that passes the limit.
#[cold]
pub(crate) fn path_too_long(most: u32, span: Span) -> Diagnostic {
    Diagnostic::new(Code::ListSize, format!("this list of the path would have more than {most} elements"))
        .at(span, "it grows as the path goes on")
        .help("bound the path with `length`, or list less with `if`; `len`, `sum`, `min`, `max` and `in` keep no list")
}
