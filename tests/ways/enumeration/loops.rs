//! Loops, for specs that do not bound their paths.
//!
//! A path is cut off when it returns to a *situation*: its cell and all that the rules can recall. Every loop is seen
//! that way. Infinitely many paths count exactly when one that was not cut off touches a loop which costs nothing.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluate::Stand;
use super::expression::Expr;
use super::puzzle::{Meaning, Puzzle};
use super::value::{Fault, Value};

type Situation = Vec<Result<Value, Fault>>;

const FOLDS: [&str; 5] = ["path_sum", "move_sum", "path_min", "path_max", "occurrences"];

/// What the rules recall of a path.
#[derive(Default)]
struct Memory<'a> {
    values: Vec<&'a Expr>,
    sets: Vec<(&'a str, &'a [Expr])>,
    latest_moves: usize,
    tracks: BTreeSet<usize>,
}

impl<'a> Memory<'a> {
    fn of(puzzle: &'a Puzzle) -> Self {
        let latest_moves = puzzle.avoids.iter().map(|pattern| pattern.len() - 1).max().unwrap_or(0);
        let mut memory = Self { latest_moves, ..Self::default() };
        memory.sets.extend(puzzle.waypoints.iter().map(|list| ("visited", &list.items[..])));
        let moves = puzzle.moves.iter().flat_map(|m| {
            m.offsets.iter().chain(&m.condition).chain(&m.weight).chain(m.variables.iter().map(|(_, list)| list))
        });
        let rules = puzzle.forbids.iter().chain(&puzzle.keeps).chain(&puzzle.requires);
        let keys = puzzle.prints.iter().flat_map(|print| &print.by);
        moves.chain(rules).chain(keys).for_each(|expr| memory.recall(puzzle, expr));
        puzzle.objective.iter().for_each(|objective| memory.recall_terms(puzzle, objective));
        memory
    }

    fn recall(&mut self, puzzle: &'a Puzzle, expr: &'a Expr) {
        match expr {
            Expr::Constant(_) => {}
            Expr::Name(name) => match puzzle.names.get(name) {
                Some(Meaning::Let(body)) => self.recall(puzzle, body),
                Some(&Meaning::Track(index)) if self.tracks.insert(index) => {
                    updates(puzzle, index).into_iter().for_each(|update| self.recall(puzzle, update));
                }
                None if ["steps", "turns", "last", "origin"].contains(&name.as_str()) => {
                    self.values.push(expr);
                    self.recall_inputs(puzzle, expr);
                }
                _ => {}
            },
            Expr::Apply(name, operands) => match (name.as_str(), &operands[..]) {
                ("%", [sum, Expr::Constant(_)]) if is_sum(sum) => {
                    self.values.push(expr);
                    self.recall_inputs(puzzle, sum);
                }
                (name, _) => {
                    if FOLDS.contains(&name) {
                        self.values.push(expr);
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
        if let Expr::Apply(_, operands) = expr {
            operands.iter().for_each(|operand| self.recall(puzzle, operand));
        }
    }

    /// A sum that only adds to the objective tells no two situations apart: it is the cost of a loop.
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

pub struct Loops<'a> {
    puzzle: &'a Puzzle,
    memory: Memory<'a>,
    numbers: FxHashMap<Situation, usize>,
    /// The situations of the path being walked.
    pub trail: Vec<usize>,
    links: FxHashSet<(usize, usize)>,
    /// The situations on a loop that leaves the objective as it is.
    pub free: FxHashSet<usize>,
    improving: FxHashSet<usize>,
}

impl<'a> Loops<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let (numbers, trail, links, free, improving) = Default::default();
        Self { puzzle, memory: Memory::of(puzzle), numbers, trail, links, free, improving }
    }

    /// Adds the path's latest situation to the trail; false if that closes a loop.
    pub fn enter(&mut self, path: &[Stand]) -> bool {
        let (situation, fresh) = (self.situation(path), self.numbers.len());
        let number = *self.numbers.entry(situation).or_insert(fresh);
        self.trail.truncate(path.len() - 1);
        self.links.extend(self.trail.last().map(|&before| (before, number)));
        let Some(first) = self.trail.iter().position(|&earlier| earlier == number) else {
            self.trail.push(number);
            return true;
        };
        let cost = |path| self.puzzle.objective.as_ref().map(|objective| self.puzzle.after(path).value(objective));
        let (before, after) = (cost(&path[..=first]), cost(path));
        if after == before {
            self.free.extend(&self.trail[first..]);
        } else if (after > before) == self.puzzle.maximize {
            self.improving.insert(number);
        }
        false
    }

    /// Whether a loop that improves the objective leads to one of these situations.
    pub fn improve(&self, mut leading: FxHashSet<usize>) -> bool {
        while !self.improving.is_empty() && self.improving.is_disjoint(&leading) {
            let new = |&&(from, to): &&(usize, usize)| leading.contains(&to) && !leading.contains(&from);
            let earlier: Vec<usize> = self.links.iter().filter(new).map(|&(from, _)| from).collect();
            if earlier.is_empty() {
                return false;
            }
            leading.extend(earlier);
        }
        !self.improving.is_empty()
    }

    fn situation(&self, path: &[Stand]) -> Situation {
        let (scope, memory) = (self.puzzle.after(path), &self.memory);
        let latest = path[1..].iter().rev().take(memory.latest_moves).map(|stand| Value::of_cell(&stand.step));
        let mut situation = vec![
            Ok(Value::of_cell(scope.here)),
            Ok(Value::Integer(self.puzzle.shortest.min(path.len() as i64 - 1))),
            Ok(Value::List(latest.collect())),
        ];
        situation.extend(self.puzzle.closed.then(|| Ok(Value::of_cell(&path[0].cell))));
        situation.extend(memory.tracks.iter().map(|&index| path[path.len() - 1].tracks[index].clone()));
        situation.extend(memory.values.iter().map(|expr| scope.value(expr)));
        let met = memory.sets.iter().map(|(fact, operands)| scope.met(fact, operands));
        situation.extend(met.map(|met| Ok(Value::List(met?.into_iter().collect()))));
        situation
    }
}
