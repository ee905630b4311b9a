//! The sweep's kernels, with sides at the edges of lanes, strips and tiles.

use crate::random::draft::Draft;
use crate::random::family::{Family, families};
use crate::random::setup::{GRAPH, Runs, Setup};
use crate::random::sketch::{Sketch, tuple};

/// `F` and `G` stand for two directions at right angles.
const RISING: &str = "moves F, G|moves F, G, F + G|moves F, G, G - F|moves G - F, G, G + F|moves F * a, G * a if a > 0\
    |moves F * k, G for k in 1..a|moves F, G * 19, 3 * F + G, G|moves F + 2 * G, 2 * F + G, 2 * F - G, 2 * G - F\
    |moves F weight 3\nmoves G weight -2|moves F, G weight a - 1|moves F, G weight if m == 'x' then 6 else 1\
    |moves F, G if m[next] != 'x' or a > 1|moves F, G, F + G if a[next] != a\
    |moves F, G if a > 0 and 6 // a > 2\nmoves F + G";

const WALLS: &str = "|block where m == '#'|block listed|keep m != '#' and v < 3|forbid next in listed\
    |block where row + 2 * col == 40 and a > 0|stop listed\
    |block [edge(c, c + (0, 1)) for c in listed if inside(c + (0, 1))]";

/// Small ones make many counts a multiple of the modulus; the others lie at the edges of both kinds of lane.
const MODULUS: &str = "mod {1|2|6|10^9 + 7|998244353|2^31 - 1|2^31|2^32 - 5|2^32 + 15|9223372036854775807}";

/// The sweep as it chooses for itself, and then each of its kernels.
const KERNELS: Runs = Runs::Only(&[
    Setup::on("sweep"),
    Setup::on_kernel("lines"),
    Setup::on_kernel("cells"),
    Setup::on_kernel("limbs"),
    Setup::on_kernel("states"),
]);

const SMALL: &[(i64, i64)] = &[(1, 1), (1, 40), (2, 3), (7, 9), (16, 17), (33, 31), (65, 8)];

families! {
    one_state {
        oracle: GRAPH,
        runs: KERNELS,
        specs: 90,
        floors: &[("sweep", 85), ("lines", 15), ("cells", 12), ("states", 15)],
    }
    registers {
        oracle: GRAPH,
        runs: KERNELS,
        specs: 120,
        floors: &[("sweep", 75), ("lines", 25), ("states", 30)],
    }
    scrambled {
        oracle: GRAPH,
        runs: Runs::Only(&[Setup::on_kernel("states")]),
        specs: 48,
        floors: &[("states", 60)],
    }
    few_states {
        oracle: GRAPH,
        runs: KERNELS,
        specs: 40,
        floors: &[("sweep", 80), ("cells", 8), ("states", 25)],
    }
    running_sums {
        oracle: GRAPH,
        runs: KERNELS,
        specs: 60,
        floors: &[
            ("sweep", 75), ("running_sums", 60), ("lines", 15), ("cells", 4), ("states", 20),
        ],
    }
    bounded_walks {
        oracle: GRAPH,
        runs: KERNELS,
        specs: 100,
        floors: &[("sweep", 80), ("lines", 25), ("cells", 12)],
    }
    bands {
        oracle: GRAPH,
        runs: KERNELS,
        specs: 9,
        floors: &[("sweep", 100), ("cells", 100)],
    }
    many_starts {
        oracle: GRAPH,
        runs: KERNELS,
        specs: 60,
        floors: &[("sweep", 80), ("cells", 50), ("states", 30)],
    }
    any_axes {
        oracle: GRAPH,
        runs: KERNELS,
        specs: 24,
        floors: &[("sweep", 90), ("lines", 25), ("cells", 15)],
    }
}

fn one_state(mut s: Sketch) -> Draft {
    let large = [(1, 700), (129, 64), (257, 33), (256, 40), (20, 513), (520, 35), (140, 135)];
    let sizes = s.pick(&[SMALL, &large]);
    s.say(RISING);
    on_a_board(s, sizes, 0)
}

