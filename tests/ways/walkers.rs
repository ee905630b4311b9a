//! Families of walkers, by each method, against every combination of enumerated single paths.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ways::{Answer, Error, Options, Spec};

use crate::enumeration;
use crate::paths::paths;
use crate::support::{Folder, HANG};

type Cell = [i64; 2];
type Path = Vec<Vec<i64>>;

/// Some can loop, and some can cross between cells.
const MOVES: [&str; 7] = [
    "right, down",
    "right, down, left",
    "right, down, (1, 1)",
    "(1, 1), (-1, 1), (0, 2)",
    "(1, 1), (0, 1), (-1, 1)",
    "right, down, (0, 2)",
    "right, down, right",
];
const RULES: [&str; 5] =
    ["", "block (2, 3)", "block edge((2, 2), (2, 3)), edge((4, 4), (1, 2))", "keep turns <= 2", "no revisits"];
/// It is 0 for some moves, and negative for others.
const WEIGHT: &str = "weight next[1] * next[2] % 7 - 2";
/// Each further rewrite that is left out calls for a more general method.
const LEFT_OUT: [&[&str]; 3] = [&[], &["determinant"], &["determinant", "loop_free"]];

fn run(text: &str, left_out: &[&str]) -> Result<Answer, Error> {
    let options = left_out.iter().fold(Options::new().timeout(HANG), |options, name| options.without_rewrite(name));
    Spec::parse("a.ways", text)?.run("", &options)
}

fn outcome(statements: &str) -> String {
    match run(&statements.replace("; ", "\n"), &[]) {
        Ok(answer) => answer.to_string().trim().into(),
        Err(error) => error.reports()[0].code().into(),
    }
}

/// Only a walker can follow the plan of a family, whose layers lack its last axis.
#[test]
fn best_families_on_a_layer_are_found_among_looping_moves() {
    let row = |row: i64| (1..=12).map(|col| format!("{} ", (row * 5 + col * col) % 9 + 1)).collect::<String>() + "\n";
    let layer = format!("layer a \"\"\"\n{}\"\"\"", (1..=12).map(row).collect::<String>());
    let rules = "moves orthogonal; block where a == 9; minimize path_sum(a); print best";
    let best = |walkers: &str| outcome(&format!("{layer}; {rules}; {walkers}")).parse::<i64>().unwrap();
    let apart = best("start (1, 1); end (1, 4)") + best("start (12, 1); end (12, 4)");
    assert_eq!(best("walkers from (1, 1), (12, 1) to (1, 4), (12, 4); no meetings"), apart);
}

fn show([row, column]: &Cell) -> String {
    format!("({row}, {column})")
}

struct Case {
    /// The statements that a single walker has too.
    rules: String,
    routes: Vec<[Cell; 2]>,
    may_meet: bool,
    is_weighted: bool,
}

