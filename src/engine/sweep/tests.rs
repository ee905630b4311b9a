//! Each kernel against the `graph` engine, on seeded puzzles whose sides lie at the edges of lanes, strips and tiles.

use std::fmt::Write;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{MOST_ENTRIES, Task, cells, general, states};
use crate::bind::{Cases, Input};
use crate::engine::common::job::Stop;
use crate::engine::graph;
use crate::expr::Expr;
use crate::host::Budget;
use crate::plan::{Automaton, Plan, Question, plan};

/// Small ones make many counts a multiple of the modulus; the others lie at the edges of both kinds of lane.
const MODULI: &[&str] =
    &["", "1", "2", "6", "10^9 + 7", "2^31 - 1", "2^31", "2^32 - 5", "2^32 + 15", "9223372036854775807"];

/// `F` and `G` stand for two directions at right angles.
const RISING: &[&str] = &[
    "moves F, G",
    "moves F, G, F + G",
    "moves F, G, G - F",
    "moves G - F, G, G + F",
    "moves F * a, G * a if a > 0",
    "moves F * k, G for k in 1..a",
    "moves F, G * 19, 3 * F + G, G",
    "moves F + 2 * G, 2 * F + G, 2 * F - G, 2 * G - F",
    "moves F weight 3\nmoves G weight -2",
    "moves F, G weight a - 1",
    "moves F, G weight if m == 'x' then 6 else 1",
    "moves F, G if m[next] != 'x' or a > 1",
    "moves F, G, F + G if a[next] != a",
    "moves F, G if a > 0 and 6 // a > 2\nmoves F + G",
];

const LONG: &[&str] = &[
    "slide F, G, F + G",
    "slide F weight 2\nmoves G",
    "slide F, G if m[next] != 'x'",
    "slide F, G if abs(step[1]) < 3",
    "slide F, G if abs(step[1] + step[2]) <= 5 and a[next] != 3\nmoves G * k for k in 1..300",
    "slide F, G\nlength 2..7",
    "moves F * k, G * k for k in 1..5000",
    "moves F * k for k in 1..300\nslide G",
    "moves F * k for k in 1..77\nmoves G",
];

const LOOPING: &[&str] = &[
    "moves king",
    "moves orthogonal, stay",
    "moves knight weight 5",
    "moves orthogonal, (0, 9) if a[next] != 0",
    "moves king if a[next] != steps % 4",
    "slide orthogonal",
    "moves d * a for d in orthogonal",
];

const WALLS: &[&str] = &[
    "",
    "block where m == '#'",
    "block listed",
    "keep m != '#' and v < 3",
    "forbid next in listed",
    "block where row + 2 * col == 40 and a > 0",
    "stop listed",
    "block [edge(c, c + (0, 1)) for c in listed if inside(c + (0, 1))]",
];

const PATHS: &[&str] = &[
    "require path_sum(a) % 3 == 0",
    "require path_sum(a * row) % 17 == 1",
    "require turns <= 9",
    "track fuel = 20 then min(20, fuel - 1 + a[next] // 2 * 2)\nkeep fuel >= 0",
    "track bits = a then xor(bits, a[next])\nrequire bits == 1",
    "avoid G, G, G",
    "may visit [listed[k] for k in 1..3] in order",
    "track twin = (0, 0) then twin + step\nkeep twin[1] != twin[2] + 7 or a > 0",
    "minimize path_sum(a)",
    "maximize (path_sum(a // 2), path_sum(v))",
];

/// How often the general, cells and states kernels have answered.
type Answers = [usize; 3];

struct Puzzles {
    rng: Pcg64,
    answers: Answers,
}

impl Puzzles {
    fn new(seed: u64) -> Self {
        Self { rng: Pcg64::seed_from_u64(seed), answers: [0; 3] }
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        *options.choose(&mut self.rng).unwrap()
    }

