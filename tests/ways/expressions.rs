//! Functions, numbers and lists, in both forms of a spec.

use crate::support::{Folder, Run};

/// It has 6 paths.
const SQUARE: &str = "grid 3 by 3\nmoves right, down\n";
const SQUARE_IN_TOML: &str = "grid = [3, 3]\nmoves = [\"right\", \"down\"]\n";

fn run(file: &str, spec: &str, command: &str) -> Run {
    Folder::new().with(file, spec).ways(&[command, file, "--timeout", "60"])
}

fn on_square(rest: &str) -> Run {
    run("spec.ways", &format!("{SQUARE}{rest}\n"), "run")
}

#[track_caller]
fn assert_refused(run: &Run, code: &str) {
    assert!(run.stdout.is_empty() && run.stderr.contains(&format!("ways::{code}\n")), "{run:?}");
}

#[test]
fn an_argument_keeps_its_value_inside_a_where_and_a_list_of_groups() {
    let cells = "let ahead(k) = len(where row + col > k)\nprint total(path_sum(ahead(row + col)))";
    assert_eq!(on_square(cells).answer(), (6 * (8 + 6 + 3 + 1)).to_string());
    let groups = "let shares(all) = [count / all by turns]\nprint shares(count)";
    assert_eq!(on_square(groups).answer(), "1/3 1/3 1/3");
}

#[test]
fn a_for_variable_goes_through_functions_into_facts_and_keys() {
    let moments = "let moment(k) = total(turns ^ k)\nlet f(k) = moment(k + 1)\n";
    assert_eq!(on_square(&format!("{moments}print [f(k) for k in 0..1]")).answer(), "12 28");
    assert_eq!(on_square(&format!("{moments}print k, f(k) for k in 0..1")).answer(), "0 12\n1 28");
    assert_eq!(on_square("print count by turns % k over 0..1 for k in 2..3").answer(), "2 4\n2 2");
}

#[test]
fn a_function_may_have_the_name_of_a_statement() {
    assert_eq!(on_square("let length(c) = c[1] + c[2]\nprint 1 +\n  length((2, 3))").answer(), "6");
}

#[test]
fn calls_that_grow_without_measure_are_refused() {
    let levels = |count: usize, body: &str| {
        let level = |n: usize| format!("let f{}(v) = {}\n", n + 1, body.replace('f', &format!("f{n}")));
        on_square(&format!("let f0(v) = v + v\n{}keep f{count}(row) > 0", String::from_iter((0..count).map(level))))
    };
    assert_refused(&levels(60, "f(v) + f(v + 1)"), "expression_size");
    assert_refused(&levels(10, "f(f(v))"), "expression_size");
    assert_refused(&levels(100, "f(v)"), "let_depth");
    assert_eq!(levels(99, "f(v)").answer(), "6");
}

#[test]
fn a_tuple_in_a_key_is_spread_out() {
    assert_eq!(on_square("print count by (last, turns) over [(down, 1), (right, 9)]").answer(), "1 0");
}

#[test]
fn binomials_and_factorials_agree_on_a_cell_and_in_print() {
    let spec = "let f(n) = [binomial(n + 63, k) for k in -1..67] + [factorial(n + 17), valuation(-(6 ^ (n + 9)), 4)]\n\
                print first(f(row)) == f(first(row))";
    assert_eq!(on_square(spec).answer(), "true");
    assert_refused(&on_square("keep binomial(66 + row, 33) > 0"), "overflow");
    assert_eq!(
        on_square("print valuation(factorial(1000), 10), binomial(10^30, 10^30 - 1)").answer(),
        format!("249 1{:030}", 0)
    );
}

#[test]
fn what_meets_a_residue_is_never_built() {
    for modulus in [1, 12, 1024, 1_000_007, 998_244_353_u64] {
        let reduced = |item: &str| on_square(&format!("mod {modulus}\nprint count * 0 + {item}")).answer().to_owned();
        assert_eq!(reduced("sum([binomial(3000, k) for k in 0..3000])"), reduced("2 ^ 3000"));
        assert_eq!(reduced("product(1..20000)"), reduced("factorial(20000)"));
        assert_eq!(reduced("product([3 ^ 10 ^ 20, 3]) + factorial(10 ^ 30)"), reduced("3 ^ (10 ^ 20 + 1)"));
        assert_eq!(reduced("binomial(10 ^ 40, 5) + binomial(10 ^ 40, 6)"), reduced("binomial(10 ^ 40 + 1, 6)"));
    }
}

