//! Shapes of walls that noise hardly ever makes: they force a long path, or leave none.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

/// Which cells of a table are walls, row by row. `style` picks the kind of pattern, which holds at any size.
pub(super) fn walls(rows: usize, columns: usize, large: bool, style: &mut Pcg64Mcg, rng: &mut Pcg64Mcg) -> Vec<bool> {
    let is_turned = style.random_ratio(1, 2);
    let (height, width) = if is_turned { (columns, rows) } else { (rows, columns) };
    let mut plot = Plot { width, height, walls: vec![false; rows * columns] };

    match style.random_range(0..8) {
        0..=2 => plot.scatter(style.random_range(1..=if large { 4 } else { 7 }), rng),
        3 => plot.snake(style.random_ratio(1, 2), rng),
        4 => plot.maze(rng),
        5 => {
            plot.scatter([4, 6, 8][style.random_range(0..3)], rng);
            plot.carve_a_staircase(rng);
        }
        _ => plot.stripes(style.random_range(0..2), style.random_range(1..=2), style.random_range(1..=4)),
    }

    let place = |at: usize| if is_turned { at % columns * width + at / columns } else { at };
    (0..rows * columns).map(|at| plot.walls[place(at)]).collect()
}

struct Plot {
    width: usize,
    height: usize,
    walls: Vec<bool>,
}

impl Plot {
    fn paint(&mut self, is_wall: &mut dyn FnMut(usize, usize) -> bool) {
        for (at, wall) in self.walls.iter_mut().enumerate() {
            *wall = is_wall(at / self.width, at % self.width);
        }
    }

    fn open(&mut self, row: usize, column: usize) {
        self.walls[row * self.width + column] = false;
    }

    fn scatter(&mut self, eighths: u32, rng: &mut Pcg64Mcg) {
        self.paint(&mut |_, _| rng.random_ratio(eighths, 8));
    }

    /// Every other row is a wall with one gap, which `winds` from end to end or lies anywhere.
    fn snake(&mut self, winds: bool, rng: &mut Pcg64Mcg) {
        let (width, height) = (self.width, self.height);
        self.paint(&mut |row, _| row % 2 == 1 && row + 1 < height);
        for row in (1..height).step_by(2) {
            self.open(row, if winds { (width - 1) * usize::from(row % 4 == 1) } else { rng.random_range(0..width) });
        }
    }

    /// Corridors without a loop: each room opens to the right or downward.
    fn maze(&mut self, rng: &mut Pcg64Mcg) {
        self.paint(&mut |row, column| row % 2 == 1 || column % 2 == 1);
        for row in (0..self.height).step_by(2) {
            for column in (0..self.width).step_by(2) {
                if let Some((row, column)) = self.step(row, column, 1, 1, rng) {
                    self.open(row, column);
                }
            }
        }
    }

    /// Opens one path from the first corner to the last.
    fn carve_a_staircase(&mut self, rng: &mut Pcg64Mcg) {
        let mut cell = Some((0, 0));
        while let Some((row, column)) = cell {
            self.open(row, column);
            cell = self.step(row, column, self.height - row, self.width - column, rng);
        }
    }

    /// The cell below or the cell to the right, with these odds, as far as the border leaves a choice.
    fn step(&self, row: usize, column: usize, down: usize, right: usize, rng: &mut Pcg64Mcg) -> Option<(usize, usize)> {
        let down = if row + 1 < self.height { down } else { 0 };
        let right = if column + 1 < self.width { right } else { 0 };
        (down + right > 0)
            .then(|| if rng.random_range(0..down + right) < down { (row + 1, column) } else { (row, column + 1) })
    }

    /// Unbroken walls, along the rows or with a `slope` of 1 along the diagonals.
    fn stripes(&mut self, slope: usize, thickness: usize, gap: usize) {
        self.paint(&mut |row, column| (row + slope * column) % (gap + thickness) >= gap);
    }
}
