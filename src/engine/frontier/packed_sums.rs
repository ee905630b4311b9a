//! Packs the sums that a sweep carries for each partial path, and reads the last state back from them.

use dashu_ratio::RBig;

use super::additive::{Additive, Ceiling, Wrapper};
use super::fields::Fields;
use super::move_graph::MoveGraph;
use super::pass::WholePaths;
use super::sites::Effect;
use crate::diagnostic::Fallible;
use crate::engine::common::costs::frontier::COLUMN_WORK;
use crate::engine::common::job::Stop;
use crate::expr::{Cell, Reads, Value};
use crate::host::Budget;
use crate::host::Meter;
use crate::number::gcd;
use crate::number::long::fraction;

/// No more different weights than this have their uses counted.
const MOST_COUNTED_WEIGHTS: usize = 32;

/// How the sums and the costs of a partial path are packed into one integer each.
///
/// An entry is what one start or move brings, as a row of integers: the number of a weight, the costs, and then the
/// sums. The sums are the registers, the number of moves, the number of the last cell, and the power of each counted
/// weight.
pub(super) struct PackedSums {
    costs: usize,
    wrappers: Vec<Wrapper>,
    /// The number of moves to report, where the sums do not count them.
    known_steps: Option<i64>,
    /// The cells on which a path can end. There is just one if it does not matter which.
    last_cells: Vec<Cell>,
    /// The weights from number 2 on, if their uses are counted. That is how fractions, which have no residues, stay
    /// exact.
    counted: Vec<Value>,
    sum_fields: Fields,
    cost_fields: Fields,
    ceilings: Vec<Ceiling>,
    /// About how many different sums a cut is reached with, halfway.
    pub spread: f64,
}

impl PackedSums {
    /// Finds room for the sums of paths of at most `moves` moves.
    pub fn new(
        additive: &Additive,
        listed: &MoveGraph,
        known_steps: Option<i64>,
        moves: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let plan = &additive.ending;
        let ends = listed.roles.iter().zip(listed.cells.points()).filter(|(roles, _)| roles.end);
        let wanted = if additive.observed().contains(Reads::HERE) { usize::MAX } else { 1 };
        let fractions = listed.weights.items.iter().any(|weight| !weight.to_fraction().denominator().is_one());
        let counts_weights = fractions && plan.counts_exactly();
        let too_large = || Stop::declined("the sums along a path take too many values");
        if counts_weights && listed.weights.len() > MOST_COUNTED_WEIGHTS {
            return Err(too_large());
        }

        let mut packing = Self {
            costs: plan.costs(),
            wrappers: additive.wrappers.clone(),
            known_steps,
            last_cells: ends.take(wanted).map(|(_, cell)| cell.to_vec()).collect(),
            counted: if counts_weights { listed.weights.items[2..].to_vec() } else { Vec::new() },
            sum_fields: Fields::default(),
            cost_fields: Fields::default(),
            ceilings: additive.ceilings.clone(),
            spread: 1.0,
        };
        let steps = packing.wrappers.len();
        packing.ceilings.extend(plan.length.map(|length| Ceiling { sum: steps, factor: 1, most: length.most }));

        let mut used = vec![[false; 2]; listed.labels.points().len()];
        listed.roles.iter().filter_map(|roles| roles.start).for_each(|label| used[label][0] = true);
        listed.arcs.iter().for_each(|arc| used[arc.label][1] = true);
        let entries = |moving: bool| -> Vec<_> {
            let labels = listed.labels.points().zip(&used).filter(|(_, used)| used[usize::from(moving)]);
            labels.map(|(label, _)| packing.entry(label, moving)).collect()
        };
        let (starts, arcs) = (entries(false), entries(true));
        if !packing.sums_are_in_any_order(&starts, &arcs) {
            return Err(Stop::declined("a rule bounds a sum that can both rise and fall"));
        }

        let mut largest = Vec::new();
        for column in 1..packing.width() {
            // Partial paths are pieces of several, but still have no more moves than one path could.
            largest.push(
                u128::from(greatest(&starts, column)) + (moves as u128 + 1) * u128::from(greatest(&arcs, column)),
            );
            if column > packing.costs {
                packing.spread *= packing.spread_of(column, listed, &starts, &arcs, moves);
                budget.spend(COLUMN_WORK * listed.arcs.len() as u64)?;
            }
        }
        largest[packing.costs + steps + 1] = packing.last_cells.len() as u128;
        packing.spread *= (packing.last_cells.len() as f64 / 2.0).max(1.0);

        packing.cost_fields = Fields::new(&largest[..packing.costs]).ok_or_else(too_large)?;
        packing.sum_fields = Fields::new(&largest[packing.costs..]).ok_or_else(too_large)?;
        packing.ceilings.retain(|ceiling| ceiling.sum != steps || known_steps.is_none());
        Ok(packing)
    }

