//! Where a list ends, and lists of cells and edges.

use super::Limits;
use super::doubts::Doubt;
use super::forms::is_separator;
use super::reader::{ReadItem, Reader};
use super::scanner::{Scanner, Token};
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
    /// Where the bracket at the position `opened` closes. Inside it, `depth` brackets are open.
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
    pub begun: u64,
    /// How many brackets were open before the list.
    outer_depth: u64,
    /// What separates the coordinates of the first cell on this line, or in this bracket.
    inner_delimiter: Option<u8>,
    pub memory: Reservation,
}

impl PartialList<'_> {
    /// How many more elements it may have.
    pub fn room(&self) -> u64 {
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
        let opening = if count == Some(0) { Token::End } else { self.scanner.find_opening()? };
        let outer_depth = self.scanner.depth;
        let extent = match count {
            Some(count) => Extent::Count(count),
            None if opening == (Token::Open { list: true }) => self.open_group()?,
            None => Extent::Rest,
        };
        let memory = self.budget.empty_reservation("a list from the input");
        Ok(PartialList { item, extent, noun, begun: 0, outer_depth, inner_delimiter: None, memory })
    }

    fn open_group(&mut self) -> Fallible<Extent> {
        self.scanner.take_bracket()?;
        Ok(Extent::Group { depth: self.scanner.depth, opened: self.scanner.last.start })
    }

    /// Whether another list follows the one just closed, and must be more of this item because nothing else is read.
    /// That is how a loop prints one element or row after another.
    pub(super) fn another_list_follows(&mut self, item: ReadItem) -> Fallible<bool> {
        Ok(self.is_last(item) && self.scanner.find_opening()? == (Token::Open { list: true }))
    }

    /// Goes to the next value of the list; `false` if it has no more.
    #[inline]
    fn find_in(&mut self, list: &mut PartialList) -> Fallible<bool> {
        while let Extent::Group { depth, opened } = list.extent {
            match self.scanner.peek_token()? {
                Token::Value => return Ok(true),
                Token::End => return Err(self.unclosed(opened)),
                Token::Close if self.scanner.depth == depth => {
                    self.scanner.take_bracket()?;
                    if !self.another_list_follows(list.item)? {
                        return Ok(false);
                    }
                    list.extent = self.open_group()?;
                }
                other => self.scanner.pass(other)?,
            }
        }
        self.scanner.find_value()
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

    /// Goes to the next integer of the current element.
    #[inline]
    pub(super) fn find_part(&mut self, list: &mut PartialList) -> Fallible<()> {
        if self.find_in(list)? { Ok(()) } else { Err(self.cut_short(list)) }
    }

    /// Goes to the next cell, edge or entry; `false` after the last.
    #[inline]
    pub(super) fn next_record(&mut self, list: &mut PartialList) -> Fallible<bool> {
        let found = self.next_element(list)?;
        let is_nested = self.scanner.depth >= list.outer_depth + 2;
        if found && is_nested && list.begun > 1 && self.scanner.broken_by.is_none() {
            let (_, place) = self.scanner.peek_text(is_separator);
            self.scanner.doubt(Doubt::CrowdedBrackets(list.noun), place);
        }
        Ok(found)
    }

    /// Judges the end of a line or bracket that stands between the latest coordinate and the next.
    #[cold]
    fn doubt_split_cell(&mut self, list: &PartialList, axes: usize) -> Fallible<()> {
        // Coordinates that each have a line or a bracket of their own claim no grouping.
        let Scanner { stream, last, depth, .. } = &self.scanner;
        let before = stream.behind(last.start).iter().rfind(|byte| !matches!(byte, b' ' | b'\t'));
        let has_empty_field = *depth == 0 && matches!(stream.behind(last.end + 1), [.., b',' | b';']);
        if matches!(before, None | Some(b'\n' | b'\r' | b'[' | b'{' | b'(')) && !has_empty_field {
            return Ok(());
        }

        let (doubt, place) =
            (Doubt::SplitCell(axes), self.scanner.last.start..self.scanner.peek_text(is_separator).1.end);
        if self.scanner.broken_by == Some(Token::Close) && !matches!(list.item.read.shape, Shape::Cell) {
            let mut mistake = doubt.report(list.item.read, place, &self.scanner.stream);
            mistake.code = Code::InputValue;
            return Err(mistake);
        }
        self.scanner.doubt(doubt, place);
        Ok(())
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
        for axis in 0..grid.axes.len() {
            // A single cell may come as `x = 1, y = 2`.
            self.scanner.is_between_items |= matches!(list.item.read.shape, Shape::Cell);
            self.find_part(list)?;
            if axis == 0 && self.scanner.broken_by.is_some() {
                list.inner_delimiter = None;
            } else if self.scanner.broken_by.is_some() {
                self.doubt_split_cell(list, grid.axes.len())?;
            } else if let Some(delimiter) = self.scanner.delimiter.filter(|_| axis > 0) {
                let delimiter = if delimiter == b'\t' { b' ' } else { delimiter };
                if *list.inner_delimiter.get_or_insert(delimiter) != delimiter {
                    let place = self.scanner.last.start..self.scanner.peek_text(is_separator).1.end;
                    self.scanner.doubt(Doubt::SplitCell(grid.axes.len()), place);
                }
            }
            into.push(self.scanner.integer_here()?);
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

        while self.next_record(&mut list)? {
            let place = self.next_cell(&mut list, (grid, &region), &mut data)?;
            if distinct {
                seen_memory.grow(16 * width as u64 + 12)?;
                let cell = &data[data.len() - width..];
                if let (earlier, false) = seen.insert(cell) {
                    return Err(self.repeated(&list, cell, earlier, place).help("remove one, or leave out `distinct`"));
                }
            } else if self.scanner.depth < list.outer_depth + 2 {
                list.begun += self.run_of_elements(&limits, (list.room(), true), &mut data, &mut list.memory)?;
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
        while self.next_record(&mut list)? {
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
}
