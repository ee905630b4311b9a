//! A cell is blocked or freed by an edit of the spec, and a picture for a web page names its cells.

use ways::{Error, Options, Session, Spec};

const WAYS: &str = "grid 3 by 3\nmoves right, down";
const TOML: &str = "grid = [3, 3]\nmoves = [\"right\", \"down\"]";
const LINE: &str = "grid = \"x in -5..5\"\nmoves = [\"1\", \"2\"]";

fn session(text: &str) -> Session {
    let name = if text.contains("moves =") { "a.toml" } else { "a.ways" };
    Session::new(&Spec::parse(name, text).unwrap(), &Options::new()).unwrap()
}

fn toggled(text: &str, cell: &str) -> Result<String, Error> {
    session(text).toggle_block("".into(), 1, cell)
}

/// Each row is the end of a spec, a cell, and that end after the edit.
fn assert_edits(top: &str, rows: &[(&str, &str, &str)]) {
    for (before, cell, after) in rows {
        assert_eq!(toggled(&format!("{top}{before}"), cell).unwrap(), format!("{top}{after}"), "{cell} in {before:?}");
    }
}

#[test]
fn blocking_and_freeing_again_gives_the_same_text() {
    let both_ways = |top: &str, rows: &[(&str, &str, &str)]| {
        assert_edits(top, rows);
        assert_edits(top, &Vec::from_iter(rows.iter().map(|&(open, cell, blocked)| (blocked, cell, open))));
    };
    both_ways(
        WAYS,
        &[
            ("", "(2, 2)", "\nblock (2, 2)"),
            ("  # 길 🙂\n\nprint count\n", "(2,2)", "  # 길 🙂\nblock (2, 2)\n\nprint count\n"),
            ("\nblock (1, 2)  # a wall", "(3, 1)", "\nblock (1, 2), (3, 1)  # a wall"),
            ("\nblock ((1, 2))", "(3, 1)", "\nblock ((1, 2)), (3, 1)"),
            ("\nblock where row > col\n", "(1, 3)", "\nblock where row > col\nblock (1, 3)\n"),
        ],
    );
    both_ways("grid 3 by 3\r\nmoves right, down", &[("\r\n", "(2, 2)", "\r\nblock (2, 2)\r\n")]);
    both_ways("grid x in -5..5\nmoves 1, 2", &[("\nblock 3", "-2", "\nblock 3, -2")]);
    both_ways(
        TOML,
        &[
            ("\nblocked = [[1, 3]] # a", "(2, 2)", "\nblocked = [[1, 3], [2, 2]] # a"),
            ("\nblocked = [\n  [1, 3], # a\n]", "(2, 2)", "\nblocked = [\n  [1, 3], [2, 2], # a\n]"),
            ("\nblocked = 'where row > col'", "(2, 2)", "\nblocked = 'where row > col, (2, 2)'"),
            ("\nblocked = \"\"\"(1, 3)\n\"\"\"", "(2, 2)", "\nblocked = \"\"\"(1, 3), (2, 2)\n\"\"\""),
            ("\nblocked = [\"(1, 3)\"]", "(2, 2)", "\nblocked = [[2, 2], \"(1, 3)\"]"),
        ],
    );
    both_ways(
        "grid = [3, 3]",
        &[("\nmoves = 'right'\n[let]\n", "(1, 2)", "\nblocked = [[1, 2]]\nmoves = 'right'\n[let]\n")],
    );
    both_ways(LINE, &[("\nblocked = [3]", "-2", "\nblocked = [3, -2]")]);
}

#[test]
fn a_cell_is_freed_wherever_it_is_listed() {
    assert_edits(
        WAYS,
        &[
            ("\nblock (2, 2), (1, 3), (2,2), [(2, 2), (3, 1)]", "(2, 2)", "\nblock (1, 3), [(3, 1)]"),
            ("\nblock (2, 2)\nblock [(2, 2)]  # kept\n", "(2, 2)", "\n# kept\n"),
            ("\nblock (1, 3), # kept\n  (2, 2)", "(2, 2)", "\nblock (1, 3) # kept\n  "),
        ],
    );
    assert_edits("", &[("block (1, 2)\nblock (1, 2)\ngrid 2 by 2\nmoves king", "(1, 2)", "\ngrid 2 by 2\nmoves king")]);
    assert_edits(
        TOML,
        &[("\nblocked = [\"(2, 2)\", [1, 3]]", "(2, 2)", "\nblocked = [[1, 3]]"), ("\nblocked = [2, 2]", "(2, 2)", "")],
    );
}

