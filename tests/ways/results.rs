//! `first`, `distinct`, `through`, `covered`, `infinite`, lists in the objective, and the clauses of `print`.

use std::collections::{BTreeMap, BTreeSet};

use crate::enumeration;
use crate::paths::{SPECS, lines, paths};
use crate::support::{Folder, Run};

type Cell = Vec<i64>;
type Path = Vec<Cell>;

/// `through` asks the engines about its first cells, unless the graph of states is forced.
const OPTIONS: [&[&str]; 2] = [&[], &["--engine", "graph"]];

fn run(spec: &str, options: &[&str]) -> Run {
    Folder::new().with("a.ways", spec).ways(&[&["a.ways", "--quiet"], options].concat())
}

#[track_caller]
fn answer(spec: &str) -> String {
    run(spec, &[]).answer().into()
}

#[track_caller]
fn assert_fails(spec: &str, code: &str) {
    let run = run(spec, &[]);
    assert!(run.status == Some(1) && run.stderr.contains(code), "{spec}\n{run:?}");
}

fn words<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> String {
    cells.into_iter().flatten().map(i64::to_string).collect::<Vec<_>>().join(" ")
}

fn written(cell: &Cell) -> String {
    format!("({})", cell.iter().map(i64::to_string).collect::<Vec<_>>().join(", "))
}

/// The specs of `ways paths` in which every path weighs 1.
fn unweighted() -> impl Iterator<Item = &'static str> {
    SPECS.into_iter().filter(|spec| !spec.contains("weight") && !spec.contains("mod "))
}

/// Items that ask every result about these cells, and what they print for a set of paths.
fn items(cells: &BTreeSet<&Cell>) -> String {
    let cells: Vec<_> = cells.iter().copied().map(written).collect();
    let first_axis = if cells[0].contains(',') { "here[1]" } else { "here" };
    format!(
        "path, first(steps), covered, [through(c) for c in [{}]], infinite, distinct(path_list(here)), \
         distinct(path_list({first_axis} if steps % 2 == 1)), distinct(reverse(path_list({first_axis}))), distinct(here)",
        cells.join(", ")
    )
}

fn expected(paths: &[&Path], cells: &BTreeSet<&Cell>) -> String {
    let distinct = |value: &dyn Fn(&Path) -> Vec<i64>| paths.iter().map(|it| value(it)).collect::<BTreeSet<_>>().len();
    let through = cells.iter().map(|cell| paths.iter().filter(|path| path.contains(cell)).count().to_string());
    format!(
        "{} {} {} {} false {} {} {} {}",
        words(paths[0]),
        paths[0].len() - 1,
        words(paths.iter().copied().flatten().collect::<BTreeSet<_>>()),
        through.collect::<Vec<_>>().join(" "),
        distinct(&|path| path.concat()),
        distinct(&|path| path.iter().skip(1).step_by(2).map(|cell| cell[0]).collect()),
        distinct(&|path| path.iter().map(|cell| cell[0]).collect()),
        distinct(&|path| path[path.len() - 1].clone()),
    )
}

#[test]
fn every_result_is_that_of_plain_enumeration() {
    for spec in unweighted() {
        let all = enumeration::paths(spec);
        let cells = all.iter().flatten().collect();
        let (spec, expected) =
            (format!("{spec}\nprint {}", items(&cells)), expected(&all.iter().collect::<Vec<_>>(), &cells));
        for options in OPTIONS {
            assert_eq!(run(&spec, options).answer(), expected, "{spec} {options:?}");
        }
    }
}

#[test]
fn every_result_of_a_group_is_that_of_plain_enumeration() {
    for spec in unweighted().filter(|spec| !spec.contains("imize")) {
        let all = enumeration::paths(spec);
        let (cells, mut groups) = (all.iter().flatten().collect(), BTreeMap::<_, Vec<_>>::new());
        all.iter().for_each(|path| groups.entry((path.len() - 1) % 3).or_default().push(path));

        let spec = format!("{spec}\nprint {} by steps % 3", items(&cells));
        let expected: Vec<_> = groups.iter().map(|(key, paths)| format!("{key} {}", expected(paths, &cells))).collect();
        assert_eq!(lines(&run(&spec, &[])), expected, "{spec}");
    }
}

