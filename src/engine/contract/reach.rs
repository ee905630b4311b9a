//! Which ends a path reaches past blocked cells, with two kinds of move: runs of reached places, row by row.

use super::course::{Course, Terminal};
use super::lattice::Stride;
use super::network::Arrivals;
use super::stations::{Kind, Stations};
use crate::diagnostic::Fallible;
use crate::host::Budget;

/// Whether nothing but blocked cells is in the way.
pub(super) fn applies(course: &Course<'_>) -> bool {
    let (plan, lattice) = (course.plan, &course.lattice);
    (lattice.counts == 2 && lattice.spare.is_none() && course.barriers.is_none())
        && (plan.registers.is_empty() && plan.barred.is_none() && course.obstacles.boxes.is_empty())
        && course.rules.cells.is_empty()
        && course.rules.strides.iter().all(Stride::is_made)
        && (plan.keep.is_true() && course.rules.marked.iter().all(|rule| rule.guards.is_empty()))
        && matches!((&course.starts, &course.ends), (Terminal::Cells(_), Terminal::Cells(_)))
}

/// The ends, each with the amount 0, and whether it is reached; `None` where this does not apply.
pub(super) fn reached_ends(
    course: &Course<'_>,
    stations: &Stations,
    budget: &Budget,
) -> Fallible<Option<(Arrivals, Vec<bool>)>> {
    if !applies(course) {
        return Ok(None);
    }
    let mut arrivals = Arrivals::default();
    // In rising order, both ends included.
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
                    arrivals.push(course.plan, stations.point(station), &[], 0);
                    ends.push(open.is_some());
                }
                _ => open = open.or(Some(place)),
            }
        }
        runs.extend(open.or(entry(from)).map(|first| [first, i64::MAX]));
        budget.check_time()?;
    }
    Ok(Some((arrivals, ends)))
}