#[test]
fn a_list_holds_residues() {
    let spec =
        "mod 5\nprint [count, 3], sum([count, 4]), product([count by turns]), reverse([0] + [count by turns])[1]";
    assert_eq!(on_square(spec).answer(), "1 3 0 3 2");
}

#[test]
fn none_is_printed_but_never_worked_with() {
    let print = |item: &str| on_square(&format!("block (3, 3)\nminimize steps\nallow no_paths\nprint {item}"));
    assert_eq!(print("[best, 5], len([best]), reverse([best, 1]), [[best]][1]").answer(), "none 5 1 1 none none");

    let of_a_list = ["sum", "product", "min", "max", "sort", "join"].map(|function| format!("{function}([best, 5])"));
    let others = [
        "any([first(row > 1)])",
        "0 in [best]",
        "index([best], 0)",
        "[best] == [0]",
        "[[best]] < [[1]]",
        "(1, [best]) == (1, [0])",
        "max([best], [1])",
        "(best, 1)",
        "[v + 1 for v in [best]]",
        "[len(where row > v) for v in [best]]",
        "binomial(best, 0)",
        "through(first(here))",
        "len(path)",
    ];
    for item in of_a_list.iter().map(String::as_str).chain(others) {
        assert_refused(&print(item), "no_best");
    }
}

#[test]
fn a_toml_number_means_its_value_in_every_spelling() {
    for six in ["6", "+6", "0x6", "0o6", "0b110", "6.0", "6e0", "0.6e+1", "6_0e-1", "600E-2"] {
        let spec = format!(
            "grid = [1, {six}]\nmoves = [[0, 1]]\nend = [1, {six}]\nmodulus = 1_000_003e+0\nread = \"n\"\n\
             print = \"count * (a[(1, 1)] + n + p + w) / 4\"\n\
             [params]\np = {six}\nw = 0\n[layers]\na = [[{six}, 0, 0, 0, 0, 0]]\n\
             [[examples]]\ninput = {six}\nwith = {{ w = {six} }}\ngives = {six}\n"
        );
        run("spec.toml", &spec, "test").answer();
    }

    let numbers =
        "print = \"a\"\n[let]\na = [0.1, -2.5e-3, 1e+20, 0xFFFFFFFFFFFFFFFF, -9223372036854775808, 9007199254740993.0]";
    assert_eq!(
        run("spec.toml", &format!("{SQUARE_IN_TOML}{numbers}"), "run").answer(),
        "1/10 -1/400 100000000000000000000 18446744073709551615 -9223372036854775808 9007199254740993"
    );
}

#[test]
fn a_decimal_in_toml_is_given_as_it_is_written_or_as_it_prints() {
    for (item, status) in [("decimal(count / 12, 2)", 0), ("count / 12", 0), ("count / 11", 1)] {
        let spec = format!("{SQUARE_IN_TOML}print = \"{item}\"\n[[examples]]\ngives = 0.50");
        assert_eq!(run("spec.toml", &spec, "test").status, Some(status), "{item}");
    }
}

#[test]
fn toml_has_functions_choices_and_walkers() {
    let in_toml = "walkers = { from = [[1, 2], [2, 1]], to = \"(2, 3), (3, 2)\" }\nmeetings = false\n\
                   print = \"count, total(gap(flip, 3))\"\n\
                   [let]\n\"gap(a, b)\" = \"abs(a - b)\"\n[tracks]\nflip = \"in 0..1 then 1 - flip\"";
    assert_eq!(run("spec.toml", &format!("{SQUARE_IN_TOML}{in_toml}"), "run").answer(), "12 60");
}

#[test]
fn a_where_on_many_cells_finds_what_a_comprehension_does() {
    let text = "grid 70 by 301\nmoves right\nend anywhere\nlength 0\n\
        let found = [where (row * col + k) % 97 == 3 for k in 0..2]\n\
        print found == [[(i, j) for i in 1..70, j in 1..301 if (i * j + k) % 97 == 3] for k in 0..2], len(found[1]) > 99";
    let answer = ways::Spec::parse("a.ways", text).unwrap().run("", &ways::Options::new()).unwrap();
    assert_eq!(answer.to_string(), "true true\n");

    let failing = "grid 70 by 301\nmoves right\nprint len(where 5 // (row * col - 18_000) == 1)";
    let error = ways::Spec::parse("a.ways", failing).unwrap().run("", &ways::Options::new()).unwrap_err();
    assert!(error.to_string().contains("on the cell (60, 300)"), "{error}");
}
