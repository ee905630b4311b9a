//! Random inputs that a spec accepts, and smaller inputs like a given one.

mod case_sums;
mod closing;
mod condition;
mod item;
mod patterns;
mod picker;
mod quantities;
mod random_source;
mod random_values;
mod series;
mod shrink;
mod write;

use std::hash::BuildHasher;

use crate::check::model::Model;
use crate::diagnostic::{Class, Code, Diagnostic, Fallible};
use crate::host::Budget;
pub(super) use closing::closing_line;
pub(crate) use condition::Condition;
pub(crate) use picker::{Pick, Picker, nth_seed};
use random_source::RandomSource;
pub use series::Test;
pub(crate) use series::{Sizes, series};
pub(crate) use shrink::shrink;

/// How many times a whole input is drawn before giving up.
const ATTEMPTS: u64 = 300;

/// How large the sizes of an input are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    /// At most this far beyond their least.
    Reach(i64),
    /// With about this percentage of the digits of their greatest.
    Percent(u32),
}

impl Extent {
    pub const LARGEST: Self = Self::Percent(100);

    pub fn reach(self) -> Option<i64> {
        match self {
            Self::Reach(reach) => Some(reach),
            Self::Percent(_) => None,
        }
    }
}

/// What decides an input.
#[derive(Clone, Copy)]
struct Recipe {
    extent: Extent,
    /// Picks one of the sizes, which stays at its least: that gives a single row, column or case.
    thin: Option<u64>,
    /// Seeds the style of each `read`: how dense its walls are, whether its cells form a chain.
    style: u64,
    seed: u64,
}

/// An input, with the values that it was written from.
#[derive(Clone, Debug, Default)]
pub(crate) struct TestInput {
    pub text: String,
    /// The bounds that were chosen where the spec has none.
    pub notes: Vec<String>,
    /// The header and then each case, with a table for each `read` item.
    rounds: Vec<Vec<Values>>,
}

/// The values of one item, row by row. Its [`Symbols`](item::Symbols) say what they stand for.
#[derive(Clone, Debug, Default)]
struct Values {
    rows: usize,
    columns: usize,
    values: Vec<i64>,
    /// How much of each row is written. This is empty if all of each is.
    lengths: Vec<usize>,
}

impl Values {
    fn written_rows(&self) -> impl Iterator<Item = &[i64]> {
        let rows = self.values.chunks(self.columns.max(1)).enumerate();
        rows.map(|(index, row)| &row[..self.lengths.get(index).map_or(row.len(), |length| row.len().min(*length))])
    }
}

fn generate(model: &Model, recipe: Recipe, budget: &Budget) -> Fallible<TestInput> {
    let mut source = RandomSource::new(recipe, model);
    let mut attempt = 0;
    loop {
        source.begin_attempt(attempt);
        attempt += 1;
        let mut mistake = match write::write(model, &mut source, budget) {
            Ok(input) => return Ok(TestInput { notes: source.into_notes(), ..input }),
            Err(mistake) if mistake.code.class() == Class::Limit && mistake.code != Code::InputSize => {
                return Err(mistake);
            }
            Err(mistake) => mistake,
        };
        if attempt == ATTEMPTS || source.has_drawn_too_much() {
            mistake.labels.retain(|label| label.window.is_none());
            mistake.message = format!("no random input fitted the spec; in the last one, {}", mistake.message);
            mistake.help = Some("give each `read` a range, as in `K in 0..N`, in place of an `assume`".into());
            mistake.code = Code::NoInputFound;
            return Err(mistake);
        }
    }
}

/// Why an attempt was given up.
fn unfit(why: impl Into<String>, span: crate::diagnostic::Span) -> Diagnostic {
    Diagnostic::new(Code::NoInputFound, why).at(span, "this was not met")
}

/// Stands for a text in a set of those that have been seen.
pub(super) fn fingerprint(text: &str) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(text)
}
