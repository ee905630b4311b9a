//! Lists one more cell under the key `blocked`, in the style that its value has.

use super::{Change, Target};
use crate::expr::show_cell;
use crate::syntax::tree::{StatementKind, Term, TermKind};

pub(super) fn add(target: &Target) -> Change {
    let text = target.text;
    let array = format!("{:?}", target.cell);
    let Some((statement, items)) = target.blocks().next() else {
        return new_key(target, &format!("blocked = [{array}]"));
    };

    let entry = statement.span.bytes();
    let value = text[entry.clone()].split_once('=').map_or("", |(_, value)| value.trim_start());
    let bytes = entry.end - value.len()..entry.end;
    let insert = |offset: usize, words: String| (offset..offset, words);
    let after = |item: &Term, cell: &str| insert(item.span.bytes().end, format!(", {cell}"));

    if let Some(quote @ ('"' | '\'')) = value.chars().next() {
        let inside = value.trim_end_matches(quote).len().max(value.len() - opening_quotes(value, quote));
        return insert(bytes.start + value[..inside].trim_end().len(), format!(", {}", show_cell(target.cell)));
    }
    match items {
        [Term { kind: TermKind::Numbers(cells), .. }] if let ([.., last], [_]) = (&cells[..], target.cell) => {
            after(last, &show_cell(target.cell))
        }
        [Term { kind: TermKind::List(none), .. }] if none.is_empty() => insert(bytes.start + 1, array),
        [only] if only.span.bytes() == bytes => (bytes, format!("[{value}, {array}]")),
        [.., last]
            if matches!(last.kind, TermKind::Tuple(_) | TermKind::Integer(_))
                && text[last.span.bytes()].starts_with('[') =>
        {
            after(last, &array)
        }
        _ => insert(bytes.start + 1, format!("{array}, ")),
    }
}

fn opening_quotes(string: &str, quote: char) -> usize {
    if string.chars().take_while(|it| *it == quote).count() >= 3 { 3 } else { 1 }
}

/// A key must stand above every table: below `grid`, or else below the comments at the top.
fn new_key(target: &Target, line: &str) -> Change {
    match target.spec.statements.iter().find(|statement| matches!(statement.kind, StatementKind::Grid(_))) {
        Some(grid) => target.line_below(grid.span.bytes().end, line),
        None => {
            let top = target.text.split_inclusive('\n').take_while(|line| line.starts_with('#')).map(str::len).sum();
            (top..top, format!("{line}{}", target.line_break()))
        }
    }
}
