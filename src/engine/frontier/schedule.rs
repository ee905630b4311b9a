//! Gives each cell or edge a slot for as long as it is on the cut, and divides the sweep into phases.

use super::cut::{SLOTS, Slot};
use super::sites::SiteGraph;
use crate::diagnostic::Fallible;
use crate::engine::common::costs::frontier::STEP_WORK;
use crate::host::Budget;

/// When each slot is in use. Step `i` decides every move between site `i` and a later one. Sets of slots are bit masks.
pub(super) struct SlotSchedule {
    /// The slot of each site or, for trails, of each edge.
    pub slots: Vec<Slot>,
    /// The slots in use before each step, and after the last.
    live: Vec<u32>,
    /// The slots that each step reads, and those of them that it frees.
    touched: Vec<u32>,
    closed: Vec<u32>,
}

/// A run of steps that touch none of the `resting` slots.
pub(super) struct Phase {
    pub resting: Vec<Slot>,
    pub end: usize,
}

/// How far ahead to look for the next use of a slot.
const HORIZON: usize = 1 << 10;

impl SlotSchedule {
    /// Gives each item the lowest free slot, or gives `None` if the cut is too wide.
    pub fn new(graph: &SiteGraph, budget: &Budget) -> Fallible<Option<Self>> {
        let unset = Slot::MAX;
        let mut schedule =
            Self { slots: vec![unset; graph.items()], live: vec![0], touched: Vec::new(), closed: Vec::new() };
        let (mut live, mut meter) = (0_u32, budget.meter());
        for site in 0..graph.sites.len() {
            let (mut touched, mut closed) = (0, 0);
            for (item, closes) in graph.items_at(site) {
                if schedule.slots[item] == unset {
                    let slot = live.trailing_ones();
                    if slot as usize >= SLOTS {
                        return Ok(None);
                    }
                    schedule.slots[item] = slot as Slot;
                    live |= 1 << slot;
                }
                touched |= 1 << schedule.slots[item];
                closed |= u32::from(closes) << schedule.slots[item];
            }

            live &= !closed;
            schedule.live.push(live);
            schedule.touched.push(touched);
            schedule.closed.push(closed);
            meter.spend(STEP_WORK)?;
        }
        Ok(Some(schedule))
    }

    /// The slots that are live before `step`, each with the steps until it is first in `masks`, soonest first.
    fn waits(&self, step: usize, masks: &[u32]) -> Vec<(Slot, usize)> {
        let (mut left, mut waits) = (self.live[step], Vec::new());
        for (wait, mask) in masks[step..].iter().enumerate() {
            let mut found = if wait == HORIZON { left } else { left & mask };
            left &= !found;
            while found != 0 {
                waits.push((found.trailing_zeros() as Slot, wait));
                found &= found - 1;
            }
            if left == 0 {
                break;
            }
        }
        waits
    }

    /// The live slots in the order in which they leave the cut. On a planar grid that is their order along it, which
    /// makes the words of a phase independent of the rest.
    pub fn along_cut(&self, step: usize) -> Vec<Slot> {
        self.waits(step, &self.closed).into_iter().map(|(slot, _)| slot).collect()
    }

    /// The best phase from `step` in which slots rest, other than those that just `rested`.
    pub fn resting_phase(&self, step: usize, rested: &[Slot]) -> Option<Phase> {
        let mut waits = self.waits(step, &self.touched);
        let width = waits.len();
        waits.retain(|(slot, wait)| *wait > 0 && !rested.contains(slot));
        waits.reverse();
        waits.truncate(width.div_ceil(2));

        // A phase lasts until one of its resting slots is needed.
        let steps = |count: usize| waits[count - 1].1.min(width);
        // For each state, regrouping costs 1 and a step costs 20, which is shared by a row that grows 2.2 times with
        // each resting slot.
        let cost =
            |count: usize| (1.0 + 20.0 * (steps(count) + 1) as f64 / 2.2_f64.powi(count as i32)) / steps(count) as f64;
        let count = (2..=waits.len()).min_by(|a, b| cost(*a).total_cmp(&cost(*b)))?;

        let mut resting = self.along_cut(step);
        resting.retain(|slot| waits[..count].iter().any(|(chosen, _)| chosen == slot));
        Some(Phase { resting, end: step + steps(count) })
    }
}
