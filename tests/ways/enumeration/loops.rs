//! Loops, for specs that do not bound their paths.
//!
//! A path is cut off when it returns to a situation. Every loop is seen that way. Infinitely many paths count exactly
//! when one that was not cut off touches a loop which costs nothing.

use std::collections::{BTreeMap, BTreeSet};

use dashu_ratio::RBig;

use super::evaluate::Stand;
use super::memory::{Memory, Situation};
use super::puzzle::Puzzle;
use super::series::{Link, sums_onward};
use super::value::{Cell, Fault, INFINITE, UNKNOWN, Value};

/// Elimination takes the cube of the situations.
const MOST_ELIMINATED: usize = 60;

/// A start, or a move between two situations.
struct Transition {
    to: usize,
    weight: RBig,
    /// What it adds to each observed value that a `total` reads, if the results are recalled.
    gains: Vec<Result<RBig, Fault>>,
}

pub struct Loops<'a> {
    puzzle: &'a Puzzle,
    memory: Memory<'a>,
    pub recalls_results: bool,
    numbers: BTreeMap<Situation, usize>,
    /// The cell of each situation.
    cells: Vec<Cell>,
    /// The situations of the path being walked.
    pub trail: Vec<usize>,
    /// By the situation that it leaves, which a start has not, and by its place among the moves from there.
    transitions: BTreeMap<(Option<usize>, usize), Transition>,
    /// The loops that leave the objective as it is, each as its situations.
    free: BTreeSet<BTreeSet<usize>>,
    on_a_free_loop: BTreeSet<usize>,
    improving: BTreeSet<usize>,
}

impl<'a> Loops<'a> {
    pub fn new(puzzle: &'a Puzzle, recalls_results: bool) -> Self {
        let (numbers, cells, trail, transitions, free, on_a_free_loop, improving) = Default::default();
        let memory = Memory::of(puzzle, recalls_results);
        Self { puzzle, memory, recalls_results, numbers, cells, trail, transitions, free, on_a_free_loop, improving }
    }

    /// Adds the path's latest situation to the trail; false if that closes a loop.
    pub fn enter(&mut self, path: &[Stand]) -> bool {
        let (latest, fresh) = (&path[path.len() - 1], self.numbers.len());
        let number = *self.numbers.entry(self.memory.situation(self.puzzle, path)).or_insert(fresh);
        self.cells.extend((number == fresh).then(|| latest.cell.clone()));
        self.trail.truncate(path.len() - 1);
        let key = (self.trail.last().copied(), latest.place);
        if !self.transitions.contains_key(&key) {
            self.transitions
                .insert(key, Transition { to: number, weight: latest.weight.clone(), gains: self.gains(path) });
        }

        let Some(first) = self.trail.iter().position(|&earlier| earlier == number) else {
            self.trail.push(number);
            return true;
        };
        let cost = |path| self.puzzle.objective.as_ref().map(|objective| self.puzzle.after(path).value(objective));
        let (before, after) = (cost(&path[..=first]), cost(path));
        if after == before {
            self.on_a_free_loop.extend(&self.trail[first..]);
            self.free.insert(self.trail[first..].iter().copied().collect());
        } else if (after > before) == self.puzzle.maximize {
            self.improving.insert(number);
        }
        false
    }

    fn gains(&self, path: &[Stand]) -> Vec<Result<RBig, Fault>> {
        let gain = |(_, expr): &(String, _)| {
            let value = |path: &[Stand]| match path {
                [] => Ok(RBig::ZERO),
                _ => match self.puzzle.after(path).value(expr) {
                    Ok(number @ (Value::Integer(_) | Value::Truth(_) | Value::Fraction(_))) => Ok(number.number()),
                    _ => Err(UNKNOWN),
                },
            };
            self.recalls_results.then_some(()).ok_or(UNKNOWN)?;
            Ok(value(path)? - value(&path[..path.len() - 1])?)
        };
        self.puzzle.observed.iter().map(gain).collect()
    }

    /// Whether every loop makes the objective worse.
    pub fn all_cost(&self) -> bool {
        self.free.is_empty() && self.improving.is_empty()
    }

    pub fn touches_a_free_loop(&self, situations: &[usize]) -> bool {
        situations.iter().any(|at| self.on_a_free_loop.contains(at))
    }

    /// The cells of these situations, and of all that loops which cost nothing join to them.
    pub fn cells_on_free_loops(&self, mut joined: BTreeSet<usize>) -> Vec<&Cell> {
        while let Some(more) = self.free.iter().find(|cycle| !cycle.is_disjoint(&joined) && !cycle.is_subset(&joined)) {
            joined.extend(more);
        }
        joined.into_iter().map(|situation| &self.cells[situation]).collect()
    }

    /// Whether a loop that improves the objective leads to one of these situations.
    pub fn improve(&self, last: BTreeSet<usize>) -> bool {
        !self.improving.is_empty() && !self.improving.is_disjoint(&self.leading_to(last))
    }

    fn leading_to(&self, mut leading: BTreeSet<usize>) -> BTreeSet<usize> {
        loop {
            let known = leading.len();
            for ((from, _), transition) in self.transitions.iter().rev() {
                leading.extend(from.filter(|_| leading.contains(&transition.to)));
            }
            if leading.len() == known {
                return leading;
            }
        }
    }

    /// The sum of weight times an observed value, or times 1, over the endlessly many paths that finish in one of the
    /// `last` situations and keep off a cell.
    pub fn add_up(
        &self,
        last: BTreeSet<usize>,
        observed: Option<usize>,
        avoided: Option<&[i128]>,
    ) -> Result<RBig, Fault> {
        let mut nodes = Vec::from_iter(self.leading_to(last.clone()));
        nodes.retain(|&situation| Some(&self.cells[situation][..]) != avoided);
        let node = |situation: usize| nodes.binary_search(&situation).ok();

        // The starts leave one further node.
        let source = nodes.len();
        let (links, transitions): (Vec<Link>, Vec<&Transition>) = (self.transitions.iter())
            .filter_map(|((from, _), transition)| {
                let (from, to) = (from.map_or(Some(source), node)?, node(transition.to)?);
                Some((Link { from, to, weight: transition.weight.clone() }, transition))
            })
            .unzip();
        if avoided.is_none() && links.iter().all(|link| link.from == source || link.weight.is_int()) {
            return Err(INFINITE);
        }
        (source <= MOST_ELIMINATED).then_some(()).ok_or(UNKNOWN)?;

        let finishes = nodes.iter().map(|situation| last.contains(situation)).chain([false]);
        let counts =
            sums_onward(&links, &finishes.map(|last| u8::from(last).into()).collect::<Vec<_>>()).ok_or(INFINITE)?;
        let Some(observed) = observed else { return Ok(counts[source].clone()) };

        // What a move adds to the value counts once for each way to go on from it.
        let mut gains = vec![RBig::ZERO; source + 1];
        for (link, transition) in links.iter().zip(transitions) {
            gains[link.from] += &link.weight * transition.gains[observed].clone()? * &counts[link.to];
        }
        Ok(sums_onward(&links, &gains).unwrap().swap_remove(source))
    }
}
