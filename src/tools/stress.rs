//! Compares a program with a spec on random inputs, and shrinks an input on which they differ.

use std::ops::ControlFlow;
use std::time::Duration;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::difference::{Difference, Tolerance};
use super::generate::{Extent, Pick, Picker, TestInput, fingerprint, nth_seed, shrink};
use crate::diagnostic::{Class, Code, Diagnostic, Fallible, printable};
use crate::host::{Budget, MILLISECOND, SECOND};

/// How many inputs are compared to pick each one.
const CANDIDATES: u64 = 6;
/// How many of the runs, at the end, are on inputs as large as the spec allows.
const LARGEST_RUNS: u64 = 3;
/// The work that goes into shrinking a failure.
const SHRINKING_WORK: u64 = 4 * SECOND;
/// What a run of the program counts as while shrinking, so that a quick one is shrunk alike on every machine.
const PROGRAM_WORK: u64 = 4 * MILLISECOND;
/// How long a slow program may run in all while its failure is shrunk.
const SHRINKING_TIME: Duration = Duration::from_secs(10);
/// How many characters of the end of standard error are shown.
const SHOWN_ERRORS: usize = 600;
/// How far beyond their least the sizes of the last small inputs go: enough for a count to pass 32 bits.
const MOST_REACH: i64 = 24;

/// One run of a program under test.
#[derive(Clone, Debug)]
pub struct Execution {
    /// How it came to an end.
    pub ending: Ending,
    /// Its standard output.
    pub output: String,
    /// The end of its standard error.
    pub errors: String,
    /// How long it ran.
    pub time: Duration,
}

/// How a program under test came to an end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Ending {
    /// By itself, and well.
    Finished,
    /// By itself, with this status, as in "exit status: 1".
    Crashed(String),
    /// It was stopped at its time limit.
    OutOfTime,
    /// It was stopped, having printed all that it may.
    Flooded,
}

/// Takes an input, the time that the program may use, and the bytes that it may print.
pub(crate) type Run<'a> = Box<dyn FnMut(&str, Duration, u64) -> Fallible<Execution> + 'a>;

