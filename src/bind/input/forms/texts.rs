//! How maps and words are written when they are not simply drawn: in lists, in quotes, or as a spreadsheet's fields.
//!
//! Any character may be a cell, so a mark is punctuation only if the item refuses it, or no drawing would look so.

use std::collections::BTreeSet;

use super::labels::{self, Name};
use super::{
    COMMAS, CURLY_QUOTES, LIST_OPENINGS, QUOTES, is_line_end, is_separator, leading_quoted, numbers, unquoted,
};

/// No more fields of a line are looked at, since a long one is at hand only in part.
const MOST_FIELDS: usize = 256;

/// How the cells of a layer of characters are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Notation {
    /// Every character that is no blank is a cell.
    Drawn,
    /// The same, though this mark may have been meant as punctuation.
    DrawnWith(char),
    /// Each cell is a field of its own, quoted or not.
    Cells,
    /// Each row is a quoted text.
    Rows,
}

/// What the spec says of a layer of characters.
pub(crate) struct Expected<'a> {
    /// Whether a character may be a cell; `None` if the spec does not say.
    pub allows: &'a dyn Fn(char) -> Option<bool>,
    /// The width of the grid, unless the layer is to give it.
    pub columns: Option<u128>,
}

impl Expected<'_> {
    /// Whether a row with so many cells would be as wide as the grid, as far as a long line is looked at.
    fn fits(&self, cells: usize) -> bool {
        self.columns.is_some_and(|columns| columns.min(MOST_FIELDS as u128) == cells.min(MOST_FIELDS) as u128)
    }
}

/// Whether a layer that begins with this text is surely drawn.
pub(crate) fn is_plain(text: &str) -> bool {
    !text.starts_with(CURLY_QUOTES) && !text.bytes().any(|byte| b",;\"'[{`".contains(&byte))
}

/// Whether the line has several numbers, of which some have more than one character.
pub(crate) fn has_longer_numbers(line: &str) -> bool {
    let fields: Vec<_> = line.split(is_separator).filter(|field| !field.is_empty()).collect();
    let is_number = |field: &&str| numbers::fraction(field).is_some();
    fields.len() > 1
        && fields.iter().any(|field| field.len() > 1)
        && fields[..fields.len().min(8)].iter().all(is_number)
}

/// The notation of the layer with which the text begins. The text `is_cut` if its last line may go on.
pub(crate) fn notation(text: &str, is_cut: bool, expected: &Expected) -> Notation {
    let lines: Vec<_> = text.split(is_line_end).map(str::trim).filter(|line| !line.is_empty()).collect();
    let Some(first) = text.chars().next() else { return Notation::Drawn };
    let notation = match first {
        '[' | '{' => notation_in_brackets(text, first, expected),
        '"' | '\'' => notation_in_quotes(&lines, is_cut, first, expected),
        _ => notation_in_fields(&lines[..lines.len() - usize::from(is_cut && lines.len() > 1)], expected),
    };

    // A grid of known size would show the marks by being overfull, and an `of` by refusing them.
    let is_unchecked = expected.columns.is_none() && (expected.allows)(first).is_none();
    let is_doubtful = notation == Notation::Drawn && is_unchecked && looks_punctuated(lines[0]);
    if is_doubtful { Notation::DrawnWith(first) } else { notation }
}

/// Whether the line begins as a list, a quotation or a block of code does, though in no form that can be read.
fn looks_punctuated(line: &str) -> bool {
    let is_enclosed = line.starts_with(['[', '{', '(']) && line.trim_end_matches(COMMAS).ends_with([']', '}', ')']);
    let has_several_texts = leading_quoted(line).is_some() && line.matches(QUOTES).count() >= 4;
    (is_enclosed && line.contains(COMMAS))
        || has_several_texts
        || line.starts_with(CURLY_QUOTES)
        || line.starts_with("```")
}

fn notation_in_brackets(text: &str, bracket: char, expected: &Expected) -> Notation {
    let (levels, inside) = inside_brackets(text);
    let allows = (expected.allows)(bracket);
    let is_quoted = match inside.chars().next() {
        Some('"') if bracket == '[' => true,
        Some(quote @ ('"' | '\'')) => (expected.allows)(quote) != Some(true) && (bracket == '[' || opens_list(text)),
        _ => false,
    };

    if is_quoted {
        // Single characters in one list are a column, unless the grid or a further list shows them to be a row.
        let is_single = leading_quoted(inside).is_some_and(|first| first.chars().count() == 1);
        let more_lists = text.split(is_line_end).filter(|line| line.starts_with(bracket)).count() > 1;
        let is_row = is_single && (more_lists || expected.columns.is_some());
        return if levels > 1 || is_row { Notation::Cells } else { Notation::Rows };
    }

    let first_row = inside.split_once([']', '}']).map_or(inside, |(row, _)| row);
    match (allows, fields(first_row).map(|fields| fields.filled)) {
        (Some(false), _) => Notation::Cells,
        (None, Some(cells @ 2..)) if expected.fits(cells) => Notation::Cells,
        (None, Some(2..)) if expected.columns.is_none() && levels > 1 => Notation::Cells,
        (None, Some(2..)) if expected.columns.is_none() => Notation::DrawnWith(bracket),
        _ => Notation::Drawn,
    }
}

