//! A plan seen as a long row of columns: the values of one axis, or the moves made.

use crate::engine::common::job::Stop;
use crate::expr::Interval;
use crate::host::Budget;
use crate::plan::{Direction, Landmarks, Plan, extent};

/// The most columns that a move may cross.
const LONGEST_REACH: i64 = 1 << 13;
/// Starts or ends on no more columns than this are not searched for regularity.
const FEW_COLUMNS: u128 = 4;
/// No start or open end lies further from 0, which leaves room in 64 bits for a move and a period beyond it.
const FURTHEST: u64 = (1 << 63) - (1 << 16);

pub(super) struct Strip {
    pub direction: Direction,
    /// The most columns that a move goes on.
    pub reach: i64,
    /// The columns on which paths may start.
    pub starts: Interval,
    /// The columns on which paths may end.
    pub ends: Interval,
    pub landmarks: Landmarks,
}

impl Strip {
    pub fn new(plan: &Plan, budget: &Budget) -> Result<Self, Stop> {
        let ranges = plan.ranges();
        let (direction, reach, [whole, starts, ends]) = match plan.length {
            Some(length) => {
                let ends = Interval::new(length.least.max(0), length.most);
                (Direction::Steps, 1, [Interval::new(0, length.most), Interval::point(0), ends])
            }
            None => {
                let (axis, sign, reach) = longest_axis(plan)?;
                let sides = [&plan.region, &plan.starts, &plan.ends].map(|part| extent(part, axis));
                (Direction::Axis { axis, sign }, reach, sides.map(|part| part.intersection(sides[0])))
            }
        };
        let span = starts.hull(ends);
        // The last column needs no room beyond it, but it may be the largest integer only if the spec says so.
        let is_closed = plan.length.map_or(plan.has_borders() && span.low > i64::MIN, |length| !length.open);
        let up_to_starts = Interval::new(direction.columns(span).low, direction.columns(starts).high);
        let furthest = if is_closed { up_to_starts } else { span }.magnitude();
        if furthest > FURTHEST || span.size() > 1 << 63 || starts.is_empty() || ends.is_empty() {
            return Err(Stop::declined("the walk has no known first and last column"));
        }

        let mut landmarks = Landmarks::new(direction, budget);
        landmarks.add_stretch(whole);
        plan.walking_exprs().try_for_each(|rule| landmarks.add_rule(rule, &ranges))?;
        for (stretch, rules) in
            [(starts, plan.starting_exprs().collect::<Vec<_>>()), (ends, plan.ending_exprs().collect())]
        {
            landmarks.add_stretch(stretch);
            if stretch.size() <= FEW_COLUMNS || rules.iter().any(|rule| landmarks.add_rule(rule, &ranges).is_err()) {
                landmarks.add_irregular(stretch)?;
            }
        }
        // Starts stop coming after the last of their columns, so that one is unlike the rest.
        [starts.low, starts.high].into_iter().for_each(|column| landmarks.add_stretch(Interval::point(column)));
        Ok(Self { direction, reach, starts: direction.columns(starts), ends: direction.columns(ends), landmarks })
    }

    pub fn columns(&self) -> u64 {
        Interval::new(self.starts.low, self.ends.high).size() as u64
    }
}

/// The longest axis on which no move goes back: which way the moves go, and how far at most.
fn longest_axis(plan: &Plan) -> Result<(usize, i64, i64), Stop> {
    let offsets = plan.offset_ranges();
    let one_way = |axis: usize| {
        let parts = offsets.iter().fold(Interval::point(0), |parts, offset| parts.hull(offset[axis]));
        let fits = !plan.grid.axes[axis].wrapping && parts.magnitude() <= LONGEST_REACH as u64;
        let sign = if parts.low == 0 { 1 } else { -1 };
        (fits && (parts.low == 0 || parts.high == 0)).then(|| (axis, sign, parts.magnitude() as i64))
    };
    let longest = (0..plan.axes()).filter_map(one_way).max_by_key(|&(axis, ..)| plan.region.side(axis));
    longest.ok_or_else(|| {
        Stop::declined("there is no `length`, and no axis along which all moves go one way in short steps")
    })
}
