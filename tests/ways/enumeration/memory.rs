//! What the rules recall of a path. With its cell, that is its *situation*, which decides all that can follow.

use std::collections::BTreeSet;

use super::evaluate::{Scope, Stand};
use super::expression::Expr;
use super::puzzle::{Meaning, Puzzle};
use super::value::{Fault, Value};

pub type Situation = Vec<Result<Value, Fault>>;

const FOLDS: [&str; 7] = ["path_sum", "move_sum", "path_min", "path_max", "path_list", "move_list", "occurrences"];

#[derive(Default)]
pub struct Memory<'a> {
    /// Each with the constant arguments of the functions that it stands in.
    values: Vec<(&'a Expr, Vec<(String, Value)>)>,
    /// Those arguments, while a function's body is being read.
    arguments: Vec<(String, Value)>,
    sets: Vec<(&'a str, &'a [Expr])>,
    latest_moves: usize,
    tracks: BTreeSet<usize>,
}

impl<'a> Memory<'a> {
    /// With `results`, it also has what `distinct` and `total` read, but for the sums that a `total` only adds up.
    pub fn of(puzzle: &'a Puzzle, results: bool) -> Self {
        let latest_moves = puzzle.avoids.iter().map(|pattern| pattern.len() - 1).max().unwrap_or(0);
        let mut memory = Self { latest_moves, ..Self::default() };
        memory.sets.extend(puzzle.waypoints.iter().map(|list| ("visited", &list.items[..])));
        puzzle.rules().for_each(|expr| memory.recall(puzzle, expr));
        puzzle.objective.iter().for_each(|objective| memory.recall_terms(puzzle, objective));
        for (reader, expr) in &puzzle.observed {
            match reader.as_str() {
                "by" => memory.recall(puzzle, expr),
                "distinct" if results => memory.recall(puzzle, expr),
                "total" if results => memory.recall_terms(puzzle, expr),
                _ => {}
            }
        }
        memory
    }

    pub fn situation(&self, puzzle: &Puzzle, path: &[Stand]) -> Situation {
        let scope = puzzle.after(path);
        let latest = path[1..].iter().rev().take(self.latest_moves).map(|stand| Value::of_cell(&stand.step));
        let mut situation = vec![
            Ok(Value::of_cell(scope.here)),
            Ok(Value::of(puzzle.shortest.min(path.len() as i128 - 1))),
            Ok(Value::List(latest.collect())),
        ];
        situation.extend(puzzle.closed.then(|| Ok(Value::of_cell(&path[0].cell))));
        situation.extend(self.tracks.iter().map(|&index| path[path.len() - 1].tracks[index].clone()));
        situation.extend(self.values.iter().map(|(expr, variables)| Scope { variables, ..scope }.value(expr)));
        let met = self.sets.iter().map(|(fact, operands)| scope.met(fact, operands));
        situation.extend(met.map(|met| Ok(Value::List(met?.into_iter().collect()))));
        situation
    }

    fn recall(&mut self, puzzle: &'a Puzzle, expr: &'a Expr) {
        match expr {
            _ if let Some(Meaning::Let(parameters, body)) = puzzle.names.get(expr.head()) => {
                self.recall_inputs(puzzle, expr);
                let constants = parameters.iter().zip(expr.operands()).filter_map(|(name, operand)| match operand {
                    Expr::Constant(value) => Some((name.clone(), value.clone())),
                    _ => None,
                });
                let outer = std::mem::replace(&mut self.arguments, constants.collect());
                self.recall(puzzle, body);
                self.arguments = outer;
            }
            Expr::Constant(_) | Expr::Each(..) => self.recall_inputs(puzzle, expr),
            Expr::Name(name) => match puzzle.names.get(name) {
                Some(&Meaning::Track(index)) if self.tracks.insert(index) => {
                    updates(puzzle, index).into_iter().for_each(|update| self.recall(puzzle, update));
                }
                None if ["steps", "turns", "last", "origin"].contains(&name.as_str()) => {
                    self.values.push((expr, self.arguments.clone()));
                    self.recall_inputs(puzzle, expr);
                }
                _ => {}
            },
            Expr::Apply(name, operands) => match (name.as_str(), &operands[..]) {
                ("%", [sum, Expr::Constant(_)]) if is_sum(sum) => {
                    self.values.push((expr, self.arguments.clone()));
                    self.recall_inputs(puzzle, sum);
                }
                (name, _) => {
                    if FOLDS.contains(&name) {
                        self.values.push((expr, self.arguments.clone()));
                    } else if name == "visited" || name == "path_distinct" {
                        self.sets.push((name, operands));
                    }
                    self.recall_inputs(puzzle, expr);
                }
            },
        }
    }

    /// Recalls what an expression is made from, but not its own value.
    fn recall_inputs(&mut self, puzzle: &'a Puzzle, expr: &'a Expr) {
        let moves = expr.applying("occurrences").map_or(expr.is_name("turns").into(), |pattern| pattern.len() - 1);
        self.latest_moves = self.latest_moves.max(moves);
        expr.operands().into_iter().for_each(|operand| self.recall(puzzle, operand));
    }

    /// A sum that only adds to the objective or a `total` tells no two situations apart: it is the cost of a loop.
    fn recall_terms(&mut self, puzzle: &'a Puzzle, expr: &'a Expr) {
        match expr {
            _ if is_sum(expr) => self.recall_inputs(puzzle, expr),
            Expr::Apply(name, operands) => match (name.as_str(), &operands[..]) {
                ("tuple" | "+" | "-" | "negate", _) | ("*", [Expr::Constant(_), _]) => {
                    operands.iter().for_each(|operand| self.recall_terms(puzzle, operand));
                }
                _ => self.recall(puzzle, expr),
            },
            Expr::Name(name) if let Some(&Meaning::Track(index)) = puzzle.names.get(name) => {
                for update in updates(puzzle, index) {
                    match update.applying("+") {
                        Some([itself, term]) if itself.is_name(name) => self.recall(puzzle, term),
                        _ => self.recall(puzzle, expr),
                    }
                }
            }
            _ => self.recall(puzzle, expr),
        }
    }
}

fn is_sum(expr: &Expr) -> bool {
    let summing = ["path_sum", "move_sum", "occurrences"].iter().any(|name| expr.applying(name).is_some());
    summing || expr.is_name("steps") || expr.is_name("turns")
}

fn updates(puzzle: &Puzzle, index: usize) -> Vec<&Expr> {
    let track = &puzzle.tracks[index];
    let sets = puzzle.moves.iter().flat_map(|m| &m.sets).filter(|(name, _)| *name == track.name);
    sets.map(|(_, update)| update).chain(&track.then).collect()
}
