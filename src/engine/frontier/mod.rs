//! Counts self-avoiding paths and trails by sweeping a cut across the move graph.
//!
//! What lies behind the cut matters only through the way in which its pieces of path reach the cut, so partial paths
//! that agree in that are counted together. Any graph will do, and the cost grows with the width of the cut alone.
//!
//! A step changes just a few slots of the cut. So about half of them rest for a phase, the steps are worked out once
//! for each state of the other half, and the result is applied to whole rows of counts.

mod additive;
mod counting;
mod cut;
mod estimate;
mod fields;
mod lanes;
mod layout;
mod ledger;
mod network;
mod numbering;
mod order;
mod program;
mod regroup;
mod step;
mod stretch;
mod strip;
mod survey;
mod sweep;
mod table;

use additive::Additive;
use counting::Counting;
use estimate::Estimate;
use layout::Layout;
use network::Network;
use stretch::Stretches;
use sweep::{Outcome, Sweep};

use super::Tally;
use crate::engine::common::job::{Job, Stop};
use crate::engine::common::residues::Moduli;
use crate::engine::common::tally::Collector;
use crate::expr::Value;
use crate::host::Budget;
use crate::number::{Modulus, Ring};
use crate::plan::{History, Plan};

pub(crate) fn prepare<'a>(plan: &'a Plan, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    let history = plan.history.as_ref().ok_or_else(|| Stop::declined("paths may cross themselves"))?;
    let additive = Additive::new(plan, budget)?;
    let has_residues = plan.modulus.is_some() || plan.goal.sums.is_empty();
    let stretches = if has_residues { Stretches::find(&additive, history, budget)? } else { Stretches::default() };
    let whole = || Crossing::new(&additive, history, &Stretches::default(), budget);
    let crossing = match stretches.any().then(|| Crossing::new(&additive, history, &stretches, budget)) {
        None | Some(Err(Stop::Declined(_))) => whole()?,
        Some(Ok(Some(short))) if short.estimate.swept_seconds < short.estimate.power_seconds => {
            whole().unwrap_or(Some(short))
        }
        Some(short) => short?,
    };
    let Some(crossing) = crossing else { return Ok(Job::without_paths()) };
    let Crossing { network, estimate, moduli, .. } = &crossing;
    let runs = moduli.as_ref().map_or(1, |moduli| moduli.list.len());
    let threads = if estimate.states > 1e5 { (budget.threads as f64).sqrt() } else { 1.0 };
    let mut method = format!(
        "it sweeps a cut of up to {} {} across the grid, which paths can cross in about {:.0e} ways",
        estimate.width,
        if network.trail { "edges" } else { "cells" },
        estimate.states,
    );
    if !network.repeats.is_empty() {
        method += ", and passes each run of alike columns by a matrix power";
    }
    let (seconds, bytes) = (runs as f64 * (estimate.seconds / threads + estimate.power_seconds), estimate.bytes);
    Ok(Job {
        seconds,
        bytes,
        method,
        rewrites: Vec::new(),
        run: Box::new(move || crossing.run(&additive.ending, budget)),
    })
}

/// A sweep that is ready to run.
struct Crossing {
    network: Network,
    layout: Layout,
    estimate: Estimate,
    /// Unless plain counts, or only the existence of paths, are asked for.
    moduli: Option<Moduli>,
}

impl Crossing {
    /// `None` if plainly no path counts.
    fn new(
        additive: &Additive,
        history: &History,
        stretches: &Stretches,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let plan = &additive.ending;
        let Some(network) = Network::new(additive, history, stretches, budget)? else { return Ok(None) };
        let layout = Layout::new(&network).ok_or_else(|| Stop::declined("every cut across the grid is too wide"))?;
        let needs_moduli = !plan.goal.sums.is_empty() && (plan.modulus.is_some() || network.weights.len() > 2);
        let moduli = needs_moduli.then(|| Moduli::new(plan, 62, Some(network.path_bits), budget)).transpose()?;
        let modulus = if plan.goal.sums.is_empty() {
            Some(Modulus::new(2))
        } else {
            moduli.as_ref().map(|moduli| moduli.list[0])
        };
        let longest = plan.length.map_or(usize::MAX, |length| length.most.max(0) as usize);
        let estimate = Estimate::new(&network, &layout, modulus, longest);
        Ok(Some(Self { network, layout, estimate, moduli }))
    }

    fn run(&self, plan: &Plan, budget: &Budget) -> Result<Tally, Stop> {
        let sweep = |counting| {
            budget.begin("sweeping a cut across the grid", self.network.sites.len() as u64);
            Sweep { network: &self.network, layout: &self.layout, counting, budget }.run()
        };
        let nonzero = |mut outcomes: Vec<Outcome>| {
            outcomes.retain(|outcome| outcome.amount != Value::Int(0));
            outcomes
        };
        let Some(moduli) = &self.moduli else {
            let counting = if plan.goal.sums.is_empty() { Counting::Reach } else { Counting::Counts };
            return self.collect(plan, plan.modulus, nonzero(sweep(counting)?), budget);
        };
        let mut reached: Option<Vec<Outcome>> = None;
        let mut tallies = Vec::new();
        for &modulus in &moduli.list {
            let weights = self.network.weights.iter().map(|weight| modulus.of_fraction(&weight.to_fraction()));
            let weights = weights.collect::<Option<_>>().ok_or_else(|| Stop::declined("a weight has no inverse"))?;
            let mut outcomes = nonzero(sweep(Counting::Residues(Ring::new(modulus, budget.portable), weights))?);
            // A residue of 0 does not say whether there are paths.
            let in_doubt = outcomes.is_empty() || !self.network.ledger.has_one_outcome();
            if plan.goal.needs_reach && in_doubt && reached.is_none() {
                reached = Some(nonzero(sweep(Counting::Reach)?));
            }
            outcomes.extend(reached.iter().flatten().map(|outcome| Outcome { amount: Value::Int(0), ..*outcome }));
            tallies.push(self.collect(plan, Some(modulus), outcomes, budget)?);
        }
        Ok(moduli.combine(tallies, budget)?)
    }

    fn collect(
        &self,
        plan: &Plan,
        modulus: Option<Modulus>,
        outcomes: Vec<Outcome>,
        budget: &Budget,
    ) -> Result<Tally, Stop> {
        let mut collector = Collector::new(plan, modulus, budget);
        for outcome in outcomes {
            let (state, costs, factor) = self.network.ledger.read(&outcome);
            let amount = outcome.amount.to_fraction() * factor * dashu_int::IBig::from(self.network.directions());
            collector.add(&state, &costs, &Value::number(amount))?;
        }
        Ok(collector.finish())
    }
}
