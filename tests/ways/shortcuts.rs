//! The engines that do not visit every cell, against the one that does, and against known values at full size.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ways::{Options, Spec};

/// One line each: none is also a choice.
const MODULI: &str = " | | mod 1 | mod 2 | mod 8 | mod 9 | mod 7 | mod 360 | mod 1000007 | mod 10^9 + 7 | mod 2^31 - 1
    | mod 2^32 | mod 2^32 + 15 | mod 2^63 - 1";

/// Fills in a template. `{a | b}` is a choice, `{3..7}` a number, and `;` ends a line.
fn fill(template: &str, random: &mut Pcg64) -> String {
    let mut text = format!("{template}; {{{MODULI}}}").replace('\n', " ");
    while let Some(close) = text.find('}') {
        let open = text[..close].rfind('{').unwrap();
        let inside = &text[open + 1..close];
        let bounds =
            inside.split_once("..").and_then(|(low, high)| Some((low.parse::<i64>().ok()?, high.parse().ok()?)));
        let chosen = match bounds {
            Some((low, high)) => random.random_range(low..=high).to_string(),
            None => inside.split('|').collect::<Vec<_>>().choose(random).unwrap().to_string(),
        };
        text.replace_range(open..=close, &chosen);
    }
    text.replace(';', "\n")
}

/// The engine must take at least `percent` of the specs that have paths, and be right on all that it takes.
fn agrees_with_graph(engine: &str, template: &str, percent: u64) {
    let cases = std::env::var("WAYS_SHORTCUT_CASES").map_or(100, |cases| cases.parse().unwrap());
    let (mut taken, mut declined) = (0, Vec::new());
    for seed in 0..cases {
        let text = fill(template, &mut Pcg64::seed_from_u64(seed));
        let spec = Spec::parse("random.ways", &text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        let expected = spec.run("", &Options::new().engine("graph")).map(|answer| answer.to_string());
        let options = Options::new().engine(engine).threads(1 + seed as usize % 2);
        match spec.run("", &if seed % 3 == 0 { options.portable() } else { options }) {
            Err(error) if error.is_limit() => declined.push(format!("{text}\n{error}")),
            outcome => {
                assert_eq!(outcome.map(|answer| answer.to_string()).ok(), expected.as_ref().ok().cloned(), "{text}");
                taken += u64::from(expected.is_ok());
            }
        }
    }
    assert!(
        100 * taken >= percent * cases,
        "took {taken} of {cases}:\n{}",
        declined[..declined.len().min(5)].join("\n")
    );
}

const CELL: &str = "({0..12}, {0..12})";

#[test]
fn contract_goes_round_obstacles() {
    let template = format!(
        "grid x in 0..12, y in 0..12; {}; block {CELL}, {CELL}, {CELL}; {}; {}; {}; {}; {}",
        "{moves right, up | moves right, up | moves right, up, (1, 1) | moves (1, 2), (2, 1) | moves right, (2, 0), up
            | moves right weight {-3..3}; moves up weight 5 | moves right, up; moves (1, 1) weight 3 | moves up, right, up}",
        "{ | block box(({1..5}, {1..5}), ({5..9}, {5..9})) | block box((0, {6..9}), ({2..5}, 12)), box((4, {2..9}), (9, 6))
            | block where x >= {3..9} and y <= {2..6} | block where (x - 6)^2 + (y - 5)^2 < {1..9}}",
        "{ | | block edge((3, 3), (3, 4)), edge((7, 6), (6, 6)), edge((0, 0), (1, 1))}",
        "{ | | start (0, 1), ({0..4}, {0..4}) | start box((0, 0), ({1..6}, {1..6})) | start where x == 0 weight y - 2}",
        "{ | | end ({6..12}, {6..12}), (12, 12) | end box(({2..9}, {2..9}), (12, 11)) | end anywhere | end where x + y == 15
            | end anywhere; length {8..14}}",
        "{ | | | print exists | print count by x | print total(x * y), count | print count by y over 9..12 | maximize x - y}",
    );
    agrees_with_graph("contract", &template, 85);
}

