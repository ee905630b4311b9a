//! The grid as it is drawn, with its special cells and the count on each.

mod counts;
mod svg;
mod terminal;

use crate::bind::puzzle::{Puzzle, Waypoints};
use crate::check::rules::Rule;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expr::{Cell, Env, Going, Grid, Region, show_cell};
use crate::host::Reservation;
use crate::solve::Solver;
pub(crate) use counts::Count;

/// More cells than this cannot be told apart in any picture.
const MAX_CELLS: u128 = 250_000;

pub(crate) struct Picture {
    /// The part of the grid that is drawn.
    region: Region,
    across: Ruler,
    down: Ruler,
    /// One for each value of the axes after the second.
    panels: Vec<Panel>,
    path: Vec<Cell>,
    /// What the numbers mean, or why there are none.
    pub notes: Vec<String>,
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
    /// Row by row, from the top left.
    spots: Vec<Spot>,
}

pub(crate) struct Spot {
    pub cell: Cell,
    pub start: bool,
    pub end: bool,
    pub blocked: bool,
    pub stop: bool,
    pub waypoint: Option<Waypoint>,
    /// `None` where no path arrives.
    pub count: Option<Count>,
    /// Whether the edge to the spot on the right, and to the one below, is blocked.
    pub walls: [bool; 2],
}

#[derive(Clone, Copy)]
pub(crate) struct Waypoint {
    pub mandatory: bool,
    /// Its place in an ordered list, from 1.
    pub number: Option<usize>,
}

/// A panel, a row and a column.
type Position = (usize, usize, usize);

type Test = fn(&Spot) -> bool;
type Eraser = fn(&mut Spot);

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

    /// What to write beside this place.
    fn label(&self, place: usize) -> String {
        self.axis.map_or(String::new(), |_| self.values[place].to_string())
    }
}

impl Spot {
    pub fn marks(&self) -> String {
        let waypoint = self.waypoint.map(|Waypoint { mandatory, number }| {
            format!("{}{}", if mandatory { 'W' } else { 'w' }, number.map_or(String::new(), |place| place.to_string()))
        });
        let letters = [(self.start, 'S'), (self.end, 'E'), (self.stop, 'X')];
        letters
            .into_iter()
            .filter_map(|(has, letter)| has.then_some(letter))
            .chain(waypoint.unwrap_or_default().chars())
            .collect()
    }
}

impl Picture {
    pub fn new(puzzle: &Puzzle, path: Vec<Cell>, solver: Solver<'_>) -> Fallible<Self> {
        let (grid, budget) = (&*puzzle.grid, solver.budget);
        if let Some(cell) = path.iter().find(|cell| !grid.region().contains(cell)) {
            let message = format!("the path cannot be drawn: {} is outside the grid", show_cell(cell));
            return Err(Diagnostic::new(Code::Usage, message).help(format!("the grid is `{}`", grid.show())));
        }
        let (region, holds_all_paths) = counts::region_to_draw(puzzle, &path, budget)?;
        if region.cells() > MAX_CELLS {
            let report =
                Diagnostic::new(Code::OutputSize, "this grid is too large to draw: the limit is 250,000 cells");
            let report = report.at(grid.axes[0].span, format!("this is `{}`", grid.show()));
            return Err(report.help("draw a smaller case, with a smaller input or with `--set`"));
        }
        let memory = budget.reserve(region.cells() as u64 * 512, "the picture")?;
        let (mut counts, mut notes) = counts::on_each_cell(puzzle, &region, holds_all_paths, solver)?;
        notes.extend((region != grid.region()).then(|| "Only a part of the grid is drawn.".into()));
        let wrapping = grid.axes.iter().filter(|axis| axis.wrapping);
        notes.extend(wrapping.map(|axis| format!("The axis {} wraps round.", axis.name)));
        let (across, down) = (Ruler::along(grid, &region, false), Ruler::along(grid, &region, true));
        let (mut env, mut panels, slices) = (Env::new(budget), Vec::new(), slices(&region));
        for slice in 0..slices.cells() {
            let mut cell = slices.cell_at(slice);
            let fixed = grid.axes.iter().zip(&cell).skip(2).map(|(axis, value)| format!("{} = {value}", axis.name));
            let mut panel = Panel { caption: fixed.collect::<Vec<_>>().join(", "), spots: Vec::new() };
            for (row, column) in
                (0..down.values.len()).flat_map(|row| (0..across.values.len()).map(move |column| (row, column)))
            {
                budget.check_time()?;
                down.set(&mut cell, row);
                across.set(&mut cell, column);
                let walls = [(&across, column + 1), (&down, row + 1)].map(|(ruler, beyond)| {
                    let mut other = cell.clone();
                    ruler.set(&mut other, beyond % ruler.values.len());
                    puzzle.barred.as_ref().is_some_and(|(edges, _)| edges.joins(&cell, &other))
                        && (beyond < ruler.values.len() || ruler.axis.is_some_and(|axis| grid.axes[axis].wrapping))
                });
                let spot = spot(puzzle, &cell, &mut env);
                let count = counts.as_mut().and_then(|counts| counts.take(&spot));
                panel.spots.push(Spot { count, walls, ..spot });
            }
            panels.push(panel);
        }
        Ok(Self { region, across, down, panels, path, notes, _memory: memory })
    }

