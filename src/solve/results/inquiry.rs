//! What is known so far of one puzzle's paths, in groups by one key.
//!
//! A result is sought for all groups at once. Where that meets a loop, which may belong to another group, it is sought
//! again in the puzzle that has only the one group's paths.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::best_list::Spelled;
use super::needs::{Need, is_tallied};
use super::objective_cases::Winner;
use super::passages::Passages;
use super::{distinct, through};
use crate::bind::puzzle::Puzzle;
use crate::check::rules::{Fact, FactKind, Rule};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::engine::Tally;
use crate::engine::common::state_graph::{Loops, PathGraph};
use crate::expr::{Comparison, Expr, Op, Outcome, Reads, Value};
use crate::host::Budget;
use crate::number::Precision;
use crate::plan::{self, Plan, Question};
use crate::solve::choose::watching_the_states;
use crate::solve::{ENGINES, Solver, Used};

/// The value of the key that a group's paths have; `None` stands for all paths.
pub(super) type Key = Option<Value>;

/// What was worked out for single groups is kept for no more than these.
const MOST_GROUPS_KEPT: usize = 64;

pub(super) struct Inquiry<'a> {
    pub puzzle: Puzzle,
    pub key: Option<Expr>,
    pub need: Need,
    /// The part of the need that the first tally is asked for.
    pub shared: Need,
    /// How closely its tallies know their sums.
    pub precision: Precision,
    pub solver: Solver<'a>,
    used: &'a Mutex<Used>,
    pub tallies: Vec<(Need, Fallible<Arc<Tally>>)>,
    /// The error that shows infinitely many paths in some group, or none, once that is known.
    pub endless: Option<Option<Diagnostic>>,
    pub settled: Option<Spelled<'a>>,
    /// The best case of the objective, or that it is not split into cases, once that is known.
    pub winner: Option<Option<Box<Winner<'a>>>>,
    /// What `distinct` has prepared for each observed value.
    pub distinct_methods: BTreeMap<usize, Arc<distinct::Method>>,
    plans: Option<Arc<Plans>>,
    graph: Option<Fallible<Arc<PathGraph>>>,
    pub through_method: Option<through::Method>,
    groups: BTreeMap<Key, OfGroup<'a>>,
    /// The memory that was left when no group held any.
    memory_without_groups: u64,
}

/// The plans in which single paths are found and followed.
pub(super) struct Plans {
    /// Its sums are the values that `first` and `distinct` observe, with the number that each has in the rules.
    observing: Plan,
    observed: Vec<usize>,
    /// It counts the same paths, and holds nothing for those values.
    pub counting: Plan,
}

/// What is kept for one group.
#[derive(Default)]
pub(super) struct OfGroup<'a> {
    values: Vec<(Outcome, Value)>,
    /// The first path as [`Tree::places`](crate::solve::tree::Tree::places) gives it, if there is one.
    pub first: Option<Option<Arc<[usize]>>>,
    pub passages: Option<Passages>,
    alone: Option<Box<Inquiry<'a>>>,
}

/// Whether the error says that a loop leaves no answer.
pub(super) fn is_endless(error: &Diagnostic) -> bool {
    matches!(error.code, Code::InfinitePaths | Code::UnboundedOptimum)
}

/// The puzzle whose paths are those on which the key has this value, or whose families are those with this sum of it.
pub(super) fn only_group(puzzle: &Puzzle, key: &Expr, value: &Value) -> Puzzle {
    let mut puzzle = puzzle.clone();
    let condition = match (&mut puzzle.walkers, value.as_integer()) {
        (None, _) => key.clone().compare(Comparison::Equal, Expr::constant(value.clone(), key.ty.clone(), key.span)),
        (Some(walkers), Some(0)) if walkers.routes.is_empty() => return puzzle,
        (Some(walkers), Some(sum)) => {
            walkers.key_sums.push((key.clone(), sum));
            return puzzle;
        }
        // No integers add up to this value.
        (Some(walkers), None) => {
            walkers.key_sums.push((key.clone(), 0));
            Expr::truth(false)
        }
    };
    puzzle.rules.requires.push(Rule { condition, span: key.span });
    puzzle
}

/// The puzzle without `no revisits` and `no retracing`, if its best paths obey them anyway.
pub(super) fn without_needless_history(puzzle: &Puzzle, key: Option<&Expr>, budget: &Budget) -> Fallible<Puzzle> {
    let (mut puzzle, question) = (puzzle.clone(), Question { key: key.cloned(), ..Question::count() });
    let has_history = puzzle.rules.no_revisits.or(puzzle.rules.no_retracing).is_some();
    if has_history && puzzle.walkers.is_none() && plan::best_paths_avoid_themselves(&puzzle, &question, budget)? {
        (puzzle.rules.no_revisits, puzzle.rules.no_retracing) = (None, None);
    }
    Ok(puzzle)
}

