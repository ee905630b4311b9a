//! Self-avoiding paths that the planner can count without remembering where they have been.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::{Oracle, Runs, Setup};
use crate::random::sketch::Sketch;

families! {
    turning_back {
        oracle: Oracle::Product(&[Setup::CHOSEN.without("loop_free")]),
        runs: Runs::Only(&[Setup::CHOSEN]),
        specs: 60,
        floors: &[("loop_free", 13)],
    }
    cut_short {
        oracle: Oracle::Product(&[Setup::CHOSEN.without("shortcuts")]),
        runs: Runs::Only(&[Setup::CHOSEN]),
        specs: 60,
        floors: &[("shortcuts", 25)],
    }
}

/// Moves that can only turn back along one line.
fn turning_back(mut s: Sketch) -> Draft {
    s.say("grid 4 by 3|grid row in 1..2, col in 1..3 wrapping|grid row in 1..2 wrapping, col in 1..3");
    s.say("moves {right, up, down|left, right, down, (1, 1)|(1, -1), (-1, 1), right, down}");
    s.say("no {revisits|retracing}\n{|closed}");
    s.maybe(50, "start anywhere|end anywhere");
    s.maybe(50, "must visit everywhere|must visit (2, 2), (1, 3) in order|length 3..6");
    s.say("print count by steps|maximize path_sum(row - 2)\nprint best, count");
    s.draft()
}

/// Best paths, which would be better still without their loops.
fn cut_short(mut s: Sketch) -> Draft {
    s.say("grid 3 by 3\nmoves orthogonal|grid 2 by 3\nmoves orthogonal, (1, 1) weight row - 3");
    s.say("no revisits|no retracing|no retracing\nclosed");
    s.maybe(50, "end anywhere|length 0..3|length 5..|must visit (2, 1), (1, 3)");
    s.say("minimize steps|minimize path_sum(col - 1)|maximize row - move_sum(col)|minimize (row, steps)");
    s.say("print {best, count|exists|best, count by col|best by steps}");
    s.draft()
}
