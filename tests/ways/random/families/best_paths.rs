//! Objectives whose best paths can be found in a smaller plan first.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::{Runs, Setup};
use crate::random::sketch::Sketch;

families! {
    relaxed {
        runs: Runs::Only(&[Setup::on("graph")]),
        specs: 150,
        floors: &[("relaxed", 10)],
    }
    bare_paths {
        runs: Runs::Only(&[Setup::on("graph")]),
        specs: 100,
        floors: &[("relaxed", 10)],
    }
    priced_starts {
        floors: &[("costs", 50)],
    }
    bottlenecks {
        floors: &[("bottleneck", 30)],
    }
}

fn relaxed(mut s: Sketch) -> Draft {
    s.bounded_walk();
    s.say("{keep|require} {path_sum(a)|turns|path_sum(b)} {<=|!=|>=} {0..9}|require path_sum(a) % 3 != 1|{rule}");
    s.several(1, "{rule}");
    s.say("{minimize|maximize} {steps|path_sum(a)|path_sum(b)|{costs}}");
    s.say("print best{|, count|, total(path_sum(b) * turns)}{|| by {finite}}");
    s.finish(30)
}

/// Only the best value is asked, so one best path that obeys the rules is enough.
fn bare_paths(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(2, 3), s.between(2, 4));
    s.plain_grid(rows, columns);
    s.say("moves {orthogonal|king|right, down, up}{clauses}\nlength {|||{1..3}}..{4..7}");
    s.maybe(30, "{place}|start {cells}|end {cells}");
    s.several(1, "{rule}");
    s.say("{minimize |maximize -}{path_sum(a + 1)|(move_sum({toll} + 1) + b)|(2 * steps + path_sum(a))}\nprint best");
    s.finish(0)
}

fn bottlenecks(mut s: Sketch) -> Draft {
    s.bounded_walk();
    s.several(1, "{rule}");
    let worst = "(2 * a + b{| - {axis}})";
    s.say(&format!(
        "minimize path_max{worst}|maximize path_min{worst}|minimize (path_max{worst}, {{steps|path_sum(b)|turns}})\
         |maximize (path_min{worst}, {{-steps|path_max(a)}})"
    ));
    s.say("print best, {count|total(steps)}");
    s.finish(30)
}

/// The start has a price, which need not stay in the state.
fn priced_starts(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(2, 4), s.between(2, 4));
    s.plain_grid(rows, columns);
    s.say("moves right, down|moves right, down, (1, 1)|moves orthogonal\nlength ..3");
    s.say("start anywhere|start where b > 0\nend anywhere|start where row == 1\nend anywhere");
    s.maybe(30, "require here != origin|block where m == '#'");
    s.say("{minimize|maximize} {a[origin]|-2 * b[origin]|6 // a[origin]|origin[1] * origin[2]}{| + steps| + path_sum(b) - a}");
    s.say("print best{|, count}{|| by origin| by here}");
    s.finish(30)
}
