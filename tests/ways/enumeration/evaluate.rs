//! The value of an expression. Every path fact is worked out afresh from the whole path.

use std::collections::BTreeSet;

use super::expression::Expr;
use super::puzzle::{Meaning, Puzzle};
use super::value::{self, Cell, Fault, INDEX, Value};

/// A cell that the walker stands on.
#[derive(Clone)]
pub struct Stand {
    pub cell: Cell,
    /// The offset that led here; zero on the start.
    pub step: Cell,
    pub tracks: Vec<Result<Value, Fault>>,
}

/// All that an expression can see.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub puzzle: &'a Puzzle,
    pub here: &'a [i64],
    pub path: &'a [Stand],
    pub step: &'a [i64],
    pub next: &'a [i64],
    pub variables: &'a [(&'a str, Value)],
}

impl Puzzle {
    pub fn on_cell<'a>(&'a self, here: &'a [i64]) -> Scope<'a> {
        Scope { puzzle: self, here, path: &[], step: &[], next: &[], variables: &[] }
    }

    pub fn after<'a>(&'a self, path: &'a [Stand]) -> Scope<'a> {
        Scope { path, ..self.on_cell(&path[path.len() - 1].cell) }
    }

    pub fn constant(&self, expr: &Expr) -> Value {
        self.on_cell(&[]).value(expr).unwrap()
    }

    pub fn is_blocked(&self, cell: &[i64]) -> bool {
        self.lists(&self.blocks, cell)
    }

    /// Whether `CELLS` holds this cell.
    pub fn lists(&self, items: &[Expr], cell: &[i64]) -> bool {
        items.iter().any(|item| match item.applying("where") {
            Some(parts) => self.on_cell(cell).value(&parts[0]).unwrap().is_true(),
            None if is_anywhere(item) => !self.is_blocked(cell),
            None => self.constant(item).flatten().contains(&Value::of_cell(cell)),
        })
    }

    /// The cells of `CELLS`, each at its first place.
    pub fn listed(&self, items: &[Expr]) -> Vec<Cell> {
        let mut cells = Vec::new();
        for item in items {
            if item.applying("where").is_some() || is_anywhere(item) {
                let mut found = self.grid.cells();
                found.retain(|cell| self.lists(std::slice::from_ref(item), cell));
                if let Some([_, key]) = item.applying("where") {
                    found.sort_by_key(|cell| self.on_cell(cell).value(key).unwrap());
                }
                cells.extend(found);
            } else {
                cells.extend(self.constant(item).flatten().iter().map(Value::parts));
            }
        }
        let mut seen = BTreeSet::new();
        cells.retain(|cell| seen.insert(cell.clone()));
        cells
    }
}

fn is_anywhere(item: &Expr) -> bool {
    item.is_name("anywhere") || item.is_name("everywhere")
}

