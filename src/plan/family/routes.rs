//! What follows from the walkers' first and last cells alone.

use std::sync::Arc;

use crate::bind::puzzle::{Puzzle, Route, Start, Walkers};
use crate::check::rules::Rule;
use crate::diagnostic::Span;
use crate::expr::{Cell, CellSet, Expr, Op, Region, Type};
use crate::plan::Plan;
use crate::plan::lower::only_cell;

/// The test that these cells pass, each of which has `axes` coordinates.
pub(super) fn among<'a>(cells: impl Iterator<Item = &'a Cell>, axes: usize) -> Expr {
    let mut set = CellSet::new(axes, 0);
    cells.for_each(|cell| _ = set.insert(cell));
    Expr::new(Op::Member(Arc::new(set)), Expr::coordinates_of(Op::Here, axes), Type::Truth, Span::default())
}

impl Route {
    /// The first cell and the last.
    pub fn terminals(&self) -> [&Cell; 2] {
        [&self.from, &self.to]
    }

    /// Whether the two walkers may both stand on this cell under `no meetings`.
    pub fn may_share(&self, other: &Self, cell: &[i64]) -> bool {
        self.terminals().into_iter().zip(other.terminals()).any(|(own, others)| own == cell && others == cell)
    }
}

impl Walkers {
    /// Whether two of them could meet, and may not.
    pub fn must_avoid_each_other(&self) -> bool {
        self.no_meetings.is_some() && self.routes.len() > 1
    }

    /// Whether one begins where another ends, and so they meet whatever their paths are.
    ///
    /// Otherwise all that begin or end on a cell may share it, and no other walker may stand there.
    pub fn meet_on_a_terminal(&self) -> bool {
        let clash = |a: &Route, b: &Route| a.from == b.to && !a.may_share(b, &a.from);
        self.must_avoid_each_other() && self.routes.iter().any(|a| self.routes.iter().any(|b| clash(a, b)))
    }

    /// Holds on every cell where some walker begins or ends.
    pub fn terminal_test(&self, axes: usize) -> Expr {
        among(self.routes.iter().flat_map(Route::terminals), axes)
    }
}

impl Puzzle {
    /// The puzzle of a single walker, which may go from any walker's first cell to any walker's last.
    pub fn alone(&self) -> Self {
        Self { walkers: None, ..self.clone() }
    }

    /// The same from one cell, and to one cell if that is given.
    pub fn alone_between(&self, from: &[i64], to: Option<&[i64]>) -> Self {
        let span = self.walkers.as_ref().map(|walkers| walkers.span).unwrap_or_default();
        let only = |cell| Rule { condition: only_cell(cell), span };
        let mut puzzle = self.alone();
        puzzle.starts = vec![Start { cells: only(from), weight: Expr::integer(1) }];
        puzzle.ends = to.map_or(puzzle.ends, |to| vec![only(to)]);
        puzzle
    }
}

impl Plan {
    /// Narrows the plan of any walker to the one with this route, which keeps off the others' first and last cells.
    pub fn on_route(&self, route: &Route, walkers: &Walkers) -> Self {
        let (mut plan, axes) = (self.clone(), self.axes());
        let is_free = Expr::any([walkers.terminal_test(axes).negated(), among(route.terminals().into_iter(), axes)]);
        plan.keep = Expr::all([is_free, plan.keep]);
        plan.starts = plan.starts.intersection(&Region::point(&route.from));
        plan.ends = plan.ends.intersection(&Region::point(&route.to));
        plan
    }
}
