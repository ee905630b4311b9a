//! Walks that a `length` bounds, or a rule in its place.

use crate::enumeration::HORIZON;
use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::{BARE_GRAPH, GRAPH, Runs, Setup};
use crate::random::sketch::Sketch;

families! {
    small {
        floors: &[("sweep", 60), ("power", 60), ("length_rules", 30), ("prune", 10)],
    }
    large {
        oracle: BARE_GRAPH,
        specs: 10,
        floors: &[("sweep", 80), ("power", 80)],
    }
    long {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("power")]),
        specs: 100,
        floors: &[("power", 85), ("lumping", 30)],
    }
}

pub fn small(mut s: Sketch) -> Draft {
    let sides = s.tiny_sides();
    s.grid(&sides, 20);
    s.free_moves("{clauses}");
    s.maybe(12, "{jump}");
    s.terminals(s.corners(), 60);
    s.maybe(12, "closed");
    let most = s.between(0, 7);
    s.say(&format!(
        "length {most}|length {most}|length {most}|length {{0..3}}..{most}|length ..{most}|keep steps <= {most}\
         |keep steps <= {most}\nrequire steps == {most}|require steps {{<=|==|<}} {most}\n{HORIZON} {most}\
         |require path_sum(a + 1) <= {most} + 3\n{HORIZON} {}|forbid steps >= {most}\
         |track left_over = {most} then left_over - 1\nkeep left_over >= 0",
        most + 2
    ));
    s.several(2, "{place}");
    s.several(1, "{rule}");
    s.question(25);
    s.finish(40)
}

fn large(mut s: Sketch) -> Draft {
    let sides = s.awkward_sides(1_100);
    s.grid(&sides, 20);
    s.free_moves("{clauses}");
    s.say("start {cells}|start anywhere");
    s.say("end anywhere|end anywhere|end where {usual}|end {box}");
    s.say("length {|||{0..9}..}{10..40}");
    s.several(1, "block walls|block where m == '#'|block {edge}|stop {cells}");
    s.maybe(
        25,
        "print count, exists|print count by {axis}|print count by steps|maximize path_sum(b)\nprint best, count",
    );
    s.finish(75)
}

/// Many moves on few cells.
fn long(mut s: Sketch) -> Draft {
    s.say(
        "grid 3 by {3..4}\nmoves {knight|king|orthogonal, stay}\n{|block (2, 2)|forbid step == -last}\
         |grid row in 1..3 wrapping, col in 1..{2..7} wrapping\nmoves right, down, up\
         |grid {6..14} by {6..14}\nslide orthogonal{| weight 2| if next != (3, 3)| if col[next] < 5}\
         |grid row in 1..3, col in ..\nstart (1, 1)\nmoves (0, 1), (1, 0), (-1, -2)",
    );
    s.say("end {anywhere|(2, 1)|where row < 3}\nlength {{20..50}|{0..20}..{21..45}}");
    s.maybe(60, "keep {steps % 3 != 1 or row != 2|steps < {5..15} or row > 1|visited((2, 1), (1, 2)) < 2}");
    s.maybe(60, "print exists|print count by row|minimize move_sum(row * row[next] % 5)\nprint best, count");
    s.finish(85)
}