    /// About how many values the sum in this column has halfway, given the entries of the starts and of the moves.
    fn spread_of(
        &self,
        column: usize,
        listed: &MoveGraph,
        starts: &[Vec<i64>],
        arcs: &[Vec<i64>],
        moves: usize,
    ) -> f64 {
        let adds: Vec<bool> = listed.labels.points().map(|label| self.adds_to(label, column)).collect();
        let adding = listed.arcs.iter().filter(|arc| adds[arc.label]).count();
        let unit = arcs.iter().fold(0, |unit, entry| gcd(unit, entry[column].unsigned_abs())).max(1);
        let range = (greatest(arcs, column) / unit) as f64 * adding.min(moves) as f64;

        let ceiling = self.ceilings.iter().find(|ceiling| ceiling.sum == column - 1 - self.costs);
        let range = ceiling.map_or(range, |ceiling| range.min(2.0 * ceiling.most.max(0) as f64 / unit as f64));
        let firsts = starts.iter().filter(|entry| entry[column] != starts[0][column]).count();
        1.0 + range / 5.0 + firsts as f64 / 2.0
    }

    /// Whether a bound that holds at the end held all along, and a wrapper can wait until the end.
    fn sums_are_in_any_order(&self, starts: &[Vec<i64>], arcs: &[Vec<i64>]) -> bool {
        let column = |sum: usize| 1 + self.costs + sum;
        let rises =
            |entries: &[Vec<i64>], sum, sign: i64| entries.iter().all(|entry| entry[column(sum)].signum() * sign >= 0);

        let bounded = |&Ceiling { sum, factor, most }: &Ceiling| {
            let sign = factor.signum();
            let sees_sum = match self.wrappers.get(sum) {
                Some(Wrapper::AtMost(cap)) => sign > 0 && cap.saturating_mul(factor) > most,
                wrapper => !matches!(wrapper, Some(Wrapper::Modulo(_))),
            };
            sees_sum && rises(arcs, sum, sign) && (sum < self.wrappers.len() || sign > 0)
        };

        let waits = |(sum, wrapper): (usize, &Wrapper)| {
            starts.iter().all(|entry| wrapper.apply(entry[column(sum)]) == entry[column(sum)])
                && (!matches!(wrapper, Wrapper::AtMost(_)) || rises(arcs, sum, 1))
        };
        self.ceilings.iter().all(bounded) && self.wrappers.iter().enumerate().all(waits)
    }

    /// The number of columns of an entry.
    pub fn width(&self) -> usize {
        1 + self.costs + self.wrappers.len() + 2 + self.counted.len()
    }

    /// Whether moves add to no sum or cost.
    pub fn is_blank(&self) -> bool {
        self.costs + self.wrappers.len() + self.counted.len() == 0 && self.known_steps.is_some()
    }

    pub fn has_one_outcome(&self) -> bool {
        self.is_blank() && self.last_cells.len() == 1
    }

    pub fn counts_weights(&self) -> bool {
        !self.counted.is_empty()
    }

    /// The entry for a label of the move graph, on a move or else on a start.
    pub fn entry(&self, label: &[i64], moving: bool) -> Vec<i64> {
        let mut entry = label.to_vec();
        entry.extend([i64::from(moving && self.known_steps.is_none()), 0]);
        entry.extend((2..).take(self.counted.len()).map(|weight| i64::from(weight == label[0])));
        if self.counts_weights() {
            entry[0] = 1;
        }
        entry
    }

    fn adds_to(&self, label: &[i64], column: usize) -> bool {
        label.get(column).map_or_else(|| self.entry(label, true)[column], |term| *term) != 0
    }

    pub fn effect(&self, entry: &[i64]) -> Effect {
        let (costs, sums) = entry[1..].split_at(self.costs);
        Effect { weight: entry[0] as u64, sums: self.sum_fields.pack(sums), costs: self.cost_fields.pack(costs) }
    }

    /// What it adds to the sums to finish on the end with this number.
    pub fn ending_on(&self, end: usize) -> i64 {
        let mut sums = vec![0; self.wrappers.len() + 2];
        sums[self.wrappers.len() + 1] = if self.last_cells.len() > 1 { end as i64 } else { 0 };
        self.sum_fields.pack(&sums)
    }

    /// Whether a partial path with these sums may yet keep its bounds. `started` says that its start is in them.
    #[inline]
    pub fn allows(&self, sums: i64, started: bool) -> bool {
        self.ceilings.iter().all(|&Ceiling { sum, factor, most }| {
            (!started && sum < self.wrappers.len()) || self.sum_fields.get(sums, sum).saturating_mul(factor) <= most
        })
    }

    /// The last state of the paths, their costs, and what their amount is still to be multiplied by.
    pub fn read(&self, outcome: &WholePaths, meter: &mut Meter) -> Fallible<(Vec<i64>, Vec<i64>, RBig)> {
        let sums = self.sum_fields.unpack(outcome.sums);
        let (registers, rest) = sums.split_at(self.wrappers.len());
        let mut state = self.last_cells[rest[1] as usize].clone();
        state.push(self.known_steps.unwrap_or(rest[0]));
        state.extend(self.wrappers.iter().zip(registers).map(|(wrapper, sum)| wrapper.apply(*sum)));
        let mut powers = self.counted.iter().zip(&rest[2..]).map(|(weight, uses)| weight.to_fraction().pow(*uses as _));
        let factor = powers.try_fold(RBig::ONE, |product, power| fraction::multiply(&product, &power, meter))?;
        Ok((state, self.cost_fields.unpack(outcome.costs), factor))
    }
}

/// The greatest absolute value in one column of the entries.
fn greatest(entries: &[Vec<i64>], column: usize) -> u64 {
    entries.iter().map(|entry| entry[column].unsigned_abs()).max().unwrap_or(0)
}
