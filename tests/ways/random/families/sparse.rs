//! Few special cells, boxes and straight barriers on an empty grid.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::BARE_GRAPH;
use crate::random::sketch::Sketch;

families! {
    small {
        floors: &[("contract", 60), ("sweep", 80), ("counters", 35), ("walls", 17)],
    }
    large {
        oracle: BARE_GRAPH,
        specs: 10,
        floors: &[("contract", 50)],
    }
}

fn small(mut s: Sketch) -> Draft {
    let sides = s.small_sides();
    scattered(&mut s, &sides);
    s.finish(70)
}

fn large(mut s: Sketch) -> Draft {
    let area = s.pick(&[300, 1_100, 4_300]);
    let sides =
        if s.chance(15) { vec![s.between(5, 14), s.between(5, 14), s.between(5, 14)] } else { s.awkward_sides(area) };
    scattered(&mut s, &sides);
    s.finish(85)
}

fn scattered(s: &mut Sketch, sides: &[i64]) {
    s.may_lie_far = true;
    s.grid(sides, 0);
    s.rising_offsets(15);
    if sides.len() == 2 && s.chance(8) {
        s.offsets = vec![vec![1, 2], vec![2, 1]];
    }
    let (from, to) = s.mirror();
    s.say_offsets("moves @{||||| weight {2|-1|3|1 / 2}}");
    s.say(&format!("start {from}{{||||||, {{cell}}}}\nend {{{to}|{to}|{to}|{to}|{{box}}|{{cells}}|anywhere}}"));
    s.several(
        3,
        "block {cells}|block walls|block {box}|keep {barrier}|block where not ({barrier})|must visit spots{| in order}\
         |may visit spots in order|may visit spots in order|stop {cell}|block {edge}|keep here not in walls\
         |require visited(spots) {==|<=|>=} {0..3}|forbid next in walls|keep visited(spots) <= {0..2}",
    );
    s.say(
        "|||print count, exists|print count by visited(spots){| over 0..4}|print count by visited(walls)\
         |print total(visited(spots)), count|print total(9 // 2 ^ min(visited(spots), 2))|print total(steps)\
         |print count by turns over 0..4|{minimize|maximize} visited(spots)\nprint best, count",
    );
}
