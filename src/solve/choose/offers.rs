//! The table of engines, and what each asks for a plan.

use crate::diagnostic::Fallible;
use crate::engine::common::costs::{chooser as cost, work};
use crate::engine::common::job::{Job, Prepare, Stop};
use crate::engine::{contract, flood, frontier, graph, meet, power, scan, search, sweep};
use crate::host::Budget;
use crate::plan::Plan;

/// The engine that takes any plan.
pub(crate) const GRAPH: &str = "graph";

/// The engines in the order in which they are asked. Of two equal offers, the earlier wins.
pub(super) const TABLE: &[(&str, Pricing)] = &[
    (GRAPH, Pricing::Alone(graph::prepare)),
    ("sweep", Pricing::Alone(sweep::prepare)),
    ("flood", Pricing::Alone(flood::prepare)),
    ("contract", Pricing::Alone(contract::prepare)),
    ("power", Pricing::Alone(power::prepare)),
    ("frontier", Pricing::Alone(frontier::prepare)),
    ("search", Pricing::AgainstRival(search::prepare)),
    ("meet", Pricing::Alone(meet::prepare)),
    ("scan", Pricing::AgainstRival(scan::prepare)),
];

/// The name of every engine.
pub const ENGINES: &[&str] = &{
    let (mut names, mut index) = ([""; TABLE.len()], 0);
    while index < names.len() {
        names[index] = TABLE[index].0;
        index += 1;
    }
    names
};

/// The engines for `no revisits` and `no retracing`.
pub(super) const SELF_AVOIDING: [&str; 2] = ["frontier", "search"];

/// How an engine is asked for its price.
#[derive(Clone, Copy)]
pub(super) enum Pricing {
    Alone(Prepare),
    /// The engine is told the seconds of the quickest other offer, so that it knows how long it may take to prepare.
    AgainstRival(for<'a> fn(&'a Plan, f64, &'a Budget) -> Result<Job<'a>, Stop>),
}

impl Pricing {
    pub fn ask<'a>(self, plan: &'a Plan, rival_seconds: f64, budget: &'a Budget) -> Result<Job<'a>, Stop> {
        match self {
            _ if plan.is_hopeless() => Ok(Job::without_paths()),
            Self::Alone(prepare) => prepare(plan, budget),
            Self::AgainstRival(prepare) => prepare(plan, rival_seconds, budget),
        }
    }
}

/// What an engine says of a plan: its job, or why it declines.
pub(crate) struct Offer<'a> {
    pub engine: &'static str,
    pub job: Result<Job<'a>, String>,
    /// The quickest offer that it was told of.
    pub rival_seconds: f64,
}

/// Each engine's offer, or only the forced one's. Those that fit the limits come first and the quickest of them first
/// of all; those that decline come last.
pub(crate) fn offers<'a>(plan: &'a Plan, forced: Option<&str>, budget: &'a Budget) -> Fallible<Vec<Offer<'a>>> {
    offers_until(0.0, plan, forced, budget)
}

/// The same, but no further engine is asked once one offers less than `enough` seconds.
pub(super) fn offers_until<'a>(
    enough: f64,
    plan: &'a Plan,
    forced: Option<&str>,
    budget: &'a Budget,
) -> Fallible<Vec<Offer<'a>>> {
    let (mut offers, mut quickest) = (Vec::new(), f64::INFINITY);
    for &(engine, pricing) in TABLE.iter().filter(|(engine, _)| forced.is_none_or(|forced| forced == *engine)) {
        let suits = engine == GRAPH || !plan.is_family;
        let offer =
            if suits { pricing.ask(plan, quickest, budget) } else { Err(Stop::declined("there are several walkers")) };
        let job = match offer {
            Err(Stop::Declined(reason)) if forced.is_some() && reason == sweep::BEYOND_LANES => {
                if budget.overrides.kernel.is_none() {
                    return offers_until(enough, plan, Some(GRAPH), budget);
                }
                Err(reason)
            }
            Ok(job) => Ok(job),
            Err(Stop::Declined(reason)) => Err(reason),
            Err(Stop::Failed(error)) if forced.is_some() => return Err(error),
            // A limit that one engine meets only rules that one out, unless the whole run's time is up.
            Err(Stop::Failed(error)) => budget.spend(0).map(|()| Err(error.message.clone()))?,
        };

        job.iter().for_each(|job| promise(job, budget));
        let seconds = job.as_ref().map_or(f64::INFINITY, |job| job.seconds);
        offers.push(Offer { engine, job, rival_seconds: quickest });
        quickest = quickest.min(seconds);
        if quickest < enough {
            break;
        }
    }
    Ok(ranked(offers, budget))
}

/// Sorts by insertion, since there are few. It waits for all offers, because what they hold lessens the memory left.
fn ranked<'a>(offers: Vec<Offer<'a>>, budget: &Budget) -> Vec<Offer<'a>> {
    let rank =
        |offer: &Offer<'_>| offer.job.as_ref().map_or((2, 0.0), |job| (u8::from(!fits(job, budget)), job.seconds));
    let mut ranked: Vec<Offer<'a>> = Vec::with_capacity(offers.len());
    for offer in offers {
        let place = ranked.iter().position(|other| rank(&offer) < rank(other)).unwrap_or(ranked.len());
        ranked.insert(place, offer);
    }
    ranked
}

/// Whether the job is expected to stay within the limits of memory and work.
pub(super) fn fits(job: &Job<'_>, budget: &Budget) -> bool {
    job.bytes <= budget.memory_left() as f64 && job.seconds <= cost::LONGEST_RUN
}

/// Whether it fits, and needs no warning.
pub(super) fn is_short(job: &Job<'_>, budget: &Budget) -> bool {
    fits(job, budget) && job.seconds <= cost::LEAST_TO_WARN
}

/// Puts off the warning that a run is long, if this job would keep it short.
pub(super) fn promise(job: &Job<'_>, budget: &Budget) {
    if is_short(job, budget) {
        budget.put_off_warning(overrun_work(job, budget));
    }
}

/// The work from which on the job is far past its estimate.
pub(super) fn overrun_work(job: &Job<'_>, budget: &Budget) -> u64 {
    work((cost::OVERRUN_FACTOR * job.seconds * budget.threads as f64).max(cost::SHORTEST_OVERRUN))
}
