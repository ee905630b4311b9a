//! How an answer would be found.

use std::fmt;

use serde::Serialize;

use super::{Error, Input, Session, Size};
use crate::solve::why_no_paths;
use crate::tools::explain::{PlanSummary, explain};
use crate::tools::generate::Picker;

/// The plan for each question that a spec's `print`s ask, with its engine and its cost.
///
/// It displays as `ways explain` prints it, and serialises as `ways explain --json` does.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    plans: Vec<PlanSummary>,
}

impl Session {
    /// Explains the first case of the input or, without one, of the largest input that the spec allows. If that case
    /// has no path, the warning `ways::no_paths` says why.
    ///
    /// # Errors
    /// A mistake in the input, or a limit.
    pub fn explain(&self, input: Option<Input<'_>>) -> Result<Explanation, Error> {
        let mut generated = String::new();
        if input.is_none() && self.spec.reads_input() {
            let largest = self.attempt(|runner| Size::Max.draw(&Picker::new(runner, self.condition.as_ref()), 0))?;
            self.note("note: with no input given, this explains what `ways gen --size max --seed 0` prints");
            self.pass_on_notes(&mut largest.notes.iter());
            generated = largest.text;
        }
        let input = input.unwrap_or_else(|| Input::text("generated input", &generated));

        self.attempt(|runner| {
            let mut plans = Vec::new();
            runner.each_case(input.0, &mut |puzzle| {
                plans = explain(puzzle, runner.solver)?;
                why_no_paths(puzzle, false, runner.solver.budget).into_iter().for_each(runner.warn);
                Ok(false)
            })?;
            Ok(Explanation { plans })
        })
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.plans.is_empty() {
            return writeln!(formatter, "Nothing that is printed depends on the paths, so nothing is walked.");
        }
        formatter.write_str(&self.plans.iter().map(PlanSummary::to_string).collect::<Vec<_>>().join("\n"))
    }
}
