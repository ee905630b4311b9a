//! An objective that has a `path_list` or `move_list` as a part, without a list in any state.
//!
//! The best list is found letter by letter, from the states that the letters so far lead to. It then becomes a rule,
//! that a path must spell it, and any other result is one of that ordinary puzzle.

use super::inquiry::{Inquiry, Key, is_endless, without_needless_history};
use super::speller::best_list;
use super::spelling::{Spelling, spelled_list};
use crate::bind::puzzle::Puzzle;
use crate::check::rules::{Objective, Rule};
use crate::diagnostic::Fallible;
use crate::expr::{Comparison, Expr, Op, Outcome, Type, Value};
use crate::host::Budget;
use crate::plan::ListFact;
use crate::solve::Solver;

/// A puzzle's best list, and what is left to ask.
pub(super) struct Settled<'a> {
    /// The list's place among the parts of the objective.
    place: usize,
    /// It is `None` without paths.
    list: Option<Value>,
    /// The puzzle with only the parts before the list, if there are any.
    before: Option<Inquiry<'a>>,
    /// The puzzle whose paths spell the list.
    spelled: Inquiry<'a>,
}

/// The first part of the objective that is such a list, and its place.
fn list_part(puzzle: &Puzzle) -> Option<(usize, ListFact)> {
    let parts = puzzle.rules.objective.as_ref().filter(|_| puzzle.walkers.is_none())?.value.parts();
    parts.iter().enumerate().find_map(|(place, part)| Some((place, spelled_list(part, puzzle)?)))
}

/// The puzzle whose objective is what `change` makes of its parts.
fn with_parts(puzzle: &Puzzle, change: impl FnOnce(&mut Vec<Expr>)) -> Puzzle {
    let mut puzzle = puzzle.clone();
    puzzle.rules.objective = puzzle.rules.objective.take().and_then(|objective| {
        let mut parts = objective.value.parts();
        change(&mut parts);
        let value = match parts.len() {
            0 => return None,
            2.. if parts.iter().any(|part| !part.ty.is_scalar()) => {
                let ty = Type::Mixed(parts.iter().map(|part| part.ty.clone()).collect());
                Expr::new(Op::Tuple, parts, ty, objective.value.span)
            }
            _ => Expr::cell(parts, objective.value.span),
        };
        Some(Objective { value, ..objective })
    });
    puzzle
}

/// A list of the objective that can be found letter by letter.
pub(super) struct ListPart {
    place: usize,
    fact: ListFact,
    /// The puzzle with only the parts before it, and how its paths spell the list.
    before: Puzzle,
    spelling: Spelling,
}

impl ListPart {
    fn of(puzzle: &Puzzle, budget: &Budget) -> Fallible<Option<Self>> {
        let Some((place, fact)) = list_part(puzzle) else { return Ok(None) };
        let before = with_parts(puzzle, |parts| parts.truncate(place));
        let spelling = Spelling::new(&before, None, &fact, budget)?;
        Ok(spelling.map(|spelling| Self { place, fact, before, spelling }))
    }

    /// The best list, and the puzzle with the same best paths in which that part of the objective is 0.
    fn settle(&self, puzzle: &Puzzle, budget: &Budget) -> Fallible<(Option<Value>, Puzzle)> {
        let objective = puzzle.rules.objective.as_ref().expect("the list is a part of it");
        let list = best_list(&self.spelling, objective, budget)?;
        let mut puzzle = with_parts(puzzle, |parts| parts[self.place] = Expr::integer(0));
        let (fact, span) = (&self.fact, self.fact.span);
        let Some(list) = list else {
            puzzle.rules.requires.push(Rule { condition: Expr::truth(false), span });
            return Ok((None, puzzle));
        };

        let (length, facts) = (Expr::integer(list.len() as i64), &mut puzzle.rules.facts);
        let list = Value::list(list);
        let word = Expr::constant(list.clone(), Type::list(fact.element.ty.clone()), span);
        let said = fact.add_sum(fact.condition.clone(), facts);
        let is_wrong = fact.departs_from(&word, length.clone(), said.clone());
        let mistakes = fact.add_sum(Expr::all([fact.condition.clone(), is_wrong]), facts);

        let keeps = [
            mistakes.compare(Comparison::Equal, Expr::integer(0)),
            said.clone().compare(Comparison::LessOrEqual, length.clone()),
        ];
        puzzle.rules.keeps.extend(keeps.map(|condition| Rule { condition, span }));
        puzzle.rules.requires.push(Rule { condition: said.compare(Comparison::Equal, length), span });
        Ok((Some(list), puzzle))
    }
}

