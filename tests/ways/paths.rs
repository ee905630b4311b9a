//! `ways paths`: the list, ranks, samples and `--why`, each against plain enumeration.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::enumeration;
use crate::support::{Folder, Run};

type Path = Vec<Vec<i64>>;

/// Between them, every kind of move, rule and fact.
pub const SPECS: [&str; 22] = [
    "grid 3 by 4\nmoves right, down\nblock (2, 2), edge((1, 3), (2, 3))\nmod 2",
    "grid x in 0..5\nstart 0, 1\nend 3, 5\nstop 4\nmoves 2, 1, 1 weight 3",
    "grid 3 by 3\nslide right, down if step != (0, 2)\nblock (2, 2)",
    "grid x in 0..4 wrapping\nend anywhere\nslide 2\nmoves -1\nlength 1..2",
    "grid x in 0..6\ntrack most = 3\nmoves k for k in 1..most set most = k\nforbid last == 2 and step == 1",
    "grid 4 by 4\nmoves right, down\nkeep turns <= 3\navoid down, down, right\nrequire occurrences(right, right) >= 1",
    "grid 4 by 4\nmoves right, down\nmust visit (2, 2)\nmay visit (3, 3), (1, 2) in order",
    "grid x in 0..3\nstart 1\nend anywhere\nmoves left, right\nmust visit 2, 0 in order\nlength 0..6",
    "grid 3 by 3\nmoves right, down weight row - 1\nmoves (1, 1)\nrequire path_sum(col) % 2 == 0 or path_distinct(row + col) < 4",
    "grid 3 by 3\nmoves orthogonal\nblock (2, 2)\nminimize steps",
    "grid 3 by 4\nmoves right, down\nmaximize (path_min(row * col % 4), move_sum(col * (step == down)) % 3)",
    "grid 2 by 3\nmoves orthogonal\ntrack fuel = 5 then fuel - 1\nkeep fuel >= 0\nrequire visited((2, 1), (1, 3)) == 1",
    "grid 3 by 3\nmoves orthogonal\nno revisits",
    "grid 3 by 3\nend anywhere\nmoves orthogonal\nno revisits\nmust visit everywhere",
    "grid 2 by 3\nmoves king\nno revisits\nlength 2..4\nkeep steps < 2 or row == 2 or col == 3",
    "grid 2 by 3\nstart anywhere\nmoves orthogonal\nclosed\nno revisits",
    "grid 2 by 3\nslide orthogonal\nclosed\nno revisits\nmust visit (2, 2)",
    "grid 3 by 3\nmoves orthogonal\nno retracing",
    "grid x in 1..4\nend anywhere\nslide left, right\nno retracing",
    "grid 3 by 3\nmoves orthogonal\nno revisits\nmaximize path_sum(row * col % 3 - 1)",
    "grid 2 by 2\nstart anywhere\nmoves orthogonal\nclosed\nlength 0..4\nrequire path_max(row) == 2 and origin != (2, 2)",
    "grid x in .., y in ..\nstart (0, 0)\nend anywhere\nmoves orthogonal\nno revisits\nlength 3",
];

pub fn paths(spec: &str, options: &[&str]) -> Run {
    Folder::new().with("a.ways", spec).ways(&[&["paths", "a.ways", "--quiet"], options].concat())
}

pub fn lines(run: &Run) -> Vec<String> {
    run.answer().lines().map(String::from).collect()
}

fn show(path: &Path) -> String {
    let cell = |cell: &Vec<i64>| match &cell[..] {
        [only] => only.to_string(),
        _ => format!("({})", cell.iter().map(i64::to_string).collect::<Vec<_>>().join(",")),
    };
    path.iter().map(cell).collect::<Vec<_>>().join(" ")
}

pub fn enumerated(spec: &str) -> Vec<String> {
    enumeration::paths(spec).iter().map(show).collect()
}

/// At most about `count` of the items, evenly spread, the last included.
fn some<T>(items: &[T], count: usize) -> impl Iterator<Item = (usize, &T)> {
    items.iter().enumerate().rev().step_by(items.len().div_ceil(count).max(1))
}

#[test]
fn the_list_is_that_of_plain_enumeration() {
    for spec in SPECS {
        let expected = enumerated(spec);
        assert!(expected.len() > 1, "{spec}");
        assert_eq!(lines(&paths(spec, &["--limit", "100000"])), expected, "{spec}");
    }
}

