//! `ways check --strict`, and that it accepts just what `ways gen` writes.

use serde_json::Value;
use ways::{Options, Session, Spec};

use crate::support::{Folder, HANG, Run};

const WALLS: &str = "read N in 1..9, K in 0..N\ngrid N by N\nread walls: K cells, cost: layer in -1..1\n\
                     moves right, down\nblock walls\nminimize path_sum(cost)\n";

fn check(spec: &str, inputs: &[&str]) -> Run {
    let names: Vec<_> = (1..=inputs.len()).map(|number| format!("{number}.in")).collect();
    let folder = names.iter().zip(inputs).fold(Folder::new(), |folder, (name, input)| folder.with(name, input));
    let mut arguments = vec!["check", "spec.ways", "--strict", "--json", "--input"];
    arguments.extend(names.iter().map(String::as_str));
    folder.with("spec.ways", spec).ways(&arguments)
}

/// The reports with this code.
fn reports(run: &Run, code: &str) -> Vec<Value> {
    let object: Value = serde_json::from_str(&run.stdout).unwrap();
    object["reports"].as_array().unwrap().iter().filter(|report| report["code"] == code).cloned().collect()
}

/// The line and column of the first difference.
#[track_caller]
fn difference(spec: &str, input: &str) -> (u64, u64) {
    let run = check(spec, &[input]);
    let found = reports(&run, "ways::layout");
    assert!(run.status == Some(1) && found.len() == 1, "{input:?}: {run:?}");
    let label = &found[0]["labels"][0];
    (label["line"].as_u64().unwrap(), label["column"].as_u64().unwrap())
}

#[test]
fn the_first_difference_in_layout_is_pointed_at() {
    check(WALLS, &["2 1\n1 2\n0 1\n-1 0\n"]).answer();
    for (input, place) in [
        ("02 1\n1 2\n0 1\n-1 0\n", (1, 1)),
        ("2,1\n1 2\n0 1\n-1 0\n", (1, 2)),
        ("2 +1\n1 2\n0 1\n-1 0\n", (1, 3)),
        ("2  1\n1 2\n0 1\n-1 0\n", (1, 3)),
        ("2\t1\n1 2\n0 1\n-1 0\n", (1, 2)),
        ("2 1\r\n1 2\r\n0 1\r\n-1 0\r\n", (1, 4)),
        ("2 1 1 2 0 1 -1 0\n", (1, 4)),
        ("\u{feff}2 1\n1 2\n0 1\n-1 0\n", (1, 1)),
        ("2 1\n\n1 2\n0 1\n-1 0\n", (2, 1)),
        ("2 1\n1 2 \n0 1\n-1 0\n", (2, 4)),
        ("2 1\n1 2\n-0 1\n-1 0\n", (3, 1)),
        ("2 1\n1 2\n0 1\n-1 0", (4, 5)),
        ("2 1\n1 2\n0 1\n-1 0\n\n", (5, 1)),
    ] {
        assert_eq!(difference(WALLS, input), place, "{input:?}");
    }
}

#[test]
fn edges_and_entries_may_come_in_any_order() {
    let spec = "grid 2 by 2\nread e: 1 edges, v: 3 entries\nmoves right, down\nblock e\nmaximize path_sum(v)\n";
    check(spec, &["1 2 1 1\n2 2 5\n1 1 0\n2 2 -1\n"]).answer();
    assert_eq!(difference(spec, "1 2 1 1\n2 2 5\n1 1 00\n2 2 -1\n"), (3, 6));
}

#[test]
fn cases_end_with_any_values_that_close_them() {
    let spec = "repeat\nread N in 1..9, M in 1..9\nuntil N == 0\ngrid N by M\nmoves right, down\n";
    check(spec, &["2 2\n0 0\n", "2 2\n3 3\n0 7\n"]).answer();
    assert_eq!(difference(spec, "2 2\n"), (2, 1));
    assert_eq!(difference(spec, "2 2\n0 0\n1 1\n"), (3, 1));
}

#[test]
fn a_fraction_has_one_spelling() {
    let spec = "read p: fractions\ngrid 1 by 1\nmoves right\nprint sum(p)\n";
    check(spec, &["3 -0.025 1/3 12.5\n"]).answer();
    for (input, column) in [("0.250\n", 5), ("1/4\n", 1), ("2/6\n", 1), ("3.0\n", 2)] {
        assert_eq!(difference(spec, input), (1, column), "{input}");
    }
}

#[test]
fn the_bounds_that_no_input_reaches_are_named() {
    let (least, middling) = ("1 1\n1 1\n-1\n", "2 1\n1 2\n0 0\n0 0\n");
    let run = check(WALLS, &[least, middling]);
    assert_eq!(run.status, Some(0));
    assert_eq!(
        reports(&run, "ways::unreached_bound")[0]["message"],
        "no input reaches the upper bound of `N`, or the lower bound of `K`, or the upper bound of `cost`"
    );

    let largest = format!("9 0\n{}", "1 1 1 1 1 1 1 1 1\n".repeat(9));
    for inputs in [&[least, &largest][..], &[least]] {
        assert_eq!(reports(&check(WALLS, inputs), "ways::unreached_bound"), [] as [Value; 0]);
    }
}

#[test]
fn every_kind_of_item_is_generated_in_the_strict_layout() {
    for reads in [
        "read p: cell, a: cells, e: edges, i: ints, t: n by 2 ints in -3..3, w: word",
        "read m: map, d: digits, l: layer in [-1, 1], v: n entries, c: 1 entries of \"RD\"",
        "read k in [2, 5], t: k lines in -9..9, u: lines, w: k words of \"ab\", v: words, last",
        "read p: fraction in 0..1, a: n fractions in -1 / 3.., t: 2 by 2 fractions in [1 / 3, 0.5], b: fractions",
        "read tiny: fraction in 0..0.001, only: fraction in 1 / 3..1 / 3, m: map of \"#\" with spaces",
    ] {
        let text =
            format!("repeat\nread n in 1..4\nuntil n == 0\ngrid n by 3\n{reads}\nmoves right, down\nallow unused\n");
        let session = Session::new(&Spec::parse("a.ways", &text).unwrap(), &Options::new().timeout(HANG)).unwrap();
        let tests = session.generate_tests(None, 1, 8).unwrap();
        assert_eq!(tests.len(), 8, "{reads}");
        for test in tests {
            let verdict = session.validator().validate(test.input.as_str().into());
            verdict.unwrap_or_else(|error| panic!("{reads}\n{}\n{error}", test.input));
        }
    }
}
