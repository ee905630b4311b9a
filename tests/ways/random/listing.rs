//! `ways paths` on the random specs that have a short list.

use super::sketch::Sketch;
use super::{BUDGET, setting, small};
use crate::enumeration;
use crate::paths::{enumerated, lines, paths};

#[test]
fn lists_ranks_and_verdicts_agree_with_enumeration() {
    let families = [small::boxes, small::jumps, small::walks, small::shortest, small::tracks, small::avoiding];
    let (first, mut compared) = (setting("WAYS_RANDOM_SEED", 0), 0);
    for seed in first..first + setting("WAYS_RANDOM_COUNT", 12) {
        for make in families {
            let spec = make(Sketch::new(seed)).without("print").without("mod").text();
            let count = enumeration::expect(&format!("{spec}\nprint count"), BUDGET).map(|found| found.to_string());
            if count.is_none_or(|count| count.contains("ways::")) {
                continue;
            }
            let expected = enumerated(&spec);
            assert_eq!(lines(&paths(&spec, &["--limit", "10000"])), expected, "{spec}");
            let place = seed as usize * 7 % expected.len().max(1);
            let Some(path) = expected.get(place) else { continue };
            // With an engine forced, each fork is counted afresh and no table is built.
            for engine in ways::ENGINES {
                let ranked = paths(&spec, &["--nth", &(place + 1).to_string(), "--engine", engine]);
                assert!(ranked.stderr.contains("ways::declined") || ranked.answer() == path, "{spec}");
            }
            assert_eq!(paths(&spec, &["--why", path]).answer(), "This path counts.", "{path} in\n{spec}");
            compared += 1;
        }
    }
    assert!(compared > 0);
}
