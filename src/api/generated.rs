//! Random inputs.

use std::fmt;

use serde::Serialize;

use super::{Error, Session};
use crate::diagnostic::Fallible;
use crate::solve::Runner;
use crate::tools::generate::{Draft, largest_input, small_input};

/// How many of the bounds that were chosen the host hears of.
const MOST_NOTES: usize = 10;

/// How large a generated input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Size {
    /// Sizes are a few above their least.
    Small,
    /// Sizes are as large as the spec allows.
    Max,
}

impl Size {
    pub(super) fn draw(self, Runner { model, solver, .. }: Runner<'_>, seed: u64) -> Fallible<Draft> {
        match self {
            Self::Small => small_input(model, seed, 3 + (seed % 5) as i64, solver.budget),
            Self::Max => largest_input(model, seed, solver.budget),
        }
    }
}

/// An input that a spec accepts. It displays as its text, and serialises as `ways gen --json` does.
#[derive(Clone, Debug, Serialize)]
pub struct Generated {
    input: String,
    seed: String,
    notes: Vec<String>,
}

impl Session {
    /// Draws an input that meets the spec's `read`s and `assume`s. The same seed gives the same input.
    ///
    /// # Errors
    /// A mistake that no input could mend, an `assume` that no random input meets, or a limit.
    pub fn generate(&self, size: Size, seed: u64) -> Result<Generated, Error> {
        let Draft { text, mut notes, .. } =
            self.attempt(|runner| runner.check().and_then(|()| size.draw(runner, seed)))?;
        if !self.spec.reads_input() {
            notes.push("the spec has no `read`, so its input is empty".into());
        }
        self.note_chosen_bounds(&notes);
        Ok(Generated { input: text, seed: seed.to_string(), notes })
    }

    pub(super) fn note_chosen_bounds(&self, notes: &[String]) {
        notes.iter().take(MOST_NOTES).for_each(|note| self.note(&format!("note: {note}")));
    }
}

impl fmt::Display for Generated {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.input)
    }
}
