//! Guesses formulas for a sequence: recurrences, and an equation for its generating function.
//!
//! Terms are computed in rounds, exactly while that is cheap and then modulo a prime, and each round is searched modulo
//! that prime. Only what is seen there is lifted to integers. A recurrence then gives many more terms for nothing, on
//! which lower orders and an equation are sought.

mod ansatz;
mod basis;
mod continuation;
mod equation;
mod finder;
mod formula;
mod growth;
mod lift;
mod polynomial;
mod proof;
mod recurrence;
mod report;
mod source;

use std::ops::RangeInclusive;

use dashu_ratio::RBig;

use self::ansatz::{Kind, Residues};
use self::equation::Equation;
use self::finder::{RuledOut, Sighting, residues_of, sight, sight_above, sight_below};
use self::formula::Formula;
use self::growth::Growth;
use self::proof::TransferBound;
use self::recurrence::Recurrence;
use self::source::{Source, is_a_limit};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::host::{Budget, MILLISECOND, SECOND};
use crate::solve::Solver;
use crate::solve::sequence::{Failure, Sequence};
pub(crate) use continuation::Continuation;
pub(crate) use report::Report;

/// Up to so many terms are computed before any search if that takes little work, since more make a conjecture safer.
const FIRST_TERMS: usize = 160;
const FIRST_WORK: u64 = 150 * MILLISECOND;
/// Past so many terms, those that are long are computed only modulo a prime.
const EXACT_TERMS: usize = 64;
/// A recurrence is followed this far for lower orders, an equation and the growth.
const EXTENDED_TERMS: usize = 1_000;
/// One with constant coefficients needs no equation, and seldom has a lower order.
const EXTENDED_LINEAR_TERMS: usize = 200;
/// The work for each of those, and for the terms of a proof.
const REFINING_WORK: u64 = SECOND;
/// Without an end or a timeout: the work for the terms, and for searching them. Both take about twice as long as that.
const TERMS_WORK: u64 = 3 * SECOND;
const SEARCH_WORK: u64 = 2 * SECOND;

/// What the stages of a guess draw on.
pub(crate) struct Allowance {
    terms: Budget,
    search: Budget,
    /// For the exact terms of a formula that has been seen.
    confirmation: Budget,
}

impl Allowance {
    /// About ten seconds' work.
    pub fn fixed(budget: &Budget) -> Self {
        let portion = |work| budget.portion(work, u64::MAX);
        Self { terms: portion(TERMS_WORK), search: portion(SEARCH_WORK), confirmation: portion(TERMS_WORK) }
    }

    /// All that it takes, or with a timeout all but the time to tell the result.
    pub fn whole(budget: &Budget) -> Self {
        let search = budget.hurried(0.9);
        Self { terms: budget.hurried(0.7), confirmation: search.clone(), search }
    }
}

/// One guess, and what it has found so far.
struct Guesser<'a> {
    source: Source<'a>,
    first: i64,
    allowance: &'a Allowance,
    /// The first that was found.
    recurrence: Option<Recurrence>,
    /// Those with polynomial coefficients that follow from it: that of least order, and one that is much shorter.
    refined: Vec<Recurrence>,
    equation: Option<Equation>,
    ruled_out: Vec<RuledOut>,
    growth: Option<Growth>,
}

pub(crate) fn guess(
    sequence: Sequence<'_>,
    values: RangeInclusive<i64>,
    solver: Solver<'_>,
    allowance: &Allowance,
) -> Result<Report, Failure> {
    let first = *values.start();
    let source = Source::new(sequence, first, *values.end(), solver);
    let (recurrence, refined, equation, ruled_out, growth) = Default::default();
    let mut guesser = Guesser { source, first, allowance, recurrence, refined, equation, ruled_out, growth };

    let searched = guesser.search_in_rounds();
    up_to_a_limit(searched)?;
    let is_proved = guesser.prove(sequence)?;
    let refined = guesser.refine().map_err(|error| Failure::at(first, error));
    up_to_a_limit(refined)?;
    solver.budget.check_interruption().map_err(|error| Failure::at(first, error))?;
    Ok(guesser.into_report(sequence.name, is_proved))
}