#[test]
fn contract_reflects_in_barriers() {
    let template = "grid x in 0..{9..14}, y in 0..{9..14};
        {moves right, up | moves right, up, (1, 1) | moves right weight 2; moves up weight 3};
        {keep y <= x + {0..5} | keep x - {1..6} < y | keep abs(x - y) <= {2..6} | keep -{2..5} <= x - y <= {1..6}
            | block where y == x + {1..6} | forbid y[next] > x[next] + {1..4} | keep 2 * y <= 2 * x + {3..9}
            | keep y <= {2..3} * x + {0..4} | keep x <= {2..4} * y + {0..3}};
        { | block ({1..9}, {1..9}), ({1..9}, {1..9}) | block box((3, 0), (7, {1..3})) | block edge((4, 4), (5, 4))};
        { | start (0, 0), (1, 0) | end where x == 9 | print exists}";
    agrees_with_graph("contract", template, 80);
    let chambers = "{grid x in 0..5, y in 0..{3..5}, z in 0..{1..3}; moves (1, 0, 0), (0, 1, 0), (0, 0, 1);
            {keep x >= y >= z | keep x >= y | keep x >= y >= z and x - z <= {3..5}}; { | block ({1..5}, {0..3}, {0..2})}
        | grid x in 0..{8..14}, y in 0..{3..9}; moves (1, 1), (1, -1) { | , (1, 0) | , (2, 0)}; end where x == 8}";
    agrees_with_graph("contract", chambers, 90);
}

#[test]
fn contract_counts_walks_of_a_given_length() {
    let template = "{grid x in {.. | 0.. | -{1..3}..{2..5}}; start 0; moves left, right { | , stay | ; moves stay weight 4};
            end {{0..2} | anywhere | 0, 1}; { | block {1..6} | stop 2}
        | grid x in {.. | 0.. | -2..3}, y in {.. | 0..}; start (0, 0); moves {orthogonal | diagonal | orthogonal, stay};
            end {({0..2}, {0..2}) | anywhere}; { | block (1, 1) | block edge((0, 0), (1, 0))}
        | grid x in 0.., y in 0..; moves right, {up | (1, 1) | (-1, 2)}; end anywhere; block ({0..3}, 1), (2, 2); { | stop (1, 0)}
        | grid x in .., y in .., z in {.. | 0..}; start (0, 0, 0); moves orthogonal; end ({0..2}, {-1..1}, 1)
        | grid x in .., y in ..; start (0, 0); moves ({-90..90}, 7), (50, {-9..9}), (-31, -44); end anywhere; block (19, -44)};
        length {{1..9} | {0..4}..{5..8}}; { | | print exists | print total(steps)}";
    agrees_with_graph("contract", template, 80);
}

#[test]
fn contract_carries_registers_through_marked_cells() {
    let template = format!(
        "grid x in 0..12, y in 0..12; let marks = [{CELL}, {CELL}, {CELL}, {CELL}, {CELL}, (0, {{0..1}}), (12, {{11..12}})]; {}; {}; {}",
        "moves right, up { | , (1, 1) | weight 2 | weight (if next in marks then 3 else 1) | weight 1 + (here in marks)}",
        "{may visit marks in order; print count by visited(marks) { | over 0..7}
            | keep visited(marks) <= {1..3} | require visited(marks) == {0..3} | print total(2^visited(marks))
            | print total(visited(marks)) | moves (2, 1) if here in marks
            | print count by visited(marks) | must visit (4, 4), (8, 7) | stop (3, 3), (6, 7) | forbid next in marks and visited(marks) == 1
            | track left_from = 0 then left_from + (here in marks); print count by left_from over 0..3}",
        "{ | | block (5, 5), (2, 3) | block box((4, 0), (8, 3)) | keep y <= x + 3 | start (0, 0), (1, 1) | end box((9, 9), (12, 12))
            | block edge((0, 1), (1, 1))}",
    );
    agrees_with_graph("contract", &template, 85);
}

#[test]
fn power_crosses_strips() {
    let template = "grid row in 1..{2..4}, col in 1..{60..120};
        {moves right, down | moves right + up, right, right + down | moves right, (0, {2..5}), (1, 2), (-1, 1)
            | moves right, up, down; avoid up, down; avoid down, up | moves right weight row; moves down weight -2
            | moves right; slide down | moves right, (1, 1) weight 1 / 11; moves (-1, 1)};
        { | block (1, {2..60}), (2, {2..60}) | block box((1, {2..30}), (1, {30..59})), box((2, 40), (2, {38..45}))
            | block where row == 1 and col % {2..5} == 0 and col > {1..40} | block edge((1, 20), (1, 21)), edge((2, 30), (1, 30))
            | keep turns <= {1..4} | forbid row == 2 and col < {1..50} | keep col > row * 3 or row == 1
            | keep all([row > 1 for s in [(3, 9), (20, {20..50})] if s[1] <= col <= s[2]])
            | may visit (1, 30), (2, 17), (2, 45) in order};
        { | | start where row == 1 | start (2, 1), (1, {2..40}) | start anywhere weight row};
        { | | end anywhere | end where row == 2 and col % 3 == 1 | end (1, {20..60}), (2, 50)};
        { | | print exists | print count by row | print total(path_sum(row)) | minimize path_sum(row); print best, count
            | maximize (turns % 2, steps); print best, count | print count by path_sum(row) % 3 over 0..2}";
    agrees_with_graph("power", template, 85);
    let backwards = "grid x in -{40..90}..5; start 5; end -40 { | , -{1..39}}; moves {-1, -{2..7} | -k for k in 1..40} { | weight 2};
        { | block -{1..30} | keep x % 7 != 3 | forbid last == step and x < -{1..30}}";
    agrees_with_graph("power", backwards, 95);
}

