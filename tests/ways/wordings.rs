//! Other words for the same puzzle must get the same answer, from a plan with as few states and on the same engine.

use crate::support::Folder;

/// What the wordings share, then the usual wording, then others. Semicolons separate statements.
const PUZZLES: &[(&str, &[&str])] = &[
    (
        "grid 9000 by 9000; moves right, down; mod 1000000007; let walls = [(k, 3 * k % 8999 + 2) for k in 1..9]",
        &[
            "block walls",
            "require visited(walls) == 0",
            "require path_sum(here in walls) < 1",
            "track hit = false then hit or next in walls; require not hit",
            "track safe = true then if next in walls then false else safe; require safe",
            "require path_max(index(walls, here)) == 0",
            "print total(visited(walls) == 0)",
            "print count by visited(walls) over [0]",
        ],
    ),
    (
        "grid 90 by 90; moves right, down; mod 1000000007; let items = [(10 * k, 11 * k) for k in 1..6]",
        &[
            "must visit items",
            "require path_sum(here in items) >= 6",
            "track missing = 6 then missing - (next in items); require missing == 0",
            "require path_distinct(index(items, here)) == 7",
            "track stage = 1 then if stage <= 6 and next == items[stage] then stage + 1 else stage; require stage == 7",
            "print count by visited(items) over [6]",
        ],
    ),
    (
        "grid 40 by 40; mod 1000000007; let a = row * col % 9",
        &[
            "moves right * a, down * a if a > 0",
            "moves right * k, down * k for k in 1..1000 if k == a",
            "slide right, down if step[1] + step[2] == a",
            "moves (0, k), (k, 0) for k in 1..40; forbid abs(step[1] + step[2]) != a",
            "let t = [[i * j % 9 for j in 0..40] for i in 1..41]; moves right * t[row][col + 1] if t[row][col + 1] > 0; moves down * t[col][row + 1] if t[col][row + 1] > 0",
        ],
    ),
    (
        "grid 40 by 40; mod 1000000007; block where (row * 7 + col * col) % 23 == 5",
        &[
            "moves right, down",
            "slide right, down if step in [right, down]",
            "slide right, down if step[1] + step[2] == 1",
            "slide right, down if abs(step[1]) + abs(step[2]) < 2",
        ],
    ),
    (
        "grid 40 by 40; moves orthogonal; let a = row * col * 7919 % 100003",
        &[
            "minimize path_max(a)",
            "track worst = a then if a[next] > worst then a[next] else worst; minimize worst",
            "track worst = a then if a[next] - worst < 1 then worst else a[next]; minimize worst",
        ],
    ),
    (
        "grid 9000 by 9000; mod 1000000007; moves right, down",
        &["keep abs(row - col) <= 2", "keep (row - col) ^ 2 <= 4", "keep (row - col) * (row - col) < 9"],
    ),
    (
        "grid 40 by 40; mod 1000000007; moves right, down; require code % 3 == 0",
        &[
            "track code = 0 then (code + col) % 3",
            "track code = 0 then (10 * code + col) % 3000",
            "track code = 0 then 10 * code + col",
        ],
    ),
    (
        "grid 40 by 40; mod 1000000007; let a = row * col % 97; start anywhere; end anywhere; moves orthogonal",
        &[
            "forbid a[next] <= a",
            "track before = -1 then a; keep a > before",
            "track height = a then a[next]; forbid a[next] <= height; no revisits",
        ],
    ),
    (
        "grid 40 by 40; mod 1000000007; moves right, down; let a = row * col % 7",
        &[
            "require path_sum(a) % 10 == 0",
            "require 2 * path_sum(a) % 20 == 0",
            "require path_sum(a) // 10 * 10 == path_sum(a)",
            "track rest = a then if rest + a[next] >= 10 then rest + a[next] - 10 else rest + a[next]; require rest == 0",
        ],
    ),
    (
        "grid 40 by 40; moves right, down, (0, 2), (2, 0); minimize path_sum(row * col % 7)",
        &[
            "require move_sum(step[1] + step[2] == 2) <= 5",
            "length 73..",
            "require steps + 5 >= 78",
            "keep row + col - 2 - steps <= 5",
        ],
    ),
    (
        "grid 40 by 40; moves orthogonal; block where row * col % 7 == 3; minimize steps; print best, count",
        &[
            "",
            "forbid step == -last",
            "track before = (0, 0) then here; forbid next == before",
            "length ..2000",
            "avoid left, right; avoid right, left; no retracing",
        ],
    ),
    (
        "grid 40 by 40; mod 1000000007; let w = row * col % 1009 + 1",
        &[
            "start (1, 1) weight w; moves right, down weight w[next]",
            "moves right, down; track all = w then all * w[next] % 1000000007; print total(all)",
        ],
    ),
];

fn folder(statements: &str) -> Folder {
    Folder::new().with("a.ways", statements.replace("; ", "\n"))
}

/// How many values each part of the state has, and the engine.
fn outline(statements: &str) -> (Vec<i64>, String) {
    let run = folder(statements).ways(&["explain", "a.ways", "--json"]);
    assert_eq!(run.status, Some(0), "{statements}\n{}", run.stdout);
    let explained: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let plan = &explained["plans"][0];
    let values = |part: &serde_json::Value| {
        let range = part.as_str()?.split(':').next()?.split_once(" in ")?.1.split_once("..")?;
        Some(range.1.parse::<i64>().ok()? - range.0.parse::<i64>().ok()? + 1)
    };
    let sizes = plan["state"].as_array().unwrap().iter().map(|part| values(part).unwrap_or(i64::MAX));
    (sizes.collect(), plan["engines"][0]["name"].to_string())
}

#[test]
fn each_reaches_the_answer_the_states_and_the_engine_of_the_usual_one() {
    for (shared, wordings) in PUZZLES {
        let outcome = |wording: &str| {
            let statements = format!("{shared}; {wording}");
            (outline(&statements), folder(&statements).ways(&["run", "a.ways"]).stdout)
        };
        let usual = outcome(wordings[0]);
        wordings[1..].iter().for_each(|wording| assert_eq!(outcome(wording), usual, "{wording}"));
    }
}

#[test]
fn contract_offers_nothing_for_a_state_that_every_move_changes() {
    let (_, engine) = outline("grid 10^6 by 10^6; moves right, down; require path_sum(1) % 7 + turns <= 9; mod 97");
    assert!(!engine.contains("contract"));
}
