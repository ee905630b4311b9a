//! What a spec says, whichever form it came in. How it is spelt is kept by [`SyntaxTree`](super::SyntaxTree).

use crate::diagnostic::Span;

#[derive(Clone, Debug, Default)]
pub(crate) struct Spec {
    pub statements: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StatementKind {
    Param(Name, Term),
    Let(Name, Term),
    /// A `let` with parameters.
    Function(Name, Function),
    Layer(Name, WrittenLayer),
    /// `grid N by M` arrives as its two axes, `row` and `col`.
    Grid(Vec<Axis>),
    Start {
        cells: Vec<Term>,
        weight: Option<Term>,
    },
    End(Vec<Term>),
    Walkers {
        from: Vec<Term>,
        to: Vec<Term>,
    },
    Block(Vec<Term>),
    Stop(Vec<Term>),
    Visit {
        cells: Vec<Term>,
        mandatory: bool,
        ordered: bool,
    },
    Moves(Moves),
    Forbid(Term),
    Keep(Term),
    Require(Term),
    /// One number, or a [`TermKind::Range`] whose ends may be open.
    Length(Term),
    Avoid(Vec<Term>),
    NoRevisits,
    NoRetracing,
    NoMeetings,
    Closed,
    Track(Name, Track),
    Objective {
        maximize: bool,
        value: Term,
    },
    Mod(Term),
    Print(Print),
    Read(Vec<ReadItem>),
    Assume(Term),
    Repeat(Option<Term>),
    /// `early` is the TOML form, which acts as soon as its names are read and not where it stands.
    Until {
        condition: Term,
        early: bool,
    },
    Example(Example),
    Allow(Vec<Name>),
    Broken(Broken),
}

/// What is left of a statement that has a syntax mistake. Both fields err on the side of too much.
#[derive(Clone, Debug)]
pub(crate) struct Broken {
    pub provides: Provides,
    /// The names that it may declare.
    pub names: Vec<Name>,
}

bitflags::bitflags! {
    /// The kinds of statement whose absence can be an error.
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Provides: u8 {
        const GRID = 1;
        const LAYER = 1 << 1;
        const MOVES = 1 << 2;
        const START = 1 << 3;
        const END = 1 << 4;
        const OBJECTIVE = 1 << 5;
        const REPEAT = 1 << 6;
        const WALKERS = 1 << 7;
    }
}

/// A `map` or `layer`, top row first. Its rows are equally long and not empty.
#[derive(Clone, Debug)]
pub(crate) struct WrittenLayer {
    pub characters: bool,
    pub columns: usize,
    /// Integers, or code points.
    pub values: Vec<i64>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub name: Name,
    pub low: Option<Term>,
    pub high: Option<Term>,
    /// `up`, `down`, `left` or `right`; the checker rejects any other word.
    pub going: Option<Name>,
    pub wrapping: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Moves {
    pub slide: bool,
    pub offsets: Vec<Term>,
    pub loops: Vec<(Name, Term)>,
    pub guard: Option<Term>,
    pub weight: Option<Term>,
    pub sets: Vec<(Name, Term)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub parameters: Vec<Name>,
    pub body: Term,
}

#[derive(Clone, Debug)]
pub(crate) struct Track {
    /// With `is_choice`, the list of its first values.
    pub first: Term,
    pub is_choice: bool,
    pub then: Option<Term>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Print {
    pub items: Vec<Term>,
    pub grouping: Option<Grouping>,
    pub loops: Vec<(Name, Term)>,
    pub condition: Option<Term>,
}

/// `by KEY over LIST`.
#[derive(Clone, Debug)]
pub(crate) struct Grouping {
    pub key: Term,
    pub over: Option<Term>,
}

impl Grouping {
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        [&self.key].into_iter().chain(&self.over)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ReadItem {
    pub name: Name,
    pub shape: Shape<Term>,
    /// What follows `in`; the ends of a [`TermKind::Range`] may be open here.
    pub range: Option<Term>,
    /// What follows `of`.
    pub alphabet: Option<(String, Span)>,
    pub with_spaces: bool,
    pub span: Span,
}

/// What a `read` item takes from the input; `N` is how its counts are written.
#[derive(Clone, Debug)]
pub(crate) enum Shape<N> {
    Integer,
    Cell,
    Cells { count: Option<N>, distinct: bool },
    Edges { count: Option<N> },
    Ints { count: Option<N> },
    Table { rows: N, columns: N },
    Lines { count: Option<N> },
    Fraction,
    Fractions { count: Option<N> },
    FractionTable { rows: N, columns: N },
    Word,
    Words { count: Option<N> },
    Map,
    Layer,
    Digits,
    Entries { count: N },
}

impl<N> Shape<N> {
    pub fn holds_fractions(&self) -> bool {
        matches!(self, Self::Fraction | Self::Fractions { .. } | Self::FractionTable { .. })
    }

