//! From the paths that count to what a run may print.

use std::collections::BTreeSet;
use std::fmt;

use super::evaluate::Scope;
use super::puzzle::{Print, Puzzle};
use super::results::Group;
use super::value::{Fault, INFINITE, OVERFLOW, UNBOUNDED, UNKNOWN, Value};
use super::walk::Walked;

/// The right outcomes of a run. There are several where the language lets an engine skip an error, and where the true
/// answer needs integers beyond 64 bits.
#[derive(Debug)]
pub struct Expected {
    /// The printed lines, unless an error is due.
    pub answer: Option<String>,
    pub errors: BTreeSet<&'static str>,
    pub has_paths: bool,
    /// Whether infinitely many paths count.
    pub is_endless: bool,
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let outcomes: Vec<&str> = self.answer.as_deref().into_iter().chain(self.errors.iter().copied()).collect();
        outcomes.join(" or ").fmt(f)
    }
}

/// `None` where the language leaves too much open.
pub fn expected(puzzle: &Puzzle, walked: &Walked) -> Option<Expected> {
    let all = Group::new(puzzle, walked.loops.as_ref(), walked.finishes.iter().collect());
    let lists_keys = puzzle.prints.iter().any(|print| print.over.is_some());
    let needs_every_path = ["count", "total"].iter().any(|result| puzzle.prints_any(result));
    if walked.finished_in_doubt && (!needs_every_path || puzzle.objective.is_some() || lists_keys) {
        // An engine may stop at the first path or the best, or leave out a key.
        return None;
    }

    let mut errors = walked.faults.clone();
    let asks_first = puzzle.prints_any("infinite");
    if all.is_unbounded() {
        // A loop that improves a later part may lie off the paths that are best in the first.
        if matches!(walked.finishes[0].objective, Some(Value::Tuple(_))) || (lists_keys && !asks_first) {
            return None;
        }
        errors.extend([UNBOUNDED, INFINITE].into_iter().filter(|_| !asks_first));
    }

    let mut lines = Ok(Vec::new());
    for print in &puzzle.prints {
        // The paths of a key that is not listed may be found to be endless too.
        if let (Some(key), Some(_), false) = (&print.by, &print.over, asks_first) {
            let is_endless = all.split(key, None).iter().any(|(_, group)| group.is_endless());
            errors.extend((is_endless && needs_every_path).then_some(INFINITE));
        }
        match printed(print, Scope { group: Some(&all), ..puzzle.on_cell(&[]) }) {
            Ok(more) => lines.iter_mut().for_each(|lines| lines.extend(more.iter().cloned())),
            Err(fault) => {
                errors.insert(fault);
                lines = Err(fault);
            }
        }
    }

    errors.extend(puzzle.overflows.get().then_some(OVERFLOW));
    let answer = lines.ok().filter(|_| !walked.finished_in_doubt).map(|lines| lines.join("\n"));
    let has_paths = !walked.finishes.is_empty() || walked.finished_in_doubt;
    (!errors.contains(UNKNOWN)).then_some(Expected { answer, errors, has_paths, is_endless: all.is_endless() })
}

fn printed(print: &Print, scope: Scope) -> Result<Vec<String>, Fault> {
    let mut lines = Vec::new();
    for variables in &scope.each_value(&print.variables)? {
        let scope = Scope { variables, ..scope };
        let Some(key) = &print.by else {
            lines.extend(items(print, scope)?);
            continue;
        };

        let over = print.over.as_ref().map(|list| scope.value(list)).transpose()?;
        let mut of_groups = Vec::new();
        for (key, group) in &scope.group.unwrap().split(key, over) {
            let key = if print.over.is_some() { Vec::new() } else { vec![key.clone()] };
            let items = items(print, Scope { group: Some(group), ..scope })?;
            of_groups.extend(items.map(|items| [key, vec![items]].concat()));
        }
        let of_groups = of_groups.into_iter().map(Value::List);
        lines.extend(if print.over.is_some() { vec![Value::List(of_groups.collect())] } else { of_groups.collect() });
    }

    let words = |line: &Value| Ok(line.show(scope.puzzle.modulus)?.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.iter().map(words).collect()
}

/// The items as one list, unless the `if` leaves them out.
fn items(print: &Print, scope: Scope) -> Result<Option<Value>, Fault> {
    let is_wanted = print.condition.as_ref().map_or(Ok(true), |condition| scope.holds(condition))?;
    is_wanted.then(|| scope.values(&print.items).map(Value::List)).transpose()
}
