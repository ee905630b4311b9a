//! From the paths that count to what a run may print.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::expression::Expr;
use super::puzzle::Puzzle;
use super::value::Value;
use super::walk::{Finish, Walked};

pub const INFINITE: &str = "ways::infinite_paths";
const UNBOUNDED: &str = "ways::unbounded_optimum";

/// The right outcomes of a run. There are several where the language lets an engine skip an error.
#[derive(Debug)]
pub struct Expected {
    /// The printed lines, unless an error is due.
    pub answer: Option<String>,
    pub errors: BTreeSet<&'static str>,
    pub has_paths: bool,
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let outcomes: Vec<&str> = self.answer.as_deref().into_iter().chain(self.errors.iter().copied()).collect();
        outcomes.join(" or ").fmt(f)
    }
}

pub fn best_of<'a>(puzzle: &Puzzle, finishes: &[&'a Finish]) -> Vec<&'a Finish> {
    let values = finishes.iter().map(|finish| &finish.objective);
    let best = if puzzle.maximize { values.max() } else { values.min() };
    finishes.iter().copied().filter(|finish| Some(&finish.objective) == best).collect()
}

/// `None` where the language leaves too much open.
pub fn expected(puzzle: &Puzzle, walked: &Walked) -> Option<Expected> {
    let mut errors = walked.faults.clone();
    let only_exists = puzzle.prints.iter().all(|print| print.items.iter().all(|item| item.is_name("exists")));
    let mut must_fail = walked.finished_in_doubt;
    if must_fail && (only_exists || puzzle.objective.is_some() || puzzle.prints.iter().any(|p| p.over.is_some())) {
        // An engine may stop at the first path or the best, or leave out a key.
        return None;
    }
    let last_situations = walked.finishes.iter().filter_map(|finish| finish.situations.last().copied()).collect();
    if walked.loops.as_ref().is_some_and(|loops| loops.improve(last_situations)) {
        let is_tuple = matches!(walked.finishes[0].objective, Some(Value::Tuple(_)));
        if is_tuple || puzzle.prints.iter().any(|print| print.over.is_some()) {
            return None;
        }
        errors.extend([UNBOUNDED, INFINITE]);
        must_fail |= !only_exists;
    }

    let is_endless = |finish: &&Finish| {
        walked.loops.as_ref().is_some_and(|loops| finish.situations.iter().any(|at| loops.free.contains(at)))
    };
    let mut lines = Vec::new();
    for (index, print) in puzzle.prints.iter().enumerate() {
        let mut groups: BTreeMap<Option<Value>, Vec<&Finish>> = BTreeMap::new();
        for finish in &walked.finishes {
            let key = match &finish.printed[index].0 {
                Some(truth @ Value::Truth(_)) if print.over.is_some() => Some(Value::Integer(truth.integer())),
                key => key.clone(),
            };
            groups.entry(key).or_default().push(finish);
        }
        groups.values_mut().for_each(|group| *group = best_of(puzzle, group));
        let keys: Vec<Option<Value>> = match (&print.by, &print.over) {
            (None, _) => vec![None],
            (_, Some(list)) => puzzle.constant(list).flatten().into_iter().map(Some).collect(),
            _ => groups.keys().cloned().collect(),
        };
        let group = |key| groups.get(key).map_or(&[][..], Vec::as_slice);
        if print.items.iter().any(|item| !item.is_name("exists") && !item.is_name("best")) {
            errors.extend(groups.values().flatten().any(is_endless).then_some(INFINITE));
            must_fail |= keys.iter().flat_map(group).any(is_endless);
        }
        let results = keys.iter().map(|key| results(puzzle, index, group(key))).collect::<Option<Vec<_>>>()?;
        if print.by.is_some() && print.over.is_none() {
            lines.extend(keys.iter().flatten().zip(results).map(|(key, results)| format!("{key} {results}")));
        } else {
            lines.push(results.join(" "));
        }
    }
    let answer = (!must_fail).then(|| lines.join("\n"));
    Some(Expected { answer, errors, has_paths: !walked.finishes.is_empty() || walked.finished_in_doubt })
}

fn results(puzzle: &Puzzle, print: usize, paths: &[&Finish]) -> Option<String> {
    let mut totals = 0..;
    let mut result = |item: &Expr| match item {
        _ if item.is_name("exists") => Some((!paths.is_empty()).to_string()),
        _ if item.is_name("best") => {
            Some(paths.first().and_then(|path| path.objective.as_ref()).map_or("none".into(), Value::to_string))
        }
        _ if item.is_name("count") => sum(puzzle, paths.iter().map(|path| path.weight.clone())),
        _ => {
            item.applying("total")?;
            let term = totals.next().unwrap();
            sum(puzzle, paths.iter().map(|path| &path.weight * &path.printed[print].1[term]))
        }
    };
    Some(puzzle.prints[print].items.iter().map(&mut result).collect::<Option<Vec<_>>>()?.join(" "))
}

fn sum(puzzle: &Puzzle, terms: impl Iterator<Item = RBig>) -> Option<String> {
    let exact = terms.fold(RBig::ZERO, |sum, term| sum + term);
    puzzle.modulus.map_or_else(|| Some(exact.to_string()), |modulus| Some(residue(&exact, modulus)?.to_string()))
}

/// `None` if the denominator has no inverse.
pub(super) fn residue(exact: &RBig, modulus: i64) -> Option<i128> {
    let reduce = |value: IBig| i128::try_from(value % IBig::from(modulus)).unwrap().rem_euclid(modulus.into());
    let (mut a, mut b) = ((i128::from(modulus), 0), (reduce(exact.denominator().clone().into()), 1));
    // Euclid's algorithm; each pair is a remainder and the multiple of the denominator that gives it.
    while b.0 != 0 {
        (a, b) = (b, (a.0 % b.0, a.1 - a.0 / b.0 * b.1));
    }
    (a.0 == 1).then(|| (reduce(exact.numerator().clone()) * a.1).rem_euclid(modulus.into()))
}
