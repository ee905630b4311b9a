//! Values, weights, coordinates and lengths at the edges of 32 and 64 bits.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::{Runs, Setup};
use crate::random::sketch::Sketch;

/// With every rewrite, since a sweep without `clip` would go through billions of cells.
const EACH_ENGINE: &[Setup] = &[
    Setup::CHOSEN,
    Setup::on("graph"),
    Setup::on("sweep"),
    Setup::on("flood"),
    Setup::on("scan"),
    Setup::on("contract"),
    Setup::on("power"),
    Setup::on("frontier"),
    Setup::on("search"),
    Setup::on("meet"),
];

families! {
    values {
        specs: 100,
        floors: &[("overflow", 30), ("beyond 64 bits", 5), ("sweep", 10)],
    }
    weights {
        floors: &[("sweep", 50), ("power", 20)],
    }
    coordinates {
        specs: 60,
        floors: &[("sweep", 30), ("overflow", 5)],
    }
    least_integer {
        runs: Runs::Only(EACH_ENGINE),
        specs: 150,
        floors: &[("graph", 60), ("sweep", 4)],
    }
    leaps {
        runs: Runs::Only(EACH_ENGINE),
        floors: &[("graph", 60)],
    }
    far_slides {
        runs: Runs::Only(EACH_ENGINE),
        floors: &[("graph", 60), ("beyond 64 bits", 20)],
    }
    products {
        floors: &[("totals", 20), ("modulo", 10), ("beyond 64 bits", 30)],
    }
    lengths {
        floors: &[("sweep", 50), ("length_rules", 10)],
    }
}

fn values(mut s: Sketch) -> Draft {
    let sides = s.pick(&[&[2, 3][..], &[3, 3], &[3, 4], &[4], &[6], &[9]]);
    s.grid(sides, 0);
    let rising = s.chance(75);
    if rising {
        s.rising_offsets(25);
        s.say_offsets("moves @");
    } else {
        s.free_moves("");
        s.say("length {2..4}\nend anywhere|no revisits");
    }
    s.say(
        "{keep|require} {scaled} {<|<=|>|>=|!=} {limit}|{keep|require} {scaled} {<|<=|>|>=|!=} {limit}\
         |forbid {scaled} {<|>|==} {limit}|require {scaled} == {limit} or a > 1|require {swollen} / (steps + 1) {<|>=} {limit}\
         |require {swollen} in [{limit}, {-2..2}] or {scaled} > 0|keep {-2..2} <= {scaled} <= {huge}\
         |print count by {scaled}|print count by {scaled} over -1..2|print count, total({scaled})|print exists by {scaled} > {limit}\
         |{minimize|maximize} {{scaled}|{swollen}|({swollen}, {swollen})|2 * {swollen}}\nprint best{|, count}",
    );
    s.finish(25)
}

fn weights(mut s: Sketch) -> Draft {
    s.bounded_walk();
    s.say("moves {offset} weight {{extreme}|{bulk}|{extreme} / {3|{huge}}}");
    s.maybe(40, "print count, total({{bulk}|steps|path_sum({bulk})|path_sum(a)})|print count by {axis}");
    if !s.statements.iter().any(|line| line.contains(" / ")) {
        s.maybe(75, "mod {huge}");
    }
    s.finish(0)
}

/// A small part of the grid that lies at a limit, where the axis may end or go on.
fn coordinates(mut s: Sketch) -> Draft {
    let sides = s.pick(&[&[3, 3][..], &[2, 4], &[4, 3], &[5], &[7]]);
    s.names = ["x", "y"][..sides.len()].to_vec();
    let mut axes = Vec::new();
    for (name, side) in ["x", "y"].into_iter().zip(sides) {
        let gap = s.pick(&[0, 0, 1, 2]);
        let lows = [i64::MAX - gap - (side - 1), -i64::MAX + gap, (1 << 31) - 2, -(1 << 31) - 2, (1 << 62) - 2, 0];
        let low = s.pick(&lows);
        s.low.push(low);
        s.high.push(low + (side - 1));
        let (range, onward) = (format!("{low}..{}", low + (side - 1)), format!("{low}.."));
        axes.push(format!("{name} in {{{range}|{range}|{range}|{range} wrapping|{onward}|..}}"));
    }
    s.say(&format!("grid {}", axes.join(", ")));

    let (from, to) = s.corners();
    let is_plain = !s.mentions("wrapping") && !s.statements[0].contains(".., ") && !s.statements[0].ends_with("..");
    if is_plain && s.chance(70) {
        s.rising_offsets(30);
        s.say_offsets("moves @");
        s.maybe(20, "slide {offset}|moves {offset} * k for k in 1..3");
    } else {
        s.free_moves("");
        s.say(if is_plain {
            "length {2..4}|no revisits|minimize steps\nprint best, count"
        } else {
            "length {|..}{2..4}"
        });
    }
    s.say(&format!("start {{{from}|{from}|{from}, {{cell}}}}\nend {{{to}|{to}|{{cells}}|anywhere}}"));
    s.several(
        2,
        "block {cells}|must visit {cell}|stop {cell}|keep {axis} % 3 != 1 or steps % 2 == 0|keep {axis} {<|>|!=} {extreme}\
         |keep {axis} {+|-} {axis} {<=|>=} {0|{extreme}}|forbid next == {cell}|keep {axis} // {huge} {<|>=} {0..2}\
         |require turns <= 2|require path_sum({axis}) % 2 == 0|keep ({axis} {+|-} 3) // 2 != 0",
    );
    s.maybe(35, "print count by {here|{axis}|origin}|print count, total({axis})|print exists");
    s.finish(30)
}

