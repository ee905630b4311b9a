//! A plan seen as free walks with a few exceptions. Nothing is listed yet, so this is quick.

use super::barriers::Barriers;
use super::candidates::Candidates;
use super::lattice::{FixedMove, Lattice};
use super::obstacles::Obstacles;
use super::potential::Potential;
use super::rules::Rules;
use super::walls::Wall;
use crate::engine::common::job::Stop;
use crate::expr::{Expr, Interval, Ranges, Reads, Region};
use crate::host::Budget;
use crate::plan::{Plan, level_of, sparse_lookup};

/// A box of starts or ends with fewer cells is taken cell by cell.
const LEAST_SUMMED_BOX: u128 = 8;

pub(super) struct LatticeProblem<'a> {
    pub plan: &'a Plan,
    pub rules: Rules,
    pub obstacles: Obstacles,
    pub lattice: Lattice,
    pub barriers: Barriers,
    pub potential: Potential,
    pub starts: Endpoints,
    pub ends: Endpoints,
}

/// The starts, or the ends.
pub(super) enum Endpoints {
    Cells(Candidates),
    /// Every cell of a box, all alike.
    Box(Region),
    /// Wherever a walk is after so many moves.
    Anywhere(Interval),
}

impl<'a> LatticeProblem<'a> {
    pub fn new(plan: &'a Plan, budget: &Budget) -> Result<Self, Stop> {
        let refusals = [
            (plan.history.is_some(), "the path may not repeat itself"),
            (plan.holds_sets(), "the state holds a set or a list"),
            (plan.costs() > 0, "the objective adds up along the path"),
            (plan.grid.wraps(), "an axis wraps"),
            (plan.moves.is_empty(), "there is no move"),
        ];
        if let Some((_, reason)) = refusals.into_iter().find(|(applies, _)| *applies) {
            return Err(Stop::declined(reason));
        }

        let rules = Rules::new(plan, budget)?;
        let (starts, ends) = (plan.start_box(), plan.end_box());
        if plan.is_hopeless() {
            return Err(Stop::declined("no start leads to an end"));
        }

        let potential = Potential::new(plan, &rules.fixed_moves, &starts, &ends)?;
        let may_end_beyond = |axis: usize| {
            let far = |by: i64| i128::from(by) * i128::from(potential.moves);
            rules.fixed_moves.iter().map(|fixed| far(fixed.offset[axis])).any(|far| {
                (ends.high[axis] == i64::MAX && i128::from(starts.high[axis]) + far > i64::MAX.into())
                    || (ends.low[axis] == i64::MIN && i128::from(starts.low[axis]) + far < i64::MIN.into())
            })
        };
        if (0..plan.axes()).any(may_end_beyond) {
            return Err(Stop::declined("a path may end beyond 64 bits"));
        }
        let lattice = Lattice::new(&rules.fixed_moves)?;
        let obstacles = Obstacles::new(plan, &rules, budget)?;
        let binding = obstacles
            .walls
            .iter()
            .filter(|wall| wall.is_in_the_way(&rules.fixed_moves, &starts, &ends, potential.moves));
        let barriers = Barriers::new(binding, &lattice, budget)?;

        // The starts and the ends are listed cell by cell, unless they can be taken as a whole.
        let listed = |test, hull| Endpoints::Cells(Candidates::of_test(test, hull, budget));
        let (listed_starts, listed_ends) = (listed(&plan.start, &starts), listed(&plan.end, &ends));
        let mut problem =
            Self { plan, rules, obstacles, lattice, barriers, potential, starts: listed_starts, ends: listed_ends };
        if let Some(moves) = problem.potential.end_after.filter(|_| problem.can_end_anywhere(&starts)) {
            problem.ends = Endpoints::Anywhere(moves);
        } else if problem.can_sum(&plan.end, &ends) && problem.ends_are_alike() {
            problem.ends = Endpoints::Box(ends);
        }
        if problem.can_sum(&plan.start, &starts) && problem.starts_are_alike(&starts) {
            problem.starts = Endpoints::Box(starts);
        }
        Ok(problem)
    }

    fn ends_are_alike(&self) -> bool {
        self.plan.goal.exprs().chain([&self.plan.require]).all(|expr| !expr.reads.contains(Reads::HERE))
    }

    /// Whether every start sends the same. A blocked cell among them needs no care, as all that reaches it is taken
    /// back.
    fn starts_are_alike(&self, starts: &Region) -> bool {
        (self.plan.registers.is_empty() && self.plan.choices.is_empty())
            && self.plan.keep.is_true()
            && self.plan.start_weight.as_integer() == Some(1)
            && self.rules.marked.iter().all(|rule| rule.guards.is_empty() && rule.weight.as_constant().is_some())
            && self.obstacles.boxes.iter().all(|part| part.intersection(starts).is_empty())
    }

    fn can_end_anywhere(&self, starts: &Region) -> bool {
        let out_of_reach = |wall: &Wall| {
            let fall =
                self.rules.fixed_moves.iter().map(|fixed| level_of(&wall.factors, &fixed.offset)).fold(0, i128::min);
            let level = wall.least_level(starts);
            level.saturating_add(fall.saturating_mul(self.potential.moves.into())) >= 0
        };
        self.ends_are_alike()
            && self.obstacles.walls.iter().all(out_of_reach)
            && Wall::around(&self.plan.ends).all(|wall| self.holds_at_every_end(&wall, starts))
    }

    /// Whether the wall allows wherever a free walk is when it may end.
    fn holds_at_every_end(&self, wall: &Wall, starts: &Region) -> bool {
        let least =
            self.rules.fixed_moves.iter().map(|fixed| level_of(&wall.factors, &fixed.offset)).min().unwrap_or(0);
        let holds = |moves| wall.least_level(starts).saturating_add(least.saturating_mul(moves)) >= 0;
        self.potential.end_after.is_some_and(|moves| moves.wide().into_iter().all(holds))
    }

    /// Whether the test holds on the whole of a box, over which the walks telescope.
    fn can_sum(&self, test: &Expr, hull: &Region) -> bool {
        let is_unit = |fixed: &FixedMove| matches!(fixed.offset[..], [0, 1 | -1] | [1 | -1, 0]);
        let fills = || match sparse_lookup(test) {
            Some((set, 0)) => set.boxes.iter().any(|part| part.intersection(hull) == *hull),
            _ => Ranges::on(hull).certain(test) == Some(1),
        };
        hull.cells() >= LEAST_SUMMED_BOX
            && self.plan.length.is_none()
            && (self.lattice.fixed_moves.len() == 2 && self.lattice.fixed_moves.iter().all(is_unit))
            && self.lattice.is_unweighted()
            && self.obstacles.walls.iter().all(|wall| wall.least_level(hull) >= 0)
            && self.barriers.is_none()
            && fills()
    }

    /// The largest factorial that is needed; a sum over two boxes reaches a little beyond them.
    pub fn top(&self) -> u64 {
        self.potential.moves + 4
    }

    /// Whether no walk can leave a box and come back to it.
    pub fn is_monotone(&self) -> bool {
        let one_way = |axis: usize| {
            let parts = || self.rules.fixed_moves.iter().map(|fixed| fixed.offset[axis]);
            parts().all(|part| part >= 0) || parts().all(|part| part <= 0)
        };
        (0..self.plan.axes()).all(one_way)
    }
}
