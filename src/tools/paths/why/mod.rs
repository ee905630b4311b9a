//! Tells whether one given path counts, and if not, the first rule that it breaks.
//!
//! A plan has merged and dropped rules, so this follows the puzzle's statements themselves.

mod cells;
mod choices;
mod facts;
mod moves;

use rustc_hash::FxHashMap;

use crate::bind::puzzle::Puzzle;
use crate::check::rules::{FactKind, Rule};
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::expr::{Cell, Env, Expr, Op, Reads, Value, show_cell};
use crate::host::{Budget, MICROSECOND};
use crate::solve::{Solver, optimum};
use facts::{Facts, readable, run_of};

/// The work of following one move, apart from evaluating its rules.
const MOVE_WORK: u64 = 2 * MICROSECOND;

pub(crate) enum Verdict {
    Counts,
    /// The path breaks this rule after so many moves.
    Breaks(usize, Diagnostic),
}

/// How far an attempt gets before a rule stops it. Of several attempts, the one that gets furthest is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Offset,
    EarlyGuard,
    Obstacle,
    LateGuard,
    Forbid,
    Weight,
    Cell,
    Keep,
    Require,
    Objective,
}

/// Follows a given path, and notes the rule that stops it.
struct Follower<'a> {
    puzzle: &'a Puzzle,
    path: &'a [Cell],
    budget: &'a Budget,
    env: Env,
    /// The moves made, counting the one being tried.
    moves: usize,
    /// After how many moves the path first stands on each of its cells.
    first_visits: FxHashMap<&'a [i64], usize>,
    /// After how many moves the path has first joined each two cells.
    first_joins: FxHashMap<[&'a [i64]; 2], usize>,
    /// The number of offsets in the longest `avoid` or `occurrences`.
    longest_run: usize,
    /// The rule that stopped the attempt at the latest move that got furthest.
    furthest: Option<(Stage, Diagnostic)>,
}

/// Judges the path. The engines are asked for the optimum only if it obeys every other rule.
pub(crate) fn why(puzzle: &Puzzle, path: &[Cell], solver: Solver<'_>) -> Fallible<Verdict> {
    let budget = solver.budget;
    budget.begin("following the path", path.len() as u64);
    let mut follower = Follower::new(puzzle, path, budget)?;

    // Different moves may join the same cells, so the cells alone can stand for several paths.
    let mut walks = follower.start()?;
    while !walks.is_empty() && follower.moves + 1 < path.len() {
        budget.advance(1, MOVE_WORK)?;
        follower.moves += 1;
        follower.furthest = None;
        walks = follower.advance(&walks)?;
    }
    if !walks.is_empty() {
        follower.furthest = None;
        walks = follower.finish(walks)?;
    }

    if let (Some(objective), false) = (&puzzle.rules.objective, walks.is_empty()) {
        let mut values = Vec::new();
        for walk in std::mem::take(&mut walks) {
            walk.load(&mut follower.env);
            values.push(follower.env.value(&readable(&objective.value))?);
        }
        let (own, best) =
            (if objective.maximize { values.iter().max() } else { values.iter().min() }, optimum(puzzle, solver)?);
        let Some(own) = own.filter(|own| **own != best) else { return Ok(Verdict::Counts) };
        let [own, best] = [own, &best].map(|value| value.show(&objective.value.ty));
        follower.refuse(
            Stage::Objective,
            format!("the path obeys every rule, but its value is {own} and the best is {best}"),
            objective.span,
            "only the best paths count",
        );
    }

    Ok(match follower.furthest {
        Some((_, rule)) if walks.is_empty() => Verdict::Breaks(follower.moves, rule),
        _ => Verdict::Counts,
    })
}

impl<'a> Follower<'a> {
    fn new(puzzle: &'a Puzzle, path: &'a [Cell], budget: &'a Budget) -> Fallible<Self> {
        let (mut env, mut longest_run) = (Env::new(budget), 0);
        let counted = puzzle.rules.facts.iter().filter_map(|fact| match &fact.kind {
            FactKind::Occurrences(pattern) => Some(pattern),
            _ => None,
        });
        for pattern in puzzle.rules.avoids.iter().chain(counted) {
            longest_run = longest_run.max(run_of(pattern, &mut env)?.len());
        }

        let first_visits = path.iter().enumerate().rev().map(|(moves, cell)| (&cell[..], moves)).collect();
        let first_joins = (1..path.len()).rev().map(|moves| (cells::joined(path, moves), moves)).collect();
        Ok(Self { puzzle, path, budget, env, moves: 0, first_visits, first_joins, longest_run, furthest: None })
    }

    /// The cell that is being landed on, or the start.
    fn cell(&self) -> &'a [i64] {
        &self.path[self.moves]
    }

    /// How a report names the latest step: "the start, (1, 1)," or "move 2, from (1, 2) to (2, 2),".
    fn subject(&self) -> String {
        match self.moves.checked_sub(1) {
            None => format!("the start, {},", show_cell(self.cell())),
            Some(before) => {
                format!("move {}, from {} to {},", self.moves, show_cell(&self.path[before]), show_cell(self.cell()))
            }
        }
    }

    /// Notes why an attempt ends, unless another got further.
    fn refuse(&mut self, stage: Stage, message: String, span: Span, label: impl Into<String>) {
        if self.furthest.as_ref().is_none_or(|(furthest, _)| stage > *furthest) {
            self.furthest = Some((stage, Diagnostic::new(Code::BrokenRule, message).at(span, label)));
        }
    }

    /// The first of these tests that holds on `cell`.
    fn first_holding<'r>(&mut self, tests: impl IntoIterator<Item = &'r Rule>, cell: &[i64]) -> Fallible<Option<Span>> {
        let here = self.env.here;
        self.env.here[..cell.len()].copy_from_slice(cell);
        let found = tests
            .into_iter()
            .find_map(|test| self.env.holds(&test.condition).map(|holds| holds.then_some(test.span)).transpose());
        self.env.here = here;
        found.transpose()
    }

    /// Whether each of the rules is as `wanted`; the first that is not ends the attempt.
    fn obeys(&mut self, rules: &[Rule], wanted: bool, (stage, word): (Stage, &str), facts: &Facts) -> Fallible<bool> {
        for rule in rules {
            if self.env.holds(&readable(&rule.condition))? != wanted {
                let subject = if stage == Stage::Require {
                    format!("the last cell, {},", show_cell(self.cell()))
                } else {
                    self.subject()
                };
                let label = format!("this is {}{}", !wanted, self.values_in(&rule.condition, facts));
                self.refuse(stage, format!("{subject} breaks a `{word}`"), rule.span, label);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The values of the tracks, facts and layers that a condition reads, as in ": `fuel` is -1".
    fn values_in(&mut self, condition: &Expr, facts: &Facts) -> String {
        let mut values = Vec::new();
        condition.walk(|part| {
            let known = match &part.op {
                Op::Fact(fact) => Some((&self.puzzle.rules.facts[*fact].name[..], facts.values[*fact].clone())),
                Op::Steps => Some(("steps", Value::Int(self.env.steps))),
                Op::Layer(layer) if part.is_of(Op::Here) => {
                    self.env.value(part).ok().map(|value| (&layer.name[..], value))
                }
                _ => None,
            };
            let told = known.map(|(name, value)| format!("`{name}` is {}", value.show(&part.ty)));
            values.extend(told.filter(|told| values.len() < 4 && !values.contains(told)));
            part.reads.intersects(Reads::PATH | Reads::HERE) && !matches!(part.op, Op::Where(_))
        });
        if values.is_empty() { String::new() } else { format!(": {}", values.join(", ")) }
    }
}