impl Scope<'_> {
    pub fn value(&self, expr: &Expr) -> Result<Value, Fault> {
        match expr {
            Expr::Constant(value) => Ok(value.clone()),
            Expr::Name(name) => self.named(name),
            Expr::Apply(name, operands) => self.applied(name, operands),
        }
    }

    pub fn holds(&self, expr: &Expr) -> Result<bool, Fault> {
        Ok(self.value(expr)?.is_true())
    }

    fn named(&self, name: &str) -> Result<Value, Fault> {
        if let Some((_, value)) = self.variables.iter().find(|(variable, _)| *variable == name) {
            return Ok(value.clone());
        }
        let (grid, path) = (&self.puzzle.grid, self.path);
        Ok(match self.puzzle.names.get(name) {
            Some(Meaning::Let(expr)) => self.value(expr)?,
            Some(Meaning::Axis(index)) => Value::Integer(self.here[*index]),
            Some(Meaning::Track(index)) => path[path.len() - 1].tracks[*index].clone()?,
            Some(Meaning::Layer(_)) if !grid.contains(self.here) => return Err(INDEX),
            Some(Meaning::Layer(rows)) => {
                let (line, column) = grid.drawn(self.here);
                rows[line][column].clone()
            }
            None => match name {
                "here" => Value::of_cell(self.here),
                "step" => Value::of_cell(self.step),
                "next" => Value::of_cell(self.next),
                "origin" => Value::of_cell(&path[0].cell),
                "last" => Value::of_cell(&path[path.len() - 1].step),
                "steps" => size(path.len() - 1),
                "turns" => size(path[1..].windows(2).filter(|w| heading(&w[0].step) != heading(&w[1].step)).count()),
                "stay" => Value::of_cell(&vec![0; grid.axes.len()]),
                "right" | "left" | "up" | "down" => Value::of_cell(&grid.direction(name)),
                _ => Value::List(grid.offsets(name).iter().map(|offset| Value::of_cell(offset)).collect()),
            },
        })
    }

    fn applied(&self, name: &str, operands: &[Expr]) -> Result<Value, Fault> {
        let (puzzle, path) = (self.puzzle, self.path);
        Ok(match (name, operands) {
            ("and", [a, b]) => Value::Truth(self.holds(a)? && self.holds(b)?),
            ("or", [a, b]) => Value::Truth(self.holds(a)? || self.holds(b)?),
            ("if", [condition, yes, no]) => self.value(if self.holds(condition)? { yes } else { no })?,
            ("item", [Expr::Name(layer), cell]) if self.depends_on_the_cell(layer) => {
                puzzle.on_cell(&self.value(cell)?.parts()).named(layer)?
            }
            ("inside", [cell]) => Value::Truth(puzzle.grid.contains(&self.value(cell)?.parts())),
            ("blocked", [cell]) => {
                let cell = self.value(cell)?.parts();
                Value::Truth(puzzle.grid.contains(&cell) && puzzle.is_blocked(&cell))
            }
            ("visited" | "path_distinct", _) => size(self.met(name, operands)?.len()),
            ("occurrences", _) => {
                let pattern: Vec<Cell> = operands.iter().map(|offset| puzzle.constant(offset).parts()).collect();
                size((1..=path.len()).filter(|&length| ends_with(&path[..length], &pattern)).count())
            }
            ("path_sum", [term]) => fold("+", Some(Value::Integer(0)), self.on_each_cell(term)?)?,
            ("path_min", [term]) => fold("min", None, self.on_each_cell(term)?)?,
            ("path_max", [term]) => fold("max", None, self.on_each_cell(term)?)?,
            ("move_sum", [term]) => {
                let on_move = |i: usize| Scope { step: &path[i].step, next: &path[i].cell, ..puzzle.after(&path[..i]) };
                let terms = (1..path.len()).map(|i| on_move(i).value(term)).collect::<Result<_, _>>()?;
                fold("+", Some(Value::Integer(0)), terms)?
            }
            _ => value::apply(name, &operands.iter().map(|e| self.value(e)).collect::<Result<Vec<_>, _>>()?)?,
        })
    }

    fn depends_on_the_cell(&self, name: &str) -> bool {
        matches!(self.puzzle.names.get(name), Some(Meaning::Layer(_) | Meaning::Axis(_) | Meaning::Let(_)))
    }

    fn on_each_cell(&self, term: &Expr) -> Result<Vec<Value>, Fault> {
        (1..=self.path.len()).map(|length| self.puzzle.after(&self.path[..length]).value(term)).collect()
    }

    /// What `visited` or `path_distinct` has met so far.
    pub fn met(&self, fact: &str, operands: &[Expr]) -> Result<BTreeSet<Value>, Fault> {
        if fact == "path_distinct" {
            return Ok(self.on_each_cell(&operands[0])?.into_iter().collect());
        }
        let cells = self.path.iter().map(|stand| &stand.cell);
        Ok(cells.filter(|cell| self.puzzle.lists(operands, cell)).map(|cell| Value::of_cell(cell)).collect())
    }
}

fn size(count: usize) -> Value {
    Value::Integer(count as i64)
}

fn fold(operator: &str, first: Option<Value>, terms: Vec<Value>) -> Result<Value, Fault> {
    let first = first.unwrap_or_else(|| terms[0].clone());
    terms.into_iter().try_fold(first, |so_far, term| value::apply(operator, &[so_far, term]))
}

fn heading(offset: &[i64]) -> Cell {
    let divisor = offset.iter().fold(0, |divisor, &d| value::gcd(divisor, d.into())).max(1);
    offset.iter().map(|d| d / divisor as i64).collect()
}

/// Whether the latest moves of a path are these offsets.
pub fn ends_with(path: &[Stand], pattern: &[Cell]) -> bool {
    path.len() > pattern.len() && path[path.len() - pattern.len()..].iter().map(|stand| &stand.step).eq(pattern)
}
