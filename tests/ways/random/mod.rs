//! Seeded random specs, each answered in every way that must agree.
//!
//! `WAYS_RANDOM_COUNT` sets the specs a family, `WAYS_RANDOM_SEED` the first seed, and `WAYS_RANDOM_FAMILY` the
//! families, with commas between them. Every engine is forced on every spec; `WAYS_RANDOM_VARIATIONS` limits
//! how many other runs (forms, threads, rewrites off) a spec gets. A failure is shrunk before it is shown; keep it in
//! `tests/regressions/`.
//!
//! ```text
//! WAYS_RANDOM_COUNT=2000 WAYS_RANDOM_FAMILY=boxes,large_boxes cargo test --test ways random -- --nocapture
//! ```

mod compare;
mod draft;
mod large;
mod listing;
mod parts;
mod phrases;
mod shrink;
mod sketch;
mod small;

use std::collections::BTreeMap;
use std::env;

use compare::{Reference, Trial};
use draft::Draft;
use sketch::Sketch;

use crate::enumeration::{self, Expected};
use crate::support::{files_below, repository};

struct Family {
    name: &'static str,
    make: fn(Sketch) -> Draft,
    /// The engines that must each answer one spec in ten, or the family no longer tests them.
    aims_at: &'static [&'static str],
}

macro_rules! families {
    ($($name:ident: $make:path, $aims_at:expr;)*) => {$(
        #[test]
        fn $name() {
            Family { name: stringify!($name), make: $make, aims_at: &$aims_at }.run();
        }
    )*};
}

families! {
    boxes: small::boxes, ["sweep", "flood", "power"];
    jumps: small::jumps, ["sweep", "flood"];
    leaps: small::leaps, ["quadrant"];
    slopes: small::slopes, ["flood"];
    walks: small::walks, ["sweep", "power"];
    shortest: small::shortest, ["flood"];
    loops: small::loops, ["flood"];
    open_axes: small::open, ["sweep", "power"];
    sparse: small::sparse, ["contract", "sweep"];
    plain_walks: small::plain_walks, ["contract", "power", "sweep"];
    strips: small::strips, ["power", "sweep"];
    tracks: small::tracks, ["meet", "sweep"];
    avoiding: small::avoiding, ["frontier", "search"];
    faults: small::faults, ["sweep"];
    large_boxes: large::boxes, ["sweep", "contract"];
    large_jumps: large::jumps, ["sweep"];
    large_slopes: large::slopes, ["flood"];
    large_walks: large::walks, ["sweep", "power"];
    large_mazes: large::mazes, ["flood"];
    large_sparse: large::sparse, ["contract"];
    large_plain_walks: large::plain_walks, ["contract", "power"];
    large_strips: large::strips, ["power"];
    large_avoiding: large::avoiding, ["frontier", "search"];
}

/// The moves that enumeration may make for one spec.
const BUDGET: usize = 4_000;

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

impl Family {
    fn reference(&self) -> Reference {
        if self.name.starts_with("large") { Reference::Graph } else { Reference::Enumeration }
    }

    /// Draws again until the reference can answer, and nearly always until there is a path.
    fn draw(&self, seed: u64) -> (Trial, Expected) {
        let family = self.name.bytes().fold(0, |hash: u64, byte| hash.wrapping_mul(131) ^ u64::from(byte));
        let mut drawn = (0..).filter_map(|attempt| {
            let draft = (self.make)(Sketch::new(family ^ (seed << 12) ^ attempt));
            let trial = Trial::new(draft, self.reference(), seed);
            trial.expected().map(|expected| (trial, expected))
        });
        drawn.find(|(_, expected)| expected.has_paths || seed % 10 == 9).unwrap()
    }

    fn run(&self) {
        if env::var("WAYS_RANDOM_FAMILY").is_ok_and(|names| !names.split(',').any(|name| name == self.name)) {
            return;
        }
        let count = setting("WAYS_RANDOM_COUNT", if self.reference() == Reference::Graph { 10 } else { 30 });
        let first = setting("WAYS_RANDOM_SEED", 0);
        let (mut tally, mut failures) = (BTreeMap::<String, u64>::new(), Vec::new());
        for seed in first..first + count {
            let (trial, expected) = self.draw(seed);
            *tally.entry("specs".into()).or_default() += 1;
            match trial.run(&expected) {
                Ok(events) => events.into_iter().for_each(|event| *tally.entry(event).or_default() += 1),
                Err(failure) => {
                    let report =
                        format!("FAILURE in family {}, seed {seed}: {}", self.name, shrink::shrink(trial, *failure));
                    println!("{report}");
                    failures.push(seed);
                    if failures.len() == 5 {
                        break;
                    }
                }
            }
        }
        println!("{}: {tally:?}", self.name);
        assert!(failures.is_empty(), "seeds {failures:?} fail");
        for engine in self.aims_at {
            let answered = tally.get(*engine).copied().unwrap_or(0);
            assert!(answered >= count / 10, "{engine} answered only {answered} of {count} specs");
        }
    }
}

#[test]
fn past_failures() {
    for path in files_below(repository("tests/regressions"), &["ways"]) {
        let draft = Draft::parse(&std::fs::read_to_string(&path).unwrap()).without("example");
        let small = enumeration::expect(&draft.text(), BUDGET).is_some();
        let trial = Trial::new(draft, if small { Reference::Enumeration } else { Reference::Graph }, 0);
        if let Err(failure) = trial.run(&trial.expected().unwrap()) {
            panic!("{}: {failure}", path.display());
        }
    }
}
