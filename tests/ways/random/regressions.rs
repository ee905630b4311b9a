//! The specs in `tests/regressions/`, each of which once failed, answered in every way.

use std::fs;

use super::draft::Draft;
use super::setup::{BARE_GRAPH, Oracle, Runs};
use super::trial::Trial;
use crate::support::files_below;

#[test]
fn past_failures_agree_with_an_oracle() {
    for path in files_below("tests/regressions", &["ways"]) {
        let draft = Draft::parse(&fs::read_to_string(&path).unwrap()).without("example");
        let answered = [Oracle::Enumeration, BARE_GRAPH].into_iter().find_map(|oracle| {
            let trial = Trial::new(draft.clone(), oracle, 0);
            trial.truth().map(|truth| (trial, truth))
        });

        let (trial, truth) = answered.unwrap_or_else(|| panic!("no oracle answers {}", path.display()));
        if let Err(failure) = trial.compare(Runs::All, &truth) {
            panic!("{}: {failure}", path.display());
        }
    }
}
