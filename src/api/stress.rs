//! Someone's program, tested against a spec.

use std::fmt;
use std::sync::OnceLock;
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::{Error, Execution, Session};
use crate::diagnostic::{Code, Diagnostic};
use crate::tools::difference::Tolerance;
use crate::tools::stress::{self, Findings, Run, Subject};

/// Runs a program. It takes an input, the time that the program may use, and the bytes that it may print.
pub type Program<'a> = dyn FnMut(&str, Duration, u64) -> Result<Execution, Error> + Send + 'a;

/// The program as the tools call it. They cannot carry its error, which goes into `cannot_run`.
pub(super) fn adapted<'a>(program: &'a mut Program<'_>, cannot_run: &'a OnceLock<Error>) -> Run<'a> {
    Box::new(move |input, time, bytes| {
        program(input, time, bytes).map_err(|error| {
            cannot_run.get_or_init(|| error);
            Diagnostic::new(Code::File, "the program cannot be run")
        })
    })
}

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
    /// The last few inputs are as large as the spec allows. `program` is called as a [`Program`] is.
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
        let (cannot_run, tolerance) = (OnceLock::new(), self.options.tolerance.map(Tolerance::Inexact));
        let findings = self.attempt(|runner| {
            let mut subject = Subject { run: adapted(&mut program, &cannot_run), time_limit, tolerance };
            stress::stress(&mut self.picker(runner)?, &mut subject, seed, runs)
        });
        let findings = findings.map_err(|error| cannot_run.into_inner().unwrap_or(error))?;

        if let (Some(refusal), None) = (&findings.refusal, &findings.failure) {
            let (skipped, reason) = (findings.skipped, self.report(refusal.clone()));
            self.note(&format!(
                "note: {skipped} left out, for which the spec itself has no answer; in the first, {reason}"
            ));
        }
        let mut failure = findings.failure.as_ref().map(|failure| Error::plain(failure.report(seed)));
        if findings.needs_size {
            let help = "it passed every small input; to leave out the largest, bound the sizes with `--where`";
            failure = failure.map(|failure| failure.help(help));
        }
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
