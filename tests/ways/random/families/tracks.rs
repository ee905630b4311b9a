//! Tracks that invite meeting in the middle, or keeping only the best value.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::{GRAPH, Runs, Setup};
use crate::random::sketch::Sketch;

families! {
    small {
        floors: &[("meet", 10), ("sweep", 60), ("dominance", 13)],
    }
    targets {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("meet")]),
        specs: 120,
        floors: &[("meet", 80)],
    }
}

pub fn small(mut s: Sketch) -> Draft {
    let sides = [s.between(1, 6), s.between(2, 6)];
    s.grid(&sides, 0);
    s.rising_offsets(15);
    let corners = s.mirror();
    s.terminals(corners, 8);
    s.say_offsets("moves @{||||{clauses}}");
    s.several(1, "block {cells}|block where m == '#'|must visit {cell}");
    s.say(
        "require bits == {0..3}|require {gain|cost|path_sum(b)|path_sum(a)} == {0..9}|require times == {-2..2}\
         |track code = a then xor(code, a[next] * 1000003 + b[next] + 3)\nrequire code {==|!=|<} {0..7}\
         |{minimize|maximize} {need|times|fuel|need + b|-need|(need, steps)|bits}\nprint {best|best|best, count}\
         |track haul = 0\ntrack taken = 0\nmoves {offset} if taken < 2 set haul = haul + b, taken = taken + 1\n\
         maximize haul + (if taken < 2 then a else 0)\nprint {best|best, count}\
         |keep fuel > 0\n{print exists|maximize fuel|minimize cost|print count}\
         |keep {cost|path_sum(a)} <= {4..12}\n{print exists|maximize gain|minimize gain\nprint best, count}",
    );
    s.finish(30)
}

/// Sums and xors that must end on one value.
fn targets(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(2, 7), s.between(2, 7));
    s.numbered_grid(rows, columns, 7);
    s.say("moves right, down|moves right, down, (2, 1) weight 3|slide right, down");
    s.maybe(75, "block where a == 7|end anywhere|start where col == 1");
    s.say(
        "track bits = a then xor(bits, a[next])\nrequire bits == {0..7}|require path_sum(a) == {0..29}\
         |require path_sum(a - 4) == {0..4} and move_sum(step == right) == 2\
         |track rest = {0..29} then rest - a[next]\nrequire rest == 0",
    );
    s.say("print count, exists|print count, total(col) by row");
    s.maybe(75, "mod {modulus}");
    s.draft()
}
