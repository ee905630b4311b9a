//! A spec's examples, and the comparison of an answer with what was expected.

use std::ops::Range;

use serde::Serialize;

use super::{Answer, Error, Input, Options, Session, Spec};
use crate::diagnostic::{Code, Diagnostic, LineCounter, Span};
use crate::host::parallel::on_large_stack;
use crate::syntax::tree;
use crate::tools::difference::{Difference, Tolerance};

/// One of a spec's `example` statements.
#[derive(Clone, Debug)]
pub struct Example {
    written: tree::Example,
    span: Span,
    line: usize,
}

impl Example {
    /// Empty if it gives none.
    pub fn input(&self) -> &str {
        self.written.input.as_deref().unwrap_or_default()
    }

    /// What it says that the spec prints, to be compared word by word.
    pub fn expected(&self) -> &str {
        &self.written.output
    }

    /// The line of the spec on which it starts, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Its place in the text of the spec.
    pub fn bytes(&self) -> Range<usize> {
        self.span.bytes()
    }

    pub(super) fn has_settings(&self) -> bool {
        !self.written.settings.is_empty()
    }
}

/// One run, held to what it should print. It serialises as one of the `examples` of `ways test --json`.
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    spec: String,
    name: String,
    passed: bool,
    expected: String,
    /// None after an error.
    given: Option<String>,
    #[serde(skip)]
    failure: Option<Error>,
}

impl Trial {
    /// The example's file and line, or the name of the input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The error of the run, or how its answer differs; none if it passed.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    /// How it went, in a few words to stand beside the example.
    pub fn summary(&self) -> &'static str {
        match &self.failure {
            None => "✓ passes",
            Some(error) if error.is_limit() => "… stopped at a limit",
            Some(_) => "✗ fails",
        }
    }
}

impl Spec {
    /// The examples, in the order written.
    pub fn examples(&self) -> Vec<Example> {
        let mut lines = LineCounter::new(&self.source.text);
        let example = |statement: &tree::Statement| match &statement.kind {
            tree::StatementKind::Example(written) => {
                let (span, line) = (statement.span, lines.line_of(statement.span.bytes().start));
                Some(Example { written: written.clone(), span, line })
            }
            _ => None,
        };
        self.tree.statements.iter().filter_map(example).collect()
    }

    /// Answers one of this spec's examples, with its input and its `with`.
    ///
    /// # Errors
    /// As for [`Spec::run`]. An answer that differs from the example's is no error.
    pub fn run_example(&self, example: &Example, options: &Options) -> Result<Answer, Error> {
        self.answer_with(&example.written.settings, example.input().into(), options)
    }

    /// Runs one of this spec's examples, and compares the outputs word by word.
    pub fn test_example(&self, example: &Example, options: &Options) -> Trial {
        let answer =
            self.answer_with(&example.written.settings, Input::text("example input", example.input()), options);
        let name = format!("{}:{}", self.name(), example.line);
        let is_given = |output: &&str| answer.as_ref().is_ok_and(|answer| answer.to_string().trim() == *output);
        let expected = example.written.other_output.as_deref().filter(is_given).unwrap_or(example.expected());
        self.compare(name, answer, expected, options, &|failure| failure.at(example.span, "this example"))
    }

    /// The same for one of a judge's cases.
    pub fn test_case(&self, input: Input<'_>, expected: &str, options: &Options) -> Trial {
        let name = input.0.name.clone();
        let help = format!("see it with `ways run {} {name}`", self.name());
        self.compare(name, self.answer_with(&[], input, options), expected, options, &|failure| failure.help(&help))
    }

    fn answer_with(
        &self,
        settings: &[(tree::Name, tree::Term)],
        input: Input<'_>,
        options: &Options,
    ) -> Result<Answer, Error> {
        on_large_stack(|| Session::with_settings(self, options, settings, options.budget())?.answer(input))
    }

    /// `locate` adds to a difference where it came from.
    fn compare(
        &self,
        name: String,
        answer: Result<Answer, Error>,
        expected: &str,
        options: &Options,
        locate: &dyn Fn(Diagnostic) -> Diagnostic,
    ) -> Trial {
        let given = answer.map(|answer| answer.to_string());
        let failure = match &given {
            Ok(given) => {
                Difference::between(expected, given, options.tolerance.map(Tolerance::Inexact)).map(|difference| {
                    let failure = locate(Diagnostic::new(Code::FailedExample, difference.to_string()));
                    Error::new(vec![failure], std::slice::from_ref(&self.source))
                })
            }
            Err(error) => Some(error.clone()),
        };
        let (spec, passed) = (self.name().into(), failure.is_none());
        Trial { spec, name, passed, expected: expected.into(), given: given.ok(), failure }
    }
}
