//! A spec and its setter's programs, as a problem that a judge can import.

use std::fmt;
use std::sync::OnceLock;
use std::time::Duration;

use super::stress::{Program, adapted};
use super::{Error, KeptTest, PackageFile, Session, Test};
use crate::diagnostic::{Class, Fallible};
use crate::solve::Runner;
use crate::tools::difference::Tolerance;
use crate::tools::package::{Entrant, Problem, package};
use crate::tools::stress::Subject;
use crate::tools::strict::transcribe;

/// One of the setter's programs.
pub struct Submission<'a> {
    /// The name of its file, without a folder.
    pub file_name: String,
    /// What that file holds.
    pub source: Vec<u8>,
    /// Whether it is meant to pass every test, or to fail one.
    pub is_accepted: bool,
    /// Runs it, as for [`Session::stress`].
    pub run: Box<Program<'a>>,
}

/// A problem in the ICPC package format.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Package {
    /// All that it holds.
    pub files: Vec<PackageFile>,
    /// For each submission: its path, and that of the first test that it fails.
    pub verdicts: Vec<(String, Option<String>)>,
    /// How the submissions that were meant to be accepted fail, if any does.
    pub failure: Option<Error>,
}

impl Session {
    /// Makes a package with `count` secret tests, the `kept` ones, and one more for each wrong submission that passes those. If none is
    /// found that fails it, there is the warning `ways::wrong_passes`.
    ///
    /// # Errors
    /// As for [`Session::stress`]; also an example that fails, or two submissions of one name.
    pub fn package(
        &self,
        seed: u64,
        count: u64,
        time_limit: Duration,
        kept: &[KeptTest],
        submissions: &mut [Submission<'_>],
    ) -> Result<Package, Error> {
        let (samples, tolerance, cannot_run) = (self.samples()?, self.options.tolerance, OnceLock::new());
        let problem = Problem {
            spec: &self.spec.source,
            settings: &self.options.settings,
            tolerance,
            condition: self.condition_text(),
            samples,
            kept,
            seed,
            count,
        };

        let contents = self.attempt(|runner| {
            let mut entrants = Vec::new();
            for Submission { file_name, source, is_accepted, run } in submissions {
                let subject =
                    Subject { run: adapted(run, &cannot_run), time_limit, tolerance: tolerance.map(Tolerance::Judges) };
                entrants.push(Entrant { file_name, source, is_accepted: *is_accepted, subject });
            }
            package(&mut self.picker(runner)?, problem, &mut entrants)
        });
        let mut contents = contents.map_err(|error| cannot_run.into_inner().unwrap_or(error))?;

        self.pass_on_notes(&mut contents.notes.iter());
        let warnings = contents.reports.extract_if(.., |report| report.code.class() == Class::Warning);
        warnings.for_each(|warning| self.warn_unless_allowed(warning));
        let failure = (!contents.reports.is_empty()).then(|| Error::new(contents.reports, &[]));
        Ok(Package { files: contents.files, verdicts: contents.verdicts, failure })
    }

    /// The examples in the strict layout. One with `with`, or one that a setting has changed, is of another problem.
    fn samples(&self) -> Result<Vec<Test>, Error> {
        let mut samples = Vec::new();
        for example in self.spec.examples() {
            let trial = (!example.has_settings()).then(|| self.spec.test_example(&example, &self.options));
            match trial.as_ref().map(|trial| trial.failure()) {
                Some(None) if !self.attempt(|runner| self.meets_the_condition(example.input(), runner))? => {
                    self.note(&format!(
                        "note: the example on line {} breaks `--where`, so it is no sample",
                        example.line()
                    ));
                }
                Some(None) => samples.push(self.attempt(|runner| sample(runner, example.input()))?),
                Some(Some(failure)) if self.options.settings.is_empty() => return Err(failure.clone()),
                _ => self.note(&format!(
                    "note: the example on line {} has other `param`s, so it is no sample",
                    example.line()
                )),
            }
        }
        Ok(samples)
    }
}

fn sample(runner: Runner<'_>, written: &str) -> Fallible<Test> {
    let input = transcribe(runner, "example input", written.as_bytes())?.text;
    let (printout, _) = runner.collect(super::Input::text("sample input", &input).0)?;
    Ok(Test { answer: crate::solve::as_text(&printout.lines), input })
}

impl fmt::Debug for Submission<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Submission").field("file_name", &self.file_name).finish_non_exhaustive()
    }
}