    /// Replaces each mark that every open cell has by a note, which is easier to read.
    pub fn without_common_marks(mut self) -> Self {
        let marks: [(_, Eraser, Test); 3] = [
            ("Paths may start on every open cell.", |spot| spot.start = false, |spot| spot.start),
            ("Paths may end on every open cell.", |spot| spot.end = false, |spot| spot.end),
            (
                "Paths must visit every open cell.",
                |spot| spot.waypoint = None,
                |spot| spot.waypoint.is_some_and(|waypoint| waypoint.number.is_none()),
            ),
        ];
        for (note, remove, has) in marks {
            let open = || self.spots().filter(|spot| !spot.blocked);
            if open().count() > 2 && open().all(has) {
                self.panels.iter_mut().flat_map(|panel| &mut panel.spots).for_each(remove);
                self.notes.push(note.into());
            }
        }
        self
    }

    pub fn spots(&self) -> impl Iterator<Item = &Spot> {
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
        let mut ends = self.spots().filter(|spot| spot.end);
        let (Some(end), None) = (ends.next(), ends.next()) else { return None };
        end.count.as_ref().filter(|count| !whole(count)).map(|count| format!("The end has {}.", count.within(60)))
    }

    /// The marks that the picture has, each with its meaning.
    fn legend(&self) -> Vec<(&'static str, &'static str)> {
        let entries: [(_, _, Test); 6] = [
            ("S", "start", |spot| spot.start),
            ("E", "end", |spot| spot.end),
            ("X", "stop", |spot| spot.stop),
            ("W", "must visit", |spot| spot.waypoint.is_some_and(|waypoint| waypoint.mandatory)),
            ("w", "may visit", |spot| spot.waypoint.is_some_and(|waypoint| !waypoint.mandatory)),
            ("#", "blocked", |spot| spot.blocked),
        ];
        entries
            .into_iter()
            .filter(|(.., has)| self.spots().any(has))
            .map(|(mark, meaning, _)| (mark, meaning))
            .collect()
    }
}

/// The region with its first two axes held at their lowest values: one cell a panel.
fn slices(region: &Region) -> Region {
    let mut slices = region.clone();
    slices.high.iter_mut().zip(&region.low).take(2).for_each(|(high, low)| *high = *low);
    slices
}

/// A test that fails on a cell does not mark it: whether a path gets there to meet the error is for `run` to say.
fn spot(puzzle: &Puzzle, cell: &[i64], env: &mut Env) -> Spot {
    env.here[..cell.len()].copy_from_slice(cell);
    let mut holds = |rule: &Rule| env.holds(&rule.condition).unwrap_or(false);
    let waypoints = puzzle.waypoints.iter().filter_map(|waypoints| match waypoints {
        Waypoints::Unordered(rule) => holds(rule).then_some(Waypoint { mandatory: true, number: None }),
        Waypoints::Ordered { cells, mandatory, .. } => {
            cells.place(cell).map(|place| Waypoint { mandatory: *mandatory, number: Some(place + 1) })
        }
    });
    let waypoint = waypoints.min_by_key(|waypoint| waypoint.number.is_none());
    let start = puzzle.starts.iter().any(|start| holds(&start.cells));
    Spot {
        waypoint,
        start,
        end: (start || puzzle.rules.closed.is_none()) && puzzle.ends.iter().any(&mut holds),
        blocked: puzzle.blocks.iter().any(&mut holds),
        stop: puzzle.stops.iter().any(&mut holds),
        cell: cell.to_vec(),
        count: None,
        walls: [false; 2],
    }
}
