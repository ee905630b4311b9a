//! `ways test`

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use serde_json::{Value, json};

use super::options::Tolerance;
use super::target::open_spec;
use super::{Console, Outcome, cases, files};
use crate::api::{Error, Options, Spec, Trial, printable};

const EXAMPLES: &str = "\
Examples:
  ways test puzzle.ways
  ways test specs/ --timeout 5s          each example may take 5 s
  ways test puzzle.ways --cases tests/   tests/1.in with tests/1.ans, and so on";

/// Run the examples of specs, or a judge's cases
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Test {
    /// Specs, or folders: every `*.ways` and `*.toml` below them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// In place of the examples, take each NAME.in in this folder, with its NAME.ans or NAME.out, or each in/NAME with its out/NAME
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    #[command(flatten)]
    tolerance: Tolerance,
}

struct Tester {
    console: &'static Console,
    tolerance: Tolerance,
    passed: usize,
    failed: usize,
    results: Vec<Value>,
}

impl Test {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let mut tester = Tester { console, tolerance: self.tolerance, passed: 0, failed: 0, results: Vec::new() };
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
            Some(_) => {
                ("cases", "a case is a file NAME.in, with NAME.ans or NAME.out beside it, or in/NAME with out/NAME")
            }
            None => ("examples", "add a line such as `example \"3 3\" gives \"6\"` to a spec"),
        };
        Err(Error::failed_example(format!("found no {sought} to run")).help(help).into())
    }

    fn test_all(&self, tester: &mut Tester) -> Outcome {
        let console = tester.console;
        let cases = self.cases.as_deref().map(cases::inputs).transpose()?;
        let is_a_spec = |path: &Path| files::has_extension(path, &["ways", "toml"]);
        for path in &self.paths {
            for path in if path.is_dir() { files::below(path, &is_a_spec)? } else { vec![path.clone()] } {
                // The settings wait for each example, whose own `with` may override them.
                console.start_the_clock();
                match (open_spec(&path, &console.options.limits(), console), &cases) {
                    (Err(error), _) => tester.fail(&path.to_string_lossy(), &error)?,
                    (Ok(session), Some(cases)) => {
                        cases.iter().try_for_each(|case| tester.case(session.spec(), case))?
                    }
                    (Ok(session), None) => tester.examples(session.spec())?,
                }
            }
        }
        Ok(())
    }
}

impl Tester {
    fn examples(&mut self, spec: &Spec) -> Outcome {
        spec.examples().iter().try_for_each(|example| self.run(|options| spec.test_example(example, options)))
    }

    fn case(&mut self, spec: &Spec, path: &Path) -> Outcome {
        match cases::open(path, self.console) {
            Ok((input, expected)) => self.run(|options| spec.test_case(input, &expected, options)),
            Err(error) => self.fail(&path.display().to_string(), &error),
        }
    }

    fn run(&mut self, test: impl FnOnce(&Options) -> Trial) -> Outcome {
        let options = self.tolerance.apply(self.console.start_without_warnings());
        self.console.watch.is_patient.store(true, Relaxed);
        let trial = test(&options);
        self.console.watch.is_patient.store(false, Relaxed);

        if self.console.options.json {
            self.results.push(json!(trial));
        }
        self.passed += usize::from(trial.failure().is_none());
        trial.failure().map_or(Ok(()), |failure| self.fail(trial.name(), failure))
    }

    /// Standard error holds only the first few reports, so every failure also gets a line of standard output.
    fn fail(&mut self, name: &str, error: &Error) -> Outcome {
        self.failed += 1;
        self.console.fail(error);
        self.console.line(format_args!("FAILED {}: {}", printable(name, 200), error.reports()[0]))
    }
}
