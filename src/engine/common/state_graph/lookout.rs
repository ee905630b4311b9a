//! What is tried beside a search that keeps growing, since its states may have no end.
//!
//! Each try gets a share of what the search has taken so far, so one that finds nothing is hardly noticed.

use std::sync::Arc;

use super::agenda::Agenda;
use super::backward::cells_before_an_end;
use super::bound::OpenGroups;
use super::explore::Explorer;
use super::solutions::{Loops, refuse_if_endless};
use super::{ROOT, drift, witnesses};
use crate::diagnostic::{Class, Code, Diagnostic, Fallible};
use crate::engine::common::census;
use crate::engine::common::costs::{chooser, graph as cost, work};
use crate::engine::common::states::States;
use crate::engine::common::trend::Trend;
use crate::engine::{Collector, Tally};
use crate::expr::{CellSet, Expr, Op, Type};
use crate::host::{Budget, Forecast};
use crate::plan::{Plan, Walker};

/// The first look is at so many states, and each later one at so many times more.
const FIRST_LOOK: usize = 1 << 13;
const GROWTH: usize = 4;
/// A try may take one state for so many of the search's.
const SHARE: usize = 8;
/// From so many states on, it is worth asking whether the rest could fit the memory.
const CENSUS_FROM: usize = 1 << 19;
/// From so many on, the user hears that they may have no end.
const WARNING_FROM: usize = 1 << 21;
/// So does the user of a dive that has taken so many.
const LONG_DIVE: usize = 1 << 19;
/// The most memory of a dive.
const DIVE_MEMORY: u64 = 2 << 30;

pub(super) struct Lookout<'a> {
    plan: &'a Plan,
    loops: Loops,
    /// The number of states at which the next look is due.
    due: usize,
    /// The cells from which an end may be reached, once they are known.
    useful: Option<Arc<CellSet>>,
    has_dived: bool,
    has_counted: bool,
    /// How the states have grown as they came nearer to the ends.
    trend: Trend,
}

impl<'a> Lookout<'a> {
    pub fn new(plan: &'a Plan, loops: Loops, budget: &Budget) -> Self {
        let first = if budget.overrides.is_eager { 0 } else { FIRST_LOOK };
        let due = if plan.may_be_endless() { first } else { usize::MAX };
        Self { plan, loops, due, useful: None, has_dived: false, has_counted: false, trend: Trend::default() }
    }

    #[inline]
    pub fn is_due(&self, states: usize) -> bool {
        states >= self.due
    }

    /// Whether it is known that no path gets from this state to an end.
    #[inline]
    pub fn is_dead(&self, state: &[i64]) -> bool {
        self.useful.as_ref().is_some_and(|cells| !cells.contains(&state[..self.plan.axes()]))
    }

    /// Gives the tally if that only asks for a path, and one is found. It fails if the paths are shown to be endless, or
    /// the states too many. A search that goes best first gives the bound that it has got to.
    #[cold]
    pub fn look(&mut self, reached: &States, level: Option<&[i64]>, budget: &Budget) -> Fallible<Option<Tally>> {
        let (plan, states) = (self.plan, self.due.max(FIRST_LOOK));
        self.due = states.saturating_mul(GROWTH);
        let most_states = plan.region.cells() as f64 * plan.register_combinations();
        if most_states <= (GROWTH * states) as f64 && !budget.overrides.is_eager {
            return Ok(None);
        }

        let forecast = level.and_then(|_| self.forecast(reached, most_states));
        forecast.into_iter().for_each(|forecast| budget.foresee(forecast));
        // To be near an end says little where `require` may still be far from holding.
        let is_short = |it: Forecast| it.seconds <= chooser::LEAST_TO_WARN && it.bytes <= budget.memory_left() as f64;
        if forecast.is_some_and(is_short) && plan.require.is_true() {
            let moves = self.due as f64 * (plan.moves_per_state() + 1.0);
            budget.put_off_warning(work(moves * (cost::MOVE + cost::COLD_STATE)));
        }

        // In a bounded grid without registers, the search is as quick as one from the other side.
        if self.useful.is_none() && (most_states > plan.region.cells() as f64 || most_states > cost::ENDLESS_STATES) {
            self.useful = cells_before_an_end(plan, states / SHARE, budget)?.map(Arc::new);
        }

        let goal = &plan.goal;
        let is_any_path_telling = match goal.objective.is_empty() {
            true => !goal.sums.is_empty() || goal.key.is_none(),
            false => !plan.objective_never_improves(),
        };
        if is_any_path_telling && !self.has_dived {
            let portion = budget.portion(work(cost::LONGEST_DIVE), DIVE_MEMORY);
            match self.dive(states / SHARE, &portion, budget) {
                Ok(None) => {}
                Err(error) if error.code.class() == Class::Limit => self.has_dived = budget.spend(0).map(|()| true)?,
                // The search itself reports a rule that fails, with a shortest path to it.
                Err(error) if !matches!(error.code, Code::InfinitePaths | Code::UnboundedOptimum) => {
                    self.has_dived = true
                }
                outcome => return outcome,
            }
        }

        if states >= CENSUS_FROM && !std::mem::replace(&mut self.has_counted, true) {
            self.refuse_if_too_many(level, budget)?;
        }

        let may_fit =
            forecast.map_or(most_states * cost::STATE_BYTES, |forecast| forecast.bytes) <= budget.memory_left() as f64;
        if states >= WARNING_FROM && !may_fit {
            let message =
                format!("this may never finish: paths have reached {states} states, and no end of them is in sight");
            budget.warn(witnesses::at_widest_part(Diagnostic::new(Code::LongRun, message), plan, reached));
        }
        Ok(None)
    }

