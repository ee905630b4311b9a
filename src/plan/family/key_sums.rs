//! What it means for a single walker that a key must have a given sum over the family.

use crate::bind::puzzle::Puzzle;
use crate::check::rules::Rule;
use crate::diagnostic::Fallible;
use crate::expr::{Comparison, Expr, Interval};
use crate::host::Budget;
use crate::plan::{Question, uncut};

/// If some keys must have given sums, the puzzle and question from which one walker's plan is made.
///
/// Those keys come first in the question's key, where [`join`](super::join) finds them. Each walker must also leave room
/// for the others' shares, which ends a loop that makes a key grow.
pub(in crate::plan) fn with_key_sums(
    puzzle: &Puzzle,
    question: &Question,
    budget: &Budget,
) -> Fallible<Option<(Puzzle, Question)>> {
    let Some(walkers) = puzzle.walkers.as_ref().filter(|walkers| !walkers.key_sums.is_empty()) else { return Ok(None) };
    let (mut narrowed, others) = (puzzle.clone(), walkers.routes.len() as i128 - 1);
    for (key, sum) in &walkers.key_sums {
        let Interval { low, high } = range_of(key, puzzle, budget)?;
        for (comparison, share) in [(Comparison::LessOrEqual, low), (Comparison::GreaterOrEqual, high)] {
            let left = i64::try_from(i128::from(*sum) - others * i128::from(share));
            if let Some(left) = left.ok().filter(|_| Interval::point(share).is_bounded()) {
                let condition = key.clone().compare(comparison, Expr::integer(left));
                narrowed.rules.requires.push(Rule { condition, span: key.span });
            }
        }
    }

    let keys = walkers.key_sums.iter().map(|(key, _)| key).chain(&question.key).cloned().collect();
    Ok(Some((narrowed, Question { key: Some(Expr::cell(keys, walkers.span)), ..question.clone() })))
}

/// The values that the key can have at the end of any one walker's path.
fn range_of(key: &Expr, puzzle: &Puzzle, budget: &Budget) -> Fallible<Interval> {
    let question = Question { key: Some(key.clone()), ..Question::exists() };
    let plan = &uncut(&puzzle.alone(), &question, &[], budget)?.legs[0];
    Ok(plan.goal.key.as_ref().map_or(Interval::ALL, |key| plan.ranges_at_end().of(key)))
}