#[test]
fn a_toml_value_that_is_no_list_of_cells_becomes_one() {
    assert_edits(
        TOML,
        &[
            ("\nblocked = [1, 3]", "(2, 2)", "\nblocked = [[1, 3], [2, 2]]"),
            ("\nblocked = []", "(2, 2)", "\nblocked = [[2, 2]]"),
        ],
    );
    assert_edits(LINE, &[("\nblocked = 3", "1", "\nblocked = [3, [1]]")]);
}

#[test]
fn a_map_is_redrawn_but_keeps_its_other_marks() {
    let town = |rows: &str, more: &str| {
        format!(
            "grid x in 0..2, y in 0..1\nmap town \"\"\"\n{rows}\n\"\"\"\nmoves right, up\nblock where town == '#'{more}"
        )
    };
    assert_eq!(toggled(&town("집 . .\n. . #", ""), "(1, 1)").unwrap(), town("집 # .\n. . #", ""));
    assert_eq!(toggled(&town("집 . .\n. . #", ""), "(2, 0)").unwrap(), town("집 . .\n. . .", ""));
    assert_eq!(toggled(&town("집..\n..#", ""), "(0, 1)").unwrap(), town("집..\n..#", "\nblock (0, 1)"));

    let toml = "# A map.\nmoves = 'king'\nblocked = \"where m == '#'\"\n[maps]\nm = ";
    assert_edits(toml, &[("['..', '#.']", "(1, 2)", "['.#', '#.']"), ("'''\n..\n#.'''", "(2, 1)", "'''\n..\n..'''")]);
}

#[test]
fn a_cell_that_a_rule_or_the_input_blocks_is_refused_with_that_rule() {
    for (rules, input, quoted) in [
        ("block (2, 2)\nblock where row == 2 and col == 2", "", "where row == 2"),
        ("block box((2, 1), (2, 2))", "", "box"),
        ("read walls: cells\nblock walls", "2 2", "walls"),
    ] {
        let error = session(&format!("{WAYS}\n{rules}")).toggle_block(input.into(), 1, "(2, 2)").unwrap_err();
        let report = &error.reports()[0];
        assert!(report.message().starts_with("(2, 2) is blocked by a rule or by the input"), "{error}");
        assert!(report.places().any(|place| place.quoted().contains(quoted)), "{error}");
    }
}

#[test]
fn a_wrong_cell_or_a_harmful_edit_is_an_error() {
    assert!(toggled(WAYS, "(4, 1)").unwrap_err().to_string().contains("outside the grid"));
    assert!(toggled(WAYS, "(1, 1) (1, 2)").unwrap_err().to_string().contains("expected one cell"));
    let commented = format!("{WAYS}\nblock (2, 2), # first\n  (1, 3)");
    assert!(toggled(&commented, "(2, 2)").unwrap_err().to_string().contains("would leave a mistake"));
}

#[test]
fn an_interactive_picture_has_a_button_for_each_cell() {
    let picture = session(&format!("{WAYS}\nblock (1, 2)")).show("".into(), 1, None).unwrap();
    let svg = picture.to_interactive_svg();
    assert_eq!((picture.cells(), svg.matches("role=\"button\"").count()), (9, 9));
    assert!(svg.contains(r#"aria-pressed="true" data-cell="(1, 2)" data-place="0 0 1""#), "{svg}");
    assert!(svg.contains("<title>(3, 3), end, count 3</title>") && svg.contains("<desc>Each number"), "{svg}");
    assert!(!picture.to_svg().contains("data-"));
}

#[test]
fn params_are_listed_as_they_are_written() {
    let spec =
        Spec::parse("a.ways", "param n = 1 + 2  # the side\nparam 벽 = (2, 2)\ngrid n by n\nmoves king\nblock 벽")
            .unwrap();
    assert_eq!(Vec::from_iter(spec.param_defaults()), [("n", "1 + 2"), ("벽", "(2, 2)")]);
}
