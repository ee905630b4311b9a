//! `ways gen` and `ways stress`.

use std::collections::HashSet;
use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, HANG, Run, files_below};

const WAYS: &str = env!("CARGO_BIN_EXE_ways");

fn generated(spec: &str, options: &[&str]) -> Run {
    Folder::new().with("spec.ways", spec).ways(&[&["gen", "spec.ways"], options].concat())
}

fn json(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn every_judge_spec_accepts_what_is_generated_for_it() {
    for path in files_below("specs/judge", &["ways", "toml"]) {
        let (spec, mut folder) = (path.to_str().unwrap(), Folder::new());
        for seed in ["0", "1", "7"] {
            let run = folder.ways(&["gen", spec, "--seed", seed]);
            assert_eq!(run.status, Some(0), "{spec}: {}", run.stderr);
            folder = folder.with(seed, run.stdout);
        }
        folder.ways(&["check", spec, "--strict", "--input", "0", "1", "7"]).answer();
    }
}

#[test]
fn a_seed_decides_the_input_and_most_inputs_have_paths() {
    let folder = Folder::new();
    let input = |seed: u32| folder.ways(&["gen", "@boj-2411", "--seed", &seed.to_string()]).stdout;
    let inputs: Vec<_> = (0..24).map(input).collect();
    assert_eq!(inputs[5], input(5));
    assert!(inputs.iter().collect::<HashSet<_>>().len() >= 20);
    let has_paths = |input: &&String| folder.ways_with_stdin(&["run", "@boj-2411"], input).answer() != "0";
    assert!(inputs.iter().filter(has_paths).count() >= 20);
}

#[test]
fn the_largest_input_reaches_the_bounds_of_reads_and_assumes() {
    let spec = "read N in 1..40, K\nassume K <= 3 * N and K % 7 == 0\nread s: word of \"RD\"\nassume len(s) == 48\n\
                read a: layer in 0..1\nassume rows <= 30 and rows * columns <= 600\nmoves right, down\n\
                block where a == 1\nprint N, K, len(s), rows, columns\n";
    let input = generated(spec, &["--size", "max", "--seed", "1", "--quiet"]);
    let folder = Folder::new().with("spec.ways", spec);
    assert_eq!(folder.ways_with_stdin(&["run", "spec.ways"], input.answer()).answer(), "40 119 48 30 20");
}

#[test]
fn every_kind_of_read_is_generated() {
    let spec = "read T in 1..2\nrepeat\nread n in 2..4\nuntil n == 0\ngrid x in 0..n, y in 1..2\n\
                read p: cell, a: cells, b: 2 distinct cells, e: edges, i: ints, t: n by 2 ints in -3..3, w: word\n\
                read m: map, l: layer, d: digits, v: n entries, c: 1 entries of \"RD\"\n\
                assume p[1] > 0\nmoves right, up\nallow unused\n";
    let folder = Folder::new().with("spec.ways", spec);
    for (seed, size) in (0..8).map(|seed| (seed.to_string(), if seed < 6 { "small" } else { "max" })) {
        let input = generated(spec, &["--seed", &seed, "--size", size]);
        assert!(input.answer().ends_with("\n0"), "{}", input.stdout);
        assert!(!folder.ways_with_stdin(&["run", "spec.ways"], input.stdout).answer().is_empty());
    }
}

#[test]
fn an_open_range_is_bounded_aloud() {
    let spec = "read N in 1..\ngrid N by N\nmoves right, down\n";
    let run = generated(spec, &["--size", "max"]);
    assert_eq!(run.answer(), "100");
    assert!(run.stderr.contains("`N`") && run.stderr.contains("1..100"), "{}", run.stderr);
    let object = json(&generated(spec, &["--size", "max", "--json", "--seed", "3"]));
    assert_eq!((&object["input"], &object["seed"]), (&"100\n".into(), &"3".into()));
}

#[test]
fn an_impossible_assume_is_reported() {
    let run = generated("read N in 1..9\nassume N > 9\ngrid N by N\nmoves right\n", &[]);
    assert!(run.status == Some(1) && run.stderr.contains("ways::no_input_found"), "{run:?}");
}

/// A limit for a program that ends, which even a loaded machine does not reach.
fn ample_time() -> String {
    format!("--time-limit={}s", HANG.as_secs())
}

/// Runs `stress` on `spec` with `ways run` of `solution` as the program.
fn stress(spec: &str, solution: &str, options: &[&str]) -> Run {
    let folder = Folder::new().with("spec.ways", spec).with("solution.ways", solution);
    folder.ways(&[&["stress", "spec.ways", "--seed", "1"], options, &["--", WAYS, "run", "solution.ways"]].concat())
}

/// Baekjoon 1890. Its argument is what it does at a 0 that it reaches: go on, or wrongly abandon the row.
const JUMPS: &str = r#"
fn main() {
    let abandons = std::env::args().nth(1).unwrap() == "abandon";
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let n = numbers[0];
    let mut ways = vec![vec![0_u64; n + 9]; n + 9];
    ways[0][0] = 1;
    for row in 0..n {
        for col in 0..n {
            match (ways[row][col], numbers[1 + row * n + col]) {
                (1.., 0) if abandons => break,
                (_, 0) => {}
                (count, jump) => {
                    ways[row + jump][col] += count;
                    ways[row][col + jump] += count;
                }
            }
        }
    }
    println!("{}", ways[n - 1][n - 1]);
}"#;

#[test]
fn stress_tells_a_wrong_solution_from_a_right_one() {
    let folder = Folder::new().with("jumps.rs", JUMPS);
    let program = folder.path(&format!("jumps{}", std::env::consts::EXE_SUFFIX));
    assert!(Command::new("rustc").arg(folder.path("jumps.rs")).arg("-o").arg(&program).status().unwrap().success());
    let stress = |seed, runs, manner| {
        folder.ways(&[
            "stress",
            "@boj-1890",
            "--json",
            &ample_time(),
            "--seed",
            seed,
            "--runs",
            runs,
            "--",
            program.to_str().unwrap(),
            manner,
        ])
    };
    for seed in ["1", "2", "3"] {
        let run = stress(seed, "500", "abandon");
        let failure = &json(&run)["failure"];
        let input = failure["input"].as_str().unwrap();
        assert!(run.status == Some(1) && failure["kind"] == "wrong", "{run:?}");
        assert_eq!(folder.ways_with_stdin(&["run", "@boj-1890"], input).stdout, failure["expected"]);
        assert!(input.lines().count() <= 6 && input.matches('0').count() >= 8, "{input}");
    }
    let run = stress("1", "100", "go-on");
    assert!(run.status == Some(0) && json(&run)["failure"].is_null() && json(&run)["compared"].as_u64() > Some(90));
}

#[test]
fn stress_shrinks_lists_and_cases() {
    let spec =
        "read T in 1..9\nrepeat T\nread N in 1..9, K in 0..9\ngrid N by N\nread walls: K cells\nmoves right, down\n";
    let solution = format!("{spec}block [c for c in walls if c[1] < 3]\n");
    let run = stress(&format!("{spec}block walls\n"), &solution, &[&ample_time()]);
    assert!(run.stdout.starts_with("1\n3 1\n3 ") && run.stdout.lines().count() == 3, "{run:?}");
    assert!(run.status == Some(1) && run.stderr.contains("ways::difference"));
}

#[test]
fn a_crash_and_a_hang_are_failures() {
    let spec = "read N in 1..9\ngrid N by N\nmoves right, down\n";
    let crash = json(&stress(spec, &spec.replace("1..9", "1..3"), &["--json", &ample_time()]));
    assert_eq!((&crash["failure"]["kind"], &crash["failure"]["input"]), (&"crash".into(), &"4\n".into()));
    let endless = "read N\nrepeat 1e18\ngrid 1 by 1\nmoves right\nassume sum([k % 3 for k in case..case + 1e6]) > 0\n";
    let hang = json(&stress(spec, endless, &["--json", "--time-limit", "100ms"]));
    assert_eq!(hang["failure"]["kind"], "timeout");
    let missing = Folder::new().with("spec.ways", spec).ways(&["stress", "spec.ways", "--", "./nothing"]);
    assert_eq!(missing.status, Some(2));
}
