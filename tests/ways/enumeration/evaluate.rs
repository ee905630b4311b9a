//! The value of an expression. Every path fact is worked out afresh from the whole path.

use std::collections::BTreeSet;

use dashu_ratio::RBig;

use super::expression::{Bindings, Expr};
use super::operations::{apply, gcd};
use super::puzzle::{Meaning, Puzzle};
use super::results::Group;
use super::value::{Cell, Fault, INDEX, Value};

/// A cell that the walker stands on.
#[derive(Clone)]
pub struct Stand {
    pub cell: Cell,
    /// The offset that led here; zero on the start.
    pub step: Cell,
    pub tracks: Vec<Result<Value, Fault>>,
    /// The weight of this start or move alone, and its place among the starts or the moves from the cell before.
    pub weight: RBig,
    pub place: usize,
}

/// All that an expression can see.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub puzzle: &'a Puzzle,
    pub here: &'a [i128],
    pub path: &'a [Stand],
    pub step: &'a [i128],
    pub next: &'a [i128],
    pub variables: &'a [(String, Value)],
    /// In a `print`, the paths whose results it reads.
    pub group: Option<&'a Group<'a>>,
}

impl Puzzle {
    pub fn on_cell<'a>(&'a self, here: &'a [i128]) -> Scope<'a> {
        Scope { puzzle: self, here, path: &[], step: &[], next: &[], variables: &[], group: None }
    }

    pub fn after<'a>(&'a self, path: &'a [Stand]) -> Scope<'a> {
        Scope { path, ..self.on_cell(&path[path.len() - 1].cell) }
    }

    pub fn constant(&self, expr: &Expr) -> Value {
        self.on_cell(&[]).value(expr).unwrap()
    }

    pub fn is_blocked(&self, cell: &[i128]) -> bool {
        self.lists(&self.blocks, cell)
    }

