//! The core counts in bytes of UTF-8, and the page in units of UTF-16.

use std::ops::Range;

use serde_json::{Value, json};

/// Converts the offsets of one text. An offset past its end, or inside a character, goes to the next boundary.
pub struct Offsets {
    /// The start of each character in bytes and in units, and then the end of the text.
    boundaries: Vec<(usize, usize)>,
}

impl Offsets {
    pub fn new(text: &str) -> Self {
        let ends = text.chars().scan((0, 0), |end, character| {
            *end = (end.0 + character.len_utf8(), end.1 + character.len_utf16());
            Some(*end)
        });
        Self { boundaries: [(0, 0)].into_iter().chain(ends).collect() }
    }

    pub fn byte(&self, unit: usize) -> usize {
        self.first_boundary(|boundary| boundary.1 < unit).0
    }

    pub fn unit(&self, byte: usize) -> usize {
        self.first_boundary(|boundary| boundary.0 < byte).1
    }

    /// As CodeMirror has a range.
    pub fn range(&self, bytes: Range<usize>) -> Value {
        json!({"from": self.unit(bytes.start), "to": self.unit(bytes.end)})
    }

    fn first_boundary(&self, is_before: impl FnMut(&(usize, usize)) -> bool) -> (usize, usize) {
        self.boundaries[self.boundaries.partition_point(is_before).min(self.boundaries.len() - 1)]
    }
}
