//! Cells that a `block` lists by their coordinates.

use std::ops::Range;

use super::{Change, Target};
use crate::expr::{Cell, show_cell};
use crate::syntax::tree::{StatementKind, Term, TermKind};

/// Lists the cell in the last `block` that ends in such a cell, or in a new one.
pub(super) fn add(target: &Target) -> Change {
    let cell = show_cell(target.cell);
    let last_cell = target.blocks().filter_map(|(_, items)| items.last().filter(|item| literal(item).is_some())).last();
    if let Some(item) = last_cell {
        let end = extent(target.text, item).end;
        return (end..end, format!(", {cell}"));
    }

    let mut statements = target.spec.statements.iter();
    let above =
        statements.rfind(|statement| matches!(statement.kind, StatementKind::Block(_) | StatementKind::Moves(_)));
    target.line_below(above.map_or(target.text.len(), |statement| statement.span.bytes().end), &format!("block {cell}"))
}

/// Takes the cell out of every `block`, and drops one that lists nothing else.
pub(super) fn remove(target: &Target) -> Vec<Change> {
    let mut cuts = Vec::new();
    for (statement, items) in target.blocks() {
        match items.iter().all(|item| is_only_the_cell(target, item)) {
            true => cuts.push(with_its_line(target, statement.span.bytes())),
            false => cut_from(target, items, &mut cuts),
        }
    }
    cuts.into_iter().map(|bytes| (bytes, String::new())).collect()
}

/// Some item must stay. One that goes takes the comma after it or, behind the last that stays, the comma before it.
fn cut_from(target: &Target, items: &[Term], cuts: &mut Vec<Range<usize>>) {
    let text = target.text;
    let last_kept = items.iter().rposition(|item| !is_only_the_cell(target, item)).unwrap_or(0);
    for (place, item) in items.iter().enumerate() {
        if !is_only_the_cell(target, item) {
            cut_from(target, elements(target, item), cuts);
            continue;
        }

        let own = extent(text, item);
        let gap = match place < last_kept {
            true => own.end..extent(text, &items[place + 1]).start,
            false => extent(text, &items[place - 1]).end..own.start,
        };
        // A comment stays where it is.
        let separator = match text.get(gap.clone()).filter(|gap| gap.contains('#')).and_then(|gap| gap.find(',')) {
            Some(comma) => gap.start + comma..gap.start + comma + 1,
            None => gap,
        };
        cuts.extend([own, separator]);
    }
}

fn is_only_the_cell(target: &Target, item: &Term) -> bool {
    match elements(target, item) {
        [] => literal(item).is_some_and(|cell| cell == target.cell),
        elements => elements.iter().all(|element| is_only_the_cell(target, element)),
    }
}

/// The items of a list that is written out. Any other term has none.
fn elements<'a>(target: &Target, item: &'a Term) -> &'a [Term] {
    match &item.kind {
        TermKind::List(elements) => elements,
        TermKind::Numbers(elements) if target.cell.len() == 1 => elements,
        _ => &[],
    }
}

/// The cell that a term spells in plain numbers.
fn literal(term: &Term) -> Option<Cell> {
    let integer = |term: &Term| match &term.kind {
        TermKind::Integer(value) => Some(*value),
        TermKind::Negate(size) if let TermKind::Integer(size) = size.kind => size.checked_neg(),
        _ => None,
    };
    match &term.kind {
        TermKind::Tuple(parts) | TermKind::Numbers(parts) => parts.iter().map(integer).collect(),
        _ => integer(term).map(|value| vec![value]),
    }
}

/// The bytes of a term, with the parentheses or TOML quotes that hold nothing else.
fn extent(text: &str, term: &Term) -> Range<usize> {
    let mut bytes = term.span.bytes();
    loop {
        let (before, after) = (text[..bytes.start].trim_end_matches(' '), text[bytes.end..].trim_start_matches(' '));
        match (before.chars().next_back(), after.chars().next()) {
            (Some('('), Some(')')) | (Some('"'), Some('"')) | (Some('\''), Some('\'')) => {
                bytes = before.len() - 1..text.len() - after.len() + 1;
            }
            _ => return bytes,
        }
    }
}

/// A statement with the line break before it, unless a comment keeps its line.
fn with_its_line(target: &Target, statement: Range<usize>) -> Range<usize> {
    let (text, end) = (target.text, target.end_of_line(statement.end));
    let rest = text[statement.end..end].trim_start();
    if !rest.is_empty() {
        return statement.start..end - rest.len();
    }
    match text[..statement.start].trim_end_matches([' ', '\t']).strip_suffix(target.line_break()) {
        Some(above) => above.len()..end,
        None => {
            statement.start..end + usize::from(text[end..].starts_with(target.line_break())) * target.line_break().len()
        }
    }
}