impl<'a> Inquiry<'a> {
    pub fn new(puzzle: Puzzle, key: Option<Expr>, need: Need, solver: Solver<'a>, used: &'a Mutex<Used>) -> Self {
        Self {
            puzzle,
            key,
            shared: need.tallied(),
            need,
            precision: Precision::Exact,
            solver,
            used,
            tallies: Vec::new(),
            endless: None,
            settled: None,
            winner: None,
            distinct_methods: BTreeMap::new(),
            plans: None,
            graph: None,
            through_method: None,
            groups: BTreeMap::new(),
            memory_without_groups: 0,
        }
    }

    /// The same inquiry into all the paths of another puzzle.
    pub fn about(&self, puzzle: Puzzle) -> Self {
        let need = Need { outcomes: self.need.outcomes.clone(), ..Need::default() };
        Self::new(puzzle, None, need, self.solver, self.used)
    }

    pub fn used(&self) -> MutexGuard<'a, Used> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A result of one group. `cell` is the argument of `through`.
    pub fn outcome(&mut self, outcome: Outcome, cell: Option<&Value>, group: &Key) -> Fallible<Value> {
        if let Some(value) = self.by_a_settled_list(outcome, cell, group)? {
            return Ok(value);
        }

        if let Some(value) = self.by_the_best_case(outcome, cell)? {
            return Ok(value);
        }

        // Where the key may grow without end, no graph holds all the groups, but a rule on its value may bound one.
        let follows_states = !is_tallied(outcome) && outcome != Outcome::Infinite;
        if follows_states && group.is_some() && !self.plans()?.counting.has_finitely_many_states() {
            return self.alone(group).outcome(outcome, cell, &None);
        }

        // A spec that never asks `infinite` is told of a loop in any group, since `over` bounds no path.
        let may_stand_alone = !is_tallied(outcome) || self.need.outcomes.contains(&Outcome::Infinite);
        match self.among_all_groups(outcome, cell, group) {
            Err(error) if is_endless(&error) && group.is_some() && may_stand_alone => {
                self.alone(group).outcome(outcome, cell, &None)
            }
            Err(error) if is_endless(&error) && outcome == Outcome::Infinite => Ok(Value::Int(1)),
            value => value,
        }
    }

    /// For `infinite`, this fails where the answer is yes.
    fn among_all_groups(&mut self, outcome: Outcome, cell: Option<&Value>, group: &Key) -> Fallible<Value> {
        match outcome {
            Outcome::Count | Outcome::Total(_) | Outcome::Exists | Outcome::Best => self.tallied(outcome, group),
            Outcome::Infinite => self.refuse_if_endless().map(|()| Value::Int(0)),
            Outcome::Through => self.through(cell.unwrap_or(&Value::None), group),
            Outcome::Covered => self.once(outcome, group, &|this| this.covered(group)),
            Outcome::First(observed) => self.once(outcome, group, &|this| this.first(observed, group)),
            Outcome::Distinct(observed) => self.once(outcome, group, &|this| this.distinct(observed, group)),
        }
    }

    fn once(&mut self, outcome: Outcome, group: &Key, find: &dyn Fn(&mut Self) -> Fallible<Value>) -> Fallible<Value> {
        if let Some((_, value)) = self.of_group(group).values.iter().find(|(known, _)| *known == outcome) {
            return Ok(value.clone());
        }
        let value = find(self)?;
        self.of_group(group).values.push((outcome, value.clone()));
        Ok(value)
    }

