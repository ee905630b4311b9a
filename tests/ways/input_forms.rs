//! Input as spreadsheets, LeetCode, NumPy, MATLAB and Python write it: each form gives the plain file's values, or a
//! report that names the cause.

use crate::support::{Folder, Run};

const WALK: &str = "moves right, down\nallow unused, no_paths\n";
const SHOW_LAYER: &str = "print rows, columns, [a[c] for c in where true]";

/// Runs a spec with these statements, which are parted by `|`. One that prints nothing shows the layer `a`.
fn run(statements: &str, input: &str) -> Run {
    let print = if statements.contains("print") { "" } else { SHOW_LAYER };
    let spec = format!("{}\n{WALK}{print}\n", statements.replace('|', "\n"));
    Folder::new().with("spec.ways", spec).with("input.txt", input).ways(&["run", "spec.ways", "input.txt"])
}

fn codes(run: &Run) -> Vec<&str> {
    run.stderr.lines().filter_map(|line| line.strip_prefix("ways::")).collect()
}

/// Each input must give the answer, and just these warnings.
#[track_caller]
fn gives(statements: &str, inputs: &[&str], answer: &str, warnings: &[&str]) {
    for input in inputs {
        let run = run(statements, input);
        let words = run.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
        let found = (run.status, words.as_str(), codes(&run));
        assert_eq!(found, (Some(0), answer, warnings.to_vec()), "{statements}\n{input}\n{}", run.stderr);
    }
}

/// Each input must fail with this code, in a report that has the text.
#[track_caller]
fn fails(statements: &str, inputs: &[&str], code: &str, text: &str) {
    for input in inputs {
        let run = run(statements, input);
        let is_named = run.status == Some(1) && codes(&run) == [code] && run.stderr.contains(text);
        assert!(is_named, "{statements}\n{input}\n{}{}", run.stdout, run.stderr);
    }
}

#[test]
fn a_table_of_integers_is_the_same_in_every_form() {
    let forms = [
        "\"1\",\"2\",\"3\"\n\"40\",\"-5\",\"6\"\n",
        "1.0,2.,3.00\n40.0,\u{2212}5,6\n",
        "1.000000000000000000e+00 2e+00 3E0\n4.0e+01 -5e0 600e-2\n",
        "1,2,3\n40,-5,6\n,,\n,,\n",
        ",,\n1,2,3\n\n,,\n40,-5,6\n",
        "\t1 2 3\n\t40 -5 6\n",
        "[1 2 3; 40 -5 6]",
        "A = [1, 2, 3;\n     40, -5, 6];\n",
        "A =\n\n     1     2     3\n    40    -5     6\n",
        "Input: grid = [[1,2,3],[40,-5,6]]",
        "grid =\n[[1,2,3],[40,-5,6]]",
        "{\n  \"grid\": [[\"1\", 2, 3], [40, -5, 6]]\n}",
        "int[][] grid = {{1, 2, 3}, {40, -5, 6}};",
        "array([[ 1.,  2.,  3.],\n       [40., -5.,  6.]], dtype=float32)",
        "[array([1, 2, 3]), array([40, -5,  6])]",
        "[1, 2, 3],\n[40, -5, 6],\n",
    ];
    let titled = [
        "Costs,,\n,,\n1,2,3\n40,-5,6\n",
        "sep=;\n1;2;3\n40;-5;6\n",
        "Table 1\nYear: 2024\n\n\"a\",\"b\",\"c\"\n1,2,3\n40,-5,6\n",
        "# x y z\n1 2 3\n40 -5 6\n",
    ];
    for spec in ["read a: layer", "grid 2 by 3|read a: layer"] {
        gives(spec, &forms, "2 3 1 2 3 40 -5 6", &[]);
        gives(spec, &titled, "2 3 1 2 3 40 -5 6", &["skipped_line"]);
    }
    for item in ["2 by 3 ints", "2 by 3 fractions", "2 lines"] {
        let spec = format!("grid 1 by 1|read t: {item}|print t[2], t[1]");
        gives(&spec, &forms, "40 -5 6 1 2 3", &[]);
        gives(&spec, &titled, "40 -5 6 1 2 3", &["skipped_line"]);
    }
}

