//! Evaluates expressions on every cell of a box.

use crate::engine::common::job::Stop;
use crate::expr::{Batch, LANES, Region};
use crate::host::Budget;
use crate::plan::{Automaton, Plan};

/// Runs `batch` along the last axis, and gives it to `visit` with the first cell of each run.
pub(super) fn scan(
    region: &Region,
    batch: &mut Batch,
    budget: &Budget,
    mut visit: impl FnMut(&Batch, &[i64]) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let last = region.low.len() - 1;
    let direction: Vec<i64> = (0..=last).map(|axis| (axis == last).into()).collect();
    let (mut cell, mut more, mut runs) = (region.low.clone(), !region.is_empty(), 0_u32);
    while more {
        let lanes = (region.high[last] - cell[last] + 1).min(LANES as i64);
        batch.run_line(&cell, &direction, lanes as usize);
        visit(batch, &cell)?;
        cell[last] += lanes - 1;
        more = region.advance(&mut cell);
        runs = runs.wrapping_add(1);
        if runs % 64 == 0 {
            budget.check_time()?;
        }
    }
    Ok(())
}

/// Fails unless every move may be tried from every cell; the tables show only those that land in the region.
pub(super) fn check_departures(plan: &Plan, automaton: &Automaton, budget: &Budget) -> Result<(), Stop> {
    let tests: Vec<_> = automaton.moves.iter().filter_map(|table| table.landing.departure.as_ref()).collect();
    if tests.is_empty() {
        return Ok(());
    }
    let mut batch = Batch::new(tests.iter().copied(), budget);
    scan(&plan.region, &mut batch, budget, |batch, _| match (0..tests.len()).any(|test| batch.failed(test)) {
        true => Err(super::rule_may_fail()),
        false => Ok(()),
    })
}