/// The puzzle with only the parts of the objective before a list that can be found letter by letter, if it has one.
pub(super) fn before_its_list(puzzle: &Puzzle, budget: &Budget) -> Fallible<Option<Puzzle>> {
    Ok(ListPart::of(puzzle, budget)?.map(|part| part.before))
}

/// A puzzle with the same paths in the same order, less the lists and the history that its states can do without.
pub(crate) fn with_fewest_states(puzzle: &Puzzle, solver: Solver<'_>) -> Fallible<Puzzle> {
    let mut puzzle = puzzle.clone();
    while let Some(part) = ListPart::of(&puzzle, solver.budget)? {
        puzzle = part.settle(&puzzle, solver.budget)?.1;
    }
    without_needless_history(&puzzle, None, solver.budget)
}

impl<'a> Inquiry<'a> {
    /// Finds out whether the objective has a list to settle. If so, a tally tells no more than which groups have paths.
    pub(super) fn leave_a_list_to_each_group(&mut self) -> Fallible<bool> {
        if self.settled.is_none() {
            let part = ListPart::of(&self.puzzle, self.solver.budget)?;
            if part.is_some() {
                self.shared = self.need.only([Outcome::Exists]);
            }
            self.settled = Some(part.map_or(Spelled::Never, |part| Spelled::NotYet(Box::new(part))));
        }
        Ok(!matches!(self.settled, Some(Spelled::Never)))
    }

    /// The result, if it depends on an objective with such a list.
    pub(super) fn by_a_settled_list(
        &mut self,
        outcome: Outcome,
        cell: Option<&Value>,
        group: &Key,
    ) -> Fallible<Option<Value>> {
        if !self.leave_a_list_to_each_group()? || outcome == Outcome::Exists {
            return Ok(None);
        }
        if group.is_some() {
            return self.alone(group).outcome(outcome, cell, &None).map(Some);
        }

        if let Some(Spelled::NotYet(part)) = &self.settled {
            self.settled = Some(Spelled::Found(self.settle(part).map(Box::new)));
        }
        match &mut self.settled {
            Some(Spelled::Found(Ok(settled))) if outcome == Outcome::Best => settled.best().map(Some),
            Some(Spelled::Found(Ok(settled))) => settled.spelled.outcome(outcome, cell, &None).map(Some),
            Some(Spelled::Found(Err(error))) if outcome == Outcome::Infinite && is_endless(error) => {
                Ok(Some(Value::Int(1)))
            }
            Some(Spelled::Found(Err(error))) => Err(error.clone()),
            _ => Ok(None),
        }
    }

    fn settle(&self, part: &ListPart) -> Fallible<Settled<'a>> {
        let (list, spelled) = part.settle(&self.puzzle, self.solver.budget)?;
        self.note_a_walk();
        let before = (part.place > 0).then(|| {
            let mut before = self.about(part.before.clone());
            before.shared = before.need.only([Outcome::Best]);
            before
        });
        Ok(Settled { place: part.place, list, before, spelled: self.about(spelled) })
    }
}

/// How far an inquiry has got with a list in its objective.
pub(super) enum Spelled<'a> {
    /// There is none that can be found letter by letter.
    Never,
    NotYet(Box<ListPart>),
    Found(Fallible<Box<Settled<'a>>>),
}

impl Settled<'_> {
    fn best(&mut self) -> Fallible<Value> {
        let Some(list) = self.list.clone() else { return Ok(Value::None) };
        let objective = self.spelled.puzzle.rules.objective.as_ref();
        let is_last = objective.is_some_and(|objective| objective.value.parts().len() == self.place + 1);

        // The parts before the list are quicker to find without it.
        let others = match &mut self.before {
            None if is_last => return Ok(list),
            Some(before) if is_last => before.outcome(Outcome::Best, None, &None)?,
            _ => self.spelled.outcome(Outcome::Best, None, &None)?,
        };
        let mut parts = if let Value::Tuple(parts) = others { parts.to_vec() } else { vec![others] };
        parts.resize(parts.len().max(self.place + 1), Value::None);
        parts[self.place] = list;
        Ok(Value::Tuple(parts.into()))
    }
}
