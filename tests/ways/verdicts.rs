//! What is said of a run that is too long: refusals, their causes, warnings, and what `explain` foresees.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ways::{Error, Host, Options, Report, Session, Spec};

use crate::support::HANG;

fn spec(statements: &str) -> Spec {
    Spec::parse("a.ways", &statements.replace("; ", "\n")).unwrap()
}

fn options() -> Options {
    Options::new().timeout(HANG).max_memory(512 << 20)
}

fn refusal(statements: &str) -> Error {
    let error = spec(statements).run("", &options()).unwrap_err();
    assert!(error.is_limit() && error.reports()[0].code() != "ways::timeout", "{error}");
    error
}

#[test]
fn a_forgotten_mod_is_named() {
    for statements in ["grid x in 0..10^18; moves 1, 2", "grid 10^9 by 10^9; moves right, down"] {
        assert!(refusal(statements).to_string().contains("`mod 10^9 + 7`"), "{statements}");
    }
}

#[test]
fn a_refusal_points_at_the_rule_that_drives_the_cost() {
    let walk = "grid 10^6 by 10^6; moves right, down; mod 10^9 + 7; block (5, 5)";
    let shown = refusal(&format!("{walk}; require path_sum(row * col) % 1009 == 3")).to_string();
    assert!(shown.contains("must remember `path_sum`"), "{shown}");

    let shown = refusal("grid 3000 by 3000; moves right, down; print count by path_sum(row)").to_string();
    assert!(shown.contains("`path_sum` may have") && shown.contains("`mod 10^9 + 7`"), "{shown}");
}

#[test]
fn samples_show_that_the_states_cannot_fit() {
    let hash = "track h = 0 then (h * 31 + row * col) % (10^15 + 37)";
    let shown = refusal(&format!("grid 30 by 30; moves right, down; {hash}; print count by h % 3")).to_string();
    assert!(shown.contains("samples show") && shown.contains("`h` has the most values"), "{shown}");
}

#[test]
fn nothing_is_refused_on_an_upper_bound_alone() {
    let text = "grid 20 by 20; moves right * k, down * k for k in 1..sum([c % 2 for c in col..20]) if step != last";
    assert_eq!(spec(text).run("", &options()).unwrap().to_string().trim(), "14778324067851");
}

#[test]
fn a_list_of_a_trillion_rounds_is_not_begun() {
    let error = refusal("grid 1 by 1; moves right; print len([i for i in 1..10^6, j in 1..10^6 if i < 0])");
    assert_eq!(error.reports()[0].code(), "ways::list_size");
}

/// Cancels the run at its first warning. It has no clock, so a timeout is one of counted work.
#[derive(Default)]
struct Impatient {
    heard: Mutex<String>,
    has_heard: AtomicBool,
}

impl Host for Impatient {
    fn now(&self) -> Option<Duration> {
        None
    }

    fn is_cancelled(&self) -> bool {
        self.has_heard.load(Relaxed)
    }

    fn warning(&self, warning: &Report) {
        *self.heard.lock().unwrap() = warning.render(false);
        self.has_heard.store(true, Relaxed);
    }
}

#[test]
fn a_long_run_says_so_and_why() {
    let host = Arc::new(Impatient::default());
    let text = "grid 400_000 by 400_000; moves right, down; block where gcd(row, col) == 7; mod 10^9 + 7";
    assert!(spec(text).run("", &options().threads(1).host(host.clone())).is_err());
    let heard = host.heard.lock().unwrap();
    assert!(heard.contains("ways::long_run") && heard.contains("this rule allows no shortcut"), "{heard}");
}

#[test]
fn a_hopeless_spec_gets_a_report_within_two_seconds_of_work() {
    for statements in [
        "grid 10^5 by 10^5; moves right, down; print len(covered)",
        "grid 30 by 30; moves orthogonal; must visit where row * col % 10 == 1; minimize steps",
        "grid len([p for p in 2..10^6 if all([p % d != 0 for d in 2..p - 1])]) by 3; moves right, down",
        "grid 2000 by 2000; moves right weight 1 / row; moves down",
        "grid 30 by 30; moves orthogonal; no revisits; maximize path_sum(row)",
        "grid 900 by 900; start anywhere; end anywhere; moves king; require here != origin; minimize steps + origin[1] % 2",
    ] {
        let host = Arc::new(Impatient::default());
        let options = Options::new().timeout(Duration::from_secs(2)).max_memory(4 << 30).host(host.clone());
        let error = spec(statements).run("", &options).unwrap_err();
        let is_refused = ["ways::work", "ways::memory"].contains(&error.reports()[0].code());
        assert!(is_refused || host.heard.lock().unwrap().contains("ways::long_run"), "{statements}: {error}");
    }
}

#[test]
fn a_price_past_64_bits_does_not_wrap() {
    refusal("grid x in 0..10^11, y in 0..3000; moves orthogonal; length 10^12; end anywhere; mod 7");
}

#[test]
fn a_rule_that_never_binds_is_only_checked() {
    let walk = "grid 150 by 150; moves orthogonal; minimize path_sum(row * col % 9 + 1)";
    let plain = spec(walk).run("", &options()).unwrap().to_string();
    for rule in ["keep steps <= 9000", "keep path_sum(row) <= 10^6"] {
        let answer = spec(&format!("{walk}; {rule}")).run("", &options()).unwrap();
        assert!(answer.to_string() == plain && answer.rewrites().contains(&"relaxed"), "{rule}");
    }
}

#[test]
fn explain_names_the_engine_that_runs() {
    for statements in [
        "grid 3 by 3; moves right, down",
        "grid 300 by 300; moves right, down; require turns <= 3; mod 10^9 + 7",
        "grid 30 by 30; moves right, down; keep 60 // (row + col - 1) >= 0 or 1 // (row - 40) > 0; mod 97",
        "grid 10^5 by 10^5; moves right, down; block where (row + col) % 50 == 20 or gcd(row, col) == 3; end anywhere; mod 97",
        "grid 20 by 20; moves right * k, down * k for k in 1..sum([c % 2 for c in col..20]) if step != last",
        "grid 5 by 5; moves orthogonal; no revisits",
        "grid 100 by 100; moves orthogonal; no revisits; keep turns <= 2",
        "grid 30 by 30; moves right, down; print len(covered)",
    ] {
        let spec = spec(statements);
        let explained = serde_json::to_value(Session::new(&spec, &options()).unwrap().explain(None).unwrap()).unwrap();
        let plan = &explained["plans"][0];
        assert_eq!(plan["engines"][0]["name"], spec.run("", &options()).unwrap().engines()[0], "{statements}");
        assert!(plan["engines"][0]["seconds"].as_f64().unwrap() < 5.0 && plan.get("refusal").is_none(), "{plan}");
    }
}

#[test]
fn a_forecast_far_below_the_best_price_is_followed() {
    let narrow = |rule: &str| spec(&format!("grid 400_000 by 400_000; moves right, down; keep {rule}; mod 10^9 + 7"));
    let (plain, hidden) = (narrow("abs(row - col) <= 3"), narrow("(row - col) ^ 4 < 99"));
    let answer = hidden.run("", &options().threads(1)).unwrap();
    assert_eq!(answer.engines(), ["graph"]);
    assert_eq!(answer.to_string(), plain.run("", &options()).unwrap().to_string());
}
