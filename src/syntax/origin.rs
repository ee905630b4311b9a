//! Where each byte of an unquoted text stands in its source, so that a report can point inside a string.

use std::ops::Range;

use crate::diagnostic::Span;

pub(super) struct Origin {
    source: u32,
    /// From each offset in the text on, bytes run beside those from an offset in the source. Rising; the first is 0.
    runs: Vec<(usize, usize)>,
}

impl Origin {
    /// The text is the source itself.
    pub fn whole(source: u32) -> Self {
        Self { source, runs: vec![(0, 0)] }
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        Span::new(self.source, self.locate(bytes.start)..self.locate(bytes.end))
    }

    fn locate(&self, offset: usize) -> usize {
        let (inside, outside) = self.runs[self.runs.partition_point(|(inside, _)| *inside <= offset) - 1];
        outside + (offset - inside)
    }
}

/// A text without its quotes, escapes and indentation.
pub(super) struct Unquoted {
    pub text: String,
    pub origin: Origin,
}

impl Unquoted {
    /// An empty text at the start of `place`.
    pub fn new(place: Span) -> Self {
        Self { text: String::new(), origin: Origin { source: place.source, runs: vec![(0, place.start as usize)] } }
    }

    /// Adds a character that was written from this offset of the source on.
    pub fn push(&mut self, character: char, offset: usize) {
        self.resume_at(offset);
        self.text.push(character);
    }

    /// Says where in the source the next character, or the end of the text, stands.
    pub fn resume_at(&mut self, offset: usize) {
        if self.origin.runs.last().is_none_or(|(inside, outside)| outside + (self.text.len() - inside) != offset) {
            self.origin.runs.push((self.text.len(), offset));
        }
    }
}
