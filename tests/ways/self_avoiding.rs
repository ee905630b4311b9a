//! The `frontier` and `search` engines, against the `graph` engine, each other, and published counts.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ways::{Options, Spec};

/// The printed words; `None` if the engine declines.
fn answer(text: &str, options: &Options) -> Option<String> {
    let spec = Spec::parse("test.ways", text).unwrap_or_else(|error| panic!("{text}\n{error}"));
    match spec.run("", options) {
        Ok(answer) => Some(answer.lines().iter().map(|line| line.join(" ")).collect::<Vec<_>>().join("; ")),
        Err(error) if error.to_string().contains("declines") => None,
        Err(error) => panic!("{text}\n{error}"),
    }
}

fn by(engine: &str, text: &str) -> String {
    answer(text, &Options::new().engine(engine)).unwrap_or_else(|| panic!("`{engine}` declines\n{text}"))
}

struct Dice(Pcg64);

impl Dice {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.0.random_range(0..choices.len())]
    }

    /// One of the statements, one time in `odds`.
    fn sometimes<'a>(&mut self, odds: u32, choices: &[&'a str]) -> &'a str {
        if self.0.random_ratio(1, odds) { self.pick(choices) } else { "" }
    }

    /// A spec on a grid of about `cells` cells, or fewer where there are more paths.
    fn spec(&mut self, cells: u32) -> String {
        let (moves, density) = [
            ("moves orthogonal", 10),
            ("moves orthogonal", 10),
            ("moves orthogonal weight (row + 2 * col) % 3 - 1 + 3 * (step == up)", 10),
            ("moves orthogonal weight 1 + col[next] % 2", 10),
            ("moves left, right weight 1/2\nmoves up, down", 10),
            ("moves orthogonal, (1, 1), (-1, -1)", 7),
            ("moves right, up, down, (1, -1)", 9),
            ("moves orthogonal, right, stay", 8),
            ("moves left, right\nmoves up if (row + col) % 2 == 0\nmoves down if (row + col) % 2 == 1", 12),
            ("moves king", 6),
            ("moves knight", 10),
            ("slide orthogonal", 5),
        ][self.0.random_range(0..12)];
        let rule =
            self.pick(&["no revisits", "no revisits", "no revisits\nclosed", "no retracing", "no retracing\nclosed"]);
        let wrapping = self.sometimes(6, &[" wrapping"]);
        let cells =
            cells * density / if rule.contains("retracing") { 16 } else { 10 } * 3 / (3 + wrapping.len().min(1) as u32);
        let cells = if rule.contains("retracing") && density < 9 { cells * 5 / 6 } else { cells };
        let rows = self.0.random_range(cells.isqrt().div_ceil(2)..=cells.isqrt());
        let columns = cells / rows;
        let mut cell = || format!("({}, {})", self.0.random_range(1..=rows), self.0.random_range(1..=columns));
        let [a, b, c, d, e] = [(); 5].map(|()| cell());
        let lines = [
            &format!("grid row in 1..{rows}, col in 1..{columns}{wrapping}"),
            moves,
            rule,
            self.sometimes(2, &["start anywhere", &format!("start {a}"), &format!("start {a}, {b} weight 3")]),
            self.sometimes(2, &["end anywhere", &format!("end {c}"), &format!("end {c}, {a}"), "end where row == 1"]),
            self.sometimes(4, &[&format!("block {d}"), "block edge((1, 1), (1, 2))", &format!("stop {d}")]),
            self.sometimes(3, &["must visit everywhere", &format!("must visit {e}, {b}"), &format!("must visit {e}, {b} in order")]),
            self.sometimes(3, &["length 0..6", "length 4..", &format!("length {}", cells / 2), &format!("length {}", rows * columns - 1)]),
            self.sometimes(
                4,
                &[
                    "require path_sum(row) % 3 == 1",
                    "keep path_sum(col) <= 17",
                    "require move_sum(row * step[2]) > 0",
                    "require visited(where col == 2) >= 2",
                    "keep turns <= 4",
                    "track past = 1 then (5 * past + 2 * step[1] + step[2] + 2) % 1e15\nforbid any([past // 5^j % 25 == 18 for j in 0..min(steps, 9)])",
                    "require path_distinct(100 * row * col) != 4",
                ],
            ),
            self.sometimes(3, &["mod 2", "mod 1", "mod 1000000007", "mod 2^63 - 1"]),
            self.pick(&[
                "print count",
                "print count, exists",
                "print exists",
                "print count by steps",
                "print count by here",
                "print count by origin",
                "print total(steps * col), count",
                "minimize path_sum((row * 7 + col * col) % 5 - 1)\nprint best, count",
                "maximize (steps, move_sum(step == up))\nprint best, count by row",
                "maximize path_sum(row * col)",
            ]),
        ]
        .join("\n");
        // A half has no residue modulo 2.
        if moves.contains("1/2") { lines.replace("mod 2\n", "mod 3\n") } else { lines }
    }
}

