//! A linear function of the point that every move raises, which bounds the number of moves.

use std::ops::RangeInclusive;

use super::lattice::{FixedMove, too_far};
use super::walls::{Wall, lowest};
use crate::engine::common::job::Stop;
use crate::expr::{Interval, Ranges, Region};
use crate::plan::{Order, Plan, level_of};

pub(super) struct Potential {
    pub factors: Vec<i64>,
    /// The least that a move adds.
    pub gain: i128,
    /// Its values from the starts to the ends.
    pub span: RangeInclusive<i128>,
    /// No walk within that span has more moves.
    pub moves: u64,
    /// The numbers of moves after which a path ends, where every move gains the same and the test for an end asks
    /// nothing else.
    pub end_after: Option<Interval>,
}

impl Potential {
    pub fn new(plan: &Plan, fixed_moves: &[FixedMove], starts: &Region, ends: &Region) -> Result<Self, Stop> {
        let axes = plan.axes();
        let potential = match (plan.length, &plan.order) {
            (Some(length), _) => {
                let anywhere = Ranges::on(ends).certain(&plan.end) == Some(1);
                Some(Self {
                    factors: (0..=axes).map(|axis| i64::from(axis == axes)).collect(),
                    gain: 1,
                    span: 0..=length.most.into(),
                    moves: length.most.max(0) as u64,
                    end_after: anywhere.then(|| Interval::new(length.least.max(0), length.most)),
                })
            }
            (None, Order::Rising(factors)) => Self::by_the_ends(plan, fixed_moves, starts).or_else(|| {
                let trend = |axis: usize| fixed_moves.iter().map(|fixed| fixed.offset[axis].signum()).sum::<i64>();
                let candidates = [factors.clone(), (0..axes).map(|axis| trend(axis).signum()).collect()];
                let along = |factors| Self::along(factors, fixed_moves, starts, ends);
                candidates.into_iter().filter_map(along).min_by_key(|potential| potential.moves)
            }),
            _ => return Err(Stop::declined("the moves can loop")),
        };
        potential.filter(|potential| potential.moves < 1 << 61).ok_or_else(too_far)
    }

    /// The potential with these factors, if every move raises it.
    fn along(factors: Vec<i64>, fixed_moves: &[FixedMove], starts: &Region, ends: &Region) -> Option<Self> {
        let gain = fixed_moves.iter().map(|fixed| level_of(&factors, &fixed.offset)).min().filter(|&gain| gain > 0)?;
        let span = lowest(&factors, starts)..=-lowest(&negated(&factors), ends);
        let moves = u64::try_from((span.end() - span.start()).max(0) / gain).ok()?;
        Some(Self { factors, gain, span, moves, end_after: None })
    }

    /// The potential for ends that lie between walls which count the moves. A `length` becomes such walls where the
    /// cell tells the moves made.
    fn by_the_ends(plan: &Plan, fixed_moves: &[FixedMove], starts: &Region) -> Option<Self> {
        let walls = plan.end.conjuncts().iter().map(|part| Wall::of_test(part, plan.axes()));
        let (mut moves, mut clock) = ([0, i128::MAX], None);
        for wall in walls.collect::<Option<Vec<_>>>()?.into_iter().flatten() {
            let (change, level) = (level_of(&wall.factors, &fixed_moves[0].offset), wall.least_level(starts));
            let is_even = fixed_moves.iter().all(|fixed| level_of(&wall.factors, &fixed.offset) == change);
            let is_level = lowest(&wall.factors, starts) == -lowest(&negated(&wall.factors), starts);
            (is_even && is_level && change != 0).then_some(())?;
            if change > 0 {
                moves[0] = moves[0].max(-level.div_euclid(change));
            } else {
                (moves[1], clock) = (moves[1].min(level.div_euclid(-change)), Some((negated(&wall.factors), -change)));
            }
        }

        let ((factors, gain), most) = (clock?, u64::try_from(moves[1]).ok()?);
        let first = lowest(&factors, starts);
        let (span, end_after) = (first..=first + gain * moves[1], Some(Interval::clamped(moves[0], moves[1])));
        (!plan.ranges().can_fail(&plan.end)).then_some(Self { factors, gain, span, moves: most, end_after })
    }
}

fn negated(factors: &[i64]) -> Vec<i64> {
    factors.iter().map(|factor| -factor).collect()
}
