//! Looks for the errors that an automaton cannot show.

use crate::engine::common::job::Stop;
use crate::engine::common::scan::each_line;
use crate::expr::Batch;
use crate::host::Budget;
use crate::plan::{Automaton, Plan};

/// Fails unless every move may be tried from every cell; the tables show only those that land in the region.
pub(super) fn check_departures(plan: &Plan, automaton: &Automaton, budget: &Budget) -> Result<(), Stop> {
    let tests: Vec<_> = automaton.moves.iter().filter_map(|table| table.landing.departure.as_ref()).collect();
    if tests.is_empty() {
        return Ok(());
    }

    let mut batch = Batch::new(tests.iter().copied(), budget);
    each_line(&plan.region, &mut batch, budget, &mut |batch, _| match (0..tests.len()).any(|test| batch.failed(test)) {
        true => Err(super::rule_may_fail()),
        false => Ok(()),
    })
}
