//! Answers one question about a puzzle: plans it, runs each leg, and puts the tallies together.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::choose::GRAPH;
use super::family::Family;
use super::loops;
use crate::bind::puzzle::Puzzle;
use crate::diagnostic::{Class, Code, Diagnostic, Fallible};
use crate::engine::Tally;
use crate::engine::common::costs::{chooser, work};
use crate::expr::{Expr, Value};
use crate::host::Budget;
use crate::number::Amount;
use crate::number::long::fraction;
use crate::plan::{self, Plan, Planned, Question, Reason};

/// A register with more values is as good as unbounded.
const MOST_REGISTER_VALUES: u128 = 1 << 24;

/// How questions are to be answered.
#[derive(Clone, Copy)]
pub(crate) struct Solver<'a> {
    pub engine: Option<&'a str>,
    /// Rewrites to leave out.
    pub skipped: &'a [String],
    pub budget: &'a Budget,
}

/// What would be walked for a question.
pub(crate) struct Walks {
    pub legs: Vec<Plan>,
    /// Whether their states are followed one by one, whatever the other engines would offer.
    pub needs_graph: bool,
}

/// The engines and rewrites that have had a part in the answers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Used {
    pub engines: Vec<&'static str>,
    pub rewrites: Vec<&'static str>,
}

impl Used {
    pub(super) fn record(&mut self, engine: &'static str, reasons: &[Reason]) {
        add_once(&mut self.engines, engine);
        reasons.iter().for_each(|reason| self.record_rewrite(reason.pass));
    }

    pub(super) fn record_rewrite(&mut self, name: &'static str) {
        add_once(&mut self.rewrites, name);
    }
}

fn add_once(names: &mut Vec<&'static str>, name: &'static str) {
    if !names.contains(&name) {
        names.push(name);
    }
}

impl<'a> Solver<'a> {
    /// With every engine and rewrite.
    pub fn new(budget: &'a Budget) -> Self {
        Self { engine: None, skipped: &[], budget }
    }

    pub fn tally(self, puzzle: &Puzzle, question: &Question, used: &mut Used) -> Fallible<Tally> {
        match &puzzle.walkers {
            Some(walkers) => Family::new(self, puzzle, walkers, question).tally(used),
            None => self.tally_of_paths(puzzle, question, used),
        }
    }

    /// The plans that [`Self::tally`] would walk, or that stand for them, each with a note on any method around them.
    pub fn outline(self, puzzle: &Puzzle, question: &Question) -> Fallible<Walks> {
        match &puzzle.walkers {
            Some(walkers) => Family::new(self, puzzle, walkers, question).outline(),
            None => self.outline_of_paths(puzzle, question),
        }
    }

    pub(super) fn outline_of_paths(self, puzzle: &Puzzle, question: &Question) -> Fallible<Walks> {
        let planned = self.plan(puzzle, question)?;
        Ok(match self.may_add_up_loops(&planned) {
            true => Walks { legs: vec![loops::outline(puzzle, question, self)?], needs_graph: true },
            false => Walks { legs: planned.legs, needs_graph: false },
        })
    }

    /// Walks the puzzle's own plan, in which a family is one path.
    pub(super) fn tally_of_paths(self, puzzle: &Puzzle, question: &Question, used: &mut Used) -> Fallible<Tally> {
        let mut planned = self.plan(puzzle, question)?;
        if let [plan] = &mut planned.legs[..] {
            self.find_keys_first(plan, puzzle, question, used)?;
        }
        if !self.may_add_up_loops(&planned) {
            return self.tally_finite(&planned, puzzle, question, used);
        }

        // Where the loops give no sum, the ordinary walk finds the loop or the path that its error shows.
        let failure = match loops::tally(puzzle, question, self, used) {
            Ok(Some(tally)) => return Ok(tally),
            Ok(None) => None,
            // A weight times a term of a `total` may overflow, which is beside the point if even the count has no end.
            Err(error) if error.code == Code::Overflow => {
                let count = loops::tally(puzzle, &Question::count(), self, used);
                Some(error).filter(|_| !matches!(count, Ok(None)))
            }
            Err(error) => Some(error),
        };
        self.tally_finite(&planned, puzzle, question, used)
            .map_err(|error| failure.filter(|_| error.code == Code::InfinitePaths).unwrap_or(error))
    }

