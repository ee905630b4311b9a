//! What an expression node does with its arguments.

use std::sync::Arc;

use super::{CellSet, Grid, Layer, Value};

/// A `for` variable. Each declaration has its own number.
pub(crate) type Variable = u32;

/// Where an operation takes "coordinates", its arguments are one integer an axis.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Constant(Value),
    /// Something that is known only once the input is read.
    Pending(Pending),
    /// A coordinate of the cell stood on.
    Here(usize),
    /// A coordinate of the cell that the move lands on.
    Next(usize),
    /// A coordinate of the move's offset.
    Step(usize),
    /// The number of moves made.
    Steps,
    /// A track or path fact, of any type. The planner turns these into registers.
    Fact(usize),
    /// One integer of a plan's state.
    Register(usize),
    Variable(Variable),
    /// Only `Outcome::Through` has an argument: its cell.
    Outcome(Outcome),
    /// `[item]` or `[item, listed keys]`: the item for each group of one of the rules' `keys`.
    Groups(usize),

    /// The layer's value at the coordinates; an error outside the grid.
    Layer(Arc<Layer>),
    /// Whether the coordinates are in the set.
    Member(Arc<CellSet>),
    /// The place of the coordinates among the set's points, from 1; 0 if they are not there.
    Rank(Arc<CellSet>),
    /// `[condition]` or `[condition, sorted by]`, in which `Here` is each cell of the grid in turn.
    Where(Arc<Grid>),

    Negate,
    /// An operator on numbers. `+` and `-` also take tuples, `*` scales a tuple, and `+` joins lists.
    Arithmetic(Arithmetic),
    /// One operator between each two arguments, from the left: a long chain that is not deep.
    Chain(Arc<[Arithmetic]>),
    Compare(Comparison),
    /// `[value, list]`.
    In,
    Not,
    /// This and `Or` take any number of arguments, and stop at the first that decides.
    And,
    Or,
    /// `[condition, then, else]`.
    If,
    Tuple,
    /// A part of a tuple, from 0.
    Part(usize),
    List,
    /// `[low, high]`.
    Range,
    /// `[list or tuple, position from 1]`.
    Index,
    /// `[a list for each variable…, condition, element]`.
    Comprehension(Arc<[Variable]>),
    Call(Function),
    /// Its arguments as they print, with nothing between.
    Text,

    /// `[set, value]`: the set with that value too. A set is a number that the evaluator hands out; 0 is empty.
    SetWith,
    /// `[set, value]`.
    SetHas,
    SetSize,
    /// `[list, value]`: the list with that value appended. Such a list is a number as a set is; 0 is empty. It fails if
    /// the list would then have more than so many elements.
    ListWith(u32),
    /// The list that has this number, as a value. It is a value of the fact that the operation names.
    ListOf(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pending {
    /// A value that a `read` takes.
    Input(usize),
    /// A layer at the coordinates.
    Layer(usize),
    /// Whether the coordinates are among one of the model's sets of cells.
    InCells(usize),
    /// Whether the coordinates are in the grid.
    Inside,
    /// Whether the coordinates are those of a blocked cell.
    Blocked,
    Rows,
    Columns,
    Case,
    /// One of the model's `case_sums`, over the cases so far.
    CaseSum(usize),
    /// An [`Op::Where`] whose grid is not known yet.
    Where,
}

/// What a `print` reads of the paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Count,
    Exists,
    Best,
    /// One of the puzzle's `totals`.
    Total(usize),
    /// This and `Distinct` take one of the puzzle's `observed`.
    First(usize),
    Distinct(usize),
    Through,
    Covered,
    Infinite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    Abs,
    Sign,
    /// This, `Xor`, `BitAnd` and `BitOr` take two or more arguments.
    Gcd,
    /// This and `Max` take two or more arguments, or one list.
    Min,
    Max,
    Len,
    Sum,
    Any,
    All,
    Xor,
    BitAnd,
    BitOr,
    Popcount,
    Isqrt,
    Ord,
    Digit,
    /// `index(list, x)`.
    Position,
    Edge,
    Box,
    Decimal,
    Binomial,
    Factorial,
    Valuation,
    Sort,
    Reverse,
    Product,
    /// `[list, the text between its elements]`.
    Join,
    /// These two let registers hold a fraction; a spec cannot call them.
    Numerator,
    Denominator,
}

impl Arithmetic {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::FloorDivide => "//",
            Self::Remainder => "%",
            Self::Power => "^",
        }
    }
}

impl Comparison {
    #[inline]
    pub fn holds(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }

    /// The comparison that holds exactly when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }
}

/// Compares and hashes by address: large tables are the same only where they are shared.
macro_rules! same_by_address {
    ($($table:ty),*) => {$(
        impl PartialEq for $table {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self, other)
            }
        }
        impl Eq for $table {}
        impl std::hash::Hash for $table {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                std::ptr::hash(self, state);
            }
        }
    )*};
}
same_by_address!(CellSet, Grid, Layer);
