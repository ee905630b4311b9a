//! Layers that are written row by row.

use std::sync::Arc;

use super::doubts::Doubt;
use super::fast_path::SymbolBytes;
use super::forms::is_separator;
use super::forms::texts::Notation;
use super::layer_builder::LayerBuilder;
use super::reader::{ReadItem, Reader};
use super::rows::Rows;
use super::scanner::Token;
use super::stream::Place;
use crate::bind::binder::{Binder, Bound};
use crate::bind::counted;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expr::{Layer, Storage};
use crate::syntax::tree::Shape;

/// A layer that is being read.
pub(super) struct PartialLayer<'a> {
    pub item: ReadItem<'a>,
    pub values: LayerBuilder,
    pub rows: Rows,
    pub symbols: SymbolBytes,
    /// How its characters are written; `None` for a layer of integers.
    pub notation: Option<Notation>,
}

impl Reader<'_> {
    /// Reads a `map`, `layer` or `digits`.
    pub(super) fn dense_layer(&mut self, item: ReadItem, binder: &mut Binder) -> Bound<()> {
        let read = item.read;
        let sizing = binder.model.sizing_layer == Some(read.target);
        let noun = match read.shape {
            Shape::Map => "character",
            Shape::Digits => "digit",
            _ => "integer",
        };
        let rows = Rows::new(if sizing { None } else { Some(binder.drawn_size(read.span)?) }, noun);

        // Room is made at once only for values that the file is long enough to hold.
        let expected = Some(rows.cells()).filter(|cells| Some(*cells) <= self.scanner.stream.bytes_left());
        let values = LayerBuilder::new(&self.budget, item.limits, expected.unwrap_or(0));
        let mut layer = PartialLayer { item, values, rows, symbols: SymbolBytes::of(item), notation: None };
        layer.notation = match read.shape {
            Shape::Layer => None,
            _ if read.with_spaces => self.spaced_map_in_a_list(&layer)?,
            _ => Some(self.notation(&layer)?),
        };

        let mut spaced_size = None;
        match layer.notation {
            None if read.with_spaces => spaced_size = Some(self.spaced_map(&mut layer)?),
            Some(Notation::Drawn | Notation::DrawnWith(_)) => self.drawn_symbols(&mut layer)?,
            _ if sizing => self.sizing_values(&mut layer)?,
            _ => self.known_values(&mut layer)?,
        }

        let PartialLayer { values, rows, .. } = layer;
        if values.len() < if sizing { 1 } else { rows.cells() } {
            return Err(self.too_few_values(item, rows, values.len()).into());
        }
        let size = self.end_rows(rows, values.len())?;
        if sizing {
            binder.drawn = binder.just_read(spaced_size.unwrap_or(size));
        }

        let (storage, bounds, memory) = values.finish();
        self.memory.push(memory);
        keep_layer(item, storage, bounds, binder)
    }

    /// Ends the last row, with so many `values` in all, and gives the rows and columns that were written.
    pub(super) fn end_rows(&mut self, mut rows: Rows, values: u64) -> Fallible<(u64, u64)> {
        rows.end(values, &self.scanner)?;
        if let Some((doubt, place)) = rows.doubt() {
            self.scanner.doubt(doubt, place);
        }
        Ok(self.rows.insert(rows).size())
    }

    /// The report on an input that ends after so many `values` of a layer or a table.
    #[cold]
    pub(super) fn too_few_values(&mut self, item: ReadItem, rows: Rows, values: u64) -> Diagnostic {
        let (wanted, noun) = (rows.wanted, rows.noun);
        let written = self.end_rows(rows, values).unwrap_or_default();
        let Some((rows, columns)) = wanted else { return self.missing(item, format!("rows of {noun}s"), 0) };

        let wanted = format!("{} ({rows} by {columns})", counted(rows.saturating_mul(columns), noun));
        let (mut mistake, name) = (self.missing(item, wanted, values), &item.read.name);
        match item.read.shape {
            Shape::Layer if u128::from(values) == rows && written.1 == 1 => {
                mistake.help = Some(format!("each line is one number; for one digit a cell, read `{name}: digits`"));
                mistake
            }
            Shape::Map if self.scanner.delimiter == Some(b' ') => {
                mistake.help("blanks are never cells, unless the map is read `with spaces`")
            }
            _ => mistake,
        }
    }

    /// Takes the values that stand next on this line: one at least.
    #[inline]
    fn some_values(&mut self, layer: &mut PartialLayer) -> Fallible<()> {
        layer.rows.begin(&self.scanner);
        if layer.notation.is_some() {
            return self.listed_symbols(layer);
        }
        layer.values.push(self.integer_here(layer.item)?)?;
        self.run_of_values(layer)
    }

    /// Goes to the next value of rows whose size is known, of which so many `values` are read; `false` at the end of the
    /// input.
    #[inline]
    pub(super) fn find_in_rows(&mut self, rows: &mut Rows, values: u64) -> Fallible<bool> {
        let before = self.scanner.delimiter;
        loop {
            match self.scanner.token()? {
                // Semicolons end rows where something else separates the values.
                Token::Value if before.is_some_and(|it| it != b';') && self.scanner.delimiter == Some(b';') => {
                    break rows.end(values, &self.scanner)?;
                }
                Token::Value => break,
                Token::End => return Ok(false),
                // A row in brackets of its own may be wrapped.
                Token::LineEnd if self.scanner.depth > 1 => {}
                Token::LineEnd | Token::RowEnd | Token::Close => rows.end(values, &self.scanner)?,
                Token::Open { .. } => {}
            }
        }
        rows.begin(&self.scanner);
        Ok(true)
    }

    /// Reads a layer whose size the grid gives, and whose values are separated.
    fn known_values(&mut self, layer: &mut PartialLayer) -> Fallible<()> {
        // A list of characters must hold the whole layer, since any word after it could pass for a cell.
        let (outer_depth, opened) = (self.scanner.depth, self.scanner.stream.position());
        let is_list = layer.notation.is_some() && matches!(self.scanner.peek_token()?, Token::Open { .. });
        let cells = layer.rows.cells();

        while layer.values.len() < cells && self.find_in_rows(&mut layer.rows, layer.values.len())? {
            if is_list && self.scanner.depth <= outer_depth {
                return Err(self.wrong_size(layer));
            }
            self.some_values(layer)?;
        }

        while is_list && self.scanner.depth > outer_depth {
            match self.scanner.token()? {
                Token::Value => self.some_values(layer)?,
                Token::Close => {
                    layer.rows.end(layer.values.len(), &self.scanner)?;
                    self.scanner.last.end = self.scanner.stream.position();
                }
                Token::End => return Err(self.unclosed(opened)),
                _ => {}
            }
        }
        if layer.values.len() > cells { Err(self.wrong_size(layer)) } else { Ok(()) }
    }

    /// Reads the layer that gives the grid its size, if its values are separated. Rows are the inner brackets if there
    /// are two levels, and otherwise lines.
    fn sizing_values(&mut self, layer: &mut PartialLayer) -> Fallible<()> {
        self.scanner.find_opening()?;

        // The brackets before the first value tell how the rows are written.
        let (mut opened, mut depth, mut is_list) = (self.scanner.stream.position(), 0, false);
        loop {
            match self.scanner.token()? {
                Token::Open { list } => (depth, is_list) = (depth + 1, list),
                Token::Close => return Err(self.no_cells(opened)),
                Token::LineEnd | Token::RowEnd => {}
                Token::Value | Token::End => break,
            }
        }

        let levels = if depth >= 2 { 2 } else { i64::from(is_list) };
        let (mut depth, mut padded) = (levels, None);

        loop {
            match self.scanner.token()? {
                Token::Value => {
                    if padded.is_none() && layer.notation.is_none() && self.scanner.starts_with_a_needless_zero()? {
                        padded = Some(self.scanner.peek_text(is_separator).1);
                    }
                    self.some_values(layer)?;
                }
                Token::End if levels > 0 => return Err(self.unclosed(opened)),
                Token::End => break,
                Token::LineEnd if levels == 0 && self.ends_at_this_line(layer) => break,
                Token::LineEnd if levels < 2 => layer.rows.end(layer.values.len(), &self.scanner)?,
                Token::RowEnd if levels < 2 && self.scanner.peek_token()? != Token::LineEnd => {
                    layer.rows.end(layer.values.len(), &self.scanner)?;
                }
                Token::Open { .. } if levels > 0 => {
                    depth += 1;
                    layer.rows.begin(&self.scanner);
                }
                Token::Close if levels > 0 => {
                    depth -= 1;
                    layer.rows.end(layer.values.len(), &self.scanner)?;
                    if depth == 0 {
                        self.scanner.last.end = self.scanner.stream.position();
                        let is_a_row = levels == 1 && layer.notation != Some(Notation::Rows);
                        if !is_a_row || !self.another_list_follows(layer.item)? {
                            break;
                        }
                        opened = self.scanner.stream.position();
                    }
                }
                _ => {}
            }
        }
        layer.rows.end(layer.values.len(), &self.scanner)?;

        if levels == 1 && layer.rows.size().0 == 1 && self.scanner.delimiter == Some(b';') {
            self.scanner.doubt(Doubt::RowOrColumn, opened..self.scanner.last.end);
        }
        self.warn_of_joined_digits(layer, padded);
        Ok(())
    }

    /// Whether the line that ends here is blank, and so ends a layer that gives the grid its size. Where nothing else is
    /// left to read, what follows can only be more rows.
    #[inline]
    pub(super) fn ends_at_this_line(&self, layer: &PartialLayer) -> bool {
        layer.rows.wanted.is_none() && !layer.rows.is_begun() && !self.is_last(layer.item)
    }

    /// A single column with a number that is `padded` with zeros was probably meant as `digits`.
    fn warn_of_joined_digits(&mut self, layer: &PartialLayer, padded: Option<Place>) {
        let read = layer.item.read;
        if let Some(place) = padded.filter(|_| layer.rows.size().1 == 1 && self.warned.insert(read.span)) {
            let warning =
                Diagnostic::new(Code::JoinedDigits, format!("`{}` is read as one column of numbers", read.name))
                    .at(read.span, "`layer` takes each line here as one number")
                    .help(format!("for one digit a cell, read `{}: digits`", read.name));
            self.scanner.doubts.warnings.push(self.scanner.stream.label(warning, place, "this begins with 0"));
        }
    }

    /// The report on brackets, the first at `opened`, that close before any value.
    pub(super) fn no_cells(&self, opened: u64) -> Diagnostic {
        let mistake = Diagnostic::new(Code::EmptyGrid, "the grid has no cells: its first row in the input is empty")
            .help("give at least one row with at least one value");
        self.scanner.stream.label(mistake, opened..self.scanner.stream.position(), "no value stands here")
    }
}

pub(super) fn keep_layer(item: ReadItem, storage: Storage, bounds: (i64, i64), binder: &mut Binder) -> Bound<()> {
    let layer = Layer::new(item.read.name.clone(), &*binder.grid()?, storage, bounds);
    binder.layers[item.read.target] = binder.just_read(Arc::new(layer));
    Ok(())
}
