//! A spec with its options applied: takes inputs through the stages, and ties each report to its text.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Error, Options, Spec};
use crate::bind::{self, Cases, Input, puzzle::Puzzle};
use crate::check::{self, model::Model};
use crate::diagnostic::{Class, Code, Diagnostic, Fallible, Report, Source, Span, nearest};
use crate::host::Budget;
use crate::solve::ENGINES;
use crate::solve::{Printer, Solver, Used, why_no_paths};
use crate::syntax::{self, tree};

/// Takes what a run gives, as it comes.
pub(crate) trait Listener {
    /// An error ends the run.
    fn line(&mut self, items: Vec<String>) -> Fallible<()>;
    fn warning(&mut self, warning: Report);
}

/// Its methods run on the calling thread, whose stack must be large.
#[derive(Clone)]
pub(crate) struct Session {
    pub model: Arc<Model>,
    pub options: Options,
    pub budget: Budget,
    sources: Vec<Arc<Source>>,
}

impl Session {
    /// `settings` are an example's, and come after those of the options.
    pub fn new(
        spec: &Spec,
        options: &Options,
        settings: &[(tree::Name, tree::Term)],
        budget: &Budget,
    ) -> Result<Self, Error> {
        let mut sources = vec![spec.source.clone()];
        sources.extend(options.settings.iter().map(|setting| Arc::new(Source::new("--set", setting))));
        let mut session = Self { model: spec.model.clone(), options: options.clone(), budget: budget.clone(), sources };
        if let Some(engine) = options.engine.as_deref().filter(|engine| !ENGINES.contains(engine)) {
            let guess = nearest(engine, ENGINES.iter().copied())
                .map(|near| format!("did you mean `{near}`? "))
                .unwrap_or_default();
            let error = Diagnostic::new(Code::Usage, format!("there is no engine called `{engine}`"));
            return Err(session.error(error.help(format!("{guess}the engines are {}", ENGINES.join(", ")))));
        }
        let parsed = options.settings.iter().zip(1..).map(|(setting, source)| syntax::parse_setting(setting, source));
        let mut all = parsed.collect::<Result<Vec<_>, _>>().map_err(|errors| session.setting_errors(errors))?;
        all.retain(|(name, _)| !settings.iter().any(|(own, _)| own.text == name.text));
        all.extend_from_slice(settings);
        if !all.is_empty() {
            let wrong = |errors| {
                if options.settings.is_empty() { session.errors(errors) } else { session.setting_errors(errors) }
            };
            session.model = Arc::new(check::check(&spec.tree, &all, budget).map_err(wrong)?);
        }
        Ok(session)
    }

    pub fn reads_input(&self) -> bool {
        !self.model.header.is_empty() || self.model.repeat.as_ref().is_some_and(|repeat| !repeat.steps.is_empty())
    }

    pub fn solver(&self) -> Solver<'_> {
        Solver { engine: self.options.engine.as_deref(), skipped: &self.options.skipped, budget: &self.budget }
    }

    pub fn report(&self, diagnostic: Diagnostic) -> Report {
        Report::new(diagnostic, &self.sources)
    }

    pub fn error(&self, error: Diagnostic) -> Error {
        let in_setting = error.labels.first().is_some_and(|label| label.window.is_none() && label.span.source > 0);
        if in_setting { self.setting_errors(vec![error]) } else { self.errors(vec![error]) }
    }

    fn errors(&self, errors: Vec<Diagnostic>) -> Error {
        Error::new(errors.into_iter().map(|error| self.report(error)).collect())
    }

    fn setting_errors(&self, errors: Vec<Diagnostic>) -> Error {
        let error = self.errors(errors);
        Error { class: if error.is_limit() { Class::Limit } else { Class::Usage }, ..error }
    }

    /// Prints the answer of each case.
    pub fn run(&self, input: Input<'_>, listener: &mut dyn Listener) -> Result<Used, Error> {
        let mut printer = Printer::new(self.solver());
        let explains_zero = !self.reads_input() && !self.model.allowed.contains(&Code::NoPaths);
        let mut zero = None;
        self.each_case(input, listener, &mut |puzzle, listener| {
            let printed = printer.print(puzzle, &mut |items| listener.line(items));
            if explains_zero && printed.is_ok() && printer.found_nothing && zero.is_none() {
                zero = why_no_paths(puzzle, printer.found_no_path, &self.budget);
                zero.iter().for_each(|warning| listener.warning(self.report(warning.clone())));
            }
            printed.map(|()| true)
        })?;
        Ok(printer.used)
    }

    /// Gives the warnings, and the errors in constants, that need no input.
    pub fn check(&self, listener: &mut dyn Listener) -> Result<(), Error> {
        let mut warnings = self.model.warnings.clone();
        let checked = bind::without_input(&self.model, &self.budget, &mut warnings);
        self.warn(&mut warnings, &mut FxHashSet::default(), listener);
        checked.map_err(|error| self.error(error))
    }

    /// Gives each case of the input to `visit`, while that returns `true`, and each warning to the listener.
    pub fn each_case(
        &self,
        input: Input<'_>,
        listener: &mut dyn Listener,
        visit: &mut dyn FnMut(&Puzzle, &mut dyn Listener) -> Fallible<bool>,
    ) -> Result<(), Error> {
        let mut cases = Cases::new(&self.model, input, !self.options.ignore_bounds, &self.budget);
        let (mut warnings, mut given) = (self.model.warnings.clone(), FxHashSet::default());
        loop {
            self.budget.begin("reading the input", 0);
            let case = cases.next_case(&mut warnings).map_err(|error| self.error(error))?;
            self.warn(&mut warnings, &mut given, listener);
            let Some(puzzle) = case else { return Ok(()) };
            if !self.budget.check_time().and_then(|()| visit(&puzzle, listener)).map_err(|error| self.error(error))? {
                return Ok(());
            }
        }
    }

    /// Passes on those that are not allowed, once a place.
    fn warn(
        &self,
        warnings: &mut Vec<Diagnostic>,
        given: &mut FxHashSet<(Code, Vec<Span>)>,
        listener: &mut dyn Listener,
    ) {
        for warning in warnings.drain(..).filter(|warning| !self.model.allowed.contains(&warning.code)) {
            let place = warning.labels.iter().filter(|label| label.window.is_none()).map(|label| label.span).collect();
            if given.insert((warning.code, place)) {
                listener.warning(self.report(warning));
            }
        }
    }
}
