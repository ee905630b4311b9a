//! A problem in the ICPC package format, in the version called legacy, which both Kattis and DOMjudge import.

mod latex;
mod settings;
mod statement;

use std::collections::{BTreeMap, BTreeSet};

use super::difference::{Difference, Tolerance, with_decimals};
use super::generate::{Extent, Picker, Sizes, Test, nth_seed, series};
use super::stress::{Kind, Subject, stress};
use crate::diagnostic::{Code, Diagnostic, Fallible, Source, is_invisible};

/// How many inputs are drawn in search of one that fails a wrong program.
const RUNS: u64 = 500;

const SECRET: &str = "data/secret";
/// In the name of a test that was found for a wrong program, this comes before the program's.
const FAILS: &str = "-fails-";

/// A test that is in the package already, and stays there.
#[derive(Clone, Debug)]
pub struct KeptTest {
    /// Its path in the package, without the extension.
    pub name: String,
    /// What its `.in` holds.
    pub input: String,
    /// What its `.ans` holds, if that is the setter's own. Otherwise the spec answers it.
    pub answer: Option<String>,
}

impl KeptTest {
    /// Whether it was found for a wrong program, which stays in the package even if it is not named again.
    pub fn is_for_a_program(&self) -> bool {
        self.name.contains(FAILS)
    }
}

/// One file of a package.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PackageFile {
    /// Its place in the package, with `/` between folders.
    pub path: String,
    /// What it holds.
    pub content: Vec<u8>,
    /// Whether it is a script that the judge runs.
    pub is_executable: bool,
}

impl PackageFile {
    fn new(path: impl Into<String>, content: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), content: content.into(), is_executable: false }
    }
}

/// What a package is made from.
pub(crate) struct Problem<'a> {
    pub spec: &'a Source,
    /// Each is `NAME=EXPR`.
    pub settings: &'a [String],
    pub tolerance: Option<f64>,
    /// What every input promises, besides the spec's `assume`s.
    pub condition: Option<&'a str>,
    pub samples: Vec<Test>,
    pub kept: &'a [KeptTest],
    pub seed: u64,
    /// How many secret tests to generate.
    pub count: u64,
}

/// One of the setter's programs.
pub(crate) struct Entrant<'a> {
    pub file_name: &'a str,
    pub source: &'a [u8],
    pub is_accepted: bool,
    pub subject: Subject<'a>,
}

#[derive(Default)]
pub(crate) struct Contents {
    pub files: Vec<PackageFile>,
    /// For each program: its path, and that of the first test that fails it.
    pub verdicts: Vec<(String, Option<String>)>,
    pub notes: BTreeSet<String>,
    /// A warning for each wrong program that no test fails, and an error for each accepted one that some test does.
    pub reports: Vec<Diagnostic>,
}

/// The tests by their paths without the extension, which is the order in which a judge runs them.
type Tests = BTreeMap<String, Test>;

pub(crate) fn package(
    picker: &mut Picker<'_>,
    problem: Problem<'_>,
    entrants: &mut [Entrant<'_>],
) -> Fallible<Contents> {
    check_names(entrants)?;
    let mut contents = Contents { files: settings::files(&problem), ..Contents::default() };
    let statement = statement::write(&problem, picker.runner.model, picker.runner.solver.budget);
    contents.files.push(PackageFile::new("problem_statement/problem.en.tex", statement));

    let Problem { samples, kept, seed, count, tolerance, .. } = problem;
    let mut tests = contents.generated_tests(picker, samples, seed, count)?;
    contents.add_kept_tests(&mut tests, kept, picker, tolerance)?;

    // The accepted programs come last, so that they meet the tests that were added for the wrong ones.
    for is_accepted in [false, true] {
        for (entrant, index) in entrants.iter_mut().zip(count..).filter(|(it, _)| it.is_accepted == is_accepted) {
            let mut failure = entrant.first_failure(&tests, picker)?;
            if failure.is_none()
                && !is_accepted
                && let Some(found) = stress(picker, &mut entrant.subject, nth_seed(seed, index), RUNS)?.failure
            {
                let number = test_name(SECRET, tests.keys().filter(|name| name.starts_with(SECRET)).count() + 1, count);
                let name = format!("{number}{FAILS}{}", safe_name(entrant.file_name).replace('.', "-"));
                failure = Some((name.clone(), found.kind, found.message));
                tests.insert(name, Test { input: found.input, answer: found.expected });
            }
            contents.add(entrant, failure);
        }
    }

    for (name, Test { input, answer }) in tests {
        let is_own = kept.iter().any(|test| test.name == name && test.answer.is_some());
        let answer = if tolerance.is_some() && !is_own { with_decimals(&answer) } else { answer };
        contents.files.push(PackageFile::new(format!("{name}.in"), input));
        contents.files.push(PackageFile::new(format!("{name}.ans"), answer));
    }
    Ok(contents)
}

/// The name of a test, how a program fails it, and the same in words.
type Verdict = Option<(String, Kind, String)>;

impl Entrant<'_> {
    fn first_failure(&mut self, tests: &Tests, picker: &Picker<'_>) -> Fallible<Verdict> {
        let budget = picker.runner.solver.budget;
        budget.begin(format!("running `{}`", self.file_name), tests.len() as u64);
        for (name, test) in tests {
            if let Some(failure) = self.subject.judge(&test.input, &test.answer, budget)? {
                return Ok(Some((name.clone(), failure.kind, failure.message)));
            }
            budget.advance(1, 0)?;
        }
        Ok(None)
    }
}

