//! Texts, and places in them.

/// Bytes of a source. Source 0 is the spec, and each `--set` is a further one.
///
/// The default span is nowhere: a label on it is dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub source: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(source: u32, bytes: std::ops::Range<usize>) -> Self {
        let narrow = |offset: usize| u32::try_from(offset).unwrap_or(u32::MAX);
        Self { source, start: narrow(bytes.start), end: narrow(bytes.end) }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end.max(self.end), ..self }
    }

    /// The empty span at its start.
    pub fn before(self) -> Self {
        Self { end: self.start, ..self }
    }

    /// The empty span at its end.
    pub fn after(self) -> Self {
        Self { start: self.end, ..self }
    }

    pub fn bytes(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_nowhere(self) -> bool {
        self == Self::default()
    }
}

/// A named text, or a window into one that is too large to keep.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    /// The line of the whole text on which `text` begins, from 1.
    pub first_line: usize,
    /// The column, in characters from 1, at which `text` begins.
    pub first_column: usize,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), first_line: 1, first_column: 1 }
    }

    pub fn is_toml(&self) -> bool {
        is_toml(&self.name)
    }
}

/// Whether a spec of this name is written in TOML.
pub(crate) fn is_toml(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("toml"))
}
