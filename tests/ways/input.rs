//! Inputs as people save them, and the reports on those that do not fit.

use crate::support::{Folder, Run};

const LAYER: &str = "read a: layer\nmoves right, down\nmaximize path_sum(a)\nprint rows, columns, best\n";
const SIZED: &str = "read N, M\ngrid N by M\nread a: layer in 0..9\nmoves right, down\nmaximize path_sum(a)\n";
const MAP: &str = "read board: map of \".#\"\nmoves right, down\nblock where board == '#'\n";
const BOARD: &str = "read N\ngrid N by N\nread board: map of \".#\"\nmoves right, down\nblock where board == '#'\n";
const WALLS: &str = "read N in 1..100, K\ngrid N by N\nread walls: K distinct cells\nmoves right, down\nblock walls\n";
const LIST: &str = "grid 3 by 3\nread walls: cells\nmoves right, down\nblock walls\n";
const CASES: &str = "read T\nrepeat T\nread N in 1..9, K\nassume K <= N\ngrid N by N\nmoves right, down\n";
const UNTIL: &str = "repeat\nread N in 1..9\nuntil N == 0\ngrid N by N\nmoves right, down\n";

fn run(spec: &str, input: impl AsRef<[u8]>, options: &[&str]) -> Run {
    let folder = Folder::new().with("spec.ways", spec).with("input.txt", input);
    folder.ways(&[&["run", "spec.ways", "input.txt"], options].concat())
}

/// The same text as editors and systems save it.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let wide = |unit: fn(u16) -> [u8; 2]| format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect();
    let texts = [
        format!("\u{FEFF}{text}"),
        format!("\n \n{text}\n\n"),
        text.trim_end().into(),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \n "),
        text.replace(' ', "\t"),
        text.replace(' ', "\u{A0}"),
        text.replace(' ', "\u{3000}"),
    ];
    texts.into_iter().map(String::into_bytes).chain([wide(u16::to_le_bytes), wide(u16::to_be_bytes)]).collect()
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let cases = [(LAYER, "1 2 3\n40 5 6\n", "2 3 52"), (MAP, ". . #\n. . .\n", "2"), (WALLS, "3 1\n2 2\n", "2")];
    for (spec, input, answer) in cases {
        for bytes in savings(input) {
            assert_eq!(run(spec, &bytes, &[]).answer(), answer, "{bytes:?}");
        }
    }
}

