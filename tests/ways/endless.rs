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

#[test]
fn a_search_stops_at_the_best_of_endless_states() {
    let rooms = "layer a \"\"\"\n0 4\n4 4\n\"\"\"; moves orthogonal; track time = 0 then max(time, a[next]) + 1";
    assert_eq!(outcome(&format!("{rooms}; minimize time")), "6");

    let shortest = "grid 2 by 2; moves orthogonal; minimize steps";
    assert_eq!(
        outcome(&format!("{shortest}; print count, best, total(path_sum(row) ^ 2) by col over 1..2")),
        "0 none 0 2 2 41"
    );
    // No path has an odd number of moves.
    assert_eq!(outcome(&format!("{shortest}; print total(steps ^ 3 // 2) by steps % 2 over 0..1")), "8 0");
    assert_eq!(outcome("grid 20_000 by 20_000; moves orthogonal; block (2, 2); minimize steps"), "39998");
}

#[test]
fn each_parity_has_its_own_best() {
    let spec = "grid x in -2..-1, y in 0..1 wrapping, z in 0..1; let a = (x + y + 2 * z) % 4; start (-1, 1, 1); \
                end where a == 1; block (-1, 0, 1); stop (-2, 1, 1); must visit (-1, 1, 1), (-1, 0, 0), (-2, 0, 0) in order; \
                forbid a[next] > a + 1; minimize steps; \
                moves (-1, 0, 0), (0, 0, 1), (0, 1, 0), (1, 0, 0), (1, 1, 0), (0, -1, -1); \
                print if count != 0 then total(steps) / count else 0 by steps % 2 over 0..4";
    assert_eq!(outcome(spec), "4 7 0 0 0");
}

#[test]
fn a_walled_in_end_is_found_from_within() {
    let plane = "grid x in .., y in ..; start (0, 0); end (5, 5); moves orthogonal";
    assert_eq!(outcome(&format!("{plane}; block (4, 5), (6, 5), (5, 4), (5, 6); minimize steps")), "none");
    assert_eq!(outcome(&format!("{plane}; block where abs(x - 5) + abs(y - 5) == 3")), "0");
    let growing = "track t = 0 then t + row; require isqrt(t) == 9 * col";
    assert_eq!(
        outcome(&format!("grid 5 by 5; moves orthogonal; block where row == 3; {growing}; print exists")),
        "false"
    );
}

#[test]
fn an_axis_is_closed_where_a_path_can_fall_back_only_so_far() {
    let stairs =
        "grid stair in 0..; start 1; track jump = 0; moves -1 if last != -1; moves 2 ^ jump set jump = jump + 1";
    assert_eq!(outcome(&format!("{stairs}; end 2^29 - 15")), "155117520");
    // Without a step back, with one after any of the four moves on, or with one before them.
    assert_eq!(outcome("grid x in ..; start 0; end 3; track b = 0; moves 1; moves -1 if b < 1 set b = b + 1"), "6");
}

#[test]
fn a_loop_is_found_among_more_states_than_can_be_listed() {
    assert_all(
        "ways::infinite_paths",
        &[
            "grid 6 by 6; moves orthogonal; must visit everywhere",
            "grid 9 by 9; moves king; must visit everywhere",
            "grid 10^9 by 3000; moves orthogonal; end (900, 900); mod 10^9 + 7",
            "grid 5 by 5; moves orthogonal; require path_sum(row) == path_sum(col)",
            "grid 5 by 5; moves orthogonal; require path_sum(row) > 2 * steps + 1000",
            "grid x in .., y in ..; start (0, 0); end anywhere; moves orthogonal; no revisits",
        ],
    );
    assert_all(
        "ways::unbounded_optimum",
        &[
            "grid 5 by 5; moves orthogonal; maximize path_sum(row) ^ 2",
            "grid 4 by 4; moves king; maximize turns * steps",
        ],
    );
}

#[test]
fn a_register_that_a_far_rule_stops_is_not_endless() {
    let idle = "grid x in 0..0; moves stay; end 0; track t = 0 then t + 3";
    assert_eq!(outcome(&format!("{idle}; keep t != 60_000")), "20000");
    assert_eq!(outcome(&format!("{idle}; keep t % 60_000 != 59_997; maximize t * t")), "3599280036");
}

#[test]
fn the_largest_integer_is_a_bound_like_any_other() {
    let walk = "grid x in 0..1; let M = 9223372036854775807";
    for rule in ["moves 1, -1; keep steps <= M", "moves 1, -1; require steps <= M", "moves 1, -1 if steps < M"] {
        assert_eq!(outcome(&format!("{walk}; {rule}; print infinite")), "false", "{rule}");
    }
    let doubling = "grid x in 0..64; let M = 9223372036854775807; moves 1; track p = 1 then p * 2";
    let found = outcome(&format!("{doubling}; require max(p, M) == M"));
    assert!(found == "0" || found == "ways::overflow", "{found}");
}
