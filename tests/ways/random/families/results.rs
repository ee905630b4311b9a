//! The results beside sums: `first`, `path`, `distinct`, `through`, `covered`, `infinite` and lists of groups.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::FEW_RUNS;
use crate::random::sketch::Sketch;

families! {
    bounded {
        runs: FEW_RUNS,
        specs: 100,
        floors: &[
            ("`first`", 5), ("`path`", 8), ("`distinct`", 5), ("`through`", 15), ("`covered`", 8), ("`for`", 15),
            ("`join`", 1), ("`infinite`", 2),
        ],
    }
    best_of_a_maze {
        runs: FEW_RUNS,
        specs: 40,
        floors: &[("`path`", 8), ("`through`", 8), ("`covered`", 10)],
    }
    endless {
        runs: FEW_RUNS,
        specs: 50,
        floors: &[("endless", 30), ("error", 4), ("`infinite`", 20), ("`distinct`", 10)],
    }
}

fn bounded(mut s: Sketch) -> Draft {
    s.bounded_walk();
    s.several(1, "{rule}");
    s.maybe(10, "{choice}\nrequire pick != {0..2}");
    s.maybe(35, "{minimize|maximize} {{rank}|{rank}|{list}|({sum}, {list})}");
    s.say("print {printed}");
    s.finish(30)
}

fn best_of_a_maze(mut s: Sketch) -> Draft {
    s.maze("{clauses}");
    s.maybe(20, "{finite_rule}");
    s.say("minimize {steps|steps|path_sum(a + 1)|{costs}|({costs}, steps)}");
    s.say(
        "print {path|best, path|first({seen_last})|distinct({seen_last})|covered|through({cell}), count\
         |[through(c) for c in covered]}{||| by here}",
    );
    s.finish(30)
}

/// Loops that may or may not lie on a path that counts.
fn endless(mut s: Sketch) -> Draft {
    if s.chance(50) {
        s.maze("{clauses}");
    } else {
        s.rising_but_for("moves -{offset} if {rare}|moves stay if {rare}", 10);
    }
    s.several(1, "{finite_rule}");
    s.maybe(45, "{minimize|maximize} {{finite}|path_sum(a // 2)|move_sum({change})|{costs}}");
    s.say(
        "print infinite|print if infinite then -1 else count|print count if not infinite|print infinite by {finite}\
         |print covered|print infinite, len(covered)|print distinct({{finite}|here|last|origin})|print path\
         |print distinct({finite}) by {finite}|print infinite or first(steps) == first(turns) if exists",
    );
    s.finish(30)
}