#[test]
fn a_number_that_may_mean_another_is_refused() {
    fails("read a: layer", &["1.000 2\n"], "input_value", "thousands");
    fails("read a: layer", &["\"1,234\",2\n"], "input_value", "thousands");
    fails("read a: layer", &["1.23457E+11\n"], "input_value", "rounded");
    fails("read a: layer", &["1 2.5\n", "1 1/2\n"], "input_value", "`fraction`");
    fails("read a: layer", &["1 1e19\n"], "overflow", "64-bit");
    fails("read a: layer", &["NaN,2\n3,4\n"], "input_value", "missing");
    fails("read a: layer", &["x,2\n3,4\n"], "input_value", "label of a row");
    fails("grid 1 by 1|read a: layer", &["1\nthe end\n"], "leftover_input", "`the`");
    gives("read a: layer", &["1,(2)\n"], "1 2 1 2", &["punctuation"]);
    gives("read a: layer", &["1,0;2,0\n", "1 0; 2 0\n", "[1;0;2;0]"], "1 4 1 0 2 0", &["punctuation"]);
}

#[test]
fn named_values_are_taken_in_order() {
    let spec = "read m, n|grid m by n|read p: cell, walls: cells, k|print m, n, p, len(walls), k";
    let inputs = [
        "m = 3, n = 2, x = 1, y = 2, walls = [[1,1],[2,2]], k = 7",
        "Input: m=3, n=2, p=[1,2], w=[(1, 1), (2, 2)], k=\"7\"",
        "m =\n3\nn =\n2\np =\n[1,2]\nwalls =\n[[1,1],[2,2]]\nk =\n7\n",
        "{\"m\": 3, \"n\": 2, \"p\": [1, 2], \"walls\": [[1, 1], [2, 2]], \"k\": 7}",
    ];
    gives(spec, &inputs, "3 2 1 2 2 7", &[]);
    gives("grid 1 by 1|read k, a: k ints, n|print n", &["k = 0, a = [], n = 4"], "4", &[]);
    gives("repeat|read m, n|grid m by n|print count", &["m = 3, n = 7\nm = 3, n = 2\n"], "28 3", &[]);
    gives("read n, k|grid n by 1|print n", &["k = 3, j = 7"], "3", &["input_name"]);
    fails("grid 1 by 1|read a: 3 ints|print a", &["a = [1, 2], k = 3"], "input_value", "a name may stand only");
}

#[test]
fn an_empty_field_never_vanishes_silently() {
    let inputs =
        ["1,2,\n4,5,\n", ",1,2\n,4,5\n", "1;2;;\n4;5;;\n", "1\t\t2\n4\t\t5\n", "\t1\t2\n\t4\t5\n", "1\t2\t\n4\t5\t"];
    gives("read a: layer", &inputs, "2 2 1 2 4 5", &["empty_cell"]);
    gives("grid 1 by 1|read a: ints|print a", &inputs, "1 2 4 5", &["empty_cell"]);
    gives("read a: map", &["\t#\t.\n.\t\t#\n"], "2 2 # . . #", &["empty_cell"]);
    fails("read a: layer", &["1,2,\n4,5,6\n", "1\t\t3\n4\t5\t6\n"], "ragged_input", "an empty field");
    fails("grid 2 by 2|read a: layer", &["1,\n3,4\n", "1\t\n3\t\n"], "missing_input", "an empty field");
    fails("read a: map of \".#\"", &[".,,#\n.,.,.\n"], "empty_field", "nothing stands between");

    // A spreadsheet pads the lines that are shorter than its widest.
    gives("read n, m|grid n by m|read a: layer", &["1,4,,\n5,6,7,8\n"], "1 4 5 6 7 8", &[]);
    gives("read n, m|grid n by m|read a: map", &["1,4,,\n.,#,.,.\n"], "1 4 . # . .", &[]);
    gives("grid 1 by 1|read t: lines|print [len(r) for r in t]", &["1,,\n2,3,\n4,5,6\n"], "1 2 3", &[]);
}

