//! Axes, and boxes of cells.

use crate::diagnostic::Span;

pub(crate) const MAX_AXES: usize = 8;

/// A cell has one coordinate for each axis.
pub(crate) type Cell = Vec<i64>;

/// A cell as a spec writes it.
pub(crate) fn show_cell(cell: &[i64]) -> String {
    super::Value::cell(cell).show(&super::Type::cell(cell.len()))
}

/// A path as `ways paths` writes it. Cells have no blanks inside, so that a line splits into its cells.
pub(crate) fn show_path<'a>(cells: impl IntoIterator<Item = &'a [i64]>) -> String {
    let mut text = String::new();
    for cell in cells {
        let coordinates: Vec<_> = cell.iter().map(i64::to_string).collect();
        let [open, close] = if cell.len() == 1 { ["", ""] } else { ["(", ")"] };
        text.extend([if text.is_empty() { "" } else { " " }, open, &coordinates.join(","), close]);
    }
    text
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub axes: Vec<Axis>,
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub name: String,
    /// `None` is an open end.
    pub low: Option<i64>,
    pub high: Option<i64>,
    pub wrapping: bool,
    /// The way it grows as drawn; `None` on three or more axes.
    pub going: Option<Going>,
    pub span: Span,
}

impl Axis {
    /// Whether no end stops a move that is made for ever. A region cannot tell, since an end may be the largest integer.
    pub fn is_open_towards(&self, by: i64) -> bool {
        by == 0 || (if by > 0 { self.high } else { self.low }.is_none() && !self.wrapping)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Going {
    Up,
    Down,
    Left,
    Right,
}

impl Going {
    pub fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }
}

impl Grid {
    pub fn region(&self) -> Region {
        Region {
            low: self.axes.iter().map(|axis| axis.low.unwrap_or(i64::MIN)).collect(),
            high: self.axes.iter().map(|axis| axis.high.unwrap_or(i64::MAX)).collect(),
        }
    }

    pub fn wraps(&self) -> bool {
        self.axes.iter().any(|axis| axis.wrapping)
    }

    /// Rows and columns as drawn, for a bounded grid of one or two axes.
    pub fn drawn_size(&self) -> Option<(u128, u128)> {
        let (region, mut rows, mut columns) = (self.region(), 1, 1);
        for (index, axis) in self.axes.iter().enumerate() {
            axis.low.and(axis.high)?;
            *if axis.going?.is_vertical() { &mut rows } else { &mut columns } = region.side(index);
        }
        Some((rows, columns))
    }

    /// The axes as a `grid` statement gives them.
    pub fn show(&self) -> String {
        let end = |bound: Option<i64>| bound.map(|bound| bound.to_string()).unwrap_or_default();
        let axes: Vec<_> =
            self.axes.iter().map(|axis| format!("{} in {}..{}", axis.name, end(axis.low), end(axis.high))).collect();
        axes.join(", ")
    }
}

/// A box of cells, both ends included. An open end is `i64::MIN` or `i64::MAX`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Region {
    pub low: Cell,
    pub high: Cell,
}

impl Region {
    pub fn point(cell: &[i64]) -> Self {
        Self { low: cell.to_vec(), high: cell.to_vec() }
    }

    pub fn empty(axes: usize) -> Self {
        Self { low: vec![1; axes], high: vec![0; axes] }
    }

    pub fn is_empty(&self) -> bool {
        self.low.iter().zip(&self.high).any(|(low, high)| low > high)
    }

    pub fn is_bounded(&self) -> bool {
        (0..self.low.len()).all(|axis| self.low[axis] != i64::MIN && self.high[axis] != i64::MAX)
    }

    /// Its cell, if it has exactly one.
    pub fn single(&self) -> Option<&[i64]> {
        (self.low == self.high).then_some(&self.low)
    }

    pub fn side(&self, axis: usize) -> u128 {
        (i128::from(self.high[axis]) - i128::from(self.low[axis]) + 1).max(0) as u128
    }

    /// The number of its cells, which saturates.
    pub fn cells(&self) -> u128 {
        (0..self.low.len()).fold(1, |cells: u128, axis| cells.saturating_mul(self.side(axis)))
    }

    #[inline]
    pub fn contains(&self, cell: &[i64]) -> bool {
        cell.iter().zip(self.low.iter().zip(&self.high)).all(|(at, (low, high))| low <= at && at <= high)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.combined(other, i64::max, i64::min)
    }

    /// The least box around both.
    pub fn hull(&self, other: &Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other.clone(),
            (_, true) => self.clone(),
            _ => self.combined(other, i64::min, i64::max),
        }
    }

    fn combined(&self, other: &Self, low: fn(i64, i64) -> i64, high: fn(i64, i64) -> i64) -> Self {
        Self {
            low: self.low.iter().zip(&other.low).map(|(a, b)| low(*a, *b)).collect(),
            high: self.high.iter().zip(&other.high).map(|(a, b)| high(*a, *b)).collect(),
        }
    }

    /// The cell at this place in rising order, from 0.
    pub fn cell_at(&self, mut place: u128) -> Cell {
        let mut cell = self.low.clone();
        for axis in (0..cell.len()).rev() {
            cell[axis] = cell[axis].wrapping_add((place % self.side(axis)) as i64);
            place /= self.side(axis);
        }
        cell
    }

    /// The place in rising order of a cell that it contains.
    pub fn place_of(&self, cell: &[i64]) -> u128 {
        (0..cell.len()).fold(0, |place: u128, axis| {
            place.saturating_mul(self.side(axis)).saturating_add(cell[axis].abs_diff(self.low[axis]).into())
        })
    }

    /// Steps `cell` on in rising order; `false` after the last.
    #[inline]
    pub fn advance(&self, cell: &mut [i64]) -> bool {
        for axis in (0..cell.len()).rev() {
            if cell[axis] < self.high[axis] {
                cell[axis] += 1;
                return true;
            }
            cell[axis] = self.low[axis];
        }
        false
    }
}
