//! `ways gen` for a setter: answers that differ, `--where`, `--count`, and the largest inputs of several cases.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use ways::{Host, Options, Session, Size, Spec};

use crate::support::{Folder, HANG};

/// The fewest steps through a maze, which noise nearly always leaves open or shuts at once.
const MAZE: &str = "read H in 1..30, W in 1..30\ngrid H by W\nread from: cell, to: cell, square: map of \".#\"\n\
                    start from\nend to\nblock where square == '#'\nmoves orthogonal\nminimize steps\n\
                    print if exists then best else -1\n";

fn session(text: &str, options: Options) -> Session {
    Session::new(&Spec::parse("spec.ways", text).unwrap(), &options.timeout(HANG)).unwrap()
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map_while(|word| word.parse().ok()).collect()
}

#[test]
fn no_answer_prevails_and_both_extremes_appear() {
    let session = session(MAZE, Options::new());
    let lone = (0..24).map(|seed| session.generate(Size::Small, seed).unwrap().to_string()).collect();
    let set = session.generate_tests(Some(Size::Small), 0, 24).unwrap().into_iter().map(|test| test.input).collect();

    for inputs in [lone, set] as [Vec<String>; 2] {
        let mut answers = BTreeMap::<i64, usize>::new();
        for input in &inputs {
            *answers.entry(numbers(&session.answer(input.as_str().into()).unwrap().to_string())[0]).or_default() += 1;
        }
        assert!(answers.values().all(|times| *times <= 12), "{answers:?}");
        assert!(answers.contains_key(&-1) && answers.keys().any(|steps| *steps >= 8), "{answers:?}");
    }
}

#[test]
fn a_condition_holds_of_the_results_and_the_values_read() {
    let folder = Folder::new().with("maze.ways", MAZE);
    let generate =
        |condition, size| folder.ways(&["gen", "maze.ways", "--seed", "1", "--where", condition, "--size", size]);

    // Only a detour takes more steps than the sides have cells.
    let detour = generate("W == 5 and best > H + W", "small").stdout;
    let (sides, best) = (numbers(&detour), numbers(folder.ways_with_stdin(&["maze.ways"], &detour).answer())[0]);
    assert!(sides[1] == 5 && best > sides[0] + 5, "{detour}");

    let shut = generate("H <= 7 and not exists", "max").stdout;
    assert_eq!((&numbers(&shut)[..2], folder.ways_with_stdin(&["maze.ways"], &shut).answer()), (&[7, 30][..], "-1"));

    for (condition, status, code) in
        [("H > 30", 1, "no_input_found"), ("best +", 2, "syntax"), ("best", 2, "type"), ("bets > 1", 2, "unknown_name")]
    {
        let run = generate(condition, "small");
        assert!(run.status == Some(status) && run.stderr.contains(&format!("ways::{code}")), "{run:?}");
    }
}

#[test]
fn a_set_rises_from_the_least_case_to_the_largest() {
    let folder = Folder::new().with("maze.ways", MAZE);
    let write = |out| {
        folder.ways(&["gen", "maze.ways", "--count", "12", "--out", out, "--seed", "5"]).answer();
        (1..=12).map(|number| fs::read_to_string(folder.path(&format!("{out}/{number:02}.in"))).unwrap()).collect()
    };
    let inputs: Vec<String> = write("one");
    assert_eq!(inputs, write("two"));

    let sides: Vec<_> = inputs.iter().map(|input| (numbers(input)[0], numbers(input)[1])).collect();
    assert!(sides[0] == (1, 1) && sides.contains(&(1, 30)) && sides[11] == (30, 30), "{sides:?}");
    assert_eq!(folder.ways(&["test", "maze.ways", "--cases", "one"]).answer(), "12 passed, 0 failed");
}

#[test]
fn a_set_has_no_input_twice() {
    let session = session("read N in 1..5\ngrid N by N\nmoves right, down\n", Options::new());
    let tests = session.generate_tests(None, 0, 20).unwrap();
    let mut inputs: Vec<_> = tests.iter().map(|test| test.input.as_str()).collect();
    inputs.sort_unstable();
    assert_eq!(inputs.concat(), "1\n2\n3\n4\n5\n");
}

#[test]
fn the_largest_input_fills_a_case_sum_and_leaves_room_for_every_case() {
    for (most_cells, cases, first) in [(1000, 50, [40, 23]), (30, 30, [1, 1])] {
        let text = format!(
            "read t in 1..50\nrepeat t\nread n in 1..40, m in 1..40\nassume case_sum(n * m) <= {most_cells}\n\
             grid n by m\nmoves right, down\n"
        );
        let input = numbers(&session(&text, Options::new()).generate(Size::Max, 0).unwrap().to_string());
        let cells: i64 = input[1..].chunks(2).map(|sides| sides[0] * sides[1]).sum();
        assert_eq!((input[0], &input[1..3], cells), (cases, &first[..], most_cells));
    }
}

#[test]
fn cases_that_cannot_all_be_large_turn_small() {
    let text = "read t in 1..200\nrepeat t\nread n in 1..800\ngrid n by n\nread a: map of \".#\"\nmoves right\nblock where a == '#'\n";
    let input = session(text, Options::new()).generate(Size::Max, 0).unwrap().to_string();
    let sizes: Vec<i64> = input.lines().filter_map(|line| line.parse().ok()).collect();
    assert!(sizes.len() == 201 && sizes[1..6] == [800; 5] && sizes[6..].iter().all(|n| *n <= 3), "{sizes:?}");
}

/// A machine on which this many seconds pass between any two looks at the clock.
struct Slow(u64, AtomicU64);

impl Host for Slow {
    fn now(&self) -> Option<Duration> {
        Some(Duration::from_secs(self.1.fetch_add(self.0, Relaxed)))
    }
}

#[test]
fn neither_speed_nor_threads_nor_a_timeout_change_what_a_seed_gives() {
    let spec = Spec::parse("maze.ways", MAZE).unwrap();
    let draw = |options: Options, size| {
        Session::new(&spec, &options).and_then(|session| session.generate(size, 3)).map(|input| input.to_string())
    };
    let slow = || Options::new().host(Arc::new(Slow(1, AtomicU64::new(0))));

    for size in [Size::Small, Size::Max] {
        let input = draw(Options::new().threads(1), size).unwrap();
        assert_eq!(draw(slow().threads(8), size).unwrap(), input);
        for seconds in [10, 30, 100, 300] {
            match draw(slow().timeout(Duration::from_secs(seconds)), size) {
                Ok(other) => assert_eq!(other, input),
                Err(error) => assert_eq!(error.reports()[0].code(), "ways::timeout"),
            }
        }
    }
}
