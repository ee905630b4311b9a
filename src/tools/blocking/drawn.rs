//! Cells that a map in the spec draws as walls, as in `block where town == '#'`.

use std::ops::Range;

use super::{Change, Target};
use crate::syntax::tree::{Relation, StatementKind, Term, TermKind, WrittenLayer};
use crate::tools::picture::drawn_place;

/// What an open cell is drawn as. Any other character may mean something, and is never drawn over.
const FLOOR: char = '.';

/// The cell in a map that a `block` reads.
struct Square {
    bytes: Range<usize>,
    shows: char,
    wall: char,
}

pub(super) fn add(target: &Target) -> Option<Change> {
    squares(target).find(|square| square.shows == FLOOR).map(|square| (square.bytes, square.wall.into()))
}

pub(super) fn remove(target: &Target) -> Vec<Change> {
    squares(target).filter(|square| square.shows == square.wall).map(|square| (square.bytes, FLOOR.into())).collect()
}

fn squares(target: &Target) -> impl Iterator<Item = Square> {
    target.blocks().flat_map(|(_, items)| items).filter_map(|item| {
        let (name, wall) = wall_test(item)?;
        let map = target.spec.statements.iter().find_map(|statement| match &statement.kind {
            StatementKind::Layer(own, map) if own.text == name && map.characters => Some(map),
            _ => None,
        })?;
        let (offset, shows) = *characters(target.text, map)?.get(drawn_place(target.grid, target.cell))?;
        Some(Square { bytes: offset..offset + shows.len_utf8(), shows, wall })
    })
}

/// The name and the character of `where NAME == 'c'`.
fn wall_test(item: &Term) -> Option<(&str, char)> {
    let TermKind::Where { condition, .. } = &item.kind else { return None };
    let TermKind::Comparison(left, rest) = &condition.kind else { return None };
    match (&left.kind, &rest[..]) {
        (TermKind::Name(name), [(Relation::Equal, _, Term { kind: TermKind::Character(wall), .. })]) => {
            Some((name, *wall))
        }
        _ => None,
    }
}

/// Each cell of a map with its offset in the text, unless escapes or punctuation among the cells hide those.
fn characters(text: &str, map: &WrittenLayer) -> Option<Vec<(usize, char)>> {
    let bytes = map.span.bytes();
    let written = text[bytes.clone()].char_indices().map(|(offset, character)| (bytes.start + offset, character));
    let cells: Vec<_> = written.filter(|(_, it)| !it.is_whitespace() && !"\"',[]".contains(*it)).collect();
    cells.iter().map(|(_, it)| i64::from(u32::from(*it))).eq(map.values.iter().copied()).then_some(cells)
}
