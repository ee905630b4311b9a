//! Cells, edges, lists of integers and words.

use super::Limits;
use super::reader::{ReadItem, Reader};
use super::scanner::Token;
use super::stream::Place;
use crate::bind::counted;
use crate::bind::grid::{outside_help, why_outside};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expr::{CellSet, Grid, List, Region, Value, show_cell};
use crate::host::Reservation;
use crate::syntax::tree::Shape;

/// Where a list ends.
enum Extent {
    /// After so many elements.
    Count(u64),
    /// Where the bracket at the position `opened` closes. `depth` brackets are open.
    Group { depth: u64, opened: u64 },
    /// At the end of the input.
    Rest,
}

/// A list that is being read.
pub(super) struct PartialList<'a> {
    item: ReadItem<'a>,
    extent: Extent,
    noun: &'static str,
    /// The number of elements that are complete, plus the one being read.
    begun: u64,
    pub memory: Reservation,
}

impl PartialList<'_> {
    /// How many more elements it may have.
    fn room(&self) -> u64 {
        if let Extent::Count(count) = self.extent { count - self.begun } else { u64::MAX }
    }
}

impl Reader<'_> {
    pub(super) fn listing<'a>(
        &mut self,
        item: ReadItem<'a>,
        count: Option<u64>,
        noun: &'static str,
    ) -> Fallible<PartialList<'a>> {
        let extent = match count {
            Some(count) => Extent::Count(count),
            None if self.scanner.find_opening()? == (Token::Open { square: true }) => {
                self.scanner.take(1);
                Extent::Group { depth: 1, opened: self.scanner.last.start }
            }
            None => Extent::Rest,
        };
        Ok(PartialList { item, extent, noun, begun: 0, memory: self.budget.empty_reservation("a list from the input") })
    }

    /// Goes to the next value of the list; `false` if it has no more.
    #[inline]
    fn find_in(&mut self, list: &mut PartialList) -> Fallible<bool> {
        let Extent::Group { depth, opened } = &mut list.extent else { return self.scanner.find_value() };
        loop {
            match self.scanner.peek_token()? {
                Token::Value => return Ok(true),
                Token::End => return Err(self.unclosed(*opened)),
                Token::Close if *depth == 1 => {
                    self.scanner.take(1);
                    return Ok(false);
                }
                Token::Close => *depth -= 1,
                Token::Open { .. } => *depth += 1,
                Token::LineEnd => {}
            }
            self.scanner.token()?;
        }
    }

    #[cold]
    pub(super) fn unclosed(&self, opened: u64) -> Diagnostic {
        let mistake = Diagnostic::new(Code::MissingInput, "the input ends inside brackets")
            .help("add the missing `]`, and check that the input was copied whole");
        let mistake = self.scanner.stream.label(mistake, self.scanner.last.clone(), "the input ends here");
        self.scanner.stream.label(mistake, opened..opened + 1, "this is never closed")
    }

    /// Goes to the next element; `false` after the last.
    #[inline]
    pub(super) fn next_element(&mut self, list: &mut PartialList) -> Fallible<bool> {
        list.begun += 1;
        match list.extent {
            Extent::Count(count) if list.begun > count => Ok(false),
            Extent::Count(_) if !self.scanner.find_value()? => Err(self.cut_short(list)),
            Extent::Count(_) => Ok(true),
            _ => self.find_in(list),
        }
    }

    /// Reads one integer of the current element.
    #[inline]
    pub(super) fn part(&mut self, list: &mut PartialList) -> Fallible<i64> {
        if self.find_in(list)? { self.scanner.integer_here() } else { Err(self.cut_short(list)) }
    }

    #[cold]
    pub(super) fn cut_short(&self, list: &PartialList) -> Diagnostic {
        let PartialList { item, noun, begun, .. } = *list;
        if let Extent::Count(count) = list.extent {
            return self.missing(item, counted(count, noun), begun - 1);
        }
        let message = format!("`{}` ends in the middle of {noun} {begun}", item.read.name);
        let mistake = Diagnostic::new(Code::MissingInput, message)
            .help("a cell has one integer for each axis; if the input gives a count first, read that too");
        self.scanner.stream.label(mistake, self.scanner.last.clone(), "more should follow")
    }

    /// Appends the coordinates of a cell of the grid, and gives their place.
    #[inline]
    pub(super) fn next_cell(
        &mut self,
        list: &mut PartialList,
        (grid, region): (&Grid, &Region),
        into: &mut Vec<i64>,
    ) -> Fallible<Place> {
        let (first, mut start) = (into.len(), u64::MAX);
        list.memory.make_room(into, grid.axes.len())?;
        for _ in &grid.axes {
            into.push(self.part(list)?);
            start = start.min(self.scanner.last.start);
        }
        let (cell, place) = (&into[first..], start..self.scanner.last.end);
        if region.contains(cell) {
            return Ok(place);
        }

        let message = format!("`{}` has the cell {}, which is outside the grid", list.item.read.name, show_cell(cell));
        let mut mistake = Diagnostic::new(Code::OutsideGrid, message).help(outside_help(grid, cell));
        if let Some((axis, _)) = grid.axes.iter().zip(cell).find(|(axis, at)| axis.low == Some(1) && **at == 0) {
            let axis = &axis.name;
            mistake =
                mistake.help(format!("if the whole input counts from 0, so should the grid: `{axis} in 0..N - 1`"));
        }
        let (read, mistake) =
            (list.item.read, self.scanner.stream.label(mistake, place.clone(), why_outside(grid, cell)));
        match read.shape {
            // The cell may be the value that an `until` waits for.
            Shape::Cell if self.forgiving => {
                self.suspend(read, mistake.at(read.span, format!("while reading `{}`", read.name))).map(|()| place)
            }
            _ => Err(mistake),
        }
    }

    pub(super) fn cell(&mut self, item: ReadItem, grid: &Grid) -> Fallible<Value> {
        let (mut list, mut cell) = (self.listing(item, Some(1), "cell")?, Vec::new());
        self.next_element(&mut list)?;
        self.next_cell(&mut list, (grid, &grid.region()), &mut cell)?;
        Ok(Value::cell(&cell))
    }

    pub(super) fn cells(&mut self, item: ReadItem, count: Option<u64>, distinct: bool, grid: &Grid) -> Fallible<Value> {
        let (mut list, region, width) = (self.listing(item, count, "cell")?, grid.region(), grid.axes.len());
        let (mut data, mut seen) = (Vec::new(), CellSet::new(width, 0));
        let limits: Vec<_> = grid.axes.iter().map(Limits::of_axis).collect();
        let mut seen_memory = self.budget.empty_reservation("the distinct cells of the input");

        while self.next_element(&mut list)? {
            let place = self.next_cell(&mut list, (grid, &region), &mut data)?;
            if distinct {
                seen_memory.grow(16 * width as u64 + 12)?;
                let cell = &data[data.len() - width..];
                if let (earlier, false) = seen.insert(cell) {
                    return Err(self.repeated(&list, cell, earlier, place).help("remove one, or leave out `distinct`"));
                }
            } else {
                list.begun += self.run_of_elements(&limits, list.room(), (&mut data, &mut list.memory))?;
            }
        }
        self.memory.push(list.memory);
        Ok(Value::list(List::Packed { width, data }))
    }

    /// The report on a cell that the list already has at the place `earlier`, from 0.
    #[cold]
    pub(super) fn repeated(&self, list: &PartialList, cell: &[i64], earlier: usize, place: Place) -> Diagnostic {
        let PartialList { item, noun, begun, .. } = list;
        let message = format!("`{}` has the cell {} twice", item.read.name, show_cell(cell));
        let text = format!("{noun} {begun} repeats {noun} {}", earlier + 1);
        self.scanner.stream.label(Diagnostic::new(Code::RepeatedCell, message), place, text)
    }

    pub(super) fn edges(&mut self, item: ReadItem, count: Option<u64>, grid: &Grid) -> Fallible<Value> {
        let (mut list, region) = (self.listing(item, count, "edge")?, grid.region());
        let (mut edges, mut ends) = (Vec::new(), Vec::new());
        while self.next_element(&mut list)? {
            ends.clear();
            (0..2).try_for_each(|_| self.next_cell(&mut list, (grid, &region), &mut ends).map(drop))?;
            // An edge is three tuples, each with its header.
            list.memory.grow(((ends.len() + 2) * size_of::<Value>() + 96) as u64)?;
            list.memory.make_room(&mut edges, 1)?;
            let (a, b) = ends.split_at(grid.axes.len());
            edges.push(Value::edge(Value::cell(a), Value::cell(b)));
        }
        self.memory.push(list.memory);
        Ok(Value::list(List::Items(edges)))
    }

    pub(super) fn integers(&mut self, item: ReadItem, count: Option<u64>) -> Fallible<Value> {
        let mut list = self.listing(item, count, "integer")?;
        let integers = self.some_integers(&mut list, u64::MAX)?;
        self.memory.push(list.memory);
        Ok(integers)
    }

    /// Reads the next integers of the list, `most` at most.
    fn some_integers(&mut self, list: &mut PartialList, most: u64) -> Fallible<Value> {
        let mut data = Vec::new();
        while (data.len() as u64) < most && self.next_element(list)? {
            let value = self.scanner.integer_here()?;
            self.check_range(list.item, value)?;
            list.memory.make_room(&mut data, 1)?;
            data.push(value);
            let room = list.room().min(most - data.len() as u64);
            list.begun += self.run_of_elements(&[list.item.limits], room, (&mut data, &mut list.memory))?;
        }
        Ok(Value::list(List::integers(data)))
    }

    pub(super) fn table(&mut self, item: ReadItem, (rows, columns): (u64, u64)) -> Fallible<Value> {
        let (mut list, mut table) = (self.listing(item, Some(rows.saturating_mul(columns)), "integer")?, Vec::new());
        let budget = self.budget.clone();
        let mut meter = budget.meter();
        for _ in 0..rows {
            // Empty rows take no input, so the stream does not count their work.
            meter.spend(100)?;
            list.memory.grow(size_of::<List>() as u64 + 48)?;
            list.memory.make_room(&mut table, 1)?;
            table.push(self.some_integers(&mut list, columns)?);
        }
        self.memory.push(list.memory);
        Ok(Value::list(List::Items(table)))
    }

    pub(super) fn word(&mut self, item: ReadItem) -> Fallible<Value> {
        self.scanner.find_character()?.ok_or_else(|| self.missing(item, "a word".into(), 0))?;
        let (mut letters, mut memory) = (Vec::new(), self.budget.empty_reservation("a word of the input"));
        let start = self.scanner.stream.position();
        while let Some(letter) = self.scanner.stream.peek_character(0)?.filter(|letter| !letter.is_whitespace()) {
            self.scanner.take(letter.len_utf8());
            memory.make_room(&mut letters, 1)?;
            letters.push(self.symbol_value(item, letter)?);
        }
        self.scanner.last.start = start;
        self.memory.push(memory);
        Ok(Value::list(List::integers(letters)))
    }
}