    /// The counts that are written, in order.
    pub fn counts(&self) -> Vec<&N> {
        let mut counts = Vec::new();
        self.map_counts(|count| counts.push(count));
        counts
    }

    /// The same shape with each count converted.
    pub fn map_counts<'a, M>(&'a self, mut convert: impl FnMut(&'a N) -> M) -> Shape<M> {
        match self {
            Self::Integer => Shape::Integer,
            Self::Cell => Shape::Cell,
            Self::Cells { count, distinct } => Shape::Cells { count: count.as_ref().map(convert), distinct: *distinct },
            Self::Edges { count } => Shape::Edges { count: count.as_ref().map(convert) },
            Self::Ints { count } => Shape::Ints { count: count.as_ref().map(convert) },
            Self::Table { rows, columns } => Shape::Table { rows: convert(rows), columns: convert(columns) },
            Self::Lines { count } => Shape::Lines { count: count.as_ref().map(convert) },
            Self::Fraction => Shape::Fraction,
            Self::Fractions { count } => Shape::Fractions { count: count.as_ref().map(convert) },
            Self::FractionTable { rows, columns } => {
                Shape::FractionTable { rows: convert(rows), columns: convert(columns) }
            }
            Self::Word => Shape::Word,
            Self::Words { count } => Shape::Words { count: count.as_ref().map(convert) },
            Self::Map => Shape::Map,
            Self::Layer => Shape::Layer,
            Self::Digits => Shape::Digits,
            Self::Entries { count } => Shape::Entries { count: convert(count) },
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub input: Option<String>,
    pub settings: Vec<(Name, Term)>,
    pub output: String,
    /// What passes too: the value of a TOML number such as `0.50`, as it prints.
    pub other_output: Option<String>,
}

/// An expression. Parentheses leave no node.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub kind: TermKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum TermKind {
    Integer(i64),
    /// `digits` times ten to the `exponent`, where that passes 64 bits: only a result can hold it.
    WideInteger {
        digits: String,
        exponent: u64,
    },
    /// `digits` over ten to the `places`.
    Decimal {
        digits: String,
        places: u64,
    },
    Truth(bool),
    Character(char),
    /// `plain` has braces as written. `pieces` is how the same text reads in a `print`, or why it cannot stand there.
    Text {
        plain: String,
        pieces: Result<Vec<Piece>, crate::diagnostic::Diagnostic>,
    },
    Name(String),
    Tuple(Vec<Term>),
    List(Vec<Term>),
    /// A flat TOML array in `start`, `end`, `blocked`, `stop` and the like: a cell, or on a 1-D grid a list of them.
    Numbers(Vec<Term>),
    Comprehension {
        element: Box<Term>,
        loops: Vec<(Name, Term)>,
        condition: Option<Box<Term>>,
    },
    /// `[ITEM by KEY]`.
    Groups(Box<Term>, Box<Grouping>),
    Call(Name, Vec<Term>),
    /// `e if c`, as the one argument of a call.
    Filtered {
        element: Box<Term>,
        condition: Box<Term>,
    },
    Index(Box<Term>, Box<Term>),
    Negate(Box<Term>),
    Power(Box<Term>, Box<Term>),
    /// Operators of one level, applied from the left. It is flat, so that a long chain is not deep.
    Chain(Box<Term>, Vec<(Operator, Span, Term)>),
    Range(Option<Box<Term>>, Option<Box<Term>>),
    /// `a <= b < c`.
    Comparison(Box<Term>, Vec<(Relation, Span, Term)>),
    Not(Box<Term>),
    And(Vec<Term>),
    Or(Vec<Term>),
    If {
        condition: Box<Term>,
        then: Box<Term>,
        otherwise: Box<Term>,
    },
    Where {
        condition: Box<Term>,
        sorted_by: Option<Box<Term>>,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Words(String),
    Value(Term),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
}