#[test]
fn a_map_is_the_same_in_every_form() {
    let forms = [
        "grid = [[\"0\",\"0\",\"1\"],[\"1\",\"0\",\"0\"]]",
        "board =\n[\"001\",\"100\"]",
        "Input: grid = [[0,0,1],[1,0,0]]",
        "{\"grid\": [\"001\", \"100\"]}",
        "char[][] g = {{'0','0','1'},{'1','0','0'}};",
        "array([['0', '0', '1'],\n       ['1', '0', '0']], dtype='<U1')",
        "[[0 0 1]\n [1 0 0]]",
        "['0', '0', '1']\n['1', '0', '0']\n",
        "\"0\",\"0\",\"1\"\r\n\"1\",\"0\",\"0\"\r\n",
        "\"001\"\n\"100\"\n",
        "001\n\n100\n",
    ];
    let fields = ["0,0,1\n1,0,0\n", "0; 0; 1\n1; 0; 0\n;;\n", "[0, 0, 1]\n[1, 0, 0]\n"];
    for grid in ["", "grid 2 by 3|"] {
        for item in ["map", "map of \"01\"", "digits"] {
            let spec = format!("{grid}read a: {item}");
            gives(&spec, &forms, "2 3 0 0 1 1 0 0", &[]);
            if spec != "read a: map" {
                gives(&spec, &fields, "2 3 0 0 1 1 0 0", &[]);
                gives(&spec, &["sep=;\n0;0;1\n1;0;0\n"], "2 3 0 0 1 1 0 0", &["skipped_line"]);
            }
        }
    }
    gives("read a: map of \".#\"", &["My maze\n.#\n"], "1 2 . #", &["skipped_line"]);
    gives("read a: map", &["My maze\n\nS#\n..\n"], "2 2 S # . .", &["skipped_line"]);
    gives("read k|read a: map", &["1\n,[\".#\"]"], "1 2 . #", &[]);
    fails("read a: digits", &["1,2\n3,45\n"], "input_value", "one character");
    fails("grid 2 by 2|read a: map, k", &["[\".#\", \".\"], 5"], "layer_size", "3 characters");
}

#[test]
fn punctuation_that_may_be_a_cell_stays_one() {
    gives("read a: map", &[".,.\n#,.\n"], "2 3 . , . # , .", &["punctuation"]);
    gives("read a: map", &[".,.\n,.,\n"], "2 3 . , . , . ,", &[]);
    gives("read a: map", &["\".\"\n...\n"], "2 3 \" . \" . . .", &[]);
    gives("read a: map", &["a=[\n[]]\n"], "2 3 a = [ [ ] ]", &[]);
    gives("read a: map", &["[\"a\",\"b\"]"], "2 1 a b", &[]);
    gives("read a: map of \".,\"", &[".,.\n.,.\n"], "2 3 . , . . , .", &[]);
    gives("grid 2 by 3|read a: map", &[".,.\n#,.\n"], "2 3 . , . # , .", &[]);
    gives("read a: map", &["abc\n..#\n...\n"], "3 3 a b c . . # . . .", &[]);
    gives("read a: map", &["```\n..#\n```\n"], "3 3 ` ` ` . . # ` ` `", &["punctuation"]);
    gives(
        "read a: map|print columns",
        &["[..#,...]", "\"..\",\"#.\"", "('..#.',)", "“..#....”"],
        "9",
        &["punctuation"],
    );
    gives("read a: map", &["a\u{FFFD}\n"], "1 2 a \u{FFFD}", &["lost_character"]);
}

#[test]
fn a_word_loses_its_quotes_and_its_name() {
    let spec = "read a: map, w: word, k|print w, k";
    let inputs = [
        "[[\"C\",\"A\"]]\n\"CAT\"\n2",
        "board = [[\"C\",\"A\"]], word = \"CAT\", k = 2",
        "board =\n[[\"C\",\"A\"]]\nword =\n'CAT'\nk =\n2",
        "{\"board\": [\"CA\"], \"word\": \"C\\u0041T\", \"k\": 2}",
    ];
    gives(spec, &inputs, "C A T 2", &[]);

    let word = |item: &str| format!("grid 1 by 1|read w: {item}|print len(w)");
    gives(&word("word"), &["\"a\"b", "x=12", "[()]", "'abc"], "4", &[]);
    gives(&word("word"), &["\"\""], "0", &[]);
    gives(&word("word"), &["U,D,", "“UD”"], "4", &["punctuation"]);
    gives(&word("word of \"\\\"a\""), &["\"a\""], "3", &[]);
    gives(&word("word of \"UD\""), &["UDD,,\n", "s = UDD"], "3", &[]);
    gives(&word("words"), &["words = [\"ab\",\"c d\",\n\"e\"]", "ab = cd", "'a', 'b', 'c'"], "3", &[]);
}

