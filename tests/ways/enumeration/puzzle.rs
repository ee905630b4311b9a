//! The statements of a spec, sorted by kind.

use rustc_hash::FxHashMap;

use super::expression::{Expr, open_range};
use super::grid::{Axis, Grid};
use super::tokens::Tokens;
use super::value::{Cell, Value};

/// A comment that tells enumeration where to stop, when only a `require` or the ends bound the paths.
pub const HORIZON: &str = "# The most moves in a path that counts:";

pub enum Meaning {
    Let(Expr),
    Axis(usize),
    Track(usize),
    Layer(Vec<Vec<Value>>),
}

pub struct Move {
    pub slide: bool,
    pub offsets: Vec<Expr>,
    pub variables: Vec<(String, Expr)>,
    pub condition: Option<Expr>,
    pub weight: Option<Expr>,
    pub sets: Vec<(String, Expr)>,
}

pub struct Track {
    pub name: String,
    pub first: Expr,
    pub then: Option<Expr>,
}

pub struct Waypoints {
    pub items: Vec<Expr>,
    pub mandatory: bool,
    pub ordered: bool,
}

pub struct Print {
    pub items: Vec<Expr>,
    pub by: Option<Expr>,
    pub over: Option<Expr>,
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
    pub shortest: i64,
    pub longest: Option<i64>,
    pub horizon: Option<i64>,
    pub no_revisits: bool,
    pub no_retracing: bool,
    pub closed: bool,
    pub tracks: Vec<Track>,
    pub objective: Option<Expr>,
    pub maximize: bool,
    pub modulus: Option<i64>,
    pub prints: Vec<Print>,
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
            puzzle.prints.push(Print { items: vec![Expr::Name(result.into())], by: None, over: None });
        }
        puzzle
    }

    fn statement(&mut self, tokens: &mut Tokens) {
        let list = |tokens: &mut Tokens| tokens.separated(Expr::parse);
        let clause = |tokens: &mut Tokens, word| tokens.eat(word).then(|| Expr::parse(tokens));
        match tokens.take() {
            "let" | "param" => {
                let (name, expr) = binding(tokens, "=");
                self.names.insert(name, Meaning::Let(expr));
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
                let bindings = |tokens: &mut Tokens, word, link| {
                    if tokens.eat(word) { tokens.separated(|tokens| binding(tokens, link)) } else { Vec::new() }
                };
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
            "closed" => self.closed = true,
            "track" => {
                let (name, first) = binding(tokens, "=");
                self.names.insert(name.clone(), Meaning::Track(self.tracks.len()));
                self.tracks.push(Track { name, first, then: clause(tokens, "then") });
            }
            word @ ("minimize" | "maximize") => {
                (self.objective, self.maximize) = (Some(Expr::parse(tokens)), word == "maximize");
            }
            "mod" => self.modulus = Some(self.constant(&Expr::parse(tokens)).integer()),
            "print" => {
                self.prints.push(Print { items: list(tokens), by: clause(tokens, "by"), over: clause(tokens, "over") });
            }
            word => panic!("no statement {word}"),
        }
    }

    fn range(&self, tokens: &mut Tokens) -> (Option<i64>, Option<i64>) {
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

fn binding(tokens: &mut Tokens, link: &str) -> (String, Expr) {
    let name = tokens.take().to_owned();
    tokens.expect(link);
    (name, Expr::parse(tokens))
}

fn layer_row(kind: &str, row: &str) -> Vec<Value> {
    match kind {
        "map" => row.chars().map(Value::Character).collect(),
        _ => row.split_whitespace().map(|word| Value::Integer(word.parse().unwrap())).collect(),
    }
}
