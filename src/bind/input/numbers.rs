//! Lists of numbers, tables of them, and lines.

use super::forms::{labels, texts};
use super::reader::{ReadItem, Reader};
use super::rows::Rows;
use super::scanner::Token;
use super::stream::GLANCE;
use crate::bind::counted;
use crate::diagnostic::Fallible;
use crate::expr::{List, Value};
use crate::host::Reservation;

/// The memory that a fraction takes beside its place in a list, unless it is very long.
const FRACTION_BYTES: u64 = 80;
/// The most integers in a row of a table that is kept flat.
const SHORT_ROW: u64 = 8;

/// The numbers of a list, or of a row, that is being read.
enum Numbers {
    Integers(Vec<i64>),
    Fractions(Vec<Value>),
}

impl Numbers {
    fn of(item: ReadItem) -> Self {
        if item.read.shape.holds_fractions() { Self::Fractions(Vec::new()) } else { Self::Integers(Vec::new()) }
    }

    fn len(&self) -> u64 {
        match self {
            Self::Integers(integers) => integers.len() as u64,
            Self::Fractions(fractions) => fractions.len() as u64,
        }
    }

    fn finish(self) -> Value {
        Value::list(match self {
            Self::Integers(integers) => List::integers(integers),
            Self::Fractions(fractions) => List::from_values(fractions),
        })
    }
}

impl ReadItem<'_> {
    fn noun_of_a_number(self) -> &'static str {
        if self.read.shape.holds_fractions() { "number" } else { "integer" }
    }
}

/// Appends a row to a list of them, and counts the memory of its header.
pub(super) fn push_row(rows: &mut Vec<Value>, row: Value, memory: &mut Reservation) -> Fallible<()> {
    memory.grow(size_of::<List>() as u64 + 48)?;
    memory.make_room(rows, 1)?;
    rows.push(row);
    Ok(())
}

