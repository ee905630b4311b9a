//! The results that the engines give: `count`, `exists`, `best`, the totals, the keys that have paths, and `infinite`.

use std::sync::Arc;

use super::inquiry::{Inquiry, Key, is_endless};
use super::needs::{Need, is_sum, is_tallied};
use crate::bind::puzzle::Puzzle;
use crate::diagnostic::{Class, Code, Diagnostic, Fallible};
use crate::engine::common::costs::{results as cost, work};
use crate::engine::{Group, Tally};
use crate::expr::{List, Outcome, Type, Value};
use crate::number::{Amount, Ball, Modulus, Precision};
use crate::plan::{self, Question};
use crate::solve::Solver;

/// A count that is only wanted for its error is taken modulo this, to keep it short.
const ANY_PRIME: u64 = 1_000_000_007;

fn has_ball(tally: &Fallible<Arc<Tally>>, is_such: fn(Ball) -> bool) -> bool {
    let mut sums = tally.iter().flat_map(|tally| tally.groups.values()).flat_map(|group| &group.sums);
    sums.any(|sum| matches!(sum, Amount::Rounded(ball) if is_such(*ball)))
}

impl Inquiry<'_> {
    pub(super) fn tally(&mut self, need: &Need) -> Fallible<Arc<Tally>> {
        if let Some((_, known)) = self.tallies.iter().find(|(known, _)| known == need) {
            return known.clone();
        }
        let question = Question { precision: self.precision, ..need.question(&self.puzzle, self.key.as_ref()) };
        let tally = self.solver.tally(&self.puzzle, &question, &mut self.used()).map(Arc::new);
        // A timeout is reported again later, and must name the stage that it cut short.
        if tally.is_ok() {
            self.solver.budget.begin("printing", 0);
        }
        self.tallies.push((need.clone(), tally.clone()));
        tally
    }

    /// The tally that serves all prints, unless it fails. Then a smaller one may still have an answer.
    fn shared_tally(&mut self, wanted: Outcome) -> Fallible<Option<Arc<Tally>>> {
        let known = self.tallies.iter().find(|(known, _)| *known == self.shared).map(|(_, tally)| tally.clone());
        match known.unwrap_or_else(|| self.tally(&self.shared.clone())) {
            Ok(tally) => Ok(Some(tally)),
            // One sum costs about as much as all of them.
            Err(error) if error.code.class() == Class::Limit && is_sum(wanted) => Err(error),
            Err(_) => self.solver.budget.spend(0).map(|()| None),
        }
    }

    /// A tally that holds the outcome, and its place among the sums. An error in one outcome is no error of the others.
    fn tally_with(&mut self, outcome: Outcome) -> Fallible<(Arc<Tally>, usize)> {
        let shared = if self.shared.outcomes.contains(&outcome) { self.shared_tally(outcome)? } else { None };
        Ok(match shared {
            Some(tally) => (tally, self.shared.sums().take_while(|sum| *sum != outcome).count()),
            None => (self.tally(&self.need.only([outcome])).map_err(|error| self.with_help_on_over(error))?, 0),
        })
    }

    /// A ball around `count` or a total.
    pub(super) fn rounded(&mut self, outcome: Outcome, group: &Key) -> Fallible<Ball> {
        if self.leave_a_list_to_each_group()? {
            return Ok(self.outcome(outcome, None, group)?.to_ball());
        }
        let (tally, place) = self.tally_with(outcome)?;
        Ok(tally.groups.get(group).map_or(Ball::ZERO, |group| group.sums[place].to_ball()))
    }

    /// Whether some sum so far has been rounded to a ball of this kind.
    pub(super) fn has_ball(&self, is_such: fn(Ball) -> bool) -> bool {
        self.tallies.iter().any(|(_, tally)| has_ball(tally, is_such))
    }

    /// Forgets the rounded tallies, and asks for the next ones with this precision.
    pub(super) fn refine_to(&mut self, precision: Precision) {
        if std::mem::replace(&mut self.precision, precision) != precision {
            self.tallies.retain(|(_, tally)| !has_ball(tally, |_| true));
        }
    }

    /// `count`, `exists`, `best` or a total.
    pub(super) fn tallied(&mut self, outcome: Outcome, group: &Key) -> Fallible<Value> {
        if is_sum(outcome) {
            self.refine_to(Precision::Exact);
        }
        let (tally, place) = self.tally_with(outcome)?;
        let group = tally.groups.get(group);
        Ok(match outcome {
            Outcome::Exists => Value::Int(group.is_some().into()),
            Outcome::Best => group.map_or(Value::None, Group::best_value),
            _ => group.map_or(Value::Int(0), |group| Value::number(group.sums[place].to_fraction())),
        })
    }

    fn with_help_on_over(&self, error: Diagnostic) -> Diagnostic {
        let is_listed = self.key.is_some() && !self.need.lists_groups;
        if is_listed && error.code == Code::InfinitePaths {
            error.help("`over` only chooses what is printed; it bounds no path")
        } else {
            error
        }
    }

    /// The values of the key that have paths, rising.
    pub(super) fn keys(&mut self) -> Fallible<Arc<List>> {
        self.leave_a_list_to_each_group()?;
        if !self.need.outcomes.iter().all(|outcome| is_tallied(*outcome)) {
            self.refuse_endless_keys()?;
        }
        let tally = match self.tally(&self.shared.clone()) {
            Ok(tally) => tally,
            // Where only sums are read, the loop that has no sum is the answer: the keys may have no end either.
            Err(error)
                if (is_endless(&error) || error.code.class() == Class::Limit)
                    && self.need.outcomes.iter().all(|outcome| is_sum(*outcome)) =>
            {
                return Err(error);
            }
            Err(_) => self.solver.budget.spend(0).and_then(|()| self.tally(&self.need.only([Outcome::Exists])))?,
        };
        Ok(Arc::new(List::from_values(tally.groups.keys().flatten().cloned())))
    }

    /// Fails with the loop, if paths have one, nothing bounds the key, and a short try does not list its values.
    fn refuse_endless_keys(&mut self) -> Fallible<()> {
        let (budget, question) = (self.solver.budget, Question { key: self.key.clone(), ..Question::exists() });
        if plan::uncut(&self.puzzle.alone(), &question, &[], budget)?.legs[0].has_finitely_many_states() {
            return Ok(());
        }

        let portion = budget.portion(work(cost::KEYS_PROBE), u64::MAX);
        let listed = Solver { budget: &portion, ..self.solver }.tally(&self.puzzle, &question, &mut self.used());
        if listed.is_err_and(|error| error.code.class() == Class::Limit)
            && let Err(error) = self.solver.count_without_loops(&self.puzzle, &mut self.used())
            && is_endless(&error)
        {
            return Err(error.help("the key keeps taking new values; `over` can list those that are wanted"));
        }
        budget.spend(0)
    }

    /// Fails if the count of some group is the error of infinitely many paths, or its optimum has no end.
    pub(super) fn refuse_if_endless(&mut self) -> Fallible<()> {
        if self.endless.is_none() {
            self.endless = Some(match self.count_if_paths_may_loop() {
                Ok(()) => None,
                Err(error) if is_endless(&error) => Some(error),
                Err(error) => return Err(error),
            });
        }
        self.endless.clone().flatten().map_or(Ok(()), Err)
    }

    fn count_if_paths_may_loop(&mut self) -> Fallible<()> {
        let one_walker = Puzzle { walkers: None, ..self.puzzle.clone() };
        if plan::faithful(&one_walker, &Question::exists(), self.solver.budget)?.has_finitely_many_paths()
            || (self.shared.outcomes.contains(&Outcome::Count) && self.shared_tally(Outcome::Count)?.is_some())
        {
            return Ok(());
        }

        // A fraction may have no residue.
        let starts = self.puzzle.starts.iter().map(|start| &start.weight);
        let mut weights = self.puzzle.rules.moves.iter().map(|rule| &rule.weight).chain(starts);
        let modulus = weights.all(|weight| weight.ty != Type::Fraction).then(|| Modulus::new(ANY_PRIME));
        let puzzle = Puzzle { modulus, ..self.puzzle.clone() };
        let question = self.need.only([Outcome::Count]).question(&puzzle, self.key.as_ref());
        self.solver.tally(&puzzle, &question, &mut self.used()).map(drop)
    }

    /// For each tally so far, whether it shows no path, or only sums of 0.
    pub(super) fn blank_tallies(&self) -> impl Iterator<Item = bool> {
        let is_blank = |group: &Group| {
            !group.sums.is_empty() && group.best.is_empty() && group.sums.iter().all(|sum| sum.is_zero())
        };
        self.tallies.iter().map(move |(_, tally)| tally.as_ref().is_ok_and(|tally| tally.groups.values().all(is_blank)))
    }

    /// Whether a tally so far is certain that there is no path.
    pub(super) fn found_no_path(&self) -> bool {
        let is_empty = |tally: &Arc<Tally>| tally.groups.is_empty();
        self.tallies
            .iter()
            .any(|(need, tally)| need.needs_reach() && need.keys.is_none() && tally.as_ref().is_ok_and(is_empty))
    }
}
