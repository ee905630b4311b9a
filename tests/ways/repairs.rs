//! The repairs that reports offer.

use std::fs;

use serde_json::json;
use ways::{Analysis, Options, Report, Session};

use crate::support::{edited, repository};

/// What `ways check` reports.
fn reports(name: &str, text: &str) -> Vec<Report> {
    let analysis = Analysis::new(name, text, &Options::new());
    let Some(spec) = analysis.spec() else { return analysis.reports().to_vec() };
    let session = Session::new(spec, &Options::new()).unwrap();
    let errors = session.check().err().map(|error| error.reports().to_vec());
    errors.unwrap_or_default().into_iter().chain(session.warnings()).collect()
}

#[test]
fn each_repair_of_a_common_mistake_removes_its_report() {
    let (mut applied, mut faults) = (0, Vec::new());
    for file in ["cases", "problems", "values"] {
        let cases = fs::read_to_string(repository(&format!("tests/mistakes/{file}.toml"))).unwrap();
        for case in cases.parse::<toml::Table>().unwrap()["case"].as_array().unwrap() {
            let name = format!("spec.{}", case.get("format").map_or("ways", |format| format.as_str().unwrap()));
            let text = case["spec"].as_str().unwrap();
            let before = reports(&name, text);
            for report in &before {
                let names_one =
                    report.is_warning() || report.help().is_some_and(|help| help.starts_with("did you mean"));
                if names_one && report.repairs().is_empty() {
                    faults.push(format!("{} has no repair: {report:?}", case["name"]));
                }
                let alike = |all: &[Report]| all.iter().filter(|other| other.message() == report.message()).count();
                for repair in report.repairs() {
                    let repaired = edited(text, repair.edits());
                    if alike(&reports(&name, &repaired)) >= alike(&before) {
                        faults.push(format!("{}: {} leaves {report}\n{repaired}", case["name"], repair.title()));
                    }
                    applied += 1;
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(applied >= 80, "{applied}");
}

/// A line with a mistake, and the same after its first repair.
const LINES: &[(&str, &str)] = &[
    ("blok (2, 2)", "block (2, 2)"),
    ("no revisit", "no revisits"),
    ("k = 2", "let k = 2"),
    ("let int k = 2", "let k = 2"),
    ("let my k = 2", "let my_k = 2"),
    ("let k := 2", "let k = 2"),
    ("let k 2", "let k = 2"),
    ("keep row>1&&col>1", "keep row>1 and col>1"),
    ("keep !(row > 1)", "keep not (row > 1)"),
    ("keep row = 1", "keep row == 1"),
    ("keep row < = 1", "keep row <= 1"),
    ("keep row is not 1", "keep row != 1"),
    ("keep row is in [1]", "keep row in [1]"),
    ("keep row ≤ 2", "keep row <= 2"),
    ("keep row < 10¹⁸", "keep row < 10^18"),
    ("keep row < 2col", "keep row < 2 * col"),
    ("keep row < 2(col)", "keep row < 2 * (col)"),
    ("keep row < 0x10", "keep row < 16"),
    ("keep row < .5", "keep row < 0.5"),
    ("keep row > 1, col > 1", "keep row > 1 and col > 1"),
    ("keep (row > 1", "keep (row > 1)"),
    ("keep row > 1)", "keep row > 1"),
    ("keep row > 1;", "keep row > 1"),
    ("keep Row > 1", "keep row > 1"),
    ("keep sqrt(row) > 1", "keep isqrt(row) > 1"),
    ("keep abs row > 1", "keep abs(row) > 1"),
    ("keep row[1, 2] > 1", "keep row[(1, 2)] > 1"),
    ("keep sum(k for k in 1..row) > 1", "keep sum([k for k in 1..row]) > 1"),
    ("let k = 1 if row > 1 else 2", "let k = if row > 1 then 1 else 2"),
    ("moves right if row > 1 else down", "moves if row > 1 then right else down"),
    ("moves east", "moves right"),
    ("moves up left", "moves up, left"),
    ("moves up and left and stay", "moves up, left, stay"),
    ("moves up, if row > 1", "moves up if row > 1"),
    ("moves up when row > 1", "moves up if row > 1"),
    ("block (1, 2) (2, 2)", "block (1, 2), (2, 2)"),
    ("block if row == 2", "block where row == 2"),
    ("start at (1, 1)", "start (1, 1)"),
    ("end: (3, 3)", "end (3, 3)"),
    ("may visit (2, 2)  # why", "may visit (2, 2) in order  # why"),
    ("length <= 5", "length ..5"),
    ("mod 1,000,007", "mod 1_000_007"),
    ("read a: 2 cels", "read a: 2 cells"),
    ("read a 2 cells", "read a: 2 cells"),
    ("read k: int", "read k"),
    ("print “길”", "print \"길\""),
    ("print f\"{count}\"", "print \"{count}\""),
    ("print \"ways", "print \"ways\""),
    ("// a note", "# a note"),
    ("example gives 6", "example gives \"6\""),
    ("allow ways::unused", "allow unused"),
    ("require row > 1", "keep row > 1"),
    ("forbid row == 2", "block where row == 2"),
    ("block 2, 2", "block (2, 2)"),
    ("keep '.' != ‘#’", "keep '.' != '#'"),
    ("keep '.' != \"#\"", "keep '.' != '#'"),
];

#[test]
fn the_first_repair_gives_what_was_meant() {
    let spec = |line: &str| format!("grid 3 by 3\r\nmoves right, down\r\n{line}\r\n");
    let mut faults = Vec::new();
    for &(wrong, right) in LINES {
        let report = reports("a.ways", &spec(wrong)).remove(0);
        let repaired = report.repairs().first().map(|repair| edited(&spec(wrong), repair.edits()));
        if repaired != Some(spec(right)) || Analysis::new("a.ways", &spec(right), &Options::new()).spec().is_none() {
            faults.push(format!("{wrong} becomes {repaired:?}: {report}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_warning_can_be_allowed_in_either_form() {
    let rest = "grid = [3, 3]\nmoves = ['right', 'right']\n";
    let cases = [
        ("a.ways", "\u{FEFF}# Title\r\n\r\ngrid 3 by 3\r\nmoves up, up".into(), "\r\n\r\nallow same_move\r\ngrid"),
        ("a.toml", format!("# Title\n{rest}"), "# Title\nallow = \"same_move\"\ngrid"),
        ("a.toml", format!("{rest}allow = 'power'"), "allow = 'same_move, power'"),
        ("a.toml", format!("{rest}allow = []"), "allow = [\"same_move\", ]"),
    ];
    for (name, text, expected) in cases {
        let repaired = edited(&text, reports(name, &text)[0].repairs().last().unwrap().edits());
        assert!(repaired.contains(expected) && reports(name, &repaired).is_empty(), "{repaired}");
    }
}

#[test]
fn a_line_of_toml_is_repaired_and_no_string_is_broken() {
    let spec = |line: &str| format!("grid = [3, 3]\nmoves = 'right'\n{line}\n");
    let repaired = |line| reports("a.toml", &spec(line))[0].repairs().first().map(|it| edited(&spec(line), it.edits()));
    assert_eq!(repaired("modulus = 10^9 + 7"), Some(spec("modulus = \"10^9 + 7\"")));
    assert_eq!(repaired("bloked = [[1, 2]]"), Some(spec("blocked = [[1, 2]]")));
    assert_eq!(repaired("keep = 'row>1&&col>1'"), Some(spec("keep = 'row>1 and col>1'")));
    assert_eq!(repaired("print = \"'ab'\""), None);
}

#[test]
fn a_repair_serialises_and_a_setting_has_none() {
    let report = reports("a.ways", "grid 3 by 3\nmoves dwn").remove(0);
    let edits = json!([{"start": 18, "end": 21, "text": "down"}]);
    assert_eq!(json!(report.repairs()), json!([{"title": "Replace `dwn` with `down`", "edits": edits}]));

    let spec = ways::Spec::parse("a.ways", "param side = 3\ngrid side by side\nmoves down").unwrap();
    let error = Session::new(&spec, &Options::new().set("sid", "4")).unwrap_err();
    assert_eq!((error.reports()[0].help(), error.reports()[0].repairs()), (Some("did you mean `side`?"), &[][..]));
}