    /// Whether `graph` may answer. The methods that follow single states outside any engine go by its name.
    pub(super) fn may_follow_states(self) -> bool {
        self.engine.is_none_or(|engine| engine == GRAPH)
    }

    fn may_add_up_loops(self, planned: &Planned) -> bool {
        self.may_follow_states() && planned.legs.iter().any(loops::may_add_up)
    }

    /// Where a register grows with each round of a loop, the states have no end. A plainer question then shows which
    /// groups there are, so that a search can stop at the best path of the last.
    fn find_keys_first(self, plan: &mut Plan, puzzle: &Puzzle, question: &Question, used: &mut Used) -> Fallible<()> {
        if !plan.may_be_endless() || plan.history.is_some() || !plan.ranks_paths() || !has_growing_register(plan) {
            return Ok(());
        }

        // A count also shows a loop on the best paths, which a growing total would hide.
        let plainer = match question.sums.iter().any(|sum| !Question::count().sums.contains(sum)) {
            true => Question::count(),
            false if question.key.is_some() && plan.objective_never_improves() => Question::exists(),
            false => return Ok(()),
        };
        let plainer = Question { key: question.key.clone(), keys_wanted: question.keys_wanted, ..plainer };
        let tally = self.tally_of_paths(puzzle, &plainer, used)?;
        if tally.groups.is_empty() {
            plan.require = Expr::truth(false);
        }

        let is_wanted =
            |key: &Value| question.keys_wanted.zip(key.as_integer()).is_none_or(|(wanted, key)| wanted.contains(key));
        plan.goal.known_keys = Some(Arc::new(tally.groups.into_keys().flatten().filter(is_wanted).collect()));
        Ok(())
    }

    /// It is an error if a sum is asked for, and infinitely many paths count.
    fn tally_finite(self, planned: &Planned, puzzle: &Puzzle, question: &Question, used: &mut Used) -> Fallible<Tally> {
        if let [plan] = &planned.legs[..]
            && plan.may_be_endless()
            && plan.history.is_none()
            && plan.goal.objective.is_empty()
            && has_growing_register(plan)
            && !question.sums.is_empty()
            && (question.key.is_some() || question.sums != Question::count().sums)
        {
            // What is observed may grow with each round of a loop, and then hides that the paths are endless.
            self.count_without_loops(puzzle, used)?;
        }
        let outcome = match self.run(planned, used) {
            // A leg knows only its own part of the path to an error.
            Err(error) if planned.legs.len() > 1 && error.code.class() != Class::Limit => {
                self.run(&plan::uncut(puzzle, question, self.skipped, self.budget)?, used)
            }
            outcome => outcome,
        };
        match outcome {
            Err(error) if error.code == Code::Overflow && planned.legs.iter().any(multiplies_anew) => {
                self.tally_as_written(puzzle, question, used)?.ok_or(error)
            }
            outcome => outcome,
        }
    }

    /// A short try with the spec's own sums in the state, which may fit 64 bits where their multiples did not.
    fn tally_as_written(self, puzzle: &Puzzle, question: &Question, used: &mut Used) -> Fallible<Option<Tally>> {
        let skipped = &[self.skipped, &plan::MULTIPLYING.map(String::from)].concat();
        let budget = &self.budget.portion(work(chooser::LONGEST_PROBE), u64::MAX);
        let solver = Solver { engine: self.engine.map(|_| GRAPH), skipped, budget };
        match solver.plan(puzzle, question).and_then(|planned| solver.tally_finite(&planned, puzzle, question, used)) {
            Err(error) if error.code == Code::InfinitePaths => Err(error),
            outcome => self.budget.spend(0).map(|()| outcome.ok()),
        }
    }