fn notation_in_quotes(lines: &[&str], is_cut: bool, quote: char, expected: &Expected) -> Notation {
    let allows = (expected.allows)(quote);
    let cells = |line: &str| fields(line).filter(|fields| fields.quoted == fields.filled).map(|fields| fields.filled);
    let row = |line: &str| {
        let line = line.trim_end_matches(COMMAS);
        (unquoted(line) != line).then(|| unquoted(line).chars().count())
    };
    let is_written_as = |width: &dyn Fn(&str) -> Option<usize>| match (allows, expected.columns) {
        (Some(allowed), _) => !allowed && width(lines[0]).is_some(),
        (None, Some(_)) => width(lines[0]).is_some_and(|cells| expected.fits(cells)),
        (None, None) => {
            let whole = &lines[..lines.len() - usize::from(is_cut && lines.len() > 1)];
            whole.iter().all(|line| width(line).is_some())
        }
    };

    // One row may be longer than all that is at hand.
    let is_long_row = is_cut && lines.len() == 1 && !lines[0][1..].contains(quote);
    if is_written_as(&cells) {
        Notation::Cells
    } else if is_written_as(&row) || allows == Some(false) || (allows.is_none() && is_long_row) {
        Notation::Rows
    } else {
        Notation::Drawn
    }
}

fn notation_in_fields(lines: &[&str], expected: &Expected) -> Notation {
    let Some(comma) = lines[0].chars().find(|it| COMMAS.contains(it)) else { return Notation::Drawn };
    let Some(first) = fields(lines[0]) else {
        let is_alike = lines.iter().all(|line| line.matches(comma).count() == lines[0].matches(comma).count());
        let is_unchecked = expected.columns.is_none() && (expected.allows)(comma).is_none();
        return if is_unchecked && is_alike && lines.len() > 1 { Notation::DrawnWith(comma) } else { Notation::Drawn };
    };
    let is_alike = |line: &&str| fields(line).is_some_and(|fields| fields.all == first.all);
    match (expected.allows)(comma) {
        Some(false) => Notation::Cells,
        None if first.filled > 1 && first.all <= first.filled + 1 && expected.fits(first.filled) => Notation::Cells,
        None if expected.columns.is_none() && lines.iter().all(is_alike) => Notation::DrawnWith(comma),
        _ => Notation::Drawn,
    }
}

/// How many fields a row has, how many of them are not empty, and how many of those are quoted.
struct Fields {
    all: usize,
    filled: usize,
    quoted: usize,
}

/// The fields of a row, if none has more than one character.
fn fields(row: &str) -> Option<Fields> {
    let all: Vec<_> = match row.chars().find(|it| COMMAS.contains(it)) {
        Some(comma) => row.split(comma).map(str::trim).take(MOST_FIELDS).collect(),
        None => row.split_whitespace().take(MOST_FIELDS).collect(),
    };
    all.iter().all(|field| unquoted(field).chars().count() <= 1).then(|| Fields {
        all: all.len(),
        filled: all.iter().filter(|field| !field.is_empty()).count(),
        quoted: all.iter().filter(|field| field.len() > unquoted(field).len()).count(),
    })
}

/// How many lists open at the start of the text, and what follows their brackets.
pub(crate) fn inside_brackets(text: &str) -> (usize, &str) {
    let inside = text.trim_start_matches(|it: char| it.is_whitespace() || LIST_OPENINGS.contains(&it));
    (text[..text.len() - inside.len()].matches(LIST_OPENINGS).count(), inside)
}

/// Whether the text begins with a list of quoted texts. The first may be too long to close within the text.
pub(crate) fn opens_list(text: &str) -> bool {
    let (levels, inside) = inside_brackets(text);
    levels > 0 && (leading_quoted(inside).is_some() || is_long_quotation(inside))
}

fn is_long_quotation(text: &str) -> bool {
    text.len() > 64 && text.starts_with(QUOTES) && !text[1..].contains(QUOTES)
}

/// Whether the name at the start of the text is no part of a map or a word that may have any character.
pub(crate) fn is_name_of_text(name: &Name, text: &str, is_map: bool) -> bool {
    let value = text[name.length..].trim_start();
    let is_quoted = leading_quoted(value).is_some() || is_long_quotation(value);
    let is_list = opens_list(value) || (name.is_spaced && value.starts_with(LIST_OPENINGS)) || value.starts_with("[[");

    // A drawing has a blank between all its cells or between none, but `ab = cd` may well be three words.
    let is_prose = name.is_spaced && name.text.len() > 1 && (is_map || value.is_empty());
    let names_another = name.sign == ':' && labels::name(value).is_some_and(|next| next.is_spaced);
    is_quoted || is_list || is_prose || names_another
}

/// Whether the line is a title that is mostly of characters which the layer `refuses`. A row of wrong characters is
/// none, since it has few different ones.
pub(crate) fn is_foreign_title(line: &str, refuses: &dyn Fn(char) -> bool) -> bool {
    let foreign: Vec<_> = line.chars().filter(|it| refuses(*it)).collect();
    let letters: BTreeSet<_> = foreign.iter().filter(|it| it.is_alphabetic()).collect();
    2 * foreign.len() > line.chars().count() && letters.len() >= 3 && labels::is_title(line)
}

/// If the first line stands above rows that agree in length and have no small letters: whether it is as long as they.
pub(crate) fn is_as_long_as_the_rows(text: &str) -> Option<bool> {
    let mut lines = text.split(is_line_end).filter(|line| !line.trim().is_empty());
    let length = |line: &str| line.chars().filter(|it| !it.is_whitespace()).count();
    let (title, first, second) = (lines.next()?, lines.next()?, lines.next()?);
    let is_row = |line: &str| length(line) == length(first) && !line.contains(char::is_lowercase);
    (is_row(first) && is_row(second)).then(|| length(title) == length(first))
}

/// Whether the line begins with a word that has a capital and two small letters.
pub(crate) fn is_capitalised(line: &str) -> bool {
    line.starts_with(char::is_uppercase) && line.chars().skip(1).take_while(|it| it.is_lowercase()).count() >= 2
}
