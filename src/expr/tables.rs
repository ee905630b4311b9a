//! A list of rows that the cell indexes is a layer, which engines read in lanes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Expr, Grid, Interval, Layer, Linear, List, Op, Storage};
use crate::host::{Budget, Reservation};

/// The axis that an index follows, and the place from 0 that it gives on the grid's lowest cell.
type Subscript = (usize, usize);

/// A table, and how its row and its column are found.
type TableRead = (Arc<List>, [Subscript; 2]);

/// The layers that were made of tables, for one grid of two axes.
pub(super) struct Tables {
    grid: Arc<Grid>,
    layers: FxHashMap<TableRead, Option<Arc<Layer>>>,
    budget: Budget,
    memory: Reservation,
}

impl Tables {
    /// `None` unless the grid can have layers with rows.
    pub fn on(grid: &Arc<Grid>, budget: &Budget) -> Option<Self> {
        (grid.axes.len() == 2 && grid.drawn_size().is_some()).then(|| Self {
            grid: grid.clone(),
            layers: FxHashMap::default(),
            budget: budget.clone(),
            memory: budget.empty_reservation("the tables as layers"),
        })
    }

    /// `rows[indices[0]][indices[1]]` as the look-up of a layer, if the indices follow the axes of `here` or `next`, and
    /// the table has a value for every cell.
    pub fn look_up(&mut self, rows: &Arc<List>, indices: [Expr; 2], whole: &Expr) -> Option<Expr> {
        let (region, indices) = (self.grid.region(), indices.map(|index| Linear::of(&index)));
        let subscripts_of = |cell: fn(usize) -> Op| {
            let subscript = |index: &Linear| {
                let axis = [[1, 0], [0, 1]].iter().position(|unit| index.factors_of(cell, 2) == Some(unit.into()))?;
                let place = region.low[axis].checked_add(index.constant)?.checked_sub(1)?;
                Some((axis, usize::try_from(place).ok()?))
            };
            let subscripts = [subscript(&indices[0])?, subscript(&indices[1])?];
            (subscripts[0].0 != subscripts[1].0).then_some((subscripts, cell))
        };
        let (subscripts, cell) = subscripts_of(Op::Here).or_else(|| subscripts_of(Op::Next))?;

        let key = (rows.clone(), subscripts);
        if !self.layers.contains_key(&key) {
            let layer = self.layer(rows, subscripts).map(Arc::new);
            self.layers.insert(key.clone(), layer);
        }
        let layer = self.layers[&key].clone()?;
        Some(Expr::new(Op::Layer(layer), Expr::coordinates_of(cell, 2), whole.ty.clone(), whole.span))
    }

    fn layer(&mut self, rows: &List, [(down, first_row), (across, first_column)]: [Subscript; 2]) -> Option<Layer> {
        let region = self.grid.region();
        let [height, width] = [down, across].map(|axis| usize::try_from(region.side(axis)).unwrap_or(usize::MAX));
        let rows = (0..height).map(|row| rows.row(first_row.checked_add(row)?)?.get(first_column..)?.get(..width));
        let rows: Vec<&[i64]> = rows.collect::<Option<_>>()?;

        let mut range = Interval::EMPTY;
        for row in &rows {
            self.budget.spend(2 * width as u64).ok()?;
            range = range.hull(Interval::new(*row.iter().min()?, *row.iter().max()?));
        }
        let value_bytes = match range {
            _ if range.size() <= 1 << 8 => 1,
            _ if Interval::new(i32::MIN.into(), i32::MAX.into()).covers(range) => 4,
            _ => 8,
        };
        self.memory.grow((height * width) as u64 * value_bytes).ok()?;

        let mut layer = Layer::new("table".into(), &self.grid, Storage::Wide(Vec::new()), (range.low, range.high));
        let strides = [layer.strides[down], layer.strides[across]];
        layer.storage = match value_bytes {
            1 => {
                let bytes = laid_out(&rows, layer.origin, strides, |value| (value - range.low) as u8);
                Storage::Bytes { bytes, base: range.low }
            }
            4 => Storage::Narrow(laid_out(&rows, layer.origin, strides, |value| value as i32)),
            _ => Storage::Wide(laid_out(&rows, layer.origin, strides, |value| value)),
        };
        Some(layer)
    }
}

/// The values in a layer's own order. The strides are those from row to row, and along a row.
fn laid_out<T: Copy + Default>(
    rows: &[&[i64]],
    origin: usize,
    strides: [isize; 2],
    narrow: impl Fn(i64) -> T,
) -> Vec<T> {
    let mut values = vec![T::default(); rows.iter().map(|row| row.len()).sum()];
    for (down, row) in (0..).zip(rows) {
        for (across, value) in (0..).zip(*row) {
            values[origin.wrapping_add_signed(down * strides[0] + across * strides[1])] = narrow(*value);
        }
    }
    values
}
