//! A spec that has been read and checked.

use std::fmt;
use std::sync::Arc;

use super::{Answer, Error, Listener, Options, Session};
use crate::bind::{self, Input};
use crate::check::{self, model::Model};
use crate::diagnostic::{Diagnostic, Fallible, Report, Source, Span};
use crate::host::parallel::on_large_stack;
use crate::host::{Budget, Reservation};
use crate::syntax::{self, tree};

const BYTES_PER_STATEMENT: u64 = 600;

/// The rules of a puzzle, free of mistakes as far as can be told without its input. It is cheap to clone.
#[derive(Clone)]
pub struct Spec {
    pub(crate) source: Arc<Source>,
    pub(crate) tree: Arc<tree::Spec>,
    pub(crate) model: Arc<Model>,
}

/// One of a spec's `example` statements.
#[derive(Clone, Debug)]
pub struct Example {
    pub(crate) written: tree::Example,
    pub(crate) span: Span,
    line: usize,
}

impl Spec {
    /// Reads and checks a spec. Reports call it `name`; it is TOML if that ends in `.toml`, and otherwise the DSL.
    ///
    /// # Errors
    /// Every mistake that it finds, or the limit that the text passes.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        on_large_stack(|| Self::load(name, text.as_bytes().to_vec(), &Options::new().threads(1).budget()))
    }

    /// The same from the bytes of a file, on this thread, whose stack must be large.
    pub(crate) fn load(name: &str, bytes: Vec<u8>, budget: &Budget) -> Result<Self, Error> {
        let failed = |errors: Vec<Diagnostic>, source: &Arc<Source>| {
            Error::new(errors.into_iter().map(|error| Report::new(error, std::slice::from_ref(source))).collect())
        };
        let text = bind::decode(bytes).map_err(|error| failed(vec![error], &Arc::new(Source::new(name, ""))))?;
        let source = Arc::new(Source::new(name, text));
        let is_toml = name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("toml"));
        let parse = if is_toml { syntax::parse_toml } else { syntax::parse_dsl };
        let tree = parse(&source.text, budget).map_err(|errors| failed(errors, &source))?;
        // The checker counts what it builds; the statements stay in memory beside that.
        let held = budget.reserve(tree.statements.len() as u64 * BYTES_PER_STATEMENT, "the statements of the spec");
        let _held = held.map_err(|error| failed(vec![error], &source))?;
        let model = check::check(&tree, &[], budget).map_err(|errors| failed(errors, &source))?;
        Ok(Self { source, tree: Arc::new(tree), model: Arc::new(model) })
    }

    /// Answers the spec for this input, which is empty for a spec that reads nothing.
    ///
    /// # Errors
    /// A mistake in the options or the input, an error on a path, or a limit.
    pub fn run(&self, input: &str, options: &Options) -> Result<Answer, Error> {
        on_large_stack(|| Session::new(self, options, &[], &options.budget())?.answer(Input::of_text("input", input)))
    }

    /// The examples, in the order written.
    pub fn examples(&self) -> Vec<Example> {
        let (mut examples, mut line, mut counted) = (Vec::new(), 1, 0);
        for statement in &self.tree.statements {
            if let tree::StatementKind::Example(written) = &statement.kind {
                let start = statement.span.bytes().start.max(counted);
                line += self.source.text.get(counted..start).map_or(0, |text| text.matches('\n').count());
                counted = start;
                examples.push(Example { written: written.clone(), span: statement.span, line });
            }
        }
        examples
    }

    /// Answers one of this spec's examples, with its input and its `with`.
    ///
    /// # Errors
    /// As for [`Spec::run`]. An answer that differs from the example's is no error.
    pub fn run_example(&self, example: &Example, options: &Options) -> Result<Answer, Error> {
        on_large_stack(|| {
            Session::new(self, options, &example.written.settings, &options.budget())?
                .answer(Input::of_text("input", example.input()))
        })
    }
}

impl fmt::Debug for Spec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Spec").field("name", &self.source.name).finish_non_exhaustive()
    }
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
}

impl Session {
    /// Runs, and keeps all that is printed.
    pub(crate) fn answer(&self, input: Input<'_>) -> Result<Answer, Error> {
        let mut kept = Kept { answer: Answer::default(), memory: self.budget.empty_reservation("the printed lines") };
        kept.answer.used = self.run(input, &mut kept)?;
        Ok(kept.answer)
    }
}

struct Kept {
    answer: Answer,
    memory: Reservation,
}

impl Listener for Kept {
    fn line(&mut self, items: Vec<String>) -> Fallible<()> {
        self.memory.grow(64 + items.iter().map(|item| 64 + item.len() as u64).sum::<u64>())?;
        self.answer.lines.push(items);
        Ok(())
    }

    fn warning(&mut self, warning: Report) {
        self.answer.warnings.push(warning);
    }
}