impl Reader<'_> {
    /// Reads an item that is one integer or one fraction.
    pub(super) fn number(&mut self, item: ReadItem) -> Fallible<Value> {
        let is_fraction = item.read.shape.holds_fractions();
        if !self.scanner.find_value()? {
            return Err(self.missing(item, if is_fraction { "a number" } else { "an integer" }.into(), 0));
        }
        if is_fraction { self.fraction_here(item) } else { self.integer_here(item).map(Value::Int) }
    }

    /// Takes the integer that stands next, which the item must allow.
    #[inline]
    pub(super) fn integer_here(&mut self, item: ReadItem) -> Fallible<i64> {
        let value = self.scanner.integer_here()?;
        self.check_range(item, value).map(|()| value)
    }

    fn fraction_here(&mut self, item: ReadItem) -> Fallible<Value> {
        let value = Value::number(self.scanner.fraction_here()?);
        if !item.allowed.contains(&value) {
            self.out_of_range(item, &value)?;
        }
        Ok(value)
    }

    /// Takes the number that stands next and, of those that plainly follow it, `more` at most.
    #[inline]
    fn some_numbers(
        &mut self,
        item: ReadItem,
        (more, across_lines): (u64, bool),
        numbers: &mut Numbers,
        memory: &mut Reservation,
    ) -> Fallible<()> {
        match numbers {
            Numbers::Integers(integers) => {
                memory.make_room(integers, 1)?;
                integers.push(self.integer_here(item)?);
                if item.allowed.is_range() {
                    self.run_of_elements(&[item.limits], (more, across_lines), integers, memory)?;
                }
            }
            Numbers::Fractions(fractions) => {
                memory.grow(FRACTION_BYTES)?;
                memory.make_room(fractions, 1)?;
                fractions.push(self.fraction_here(item)?);
            }
        }
        Ok(())
    }

    /// Reads `ints` or `fractions`.
    pub(super) fn numbers(&mut self, item: ReadItem, count: Option<u64>) -> Fallible<Value> {
        let (mut list, mut numbers) = (self.listing(item, count, item.noun_of_a_number())?, Numbers::of(item));
        while self.next_element(&mut list)? {
            self.some_numbers(item, (list.room(), true), &mut numbers, &mut list.memory)?;
            list.begun = numbers.len();
        }
        self.memory.push(list.memory);
        Ok(numbers.finish())
    }

    /// Reads `N by M` integers or fractions.
    pub(super) fn table(&mut self, item: ReadItem, (height, width): (u64, u64)) -> Fallible<Value> {
        let mut rows = Rows::new(Some((height.into(), width.into())), item.noun_of_a_number());
        let (mut table, mut memory) = (Vec::new(), self.budget.empty_reservation("a table from the input"));
        let budget = self.budget.clone();
        let mut meter = budget.meter();

        // Short rows of integers stay in one array, since each would take far more as a list of its own.
        let is_flat = (1..=SHORT_ROW).contains(&width) && height > 0 && !item.read.shape.holds_fractions();
        let (mut numbers, mut in_table) = (Numbers::of(item), 0);
        for _ in 0..height {
            // Empty rows take no input, so the stream does not count their work.
            meter.spend(100)?;
            let end = numbers.len() + width;
            while numbers.len() < end {
                if !self.find_in_rows(&mut rows, in_table + numbers.len())? {
                    return Err(self.too_few_values(item, rows, in_table + numbers.len()));
                }
                self.some_numbers(item, (end - numbers.len() - 1, false), &mut numbers, &mut memory)?;
            }
            if !is_flat {
                push_row(&mut table, std::mem::replace(&mut numbers, Numbers::of(item)).finish(), &mut memory)?;
                in_table += width;
            }
        }

        self.end_rows(rows, in_table + numbers.len())?;
        self.memory.push(memory);
        Ok(Value::list(match numbers {
            Numbers::Integers(data) if is_flat => List::Rows { width: width as usize, data },
            _ => List::Items(table),
        }))
    }

    /// Reads `lines`. In a list of lists, the inner brackets take the place of lines.
    pub(super) fn lines(&mut self, item: ReadItem, count: Option<u64>) -> Fallible<Value> {
        let (mut lines, mut memory) = (Vec::new(), self.budget.empty_reservation("lines of the input"));
        let list = if count == Some(0) { None } else { self.open_list_of_lists()? };
        let mut row = Numbers::of(item);

        while Some(lines.len() as u64) != count {
            let token = self.scanner.token()?;
            let (ends_row, ends_all) = match (token, list) {
                (Token::Value, _) => {
                    self.some_numbers(item, (u64::MAX, false), &mut row, &mut memory)?;
                    continue;
                }
                (Token::End, Some((_, opened))) => return Err(self.unclosed(opened)),
                (Token::Close, Some((depth, _))) => {
                    self.scanner.last.end = self.scanner.stream.position();
                    (self.scanner.depth == depth || row.len() > 0, self.scanner.depth < depth)
                }
                (Token::End, None) => (row.len() > 0, true),
                (Token::RowEnd, None) => (row.len() > 0, false),
                (Token::LineEnd, None) => {
                    let is_blank = row.len() == 0 && self.scanner.depth == 0;
                    (row.len() > 0, is_blank && count.is_none() && !lines.is_empty())
                }
                _ => continue,
            };

            if ends_row {
                push_row(&mut lines, std::mem::replace(&mut row, Numbers::of(item)).finish(), &mut memory)?;
            }
            if ends_all {
                break;
            }
        }

        if let Some(count) = count.filter(|count| *count > lines.len() as u64) {
            return Err(self.missing(item, counted(count, "line"), lines.len() as u64));
        }
        self.memory.push(memory);
        Ok(Value::list(List::Items(lines)))
    }

    /// Takes the bracket of a list of lists, if one stands next. Gives the depth inside it, and its position.
    fn open_list_of_lists(&mut self) -> Fallible<Option<(u64, u64)>> {
        if self.scanner.find_opening()? != (Token::Open { list: true }) {
            return Ok(None);
        }
        let text = self.scanner.stream.text_ahead(GLANCE, 1)?;
        let (levels, inside) = texts::inside_brackets(&text);
        if levels < 2 && !inside.starts_with([']', '}', '(']) && labels::call(inside).is_none() {
            return Ok(None);
        }
        self.scanner.take_bracket()?;
        Ok(Some((self.scanner.depth, self.scanner.last.start)))
    }
}
