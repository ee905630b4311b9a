//! Best paths among moves that loop.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::{BARE_GRAPH, GRAPH, Runs, Setup};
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
