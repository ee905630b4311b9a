//! Rows, columns and time for a region of one or two axes.
//!
//! Every move goes to a later row, or further along its own. Time is the column plus `skew` for each row, so that
//! every move takes time, and the cells of one time do not depend on each other.

use std::ops::Range;

use crate::expr::Region;
use crate::plan::{Order, Plan};

/// Longer moves and steeper skews are left to the `lines` kernel.
const MAX_DELAY: i64 = 1 << 16;

/// A cell or an offset. With one axis, the second coordinate is 0.
pub(super) type Point = [i64; 2];

/// A way to number the cells by row and time, such that every move goes to a later time.
#[derive(Clone, Debug)]
pub(super) struct Wavefront {
    /// The cell of row 0 and column 0, which may be outside the region.
    origin: Point,
    /// A cell's row and column are its coordinates times these factors.
    row: Point,
    column: Point,
    pub rows: i64,
    pub columns: i64,
    /// Each row begins so many times after the one above.
    pub skew: i64,
    /// The most rows that a move goes, so a strip must see as many rows above it.
    pub halo: usize,
    /// The most times that a move goes, so as many earlier times must be kept.
    pub delay: usize,
    pub axes: usize,
}

/// A block of rows at some consecutive times.
#[derive(Clone, Debug)]
pub(super) struct Tile {
    pub rows: Range<i64>,
    pub times: Range<i64>,
}

pub(super) fn point(cell: &[i64]) -> Point {
    [cell[0], cell.get(1).copied().unwrap_or(0)]
}

/// The dot product. It wraps, because a sum that is known to fit may still overflow on the way.
fn dot(a: Point, b: Point) -> i64 {
    a[0].wrapping_mul(b[0]).wrapping_add(a[1].wrapping_mul(b[1]))
}

impl Wavefront {
    /// Every wavefront that suits these offsets.
    pub fn all(plan: &Plan, offsets: &[&[i64]]) -> Vec<Self> {
        let Order::Rising(factors) = &plan.order else { return Vec::new() };
        let long = (0..plan.axes()).any(|axis| plan.region.side(axis) > 1 << 40);
        if plan.axes() > 2 || plan.length.is_some() || long {
            return Vec::new();
        }

        // Rows run along an axis or across the rising order, and columns along an axis.
        let units = [[0, 1], [0, -1], [1, 0], [-1, 0]];
        let oblique =
            Some(point(factors)).filter(|row| row.iter().all(|factor| (1..16).contains(&factor.unsigned_abs())));
        let pairs = units.into_iter().rev().chain(oblique).flat_map(|row| units.map(|column| (row, column)));
        pairs.filter_map(|(row, column)| Self::new(row, column, &plan.region, offsets)).collect()
    }

    fn new(row: Point, column: Point, region: &Region, offsets: &[&[i64]]) -> Option<Self> {
        let axes = region.low.len();
        let mut wavefront =
            Self { origin: point(&region.low), row, column, rows: 0, columns: 0, skew: 0, halo: 0, delay: 1, axes };
        if wavefront.determinant().abs() != 1 {
            return None;
        }

        // The skew is the least that makes every move take time.
        for offset in offsets {
            let (rows, columns) = (dot(row, point(offset)), dot(column, point(offset)));
            if !(0..MAX_DELAY).contains(&rows) || columns.abs() > MAX_DELAY || (rows == 0 && columns <= 0) {
                return None;
            }
            wavefront.skew = wavefront.skew.max(if rows > 0 { (rows - columns).div_euclid(rows) } else { 0 });
            wavefront.halo = wavefront.halo.max(rows as usize);
        }
        wavefront.delay = offsets.iter().map(|offset| wavefront.lag(offset).1).fold(1, usize::max);

        let (rows, columns) = wavefront.span(region);
        (wavefront.rows, wavefront.columns) = (rows.end - rows.start, columns.end - columns.start);
        wavefront.origin = wavefront.cell(rows.start, columns.start + wavefront.skew * rows.start);

        // The kernels count rows and times in a `usize`.
        let is_countable = || isize::try_from((wavefront.skew + 1) * wavefront.rows + wavefront.columns).is_ok();
        (wavefront.delay < MAX_DELAY as usize && wavefront.skew < 64 && is_countable()).then_some(wavefront)
    }

    fn determinant(&self) -> i64 {
        self.row[0] * self.column[1] - self.row[1] * self.column[0]
    }

    /// The offset from a cell to the next in its row.
    pub fn along(&self) -> Point {
        [-self.row[1], self.row[0]].map(|part| part * self.determinant())
    }