#[test]
fn tables_read_as_programs_print_them() {
    for input in [
        "1,2,3\n40,5,6\n",
        "1;2;3;\n40;5;6;\n",
        "[[1,2,3],[40,5,6]]",
        "[\n  [\n    1,\n    2,\n    3\n  ],\n\n  [\n    40,\n    5,\n    6\n  ]\n]\n",
        "[[ 1  2  3]\n [40  5  6]]\n",
        "[[ 1  2\n   3]\n [40  5\n   6]]\n",
        "((1, 2, 3), (+40, 5, 6))",
        "[1, 2, 3]\n[40, 5, 6]\n",
    ] {
        assert_eq!(run(LAYER, input, &[]).answer(), "2 3 52", "{input}");
    }
    for input in
        ["[\n  \"..#\",\n  \"...\"\n]", "['..#', '...']", "[['.' '.' '#']\n ['.' '.' '.']]", r#"["..\u0023","..."]"#]
    {
        assert_eq!(run(MAP, input, &[]).answer(), "2", "{input}");
    }
    assert_eq!(run(BOARD, "2, [\".#\", \"..\"]", &[]).answer(), "1");
}

#[test]
fn mistakes_in_the_input() {
    let mut reports = String::new();
    for (spec, input) in [
        (LAYER, "a,b\n"),
        (LAYER, "1,2\n3,,4\n"),
        (LAYER, "1,2\n,4\n"),
        (LAYER, "1 2\n5.5 4\n"),
        (LAYER, "[[np.int64(1), np.int64(2)]]"),
        (LAYER, "[[1 2 ... 9]]"),
        (LAYER, "1 \u{2013}2\n"),
        (LAYER, "2 2\n1 2 3\n"),
        (LAYER, "1 2\n3 1,000\n"),
        (LAYER, "[[1,2],[3,4]"),
        (LAYER, "[[]]"),
        (LAYER, "[[1,2]]\n[[3,4]]\n"),
        (LAYER, "01101001100101101001011\n"),
        (LAYER, ""),
        (SIZED, "2 3\n123\n456\n"),
        (SIZED, "2 3\n1 2\n4 5 6\n"),
        (SIZED, "0 3\n"),
        (MAP, "..,#\n..,.\n"),
        (MAP, "[[\"..\", \"#\"]]"),
        (BOARD, "3\n...\n....\n...\n"),
        (BOARD, "2\n[\"...\", \"..\"]"),
        (WALLS, "101 0"),
        (WALLS, "3 -1"),
        (WALLS, "3 2\n1 2\n"),
        (WALLS, "3 2\n1 2\n1 2\n"),
        (WALLS, "3 1\n0 2\n"),
        (LIST, "2 2\n3\n"),
        (CASES, "2\n3 1\n2 5\n"),
        (CASES, "1\n3 1\n2 1\n"),
        (UNTIL, "2\n10\n0\n"),
    ] {
        let run = run(spec, input, &[]);
        assert_eq!(run.status, Some(1), "{input}");
        reports += &format!("=== {input:?}\n{}{}\n", run.stdout, run.stderr);
    }
    insta::assert_snapshot!(reports);
}

#[test]
fn other_encodings_are_refused() {
    for input in [&b"1 2\n3 \xB1\xE6\n"[..], b"1\0 \x002\0", b"\xFF\xFE1\0 "] {
        let run = run(LAYER, input, &[]);
        assert!(run.status == Some(1) && run.stderr.contains("ways::encoding"), "{run:?}");
    }
}

#[test]
fn without_bounds_each_place_warns_once() {
    let run = run(CASES, "3\n10 11\n11 12\n2 1\n", &["--no-bounds"]);
    assert_eq!(run.answer(), "48620\n184756\n2");
    assert_eq!(run.stderr.matches("ways::bounds").count(), 2, "{}", run.stderr);
}

#[test]
fn what_the_header_gives_serves_every_case() {
    let spec = "grid 3 by 3\nread walls: 1 cells\nrepeat\nread extra: cell\nmoves right, down\nblock walls\n\
                block where here == extra\nprint count, blocked((1, 2))\n";
    assert_eq!(run(spec, "2 2  1 2  2 2  3 3", &[]).answer(), "1 true\n2 false\n0 false");
}

#[test]
fn a_where_stays_a_test_wherever_it_stands() {
    for blocked in [
        "block [where x == 2]",
        "block [9] + (where x == 2) + (20..1e18)",
        "block [where x == k * j for k in 1..2, j in k..2 if k < j]",
        "block if true then (where x == 2) else []",
        "let wall = where x == 2\nkeep x not in wall",
    ] {
        let spec = format!("grid x in 0..\nend 5\nmoves 1, 2\n{blocked}\n");
        assert_eq!(run(&spec, "", &[]).answer(), "2", "{blocked}");
    }
}

#[test]
fn check_warns_of_what_needs_no_input() {
    let spec = "read K\ngrid x in -2..2\nread m: map of \".#\"\nmoves 1, right\navoid left\nblock 7, where m == '*'\n\
                stop K\n";
    let run = Folder::new().with("spec.ways", spec).ways(&["check", "spec.ways"]);
    assert_eq!(run.status, Some(0));
    insta::assert_snapshot!(run.stderr);
}

#[test]
fn a_cell_reached_through_a_name_may_be_outside() {
    let run = run(
        "param n = 9\nlet far = (9, 9)\ngrid 2 by 2\nmoves right, down\nblock far, (n, 1), box((3, 3), (4, 4))",
        "",
        &[],
    );
    assert_eq!((run.answer(), run.stderr.as_str()), ("2", ""));
}

#[test]
fn digits_are_suggested_where_each_row_is_one_number() {
    let run = run("grid 2 by 2\nread a: layer\nmoves right weight a\n", "01\n10\n", &[]);
    assert!(run.status == Some(1) && run.stderr.contains("`a: digits`"), "{run:?}");
}

#[test]
fn closing_values_need_not_make_a_puzzle() {
    let sized = "repeat\nread N, K\ngrid N by N\nread walls: K cells\nuntil N == 0\nmoves right, down\nblock walls\n";
    assert_eq!(run(sized, "3 1 2 2  0 0", &[]).answer(), "2");
    let cell = "grid 3 by 3\nrepeat\nread wall: cell\nuntil wall == (0, 0)\nmoves right, down\nblock wall\n";
    assert_eq!(run(cell, "2 2  0 0", &[]).answer(), "2");
    let run = run(cell, "2 2  0 1", &["--no-bounds"]);
    assert!(run.status == Some(1) && run.stderr.contains("ways::outside_grid"), "{run:?}");
}