    fn refuse_if_too_many(&self, level: Option<&[i64]>, budget: &Budget) -> Fallible<()> {
        // Only the states on useful cells are explored.
        let mut plan = self.plan.clone();
        if let Some(cells) = self.useful.clone().filter(|cells| (cells.points().len() as u128) < plan.region.cells()) {
            let here = Expr::coordinates_of(Op::Here, plan.axes());
            plan.keep = Expr::all([Expr::new(Op::Member(cells), here, Type::Truth, plan.end.span), plan.keep]);
        }

        let plan = &plan;
        let may_stop = level.is_some() && OpenGroups::new(plan).can_close();
        if may_stop {
            // Where any path will do, the next state may be the last.
            return if plan.ranks_paths() { census::refuse_if_too_many(plan, level, budget) } else { Ok(()) };
        }
        if plan.goal.exprs().next().is_none() {
            return Ok(());
        }

        // The search may keep no edges, and a short one shows a run that repeats as well as a long one.
        let mut walker = Walker::new(plan, budget);
        let mut explorer = Explorer::new(plan, Agenda::Oldest(ROOT + 1), None, u64::MAX, &mut walker, budget)?;
        explorer.grow_to(GROWTH * FIRST_LOOK, &mut walker, budget)?;
        drift::refuse_endless_states(plan, &explorer.graph)?;
        census::refuse_if_too_many(plan, None, budget)
    }

    /// What a search will take that stops at the ends, from how near to them it has come.
    fn forecast(&mut self, reached: &States, most_states: f64) -> Option<Forecast> {
        let (plan, count) = (self.plan, reached.len());
        let gap = |number: usize| plan.gap_to_the_ends(reached.get(number as u32)) as f64;
        let nearest = (count - count / 64..count).map(gap).fold(gap(0), f64::min);
        self.trend.note(1.0 - nearest / gap(0), count as f64);
        let states = self.trend.at(1.0).filter(|_| nearest > 0.0)?.min(most_states);
        let bytes = states * (cost::STATE_BYTES + 8.0 * plan.state_width() as f64);
        Some(Forecast { seconds: states * (plan.moves_per_state() + 1.0) * cost::MOVE, bytes })
    }

    /// Heads straight for a path that counts, while that makes headway, and then looks for a loop around it.
    /// The `whole` run hears if that takes long.
    fn dive(&mut self, patience: usize, budget: &Budget, whole: &Budget) -> Fallible<Option<Tally>> {
        let (plan, mut collector) = (self.plan, Collector::new(self.plan, self.plan.modulus, budget));
        let mut explorer =
            Explorer::new(plan, Agenda::nearest_first(plan), None, u64::MAX, &mut collector.walker, budget)?;
        let mut is_done = false;
        while !is_done && explorer.graph.accepting.is_empty() {
            if matches!(&explorer.agenda, Agenda::Nearest(nearest) if nearest.stalled > patience) {
                return Ok(None);
            }
            let before = explorer.graph.nodes();
            is_done = explorer.grow_to(before + 64, &mut collector.walker, budget)?;
            if (before..explorer.graph.nodes()).contains(&LONG_DIVE) && plan.goal.exprs().next().is_some() {
                let message =
                    format!("this may never finish: paths may loop, and {LONG_DIVE} states lead to no end yet");
                let warning = Diagnostic::new(Code::LongRun, message);
                whole.warn(witnesses::at_widest_part(warning, plan, &explorer.graph.states));
            }
        }

        self.has_dived = true;
        if plan.goal.exprs().next().is_none() {
            for node in explorer.graph.accepting.iter().take(1) {
                collector.rank(explorer.graph.state(*node), &[])?;
            }
            return Ok(Some(collector.finish()));
        }
        if !is_done {
            explorer.grow_to(explorer.graph.nodes() + patience, &mut collector.walker, budget)?;
        }
        refuse_if_endless(plan, &explorer, self.loops, &mut collector, budget).map(|()| None)
    }
}
