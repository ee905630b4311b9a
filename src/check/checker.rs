//! What the checker knows while it goes through a spec, and the order in which it does so.

use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::Declarations;
use super::expansion::Expansion;
use super::model::Model;
use super::recovery::{depends_on_the_grid, losses};
use super::sites::Site;
use crate::diagnostic::{Class, Diagnostic, Span};
use crate::expr::{Expr, Type, Value, Variable};
use crate::host::{Budget, MICROSECOND, Meter, Reservation};
use crate::syntax::sort_by_place;
use crate::syntax::tree::{Name, Provides, Spec, Statement, StatementKind, Term};

const BYTES_PER_TERM: u64 = 300;
const TERM_WORK: u64 = 200;
pub(super) const STATEMENT_WORK: u64 = MICROSECOND;

pub(super) struct Checker<'a> {
    pub spec: &'a Spec,
    pub budget: &'a Budget,
    pub model: Model,
    pub names: Declarations<'a>,
    pub scope: Scope<'a>,
    /// The statements of which a spec has at most one.
    pub singles: Vec<&'a Statement>,
    /// The place of the first `walkers`.
    pub walkers_span: Option<Span>,
    /// The word behind each leaf that is no constant, so that a report can name it.
    pub words: FxHashMap<Span, &'a str>,
    /// The facts so far, by function and arguments.
    pub shared: FxHashMap<(&'a str, Vec<Expr>), usize>,
    /// The place of each total, observed value, key and sum over the cases in its list of the model.
    pub numbered: FxHashMap<(Site, Expr, Type), usize>,
    pub expansion: Expansion,
    /// Known once the weights are checked: whether some weight is a fraction.
    pub fractional_weights: Option<bool>,
    /// The tracks that begin as a truth value and go on as an integer.
    pub counting_tracks: FxHashSet<usize>,
    pub variables_declared: Variable,
    /// What the spec's broken statements may have provided; `None` if it has none.
    pub losses: Option<Provides>,
    pub grid_is_a_guess: bool,
    /// The type of each term and `for` variable, if a tool asks for them.
    pub types: Option<FxHashMap<Span, Type>>,
    /// For the terms checked so far, and the expressions made of them.
    memory: Reservation,
    meter: Meter<'a>,
    errors: Vec<Diagnostic>,
    limit: Option<Diagnostic>,
    reported: FxHashSet<(Span, String)>,
}

/// What surrounds the term in hand. A definition starts afresh.
#[derive(Default)]
pub(super) struct Scope<'a> {
    /// The `for` variables and a function's parameters, innermost last.
    pub variables: Vec<(&'a str, Expr)>,
    /// Whether text may hold `{…}`.
    pub printing: bool,
    /// Whether a tuple inside a tuple stands for its parts.
    pub spreading: bool,
    /// The declaration that is being defined or updated; naming it there is no use of it.
    pub owner: Option<usize>,
}

/// The place of the first statement of some kind.
pub(super) fn find_span(spec: &Spec, wanted: fn(&StatementKind) -> bool) -> Option<Span> {
    spec.statements.iter().find(|statement| wanted(&statement.kind)).map(|statement| statement.span)
}

/// Stands for a term whose mistake is reported. Its type fits everywhere, so that nothing more is said of it.
pub(super) fn mistaken(span: Span) -> Expr {
    Expr::constant(Value::Int(0), Type::Unknown, span)
}

impl<'a> Checker<'a> {
    /// Goes through a spec with these `param`s replaced.
    pub fn check(spec: &'a Spec, settings: &'a [(Name, Term)], budget: &'a Budget, keep_types: bool) -> Self {
        let mut first = Self::new(spec, budget, keep_types);
        first.run(settings);
        if first.counting_tracks.is_empty() || first.past_a_limit() {
            return first;
        }

        // A track's type is that of its first value, unless the spec makes more sense with a number there.
        let counting_tracks = std::mem::take(&mut first.counting_tracks);
        let mut second = Self { counting_tracks, ..Self::new(spec, budget, keep_types) };
        second.run(settings);
        if second.past_a_limit() || second.mistakes() < first.mistakes() { second } else { first }
    }

    fn new(spec: &'a Spec, budget: &'a Budget, keep_types: bool) -> Self {
        Self {
            spec,
            budget,
            model: Model::default(),
            names: Declarations::default(),
            scope: Scope::default(),
            singles: Vec::new(),
            walkers_span: find_span(spec, |kind| matches!(kind, StatementKind::Walkers { .. })),
            words: FxHashMap::default(),
            shared: FxHashMap::default(),
            numbered: FxHashMap::default(),
            expansion: Expansion::default(),
            fractional_weights: None,
            counting_tracks: FxHashSet::default(),
            variables_declared: 0,
            losses: losses(spec),
            grid_is_a_guess: false,
            types: keep_types.then(FxHashMap::default),
            memory: budget.empty_reservation("the expressions of the spec"),
            meter: budget.meter(),
            errors: Vec::new(),
            limit: None,
            reported: FxHashSet::default(),
        }
    }

    fn run(&mut self, settings: &'a [(Name, Term)]) {
        self.refuse_second_statements();
        self.declare_all(settings);
        if self.lay_out_grid() {
            self.declare_broken_names();
            self.check_axis_bounds();
            self.check_statements();
            self.check_family();
            self.check_reads();
            self.check_prints();
            self.check_unused_definitions();
        }
        self.require_statements();

        if self.is_sound() {
            self.warn_of_traps();
            sort_by_place(&mut self.model.warnings);
        }
    }

    pub fn is_sound(&self) -> bool {
        self.errors.is_empty() && self.limit.is_none() && self.losses.is_none()
    }

    /// The model, or else the errors in the order of the text. Those of broken statements are not among them.
    pub fn into_model(mut self) -> Result<Model, Vec<Diagnostic>> {
        if self.is_sound() {
            return Ok(self.model);
        }
        sort_by_place(&mut self.errors);
        Err(self.limit.map_or(self.errors, |limit| vec![limit]))
    }

    /// Files an error or a warning, once a place.
    pub fn report(&mut self, report: Diagnostic) {
        if self.grid_is_a_guess && depends_on_the_grid(&report) {
            return;
        }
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

    /// Counts this much work, and says whether a limit has ended the check.
    pub fn is_stopped_after(&mut self, work: u64) -> bool {
        if !self.past_a_limit() {
            self.limit = self.meter.spend(work).err();
        }
        self.past_a_limit()
    }

    /// Counts the work and the memory of so many more terms.
    pub fn count_terms(&mut self, terms: u64) {
        if !self.is_stopped_after(terms * TERM_WORK) {
            self.limit = self.memory.grow(terms * BYTES_PER_TERM).err();
        }
    }

    pub fn note_type(&mut self, span: Span, ty: &Type) {
        if let Some(types) = &mut self.types {
            types.insert(span, ty.clone());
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

    /// Revises or drops each error that came after the first so many.
    pub fn revise_errors(&mut self, earlier: usize, revise: &dyn Fn(Diagnostic) -> Option<Diagnostic>) {
        let later = self.errors.split_off(earlier);
        self.errors.extend(later.into_iter().filter_map(revise));
    }

    pub fn mistakes(&self) -> usize {
        self.errors.len()
    }

    /// Whether one more error could still be shown. A search for a near spelling is not worth its time otherwise.
    pub fn may_suggest(&self) -> bool {
        self.mistakes() < 50
    }
}
