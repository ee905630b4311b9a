//! The one way to lay out an input: what `gen` writes, and all that `check --strict` accepts.

use std::fmt::{Display, Write};

use dashu_base::{Abs, BitTest};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::bind::binder::{Binder, Bound};
use crate::check::model::{InputStep, Model, Read};
use crate::diagnostic::Span;
use crate::expr::Expr;
use crate::syntax::tree::Shape;

/// An input that is being written, item by item.
#[derive(Default)]
pub(super) struct Page {
    pub text: String,
    /// The statement whose short items are on the last line.
    open_line: Option<Span>,
}

impl Page {
    /// Lets the next item begin a line, as the first of a case does.
    pub fn close_line(&mut self) {
        self.open_line = None;
    }

    /// Adds what [`ItemText::finish`] gave.
    pub fn add(&mut self, read: &Read, text: &str) {
        let line = is_short(read).then_some(read.statement);
        if line.is_some() && line == self.open_line {
            self.text.pop();
            self.text.push(' ');
        }
        self.open_line = line;

        // A program that reads by lines expects one for a list of numbers, even if it is empty.
        if !text.is_empty() || matches!(read.shape, Shape::Ints { .. } | Shape::Fractions { .. }) {
            self.text.push_str(text);
            self.text.push('\n');
        }
    }
}

pub(super) fn reads(steps: &[InputStep]) -> impl Iterator<Item = &Read> {
    steps.iter().filter_map(|step| if let InputStep::Read(read) = step { Some(&**read) } else { None })
}

/// Those of the header, and then those of a case.
pub(super) fn all_reads(model: &Model) -> impl Iterator<Item = &Read> {
    reads(&model.header).chain(model.repeat.iter().flat_map(|repeat| reads(&repeat.steps)))
}

/// The ends of an item's range, where it has them.
pub(super) fn range_of(read: &Read, binder: &mut Binder) -> Bound<[Option<RBig>; 2]> {
    let Some(range) = &read.range else { return Ok([None, None]) };
    let mut value =
        |end: &Option<Expr>| end.as_ref().map(|end| binder.value(end).map(|it| it.to_fraction())).transpose();
    Ok([value(&range.low)?, value(&range.high)?])
}

/// Whether an item shares its line with such items beside it in its statement.
pub(super) fn is_short(read: &Read) -> bool {
    matches!(read.shape, Shape::Integer | Shape::Fraction | Shape::Cell)
}

/// Whether the number of rows and columns of this item gives the grid its size.
pub(super) fn sizes_the_grid(read: &Read, model: &Model) -> bool {
    matches!(read.shape, Shape::Map | Shape::Layer | Shape::Digits) && model.sizing_layer == Some(read.target)
}

/// What shows where an item ends.
#[derive(PartialEq)]
pub(super) enum EndMark {
    /// Its count does, or the end of the input.
    None,
    BlankLine,
    Brackets,
}

impl EndMark {
    pub fn of(read: &Read, model: &Model) -> Self {
        let is_last = matches!(model.header.last(), Some(InputStep::Read(last)) if std::ptr::eq(&**last, read));
        match read.shape {
            _ if is_last && model.repeat.is_none() => Self::None,
            Shape::Lines { count: None } | Shape::Words { count: None } => Self::BlankLine,
            Shape::Cells { count: None, .. }
            | Shape::Edges { count: None }
            | Shape::Ints { count: None }
            | Shape::Fractions { count: None } => Self::Brackets,
            _ if sizes_the_grid(read, model) => Self::BlankLine,
            _ => Self::None,
        }
    }
}

/// The text of one item, which is written row by row.
pub(super) struct ItemText<'a> {
    read: &'a Read,
    text: String,
    within_rows: &'static str,
    between_rows: &'static str,
    /// What goes before the next value.
    gap: &'static str,
}

impl<'a> ItemText<'a> {
    pub fn new(read: &'a Read) -> Self {
        let (within_rows, between_rows) = match read.shape {
            Shape::Map | Shape::Digits | Shape::Words { .. } => ("", "\n"),
            Shape::Word => ("", ""),
            Shape::Ints { .. } | Shape::Fractions { .. } => (" ", " "),
            _ => (" ", "\n"),
        };
        Self { read, text: String::new(), within_rows, between_rows, gap: "" }
    }

    pub fn push(&mut self, value: &dyn Display) {
        self.text.push_str(std::mem::replace(&mut self.gap, self.within_rows));
        // Writing to a string cannot fail.
        let _ = write!(self.text, "{value}");
    }

    pub fn end_row(&mut self) {
        self.gap = self.between_rows;
    }

    pub fn finish(self, model: &Model) -> String {
        match EndMark::of(self.read, model) {
            EndMark::None => self.text,
            EndMark::BlankLine => self.text + "\n",
            EndMark::Brackets => format!("[{}]", self.text),
        }
    }
}

/// The shortest decimal that is this number or, if there is none, `p/q` in lowest terms.
pub(super) fn number(number: &RBig) -> String {
    let (denominator, ten) = (number.denominator(), UBig::from(10_u8));
    let most_places = denominator.bit_len();
    if denominator.is_one() || !(ten.pow(most_places) % denominator).is_zero() {
        return number.to_string();
    }

    let digits = (number.numerator().abs() * ten.pow(most_places) / denominator).to_string();
    let digits = "0".repeat((most_places + 1).saturating_sub(digits.len())) + &digits;
    let (whole, places) = digits.split_at(digits.len() - most_places);
    let sign = if *number.numerator() < IBig::ZERO { "-" } else { "" };
    format!("{sign}{whole}.{}", places.trim_end_matches('0'))
}
