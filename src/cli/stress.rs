//! `ways stress`

use std::ffi::OsString;
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::difference::Difference;
use super::generate::Seeded;
use super::options::duration;
use super::program::{self, Ending};
use super::{Console, Outcome};
use crate::api::{Error, Session};
use crate::bind::Input;
use crate::diagnostic::{Code, Diagnostic, Fallible, printable};
use crate::tools::generate::{Draft, shrink};
use crate::tools::generate::{nth_seed, small_input};

const EXAMPLES: &str = "\
Examples:
  ways stress @boj-1890 -- ./solution
  ways stress puzzle.ways --runs 2000 --time-limit 5s -- python3 solution.py > failing.in";

/// How long the spec may take on one input, and how long a failure is shrunk.
const SPEC_TIME: Duration = Duration::from_secs(2);
const SHRINKING_TIME: Duration = Duration::from_secs(4);
/// How far beyond their least the sizes of the last inputs go: enough for a count to pass 32 bits.
const MOST_REACH: i64 = 24;

/// Run a program on generated inputs, and print the smallest found on which it differs from the spec
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Stress {
    #[command(flatten)]
    seeded: Seeded,
    /// How many inputs to draw
    #[arg(long, value_name = "N", default_value = "500")]
    runs: NonZeroU64,
    /// For each run of the program
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = duration)]
    time_limit: Duration,
    /// The program and its arguments; it reads standard input, and no shell is involved
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

struct Trial {
    session: Session,
    command: Vec<OsString>,
    time_limit: Duration,
}

struct Failure {
    kind: &'static str,
    message: String,
    expected: String,
    given: String,
    errors: String,
}

impl Stress {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let (session, seed) = self.seeded.start(console)?;
        let trial = Trial { session, command: self.command, time_limit: self.time_limit };
        let (session, runs) = (&trial.session, self.runs.get());
        let (mut seen, mut compared, mut refusal, mut most_reach) = (FxHashSet::default(), 0, None, MOST_REACH);
        console.set("failure", ());
        session.budget.begin("testing the program", runs);
        for run in 0..runs {
            let reach = reach_of(run, runs).min(most_reach);
            let draft = session.budget.advance(1, crate::host::UNMEASURED);
            let draft = draft.and_then(|()| small_input(&session.model, nth_seed(seed, run), reach, &session.budget));
            let draft = draft.map_err(|error| session.error(error))?;
            if !seen.insert(draft.text.clone()) {
                continue;
            }
            match trial.answer(&draft.text) {
                Ok(expected) => {
                    compared += 1;
                    if let Some(failure) = trial.judge(&draft.text, expected)? {
                        console.set("compared", compared);
                        return trial.report(draft, failure, seed, console);
                    }
                }
                Err(error) => {
                    most_reach = if error.is_limit() { (reach / 2).max(1) } else { most_reach };
                    refusal.get_or_insert(error);
                }
            }
        }
        let skipped = seen.len() - compared;
        console.set("compared", compared);
        console.set("skipped", skipped);
        match refusal {
            Some(error) if compared == 0 => return Err(error.into()),
            Some(error) => console.note(&format!(
                "note: {skipped} left out, for which the spec itself has no answer; in the first, {}",
                error.reports()[0].message()
            )),
            None => {}
        }
        console.line(format_args!("no difference on {compared} input{}", if compared == 1 { "" } else { "s" }))
    }
}

/// Most inputs are tiny, because most mistakes show there; the last fifth grow.
fn reach_of(run: u64, runs: u64) -> i64 {
    let percent = (100 * u128::from(run) / u128::from(runs)) as i64;
    if percent < 80 { 1 + (run % 6) as i64 } else { 6 + (MOST_REACH - 6) * (percent - 79) / 20 }
}

impl Trial {
    /// What the spec prints.
    fn answer(&self, input: &str) -> Result<String, Error> {
        let mut session = self.session.clone();
        session.budget = session.budget.portion(SPEC_TIME.as_nanos() as u64, u64::MAX);
        Ok(session.answer(Input::of_text("input", input))?.to_string())
    }

    fn judge(&self, input: &str, expected: String) -> Fallible<Option<Failure>> {
        let most_output = 2 * expected.len() as u64 + (1 << 20);
        let time_limit = self.session.budget.time_left().map_or(self.time_limit, |left| left.min(self.time_limit));
        let ran = program::run(&self.command, input, time_limit, most_output).map_err(|why| {
            let name = self.command[0].to_string_lossy();
            Diagnostic::new(Code::File, format!("cannot run `{name}`: {why}"))
                .help("give the program and each argument as a word of its own; one in this folder is `./NAME`")
        })?;
        self.session.budget.check_time()?;
        let (kind, message) = match (ran.ending, Difference::between(&expected, &ran.output)) {
            (Ending::OutOfTime, _) => ("timeout", format!("the program is still running after {time_limit:?}")),
            (Ending::Flooded, _) => ("wrong", "the program writes far more than the answer".into()),
            (Ending::Exited(status), _) if !status.success() => ("crash", format!("the program fails ({status})")),
            (_, Some(difference)) => ("wrong", format!("the program differs from the spec: {difference}")),
            (_, None) => return Ok(None),
        };
        Ok(Some(Failure { kind, message, expected, given: ran.output, errors: ran.errors }))
    }

    /// Shrinks the input on which the program failed, and prints it.
    fn report(&self, draft: Draft, mut failure: Failure, seed: u64, console: &Console) -> Outcome {
        self.session.budget.begin("shrinking a failing input", 0);
        // Half of what is left at most, so that `--timeout` does not take away what was found.
        let time = self.session.budget.time_left().map_or(SHRINKING_TIME, |left| SHRINKING_TIME.min(left / 2));
        let (budget, mut tried) = (self.session.budget.portion(time.as_nanos() as u64, u64::MAX), FxHashSet::default());
        let smallest = shrink(&self.session.model, draft, &budget, &mut |input| {
            let expected = tried.insert(input.to_owned()).then(|| self.answer(input).ok()).flatten();
            match expected.map(|expected| self.judge(input, expected)) {
                Some(Ok(Some(smaller))) => failure = smaller,
                Some(Err(_)) => return ControlFlow::Break(()),
                _ => return ControlFlow::Continue(false),
            }
            ControlFlow::Continue(true)
        });
        let Failure { kind, message, expected, given, errors } = failure;
        console.text(&smallest.text)?;
        let mut report = Diagnostic::new(Code::Difference, message);
        if kind != "wrong" {
            report = report.help(format!("the spec gives `{}`", printable(expected.trim_end(), 200)));
        }
        if kind == "crash" && !errors.trim().is_empty() {
            report =
                report.help(format!("the program wrote to standard error:\n{}", printable(errors.trim_end(), 600)));
        }
        console.set(
            "failure",
            serde_json::json!({"kind": kind, "input": smallest.text, "expected": expected, "given": given}),
        );
        Err(report.help(format!("the input is on standard output; `--seed {seed}` finds it again")).into())
    }
}