    /// Whether `CELLS` holds this cell.
    pub fn lists(&self, items: &[Expr], cell: &[i128]) -> bool {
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
            Expr::Apply(name, operands) if self.group.is_some() => self.applied(name, operands),
            Expr::Apply(name, operands) => Ok(self.puzzle.noting_overflow(self.applied(name, operands)?)),
            Expr::Each(variables, body) => {
                listing(self.each_value(variables)?.iter().map(|variables| Scope { variables, ..*self }), body)
            }
        }
    }

    pub fn values(&self, exprs: &[Expr]) -> Result<Vec<Value>, Fault> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// Its variables with each choice of values for further ones, of which the last changes fastest.
    pub fn each_value(&self, variables: &Bindings) -> Result<Vec<Vec<(String, Value)>>, Fault> {
        let mut choices = vec![self.variables.to_vec()];
        for (name, list) in variables {
            let mut longer = Vec::new();
            for chosen in &choices {
                let values = Scope { variables: chosen, ..*self }.value(list)?.elements();
                longer.extend(values.into_iter().map(|value| [chosen, &[(name.clone(), value)][..]].concat()));
            }
            choices = longer;
        }
        Ok(choices)
    }

    pub fn holds(&self, expr: &Expr) -> Result<bool, Fault> {
        Ok(self.value(expr)?.is_true())
    }

    fn named(&self, name: &str) -> Result<Value, Fault> {
        if let Some((_, value)) = self.variables.iter().rfind(|(variable, _)| variable == name) {
            return Ok(value.clone());
        }
        let (grid, path) = (&self.puzzle.grid, self.path);
        Ok(match self.puzzle.names.get(name) {
            Some(Meaning::Let(_, expr)) => Scope { variables: &[], ..*self }.value(expr)?,
            Some(Meaning::Axis(index)) => Value::of(self.here[*index]),
            Some(Meaning::Track(index)) => path[path.len() - 1].tracks[*index].clone()?,
            Some(Meaning::Layer(_)) if !grid.contains(self.here) => return Err(INDEX),
            Some(Meaning::Layer(rows)) => {
                let (line, column) = grid.drawn(self.here);
                rows[line][column].clone()
            }
            None if let Some(result) = self.group.and_then(|group| group.named(name)) => result?,
            None => match name {
                "here" => Value::of_cell(self.here),
                "step" => Value::of_cell(self.step),
                "next" => Value::of_cell(self.next),
                "origin" => Value::of_cell(&path[0].cell),
                "last" => Value::of_cell(&path[path.len() - 1].step),
                "steps" => Value::of(path.len() - 1),
                "turns" => {
                    Value::of(path[1..].windows(2).filter(|w| heading(&w[0].step) != heading(&w[1].step)).count())
                }
                "stay" => Value::of_cell(&vec![0; grid.axes.len()]),
                "right" | "left" | "up" | "down" => Value::of_cell(&grid.direction(name)),
                _ => Value::List(grid.offsets(name).iter().map(|offset| Value::of_cell(offset)).collect()),
            },
        })
    }

    fn applied(&self, name: &str, operands: &[Expr]) -> Result<Value, Fault> {
        let (puzzle, path) = (self.puzzle, self.path);
        Ok(match (name, operands) {
            _ if let Some(Meaning::Let(parameters, body)) = puzzle.names.get(name) => {
                let variables: Vec<_> = parameters.iter().cloned().zip(self.values(operands)?).collect();
                Scope { variables: &variables, ..*self }.value(body)?
            }
            _ if let Some(result) = self.group.and_then(|group| self.result(group, name, operands).transpose()) => {
                result?
            }
            ("and", [a, b]) => Value::Truth(self.holds(a)? && self.holds(b)?),
            ("or", [a, b]) => Value::Truth(self.holds(a)? || self.holds(b)?),
            ("if", [condition, yes, no]) => self.value(if self.holds(condition)? { yes } else { no })?,
            ("item", [Expr::Name(layer), cell]) if self.depends_on_the_cell(layer) && self.group.is_none() => {
                puzzle.on_cell(&self.value(cell)?.parts()).named(layer)?
            }
            ("inside", [cell]) => Value::Truth(puzzle.grid.contains(&self.value(cell)?.parts())),
            ("blocked", [cell]) => {
                let cell = self.value(cell)?.parts();
                Value::Truth(puzzle.grid.contains(&cell) && puzzle.is_blocked(&cell))
            }
            ("visited" | "path_distinct", _) => Value::of(self.met(name, operands)?.len()),
            ("occurrences", _) => {
                let pattern: Vec<Cell> = operands.iter().map(|offset| puzzle.constant(offset).parts()).collect();
                Value::of((1..=path.len()).filter(|&length| ends_with(&path[..length], &pattern)).count())
            }
            ("path_list", _) => listing(self.on_each_cell(), operands)?,
            ("move_list", _) => listing(self.on_each_move(), operands)?,
            ("path_min" | "path_max", _) => apply(&name[5..], &[listing(self.on_each_cell(), operands)?])?.counted(),
            ("path_sum", _) => self.sum(listing(self.on_each_cell(), operands)?)?,
            ("move_sum", _) => self.sum(listing(self.on_each_move(), operands)?)?,
            ("sum", [list]) if self.group.is_none() => self.sum(self.value(list)?)?,
            _ => apply(name, &self.values(operands)?)?,
        })
    }

    /// What only a `print` can apply; `None` for anything else.
    fn result(&self, group: &Group, name: &str, operands: &[Expr]) -> Result<Option<Value>, Fault> {
        Ok(Some(match (name, operands) {
            ("total" | "first" | "distinct", [expr]) => group.observing(name, expr)?,
            ("through", [cell]) => group.through(&self.value(cell)?.parts())?,
            ("by", [item, key, over @ ..]) => {
                let groups = group.split(key, self.values(over)?.pop());
                listing(
                    groups.iter().map(|(_, group)| Scope { group: Some(group), ..*self }),
                    std::slice::from_ref(item),
                )?
            }
            ("join", _) => {
                let mut lists = self.values(operands)?.into_iter().map(|list| {
                    list.elements()
                        .iter()
                        .map(|element| element.show(self.puzzle.modulus))
                        .collect::<Result<Vec<_>, _>>()
                });
                let (elements, between) = (lists.next().unwrap()?, lists.next().transpose()?.unwrap_or_default());
                Value::Text(elements.join(&between.concat()))
            }
            _ => return Ok(None),
        }))
    }

    /// The product may overflow on the way to a sum that fits.
    fn sum(&self, terms: Value) -> Result<Value, Fault> {
        let add = |sum, term| Ok(self.puzzle.noting_overflow(apply("+", &[sum, term])?));
        terms.elements().into_iter().try_fold(Value::of(0), add)
    }

    fn depends_on_the_cell(&self, name: &str) -> bool {
        matches!(self.puzzle.names.get(name), Some(Meaning::Layer(_) | Meaning::Axis(_) | Meaning::Let(..)))
    }

    fn on_each_cell(&self) -> impl Iterator<Item = Scope<'_>> {
        (1..=self.path.len())
            .map(|length| Scope { variables: self.variables, ..self.puzzle.after(&self.path[..length]) })
    }

    fn on_each_move(&self) -> impl Iterator<Item = Scope<'_>> {
        self.on_each_cell().zip(&self.path[1..]).map(|(before, to)| Scope { step: &to.step, next: &to.cell, ..before })
    }

    /// What `visited` or `path_distinct` has met so far.
    pub fn met(&self, fact: &str, operands: &[Expr]) -> Result<BTreeSet<Value>, Fault> {
        if fact == "path_distinct" {
            return Ok(listing(self.on_each_cell(), operands)?.elements().into_iter().collect());
        }
        let cells = self.path.iter().map(|stand| &stand.cell);
        Ok(cells.filter(|cell| self.puzzle.lists(operands, cell)).map(|cell| Value::of_cell(cell)).collect())
    }
}

/// The list of an element's value in each scope, or in those where the condition that may follow it holds.
fn listing<'a>(scopes: impl Iterator<Item = Scope<'a>>, body: &[Expr]) -> Result<Value, Fault> {
    let mut elements = Vec::new();
    for scope in scopes {
        if body.get(1).map_or(Ok(true), |condition| scope.holds(condition))? {
            elements.push(scope.value(&body[0])?);
        }
    }
    Ok(Value::List(elements))
}

fn heading(offset: &[i128]) -> Cell {
    let divisor = i128::try_from(offset.iter().fold(0.into(), |divisor, &d| gcd(divisor, d.into()))).unwrap();
    offset.iter().map(|d| d / divisor.max(1)).collect()
}

/// Whether the latest moves of a path are these offsets.
pub fn ends_with(path: &[Stand], pattern: &[Cell]) -> bool {
    path.len() > pattern.len() && path[path.len() - pattern.len()..].iter().map(|stand| &stand.step).eq(pattern)
}
