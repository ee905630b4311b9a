//! What a family of random specs consists of, and the runner that takes it through its seeds.

use std::env;
use std::ops::Range;

use super::draft::Draft;
use super::setup::{Oracle, Runs};
use super::shrink::shrink;
use super::sketch::Sketch;
use super::trial::{Trial, Truth};
use crate::coverage::{Coverage, Floor};

/// A family whose oracle answers none of this many drafts is broken.
const MOST_DRAFTS: u64 = 1 << 12;
const MOST_FAILURES: usize = 5;

pub struct Family {
    /// It salts the seeds, so that families that share code still draw different specs.
    pub name: &'static str,
    pub draw: fn(Sketch) -> Draft,
    pub oracle: Oracle,
    pub runs: Runs,
    /// How many specs it gets outside a hunt.
    pub specs: u64,
    /// In percent of the specs. [`Trial::compare`] lists the events. A word in backquotes is one too, of each spec that
    /// uses it and that has paths and an answer.
    pub floors: &'static [Floor],
}

/// Declares a file's families, with a test for each. An entry names the function that draws the specs, and gives the
/// fields in which it differs from [`Family::new`].
macro_rules! families {
    ($($draw:ident { $($field:ident: $value:expr,)* })*) => {
        pub const FAMILIES: &[Family] =
            &[$(Family { $($field: $value,)* ..Family::new(concat!(module_path!(), "::", stringify!($draw)), $draw) }),*];

        mod agree {
            $(#[test]
            fn $draw() {
                let is_this = |family: &&super::Family| family.name.ends_with(concat!("::", stringify!($draw)));
                super::FAMILIES.iter().find(is_this).unwrap().run();
            })*
        }
    };
}
pub(super) use families;

impl Family {
    /// Specs small enough to enumerate, answered in every way.
    pub const fn new(name: &'static str, draw: fn(Sketch) -> Draft) -> Self {
        Self { name, draw, oracle: Oracle::Enumeration, runs: Runs::All, specs: 30, floors: &[] }
    }

    pub fn run(&self) {
        assert!(!self.floors.is_empty(), "{} must have a floor", self.name);
        let (mut coverage, mut failed) = (Coverage::default(), Vec::new());
        for (trial, truth) in self.trials() {
            match trial.compare(self.runs, &truth) {
                Ok(events) => coverage.record(events.into_iter().chain(self.words_in(&trial, &truth))),
                Err(failure) => {
                    let seed = trial.seed;
                    failed.push(seed);
                    println!("{} fails on seed {seed}: {}", self.name, shrink(trial, *failure));
                }
            }
            if failed.len() == MOST_FAILURES {
                break;
            }
        }

        assert!(failed.is_empty(), "seeds {failed:?} fail");
        self.assert_floors(&coverage);
    }

    fn words_in(&self, trial: &Trial, truth: &Truth) -> Vec<&'static str> {
        let is_used = |event: &&str| event.starts_with('`') && trial.draft.mentions(event.trim_matches('`'));
        let events = self.floors.iter().map(|(event, _)| *event).filter(is_used);
        events.filter(|_| truth.has_paths && truth.answer.is_some()).collect()
    }

    pub fn assert_floors(&self, coverage: &Coverage) {
        let specs = self.seeds().count() as u64;
        coverage.assert_reaches(
            &format!("{specs} specs of {}", self.name),
            self.floors.iter().map(|&(event, percent)| (event, specs * percent / 100)),
        );
    }

    /// A spec for each seed, with what the oracle says of it.
    pub fn trials(&self) -> impl Iterator<Item = (Trial, Truth)> {
        self.seeds().map(|seed| self.trial(seed))
    }

    fn seeds(&self) -> Range<u64> {
        let first = setting("WAYS_RANDOM_SEED").unwrap_or(0);
        first..first + setting("WAYS_RANDOM_COUNT").unwrap_or(self.specs)
    }

    /// Draws again until the oracle can answer and, for nine seeds in ten, until there is a path.
    fn trial(&self, seed: u64) -> (Trial, Truth) {
        let salt = self.name.bytes().fold(0, |hash: u64, byte| hash.wrapping_mul(131) ^ u64::from(byte));
        let answered = (0..MOST_DRAFTS).filter_map(|attempt| {
            let draft = (self.draw)(Sketch::new(salt ^ (seed * MOST_DRAFTS + attempt)));
            let trial = Trial::new(draft, self.oracle, seed);
            trial.assert_is_a_spec();
            trial.truth().map(|truth| (trial, truth))
        });
        let mut wanted = answered.filter(|(_, truth)| truth.has_paths || seed % 10 == 9);
        wanted.next().unwrap_or_else(|| panic!("{} draws nothing with a known answer from seed {seed}", self.name))
    }
}

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok().map(|value| value.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}
