//! What a `read` item asks for, as a table of integers, and how that table is written.

use std::collections::BTreeSet;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::{Values, unfit};
use crate::bind::binder::{Binder, Bound};
use crate::bind::input::Limits;
use crate::bind::rules::all_exprs;
use crate::check::model::{Model, Read};
use crate::expr::{Expr, List, Type, Value};
use crate::syntax::tree::Shape;
use crate::tools::layout::{self, ItemText};

pub(super) struct Item<'a> {
    pub read: &'a Read,
    /// These are `None` where the input itself decides.
    pub rows: Option<u64>,
    pub columns: Option<u64>,
    /// The ranges of the leading columns, which are coordinates.
    pub coordinates: Vec<Limits>,
    /// The range of every other column, and what its integers stand for.
    pub values: Limits,
    pub symbols: Symbols,
    /// Whether no two rows may have the same coordinates.
    pub distinct: bool,
}

/// What the integers of a table stand for.
pub(super) enum Symbols {
    Themselves,
    /// Places among these characters or numbers.
    Listed(Vec<String>),
    /// Numerators over this power of ten.
    Decimals(u64),
}

impl<'a> Item<'a> {
    pub fn of(read: &'a Read, binder: &mut Binder) -> Bound<Self> {
        let (values, symbols) = values_of(read, binder)?;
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
            Shape::Integer | Shape::Fraction => (Some(1), Some(1)),
            Shape::Cell => (Some(1), width),
            Shape::Cells { count, .. } | Shape::Edges { count } => (count.as_ref().map(size).transpose()?, width),
            Shape::Ints { count } | Shape::Fractions { count } => (count.as_ref().map(size).transpose()?, Some(1)),
            Shape::Lines { count } | Shape::Words { count } => (count.as_ref().map(size).transpose()?, None),
            Shape::Table { rows, columns } | Shape::FractionTable { rows, columns } => {
                (Some(size(rows)?), Some(size(columns)?))
            }
            Shape::Word => (None, Some(1)),
            Shape::Entries { count } => (Some(size(count)?), width.map(|width| width + 1)),
            _ if layout::sizes_the_grid(read, binder.model) => (None, None),
            Shape::Map | Shape::Layer | Shape::Digits => {
                let (rows, columns) = binder.drawn_size(read.span)?;
                let narrow = |side: u128| Some(side.try_into().unwrap_or(u64::MAX));
                (narrow(rows), narrow(columns))
            }
        };

        // Entries that add up could pass the range that a judge promises.
        let distinct = matches!(read.shape, Shape::Cells { distinct: true, .. } | Shape::Entries { .. });
        Ok(Self { read, rows, columns, coordinates, values, symbols, distinct })
    }

    pub fn limits_of(&self, column: usize) -> Limits {
        self.coordinates.get(column).copied().unwrap_or(self.values)
    }

    /// Whether its rows may differ in length.
    pub fn is_ragged(&self) -> bool {
        matches!(self.read.shape, Shape::Lines { .. } | Shape::Words { .. })
    }

    pub fn text(&self, table: &Values, model: &Model) -> String {
        let mut text = ItemText::new(self.read);
        for row in table.written_rows() {
            for (column, value) in row.iter().enumerate() {
                match &self.symbols {
                    Symbols::Listed(symbols) if column >= self.coordinates.len() => {
                        text.push(&symbols[*value as usize])
                    }
                    Symbols::Decimals(_) => text.push(&self.symbols.number(*value)),
                    _ => text.push(value),
                }
            }
            text.end_row();
        }
        text.finish(model)
    }
}

impl Symbols {
    fn listed(symbols: Vec<String>) -> (Limits, Self) {
        (Limits::between(0, symbols.len() as i64 - 1), Self::Listed(symbols))
    }

    /// The number that a value which is not listed stands for.
    pub fn number(&self, value: i64) -> String {
        match self {
            Self::Decimals(denominator) => layout::number(&RBig::from_parts(value.into(), UBig::from(*denominator))),
            _ => value.to_string(),
        }
    }
}

/// The range of an item's values other than coordinates, and what they stand for.
fn values_of(read: &Read, binder: &mut Binder) -> Bound<(Limits, Symbols)> {
    if read.alphabet.is_some() || matches!(read.shape, Shape::Map | Shape::Word | Shape::Words { .. }) {
        let letters = read.alphabet.clone().unwrap_or_else(|| letters_of(binder.model));
        let letters = letters.into_iter().filter(|letter| !letter.is_whitespace());
        return Ok(Symbols::listed(
            read.with_spaces.then_some(' ').into_iter().chain(letters).map(String::from).collect(),
        ));
    }

    let is_digits = matches!(read.shape, Shape::Digits);
    let ends = layout::range_of(read, binder)?;
    if let Some(among) = &read.among
        && let Value::List(list) = binder.value(among)?
    {
        if let List::Box(range) = &*list {
            return Ok((Limits::between(range.low[0], range.high[0]), Symbols::Themselves));
        }
        let numbers: BTreeSet<_> = list.iter().map(|element| element.to_fraction()).collect();
        let symbols = numbers.iter().map(layout::number).filter(|symbol| !is_digits || symbol.len() == 1);
        return Ok(Symbols::listed(symbols.collect()));
    }

    if read.shape.holds_fractions() {
        return Ok(decimals(&ends));
    }
    let limits = numerators(&ends, 1);
    let digits = Limits::between(limits.ends().0.max(0), limits.ends().1.min(9));
    Ok((if is_digits { digits } else { limits }, Symbols::Themselves))
}

/// Hundredths between these ends, or finer decimals where those are few, or else the ends themselves.
fn decimals(ends: &[Option<RBig>; 2]) -> (Limits, Symbols) {
    for denominator in (2..=12).map(|places| 10_u64.pow(places)) {
        let limits = numerators(ends, denominator);
        if limits.ends().1.saturating_sub(limits.ends().0) >= 10 {
            return (limits, Symbols::Decimals(denominator));
        }
    }
    Symbols::listed(ends.iter().flatten().map(layout::number).collect())
}

/// The numerators of the fractions with this denominator that lie between these ends.
fn numerators([low, high]: &[Option<RBig>; 2], denominator: u64) -> Limits {
    let narrow = |end: IBig| i64::try_from(&end).unwrap_or(if end < IBig::ZERO { i64::MIN } else { i64::MAX });
    let scaled = |end: &RBig| end * RBig::from(denominator);
    Limits {
        low: low.as_ref().map(|low| narrow(scaled(low).ceil())),
        high: high.as_ref().map(|high| narrow(scaled(high).floor())),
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
    // Quotes around a word or a row would be read as no part of it.
    let is_plain = |letter: &char| !letter.is_whitespace() && !letter.is_control() && !matches!(letter, '"' | '\'');
    let mut letters: Vec<_> = mentioned.filter(is_plain).collect();
    if letters.is_empty() {
        return vec!['A', 'B', 'C'];
    }
    letters.retain(|letter| *letter != '.');
    letters.insert(0, '.');
    letters
}