    /// A grid with layers of bits, bytes and entries and a list of cells, then `rules`.
    fn try_rules(&mut self, sizes: &[(usize, usize)], wrapping: bool, rules: &str) {
        let (mut rows, mut columns) = self.pick(sizes);
        if self.rng.random() {
            (rows, columns) = (columns, rows);
        }
        let going = self.pick(&[["", ""], ["", ""], ["going up", ""], ["", "going left"], ["going right", ""]]);
        let wraps = [0; 2].map(|_| if wrapping && self.rng.random() { "wrapping" } else { "" });
        let (down, across) = (self.pick(&[1, 1, -1]), self.pick(&[1, 1, -1]));
        let corner = |down: i64, across: i64| (if down > 0 { 1 } else { rows }, if across > 0 { 1 } else { columns });
        let (first, last) = (format!("{:?}", corner(down, across)), format!("{:?}", corner(-down, -across)));
        let mut spec = format!(
            "grid row in 1..{rows} {} {}, col in 1..{columns} {} {}
            read m: map, a: layer, v: 5 entries, listed: 40 cells
            let F = (0, {across})\nlet G = ({down}, 0)\n{rules}\n{}\nstart {}\nend {}\n",
            going[0],
            wraps[0],
            going[1],
            wraps[1],
            self.pick(WALLS),
            self.pick(&[&first, &first, &first, "where a == 1 weight 2", "listed"]),
            self.pick(&[&last, &last, "anywhere", "where m == 'x'"]),
        );
        let modulus = self.pick(MODULI);
        if !modulus.is_empty() || rows * columns > 3000 {
            _ = writeln!(spec, "mod {}", if modulus.is_empty() { "998244353" } else { modulus });
        }

        let (mut input, drawn_width) = (String::new(), if going[0] == "going right" { rows } else { columns });
        for alphabet in [self.pick(&["...............#", "...........xxxx#"]), "0111223"] {
            for place in 1..=rows * columns {
                input.push(self.pick(alphabet.as_bytes()).into());
                input.push(if place % drawn_width == 0 { '\n' } else { ' ' });
            }
        }
        for place in 0..45 {
            _ = write!(input, "{} {} ", self.rng.random_range(1..=rows), self.rng.random_range(1..=columns));
            input.extend((place < 5).then(|| format!("{place} ")));
        }
        self.compare(&spec, &input);
    }

    fn compare(&mut self, spec: &str, input: &str) {
        let mut budget = Budget::new(None, 1 << 30, self.pick(&[1, 2, 3]));
        budget.portable = self.rng.random_ratio(1, 4);
        let by_row = Question { key: Some(Expr::leaf(crate::expr::Op::Here(0))), ..Question::count() };
        let question =
            [Question::count(), Question::count(), by_row, Question::exists()].choose(&mut self.rng).unwrap().clone();
        for plan in plans(spec, input, &question, &budget) {
            let Ok(task) = Task::new(&plan, &budget) else { continue };
            let task = Task { seconds_a_thread: 1e-12, ..task };
            let expected = graph::prepare(&plan, &budget).and_then(|job| (job.run)());
            let automaton = Automaton::new(&task.plan, MOST_ENTRIES / 64, &budget).ok().filter(|_| plan.costs() == 0);
            let automaton = automaton.map(Arc::new);
            let mut offers = Vec::from_iter(general::offer(&task).map(|offer| (0, offer)));
            if let Some(automaton) = &automaton {
                offers.extend(cells::offers(&task, automaton).into_iter().map(|offer| (1, offer)));
                offers.extend(states::offer(&task, automaton).map(|offer| (2, offer)));
            }
            for (kernel, offer) in offers {
                match ((offer.seconds < 0.1).then(|| (offer.run)(&task)), &expected) {
                    (None | Some(Err(Stop::Declined(_))), _) => {}
                    (Some(Ok(tally)), Ok(expected)) if format!("{tally:?}") == format!("{expected:?}") => {
                        self.answers[kernel] += 1
                    }
                    (Some(found), _) => panic!("kernel {kernel} gives {found:?}, not {expected:?}, for\n{spec}"),
                }
            }
        }
    }

    fn assert_answered(&self, least: Answers) {
        assert!(self.answers.iter().zip(least).all(|(answers, least)| *answers >= least), "only {:?}", self.answers);
    }
}

fn plans(spec: &str, input: &str, question: &Question, budget: &Budget) -> Vec<Plan> {
    let checked = crate::syntax::parse_dsl(spec, budget).and_then(|spec| crate::check::check(&spec, &[], budget));
    let model = checked.unwrap_or_else(|mistakes| panic!("{mistakes:?} in\n{spec}"));
    let input = Input { name: "input".into(), bytes: Box::new(input.as_bytes()), size: None };
    let puzzle = Cases::new(&model, input, true, budget).next_case(&mut Vec::new()).unwrap().unwrap();
    plan(&puzzle, question, &[], budget).unwrap().legs
}

const SMALL: &[(usize, usize)] = &[(1, 1), (1, 40), (2, 3), (7, 9), (16, 17), (33, 31), (65, 8)];

