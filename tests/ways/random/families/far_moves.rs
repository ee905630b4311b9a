//! Moves that go far: through portals, to anywhere in a later row, further each time, or by many long offsets.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::{BARE_GRAPH, GRAPH, Runs, Setup};
use crate::random::sketch::Sketch;

families! {
    portals {
        oracle: BARE_GRAPH,
        runs: Runs::Only(&[Setup::on("flood")]),
        specs: 80,
        floors: &[("flood", 55)],
    }
    few_portals {
        runs: Runs::Only(&[Setup::on("flood")]),
        specs: 20,
        floors: &[("flood", 60)],
    }
    falling {
        runs: Runs::Only(&[Setup::on("scan")]),
        specs: 120,
        floors: &[("scan", 20)],
    }
    wide_falling {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("scan")]),
        specs: 40,
        floors: &[("scan", 60)],
    }
    growing {
        runs: Runs::Only(&[Setup::CHOSEN, Setup::on("scan")]),
        specs: 60,
        floors: &[("scan", 50)],
    }
    named_cells {
        floors: &[("sweep", 60)],
    }
    many_offsets {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("sweep"), Setup::on_kernel("lines")]),
        specs: 12,
        floors: &[("lines", 70)],
    }
    long_cones {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on_kernel("limbs"), Setup::on_kernel("cells"), Setup::on_kernel("lines")]),
        specs: 10,
        floors: &[("limbs", 60), ("cells", 60)],
    }
}

fn portals(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(4, 7), s.between(5, 9));
    s.plain_grid(rows, columns);
    s.say("moves orthogonal|moves right, down|slide right, up|moves knight");
    s.say("let pads = [where a == k for k in 0..3]");
    let jump = s.expand(
        "moves c - here for c in {pads[a + 1]|pads[(a + 1) % 4 + 1]|(if b > 0 then pads[a + 1] else [])|(where b != 0)}\
         {|| if a[next] == a| if min(a - 9223372036854775807 - 1, 0) % 4 == a[next]| if next != here| if c != here and b[c] <= b| if m == 'o'| if c[1] > row| if step[2] > 0}",
    );
    s.say(&format!(
        "{jump}|{jump}|track used = 0\n{jump} set used = {{1|1 - used|min(used + a, 3)}}\n{{|require used == 1}}\
         |track parity = 0 then (parity + a[next]) % 2\n{jump}\nrequire parity == 0"
    ));
    s.maybe(50, "block where m == '#'|keep b != 2|stop where b == 3");
    s.maybe(40, "start where b == 1|end where b == -2");
    s.say(
        "print exists|print exists by b|minimize {steps|path_sum(a)|move_sum(a + 2 * a[next])|move_sum(300 * a + b[next] + 3)\
         |path_max(b)|(path_sum(a), steps)|move_sum(abs(step[1]) + 1)}\nprint best{|| by a}",
    );
    s.finish(0)
}

/// Every move goes to a higher value, so the paths can be listed.
fn few_portals(mut s: Sketch) -> Draft {
    s.plain_grid(3, 5);
    s.say("moves c - here for c in box((1, 1), (3, 5)) if a[next] > a{| and b[next] != b| and m == '.'}");
    s.say("start where a == 0\nend where a == 3");
    s.say("minimize {steps|path_sum(b + 3)|move_sum(abs(b[next] - b))|path_max(b)}\nprint best");
    s.finish(0)
}

fn falling(mut s: Sketch) -> Draft {
    let sides = [s.between(2, 4), s.between(5, 8)];
    fall(s, sides)
}

fn wide_falling(mut s: Sketch) -> Draft {
    let sides = [s.between(3, 5), s.pick(&[17, 33, 70])];
    fall(s, sides)
}

fn fall(mut s: Sketch, [rows, columns]: [i64; 2]) -> Draft {
    s.plain_grid(rows, columns);
    s.say(&format!("let width = {columns}\nlet height = {rows}"));
    s.say("moves ({1|1|1|2}, {d|d|-d}) for d in {-width|-width|1 - col|-6}..{width|0|-1|2|a}{|| if a[next] != 1| if a > 0| weight a + 1}");
    s.maybe(30, "moves right|moves down");
    s.say("start where row == 1\nend where row == height|start (1, width)\nend anywhere|start (1, 3)");
    s.maybe(30, "block where m == '#'");
    s.say(
        "print count|print count by col|print exists by col\
         |{minimize|maximize} path_sum(b){| - move_sum(abs(step[2]))| + move_sum(2 * step[2])}\nprint best{|, count}",
    );
    s.finish(60)
}

fn growing(mut s: Sketch) -> Draft {
    s.say(
        "grid x in 0..{6..16}\n\
         moves {j * (steps + {1..3}) for j in 1..{2|20}|steps + 1, steps + {2..4}|1, 2 * steps + 1|(steps + 1) ^ 2, 2 ^ steps\
         |max(1, 4 - steps)|1 + steps % 3, steps + 1|d for d in steps + 1..2 * steps + 2}\n\
         {end anywhere\nprint count by {x|steps}|print count|end anywhere\nmaximize steps\nprint best, count}",
    );
    s.maybe(60, "mod {modulus}");
    s.draft()
}

/// A short list names the cells to land on, and a longer one the sums to end with.
fn named_cells(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(2, 5), s.between(2, 6));
    s.plain_grid(rows, columns);
    s.say(&format!("let height = {rows}"));
    s.say(
        "moves c - here for c in [{(row + a, col)|(row + 1, col)|(row + 6 // (a + 1), col)}, {(row, col + a)|here + right|(height, col + 1)}]\
         {| if c != here| if a > 0}{|| weight c[1]}",
    );
    s.maybe(60, "end anywhere");
    s.maybe(60, "require {path_sum(a)|path_sum(b)|steps} in [{-6..2} + {1|2|3|-2} * j for j in 0..{4..9}]");
    s.finish(50)
}

fn many_offsets(mut s: Sketch) -> Draft {
    let columns = s.between(140, 420);
    s.plain_grid(4, columns);
    s.say("moves (1, d * d - {0..40}) for d in 0..{17..20}");
    s.maybe(40, "moves (2, 1) if a > 1");
    s.say("start where row == 1 and a > 0\nend where row == 4");
    s.maybe(50, "block where m == '#'");
    s.say("print count, exists by a|minimize path_sum(b){| + move_sum(step[2] % 3)}\nprint best{|, count}");
    s.finish(80)
}

/// Exact counts of many limbs, in a box of which the paths fill only a part.
fn long_cones(mut s: Sketch) -> Draft {
    let length = 2 * s.between(70, 150);
    s.say(&format!(
        "grid x in 0..{length}, y in 0..{{|40}}\nmoves (1, 1), (1, -1){{|, (1, 0)|, (2, 0)}}\n\
         {{end ({length}, 0)|end ({length}, 6)|end where y == 0\nprint count by x}}{{|\navoid (1, -1), (1, -1), (1, 1)}}"
    ));
    s.draft()
}