/// A limit ends a stage, and leaves what it has found.
fn up_to_a_limit(outcome: Result<(), Failure>) -> Result<(), Failure> {
    outcome.or_else(|failure| if is_a_limit(&failure.errors[0]) { Ok(()) } else { Err(failure) })
}

impl Guesser<'_> {
    /// Computes and searches more and more terms, until there is a recurrence or no more can be had.
    fn search_in_rounds(&mut self) -> Result<(), Failure> {
        let (source, terms) = (&mut self.source, &self.allowance.terms);
        let (cheap, mut count) = (terms.portion(FIRST_WORK, u64::MAX), basis::SPARE);
        while count < FIRST_TERMS && source.fetch_exact(count, &cheap)? {
            count += count / 2;
        }

        let mut may_go_on = true;
        loop {
            self.search()?;
            let (known, source) = (self.source.len(), &mut self.source);
            if self.recurrence.is_some() || !may_go_on || known == source.most {
                return Ok(());
            }

            let count = (known + known / 3).max(basis::SPARE + 8);
            let are_long = source.exact.iter().any(|term| term.numerator().as_sign_words().1.len() > 1);
            may_go_on = match known > source.exact.len() || (known >= EXACT_TERMS && are_long) {
                true => source.fetch_residues(count, terms)?,
                false => source.fetch_exact(count, terms)?,
            };
            if source.len() == known {
                return Ok(());
            }
        }
    }

    fn search(&mut self) -> Result<(), Failure> {
        let (budget, first) = (&self.allowance.search, self.first);
        let failed = |error: Diagnostic| Failure::at(first, error);
        budget.begin(format!("looking for a formula in {} terms", self.source.len()), 0);
        let mut residues = self.source.residues(budget).map_err(failed)?;

        for kind in [Kind::Linear, Kind::Polynomial, Kind::Algebraic] {
            if self.recurrence.is_some() || (kind == Kind::Algebraic && self.equation.is_some()) {
                break;
            }
            let Some(sighting) = sight(kind, &mut residues, &mut self.ruled_out, budget).map_err(failed)? else {
                continue;
            };
            if !self.confirm(sighting)? {
                continue;
            }
            match kind {
                Kind::Algebraic => self.equation = sighting.equation(&self.source.exact, budget).map_err(failed)?,
                _ => self.recurrence = sighting.recurrence(&self.source.exact, budget).map_err(failed)?,
            }
        }
        Ok(())
    }

    /// Gets the exact terms that a formula takes, and half as many again in case it holds only from some place on.
    fn confirm(&mut self, sighting: Sighting) -> Result<bool, Failure> {
        let (needed, source) = (sighting.terms_needed(), &mut self.source);
        if source.exact.len() < needed || source.exact.len() < source.len() / 2 {
            source.fetch_exact(source.len().min(needed + needed / 2), &self.allowance.confirmation)?;
        }
        Ok(source.exact.len() >= needed)
    }

    /// Whether a transfer matrix proves the recurrence. It is dropped if it fails on the terms for that.
    fn prove(&mut self, sequence: Sequence<'_>) -> Result<bool, Failure> {
        let (source, budget) = (&mut self.source, &self.allowance.confirmation);
        let Some(recurrence) = self.recurrence.as_ref().filter(|it| it.degree() == 0) else { return Ok(false) };
        let Some(bound) = TransferBound::of(sequence, self.first, budget) else { return Ok(false) };
        let (needed, known) = (bound.terms_to_prove(recurrence), source.exact.len());
        if needed > source.most {
            return Ok(false);
        }

        source.fetch_exact(needed, &budget.portion(REFINING_WORK, u64::MAX))?;
        for count in known + 1..=source.exact.len() {
            if !recurrence.holds_on_the_last(&source.exact[..count], &mut budget.meter()).unwrap_or(false) {
                self.recurrence = None;
                return Ok(false);
            }
        }
        Ok(source.exact.len() >= needed)
    }

    /// Finds the growth and, on the terms that the recurrence gives, other orders and an equation.
    fn refine(&mut self) -> Fallible<()> {
        self.growth = Growth::of(self.first, &self.source.exact);
        let portion = || self.allowance.confirmation.portion(REFINING_WORK, u64::MAX);
        let (budget, is_linear) = (&portion(), self.recurrence.as_ref().is_some_and(|it| it.degree() == 0));
        let count = if is_linear { EXTENDED_LINEAR_TERMS } else { EXTENDED_TERMS };
        let terms = match &self.recurrence {
            Some(recurrence) => recurrence.extended(&self.source.exact, count, &mut budget.meter())?,
            None => self.source.exact.clone(),
        };
        // A recurrence of order 0 says that the terms end in zeros.
        let grows = self.recurrence.as_ref().is_none_or(|it| it.order() > 0);
        self.growth = Growth::of(self.first, &terms).or(self.growth.take()).filter(|_| grows);

        let mut residues = residues_of(&terms, budget)?;
        let of_orders = self.refine_recurrence(&terms, &mut residues, budget);
        if is_linear { of_orders } else { self.refine_equation(&terms, &mut residues, &portion()).and(of_orders) }
    }

    fn refine_recurrence(&mut self, terms: &[RBig], residues: &mut Residues, budget: &Budget) -> Fallible<()> {
        let Some(first) = &self.recurrence else { return Ok(()) };
        // What is found here has used the computed terms only by way of the first recurrence.
        let lifted = |sighting: Option<Sighting>| -> Fallible<_> {
            let found = sighting.map_or(Ok(None), |sighting| sighting.recurrence(terms, budget))?;
            let is_tested = |found: &Recurrence| found.from + basis::SPARE <= self.source.exact.len();
            Ok(found.filter(is_tested).map(|found| Recurrence { used: first.used, ..found }))
        };
        let lower = lifted(sight_below(Kind::Polynomial, first.order(), residues, budget)?)?;
        if first.degree() == 0 {
            self.refined.extend(lower);
            return Ok(());
        }

        let least = self.refined.push_mut(lower.unwrap_or_else(|| first.clone()));
        let higher = lifted(sight_above(least.order(), residues, budget)?)?;
        let shorter = higher.filter(|higher| higher.order() > least.order() && 2 * higher.length() < least.length());
        self.refined.extend(shorter);
        Ok(())
    }

    fn refine_equation(&mut self, terms: &[RBig], residues: &mut Residues, budget: &Budget) -> Fallible<()> {
        let above = match (&self.equation, &self.recurrence) {
            (Some(equation), _) => Some(equation.degree()),
            (None, Some(_)) => sight(Kind::Algebraic, residues, &mut Vec::new(), budget)?.map(|it| it.order() + 1),
            (None, None) => None,
        };
        if let Some(sighting) = sight_below(Kind::Algebraic, above.unwrap_or(0), residues, budget)?
            && let Some(equation) = sighting.equation(terms, budget)?
        {
            let used = self.recurrence.iter().map(|recurrence| recurrence.used).fold(equation.used, usize::min);
            self.equation = Some(Equation { used, ..equation });
        }
        Ok(())
    }

    fn into_report(self, name: &str, is_proved: bool) -> Report {
        let Self { source, first, recurrence, refined, equation, mut ruled_out, growth, .. } = self;
        let (known, is_linear) = (source.len(), recurrence.as_ref().is_some_and(|it| it.degree() == 0));
        let formula =
            |recurrence, is_proved| Formula::of_recurrence(&recurrence, is_proved, first, &source.exact, known);

        let mut formulas = Vec::new();
        formulas.extend(recurrence.filter(|_| is_linear || refined.is_empty()).map(|it| formula(it, is_proved)));
        formulas.extend(refined.into_iter().map(|it| formula(it, false)));
        formulas.extend(equation.and_then(|equation| Formula::of_equation(&equation, first, known)));
        ruled_out.retain(|bound| !is_linear && formulas.iter().all(|formula| formula.kind != bound.kind));
        Report { name: name.into(), first, terms: known, formulas, ruled_out, growth }
    }
}
