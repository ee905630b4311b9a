//! The statements of a spec, sorted by kind.

use rustc_hash::FxHashMap;

use super::expression::{Bindings, Expr, bindings, clause, open_range};
use super::grid::{Axis, Grid};
use super::tokens::Tokens;
use super::value::{Cell, Value};

/// A comment that tells enumeration where to stop, when only a `require` or the ends bound the paths.
pub const HORIZON: &str = "# The most moves in a path that counts:";

pub enum Meaning {
    /// A `let`, which is a function if it has parameters.
    Let(Vec<String>, Expr),
    Axis(usize),
    Track(usize),
    Layer(Vec<Vec<Value>>),
}

pub struct Move {
    pub slide: bool,
    pub offsets: Vec<Expr>,
    pub variables: Bindings,
    pub condition: Option<Expr>,
    pub weight: Option<Expr>,
    pub sets: Bindings,
}

pub struct Track {
    pub name: String,
    /// The list of the values that it may begin with.
    pub firsts: Expr,
    pub then: Option<Expr>,
}

pub struct Waypoints {
    pub items: Vec<Expr>,
    pub mandatory: bool,
    pub ordered: bool,
}

#[derive(Default)]
pub struct Print {
    pub items: Vec<Expr>,
    pub by: Option<Expr>,
    pub over: Option<Expr>,
    pub variables: Bindings,
    pub condition: Option<Expr>,
}

#[derive(Default)]
pub struct Puzzle {
    pub grid: Grid,
    pub names: FxHashMap<String, Meaning>,
    pub starts: Vec<(Vec<Expr>, Option<Expr>)>,
    pub ends: Vec<Expr>,
    pub blocks: Vec<Expr>,
    pub stops: Vec<Expr>,
    pub waypoints: Vec<Waypoints>,
    pub moves: Vec<Move>,
    pub forbids: Vec<Expr>,
    pub keeps: Vec<Expr>,
    pub requires: Vec<Expr>,
    pub avoids: Vec<Vec<Cell>>,
    pub shortest: i128,
    pub longest: Option<i128>,
    pub horizon: Option<i128>,
    pub no_revisits: bool,
    pub no_retracing: bool,
    pub closed: bool,
    pub tracks: Vec<Track>,
    pub objective: Option<Expr>,
    pub maximize: bool,
    pub modulus: Option<i128>,
    pub prints: Vec<Print>,
    /// The start and the end of each.
    pub walkers: Option<Vec<(Cell, Cell)>>,
    pub no_meetings: bool,
    /// What the prints read on a path's last cell, after the word that reads it: `by`, `total`, `first` or `distinct`.
    pub observed: Vec<(String, Expr)>,
    /// Whether a value outside a `print` has passed 64 bits.
    pub overflows: std::cell::Cell<bool>,
}

