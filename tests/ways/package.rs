//! `ways package`. The packages of `tests/packages/` are also verified by the judges' own tool.

use std::fs;
use std::time::Duration;

use serde_json::Value;
use ways::{Ending, Execution, Options, Session, Spec, Submission};

use crate::support::Folder;

const SQUARE: &str = "# Squares\nparam most = 40\nread N in 1..most, M in 1..N - 1 + 10^5 // 10^5\n\
                      assume N * M <= 10^6\ngrid N by M\nmoves right, down\nmod 1_000_007\n\
                      example \"3, 2\" gives \"3\"\nexample \"50 1\" with most = 50 gives \"1\"\n";

fn package(folder: &Folder, options: &[&str]) -> Value {
    let run = folder.ways(&[&["package", "spec.ways", "--out", "out", "--json"], options].concat());
    serde_json::from_str(run.answer()).unwrap()
}

fn text(folder: &Folder, path: &str) -> String {
    fs::read_to_string(folder.path(&format!("out/{path}"))).unwrap()
}

#[test]
fn a_package_has_the_examples_the_bounds_and_tests_that_pass() {
    let folder = Folder::new().with("spec.ways", SQUARE);
    package(&folder, &["--count=4", "--set=most=9", "--tolerance=0.001"]);

    assert_eq!([text(&folder, "data/sample/1.in"), text(&folder, "data/sample/1.ans")], ["3 2\n", "3\n"]);
    assert_eq!(folder.ways(&["test", "spec.ways", "--cases", "out/data"]).answer(), "5 passed, 0 failed");
    assert!(text(&folder, "problem.yaml").ends_with("float_tolerance 1e-3\n"));
    let statement = text(&folder, "problem_statement/problem.en.tex");
    for part in [r"\problemname{Squares}", r"$1 \le N \le 9$", r"$N \cdot M \le 10^{6}$", r"modulo $1\,000\,007$"] {
        assert!(statement.contains(part), "{part} is not in {statement}");
    }
}

