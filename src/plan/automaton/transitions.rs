//! Where a landing takes each state, on each class of cells.

use super::classes::CellClasses;
use super::{Landing, Unfit};
use crate::expr::{Batch, CellSet, Expr, FAULT, Interval, LANES, Op};
use crate::host::Budget;
use crate::plan::Plan;

/// The state that a landing leads to, for each class of cells and each state before it.
pub(crate) struct TransitionTable {
    pub landing: Landing,
    /// The class of the cell landed on, for a cell of the landing's region. No move lands on class 0.
    pub class: Expr,
    /// How many classes there are, class 0 included.
    pub classes: usize,
    /// How many states it may be made from.
    sources: usize,
    targets: Vec<u32>,
}

impl TransitionTable {
    /// The move is not allowed.
    pub const NONE: u32 = u32::MAX;
    /// A rule may fail.
    pub const FAULT: u32 = u32::MAX - 1;

    /// What each state becomes on a class: a state, [`Self::NONE`] or [`Self::FAULT`].
    pub fn targets(&self, class: usize) -> &[u32] {
        &self.targets[class * self.sources..][..self.sources]
    }
}

/// A table that is still growing, state by state.
pub(super) struct TableBuilder {
    landing: Landing,
    classes: CellClasses,
    batch: Batch,
    /// The proved range of each register.
    bounds: Vec<Interval>,
    /// The source states come in the order found, and each has its target on each open class.
    targets: Vec<u32>,
}

impl TableBuilder {
    pub fn new(landing: Landing, plan: &Plan, most_classes: usize, budget: &Budget) -> Result<Self, Unfit> {
        let ranges = plan.ranges().at(&landing.region);
        let classes = CellClasses::new(&landing, &ranges, most_classes)?;
        if Batch::bytes(&classes.rules) > 1 << 20 {
            return Err("its rules are too long to tabulate");
        }
        let batch = Batch::new(&classes.rules, budget);
        Ok(Self { landing, classes, batch, bounds: ranges.registers, targets: Vec::new() })
    }

    pub fn classes(&self) -> usize {
        self.classes.count
    }

    /// Follows the move from `count` more states, whose registers are in `sources`, and adds those that it finds.
    pub fn extend(&mut self, sources: &[i64], count: usize, states: &mut CellSet) {
        let (width, open) = (self.bounds.len(), self.classes.count - 1);
        let mut target = vec![0; width.max(1)];
        for first in (0..count * open).step_by(LANES) {
            // Each lane is one source state on one class, whose number is taken apart into the values of the probes.
            let entries = first..(count * open).min(first + LANES);
            for register in (0..width).filter(|_| !sources.is_empty()) {
                let lanes = self.batch.input(&Op::Register(register)).into_iter().flatten();
                lanes.zip(entries.clone()).for_each(|(lane, entry)| *lane = sources[entry / open * width + register]);
            }
            let mut scale = 1;
            for (place, (_, range)) in self.classes.probes.iter().enumerate() {
                let (size, lanes) = (range.size() as usize, self.batch.input(&Op::Register(width + place)));
                for (lane, entry) in lanes.into_iter().flatten().zip(entries.clone()) {
                    *lane = range.low + (entry % open / scale % size) as i64;
                }
                scale *= size;
            }

            self.batch.run(entries.len());
            for (lane, &allowed) in self.batch.values(0).iter().enumerate() {
                (0..width).for_each(|register| target[register] = self.batch.values(1 + register)[lane]);
                self.targets.push(match allowed {
                    0 => TransitionTable::NONE,
                    _ if allowed == FAULT || target.contains(&FAULT) => TransitionTable::FAULT,
                    // Only a sequence of classes that the grid does not have leads out of the proved ranges.
                    _ if !self.bounds.iter().zip(&target).all(|(range, value)| range.contains(*value)) => {
                        TransitionTable::NONE
                    }
                    _ => states.insert(&target).0 as u32,
                });
            }
        }
    }

    /// `order` lists the source states by their places as found, and `numbers` gives each place its final number.
    pub fn finish(self, order: &[usize], numbers: &[u32]) -> TransitionTable {
        let open = self.classes.count - 1;
        let mut targets = vec![TransitionTable::NONE; order.len()];
        for class in 0..open {
            let row = order.iter().map(|source| self.targets[source * open + class]);
            targets.extend(row.map(|target| numbers.get(target as usize).copied().unwrap_or(target)));
        }
        let class = self.classes.expr(&self.landing.open);
        TransitionTable { landing: self.landing, class, classes: open + 1, sources: order.len(), targets }
    }
}