    pub fn of_group(&mut self, group: &Key) -> &mut OfGroup<'a> {
        if !self.groups.contains_key(group) {
            let budget = self.solver.budget;
            if self.groups.len() >= MOST_GROUPS_KEPT || budget.memory_left() < self.memory_without_groups / 2 {
                self.groups.clear();
            }
            if self.groups.is_empty() {
                self.memory_without_groups = budget.memory_left();
            }
        }
        self.groups.entry(group.clone()).or_default()
    }

    /// The puzzle that has only the paths of this group.
    pub fn puzzle_of(&self, group: &Key) -> Puzzle {
        match self.key.as_ref().zip(group.as_ref()) {
            Some((key, value)) => only_group(&self.puzzle, key, value),
            None => self.puzzle.clone(),
        }
    }

    /// The inquiry into that puzzle.
    pub fn alone(&mut self, group: &Key) -> &mut Self {
        let known = self.of_group(group).alone.take();
        let alone = known.unwrap_or_else(|| Box::new(self.about(self.puzzle_of(group))));
        self.of_group(group).alone.insert(alone)
    }

    pub fn plans(&mut self) -> Fallible<Arc<Plans>> {
        let plans = self.plans.take().map_or_else(|| Plans::new(self).map(Arc::new), Ok)?;
        Ok(self.plans.insert(plans).clone())
    }

    /// The graph of the counting plan's paths.
    pub fn graph(&mut self) -> Fallible<Arc<PathGraph>> {
        let graph = self.graph.take().unwrap_or_else(|| {
            let budget = watching_the_states(&self.plans()?.counting, self.solver.budget)?;
            self.graph_within(&budget)
        });
        self.graph.insert(graph).clone()
    }

    /// The same, on a budget that may be a portion. Only a success is remembered.
    pub fn graph_within(&mut self, budget: &Budget) -> Fallible<Arc<PathGraph>> {
        if let Some(known) = &self.graph {
            return known.clone();
        }
        let takes_loops = |outcome: &Outcome| matches!(outcome, Outcome::Covered | Outcome::Distinct(_));
        let loops = if self.need.outcomes.iter().any(takes_loops) { Loops::Allowed } else { Loops::Refused };
        let graph = Arc::new(PathGraph::new(&self.plans()?.counting.with_history_in_registers(), loops, budget)?);
        self.note_a_walk();
        self.graph.insert(Ok(graph)).clone()
    }

    pub fn has_a_graph(&self) -> bool {
        self.graph.as_ref().is_some_and(Result::is_ok)
    }

    /// Records that states were followed one by one, which is the method of the general engine.
    pub fn note_a_walk(&self) {
        self.used().record(ENGINES[0], &[]);
    }
}

impl Plans {
    fn new(inquiry: &Inquiry<'_>) -> Fallible<Self> {
        let plans = Self::planned(inquiry, false)?;
        let reads_steps = |observed: &usize| inquiry.puzzle.rules.observed[*observed].reads.contains(Reads::STEPS);
        if plans.counting.has_finitely_many_states() || !plans.observed.iter().any(reads_steps) {
            return Ok(plans);
        }
        // A rule may need few values of `steps`, and have all of them only because they are observed.
        let apart = Self::planned(inquiry, true)?;
        Ok(if apart.counting.has_finitely_many_states() { apart } else { plans })
    }

    /// With `steps_apart`, what is observed counts the moves for itself, and no rewrite merges that with `steps`.
    fn planned(inquiry: &Inquiry<'_>, steps_apart: bool) -> Fallible<Self> {
        let (key, budget) = (inquiry.key.as_ref(), inquiry.solver.budget);
        let mut puzzle = Puzzle { modulus: None, ..without_needless_history(&inquiry.puzzle, key, budget)? };
        let observer = |outcome: &Outcome| match outcome {
            Outcome::First(observed) | Outcome::Distinct(observed) => Some(*observed),
            _ => None,
        };
        let observed: Vec<_> = inquiry.need.outcomes.iter().filter_map(observer).collect();
        let sums = observed.iter().map(|observed| with_facts_of_its_own(*observed, steps_apart, &mut puzzle)).collect();

        // A count comes last, so that the plan asks for sums even if nothing is observed.
        let mut question = Question { key: key.cloned(), sums, count_place: Some(observed.len()), ..Question::count() };
        question.sums.push(Expr::integer(1));
        let faithful = if steps_apart { plan::faithful_with_sums } else { plan::faithful };
        let observing = faithful(&puzzle, &question, budget)?;
        let counting = Plan { modulus: inquiry.puzzle.modulus, ..observing.observing(vec![Expr::integer(1)]) };
        Ok(Self { observing, observed, counting })
    }

    /// The plan whose one sum is this observed value.
    pub fn observing(&self, observed: usize) -> Plan {
        let place = self.observed.iter().position(|other| *other == observed).expect("the needs list all that is read");
        self.observing.observing(vec![self.observing.goal.sums[place].clone()])
    }
}

/// An observed value, reading copies of the path facts. The planner can then still shrink what the rules read of them.
fn with_facts_of_its_own(observed: usize, steps_apart: bool, puzzle: &mut Puzzle) -> Expr {
    let (facts, mut copies) = (&mut puzzle.rules.facts, BTreeMap::new());
    puzzle.rules.observed[observed].replace(Reads::PATH, &mut |leaf| match leaf.op {
        Op::Steps if steps_apart => {
            facts.push(Fact { name: "steps".into(), kind: FactKind::MoveSum(Expr::integer(1)), span: leaf.span });
            Some(Expr::leaf(Op::Fact(facts.len() - 1)))
        }
        Op::Fact(fact) if !matches!(facts[fact].kind, FactKind::Track { .. }) => {
            let copy = *copies.entry(fact).or_insert_with(|| {
                facts.push(facts[fact].clone());
                facts.len() - 1
            });
            Some(Expr::new(Op::Fact(copy), Vec::new(), leaf.ty.clone(), leaf.span))
        }
        _ => None,
    })
}
