//! Inputs held to the strict layout of a contest's tests.

use std::fmt;

use super::{Error, Input, Session};
use crate::bind;
use crate::diagnostic::{Code, Diagnostic};
use crate::tools::strict::{Coverage, transcribe};

/// Accepts only inputs that are laid out as [`Session::generate`] writes them, and notes which bounds they reach.
pub struct Validator<'a> {
    session: &'a Session,
    coverage: Coverage,
    valid_inputs: usize,
}

impl Session {
    /// A validator that has seen no input yet.
    pub fn validator(&self) -> Validator<'_> {
        Validator { session: self, coverage: Coverage::default(), valid_inputs: 0 }
    }
}

impl Validator<'_> {
    /// As [`Session::validate`], and then compares the layout.
    ///
    /// # Errors
    /// A mistake in the input, the first difference in its layout, or a limit.
    pub fn validate(&mut self, mut input: Input<'_>) -> Result<(), Error> {
        let mut memory = self.session.budget.empty_reservation("the input");
        let coverage = self.session.attempt(|runner| {
            let bytes = input.read_whole(&mut memory)?;
            let (name, size) = (input.0.name.as_str(), bytes.len() as u64);
            let again = bind::Input { name: name.into(), bytes: Box::new(bytes.as_slice()), size: Some(size) };
            runner.each_case(again, &mut |_| Ok(true))?;

            // The text is written again, item by item.
            memory.grow(2 * size)?;
            let transcript = transcribe(runner, name, &bytes)?;
            transcript.compare(name, &bytes)?;
            if !self.session.meets_the_condition(&transcript.text, runner)? {
                return Err(Diagnostic::new(Code::BrokenAssume, format!("`{name}` breaks the condition of `--where`")));
            }
            Ok(transcript.coverage)
        })?;
        self.coverage.add(coverage);
        self.valid_inputs += 1;
        Ok(())
    }

    /// If there were several valid inputs, gives the warning `ways::unreached_bound` for the bounds that none reached.
    pub fn finish(self) {
        if let Some(warning) = self.coverage.warning().filter(|_| self.valid_inputs > 1) {
            self.session.warn_unless_allowed(warning);
        }
    }
}

impl fmt::Debug for Validator<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Validator").field("session", self.session).finish_non_exhaustive()
    }
}
