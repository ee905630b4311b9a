//! Axes without an end.

use crate::enumeration::HORIZON;
use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::sketch::Sketch;

families! {
    small {
        floors: &[("sweep", 60), ("power", 40), ("clip", 40)],
    }
    curved_ends {
        floors: &[("clip", 80), ("sweep", 60)],
    }
}

fn small(mut s: Sketch) -> Draft {
    let sides = s.tiny_sides();
    s.open_grid(&sides);
    let (from, to) = s.corners();
    if s.chance(50) {
        s.rising_offsets(40);
        s.say_offsets("moves @{clauses}");
        let moves: i64 = s.high.iter().sum();
        s.say(&format!("start {from}{{||, {{cell}}}}\nend {to}{{|||, {{cell}}}}\n{HORIZON} {moves}"));
    } else {
        s.free_moves("{clauses}");
        s.say("start {cell}|start {cell}|start {cells}");
        s.say("end anywhere|end anywhere|end {cell}|end {cell}|closed|end {box}|end where {usual}");
        s.say("length {0..6}|length {0..6}|length {0..2}..{2..5}|keep steps <= {1..5}");
    }
    s.several(2, "{place}");
    s.several(1, "{rule}");
    s.question(20);
    s.finish(40)
}

/// Only a product, a quotient or a root keeps the ends within 8 of the start, along each axis.
fn curved_ends(mut s: Sketch) -> Draft {
    s.is_open = true;
    (s.names, s.low, s.high) = (vec!["x", "y"], vec![0, 0], vec![1, 1]);
    let sign = s.pick(&["", "-"]);
    s.say(&format!(
        "grid x in {{0..|..}}, y in ..\nstart (0, 0)\nmoves (1, 0), (0, {sign}1){{|, (1, {sign}1)|, (2, 0)}}\n\
         let z = {sign}y\n{HORIZON} 9"
    ));
    s.say(
        "let finish = {x * z == {1..8}|(x + 1) * (z + 1) {<=|==} {1..8}|(x + z) // {2|3} == {0..2}|isqrt(abs(x) + abs(z)) <= 2\
         |x * (x + 1) // 2 + z * z * z {<=|==} {1..9}|x * z * (turns + 1) == {2..8}|1 <= x * z <= 4 or x + z == 5\
         |x * z in {[2, 6]|[1, 2, 3, 5, 8]|3..6}|x * z > 0 and {6|8} % (x * z) == 0}",
    );
    s.say("end anywhere\nrequire finish");
    s.maybe(40, "block (1, 0)|require turns <= 2|avoid (1, 0), (1, 0)|keep x - z != 2");
    s.maybe(40, "print count by x|print exists|maximize steps\nprint best, count|print total(x)");
    s.finish(30)
}
