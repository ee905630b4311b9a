//! Hands what arrives on the end cells to the collectors.

use std::sync::{Mutex, PoisonError};

use dashu_int::UBig;

use crate::diagnostic::Fallible;
use crate::engine::Tally;
use crate::engine::common::job::Stop;
use crate::engine::common::residues::Moduli;
use crate::engine::common::tally::Collector;
use crate::expr::{Expr, Reads, Value};
use crate::host::Budget;
use crate::number::Modulus;
use crate::plan::Plan;

/// Whether the paths in one state may be added up over all end cells, and taken as ending on `plan.ends.low`.
pub(super) fn ends_are_alike(plan: &Plan) -> bool {
    plan.ends.single().is_some()
        || plan.goal.exprs().chain([&plan.require]).all(|expr| !expr.reads.contains(Reads::HERE))
}

/// What the numbered parts of an amount are.
#[derive(Clone, Copy)]
pub(super) enum Digits<'a> {
    Residues(&'a Moduli),
    /// Each counts so many bits higher than the one before.
    Limbs(u32),
}

pub(super) struct Finish<'a> {
    digits: Digits<'a>,
    /// One for each modulus, or one for all limbs.
    collectors: Vec<Mutex<Collector<'a>>>,
}

impl Finish<'_> {
    /// Runs `sweep`, which tests `end` itself, and gives the tally of what it handed in.
    pub fn tally(
        plan: &Plan,
        digits: Digits<'_>,
        budget: &Budget,
        sweep: impl FnOnce(&Finish<'_>) -> Result<(), Stop>,
    ) -> Result<Tally, Stop> {
        let anywhere = Plan { end: Expr::truth(true), ends: plan.grid.region(), ..plan.clone() };
        let collector = |modulus| Mutex::new(Collector::new(&anywhere, modulus, budget));
        let collectors = match digits {
            Digits::Residues(moduli) => moduli.list.iter().map(|&modulus| collector(Some(modulus))).collect(),
            Digits::Limbs(_) => vec![collector(None)],
        };
        let finish = Finish { digits, collectors };
        sweep(&finish)?;
        let collectors = finish.collectors.into_iter().map(Mutex::into_inner);
        let mut tallies = collectors.map(|done| done.unwrap_or_else(PoisonError::into_inner).finish());
        Ok(match digits {
            Digits::Residues(moduli) => moduli.combine(tallies.collect(), budget)?,
            Digits::Limbs(_) => tallies.next().unwrap_or_default(),
        })
    }

    /// Takes the digit at place `which` of an amount; it may be 0.
    pub fn add(&self, which: usize, state: &[i64], costs: &[i64], amount: u64) -> Fallible<()> {
        let (collector, value) = match self.digits {
            _ if amount == 0 => return Ok(()),
            Digits::Residues(moduli) => (which, Value::Int(amount as i64 % moduli.list[which].get() as i64)),
            Digits::Limbs(bits) => (0, Value::number((UBig::from(amount) << (which * bits as usize)).into())),
        };
        self.collectors[collector].lock().unwrap_or_else(PoisonError::into_inner).add(state, costs, &value)
    }

    /// The same, for paths without costs.
    pub fn add_in_state(&self, which: usize, cell: &[i64], steps: i64, registers: &[i64], amount: u64) -> Fallible<()> {
        if amount == 0 { Ok(()) } else { self.add(which, &[cell, &[steps], registers].concat(), &[], amount) }
    }
}

/// The sum of two amounts. Both are below 2^63, so it cannot overflow.
#[inline(always)]
pub(super) fn sum(a: u64, b: u64, modulus: u64) -> u64 {
    a + b - std::hint::select_unpredictable(a + b > modulus, modulus, 0)
}

/// The amount that a reached state has for this residue.
#[inline(always)]
pub(super) fn reached(residue: u64, modulus: Modulus) -> u64 {
    if residue == 0 { modulus.get() } else { residue }
}
