//! A whole set of tests with their answers, from the least case to the largest.

use std::collections::{BTreeMap, BTreeSet};

use super::{Extent, Pick, Picker, nth_seed};
use crate::diagnostic::{Code, Fallible};

/// How many inputs are compared to pick each test.
const CANDIDATES: u64 = 24;
/// How many other extents are tried for a test that cannot be had at its own.
const RETRIES: u64 = 8;
/// How many tests of a rising series are as large as the spec allows, at most.
const MOST_LARGEST: u64 = 6;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sizes {
    Small,
    Largest,
    Rising,
}

/// An input, and what the spec prints for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Test {
    /// In the layout that `ways check --strict` accepts.
    pub input: String,
    /// Its lines end in LF.
    pub answer: String,
}

pub(crate) struct Series {
    /// The shortest input comes first.
    pub tests: Vec<Test>,
    /// The bounds that were chosen, and how the series falls short of what was asked for.
    pub notes: BTreeSet<String>,
}

/// `count` different tests, or as many as can be found.
pub(crate) fn series(picker: &mut Picker<'_>, sizes: Sizes, seed: u64, count: u64) -> Fallible<Series> {
    let budget = picker.runner.solver.budget;
    let mut search = Search { picker, ceiling: 100, notes: BTreeSet::new() };
    let (mut tests, mut memory) = (BTreeMap::new(), budget.empty_reservation("the tests"));
    let (mut refusal, mut misses) = (None, 0);
    budget.begin("making tests", count);

    for index in 0..count {
        let (extent, thin) = slot(sizes, index, count);
        match search.test(extent, thin, nth_seed(seed, index)) {
            Ok(Some(test)) => {
                memory.grow((test.input.len() + test.answer.len()) as u64)?;
                tests.insert((test.input.len(), index), test);
                misses = 0;
            }
            missed => {
                refusal = refusal.or(missed.err());
                misses += 1;
            }
        }
        budget.advance(1, 0)?;
        if misses == RETRIES || refusal.is_some() && tests.is_empty() && misses > 1 {
            break;
        }
    }

    if let Some(refusal) = refusal.filter(|_| tests.is_empty()) {
        return Err(refusal);
    }
    if (tests.len() as u64) < count {
        search.notes.insert(format!("only {} of {count} different tests were found", tests.len()));
    }
    Ok(Series { tests: tests.into_values().collect(), notes: search.notes })
}

/// The extent of a test, and which size it keeps thin. The ends come first, so that no other test takes their inputs.
fn slot(sizes: Sizes, index: u64, count: u64) -> (Extent, Option<u64>) {
    let small = Extent::Reach(2 + (index % 7) as i64);
    let (largest, middling) = ((count / 4).clamp(1, MOST_LARGEST), count / 4);
    match sizes {
        Sizes::Small => (small, None),
        Sizes::Largest => (Extent::LARGEST, None),
        Sizes::Rising if count == 1 => (small, None),
        Sizes::Rising if index == 0 => (Extent::Reach(0), None),
        Sizes::Rising if index <= largest => (Extent::LARGEST, index.is_multiple_of(2).then(|| index / 2 - 1)),
        Sizes::Rising if index <= largest + middling => {
            let step = u128::from(index - largest) * 50 / u128::from(middling);
            (Extent::Percent(95 - step as u32), None)
        }
        Sizes::Rising => (small, None),
    }
}

struct Search<'a, 'b> {
    picker: &'a mut Picker<'b>,
    /// The percentage above which inputs have proved too costly to answer, or have missed the condition.
    ceiling: u32,
    notes: BTreeSet<String>,
}

impl Search<'_, '_> {
    /// A new test of this extent or, failing that, of one near it.
    fn test(&mut self, mut extent: Extent, thin: Option<u64>, seed: u64) -> Fallible<Option<Test>> {
        let mut refusal = None;
        for retry in 0..RETRIES {
            if let Extent::Percent(percent) = extent {
                extent = match percent.min(self.ceiling) {
                    ..20 => Extent::Reach(6),
                    percent => Extent::Percent(percent),
                };
            }

            let picked = match self.picker.fresh(extent, thin, nth_seed(seed, retry), CANDIDATES) {
                Ok(Some(Pick { input, answer: Ok(answer) })) => {
                    self.notes.extend(input.notes);
                    return Ok(Some(Test { input: input.text, answer }));
                }
                Ok(Some(Pick { answer: Err(refusal), .. })) | Err(refusal) => Some(refusal),
                Ok(None) => None,
            };
            self.picker.runner.solver.budget.check_interruption()?;

            extent = match (extent, &picked) {
                (Extent::Reach(reach), None) => Extent::Reach(2 * reach + 1),
                (Extent::Percent(percent), None) => Extent::Percent(percent - 5),
                (Extent::Reach(_), Some(unmet)) if unmet.code == Code::NoInputFound => return Err(unmet.clone()),
                (Extent::Reach(reach), Some(_)) => Extent::Reach(reach / 2 + 1),
                (Extent::Percent(percent), Some(why)) => {
                    if self.ceiling == 100 {
                        self.notes.insert(format!("some tests are smaller than the spec allows: {}", why.message));
                    }
                    self.ceiling = percent.saturating_sub(25);
                    extent
                }
            };
            refusal = picked.or(refusal);
        }
        refusal.map_or(Ok(None), Err)
    }
}
