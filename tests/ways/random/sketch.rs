//! A random spec in the making: its grid, its moves so far, and the expansion of phrases.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::draft::{Draft, mentions, split_outside_brackets};
use super::phrases::{DECLARATIONS, phrase};

pub struct Sketch {
    pub rng: Pcg64,
    pub statements: Vec<String>,
    pub names: Vec<&'static str>,
    /// The corners of the grid, or of the part of an open grid where things are placed.
    pub low: Vec<i64>,
    pub high: Vec<i64>,
    pub is_open: bool,
    /// Whether a layer's lines run along the first axis.
    pub first_axis_sideways: bool,
    /// Offsets that the walker has, for rules to mention.
    pub offsets: Vec<Vec<i64>>,
    /// The clause that keeps a further move from making loops.
    pub guard: String,
    /// Whether coordinates may be too large to multiply.
    pub may_lie_far: bool,
    /// One map cell in so many is a wall.
    pub wall_rarity: i64,
}

impl Sketch {
    pub fn new(seed: u64) -> Self {
        let (statements, names, low, high, offsets, guard) = Default::default();
        let rng = Pcg64::seed_from_u64(seed);
        Self {
            rng,
            statements,
            names,
            low,
            high,
            offsets,
            guard,
            is_open: false,
            may_lie_far: false,
            first_axis_sideways: false,
            wall_rarity: 8,
        }
    }

    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        self.rng.random_range(low..=high)
    }

    pub fn chance(&mut self, percent: i64) -> bool {
        self.between(1, 100) <= percent
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items.choose(&mut self.rng).unwrap().clone()
    }

    /// Adds the statements, a line each, of one alternative of the template.
    pub fn say(&mut self, template: &str) {
        let text = self.expand(template);
        self.statements.extend(text.lines().filter(|line| !line.is_empty()).map(str::to_owned));
    }

    pub fn maybe(&mut self, percent: i64, template: &str) {
        if self.chance(percent) {
            self.say(template);
        }
    }

    pub fn mentions(&self, name: &str) -> bool {
        mentions(&self.statements, name)
    }

    /// Takes one of the alternatives between `|`, and replaces each pair of braces in it: `{2..5}` by a number,
    /// `{name}` by that phrase, and anything else by its own expansion.
    pub fn expand(&mut self, template: &str) -> String {
        let mut rest = self.pick(&split_outside_brackets(template, '|'));
        let mut text = String::new();
        while let Some((before, after)) = rest.split_once('{') {
            let inner = split_outside_brackets(after, '}')[0];
            text = text + before + &self.replacement(inner);
            rest = &after[inner.len() + 1..];
        }
        text + rest
    }

    fn replacement(&mut self, inner: &str) -> String {
        if let Some((Ok(low), Ok(high))) = inner.split_once("..").map(|(low, high)| (low.parse(), high.parse())) {
            return self.between(low, high).to_string();
        }
        let axis = self.rng.random_range(0..self.names.len().max(1));
        match inner {
            "axis" => self.names[axis].to_owned(),
            "part" if self.names.len() == 1 => "step".to_owned(),
            "part" => format!("step[{}]", axis + 1),
            "cell" => tuple(&self.cell()),
            "chain" => self.chain(),
            "box" => self.small_box(),
            "edge" => self.edge(axis),
            "barrier" => self.barrier(axis),
            "guard" => self.guard.clone(),
            "offset" => {
                let offset = self.pick(&self.offsets.clone());
                self.spell(&offset)
            }
            _ => self.expand(phrase(inner).unwrap_or(inner)),
        }
    }

    pub fn cell(&mut self) -> Vec<i64> {
        (0..self.names.len()).map(|axis| self.between(self.low[axis], self.high[axis])).collect()
    }

    /// Cells that mostly rise along every axis, so that one path can visit them all.
    fn chain(&mut self) -> String {
        let count = self.between(1, 4);
        let mut cells: Vec<Vec<i64>> = (0..count).map(|_| self.cell()).collect();
        for axis in 0..self.names.len() {
            let mut along: Vec<i64> = cells.iter().map(|cell| cell[axis]).collect();
            along.sort_unstable();
            if self.offsets.iter().map(|offset| offset[axis]).sum::<i64>() < 0 {
                along.reverse();
            }
            cells.iter_mut().zip(along).for_each(|(cell, value)| cell[axis] = value);
        }
        if self.chance(25) {
            cells.shuffle(&mut self.rng);
        }
        cells.iter().map(|cell| tuple(cell)).collect::<Vec<_>>().join(", ")
    }

    fn small_box(&mut self) -> String {
        let corner = self.cell();
        let far = |axis: usize| {
            self.high[axis].min(corner[axis] + self.between(0, (self.high[axis] - self.low[axis] + 1) / 2))
        };
        let far: Vec<i64> = (0..corner.len()).map(far).collect();
        format!("box({}, {})", tuple(&corner), tuple(&far))
    }

    fn edge(&mut self, axis: usize) -> String {
        let from = self.cell();
        let mut to = from.clone();
        to[axis] += if from[axis] < self.high[axis] { 1 } else { -1 };
        if to[axis] < self.low[axis] { tuple(&from) } else { format!("edge({}, {})", tuple(&from), tuple(&to)) }
    }

    /// A straight line that most often leaves both corners on its open side.
    fn barrier(&mut self, axis: usize) -> String {
        let other = (axis + 1) % self.names.len();
        let (p, q) = (self.names[axis], self.names[other]);
        let lead = (self.low[axis] - self.low[other]).max(self.high[axis] - self.high[other]);
        let (k, sum) = (lead + self.pick(&[0, 0, 1, 1, 2, 3, 7, -1]), self.high[axis] + self.high[other]);
        self.expand(&format!(
            "{p} <= {q} + {k}|{p} - {q} < {k} + 1|{q} >= {p} - {k}|{p} - {q} != {k} + 1|abs({p} - {q}) <= {k} + {{0..2}}\
             |{p} <= 2 * {q} + {k}|{p} + {q} <= {sum} - {{0..1}}|-{{1..4}} <= {p} - {q} <= {k}"
        ))
    }

    /// An offset by its name, where the grid has the usual directions.
    pub fn spell(&mut self, offset: &[i64]) -> String {
        let named = !self.mentions("going") && self.chance(70);
        let name = match (&self.names[..], offset) {
            ([_], [1]) | (["row", "col"], [0, 1]) | (["x", "y"], [1, 0]) if named => "right",
            ([_], [-1]) | (["row", "col"], [0, -1]) | (["x", "y"], [-1, 0]) if named => "left",
            (["row", "col"], [1, 0]) | (["x", "y"], [0, -1]) if named => "down",
            (["row", "col"], [-1, 0]) | (["x", "y"], [0, 1]) if named => "up",
            _ => return tuple(offset),
        };
        name.to_owned()
    }

    /// Declares what was mentioned, and adds a modulus so many times in a hundred.
    pub fn finish(mut self, modular: i64) -> Draft {
        let mut undeclared = DECLARATIONS.to_vec();
        while let Some(place) = undeclared.iter().position(|(name, _)| self.mentions(name)) {
            self.say(undeclared.remove(place).1);
        }

        let has_fractions = self.statements.iter().any(|line| line.contains(" / ") || line.contains(" 0."));
        self.maybe(modular, if has_fractions { "mod {odd_modulus}" } else { "mod {modulus}" });

        let mentioned: Vec<&str> = ["a", "b", "v", "m"].into_iter().filter(|name| self.mentions(name)).collect();
        for name in mentioned {
            self.declare_layer(name);
        }
        self.draft()
    }

    /// The statements as they stand, with nothing declared for them.
    pub fn draft(self) -> Draft {
        Draft { statements: self.statements, input: String::new() }
    }

    /// A grid, and on it a layer `a` of values from 0 to `most`.
    pub fn numbered_grid(&mut self, rows: i64, columns: i64, most: i64) {
        self.plain_grid(rows, columns);
        let mut line = |_| (0..columns).map(|_| self.between(0, most).to_string()).collect::<Vec<_>>().join(" ");
        let lines: Vec<String> = (0..rows).map(&mut line).collect();
        self.statements.push(format!("layer a \"\"\"\n{}\n\"\"\"", lines.join("\n")));
    }

    /// `a` holds 0 to 3, `b` -3 to 3, `v` values around the width of a machine word, and `m` is a map.
    /// Where no layer can be drawn, a formula stands in.
    fn declare_layer(&mut self, name: &str) {
        let sides: Vec<i64> = self.low.iter().zip(&self.high).map(|(low, high)| high - low + 1).collect();
        if self.is_open || sides.len() > 2 || sides.iter().any(|&side| side > 2000) || self.chance(8) {
            let noise = "({axis} * {1..5} + {axis} % 5 * ({axis} % 7) + {0..6})";
            return self.say(&match name {
                "a" => format!("let a = {noise} % 4"),
                "v" => format!("let v = {noise} % 9 * {{32|8192|536870912}}"),
                "b" => format!("let b = {noise} % 7 - 3"),
                _ => format!("let m = if {noise} % 11 == 3 then '#' else if {noise} % 4 == 1 then 'o' else '.'"),
            });
        }

        let (first, second) = (sides[0], sides.get(1).copied().unwrap_or(1));
        let (lines, columns) = if self.first_axis_sideways { (second, first) } else { (first, second) };
        let wide = 1_i64 << self.pick(&[7, 8, 15, 16, 31, 32, 40]);
        let extreme = self.pick(&[wide - 1, wide, -wide, -wide - 1, -1]);

        let mut text = format!("{} {name} \"\"\"\n", if name == "m" { "map" } else { "layer" });
        for _ in 0..lines {
            for _ in 0..columns {
                text += &match name {
                    "a" => format!(" {}", self.between(0, 3)),
                    "b" => format!(" {}", self.between(-3, 3)),
                    "v" => format!(" {}", self.pick(&[0, 1, wide / 2, wide / 2 - 1, wide - 1, wide - 1, extreme])),
                    _ if self.between(1, self.wall_rarity) == 1 => "#".to_owned(),
                    _ => self.pick(&[".", ".", ".", "o"]).to_owned(),
                };
            }
            text += "\n";
        }
        self.statements.push(text + "\"\"\"");
    }
}

pub fn tuple(parts: &[i64]) -> String {
    let text = parts.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
    if parts.len() == 1 { text } else { format!("({text})") }
}
