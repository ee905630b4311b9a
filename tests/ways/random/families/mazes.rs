//! Best paths among moves that loop.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::{BARE_GRAPH, GRAPH, Oracle, Runs, Setup};
use crate::random::sketch::Sketch;

families! {
    small {
        floors: &[("flood", 70), ("costs", 75)],
    }
    large {
        oracle: BARE_GRAPH,
        specs: 10,
        floors: &[("flood", 60)],
    }
    walled {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("flood")]),
        specs: 80,
        floors: &[("flood", 85)],
    }
    budgets {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("flood")]),
        specs: 100,
        floors: &[("flood", 85)],
    }
    bottlenecks {
        oracle: Oracle::Product(&[Setup::on("graph").without("dominance").within(16)]),
        runs: Runs::Only(&[Setup::on("flood")]),
        specs: 60,
        floors: &[("flood", 75), ("dominance", 60)],
    }
    untabulated {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("flood")]),
        specs: 100,
        floors: &[("flood", 55), ("`slide`", 15)],
    }
    far_costs {
        oracle: Oracle::Product(&[Setup::on("graph")]),
        runs: Runs::Only(&[Setup::on("flood")]),
        specs: 8,
        floors: &[("flood", 100)],
    }
    first_paths {
        runs: Runs::Only(&[Setup::on("flood")]),
        specs: 80,
        floors: &[("flood", 70)],
    }
    long_first_paths {
        oracle: Oracle::Product(&[Setup::on("graph")]),
        runs: Runs::Only(&[Setup::on("flood")]),
        specs: 40,
        floors: &[("flood", 70)],
    }
    letters {
        runs: Runs::Only(&[Setup::on("search"), Setup { threads: 2, ..Setup::on("search") }]),
        specs: 40,
        floors: &[("search", 50)],
    }
}

pub fn small(mut s: Sketch) -> Draft {
    let sides = s.pick(&[&[3, 3][..], &[3, 3], &[3, 4], &[2, 5], &[4, 2], &[2, 3], &[2, 2], &[1, 3], &[7], &[2, 2, 2]]);
    s.grid(sides, 12);
    s.free_moves("{clauses}");
    s.maybe(8, "slide {offset}");
    s.terminals(s.corners(), 35);
    s.several(2, "{place}");
    s.maybe(20, "{finite_rule}");
    s.say("minimize {costs}|minimize {costs}|minimize {costs}|minimize ({costs}, {costs})|maximize -({costs})");
    s.maybe(90, "print {best|best, count|best, count|best, count|best, count, total({sum})|best, exists}{|||| by {here|{finite}}}");
    s.finish(40)
}

fn large(mut s: Sketch) -> Draft {
    let sides = s.awkward_sides(4_300);
    s.grid(&sides, 10);
    s.wall_rarity = s.pick(&[4, 8, 30]);
    s.free_moves("{|||| if a[next] + a > 0| weight {2|a + 1|-1}}");
    s.say("start {cells}\nend {{cells}|{cell}|{box}}\n{block where m == '#'|block walls, {edge}|stop where m == '#'}");
    s.say("minimize {steps|steps|path_sum(a + 1)|move_sum(a[next] * 50 + 1)|path_sum(abs(v) + 1)|(path_sum(a), steps)|path_sum(a)}");
    s.say("print best, count|print best, count|print best|print best, count by here|print exists");
    s.finish(60)
}

/// About one cell in seven is a wall, on sides of any length.
fn walled(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(2, 69), s.between(2, 69));
    s.numbered_grid(rows, columns, 6);
    s.say("moves {orthogonal|king|knight|orthogonal weight 2|orthogonal if step != last}");
    s.say("block where a == 0|block where a == 0 and row > 1|keep a < 6");
    s.say("minimize {steps|steps|path_sum(a + 1)|(path_sum(a % 2), steps)}");
    s.maybe(65, "start where row == 1|end where col > 1");
    s.say("print {best, count|best|exists|best, count by row % 3}");
    s.maybe(75, "mod {modulus}");
    s.draft()
}

/// States of which some dominate others, or just fail to.
fn budgets(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(2, 14), s.between(2, 14));
    s.numbered_grid(rows, columns, 6);
    s.say("moves {orthogonal|orthogonal|king|orthogonal, stay|orthogonal weight 3}");
    s.maybe(50, "block where a == 0 and row > 1");
    s.say(
        "keep path_sum(a > 3) <= {1..6}|keep path_sum(a * 60 + 1) <= {4100..4999}|keep path_sum(a) <= {30..110}|require path_sum(a) <= {30..110}\
         |track t = {70..90} then if a[next] == 6 then 90 else t - 3 * a[next]\nkeep t >= 0\
         |track t = 0 then min(t + a[next], {5..90})\nrequire t {>=|==|<} {4..40}\
         |track t = 0 then if step == last then t + 1 else 1\nkeep t <= {1..4}\nforbid step == -last{|\nrequire t > 1}\
         |track t = 0 then bit_or(t, [0, 0, 1, 2, 4, 0, 0][a[next] + 1])\nforbid a[next] > 4 and bit_and(t, a[next]) == 0\
         |track t = 0 then t + (step == left)\ntrack u = 0 then u + a[next] // 2\nkeep t <= {0..2} and u <= {10..70}\
         |track t = 0 then (t + 1) % {2..5}\nkeep t != a",
    );
    let (cost, key) = if s.mentions("t") { ("|move_sum(1 + t)|steps + t", "| by t") } else { ("", "") };
    s.say(&format!(
        "minimize {{steps|steps|path_sum(a + 1)|move_sum(a)|turns|(turns, steps)|move_sum(a[next] * 999 + 1){cost}}}"
    ));
    s.maybe(40, "start where row == 1|end where col > 1 and a > 4|end anywhere\nrequire row + a > 6");
    s.say(&format!("print {{best|best|best, count|best, count|exists|exists}}{{||| by col % 2{key}}}"));
    s.maybe(60, "mod {modulus}");
    s.draft()
}

