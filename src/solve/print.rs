//! The lines of a puzzle's `print`s.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Solver, Used};
use crate::bind::puzzle::Puzzle;
use crate::check::rules::Print;
use crate::diagnostic::{Class, Code, Diagnostic, Fallible};
use crate::engine::{Group, Tally};
use crate::expr::{Answers, Env, Evaluator, Expr, InGroup, Interval, List, Op, Outcome, Reads, Value};
use crate::plan::Question;

const MAX_LINES: u64 = 10_000_000;

/// What one or more prints with the same key read of the paths.
#[derive(Clone, PartialEq)]
struct Need {
    key: Option<usize>,
    outcomes: BTreeSet<Outcome>,
    /// The range of the listed keys, if every print lists integers.
    keys: Option<Interval>,
    lists_groups: bool,
}

impl Need {
    fn of(print: &Print) -> Self {
        let mut outcomes = BTreeSet::new();
        for item in &print.items {
            item.walk(|part| {
                outcomes.extend(if let Op::Outcome(outcome) = part.op { Some(outcome) } else { None });
                part.reads.contains(Reads::OUTCOME)
            });
        }
        let keys = print.over.as_ref().and_then(|over| match over.as_constant()? {
            Value::List(keys) if let List::Box(range) = &**keys => {
                (range.low.len() == 1).then(|| Interval::new(range.low[0], range.high[0]))
            }
            Value::List(keys) => {
                keys.iter().try_fold(Interval::EMPTY, |range, key| Some(range.hull(Interval::point(key.as_integer()?))))
            }
            _ => None,
        });
        Self {
            key: print.key,
            outcomes,
            keys: keys.filter(|keys| !keys.is_empty()),
            lists_groups: print.key.is_some() && print.over.is_none(),
        }
    }

    /// What all the prints with this one's key need, so that one walk serves them.
    fn shared(print: &Print, puzzle: &Puzzle) -> Self {
        let others = puzzle
            .rules
            .prints
            .iter()
            .filter(|other| other.key == print.key)
            .map(Self::of)
            .filter(|need| !need.is_empty());
        others.fold(Self::of(print), |need, other| Self {
            outcomes: &need.outcomes | &other.outcomes,
            keys: need.keys.zip(other.keys).map(|(a, b)| a.hull(b)),
            lists_groups: need.lists_groups || other.lists_groups,
            key: need.key,
        })
    }

    fn is_empty(&self) -> bool {
        self.outcomes.is_empty() && !self.lists_groups
    }

    fn only(&self, wanted: &[Outcome]) -> Self {
        Self {
            outcomes: self.outcomes.iter().copied().filter(|outcome| wanted.contains(outcome)).collect(),
            ..self.clone()
        }
    }

    fn sums(&self) -> impl Iterator<Item = Outcome> {
        self.outcomes.iter().copied().filter(|outcome| matches!(outcome, Outcome::Count | Outcome::Total(_)))
    }

    fn question(&self, puzzle: &Puzzle) -> Question {
        let factor =
            |sum| if let Outcome::Total(total) = sum { puzzle.rules.totals[total].clone() } else { Expr::integer(1) };
        Question {
            key: self.key.map(|key| puzzle.rules.keys[key].clone()),
            keys_wanted: self.keys,
            sums: self.sums().map(factor).collect(),
            ranked: self.outcomes.iter().any(|outcome| *outcome != Outcome::Exists),
            needs_reach: self.lists_groups || self.outcomes.contains(&Outcome::Exists) || self.sums().next().is_none(),
        }
    }
}

/// The different questions that the prints ask.
pub(crate) fn questions(puzzle: &Puzzle) -> Vec<Question> {
    let mut questions: Vec<Question> = Vec::new();
    for print in puzzle.rules.prints.iter().filter(|print| !Need::of(print).is_empty()) {
        if !questions.iter().any(|other| other.key.as_ref() == print.key.map(|key| &puzzle.rules.keys[key])) {
            questions.push(Need::shared(print, puzzle).question(puzzle));
        }
    }
    questions
}

