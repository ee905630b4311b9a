//! Applies `no revisits`, `no retracing` and their mandatory cells to one path that grows and shrinks at its end.

use crate::diagnostic::Fallible;
use crate::expr::{CellSet, MAX_AXES};
use crate::host::{Budget, Reservation};
use crate::plan::{History, Walker};

/// A tour takes at least so many moves, the last of which lands on its start.
pub(crate) const SHORTEST_TOUR: usize = 3;

/// The start of a trail uses no edge, and has this mark.
const UNMARKED: usize = usize::MAX;

/// What a start or a move that the rule allows would use up.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    /// The number of its cell, or for a trail of its edge.
    mark: usize,
    /// Whether it closes a tour.
    closes: bool,
}

/// The cells or edges that a path has used.
pub(crate) struct Footprints<'a> {
    history: &'a History,
    /// Numbers every cell or edge that was ever met.
    marks: CellSet,
    /// For each mark, whether the path has it.
    used: Vec<bool>,
    /// The path's footprints, each with the number of mandatory cells up to it.
    path: Vec<(Footprint, u64)>,
    memory: Reservation,
}

impl<'a> Footprints<'a> {
    pub fn new(history: &'a History, axes: usize, budget: &Budget) -> Self {
        let marks = CellSet::new(if history.no_revisits { axes } else { 2 * axes }, 0);
        let memory = budget.empty_reservation("the path being searched");
        Self { history, marks, used: Vec::new(), path: Vec::new(), memory }
    }

    /// The footprint of going from the path's last cell, `here`, to `next`, unless the rule forbids that. If the path
    /// is empty, `next` is its start and `here` is not read.
    #[inline]
    pub fn of(&mut self, here: &[i64], next: &[i64]) -> Fallible<Option<Footprint>> {
        let axes = next.len();
        let (mark, new) = if self.history.no_revisits {
            self.marks.insert(next)
        } else if self.path.is_empty() {
            (UNMARKED, false)
        } else {
            let mut edge = [0; 2 * MAX_AXES];
            edge[..axes].copy_from_slice(here.min(next));
            edge[axes..2 * axes].copy_from_slice(here.max(next));
            self.marks.insert(&edge[..2 * axes])
        };
        if new {
            // This also counts what the caller holds for a path that runs through the mark.
            self.memory.grow(256 + 32 * axes as u64)?;
            self.used.push(false);
        }

        let closes = self.history.tour && self.path.len() >= SHORTEST_TOUR && self.path[0].0.mark == mark;
        Ok((closes || self.used.get(mark) != Some(&true)).then_some(Footprint { mark, closes }))
    }

    /// Lengthens the path by the start or move that leads to `state`.
    #[inline]
    pub fn push(&mut self, footprint: Footprint, state: &[i64], walker: &mut Walker<'_>) -> Fallible<()> {
        let History { mandatory, mandatory_cells, .. } = self.history;
        let is_mandatory = *mandatory_cells > 0 && !footprint.closes && walker.env_at(state).holds(mandatory)?;
        let met = self.path.last().map_or(0, |(_, met)| *met);
        self.path.push((footprint, met + u64::from(is_mandatory)));
        if let Some(used) = self.used.get_mut(footprint.mark) {
            *used = true;
        }
        Ok(())
    }

    /// Takes the last start or move back.
    #[inline]
    pub fn pop(&mut self) {
        if let Some((footprint, _)) = self.path.pop()
            && let Some(used) = self.used.get_mut(footprint.mark)
        {
            // A tour that is opened again still stands on its start.
            *used = footprint.closes;
        }
    }

    /// Whether the path is a closed tour, which no move may follow.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.path.last().is_some_and(|(footprint, _)| footprint.closes)
    }

    /// Whether the rule lets the path finish here: it has every mandatory cell, and is closed if it must be.
    #[inline]
    pub fn is_complete(&self) -> bool {
        let History { tour, mandatory_cells, .. } = *self.history;
        self.path.last().is_some_and(|&(footprint, met)| footprint.closes == tour && met == mandatory_cells)
    }
}
