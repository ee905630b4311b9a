//! Loops that nothing bounds: most answers are errors, or `exists`.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::sketch::Sketch;

families! {
    small {
        floors: &[("flood", 30), ("error", 30)],
    }
}

fn small(mut s: Sketch) -> Draft {
    let sides = s.tiny_sides();
    s.grid(&sides, 20);
    s.rising_offsets(30);
    s.say_offsets("moves @{clauses}");
    s.say("moves -{offset} if {rare}|moves stay if {rare}|moves -{offset}{clauses}|moves {offset} * a|moves -{offset} if {flag}");
    s.terminals(s.corners(), 25);
    s.several(2, "{place}");
    s.several(1, "{finite_rule}");
    s.maybe(15, "keep {steps|path_sum(a)|turns|cost} <= {2..6}|length {2..5}..|closed");
    s.say(
        "print count|print count|print exists|print exists by {finite}|print count, total({sum})|print count by {finite}\
         |{minimize|maximize} {{finite}|path_sum(b)|move_sum({change})|steps|{costs}}\nprint best{|, count}",
    );
    s.finish(30)
}
