//! One case with no unknowns: no expression in it is `Pending`, and its constant parts are folded.

use std::sync::Arc;

use crate::check::rules::{Rule, Rules};
use crate::diagnostic::Span;
use crate::expr::{Cell, CellSet, Expr, Grid};
use crate::number::Modulus;

/// A set of cells is a test of `here`: an `or` of `Op::Member` for what is listed, and the conditions of its `where`s.
#[derive(Clone, Debug)]
pub(crate) struct Puzzle {
    pub grid: Arc<Grid>,
    /// The default start has no place in the spec, so its span is nowhere. The same holds for the default end.
    pub starts: Vec<Start>,
    /// Under `closed` without an `end`, this is the one test `true`.
    pub ends: Vec<Rule>,
    /// With these, `starts` and `ends` hold the cells of all walkers.
    pub walkers: Option<Walkers>,
    pub blocks: Vec<Rule>,
    /// The blocked edges of every `block`, with the first statement that has any.
    pub barred: Option<(Arc<CellSet>, Span)>,
    pub stops: Vec<Rule>,
    pub waypoints: Vec<Waypoints>,
    pub lengths: Vec<Length>,
    pub modulus: Option<Modulus>,
    pub rules: Rules,
}

#[derive(Clone, Debug)]
pub(crate) struct Start {
    pub cells: Rule,
    pub weight: Expr,
}

/// What counts is a family: one path for each route.
#[derive(Clone, Debug)]
pub(crate) struct Walkers {
    pub routes: Vec<Route>,
    pub no_meetings: Option<Span>,
    /// Only those families count in which each of these keys adds up to its value. No statement says this; it narrows
    /// a puzzle to one group of a `by`.
    pub key_sums: Vec<(Expr, i64)>,
    /// The first `walkers` statement.
    pub span: Span,
}

/// Where one walker begins and ends. Both cells are in the grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Route {
    pub from: Cell,
    pub to: Cell,
}

#[derive(Clone, Debug)]
pub(crate) enum Waypoints {
    /// `must visit`: a test, in which `everywhere` is `not` blocked.
    Unordered(Rule),
    /// The points of `cells`, in order.
    Ordered { cells: Arc<CellSet>, mandatory: bool, span: Span },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Length {
    pub least: Option<i64>,
    pub most: Option<i64>,
    pub span: Span,
}
