//! The grid as it is drawn, with its special cells and the count on each.

mod counts;
mod interactive;
mod spot;
mod svg;
mod terminal;
mod walkers;

use crate::bind::puzzle::Puzzle;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expr::{Cell, Env, Going, Grid, Region, show_cell};
use crate::host::{Budget, MICROSECOND, Reservation};
use crate::solve::Solver;
use counts::{Count, Counts};
use spot::{Roles, Spot};

/// More cells than this cannot be told apart in any picture.
const MAX_CELLS: u128 = 250_000;
/// With its count, and its part of the text that is made of it.
const BYTES_OF_A_SPOT: u64 = 512;

pub(crate) struct Picture {
    axes: Vec<String>,
    /// The part of the grid that is drawn.
    region: Region,
    across: Ruler,
    down: Ruler,
    /// There is one panel for each value of the axes after the second.
    panels: Vec<Panel>,
    /// The paths that are drawn on top: none, one, or one for each walker.
    paths: Vec<Vec<Cell>>,
    /// What the numbers mean, or why there are none.
    notes: Vec<String>,
    /// A sentence for each role that every open cell has, in place of its mark.
    common_roles: Vec<&'static str>,
    _memory: Reservation,
}

/// The values of one axis, in the order drawn. A 1-D grid has a ruler without an axis, and with one value.
struct Ruler {
    axis: Option<usize>,
    name: String,
    values: Vec<i64>,
}

struct Panel {
    caption: String,
    /// The spots go row by row, from the top left.
    spots: Vec<Spot>,
}

/// A panel, a row and a column.
type Position = (usize, usize, usize);

type Test = fn(&Spot) -> bool;

impl Ruler {
    fn along(grid: &Grid, region: &Region, vertical: bool) -> Self {
        let going = |axis: usize| grid.axes[axis].going.unwrap_or([Going::Down, Going::Right][axis]);
        let axis = (0..grid.axes.len().min(2)).find(|&axis| going(axis).is_vertical() == vertical);
        let Some(index) = axis else { return Self { axis, name: String::new(), values: vec![0] } };
        let mut values: Vec<_> = (region.low[index]..=region.high[index]).collect();
        if matches!(going(index), Going::Up | Going::Left) {
            values.reverse();
        }
        Self { axis, name: grid.axes[index].name.clone(), values }
    }

    fn place(&self, cell: &[i64]) -> usize {
        self.axis.map_or(0, |axis| cell[axis].abs_diff(self.values[0]) as usize)
    }

    fn set(&self, cell: &mut [i64], place: usize) {
        if let Some(axis) = self.axis {
            cell[axis] = self.values[place];
        }
    }

    /// Whether the edge from this cell to the next one drawn along the ruler is blocked.
    fn has_wall_after(&self, puzzle: &Puzzle, cell: &[i64]) -> bool {
        let (Some(axis), Some((edges, _))) = (self.axis, &puzzle.barred) else { return false };
        let (mut next, place) = (cell.to_vec(), self.place(cell) + 1);
        self.set(&mut next, place % self.values.len());
        (place < self.values.len() || puzzle.grid.axes[axis].wrapping) && edges.joins(cell, &next)
    }

    /// What to write beside this place.
    fn label(&self, place: usize) -> String {
        self.axis.map_or(String::new(), |_| self.values[place].to_string())
    }
}

impl Picture {
    pub fn new(puzzle: &Puzzle, paths: Vec<Vec<Cell>>, solver: Solver<'_>) -> Fallible<Self> {
        let (grid, budget) = (&*puzzle.grid, solver.budget);
        let (alone, on_paths) = (puzzle.alone(), paths.concat());
        if let Some(cell) = on_paths.iter().find(|cell| !grid.region().contains(cell)) {
            let message = format!("the path cannot be drawn: {} is outside the grid", show_cell(cell));
            return Err(Diagnostic::new(Code::Usage, message).help(format!("the grid is `{}`", grid.show())));
        }
        let (region, holds_all_paths) = counts::region_to_draw(&alone, &on_paths, budget)?;
        if region.cells() > MAX_CELLS {
            let report =
                Diagnostic::new(Code::OutputSize, "this grid is too large to draw: the limit is 250,000 cells");
            let report = report.at(grid.axes[0].span, format!("this is `{}`", grid.show()));
            return Err(report.help("draw a smaller case, with a smaller input or with `--set`"));
        }
        let memory = budget.reserve(region.cells() as u64 * BYTES_OF_A_SPOT, "the picture")?;

        let (counts, mut notes) = counts::on_each_cell(&alone, &region, holds_all_paths, solver)?;
        if let Some(walkers) = &puzzle.walkers {
            notes.extend(walkers::notes(puzzle, walkers, solver)?);
        }
        notes.extend((region != grid.region()).then(|| "Only a part of the grid is drawn.".into()));
        let wrapping = grid.axes.iter().filter(|axis| axis.wrapping);
        notes.extend(wrapping.map(|axis| format!("The axis {} wraps round.", axis.name)));

        let mut picture = Self {
            axes: grid.axes.iter().map(|axis| axis.name.clone()).collect(),
            across: Ruler::along(grid, &region, false),
            down: Ruler::along(grid, &region, true),
            region,
            panels: Vec::new(),
            paths,
            notes,
            common_roles: Vec::new(),
            _memory: memory,
        };
        picture.fill_panels(puzzle, counts, budget)?;
        picture.unmark_common_roles();
        Ok(picture)
    }