fn registers(mut s: Sketch) -> Draft {
    let sizes = s.pick(&[SMALL, SMALL, &[(70, 20), (9, 270)]]);
    s.say(RISING);
    s.say(
        "require path_sum(a) % 3 == 0|require path_sum(a * row) % 17 == 1|require turns <= 9\
         |track fuel = 20 then min(20, fuel - 1 + a[next] // 2 * 2)\nkeep fuel >= 0\
         |track bits = a then xor(bits, a[next])\nrequire bits == 1|avoid G, G, G\
         |may visit [listed[k] for k in 1..3] in order\
         |track twin = (0, 0) then twin + step\nkeep twin[1] != twin[2] + 7 or a > 0\
         |minimize path_sum(a)|maximize (path_sum(a // 2), path_sum(v))",
    );
    on_a_board(s, sizes, 0)
}

/// Moves that permute the states or merge them, in no order that a shift would follow.
fn scrambled(mut s: Sketch) -> Draft {
    s.say("moves F, G|moves F, G, F + G|moves F weight 3\nmoves G weight -2|moves F, G if a[next] != a");
    s.say(
        "track t = a then {xor(t, a[next] * 5)|xor(t, (row * 7 + col) % 64)|(t * (a[next] + 2) + 1) % {13|16|36|61}\
         |(t * t + a[next]) % {17|40}}\n{require t % 5 < 2|require t == 3|keep t != 5|require t % 3 > 0\nminimize path_sum(a)}",
    );
    on_a_board(s, &[(2, 3), (7, 9), (16, 17), (33, 20)], 0)
}

/// Registers on grids so wide that lanes across cells beat lanes across states.
fn few_states(mut s: Sketch) -> Draft {
    s.say(RISING);
    s.say(
        "require path_sum(a) % {2..3} == 0|avoid G, G, G|track bits = a % 2 then xor(bits, a[next] % 2)\nrequire bits == 1\
         |may visit [listed[k] for k in 1..2] in order",
    );
    on_a_board(s, &[(129, 64), (257, 33), (96, 97)], 0)
}

/// Slides and ranges of jumps.
fn running_sums(mut s: Sketch) -> Draft {
    s.say(
        "slide F, G, F + G|slide F weight 2\nmoves G|slide F, G if m[next] != 'x'|slide F, G if abs(step[1]) < 3\
         |slide F, G if abs(step[1] + step[2]) <= 5 and a[next] != 3\nmoves G * k for k in 1..300\
         |slide F, G\nlength 2..7|moves F * k, G * k for k in 1..5000|moves F * k for k in 1..300\nslide G\
         |moves F * k for k in 1..77\nmoves G",
    );
    s.maybe(40, "require path_sum(a) % 3 == 0|minimize path_sum(a)");
    let sizes = if s.mentions("5000") { &SMALL[..5] } else { &[(3, 4), (20, 21), (4, 130), (2, 310), (33, 40)] };
    on_a_board(s, sizes, 0)
}

fn bounded_walks(mut s: Sketch) -> Draft {
    s.say(
        "moves king|moves orthogonal, stay|moves knight weight 5|moves orthogonal, (0, 9) if a[next] != 0\
         |moves king if a[next] != steps % 4|slide orthogonal|moves d * a for d in orthogonal",
    );
    s.say("length {0|1|9|3..12}");
    s.maybe(60, "require path_sum(a) % 3 == 0|avoid G, G, G|minimize path_sum(a)");
    on_a_board(s, &SMALL[..5], 50)
}

/// A line so long that it is cut into bands, which exchange their edges.
fn bands(mut s: Sketch) -> Draft {
    s.say("grid i in 1..13000\nmoves {left, right, stay|-3, 1 if i % 5 != 0|-40, 1, 33}");
    s.say("start where i % 997 == 0\nend where i % 3 == 0\nlength 5..14");
    s.say(MODULUS);
    s.draft()
}

