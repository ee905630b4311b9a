//! Families beyond enumeration, with sides at the edges of vector lanes and tiles.

use super::draft::Draft;
use super::sketch::Sketch;
use super::small;

const QUESTION: &str = "|||print count, exists|print count by {finite}|print count, total({steps|turns|path_sum(b)|path_sum(v)})\
    |{minimize|maximize} {path_sum(b)|path_sum(v)|move_sum({change})|turns|gain}\nprint best, count";

const PLACE: &str = "block walls|block where m == '#'|block where m == '#'|keep m != '#'|block {edge}|block {box}\
    |must visit spots|may visit spots in order|stop {cells}|keep {barrier}";

/// Loop-free moves with few registers.
pub fn boxes(mut s: Sketch) -> Draft {
    let plain = s.chance(50);
    let area = if plain { s.pick(&[1_100, 4_300, 17_000, 68_000]) } else { s.pick(&[600, 2_200]) };
    let sides =
        if s.chance(10) { vec![s.between(7, 17), s.between(2, 9), s.between(7, 17)] } else { s.awkward_sides(area) };
    s.grid(&sides, 0);
    s.wall_rarity = 4 * sides.iter().max().unwrap() / sides.iter().min().unwrap().pow(2) * 8 + 16;
    s.rising_offsets(35);
    let corners = s.mirror();
    s.terminals(corners, 15);
    s.say_offsets(if plain { "moves @{||||| weight {factor}| if a[next] + a > 0}" } else { "moves @{clauses}" });
    s.several(2, PLACE);
    if !plain {
        s.maybe(70, "{finite_rule}|{require|keep} {turns|bends} <= {1..40}|require path_sum(a) % {2..35} == 0");
        s.say(QUESTION);
    }
    s.finish(80)
}

pub fn jumps(mut s: Sketch) -> Draft {
    let area = s.pick(&[500, 1_100, 2_200]);
    let sides = s.awkward_sides(area);
    small::jumping(&mut s, sides[0], sides[1]);
    s.wall_rarity = 24;
    s.several(1, PLACE);
    s.maybe(30, QUESTION);
    s.finish(80)
}

pub fn slopes(mut s: Sketch) -> Draft {
    let sides = s.awkward_sides(2_200);
    small::sloping(&mut s, &sides);
    s.maybe(50, QUESTION);
    s.finish(60)
}

pub fn walks(mut s: Sketch) -> Draft {
    let sides = s.awkward_sides(1_100);
    s.grid(&sides, 20);
    s.free_moves("{clauses}");
    s.say("start {cells}|start anywhere");
    s.say("end anywhere|end anywhere|end where {usual}|end {box}");
    s.say("length {|||{0..9}..}{10..40}");
    s.several(1, "block walls|block where m == '#'|block {edge}|stop {cells}");
    s.maybe(
        25,
        "print count, exists|print count by {axis}|print count by steps|maximize path_sum(b)\nprint best, count",
    );
    s.finish(75)
}

pub fn mazes(mut s: Sketch) -> Draft {
    let sides = s.awkward_sides(4_300);
    s.grid(&sides, 10);
    s.wall_rarity = s.pick(&[4, 8, 30]);
    s.free_moves("{|||| if a[next] + a > 0| weight {2|a + 1|-1}}");
    s.say("start {cells}\nend {{cells}|{cell}|{box}}\n{block where m == '#'|block walls, {edge}|stop where m == '#'}");
    s.say("minimize {steps|steps|path_sum(a + 1)|move_sum(a[next] * 50 + 1)|path_sum(abs(v) + 1)|(path_sum(a), steps)|path_sum(a)}");
    s.say("print best, count|print best, count|print best|print best, count by here|print exists");
    s.finish(60)
}

pub fn sparse(mut s: Sketch) -> Draft {
    let area = s.pick(&[300, 1_100, 4_300]);
    let sides =
        if s.chance(15) { vec![s.between(5, 14), s.between(5, 14), s.between(5, 14)] } else { s.awkward_sides(area) };
    small::scattered(&mut s, &sides);
    s.finish(85)
}

pub fn plain_walks(mut s: Sketch) -> Draft {
    let (axes, side, length) = s.pick(&[(1, 40, 130), (2, 9, 30), (2, 9, 30), (3, 4, 11)]);
    let sides: Vec<i64> = (0..axes).map(|_| s.between(2, side)).collect();
    let length = s.between(length / 3, length);
    small::walking_plainly(&mut s, &sides, length);
    s.finish(85)
}

pub fn strips(mut s: Sketch) -> Draft {
    let length = s.pick(&[33, 64, 65, 127, 256, 257, 1_000, 1_025, 2_500]);
    small::strip(&mut s, length);
    s.finish(90)
}

pub fn avoiding(mut s: Sketch) -> Draft {
    let sides = s.pick(&[&[4, 5][..], &[5, 4], &[3, 6], &[7, 3], &[2, 11], &[2, 2, 4], &[20]]);
    small::self_avoiding(&mut s, sides);
    // Eight moves a cell make too many paths for the reference.
    if s.mentions("king") || s.mentions("diagonal") || s.mentions("wrapping") || s.mentions("retracing") {
        s.say("length ..{4..7}");
    }
    s.finish(35)
}
