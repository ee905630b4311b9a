//! `path_list` and `move_list`, in rules, objectives and keys.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::FEW_RUNS;
use crate::random::sketch::Sketch;

families! {
    rules {
        specs: 40,
        floors: &[("graph", 80), ("lists", 15), ("revisits", 2), ("`path_list`", 50), ("`move_list`", 10)],
    }
    objectives {
        runs: FEW_RUNS,
        specs: 40,
        floors: &[("graph", 80), ("`minimize`", 25), ("`maximize`", 25)],
    }
    keys {
        floors: &[("graph", 80)],
    }
}

fn rules(mut s: Sketch) -> Draft {
    s.bounded_walk();
    s.say("{list_rule}|{list_rule}|{list_rule}|forbid {next in path_list(here)|edge(here, next) in move_list(edge(here, next))}");
    s.several(1, "{list_rule}|{rule}");
    s.question(20);
    s.finish(30)
}

fn objectives(mut s: Sketch) -> Draft {
    s.bounded_walk();
    s.several(1, "{rule}");
    s.say("{minimize|maximize} {{list}|{list}|({sum}, {list})|({sum}, {list})|({list}, {fact})|({list}, {list})}");
    s.say("print {ranked}");
    s.finish(30)
}

fn keys(mut s: Sketch) -> Draft {
    s.bounded_walk();
    s.several(1, "{rule}");
    s.say(
        "print count by {list}|print count, total({sum}) by {list}|print count by {numbers} over [[0], [1, 1], [0, 1, 2]]\
         |print total({sum|len}({numbers}))|{minimize|maximize} {rank}\nprint best, count by {list}",
    );
    s.finish(30)
}
