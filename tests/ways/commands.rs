//! `run`, `check`, `test`, `seq`, `example` and `completions`, and what all commands share.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Folder, Run, files_below};

const SQUARE: &str = "param n = 3\ngrid n by n\nmoves right, down\n";
const CASES: &str = "repeat\nread n in 1..9\ngrid n by n\nmoves right, down\n";
const LONG_TABLE: &str = "grid x in 1..30000\nmoves right\nend anywhere\nprint count by x\n";

fn square(more: &str) -> Folder {
    Folder::new().with("a.ways", format!("{SQUARE}{more}"))
}

fn object(run: &Run) -> Value {
    assert_eq!(run.stderr, "");
    serde_json::from_str(&run.stdout).unwrap()
}

#[track_caller]
fn assert_fails(run: &Run, status: i32, says: &str) {
    assert!(run.status == Some(status) && run.stderr.contains(says), "{run:?}");
}

#[test]
fn a_spec_alone_is_run_with_options_on_either_side() {
    let folder = square("param m = 1\nprint count * m");
    assert_eq!(folder.ways(&["a.ways"]).answer(), "6");
    assert_eq!(folder.ways(&["--set", "n=4", "a.ways", "--set=m=10"]).answer(), "200");
    assert_eq!(folder.ways(&["--set", "n=4", "run", "a.ways", "--set", "m=10"]).answer(), "200");
}

#[test]
fn standard_input_holds_the_spec_or_the_input() {
    let folder = Folder::new().with("a.ways", CASES).with("in", "2 3");
    assert_eq!(folder.ways_with_stdin(&["a.ways"], "4").answer(), "20");
    assert_eq!(folder.ways_with_stdin(&["-", "in"], CASES).answer(), "2\n6");
    assert_fails(&folder.ways_with_stdin(&["-"], CASES), 2, "cannot both be standard input");
}

#[test]
fn wrong_usage_is_status_2_with_its_repair() {
    let folder = square("");
    for (arguments, says) in [
        (&["chek", "a.ways"][..], "check"),
        (&["run", "a.way"], "did you mean `a.ways`"),
        (&["run", "."], "it is a folder"),
        (&["run", "boj-1513"], "`@boj-1513`"),
        (&["run", "@boj-151"], "did you mean `boj-1513`"),
        (&["a.ways", "n=4"], "--set n=4"),
        (&["a.ways", "--set", "n"], "--set n=5"),
        (&["a.ways", "--set", "m=1"], "`m`"),
        (&["a.ways", "--engine", "grph"], "graph"),
        (&["a.ways", "--threads", "0"], "--threads"),
        (&["a.ways", "--timeout", "soon"], "10s"),
        (&["a.ways", "--max-memory", "2X"], "512M"),
        (&["a.ways", "--quite"], "--quiet"),
        (&["seq", "a.ways", "n=3..1"], "empty"),
        (&["seq", "a.ways", "0..3"], "n=0..30"),
    ] {
        assert_fails(&folder.ways(arguments), 2, says);
    }
}

#[test]
fn json_is_one_object_whatever_the_status() {
    let folder = Folder::new().with("a.ways", CASES).with("in", "2\n3\n길 x");
    let run = folder.ways(&["a.ways", "in", "--json"]);
    let (written, label) = (object(&run), &object(&run)["reports"][0]["labels"][0]);
    assert_eq!((run.status, &written["lines"]), (Some(1), &json!([["2"], ["6"]])));
    assert_eq!([&label["file"], &label["line"], &label["length"]], [&json!("in"), &json!(3), &json!(1)]);

    let written = object(&folder.ways(&["run", "--json", "--bogus"]));
    assert_eq!((&written["lines"], &written["reports"][0]["code"]), (&json!([]), &json!("ways::usage")));
}

#[test]
fn warnings_can_be_silenced_and_coloured() {
    let folder = square("let spare = 1");
    assert!(folder.ways(&["a.ways"]).stderr.starts_with("ways::unused"));
    assert!(folder.ways(&["a.ways", "--color", "always"]).stderr.starts_with('\u{1b}'));
    assert_eq!(folder.ways(&["a.ways", "--quiet"]).stderr, "");
}

#[test]
fn standard_error_holds_ten_reports_and_counts_the_rest() {
    let run = square(&"blok (1, 1)\n".repeat(25)).ways(&["a.ways"]);
    assert_eq!(run.stderr.matches("ways::syntax").count(), 10);
    assert!(run.stderr.ends_with("… and 15 more reports\n"), "{}", run.stderr);

    let run = square(&format!("{} = [{}]\n", "길".repeat(500), "\u{1b} ".repeat(500)).repeat(25)).ways(&["a.ways"]);
    assert!(run.stderr.len() < 8000 && run.stderr.contains("ways::syntax") && !run.stderr.contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let folder = square("").with("table.ways", LONG_TABLE);
    for arguments in [&["table.ways"][..], &["table.ways", "--json"], &["seq", "a.ways", "n=1.."], &["example"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::from(folder.command(arguments).stdout(writer).output().unwrap());
        assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""), "{arguments:?}");
    }
}

