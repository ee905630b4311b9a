//! Reads a path as text: `(1,1) (1,2) (2,2)`, or on one axis `0 1 3`.

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Fallible, Source};
use crate::expr::{Cell, show_path};

/// Reads the value of `option`. Brackets of either kind group the coordinates; commas and arrows are blanks.
pub(crate) fn parse_path(option: &str, text: &str, axes: usize) -> Fallible<Vec<Cell>> {
    let mistake = |message: String, bytes, label: &str| {
        let example = [1, 2].map(|last| [vec![1; axes - 1], vec![last]].concat());
        Diagnostic::new(Code::Usage, message)
            .at_input(Arc::new(Source::new(option, text)), bytes, label)
            .help(format!("list the cells stood on: `{option} \"{} …\"`", show_path(example.iter().map(Vec::as_slice))))
    };

    // `open` holds the coordinates of the cell being read, which starts at the byte `group`.
    let (mut cells, mut open, mut at) = (Vec::new(), Vec::new(), 0);
    let mut group = 0;
    while let Some(first) = text[at..].chars().next() {
        let is_blank = |one: char| one.is_whitespace() || ",;→".contains(one);
        let length = match first {
            _ if text[at..].starts_with("->") => 2,
            _ if is_blank(first) => first.len_utf8(),
            '(' | '[' | ')' | ']' if open.is_empty() => 1,
            '(' | '[' | ')' | ']' => break,
            _ => {
                let rest = &text[at..];
                let length = rest.find(|one| is_blank(one) || "()[]".contains(one)).unwrap_or(rest.len());
                let word = rest[..length].split("->").next().unwrap_or_default();
                let not_a_number =
                    |_| mistake(format!("`{word}` is not a coordinate"), at..at + word.len(), "expected an integer");
                group = if open.is_empty() { at } else { group };
                open.push(word.parse::<i64>().map_err(not_a_number)?);

                // Brackets hold one cell, so its last coordinate has no further one before the bracket closes.
                let after = rest[word.len()..].trim_start_matches(is_blank);
                let bracketed = text[..group].trim_end().ends_with(['(', '[']) && axes > 1;
                if open.len() == axes
                    && !(bracketed && after.starts_with(|one: char| one == '-' || one.is_ascii_digit()))
                {
                    cells.push(std::mem::take(&mut open));
                }
                word.len()
            }
        };
        at += length;
    }

    if !open.is_empty() {
        let message = format!("a cell of this grid has {axes} coordinates, and this one has {}", open.len());
        return Err(mistake(message, group..at, "not a cell"));
    }
    if cells.is_empty() {
        return Err(mistake("a path has at least its start cell".into(), 0..text.len(), "expected a cell"));
    }
    Ok(cells)
}