/// Runs seeded specs through the engines, and gives how many each of them took.
fn compare(reference: &str, engines: &[&str], cells: u32, specs: u64) -> Vec<u64> {
    let scale = std::env::var("WAYS_SELF_AVOIDING_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let mut taken = vec![0; engines.len()];
    for seed in 0..specs * scale {
        let text = Dice(Pcg64::seed_from_u64(seed)).spec(cells);
        // That rewrite would leave some of these specs no history to count with.
        let options = Options::new().threads(1 + seed as usize % 3).without_rewrite("shortcuts");
        let options = if seed % 4 == 0 { options.portable() } else { options };
        let Some(expected) = answer(&text, &options.clone().engine(reference)) else { continue };
        for (engine, taken) in engines.iter().zip(&mut taken) {
            if let Some(found) = answer(&text, &options.clone().engine(engine)) {
                assert_eq!(found, expected, "`{engine}` against `{reference}`, seed {seed}:\n{text}");
                *taken += 1;
            }
        }
    }
    taken
}

#[test]
fn both_engines_agree_with_the_graph_engine() {
    let taken = compare("graph", &["frontier", "search"], 14, 300);
    assert!(taken[0] >= 150 && taken[1] >= 290, "{taken:?}");
}

#[test]
fn the_engines_agree_on_grids_wide_enough_for_slots_to_rest() {
    assert!(compare("frontier", &["search"], 25, 60)[0] >= 25);
}

#[test]
fn wide_cuts_give_the_published_counts() {
    for (text, expected) in [
        ("grid 12 by 12\nmoves orthogonal\nno revisits", "182413291514248049241470885236"),
        ("grid 12 by 12\nmoves orthogonal\nno revisits\nmod 10^9", "470885236"),
        (
            "grid 10 by 10\nmoves orthogonal\nno revisits\nclosed\nmust visit everywhere\nprint count / 2",
            "467260456608",
        ),
        ("grid 6 by 6\nmoves king\nno revisits", "22132498074021"),
    ] {
        for options in [Options::new().threads(1).portable(), Options::new().threads(3)] {
            assert_eq!(answer(text, &options.engine("frontier")).as_deref(), Some(expected), "{text}");
        }
    }
}

#[test]
fn free_walks_give_the_published_counts() {
    let plane = "grid x in .., y in ..\nstart (0, 0)\nmoves orthogonal\nno revisits\n";
    assert_eq!(by("search", &format!("{plane}end anywhere\nlength 18")), "124658732");
    assert_eq!(by("search", &format!("{plane}closed\nlength 20\nprint count / 40")), "81826");
    let area = "closed\nkeep here >= origin\nlength 4..22\nrequire move_sum(x * step[2]) == 10";
    assert_eq!(by("search", &format!("{plane}{area}")), "34930");
    assert_eq!(by("search", &format!("{plane}end anywhere\nlength 7\nprint total(x^2 + y^2) / 4")), "8447");
}

#[test]
fn meeting_in_the_middle_agrees_with_the_sweep() {
    for rules in [
        "no revisits\nend anywhere",
        "no retracing\nend anywhere",
        "no revisits\nclosed",
        "no revisits\nend (1, 1), (5, 5)",
    ] {
        let text = format!("grid 6 by 6\nstart (3, 3)\nmoves orthogonal\n{rules}\nlength 3..18\nprint count by steps");
        assert_eq!(by("search", &text), by("frontier", &text), "{text}");
    }
}

#[test]
fn a_power_of_a_strip_agrees_with_sweeping_every_column() {
    let mut dice = Dice(Pcg64::seed_from_u64(1));
    for _ in 0..16 {
        let rules = [
            dice.pick(&["grid 3 by 330", "grid 330 by 2", "grid row in 1..3 wrapping, col in 1..331"]),
            dice.pick(&[
                "moves orthogonal",
                "moves orthogonal, (1, 1)",
                "moves right, up, down, (0, -2)",
                "moves orthogonal weight 2",
            ]),
            dice.pick(&["no revisits", "no revisits\nclosed", "no revisits\nmust visit everywhere", "no retracing"]),
            dice.sometimes(2, &["start anywhere", "end anywhere", "start anywhere\nend anywhere", "end (2, 1)"]),
            dice.sometimes(
                2,
                &["block (2, 160), (160, 2)", "block where row == 1 and col > 200", "block edge((1, 150), (1, 151))"],
            ),
        ]
        .join("\n");
        // An exact count is never taken by a power.
        let exact = by("frontier", &format!("{rules}\nprint count % 1000007, exists"));
        assert_eq!(by("frontier", &format!("{rules}\nmod 1000007\nprint count, exists")), exact, "{rules}");
    }
    let tours = "grid 4 by 10^12\nend (4, 1)\nmoves orthogonal\nno revisits\nmust visit everywhere\nmod 10^8";
    assert_eq!(by("frontier", tours), "15836928");
}

#[test]
fn moves_that_only_turn_back_along_one_line_need_no_history() {
    let mut dice = Dice(Pcg64::seed_from_u64(2));
    for _ in 0..60 {
        let text = [
            dice.pick(&[
                "grid 4 by 3",
                "grid row in 1..2, col in 1..3 wrapping",
                "grid row in 1..2 wrapping, col in 1..3",
            ]),
            dice.pick(&[
                "moves right, up, down",
                "moves left, right, down, (1, 1)",
                "moves (1, -1), (-1, 1), right, down",
            ]),
            dice.pick(&["no revisits", "no retracing", "no revisits\nclosed", "no retracing\nclosed"]),
            dice.sometimes(2, &["start anywhere", "end anywhere"]),
            dice.sometimes(2, &["must visit everywhere", "must visit (2, 2), (1, 3) in order", "length 3..6"]),
            dice.pick(&["print count by steps", "maximize path_sum(row - 2)\nprint best, count"]),
        ]
        .join("\n");
        assert_eq!(
            answer(&text, &Options::new()),
            answer(&text, &Options::new().without_rewrite("loop_free")),
            "{text}"
        );
    }
    // Any row may be the one on which a column is left.
    let wide = "grid 100 by 100\nmoves right, up, down\nno revisits\nprint count == 100^99";
    assert_eq!(answer(wide, &Options::new()).as_deref(), Some("true"));
}

#[test]
fn best_paths_that_can_be_cut_short_need_no_history() {
    let mut dice = Dice(Pcg64::seed_from_u64(3));
    for _ in 0..60 {
        let text = [
            dice.pick(&["grid 3 by 3\nmoves orthogonal", "grid 2 by 3\nmoves orthogonal, (1, 1) weight row - 3"]),
            dice.pick(&["no revisits", "no retracing", "no retracing\nclosed"]),
            dice.sometimes(2, &["end anywhere", "length 0..3", "length 5..", "must visit (2, 1), (1, 3)"]),
            dice.pick(&[
                "minimize steps",
                "minimize path_sum(col - 1)",
                "maximize row - move_sum(col)",
                "minimize (row, steps)",
            ]),
            dice.pick(&["print best, count", "print exists", "print best, count by col", "print best by steps"]),
        ]
        .join("\n");
        assert_eq!(
            answer(&text, &Options::new()),
            answer(&text, &Options::new().without_rewrite("shortcuts")),
            "{text}"
        );
    }
    let wide = "grid 30 by 30\nmoves orthogonal\nno revisits\nminimize steps\nprint best, count";
    assert_eq!(answer(wide, &Options::new()).as_deref(), Some("58 30067266499541040"));
}

#[test]
fn tours_of_a_square_are_swept_and_not_searched() {
    let spec = Spec::parse("test.ways", "grid 8 by 8\nmoves orthogonal\nno revisits\nclosed").unwrap();
    assert_eq!(spec.run("", &Options::new()).unwrap().engines(), ["frontier"]);
}
