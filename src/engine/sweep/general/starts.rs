//! Holds the starts back until the sweep comes to their level.

use super::{Numbering, StateBatch, Store};
use crate::engine::common::job::Stop;
use crate::engine::common::weights::residue_of;
use crate::engine::sweep::amounts::reached_amount;
use crate::host::sort_keys;
use crate::host::{Budget, Reservation};
use crate::number::Modulus;
use crate::plan::{Plan, Walker};

pub(super) struct Starts {
    /// Each has a start's level in its upper half, and its lane of `values` in the lower. The next to enter is last.
    waiting: Vec<u128>,
    values: StateBatch,
    _memory: Reservation,
}

impl Starts {
    pub fn new(plan: &Plan, numbering: &Numbering, moduli: &[Modulus], budget: &Budget) -> Result<Self, Stop> {
        let (mut waiting, mut values, mut invertible) = (Vec::new(), StateBatch::default(), Ok(()));
        let mut memory = budget.empty_reservation("the starts");
        Walker::new(plan, budget).starts(|start| {
            let Some((level, place)) = numbering.locate(start.state) else { return Ok(()) };
            memory.make_room(&mut waiting, 1)?;
            memory.make_room(&mut values.places, 1)?;
            memory.make_room(&mut values.amounts, moduli.len())?;
            memory.make_room(&mut values.costs, start.costs.len())?;

            waiting.push(u128::from(level) << 64 | values.len() as u128);
            values.places.push(place as i64);
            values.costs.extend(start.costs);
            for &modulus in moduli {
                let weight = if plan.goal.sums.is_empty() { Ok(0) } else { residue_of(start.weight, modulus) };
                match weight {
                    Ok(weight) => values.amounts.push(reached_amount(weight, modulus)),
                    Err(stop) => invertible = Err(stop),
                }
            }
            Ok(())
        })?;
        invertible?;

        sort_keys(&mut waiting, budget)?;
        waiting.reverse();
        Ok(Self { waiting, values, _memory: memory })
    }

    /// Puts the starts of a level into the store, where that level begins at the place `first`.
    pub fn enter(&mut self, level: u64, first: usize, store: &mut Store) {
        while let Some(key) = self.waiting.pop_if(|key| (*key >> 64) as u64 == level) {
            let lane = key as usize;
            let (amounts, costs) = self.values.lane(lane, store);
            store.arrive(first + self.values.places[lane] as usize, amounts, costs);
        }
    }

    pub fn have_all_entered(&self) -> bool {
        self.waiting.is_empty()
    }
}
