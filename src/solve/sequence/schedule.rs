//! Decides how many of the next terms share a walk.
//!
//! Each walk may cost some times what all before it did. So terms keep appearing, and the last walk is most of the
//! whole. A walk is taken only if the engines price it below its terms one by one. An engine may offer a low price and
//! decline late, so prices are held against the work that was really spent.

use super::Terms;
use super::batch::{Batch, Tallies};
use super::series::Series;
use super::shape::{Shape, are_alike};
use crate::bind::puzzle::Puzzle;
use crate::diagnostic::Fallible;
use crate::engine::common::costs::chooser::LONGEST_RUN;
use crate::host::{Budget, SECOND};
use crate::plan::{Plan, Question};
use crate::solve::shares::{is_accident, on_any_machine};
use crate::solve::{Offer, Solver, Used, offers};

/// The estimated seconds that the first walk may take.
const FIRST_WALK: f64 = 0.01;
/// A later one may take so many times those before it.
const GROWTH: f64 = 6.0;
/// One that ends the range may take so many times more, since it spares another of nearly its own size.
const LAST_STRETCH: f64 = 4.0;
/// The share of the time left that a walk may take, since one that is cut short gives no term.
const SHARE_OF_TIME: f64 = 0.6;
/// The seconds that binding and printing take for any term, and that planning takes for one that is alone.
const BINDING: f64 = 50e-6;
const PLANNING: f64 = 200e-6;
/// A price is doubted once the work has been so many times more.
const DOUBT: f64 = 3.0;
/// No more puzzles wait for one walk.
const MOST_TERMS: usize = 1 << 14;

pub(super) struct Schedule {
    /// The estimated seconds of the walks so far.
    spent: f64,
    /// The most terms of one walk. It halves when one fails.
    most_terms: usize,
    /// So many terms are answered alone before sharing is priced again.
    alone: usize,
    /// What that number is after the next miss.
    patience: usize,
    /// The seconds of work of the latest term that was alone, and the most that was expected of those terms.
    latest_alone: f64,
    expected_alone: f64,
    /// The engines that were the cheapest for a walk, and did not do it.
    unreliable: Vec<&'static str>,
}

/// Estimated seconds, and the engines that offer them.
struct Price {
    seconds: f64,
    engines: Vec<&'static str>,
}

impl Default for Schedule {
    fn default() -> Self {
        let (spent, alone, patience, latest_alone, unreliable) = Default::default();
        Self { spent, most_terms: MOST_TERMS, alone, patience, latest_alone, expected_alone: f64::INFINITY, unreliable }
    }
}

