//! Collects what arrives on the end cells, from any thread.

use std::sync::{Mutex, MutexGuard, PoisonError};

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use crate::diagnostic::Fallible;
use crate::engine::Tally;
use crate::engine::common::job::Stop;
use crate::engine::common::residues::Moduli;
use crate::engine::common::tally::Collector;
use crate::expr::{Expr, Reads};
use crate::host::Budget;
use crate::number::Amount;
use crate::plan::Plan;

/// The limbs of so many states are put together at a time.
const MOST_WAITING: usize = 1 << 10;

/// Whether the paths in one state may be added up over all end cells, and taken as ending on `plan.ends.low`.
pub(super) fn ends_are_alike(plan: &Plan) -> bool {
    plan.ends.single().is_some()
        || plan.goal.exprs().chain([&plan.require]).all(|expr| !expr.reads.contains(Reads::HERE))
}

/// How a large amount is split into digits that each fit a word.
#[derive(Clone, Copy)]
pub(super) enum Digits<'a> {
    /// Each digit is the amount modulo one of these.
    Residues(&'a Moduli),
    /// Each digit is worth so many bits more than the one before.
    Limbs(u32),
}

/// Takes amounts digit by digit, and puts them together at the end.
pub(super) struct Collectors<'a> {
    digits: Digits<'a>,
    /// There is one for each modulus, or one for all limbs.
    each: Vec<Mutex<Collector<'a>>>,
    /// The limbs of the latest states. A long integer for each limb would take quadratic time.
    waiting: Mutex<FxHashMap<Vec<i64>, Vec<u128>>>,
}

impl<'a> Collectors<'a> {
    /// Runs `sweep`, which must test `end` itself, and gives the tally of what it added.
    pub fn tally(
        plan: &Plan,
        digits: Digits<'_>,
        budget: &Budget,
        sweep: impl FnOnce(&Collectors<'_>) -> Result<(), Stop>,
    ) -> Result<Tally, Stop> {
        let anywhere = Plan { end: Expr::truth(true), ends: plan.grid.region(), ..plan.clone() };
        let collector = |modulus| Mutex::new(Collector::new(&anywhere, modulus, budget));
        let each = match digits {
            Digits::Residues(moduli) => moduli.list.iter().map(|&modulus| collector(Some(modulus))).collect(),
            Digits::Limbs(_) => vec![collector(None)],
        };

        let collectors = Collectors { digits, each, waiting: Mutex::default() };
        sweep(&collectors)?;
        collectors.join_limbs(&mut collectors.waiting.lock().unwrap_or_else(PoisonError::into_inner))?;

        let each = collectors.each.into_iter().map(Mutex::into_inner);
        let mut tallies = each.map(|done| done.unwrap_or_else(PoisonError::into_inner).finish());
        Ok(match digits {
            Digits::Residues(moduli) => moduli.combine(tallies.collect(), budget)?,
            Digits::Limbs(_) => tallies.next().unwrap_or_default(),
        })
    }

    /// Adds the digit at place `which` of an amount. A digit of 0 adds no path.
    pub fn add(&self, which: usize, state: &[i64], costs: &[i64], amount: u64) -> Fallible<()> {
        if amount == 0 {
            return Ok(());
        }
        let (mut collector, amount) = self.digit(which, amount);
        collector.add_if_accepted(state, costs, &amount)
    }

    /// The same for a state that is known to be accepted, of which only what the goal reads need be given.
    pub fn add_accepted(&self, which: usize, state: &[i64], costs: &[i64], amount: u64) -> Fallible<()> {
        let (mut collector, amount) = self.digit(which, amount);
        collector.add_accepted(state, costs, &amount)
    }

    fn digit(&self, which: usize, amount: u64) -> (MutexGuard<'_, Collector<'a>>, Amount) {
        let (collector, amount) = match self.digits {
            Digits::Residues(moduli) => (which, Amount::of(amount as i64, Some(moduli.list[which]))),
            Digits::Limbs(bits) => (0, Amount::Whole((UBig::from(amount) << (which * bits as usize)).into())),
        };
        (self.each[collector].lock().unwrap_or_else(PoisonError::into_inner), amount)
    }

    /// Adds a digit for paths without costs, whose state is given in parts.
    pub fn add_in_state(&self, which: usize, cell: &[i64], steps: i64, registers: &[i64], amount: u64) -> Fallible<()> {
        if amount == 0 {
            return Ok(());
        }
        let state = [cell, &[steps], registers].concat();
        let Digits::Limbs(_) = self.digits else { return self.add(which, &state, &[], amount) };

        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let limbs = waiting.entry(state).or_default();
        limbs.resize(limbs.len().max(which + 1), 0);
        limbs[which] += u128::from(amount);
        if waiting.len() < MOST_WAITING { Ok(()) } else { self.join_limbs(&mut waiting) }
    }

    fn join_limbs(&self, waiting: &mut FxHashMap<Vec<i64>, Vec<u128>>) -> Fallible<()> {
        let Digits::Limbs(bits) = self.digits else { return Ok(()) };
        let mut collector = self.each[0].lock().unwrap_or_else(PoisonError::into_inner);
        waiting.drain().try_for_each(|(state, limbs)| {
            collector.add_if_accepted(&state, &[], &Amount::Whole(joined(&limbs, bits as usize).into()))
        })
    }
}

/// The integer with these limbs, each worth so many bits more than the one before.
fn joined(limbs: &[u128], bits: usize) -> UBig {
    match limbs.split_at(limbs.len() / 2) {
        ([], only) => only.first().copied().unwrap_or(0).into(),
        (low, high) => joined(low, bits) + (joined(high, bits) << (low.len() * bits)),
    }
}
