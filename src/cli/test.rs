//! `ways test`

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use serde_json::{Value, json};

use super::difference::Difference;
use super::target::load;
use super::{Console, Outcome, Stop, files};
use crate::api::{Session, Spec};
use crate::bind::{self, Input};
use crate::diagnostic::{Code, Diagnostic, Span, printable};
use crate::syntax::tree::{Name, Term};

const EXAMPLES: &str = "\
Examples:
  ways test puzzle.ways
  ways test specs/ --timeout 5s          each example may take 5 s
  ways test puzzle.ways --cases tests/   tests/1.in with tests/1.out, and so on";

/// Run the examples of specs, or a judge's cases
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Test {
    /// Specs, or folders: every `*.ways` and `*.toml` below them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// In place of the examples, take each NAME.in in this folder, with its NAME.out or NAME.ans
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
}

/// One run, and what it should print.
struct Trial<'a> {
    name: String,
    /// Of the `example`; nowhere for a judge's case.
    span: Span,
    settings: &'a [(Name, Term)],
    input: Input<'a>,
    expected: &'a str,
}

struct Tester {
    console: &'static Console,
    passed: usize,
    failed: usize,
    results: Vec<Value>,
}

impl Test {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let mut tester = Tester { console, passed: 0, failed: 0, results: Vec::new() };
        let outcome = self.test_all(&mut tester);
        let Tester { passed, failed, results, .. } = tester;
        console.set("passed", passed);
        console.set("failed", failed);
        console.set("examples", results);
        outcome?;
        if passed + failed > 0 {
            return console.line(format_args!("{passed} passed, {failed} failed"));
        }
        let (sought, help) = match self.cases {
            Some(_) => ("cases", "a case is a file NAME.in, with NAME.out or NAME.ans beside it"),
            None => ("examples", "add a line such as `example \"3 3\" gives \"6\"` to a spec"),
        };
        Err(Diagnostic::new(Code::FailedExample, format!("found no {sought} to run")).help(help).into())
    }

    fn test_all(&self, tester: &mut Tester) -> Outcome {
        let console = tester.console;
        let cases = self.cases.as_ref().map(|folder| files::below(folder, &["in"])).transpose()?;
        for path in &self.paths {
            for path in if path.is_dir() { files::below(path, &["ways", "toml"])? } else { vec![path.clone()] } {
                let spec = load(&path, &console.start_budget(), console);
                let Some(spec) = tester.count_failure(&path.to_string_lossy(), spec)? else { continue };
                match &cases {
                    Some(cases) => cases.iter().try_for_each(|case| tester.case(&spec, case))?,
                    None => tester.examples(&spec)?,
                }
            }
        }
        Ok(())
    }
}

impl Tester {
    fn examples(&mut self, spec: &Spec) -> Outcome {
        spec.examples().iter().try_for_each(|example| {
            let name = format!("{}:{}", spec.source.name, example.line());
            let (input, settings) = (Input::of_text("example input", example.input()), &example.written.settings);
            self.run(spec, Trial { name, span: example.span, settings, input, expected: example.expected() })
        })
    }

    fn case(&mut self, spec: &Spec, path: &Path) -> Outcome {
        let name = path.display().to_string();
        let Some((input, expected)) = self.count_failure(&name, open_case(path, self.console))? else { return Ok(()) };
        self.run(spec, Trial { name, span: Span::default(), settings: &[], input, expected: &expected })
    }

    fn run(&mut self, spec: &Spec, Trial { name, span, settings, input, expected }: Trial) -> Outcome {
        let (budget, options) = (self.console.start_budget(), self.console.run_options());
        self.console.watch.is_patient.store(true, Relaxed);
        let given = Session::new(spec, &options, settings, &budget).and_then(|session| {
            let given = session.answer(input)?.to_string();
            let failure = Difference::between(expected, &given).map(|difference| {
                let failure = Diagnostic::new(Code::FailedExample, difference.to_string()).at(span, "this example");
                let help = format!("see it with `ways run {} {name}`", spec.source.name);
                session.report(if span.is_nowhere() { failure.help(help) } else { failure })
            });
            Ok((given, failure))
        });
        self.console.watch.is_patient.store(false, Relaxed);
        let passed = matches!(given, Ok((_, None)));
        if self.console.options.json {
            let given = given.as_ref().ok().map(|(given, _)| given);
            self.results.push(
                json!({"spec": spec.source.name, "name": name, "passed": passed, "expected": expected, "given": given}),
            );
        }
        self.passed += usize::from(passed);
        let outcome =
            given.map_err(Stop::from).and_then(|(_, failure)| failure.map_or(Ok(()), |report| Err(report.into())));
        self.count_failure(&name, outcome).map(drop)
    }

    /// Standard error holds only the first few reports, so every failure also gets a line of standard output.
    fn count_failure<T>(&mut self, name: &str, outcome: Outcome<T>) -> Outcome<Option<T>> {
        let cause = match &outcome {
            Err(Stop::Failed(error)) => error.reports().first().cloned(),
            _ => None,
        };
        let value = self.console.tolerate(outcome)?;
        if let Some(cause) = cause {
            self.failed += 1;
            self.console.line(format_args!("FAILED {}: {cause}", printable(name, 200)))?;
        }
        Ok(value)
    }
}

/// A judge's input, and its answer.
fn open_case(path: &Path, console: &'static Console) -> Outcome<(Input<'static>, String)> {
    let answers = ["out", "ans"].map(|extension| path.with_extension(extension));
    let Some(answer) = answers.iter().find(|answer| answer.exists()) else {
        let message = format!("`{}` has no answer beside it", path.display());
        let help = format!("add `{}` or `{}`", answers[0].display(), answers[1].display());
        return Err(Diagnostic::new(Code::File, message).help(help).into());
    };
    let expected = bind::decode(std::fs::read(answer).map_err(|error| files::failure("read", answer, &error))?)?;
    Ok((files::open(path, "input", console)?, bind::with_line_feeds(expected)))
}