impl Terms<'_> {
    /// The seconds of work since the run had done so much. Shares go by prices alone, so that they choose alike.
    fn seconds_since(&self, work: u64) -> f64 {
        let seconds = (self.solver.budget.work_done() - work) as f64 / SECOND as f64;
        if self.sequence.ledger.is_none() { seconds / self.solver.budget.threads as f64 } else { 0.0 }
    }

    /// Takes note of a term that was answered alone since then.
    pub(super) fn note_alone(&mut self, work: u64) {
        self.schedule.latest_alone = self.seconds_since(work);
        if self.schedule.latest_alone > DOUBT * self.schedule.expected_alone {
            (self.schedule.alone, self.schedule.patience, self.schedule.expected_alone) = (0, 0, f64::INFINITY);
        }
    }

    /// Walks for some of the next terms, or gives `None` if the next one is to be answered alone.
    pub(super) fn walk(&mut self) -> Fallible<Option<Tallies>> {
        if let Some(alone) = self.schedule.alone.checked_sub(1) {
            self.schedule.alone = alone;
            return Ok(None);
        }
        while let Some((batch, Price { seconds, mut engines })) = self.choose_batch() {
            let (terms, work, mut used) = (batch.len(), self.solver.budget.work_done(), Used::default());
            let sharing = self.sequence.sharing(self.ahead[0].0);
            match batch.walk(self.solver, sharing, &mut used) {
                Ok(tallies) => {
                    // Of a very short walk, the first engine that is quick enough is taken.
                    let is_evidence = self.seconds_since(work) > FIRST_WALK / 4.0;
                    engines.retain(|engine| is_evidence && !used.engines.contains(engine));
                    self.schedule.unreliable.extend(engines);
                    self.schedule.spent += seconds.max(self.seconds_since(work));
                    self.schedule.patience = 0;
                    return Ok(Some(tallies));
                }
                // The other shares would not know that this one has taken fewer terms.
                Err(error) if sharing.is_some() && is_accident(&error) => return Err(error),
                // The error may belong to a later term, or to none. The terms before it must still be given.
                Err(_) => self.solver.budget.spend(0).map(|()| self.schedule.most_terms = terms / 2)?,
            }
        }

        let Schedule { alone, patience, .. } = &mut self.schedule;
        (*alone, *patience) = (*patience, *patience + 1 + *patience / 2);
        Ok(None)
    }

    /// The largest batch that is affordable, with its price, if it beats its terms one by one.
    fn choose_batch(&mut self) -> Option<(Batch, Price)> {
        let budget = &self.pricing_budget();
        let solver = Solver { budget, ..self.solver };
        (self.schedule.most_terms > 1 && self.look_ahead(2)).then_some(())?;
        let series = Series::new(self.waiting(0)?, self.waiting(1)?, budget)?;
        let promised = self.price_alone(0)?;
        let scale = Some(self.schedule.latest_alone / promised).filter(|scale| *scale > DOUBT).unwrap_or(1.0);
        let first = scale * promised;

        let Schedule { spent, most_terms, .. } = self.schedule;
        // Shares show no term before the join, so they take as many as they can at once.
        let is_alone = self.sequence.ledger.is_none();
        let time_left = budget.time_left().filter(|_| is_alone).map_or(f64::INFINITY, |left| left.as_secs_f64());
        let most = SHARE_OF_TIME * time_left;
        let allowed = if is_alone { FIRST_WALK.max(GROWTH * spent.max(first)) } else { LONGEST_RUN / LAST_STRETCH };

        let (mut members, mut chosen, mut wanted) = (Vec::new(), None, 2);
        loop {
            while members.len() < wanted
                && budget.memory_left() > self.sequence.input.len() as u64 * 8 + (16 << 20)
                && self.look_ahead(members.len() + 1)
                && let Some((puzzle, shape)) = self.waiting(members.len())
                && are_alike(self.waiting(0)?, (puzzle, shape))
                && let Some(windows) = series.windows(puzzle, shape, budget)
            {
                members.push((puzzle.grid.clone(), windows));
            }
            if members.len() <= wanted / 2 {
                break;
            }

            let is_last = members.len() < wanted || !self.look_ahead(wanted + 1);
            let batch = Batch::new(self.waiting(0)?, &members);
            let price = self.price(&batch.puzzle, &batch.questions, solver, BINDING * members.len() as f64);
            let seconds = price.seconds;
            if seconds <= most.min(if is_last { LAST_STRETCH * allowed } else { allowed }) {
                chosen = Some((batch, price));
            }
            // A batch that is a little too dear is looked beyond, in case the range ends there.
            if is_last || 2 * wanted > most_terms || seconds > most.min(LAST_STRETCH / 2.0 * allowed) {
                break;
            }
            wanted *= 2;
        }

        let (batch, price) = chosen?;
        let middle = scale * self.price_alone(batch.len() / 2)?;
        let last = scale * self.price_alone(batch.len() - 1)?;
        let half = batch.len() as f64 / 2.0;
        let one_by_one = half * (mean_of_progression(first, middle) + mean_of_progression(middle, last));
        if price.seconds < one_by_one.max(last) {
            return Some((batch, price));
        }
        self.schedule.spent += one_by_one;
        (self.schedule.patience, self.schedule.expected_alone) = (batch.len() - 1, last.max(first));
        None
    }

    /// The shares of a command must all choose the same walks, whatever their machines.
    fn pricing_budget(&self) -> Budget {
        let budget = self.solver.budget;
        if self.sequence.ledger.is_some() { on_any_machine(budget) } else { budget.clone() }
    }

    /// The puzzle that waits at this place, if it may share a walk.
    fn waiting(&self, place: usize) -> Option<(&Puzzle, &Shape)> {
        let instance = self.ahead.get(place)?.1.as_ref()?;
        Some((&instance.puzzle, instance.shape.as_ref()?))
    }

    fn price_alone(&self, place: usize) -> Option<f64> {
        let (puzzle, shape) = self.waiting(place)?;
        let solver = Solver { budget: &self.pricing_budget(), ..self.solver };
        let Price { seconds, .. } = self.price(puzzle, &shape.questions, solver, BINDING + PLANNING);
        seconds.is_finite().then_some(seconds)
    }

    /// What the quickest engines ask, and so many seconds more. It is infinite if none takes some question.
    fn price(&self, puzzle: &Puzzle, questions: &[(Option<usize>, Question)], solver: Solver<'_>, more: f64) -> Price {
        let mut price = Price { seconds: more, engines: Vec::new() };
        let mut add = |plan: &Plan| {
            let offers = offers(plan, solver.engine, solver.budget).ok()?;
            let Offer { engine, job, .. } =
                offers.iter().find(|offer| !self.schedule.unreliable.contains(&offer.engine))?;
            price.seconds += job.as_ref().ok()?.seconds;
            price.engines.push(engine);
            Some(())
        };
        let each =
            |(_, question): &(_, Question)| solver.outline(puzzle, question).ok()?.legs.iter().try_for_each(&mut add);
        if questions.iter().try_for_each(each).is_none() {
            price.seconds = f64::INFINITY;
        }
        price
    }
}

/// The mean of a geometric progression with these ends.
fn mean_of_progression(first: f64, last: f64) -> f64 {
    let rise = (last / first).ln();
    if rise.abs() < 1e-3 { first } else { (last - first) / rise }
}
