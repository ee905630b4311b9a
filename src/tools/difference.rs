//! Compares two outputs word by word.

use std::fmt;

use crate::diagnostic::printable;

/// How many words are shown before the first that differs, and in all.
const BEFORE: usize = 3;
const SHOWN: usize = 12;

/// Two outputs around the first word in which they differ.
pub(crate) struct Difference {
    /// The place of that word, from 1.
    word: usize,
    expected: String,
    given: String,
}

impl Difference {
    pub fn between(expected: &str, given: &str) -> Option<Self> {
        if expected.split_whitespace().eq(given.split_whitespace()) {
            return None;
        }
        let same = expected.split_whitespace().zip(given.split_whitespace()).take_while(|(a, b)| a == b).count();
        let skipped = if same < SHOWN { 0 } else { same - BEFORE };
        let excerpt = |text: &str| {
            let mut words = text.split_whitespace().skip(skipped);
            let shown = printable(&words.by_ref().take(SHOWN).collect::<Vec<_>>().join(" "), 240);
            let (before, after) = (if skipped > 0 { "… " } else { "" }, words.next().map_or("", |_| " …"));
            if shown.is_empty() { "nothing".to_owned() } else { format!("`{before}{shown}{after}`") }
        };
        Some(Self { word: same + 1, expected: excerpt(expected), given: excerpt(given) })
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "expected {}, given {}", self.expected, self.given)?;
        if self.word > 1 { write!(formatter, " (word {} differs first)", self.word) } else { Ok(()) }
    }
}
