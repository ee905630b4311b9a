//! Random inputs, alone or as a set of tests.

use std::fmt;

use serde::Serialize;

use super::{Error, Session};
use crate::diagnostic::Fallible;
use crate::solve::Runner;
use crate::tools::generate::{Picker, Sizes, Test, TestInput, series};

/// How many notes on one set of inputs the host hears.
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
    pub(super) fn draw(self, picker: &Picker<'_>, seed: u64) -> Fallible<TestInput> {
        match self {
            Self::Small => picker.small(seed),
            Self::Max => picker.largest(seed),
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
    /// A mistake that no input could mend, an `assume` or a condition that no random input meets, or a limit.
    pub fn generate(&self, size: Size, seed: u64) -> Result<Generated, Error> {
        let TestInput { text, mut notes, .. } = self.attempt(|runner| size.draw(&self.picker(runner)?, seed))?;
        if !self.spec.reads_input() {
            notes.push("the spec has no `read`, so its input is empty".into());
        }
        self.pass_on_notes(&mut notes.iter());
        Ok(Generated { input: text, seed: seed.to_string(), notes })
    }

    /// Draws `count` different inputs, or as many as it can find, and answers them. The shortest comes first. Without
    /// a `size` they rise from the least case to the largest.
    ///
    /// # Errors
    /// As for [`Session::generate`]; also the spec's, if it answers no input at all.
    pub fn generate_tests(&self, size: Option<Size>, seed: u64, count: u64) -> Result<Vec<Test>, Error> {
        let sizes = size.map_or(Sizes::Rising, |size| if size == Size::Max { Sizes::Largest } else { Sizes::Small });
        let series = self.attempt(|runner| series(&mut self.picker(runner)?, sizes, seed, count))?;
        self.pass_on_notes(&mut series.notes.iter());
        Ok(series.tests)
    }

    /// A source of inputs, once the mistakes that need none are ruled out.
    pub(super) fn picker<'a>(&'a self, runner: Runner<'a>) -> Fallible<Picker<'a>> {
        runner.check()?;
        self.budget.begin("drawing inputs", 0);
        Ok(Picker::new(runner, self.condition.as_ref()))
    }

    pub(super) fn pass_on_notes(&self, notes: &mut dyn Iterator<Item = &String>) {
        notes.take(MOST_NOTES).for_each(|note| self.note(&format!("note: {note}")));
    }
}

impl fmt::Display for Generated {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.input)
    }
}