#[test]
fn rows_of_another_shape_are_pointed_out() {
    for (item, input) in [("map", "1234\n5678\n"), ("digits", "123\n45678"), ("layer", "[[1,2,3,4],[5,6,7,8]]")] {
        gives(&format!("grid 4 by 2|read a: {item}"), &[input], "4 2 1 2 3 4 5 6 7 8", &["input_shape"]);
    }
    let run = run("grid 1 by 1|read t: 3 by 2 ints|print t[2]", "1 2 3\n4 5 6\n");
    assert!(run.answer() == "3 4" && run.stderr.contains("written as 2 by 3, but is read as 3 by 2"), "{run:?}");
    gives("grid 2 by 2|read a: layer", &["1 2 3 4", "1\n2\n3\n4\n", "[[1\n 2]\n [3 4]]"], "2 2 1 2 3 4", &[]);
}

#[test]
fn a_cell_is_not_silently_cut_from_two_rows() {
    let spec = "grid 3 by 3|read w: cells|print w";
    let plain = [
        "1 2 3 2 1 2",
        "1\n2\n3\n2\n1\n2\n",
        "[1, 2]\n[3, 2]\n[1, 2]\n",
        "{(1, 2), (3, 2), (1, 2)}",
        "[1 2; 3 2; 1 2]",
        "1 2\n[3, 2]\n1,2\n",
    ];
    gives(spec, &plain, "1 2 3 2 1 2", &[]);
    let doubtful = ["1 2 3\n2 1 2\n", "1,2,3\n2,1,2\n", "1,\n2,\n3,2\n1,2\n", "[1 2 3; 2 1 2]", "[[1,2,3,2],[1,2]]"];
    gives(spec, &doubtful, "1 2 3 2 1 2", &["input_shape"]);
    fails(spec, &["[[1,2,3],[2,1,2]]", "(1, 2, 3), (2, 1, 2)"], "input_value", "a cell has 2 integers");
    gives("grid 2 by 2|read a: 2 entries", &["1 1\n2 2\n2 1\n"], "2 2 2 0 0 1", &["input_shape"]);
    gives("grid 2 by 2|read e: edges|print len(e)", &["1 1\n1 2\n", "[[[1,1],[1,2]]]", "[[1,1,1,2]]"], "1", &[]);
}

#[test]
fn allow_silences_a_doubt_and_many_cases_raise_it_once() {
    gives("read a: layer|allow empty_cell", &["1,2,\n"], "1 2 1 2", &[]);
    gives("repeat|read a: layer|print columns", &["1,2,\n\n3,\n"], "2 1", &["empty_cell"]);
}

#[test]
fn lines_keep_their_lengths() {
    let spec = |item: &str| format!("grid 1 by 1|read t: {item}, k|print [len(r) for r in t], k");
    gives(&spec("lines"), &["\n1\r\n2 3\r\n \r\n9", "t = [[1],[2,3]], k = 9", "[1]\n[2, 3]\n\n9"], "1 2 9", &[]);
    gives(&spec("lines"), &["[[],[2,3],[]] 9"], "0 2 0 9", &[]);
    gives(&spec("2 lines"), &["1\n\n\n2 3\n9", "[[1],\n [2,\n 3]]\n9"], "1 2 9", &[]);
    fails(&spec("3 lines"), &["1\n2 3\n"], "missing_input", "needs 3 lines, and has only 2");
    fails(&spec("lines in 0..5"), &["1\n2 6\n\n9"], "out_of_range", "has 6");
}

#[test]
fn fractions_are_exact() {
    let spec = "grid 1 by 1|read a: fractions in -1 / 2..3|print a";
    gives(
        spec,
        &["3 0.25 -2/6 .5 1e-3 1.000", "[\"3\", 25e-2, -1/3, 0.50, 0.001, +1]"],
        "3 1/4 -1/3 1/2 1/1000 1",
        &[],
    );
    gives(spec, &["0,2 1,1"], "0 2 1 1", &["punctuation"]);
    fails(spec, &["-0.75"], "out_of_range", "has -3/4, which is outside -1/2..3");
    fails(spec, &["1/0"], "input_value", "denominator");
    fails(spec, &["25%"], "input_value", "percentage");
    fails(spec, &["1 1e999999999", "1 1.2.3", "1 1/-2"], "input_value", "expected a number");
}

