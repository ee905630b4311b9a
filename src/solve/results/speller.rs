//! Finds the least or the greatest list that a path spells, letter by letter.

use std::cmp::Ordering;

use super::spelling::Spelling;
use crate::check::rules::Objective;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::engine::common::costs::{graph::MOVE, work};
use crate::engine::common::state_graph::{Paths, ROOT};
use crate::engine::common::states::States;
use crate::expr::{List, MAX_LIST, path_too_long};
use crate::host::Budget;
use crate::plan::{Arrival, Walker};

/// The best list that a path spells, or `None` without paths.
pub(super) fn best_list(spelling: &Spelling, objective: &Objective, budget: &Budget) -> Fallible<Option<List>> {
    // Mostly the best letter leads on to an end, and then no state needs to be remembered.
    let silent = spelling.silent();
    if !silent.ranks_paths()
        && silent.has_finitely_many_paths()
        && !silent.can_fail()
        && let Ok(Some(list)) = Speller::new(spelling, objective, None, budget).spell()
    {
        return Ok(Some(list));
    }

    budget.spend(0)?;
    let graph = spelling.graph(budget)?;
    Speller::new(spelling, objective, Some(&graph.group(&None, budget)?), budget).spell()
}

/// Chooses the best letter again and again.
struct Speller<'a> {
    spelling: &'a Spelling,
    objective: &'a Objective,
    /// The paths that count, which keep it out of dead ends. Without them it may fail to finish.
    guide: Option<&'a Paths<'a>>,
    budget: &'a Budget,
    walker: Walker<'a>,
    /// The states that the list so far leads to.
    reached: States,
    /// The best letter that leaves them, and the states that it leads to.
    letter: Vec<i64>,
    after: States,
}

impl<'a> Speller<'a> {
    fn new(spelling: &'a Spelling, objective: &'a Objective, guide: Option<&'a Paths<'a>>, budget: &'a Budget) -> Self {
        let (plan, states) = (&spelling.plan, || States::new(spelling.plan.state_width(), budget));
        let (walker, letter) = (Walker::new(plan, budget), vec![0; spelling.width()]);
        Self { spelling, objective, guide, budget, walker, reached: states(), letter, after: states() }
    }

    fn spell(mut self) -> Fallible<Option<List>> {
        self.budget.begin("finding the best list", 0);
        if self.spelling.plan.is_hopeless() {
            return Ok(None);
        }
        let (width, mut data, mut landmark) = (self.letter.len(), Vec::new(), Vec::new());
        let mut memory = self.budget.empty_reservation("the best list");
        self.leave(None)?;

        loop {
            // A list comes before its extensions.
            let finishes = self.leave_all()?;
            if self.after.len() == 0 || (finishes && !self.objective.maximize) {
                return Ok(finishes.then_some(List::Packed { width, data }));
            }

            memory.make_room(&mut data, width)?;
            data.extend_from_slice(&self.letter);
            std::mem::swap(&mut self.reached, &mut self.after);
            self.after.clear();
            let length = data.len() / width;
            if length as u128 > MAX_LIST {
                return Err(path_too_long(MAX_LIST as u32, self.objective.span));
            }

            // A loop that says something makes a list better either when it is left out or when it is repeated, so a
            // best list has no more letters than there are states. Mostly the same states come back long before that.
            if let Some(guide) = self.guide {
                if length > guide.graph().nodes() || self.reached.words() == landmark {
                    return Err(no_best_list(self.objective));
                }
                if length.is_power_of_two() {
                    self.reached.words().clone_into(&mut landmark);
                }
            }
        }
    }

    /// Tries every move from the states reached, and returns whether a path finishes in one of them.
    fn leave_all(&mut self) -> Fallible<bool> {
        let (mut state, mut meter) = (vec![0; self.spelling.plan.state_width()], self.budget.meter());
        let (mut number, mut finishes) = (0, false);
        while number < self.reached.len() {
            state.iter_mut().zip(self.reached.get(number as u32)).for_each(|(to, from)| *to = *from);
            finishes |= self.leave(Some(&state))?;
            number += 1;
            meter.spend(work(MOVE) * self.spelling.plan.moves.len() as u64 + 1)?;
        }
        Ok(finishes)
    }

    /// Tries the moves from a state, or else the starts, and returns whether a path finishes there.
    fn leave(&mut self, state: Option<&[i64]>) -> Fallible<bool> {
        let Self { spelling, objective, guide, walker, reached, letter, after, .. } = self;
        let node = guide.zip(state).and_then(|(guide, state)| guide.graph().node_of(state)).unwrap_or(ROOT);
        let mut edges = guide.map(|guide| guide.graph().edges_from(node).map(|edge| guide.takes(edge)));

        let arrive = |arrival: Arrival<'_>| {
            if edges.as_mut().is_some_and(|edges| edges.next() != Some(true)) {
                return Ok(());
            }
            let Some(said) = spelling.letter(&arrival) else { return reached.insert(arrival.state).map(drop) };
            match said.cmp(letter) {
                Ordering::Equal => {}
                order if after.len() == 0 || order.is_gt() == objective.maximize => {
                    after.clear();
                    letter.copy_from_slice(said);
                }
                _ => return Ok(()),
            }
            after.insert(arrival.state).map(drop)
        };

        let Some(state) = state else { return walker.starts(arrive).map(|()| false) };
        walker.moves(state, arrive)?;
        guide.map_or_else(|| walker.accepts(state), |guide| Ok(guide.wins(node)))
    }
}

fn no_best_list(objective: &Objective) -> Diagnostic {
    Diagnostic::new(Code::UnboundedOptimum, "there is no best path: a loop improves the objective without end")
        .at(objective.span, "every round of the loop makes this list better")
        .help("rank by the moves first, as in `minimize (steps, path_list(…))`, or bound the path with `length`")
}
