//! Finds the long runs of alike columns in a strip, so that all but a few of each can be left out.

use super::additive::Additive;
use super::sites::Repeat;
use crate::diagnostic::Fallible;
use crate::engine::common::costs::frontier::SIMPLIFY_WORK;
use crate::expr::{Expr, Folder, Interval, Op, Ranges, Reads, Region};
use crate::host::Budget;
use crate::plan::{History, Move, Plan};

/// Shorter runs are simply swept.
const LEAST_RUN: i64 = 96;
/// A run keeps this many times the longest move on either side of its gap.
const MARGIN: i64 = 4;
/// A strip with a longer move along it has no gaps.
const LONGEST_MOVE: i64 = 8;
/// After so many looks for a run, the rest of the strip is taken as it is.
const MOST_LOOKS: usize = 2_000;
/// A strip has at most so many cells in a column.
const WIDEST_STRIP: u128 = 64;

/// Whether the region is narrow across its longest axis, however long that is.
pub(super) fn is_strip(plan: &Plan) -> bool {
    let region = &plan.region;
    let longest = (0..region.low.len()).map(|axis| region.side(axis)).max().unwrap_or(1);
    plan.has_borders() && region.cells() / longest.max(1) <= WIDEST_STRIP
}

/// The parts of a strip that are left out of its graph.
#[derive(Default)]
pub(super) struct Gaps {
    axis: usize,
    /// The columns that are left out, rising. The column before each gap stands for them.
    columns: Vec<Interval>,
}

impl Gaps {
    pub fn find(additive: &Additive, history: &History, budget: &Budget) -> Fallible<Self> {
        let walk = &additive.walk;
        let axis = (0..walk.axes()).max_by_key(|axis| walk.region.side(*axis)).unwrap_or(0);
        let mut gaps = Self { axis, columns: Vec::new() };
        let (low, high) = (walk.region.low[axis], walk.region.high[axis]);

        let reach = walk.moves.iter().try_fold(1, |reach: i64, step| {
            let offset = step.offset[axis].as_integer().filter(|offset| !step.slide || *offset == 0)?;
            Some(reach.max(offset.checked_abs()?)).filter(|reach| *reach <= LONGEST_MOVE)
        });
        let suits = is_strip(walk)
            && !walk.grid.axes[axis].wrapping
            && high.checked_sub(low).is_some_and(|side| side > LEAST_RUN);
        let Some(reach) = reach.filter(|_| suits) else { return Ok(gaps) };

        let mut folder = Folder::new(budget);
        let nodes: u64 = walk.rules().map(|rule| u64::from(rule.size)).sum();
        let mut alike = |first: i64, last: i64| {
            let mut run = walk.region.clone();
            (run.low[axis], run.high[axis]) = (first, last);
            budget.spend(SIMPLIFY_WORK * nodes).map(|()| columns_are_alike(additive, history, axis, &run, &mut folder))
        };

        let mut first = low;
        for _ in 0..MOST_LOOKS {
            if high - first < LEAST_RUN {
                break;
            }
            if !alike(first, first + LEAST_RUN)? {
                first += LEAST_RUN / 8;
                continue;
            }

            // A run starts here, and bisection finds where it ends.
            let (mut last, mut limit) = (first + LEAST_RUN, high);
            while last < limit {
                let middle = limit - (limit - last) / 2;
                if alike(first, middle)? { last = middle } else { limit = middle - 1 }
            }
            gaps.columns.push(Interval::new(first + MARGIN * reach + 1, last - MARGIN * reach));
            first = last;
        }
        Ok(gaps)
    }

    pub fn any(&self) -> bool {
        !self.columns.is_empty()
    }

    /// The axis along the strip, if it has gaps.
    pub fn axis(&self) -> Option<usize> {
        self.any().then_some(self.axis)
    }

    /// What lies between the gaps.
    pub fn kept_parts(&self, region: &Region) -> Vec<Region> {
        let mut parts = vec![region.clone(); self.columns.len() + 1];
        for (index, gap) in self.columns.iter().enumerate() {
            (parts[index].high[self.axis], parts[index + 1].low[self.axis]) = (gap.low - 1, gap.high + 1);
        }
        parts
    }

    /// Carries a move that enters or passes a gap as far beyond it as it would have gone in.
    pub fn skip(&self, from: &[i64], to: &mut [i64]) {
        let (from, to) = (from[self.axis], &mut to[self.axis]);
        let next = self.columns.partition_point(|gap| gap.low < from);
        if let Some(gap) = self.columns.get(next).filter(|gap| *to >= gap.low) {
            *to += gap.size() as i64;
        } else if let Some(gap) = self.columns[..next].last().filter(|gap| *to <= gap.high) {
            *to -= gap.size() as i64;
        }
    }

    /// How many cells this one stands for.
    pub fn copies(&self, cell: &[i64]) -> u64 {
        let gap = self.columns.binary_search_by_key(&cell[self.axis], |gap| gap.low - 1);
        1 + gap.map_or(0, |gap| self.columns[gap].size() as u64)
    }

    /// The column that stands for each gap, among cells that are in rising order along the axis.
    pub fn repeats<'a>(&self, cells: impl Iterator<Item = &'a [i64]>) -> Vec<Repeat> {
        let columns: Vec<i64> = cells.map(|cell| cell[self.axis]).collect();
        let before = |column: i64| columns.partition_point(|other| *other < column);
        self.columns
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

    // A listed set with no cell in the run is as good as absent.
    let ranges = Ranges::on(run);
    let mut absent = |expr: &Expr| match &expr.op {
        Op::Member(set) if expr.args.iter().all(|arg| arg.args.is_empty()) => {
            let (low, high) = expr.args.iter().map(|arg| ranges.of(arg)).map(|range| (range.low, range.high)).unzip();
            set.hull_within(&Region { low, high }).is_empty().then(|| Expr::truth(false))
        }
        _ => None,
    };

    let of_moves = walk.moves.iter().flat_map(Move::rules);
    let of_cells = [&walk.start, &walk.start_weight, &walk.blocked, &walk.keep, &walk.end, &history.mandatory];
    of_cells.into_iter().chain(of_moves).all(|expr| {
        let simple = folder.simplify(&expr.replace(Reads::HERE | Reads::NEXT, &mut absent), &ranges);
        !simple.uses(&Op::Here(axis)) && !simple.uses(&Op::Next(axis))
    })
}
