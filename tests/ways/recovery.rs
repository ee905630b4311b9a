//! After a mistake the rest of a spec is still checked, and the mistake causes no further reports.

use ways::Spec;

#[track_caller]
fn assert_reports(name: &str, text: &str, expected: &[&str]) {
    for line_end in ["\n", "\r\n", "\r"] {
        let error = Spec::parse(name, &text.replace('\n', line_end)).unwrap_err();
        assert_eq!(error.reports().iter().map(|report| report.message()).collect::<Vec<_>>(), expected, "{text}");
    }
}

const STRAY: &str = "this `)` closes nothing";
const UNKNOWN: &str = "unknown name `wall`";
const NOT_TOML: &str = "this is not valid TOML";

#[test]
fn mistakes_of_both_kinds_come_in_the_order_of_the_file() {
    assert_reports(
        "spec.ways",
        "grid 3 by 3\nblock wall\nmoves right, down)\nkeep 1\nend (3, 3\nprint count",
        &[UNKNOWN, STRAY, "`keep` needs a condition, but this is an integer", "this `(` is never closed"],
    );
}

#[test]
fn a_name_that_a_broken_statement_declares_is_not_unknown() {
    let uses =
        "grid 3 by 3\nmoves right set a = 1\nkeep a[here] > a(1) + len(a)\nblock wall\nexample with a = 1 gives \"1\"";
    for broken in ["param a = 1)", "let a = 1)", "track a = 0)", "read N, a: N ints)", "map a \"...\")"] {
        assert_reports("spec.ways", &format!("{broken}\n{uses}"), &[STRAY, UNKNOWN]);
    }
    assert_reports("spec.ways", &format!("const a = 1\n{uses}"), &["there is no statement `const`", UNKNOWN]);
}

#[test]
fn a_name_that_a_broken_statement_only_uses_stays_unknown() {
    assert_reports("spec.ways", "grid 3 by 3\nmoves right\nlet a = wall)\nblock wall", &[STRAY, UNKNOWN]);
}

#[test]
fn a_broken_statement_is_not_missing() {
    for text in [
        "grid u in 0..3)\nmoves 1, 2\nkeep u > 0",
        "read m: map)\nmoves right\nkeep row > 1",
        "param n = 2\ngrid 3 by 3\nmoves n * right)",
        "grid x in ..\nmoves 1\nstart 0)\nend 3",
        "grid x in 0..\nmoves 1\nend 3)",
        "grid 3 by 3\nmoves right\nminimize steps)\nprint best",
        "repeat 2)\nread N\nuntil N == 0\ngrid N by N\nmoves right\nprint case",
    ] {
        assert_reports("spec.ways", &format!("{text}\nblock wall"), &[STRAY, UNKNOWN]);
    }
    assert_reports("spec.ways", "grid 3 by 3\nkeep row > 1)", &["this spec has no `moves`", STRAY]);
}

#[test]
fn a_statement_that_has_lost_its_second_line_is_not_judged() {
    let text = "grid 3 by 3\nmoves right\nlet below = row\n  > col\nkeep below\nblock wall";
    assert_reports("spec.ways", text, &["a statement cannot begin with `>`", UNKNOWN]);
    assert_reports(
        "spec.ways",
        "grid 3 by 3\nblock wall\n)\nmoves right",
        &[UNKNOWN, "a statement cannot begin with `)`"],
    );
}

#[test]
fn what_an_unclosed_quote_swallows_is_not_missing() {
    let text = "block wall\nkeep row < n\nprint \"\"\"\nparam n = 3\ngrid n by n\nmoves right";
    assert_reports("spec.ways", text, &[UNKNOWN, "this `\"\"\"` is never closed"]);
}

#[test]
fn toml_is_checked_around_a_broken_string() {
    let text = "blocked = \"wall\"\ngrid = \"n by n)\"\nmoves = \"k * right\"\n[let]\nk = \"2)\"";
    assert_reports("spec.toml", text, &[UNKNOWN, STRAY, STRAY]);
}

#[test]
fn toml_is_checked_around_an_invalid_line() {
    for invalid in [
        "moves = [right]\n[params]\nn = 3",
        "moves = [\"right\",\n[params]\nn = 3",
        "moves = \"right\"\n[params\nn = 3",
        "moves = \"right\"\n[params]\nn = 1 + 2",
        "moves = \"right\"\n[params]\nn = 3\n[[examples]]\ngives = one",
    ] {
        assert_reports("spec.toml", &format!("blocked = \"wall\"\ngrid = \"n by n\"\n{invalid}"), &[UNKNOWN, NOT_TOML]);
    }
}

#[test]
fn thousands_of_unclosed_brackets_are_each_reported() {
    let text = format!("grid 3 by 3\nmoves right\n{}block wall", "block (1, 2\n".repeat(5_000));
    let mut expected = vec!["this `(` is never closed"; 5_000];
    expected.push(UNKNOWN);
    assert_reports("spec.ways", &text, &expected);
}
