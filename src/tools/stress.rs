//! Compares a program with a spec on random inputs, and shrinks an input on which they differ.

use std::ops::ControlFlow;
use std::time::Duration;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::difference::Difference;
use super::generate::{Draft, nth_seed, shrink, small_input};
use crate::bind::Input;
use crate::diagnostic::{Class, Code, Diagnostic, Fallible, printable};
use crate::host::{MILLISECOND, SECOND};
use crate::solve::{Runner, Solver, as_text};

/// The work that the spec may take on one input.
const SPEC_WORK: u64 = 2 * SECOND;
/// The work that goes into shrinking a failure.
const SHRINKING_WORK: u64 = 4 * SECOND;
/// What a run of the program counts as while shrinking. Its real time would make the result depend on the machine.
const PROGRAM_WORK: u64 = 4 * MILLISECOND;
/// How far beyond their least the sizes of the last inputs go: enough for a count to pass 32 bits.
const MOST_REACH: i64 = 24;

/// One run of a program under test.
#[derive(Clone, Debug)]
pub struct Execution {
    /// How it came to an end.
    pub ending: Ending,
    /// Its standard output.
    pub output: String,
    /// What is worth showing of its standard error.
    pub errors: String,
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

/// The program under test.
pub(crate) struct Subject<'a> {
    /// Takes an input, the time that it may use, and the bytes that it may print.
    pub run: &'a mut dyn FnMut(&str, Duration, u64) -> Fallible<Execution>,
    pub time_limit: Duration,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Findings {
    /// The inputs that the program was run on, before any shrinking.
    pub compared: usize,
    /// The inputs for which the spec itself has no answer, and why it has none for the first.
    pub skipped: usize,
    pub refusal: Option<Diagnostic>,
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Failure {
    kind: Kind,
    pub input: String,
    expected: String,
    given: String,
    #[serde(skip)]
    message: String,
    #[serde(skip)]
    errors: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Wrong,
    Crash,
    Timeout,
}

pub(crate) fn stress(runner: Runner<'_>, mut subject: Subject<'_>, seed: u64, runs: u64) -> Fallible<Findings> {
    let budget = runner.solver.budget;
    let (mut findings, mut seen, mut most_reach) = (Findings::default(), FxHashSet::default(), MOST_REACH);
    budget.begin("testing the program", runs);

    for run in 0..runs {
        budget.advance(1, PROGRAM_WORK)?;
        let reach = reach_of(run, runs).min(most_reach);
        let draft = small_input(runner.model, nth_seed(seed, run), reach, budget)?;
        if !seen.insert(draft.text.clone()) {
            continue;
        }

        match expected_output(runner, &draft.text) {
            Ok(expected) => {
                findings.compared += 1;
                if let Some(failure) = subject.judge(runner, &draft.text, expected)? {
                    findings.failure = Some(subject.shrink(runner, draft, failure));
                    return Ok(findings);
                }
            }
            Err(refusal) => {
                budget.check_interruption()?;
                if refusal.code.class() == Class::Limit {
                    most_reach = (reach / 2).max(1);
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

fn expected_output(runner: Runner<'_>, input: &str) -> Fallible<String> {
    let budget = &runner.solver.budget.portion(SPEC_WORK, u64::MAX);
    let quiet = Runner { solver: Solver { budget, ..runner.solver }, warn: &drop, ..runner };
    Ok(as_text(&quiet.collect(Input::of_text("input", input))?.0))
}

impl Subject<'_> {
    fn judge(&mut self, runner: Runner<'_>, input: &str, expected: String) -> Fallible<Option<Failure>> {
        let budget = runner.solver.budget;
        let time_limit = budget.time_left().map_or(self.time_limit, |left| left.min(self.time_limit));
        let most_output = 2 * expected.len() as u64 + (1 << 20);
        let Execution { ending, output, errors } = (self.run)(input, time_limit, most_output)?;
        // A program that was stopped by the whole run's timeout has not failed.
        budget.check_interruption()?;

        let (kind, message) = match (ending, Difference::between(&expected, &output)) {
            (Ending::OutOfTime, _) => (Kind::Timeout, format!("the program is still running after {time_limit:?}")),
            (Ending::Flooded, _) => (Kind::Wrong, "the program writes far more than the answer".into()),
            (Ending::Crashed(status), _) => (Kind::Crash, format!("the program fails ({status})")),
            (_, Some(difference)) => (Kind::Wrong, format!("the program differs from the spec: {difference}")),
            (_, None) => return Ok(None),
        };
        Ok(Some(Failure { kind, input: input.into(), expected, given: output, message, errors }))
    }

    /// The failure on the smallest input that can be found. A timeout only ends the search.
    fn shrink(&mut self, runner: Runner<'_>, draft: Draft, mut failure: Failure) -> Failure {
        runner.solver.budget.begin("shrinking a failing input", 0);
        let budget = &runner.solver.budget.portion(SHRINKING_WORK, u64::MAX);
        let (runner, mut tried) =
            (Runner { solver: Solver { budget, ..runner.solver }, ..runner }, FxHashSet::default());

        shrink(runner.model, draft, budget, &mut |input| {
            let expected = tried.insert(input.to_owned()).then(|| expected_output(runner, input).ok()).flatten();
            let Some(expected) = expected else { return ControlFlow::Continue(false) };
            let Ok(verdict) = self.judge(runner, input, expected) else { return ControlFlow::Break(()) };

            let (fails, is_slow) = (verdict.is_some(), verdict.as_ref().is_some_and(|it| it.kind == Kind::Timeout));
            if let Some(smaller) = verdict {
                failure = smaller;
            }
            match budget.spend(if is_slow { self.time_limit.as_nanos() as u64 } else { PROGRAM_WORK }) {
                Ok(()) => ControlFlow::Continue(fails),
                Err(_) => ControlFlow::Break(()),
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
            let errors = printable(self.errors.trim_end(), 600);
            report = report.help(format!("the program wrote to standard error:\n{errors}"));
        }
        report.help(format!("the input is on standard output; `--seed {seed}` finds it again"))
    }
}
