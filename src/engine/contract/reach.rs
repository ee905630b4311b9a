//! Which ends a path reaches past blocked cells, with two kinds of move: runs of reached places, row by row.

use super::lattice::FixedMove;
use super::network::Arrivals;
use super::problem::{Endpoints, LatticeProblem};
use super::stations::{Kind, Stations};
use crate::diagnostic::Fallible;
use crate::engine::common::costs::step;
use crate::host::Budget;

/// Whether nothing but blocked cells is in the way.
pub(super) fn applies(problem: &LatticeProblem<'_>) -> bool {
    let (plan, lattice) = (problem.plan, &problem.lattice);
    (lattice.counts == 2 && lattice.relation.is_none() && problem.barriers.is_none())
        && (plan.registers.is_empty() && plan.barred.is_none() && problem.obstacles.boxes.is_empty())
        && problem.rules.cells.is_empty()
        && problem.rules.fixed_moves.iter().all(FixedMove::is_made)
        && (plan.keep.is_true() && problem.rules.marked.iter().all(|rule| rule.guards.is_empty()))
        && matches!((&problem.starts, &problem.ends), (Endpoints::Cells(_), Endpoints::Cells(_)))
}

/// The ends, each with the amount 0, and whether it is reached; `None` where this does not apply.
pub(super) fn reached_ends(
    problem: &LatticeProblem<'_>,
    stations: &Stations,
    budget: &Budget,
) -> Fallible<Option<(Arrivals, Vec<bool>)>> {
    if !applies(problem) {
        return Ok(None);
    }
    let mut arrivals = Arrivals::default();
    let mut meter = budget.meter();
    // The runs of reached places in the latest row are in rising order, and include both their ends.
    let (mut runs, mut ends, mut last_row) = (Vec::<[i64; 2]>::new(), Vec::new(), None);
    for row in stations.list.chunk_by(|a, b| stations.inlet(a)[..2] == stations.inlet(b)[..2]) {
        let [coset, number] = [0, 1].map(|part| stations.inlet(&row[0])[part]);
        match last_row.replace((coset, number)) {
            Some(last) if last == (coset, number - 1) => {}
            // In a row with nothing in it, all from the first reached place on are reached.
            Some(last) if last.0 == coset => runs = runs.first().map(|run| [run[0], i64::MAX]).into_iter().collect(),
            _ => runs.clear(),
        }

        let mut above = std::mem::take(&mut runs).into_iter().peekable();
        let (mut from, mut open) = (i64::MIN, None);
        let mut entry = |from: i64| {
            while above.next_if(|run| run[1] < from).is_some() {}
            above.peek().map(|run| run[0].max(from))
        };
        for station in row {
            let place = stations.inlet(station)[2];
            open = open.or(entry(from).filter(|&first| first <= place));
            match station.kind {
                Kind::Blocked => {
                    runs.extend(open.take().filter(|&first| first < place).map(|first| [first, place - 1]));
                    from = place + 1;
                }
                Kind::End => {
                    arrivals.push(problem.plan, stations.point(station), &[], 0);
                    ends.push(open.is_some());
                }
                _ => open = open.or(Some(place)),
            }
        }

        runs.extend(open.or(entry(from)).map(|first| [first, i64::MAX]));
        meter.spend(step::ROW + step::LOOKUP * (row.len() + runs.len()) as u64)?;
    }
    Ok(Some((arrivals, ends)))
}
