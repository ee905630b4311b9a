//! Axes without an end.

use crate::enumeration::HORIZON;
use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::sketch::Sketch;

families! {
    small {
        floors: &[("sweep", 60), ("power", 40), ("clip", 40)],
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
