//! Loops and open axes, where no enumeration can end: each answer is worked out by reasoning.

use ways::{Options, Spec};

use crate::support::HANG;

/// The answer, or the code of the error, for statements between semicolons.
fn outcome(statements: &str) -> String {
    let spec = Spec::parse("a.ways", &statements.replace("; ", "\n")).unwrap();
    match spec.run("", &Options::new().timeout(HANG).max_memory(256 << 20)) {
        Ok(answer) => answer.to_string().trim().into(),
        Err(error) => error.reports()[0].code().into(),
    }
}

fn assert_all(expected: &str, specs: &[&str]) {
    specs.iter().for_each(|spec| assert_eq!(outcome(spec), expected, "{spec}"));
}

#[test]
fn paths_that_drift_along_an_open_axis_are_endless() {
    assert_all(
        "ways::infinite_paths",
        &[
            "grid x in 0..; end anywhere; moves right",
            "grid x in 0..; end where x % 3 == 0; moves right",
            "grid x in 0..; end where x >= 5; moves 1, 2; block 7",
            "grid x in 0.., y in 0..; end where y == 2; moves right, up",
            "grid x in 0.., y in 0..; end where y == x; moves right, up",
        ],
    );
    assert_all(
        "ways::unbounded_optimum",
        &[
            "grid x in 0..; end anywhere; moves right; maximize steps",
            "grid x in 0..; end anywhere; moves right; maximize x",
        ],
    );
}

#[test]
fn a_drift_that_a_far_rule_ends_is_not_endless() {
    assert_all(
        "20001",
        &[
            "grid x in 0..; end anywhere; moves right; stop 20000",
            "grid x in 0..; end anywhere; moves right; block 20001",
        ],
    );
}

#[test]
fn exists_and_best_need_no_bound() {
    assert_eq!(outcome("grid x in 0..; end anywhere; moves right; print exists"), "true");
    assert_eq!(outcome("grid x in 0..; end where x % 7 == 3; moves 1, 2; minimize x; print best, count"), "3 3");
    assert_eq!(outcome("grid x in 1..3; moves left, right; minimize path_sum(1 / x); print best, count"), "11/6 1");
}

#[test]
fn a_sum_may_be_both_compared_and_divided() {
    let idle = |rules: &str| outcome(&format!("grid x in 0..0; moves stay; end 0; {rules}"));
    assert_eq!(idle("length 1..; print exists by steps % 2 == 0"), "false true\ntrue true");
    assert_eq!(idle("require steps >= 8 and steps % 5 == 1; minimize steps; print best, count"), "11 1");
    assert_eq!(idle("require path_sum(2) > 8 and path_sum(2) % 4 == 1; print exists"), "false");
}

#[test]
fn ends_and_requirements_bound_open_axes() {
    assert_eq!(outcome("grid x in .., y in ..; start (0, 0); end where x + 2 * y == 5; moves right, up"), "8");
    assert_eq!(outcome("grid x in 0.., y in 0..; end anywhere; moves right, up; require x + y == 2"), "4");
    assert_eq!(outcome("grid x in .., y in ..; start (0, 0); end (1, 0); moves diagonal; minimize steps"), "none");
    assert_eq!(outcome("grid x in .., y in ..; start (0, 0); end (1, 0); moves knight; minimize steps"), "3");
}

#[test]
fn a_requirement_on_anything_that_only_grows_bounds_the_loops() {
    let loops = |rules: &str| format!("grid 3 by 3; moves orthogonal; {rules}");
    for rules in ["require steps * steps < 20", "require steps in [2, 4]", "track p = 1 then 2 * p; require p <= 16"] {
        assert_eq!(outcome(&loops(rules)), "6", "{rules}");
    }
    let walled = "layer a \"\"\"\n1 -1\n1 1\n\"\"\"; moves orthogonal; block where a < 0; require path_sum(a) <= 4";
    assert_eq!(outcome(walled), "1");
}
