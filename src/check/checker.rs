//! What the checker knows while it goes through a spec, and the order in which it does so.

use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::Declarations;
use super::model::Model;
use crate::diagnostic::{Class, Diagnostic, Span};
use crate::expr::{Expr, Type, Value, Variable};
use crate::host::{Budget, Reservation};
use crate::syntax::tree::{Name, Spec, Statement, Term};

const BYTES_PER_TERM: u64 = 300;
const TERMS_AT_A_TIME: u64 = 4096;

pub(super) struct Checker<'a> {
    pub spec: &'a Spec,
    pub budget: &'a Budget,
    pub model: Model,
    pub names: Declarations<'a>,
    pub scope: Scope<'a>,
    /// The statements of which a spec has at most one.
    pub singles: Vec<&'a Statement>,
    /// The word behind each leaf that is no constant, so that a report can name it.
    pub words: FxHashMap<Span, &'a str>,
    /// The facts and totals so far, by function and arguments.
    pub shared: FxHashMap<(&'a str, Vec<Expr>), usize>,
    /// Known once the weights are checked: whether some weight is a fraction.
    pub fractional_weights: Option<bool>,
    /// The tracks that begin as a truth value and go on as an integer.
    pub counting_tracks: FxHashSet<usize>,
    pub variables_declared: Variable,
    /// For the terms checked so far, and the expressions made of them.
    memory: Reservation,
    terms: u64,
    errors: Vec<Diagnostic>,
    limit: Option<Diagnostic>,
    reported: FxHashSet<(Span, String)>,
}

/// What surrounds the term in hand. A definition starts afresh.
#[derive(Default)]
pub(super) struct Scope<'a> {
    /// The `for` variables, innermost last.
    pub variables: Vec<(&'a str, Expr)>,
    /// Whether text may hold `{…}`.
    pub printing: bool,
    /// The declaration that is being defined or updated; naming it there is no use of it.
    pub owner: Option<usize>,
}

pub(super) struct Checked {
    pub model: Model,
    pub params: Vec<(Name, Type)>,
}

/// Stands for a term whose mistake is reported. Its type fits everywhere, so that nothing more is said of it.
pub(super) fn mistaken(span: Span) -> Expr {
    Expr::constant(Value::Int(0), Type::Unknown, span)
}

impl<'a> Checker<'a> {
    pub fn check(&mut self, settings: &'a [(Name, Term)]) -> Result<Checked, Vec<Diagnostic>> {
        let first = self.run(settings);
        if self.counting_tracks.is_empty() {
            return first;
        }
        // A track's type is that of its first value, unless the spec only makes sense with a number there.
        let counting_tracks = std::mem::take(&mut self.counting_tracks);
        Self { counting_tracks, ..Self::new(self.spec, self.budget) }.run(settings).or(first)
    }

    pub fn new(spec: &'a Spec, budget: &'a Budget) -> Self {
        Self {
            spec,
            budget,
            model: Model::default(),
            names: Declarations::default(),
            scope: Scope::default(),
            singles: Vec::new(),
            words: FxHashMap::default(),
            shared: FxHashMap::default(),
            fractional_weights: None,
            counting_tracks: FxHashSet::default(),
            variables_declared: 0,
            memory: budget.empty_reservation("the expressions of the spec"),
            terms: 0,
            errors: Vec::new(),
            limit: None,
            reported: FxHashSet::default(),
        }
    }

    fn run(&mut self, settings: &'a [(Name, Term)]) -> Result<Checked, Vec<Diagnostic>> {
        self.refuse_second_statements();
        self.declare_all(settings);
        if self.lay_out_grid() {
            self.check_axis_bounds();
            self.check_statements();
            self.check_reads();
            self.check_prints();
            self.check_unused_definitions();
        }
        self.require_statements();
        if let Some(limit) = self.limit.take() {
            return Err(vec![limit]);
        }
        let place = |report: &Diagnostic| report.labels.first().map(|label| label.span);
        if !self.errors.is_empty() {
            self.errors.sort_by_key(place);
            return Err(std::mem::take(&mut self.errors));
        }
        self.warn_of_traps();
        self.model.warnings.sort_by_key(place);
        Ok(Checked { model: std::mem::take(&mut self.model), params: self.names.param_types() })
    }

    /// Files an error or a warning, once a place.
    pub fn report(&mut self, report: Diagnostic) {
        if report.labels.first().is_some_and(|label| !self.reported.insert((label.span, report.message.clone()))) {
            return;
        }
        match report.code.class() {
            Class::Warning => self.model.warnings.push(report),
            Class::Limit => drop(self.limit.get_or_insert(report)),
            Class::Mistake | Class::Usage => self.errors.push(report),
        }
    }

    /// Files an error, and gives what stands for the mistaken term.
    pub fn reject(&mut self, report: Diagnostic) -> Expr {
        let span = report.labels.first().map(|label| label.span).unwrap_or_default();
        self.report(report);
        mistaken(span)
    }

    /// Whether a limit, that of time included, has ended the check.
    pub fn stopped(&mut self) -> bool {
        if let Err(timeout) = self.budget.check_time() {
            self.report(timeout);
        }
        self.past_a_limit()
    }

    /// Counts the memory of so many more terms, and now and then looks at the clock.
    pub fn take_room(&mut self, terms: u64) {
        let before = self.terms;
        self.terms += terms;
        if before / TERMS_AT_A_TIME != self.terms / TERMS_AT_A_TIME
            && !self.stopped()
            && let Err(limit) = self.memory.resize(self.terms * BYTES_PER_TERM)
        {
            self.report(limit);
        }
    }

    pub fn past_a_limit(&self) -> bool {
        self.limit.is_some()
    }

    /// Gives the latest error another help, or one more line of it.
    pub fn advise(&mut self, help: &str, instead: bool) {
        if let Some(mut latest) = self.errors.pop() {
            latest.help.take_if(|_| instead);
            self.errors.push(latest.help(help));
        }
    }

    pub fn mistakes(&self) -> usize {
        self.errors.len()
    }

    /// Whether one more error could still be shown. A search for a near spelling is not worth its time otherwise.
    pub fn has_readers(&self) -> bool {
        self.mistakes() < 50
    }
}
