//! The answer for each value of a `param`.

use std::fmt;
use std::ops::{ControlFlow, RangeInclusive};

use serde::Serialize;

use super::{Error, Input, Session};
use crate::host::parallel::on_large_stack;

/// The answer for one value of a `param`.
///
/// It displays as a line of an OEIS b-file, and serialises as a line of `ways seq --json`.
#[derive(Clone, Debug, Serialize)]
pub struct Term {
    lines: Vec<Vec<String>>,
    name: String,
    value: String,
}

impl Term {
    /// Each printed line as its items.
    pub fn lines(&self) -> &[Vec<String>] {
        &self.lines
    }
}

impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.value, self.lines.concat().join(" "))
    }
}

impl Session {
    /// Answers the same input with the `param` called `name` set to each of the `values`, and gives each term to
    /// `visit` as soon as it is found, until that breaks.
    ///
    /// # Errors
    /// As for [`Session::new`] and [`Session::answer`].
    pub fn sequence(
        &self,
        name: &str,
        values: RangeInclusive<i64>,
        mut input: Input<'_>,
        mut visit: impl FnMut(Term) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        let options = self.options.clone().unset(name);
        // A pipe can be read only once.
        let mut memory = self.budget.empty_reservation("the input");
        let mut bytes = None;

        on_large_stack(|| {
            for value in values.map(|value| value.to_string()) {
                let session = self.with_options(&options.clone().set(name, &value))?;
                let bytes: &Vec<u8> = match &bytes {
                    Some(bytes) => bytes,
                    None => bytes.insert(input.read_whole(&mut memory).map_err(Error::plain)?),
                };

                let again = Input::reader(&input.0.name, bytes.as_slice(), Some(bytes.len() as u64));
                let (lines, _) = session.attempt(|runner| runner.collect(again.0))?;
                if visit(Term { lines, name: name.into(), value }).is_break() {
                    break;
                }
            }
            Ok(())
        })
    }
}