#[test]
fn the_timeout_holds_while_a_pipe_blocks() {
    let folder = Folder::new().with("reads.ways", CASES).with("table.ways", LONG_TABLE);
    for spec in ["reads.ways", "table.ways"] {
        let (silent, _writer) = std::io::pipe().unwrap();
        let (_reader, unread) = std::io::pipe().unwrap();
        let mut command = folder.command(&[spec, "--timeout", "300ms"]);
        let status = command.stdin(silent).stdout(unread).stderr(Stdio::null()).status().unwrap();
        assert_eq!(status.code(), Some(3), "{spec}");
    }
}

#[test]
fn check_goes_through_every_spec_and_input() {
    let folder = Folder::new().with("a.ways", CASES).with("bad.ways", "blok").with("good", "3").with("large", "10");
    let run = folder.ways(&["check", "a.ways", "--input", "good"]);
    assert_eq!((run.answer(), run.stderr.as_str()), ("", ""));

    let run = folder.ways(&["check", "bad.ways", "a.ways", "--input", "large", "good", "--json"]);
    let valid: Vec<_> = object(&run)["files"].as_array().unwrap().iter().map(|file| file["valid"] == true).collect();
    assert_eq!((run.status, valid), (Some(1), vec![false, true, false, true]));

    let run = folder.ways(&["check", "a.ways", "--input", "large", "--no-bounds"]);
    assert_fails(&run, 0, "ways::bounds");
}

#[test]
fn test_shows_expected_beside_given() {
    let folder = square("let spare = 1\nexample gives \"7\"\nexample with n = 2 gives \" 2 \"")
        .with("deep/b.toml", "grid = [2, 2]\nmoves = \"right, down\"\n[[examples]]\ngives = \"2\"");
    let run = folder.ways(&["test", "."]);
    assert_eq!(run.stdout, "FAILED ./a.ways:5: expected `7`, given `6`\n2 passed, 1 failed\n");
    assert_fails(&run, 1, "ways::failed_example");
    assert!(!run.stderr.contains("unused"));

    let written = object(&folder.ways(&["test", "a.ways", "--json"]));
    assert_eq!(
        [&written["passed"], &written["failed"], &written["examples"][0]["given"]],
        [&json!(1), &json!(1), &json!("6\n")]
    );
    assert_fails(&square("").ways(&["test", "a.ways"]), 1, "found no examples");
}

#[test]
fn test_takes_a_judges_cases() {
    let folder = Folder::new().with("a.ways", CASES).with("t/1.in", "2 3").with("t/1.out", "2\r\n6\r\n");
    let folder = folder.with("t/2.in", "4").with("t/2.ans", "20");
    assert_eq!(folder.ways(&["test", "a.ways", "--cases", "t"]).answer(), "2 passed, 0 failed");

    let run = folder.with("t/2.ans", "21").with("t/3.in", "1").ways(&["test", "a.ways", "--cases", "t"]);
    assert!(run.stdout.contains("t/2.in: expected `21`, given `20`") && run.stdout.ends_with("1 passed, 2 failed\n"));
    assert_fails(&run, 2, "no answer beside it");
}

#[test]
fn seq_gives_a_term_for_each_value() {
    let folder = square("let spare = 1").with("reads.ways", format!("{SQUARE}read k\nprint count * k, k"));
    let run = folder.ways(&["seq", "a.ways", "n=1..4"]);
    assert_eq!((run.answer(), run.stderr.matches("ways::unused").count()), ("1 1\n2 2\n3 6\n4 20", 1));
    assert_eq!(folder.ways(&["seq", "a.ways", "n=1..4", "--join"]).stdout, "1,2,6,20\n");
    assert_eq!(folder.ways_with_stdin(&["seq", "reads.ways", "n=2..3"], "10").answer(), "2 20 10\n3 60 10");
    assert_eq!(
        object(&folder.ways(&["seq", "a.ways", "n=3..3", "--json", "-q"])),
        json!({"name": "n", "value": "3", "lines": [["6"]]})
    );
}

#[test]
fn every_spec_of_the_repository_is_built_in() {
    let folder = Folder::new();
    let listed = object(&folder.ways(&["example", "--json"]));
    let mut names: Vec<_> = listed["examples"].as_array().unwrap().iter().map(|spec| spec["name"].as_str()).collect();
    names.sort();
    names.dedup();
    assert_eq!(names.len(), files_below("specs", &["ways", "toml"]).len());
    assert_eq!(folder.ways(&["example", "boj-1513.toml"]).stdout, include_str!("../../specs/judge/boj-1513.toml"));
    for name in ["@boj-1513", "@boj-1513.toml"] {
        assert_eq!(folder.ways_with_stdin(&["run", name], "3 3 2  2 2  3 2").answer(), "1 3 2");
    }
}

#[test]
fn every_command_has_an_example_a_completion_and_a_section() {
    let folder = Folder::new();
    let (help, script) = (folder.ways(&["--help"]).stdout, folder.ways(&["completions", "bash"]).stdout);
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        lines.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(commands.contains(&"run"), "{help}");
    for command in commands {
        let help = folder.ways(&[command, "--help"]).stdout;
        assert!(
            help.split_once("Example").is_some_and(|(_, rest)| rest.contains(&format!("ways {command}"))),
            "{command}"
        );
        assert!(script.contains(command), "{command}");
        assert!(include_str!("../../docs/commands.md").contains(&format!("\n## {command}\n")), "{command}");
    }
}
