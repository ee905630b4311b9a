//! Makes the choice of an engine as a run would, but lets none run for long. So `explain` names the one that runs.

use std::cell::{Cell, RefCell};

use super::offers::{GRAPH, Offer, TABLE, offers};
use super::{Solved, in_stages};
use crate::diagnostic::{Class, Code, Fallible};
use crate::engine::Tally;
use crate::engine::common::costs::{chooser as cost, work};
use crate::engine::common::job::{Job, Stop};
use crate::host::{Budget, Forecast, SECOND};
use crate::plan::Plan;

/// An estimate stands if the work that was counted is within this factor of it.
const TOLERANCE: f64 = 2.0;

/// What the engines did in the little time that they had.
#[derive(Default)]
pub(crate) struct Rehearsal {
    /// The engine that began last.
    latest: Cell<Option<&'static str>>,
    /// Those that declined after they had begun.
    declined: RefCell<Vec<(&'static str, String)>>,
    /// What the runs take in all, and whether that is only a bound.
    cost: Cell<Option<Forecast>>,
    is_bound: Cell<bool>,
    /// The work of those runs, as against that of pricing and probing.
    work: Cell<u64>,
}

/// What a run of a plan would do.
pub(crate) struct Foreseen<'a> {
    /// The engine that runs comes first.
    pub offers: Vec<Offer<'a>>,
    /// Whether its price is only an upper bound.
    pub is_bound: bool,
    /// Why the run would stop at a limit.
    pub refusal: Option<String>,
}

impl Rehearsal {
    pub fn foresee<'a>(plan: &'a Plan, forced: Option<&str>, budget: &'a Budget) -> Fallible<Foreseen<'a>> {
        let (rehearsal, mut quiet) = (Self::default(), budget.gauged());
        quiet.warn = None;
        let outcome = in_stages(plan, forced, Some(&rehearsal), &quiet);
        budget.spend(0)?;

        let mut offers = offers(plan, forced, budget)?;
        for (engine, reason) in rehearsal.declined.take() {
            if let Some(place) = offers.iter().position(|offer| offer.engine == engine) {
                let offer = offers.remove(place);
                offers.push(Offer { job: Err(reason), ..offer });
            }
        }

        let chosen = match outcome {
            Ok(solved) => solved,
            Err(error) if error.code.class() == Class::Limit => {
                let is_bound = offers.first().is_some_and(|offer| offer.engine == GRAPH);
                let refusal = (error.code != Code::Declined).then(|| error.message.clone());
                return Ok(Foreseen { offers, is_bound, refusal });
            }
            // Only `graph` reports an error of the walk.
            Err(_) => (Tally::default(), GRAPH, Vec::new()),
        };
        let is_bound = rehearsal.put_first(chosen, &mut offers, &quiet);
        Ok(Foreseen { offers, is_bound, refusal: None })
    }

    /// Gives the chosen engine the first place, and the price that it was seen to have. Returns whether that is a bound.
    fn put_first(&self, (_, engine, rewrites): Solved, offers: &mut [Offer<'_>], budget: &Budget) -> bool {
        let Some(place) = offers.iter().position(|offer| offer.engine == engine) else { return false };
        offers[..=place].rotate_right(1);
        let Ok(job) = &mut offers[0].job else { return false };

        let before = budget.gauged_work().saturating_sub(self.work.get()) as f64 / SECOND as f64;
        match self.cost.get().filter(|_| self.latest.get() == Some(engine)) {
            Some(cost) => (job.seconds, job.bytes) = (before + cost.seconds, cost.bytes),
            // A probe has answered, and what it held is in proportion to its work.
            None => (job.seconds, job.bytes) = (before, job.bytes.min(before * cost::BYTES_PER_SECOND)),
        }
        job.rewrites = rewrites;
        self.is_bound.get() && self.latest.get() == Some(engine)
    }

    /// Stands in for the job's run. One that is cut short gives an empty tally.
    pub(super) fn run(
        &self,
        engine: &'static str,
        job: &Job<'_>,
        rival_seconds: f64,
        plan: &Plan,
        budget: &Budget,
    ) -> Result<Tally, Stop> {
        let Some((_, pricing)) = TABLE.iter().find(|(name, _)| *name == engine) else { return Ok(Tally::default()) };
        let (portion, before) = (budget.portion(work(cost::REHEARSAL), u64::MAX), budget.gauged_work());
        let outcome = pricing.ask(plan, rival_seconds, &portion).and_then(|job| (job.run)());
        let spent = budget.gauged_work() - before;
        if let Err(Stop::Declined(reason)) = &outcome {
            self.declined.borrow_mut().push((engine, reason.clone()));
            return outcome;
        }

        let is_cut_short = matches!(&outcome, Err(Stop::Failed(error)) if error.code == Code::Timeout);
        let seen = Forecast { seconds: spent as f64 / SECOND as f64, bytes: portion.peak_memory() as f64 };
        let priced = Forecast { seconds: job.seconds, bytes: job.bytes };
        let agrees = (job.seconds / TOLERANCE..job.seconds * budget.threads as f64 * TOLERANCE).contains(&seen.seconds);
        let forecast = portion.forecast().filter(|forecast| forecast.seconds < job.seconds);
        let cost = match (is_cut_short, forecast) {
            (false, _) if agrees && engine != GRAPH => Forecast { bytes: seen.bytes, ..priced },
            (false, _) => seen,
            (true, Some(forecast)) => forecast,
            (true, None) if seen.seconds > job.seconds * budget.threads as f64 => {
                Forecast { seconds: seen.seconds, bytes: seen.bytes.max(job.bytes) }
            }
            (true, None) => Forecast { bytes: seen.bytes.max(job.bytes), ..priced },
        };

        self.expect(engine, cost);
        self.is_bound.set(engine == GRAPH && is_cut_short && forecast.is_none());
        self.work.set(self.work.get() + spent);
        if is_cut_short { Ok(Tally::default()) } else { outcome }
    }

    /// Notes that the engine runs next, at this cost.
    pub(super) fn expect(&self, engine: &'static str, cost: Forecast) {
        let earlier = self.cost.get().unwrap_or(Forecast { seconds: 0.0, bytes: 0.0 });
        self.cost.set(Some(Forecast { seconds: earlier.seconds + cost.seconds, bytes: earlier.bytes.max(cost.bytes) }));
        self.latest.set(Some(engine));
    }
}
