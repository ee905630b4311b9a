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
    /// Never empty: a spec without `print` gets the default one.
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
        first: Expr,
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
    pub key: Option<Expr>,
    /// A constant list of keys.
    pub over: Option<Expr>,
    pub span: Span,
}