#[test]
fn ranks_match_the_list() {
    for spec in SPECS {
        let expected = enumerated(spec);
        for (place, path) in some(&expected, 6) {
            assert_eq!(paths(spec, &["--nth", &(place + 1).to_string()]).answer(), path, "{spec}");
        }
        let beyond = paths(spec, &["--nth", &(expected.len() + 1).to_string()]);
        assert_eq!(beyond.status, Some(2));
        assert!(beyond.stderr.contains(&format!("there are {} paths", expected.len())), "{}", beyond.stderr);
    }
}

#[test]
fn the_list_begins_without_counting() {
    let first =
        lines(&paths("grid 3000 by 3000\nmoves right, down\nblock where gcd(row, col) == 7", &["--max-memory", "64M"]));
    assert_eq!(first.len(), 20);
    assert!(first[0].starts_with("(1,1) (1,2) (1,3)") && first[0].ends_with("(2999,3000) (3000,3000)"));
}

#[test]
fn ranks_and_samples_reach_past_a_googol() {
    let spec = "grid 180 by 180\nmoves right, down\nmod 7";
    let count =
        Folder::new().with("a.ways", "grid 180 by 180\nmoves right, down").ways(&["a.ways"]).answer().to_owned();
    assert!(count.len() > 100);
    let last: Path = (1..180).map(|row| vec![row, 1]).chain((1..=180).map(|col| vec![180, col])).collect();
    assert_eq!(paths(spec, &["--nth", &count]).answer(), show(&last));
    let drawn = lines(&paths(spec, &["--sample", "3", "--seed", "1"]));
    assert_eq!(drawn.iter().collect::<BTreeSet<_>>().len(), 3);
    assert_eq!(paths(spec, &["--why", &drawn[0]]).answer(), "This path counts.");
}

/// Fails if the statistic lies five standard deviations above its mean.
fn assert_drawn_by(spec: &str, weight: impl Fn(&Path) -> f64) {
    const DRAWS: usize = 6000;
    let mut chances = BTreeMap::<String, f64>::new();
    for path in enumeration::paths(spec) {
        *chances.entry(show(&path)).or_default() += weight(&path);
    }
    let (total, freedom) = (chances.values().sum::<f64>(), chances.len() as f64 - 1.0);
    let mut drawn = BTreeMap::<String, f64>::new();
    for line in lines(&paths(spec, &["--sample", &DRAWS.to_string(), "--seed", "7"])) {
        assert!(chances.contains_key(&line), "{line} does not count in\n{spec}");
        *drawn.entry(line).or_default() += 1.0;
    }
    let term = |(path, chance): (&String, &f64)| {
        let expected = DRAWS as f64 * chance / total;
        (drawn.get(path).unwrap_or(&0.0) - expected).powi(2) / expected
    };
    let chi_square: f64 = chances.iter().map(term).sum();
    assert!(chi_square < freedom + 5.0 * (2.0 * freedom).sqrt() + 5.0, "{chi_square} for\n{spec}");
}

#[test]
fn samples_are_uniform() {
    SPECS.iter().filter(|spec| !spec.contains("weight")).for_each(|spec| assert_drawn_by(spec, |_| 1.0));
}

#[test]
fn samples_follow_the_weights() {
    let landings = |path: &Path| path[1..].iter().map(|cell| cell[0] as f64 / 3.0).product();
    assert_drawn_by("grid 3 by 3\nend anywhere\nmoves right, down weight next[1] / 3\nmod 5", landings);
    assert_drawn_by("grid 3 by 3\nmoves orthogonal weight next[1] / 3\nno revisits", landings);
    assert_drawn_by("grid 2 by 3\nstart where row == 1 weight col\nmoves right, down", |path| path[0][1] as f64);
    assert_drawn_by("grid 3 by 3\nmoves right, down weight -2", |_| 1.0);
    let negative = paths("grid x in 0..2\nmoves 1, 2 weight -1", &["--sample", "1"]);
    assert!(negative.status == Some(1) && negative.stderr.contains("negative"), "{}", negative.stderr);
}

#[test]
fn a_seed_draws_the_same_paths_from_a_table_and_from_the_engines() {
    let spec = "grid 90 by 90\nmoves right, down\nblock (3, 3), (50, 40)";
    let draw = |seed, memory| lines(&paths(spec, &["--sample", "2", "--seed", seed, "--max-memory", memory]));
    assert_eq!(draw("5", "1G"), draw("5", "900K"));
    assert_ne!(draw("5", "1G"), draw("6", "1G"));
}

