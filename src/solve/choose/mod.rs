//! Chooses the engine for a plan: the one with the lowest estimate, or the next if that one declines after all.

mod offers;
mod probe;
mod reports;

use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::engine::Tally;
use crate::engine::common::costs::chooser as cost;
use crate::engine::common::job::{Job, Stop};
use crate::host::Budget;
use crate::plan::{Plan, Reason};
pub use offers::ENGINES;
pub(crate) use offers::{GRAPH, Offer, offers};
use offers::{fits, offers_until};

/// A tally, the engine that found it, and the rewrites which that engine asked for.
type Solved = (Tally, &'static str, Vec<Reason>);

/// Solves the plan with the `forced` engine, or else with the quickest.
///
/// Threads and vectors change what an engine takes, but must not change a verdict. So where a limit is in sight, the
/// plainest machine decides.
pub(crate) fn evaluate(plan: &Plan, forced: Option<&str>, budget: &Budget) -> Fallible<Solved> {
    match choose(plan, forced, budget)? {
        Some(solved) => Ok(solved),
        None => evaluate(plan, forced, &on_the_plainest_machine(budget)),
    }
}

/// The budget with one thread and the instructions that every processor has, on which work is the same everywhere.
pub(super) fn on_the_plainest_machine(budget: &Budget) -> Budget {
    let mut budget = budget.clone();
    (budget.threads, budget.overrides.portable) = (1, true);
    budget
}

/// The answer, unless it is for the plainest machine to decide.
fn choose(plan: &Plan, forced: Option<&str>, budget: &Budget) -> Fallible<Option<Solved>> {
    let mut chooser =
        Chooser { plan, budget, is_free: forced.is_none(), reasons: Vec::new(), refusal: None, last_resort: None };

    // An offer that takes less time than asking the other engines would is taken at once.
    for Offer { engine, job } in offers_until(cost::PRICING, plan, forced, budget)? {
        let job = match job {
            Ok(job) => job,
            Err(reason) => {
                chooser.reasons.push((engine, reason));
                continue;
            }
        };

        let is_plainest = engine == GRAPH || (budget.threads == 1 && budget.overrides.portable);
        if !is_plainest && !fits_on_any_machine(engine, &job, plan, budget)? {
            return Ok(None);
        }
        match chooser.consider(engine, job) {
            Ok(None) => {}
            Err(error) if !is_plainest && budget.threads > 1 && error.code == Code::Memory => return Ok(None),
            outcome => return outcome,
        }
    }
    chooser.conclude().map(Some)
}

/// Whether the job fits the limits as it is, and would on the plainest machine too.
fn fits_on_any_machine(engine: &str, job: &Job<'_>, plan: &Plan, budget: &Budget) -> Fallible<bool> {
    if !fits(job, budget) || job.seconds * budget.threads as f64 * cost::PLAINEST_FACTOR <= cost::LONGEST_RUN {
        return Ok(fits(job, budget));
    }
    let plainest = on_the_plainest_machine(budget);
    let offers = offers(plan, Some(engine), &plainest)?;
    Ok(offers.iter().any(|offer| offer.job.as_ref().is_ok_and(|job| job.seconds <= cost::LONGEST_RUN)))
}

/// Goes through the offers for one plan, from the best on.
struct Chooser<'a> {
    plan: &'a Plan,
    budget: &'a Budget,
    /// Whether any engine may answer, because none is forced.
    is_free: bool,
    /// Why each engine so far has declined.
    reasons: Vec<(&'static str, String)>,
    /// The report on the quickest offer that does not fit the limits.
    refusal: Option<Diagnostic>,
    /// The offer of `graph`, if that does not fit.
    last_resort: Option<Job<'a>>,
}

impl<'a> Chooser<'a> {
    /// The answer, unless the next offer must be tried.
    fn consider(&mut self, engine: &'static str, job: Job<'a>) -> Fallible<Option<Solved>> {
        let Self { plan, budget, .. } = *self;
        let fits = fits(&job, budget);

        // The estimate of `graph` is only an upper bound, so it is never a reason to refuse.
        if engine == GRAPH && !fits {
            self.last_resort = Some(job);
            return Ok(None);
        }

        // After a refusal the probes have had their chance, and the offers that are left are worse still.
        if self.is_free
            && self.refusal.is_none()
            && let Some(solved) = probe::before(engine, job.seconds, fits, plan, budget)?
        {
            return Ok(Some(solved));
        }

        if !fits {
            self.refusal.get_or_insert_with(|| reports::too_large(engine, &job, plan, budget));
            return Ok(None);
        }
        self.run(engine, job)
    }

    fn run(&mut self, engine: &'static str, job: Job<'a>) -> Fallible<Option<Solved>> {
        let Self { plan, budget, .. } = *self;
        // An upper bound would alarm the user for nothing, so `graph` keeps quiet.
        if job.seconds > cost::LEAST_TO_ANNOUNCE && engine != GRAPH {
            budget.announce(reports::will_be_long(&job, plan));
        }

        match (job.run)() {
            Ok(tally) => Ok(Some((tally, engine, job.rewrites))),
            Err(Stop::Declined(reason)) => {
                self.reasons.push((engine, reason));
                Ok(None)
            }
            // Its tables may be larger than it knew, and mostly of states that no path reaches.
            Err(Stop::Failed(error)) if error.code == Code::Memory && self.is_free && engine != GRAPH => {
                probe::with_graph(cost::LONGEST_PROBE, plan, budget)?.ok_or(error).map(Some)
            }
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    /// Decides what is left to do when no offer has given an answer.
    fn conclude(mut self) -> Fallible<Solved> {
        let error = match (self.refusal, self.last_resort) {
            // An engine that suits the plan finds it too large, and `graph` would only be slower.
            (Some(refusal), _) => refusal,
            // No other engine takes the plan, and `graph` may yet get through. It refuses by itself once it knows.
            (None, Some(job)) => {
                self.budget.announce(reports::may_be_long(&job, self.plan));
                match (job.run)() {
                    Ok(tally) => return Ok((tally, GRAPH, job.rewrites)),
                    Err(Stop::Failed(error)) if error.code == Code::Work => error,
                    Err(Stop::Failed(error)) => return Err(error),
                    Err(Stop::Declined(reason)) => return Err(reports::declined(GRAPH, &reason)),
                }
            }
            (None, None) => {
                let (engine, reason) = self.reasons.pop().unwrap_or_else(|| ("chosen", "there is none".into()));
                return Err(reports::declined(engine, &reason));
            }
        };
        Err(reports::with_reasons(error, &self.reasons, self.plan))
    }
}
