//! A spec with its options applied: holds the clock and the warnings, and ties each report to its text.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::{Answer, Error, Input, Options, Spec};
use crate::check::{self, model::Model};
use crate::diagnostic::{Code, Diagnostic, Fallible, Identity, Report, Source, nearest};
use crate::host::Budget;
use crate::host::parallel::on_large_stack;
use crate::solve::{ENGINES, Ledger, Runner, Sharing, Solver};
use crate::syntax::{self, tree};
use crate::tools::generate::Condition;

/// A spec with its options applied, which offers every tool. The timeout counts from when it is made.
///
/// Its methods work on a thread of their own, whose stack no spec can overflow, so what they call back must be `Send`.
pub struct Session {
    pub(super) spec: Spec,
    /// The spec's model, with the `param`s replaced.
    pub(super) model: Arc<Model>,
    pub(super) options: Options,
    pub(super) budget: Budget,
    /// What every generated input must meet.
    pub(super) condition: Option<Condition>,
    /// Set if this is a share of a command, or joins its shares.
    pub(super) ledger: Option<Arc<Ledger>>,
    pub(super) settings: Vec<(tree::Name, tree::Term)>,
    /// The spec, each setting, and the condition.
    pub(super) sources: Vec<Arc<Source>>,
    warnings: Arc<Mutex<Warnings>>,
}

#[derive(Default)]
struct Warnings {
    given: Vec<Report>,
    identities: FxHashSet<Identity>,
}

impl Session {
    /// Applies the options to a spec.
    ///
    /// # Errors
    /// A mistake in the options.
    pub fn new(spec: &Spec, options: &Options) -> Result<Self, Error> {
        on_large_stack(|| Self::with_settings(spec, options, &[], options.budget()))
    }

    /// Loads a spec as [`Spec::parse`] does, but within the limits of the options, and applies those.
    ///
    /// # Errors
    /// As for [`Spec::parse`] and [`Session::new`].
    pub fn open(spec: Input<'_>, options: &Options) -> Result<Self, Error> {
        on_large_stack(|| {
            let budget = options.budget();
            Self::with_settings(&Spec::load(spec, &budget)?, options, &[], budget)
        })
    }

    /// Lets the tools generate, and a validator accept, only inputs for which a condition on the results and the values read, such as
    /// `best >= 3`, holds in every case. It replaces any earlier one.
    ///
    /// # Errors
    /// A mistake in the condition.
    pub fn only_where(mut self, condition: &str) -> Result<Self, Error> {
        let source = self.sources.len() as u32;
        self.sources.push(Arc::new(Source::new("--where", condition)));
        let checked = on_large_stack(|| {
            let term = syntax::parse_expression(condition, source).map_err(|mistake| vec![mistake])?;
            Condition::check(&self.spec.tree, &self.settings, term, &self.budget)
        });
        self.condition = Some(checked.map_err(|errors| Error::new(errors, &self.sources).in_a_setting())?);
        Ok(self)
    }

    /// The spec as it is written.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The warnings so far that the spec does not `allow`, each once. [`Host::warning`](super::Host::warning) hears
    /// them as they come.
    pub fn warnings(&self) -> Vec<Report> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).given.clone()
    }

    /// Looks for the warnings, and the mistakes in constants, that need no input.
    ///
    /// # Errors
    /// Such a mistake, or a limit.
    pub fn check(&self) -> Result<(), Error> {
        self.attempt(|runner| runner.check())
    }

    /// Holds an input to the spec's `read`s and `assume`s, without answering it.
    ///
    /// # Errors
    /// A mistake in the input, or a limit.
    pub fn validate(&self, input: Input<'_>) -> Result<(), Error> {
        self.attempt(|runner| runner.each_case(input.0, &mut |_| Ok(true)))
    }

    /// Answers the spec for this input.
    ///
    /// # Errors
    /// A mistake in the input, an error on a path, or a limit.
    pub fn answer(&self, input: Input<'_>) -> Result<Answer, Error> {
        let (printout, used) = self.attempt(|runner| runner.collect(input.0))?;
        Ok(Answer { printout, warnings: self.warnings(), used })
    }

    /// Gives each line of the answer, as its items, to `visit` as soon as it is found, until that breaks.
    ///
    /// # Errors
    /// As for [`Session::answer`].
    pub fn print(
        &self,
        input: Input<'_>,
        mut visit: impl FnMut(&[String]) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        self.attempt(|runner| {
            let mut is_wanted = true;
            let printed = runner.print(input.0, &mut |items, _| {
                is_wanted = visit(items).is_continue();
                if is_wanted { Ok(()) } else { Err(Diagnostic::new(Code::Cancelled, "no more lines are wanted")) }
            });
            if is_wanted { printed.map(drop) } else { Ok(()) }
        })
    }

    /// What is left of the timeout.
    pub fn time_left(&self) -> Option<Duration> {
        self.budget.time_left()
    }
}

