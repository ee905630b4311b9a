//! The results of one group of paths.

use std::collections::{BTreeMap, BTreeSet};

use dashu_ratio::RBig;

use super::expression::Expr;
use super::loops::Loops;
use super::puzzle::Puzzle;
use super::value::{Cell, Fault, INFINITE, UNBOUNDED, UNKNOWN, Value};
use super::walk::Finish;

/// The paths that count, or those of them that have one key.
pub struct Group<'a> {
    puzzle: &'a Puzzle,
    loops: Option<&'a Loops<'a>>,
    all: Vec<&'a Finish>,
    /// Those that the objective leaves, in order.
    pub best: Vec<&'a Finish>,
}

impl<'a> Group<'a> {
    pub fn new(puzzle: &'a Puzzle, loops: Option<&'a Loops<'a>>, all: Vec<&'a Finish>) -> Self {
        let values = all.iter().map(|finish| &finish.objective);
        let value = if puzzle.maximize { values.max() } else { values.min() };
        let best = all.iter().copied().filter(|finish| Some(&finish.objective) == value).collect();
        Self { puzzle, loops, all, best }
    }

    /// The group of each key that has paths, rising, or of each of those listed.
    pub fn split(&self, key: &Expr, over: Option<Value>) -> Vec<(Value, Self)> {
        let mut groups: BTreeMap<&Value, Vec<&Finish>> = BTreeMap::new();
        for finish in &self.all {
            groups.entry(&finish.observed[self.puzzle.place_of(key)]).or_default().push(finish);
        }
        let keys = over.map_or_else(|| groups.keys().copied().cloned().collect(), Value::elements);
        let group = |key: &Value| Self::new(self.puzzle, self.loops, groups.get(key).cloned().unwrap_or_default());
        keys.iter().map(|key| (key.clone(), group(key))).collect()
    }

    /// Whether a loop improves the objective without end.
    pub fn is_unbounded(&self) -> bool {
        self.loops.is_some_and(|loops| loops.improve(last_situations(&self.all)))
    }

    pub fn is_endless(&self) -> bool {
        self.loops.is_some_and(|loops| self.best.iter().any(|finish| loops.touches_a_free_loop(&finish.situations)))
    }

    /// A result that takes no operand; `None` if there is none of that name.
    pub fn named(&self, name: &str) -> Option<Result<Value, Fault>> {
        Some(match name {
            "exists" => Ok(Value::Truth(!self.all.is_empty())),
            "count" => self.sum(None, None).map(|sum| self.amount(sum)),
            "best" => {
                self.paths().map(|paths| paths.first().map_or(Value::Nothing, |path| path.objective.clone().unwrap()))
            }
            "path" => self.first(|path| Value::List(path.cells.iter().map(|cell| Value::of_cell(cell)).collect())),
            "covered" => {
                self.covered().map(|cells| Value::List(cells.iter().map(|cell| Value::of_cell(cell)).collect()))
            }
            "infinite" => match self.sum(None, None) {
                Err(UNKNOWN) => Err(UNKNOWN),
                count => Ok(Value::Truth(count.is_err())),
            },
            _ => return None,
        })
    }

    /// `total`, `first` or `distinct` of an expression on the last cell.
    pub fn observing(&self, name: &str, expr: &Expr) -> Result<Value, Fault> {
        let place = self.puzzle.place_of(expr);
        match name {
            "total" => Ok(self.amount(self.sum(Some(place), None)?)),
            "first" => self.first(|path| path.observed[place].clone()),
            _ if self.is_endless() && !self.loops.unwrap().recalls_results => Err(UNKNOWN),
            _ => {
                let values: BTreeSet<_> = self.paths()?.iter().map(|path| &path.observed[place]).collect();
                Ok(self.amount(values.len().into()))
            }
        }
    }

    pub fn through(&self, cell: &[i128]) -> Result<Value, Fault> {
        match (self.sum(None, None), self.sum(None, Some(cell))) {
            (Ok(all), Ok(others)) => Ok(self.amount(all - others)),
            // The loops may lie on other paths than those through the cell.
            _ => Err(UNKNOWN),
        }
    }

    fn paths(&self) -> Result<&[&'a Finish], Fault> {
        if self.is_unbounded() { Err(UNBOUNDED) } else { Ok(&self.best) }
    }

    fn amount(&self, exact: RBig) -> Value {
        if self.puzzle.modulus.is_some() { Value::Residue(exact) } else { Value::of_number(exact) }
    }

    fn first(&self, value: impl Fn(&Finish) -> Value) -> Result<Value, Fault> {
        let first = self.paths()?.first().map_or(Value::Nothing, |path| value(path));
        if self.is_endless() { Err(INFINITE) } else { Ok(first) }
    }

    fn covered(&self) -> Result<BTreeSet<&Cell>, Fault> {
        let paths = self.paths()?;
        let situations = paths.iter().flat_map(|path| path.situations.iter().copied()).collect();
        let on_loops = self.loops.map_or(Vec::new(), |loops| loops.cells_on_free_loops(situations));
        Ok(paths.iter().flat_map(|path| &path.cells).chain(on_loops).collect())
    }

    /// The sum of weight times an observed value, or times 1, over the paths that keep off a cell.
    fn sum(&self, observed: Option<usize>, avoided: Option<&[i128]>) -> Result<RBig, Fault> {
        let paths = self.paths()?;
        if self.is_endless() {
            return match self.puzzle.objective {
                Some(_) => Err(INFINITE),
                None => self.loops.unwrap().add_up(last_situations(paths), observed, avoided),
            };
        }

        let term = |path: &Finish| observed.map_or(RBig::ONE, |place| path.observed[place].number());
        let kept = paths.iter().filter(|path| path.cells.iter().all(|cell| Some(&cell[..]) != avoided));
        Ok(kept.fold(RBig::ZERO, |sum, path| sum + &path.weight * term(path)))
    }
}

fn last_situations(paths: &[&Finish]) -> BTreeSet<usize> {
    paths.iter().filter_map(|path| path.situations.last().copied()).collect()
}
