//! Families of paths: every way to take one path for each walker.

use std::collections::BTreeSet;

use dashu_ratio::RBig;

use super::expression::Expr;
use super::operations::apply;
use super::puzzle::Puzzle;
use super::value::{Cell, Value};
use super::walk::{Finish, Walked, walk};

/// Each family as if it were one path. `None` if there are too many, or a loop that costs nothing or an error is met.
pub fn families<'a>(puzzle: &'a Puzzle, pairs: &[(Cell, Cell)], mut budget: usize) -> Option<Walked<'a>> {
    let mut families: Vec<Vec<&Finish>> = vec![Vec::new()];
    let walks: Vec<Walked> = pairs.iter().map(|pair| walk(puzzle, Some(pair), budget, false)).collect::<Option<_>>()?;
    for walked in &walks {
        // A loop that costs is on no best family, since the family without it meets no more.
        let has_only_costly_loops = walked.loops.as_ref().is_none_or(|loops| loops.all_cost());
        (walked.faults.is_empty() && has_only_costly_loops).then_some(())?;
        budget = budget.checked_sub(families.len() * walked.finishes.len() / 4)?;

        let mut larger = Vec::new();
        for (family, path) in families.iter().flat_map(|family| walked.finishes.iter().map(move |path| (family, path)))
        {
            if !puzzle.no_meetings || family.iter().all(|other| !meet(&other.cells, &path.cells)) {
                larger.push([&family[..], &[path]].concat());
            }
        }
        families = larger;
    }

    let finishes = families.iter().map(|family| added_up(puzzle, family)).collect();
    Some(Walked { finishes, faults: BTreeSet::new(), finished_in_doubt: false, loops: None })
}

fn meet(a: &[Cell], b: &[Cell]) -> bool {
    let is_shared = |cell| (a.first() == cell && b.first() == cell) || (a.last() == cell && b.last() == cell);
    a.iter().any(|cell| b.contains(cell) && !is_shared(Some(cell)))
}

fn added_up(puzzle: &Puzzle, family: &[&Finish]) -> Finish {
    let sum = |expr: &Expr, term: &dyn Fn(&Finish) -> Value| {
        let zero = expr.applying("tuple").map_or(Value::of(0), |parts| Value::Tuple(vec![Value::of(0); parts.len()]));
        family.iter().fold(zero, |sum, path| puzzle.noting_overflow(apply("+", &[sum, term(path)]).unwrap()))
    };
    let observed = puzzle.observed.iter().enumerate();
    Finish {
        cells: Vec::new(),
        weight: family.iter().fold(RBig::ONE, |product, path| product * &path.weight),
        objective: puzzle.objective.as_ref().map(|expr| sum(expr, &|path| path.objective.clone().unwrap())),
        observed: observed.map(|(place, (_, expr))| sum(expr, &|path| path.observed[place].clone())).collect(),
        situations: Vec::new(),
    }
}
