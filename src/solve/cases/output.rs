//! The lines of some cases that were answered ahead of their turn.

use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::host::{Budget, Reservation};
use crate::solve::print::Write;

/// Memory is counted in steps of so many bytes.
const STEP: u64 = 1 << 14;

pub(super) struct Output {
    text: String,
    /// Where each item ends in the text, each line among the items, and each case among the lines.
    item_ends: Vec<usize>,
    line_ends: Vec<usize>,
    case_ends: Vec<usize>,
    is_answered: Vec<bool>,
    /// For each item.
    is_text: Vec<bool>,
    memory: Reservation,
    counted: u64,
}

fn part(ends: &[usize], index: usize) -> std::ops::Range<usize> {
    index.checked_sub(1).map_or(0, |before| ends[before])..ends[index]
}

impl Output {
    /// A case that would take it past so many bytes waits for its turn.
    pub const MOST_BYTES: u64 = 1 << 20;

    pub fn new(budget: &Budget) -> Self {
        let (text, item_ends, line_ends, case_ends, is_answered, is_text) = Default::default();
        let memory = budget.empty_reservation("the printed lines");
        Self { text, item_ends, line_ends, case_ends, is_answered, is_text, memory, counted: 0 }
    }

    pub fn push_line(&mut self, items: &[String], is_text: &[bool]) -> Fallible<()> {
        let more: usize = items.iter().map(|item| item.len() + size_of::<usize>()).sum();
        let bytes =
            (self.text.len() + size_of::<usize>() * (self.item_ends.len() + self.line_ends.len()) + more) as u64;
        if bytes > Self::MOST_BYTES {
            return Err(Diagnostic::new(Code::Memory, "this case waits for its turn"));
        }
        if bytes > self.counted {
            self.memory.resize(2 * (bytes + STEP))?;
            self.counted = bytes + STEP;
        }

        for item in items {
            self.text += item;
            self.item_ends.push(self.text.len());
        }
        self.is_text.extend_from_slice(is_text);
        self.line_ends.push(self.item_ends.len());
        Ok(())
    }

    /// Ends a case. Unless it `is_answered`, its lines count for nothing.
    pub fn end_case(&mut self, is_answered: bool) {
        self.case_ends.push(self.line_ends.len());
        self.is_answered.push(is_answered);
    }

    /// How many lines the case has, if it is answered.
    pub fn lines_of(&self, case: usize) -> Option<u64> {
        self.is_answered[case].then(|| part(&self.case_ends, case).len() as u64)
    }

    /// Writes the lines of a case. `line` is only room to work in.
    pub fn write(&self, case: usize, line: &mut Vec<String>, write: &mut Write<'_>) -> Fallible<()> {
        for items in part(&self.case_ends, case).map(|index| part(&self.line_ends, index)) {
            line.resize_with(line.len().max(items.len()), String::new);
            for (text, item) in line.iter_mut().zip(items.clone()) {
                text.clear();
                text.push_str(&self.text[part(&self.item_ends, item)]);
            }
            write(&line[..items.len()], &self.is_text[items])?;
        }
        Ok(())
    }
}
