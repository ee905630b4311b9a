//! A sequence that goes on by a recurrence once it has one: a proved one or, if asked, a conjectured one.

use std::ops::RangeInclusive;

use dashu_ratio::RBig;

use super::ansatz::Kind;
use super::basis::SPARE;
use super::finder;
use super::proof::TransferBound;
use super::recurrence::Recurrence;
use super::source::{is_a_limit, number};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::host::{Reservation, SECOND};
use crate::number::long::fraction;
use crate::solve::sequence::{Failure, Printed, Sequence, Terms};
use crate::solve::{Printout, Solver};

/// A shorter range is not worth the search for a proof.
const LEAST_FOR_A_PROOF: i128 = 64;
/// The work of one search for a recurrence. None follows one that needed more.
const SEARCH_WORK: u64 = 2 * SECOND;

pub(crate) struct Continuation<'a> {
    sequence: Sequence<'a>,
    solver: Solver<'a>,
    values: RangeInclusive<i64>,
    computed: Terms<'a>,
    /// Hears from where the terms are conjectured. Without it, none is.
    note: Option<&'a dyn Fn(&str)>,
    bound: Option<TransferBound>,
    /// All the terms while a recurrence is sought, and then the latest.
    terms: Vec<RBig>,
    given: usize,
    /// The number of terms at which the next search is due.
    due: Option<usize>,
    /// The recurrence, and whether it is proved.
    found: Option<(Recurrence, bool)>,
    memory: Reservation,
}

impl<'a> Continuation<'a> {
    pub fn new(
        sequence: Sequence<'a>,
        values: RangeInclusive<i64>,
        solver: Solver<'a>,
        note: Option<&'a dyn Fn(&str)>,
    ) -> Self {
        let is_long = i128::from(*values.end()) - i128::from(*values.start()) >= LEAST_FOR_A_PROOF;
        // A share does not know its terms.
        let may_prove = is_long && solver.engine.is_none() && sequence.ledger.is_none();
        let bound = may_prove.then(|| TransferBound::of(sequence, *values.start(), solver.budget)).flatten();
        let due = if note.is_some() { Some(SPARE + 1) } else { bound.map(TransferBound::least_terms) };
        let (computed, memory) = (sequence.terms(values.clone(), solver), solver.budget.empty_reservation("the terms"));
        Self { sequence, solver, values, computed, note, bound, terms: Vec::new(), given: 0, due, found: None, memory }
    }

    /// The next term, and whether it is conjectured.
    pub fn next_term(&mut self) -> Result<Option<(Printed, bool)>, Failure> {
        let Some(value) = self.values.next() else { return Ok(None) };
        let failed = |error| Failure::at(value, error);
        if self.due.is_some_and(|due| self.given >= due) && (self.note.is_none() || !self.computed.has_walked()) {
            self.search(value).map_err(failed)?;
        }

        let term = match &self.found {
            Some((_, is_proved)) => Some((!is_proved, self.by_recurrence(value)?)),
            None => self.computed.next_term()?.map(|printed| (false, printed)),
        };
        if let Some((_, printed)) = term.as_ref().filter(|_| self.due.is_some()) {
            self.keep(printed).map_err(failed)?;
        }
        self.given += 1;
        Ok(term.map(|(is_conjectured, printed)| (printed, is_conjectured)))
    }

    /// Keeps a computed term for the next search.
    fn keep(&mut self, printed: &Printed) -> Fallible<()> {
        match number(printed) {
            Ok(term) if self.memory.grow(64 + printed.printout.lines[0][0].len() as u64).is_ok() => {
                self.terms.push(term)
            }
            Err(error) if self.note.is_some() => return Err(error),
            _ => self.give_up(),
        }
        Ok(())
    }

    fn give_up(&mut self) {
        (self.due, self.terms, self.memory) = (None, Vec::new(), self.solver.budget.empty_reservation("the terms"));
    }

    /// Looks for a recurrence that gives the terms from this value on.
    fn search(&mut self, value: i64) -> Fallible<()> {
        let budget = &self.solver.budget.portion(SEARCH_WORK, u64::MAX);
        let kinds = [Kind::Linear, Kind::Polynomial].into_iter().take(if self.note.is_some() { 2 } else { 1 });
        let found = kinds.filter_map(|kind| finder::recurrence(kind, &self.terms, budget).transpose()).next();
        self.due = Some(self.given + 1 + self.given / 8);
        let recurrence = match found {
            Some(Ok(recurrence)) => recurrence,
            Some(Err(error)) if is_a_limit(&error) => return self.solver.budget.spend(0).map(|()| self.give_up()),
            Some(Err(error)) => return Err(error),
            None => return Ok(()),
        };

        let needed = self.bound.filter(|_| recurrence.degree() == 0).map(|bound| bound.terms_to_prove(&recurrence));
        let is_proved = needed.is_some_and(|needed| self.given >= needed);
        let Some(note) = self.note.or(is_proved.then_some(&|_| {})) else {
            self.due = needed;
            return Ok(());
        };
        let (name, order, confirmed) = (self.sequence.name, recurrence.order(), self.given - recurrence.used);
        note(&match is_proved {
            true => format!("note: from {name}={value} on, the terms follow a proved recurrence of order {order}"),
            false => format!(
                "note: from {name}={value} on, the terms are conjectured: they follow a recurrence of order {order}, \
                 which holds on {confirmed} terms that had no part in finding it"
            ),
        });
        self.terms.drain(..self.given - order);
        (self.due, self.found) = (None, Some((recurrence, is_proved)));
        Ok(())
    }

    fn by_recurrence(&mut self, value: i64) -> Result<Printed, Failure> {
        let (budget, failed) = (self.solver.budget, |error| Failure::at(value, error));
        let meter = &mut budget.meter();
        let given = self.found.as_ref().map(|(recurrence, _)| recurrence.term(self.given, &self.terms, meter));
        let term = match given.transpose().map_err(failed)?.flatten() {
            Some(term) => term,
            // The recurrence says nothing of this one term.
            None => match self.sequence.terms([value].into_iter(), self.solver).next_term()? {
                Some(printed) => number(&printed).map_err(failed)?,
                None => return Err(failed(Diagnostic::new(Code::Usage, "the range is empty"))),
            },
        };

        let text = fraction::to_decimal(&term, meter).map_err(failed)?;
        self.memory.resize((self.terms.len() as u64 + 2) * (64 + text.len() as u64)).map_err(failed)?;
        budget.spend(text.len() as u64).map_err(failed)?;
        self.terms.push(term);
        self.terms.remove(0);
        Ok(Printed { value, printout: Printout::of_item(text, false), is_shared: true })
    }
}
