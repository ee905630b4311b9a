//! The engines for mazes, for meeting in the middle and for quadrants, against the plain `graph` engine.

use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ways::{Options, REWRITES, Spec};

fn pick<'a>(rng: &mut Pcg64, options: &[&'a str]) -> &'a str {
    options[rng.random_range(0..options.len())]
}

/// A grid of these sides with a layer `a` of values below `values`, and now and then a modulus.
fn board(rng: &mut Pcg64, sides: std::ops::Range<usize>, values: u64) -> String {
    let (rows, columns) = (rng.random_range(sides.clone()), rng.random_range(sides));
    let mut text = String::from("layer a \"\"\"\n");
    for _ in 0..rows {
        (0..columns).for_each(|_| write!(text, "{} ", rng.random_range(0..values)).unwrap());
        text.push('\n');
    }
    text + "\"\"\"\n" + pick(rng, &["", "mod 2\n", "mod 10^9 + 7\n", "mod 2^63 - 1\n"])
}

/// Runs seeded specs on `engine`, which must take at least half of them.
fn agrees_with_graph(engine: &str, count: u64, spec: impl Fn(&mut Pcg64) -> String) {
    let needed = ["costs", "loop_free"];
    let skipped = REWRITES.iter().filter(|name| !needed.contains(name));
    let plain = skipped.fold(Options::new().engine("graph"), |options, name| options.without_rewrite(name));
    let mut taken = 0;
    for seed in 0..count {
        let text = spec(&mut Pcg64::seed_from_u64(seed));
        let spec = Spec::parse("a.ways", &text).unwrap_or_else(|error| panic!("{error}"));
        match spec.run("", &Options::new().engine(engine).threads(1 + seed as usize % 3)) {
            Ok(answer) => {
                taken += 1;
                assert_eq!(answer.lines(), spec.run("", &plain).unwrap().lines(), "seed {seed}\n{text}");
            }
            Err(error) => assert_eq!(error.reports()[0].code(), "ways::declined", "seed {seed}\n{text}\n{error}"),
        }
    }
    assert!(2 * taken >= count, "`{engine}` took {taken} of {count}");
}

#[test]
fn flood_finds_the_best_paths() {
    agrees_with_graph("flood", 80, |rng| {
        let lines = [
            pick(
                rng,
                &[
                    "moves orthogonal",
                    "moves king",
                    "moves knight",
                    "moves orthogonal weight 2",
                    "moves orthogonal if step != last",
                ],
            ),
            pick(rng, &["block where a == 0", "block where a == 0 and row > 1", "keep a < 6"]),
            pick(
                rng,
                &["minimize steps", "minimize steps", "minimize path_sum(a + 1)", "minimize (path_sum(a % 2), steps)"],
            ),
            pick(rng, &["", "start where row == 1", "end where col > 1"]),
            pick(rng, &["print best, count", "print best", "print exists", "print best, count by row % 3"]),
        ];
        board(rng, 2..70, 7) + &lines.join("\n")
    });
}

#[test]
fn halves_meet_in_the_middle() {
    agrees_with_graph("meet", 120, |rng| {
        let target = rng.random_range(0..30);
        let rule = match rng.random_range(0..4) {
            0 => format!("track bits = a then xor(bits, a[next])\nrequire bits == {}", target % 8),
            1 => format!("require path_sum(a) == {target}"),
            2 => format!("require path_sum(a - 4) == {} and move_sum(step == right) == 2", target % 5),
            _ => format!("track left = {target} then left - a[next]\nrequire left == 0"),
        };
        let lines = [
            pick(rng, &["moves right, down", "moves right, down, (2, 1) weight 3", "slide right, down"]),
            pick(rng, &["", "block where a == 7", "end anywhere", "start where col == 1"]),
            pick(rng, &["print count, exists", "print count, total(col) by row"]),
            &rule,
        ];
        board(rng, 2..8, 8) + &lines.join("\n")
    });
}

#[test]
fn jumps_into_a_quadrant_are_summed() {
    agrees_with_graph("quadrant", 80, |rng| {
        let jumps = [
            "moves (i, j) for i in 1..rows - row, j in 1..columns - col",
            "moves (i, j) for j in 0..columns - col, i in 2..rows - row",
            "moves (i, j) for i in 0..40, j in 1..40",
            "start (rows, columns)\nend (1, 1)\nmoves (-i, j) for i in 1..row, j in 1 - col..-1",
        ];
        let lines = [
            pick(rng, &jumps),
            pick(rng, &["", " if a[next] != a", " if a % 2 == a[next] % 2"]),
            pick(rng, &["\n", " weight -3\n"]),
            pick(rng, &["", "block where a == 3\n", "end anywhere\n", "start where row == 1 and col == 2\n"]),
            pick(rng, &["print count, exists", "print count by here"]),
        ];
        board(rng, 4..10, 4) + &lines.concat()
    });
}
