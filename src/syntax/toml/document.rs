//! Reads a TOML document, and what is left of one that is not valid.

use std::borrow::Cow;
use std::ops::Range;

use serde::Deserialize;
use toml::de::{DeTable, Deserializer, Error};

use super::mistake;
use super::value::{Entry, Value, make_exact};
use crate::diagnostic::Diagnostic;

/// A longer document gets one error only: each takes far more memory than its text, and another reading to get past.
const MAX_RECOVERED_SIZE: usize = 1 << 16;
const MOST_READINGS: usize = 100;

#[derive(Default)]
pub(super) struct Document {
    pub entries: Vec<Entry>,
    pub mistakes: Vec<Diagnostic>,
    /// The lines that were left out to make the document valid.
    pub dropped: Vec<Range<usize>>,
}

impl Document {
    pub fn read(text: &str) -> Self {
        let plain = with_plain_blanks(text);
        let error = match entries(&plain) {
            Ok(entries) => return Self { entries, ..Self::default() },
            Err(error) => error,
        };

        let is_short = text.len() < MAX_RECOVERED_SIZE;
        let mut errors = if is_short { DeTable::parse_recoverable(&plain).1 } else { Vec::new() };
        if errors.is_empty() {
            errors.push(error);
        }

        let recovered = is_short.then(|| without_invalid_lines(plain.into_owned())).flatten();
        let (entries, dropped) = recovered.unwrap_or_else(|| (Vec::new(), Vec::from_iter(Some(0..text.len()))));
        Self { entries, mistakes: mistake::all_invalid(errors, text), dropped }
    }
}

fn entries(text: &str) -> Result<Vec<Entry>, Error> {
    let Value::Table(mut entries) = Value::deserialize(Deserializer::from(DeTable::parse(text)?))? else {
        return Ok(Vec::new());
    };
    entries.iter_mut().for_each(|(_, node)| make_exact(node, text));
    Ok(entries)
}

/// Blanks out the line of each error until the rest is valid. Gives its entries, and the lines that it lost.
fn without_invalid_lines(mut text: String) -> Option<(Vec<Entry>, Vec<Range<usize>>)> {
    let mut dropped = Vec::new();
    for _ in 0..MOST_READINGS {
        let position = match entries(&text) {
            Ok(entries) => return Some((entries, dropped)),
            Err(error) => text.floor_char_boundary(error.span()?.start),
        };
        let lines = lines_to_drop(&text, position);
        text.replace_range(lines.clone(), &" ".repeat(lines.len()));
        dropped.push(lines);
    }
    None
}

/// The last line up to `position` that is not blank. The title of a table takes the table's keys with it.
fn lines_to_drop(text: &str, position: usize) -> Range<usize> {
    let end_of = |position: usize, mark: &str| text[position..].find(mark).map_or(text.len(), |at| position + at);
    let end = text[..end_of(position, "\n")].trim_end().len();
    let start = text[..end].rfind('\n').map_or(0, |at| at + 1);
    let is_a_title = text[start..end].trim_start().starts_with('[');
    start..if is_a_title { end_of(end, "\n[") } else { end }
}

/// TOML ends a line with LF or CRLF. A CR alone becomes LF, which moves no byte.
pub(super) fn without_lone_returns(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return Cow::Borrowed(text);
    }
    let lines = text.split_inclusive("\r\n");
    let rewritten =
        lines.map(|line| line.replacen('\r', "\n", line.matches('\r').count() - usize::from(line.ends_with("\r\n"))));
    Cow::Owned(rewritten.collect())
}

/// TOML knows only the space and the tab. Any other blank outside a string becomes spaces, as many as it has bytes.
fn with_plain_blanks(text: &str) -> Cow<'_, str> {
    let is_foreign = |c: char| c.is_whitespace() && !matches!(c, ' ' | '\t' | '\n' | '\r');
    if !text.contains(is_foreign) {
        return Cow::Borrowed(text);
    }

    let mut plain = String::with_capacity(text.len());
    let mut quote: Option<&str> = None;
    while let Some(character) = text[plain.len()..].chars().next() {
        let rest = &text[plain.len()..];
        let mut length = character.len_utf8();
        match quote {
            None if is_foreign(character) => {
                plain.extend(std::iter::repeat_n(' ', length));
                continue;
            }
            None if character == '#' => length = rest.find('\n').unwrap_or(rest.len()),
            None => {
                quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote));
                length = quote.map_or(length, str::len);
            }
            Some(closing) if rest.starts_with(closing) => (quote, length) = (None, closing.len()),
            Some(closing) if character == '\\' && closing.starts_with('"') => length = rest.ceil_char_boundary(2),
            Some(_) => {}
        }
        plain.push_str(&rest[..length]);
    }
    Cow::Owned(plain)
}
