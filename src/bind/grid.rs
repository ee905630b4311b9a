//! The grid, and the layers that the spec itself draws on it.

use std::sync::Arc;

use super::binder::{Binder, Bound, Unbound};
use super::counted;
use super::input::{LayerBuilder, Limits};
use crate::check::model::AxisModel;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Axis, Grid, Layer, show_cell};

impl Binder<'_> {
    pub fn grid(&mut self) -> Bound<Arc<Grid>> {
        self.cached(
            |binder| &mut binder.grid,
            |binder| {
                let axes = binder.model.axes.iter().enumerate().map(|(index, axis)| binder.axis(index, axis));
                Ok(Arc::new(Grid { axes: axes.collect::<Bound<_>>()? }))
            },
        )
    }

    fn axis(&mut self, index: usize, axis: &AxisModel) -> Bound<Axis> {
        let span = axis.bounds.span;
        let Limits { low, high } = match self.model.sizing_layer {
            None => self.limits(&axis.bounds)?,
            Some(layer) => {
                let (rows, columns) = match &self.model.layers[layer].written {
                    Some(written) => ((written.values.len() / written.columns) as u64, written.columns as u64),
                    None => self.using(self.drawn.clone().ok_or(Unbound::Unread(span))?),
                };
                Limits::between(1, if index == 0 { rows } else { columns } as i64)
            }
        };

        if let Some((low, high)) = low.zip(high).filter(|(low, high)| low > high) {
            let message = format!("the grid has no cells: `{}` runs from {low} to {high}", axis.name);
            return Err(Diagnostic::new(Code::EmptyGrid, message)
                .at(span, format!("this is {low}..{high}, which is empty"))
                .help("an axis runs from its lowest value to its highest, and needs at least one")
                .into());
        }
        Ok(Axis { name: axis.name.clone(), low, high, wrapping: axis.wrapping, going: axis.going, span })
    }

    /// The grid's rows and columns, for what is written at `span`.
    pub fn drawn_size(&mut self, span: Span) -> Bound<(u128, u128)> {
        let grid = self.grid()?;
        grid.drawn_size().ok_or_else(|| {
            Diagnostic::new(Code::LayerSize, "the grid has no rows and columns")
                .at(span, "this needs a bounded grid of one or two axes")
                .help(format!("the grid is `{}`", grid.show()))
                .into()
        })
    }

    pub fn layer(&mut self, index: usize) -> Bound<Arc<Layer>> {
        self.cached(|binder| &mut binder.layers[index], |binder| binder.written_layer(index))
    }

    fn written_layer(&mut self, index: usize) -> Bound<Arc<Layer>> {
        let layer = &self.model.layers[index];
        let written = layer.written.as_ref().ok_or(Unbound::Unread(layer.span))?;
        let (grid, wanted) = (self.grid()?, self.drawn_size(layer.span)?);
        let size = ((written.values.len() / written.columns) as u128, written.columns as u128);

        if size != wanted {
            let message = format!("`{}` has {}, but the grid has {}", layer.name, show_size(size), show_size(wanted));
            let help = if size == (wanted.1, wanted.0) {
                "rows and columns are swapped: a layer is written as the grid is drawn, one line a row"
            } else {
                "give it one value for each cell, or leave out `grid` and let it give the size"
            };
            let whole_grid = grid.axes[0].span.to(grid.axes[grid.axes.len() - 1].span);
            return Err(Diagnostic::new(Code::LayerSize, message)
                .at(layer.span, show_size(size))
                .at(whole_grid, show_size(wanted))
                .help(help)
                .into());
        }

        let mut builder = LayerBuilder::new(&self.budget, Limits::default(), written.values.len() as u64);
        written.values.iter().try_for_each(|&value| builder.push(value))?;
        let (storage, bounds, _) = builder.finish();
        Ok(Arc::new(Layer::new(layer.name.clone(), &grid, storage, bounds)))
    }
}

pub(super) fn show_size((rows, columns): (u128, u128)) -> String {
    format!("{} and {}", counted(rows, "row"), counted(columns, "column"))
}

/// Says which coordinate puts the cell outside the grid, and how.
pub(super) fn why_outside(grid: &Grid, cell: &[i64]) -> String {
    let mut reasons = grid.axes.iter().zip(cell).filter_map(|(axis, &at)| {
        let limits = Limits::of_axis(axis);
        (!limits.contains(at)).then(|| format!("`{}` is {at} here, but runs over {limits}", axis.name))
    });
    reasons.next().unwrap_or_default()
}

/// The help on a cell outside the grid: it shows the grid, and names a slip that would explain the cell.
pub(super) fn outside_help(grid: &Grid, cell: &[i64]) -> String {
    let region = grid.region();
    let shifted = |by: i64| cell.iter().map(|at| at.saturating_add(by)).collect::<Vec<_>>();
    let swapped: Vec<_> = cell.iter().rev().copied().collect();

    let mut help = format!("the grid is `{}`", grid.show());
    for (first, by) in [(1, 1), (0, -1)] {
        if region.low.iter().all(|&low| low == first) && region.contains(&shifted(by)) {
            let other = 1 - first;
            help += &format!("\nit counts from {first}, not from {other}: did you mean {}?", show_cell(&shifted(by)));
        }
    }
    if let [first, second] = &grid.axes[..]
        && region.contains(&swapped)
    {
        let (first, second) = (&first.name, &second.name);
        help += &format!("\na cell is ({first}, {second}): if the axes are swapped, you meant {}", show_cell(&swapped));
    }
    help
}