fn any_axes(mut s: Sketch) -> Draft {
    s.say(
        "grid i in 0..{900|3000}\nmoves 1, 2, 7\nblock where i % 11 == 5\
         |grid i in -2000..0\nstart 0\nend -{300|2000}\nmoves -1, -3\nrequire steps % 20 == 4\
         |grid x in 0..6, y in 0..7, z in 0..8\nmoves (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, -1, 1)\nkeep x * y != z + 3\
         |grid x in 0..4 wrapping, y in 0..5, z in 0..{3|70} wrapping\nmoves orthogonal\nlength 11\nend anywhere\
         |grid row in 1..30, col in 1..9 wrapping\nmoves (1, -1), (1, 0), (2, 4)\nend where row == 30\
         |grid 270 by 140\nmoves right, down, down\nblock where (row * row + col) % 19 == 7\nend where col == 140\
         |grid 70 by 75\nslide right, down, (1, 1)\nblock where (row * col) % 23 == 7\
         |grid 120 by 110\nmoves right, down, (1, 1)\nblock where (row * col) % 23 == 7",
    );
    s.maybe(25, "print exists");
    s.draft()
}

/// Puts the moves so far on a grid of one of these sizes, turned any way, with its layers in the input. Each axis wraps
/// so many times in a hundred.
pub(super) fn on_a_board(mut s: Sketch, sizes: &[(i64, i64)], wrapping: i64) -> Draft {
    let size = s.pick(sizes);
    let (rows, columns) = s.pick(&[size, (size.1, size.0)]);
    let going = s.pick(&[["", ""], ["", ""], [" going up", ""], ["", " going left"], [" going right", ""]]);
    let wraps = [0; 2].map(|_| if s.chance(wrapping) { " wrapping" } else { "" });
    s.say(&format!("grid row in 1..{rows}{}{}, col in 1..{columns}{}{}", going[0], wraps[0], going[1], wraps[1]));
    s.say("read m: map, a: layer, v: 5 entries, listed: 40 cells");

    let (down, across) = (s.pick(&[1, 1, -1]), s.pick(&[1, 1, -1]));
    let corner = |down, across| tuple(&[if down > 0 { 1 } else { rows }, if across > 0 { 1 } else { columns }]);
    let (first, last) = (corner(down, across), corner(-down, -across));
    s.say(&format!("let F = (0, {across})\nlet G = ({down}, 0)"));
    s.say(&format!("start {{{first}|{first}|{first}|where a == 1 weight 2|listed}}"));
    s.say(&format!("end {{{last}|{last}|anywhere|where m == 'x'}}"));
    s.say(WALLS);
    let prints = if s.mentions("path_sum") { "print count by row" } else { "print count by row|print exists" };
    s.maybe(if s.mentions("print") { 0 } else { 50 }, prints);
    s.maybe(if rows * columns > 3_000 { 100 } else { 90 }, MODULUS);

    let drawn_width = if going[0] == " going right" { rows } else { columns };
    let input = board_input(&mut s, rows, columns, drawn_width);
    Draft { input, ..s.draft() }
}

/// A map, a layer, five entries and forty cells: between them they are stored as bits, as bytes and sparsely.
fn board_input(s: &mut Sketch, rows: i64, columns: i64, drawn_width: i64) -> String {
    let mut input = String::new();
    for alphabet in [s.pick(&["...............#", "...........xxxx#"]), "0111223"] {
        for place in 1..=rows * columns {
            input.push(s.pick(alphabet.as_bytes()).into());
            input.push(if place % drawn_width == 0 { '\n' } else { ' ' });
        }
    }
    for place in 0..45 {
        input += &format!("{} {} ", s.between(1, rows), s.between(1, columns));
        input.extend((place < 5).then(|| format!("{place} ")));
    }
    input
}

/// Starts and ends that cover whole tiles, on grids that are narrower than one.
fn many_starts(mut s: Sketch) -> Draft {
    let sides = s.pick(&[&[1][..], &[2], &[5], &[16], &[17], &[70], &[300], &[1, 9], &[9, 1], &[2, 2], &[40, 3]]);
    s.grid(sides, 0);
    s.rising_offsets(0);
    s.say_offsets("moves @{||{clauses}}");
    s.say("start {anywhere|anywhere|{box}|where {usual}}{|| weight 3}\nend {anywhere|anywhere|{box}|where {usual}}");
    s.maybe(40, "{finite_rule}|{place}");
    s.maybe(30, "print count by {finite}|print total({axis})|print count, exists");
    s.finish(50)
}
