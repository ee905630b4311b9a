//! Walks of a fixed length on which most cells are alike.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::{BARE_GRAPH, GRAPH, Runs, Setup};
use crate::random::sketch::Sketch;

families! {
    odds_by_cell {
        floors: &[("fractions", 30)],
    }
    small {
        floors: &[("contract", 25), ("power", 80), ("sweep", 80), ("exact", 30)],
    }
    large {
        oracle: BARE_GRAPH,
        specs: 10,
        floors: &[("contract", 20), ("power", 80)],
    }
    unbounded {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on("contract")]),
        specs: 100,
        floors: &[("contract", 85)],
    }
}

fn small(mut s: Sketch) -> Draft {
    let (sides, length) = (s.small_sides(), s.between(0, 6));
    walking_plainly(&mut s, &sides, length);
    s.finish(70)
}

fn large(mut s: Sketch) -> Draft {
    let (axes, side, length) = s.pick(&[(1, 40, 130), (2, 9, 30), (2, 9, 30), (3, 4, 11)]);
    let sides: Vec<i64> = (0..axes).map(|_| s.between(2, side)).collect();
    let length = s.between(length / 3, length);
    walking_plainly(&mut s, &sides, length);
    s.finish(85)
}

fn walking_plainly(s: &mut Sketch, sides: &[i64], length: i64) {
    s.may_lie_far = true;
    if s.chance(40) {
        s.open_grid(sides);
        s.free_moves("{||||| weight {2|-1|1 / 2}}");
    } else {
        s.grid(sides, 20);
        s.free_moves("{||||| weight {2|-1|1 / 2}}");
        if s.chance(45) {
            s.statements.retain(|line| !line.starts_with("moves"));
            s.say("slide orthogonal{|||| weight {2|1 / 2}}|slide orthogonal|slide king");
        }
    }
    s.say("start {cell}\n{end {cell}|end {cell}|end {cell}|end anywhere|closed|end {cells}}");
    s.say(&format!("length {{||||0..|{{1..3}}..}}{length}"));
    s.maybe(
        30,
        "block {cells}|keep {barrier}|must visit {cell}|avoid {offset}, {offset}|require steps % 2 == 0|stop {cell}",
    );
    s.maybe(30, "print count, exists|print total(steps)|print count by last|print total({axis})");
}

/// On a line, a plane or a space, or on a half of one.
fn unbounded(mut s: Sketch) -> Draft {
    s.say(
        "grid x in {..|0..|-{1..3}..{2..5}}\nstart 0\nmoves left, right{|, stay|\nmoves stay weight 4}\n\
         end {{0..2}|anywhere|0, 1}\n{|block {1..6}|stop 2}\
         |grid x in {..|0..|-2..3}, y in {..|0..}\nstart (0, 0)\nmoves {orthogonal|diagonal|orthogonal, stay}\n\
         end {({0..2}, {0..2})|anywhere}\n{|block (1, 1)|block edge((0, 0), (1, 0))}\
         |grid x in 0.., y in 0..\nmoves right, {up|(1, 1)|(-1, 2)}\nend anywhere\nblock ({0..3}, 1), (2, 2)\n\
         {|stop (1, 0)}\
         |grid x in .., y in .., z in {..|0..}\nstart (0, 0, 0)\nmoves orthogonal\nend ({0..2}, {-1..1}, 1)\
         |grid x in .., y in ..\nstart (0, 0)\nmoves ({-90..90}, 7), (50, {-9..9}), (-31, -44)\nend anywhere\n\
         block (19, -44)",
    );
    s.say("length {{1..9}|{0..4}..{5..8}}");
    s.maybe(50, "print exists|print total(steps)");
    s.finish(85)
}

/// Weights that differ from cell to cell over one denominator, under a modulus that may share a factor with it.
fn odds_by_cell(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(1, 3), s.between(2, 4));
    s.plain_grid(rows, columns);
    s.say("moves right, down weight {a / 4|(3 - a) / 5|b[next] / 100|1 - a / 3|(7 * a + 7) / 2}");
    s.maybe(50, "moves left weight {(a + 1) / 6|1 / 2}\nlength ..{3..6}");
    s.maybe(50, "end anywhere");
    s.say("mod {7|49|15|998244353|998244353|10^9 + 7|2^61 - 1}\nprint count{|, exists}{|| by col}");
    s.finish(0)
}