#[test]
fn power_takes_walks_of_a_given_length() {
    let template =
        "{grid 3 by {3..4}; moves {knight | king | orthogonal, stay}; { | block (2, 2) | forbid step == -last}
            | grid row in 1..3 wrapping, col in 1..{2..7} wrapping; moves right, down, up
            | grid {6..14} by {6..14}; slide orthogonal { | weight 2 | if next != (3, 3) | if col[next] < 5}
            | grid row in 1..3, col in ..; start (1, 1); moves (0, 1), (1, 0), (-1, -2)};
        end {anywhere | (2, 1) | where row < 3}; length {{20..50} | {0..20}..{21..45}};
        { | | keep steps % 3 != 1 or row != 2 | keep steps < {5..15} or row > 1 | keep visited((2, 1), (1, 2)) < 2};
        { | | print exists | print count by row | minimize move_sum(row * row[next] % 5); print best, count}";
    agrees_with_graph("power", template, 75);
}

fn answer(text: &str, engine: &str) -> String {
    let spec = Spec::parse("large.ways", &text.replace(';', "\n")).unwrap();
    spec.run("", &Options::new().engine(engine)).unwrap_or_else(|error| panic!("{error}")).to_string()
}

#[test]
fn contract_joins_many_bands_of_blocked_cells() {
    for modulus in ["10^9 + 7", "2^31 - 1", "1000007"] {
        let text = format!(
            "grid 150 by 150; moves right, down; mod {modulus}; block box((60, 60), (90, 80));
            block [(i * i % 139 + 5, i * 7919 % 143 + 4) for i in 1..1500]"
        );
        assert_ne!(answer(&text, "graph"), "0\n");
        assert_eq!(answer(&text, "contract"), answer(&text, "graph"));
    }
}

#[test]
fn contract_is_the_same_in_windows_as_pair_by_pair() {
    let text =
        "grid 20000 by 150000; moves right, down; block [(i * i % 19997 + 2, i * 7919 % 149993 + 2) for i in 1..1700]";
    let residue = |modulus| answer(&format!("{text}; mod {modulus}"), "contract").trim().parse::<u64>().unwrap();
    assert_eq!(residue("10^9 + 7"), residue("3 * (10^9 + 7)") % 1_000_000_007);
}

#[test]
fn contract_tells_whether_a_maze_has_a_way_through() {
    let template =
        "grid 14 by 14; moves {right, down | (1, 2), (2, 1) | right, (1, 1)}; start (1, 1), ({1..4}, {1..4});
        block [(r, c) for r in 1..14, c in 1..14 if (r * r * {1..99} + c * c * c * {1..99} + r * c) % 101 < {5..35}];
        end where row + col > 24; {print exists | print count by here}";
    agrees_with_graph("contract", template, 95);
}

#[test]
fn the_two_engines_agree_beyond_the_reach_of_any_other() {
    let strips = [
        "grid 5 by 10^17; moves right, down; block (3, 10^16), (2, 77); mod 10007 * 1024",
        "grid x in 0..200000, y in 0..6; moves (1, 1), (1, -1); end (200000, 2); mod 10^9",
    ];
    for text in strips {
        assert_eq!(answer(text, "contract"), answer(text, "power"), "{text}");
    }
    let anywhere = "grid 3 by 10^6; moves right, down; block (2, 5); end anywhere; mod 10^9 + 7";
    assert_eq!(answer(anywhere, "contract"), answer(anywhere, "power"));
    let triangular = answer("grid 3 by 10^18; moves right, down", "power");
    assert_eq!(triangular.trim(), (10_u128.pow(18) * (10_u128.pow(18) + 1) / 2).to_string());
}