#[test]
fn the_engines_and_the_graph_count_the_same_paths_through_a_cell() {
    let spec = "grid 4 by 5\nblock (2, 3)\nmoves right weight row\nmoves down\nmod 101\n\
                print [through(c) for c in box((0, 1), (4, 5))]";
    assert_eq!(run(spec, &["--engine", "sweep"]).answer(), run(spec, &["--engine", "graph"]).answer());
}

#[test]
fn a_grid_too_large_for_a_graph_has_results() {
    let spec = "grid 10^4 by 10^4\nmoves right, down\nmod 10^9 + 7\n\
                print through((2, 2)) - 2 * binomial(19996, 9998), first(turns), len(path), infinite";
    assert_eq!(answer(spec), "0 1 19999 false");
}

#[test]
fn the_best_list_is_that_of_plain_enumeration() {
    for (turn, spec) in unweighted().filter(|spec| !spec.contains("imize")).enumerate() {
        let all = enumeration::paths(spec);
        let (cells, at) = (all.iter().flatten().collect(), if all[0][0].len() > 1 { "[1]" } else { "" });
        let of_cells = |path: &Path| path.iter().map(|cell| cell[0].rem_euclid(2)).collect::<Vec<_>>();
        let of_moves = |path: &Path| path[1..].iter().map(|cell| -cell[0]).filter(|at| *at != -2).collect::<Vec<_>>();
        type Rank<'a> = &'a dyn Fn(&Path) -> [Vec<i64>; 3];
        let objectives: [(String, Rank<'_>); 3] = [
            (format!("path_list(here{at} % 2)"), &|path| [of_cells(path), vec![], vec![]]),
            (format!("(steps % 2, move_list(-next{at} if next{at} != 2))"), &|path| {
                [vec![(path.len() as i64 - 1) % 2], of_moves(path), vec![]]
            }),
            (format!("(move_list(-next{at} if next{at} != 2), steps, path_list(here{at} % 2))"), &|path| {
                [of_moves(path), vec![path.len() as i64 - 1], of_cells(path)]
            }),
        ];

        for ((objective, rank), word) in objectives.iter().zip(["minimize", "maximize"].into_iter().cycle().skip(turn))
        {
            let ranks = all.iter().map(rank);
            let best = if word == "minimize" { ranks.min() } else { ranks.max() }.unwrap();
            let winners: Vec<_> = all.iter().filter(|path| rank(path) == best).collect();

            let spec = format!("{spec}\n{word} {objective}\nprint best, count, {}", items(&cells));
            let expected = format!("{} {} {}", words(&best), winners.len(), expected(&winners, &cells));
            assert_eq!(answer(&spec), expected.trim_start(), "{spec}");
        }
    }
}

#[test]
fn the_best_list_needs_no_list_in_any_state() {
    let spec = "grid 60 by 60\nmoves right, down\nblock (59, 60)\nminimize path_list(row > 30)\n\
                print sum(best), count == binomial(87, 29), first(last)";
    assert_eq!(answer(spec), "31 true 0 1");

    // The least letters lead into the last column, which is a dead end.
    let spec = "grid 30 by 30\nmoves right, down\nblock (29, 30)\nminimize path_list(row)";
    assert_eq!(lines(&paths(spec, &["--limit", "5"])).len(), 1);
    assert_eq!(answer(&format!("{spec}\nprint sum(best)")), (28 + 30 * 31 / 2 + 30).to_string());
}

#[test]
fn a_loop_can_leave_no_best_list() {
    let line = "grid x in 0..2\nmoves 1\nmoves 0 if x == 1\n";
    assert_fails(&format!("{line}minimize path_list(x)"), "ways::unbounded_optimum");
    assert_eq!(answer(&format!("{line}minimize path_list(x)\nprint infinite, exists")), "true true");
    assert_eq!(answer(&format!("{line}maximize path_list(x)\nprint best, count")), "0 1 2 1");
    assert_eq!(answer(&format!("{line}minimize path_list(x if x != 1)\nprint best, infinite")), "0 2 true");
}

#[test]
fn loops_are_an_error_only_for_the_results_that_they_leave_without_a_value() {
    let line = "grid x in 0..3\nmoves 1, 2\nmoves 0 if x == 1\n";
    for item in ["path", "through(3)", "distinct(steps)", "distinct(path_list(x))"] {
        assert_fails(&format!("{line}print {item}"), "ways::infinite_paths");
    }
    let finite = "covered, distinct(min(steps, 4)), distinct(path_list(x if x != 1)), infinite";
    assert_eq!(answer(&format!("{line}print {finite}")), "0 1 2 3 3 2 true");
    assert_eq!(answer(&format!("{line}print path, through(2), infinite by visited(1) over [0]")), "0 2 3 1 false");
    assert_eq!(answer(&format!("{line}print count by visited(1) if not infinite")), "0 1");
}

#[test]
fn a_key_that_grows_in_a_loop_has_results_for_the_listed_values() {
    let line = "grid x in 0..1\nmoves 1, 0\n";
    assert_eq!(answer(&format!("{line}print path by steps over 1..2")), "0 1 0 1 1");
    let items = "first(x), covered, distinct(x), distinct(path_list(x)), through(0)";
    assert_eq!(answer(&format!("{line}print {items} by steps over 0..2")), "none 0 0 0 1 0 1 1 1 1 1 0 1 1 2 2");
    for item in ["path", "infinite"] {
        assert_fails(&format!("{line}print {item} by steps"), "ways::infinite_paths");
    }
}

#[test]
fn distinct_values_are_infinite_only_where_that_is_proved() {
    let line = "grid x in 0..1\nmoves 1, 0\n";
    assert_eq!(answer(&format!("{line}track t = 0 then if t < 1100 then t + 1 else t\nprint distinct(t)")), "1100");
    assert_eq!(answer("grid x in 0..1\nmoves 1, -1\nprint distinct(move_sum(step))"), "1");
    for value in ["path_sum(x)", "(x, 2 * steps + 1)", "turns + x", "sort(path_list(x if x == 1))"] {
        assert_fails(&format!("{line}moves -1\nprint distinct({value})"), "ways::infinite_paths");
    }
}

#[test]
fn loops_that_add_up_have_paths_through_a_cell_but_no_first_path() {
    let walk = "grid x in 0..4\nstart 1\nend 0, 4\nstop 0, 4\nmoves 1, -1 weight 1 / 2\n";
    assert_eq!(answer(&format!("{walk}print [through(c) for c in 0..4]")), "3/4 1 1/2 1/3 1/4");
    assert_fails(&format!("{walk}print path"), "ways::infinite_paths");
}

#[test]
fn what_is_only_observed_is_kept_in_no_state() {
    let maze = "grid 12 by 12\nmoves orthogonal\nno revisits\nminimize steps\n";
    assert_eq!(answer(&format!("{maze}print first(turns), len(covered), distinct(turns)")), "1 144 21");
    assert_eq!(answer(&format!("{maze}print distinct(move_list(step)) == binomial(22, 11)")), "true");
}

#[test]
fn a_result_that_is_not_reached_is_not_worked_out() {
    let grid = "grid 2 by 2\nmoves right, down\n";
    assert_eq!(answer(&format!("{grid}print if exists then count else total(1 // (row - 2))")), "2");
    assert_eq!(
        answer(&format!("{grid}print first(steps), count > 1 or first(path_sum(1 // (row - 2))) > 0")),
        "2 true"
    );
}

#[test]
fn a_result_can_be_searched_for_each_cell() {
    let spec = "grid 2 by 3\nblock (1, 3)\nmoves right, down\n\
                print [(c in path) + (c in covered) for c in box((1, 1), (2, 3))], 1 / 2 in first(path_list(row - 1))";
    assert_eq!(answer(spec), "2 2 0 1 2 2 false");
}

#[test]
fn for_and_if_choose_the_lines_and_groups_nest() {
    let grid = "grid 3 by 3\nmoves right, down\n";
    assert_eq!(answer(&format!("{grid}print a, b for a in 1..2, b in a..2 if a + b != count // 2")), "1 1\n2 2");
    assert_eq!(answer(&format!("{grid}print count by turns if first(turns) != 2")), "1 2\n3 2");
    assert_eq!(answer(&format!("{grid}print first(turns) by turns over 0..3 if exists")), "1 2 3");
    assert_eq!(answer(&format!("{grid}print count by turns over 7..8 if exists\nprint 1")), "1");
    assert_eq!(answer(&format!("{grid}print [count by turns] by visited((2, 2))")), "0 2\n1 2 2");
}

#[test]
fn a_loop_on_a_path_that_is_not_the_best_does_not_stop_a_listing() {
    let spec = |last: &str| {
        format!(
            "grid x in 0..{last}\nstart 1\nend 2\nmoves -1, 1, 2 if x < 2\nmoves 0 if x == 0\n\
             minimize move_sum(step == -1)\nprint path"
        )
    };
    for choice in [&["--limit", "9"][..], &["--nth", "1"], &["--sample", "1"]] {
        assert_eq!(paths(&spec("2 * 10^7"), choice).answer(), "1 2");
        assert_eq!(paths(&spec("9"), &[choice, &["--engine", "flood"]].concat()).answer(), "1 2");
    }
    assert_eq!(run(&spec("9"), &["--engine", "flood"]).answer(), "1 2");
}

#[test]
fn why_follows_lists_and_tries_each_choice() {
    let strides = "grid x in 0..6\ntrack stride in [2, 3]\nmoves stride";
    let lists = "grid x in 0..3\nmoves 1, 2\nrequire move_list(step) != [1, 2]\nmaximize path_list(x if x < 3)";
    for (spec, path, says) in [
        (strides, "0 3 6", "This path counts."),
        (strides, "0 2 5", "move 2, from 2 to 5, is not one of the moves"),
        ("grid x in 0..1\ntrack t in 1..x\nmoves t", "0 1", "`t` has no value"),
        (lists, "0 2 3", "This path counts."),
        (lists, "0 1 3", "`move_list` is [1, 2]"),
        (lists, "0 1 2 3", "its value is [0, 1, 2] and the best is [0, 2]"),
    ] {
        let verdict = paths(spec, &["--why", path]);
        assert!(verdict.answer().contains(says), "{verdict:?}");
    }
}

#[test]
fn a_choice_among_no_values_is_why_there_is_no_path() {
    let run = Folder::new().with("a.ways", "grid x in 0..1\ntrack t in 1..x\nmoves t\nprint path").ways(&["a.ways"]);
    assert_eq!(run.answer(), "none");
    assert!(run.stderr.contains("`t` has no value to begin with"), "{run:?}");
}

#[test]
fn a_refusal_does_not_depend_on_the_threads() {
    // One thread would take too long over this, and a few dozen would not.
    let spec = "grid 10^7 by 10^7\nmoves right, down\nblock where (row * row + col) % 7 == 0\nmod 10^9 + 7";
    let [one, many] =
        ["1", "256"].map(|threads| run(spec, &["--threads", threads, "--engine", "sweep", "--timeout", "300"]));
    assert!(one.stderr.contains("ways::work"), "{one:?}");
    assert_eq!((many.status, many.stderr), (one.status, one.stderr));
}