#[test]
fn one_state_across_strips_and_tiles() {
    let mut puzzles = Puzzles::new(1);
    for moves in RISING.iter().cycle().take(7 * RISING.len()) {
        let large = [(1, 700), (129, 64), (257, 33), (256, 40), (20, 513), (520, 35), (140, 135)];
        let sizes = puzzles.pick(&[SMALL, &large]);
        puzzles.try_rules(sizes, false, moves);
    }
    puzzles.assert_answered([60, 60, 60]);
}

#[test]
fn registers_and_costs() {
    let mut puzzles = Puzzles::new(2);
    for path in PATHS.iter().cycle().take(20 * PATHS.len()) {
        let (moves, sizes) = (puzzles.pick(RISING), puzzles.pick(&[SMALL, SMALL, &[(70, 20), (9, 270)]]));
        puzzles.try_rules(sizes, false, &format!("{moves}\n{path}"));
    }
    puzzles.assert_answered([100, 80, 80]);
}

#[test]
fn running_sums() {
    let mut puzzles = Puzzles::new(3);
    for moves in LONG.iter().cycle().take(9 * LONG.len()) {
        let path = puzzles.pick(&["", "", "", PATHS[0], PATHS[8]]);
        let sizes: &[_] = if moves.contains("5000") { &SMALL[..5] } else { &[(3, 4), (20, 21), (4, 130), (2, 310)] };
        puzzles.try_rules(sizes, false, &format!("{moves}\n{path}"));
    }
    puzzles.assert_answered([60, 40, 40]);
}

#[test]
fn walks_of_bounded_length() {
    let mut puzzles = Puzzles::new(4);
    for moves in LOOPING.iter().cycle().take(20 * LOOPING.len()) {
        let (length, path) =
            (puzzles.pick(&["0", "1", "9", "3..12"]), puzzles.pick(&["", "", PATHS[0], PATHS[5], PATHS[8]]));
        puzzles.try_rules(&SMALL[..5], true, &format!("{moves}\nlength {length}\n{path}"));
    }
    puzzles.assert_answered([80, 40, 0]);
}

#[test]
fn bands_exchange_their_edges() {
    let mut puzzles = Puzzles::new(5);
    for moves in ["left, right, stay", "-3, 1 if i % 5 != 0", "-40, 1, 33"].iter().cycle().take(9) {
        let modulus = puzzles.pick(&MODULI[1..]);
        let ends = "start where i % 997 == 0\nend where i % 3 == 0";
        puzzles.compare(&format!("grid i in 1..13000\nmoves {moves}\n{ends}\nlength 5..14\nmod {modulus}"), "");
    }
    puzzles.assert_answered([9, 9, 0]);
}

#[test]
fn any_number_of_axes() {
    let mut puzzles = Puzzles::new(6);
    let specs = [
        "grid i in 0..900\nmoves 1, 2, 7\nblock where i % 11 == 5",
        "grid i in -300..0\nstart 0\nend -300\nmoves -1, -3\nrequire steps % 20 == 4",
        "grid x in 0..6, y in 0..7, z in 0..8\nmoves (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, -1, 1)\nkeep x * y != z + 3",
        "grid x in 0..4 wrapping, y in 0..5, z in 0..3 wrapping\nmoves orthogonal\nlength 11\nend anywhere",
        "grid row in 1..30, col in 1..9 wrapping\nmoves (1, -1), (1, 0), (2, 4)\nend where row == 30",
        "grid 270 by 140\nmoves right, down, down\nblock where (row * row + col) % 19 == 7\nend where col == 140",
        "grid 70 by 75\nslide right, down, (1, 1)\nblock where (row * col) % 23 == 7",
        "grid 120 by 110\nmoves right, down, (1, 1)\nblock where (row * col) % 23 == 7",
    ];
    specs.iter().cycle().take(4 * specs.len()).for_each(|spec| puzzles.compare(spec, ""));
    puzzles.assert_answered([20, 8, 8]);
}

#[test]
fn a_rule_that_fails_gives_no_answer() {
    let mut puzzles = Puzzles::new(7);
    let rules = [
        "moves right, down if 6 // (col - 5) != 9",
        "moves right, down if 6 // (col[next] - 5) != 9",
        "moves right, down * (1 + 0 // (col - 5))",
        "moves right, down weight 1 + 0 // (row - 3)",
        "moves right, down\ntrack t = 0 then (t + 1) % 3\nkeep 6 // (t - 2) < 9",
        "moves right, down\ntrack t = 0 then (t + 6 // (row - 3)) % 3\nkeep here != (4, 1)\nrequire t == 1",
    ];
    rules.iter().for_each(|rules| puzzles.compare(&format!("grid 5 by 5\n{rules}"), ""));
    assert_eq!(puzzles.answers, [0; 3]);
}