    /// Counts all paths, best or not. A loop on them is an error, even one that adds up.
    pub(super) fn count_without_loops(self, puzzle: &Puzzle, used: &mut Used) -> Fallible<Tally> {
        let question = Question { ranked: false, ..Question::count() };
        self.run(&plan::plan(puzzle, &question, self.skipped, self.budget)?, used)
    }

    /// The plan of a question whose tally is that of its legs, with no method around them.
    pub(super) fn plain_plan(self, puzzle: &Puzzle, question: &Question) -> Fallible<Option<Planned>> {
        if puzzle.walkers.is_some() {
            return Ok(None);
        }
        let planned = plan::plan(puzzle, question, self.skipped, self.budget)?;
        let may_loop = planned.legs.iter().any(|leg| leg.may_be_endless() && leg.history.is_none());
        Ok((!may_loop && !self.may_add_up_loops(&planned)).then_some(planned))
    }

    fn run(self, planned: &Planned, used: &mut Used) -> Fallible<Tally> {
        self.multiply_legs(planned, &mut |leg| {
            let (tally, engine, rewrites) = crate::solve::evaluate(leg, self.engine, self.budget)?;
            used.record(engine, &leg.reasons);
            used.record(engine, &rewrites);
            Ok(tally)
        })
    }

    /// The answer to a question, from the tally of each of its legs in turn.
    pub(super) fn multiply_legs(
        self,
        planned: &Planned,
        tally_of: &mut dyn FnMut(&Plan) -> Fallible<Tally>,
    ) -> Fallible<Tally> {
        let (mut tally, mut factor) = (Tally::default(), None::<Amount>);
        for leg in &planned.legs {
            if let Some(count) = tally.groups.values().next().and_then(|group| group.sums.first()) {
                factor = Some(count.clone());
            }
            tally = tally_of(leg)?;
            if tally.groups.is_empty() {
                break;
            }
            if let Some(factor) = &factor {
                for sum in tally.groups.values_mut().flat_map(|group| &mut group.sums) {
                    *sum = sum.times(factor, &mut self.budget.meter())?;
                }
            }
        }
        rescaled(tally, planned, self.budget)
    }
}

fn multiplies_anew(plan: &Plan) -> bool {
    plan.reasons.iter().any(|reason| plan::MULTIPLYING.contains(&reason.pass))
}

/// Whether some register has so many values that it may well grow with each round of a loop.
fn has_growing_register(plan: &Plan) -> bool {
    plan.registers.iter().any(|register| register.range.size() > MOST_REGISTER_VALUES)
}

/// Undoes the scaling by which the planner made fractions whole.
pub(super) fn rescaled(mut tally: Tally, planned: &Planned, budget: &Budget) -> Fallible<Tally> {
    let mut meter = budget.meter();
    for group in tally.groups.values_mut() {
        for (sum, scale) in group.sums.iter_mut().zip(&planned.sum_scales).filter(|(_, scale)| !scale.is_one()) {
            if planned.may_round {
                // A long fraction takes far longer to reduce than to round.
                *sum = Amount::Rounded(sum.to_ball());
            }
            *sum = sum.times(&Amount::exact(scale.clone()), &mut meter)?;
        }
        for (best, divisor) in group.best.iter_mut().zip(&planned.best_divisors).filter(|(_, divisor)| **divisor != 1) {
            *best = Value::number(fraction::divide(&best.to_fraction(), &RBig::from(*divisor), &mut meter)?);
        }
    }
    Ok(tally)
}

/// The budget for work that has no price beforehand. It gives the warning once that work proves long.
pub(super) fn warning_if_long(budget: &Budget, warning: Diagnostic) -> Budget {
    let budget = budget.gauged();
    budget.warn_after(work(chooser::LONGEST_UNPRICED), Box::new(|| warning));
    budget
}
