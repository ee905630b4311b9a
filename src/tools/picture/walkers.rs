//! What a picture says of several walkers. Its numbers are those of one walker alone.

use super::Count;
use super::counts::MOST_WORK;
use crate::bind::puzzle::{Puzzle, Walkers};
use crate::diagnostic::Fallible;
use crate::expr::show_cell;
use crate::plan::Question;
use crate::solve::{Solver, Used};

/// The routes of further walkers are not spelt out.
const MOST_ROUTES: usize = 8;
/// A longer number of families is rounded.
const MOST_DIGITS: usize = 60;

/// Sentences on where the walkers go, and on how many families there are.
pub(super) fn notes(puzzle: &Puzzle, walkers: &Walkers, solver: Solver<'_>) -> Fallible<Vec<String>> {
    let mut notes = vec!["The numbers are for one walker alone, from any of the starts.".to_string()];
    for (number, route) in (1..).zip(walkers.routes.iter().take(MOST_ROUTES)) {
        notes.push(format!("Walker {number} goes from {} to {}.", show_cell(&route.from), show_cell(&route.to)));
    }
    notes.extend((walkers.routes.len() > MOST_ROUTES).then(|| format!("There are {} walkers.", walkers.routes.len())));

    let budget = solver.budget.portion(MOST_WORK, u64::MAX);
    let tally = Solver { budget: &budget, ..solver }.tally(puzzle, &Question::count(), &mut Used::default());
    let count =
        tally.and_then(|tally| tally.groups.get(&None).map(|group| Count::new(group, &mut budget.meter())).transpose());
    solver.budget.check_interruption()?;
    notes.push(match count {
        Ok(Some(count)) => format!("The count of the families is {}.", count.within(MOST_DIGITS)),
        Ok(None) => "There is no family.".into(),
        Err(error) => format!("The families have no count: {}.", error.message),
    });
    Ok(notes)
}
