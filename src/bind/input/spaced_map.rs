//! A `map with spaces`, in which each line is a row and a space is a cell.

use std::ops::Range;

use super::forms::texts::{self, Notation};
use super::layers::PartialLayer;
use super::reader::Reader;
use super::stream::{GLANCE, LOOKAHEAD};
use crate::bind::counted;
use crate::diagnostic::{Code, Diagnostic, Fallible};

impl Reader<'_> {
    /// Reads the map, and gives the rows and columns that it has.
    pub(super) fn spaced_map(&mut self, layer: &mut PartialLayer) -> Fallible<(u64, u64)> {
        self.go_to_next_line(layer)?;
        let (wanted, mut memory) = (layer.rows.wanted, self.budget.empty_reservation("the lines of a map"));
        let (mut cells, mut rows) = (Vec::new(), Vec::<Range<usize>>::new());

        while wanted.is_none_or(|(height, _)| height > rows.len() as u128) {
            let start = cells.len();
            while let Some(cell) = self.cell_of_line(layer, (cells.len() - start) as u128)? {
                memory.make_room(&mut cells, 1)?;
                cells.push(cell);
            }

            let (is_empty, is_last) = (cells.len() == start, self.scanner.stream.peek(0)?.is_none());
            if !is_last {
                // Even an empty line is a part of the map, so a round of `repeat` that reads it has read something.
                self.scanner.last.end = self.scanner.last.end.max(self.scanner.stream.position());
                self.scanner.pass_line_end()?;
            }
            match wanted {
                _ if is_empty && is_last => break,
                None if is_empty && rows.is_empty() => {}
                None if is_empty => break,
                _ => {
                    memory.make_room(&mut rows, 1)?;
                    rows.push(start..cells.len());
                }
            }
        }

        let longest = rows.iter().map(Range::len).max().unwrap_or(0) as u64;
        let width = match wanted {
            Some((height, _)) if height > rows.len() as u128 => {
                return Err(self.missing(layer.item, counted(height, "line"), rows.len() as u64));
            }
            Some((_, width)) => width.try_into().unwrap_or(u64::MAX),
            None => longest,
        };
        let budget = self.budget.clone();
        let mut meter = budget.meter();
        for row in &rows {
            let spaces = (row.len() as u64..width).map(|_| ' ');
            for cell in cells[row.clone()].iter().copied().chain(spaces) {
                meter.spend(2)?;
                layer.values.push(cell as i64)?;
            }
        }
        Ok((rows.len() as u64, width))
    }

    /// The notation of the map if it is a list of quoted texts, whose spaces need no lines to keep them.
    pub(super) fn spaced_map_in_a_list(&mut self, layer: &PartialLayer) -> Fallible<Option<Notation>> {
        self.scanner.pass_closings()?;
        let text = self.scanner.stream.text_ahead(GLANCE, 1)?;
        let is_list =
            texts::opens_list(&text) || text.split_once('=').is_some_and(|(_, value)| texts::opens_list(value));
        if !is_list || layer.item.allows('"') == Some(true) {
            return Ok(None);
        }
        self.notation(layer).map(Some)
    }

    /// Passes the rest of a line that is begun, which must be blank.
    fn go_to_next_line(&mut self, layer: &PartialLayer) -> Fallible<()> {
        if matches!(self.scanner.stream.behind(self.scanner.stream.position()), [] | [.., b'\n' | b'\r']) {
            return Ok(());
        }
        match self.scanner.peek_symbol()? {
            None => Ok(()),
            Some('\n' | '\r') => self.scanner.pass_line_end(),
            Some(_) => {
                let message = format!("`{}` begins on the next line, but this one goes on", layer.item.read.name);
                let mistake = Diagnostic::new(Code::LeftoverInput, message)
                    .help("a map `with spaces` has lines of its own: read this value first, or move it");
                Err(self.at_next_word(mistake, "left over"))
            }
        }
    }

    /// Takes the next cell of a line that has had so many; `None` at its end.
    #[inline]
    fn cell_of_line(&mut self, layer: &PartialLayer, taken: u128) -> Fallible<Option<char>> {
        if let Some((_, width)) = layer.rows.wanted.filter(|(_, width)| taken == *width) {
            if let None | Some('\n' | '\r') = self.scanner.peek_symbol()? {
                return Ok(None);
            }
            let (name, columns) = (&layer.item.read.name, counted(width, "column"));
            let message = format!("a line of `{name}` is too long for the grid, which has {columns}");
            let mistake = Diagnostic::new(Code::LayerSize, message)
                .help("every space is a cell, one that indents the line too; check the line against the grid's size");
            return Err(self.at_next_word(mistake, "past the last column"));
        }

        let character = match self.scanner.stream.peek_character(0)? {
            None | Some('\n' | '\r') => return Ok(None),
            Some(character) => character,
        };
        self.scanner.take(character.len_utf8());
        // A web page keeps the spaces of a drawing by making them unbreakable.
        let cell = if character == '\u{A0}' && layer.item.allows(character) != Some(true) { ' ' } else { character };
        self.symbol_value(layer.item, cell).map(|_| Some(cell))
    }

    /// Whether only white space is left. It takes none of that, which may be the first cells of a map.
    pub(super) fn only_blanks_are_left(&mut self) -> Fallible<bool> {
        for ahead in 0..LOOKAHEAD {
            match self.scanner.stream.peek(ahead)? {
                None => return Ok(true),
                Some(blank) if blank.is_ascii_whitespace() => {}
                Some(_) => break,
            }
        }
        Ok(false)
    }
}
