//! The parts of a spec that hold a term: where each is evaluated, and what reports call it.

use super::places::Place;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    Param,
    GridSize,
    ReadCount,
    ReadRange,
    Repeat,
    Until,
    Assume,
    Mod,
    Length,
    Start,
    End,
    Block,
    Stop,
    Visit,
    Visited,
    Avoid,
    Occurrences,
    Over,
    StartWeight,
    Where,
    SortedBy,
    FirstValue,
    Keep,
    Require,
    Minimize,
    Maximize,
    By,
    Offset,
    For,
    PathSum,
    PathMin,
    PathMax,
    PathDistinct,
    Total,
    Guard,
    MoveWeight,
    Forbid,
    NewValue,
    MoveSum,
    Print,
}

impl Site {
    pub fn place(self) -> Place {
        self.entry().0
    }

    pub fn name(self) -> &'static str {
        self.entry().1
    }

    fn entry(self) -> (Place, &'static str) {
        match self {
            Self::Param => (Place::Constant, "a `param`"),
            Self::GridSize => (Place::Constant, "the size of the grid"),
            Self::ReadCount => (Place::Constant, "the count in a `read`"),
            Self::ReadRange => (Place::Constant, "the range of a `read`"),
            Self::Repeat => (Place::Constant, "`repeat`"),
            Self::Until => (Place::Constant, "`until`"),
            Self::Assume => (Place::Constant, "`assume`"),
            Self::Mod => (Place::Constant, "`mod`"),
            Self::Length => (Place::Constant, "`length`"),
            Self::Start => (Place::Constant, "`start`"),
            Self::End => (Place::Constant, "`end`"),
            Self::Block => (Place::Constant, "`block`"),
            Self::Stop => (Place::Constant, "`stop`"),
            Self::Visit => (Place::Constant, "`visit`"),
            Self::Visited => (Place::Constant, "`visited`"),
            Self::Avoid => (Place::Constant, "`avoid`"),
            Self::Occurrences => (Place::Constant, "`occurrences`"),
            Self::Over => (Place::Constant, "`over`"),

            Self::StartWeight => (Place::CellAlone, "a start's `weight`"),
            Self::Where => (Place::CellAlone, "`where`"),
            Self::SortedBy => (Place::CellAlone, "`sorted by`"),
            Self::FirstValue => (Place::CellAlone, "a track's first value"),

            Self::Keep => (Place::OnCell, "`keep`"),
            Self::Require => (Place::OnCell, "`require`"),
            Self::Minimize => (Place::OnCell, "`minimize`"),
            Self::Maximize => (Place::OnCell, "`maximize`"),
            Self::By => (Place::OnCell, "`by`"),
            Self::Offset => (Place::OnCell, "a move's offset"),
            Self::For => (Place::OnCell, "`for`"),
            Self::PathSum => (Place::OnCell, "`path_sum`"),
            Self::PathMin => (Place::OnCell, "`path_min`"),
            Self::PathMax => (Place::OnCell, "`path_max`"),
            Self::PathDistinct => (Place::OnCell, "`path_distinct`"),
            Self::Total => (Place::OnCell, "`total`"),

            Self::Guard => (Place::OnMove, "a move's `if`"),
            Self::MoveWeight => (Place::OnMove, "a move's `weight`"),
            Self::Forbid => (Place::OnMove, "`forbid`"),
            Self::NewValue => (Place::OnMove, "a track's new value"),
            Self::MoveSum => (Place::OnMove, "`move_sum`"),

            Self::Print => (Place::Result, "`print`"),
        }
    }
}
