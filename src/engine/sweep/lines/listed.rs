//! Looks up a whole line in a set of cells or a sparse layer, at the cost of one lookup and the cells that it meets.

use std::ops::Range;

use super::word::Word;
use crate::engine::common::costs::step;
use crate::engine::common::job::Stop;
use crate::engine::sweep::BEYOND_LANES;
use crate::expr::{CellSet, MAX_AXES, Op, Region, Storage};
use crate::host::{Budget, Reservation, sort_keys};

/// The listed points, sorted by the line that they are on and by their position along it.
pub(super) struct Listed {
    op: Op,
    /// For each coordinate, the column of its value in lane 0, and its change from lane to lane.
    line: Vec<(usize, i64)>,
    /// A coordinate that changes by 1 or -1, and so tells the position.
    pivot: usize,
    /// A box around the point of position 0 of each line that has any. A line's number is its place in that.
    lines: Region,
    /// Where the entries begin of the lines whose numbers leave each remainder. Neighbours so stay close in memory.
    firsts: Vec<u32>,
    entries: Vec<Entry>,
    boxes: Vec<Region>,
    absent: i64,
}

struct Entry {
    line: u64,
    position: i64,
    value: i64,
}

impl Listed {
    /// `None` if no coordinate tells the position. It is empty until it is [filled](Self::fill).
    pub fn new(op: &Op, line: Vec<(usize, i64)>) -> Option<Self> {
        let pivot = line.iter().position(|(_, slope)| slope.unsigned_abs() == 1)?;
        let (set, _, absent) = contents(op)?;
        let boxes = if matches!(op, Op::Member(_)) { set.boxes.clone() } else { Vec::new() };
        let lines = Region { low: vec![i64::MAX; line.len()], high: vec![i64::MIN; line.len()] };
        Some(Self { op: op.clone(), line, pivot, lines, firsts: Vec::new(), entries: Vec::new(), boxes, absent })
    }

    /// Sorts the points in. That takes too long to be done just for a price.
    pub fn fill(&mut self, memory: &mut Reservation, budget: &Budget) -> Result<(), Stop> {
        let op = self.op.clone();
        let Some((set, values, _)) = contents(&op) else { return Ok(()) };
        let (is_member, count) = (matches!(op, Op::Member(_)), set.points().len());
        let (width, pivot, buckets) = (self.line.len(), self.pivot, (2 * count).next_power_of_two());
        memory.grow(40 * count as u64 + 4 * buckets as u64)?;
        budget.spend(step::ENTRY * count as u64)?;

        for point in set.points() {
            for (axis, at) in self.locate(point).1.into_iter().enumerate().take(width) {
                (self.lines.low[axis], self.lines.high[axis]) =
                    (self.lines.low[axis].min(at), self.lines.high[axis].max(at));
            }
        }
        if count > 0
            && (self.lines.cells() > 1 << 63 || set.points().any(|point| point[pivot].unsigned_abs() > 1 << 62))
        {
            return Err(Stop::declined(BEYOND_LANES));
        }

        // The points of a bucket are sorted by their positions.
        let entry = |place: usize| {
            let (position, key) = self.locate(set.point(place));
            let value = if is_member { 1 } else { values.get(place).copied().unwrap_or(place as i64 + 1) };
            Entry { line: self.number(&key).unwrap_or(0), position, value }
        };
        let key = |place: usize| {
            let Entry { line, position, .. } = entry(place);
            u128::from(line & (buckets as u64 - 1)) << 96
                | u128::from((position ^ i64::MIN) as u64) << 32
                | place as u128
        };
        let mut keys: Vec<_> = (0..count).map(key).collect();
        sort_keys(&mut keys, budget)?;
        let (entries, mut firsts) = (keys.iter().map(|key| entry(*key as u32 as usize)).collect(), Vec::new());
        keys.iter().enumerate().for_each(|(place, key)| firsts.resize((key >> 96) as usize + 1, place as u32));
        firsts.resize(buckets + 1, count as u32);
        (self.entries, self.firsts) = (entries, firsts);
        Ok(())
    }

    /// The number of the line with this point of position 0, unless it plainly has no listed point.
    #[inline]
    fn number(&self, key: &[i64]) -> Option<u64> {
        let mut number = 0;
        for ((&low, &high), at) in self.lines.low.iter().zip(&self.lines.high).zip(key) {
            (low..=high).contains(at).then_some(())?;
            number = number * (high.abs_diff(low) + 1) + at.abs_diff(low);
        }
        Some(number)
    }

    /// A point's position, and its line. Wrapping keeps different points apart.
    #[inline]
    fn locate(&self, point: &[i64]) -> (i64, [i64; 2 * MAX_AXES]) {
        let (position, mut key) = (point[self.pivot].wrapping_mul(self.line[self.pivot].1), [0; 2 * MAX_AXES]);
        for ((key, at), (_, slope)) in key.iter_mut().zip(point).zip(&self.line) {
            *key = at.wrapping_sub(position.wrapping_mul(*slope));
        }
        (position, key)
    }

    /// Fills these lanes of `out`, for the line that has these columns.
    #[inline(always)]
    pub fn load<T: Word>(&self, column: impl Fn(usize) -> i64, lanes: Range<usize>, out: &mut [T]) {
        out[lanes.clone()].fill(T::of(self.absent));
        let mut first = [0; 2 * MAX_AXES];
        first.iter_mut().zip(&self.line).for_each(|(at, (place, _))| *at = column(*place));
        let first = &first[..self.line.len()];

        let (origin, key) = self.locate(first);
        if let Some(line) = self.number(&key) {
            let (bucket, lane) =
                (line as usize & (self.firsts.len() - 2), |entry: &Entry| entry.position.saturating_sub(origin));
            let entries = &self.entries[self.firsts[bucket] as usize..self.firsts[bucket + 1] as usize];
            let entries = &entries[entries.partition_point(|entry| lane(entry) < lanes.start as i64)..];
            for entry in
                entries.iter().take_while(|entry| lane(entry) < lanes.end as i64).filter(|entry| entry.line == line)
            {
                out[lane(entry) as usize] = T::of(entry.value);
            }
        }
        for part in &self.boxes {
            if let Some(inside) = self.lanes_in(part, first, &lanes) {
                out[inside].fill(T::of(1));
            }
        }
    }

    /// Those of the lanes that are in a box, if any are.
    fn lanes_in(&self, part: &Region, first: &[i64], lanes: &Range<usize>) -> Option<Range<usize>> {
        let (mut from, mut to) = (lanes.start as i128, lanes.end as i128);
        for (axis, &(_, slope)) in self.line.iter().enumerate() {
            let [low, high] = [&part.low, &part.high].map(|corner| i128::from(corner[axis]) - i128::from(first[axis]));
            let (low, high) = if slope < 0 { (-high, -low) } else { (low, high) };
            (from, to) = match i128::from(slope).abs() {
                0 => (low <= 0 && high >= 0).then_some((from, to))?,
                1 => (from.max(low), to.min(high + 1)),
                by => (from.max((low + by - 1).div_euclid(by)), to.min(high.div_euclid(by) + 1)),
            };
        }
        (from < to).then_some(from as usize..to as usize)
    }
}

/// The points that an operation looks up, their values if they have any, and the value of every other cell.
fn contents(op: &Op) -> Option<(&CellSet, &[i64], i64)> {
    match op {
        Op::Member(set) | Op::Rank(set) => Some((set, &[], 0)),
        Op::Layer(layer) if let Storage::Sparse { cells, values, default } = &layer.storage => {
            Some((cells, values, *default))
        }
        _ => None,
    }
}
