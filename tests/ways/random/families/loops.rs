//! Loops that nothing bounds. Unless their weights add up, most answers are errors, or `exists`.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::FEW_RUNS;
use crate::random::sketch::Sketch;

families! {
    small {
        floors: &[("flood", 30), ("error", 30)],
    }
    adding_up {
        runs: FEW_RUNS,
        specs: 60,
        floors: &[("endless", 35), ("error", 2), ("`total`", 15)],
    }
}

fn small(mut s: Sketch) -> Draft {
    s.rising_but_for("moves -{offset} if {rare}|moves stay if {rare}|moves -{offset}{clauses}|moves {offset} * a|moves -{offset} if {flag}", 20);
    s.several(2, "{place}");
    s.several(1, "{finite_rule}");
    s.maybe(15, "keep {steps|path_sum(a)|turns|cost} <= {2..6}|length {2..5}..|closed");
    s.say(
        "print count|print count|print exists|print exists by {finite}|print count, total({sum})|print count by {finite}\
         |{minimize|maximize} {{finite}|path_sum(b)|move_sum({change})|steps|{costs}}\nprint best{|, count}",
    );
    s.finish(30)
}

/// Random walks, whose weights are often just too large to add up.
fn adding_up(mut s: Sketch) -> Draft {
    s.maze("{| if {allowed}|} weight {1 / {2..4}|1 / {4..9}|0.125|-1 / {2..5}|a / {5..9}|b[next] / 8|1 / (a + 3)}");
    s.maybe(25, "moves stay weight {1 / 3|-1 / 2|0.1}");
    s.maybe(40, "stop {cells}|stop where m == '#'");
    s.maybe(25, "{finite_rule}|length {1..3}..|closed");
    s.say(
        "print count|print count|print count, total({sum})|print total({{finite}|{axis}|2 * steps - path_sum(a)})\
         |print count, total(steps) by {{finite}|here}|print if infinite then -1 else count|print through({cell}), count",
    );
    s.maybe(25, "mod {10^9 + 7|998244353|9223372036854775783}");
    s.finish(0)
}