#[test]
fn a_list_bounds_every_kind_of_item() {
    let row = ["1 5"; 40].join(" ");
    for item in ["layer", "ints", "lines", "1 by 161 ints", "fractions"] {
        let spec = format!("grid 1 by 161|read a: {item} in [5, 1]|print 0");
        gives(&spec, &[&format!("{row} 1 {row}")], "0", &[]);
        fails(&spec, &[&format!("{row} 3 {row}")], "out_of_range", "has 3, which is not in [1, 5]");
    }
    fails("grid 1 by 1|read n in []|print n", &["1"], "out_of_range", "is 1, which is not in []");
    gives("let r = 1..10^18|grid 1 by 1|read n in r|print n", &["7"], "7", &[]);
}

#[test]
fn spaces_are_cells_where_the_spec_says_so() {
    let show = "print rows, columns, where a == '#'";
    let sizing = format!("read a: map of \"#\" with spaces|{show}");
    gives(&sizing, &["\n  #\r\n \r\n#\r\n\r\n", "grid = [\"  #\", \"   \", \"#  \"]"], "3 3 1 3 3 1", &[]);
    gives(&format!("repeat|{sizing}"), &[" #\n\n  #\n#\n\n \n"], "1 2 1 2 2 3 1 3 2 1", &[]);
    gives("read a: map with spaces|print rows, columns", &["[\" =\", \"=.\"]"], "2 2", &[]);
    fails(&sizing, &["#\t#\n"], "input_value", "write spaces");

    let known = format!("read n|grid n by 2|read a: map with spaces|{show}");
    gives(&known, &["3 \n\n #  \n#"], "3 2 2 2 3 1", &[]);
    fails(&known, &["2\n  #\n#\n"], "layer_size", "too long");
    fails(&known, &["3\n#\n#\n"], "missing_input", "needs 3 lines, and has only 2");
    fails(&known, &["1 #\n"], "leftover_input", "next line");
    fails("read a: map", &["# #\n###\n"], "ragged_input", "`with spaces`");
}

#[test]
fn a_case_sum_runs_over_the_cases() {
    let spec = "repeat|read n|assume case_sum(n) <= 5|grid 1 by 1|print n";
    gives(spec, &["2 3"], "2 3", &[]);
    fails(spec, &["2 3 1"], "broken_assume", "it compares 6 with 5");
    fails(spec, &["-9223372036854775807 -2"], "overflow", "case 2");
    fails("read n|assume case_sum(n) <= 5|grid 1 by 1|print n", &["6"], "broken_assume", "it compares 6 with 5");
}

#[test]
fn a_map_that_is_written_as_something_else_gets_a_warning() {
    let size = "read a: map|print rows, columns";
    gives(size, &["0,0,-1\n0,-1,0\n", "1.0\t0.0\n0.0\t0.0\n"], "2 6", &["punctuation"]);
    gives(size, &["..#,,\n...,,\n"], "2 5", &["punctuation"]);
    gives("read a: map of \".#\"|print rows, columns", &["..#,,\n...,,\n"], "2 3", &[]);
    gives("read a: digits|print rows, columns", &["10 2\n3 40\n"], "2 3", &["punctuation"]);
    gives(size, &["grid = [\" /\",\"/ \"]"], "2 1", &["punctuation"]);
    gives(size, &["grid = [[0], [1]]"], "2 1", &[]);
    gives(size, &["Map\n...\n.#.\n...\n"], "4 3", &["punctuation"]);
}