/// Prints one case after another.
pub(crate) struct Printer<'a> {
    solver: Solver<'a>,
    pub used: Used,
    /// Whether the latest case was asked about its paths and showed none, or only a count of 0.
    pub found_nothing: bool,
    /// Whether it is certain that it has none.
    pub found_no_path: bool,
    lines: u64,
    answers: Vec<(Need, Fallible<Rc<Tally>>)>,
}

impl<'a> Printer<'a> {
    pub fn new(solver: Solver<'a>) -> Self {
        Self {
            solver,
            used: Used::default(),
            found_nothing: false,
            found_no_path: false,
            lines: 0,
            answers: Vec::new(),
        }
    }

    pub fn print(&mut self, puzzle: &Puzzle, write: &mut dyn FnMut(Vec<String>) -> Fallible<()>) -> Fallible<()> {
        self.answers.clear();
        puzzle.rules.prints.iter().try_for_each(|print| self.print_one(puzzle, print, write))?;

        let is_blank = |group: &Group| {
            !group.sums.is_empty() && group.best.is_empty() && group.sums.iter().all(|sum| sum.to_fraction().is_zero())
        };
        let mut tallies = self.answers.iter().map(|(_, tally)| tally);
        self.found_nothing = tallies.len() > 0
            && tallies.all(|tally| tally.as_ref().is_ok_and(|tally| tally.groups.values().all(is_blank)));
        let is_certain = |need: &Need| need.question(puzzle).needs_reach;
        self.found_no_path = self
            .answers
            .iter()
            .any(|(need, tally)| is_certain(need) && tally.as_ref().is_ok_and(|tally| tally.groups.is_empty()));
        Ok(())
    }

    fn tally(&mut self, puzzle: &Puzzle, need: &Need) -> Fallible<Rc<Tally>> {
        if let Some((_, known)) = self.answers.iter().find(|(known, _)| known == need) {
            return known.clone();
        }
        let tally = self.solver.tally(puzzle, &need.question(puzzle), &mut self.used).map(Rc::new);
        self.answers.push((need.clone(), tally.clone()));
        tally
    }

    /// As much as can be found of what the print needs, and the error that keeps the rest unknown.
    ///
    /// An endless count is an error only where it is read: `if best > 0 then "no" else count` may do without it.
    fn find(&mut self, puzzle: &Puzzle, print: &Print) -> Fallible<(Need, Rc<Tally>, Option<Diagnostic>)> {
        let own = Need::of(print);
        if own.is_empty() {
            return Ok((own, Rc::default(), None));
        }
        let shared = self
            .answers
            .iter()
            .map(|(need, _)| need)
            .find(|need| need.key == own.key)
            .cloned()
            .unwrap_or_else(|| Need::shared(print, puzzle));
        match self.tally(puzzle, &shared) {
            Ok(tally) => return Ok((shared, tally, None)),
            Err(error) if error.code.class() == Class::Limit => return Err(error),
            Err(_) => {}
        }

        // Ask for less and less, until what is left has an answer.
        let mut failure: Option<Diagnostic> = None;
        for need in [own.clone(), own.only(&[Outcome::Exists, Outcome::Best]), own.only(&[Outcome::Exists])] {
            match self.tally(puzzle, &need) {
                Ok(tally) => return Ok((need, tally, failure)),
                Err(error)
                    if matches!(error.code, Code::InfinitePaths | Code::UnboundedOptimum)
                        && !own.only(&[Outcome::Exists, Outcome::Best]).outcomes.is_empty() =>
                {
                    failure = Some(error)
                }
                Err(error) if error.code == Code::InfinitePaths && print.over.is_some() => {
                    return Err(error.help("`over` only chooses what is printed; it bounds no path"));
                }
                Err(error) => return Err(failure.unwrap_or(error)),
            }
        }
        Err(failure.unwrap_or_else(|| Diagnostic::new(Code::InfinitePaths, "infinitely many paths count")))
    }