/// The objective is a track that is no sum.
fn bottlenecks(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(1, 9), s.between(2, 9));
    s.numbered_grid(rows, columns, 20);
    s.say("moves {orthogonal|orthogonal|king|knight|right, down}");
    s.maybe(40, "block where a % 7 == 3|keep path_sum(a > 12) <= 3|forbid step == last");
    s.say(
        "minimize path_max(a{| * 1000| - row})|maximize {|2 * }path_min(a){| + col}\
         |track t = 0 then max(t, abs(a[next] - a))\nminimize t\
         |track t = 30 then if a > 5 then min(t, a[next]) else t\nmaximize t\
         |track t = a then min(max(t, a[next]) + {1|a % 2|2}, 90)\nminimize t\
         |track t = 0 then min(t + 1 + a[next] // 4 + t // 9, 99)\nminimize t\
         |track t = 9 then min(max(t + a - 9, 0), 30)\nminimize t",
    );
    s.maybe(50, "start where row == 1|end where col > 1");
    s.say("print best{||| by row}");
    s.draft()
}

/// Moves that have no small tables: far jumps, slides, and rules that mix the cell with the state.
fn untabulated(mut s: Sketch) -> Draft {
    let sides = [s.between(2, 24), s.between(2, 24)];
    s.grid(&sides, 25);
    s.say(
        "slide {orthogonal|king}{|| if a[next] > 0| if abs(step[1] + step[2]) <= 3| if a > 0 weight 2}\
         |slide orthogonal if not inside(next + (sign(step[1]), sign(step[2]))) or a[next] == 3\
         |slide right, down\nmoves orthogonal|moves d * (1 + a + 4 * abs(b)) for d in orthogonal\nmoves right, down\
         |moves orthogonal, (a * b, {axis} % 5 - {axis} // 2)\
         |moves orthogonal, stay\ntrack t = 0 then (t + 1) % 7\nkeep ({axis} * t + {axis} * (t + 2) * a) % 5 != 1",
    );
    s.maybe(70, "block where m == '#'|block {edge}, {edge}, {edge}|stop where m == '#'|keep path_sum(a == 0) < 3");
    s.maybe(30, "keep a + {axis} % 2 > 0 or path_max(b) > 1");
    s.say("start {cells}\nend {{cells}|{box}}");
    s.say(
        "minimize {steps|steps|path_sum(a + 1)|move_sum(abs(step[1]) + abs(step[2]))|(path_sum(a), steps)|path_max(a)}",
    );
    s.say("print best|print best|print best, count|print exists|print best by {axis}");
    s.finish(60)
}

/// The state has a set of so many letters that few paths share one.
fn letters(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(3, 4), s.between(3, 5));
    s.numbered_grid(rows, columns, 40);
    s.say("moves {orthogonal|orthogonal|knight|orthogonal if step != last|right, down, (-1, -1), (0, -1 - a % 2)}");
    s.say("keep path_distinct(a) == steps + 1|keep path_distinct(a) == steps + 1\nlength {2..4}..{5..7}");
    s.maybe(40, "block where a % 9 == 0|keep path_sum(a) < 150|start where row == 1|require steps % 2 == 0");
    s.maybe(70, "end anywhere");
    s.say(
        "maximize {steps|path_sum(a)|(steps, -col)|row - steps}\nprint {best|best, count|best, count by row}\
         |print count|print count, total(path_sum(a)) by steps|print exists",
    );
    s.draft()
}

/// Costs that few paths share, on enough cells for `flood` to widen its window of them.
fn far_costs(mut s: Sketch) -> Draft {
    s.say("grid 1{20..60} by 150\nlet a = (row * row * {11..99} + col * col * col * 7) % {1009|100003}");
    s.say(
        "moves orthogonal{|| if step != last}\nminimize {path_sum(a)|move_sum(abs(a[next] - a) + 1)|path_sum(a * a)}",
    );
    s.say("print best|print best, count|end where row == 100\nprint best by col % 5");
    s.draft()
}

fn first_paths(s: Sketch) -> Draft {
    first_path(s, &[&[3, 3], &[3, 4], &[2, 5], &[7], &[2, 2, 2]])
}

fn long_first_paths(s: Sketch) -> Draft {
    first_path(s, &[&[9, 14], &[20, 17], &[60], &[4, 5, 6]])
}

/// Every move costs something, and many paths tie.
fn first_path(mut s: Sketch, sizes: &[&[i64]]) -> Draft {
    let sides = s.pick(sizes);
    s.grid(sides, 12);
    s.free_moves("{clauses}");
    s.maybe(10, "slide {offset}");
    s.terminals(s.corners(), 35);
    s.several(1, "{place}");
    s.maybe(30, "{finite_rule}");
    s.say(
        "minimize {steps|steps|path_sum(a + 1)|steps + b|(steps, path_sum(b))|(a, steps)|move_sum(300 * a[next] + 1)}\
         |maximize -path_sum(a + 1)",
    );
    s.say("print path|print first(move_list(step))|print first(path_sum(b) * 7 + turns)");
    s.finish(20)
}
