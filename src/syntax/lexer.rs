//! Tokens, for where the grammar cannot help: to cap nesting before pest runs, and to word a mistake after it stops.
//!
//! Any text has them.

use std::ops::Range;

use unicode_ident::{is_xid_continue, is_xid_start};

use super::words::{ASKING_FOR_MORE, is_reserved};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    /// Anything that begins with a digit: `12`, but also `7.5` and `3x4`.
    Number,
    /// A character or a text, with its quotes.
    Quoted,
    /// A quote that is never closed, and all that it swallows.
    Unclosed,
    Open,
    Close,
    /// An operator or a mark, of this language or another.
    Symbol,
    Blank,
    LineEnd,
    Comment,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    pub begins_a_line: bool,
}

/// A line ends with either of these, or with CR and then LF.
pub(crate) const LINE_ENDS: [char; 2] = ['\n', '\r'];

const LONG_SYMBOLS: [&str; 31] = [
    "...", "..=", "..<", "===", "!==", "..", "==", "!=", "<=", ">=", "//", "&&", "||", "**", "<<", ">>", "<>", "=<",
    "=>", "->", ":=", "::", "+=", "-=", "*=", "/=", "%=", "~=", "++", "/*", "*/",
];

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn bytes(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is_name(&self) -> bool {
        self.kind == Kind::Word && !is_reserved(self.text)
    }

    /// Whether this alone is a value.
    pub fn is_value(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::Quoted) || self.is_name() || matches!(self.text, "true" | "false")
    }

    pub fn ends_a_value(&self) -> bool {
        self.is_value() || self.kind == Kind::Close
    }

    /// Whether the statement goes on to the next line after this.
    pub fn asks_for_more(&self) -> bool {
        ASKING_FOR_MORE.contains(&self.text)
    }
}

/// The tokens of a text, without blanks, line ends and comments.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    all_tokens(text).filter(|token| !matches!(token.kind, Kind::Blank | Kind::LineEnd | Kind::Comment))
}

/// The tokens that make up the whole text.
pub(crate) fn all_tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let (mut start, mut begins_a_line) = (0, true);
    std::iter::from_fn(move || {
        let rest = &text[start..];
        let (kind, length) = measure(rest.chars().next()?, rest);
        let token = Token { kind, text: &rest[..length], start, begins_a_line };
        start += length;
        begins_a_line = kind == Kind::LineEnd || kind == Kind::Blank && begins_a_line;
        Some(token)
    })
}

fn measure(first: char, rest: &str) -> (Kind, usize) {
    let is_blank = |c: char| c.is_whitespace() && !LINE_ENDS.contains(&c);
    match first {
        '\n' | '\r' => (Kind::LineEnd, 1 + usize::from(rest.starts_with("\r\n"))),
        '#' => (Kind::Comment, rest.find(LINE_ENDS).unwrap_or(rest.len())),
        _ if is_blank(first) => (Kind::Blank, rest.find(|c| !is_blank(c)).unwrap_or(rest.len())),
        '(' | '[' => (Kind::Open, 1),
        ')' | ']' => (Kind::Close, 1),
        ',' => (Kind::Symbol, 1),
        '"' if rest.starts_with("\"\"\"") => {
            rest[3..].find("\"\"\"").map_or((Kind::Unclosed, rest.len()), |length| (Kind::Quoted, length + 6))
        }
        '"' | '\'' => quoted(first, rest),
        '0'..='9' => {
            let whole = word_length(rest);
            let decimals =
                rest[whole..].strip_prefix('.').filter(|after| after.starts_with(|c: char| c.is_ascii_digit()));
            (Kind::Number, whole + decimals.map_or(0, |decimals| 1 + word_length(decimals)))
        }
        _ if first == '_' || is_xid_start(first) => (Kind::Word, word_length(rest)),
        _ => {
            let long = LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
            (Kind::Symbol, long.map_or(first.len_utf8(), |symbol| symbol.len()))
        }
    }
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_xid_continue(c)).unwrap_or(text.len())
}

fn quoted(quote: char, rest: &str) -> (Kind, usize) {
    let mut escaped = false;
    for (offset, character) in rest.char_indices().skip(1) {
        if LINE_ENDS.contains(&character) {
            return (Kind::Unclosed, offset);
        }
        if character == quote && !escaped {
            return (Kind::Quoted, offset + 1);
        }
        escaped = character == '\\' && !escaped;
    }
    (Kind::Unclosed, rest.len())
}
