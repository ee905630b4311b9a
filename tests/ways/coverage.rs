//! Counts what a test really exercised, so that it cannot pass because every engine declined.

use std::collections::BTreeMap;

use ways::{ENGINES, REWRITES};

/// The name of an engine, a rewrite or another event, and the least share or number of times that it must be seen.
pub type Floor = (&'static str, u64);

/// How often each event was seen.
#[derive(Default)]
pub struct Coverage(BTreeMap<&'static str, u64>);

impl Coverage {
    pub fn record(&mut self, events: impl IntoIterator<Item = &'static str>) {
        for event in events {
            *self.0.entry(event).or_default() += 1;
        }
    }

    /// Prints the counts, and fails if one is below its floor. A floor of 0 would prove nothing, so it counts as 1.
    #[track_caller]
    pub fn assert_reaches(&self, subject: &str, floors: impl IntoIterator<Item = Floor>) {
        println!("{subject}: {:?}", self.0);
        let shortfall = |(event, floor): Floor| {
            let (seen, floor) = (self.0.get(event).copied().unwrap_or(0), floor.max(1));
            (seen < floor).then(|| format!("`{event}` was seen {seen} times, and must be seen {floor} times"))
        };
        let shortfalls: Vec<String> = floors.into_iter().filter_map(shortfall).collect();
        assert!(shortfalls.is_empty(), "in {subject}:\n{}", shortfalls.join("\n"));
    }
}

/// Fails unless each engine and each rewrite has a floor, so that a new one cannot go untested.
#[track_caller]
pub fn assert_all_have_floors(floors: &[Floor]) {
    let has_floor = |name: &str| floors.iter().any(|(event, _)| *event == name);
    let missing: Vec<_> = ENGINES.iter().chain(REWRITES).filter(|name| !has_floor(name)).collect();
    assert!(missing.is_empty(), "{missing:?} must be given a floor");
}

/// Whether the printed lines hold more than `0`, `false` and `none`.
///
/// Only such answers count for an engine, since each engine is credited with a puzzle that the planner finds hopeless.
pub fn shows_paths(printed: &str) -> bool {
    printed.contains("true") || printed.contains(|c| matches!(c, '1'..='9'))
}

/// Whether a forced engine may give this error in place of an answer. A timeout is never such an excuse.
pub fn is_refusal(code: &str) -> bool {
    matches!(code, "ways::declined" | "ways::memory" | "ways::work")
}