impl Case {
    fn random(random: &mut Pcg64) -> Self {
        // The earlier entries are drawn more often.
        let mut early =
            |entries: &[&'static str]| *entries[..random.random_range(1..=entries.len())].choose(random).unwrap();
        let (moves, rule) = (early(&MOVES), early(&RULES));
        let is_weighted = random.random_ratio(1, 3);
        let bound = if moves.contains("left") { "length ..6" } else { "" };
        let rules = format!("grid 4 by 5\nmoves {moves} {}\n{rule}\n{bound}\n", if is_weighted { WEIGHT } else { "" });

        let route = |random: &mut Pcg64| {
            let from = [random.random_range(1..=3), random.random_range(1..=2)];
            [from, [random.random_range(from[0].max(2)..=4), random.random_range(from[1]..=9).min(5)]]
        };
        let walkers = if bound.is_empty() && random.random_ratio(1, 4) { 3 } else { 2 };
        let routes = (0..walkers).map(|_| route(random)).collect();
        Self { rules, routes, may_meet: random.random_ratio(1, 8), is_weighted }
    }

    fn text(&self) -> String {
        let [from, to] =
            [0, 1].map(|side| self.routes.iter().map(|route| show(&route[side])).collect::<Vec<_>>().join(", "));
        format!("{}walkers from {from} to {to}\n{}", self.rules, if self.may_meet { "" } else { "no meetings\n" })
    }

    /// Every family, in the order of `ways paths`.
    fn families(&self) -> Vec<Vec<Path>> {
        let mut families = vec![Vec::new()];
        for route @ [from, to] in &self.routes {
            let own = enumeration::paths(&format!("{}start {}\nend {}", self.rules, show(from), show(to)));
            let avoids = |path: &Path, (other, theirs): (&Path, &[Cell; 2])| {
                let is_shared =
                    |cell: &Vec<i64>| (0..2).any(|side| cell[..] == route[side] && route[side] == theirs[side]);
                self.may_meet || path.iter().all(|cell| !other.contains(cell) || is_shared(cell))
            };
            let mut longer = Vec::new();
            for family in &families {
                let fitting =
                    own.iter().filter(|path| family.iter().zip(&self.routes).all(|other| avoids(path, other)));
                longer.extend(fitting.map(|path| [&family[..], std::slice::from_ref(path)].concat()));
            }
            families = longer;
        }
        families
    }

    /// Every family as `ways paths` writes it.
    fn shown(&self) -> Vec<String> {
        let line =
            |path: &Path| path.iter().map(|cell| format!("({},{})", cell[0], cell[1])).collect::<Vec<_>>().join(" ");
        self.families().iter().map(|family| family.iter().map(line).collect::<Vec<_>>().join("\n")).collect()
    }

    fn weight(&self, family: &[Path]) -> i64 {
        let landings = family.iter().flat_map(|path| &path[1..]).filter(|_| self.is_weighted);
        landings.map(|cell| cell[0] * cell[1] % 7 - 2).product()
    }

    /// Some statements that ask about the families, each with what it must print.
    fn questions(&self) -> [(&'static str, String); 4] {
        let families = self.families();
        let gain = |family: &[Path]| family.iter().flatten().map(|cell| cell[0] * cell[1] % 3).sum::<i64>();
        let total = |value: &dyn Fn(&[Path]) -> i64| families.iter().map(|it| self.weight(it) * value(it)).sum::<i64>();
        let (count, gains, exists) = (total(&|_| 1), total(&gain), !families.is_empty());

        let mut by_steps = BTreeMap::new();
        for family in &families {
            let steps: usize = family.iter().map(|path| path.len() - 1).sum();
            let (best, count) = by_steps.entry(steps).or_insert((gain(family), 0));
            if gain(family) > *best {
                (*best, *count) = (gain(family), 0);
            }
            *count += if gain(family) == *best { self.weight(family) } else { 0 };
        }
        let groups: Vec<_> = by_steps.iter().map(|(steps, (best, count))| format!("{steps} {best} {count}")).collect();

        [
            (
                "print count, total(1), total(path_sum(row * col % 3))",
                format!("{count} {} {gains}", count * self.routes.len() as i64),
            ),
            ("mod 12\nprint exists, count", format!("{exists} {}", count.rem_euclid(12))),
            ("print exists", exists.to_string()),
            ("maximize path_sum(row * col % 3)\nprint best, count by steps", groups.join("\n")),
        ]
    }
}

#[test]
fn every_method_agrees_with_the_enumerated_families() {
    let (mut random, mut determinants, mut others) = (Pcg64::seed_from_u64(1), 0, 0);
    for _ in 0..90 {
        let case = Case::random(&mut random);
        for (question, expected) in case.questions() {
            let text = case.text() + question;
            // The most general method takes long for three walkers.
            for left_out in &LEFT_OUT[..if case.routes.len() == 2 { 3 } else { 2 }] {
                let answer = run(&text, left_out).unwrap_or_else(|error| panic!("{error}\n{text}"));
                assert_eq!(answer.to_string().trim(), expected, "without {left_out:?}:\n{text}");
                if expected == "true" && left_out.is_empty() {
                    *if answer.rewrites().contains(&"determinant") { &mut determinants } else { &mut others } += 1;
                }
            }
        }
    }
    assert!(determinants >= 5 && others >= 20, "{determinants} determinants and {others} others had families");
}

#[test]
fn determinants_give_known_counts() {
    let cases = [
        // MacMahon's plane partitions in a cube of side 6.
        ("grid x in 0..12, y in ..", "[(0, 2 * i) for i in 1..6] to [(12, 2 * i) for i in 1..6]", "1478619421136"),
        // Nested Dyck paths give a Hankel determinant of Catalan numbers: 2 * 14 - 5 * 5.
        ("grid x in .., y in 0..", "(0, 0), (-2, 0) to (4, 0), (6, 0)", "3"),
    ];
    for (grid, cells, expected) in cases {
        let answer = run(&format!("{grid}\nwalkers from {cells}\nmoves (1, 1), (1, -1)\nno meetings"), &[]).unwrap();
        assert_eq!(answer.to_string().trim(), expected);
        assert!(answer.rewrites().contains(&"determinant"), "{cells}");
    }
}

#[test]
fn fractions_scale_with_each_walker() {
    let text =
        "grid 3 by 3\nwalkers from (1, 2), (2, 1) to (2, 3), (3, 2)\nmoves right, down weight 1 / 2\nno meetings\n";
    for left_out in LEFT_OUT {
        let answer = |question: &str| run(&format!("{text}{question}"), left_out).unwrap().to_string();
        // Of the four pairs of paths, each of weight 1/16, one meets in the middle.
        assert_eq!(answer("print count, total(steps / 3)").trim(), "3/16 1/4");
        assert_eq!(answer("maximize path_sum(1 / row)\nprint best, count").trim(), "23/6 1/16");
    }
}

#[test]
fn a_loop_is_endless_only_in_a_family() {
    let line = "grid x in 0..5; moves 1; moves 0 if x == 0";
    assert_eq!(outcome(&format!("{line}; walkers from 0, 3 to 2, 5; no meetings")), "ways::infinite_paths");
    assert_eq!(outcome(&format!("{line}; walkers from 0, 1 to 2, 5; no meetings")), "0");
    assert_eq!(outcome(&format!("{line}; walkers from 0, 5 to 2, 3")), "0");
    // The first walker stays once on average.
    let summed = format!("{line} weight 1 / 2; walkers from 0, 3 to 2, 5; print count, total(steps)");
    assert_eq!(outcome(&summed), "2 10");
    assert_eq!(outcome(&format!("{summed}; no meetings")), "2 10");
}

#[test]
fn too_many_walkers_are_refused() {
    assert_eq!(outcome("grid x in 0..2000; moves 1; walkers from 1..1001 to 1..1001"), "ways::list_size");
}

#[test]
fn families_are_listed_ranked_drawn_and_judged() {
    let rules = "grid 3 by 4\nmoves right, down, (1, 1)\nblock edge((2, 4), (2, 1))\n".into();
    let case = Case { rules, routes: vec![[[1, 2], [2, 4]], [[2, 1], [3, 4]]], may_meet: false, is_weighted: false };
    let shown = case.shown();
    let text = case.text();

    assert_eq!(paths(&text, &["--limit", "999"]).stdout, shown.join("\n\n") + "\n\n");
    assert_eq!(paths(&text, &["--nth", "5"]).answer(), shown[4]);
    let drawn = paths(&text, &["--sample", "9", "--seed", "1"]);
    assert_eq!(drawn.answer().split("\n\n").filter(|family| shown.contains(&family.to_string())).count(), 9);
    let json: serde_json::Value = serde_json::from_str(paths(&text, &["--nth", "1", "--json"]).answer()).unwrap();
    assert_eq!(json["walkers"][1]["cells"][0], serde_json::json!(["2", "1"]));

    let why = |text: &str, family: &str| paths(text, &["--why", family]).answer().to_string();
    assert_eq!(why(&text, &shown[2]), "This path counts.");
    let meeting = "(1,2) (2,3) (2,4) | (2,1) (2,2) (2,3) (3,4)";
    assert!(why(&text, meeting).contains("walkers 1 and 2 both stand on (2, 3)"));
    assert!(why(&text, "(1,2) (2,3) (2,4) | (2,1) (3,4)").contains("for walker 2, "));
    let ranked = format!("{text}minimize steps");
    let is_shortest = |family: &&String| family.matches('(').count() == 7;
    let shortest: Vec<_> = shown.iter().filter(is_shortest).cloned().collect();
    assert_eq!(paths(&ranked, &["--limit", "999"]).answer(), shortest.join("\n\n"));
    assert_eq!(why(&ranked, "(1,2) (2,3) (2,4) | (2,1) (3,2) (3,3) (3,4)"), "This path counts.");
    assert!(why(&ranked, "(1,2) (1,3) (1,4) (2,4) | (2,1) (3,2) (3,3) (3,4)").contains("is 6 and the best is 5"));
}

#[test]
fn random_families_are_listed_in_order() {
    let (mut random, mut listed) = (Pcg64::seed_from_u64(2), 0);
    for _ in 0..40 {
        let case = Case::random(&mut random);
        let (text, shown) = (case.text(), case.shown());
        let first: String = shown.iter().take(30).map(|family| format!("{family}\n\n")).collect();
        assert_eq!(paths(&text, &["--limit", "30"]).stdout, first, "{text}");
        if let Some(last) = shown.last() {
            assert_eq!(paths(&text, &["--nth", &shown.len().to_string()]).answer(), last, "{text}");
            listed += 1;
        }
    }
    assert!(listed >= 10, "{listed}");
}

#[test]
fn the_tools_tell_of_the_walkers() {
    let spec =
        |ends: &str| format!("grid 3 by 3\nwalkers from (1, 2), (2, 1) to {ends}\nmoves right, down\nno meetings");
    let ways = |command: &str, ends: &str| Folder::new().with("a.ways", spec(ends)).ways(&[command, "a.ways"]);
    assert!(ways("explain", "(2, 3), (3, 2)").answer().contains("a 2 by 2 determinant"));
    assert!(ways("show", "(2, 3), (3, 2)").answer().contains("The count of the families is 3."));
    assert!(ways("run", "(3, 2), (2, 3)").stderr.contains("some two always meet"));
    assert!(ways("run", "(2, 3), (1, 3)").stderr.contains("walker 2 has no path"));
}

#[test]
fn a_group_on_its_own_has_the_families_whose_keys_add_up_to_its_value() {
    let pair = |moves: &str, print: &str| {
        outcome(&format!("grid x in 0..1; moves {moves}; walkers from 0, 0 to 1, 1; print {print}"))
    };
    assert_eq!(pair("1, 0", "if infinite then -1 else count by x"), "2 -1");
    assert_eq!(pair("1, 0", "if infinite then -1 else count by steps over 1..4"), "0 1 4 10");
    assert_eq!(pair("1", "[count by steps] by steps"), "2 1");
    assert_eq!(outcome("grid x in 0..1; moves 1; walkers from [] to []; print [count by x] by steps over 0..1"), "1");

    // One key of two digits has the same groups as two keys, one inside the other.
    for rule in ["", "no meetings; ", "minimize path_sum(row); "] {
        let spec =
            format!("grid 3 by 4; moves right, down; walkers from (1, 2), (2, 1) to (2, 4), (3, 3); {rule}print");
        for item in ["count", "total(path_sum(col))"] {
            let nested = outcome(&format!("{spec} [[{item} by path_sum(row == 2)] by turns]"));
            assert_eq!(nested, outcome(&format!("{spec} [{item} by 10 * turns + path_sum(row == 2)]")), "{spec}");
            assert!(nested.starts_with(|first: char| first.is_ascii_digit()), "{nested}");
        }
    }
}

#[test]
fn a_total_of_one_counts_each_walker_however_it_is_written() {
    let spec = "grid x in 0..1; moves 1; walkers from 0, 0 to 1, 1; print total(inside(0)), total(1), count";
    assert_eq!(outcome(spec), "2 2 1");
}
