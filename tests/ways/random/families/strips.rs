//! A narrow strip, with stretches that differ.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::{BARE_GRAPH, GRAPH, Runs, Setup};
use crate::random::sketch::{Sketch, tuple};

families! {
    small {
        floors: &[("power", 80), ("sweep", 75)],
    }
    large {
        oracle: BARE_GRAPH,
        specs: 10,
        floors: &[("power", 80)],
    }
    eventful {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("power")]),
        specs: 100,
        floors: &[("power", 90), ("totals", 8)],
    }
    backwards {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("power")]),
        specs: 100,
        floors: &[("power", 95)],
    }
}

fn small(mut s: Sketch) -> Draft {
    let length = s.between(2, 9);
    strip(&mut s, length);
    s.finish(75)
}

fn large(mut s: Sketch) -> Draft {
    let length = s.pick(&[33, 64, 65, 127, 256, 257, 1_000, 1_025, 2_500]);
    strip(&mut s, length);
    s.finish(90)
}

fn strip(s: &mut Sketch, length: i64) {
    s.may_lie_far = true;
    let (width, along) = (s.between(1, 4), s.between(0, 1) as usize);
    let oriented =
        |forward: i64, sideways: i64| if along == 0 { vec![forward, sideways] } else { vec![sideways, forward] };
    s.grid(&oriented(length, width), 0);
    let steps: &[(i64, i64)] = s.pick(&[
        &[(1, -1), (1, 0), (1, 1)][..],
        &[(1, -1), (1, 0), (1, 1)],
        &[(1, 0), (0, 1)],
        &[(1, 0), (2, 0), (1, 1), (3, -1)],
        &[(1, 2), (2, 1), (1, -2), (2, -1), (1, 0)],
    ]);
    s.offsets = steps.iter().map(|&(forward, sideways)| oriented(forward, sideways)).collect();
    let corners = s.mirror();
    s.terminals(corners, 10);
    s.say_offsets("moves @{||||| weight {2|-1|1 / 2}| if step != last}");
    let (name, across) = (s.names[along], s.names[1 - along]);
    for _ in 0..s.between(0, 3) {
        let (from, mut to) = (s.cell(), s.cell());
        to[1 - along] = from[1 - along];
        let (from, to) = (tuple(&from), tuple(&to));
        s.say(&format!(
            "block box({from}, {to})|block box({from}, {to})|block {from}|must visit {from}|stop {from}\
             |avoid {{offset}}, {{offset}}|require {{steps|turns|path_sum({across})}} % {{2..3}} == 0\
             |block where {name} % {{2..4}} == 0 and {across} == 2|keep streak < 2"
        ));
    }
    s.maybe(35, "print count, exists|print total({steps|turns})|print count by last|{minimize|maximize} {steps|turns}\nprint best, count");
}

/// Rules, starts and ends that change from one stretch to the next.
fn eventful(mut s: Sketch) -> Draft {
    s.say("grid row in 1..{2..4}, col in 1..{60..120}");
    s.say(
        "moves right, down|moves right + up, right, right + down|moves right, (0, {2..5}), (1, 2), (-1, 1)\
         |moves right, up, down\navoid up, down\navoid down, up|moves right weight row\nmoves down weight -2\
         |moves right\nslide down|moves right, (1, 1) weight 1 / 2\nmoves (-1, 1)",
    );
    s.maybe(
        90,
        "block (1, {2..60}), (2, {2..60})|block box((1, {2..30}), (1, {30..59})), box((2, 40), (2, {38..45}))\
         |block where row == 1 and col % {2..5} == 0 and col > {1..40}\
         |block edge((1, 20), (1, 21)), edge((2, 30), (1, 30))\
         |keep turns <= {1..4}|forbid row == 2 and col < {1..50}|keep col > row * 3 or row == 1\
         |keep all([row > 1 for s in [(3, 9), (20, {20..50})] if s[1] <= col <= s[2]])\
         |may visit (1, 30), (2, 17), (2, 45) in order",
    );
    s.maybe(60, "start where row == 1|start (2, 1), (1, {2..40})|start anywhere weight row");
    s.maybe(60, "end anywhere|end where row == 2 and col % 3 == 1|end (1, {20..60}), (2, 50)");
    s.maybe(
        75,
        "print exists|print count by row|print total(path_sum(row))|minimize path_sum(row)\nprint best, count\
         |maximize (turns % 2, steps)\nprint best, count|print count by path_sum(row) % 3 over 0..2",
    );
    s.finish(85)
}

/// One axis, walked towards its negative end.
fn backwards(mut s: Sketch) -> Draft {
    s.say("grid x in -{40..90}..5\nstart 5\nend -40{|, -{1..39}}");
    s.say("moves {-1, -{2..7}|-k for k in 1..40}{| weight 2}");
    s.maybe(75, "block -{1..30}|keep x % 7 != 3|forbid last == step and x < -{1..30}");
    s.finish(85)
}