#[test]
fn text_from_the_spec_stays_text() {
    let title = r#"a: "b" \input{c} 100% #1 $x_2$ & ~^"#;
    let spec = format!(
        "# {title}\u{85}\nparam wall = '#'\nread k in [-1, 1], a_b: map of \"%#\\\\\"\nmoves right\nblock where a_b == wall\n"
    );
    let folder = Folder::new().with("spec.ways", spec);
    package(&folder, &["--count=1", "--set", r"wall='\''"]);

    assert!(text(&folder, "problem.yaml").contains(r#"name: "a: \"b\" \\input{c} 100% #1 $x_2$ & ~^""#));
    let statement = text(&folder, "problem_statement/problem.en.tex");
    for part in [
        r#"{a: "b" \textbackslash{}input\{c\} 100\% \#1 \$x\_2\$ \& \textasciitilde{}\textasciicircum{}}"#,
        r"\textit{a\_b}",
        r"$k \in \{-1, 1\}$",
        r"\texttt{\%}, \texttt{\#} or \texttt{\textbackslash{}}",
    ] {
        assert!(statement.contains(part), "{part} is not in {statement}");
    }

    #[cfg(unix)]
    for (input, status) in [("1\n%#\n", 42), ("1\n% #\n", 43), ("", 43)] {
        fs::write(folder.path("input"), input).unwrap();
        let mut validator = std::process::Command::new(folder.path("out/input_validators/ways/run"));
        validator.env("WAYS", env!("CARGO_BIN_EXE_ways")).stdin(fs::File::open(folder.path("input")).unwrap());
        assert_eq!(validator.output().unwrap().status.code(), Some(status), "{input:?}");
    }
}

#[test]
fn what_the_setter_has_edited_is_kept() {
    let folder = Folder::new().with("spec.ways", SQUARE).with("out/problem.yaml", "name: Mine\n");
    package(&folder, &["--count=7"]);
    assert_eq!(package(&folder, &["--count=7"])["written"], Value::Array(Vec::new()));

    let answer = text(&folder, "data/secret/02.ans");
    let edits = ["problem_statement/problem.en.tex", "data/secret/02.in", "data/secret/06.ans", "data/secret/mine.in"];
    let folder = edits.iter().fold(folder, |folder, path| folder.with(&format!("out/{path}"), "edited"));
    let folder = folder.with("spec.ways", SQUARE.replace("1_000_007", "1_000_007\nprint count + 0"));
    let second = package(&folder, &["--count=5", "--seed=1"]);

    assert!(edits.iter().all(|path| text(&folder, path) == "edited"));
    assert_eq!(second["kept"].as_array().unwrap().len(), 4, "{second}");
    assert_eq!([text(&folder, "problem.yaml"), text(&folder, "data/secret/02.ans")], ["name: Mine\n", &answer]);
    assert!(folder.path("out/data/secret/06.in").exists() && !folder.path("out/data/secret/07.in").exists());
    assert!(text(&folder, "input_validators/ways/spec.ways").contains("count + 0"));
}

#[test]
fn each_program_is_filed_under_its_verdict_with_a_test_that_shows_it() {
    let spec = Spec::parse("spec.ways", "read N in 1..99\ngrid 1 by 1\nmoves right\nprint N\n").unwrap();
    let submission = |name: &str, is_accepted, fails_on: &'static str, ending: Ending| {
        let run = Box::new(move |input: &str, _, _| {
            let (ending, output) = if input == fails_on { (ending.clone(), "") } else { (Ending::Finished, input) };
            Ok(Execution { ending, output: output.into(), errors: String::new(), time: Duration::ZERO })
        });
        Submission { file_name: name.into(), source: Vec::new(), is_accepted, run }
    };
    let mut submissions = [
        submission("right.c", true, "", Ending::Finished),
        submission("not right.c", true, "5\n", Ending::Finished),
        submission("rare.c", false, "5\n", Ending::Finished),
        submission("slow.c", false, "99\n", Ending::OutOfTime),
        submission("crash.c", false, "1\n", Ending::Crashed("signal: 11".into())),
        submission("lucky.c", false, "", Ending::Finished),
    ];
    let session = Session::new(&spec, &Options::new()).unwrap();
    let package = session.package(0, 2, Duration::from_secs(1), &[], &mut submissions).unwrap();

    let verdicts: Vec<_> = package.verdicts.iter().map(|(path, test)| (path.as_str(), test.as_deref())).collect();
    let added = Some("data/secret/3-fails-rare-c.in");
    assert_eq!(
        verdicts,
        [
            ("submissions/wrong_answer/rare.c", added),
            ("submissions/time_limit_exceeded/slow.c", Some("data/secret/2.in")),
            ("submissions/run_time_error/crash.c", Some("data/secret/1.in")),
            ("submissions/wrong_answer/lucky.c", None),
            ("submissions/accepted/right.c", None),
            ("submissions/accepted/not_right.c", added),
        ]
    );
    assert!(package.failure.unwrap().reports()[0].message().contains("not right.c"));
    assert!(session.warnings().iter().any(|it| it.code() == "ways::wrong_passes" && it.message().contains("lucky.c")));
}

#[cfg(unix)]
#[test]
fn programs_meet_the_tests_that_stay_in_the_package() {
    let spec = "read N in 1..99\ngrid 1 by 1\nmoves right\nprint N\n";
    let script = |bad| format!("#!/bin/sh\nread n; [ $n = {bad} ] || echo $n\n");
    let folder = Folder::new().with("spec.ways", spec).with("five", script(5)).with("rare", script(77));
    for name in ["five", "rare"] {
        fs::set_permissions(folder.path(name), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }

    package(&folder, &["--count=2", "--wrong=five", "--time-limit=1m"]);
    let folder = folder.with("out/data/secret/hand.in", "77\n").with("out/data/secret/1.in", "8\n");
    let second = package(&folder, &["--count=2", "--wrong=rare", "--time-limit=1m"]);
    assert_eq!(second["submissions"][0]["fails"], "data/secret/hand.in");
    let answers = ["hand", "1", "3-fails-five"].map(|name| text(&folder, &format!("data/secret/{name}.ans")));
    assert_eq!(answers, ["77\n", "8\n", "5\n"]);
}

#[test]
fn a_condition_is_a_promise_and_a_tolerance_gives_decimals() {
    let spec = "read N in 1..9\ngrid 1 by 1\nmoves right\nprint N / 4\nexample \"9\" gives \"9/4\"\n";
    let folder = Folder::new().with("spec.ways", spec).with("nine.in", "9\n");
    package(&folder, &["--count=2", "--where=N < 4", "--tolerance=1e-6"]);

    assert!(text(&folder, "data/secret/2.ans") == "0.75\n" && !folder.path("out/data/sample").exists());
    assert!(text(&folder, "problem_statement/problem.en.tex").contains(r"guaranteed that \texttt{N \textless{} 4}"));
    assert!(text(&folder, "input_validators/ways/run").contains("--where='N < 4'"));
    assert_eq!(folder.ways(&["check", "spec.ways", "--strict", "--where=N < 4", "--input", "nine.in"]).status, Some(1));
}
