//! What a `read` item asks for, as a table of integers, and how that table is written.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::{Values, unfit};
use crate::bind::binder::{Binder, Bound};
use crate::bind::input::Limits;
use crate::bind::rules::all_exprs;
use crate::check::model::{Model, Read};
use crate::expr::{Expr, Type, Value};
use crate::syntax::tree::Shape;

pub(super) struct Item<'a> {
    pub read: &'a Read,
    /// These are `None` where the input itself decides.
    pub rows: Option<u64>,
    pub columns: Option<u64>,
    /// The ranges of the leading columns, which are coordinates.
    pub coordinates: Vec<Limits>,
    /// The range of every other column.
    pub values: Limits,
    /// This is empty unless those other columns are characters.
    pub letters: Vec<char>,
    /// Whether no two rows may have the same coordinates.
    pub distinct: bool,
}

impl<'a> Item<'a> {
    pub fn of(read: &'a Read, binder: &mut Binder) -> Bound<Self> {
        let mut values = read.range.as_ref().map(|range| binder.limits(range)).transpose()?.unwrap_or_default();
        let letters = match (&read.alphabet, &read.shape) {
            (Some(alphabet), _) => alphabet.iter().copied().filter(|letter| !letter.is_whitespace()).collect(),
            (None, Shape::Map | Shape::Word) => letters_of(binder.model),
            (None, _) => Vec::new(),
        };
        if !letters.is_empty() {
            values = Limits::between(0, letters.len() as i64 - 1);
        } else if matches!(read.shape, Shape::Digits) {
            values = Limits::between(values.ends().0.max(0), values.ends().1.min(9));
        }

        let cells = match read.shape {
            Shape::Cell | Shape::Cells { .. } | Shape::Entries { .. } => 1,
            Shape::Edges { .. } => 2,
            _ => 0,
        };
        let mut coordinates = Vec::new();
        for _ in 0..cells {
            coordinates.extend(binder.grid()?.axes.iter().map(Limits::of_axis));
        }

        let width = Some(coordinates.len() as u64);
        let mut size = |count: &Expr| -> Bound<u64> {
            u64::try_from(binder.integer(count)?).map_err(|_| unfit("a count is negative", read.span).into())
        };
        let (rows, columns) = match &read.shape {
            Shape::Integer => (Some(1), Some(1)),
            Shape::Cell => (Some(1), width),
            Shape::Cells { count, .. } | Shape::Edges { count } => (count.as_ref().map(size).transpose()?, width),
            Shape::Ints { count } => (count.as_ref().map(size).transpose()?, Some(1)),
            Shape::Table { rows, columns } => (Some(size(rows)?), Some(size(columns)?)),
            Shape::Word => (None, Some(1)),
            Shape::Entries { count } => (Some(size(count)?), width.map(|width| width + 1)),
            _ if binder.model.sizing_layer == Some(read.target) => (None, None),
            _ => {
                let (rows, columns) = binder.drawn_size(read.span)?;
                let narrow = |side: u128| Some(side.try_into().unwrap_or(u64::MAX));
                (narrow(rows), narrow(columns))
            }
        };

        // Entries that add up would pass the range that a judge assumptions.
        let distinct = matches!(read.shape, Shape::Cells { distinct: true, .. } | Shape::Entries { .. });
        Ok(Self { read, rows, columns, coordinates, values, letters, distinct })
    }

    pub fn limits_of(&self, column: usize) -> Limits {
        self.coordinates.get(column).copied().unwrap_or(self.values)
    }

    /// Whether it may share its line with the items beside it.
    pub fn is_short(&self) -> bool {
        matches!(self.read.shape, Shape::Integer | Shape::Cell)
    }

    /// The table as a judge would give it. Unless it is the `last` thing, a table that has no count marks its end.
    pub fn text(&self, table: &Values, last: bool) -> String {
        let (within, between) = match self.read.shape {
            Shape::Map | Shape::Digits => ("", "\n"),
            Shape::Word => ("", ""),
            Shape::Ints { .. } => (" ", " "),
            _ => (" ", "\n"),
        };

        let mut text = String::new();
        for (index, row) in table.values.chunks(table.columns.max(1)).enumerate() {
            for (column, &value) in row.iter().enumerate() {
                text.push_str(if column > 0 {
                    within
                } else if index > 0 {
                    between
                } else {
                    ""
                });
                match self.letters.get(value as usize).filter(|_| column >= self.coordinates.len()) {
                    Some(&letter) => text.push(letter),
                    None => drop(write!(text, "{value}")),
                }
            }
        }

        match (self.rows, self.columns) {
            _ if last || matches!(self.read.shape, Shape::Word) => text,
            (None, None) => text + "\n",
            (None, _) => format!("[{text}]"),
            _ => text,
        }
    }
}

/// For an item without `of`: the characters that the spec mentions and one that it does not, or else a few letters.
fn letters_of(model: &Model) -> Vec<char> {
    let mut codes = BTreeSet::new();
    all_exprs(model).walk(|expr| {
        match expr.as_constant() {
            Some(Value::Int(code)) if expr.ty == Type::Character => drop(codes.insert(*code)),
            Some(Value::List(list)) if expr.ty.element() == Type::Character => {
                codes.extend(list.iter().filter_map(|code| code.as_integer()));
            }
            _ => {}
        }
        true
    });
    let mentioned = codes.into_iter().filter_map(|code| char::from_u32(code as u32));
    let mut letters: Vec<_> = mentioned.filter(|letter| !letter.is_whitespace() && !letter.is_control()).collect();
    if letters.is_empty() {
        return vec!['A', 'B', 'C'];
    }
    letters.retain(|letter| *letter != '.');
    letters.insert(0, '.');
    letters
}
