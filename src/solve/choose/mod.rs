//! Chooses the engine for a plan: the one with the lowest estimate, or the next if that one declines after all.

mod bare_path;
mod blame;
mod offers;
mod probe;
mod rehearsal;
mod reports;

use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::engine::Tally;
use crate::engine::common::costs::{chooser as cost, work};
use crate::engine::common::job::{Job, Stop};
use crate::expr::Value;
use crate::host::{Budget, Forecast};
use crate::plan::{Plan, Reason};
pub use offers::ENGINES;
pub(crate) use offers::{GRAPH, Offer, offers};
use offers::{fits, is_short, offers_until, overrun_work, promise};
use probe::Probed;
pub(crate) use rehearsal::{Foreseen, Rehearsal};

/// A tally, the engine that found it, and the rewrites which that engine asked for.
type Solved = (Tally, &'static str, Vec<Reason>);

/// Solves the plan with the `forced` engine, or else with the quickest.
pub(crate) fn evaluate(plan: &Plan, forced: Option<&str>, budget: &Budget) -> Fallible<Solved> {
    in_stages(plan, forced, None, &budget.gauged())
}

/// The budget for following the states of a plan outside any engine. It warns as `graph` would.
pub(crate) fn watching_the_states(plan: &Plan, budget: &Budget) -> Fallible<Budget> {
    let budget = budget.gauged();
    watch(plan, &budget);
    offers(plan, Some(GRAPH), &budget).map(drop)?;
    Ok(budget)
}

/// Sets the warning that comes soon, whatever is being tried, unless a price or a forecast puts it off.
fn watch(plan: &Plan, budget: &Budget) {
    let plan = plan.clone();
    let alarm = move || blame::at_first_sight(reports::has_no_bound(), &plan);
    budget.warn_after(work(cost::LONGEST_SILENCE), Box::new(alarm));
}

/// Where a bottleneck is best found first, that is a run of its own.
fn in_stages(plan: &Plan, forced: Option<&str>, rehearsal: Option<&Rehearsal>, budget: &Budget) -> Fallible<Solved> {
    let run = |plan: &Plan| {
        watch(plan, budget);
        if forced.is_none_or(|engine| engine == GRAPH) {
            reports::refuse_an_endless_ray(plan, false)?;
            if let Some(solved) = probe::without_history(plan, budget)? {
                return Ok(solved);
            }
        }
        on_any_machine(plan, forced, rehearsal, budget)
    };
    let Some(mut alone) = plan.bottleneck_alone() else { return run(plan) };
    let (tally, engine, _) = match run(&alone) {
        Err(error) if error.code == Code::Declined => return run(plan),
        outcome => outcome?,
    };

    let best = tally.groups.values().next().and_then(|group| group.best.first()).and_then(Value::as_integer);
    let mut solved = match best.and_then(|best| plan.with_bottleneck_at(best)) {
        Some(bounded) => run(&bounded)?,
        None => (tally, engine, Vec::new()),
    };
    solved.2.extend(alone.reasons.pop());
    Ok(solved)
}

/// Threads and vectors change what an engine takes, but must not change a verdict. So where a limit is in sight, the
/// plainest machine decides.
fn on_any_machine(
    plan: &Plan,
    forced: Option<&str>,
    rehearsal: Option<&Rehearsal>,
    budget: &Budget,
) -> Fallible<Solved> {
    match choose(plan, forced, rehearsal, budget)? {
        Some(solved) => Ok(solved),
        None => on_any_machine(plan, forced, rehearsal, &on_the_plainest_machine(budget)),
    }
}

/// The budget with one thread and the instructions that every processor has, on which work is the same everywhere.
pub(super) fn on_the_plainest_machine(budget: &Budget) -> Budget {
    let mut budget = budget.clone();
    (budget.threads, budget.overrides.portable) = (1, true);
    budget
}

/// The answer, unless it is for the plainest machine to decide.
fn choose(
    plan: &Plan,
    forced: Option<&str>,
    rehearsal: Option<&Rehearsal>,
    budget: &Budget,
) -> Fallible<Option<Solved>> {
    let mut chooser = Chooser {
        plan,
        budget,
        rehearsal,
        is_free: forced.is_none(),
        reasons: Vec::new(),
        refused: None,
        last_resort: None,
        forecast: None,
        rival_seconds: f64::INFINITY,
    };

    // An offer that takes less time than asking the other engines would is taken at once.
    for Offer { engine, job, rival_seconds } in offers_until(cost::PRICING, plan, forced, budget)? {
        chooser.rival_seconds = rival_seconds;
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
    /// With one, no engine runs for long.
    rehearsal: Option<&'a Rehearsal>,
    /// Whether any engine may answer, because none is forced.
    is_free: bool,
    /// Why each engine so far has declined.
    reasons: Vec<(&'static str, String)>,
    /// The quickest offer that does not fit the limits.
    refused: Option<(&'static str, Job<'a>)>,
    /// The offer of `graph`, if that does not fit.
    last_resort: Option<Job<'a>>,
    /// What `graph` would take, as far as a probe has shown.
    forecast: Option<Forecast>,
    /// What the engine in hand was told when it was asked, and a rehearsal tells it again.
    rival_seconds: f64,
}

impl<'a> Chooser<'a> {
    /// The answer, unless the next offer must be tried.
    fn consider(&mut self, engine: &'static str, job: Job<'a>) -> Fallible<Option<Solved>> {
        let Self { plan, budget, .. } = *self;
        let fits = fits(&job, budget);
        if !fits && self.is_free {
            reports::refuse_an_endless_ray(plan, true)?;
        }

        // The estimate of `graph` is only an upper bound, so it is never a reason to refuse.
        if engine == GRAPH && !fits {
            self.last_resort = Some(job);
            return Ok(None);
        }

        promise(&job, budget);
        // After a refusal the probes have had their chance, and the offers that are left are worse still.
        if self.refused.is_none() && (self.is_free || engine == GRAPH) {
            if engine != GRAPH && job.seconds > cost::LEAST_TO_WARN {
                let (warning, plan, apart) = (reports::is_long("may", engine, &job), plan.clone(), budget.gauged());
                // No second warning will follow, but a refusal will, and it can take its time to find the cause.
                budget.reword_warning(Box::new(move || match fits {
                    true => blame::by_prices(warning, &plan, &apart),
                    false => blame::at_first_sight(warning, &plan),
                }));
            }
            match probe::before(engine, job.seconds, fits, self.is_free, plan, budget)? {
                Probed::Solved(solved) => return Ok(Some(solved)),
                Probed::Unsolved(forecast) => self.forecast = forecast,
            }
            if fits && let Some(solved) = self.by_the_forecast(job.seconds)? {
                return Ok(Some(solved));
            }
        }

        // Memory is counted as it is taken, so an estimate that is not far past the limit is put to the test.
        let may_fit = job.bytes <= cost::MEMORY_DOUBT_FACTOR * budget.memory_left() as f64;
        if fits || (may_fit && job.seconds <= cost::LONGEST_RUN && self.refused.is_none()) {
            return self.run(engine, job);
        }
        self.refused.get_or_insert((engine, job));
        Ok(None)
    }

    /// Lets `graph` go on where it foresees far less than the `rival_seconds`, for as long as it keeps near to that.
    fn by_the_forecast(&self, rival_seconds: f64) -> Fallible<Option<Solved>> {
        let is_far_better = |forecast: &Forecast| {
            cost::FORECAST_FACTOR * forecast.seconds < rival_seconds
                && forecast.bytes <= self.budget.memory_left() as f64
        };
        // A search that can loop forecasts only how long it takes to get to an end.
        let is_sound = self.plan.require.is_true() || !self.plan.may_be_endless();
        let Some(forecast) = self.forecast.filter(|it| is_sound && is_far_better(it)) else { return Ok(None) };
        if let Some(rehearsal) = self.rehearsal {
            rehearsal.expect(GRAPH, forecast);
            return Ok(Some((Tally::default(), GRAPH, Vec::new())));
        }
        Ok(match probe::with_graph(2.0 * forecast.seconds, self.plan, self.budget)? {
            Probed::Solved(solved) => Some(solved),
            Probed::Unsolved(_) => None,
        })
    }

    fn run(&mut self, engine: &'static str, job: Job<'a>) -> Fallible<Option<Solved>> {
        let Self { plan, budget, .. } = *self;
        let outcome = match self.rehearsal {
            Some(rehearsal) => rehearsal.run(engine, &job, self.rival_seconds, plan, budget),
            None => {
                self.say_what_to_expect(engine, &job);
                (job.run)()
            }
        };

        match outcome {
            Ok(tally) => Ok(Some((tally, engine, job.rewrites))),
            Err(Stop::Declined(reason)) => {
                // What it promised no longer holds.
                watch(plan, budget);
                self.reasons.push((engine, reason));
                Ok(None)
            }
            // Its tables may be larger than it knew, and mostly of states that no path reaches.
            Err(Stop::Failed(error)) if error.code == Code::Memory && self.is_free && engine != GRAPH => {
                match probe::with_graph(cost::LONGEST_PROBE, plan, budget)? {
                    Probed::Solved(solved) => Ok(Some(solved)),
                    Probed::Unsolved(_) => Err(self.blamed(error)),
                }
            }
            Err(Stop::Failed(error)) if error.code == Code::Work => {
                Err(reports::with_reasons(self.blamed(error), &self.reasons, plan))
            }
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    /// Says now that the run will be long, or later that it is far longer than expected.
    fn say_what_to_expect(&self, engine: &'static str, job: &Job<'_>) {
        let Self { plan, budget, .. } = *self;
        let seconds = job.seconds;
        // An upper bound would alarm the user for nothing, so `graph` goes by its own forecasts.
        if engine == GRAPH && !is_short(job, budget) {
            return budget.announce(reports::may_be_long(job, plan));
        }
        if engine != GRAPH && seconds > cost::LEAST_TO_ANNOUNCE {
            budget.announce(reports::will_be_long(job, plan));
        }
        if engine != GRAPH && seconds > cost::LEAST_TO_WARN {
            budget.warn(self.blamed(reports::is_long("will", engine, job)));
        }

        budget.warn_after(overrun_work(job, budget), Box::new(move || reports::overrun(engine, seconds)));
    }

    fn blamed(&self, report: Diagnostic) -> Diagnostic {
        // The report is about to come, and needs no warning before it.
        self.budget.put_off_warning(work(cost::LONGEST_SILENCE));
        blame::by_prices(report, self.plan, self.budget)
    }

    /// Decides what is left to do when no offer has given an answer.
    fn conclude(mut self) -> Fallible<Solved> {
        let Self { plan, budget, .. } = self;
        // An engine that suits the plan pays for every state that there could be, so what `graph` has seen comes first.
        let is_feasible = |forecast: Forecast| {
            forecast.seconds <= cost::LONGEST_RUN / cost::OVERRUN_FACTOR
                && forecast.bytes <= budget.memory_left() as f64
        };
        if let Some((engine, job)) = &self.refused
            && !(self.last_resort.is_some() && self.forecast.is_some_and(is_feasible))
        {
            let error = self.blamed(reports::too_large(engine, job, budget));
            return Err(reports::with_reasons(error, &self.reasons, plan));
        }

        // It refuses by itself once it knows.
        if let Some(job) = self.last_resort.take() {
            if self.refused.is_none()
                && let Probed::Solved(solved) = probe::before(GRAPH, job.seconds, false, false, plan, budget)?
            {
                return Ok(solved);
            }
            if let Some(solved) = self.run(GRAPH, job)? {
                return Ok(solved);
            }
        }
        let (engine, reason) = self.reasons.pop().unwrap_or_else(|| ("chosen", "there is none".into()));
        Err(reports::declined(engine, &reason))
    }
}
