//! Families of walkers as the tools take and give them: one path for each walker.

mod why;

use super::paths::parse_path;
use crate::bind::puzzle::Puzzle;
use crate::diagnostic::Fallible;
use crate::expr::Cell;
pub(crate) use why::why;

/// Reads the value of `option`: one path, or with walkers any number, with `|` or a line break between them.
pub(crate) fn parse_paths(option: &str, text: &str, puzzle: &Puzzle) -> Fallible<Vec<Vec<Cell>>> {
    let parse = |text| parse_path(option, text, puzzle.grid.axes.len());
    match puzzle.walkers {
        Some(_) => text.split(['|', '\n']).filter(|path| !path.trim().is_empty()).map(parse).collect(),
        None => Ok(vec![parse(text)?]),
    }
}

/// Takes apart a path of a family's plan, whose last coordinate numbers the walker.
///
/// It gives the cells of the grid, walker after walker, and how many of them each walker has.
pub(crate) fn split<'a>(cells: &[&'a [i64]]) -> (Vec<&'a [i64]>, Vec<usize>) {
    let lengths = cells.chunk_by(|a, b| a.last() == b.last()).map(<[_]>::len).collect();
    (cells.iter().map(|cell| &cell[..cell.len() - 1]).collect(), lengths)
}
