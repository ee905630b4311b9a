//! Follows the rows of a layer or a table as it is read.

use super::doubts::Doubt;
use super::likely_causes::with_thousands_hint;
use super::scanner::Scanner;
use super::stream::Place;
use crate::bind::counted;
use crate::diagnostic::{Code, Diagnostic, Fallible};

pub(super) struct Rows {
    /// The rows and columns of the grid, unless this layer is to give them.
    pub wanted: Option<(u128, u128)>,
    /// What a row is made of.
    pub noun: &'static str,
    count: u64,
    /// The length and place of the first row.
    first: Option<(u64, Place)>,
    /// The length and place of the first line that is no row of the grid. It may explain an input that is too short or
    /// too long.
    pub uneven: Option<(u64, Place)>,
    /// Whether some row differs in length from the first.
    is_ragged: bool,
    /// The number of values before the current row, and the position at which that row begins.
    start: (u64, Option<u64>),
}

impl Rows {
    pub fn new(wanted: Option<(u128, u128)>, noun: &'static str) -> Self {
        Self { wanted, noun, count: 0, first: None, uneven: None, is_ragged: false, start: (0, None) }
    }

    /// The number of values to take; it is out of reach if the layer gives the grid its size.
    pub fn cells(&self) -> u64 {
        self.wanted.and_then(|(rows, columns)| rows.saturating_mul(columns).try_into().ok()).unwrap_or(u64::MAX)
    }

    /// Notes that a value or the row's opening bracket stands next.
    #[inline]
    pub fn begin(&mut self, scanner: &Scanner) {
        self.start.1.get_or_insert(scanner.stream.position());
    }

    pub fn is_begun(&self) -> bool {
        self.start.1.is_some()
    }

    /// The length of the current row, with so many `values` in the layer.
    pub fn length(&self, values: u64) -> u64 {
        values - self.start.0
    }

    /// Ends the row, if one is begun, with so many `values` in the layer.
    #[inline]
    pub fn end(&mut self, values: u64, scanner: &Scanner) -> Fallible<()> {
        let (before, Some(start)) = std::mem::replace(&mut self.start, (values, None)) else { return Ok(()) };
        let (length, place) = (values - before, start..scanner.last.end.max(start + 1));
        self.count += 1;
        let (first_length, first_place) = self.first.get_or_insert((length, place.clone())).clone();
        self.is_ragged |= length != first_length;

        match self.wanted {
            Some((_, columns)) if u128::from(length) != columns => drop(self.uneven.get_or_insert((length, place))),
            None if length != first_length => {
                return Err(self.ragged((length, place), (first_length, first_place), scanner));
            }
            _ => {}
        }
        Ok(())
    }

    /// The report on the latest row, whose length is not that of the first.
    #[cold]
    fn ragged(&self, (length, place): (u64, Place), first: (u64, Place), scanner: &Scanner) -> Diagnostic {
        let (first_length, first_place) = first;
        let (has, first_has) = (counted(length, self.noun), counted(first_length, self.noun));
        let message = format!("row {} of the input has {has}, but the first row has {first_length}", self.count);
        let mistake = scanner.stream.label(Diagnostic::new(Code::RaggedInput, message), place, has);
        let mut mistake = with_thousands_hint(mistake, &scanner.stream, &scanner.last);

        if self.count == 2 && first_length <= 2 && first_length < length && mistake.help.is_none() {
            mistake =
                mistake.help("if the first line gives the size, read it first, as in `read N, M` and `grid N by M`");
        }
        let help = match self.noun {
            "integer" => "all rows of a layer must be equally long; `lines` reads rows that are not",
            "character" if scanner.delimiter == Some(b' ') => {
                "all rows must be equally long, with no title; if spaces are cells, read the map `with spaces`"
            }
            _ => "all rows must be equally long, with no title; a blank line ends them",
        };
        scanner.stream.label(mistake.help(help), first_place, first_has)
    }

    /// The rows and columns that were read.
    pub fn size(&self) -> (u64, u64) {
        (self.count, self.first.as_ref().map_or(0, |(length, _)| *length))
    }

    /// The doubt on rows that hold the right number of values, but are not those of the grid. Values that are all on one
    /// line, or each on its own, claim no shape.
    pub fn doubt(&self) -> Option<(Doubt, Place)> {
        let ((rows, columns), (_, place)) = (self.size(), self.uneven.clone()?);
        let doubt = Doubt::Shape { rows, columns: (!self.is_ragged).then_some(columns), wanted: self.wanted? };
        (rows > 1 && (columns > 1 || self.is_ragged)).then_some((doubt, place))
    }

    /// Points at the first line that is no row of the grid.
    pub fn with_uneven_line(&self, mistake: Diagnostic, scanner: &Scanner) -> Diagnostic {
        let (Some((length, place)), Some((_, columns))) = (&self.uneven, self.wanted) else { return mistake };
        let text = format!("this line has {}, but a row should have {columns}", counted(length, self.noun));
        scanner.stream.label(mistake, place.clone(), text)
    }
}
