//! A layer that is given as its few special cells, each with its value.

use super::layers::keep_layer;
use super::reader::{ReadItem, Reader};
use crate::bind::binder::{Binder, Bound};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{CellSet, Storage, show_cell};

impl Reader<'_> {
    /// Reads `count` cells, each with its value. The integers of a repeated cell add up.
    pub(super) fn entries(&mut self, item: ReadItem, count: u64, binder: &mut Binder) -> Bound<()> {
        let (grid, characters) = (binder.grid()?, item.read.alphabet.is_some());
        let (mut list, region) = (self.listing(item, Some(count), "entry")?, grid.region());
        let (mut cells, mut values, mut cell) = (CellSet::new(grid.axes.len(), 0), Vec::new(), Vec::new());

        while self.next_record(&mut list)? {
            cell.clear();
            let place = self.next_cell(&mut list, (&grid, &region), &mut cell)?;
            let value = if characters {
                self.entry_character(item)?.ok_or_else(|| self.cut_short(&list))?
            } else {
                self.find_part(&mut list).and_then(|()| self.integer_here(item))?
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
