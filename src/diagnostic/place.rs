//! Where a label points, as people and editors count it.

use std::fmt;
use std::ops::Range;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::Source;
use super::lines::{self, LineCounter};

/// A stretch of a spec, a setting or an input that a report points at.
///
/// It serialises as one of the `labels` of a report under `--json`.
#[derive(Clone)]
pub struct Place<'a> {
    pub(super) source: &'a Source,
    /// These count in the source, which for an input is only a window around the place.
    pub(super) bytes: Range<usize>,
    pub(super) line: usize,
    pub(super) column: usize,
    pub(super) label: &'a str,
}

impl<'a> Place<'a> {
    pub(super) fn new(source: &'a Source, bytes: Range<usize>, label: &'a str) -> Self {
        // A place after the last line break belongs to the last line.
        let whole = lines::without_last_break(&source.text);
        let start = whole.floor_char_boundary(bytes.start);
        let end = whole.ceil_char_boundary(bytes.end).max(start);

        let breaks = LineCounter::new(whole).line_of(start) - 1;
        let first_column = if breaks == 0 { source.first_column } else { 1 };
        let column = first_column + whole[lines::start(whole, start)..start].chars().count();
        Self { source, bytes: start..end, line: source.first_line + breaks, column, label }
    }

    /// The name of the spec or the input, or the option that the text came from.
    pub fn file(&self) -> &'a str {
        &self.source.name
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column at which it starts, in characters from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// Its bytes in the text of a spec or a setting. For an input, they count in a short excerpt.
    pub fn bytes(&self) -> Range<usize> {
        self.bytes.clone()
    }

    /// The text that it covers, which may be empty or span lines.
    pub fn quoted(&self) -> &'a str {
        &self.source.text[self.bytes.clone()]
    }

    /// What the report says of it.
    pub fn label(&self) -> &'a str {
        self.label
    }
}

impl Serialize for Place<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { line, column, label, .. } = self;
        let length = self.quoted().chars().count();
        json!({"file": self.file(), "line": line, "column": column, "length": length, "text": label})
            .serialize(serializer)
    }
}

impl fmt::Debug for Place<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}: {}", self.file(), self.line, self.column, self.label)
    }
}
