//! Few special cells, however large the grid: the walks between them come from multinomials.
//!
//! A [`Course`] reads the plan as constant moves, straight barriers and exceptions. [`Stations`] lists the exceptions
//! with the starts and ends, and a [`Network`] joins them by free walks under one modulus.

mod barriers;
mod course;
mod effects;
mod estimate;
mod finish;
mod lattice;
mod listing;
mod mirrors;
mod network;
mod obstacles;
mod plain;
mod plane;
mod progress;
mod reach;
mod rules;
mod stateful;
mod stations;
mod uses;
mod walks;
mod walls;

use course::Course;
use estimate::Estimate;
use network::Network;
use stations::Stations;

use super::Tally;
use crate::engine::common::job::{Job, Stop};
use crate::engine::common::residues::Moduli;
use crate::host::Budget;
use crate::host::parallel;
use crate::number::Modulus;
use crate::plan::Plan;

/// A prime under which to look for a residue that proves a path.
const WITNESS: u64 = (1 << 31) - 1;

pub(crate) fn prepare<'a>(plan: &'a Plan, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    match (by_stations(plan, budget), uses::prepare(plan, budget)) {
        (Ok(job), Some(other)) if job.seconds < other.seconds => Ok(job),
        (offer, other) => other.map_or(offer, Ok),
    }
}

fn by_stations<'a>(plan: &'a Plan, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    let course = Course::new(plan, budget)?;
    let estimate = Estimate::new(&course);
    let (seconds, bytes) = match plan.modulus {
        _ if plan.goal.sums.is_empty() && reach::applies(&course) => estimate.listing_cost(),
        Some(modulus) => estimate.cost(&course, modulus, 1.0, budget.threads),
        None => estimate.cost(&course, Modulus::new(WITNESS), primes(&course)?, budget.threads),
    };
    let mut method =
        format!("joins the starts, the ends and about {:.0} special points by multinomials", estimate.exceptions);
    if !course.barriers.is_none() {
        method += ", less the walks that cross a barrier";
    }
    Ok(Job { seconds, bytes, method, rewrites: Vec::new(), run: Box::new(move || run(&course, &estimate, budget)) })
}

/// About how many primes tell the exact sums.
fn primes(course: &Course<'_>) -> Result<f64, Stop> {
    if course.plan.goal.sums.is_empty() {
        return Ok(1.0);
    }
    let weights =
        course.rules.strides.iter().map(|stride| stride.weight.as_integer().map(|weight| (weight as f64).abs()));
    let growth = weights.sum::<Option<f64>>().ok_or_else(|| Stop::declined("exact fractions have no residues"))?;
    Ok(1.0 + (course.progress.moves as f64 * growth.log2() / 30.0).floor())
}

fn run(course: &Course<'_>, estimate: &Estimate, budget: &Budget) -> Result<Tally, Stop> {
    let plan = course.plan;
    let moduli = Moduli::new(plan, 31, None, budget)?;
    budget.begin("listing the special cells", 0);
    let stations = Stations::new(course, budget)?;
    let reached = if plan.goal.needs_reach { reach::reached_ends(course, &stations, budget)? } else { None };
    if let Some((ends, reached)) = reached.as_ref().filter(|_| plan.goal.sums.is_empty()) {
        return finish::tally(plan, moduli.list[0], ends, reached, budget);
    }
    let list = if plan.goal.sums.is_empty() { &[Modulus::new(WITNESS)] } else { &moduli.list[..] };
    budget.begin("joining the special cells", (stations.list.len() * list.len()) as u64);
    let network = |modulus| Network::new(course, &stations, modulus, estimate.lookups, budget);
    let solutions = parallel::map(budget.threads, list.len(), |index| {
        let arrivals = match network(list[index])? {
            network if plan.registers.is_empty() => plain::solve(&network, (budget.threads / list.len()).max(1))?,
            network => stateful::solve(&network, estimate.first_passages)?,
        };
        let bytes = 8 * (arrivals.states.len() + arrivals.amounts.len()) as u64;
        Ok::<_, Stop>((arrivals, budget.reserve(bytes, "the counts at the ends")?))
    })?;
    let (solutions, _memory): (Vec<_>, Vec<_>) = solutions.into_iter().unzip();
    // The stateful solver leaves out the states that not even free walks reach.
    let witness = || stateful::solve(&network(Modulus::new(WITNESS))?, estimate.first_passages);
    let kept = reached.map_or_else(|| finish::kept(plan, &solutions, witness, budget), |(_, reached)| Ok(reached))?;
    let tally = |(&modulus, arrivals)| finish::tally(plan, modulus, arrivals, &kept, budget);
    Ok(moduli.combine(list.iter().zip(&solutions).map(tally).collect::<Result<_, _>>()?, budget)?)
}
