//! Finds the long runs of alike columns in a strip, so that all but a few of each can be left out.

use super::additive::Additive;
use super::network::Repeat;
use crate::diagnostic::Fallible;
use crate::expr::{Expr, Folder, Interval, Op, Ranges, Reads, Region};
use crate::host::Budget;
use crate::plan::History;

/// Shorter runs are simply swept.
const LEAST_RUN: i64 = 96;
/// A run keeps this many times the longest move on either side of its gap.
const MARGIN: i64 = 4;
const LONGEST_MOVE: i64 = 8;
/// After so many looks for a run, the rest of the strip is taken as it is.
const MOST_LOOKS: usize = 2_000;

#[derive(Default)]
pub(super) struct Stretches {
    axis: usize,
    /// The columns that are left out, rising. The column before each gap stands for them.
    gaps: Vec<Interval>,
}

impl Stretches {
    pub fn find(additive: &Additive, history: &History, budget: &Budget) -> Fallible<Self> {
        let walk = &additive.walk;
        let axis = (0..walk.axes()).max_by_key(|axis| walk.region.side(*axis)).unwrap_or(0);
        let mut stretches = Self { axis, gaps: Vec::new() };
        let (low, high) = (walk.region.low[axis], walk.region.high[axis]);
        let reach = walk.moves.iter().try_fold(1, |reach: i64, step| {
            let offset = step.offset[axis].as_integer().filter(|offset| !step.slide || *offset == 0)?;
            Some(reach.max(offset.checked_abs()?)).filter(|reach| *reach <= LONGEST_MOVE)
        });
        let narrow = walk.region.is_bounded() && walk.region.cells() / walk.region.side(axis).max(1) <= 64;
        let suits =
            narrow && !walk.grid.axes[axis].wrapping && high.checked_sub(low).is_some_and(|side| side > LEAST_RUN);
        let Some(reach) = reach.filter(|_| suits) else { return Ok(stretches) };

        let mut folder = Folder::new(budget);
        let mut alike = |first: i64, last: i64| {
            let mut run = walk.region.clone();
            (run.low[axis], run.high[axis]) = (first, last);
            columns_are_alike(additive, history, axis, &run, &mut folder)
        };
        let mut first = low;
        for _ in 0..MOST_LOOKS {
            budget.check_time()?;
            if high - first < LEAST_RUN {
                break;
            }
            if !alike(first, first + LEAST_RUN) {
                first += LEAST_RUN / 8;
                continue;
            }
            let (mut last, mut limit) = (first + LEAST_RUN, high);
            while last < limit {
                let middle = limit - (limit - last) / 2;
                if alike(first, middle) { last = middle } else { limit = middle - 1 }
            }
            stretches.gaps.push(Interval::new(first + MARGIN * reach + 1, last - MARGIN * reach));
            first = last;
        }
        Ok(stretches)
    }

    pub fn any(&self) -> bool {
        !self.gaps.is_empty()
    }

    pub fn axis(&self) -> Option<usize> {
        self.any().then_some(self.axis)
    }

    /// What lies between the gaps.
    pub fn kept_parts(&self, region: &Region) -> Vec<Region> {
        let mut parts = vec![region.clone(); self.gaps.len() + 1];
        for (index, gap) in self.gaps.iter().enumerate() {
            (parts[index].high[self.axis], parts[index + 1].low[self.axis]) = (gap.low - 1, gap.high + 1);
        }
        parts
    }

    /// Carries a move that enters or passes a gap as far beyond it as it would have gone in.
    pub fn skip(&self, from: &[i64], to: &mut [i64]) {
        let (from, to) = (from[self.axis], &mut to[self.axis]);
        let next = self.gaps.partition_point(|gap| gap.low < from);
        if let Some(gap) = self.gaps.get(next).filter(|gap| *to >= gap.low) {
            *to += gap.size() as i64;
        } else if let Some(gap) = self.gaps[..next].last().filter(|gap| *to <= gap.high) {
            *to -= gap.size() as i64;
        }
    }

    /// How many cells this one stands for.
    pub fn copies(&self, cell: &[i64]) -> u64 {
        let gap = self.gaps.binary_search_by_key(&cell[self.axis], |gap| gap.low - 1);
        1 + gap.map_or(0, |gap| self.gaps[gap].size() as u64)
    }

    /// For cells in rising order along the axis.
    pub fn repeats<'a>(&self, cells: impl Iterator<Item = &'a [i64]>) -> Vec<Repeat> {
        let columns: Vec<i64> = cells.map(|cell| cell[self.axis]).collect();
        let before = |column: i64| columns.partition_point(|other| *other < column);
        self.gaps
            .iter()
            .map(|gap| Repeat { sites: before(gap.low - 1)..before(gap.low), times: gap.size() as u64 })
            .collect()
    }
}

/// Whether no rule can tell the columns of `run` apart, for moves that stay in it.
fn columns_are_alike(additive: &Additive, history: &History, axis: usize, run: &Region, folder: &mut Folder) -> bool {
    let walk = &additive.walk;
    let barred = walk
        .barred
        .as_ref()
        .is_some_and(|edges| edges.points().any(|edge| edge.chunks(walk.axes()).any(|cell| run.contains(cell))));
    let bounded_alike = |bounds: &Region| {
        let shared = Interval::new(bounds.low[axis].max(run.low[axis]), bounds.high[axis].min(run.high[axis]));
        shared.is_empty() || shared.size() == run.side(axis)
    };
    let ends_matter = additive.observed().contains(Reads::HERE) && !walk.ends.intersection(run).is_empty();
    if barred || ends_matter || !bounded_alike(&walk.starts) || !bounded_alike(&walk.ends) {
        return false;
    }
    let ranges = Ranges::on(run);
    let mut absent = |expr: &Expr| match &expr.op {
        Op::Member(set) if expr.args.iter().all(|arg| arg.args.is_empty()) => {
            let (low, high) = expr.args.iter().map(|arg| ranges.of(arg)).map(|range| (range.low, range.high)).unzip();
            set.hull_within(&Region { low, high }).is_empty().then(|| Expr::truth(false))
        }
        _ => None,
    };
    let of_moves = walk.moves.iter().flat_map(|step| {
        let lists = step.loops.iter().map(|(_, list)| list);
        lists.chain([&step.early_guard, &step.late_guard, &step.weight]).chain(&step.offset).chain(&step.costs)
    });
    let of_cells = [&walk.start, &walk.start_weight, &walk.blocked, &walk.keep, &walk.end, &history.mandatory];
    of_cells.into_iter().chain(of_moves).all(|expr| {
        let simple = folder.simplify(&expr.replace(Reads::HERE | Reads::NEXT, &mut absent), &ranges);
        !simple.uses(&Op::Here(axis)) && !simple.uses(&Op::Next(axis))
    })
}
