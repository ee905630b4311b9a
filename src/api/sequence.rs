//! The answer for each value of a `param`.

use std::fmt;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::answer::{items_of, lines_alone};
use super::{Error, Input, Item, Session};
use crate::diagnostic::Diagnostic;
use crate::host::parallel::on_large_stack;
use crate::solve::sequence::{Failure, Printed, Sequence};
use crate::solve::{Printout, Solver};
use crate::tools::guess::Continuation;

/// The answer for one value of a `param`.
///
/// It displays as a line of an OEIS b-file, and serialises as a line of `ways seq --json`.
#[derive(Clone, Debug, Serialize)]
pub struct Term {
    #[serde(rename = "lines", serialize_with = "lines_alone")]
    printout: Printout,
    name: String,
    value: String,
    /// The running index of a single item.
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    conjectured: bool,
    #[serde(skip)]
    is_shared: bool,
}

impl Term {
    fn new(name: &str, Printed { value, printout, is_shared }: Printed, conjectured: bool) -> Self {
        Self { printout, name: name.into(), value: value.to_string(), index: None, conjectured, is_shared }
    }

    /// Each printed line as its items.
    pub fn lines(&self) -> &[Vec<String>] {
        &self.printout.lines
    }

    /// The same lines, with what each item is.
    pub fn items(&self) -> impl Iterator<Item = Vec<Item<'_>>> {
        items_of(&self.printout)
    }

    /// Whether it comes from a recurrence that is not proved, as only [`Session::extend`] gives them.
    pub fn is_conjectured(&self) -> bool {
        self.conjectured
    }

    /// A term for each printed item, as `ways seq --flatten` gives them, numbered from `index` on.
    pub fn flatten(mut self, index: i128) -> Vec<Self> {
        let items = std::mem::take(&mut self.printout).into_single_items().enumerate();
        let single = |(place, printout): (usize, Printout)| Self {
            printout,
            index: Some(index.saturating_add(place as i128).to_string()),
            ..self.clone()
        };
        items.map(single).collect()
    }

    /// For the project's own tests: whether it was found together with other terms.
    #[doc(hidden)]
    pub fn is_shared(&self) -> bool {
        self.is_shared
    }
}

impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.index.as_ref().unwrap_or(&self.value), self.lines().concat().join(" "))
    }
}

impl Session {
    /// Answers the same input with the `param` called `name` set to each of the `values`, and gives each term to
    /// `visit` as soon as it is found, until that breaks. Terms share their walks where they can.
    ///
    /// # Errors
    /// As for [`Session::new`] and [`Session::answer`].
    pub fn sequence(
        &self,
        name: &str,
        values: RangeInclusive<i64>,
        input: Input<'_>,
        mut visit: impl FnMut(Term) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        self.each_term(name, values, input, false, &mut visit)
    }

    /// The same, but once the terms so far show a recurrence, it gives the rest, proved or not.
    /// [`Host::note`](super::Host::note) hears from where.
    ///
    /// # Errors
    /// As for [`Session::sequence`], or a term that is not one exact number.
    pub fn extend(
        &self,
        name: &str,
        values: RangeInclusive<i64>,
        input: Input<'_>,
        mut visit: impl FnMut(Term) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        self.refuse_residues()?;
        self.each_term(name, values, input, true, &mut visit)
    }

    fn each_term(
        &self,
        name: &str,
        values: RangeInclusive<i64>,
        input: Input<'_>,
        may_conjecture: bool,
        visit: &mut (dyn FnMut(Term) -> ControlFlow<()> + Send),
    ) -> Result<(), Error> {
        self.with_sequence(name, *values.start(), input, &mut |sequence, solver| {
            let note = |note: &str| self.note(note);
            let mut terms = Continuation::new(sequence, values.clone(), solver, may_conjecture.then_some(&note));
            while let Some((printed, is_conjectured)) = terms.next_term()?
                && visit(Term::new(name, printed, is_conjectured)).is_continue()
            {}
            Ok(())
        })
    }

    /// Does the work on a large stack with one `param` left open, and ties its error to the texts.
    pub(super) fn with_sequence<T: Send>(
        &self,
        name: &str,
        first: i64,
        mut input: Input<'_>,
        work: &mut (dyn FnMut(Sequence<'_>, Solver<'_>) -> Result<T, Failure> + Send),
    ) -> Result<T, Error> {
        on_large_stack(|| {
            // A wrong name is told before the input is waited for.
            let session = self.with_options(&self.options.clone().unset(name).set(name, &first.to_string()))?;
            // A pipe can be read only once.
            let mut memory = self.budget.empty_reservation("the input");
            let bytes = input.read_whole(&mut memory).map_err(Error::plain)?;

            let at = |value: i64| session.showing(&format!("{name}={value}"));
            let given = Mutex::new(FxHashSet::default());
            let warn = |value, warning: Diagnostic| {
                let place: Vec<_> = warning.labels.iter().map(|label| label.span).collect();
                if given.lock().unwrap_or_else(PoisonError::into_inner).insert((warning.code, place)) {
                    at(value).warn(warning);
                }
            };
            let sequence = Sequence {
                spec: &self.spec.tree,
                name,
                settings: &session.settings[..session.settings.len() - 1],
                source: session.options.settings.len() as u32,
                input_name: &input.0.name,
                input: &bytes,
                enforce_bounds: !self.options.ignore_bounds,
                warn: &warn,
                ledger: self.ledger.as_deref(),
            };

            let outcome = work(sequence, session.solver());
            outcome.map_err(|Failure { value, mut errors, is_refused }| match is_refused {
                true => Error::new(errors, &at(value).sources).in_a_setting(),
                false => at(value).error(errors.remove(0)),
            })
        })
    }
}
