//! Proves facts about a puzzle and shrinks its state, which gives one [`Plan`] for each question.
//!
//! `lower` writes the statements as a first plan, and `passes` rewrites it. `shape` says what a plan is, and `walker`
//! what it means. The other modules answer what engines ask about a plan, or derive another plan from it.

mod additive;
mod automaton;
mod bits;
mod bounds;
mod draft;
mod expressions;
mod family;
mod history;
mod hubs;
mod landmarks;
mod list_fact;
mod listed;
mod lower;
mod monotone;
mod observers;
mod order;
mod passes;
mod registers;
mod relaxed;
mod resume;
mod shape;
mod size;
mod tails;
mod variants;
mod walker;

use dashu_ratio::RBig;

use crate::bind::puzzle::Puzzle;
use crate::diagnostic::Fallible;
use crate::expr::{Expr, Interval};
use crate::host::Budget;
use crate::number::Precision;
pub(crate) use additive::increment;
pub(crate) use automaton::{Automaton, ENTRY_WORK, Landing, TransitionTable, starts_as_moves, without_loops};
use draft::Draft;
pub(crate) use family::scale_for_family;
pub(crate) use landmarks::{Direction, Landmarks};
pub(crate) use list_fact::ListFact;
pub(crate) use listed::{ordinary, sparse_lookup};
pub(crate) use lower::only_cell;
pub(crate) use order::{extent, level_of};
pub use passes::REWRITES;
pub(crate) use passes::{DETERMINANT, MULTIPLYING, OBJECTIVE_CASES, RUNNING_SUMS};
pub(crate) use relaxed::Relaxed;
pub(crate) use shape::{Choice, Goal, History, Length, Move, Order, Plan, Reason, Register};
pub(crate) use variants::Variant;
pub(crate) use walker::{Arrival, Walker};

/// Why a method does not suit a plan; it completes "it declines because …".
pub(crate) type Unfit = &'static str;

/// What is to be found out about a puzzle's paths.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Question {
    /// Paths are grouped by this.
    pub key: Option<Expr>,
    /// Integer keys outside this range need not be told apart.
    pub keys_wanted: Option<Interval>,
    /// What to add up, times each path's weight; `count` is the constant 1.
    pub sums: Vec<Expr>,
    /// Which of the sums is the count. It counts a family once, where `total(1)` counts each of its walkers.
    pub count_place: Option<usize>,
    /// Whether the objective applies.
    pub ranked: bool,
    /// Whether it matters which groups have paths, even where their sums are 0.
    pub needs_reach: bool,
    /// How closely the sums must be known.
    pub precision: Precision,
}

impl Question {
    /// The weighted number of paths that count.
    pub fn count() -> Self {
        Self { sums: vec![Expr::integer(1)], count_place: Some(0), ranked: true, ..Self::exists() }
    }

    /// The same, with no sum rounded.
    pub fn exactly(&self) -> Self {
        Self { precision: Precision::Exact, ..self.clone() }
    }

    /// Whether any path counts.
    pub fn exists() -> Self {
        Self { needs_reach: true, ..Self::default() }
    }
}

/// How a question is answered: the tally of the last plan, its sums times the count of each plan before it.
pub(crate) struct Planned {
    /// There are several if mandatory cells cut every path into legs that can be counted apart.
    pub legs: Vec<Plan>,
    /// What each sum is then multiplied by.
    pub sum_scales: Vec<RBig>,
    /// What each part of the best value is then divided by.
    pub best_divisors: Vec<i64>,
    /// Whether exact sums may be rounded as they are scaled.
    pub may_round: bool,
}

/// Plans with every rewrite but those `skipped`.
pub(crate) fn plan(puzzle: &Puzzle, question: &Question, skipped: &[String], budget: &Budget) -> Fallible<Planned> {
    if puzzle.walkers.is_none() && !skipped.iter().any(|name| name == passes::BOXES) {
        let draft = rewritten(puzzle, question, skipped, true, budget)?;
        if draft.cut_cells.is_empty() {
            return Ok(draft.into_planned());
        }
        if let Some(planned) = passes::cut_into_legs(draft)? {
            return Ok(planned);
        }
    }
    uncut(puzzle, question, skipped, budget)
}

/// The same, but never cut into legs.
pub(crate) fn uncut(puzzle: &Puzzle, question: &Question, skipped: &[String], budget: &Budget) -> Fallible<Planned> {
    rewritten(puzzle, question, skipped, false, budget).map(Draft::into_planned)
}

/// The plan of a single walker from any first cell to any last, which [`Plan::on_route`] can narrow to each walker's own.
pub(crate) fn of_any_walker(
    puzzle: &Puzzle,
    question: &Question,
    skipped: &[String],
    budget: &Budget,
) -> Fallible<Planned> {
    // Its starts must stay the first cells.
    uncut(&puzzle.alone(), question, &[skipped, &[passes::BACKWARDS.into()]].concat(), budget)
}

/// One plan whose paths, weights and order of moves are the puzzle's own, for following paths one by one.
///
/// An objective with fractions may be scaled.
pub(crate) fn faithful(puzzle: &Puzzle, question: &Question, budget: &Budget) -> Fallible<Plan> {
    let skipped = passes::UNFAITHFUL.map(String::from);
    Ok(rewritten(puzzle, question, &skipped, false, budget)?.plan)
}

/// The same, but a register that moves add to stays one, so that [`Plan::with_sums_as_costs`] finds it.
pub(crate) fn faithful_with_sums(puzzle: &Puzzle, question: &Question, budget: &Budget) -> Fallible<Plan> {
    let skipped: Vec<_> = passes::UNFAITHFUL.into_iter().chain(passes::AGAINST_SUMS).map(String::from).collect();
    Ok(rewritten(puzzle, question, &skipped, false, budget)?.plan)
}

/// Whether the paths that count stay the same without `no revisits` and `no retracing`, since the best obey them anyway.
pub(crate) fn best_paths_avoid_themselves(puzzle: &Puzzle, question: &Question, budget: &Budget) -> Fallible<bool> {
    let plan = rewritten(puzzle, question, &[], false, budget)?.plan;
    Ok(plan.reasons.iter().any(|reason| reason.pass == passes::SHORTCUTS))
}

/// Lowers and rewrites. With `cut_cells`, mandatory cells on loop-free moves are left out of the plan, and listed
/// beside it.
fn rewritten<'a>(
    puzzle: &Puzzle,
    question: &Question,
    skipped: &[String],
    cut_cells: bool,
    budget: &'a Budget,
) -> Fallible<Draft<'a>> {
    budget.begin("planning", 0);
    let narrowed = family::with_key_sums(puzzle, question, budget)?;
    let (puzzle, question) = narrowed.as_ref().map_or((puzzle, question), |(puzzle, question)| (puzzle, question));
    let mut draft = lower::lower(puzzle, question, skipped, cut_cells, budget)?;
    passes::run(&mut draft)?;
    lower::limit_unbounded(&mut draft.plan);
    if let Some(walkers) = &puzzle.walkers {
        family::join(&mut draft, walkers)?;
    }
    Ok(draft)
}
