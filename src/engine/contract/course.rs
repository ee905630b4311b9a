//! A plan seen as free walks with a few exceptions. Nothing is listed yet, so this is quick.

use super::barriers::Barriers;
use super::lattice::{Lattice, Stride};
use super::listing::Listing;
use super::obstacles::Obstacles;
use super::progress::Progress;
use super::rules::Rules;
use super::walls::Wall;
use crate::engine::common::job::Stop;
use crate::expr::{Expr, Interval, Ranges, Reads, Region};
use crate::host::Budget;
use crate::plan::{Plan, level_of};

/// A box of starts or ends with fewer cells is taken cell by cell.
const LEAST_SUMMED_BOX: u128 = 8;

pub(super) struct Course<'a> {
    pub plan: &'a Plan,
    pub rules: Rules,
    pub obstacles: Obstacles,
    pub lattice: Lattice,
    pub barriers: Barriers,
    pub progress: Progress,
    pub starts: Terminal,
    pub ends: Terminal,
}

pub(super) enum Terminal {
    Cells(Listing),
    /// Every cell of a box, all alike.
    Box(Region),
    /// Wherever a walk is after so many moves.
    Anywhere(Interval),
}

impl<'a> Course<'a> {
    pub fn new(plan: &'a Plan, budget: &Budget) -> Result<Self, Stop> {
        let refusal = match () {
            () if plan.history.is_some() => "the path may not repeat itself",
            () if plan.holds_sets() => "the state holds a set",
            () if plan.costs() > 0 => "the objective adds up along the path",
            () if plan.grid.wraps() => "an axis wraps",
            () if plan.moves.is_empty() => "there is no move",
            () => "",
        };
        if !refusal.is_empty() {
            return Err(Stop::declined(refusal));
        }
        let rules = Rules::new(plan, budget)?;
        let (starts, ends) = (plan.starts.intersection(&plan.region), plan.ends.intersection(&plan.region));
        if plan.is_hopeless() {
            return Err(Stop::declined("no start leads to an end"));
        }
        let progress = Progress::new(plan, &rules.strides, &starts, &ends)?;
        let lattice = Lattice::new(&rules.strides)?;
        let obstacles = Obstacles::new(plan, &rules, budget)?;
        let binding =
            obstacles.walls.iter().filter(|wall| wall.is_in_the_way(&rules.strides, &starts, &ends, progress.moves));
        let barriers = Barriers::new(binding, &lattice)?;
        let listed = |test, hull| Terminal::Cells(Listing::of_test(test, hull, budget));
        let (listed_starts, listed_ends) = (listed(&plan.start, &starts), listed(&plan.end, &ends));
        let mut course =
            Self { plan, rules, obstacles, lattice, barriers, progress, starts: listed_starts, ends: listed_ends };
        if let Some(moves) = course.progress.deadline.filter(|_| course.can_end_anywhere(&starts)) {
            course.ends = Terminal::Anywhere(moves);
        } else if course.can_sum(&plan.end, &ends) && course.ends_are_alike() {
            course.ends = Terminal::Box(ends);
        }
        if course.can_sum(&plan.start, &starts) && course.starts_are_alike(&starts) {
            course.starts = Terminal::Box(starts);
        }
        Ok(course)
    }

    fn ends_are_alike(&self) -> bool {
        self.plan.goal.exprs().chain([&self.plan.require]).all(|expr| !expr.reads.contains(Reads::HERE))
    }

    /// A blocked cell among them needs no care, as all that reaches it is taken back.
    fn starts_are_alike(&self, starts: &Region) -> bool {
        self.plan.registers.is_empty()
            && self.plan.keep.is_true()
            && self.plan.start_weight.as_integer() == Some(1)
            && self.rules.marked.iter().all(|rule| rule.guards.is_empty() && rule.weight.as_constant().is_some())
            && self.obstacles.boxes.iter().all(|part| part.intersection(starts).is_empty())
    }

    fn can_end_anywhere(&self, starts: &Region) -> bool {
        let out_of_reach = |wall: &Wall| {
            let fall =
                self.rules.strides.iter().map(|stride| level_of(&wall.factors, &stride.offset)).fold(0, i128::min);
            let level = wall.least_level(starts);
            level.saturating_add(fall.saturating_mul(self.progress.moves.into())) >= 0
        };
        self.ends_are_alike()
            && self.obstacles.walls.iter().all(out_of_reach)
            && Wall::around(&self.plan.ends).all(|wall| self.holds_at_deadline(&wall, starts))
    }

    /// Whether the wall allows wherever a free walk is when it may end.
    fn holds_at_deadline(&self, wall: &Wall, starts: &Region) -> bool {
        let least = self.rules.strides.iter().map(|stride| level_of(&wall.factors, &stride.offset)).min().unwrap_or(0);
        let holds = |moves| wall.least_level(starts).saturating_add(least.saturating_mul(moves)) >= 0;
        self.progress.deadline.is_some_and(|moves| moves.wide().into_iter().all(holds))
    }

    /// Whether the test holds on the whole of a box, over which the walks telescope.
    fn can_sum(&self, test: &Expr, hull: &Region) -> bool {
        let is_unit = |stride: &Stride| matches!(stride.offset[..], [0, 1 | -1] | [1 | -1, 0]);
        let fills = || match super::listing::table(test) {
            Some((set, 0)) => set.boxes.iter().any(|part| part.intersection(hull) == *hull),
            _ => Ranges::on(hull).certain(test) == Some(1),
        };
        hull.cells() >= LEAST_SUMMED_BOX
            && self.plan.length.is_none()
            && (self.lattice.strides.len() == 2 && self.lattice.strides.iter().all(is_unit))
            && self.lattice.is_unweighted()
            && self.obstacles.walls.iter().all(|wall| wall.least_level(hull) >= 0)
            && self.barriers.is_none()
            && fills()
    }

    /// The largest factorial that is needed; a sum over two boxes reaches a little beyond them.
    pub fn top(&self) -> u64 {
        self.progress.moves + 4
    }

    /// Whether no walk can leave a box and come back to it.
    pub fn is_monotone(&self) -> bool {
        let one_way = |axis: usize| {
            let parts = || self.rules.strides.iter().map(|stride| stride.offset[axis]);
            parts().all(|part| part >= 0) || parts().all(|part| part <= 0)
        };
        (0..self.plan.axes()).all(one_way)
    }
}