impl Puzzle {
    pub fn parse(text: &str) -> Self {
        let mut puzzle = Self::default();
        let mut statements = Vec::new();
        let mut lines = text.lines().map(str::trim);
        while let Some(line) = lines.next() {
            if let Some(moves) = line.strip_prefix(HORIZON) {
                puzzle.horizon = Some(moves.trim().parse().unwrap());
            } else if let Some(head) = line.strip_suffix(r#" """"#) {
                let (kind, name) = head.split_once(' ').unwrap();
                let rows = lines.by_ref().take_while(|&row| row != r#"""""#).map(|row| layer_row(kind, row));
                puzzle.names.insert(name.to_owned(), Meaning::Layer(rows.collect()));
            } else if !line.is_empty() && !line.starts_with('#') {
                statements.push(Tokens::new(line));
            }
        }
        // Constants are evaluated as they are met, so what they need comes first.
        statements.sort_by_key(|tokens| match tokens.peek() {
            "let" | "param" => 0,
            "grid" => 1,
            _ => 2,
        });
        for mut tokens in statements {
            puzzle.statement(&mut tokens);
            tokens.expect("");
        }
        if puzzle.prints.is_empty() {
            let result = if puzzle.objective.is_some() { "best" } else { "count" };
            puzzle.prints.push(Print { items: vec![Expr::Name(result.into())], ..Print::default() });
        }

        let within = puzzle.parts_of(puzzle.printed()).into_iter().filter_map(|part| match part.head() {
            "total" | "first" | "distinct" => Some((part.head(), part.operands()[0])),
            "by" => Some(("by", part.operands()[1])),
            _ => None,
        });
        let keys = puzzle.prints.iter().flat_map(|print| &print.by).map(|key| ("by", key));
        puzzle.observed = keys.chain(within).map(|(reader, expr)| (reader.to_owned(), expr.clone())).collect();
        puzzle
    }

    /// The place of an expression among those observed.
    pub fn place_of(&self, expr: &Expr) -> usize {
        self.observed.iter().position(|(_, observed)| observed == expr).unwrap()
    }

    /// Whether some `print` uses this result.
    pub fn prints_any(&self, result: &str) -> bool {
        self.parts_of(self.printed()).iter().any(|part| part.head() == result)
    }

    fn printed(&self) -> impl Iterator<Item = &Expr> {
        self.prints.iter().flat_map(|print| {
            print.items.iter().chain(&print.condition).chain(print.variables.iter().map(|(_, list)| list))
        })
    }

    /// Every expression that decides which paths there are and what they weigh, but for the tracks' own.
    pub fn rules(&self) -> impl Iterator<Item = &Expr> {
        let moves = self.moves.iter().flat_map(|m| {
            m.offsets.iter().chain(&m.condition).chain(&m.weight).chain(m.variables.iter().map(|(_, list)| list))
        });
        moves.chain(&self.forbids).chain(&self.keeps).chain(&self.requires)
    }

    /// The expression of the `let` that this names or calls.
    pub fn definition(&self, expr: &Expr) -> Option<&Expr> {
        if let Some(Meaning::Let(_, body)) = self.names.get(expr.head()) { Some(body) } else { None }
    }

    /// These expressions and all within them, through every `let`.
    pub fn parts_of<'a>(&'a self, exprs: impl Iterator<Item = &'a Expr>) -> Vec<&'a Expr> {
        let (mut open, mut parts): (Vec<_>, _) = (exprs.collect(), Vec::new());
        while let Some(expr) = open.pop() {
            open.extend(expr.operands().into_iter().chain(self.definition(expr)));
            parts.push(expr);
        }
        parts
    }

    /// Gives the value back, after a note if the product could not hold it.
    pub fn noting_overflow(&self, value: Value) -> Value {
        self.overflows.set(self.overflows.get() || !value.fits_64_bits());
        value
    }

    fn statement(&mut self, tokens: &mut Tokens) {
        let list = |tokens: &mut Tokens| tokens.separated(Expr::parse);
        match tokens.take() {
            "let" | "param" => {
                let name = tokens.take().to_owned();
                let parameters = if tokens.eat("(") { tokens.separated(|tokens| tokens.take().into()) } else { vec![] };
                tokens.eat(")");
                self.names.insert(name, Meaning::Let(parameters, clause(tokens, "=").unwrap()));
            }
            "grid" => {
                self.grid = Grid::new(self.axes(tokens));
                let axes = self.grid.axes.iter().enumerate();
                self.names.extend(axes.map(|(index, axis)| (axis.name.clone(), Meaning::Axis(index))));
            }
            "start" => self.starts.push((list(tokens), clause(tokens, "weight"))),
            "end" => self.ends.extend(list(tokens)),
            "block" => self.blocks.extend(list(tokens)),
            "stop" => self.stops.extend(list(tokens)),
            word @ ("must" | "may") => {
                tokens.expect("visit");
                let (items, ordered) = (list(tokens), tokens.eat("in") && tokens.eat("order"));
                self.waypoints.push(Waypoints { items, mandatory: word == "must", ordered });
            }
            word @ ("moves" | "slide") => {
                self.moves.push(Move {
                    slide: word == "slide",
                    offsets: list(tokens),
                    variables: bindings(tokens, "for", "in"),
                    condition: clause(tokens, "if"),
                    weight: clause(tokens, "weight"),
                    sets: bindings(tokens, "set", "="),
                });
            }
            "forbid" => self.forbids.push(Expr::parse(tokens)),
            "keep" => self.keeps.push(Expr::parse(tokens)),
            "require" => self.requires.push(Expr::parse(tokens)),
            "length" => {
                let (low, high) = self.range(tokens);
                self.shortest = self.shortest.max(low.unwrap_or(0));
                self.longest = self.longest.into_iter().chain(high).min();
            }
            "avoid" => self.avoids.push(list(tokens).iter().map(|offset| self.constant(offset).parts()).collect()),
            "no" if tokens.eat("revisits") => self.no_revisits = true,
            "no" if tokens.eat("retracing") => self.no_retracing = true,
            "no" if tokens.eat("meetings") => self.no_meetings = true,
            "walkers" => {
                let [from, to] = ["from", "to"].map(|word| {
                    tokens.expect(word);
                    self.constant(&Expr::Apply("list".into(), list(tokens))).flatten()
                });
                self.walkers.get_or_insert_default().extend(from.iter().zip(&to).map(|(a, b)| (a.parts(), b.parts())));
            }
            "closed" => self.closed = true,
            "track" => {
                let name = tokens.take().to_owned();
                let only = clause(tokens, "=").map(|first| Expr::Apply("list".into(), vec![first]));
                let firsts = only.or_else(|| clause(tokens, "in")).unwrap();
                self.names.insert(name.clone(), Meaning::Track(self.tracks.len()));
                self.tracks.push(Track { name, firsts, then: clause(tokens, "then") });
            }
            word @ ("minimize" | "maximize") => {
                (self.objective, self.maximize) = (Some(Expr::parse(tokens)), word == "maximize");
            }
            "mod" => {
                // A modulus is worked out exactly, so nothing in it overflows.
                let before = self.overflows.get();
                self.modulus = Some(self.constant(&Expr::parse(tokens)).integer());
                self.overflows.set(before);
            }
            "print" => {
                self.prints.push(Print {
                    items: list(tokens),
                    by: clause(tokens, "by"),
                    over: clause(tokens, "over"),
                    variables: bindings(tokens, "for", "in"),
                    condition: clause(tokens, "if"),
                });
            }
            word => panic!("no statement {word}"),
        }
    }

    fn range(&self, tokens: &mut Tokens) -> (Option<i128>, Option<i128>) {
        let (low, high) = open_range(tokens);
        (low.map(|end| self.constant(&end).integer()), high.map(|end| self.constant(&end).integer()))
    }

    fn axes(&self, tokens: &mut Tokens) -> Vec<Axis> {
        if tokens.rest().contains(" by ") {
            let sized = |(name, after): (&str, &str)| {
                let (_, high) = self.range(tokens);
                tokens.expect(after);
                Axis { name: name.into(), low: Some(1), high, ..Axis::default() }
            };
            return [("row", "by"), ("col", "")].map(sized).into();
        }
        tokens.separated(|tokens| {
            let name = tokens.take().to_owned();
            tokens.expect("in");
            let (low, high) = self.range(tokens);
            let going = if tokens.eat("going") { tokens.take() } else { "" }.to_owned();
            Axis { name, low, high, going, wrapping: tokens.eat("wrapping") }
        })
    }
}

fn layer_row(kind: &str, row: &str) -> Vec<Value> {
    match kind {
        "map" => row.chars().map(Value::Character).collect(),
        _ => row.split_whitespace().map(|word| Value::Integer(word.parse().unwrap())).collect(),
    }
}
