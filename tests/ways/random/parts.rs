//! The parts that families share: grids, moves and questions.

use super::sketch::{Sketch, tuple};

impl Sketch {
    /// Sides for a grid of one to four axes, with few enough paths to enumerate.
    pub fn small_sides(&mut self) -> Vec<i64> {
        let (axes, least, most) =
            self.pick(&[(1, 1, 9), (2, 1, 5), (2, 2, 5), (2, 3, 5), (2, 3, 4), (2, 3, 6), (3, 2, 3)]);
        let (axes, most) = if axes == 3 && self.chance(20) { (4, 2) } else { (axes, most) };
        (0..axes).map(|_| self.between(least, most)).collect()
    }

    /// The same, for moves that go every way.
    pub fn tiny_sides(&mut self) -> Vec<i64> {
        self.small_sides().iter().map(|&side| side.min(4)).collect()
    }

    /// Two sides at the edges of vector lanes and tiles, of about `area` cells at most.
    pub fn awkward_sides(&mut self, area: i64) -> Vec<i64> {
        const SIDES: [i64; 27] = [
            1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 130, 255, 256, 257, 258, 260, 513,
            1024, 1025,
        ];
        loop {
            let sides = vec![self.pick(&SIDES), self.pick(&SIDES)];
            if (area / 8..=area).contains(&(sides[0] * sides[1])) {
                return sides;
            }
        }
    }

    /// A bounded grid; each axis wraps so many times in a hundred.
    pub fn grid(&mut self, sides: &[i64], wrapping: i64) {
        self.names = match sides.len() {
            2 if self.chance(60) => vec!["row", "col"],
            axes => ["x", "y", "z", "w"][..axes].to_vec(),
        };
        let plain = self.names[0] == "row" && self.chance(65);
        self.low = sides.iter().map(|_| if plain { 1 } else { self.pick(&[0, 0, 1, 1, -2, 5]) }).collect();
        if self.may_lie_far && !plain && self.chance(30) {
            let shift = self.pick(&[(1 << 31) - 3, -(1 << 31) - 3, (1 << 32) - 3, 1_000_000_000_000]);
            self.low.iter_mut().for_each(|low| *low += shift);
        }
        self.high = self.low.iter().zip(sides).map(|(low, side)| low + side - 1).collect();
        self.first_axis_sideways = self.names[0] == "x";
        let wraps: Vec<bool> = sides.iter().map(|_| self.chance(wrapping)).collect();
        if plain && !wraps.contains(&true) {
            return self.say(&format!("grid {} by {}", sides[0], sides[1]));
        }
        let turned = (sides.len() == 2 && self.chance(30)).then(|| (self.between(0, 1) as usize, self.chance(50)));
        let axis = |axis: usize| {
            let going = match turned.filter(|&(which, _)| which == axis) {
                Some((_, sideways)) => {
                    self.first_axis_sideways = sideways == (axis == 0);
                    if sideways { " going {left|right}" } else { " going {up|down}" }
                }
                None => "",
            };
            let wrapping = if wraps[axis] { " wrapping" } else { "" };
            format!("{} in {}..{}{going}{wrapping}", self.names[axis], self.low[axis], self.high[axis])
        };
        let axes: Vec<String> = (0..sides.len()).map(axis).collect();
        self.say(&format!("grid {}", axes.join(", ")));
    }

    /// `grid ROWS by COLUMNS`, for a walker that goes right and down.
    pub fn plain_grid(&mut self, rows: i64, columns: i64) {
        self.say(&format!("grid {rows} by {columns}"));
        (self.names, self.low, self.high) = (vec!["row", "col"], vec![1, 1], vec![rows, columns]);
        self.offsets = self.units();
    }

    /// A grid with open axes, on which things are placed from 0 up to `sides`.
    pub fn open_grid(&mut self, sides: &[i64]) {
        self.names = ["x", "y", "z", "w"][..sides.len()].to_vec();
        (self.low, self.high) = (vec![0; sides.len()], sides.iter().map(|side| side - 1).collect());
        self.is_open = true;
        let axis = |(name, side)| format!("{name} in {{..|..|..|0..|0..|-1..|..{side}}}");
        let axes: Vec<String> = self.names.iter().zip(sides).map(axis).collect();
        self.say(&format!("grid {}", axes.join(", ")));
    }

    fn units(&self) -> Vec<Vec<i64>> {
        let axes = self.names.len();
        (0..axes).map(|axis| (0..axes).map(|other| i64::from(axis == other)).collect()).collect()
    }

    /// Chooses offsets that each raise the sum of the coordinates, so many times in a hundred more than the unit ones.
    pub fn rising_offsets(&mut self, unusual: i64) {
        self.offsets = self.units();
        while self.chance(unusual) && self.offsets.len() < 5 {
            let offset: Vec<i64> = (0..self.names.len()).map(|_| self.pick(&[0, 0, 1, 1, 1, 2, 2, 3, -1])).collect();
            if offset.iter().sum::<i64>() > 0 {
                if self.chance(20) {
                    self.offsets.remove(0);
                }
                self.offsets.push(offset);
            }
        }
    }