#[test]
fn why_accepts_exactly_the_paths_that_count() {
    for spec in SPECS {
        let counting = enumeration::paths(spec);
        let stricter = ["block", "keep", "require", "forbid", "avoid", "must", "may", "stop", "maximize"];
        let loose =
            spec.lines().filter(|line| !stricter.iter().any(|word| line.starts_with(word)) || line.contains("fuel"));
        let near = enumeration::paths(&loose.collect::<Vec<_>>().join("\n"));
        let cut = some(&counting, 2)
            .flat_map(|(_, path)| [path[..path.len().div_ceil(2)].to_vec(), [&path[..], &path[..1]].concat()]);
        for path in some(&counting, 3).chain(some(&near, 6)).map(|(_, path)| path.clone()).chain(cut) {
            let verdict: Value =
                serde_json::from_str(paths(spec, &["--json", "--why", &show(&path)]).answer()).unwrap();
            assert_eq!(verdict["counts"], counting.contains(&path), "{} in\n{spec}\n{verdict}", show(&path));
        }
    }
}

#[test]
fn why_points_at_the_first_rule_broken() {
    let spec = "grid 3 by 4\nmoves right, down\nmoves (1, 1) if row > 1\nblock (3, 1)\ntrack fuel = 3 then fuel - (step == right)\n\
                keep fuel > 0 or row > 1\nforbid next == (2, 3) and step == down\nmust visit (2, 2)\nrequire turns < 4\nminimize steps";
    for (path, line, says) in [
        ("(1,2)", 1, "not where paths start"),
        ("(1,1) (1,3)", 2, "not one of the moves"),
        ("(1,1) (2,2)", 3, "not allowed"),
        ("(1,1) (2,1) (3,1) (3,2)", 4, "move 2, from (2, 1) to (3, 1), lands on a cell that is blocked"),
        ("(1,1) (1,2) (1,3) (1,4)", 6, "`fuel` is 0"),
        ("(1,1) (1,2) (1,3) (2,3)", 7, "`forbid`"),
        ("(1,1) (2,1)", 1, "not an end"),
        ("(1,1) (2,1) (3,2) (3,3) (3,4)", 8, "never stands on (2, 2)"),
        ("(1,1) (1,2) (2,2) (2,3) (3,3) (3,4)", 9, "`turns` is 4"),
        ("[[1,1],[2,1],[2,2],[2,3],[2,4],[3,4]]", 10, "its value is 5 and the best is 4"),
    ] {
        let run = paths(spec, &["--why", path]);
        let told = run.answer();
        assert!(told.starts_with("This path does not count.") && told.contains(says), "{told}");
        assert!(told.contains(&format!("[a.ways:{line}:")), "{told}");
    }
}

#[test]
fn a_path_that_cannot_be_read_is_wrong_usage() {
    for path in ["", "(1,1) (1)", "(1,1,1) (1,2,2)", "(1,1) (1,x)", "1 1 1", "(1,99999999999999999999)"] {
        let run = paths("grid 2 by 2\nmoves right, down", &["--why", path]);
        assert!(run.status == Some(2) && run.stderr.contains("ways::usage"), "{path}: {}", run.stderr);
    }
    assert_eq!(paths("grid x in -2..0\nstart -2\nmoves 1", &["--why", "-2 -> -1 -> 0"]).answer(), "This path counts.");
}

#[test]
fn endless_paths_and_none_are_told_apart() {
    let endless = paths("grid 2 by 2\nmoves orthogonal", &[]);
    assert!(endless.status == Some(1) && endless.stderr.contains("ways::infinite_paths"), "{}", endless.stderr);
    for options in [&[][..], &["--sample", "2"]] {
        assert_eq!(paths("grid 2 by 2\nmoves right", options).answer(), "");
    }
}

#[test]
fn json_has_a_path_a_line_of_the_chosen_case() {
    let folder = Folder::new().with("a.ways", "repeat\nread n\ngrid x in 0..n\nmoves 1, 2").with("in", "5 2");
    let run = folder.ways(&["paths", "a.ways", "in", "--case", "2", "--json"]);
    let objects: Vec<Value> = run.answer().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(objects, [json!({"cells": [["0"], ["1"], ["2"]]}), json!({"cells": [["0"], ["2"]]})]);
    assert_eq!(folder.ways(&["paths", "a.ways", "in", "--case", "3"]).status, Some(2));
}
