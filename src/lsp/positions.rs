//! Byte offsets to and from the protocol's positions, which count lines and UTF-16 units.

use std::ops;

use gen_lsp_types::{Position, Range};

/// A text, and where each of its lines starts. A line ends in LF, CRLF or CR.
pub(super) struct IndexedText {
    text: String,
    starts: Vec<usize>,
}

impl IndexedText {
    pub fn new(text: String) -> Self {
        let breaks = text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        let starts = std::iter::once(0).chain(breaks.map(|(at, _)| at + 1)).collect();
        Self { text, starts }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|start| *start <= offset) - 1
    }

    /// The bytes of a line without its end, if the text has that line.
    pub fn line(&self, line: usize) -> Option<ops::Range<usize>> {
        let (start, next) = (*self.starts.get(line)?, self.starts.get(line + 1).copied().unwrap_or(self.text.len()));
        Some(start..start + self.text[start..next].trim_end_matches(['\n', '\r']).len())
    }

    pub fn units(&self, bytes: ops::Range<usize>) -> u32 {
        self.text[bytes].encode_utf16().count() as u32
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_of(offset);
        Position { line: line as u32, character: self.units(self.starts[line]..offset) }
    }

    pub fn range(&self, bytes: ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    /// None if the text has no such line. By the protocol, a column past the end of its line means that end.
    pub fn offset(&self, position: Position) -> Option<usize> {
        let (line, mut units) = (self.line(position.line as usize)?, 0);
        let mut characters = self.text[line.clone()].char_indices();
        let found = characters.find(|(_, character)| {
            units += character.len_utf16();
            units > position.character as usize
        });
        Some(found.map_or(line.end, |(at, _)| line.start + at))
    }

    /// Clients end a range past the last line to mean all the rest.
    pub fn bytes(&self, range: Range) -> Option<ops::Range<usize>> {
        let bytes = self.offset(range.start)?..self.offset(range.end).unwrap_or(self.text.len());
        (bytes.start <= bytes.end).then_some(bytes)
    }
}