    fn print_one(
        &mut self,
        puzzle: &Puzzle,
        print: &Print,
        write: &mut dyn FnMut(Vec<String>) -> Fallible<()>,
    ) -> Fallible<()> {
        let budget = self.solver.budget;
        let mut env = Env::new(budget);
        let listed = print
            .over
            .as_ref()
            .map(|over| env.list(over).and_then(|keys| env.run_through(keys.len(), over.span).map(|()| keys)))
            .transpose()?;
        let (need, tally, failure) = self.find(puzzle, print)?;
        budget.begin("printing", 0);

        self.lines += if listed.is_some() || print.key.is_none() { 1 } else { tally.groups.len() as u64 };
        if self.lines > MAX_LINES {
            return Err(Diagnostic::new(Code::OutputSize, "the output would pass 10,000,000 lines")
                .at(print.span, "this prints the line too many")
                .help("group by a key with fewer values, or give the input fewer cases"));
        }

        let mut memory = budget.empty_reservation("the printed line");
        let mut push_items = |group: Option<&Group>, line: &mut Vec<String>| {
            let mut found = Found { outcomes: outcomes(&need, group), failure: failure.clone() };
            let mut env = Evaluator::for_results(budget, &mut found, puzzle.modulus);
            if line.len() <= crate::expr::MAX_AXES {
                memory.resize(0)?;
            }
            for item in &print.items {
                env.tick(item.size.saturating_add(64))?;
                let items = env.items(item)?;
                memory.grow(items.iter().map(|item| 80 + 2 * item.len() as u64).sum())?;
                line.extend(items);
            }
            Ok(())
        };

        match (&print.key, listed) {
            (Some(key), None) => tally.groups.iter().try_for_each(|(value, group)| {
                let mut line = Vec::new();
                value.iter().for_each(|value| value.push_items(&puzzle.rules.keys[*key].ty, &mut line));
                push_items(Some(group), &mut line).and_then(|()| write(line))
            }),
            (_, listed) => {
                let mut line = Vec::new();
                match listed {
                    Some(keys) => {
                        keys.iter().try_for_each(|key| push_items(tally.groups.get(&Some(key)), &mut line))?
                    }
                    None => push_items(tally.groups.get(&None), &mut line)?,
                }
                write(line)
            }
        }
    }
}

/// What the paths of one group came to.
struct Found {
    outcomes: Vec<(Outcome, Value)>,
    /// Why some outcomes are missing.
    failure: Option<Diagnostic>,
}

impl Answers for Found {
    fn outcome(&mut self, wanted: Outcome, _: Option<&Value>, _: &[InGroup]) -> Fallible<Value> {
        let missing =
            || self.failure.clone().unwrap_or_else(|| Diagnostic::new(Code::Declined, "this result is unknown"));
        Ok(self.outcomes.iter().find(|(outcome, _)| *outcome == wanted).ok_or_else(missing)?.1.clone())
    }

    fn keys(&mut self, _: usize, _: &[InGroup]) -> Fallible<std::sync::Arc<List>> {
        Err(Diagnostic::new(Code::Declined, "these groups are unknown"))
    }
}

/// The values of `count`, `exists`, `best` and the totals for a group, or for a key without paths.
fn outcomes(need: &Need, group: Option<&Group>) -> Vec<(Outcome, Value)> {
    let sum = |index: usize| group.map_or(Value::Int(0), |group| Value::number(group.sums[index].to_fraction()));
    let mut outcomes: Vec<_> = need.sums().enumerate().map(|(index, outcome)| (outcome, sum(index))).collect();
    outcomes.push((Outcome::Exists, Value::Int(group.is_some().into())));
    if need.outcomes.contains(&Outcome::Best) {
        let best = group.map_or(Value::None, Group::best_value);
        outcomes.push((Outcome::Best, best));
    }
    outcomes
}
