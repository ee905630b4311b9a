//! Few special cells, however large the grid: the walks between them come from multinomials.
//!
//! A [`Course`] reads the plan as constant moves, straight barriers and exceptions. [`Stations`] lists the exceptions
//! with the starts and ends, and a [`Network`] joins them by free walks under one modulus.

mod course;
mod effects;
mod estimate;
mod finish;
mod lattice;
mod listing;
mod network;
mod obstacles;
mod plain;
mod plane;
mod rules;
mod stateful;
mod stations;
mod walks;
mod walls;

use course::Course;
use estimate::Estimate;
use network::{Arrivals, Network};
use stations::Stations;

use super::job::{Job, Stop};
use super::residues::Moduli;
use super::{Tally, parallel};
use crate::diagnostic::Budget;
use crate::number::Modulus;
use crate::plan::Plan;

/// A prime under which to look for a residue that proves a path.
const WITNESS: u64 = (1 << 31) - 1;

pub(super) fn prepare<'a>(plan: &'a Plan, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    let course = Course::new(plan, budget)?;
    let estimate = Estimate::new(&course);
    let (seconds, bytes) = match plan.modulus {
        Some(modulus) => estimate.cost(&course, modulus, 1.0, budget.threads),
        None => estimate.cost(&course, Modulus::new(WITNESS), primes(&course)?, budget.threads),
    };
    let mut method =
        format!("joins the starts, the ends and about {:.0} special points by multinomials", estimate.exceptions);
    if !course.mirrors.is_empty() {
        method += ", with reflections in the barriers";
    }
    Ok(Job { seconds, bytes, method, run: Box::new(move || run(&course, &estimate, budget)) })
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
    let moduli = (!plan.goal.sums.is_empty()).then(|| Moduli::new(plan, 31, None, budget)).transpose()?;
    let list = moduli.as_ref().map_or_else(|| vec![Modulus::new(WITNESS)], |moduli| moduli.list.clone());
    budget.begin("listing the special cells", 0);
    let stations = Stations::new(course, budget)?;
    budget.begin("joining the special cells", (stations.list.len() * list.len()) as u64);
    let solve = |modulus, threads, by_state: bool| -> Result<Arrivals, Stop> {
        let network = Network::new(course, &stations, modulus, estimate.lookups, budget)?;
        if by_state { stateful::solve(&network, estimate.first_passages) } else { plain::solve(&network, threads) }
    };
    let (by_state, threads) = (!plan.registers.is_empty(), (budget.threads / list.len()).max(1));
    let solutions = parallel::map(budget.threads, list.len(), |index| {
        let arrivals = solve(list[index], threads, by_state)?;
        let bytes = 8 * (arrivals.states.len() + arrivals.amounts.len()) as u64;
        Ok::<_, Stop>((arrivals, budget.reserve(bytes, "the counts at the ends")?))
    })?;
    let (solutions, _memory): (Vec<_>, Vec<_>) = solutions.into_iter().unzip();
    let mut kept = finish::proven(&solutions);
    let is_exact = plan.modulus.is_none() && moduli.is_some();
    if plan.goal.needs_reach
        && !(is_exact && finish::cannot_cancel(plan))
        && !finish::settles(plan, &solutions[0], &kept, budget)?
    {
        // This solver leaves out the states that not even free walks reach.
        let witness = solve(Modulus::new(WITNESS), budget.threads, true)?;
        let proven = finish::proven(std::slice::from_ref(&witness));
        if !finish::settles(plan, &witness, &proven, budget)? {
            return Err(Stop::declined("a count of 0 does not tell whether there is a path"));
        }
        let width = plan.state_width();
        let reached =
            witness.states.chunks_exact(width).zip(proven).filter_map(|(state, proven)| proven.then_some(state));
        let reached: rustc_hash::FxHashSet<_> = reached.collect();
        solutions[0]
            .states
            .chunks_exact(width)
            .zip(&mut kept)
            .for_each(|(state, kept)| *kept |= reached.contains(state));
    }
    let tallies =
        list.iter().zip(&solutions).map(|(&modulus, arrivals)| finish::tally(plan, modulus, arrivals, &kept, budget));
    let mut tallies = tallies.collect::<Result<Vec<_>, _>>()?;
    Ok(match moduli {
        Some(moduli) => moduli.combine(tallies),
        None => tallies.remove(0),
    })
}