/// Few moves, each of which crosses much of 64 bits.
fn leaps(mut s: Sketch) -> Draft {
    s.say(
        "grid x in {0..{huge}|-{huge}..{huge}|0..|..|0..{huge} wrapping|-{huge}..{huge} wrapping}\nstart {0|1}\
         \nmoves {extreme}, {extreme}, {1|-1}{|, x|, -x}\nend {anywhere|anywhere|where x {<|>=} {3|{extreme}}}",
    );
    s.say("length {|..}{1..4}");
    s.maybe(30, "no revisits|forbid step == -last|require turns < 2|keep x // {huge} != 1");
    s.maybe(50, "print count by {x|last}|print total(x)|{minimize|maximize} {x|move_sum(step)}\nprint best, count");
    s.finish(20)
}

/// Slides whose whole distance passes 64 bits, though each landing is in the grid.
fn far_slides(mut s: Sketch) -> Draft {
    s.say(
        "grid x in {0..{2..6} wrapping|-4611686018427387904..4611686018427387904|-9223372036854775807..9223372036854775807}\n\
         slide {|-}{4611686018427387904|4611686018427387901|3074457345618258603|9223372036854775807}{||| if step != 5}",
    );
    s.say("length {|..}{1..2}\nend anywhere{||\nstart 1}");
    s.maybe(50, "print count by {x|last}|require turns == 0|maximize x\nprint best, count|print covered");
    s.finish(20)
}

/// Tracks that pass 64 bits, and that only a `total` or a remainder reads.
fn products(mut s: Sketch) -> Draft {
    s.bounded_walk();
    s.say(
        "let big = {1000003 * (a + 1)|4294967297 - b|-2147483648|3037000500 + a}\n\
         track haul = {1|a + 1|big} then {haul * big|haul * big + b[next]|(haul + 1) * big[next]|if a > 1 then haul * big else -haul}\n\
         {print total({haul|haul|haul + a|2 * haul - steps}){||, count|, exists}|print total(haul)|require haul % {2..7} != 1}",
    );
    s.finish(50)
}

/// Bounds far beyond any path.
fn lengths(mut s: Sketch) -> Draft {
    let sides = s.small_sides();
    s.grid(&sides, 0);
    s.rising_offsets(35);
    s.say_offsets("moves @{clauses}");
    s.terminals(s.corners(), 30);
    s.say(
        "length {|{0..3}}..{huge}|length {huge}{|..}|{keep|require} steps {<|<=|!=} {huge}|forbid steps >= {huge}\
         |keep {2|{huge}} * steps {<=|>=} {extreme}|require steps + {huge} {<|>} {huge}\
         |track left_over = {huge} then left_over {-|+} 1\nkeep left_over {>= 0|<= {huge}}",
    );
    s.question(20);
    s.finish(40)
}

/// Rules that meet -2^63 without an overflow. Lanes use that integer to mark a failure.
fn least_integer(mut s: Sketch) -> Draft {
    let (rows, columns) = (s.between(1, 3), s.between(3, 5));
    s.plain_grid(rows, columns);
    s.say(
        "let low = {min(a, 2) * -4611686018427387904|a - 9223372036854775807 - 1|0 + [-9223372036854775807 - 1, 3][a % 2 + 1]\
         |xor(9223372036854775807, -1 - a)}\n\
         let small = {low % 7|if low < -1 then 2 else 1|max(low, -1) + 2|bit_and(low, 3)|(low + row) % 3}",
    );
    s.say(
        "moves right, down{|| if small != 1| weight small + 1| weight low}|moves right * (1 + small), right, down\
         |moves right * d, down for d in 1..3 + small",
    );
    s.say("keep small != 4|end where small > 0|start where small > 0|stop where small == 2|require path_sum(small) % 3 == 1");
    s.say("print count|print exists|print total(path_sum(small))|minimize {path_sum|path_max}(small)\nprint best");
    s.finish(40)
}
