//! Blocked cells, barriers and marked cells on grids where a path has long free stretches.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::{GRAPH, Runs, Setup};
use crate::random::sketch::Sketch;

families! {
    blocked {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("contract")]),
        specs: 100,
        floors: &[("contract", 85)],
    }
    barriers {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("contract")]),
        specs: 100,
        floors: &[("contract", 75), ("walls", 60)],
    }
    chambers {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("contract")]),
        specs: 100,
        floors: &[("contract", 90)],
    }
    marked {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("contract")]),
        specs: 100,
        floors: &[("contract", 85), ("boxes", 7), ("counters", 35)],
    }
    maze {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("contract")]),
        specs: 100,
        floors: &[("contract", 90)],
    }
}

/// Says the grid on which `{cell}` then lies.
fn square(s: &mut Sketch) {
    s.say("grid x in 0..12, y in 0..12");
    (s.names, s.low, s.high) = (vec!["x", "y"], vec![0, 0], vec![12, 12]);
}

fn blocked(mut s: Sketch) -> Draft {
    square(&mut s);
    s.say(
        "moves right, up|moves right, up|moves right, up, (1, 1)|moves (1, 2), (2, 1)|moves right, (2, 0), up\
         |moves right weight {-3..3}\nmoves up weight 5|moves right, up\nmoves (1, 1) weight 3|moves up, right, up",
    );

    s.say("block {cell}, {cell}, {cell}");
    s.maybe(
        80,
        "block box(({1..5}, {1..5}), ({5..9}, {5..9}))|block box((0, {6..9}), ({2..5}, 12)), box((4, {2..9}), (9, 6))\
         |block where x >= {3..9} and y <= {2..6}|block where (x - 6)^2 + (y - 5)^2 < {1..9}",
    );
    s.maybe(33, "block edge((3, 3), (3, 4)), edge((7, 6), (6, 6)), edge((0, 0), (1, 1))");

    s.maybe(60, "start {(0, 1), ({0..4}, {0..4})|box((0, 0), ({1..6}, {1..6}))|where x == 0 weight y - 2}");
    s.maybe(
        70,
        "end ({6..12}, {6..12}), (12, 12)|end box(({2..9}, {2..9}), (12, 11))|end anywhere|end where x + y == 15\
         |end anywhere\nlength {8..14}",
    );
    s.maybe(60, "print {exists|count by x|total(x * y), count|count by y over 9..12}|print exists|maximize x - y");
    s.finish(85)
}

/// Straight barriers, in which paths are reflected.
fn barriers(mut s: Sketch) -> Draft {
    s.say("grid x in 0..{9..14}, y in 0..{9..14}");
    s.say("moves right, up|moves right, up, (1, 1)|moves right weight 2\nmoves up weight 3");
    s.say(
        "keep y <= x + {0..5}|keep x - {1..6} < y|keep abs(x - y) <= {2..6}|keep -{2..5} <= x - y <= {1..6}\
         |block where y == x + {1..6}|forbid y[next] > x[next] + {1..4}|keep 2 * y <= 2 * x + {3..9}\
         |keep y <= {2..3} * x + {0..4}|keep x <= {2..4} * y + {0..3}",
    );
    s.maybe(75, "block {({1..9}, {1..9}), ({1..9}, {1..9})|box((3, 0), (7, {1..3}))|edge((4, 4), (5, 4))}");
    s.maybe(75, "start (0, 0), (1, 0)|end where x == 9|print exists");
    s.finish(85)
}

/// Several barriers at once, or the two sides of the grid.
fn chambers(mut s: Sketch) -> Draft {
    s.say(
        "grid x in 0..5, y in 0..{3..5}, z in 0..{1..3}\nmoves (1, 0, 0), (0, 1, 0), (0, 0, 1)\n\
         keep {x >= y >= z|x >= y|x >= y >= z and x - z <= {3..5}}\n{|block ({1..5}, {0..3}, {0..2})}\
         |grid x in 0..{8..14}, y in 0..{3..9}\nmoves (1, 1), (1, -1){|, (1, 0)|, (2, 0)}\nend where x == 8",
    );
    s.finish(85)
}

/// Registers and weights that change only on a few cells.
fn marked(mut s: Sketch) -> Draft {
    square(&mut s);
    s.say("let marks = [{cell}, {cell}, {cell}, {cell}, {cell}, (0, {0..1}), (12, {11..12})]");
    s.say("moves right, up{|, (1, 1)| weight 2| weight (if next in marks then 3 else 1)| weight 1 + (here in marks)}");
    s.say(
        "may visit marks in order\nprint count by visited(marks){| over 0..7}|keep visited(marks) <= {1..3}\
         |require visited(marks) == {0..3}|print total(2^visited(marks))|print total(visited(marks))\
         |moves (2, 1) if here in marks|print count by visited(marks)|must visit (4, 4), (8, 7)|stop (3, 3), (6, 7)\
         |forbid next in marks and visited(marks) == 1\
         |track left_from = 0 then left_from + (here in marks)\nprint count by left_from over 0..3",
    );
    s.maybe(
        75,
        "block (5, 5), (2, 3)|block box((4, 0), (8, 3))|keep y <= x + 3|start (0, 0), (1, 1)\
         |end box((9, 9), (12, 12))|block edge((0, 1), (1, 1))",
    );
    s.finish(85)
}

/// So many blocked cells that an end is often out of reach.
fn maze(mut s: Sketch) -> Draft {
    s.say("grid 14 by 14\nmoves {right, down|(1, 2), (2, 1)|right, (1, 1)}");
    s.say("start (1, 1), ({1..4}, {1..4})\nend where row + col > 24");
    s.say(
        "block [(r, c) for r in 1..14, c in 1..14 if (r * r * {1..99} + c * c * c * {1..99} + r * c) % 101 < {5..35}]",
    );
    s.say("print exists|print count by here|print exists by here");
    s.finish(85)
}
