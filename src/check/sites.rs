//! The parts of a spec that hold a term: where each is evaluated, and what reports call it.

use super::places::Place;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Site {
    Param,
    GridSize,
    ReadCount,
    ReadRange,
    Repeat,
    Until,
    Assume,
    CaseSum,
    Mod,
    Length,
    Start,
    End,
    Walkers,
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
    PathList,
    Total,
    First,
    Distinct,
    Guard,
    MoveWeight,
    Forbid,
    NewValue,
    MoveSum,
    MoveList,
    Print,
}

impl Site {
    pub fn place(self) -> Place {
        self.entry().0
    }

    pub fn name(self) -> &'static str {
        self.entry().1
    }

    /// Whether its value is only told apart, ranked or printed, so that `(here, steps)` can mean `(row, col, steps)`.
    pub fn spreads_tuples(self) -> bool {
        use Site::*;
        matches!(self, By | Over | Minimize | Maximize | First | Distinct | PathList | MoveList)
    }

    fn entry(self) -> (Place, &'static str) {
        match self {
            Self::Param => (Place::Constant, "a `param`"),
            Self::GridSize => (Place::Constant, "the size of the grid"),
            Self::ReadCount => (Place::Constant, "the count in a `read`"),
            Self::ReadRange => (Place::Constant, "the range of a `read`"),
            Self::Repeat => (Place::Constant, "`repeat`"),
            Self::Until => (Place::Constant, "`until`"),
            Self::Assume => (Place::Promise, "`assume`"),
            Self::CaseSum => (Place::Constant, "`case_sum`"),
            Self::Mod => (Place::Constant, "`mod`"),
            Self::Length => (Place::Constant, "`length`"),
            Self::Start => (Place::Constant, "`start`"),
            Self::End => (Place::Constant, "`end`"),
            Self::Walkers => (Place::Constant, "`walkers`"),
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
            Self::PathList => (Place::OnCell, "`path_list`"),
            Self::Total => (Place::OnCell, "`total`"),
            Self::First => (Place::OnCell, "`first`"),
            Self::Distinct => (Place::OnCell, "`distinct`"),

            Self::Guard => (Place::OnMove, "a move's `if`"),
            Self::MoveWeight => (Place::OnMove, "a move's `weight`"),
            Self::Forbid => (Place::OnMove, "`forbid`"),
            Self::NewValue => (Place::OnMove, "a track's new value"),
            Self::MoveSum => (Place::OnMove, "`move_sum`"),
            Self::MoveList => (Place::OnMove, "`move_list`"),

            Self::Print => (Place::Result, "`print`"),
        }
    }
}