impl Contents {
    fn generated_tests(
        &mut self,
        picker: &mut Picker<'_>,
        mut samples: Vec<Test>,
        seed: u64,
        count: u64,
    ) -> Fallible<Tests> {
        samples.retain(|sample| picker.exclude(&sample.input));
        let secret = series(picker, Sizes::Rising, seed, count)?;
        self.notes = secret.notes;

        // Where the samples are all the inputs that there are, a judge still needs a secret one.
        let secret = if secret.tests.is_empty() { samples.last().cloned().into_iter().collect() } else { secret.tests };
        let mut tests = numbered("data/sample", samples.len() as u64, samples);
        tests.append(&mut numbered(SECRET, count, secret));
        Ok(tests)
    }

    /// Each takes the place of a generated test of its name, so that programs meet what a judge will give them.
    fn add_kept_tests(
        &mut self,
        tests: &mut Tests,
        kept: &[KeptTest],
        picker: &Picker<'_>,
        tolerance: Option<f64>,
    ) -> Fallible<()> {
        let budget = picker.runner.solver.budget;
        for KeptTest { name, input, answer } in kept {
            tests.remove(name);
            let Some(right) = picker.answer_if_wanted(input, Extent::LARGEST, budget) else {
                budget.check_interruption()?;
                self.notes
                    .insert(format!("`{name}.in` is not an input that the spec answers, so no program ran on it"));
                continue;
            };

            let differs = |own: &String| Difference::between(&right, own, tolerance.map(Tolerance::Judges));
            if let Some(difference) = answer.as_ref().and_then(differs) {
                self.notes.insert(format!("`{name}.ans` is not the spec's answer: {difference}"));
            }
            tests.insert(name.clone(), Test { input: input.clone(), answer: answer.clone().unwrap_or(right) });
        }
        Ok(())
    }

    /// Files a program under the verdict that a judge will give it, which is that of the first test that it fails.
    fn add(&mut self, entrant: &Entrant<'_>, failure: Verdict) {
        let folder = match &failure {
            _ if entrant.is_accepted => "accepted",
            Some((_, Kind::Crash, _)) => "run_time_error",
            Some((_, Kind::Timeout, _)) => "time_limit_exceeded",
            _ => "wrong_answer",
        };
        let (name, path) = (entrant.file_name, format!("submissions/{folder}/{}", safe_name(entrant.file_name)));
        self.files.push(PackageFile::new(&path, entrant.source));
        self.verdicts.push((path, failure.as_ref().map(|(test, ..)| format!("{test}.in"))));

        self.reports.extend(match (failure, entrant.is_accepted) {
            (Some((test, _, message)), true) => Some(
                Diagnostic::new(Code::Difference, format!("the accepted `{name}` fails `{test}.in`: {message}")).help(
                    "`ways stress` shrinks such a failure; `--where` keeps out inputs that the statement excludes",
                ),
            ),
            (None, false) => Some(
                Diagnostic::new(Code::WrongPasses, format!("no test was found that fails the wrong `{name}`"))
                    .help("it may be right; if not, add such a test by hand, or try another `--seed`"),
            ),
            _ => None,
        });
    }
}

fn numbered(folder: &str, most: u64, tests: Vec<Test>) -> Tests {
    tests.into_iter().zip(1..).map(|(test, number)| (test_name(folder, number, most), test)).collect()
}

/// Judges take tests in the order of their names, so every number is as wide as any near the `most`.
fn test_name(folder: &str, number: usize, most: u64) -> String {
    format!("{folder}/{number:0width$}", width = (2 * most).to_string().len())
}

/// A file's name in the characters that the format allows.
fn safe_name(name: &str) -> String {
    let is_allowed = |at: usize, it: char| it.is_ascii_alphanumeric() || at > 0 && matches!(it, '.' | '-');
    name.char_indices().map(|(at, it)| if is_allowed(at, it) { it } else { '_' }).collect()
}

fn check_names(entrants: &[Entrant<'_>]) -> Fallible<()> {
    let mut names = BTreeSet::new();
    match entrants.iter().map(|entrant| safe_name(entrant.file_name)).find(|name| !names.insert(name.clone())) {
        Some(name) => {
            Err(Diagnostic::new(Code::Usage, format!("two programs would be called `{name}` in the package"))
                .help("rename one of them"))
        }
        None => Ok(()),
    }
}

impl Problem<'_> {
    /// The comments with which the spec begins, each as a line of visible characters.
    fn comments(&self) -> impl Iterator<Item = String> {
        let lines = self.spec.text.lines().skip_while(|line| line.starts_with("#!") || line.trim().is_empty());
        lines.map_while(|line| line.strip_prefix('#')).map(visible)
    }

    /// The first of those or, without one, the name of the spec.
    fn title(&self) -> String {
        let stem = std::path::Path::new(&self.spec.name).file_stem().unwrap_or_default();
        self.comments().next().filter(|title| !title.is_empty()).unwrap_or_else(|| visible(&stem.to_string_lossy()))
    }
}

/// The text with a blank for each character that YAML or LaTeX would refuse, or take for a line end.
fn visible(text: &str) -> String {
    text.replace(|it| is_invisible(it) || matches!(it, '\u{fffe}' | '\u{ffff}'), " ").trim().to_owned()
}