    /// Mirrors some axes of the offsets, and gives the corners between which they now lead.
    pub fn mirror(&mut self) -> (String, String) {
        let (mut from, mut to) = (self.low.clone(), self.high.clone());
        let any = self.chance(30);
        for axis in 0..from.len() {
            if any && self.chance(65) {
                std::mem::swap(&mut from[axis], &mut to[axis]);
                self.offsets.iter_mut().for_each(|offset| offset[axis] *= -1);
            }
        }
        (tuple(&from), tuple(&to))
    }

    /// A start and an end, which are other than these so many times in a hundred.
    pub fn terminals(&mut self, (from, to): (String, String), unusual: i64) {
        if self.chance(unusual) {
            let tests = if self.is_open { "" } else { "|start anywhere|start where {usual}|start {box}" };
            self.say(&format!(
                "start {{cell}}|start {from}, {{cells}}|start {from}, {{cells}} weight {{{{2|-1|a|b|1 / 2|a + 1}}}}{tests}"
            ));
        } else if self.is_open || from != tuple(&self.low) {
            self.say(&format!("start {from}"));
        }
        if self.chance(unusual) {
            self.say(&format!(
                "end anywhere|end anywhere|end {to}, {{cells}}|end {{cell}}|end {{box}}|end where {{usual}}"
            ));
        } else if self.is_open || to != tuple(&self.high) {
            self.say(&format!("end {to}"));
        }
    }

    pub fn corners(&self) -> (String, String) {
        (tuple(&self.low), tuple(&self.high))
    }

    pub fn spelled_offsets(&mut self) -> Vec<String> {
        self.offsets.clone().iter().map(|offset| self.spell(offset)).collect()
    }

    /// The chosen offsets as one statement or as one each, every statement made from the template at its `@`.
    pub fn say_offsets(&mut self, template: &str) {
        let offsets = self.spelled_offsets();
        for listed in if self.chance(60) { vec![offsets.join(", ")] } else { offsets } {
            self.say(&template.replace('@', &listed));
        }
    }

    /// Moves that can loop: a built-in list, or a few offsets in any direction.
    pub fn free_moves(&mut self, clauses: &str) {
        let flat = self.names.len() == 2;
        self.offsets = self.units();
        self.offsets.extend(self.units().iter().map(|unit| unit.iter().map(|d| -d).collect()));
        if self.chance(65) {
            let more =
                if flat { "|king|knight|diagonal, orthogonal|left, right, down|orthogonal, stay" } else { "|king" };
            return self.say(&format!("moves {{orthogonal|orthogonal|orthogonal|orthogonal{more}}}{clauses}"));
        }
        for _ in 0..self.between(1, 2) {
            let place = self.between(0, self.offsets.len() as i64 - 1) as usize;
            self.offsets[place] = (0..self.names.len()).map(|_| self.pick(&[0, 0, 1, 1, -1, -1, 2, -2])).collect();
        }
        self.say_offsets(&format!("moves @{clauses}"));
    }

    /// A grid with few paths: the moves rise, or a `length` or a rule against returning bounds them.
    pub fn bounded_walk(&mut self) {
        let sides = self.tiny_sides();
        if self.chance(60) {
            self.grid(&sides, 0);
            self.rising_offsets(35);
            self.say_offsets("moves @{clauses}");
            self.maybe(10, "{jump}");
        } else {
            self.grid(&sides, 15);
            self.free_moves("{clauses}");
            self.say("length {2..4}|length {0..2}..{3..4}|length ..4|no revisits|no retracing\nlength ..5");
        }
        self.terminals(self.corners(), 30);
        self.several(1, "{place}");
    }

    /// A small grid on which only the moves of the template can loop. Each axis wraps so many times in a hundred.
    pub fn rising_but_for(&mut self, template: &str, wrapping: i64) {
        let sides = self.tiny_sides();
        self.grid(&sides, wrapping);
        self.rising_offsets(30);
        self.say_offsets("moves @{clauses}");
        self.say(template);
        self.terminals(self.corners(), 25);
    }

    /// A small grid whose moves loop without bound.
    pub fn maze(&mut self, clauses: &str) {
        let sides = self.pick(&[&[2, 3][..], &[3, 2], &[2, 2], &[1, 3], &[4], &[5], &[6]]);
        self.grid(sides, 12);
        self.free_moves(clauses);
        self.terminals(self.corners(), 35);
        self.several(1, "{place}");
    }

    /// Up to `most` statements from the template.
    pub fn several(&mut self, most: i64, template: &str) {
        for _ in 0..self.between(0, most) {
            self.say(template);
        }
    }

    /// Any question; it has an objective so many times in a hundred.
    pub fn question(&mut self, ranked: i64) {
        let print = if self.chance(ranked) {
            self.say("{minimize|maximize} {rank}");
            "print {ranked}"
        } else {
            "print {counted}"
        };
        self.maybe(85, print);
        self.maybe(10, print);
    }
}
