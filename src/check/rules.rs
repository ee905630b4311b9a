//! The part of a spec that is all expressions, and so has one shape before and after the input is read.

use crate::diagnostic::Span;
use crate::expr::{Expr, Variable};

#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    /// One for each item of a `moves` or `slide`, in the order written.
    pub moves: Vec<MoveRule>,
    /// What `Op::Fact` counts in. A fact's term reads only tracks and earlier facts.
    pub facts: Vec<Fact>,
    pub forbids: Vec<Rule>,
    pub keeps: Vec<Rule>,
    pub requires: Vec<Rule>,
    pub avoids: Vec<Pattern>,
    pub closed: Option<Span>,
    pub no_revisits: Option<Span>,
    pub no_retracing: Option<Span>,
    pub objective: Option<Objective>,
    /// What `Outcome::Total` counts in: numbers, on the last cell.
    pub totals: Vec<Expr>,
    /// What `Outcome::First` and `Outcome::Distinct` count in: values of any type but text, on the last cell.
    pub observed: Vec<Expr>,
    /// What `Print::key` and `Op::Groups` count in: values that have an order, on the last cell.
    pub keys: Vec<Expr>,
    /// A spec without `print` gets the default one.
    pub prints: Vec<Print>,
}

/// A condition, and the statement that gave it.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub condition: Expr,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct MoveRule {
    pub slide: bool,
    /// One offset, or a list of them.
    pub offsets: Expr,
    pub loops: Vec<(Variable, Expr)>,
    /// The leading `and`-parts of the `if` that use neither `step` nor `next`.
    pub early_guard: Expr,
    /// The rest of the `if`.
    pub late_guard: Expr,
    pub weight: Expr,
    /// A track's place among the facts, and its new value.
    pub sets: Vec<(usize, Expr)>,
    /// The whole statement.
    pub span: Span,
}

/// Something carried along the path. `steps` is not one: it is `Op::Steps`.
#[derive(Clone, Debug)]
pub(crate) struct Fact {
    /// The track's name, or the built-in's.
    pub name: String,
    pub kind: FactKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum FactKind {
    Track {
        /// With `is_choice`, a list of which each element begins a path.
        first: Expr,
        is_choice: bool,
        then: Option<Expr>,
    },
    Origin,
    Last,
    Turns,
    /// Of the cells for which this test of `here` holds.
    Visited(Expr),
    Occurrences(Pattern),
    /// Of an integer, truth value, fraction or tuple, as is `MoveSum`.
    PathSum(Expr),
    MoveSum(Expr),
    /// Of those, or a character, as are `PathMax` and `PathDistinct`.
    PathMin(Expr),
    PathMax(Expr),
    PathDistinct(Expr),
    /// The element, of any type but text, on each cell stood on where the condition holds.
    PathList {
        element: Expr,
        condition: Expr,
    },
    /// The same on each move.
    MoveList {
        element: Expr,
        condition: Expr,
    },
}

/// Constant offsets that follow each other; each item is one offset or a list of them.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub offsets: Vec<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Objective {
    pub maximize: bool,
    pub value: Expr,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Print {
    pub items: Vec<Expr>,
    pub key: Option<usize>,
    /// A list of keys, which reads no result.
    pub over: Option<Expr>,
    /// Outermost first. Their lists speak of all paths, whatever the key.
    pub loops: Vec<(Variable, Expr)>,
    /// For each group. It is `true` without an `if`.
    pub condition: Expr,
    pub span: Span,
}
