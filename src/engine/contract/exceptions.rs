//! The stations at which paths differ from free walks: special cells, barred edges and the rims of blocked boxes.

use super::obstacles::entrances;
use super::problem::LatticeProblem;
use super::stations::Kind;
use crate::engine::common::costs::contract::MOVE_WORK;
use crate::engine::common::job::Stop;
use crate::engine::common::scan::each_cell;
use crate::expr::{CellSet, Region};
use crate::host::Budget;

/// Takes a station: its kind, its group and its cell.
type Add<'a> = dyn FnMut(Kind, usize, &[i64]) -> Result<(), Stop> + 'a;

/// Adds the stations of the `special` cells, of which the first `blocked` are blocked and the others marked.
pub(super) fn at_cells(
    problem: &LatticeProblem<'_>,
    special: &CellSet,
    blocked: usize,
    add: &mut Add<'_>,
) -> Result<(), Stop> {
    let is_barred = |a: &[i64], b: &[i64]| problem.plan.barred.as_ref().is_some_and(|edges| edges.joins(a, b));
    for (index, cell) in special.points().enumerate() {
        if index < blocked || problem.rules.on_arrival {
            add(if index < blocked { Kind::Blocked } else { Kind::Marked }, 0, cell)?;
            continue;
        }

        // Each move that the cell matters to is a station on the cell that it leaves, and is added only once.
        for (by, &[leaving, landing]) in problem.rules.sides.iter().enumerate() {
            if leaving && shifted(problem, cell, by, 1).is_some_and(|next| !is_barred(cell, &next)) {
                add(Kind::Move { by, barred: false }, 0, cell)?;
            }
            let is_new = |before: &Vec<i64>| special.place(before).is_none_or(|other| other >= blocked && !leaving);
            let lands = |before: &Vec<i64>| landing && is_new(before) && !is_barred(before, cell);
            if let Some(before) = shifted(problem, cell, by, -1).filter(lands) {
                add(Kind::Move { by, barred: false }, 0, &before)?;
            }
        }
    }
    Ok(())
}

/// Bars each move along a blocked edge, in either direction.
pub(super) fn at_barred_edges(problem: &LatticeProblem<'_>, budget: &Budget, add: &mut Add<'_>) -> Result<(), Stop> {
    let (moves, mut meter) = (problem.rules.fixed_moves.len(), budget.meter());
    for edge in problem.plan.barred.iter().flat_map(|edges| edges.points()) {
        meter.spend(2 * MOVE_WORK * moves as u64)?;
        let (a, b) = edge.split_at(problem.plan.axes());
        for (here, next) in [(a, b), (b, a)].into_iter().take(if a == b { 1 } else { 2 }) {
            let joining = |&by: &usize| {
                problem.obstacles.is_clear(here) && shifted(problem, here, by, 1).as_deref() == Some(next)
            };
            (0..moves).filter(joining).try_for_each(|by| add(Kind::Move { by, barred: true }, 0, here))?;
        }
    }
    Ok(())
}

/// Bars each move into a blocked box. Where boxes overlap, a cell belongs to the first.
pub(super) fn at_boxes(problem: &LatticeProblem<'_>, budget: &Budget, add: &mut Add<'_>) -> Result<(), Stop> {
    let (obstacles, mut meter) = (&problem.obstacles, budget.meter());
    let inside = |cell: &[i64]| obstacles.walls.iter().all(|wall| wall.level(cell) >= 0);
    for (index, part) in obstacles.boxes.iter().enumerate() {
        let group = if problem.is_monotone() { index + 1 } else { 0 };
        let moves = 0..problem.rules.fixed_moves.len();
        for (by, face) in moves.flat_map(|by| faces(problem, part, by).map(move |face| (by, face))) {
            each_cell(&face, |cell| {
                meter.spend(MOVE_WORK)?;
                match shifted(problem, cell, by, -1) {
                    Some(before) if obstacles.first_box(cell) == Some(index) && inside(cell) => {
                        add(Kind::Move { by, barred: true }, group, &before)
                    }
                    _ => Ok(()),
                }
            })?;
        }
    }
    Ok(())
}

/// The cells of a blocked box that a move enters from the rest of the region.
pub(super) fn faces(problem: &LatticeProblem<'_>, part: &Region, by: usize) -> impl Iterator<Item = Region> + use<> {
    let (offset, region) = (&problem.rules.fixed_moves[by].offset, &problem.plan.region);
    let moved = |corner: &[i64]| corner.iter().zip(offset).map(|(at, part)| at.saturating_add(*part)).collect();
    let landings = Region { low: moved(&region.low), high: moved(&region.high) };
    entrances(part, offset).into_iter().map(move |face| face.intersection(&landings))
}

/// The cell one move ahead, or behind if `sign` is -1, where that is clear of the walls and the boxes.
fn shifted(problem: &LatticeProblem<'_>, cell: &[i64], by: usize, sign: i128) -> Option<Vec<i64>> {
    let offset = &problem.rules.fixed_moves[by].offset;
    let moved = cell.iter().zip(offset).map(|(&at, &part)| i128::from(at) + sign * i128::from(part));
    let moved: Vec<i64> = moved.map(|at| at.try_into().ok()).collect::<Option<_>>()?;
    problem.obstacles.is_clear(&moved).then_some(moved)
}
