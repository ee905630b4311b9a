//! A `path_list` or `move_list` as the word that a path spells: each start and each move says one letter, or none.
//!
//! No state holds the list. The letter comes with each arrival, as more costs after those of the objective.

use super::inquiry::without_needless_history;
use crate::bind::puzzle::Puzzle;
use crate::diagnostic::Fallible;
use crate::engine::common::state_graph::{Loops, PathGraph};
use crate::expr::{Expr, Op, Type};
use crate::host::Budget;
use crate::plan::{self, Arrival, ListFact, Plan, Question};

pub(super) struct Spelling {
    /// After its own costs come whether an arrival says a letter, and the letter's integers.
    pub plan: Plan,
    own_costs: usize,
}

/// The list fact that the expression reads as it is, if its elements can be letters: integers or tuples of them.
pub(super) fn spelled_list(expr: &Expr, puzzle: &Puzzle) -> Option<ListFact> {
    ListFact::of(expr, &puzzle.rules.facts)
        .filter(|list| list.element.ty.is_scalar() || matches!(list.element.ty, Type::Tuple(_)))
}

impl Spelling {
    /// It is `None` where the state holds the path's history anyway, so that leaving the list out would gain little.
    pub fn new(puzzle: &Puzzle, key: Option<&Expr>, list: &ListFact, budget: &Budget) -> Fallible<Option<Self>> {
        let mut puzzle = Puzzle { modulus: None, ..without_needless_history(puzzle, key, budget)? };
        let if_said = |part: Expr| {
            Expr::new(Op::If, vec![list.condition.clone(), part, Expr::integer(0)], Type::Integer, list.span)
        };
        let terms = [Expr::integer(1)].into_iter().chain(list.element.parts()).map(if_said);
        let sums = terms.map(|term| list.add_sum(term, &mut puzzle.rules.facts)).collect();

        let question = Question { key: key.cloned(), sums, count_place: None, ..Question::count() };
        let summing = plan::faithful_with_sums(&puzzle, &question, budget)?;
        let plan = summing.with_sums_as_costs().filter(|plan| plan.history.is_none() && !plan.holds_sets());
        Ok(plan.map(|plan| Self { plan, own_costs: summing.costs() }))
    }

    /// The plan of the same states and moves, without letters.
    pub fn silent(&self) -> Plan {
        self.plan.with_costs_cut_to(self.own_costs)
    }

    /// The graph of the paths that count.
    pub fn graph(&self, budget: &Budget) -> Fallible<PathGraph> {
        PathGraph::new(&self.silent(), Loops::Allowed, budget)
    }

    /// How many integers a letter has.
    pub fn width(&self) -> usize {
        self.plan.costs() - self.own_costs - 1
    }

    #[inline]
    pub fn letter<'a>(&self, arrival: &Arrival<'a>) -> Option<&'a [i64]> {
        (arrival.costs[self.own_costs] != 0).then(|| &arrival.costs[self.own_costs + 1..])
    }
}
