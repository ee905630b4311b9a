//! Moves whose reach depends on the cell, or covers a range.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::BARE_GRAPH;
use crate::random::sketch::Sketch;

families! {
    small {
        floors: &[("sweep", 70), ("flood", 40), ("running_sums", 10)],
    }
    large {
        oracle: BARE_GRAPH,
        specs: 10,
        floors: &[("sweep", 80)],
    }
}

pub fn small(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(2, 5), s.between(2, 6));
    jumping(&mut s, rows, columns);
    s.several(1, "{place}");
    s.maybe(25, "{rule}");
    s.question(20);
    s.finish(50)
}

fn large(mut s: Sketch) -> Draft {
    let area = s.pick(&[500, 1_100, 2_200]);
    let sides = s.awkward_sides(area);
    jumping(&mut s, sides[0], sides[1]);
    s.wall_rarity = 24;
    s.several(1, "{cheap_place}");
    s.maybe(30, "{cheap_question}");
    s.finish(80)
}

fn jumping(s: &mut Sketch, rows: i64, columns: i64) {
    s.plain_grid(rows, columns);
    let quadrant = format!("(i, j) for i in 1..{rows} - row, j in 1..{columns} - col");
    let quadrant = if rows * columns > 600 { "(i, j) for i in 1..2, j in 0..3" } else { &quadrant };
    s.say(&format!(
        "moves right * a, down * a if a > 0|moves right * (a + 1), down * (a + 1){{clauses}}\
         |moves right * k, down * k for k in {{1|1|2}}..{{2|3|5|a|a + 1}}{{clauses}}\
         |slide right, down{{|, (1, 1)|, (1, 1)|, (1, 2)|, (1, -1)}}{{clauses}}|slide {{right|down}}\nmoves right, down\
         |moves {quadrant}{{| if a[next] != a| if a[next] != a| if a[next] == a| if a[next] > a|{{clauses}}}}\
         |moves (1, k) for k in -{{0..2}}..{{1..3}}{{clauses}}"
    ));
    s.maybe(25, "end anywhere");
}
