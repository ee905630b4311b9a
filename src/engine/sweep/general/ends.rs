//! Tests `keep` and the end on the states that are taken from the store, and collects those that count.

use super::{Numbering, StateBatch, Store};
use crate::engine::common::costs::{sweep as cost, work};
use crate::engine::common::job::Stop;
use crate::engine::sweep::collectors::Collectors;
use crate::engine::sweep::rule_may_fail;
use crate::expr::{Batch, Comparison, Expr, Op};
use crate::host::Budget;
use crate::host::Meter;
use crate::plan::Plan;

pub(super) struct Ends {
    /// Its first output is whether a state is kept, and its second whether a path in it counts.
    batch: Batch,
    /// The best paths so far, and a state of theirs, if `merges` is set.
    merged: Option<(Store, Vec<i64>)>,
    /// Whether only costs and amounts are observed, so that all ends can be added up in one place.
    merges: bool,
    state: Vec<i64>,
}

impl Ends {
    /// `blocked` is the part of the plan's test of blocked cells that the moves leave out.
    pub fn new(plan: &Plan, blocked: &Expr, budget: &Budget) -> Self {
        let kept = Expr::all([blocked.negated(), plan.keep.clone()]);
        let near_an_end = Expr::within(&Expr::coordinates_of(Op::Here, plan.axes()), &plan.ends);
        let steps = || Expr::leaf(Op::Steps);
        let long_enough =
            plan.length.map(|length| steps().compare(Comparison::GreaterOrEqual, Expr::integer(length.least)));
        let counts = Expr::all(
            [kept.clone(), near_an_end, plan.end.clone()].into_iter().chain(long_enough).chain([plan.require.clone()]),
        );

        let merges = plan.goal.exprs().all(|expr| expr.as_constant().is_some());
        let state = vec![0; plan.state_width()];
        Self { batch: Batch::new([&kept, &counts], budget), merged: None, merges, state }
    }

    /// Collects the lanes that count, and gives the test of those that may go on.
    pub fn visit(
        &mut self,
        numbering: &Numbering,
        decoder: &Batch,
        states: &StateBatch,
        store: &Store,
        collectors: &Collectors<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<&[i64], Stop> {
        numbering.feed(decoder, &mut self.batch);
        self.batch.run(states.len());
        if self.batch.failed(0) || self.batch.failed(1) {
            return Err(rule_may_fail());
        }

        let counts = self.batch.values(1);
        if counts.iter().fold(0, |any, counts| any | counts) != 0 {
            for lane in (0..states.len()).filter(|&lane| counts[lane] != 0) {
                let (amounts, costs) = states.lane(lane, store);
                if self.merged.is_none() {
                    self.state.iter_mut().enumerate().for_each(|(leaf, value)| *value = decoder.values(leaf)[lane]);
                    self.merged = self.merges.then(|| (store.with_one_place(), self.state.clone()));
                }
                match &mut self.merged {
                    Some((best, _)) => best.arrive(0, amounts, costs),
                    None => {
                        meter.advance(0, work(cost::END_RESIDUE) * amounts.len() as u64)?;
                        collect(&self.state, amounts, costs, collectors)?;
                    }
                }
            }
        }
        Ok(self.batch.values(0))
    }

    /// Collects the merged ends.
    pub fn flush(self, collectors: &Collectors<'_>) -> Result<(), Stop> {
        let Some((mut best, state)) = self.merged else { return Ok(()) };
        let mut states = StateBatch::default();
        best.take(0..1, 0, &mut states);
        collect(&state, &states.amounts, &states.costs, collectors)
    }
}

fn collect(state: &[i64], amounts: &[u64], costs: &[i64], collectors: &Collectors<'_>) -> Result<(), Stop> {
    Ok(amounts.iter().enumerate().try_for_each(|(which, &amount)| collectors.add(which, state, costs, amount))?)
}
