//! Someone's program, tested against a spec.

use std::fmt;
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::{Error, Execution, Session};
use crate::diagnostic::{Code, Diagnostic};
use crate::tools::stress::{self, Findings, Subject};

/// What came of testing a program.
///
/// It displays as `ways stress` prints it, which after a failure is the input, and serialises as `--json` does.
#[derive(Clone, Debug)]
pub struct Stress {
    findings: Findings,
    seed: u64,
    failure: Option<Error>,
}

impl Stress {
    /// How the program failed, if it did.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }
}

impl Session {
    /// Draws `runs` inputs, compares the program's output on each with the spec's, and shrinks the first that fails.
    ///
    /// `program` takes an input, the time that it may use, and the bytes that it may print.
    ///
    /// # Errors
    /// As for [`Session::generate`]; also the first error of `program`, or the spec's if it answers no input at all.
    pub fn stress(
        &self,
        seed: u64,
        runs: u64,
        time_limit: Duration,
        mut program: impl FnMut(&str, Duration, u64) -> Result<Execution, Error> + Send,
    ) -> Result<Stress, Error> {
        let mut cannot_run = None;
        let findings = self.attempt(|runner| {
            let mut run = |input: &str, time, bytes| {
                program(input, time, bytes).map_err(|error| {
                    cannot_run = Some(error);
                    Diagnostic::new(Code::File, "the program cannot be run")
                })
            };
            runner.check()?;
            stress::stress(runner, Subject { run: &mut run, time_limit }, seed, runs)
        });
        let findings = findings.map_err(|error| cannot_run.unwrap_or(error))?;

        if let (Some(refusal), None) = (&findings.refusal, &findings.failure) {
            let (skipped, reason) = (findings.skipped, self.report(refusal.clone()));
            self.note(&format!(
                "note: {skipped} left out, for which the spec itself has no answer; in the first, {reason}"
            ));
        }
        let failure = findings.failure.as_ref().map(|failure| Error::plain(failure.report(seed)));
        Ok(Stress { findings, seed, failure })
    }
}

impl fmt::Display for Stress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.findings.failure, self.findings.compared) {
            (Some(failure), _) => formatter.write_str(&failure.input),
            (None, 1) => writeln!(formatter, "no difference on 1 input"),
            (None, compared) => writeln!(formatter, "no difference on {compared} inputs"),
        }
    }
}

impl Serialize for Stress {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Findings { compared, skipped, failure, .. } = &self.findings;
        let mut object = json!({"compared": compared, "failure": failure, "seed": self.seed.to_string()});
        if failure.is_none() {
            object["skipped"] = json!(skipped);
        }
        object.serialize(serializer)
    }
}
