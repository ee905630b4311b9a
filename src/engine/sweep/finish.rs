//! Hands what arrives on the end cells to one collector for each modulus.

use std::sync::{Mutex, PoisonError};

use super::super::Tally;
use super::super::job::Stop;
use super::super::residues::Moduli;
use super::super::tally::Collector;
use crate::diagnostic::{Budget, Fallible};
use crate::expr::{Expr, Reads, Value};
use crate::number::Modulus;
use crate::plan::Plan;

/// Whether the paths in one state may be added up over all end cells, and taken as ending on `plan.ends.low`.
pub(super) fn ends_are_alike(plan: &Plan) -> bool {
    plan.ends.single().is_some()
        || plan.goal.exprs().chain([&plan.require]).all(|expr| !expr.reads.contains(Reads::HERE))
}

pub(super) struct Finish<'a> {
    collectors: Vec<(Modulus, Mutex<Collector<'a>>)>,
}

impl Finish<'_> {
    /// Runs `sweep`, which tests `end` itself, and gives the tally of what it handed in.
    pub fn tally(
        plan: &Plan,
        moduli: &Moduli,
        budget: &Budget,
        sweep: impl FnOnce(&Finish<'_>) -> Result<(), Stop>,
    ) -> Result<Tally, Stop> {
        let anywhere = Plan { end: Expr::truth(true), ends: plan.grid.region(), ..plan.clone() };
        let collector = |&modulus| (modulus, Mutex::new(Collector::new(&anywhere, Some(modulus), budget)));
        let finish = Finish { collectors: moduli.list.iter().map(collector).collect() };
        sweep(&finish)?;
        let collectors = finish.collectors.into_iter().map(|(_, collector)| collector.into_inner());
        let tallies: Vec<_> = collectors.map(|done| done.unwrap_or_else(PoisonError::into_inner).finish()).collect();
        Ok(moduli.combine(tallies))
    }

    /// Takes an amount, which may be 0, in the modulus at place `which`.
    pub fn add(&self, which: usize, state: &[i64], costs: &[i64], amount: u64) -> Fallible<()> {
        let (modulus, collector) = &self.collectors[which];
        if amount == 0 {
            return Ok(());
        }
        let residue = Value::Int(if amount == modulus.get() { 0 } else { amount as i64 });
        collector.lock().unwrap_or_else(PoisonError::into_inner).add(state, costs, &residue)
    }

    /// The same, for paths without costs.
    pub fn add_in_state(&self, which: usize, cell: &[i64], steps: i64, registers: &[i64], amount: u64) -> Fallible<()> {
        if amount == 0 { Ok(()) } else { self.add(which, &[cell, &[steps], registers].concat(), &[], amount) }
    }
}

/// The sum of two amounts. Both are below 2^63, so it cannot overflow.
#[inline(always)]
pub(super) fn sum(a: u64, b: u64, modulus: u64) -> u64 {
    if a + b > modulus { a + b - modulus } else { a + b }
}

/// The amount that a reached state has for this residue.
#[inline(always)]
pub(super) fn reached(residue: u64, modulus: Modulus) -> u64 {
    if residue == 0 { modulus.get() } else { residue }
}

pub(super) fn residue_of(weight: &Value, modulus: Modulus) -> Result<u64, Stop> {
    match weight {
        Value::Int(integer) => Ok(modulus.of(*integer)),
        _ => modulus.of_fraction(&weight.to_fraction()).ok_or_else(no_inverse),
    }
}

pub(super) fn no_inverse() -> Stop {
    Stop::declined("a weight may have no inverse")
}
