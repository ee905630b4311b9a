//! A checked spec: typed expressions with every `let` and `param` in place, waiting for the input.

use super::rules::Rules;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Going};
use crate::syntax::tree::{Shape, WrittenLayer};

#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    pub axes: Vec<AxisModel>,
    /// Without a `grid`: the layer that gives `row` and `col` their highest values.
    pub sizing_layer: Option<usize>,
    /// What `Pending::Layer` counts in.
    pub layers: Vec<LayerModel>,
    /// How many values `Pending::Input` counts in.
    pub inputs: usize,
    /// The reads above `repeat`; all of them if there is none.
    pub header: Vec<InputStep>,
    pub repeat: Option<Repeat>,
    pub assumes: Vec<Expr>,
    /// What `Pending::CaseSum` counts in: constant numbers.
    pub case_sums: Vec<Expr>,
    /// What `Pending::InCells`, and the statements below, count in.
    pub cell_sets: Vec<Cells>,
    /// With their weights. None means the default.
    pub starts: Vec<(usize, Expr)>,
    /// None means the default, or under `closed` anywhere.
    pub ends: Vec<usize>,
    /// Their sets are also the `starts` and the `ends`.
    pub walkers: Vec<WalkersModel>,
    pub no_meetings: Option<Span>,
    pub blocks: Vec<usize>,
    pub stops: Vec<usize>,
    pub waypoints: Vec<WaypointsModel>,
    pub lengths: Vec<Bounds>,
    pub modulus: Option<Expr>,
    pub rules: Rules,
    /// The warnings that need no values, allowed or not.
    pub warnings: Vec<Diagnostic>,
    pub allowed: Vec<Code>,
}

impl Model {
    /// Whether the spec has any `read`.
    pub fn reads_input(&self) -> bool {
        !self.header.is_empty() || self.repeat.as_ref().is_some_and(|repeat| !repeat.steps.is_empty())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct AxisModel {
    pub name: String,
    pub bounds: Bounds,
    /// Filled in on one or two axes, written or not.
    pub going: Option<Going>,
    pub wrapping: bool,
}

/// Constant integers, or for a `read` of fractions any numbers; `None` is an open end.
#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    pub low: Option<Expr>,
    pub high: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct LayerModel {
    pub name: String,
    pub span: Span,
    /// `None` for a layer that is read.
    pub written: Option<WrittenLayer>,
}

#[derive(Clone, Debug)]
pub(crate) struct Repeat {
    pub times: Option<Expr>,
    pub steps: Vec<InputStep>,
    pub span: Span,
}

/// The checker has made sure that a step needs nothing, the grid included, that is read later.
#[derive(Clone, Debug)]
pub(crate) enum InputStep {
    Read(Box<Read>),
    Until(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Read {
    pub name: String,
    /// The layer that a `map`, `layer`, `digits` or `entries` fills; for any other shape, the input.
    pub target: usize,
    pub shape: Shape<Expr>,
    pub range: Option<Bounds>,
    /// The constant list after `in`, if that is no range.
    pub among: Option<Expr>,
    pub alphabet: Option<Vec<char>>,
    pub with_spaces: bool,
    pub span: Span,
    /// The whole `read`, which a generated input gives one line.
    pub statement: Span,
}

/// The `CELLS` of one statement or one `visited`.
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    pub items: Vec<CellsItem>,
    /// The whole statement.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum CellsItem {
    /// Every unblocked cell.
    Anywhere(Span),
    /// A constant: a cell, an edge (in `block` only), or a list of these or of such lists, `where` included.
    Listed {
        value: Expr,
        /// One cell or edge written in the statement itself, with numbers only.
        /// Each element of a written list is an item of its own.
        direct: bool,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct WaypointsModel {
    pub cells: usize,
    pub mandatory: bool,
    pub ordered: bool,
}

/// One `walkers` statement, with its two sets of cells.
#[derive(Clone, Debug)]
pub(crate) struct WalkersModel {
    pub from: usize,
    pub to: usize,
    pub span: Span,
}
