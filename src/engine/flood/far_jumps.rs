//! Jumps to any cell of a list, such as teleports.
//!
//! Where such a jump leads, and at what cost, depends only on a few values of the node that it leaves. A search that
//! takes the best nodes first need make it only from the first node that has those values.

use rustc_hash::FxHashSet;

use crate::diagnostic::Fallible;
use crate::engine::common::costs::{flood as cost, graph};
use crate::expr::{Batch, Expr, FAULT};
use crate::host::{Budget, Reservation};
use crate::plan::{Arrival, Plan, Walker};

/// A plan's moves, in two plans.
pub(super) struct FarJumps {
    pub near: Plan,
    far: Plan,
    /// All that the far jumps read of the state left.
    origins: Vec<Expr>,
}

impl FarJumps {
    /// `None` if the plan has no such jump, or counts its paths.
    pub fn of(plan: &Plan) -> Option<Self> {
        plan.goal.sums.is_empty().then_some(())?;
        let (mut near, mut far, mut origins) = (Vec::new(), Vec::new(), Vec::new());
        for rule in &plan.moves {
            let read = plan.origin_of_jump(rule);
            (if read.is_some() { &mut far } else { &mut near }).push(rule);
            read.into_iter().flatten().for_each(|value| _ = super::number(&mut origins, value));
        }
        let with = |moves: Vec<&_>| Plan { moves: moves.into_iter().cloned().collect(), ..plan.clone() };
        (!far.is_empty()).then(|| Self { near: with(near), far: with(far), origins })
    }

    /// What they take at most, in a search of so many nodes.
    pub fn seconds(&self, nodes: f64) -> f64 {
        let ranges = self.far.ranges();
        let kinds = self.origins.iter().map(|value| ranges.of(value).size() as f64).product::<f64>();
        nodes * cost::ORIGIN + kinds.min(nodes) * self.far.moves_per_state() * graph::MOVE
    }
}

/// One thread's far jumps.
pub(super) struct Jumper<'a> {
    /// It evaluates the origins.
    pub batch: Batch,
    walker: Walker<'a>,
    origin: Vec<i64>,
    seen: FxHashSet<Vec<i64>>,
    memory: Reservation,
}

impl<'a> Jumper<'a> {
    pub fn new(jumps: &'a FarJumps, budget: &Budget) -> Self {
        Self {
            batch: Batch::new(&jumps.origins, budget),
            walker: Walker::new(&jumps.far, budget),
            origin: vec![0; jumps.origins.len()],
            seen: FxHashSet::default(),
            memory: budget.empty_reservation("the jumps that were made"),
        }
    }

    /// Whether the node in this lane of the batch is the first with its origin.
    pub fn is_first(&mut self, lane: usize) -> Fallible<bool> {
        self.origin.iter_mut().enumerate().for_each(|(place, value)| *value = self.batch.values(place)[lane]);
        // A lane that failed, or met the least integer, does not tell its origin.
        if self.origin.contains(&FAULT) {
            return Ok(true);
        }
        if self.seen.contains(&self.origin) {
            return Ok(false);
        }
        self.memory.grow(96 + 8 * self.origin.len() as u64)?;
        Ok(self.seen.insert(self.origin.clone()))
    }

    pub fn jump(&mut self, state: &[i64], arrive: impl FnMut(Arrival<'_>) -> Fallible<()>) -> Fallible<()> {
        self.walker.moves(state, arrive)
    }
}