    fn fill_panels(&mut self, puzzle: &Puzzle, mut counts: Option<Counts>, budget: &Budget) -> Fallible<()> {
        let (mut env, mut meter, slices) = (Env::new(budget), budget.meter(), slices(&self.region));
        for slice in 0..slices.cells() {
            let mut cell = slices.cell_at(slice);
            let fixed = self.axes.iter().zip(&cell).skip(2).map(|(axis, value)| format!("{axis} = {value}"));
            let mut panel = Panel { caption: fixed.collect::<Vec<_>>().join(", "), spots: Vec::new() };

            for row in 0..self.down.values.len() {
                for column in 0..self.across.values.len() {
                    meter.spend(MICROSECOND)?;
                    self.down.set(&mut cell, row);
                    self.across.set(&mut cell, column);
                    let mut spot = Spot::new(puzzle, &cell, &mut env);
                    spot.count = counts.as_mut().and_then(|counts| counts.take(&spot));
                    spot.walls = [self.across.has_wall_after(puzzle, &cell), self.down.has_wall_after(puzzle, &cell)];
                    panel.spots.push(spot);
                }
            }
            self.panels.push(panel);
        }
        Ok(())
    }

    /// Replaces each mark that every open cell has by a sentence, which is easier to read.
    fn unmark_common_roles(&mut self) {
        type Eraser = fn(&mut Roles);
        let marks: [(_, Eraser, Test); 3] = [
            ("Paths may start on every open cell.", |marked| marked.start = false, |spot| spot.roles.start),
            ("Paths may end on every open cell.", |marked| marked.end = false, |spot| spot.roles.end),
            (
                "Paths must visit every open cell.",
                |marked| marked.waypoint = None,
                |spot| spot.roles.waypoint.is_some_and(|waypoint| waypoint.number.is_none()),
            ),
        ];
        for (sentence, erase, has) in marks {
            let open = || self.spots().filter(|spot| !spot.blocked);
            if open().count() > 2 && open().all(has) {
                self.panels.iter_mut().flat_map(|panel| &mut panel.spots).for_each(|spot| erase(&mut spot.marked));
                self.common_roles.push(sentence);
            }
        }
    }

    pub fn cells(&self) -> usize {
        self.panels.iter().map(|panel| panel.spots.len()).sum()
    }

    pub fn to_json(&self) -> serde_json::Value {
        let cells: Vec<_> = self.spots().map(Spot::to_json).collect();
        serde_json::Map::from_iter([
            ("axes".into(), self.axes.clone().into()),
            ("cells".into(), cells.into()),
            ("notes".into(), self.notes.clone().into()),
        ])
        .into()
    }

    /// The sentences below the picture. `is_whole` tells whether the picture shows all the digits of a count.
    fn captions(&self, is_whole: impl Fn(&Count) -> bool) -> Vec<String> {
        let common = self.common_roles.iter().map(|sentence| sentence.to_string());
        self.notes.iter().cloned().chain(common).chain(self.end_note(is_whole)).collect()
    }

    fn spots(&self) -> impl Iterator<Item = &Spot> {
        self.panels.iter().flat_map(|panel| &panel.spots)
    }

    fn position(&self, cell: &[i64]) -> Position {
        let slices = slices(&self.region);
        let mut corner = cell.to_vec();
        corner.iter_mut().zip(&slices.low).take(2).for_each(|(at, low)| *at = *low);
        (slices.place_of(&corner) as usize, self.down.place(cell), self.across.place(cell))
    }

    /// How hot each spot is, from 0 to 1, by the logarithm of its count.
    fn heat(&self) -> impl Fn(&Spot) -> Option<f64> {
        let sizes = || self.spots().filter_map(|spot| spot.count.as_ref()?.size);
        let (least, most) = (sizes().fold(f64::INFINITY, f64::min), sizes().fold(f64::NEG_INFINITY, f64::max));
        move |spot| Some(spot.count.as_ref()?.size.map_or(0.0, |size| (size - least) / (most - least).max(1.0)))
    }

    /// The count on the one end, unless the picture shows it `whole`.
    fn end_note(&self, whole: impl Fn(&Count) -> bool) -> Option<String> {
        let mut ends = self.spots().filter(|spot| spot.marked.end);
        let (Some(end), None) = (ends.next(), ends.next()) else { return None };
        end.count.as_ref().filter(|count| !whole(count)).map(|count| format!("The end has {}.", count.within(60)))
    }

    /// The marks that the picture has, each with its meaning.
    fn legend(&self) -> Vec<(&'static str, &'static str)> {
        let entries: [(_, _, Test); 6] = [
            ("S", "start", |spot| spot.marked.start),
            ("E", "end", |spot| spot.marked.end),
            ("X", "stop", |spot| spot.marked.stop),
            ("W", "must visit", |spot| spot.marked.waypoint.is_some_and(|waypoint| waypoint.mandatory)),
            ("w", "may visit", |spot| spot.marked.waypoint.is_some_and(|waypoint| !waypoint.mandatory)),
            ("#", "blocked", |spot| spot.blocked),
        ];
        entries
            .into_iter()
            .filter(|(.., has)| self.spots().any(has))
            .map(|(mark, meaning, _)| (mark, meaning))
            .collect()
    }
}

/// The place of a cell in a layer, which is written as the grid is drawn. The grid must be no larger than a layer.
pub(crate) fn drawn_place(grid: &Grid, cell: &[i64]) -> usize {
    let [across, down] = [false, true].map(|vertical| Ruler::along(grid, &grid.region(), vertical));
    down.place(cell) * across.values.len() + across.place(cell)
}

/// The region with its first two axes held at their lowest values: one cell a panel.
fn slices(region: &Region) -> Region {
    let mut slices = region.clone();
    slices.high.iter_mut().zip(&region.low).take(2).for_each(|(high, low)| *high = *low);
    slices
}