/// The program under test.
pub(crate) struct Subject<'a> {
    pub run: Run<'a>,
    pub time_limit: Duration,
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Findings {
    /// The inputs that the program was run on, before any shrinking.
    pub compared: usize,
    /// The inputs for which the spec itself has no answer, and why it has none for the first.
    pub skipped: usize,
    pub refusal: Option<Diagnostic>,
    pub failure: Option<Failure>,
    /// Whether the failure showed only on the largest inputs.
    pub needs_size: bool,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Failure {
    pub kind: Kind,
    pub input: String,
    pub expected: String,
    given: String,
    #[serde(skip)]
    pub message: String,
    #[serde(skip)]
    errors: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Wrong,
    Crash,
    Timeout,
}

pub(crate) fn stress(picker: &mut Picker<'_>, subject: &mut Subject<'_>, seed: u64, runs: u64) -> Fallible<Findings> {
    let budget = picker.runner.solver.budget;
    let (mut findings, mut most_reach, mut most_percent) = (Findings::default(), MOST_REACH, 100);
    let small_runs = runs - LARGEST_RUNS.min(runs / 2);
    budget.begin("testing the program", runs);

    for run in 0..runs {
        budget.advance(1, PROGRAM_WORK)?;
        let extent = match run < small_runs || most_reach < MOST_REACH {
            true => Extent::Reach(reach_of(run.min(small_runs - 1), small_runs).min(most_reach)),
            false => Extent::Percent(most_percent),
        };
        let Pick { input, answer } = match picker.fresh(extent, None, nth_seed(seed, run), CANDIDATES) {
            Ok(Some(pick)) => pick,
            Ok(None) => continue,
            // A condition, or the limit on memory, may allow only small inputs.
            Err(_) if run >= small_runs && budget.check_interruption().is_ok() => break,
            Err(error) => return Err(error),
        };

        match answer {
            Ok(expected) => {
                findings.compared += 1;
                if let Some(failure) = subject.judge(&input.text, &expected, budget)? {
                    findings.needs_size = extent.reach().is_none();
                    // A slow program would be shrunk to an input that it fails only now and then.
                    let is_slow = failure.kind == Kind::Timeout && findings.needs_size;
                    findings.failure = Some(if is_slow { failure } else { subject.shrink(picker, input, failure) });
                    return Ok(findings);
                }
            }
            Err(refusal) => {
                match extent {
                    _ if refusal.code.class() != Class::Limit => {}
                    Extent::Reach(reach) => most_reach = (reach / 2).max(1),
                    Extent::Percent(percent) => most_percent = percent * 2 / 3,
                }
                findings.skipped += 1;
                findings.refusal.get_or_insert(refusal);
            }
        }
    }

    match findings.refusal {
        Some(refusal) if findings.compared == 0 => Err(refusal),
        _ => Ok(findings),
    }
}

/// Most inputs are tiny, because most mistakes show there; the last fifth grow.
fn reach_of(run: u64, runs: u64) -> i64 {
    let percent = (100 * u128::from(run) / u128::from(runs)) as i64;
    if percent < 80 { 1 + (run % 6) as i64 } else { 6 + (MOST_REACH - 6) * (percent - 79) / 20 }
}

impl Subject<'_> {
    /// Runs the program on one input.
    pub fn judge(&mut self, input: &str, expected: &str, budget: &Budget) -> Fallible<Option<Failure>> {
        Ok(self.judge_and_time(input, expected, budget)?.0)
    }

    fn judge_and_time(
        &mut self,
        input: &str,
        expected: &str,
        budget: &Budget,
    ) -> Fallible<(Option<Failure>, Duration)> {
        let time_limit = budget.time_left().map_or(self.time_limit, |left| left.min(self.time_limit));
        let most_output = 2 * expected.len() as u64 + (1 << 20);
        let Execution { ending, output, errors, time } = (self.run)(input, time_limit, most_output)?;
        // A program that was stopped by the whole run's timeout has not failed.
        budget.check_interruption()?;

        let (kind, message) = match (ending, Difference::between(expected, &output, self.tolerance)) {
            (Ending::OutOfTime, _) => (Kind::Timeout, format!("the program is still running after {time_limit:?}")),
            (Ending::Flooded, _) => (Kind::Wrong, "the program writes far more than the answer".into()),
            (Ending::Crashed(status), _) => (Kind::Crash, format!("the program fails ({status})")),
            (_, Some(difference)) => (Kind::Wrong, format!("the program differs from the spec: {difference}")),
            (_, None) => return Ok((None, time)),
        };
        Ok((
            Some(Failure { kind, input: input.into(), expected: expected.into(), given: output, message, errors }),
            time,
        ))
    }

    /// The failure on the smallest input that can be found. A timeout only ends the search.
    fn shrink(&mut self, picker: &Picker<'_>, input: TestInput, mut failure: Failure) -> Failure {
        picker.runner.solver.budget.begin("shrinking a failing input", 0);
        let budget = &picker.runner.solver.budget.portion(SHRINKING_WORK, u64::MAX);
        let (mut tried, mut time_taken) = (FxHashSet::default(), Duration::ZERO);

        shrink(picker.model(), input, budget, &mut |input| {
            let expected =
                tried.insert(fingerprint(input)).then(|| picker.answer_if_wanted(input, Extent::Reach(0), budget));
            let Some(expected) = expected.flatten() else { return ControlFlow::Continue(false) };
            let Ok((verdict, time)) = self.judge_and_time(input, &expected, budget) else {
                return ControlFlow::Break(());
            };

            let fails = verdict.is_some();
            if let Some(smaller) = verdict {
                failure = smaller;
            }
            time_taken += time;
            match budget.spend(PROGRAM_WORK) {
                Ok(()) if time_taken < SHRINKING_TIME => ControlFlow::Continue(fails),
                _ => ControlFlow::Break(()),
            }
        });
        failure
    }
}

impl Failure {
    pub fn report(&self, seed: u64) -> Diagnostic {
        let mut report = Diagnostic::new(Code::Difference, &self.message);
        if self.kind != Kind::Wrong {
            report = report.help(format!("the spec gives `{}`", printable(self.expected.trim_end(), 200)));
        }
        if self.kind == Kind::Crash && !self.errors.trim().is_empty() {
            let errors = self.errors.trim_end();
            let start = errors.char_indices().nth_back(SHOWN_ERRORS).map_or(0, |(start, _)| start);
            let (cut, end) = (if start > 0 { "…" } else { "" }, printable(&errors[start..], 2 * SHOWN_ERRORS));
            report = report.help(format!("the program wrote to standard error:\n{cut}{end}"));
        }
        report.help(format!("the input is on standard output; `--seed {seed}` finds it again"))
    }
}
