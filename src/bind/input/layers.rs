//! Layers of integers, and layers given as entries.

use std::sync::Arc;

use super::fast_path::SymbolBytes;
use super::layer_builder::LayerBuilder;
use super::reader::{ReadItem, Reader};
use super::rows::Rows;
use super::scanner::{Token, is_separator};
use crate::bind::binder::{Binder, Bound};
use crate::bind::counted;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expr::{CellSet, Layer, Storage, show_cell};
use crate::syntax::tree::Shape;

/// A layer that is being read.
pub(super) struct PartialLayer<'a> {
    pub item: ReadItem<'a>,
    pub values: LayerBuilder,
    pub rows: Rows,
    pub symbols: SymbolBytes,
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
        let mut layer = PartialLayer { item, values, rows, symbols: SymbolBytes::of(item) };
        match read.shape {
            Shape::Layer if sizing => self.sizing_integers(&mut layer)?,
            Shape::Layer => self.known_integers(&mut layer)?,
            _ => self.symbols(&mut layer)?,
        }

        let PartialLayer { values, mut rows, .. } = layer;
        rows.end(values.len(), &self.scanner)?;
        let (size, wanted, cells) = (rows.size(), rows.wanted, rows.cells());
        self.rows = Some(rows);
        match wanted {
            Some((rows, columns)) if values.len() < cells => {
                let wanted = format!("{} ({rows} by {columns})", counted(rows.saturating_mul(columns), noun));
                let mut mistake = self.missing(item, wanted, values.len());
                if matches!(read.shape, Shape::Layer) && u128::from(values.len()) == rows && size.1 == 1 {
                    mistake.help =
                        Some(format!("each line is one number; for one digit a cell, read `{}: digits`", read.name));
                }
                return Err(mistake.into());
            }
            None if values.len() == 0 => return Err(self.missing(item, format!("rows of {noun}s"), 0).into()),
            None => binder.drawn = binder.just_read(size),
            Some(_) => {}
        }

        let (storage, bounds, memory) = values.finish();
        self.memory.push(memory);
        keep_layer(item, storage, bounds, binder)
    }

    /// Takes the integers that stand next on this line: one at least, and no more than the layer lacks.
    #[inline]
    fn some_values(&mut self, layer: &mut PartialLayer) -> Fallible<()> {
        layer.rows.begin(&self.scanner);
        let value = self.scanner.integer_here()?;
        self.check_range(layer.item, value)?;
        layer.values.push(value)?;
        self.run_of_values(layer)
    }

    /// Reads a layer whose size the grid gives.
    fn known_integers(&mut self, layer: &mut PartialLayer) -> Fallible<()> {
        let cells = layer.rows.cells();
        while layer.values.len() < cells {
            match self.scanner.token()? {
                Token::Value => self.some_values(layer)?,
                Token::End => break,
                Token::LineEnd | Token::Close => layer.rows.end(layer.values.len(), &self.scanner)?,
                Token::Open { .. } => {}
            }
        }
        Ok(())
    }

    /// Reads the layer that gives the grid its size. Rows are the inner brackets if there are two levels, and otherwise
    /// lines.
    fn sizing_integers(&mut self, layer: &mut PartialLayer) -> Fallible<()> {
        self.scanner.find_opening()?;

        // The brackets before the first value tell how the rows are written.
        let (mut opened, mut depth, mut square) = (self.scanner.stream.position(), 0, false);
        loop {
            match self.scanner.token()? {
                Token::Open { square: this } => (depth, square) = (depth + 1, this),
                Token::Close => return Err(self.no_cells(opened)),
                Token::LineEnd => {}
                Token::Value | Token::End => break,
            }
        }

        let levels = if depth >= 2 { 2 } else { i64::from(square) };
        let (mut depth, mut padded) = (levels, None);

        loop {
            match self.scanner.token()? {
                Token::Value => {
                    if padded.is_none() && self.scanner.starts_with_a_needless_zero()? {
                        padded = Some(self.scanner.peek_text(is_separator).1);
                    }
                    self.some_values(layer)?;
                }
                Token::End if levels > 0 => return Err(self.unclosed(opened)),
                Token::End => break,
                Token::LineEnd if levels == 0 && !layer.rows.is_begun() => break,
                Token::LineEnd if levels < 2 => layer.rows.end(layer.values.len(), &self.scanner)?,
                Token::Open { .. } if levels > 0 => {
                    depth += 1;
                    layer.rows.begin(&self.scanner);
                }
                Token::Close if levels > 0 => {
                    depth -= 1;
                    layer.rows.end(layer.values.len(), &self.scanner)?;
                    if depth == 0 {
                        self.scanner.last.end = self.scanner.stream.position();
                        // Where nothing else can follow, further lists are further rows, as a loop prints them.
                        let rows_go_on = levels == 1 && self.is_last(layer.item);
                        if !rows_go_on || self.scanner.find_opening()? != (Token::Open { square: true }) {
                            break;
                        }
                        opened = self.scanner.stream.position();
                    }
                }
                _ => {}
            }
        }
        layer.rows.end(layer.values.len(), &self.scanner)?;

        // A single column with leading zeros was probably meant as `digits`.
        let read = layer.item.read;
        if let Some(place) = padded.filter(|_| layer.rows.size().1 == 1 && self.warned.insert(read.span)) {
            let warning =
                Diagnostic::new(Code::JoinedDigits, format!("`{}` is read as one column of numbers", read.name))
                    .at(read.span, "`layer` takes each line here as one number")
                    .help(format!("for one digit a cell, read `{}: digits`", read.name));
            self.warnings.push(self.scanner.stream.label(warning, place, "this begins with 0"));
        }
        Ok(())
    }

    /// The report on brackets, the first at `opened`, that close before any value.
    pub(super) fn no_cells(&self, opened: u64) -> Diagnostic {
        let mistake = Diagnostic::new(Code::EmptyGrid, "the grid has no cells: its first row in the input is empty")
            .help("give at least one row with at least one value");
        self.scanner.stream.label(mistake, opened..self.scanner.stream.position(), "no value stands here")
    }

    /// Reads `count` cells, each with its value. The integers of a repeated cell add up.
    pub(super) fn entries(&mut self, item: ReadItem, count: u64, binder: &mut Binder) -> Bound<()> {
        let (grid, characters) = (binder.grid()?, item.read.alphabet.is_some());
        let (mut list, region) = (self.listing(item, Some(count), "entry")?, grid.region());
        let (mut cells, mut values, mut cell) = (CellSet::new(grid.axes.len(), 0), Vec::new(), Vec::new());

        while self.next_element(&mut list)? {
            cell.clear();
            let place = self.next_cell(&mut list, (&grid, &region), &mut cell)?;
            let value = if characters {
                self.entry_character(item)?.ok_or_else(|| self.cut_short(&list))?
            } else {
                self.part(&mut list).and_then(|value| self.check_range(item, value).map(|()| value))?
            };

            list.memory.grow(16 * cell.len() as u64 + 28)?;
            match cells.insert(&cell) {
                (_, true) => values.push(value),
                (earlier, false) if characters => {
                    return Err(self
                        .repeated(&list, &cell, earlier, place)
                        .help("give each cell one character")
                        .into());
                }
                (earlier, false) => {
                    values[earlier] = values[earlier].checked_add(value).ok_or_else(|| {
                        let message = format!("the entries for {} overflow a 64-bit integer", show_cell(&cell));
                        let text = format!("this is added to {}", values[earlier]);
                        self.scanner.stream.label(
                            Diagnostic::new(Code::Overflow, message),
                            self.scanner.last.clone(),
                            text,
                        )
                    })?;
                }
            }
        }

        self.memory.push(list.memory);
        let default = if characters { i64::from(b'.') } else { 0 };
        let bounds = values.iter().fold((default, default), |(low, high), &value| (low.min(value), high.max(value)));
        keep_layer(item, Storage::Sparse { cells, values, default }, bounds, binder)
    }
}

fn keep_layer(item: ReadItem, storage: Storage, bounds: (i64, i64), binder: &mut Binder) -> Bound<()> {
    let layer = Layer::new(item.read.name.clone(), &*binder.grid()?, storage, bounds);
    binder.layers[item.read.target] = binder.just_read(Arc::new(layer));
    Ok(())
}
