//! `ways paths` on the random specs that have a short list.

use super::draft::Draft;
use super::families::{boxes, jumps, mazes, self_avoiding, tracks, walks};
use super::family::Family;
use super::sketch::Sketch;
use crate::coverage::Coverage;
use crate::paths::{enumerated, lines, paths};

const LISTED: Family = Family {
    specs: 60,
    floors: &[
        ("graph", 80),
        ("sweep", 40),
        ("flood", 40),
        ("power", 15),
        ("contract", 4),
        ("frontier", 5),
        ("search", 5),
    ],
    ..Family::new("listing", draw)
};

fn draw(mut s: Sketch) -> Draft {
    let draw = s.pick(&[boxes::small, jumps::small, walks::small, mazes::small, tracks::small, self_avoiding::small]);
    draw(s).without("mod").printing("count")
}

#[test]
fn lists_ranks_and_verdicts_agree_with_enumeration() {
    let mut coverage = Coverage::default();
    for (trial, _) in LISTED.trials().filter(|(_, truth)| truth.errors.is_empty()) {
        let spec = trial.draft.text();
        let expected = enumerated(&spec);
        assert_eq!(lines(&paths(&spec, &["--limit", "10000"])), expected, "{spec}");

        let place = trial.seed as usize * 7 % expected.len().max(1);
        let Some(path) = expected.get(place) else { continue };
        assert_eq!(paths(&spec, &["--why", path]).answer(), "This path counts.", "{path} in\n{spec}");

        // With an engine forced, each fork is counted afresh and no table is built.
        for &engine in ways::ENGINES {
            let ranked = paths(&spec, &["--nth", &(place + 1).to_string(), "--engine", engine]);
            if !ranked.stderr.contains("ways::declined") {
                assert_eq!(ranked.answer(), path, "`{engine}` on\n{spec}");
                coverage.record([engine]);
            }
        }
    }
    LISTED.assert_floors(&coverage);
}
