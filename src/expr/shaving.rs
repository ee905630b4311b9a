//! Closes the open sides of a box by bisection, where a test bounds an axis only through a product, quotient or root.

use super::{Expr, Interval, Ranges, Reads, Region};

/// The bisection stays so far from the ends of 64 bits that a side can still be added to.
const FAR: i64 = 1 << 61;
/// A larger test is not worth the rounds of a bisection.
const MOST_NODES: u32 = 200;
/// So many axes are split by their sign.
const MOST_SPLITS: usize = 3;

impl Ranges {
    /// As [`Self::cells_passing`], but it tries harder on each side that stays open.
    pub fn cells_passing_closely(&self, test: &Expr) -> Region {
        let mut region = self.cells_passing(test);
        if region.is_empty() || !test.reads.contains(Reads::HERE) || test.size > MOST_NODES {
            return region;
        }

        for axis in 0..region.low.len() {
            let side = Interval::new(region.low[axis], region.high[axis]);
            let fails_in = |part: Interval| {
                let mut ranges = self.clone().at(&region);
                ranges.here[axis] = part;
                !ranges.may_pass(test, 0..region.low.len().min(MOST_SPLITS))
            };
            let inner = side.intersection(Interval::new(-FAR, FAR));
            let high = (side.high == i64::MAX && !inner.is_empty())
                .then(|| last_short_of(inner.low, FAR, |from| fails_in(Interval::new(from, i64::MAX))));
            let low = (side.low == i64::MIN && !inner.is_empty())
                .then(|| last_short_of(inner.high, -FAR, |to| fails_in(Interval::new(i64::MIN, to))));
            region.low[axis] = low.flatten().unwrap_or(side.low);
            region.high[axis] = high.flatten().unwrap_or(side.high);
            if region.is_empty() {
                break;
            }
        }
        region
    }

    /// Whether the test may hold. Each of the `axes` is taken by its signs, since only then does a product rise with it.
    fn may_pass(&self, test: &Expr, mut axes: std::ops::Range<usize>) -> bool {
        let Some(ranges) = self.assuming(test) else { return false };
        let Some(axis) = axes.next() else { return true };
        let signs = [Interval::new(1, i64::MAX), Interval::point(0), Interval::new(i64::MIN, -1)];
        signs.into_iter().map(|sign| sign.intersection(ranges.here[axis])).filter(|part| !part.is_empty()).any(|part| {
            let mut ranges = ranges.clone();
            ranges.here[axis] = part;
            ranges.may_pass(test, axes.clone())
        })
    }
}

/// A value from `near` on, such that `is_beyond` holds of the next one towards `far`. It must hold of `far`.
fn last_short_of(mut near: i64, mut far: i64, is_beyond: impl Fn(i64) -> bool) -> Option<i64> {
    (near != far && is_beyond(far)).then_some(())?;
    while near.abs_diff(far) > 1 {
        let middle = near.midpoint(far);
        *(if is_beyond(middle) { &mut far } else { &mut near }) = middle;
    }
    Some(near)
}