    /// The cell of this row at this time; it may be outside the region.
    pub fn cell(&self, row: i64, time: i64) -> Point {
        let (down, along) = ([self.column[1], -self.column[0]].map(|part| part * self.determinant()), self.along());
        [0, 1].map(|axis| self.origin[axis] + row * down[axis] + (time - self.skew * row) * along[axis])
    }

    /// The row and time of a cell of the region.
    pub fn locate(&self, cell: Point) -> (i64, i64) {
        let offset = [cell[0] - self.origin[0], cell[1] - self.origin[1]];
        (dot(self.row, offset), dot(self.column, offset) + self.skew * dot(self.row, offset))
    }

    /// The rows and the time that a move by this offset goes.
    pub fn lag(&self, offset: &[i64]) -> (usize, usize) {
        let rows = dot(self.row, point(offset));
        (rows as usize, (dot(self.column, point(offset)) + self.skew * rows) as usize)
    }

    /// The rows and columns that a part of the region touches.
    fn span(&self, part: &Region) -> (Range<i64>, Range<i64>) {
        let [low, high] =
            [&part.low, &part.high].map(|corner| [0, 1].map(|axis| point(corner)[axis] - self.origin[axis]));
        let of = |factors: Point| {
            let ends = |pick: fn(i64, i64) -> i64| {
                (0..2).map(|axis| pick(factors[axis] * low[axis], factors[axis] * high[axis])).sum::<i64>()
            };
            ends(i64::min)..ends(i64::max) + 1
        };
        (of(self.row), of(self.column))
    }

    /// The times of the tile at which this row is inside `part`.
    pub fn times_within(&self, part: &Region, row: i64, tile: &Tile) -> Range<i64> {
        let (first, along) = (self.cell(row, tile.times.start), self.along());
        let (mut from, mut to) = (0, tile.times.end - tile.times.start);
        for axis in 0..2 {
            let [low, high] = [&part.low, &part.high].map(|corner| point(corner)[axis].saturating_sub(first[axis]));
            let (low, high) = if along[axis] < 0 { (high.saturating_neg(), low.saturating_neg()) } else { (low, high) };
            match along[axis].abs() {
                0 if low > 0 || high < 0 => to = 0,
                0 => {}
                1 => (from, to) = (from.max(low), to.min(high.saturating_add(1))),
                by => {
                    (from, to) = (from.max(low.saturating_add(by - 1).div_euclid(by)), to.min(high.div_euclid(by) + 1))
                }
            }
        }
        tile.times.start + from.min(to).max(0)..tile.times.start + to.max(0)
    }

    /// The cells at the corners of a tile.
    pub fn corners(&self, Tile { rows, times }: &Tile) -> [Point; 4] {
        let (rows, times) = ([rows.start, rows.end - 1], [times.start, times.end - 1]);
        [0, 1, 2, 3].map(|corner| self.cell(rows[corner / 2], times[corner % 2]))
    }

    /// `Some(true)` if the tile is wholly inside `part`, and `Some(false)` if it is plainly outside.
    pub fn covers(&self, part: &Region, tile: &Tile) -> Option<bool> {
        let (corners, low, high) = (self.corners(tile), point(&part.low), point(&part.high));
        let apart = |axis: usize| {
            corners.iter().all(|at| at[axis] < low[axis]) || corners.iter().all(|at| at[axis] > high[axis])
        };
        if part.is_empty() || apart(0) || apart(1) {
            return Some(false);
        }
        // With one axis, a tile still reaches out along the second coordinate.
        corners.iter().all(|at| (0..2).all(|axis| (low[axis]..=high[axis]).contains(&at[axis]))).then_some(true)
    }

    /// A range of times that includes those of all cells of `part`.
    pub fn times_around(&self, part: &Region) -> Range<i64> {
        let (rows, columns) = self.span(part);
        columns.start + self.skew * rows.start..columns.end + self.skew * (rows.end - 1)
    }

    /// The times at which a strip of rows, or its halo, has cells.
    pub fn times_of(&self, rows: &Range<i64>) -> Range<i64> {
        self.skew * (rows.start - self.halo as i64).max(0)..self.skew * (rows.end.min(self.rows) - 1) + self.columns
    }

    /// How many strips of this height there are, and how many times each takes.
    pub fn extent(&self, height: usize) -> (f64, f64) {
        let rows = (height + self.halo).min(self.rows as usize);
        ((self.rows as f64 / height as f64).ceil(), self.columns as f64 + self.skew as f64 * rows as f64)
    }
}
