//! Random inputs that a spec accepts, and smaller inputs like a given one.

mod candidates;
mod item;
mod quantities;
mod random_source;
mod random_values;
mod shrink;
mod write;

use crate::check::model::Model;
use crate::diagnostic::{Class, Code, Diagnostic, Fallible};
use crate::host::Budget;
pub(crate) use candidates::{largest_input, nth_seed, small_input};
use random_source::RandomSource;
pub(crate) use shrink::shrink;

/// How many times a whole input is drawn before giving up.
const ATTEMPTS: u64 = 300;

/// What decides an input.
#[derive(Clone, Copy)]
pub(crate) struct Recipe {
    /// How far sizes go beyond their least; `None` makes them as large as the spec allows.
    pub reach: Option<i64>,
    /// Seeds the style of each `read`: how dense its walls are, whether its cells form a chain.
    pub style: u64,
    pub seed: u64,
}

/// An input, with the values that it was written from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    pub text: String,
    /// The bounds that were chosen where the spec has none.
    pub notes: Vec<String>,
    /// The header and then each case, with a table for each `read` item.
    rounds: Vec<Vec<Values>>,
}

/// The values of one item, row by row. A character is its place in the item's alphabet.
#[derive(Clone, Debug, Default)]
struct Values {
    rows: usize,
    columns: usize,
    values: Vec<i64>,
}

pub(crate) fn generate(model: &Model, recipe: Recipe, budget: &Budget) -> Fallible<Draft> {
    let mut source = RandomSource::new(recipe);
    let mut attempt = 0;
    loop {
        source.begin_attempt(attempt);
        attempt += 1;
        let mut mistake = match write::write(model, &mut source, budget) {
            Ok(draft) => return Ok(Draft { notes: source.into_notes(), ..draft }),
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
