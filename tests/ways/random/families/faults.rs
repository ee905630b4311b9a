//! Rules that fail on some states, which a path may or may not reach.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::{GRAPH, Runs, Setup};
use crate::random::sketch::Sketch;

families! {
    small {
        floors: &[("sweep", 30), ("error", 25)],
    }
    large {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("sweep"), Setup::CHOSEN]),
        specs: 12,
        floors: &[("error", 100)],
    }
}

fn small(mut s: Sketch) -> Draft {
    let sides = s.tiny_sides();
    s.grid(&sides, 0);
    if s.chance(65) {
        s.rising_offsets(40);
        s.say_offsets("moves @{clauses}");
    } else {
        s.free_moves("{clauses}");
        s.say("length {1..4}|length {1..4}|no revisits");
    }
    s.terminals(s.corners(), 25);
    s.several(2, "{place}");
    s.say(
        "keep {risky} != 1|forbid {risky_move} == 1|require {risky} != 1|moves {offset} if {risky_move} != 1\
         |moves {offset}{| if {allowed}} weight {risky_move}|moves {offset} if {usual} and {risky} > 0\
         |print total({risky})|print count by {risky}|require (path_sum({undefined}) + steps) % 3 != 2|keep {rare} or {risky} != 1\
         |track odd = 0 then (odd + {risky_move}) % 5\nprint count by odd|keep not ({rare}) or {risky} != 1",
    );
    s.maybe(30, "mod {odd_modulus}");
    s.finish(0)
}

/// A failure that a path does reach, on a grid large enough for the sweep's vector kernels, which must give no answer.
fn large(mut s: Sketch) -> Draft {
    s.say("grid {5|170} by {5|170}\nmod 10^9 + 7");
    s.say(
        "moves right, down if 6 // ({col|col[next]} - 5) != 9|moves right, down * (1 + 0 // (col - 5))\
         |moves right, down weight 1 + 0 // (row - 3)\
         |moves right, down\ntrack t = 0 then (t + 1) % 3\nkeep 6 // (t - 2) < 9\
         |moves right, down\ntrack t = 0 then (t + 6 // (row - 3)) % 3\nkeep here != (4, 1)\nrequire t == 1",
    );
    s.draft()
}
