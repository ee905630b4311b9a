//! Judging as judges do: `test --cases`, `--tolerance`, and how `stress` treats a program.

use std::time::Duration;

use ways::{Ending, Execution, Options, Session, Spec};

use crate::support::Folder;

const SQUARE: &str = "read N in 1..30\ngrid N by N\nmoves right, down\n";

#[test]
fn an_answer_is_taken_before_an_output_and_from_a_folder_of_its_own() {
    let files = [
        ("a/1.in", "2"),
        ("a/1.ans", "2"),
        ("a/1.out", "stale"),
        ("b/in/one.txt", "3"),
        ("b/out/one.txt", "6"),
        ("b/in/2.in", "4"),
        ("b/out/2.out", "20"),
        ("b/in/three", "1"),
        ("b/out/three", "1"),
        ("b/in/README.md", ""),
    ];
    let folder = files.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    let run = folder.with("spec.ways", SQUARE).ways(&["test", "spec.ways", "--cases", "."]);
    assert_eq!(run.answer(), "4 passed, 0 failed");
}

#[test]
fn a_tolerance_is_absolute_or_relative_and_never_for_two_integers() {
    for (printed, answer, passes) in [
        ("1 / 3", "0.333333", true),
        ("1 / 3", "0.33333", false),
        ("decimal(1 / 10^7, 9)", "0", true),
        ("decimal(10^9 / 3, 2)", "3.333334e8", true),
        ("decimal(10^9 / 3, 2)", "3.33334e8", false),
        ("10^9", "1000000001", false),
        ("1 / 3", "nan", false),
        ("1 / 3", "1/0", false),
        ("1 / 3, 1", "0.3333333", false),
    ] {
        let spec = format!("grid 1 by 1\nmoves right\nprint {printed}\n");
        let folder = Folder::new().with("spec.ways", spec).with("1.in", "").with("1.ans", answer);
        let run = folder.ways(&["test", "spec.ways", "--cases", ".", "--tolerance", "1e-6"]);
        assert_eq!(run.status, Some(i32::from(!passes)), "{printed} and {answer}: {run:?}");
    }
}

/// Stresses a program that says how it ends, what it prints and how many seconds it took, given `N` and the answer.
fn stress(options: &Options, mut program: impl FnMut(u64, f64) -> (Ending, String, u64) + Send) -> String {
    let spec = Spec::parse("spec.ways", "read N in 1..100000\ngrid 1 by 1\nmoves right\nprint N / 7\n").unwrap();
    let run = |input: &str, _, _| {
        let size: u64 = input.trim().parse().unwrap();
        let (ending, output, seconds) = program(size, size as f64 / 7.0);
        Ok(Execution { ending, output, errors: String::new(), time: Duration::from_secs(seconds) })
    };
    Session::new(&spec, options).unwrap().stress(1, 20, Duration::from_secs(9), run).unwrap().to_string()
}

#[test]
fn stress_takes_a_tolerance_and_ends_with_the_largest_input() {
    let tolerant = Options::new().tolerance(1e-6);
    assert!(stress(&tolerant, |_, answer| (Ending::Finished, format!("{answer:.7}"), 0)).starts_with("no difference"));
    assert_eq!(stress(&Options::new(), |_, answer| (Ending::Finished, format!("{answer:.7}"), 0)), "1\n");

    let ending = |size| if size > 1000 { Ending::OutOfTime } else { Ending::Finished };
    assert_eq!(stress(&tolerant, |size, answer| (ending(size), answer.to_string(), 0)), "100000\n");
}

#[test]
fn a_slow_program_is_shrunk_only_a_little() {
    let shrunk = |seconds| {
        let output = |size, answer: f64| if size > 1000 { String::new() } else { answer.to_string() };
        stress(&Options::new().tolerance(1e-6), |size, answer| (Ending::Finished, output(size, answer), seconds))
    };
    assert_eq!(shrunk(0), "1001\n");
    assert!(shrunk(5).trim().parse::<u64>().unwrap() > 10_000);
}

#[test]
fn help_has_colour_only_when_asked() {
    let has_colour = |arguments: &[&str]| {
        let output = Folder::new().command(arguments).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output();
        output.unwrap().stdout.contains(&0x1b)
    };
    assert!(has_colour(&["--help"]) && has_colour(&["--color", "always", "--help"]));
    assert!(!has_colour(&["--color", "never", "--help"]) && !has_colour(&["gen", "--help", "--color=never"]));
}

#[test]
fn a_sequence_ignores_a_setting_of_its_own_param() {
    assert_eq!(Folder::new().ways(&["seq", "@A000108", "n=0..2", "--set", "n=x", "--join"]).answer(), "1,1,2");
}

#[cfg(unix)]
mod processes {
    use std::io::Read;
    use std::process::{Command, Stdio};

    use super::SQUARE;
    use crate::support::{Folder, Run};

    const WAYS: &str = env!("CARGO_BIN_EXE_ways");

    /// Stresses a script whose children inherit a named pipe, and returns once the last of them has ended.
    fn stress(script: &str, time_limit: &str) -> Run {
        let folder = Folder::new().with("spec.ways", SQUARE);
        assert!(Command::new("mkfifo").arg(folder.path("alive")).status().unwrap().success());
        let script = format!("exec 3>alive; {script}");
        let arguments =
            ["stress", "spec.ways", "--runs=1", "--where=N == 1", time_limit, "--", "sh", "-c", &script, WAYS];
        let child = folder.command(&arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();

        let mut written = String::new();
        std::fs::File::open(folder.path("alive")).unwrap().read_to_string(&mut written).unwrap();
        assert_eq!(written, "", "a child outlived its program");
        child.wait_with_output().unwrap().into()
    }

    const CHILD: &str = "(sleep 60; echo alive >&3) &";

    #[test]
    fn a_child_that_holds_the_output_open_is_ended_and_fails_nothing() {
        let run = stress(&format!("{CHILD} \"$0\" run spec.ways"), "--time-limit=50s");
        assert_eq!(run.answer(), "no difference on 1 input");
    }

    #[test]
    fn children_end_with_a_program_that_is_out_of_time_or_interrupted() {
        assert!(stress(&format!("{CHILD} wait"), "--time-limit=3s").stderr.contains("still running"));
        assert_eq!(stress(&format!("{CHILD} kill -TERM $PPID; wait"), "--time-limit=50s").status, None);
    }

    #[test]
    fn the_end_of_standard_error_is_shown() {
        let run = stress("echo opening >&2; seq 5000 >&2; echo ZeroDivisionError >&2; exit 1", "--time-limit=50s");
        assert!(run.stderr.contains("ZeroDivisionError") && !run.stderr.contains("opening"), "{}", run.stderr);
    }
}