#[test]
fn a_second_separator_may_end_a_row_or_part_thousands() {
    let thousands = ["1 000\t2 000\n", "1\u{a0}000\t2\u{202f}000\n", "1\u{a0}000 2\u{a0}000\n"];
    gives("read a: layer", &thousands, "1 4 1 0 2 0", &["punctuation"]);
    gives("read a: layer", &["1\u{a0}20\t3 4\n"], "1 4 1 20 3 4", &[]);

    let cells = "grid 6 by 6|read w: cells|print len(w)";
    gives(cells, &["1,2,3;4,5,6", "1 2 3, 4 5 6"], "3", &["input_shape"]);
    gives(cells, &["1,2;3,4;5,6", "1 2, 3 4, 5 6", "1,2 3,4 5,6"], "3", &[]);
    gives("grid 4 by 2|read a: layer|print a[(2, 1)]", &["1,2,3,4;5,6,7,8"], "3", &["input_shape"]);
    gives("grid 2 by 4|read a: layer|print a[(2, 1)]", &["1,2,3,4;5,6,7,8"], "5", &[]);
}

#[test]
fn titles_with_numbers_and_quoted_empty_rows_are_passed() {
    let titles = ["3x3 grid", "2024 costs", "=== Costs ===", "--- Costs ---", "Costs, 2024"];
    let inputs = titles.map(|title| format!("{title}\n1 2\n3 4\n"));
    gives("read a: layer", &inputs.each_ref().map(String::as_str), "2 2 1 2 3 4", &["skipped_line"]);
    gives("read a: layer", &["\"1\",\"2\"\n\"3\",\"4\"\n\"\",\"\"\n"], "2 2 1 2 3 4", &[]);
    gives("grid 1 by 1|read a: 1 ints, w: word|print a, len(w)", &["5 hello"], "5 5", &[]);
}

#[test]
fn long_rows_of_integers_keep_every_value() {
    for (largest, gap) in [(200, " "), (999, ","), (70_000, "\t"), (i64::MAX / 500, " ")] {
        let values: Vec<i64> = (0..400_i64).map(|at| (at * 7919 % 41 - at % 3 * 9) * (largest / 40)).collect();
        let row = |row: &[i64]| row.iter().map(i64::to_string).collect::<Vec<_>>().join(gap);
        let input = values.chunks(200).map(row).collect::<Vec<_>>().join("\r\n");
        let words = values.iter().map(i64::to_string).collect::<Vec<_>>().join(" ");
        gives("read a: layer", &[&input], &format!("2 200 {words}"), &[]);
        for item in ["ints", "400 ints", "2 by 200 ints", "lines"] {
            gives(&format!("grid 1 by 1|read a: {item}|print a"), &[&input], &words, &[]);
        }
        gives("grid 1 by 1|read a: 150 ints, b: ints|print a, b", &[&input], &words, &[]);
    }
    let row = ["15"; 60].join(" ");
    for item in ["layer", "ints"] {
        let spec = format!("grid 1 by 121|read a: {item} in 10..20|print 0");
        fails(&spec, &[&format!("{row} 21 {row}")], "out_of_range", "has 21");
        fails(&spec, &[&format!("{row} 1x {row}")], "input_value", "1x");
    }
}

#[test]
fn a_narrow_table_is_a_list_of_lists() {
    let print =
        "t[2], t[3][1], len(t), len(t[1]), index(t, [3, 4]), t == [[1, 2], [3, 4], [5, 6]], [sum(r) for r in t]";
    gives(
        &format!("grid 1 by 1|read t: 3 by 2 ints|print {print}"),
        &["1 2\n3 4\n5 6"],
        "3 4 5 3 2 2 true 3 7 11",
        &[],
    );
    let walk = "read t: 3 by 2 ints|grid 3 by 2|minimize path_sum(t[row][col])|print best";
    gives(walk, &["1 2\n3 4\n5 6"], "13", &[]);
    fails("read t: 2 by 2 ints|grid 2 by 3|minimize path_sum(t[row][col])|print best", &["1 2\n3 4"], "index", "3");
}

#[test]
fn a_hole_or_a_note_among_numbers_is_not_passed_in_silence() {
    let list = "grid 1 by 1|read a: ints|print a";
    gives(list, &["1 \"\" 3", "1\n\"\"\n3\n"], "1 3", &["empty_cell"]);
    fails(list, &["1,2,3 end", "1,2,3 first row\n4,5,6", "5,abc\n6,7"], "input_value", "expected an integer");
    gives(list, &["Prices for 1,000,000\n1 2"], "1 2", &["skipped_line"]);
}
