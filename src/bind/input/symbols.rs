//! Layers of one character a cell, a `map` or `digits`: drawn, or listed as fields or quoted rows.

use super::doubts::Doubt;
use super::forms::texts::Notation;
use super::forms::{QUOTES, is_separator};
use super::layers::PartialLayer;
use super::reader::Reader;
use crate::bind::counted;
use crate::bind::grid::show_size;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::syntax::tree::Shape;

impl Reader<'_> {
    pub(super) fn drawn_symbols(&mut self, layer: &mut PartialLayer) -> Fallible<()> {
        let (item, cells) = (layer.item, layer.rows.cells());
        while layer.values.len() < cells {
            match self.scanner.peek_symbol()? {
                None => return Ok(()),
                Some('\n' | '\r') if self.ends_at_this_line(layer) => return Ok(()),
                Some('\n' | '\r') => {
                    layer.rows.end(layer.values.len(), &self.scanner)?;
                    self.scanner.pass_line_end()?;
                }
                Some(comma @ (',' | ';')) if item.refuses(comma) && self.scanner.pass_padding()? => {}
                Some(character) => {
                    layer.rows.begin(&self.scanner);
                    self.scanner.take(character.len_utf8());
                    layer.values.push(self.symbol_value(item, character)?)?;
                    self.run_of_symbols(layer)?;
                }
            }
        }

        // A row that is too short would otherwise borrow from the next value, and leave the rest of it to be read.
        match self.scanner.stream.peek_character(0)? {
            Some(next) if !is_separator(next) || item.lists(next) => Err(self.overfull(layer)),
            _ => Ok(()),
        }
    }

    #[cold]
    fn overfull(&mut self, layer: &PartialLayer) -> Diagnostic {
        let size = show_size(layer.rows.wanted.unwrap_or_default());
        let message = format!("the input goes on after `{}` has filled the grid's {size}", layer.item.read.name);
        let mistake = Diagnostic::new(Code::LeftoverInput, message).help("check the rows against the grid's size");
        layer.rows.with_uneven_line(self.at_next_word(mistake, "left over"), &self.scanner)
    }

    /// The report on a list that has more or fewer characters than the grid has cells.
    #[cold]
    pub(super) fn wrong_size(&self, layer: &PartialLayer) -> Diagnostic {
        let (name, found) = (&layer.item.read.name, counted(layer.values.len(), "character"));
        let size = show_size(layer.rows.wanted.unwrap_or_default());
        let mistake =
            Diagnostic::new(Code::LayerSize, format!("`{name}` has {found} in the input, but the grid has {size}"))
                .help("check the rows against the grid's size");
        let mistake = self.scanner.stream.label(mistake, self.scanner.last.clone(), "it ends here");
        layer.rows.with_uneven_line(mistake, &self.scanner)
    }

    /// Takes the field that stands next, which is one cell or a quoted row.
    pub(super) fn listed_symbols(&mut self, layer: &mut PartialLayer) -> Fallible<()> {
        let (item, start, before) = (layer.item, self.scanner.stream.position(), layer.values.len());
        let is_row = layer.notation == Some(Notation::Rows);

        match self.scanner.stream.peek_character(0)?.filter(|first| QUOTES.contains(first)) {
            Some(quote) => {
                self.scanner.take(1);
                while let Some(character) = self.quoted_character(quote, start)? {
                    if !is_row || !character.is_whitespace() || item.lists(character) {
                        layer.values.push(self.symbol_value(item, character)?)?;
                    } else if matches!(item.read.shape, Shape::Map) {
                        self.scanner.doubt(Doubt::QuotedBlank, self.scanner.last.clone());
                    }
                }
            }
            None if is_row => {
                return Err(self.badly_listed(
                    "expected quoted text, as in the other rows",
                    start,
                    "no quotation mark here",
                ));
            }
            None => {
                while let Some(character) = self.scanner.stream.peek_character(0)?.filter(|it| !is_separator(*it)) {
                    self.scanner.take(character.len_utf8());
                    layer.values.push(self.symbol_value(item, character)?)?;
                }
            }
        }

        match layer.values.len() - before {
            // Outside brackets, a row is a line.
            _ if is_row && self.scanner.depth == 0 && layer.rows.length(before) > 0 => {
                Err(self.badly_listed("a quoted row must have a line of its own", start, "a second text on this line"))
            }
            _ if is_row && self.scanner.depth > 0 => layer.rows.end(layer.values.len(), &self.scanner),
            length if is_row || length == 1 => Ok(()),
            length => {
                let text = format!("this has {}", counted(length, "character"));
                Err(self.badly_listed("a cell in a list must be one character", start, &text))
            }
        }
    }

    /// The report on the field that begins at `start`.
    #[cold]
    fn badly_listed(&self, message: &str, start: u64, text: &str) -> Diagnostic {
        let mistake = Diagnostic::new(Code::InputValue, message)
            .help("write the rows as `[\"..#\", \"...\"]`, or the cells as `[[\".\", \"#\"], [\".\", \".\"]]`");
        self.scanner.stream.label(mistake, start..self.scanner.stream.position().max(start + 1), text)
    }
}
