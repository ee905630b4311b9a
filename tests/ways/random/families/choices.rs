//! A choice of a track's first value.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::sketch::Sketch;

families! {
    small {
        specs: 60,
        floors: &[("graph", 80), ("TOML", 60)],
    }
}

fn small(mut s: Sketch) -> Draft {
    s.bounded_walk();
    s.say("{choice}");
    s.maybe(
        30,
        "track aim in [{cells}]\n{require here != aim|keep here != aim or a > 0}|track spare in [true, false, true]",
    );
    s.say(
        "require pick {==|!=|<=} {a|1|turns}|keep a != pick or b > 0|moves {offset} * (pick + 1) if pick < 3 set pick = 0\
         |print count by pick|print total(pick + {sum})|require (pick + {sum}) % 3 == 0|forbid pick == 1 and step == {offset}\
         |{minimize|maximize} {pick|pick + {sum}|({sum}, pick)|path_sum(abs(a - pick))}\nprint best, count",
    );
    s.several(1, "{rule}");
    s.maybe(40, "print {counted}");
    s.finish(30)
}