impl Session {
    /// `settings` are an example's, and override those of the options. The stack must be large.
    pub(super) fn with_settings(
        spec: &Spec,
        options: &Options,
        settings: &[(tree::Name, tree::Term)],
        budget: Budget,
    ) -> Result<Self, Error> {
        check_engine(options).map_err(Error::plain)?;
        let mut sources = vec![spec.source.clone()];
        sources.extend(options.settings.iter().map(|setting| Arc::new(Source::new("--set", setting))));
        let failed = |errors| {
            let error = Error::new(errors, &sources);
            if options.settings.is_empty() { error } else { error.in_a_setting() }
        };

        let parsed = options.settings.iter().zip(1..).map(|(setting, source)| syntax::parse_setting(setting, source));
        let mut all = parsed.collect::<Result<Vec<_>, _>>().map_err(failed)?;
        all.retain(|(name, _)| !settings.iter().any(|(own, _)| own.text == name.text));
        all.extend_from_slice(settings);
        let model = match all.is_empty() {
            true => spec.model.clone(),
            false => Arc::new(check::check(&spec.tree, &all, &budget).map_err(failed)?),
        };

        Ok(Self {
            spec: spec.clone(),
            model,
            options: options.clone(),
            budget,
            condition: None,
            ledger: None,
            settings: all,
            sources,
            warnings: Arc::default(),
        })
    }

    /// A session with other options, which shares this one's clock and warnings. The stack must be large.
    pub(super) fn with_options(&self, options: &Options) -> Result<Self, Error> {
        let session = Self::with_settings(&self.spec, options, &[], self.budget.clone())?;
        Ok(Self { warnings: self.warnings.clone(), ..session })
    }

    /// The same session, but its reports show another text for the last setting.
    pub(super) fn showing(&self, setting: &str) -> Self {
        let mut sources = self.sources.clone();
        sources[self.options.settings.len()] = Arc::new(Source::new("--set", setting));
        let (spec, model, options) = (self.spec.clone(), self.model.clone(), self.options.clone());
        let (budget, warnings) = (self.budget.clone(), self.warnings.clone());
        Self { spec, model, options, budget, condition: None, ledger: None, settings: Vec::new(), sources, warnings }
    }

    /// Does the work on a large stack, and ties its error to the texts.
    pub(super) fn attempt<T: Send>(&self, work: impl FnOnce(Runner<'_>) -> Fallible<T> + Send) -> Result<T, Error> {
        let mut budget = self.budget.clone();
        if !self.model.allowed.contains(&Code::LongRun) {
            let (sources, warnings, host) = (self.sources.clone(), self.warnings.clone(), self.options.host.clone());
            budget.warn = Some(Arc::new(move |warning| give(Report::new(warning, &sources), &warnings, &*host)));
        }
        let (solver, ignore_bounds) = (Solver { budget: &budget, ..self.solver() }, self.options.ignore_bounds);
        let warn = |warning| self.warn(warning);
        let sharing = self.ledger.as_deref().map(|ledger| Sharing { ledger, term: 0 });
        on_large_stack(|| {
            work(Runner { model: &self.model, solver, enforce_bounds: !ignore_bounds, warn: &warn, sharing })
        })
        .map_err(|error| self.error(error))
    }

    pub(super) fn solver(&self) -> Solver<'_> {
        Solver { engine: self.options.engine.as_deref(), skipped: &self.options.skipped, budget: &self.budget }
    }

    pub(super) fn report(&self, diagnostic: Diagnostic) -> Report {
        Report::new(diagnostic, &self.sources)
    }

    pub(super) fn error(&self, error: Diagnostic) -> Error {
        // A stage may have taken the cancellation for one more reason to give up, and reported that instead.
        let cancelled = self.budget.check_interruption().err().filter(|stop| stop.code == Code::Cancelled);
        let error = cancelled.unwrap_or(error);

        let is_in_a_setting = error.labels.first().is_some_and(|label| label.window.is_none() && label.span.source > 0);
        let error = Error::new(vec![error], &self.sources);
        if is_in_a_setting { error.in_a_setting() } else { error }
    }

    pub(super) fn note(&self, note: &str) {
        self.options.host.note(note);
    }

    pub(super) fn condition_text(&self) -> Option<&str> {
        self.condition.as_ref().map(|condition| self.sources[condition.span.source as usize].text.as_str())
    }

    pub(super) fn meets_the_condition(&self, input: &str, runner: Runner<'_>) -> Fallible<bool> {
        self.condition.as_ref().map_or(Ok(true), |condition| condition.holds(input, runner.solver))
    }

    pub(super) fn warn_unless_allowed(&self, warning: Diagnostic) {
        if !self.model.allowed.contains(&warning.code) {
            self.warn(warning);
        }
    }

    pub(super) fn warn(&self, warning: Diagnostic) {
        give(self.report(warning), &self.warnings, &*self.options.host);
    }
}

/// Keeps a warning and tells the host, unless it was given before.
fn give(warning: Report, warnings: &Mutex<Warnings>, host: &dyn crate::host::Host) {
    let mut warnings = warnings.lock().unwrap_or_else(PoisonError::into_inner);
    if warnings.identities.insert(warning.identity()) {
        warnings.given.push(warning.clone());
        drop(warnings);
        host.warning(&warning);
    }
}

fn check_engine(options: &Options) -> Fallible<()> {
    let Some(engine) = options.engine.as_deref().filter(|engine| !ENGINES.contains(engine)) else { return Ok(()) };
    let guess = nearest(engine, ENGINES.iter().copied()).map(|near| format!("did you mean `{near}`? "));
    Err(Diagnostic::new(Code::Usage, format!("there is no engine called `{engine}`")).help(format!(
        "{}the engines are {}",
        guess.unwrap_or_default(),
        ENGINES.join(", ")
    )))
}

impl fmt::Debug for Session {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Session").field("spec", &self.spec).finish_non_exhaustive()
    }
}
