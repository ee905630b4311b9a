//! Adds up what can jump to each cell, row by row.
//!
//! A sum for each column gives the whole quadrant behind a cell, and a Fenwick tree for each label gives the part of
//! it that has the cell's own label.

use std::iter::successors;

use super::Jump;
use crate::diagnostic::Fallible;
use crate::engine::common::costs::{quadrant as cost, work};
use crate::engine::{Collector, Tally};
use crate::expr::{Env, Value};
use crate::host::Budget;
use crate::host::sort_keys;
use crate::number::Modulus;
use crate::plan::{Plan, Walker};

/// The work of one pass over one cell.
const PASS_WORK: u64 = work(cost::CELL / 4.0);

/// The cells row by row, in the order in which jumps pass them.
pub(super) struct QuadrantSums<'a> {
    plan: &'a Plan,
    jump: &'a Jump,
    columns: usize,
    open: Vec<bool>,
    /// Each start's cell and weight.
    starts: Vec<(usize, Value)>,
    places: Vec<TreePlace>,
}

/// Where a cell is in the tree of its label, which lists that label's open cells by column.
#[derive(Clone, Copy, Default)]
struct TreePlace {
    /// All trees share one array, and this one lies from `begin` to `end` in it.
    begin: u32,
    end: u32,
    own: u32,
    /// How many of the tree's cells are in columns that a jump to this cell can come from.
    behind: u32,
}

impl<'a> QuadrantSums<'a> {
    pub fn new(plan: &'a Plan, jump: &'a Jump, budget: &Budget) -> Fallible<Self> {
        let (cells, columns) = (plan.region.cells() as usize, plan.region.side(jump.columns.axis) as usize);
        let (open, places) = (vec![false; cells], vec![TreePlace::default(); cells]);
        let mut sums = Self { plan, jump, columns, open, starts: Vec::new(), places };

        // A key is a cell's label, its column and its index, so that sorting lists the trees one after another.
        let (mut env, mut keys, mut meter) = (Env::new(budget), Vec::new(), budget.meter());
        let label_size = jump.label.as_ref().map_or(0, |(label, _)| label.size);
        let cell_work = PASS_WORK + [plan.blocked.size, plan.keep.size, label_size].map(u64::from).iter().sum::<u64>();
        for index in 0..cells {
            meter.spend(cell_work)?;
            env.here[..2].copy_from_slice(&sums.cell(index));
            sums.open[index] = !env.holds(&plan.blocked)? && env.holds(&plan.keep)?;
            if let Some((label, _)) = jump.label.as_ref().filter(|_| sums.open[index]) {
                keys.push(
                    u128::from(env.integer(label)? as u64) << 64 | ((index % columns) as u128) << 32 | index as u128,
                );
            }
        }
        sort_keys(&mut keys, budget)?;
        sums.place_in_trees(&keys, budget)?;

        Walker::new(plan, budget).starts(|start| {
            let [row, column] =
                [jump.rows, jump.columns].map(|heading| start.state[heading.axis].abs_diff(heading.origin(plan)));
            sums.starts.push((row as usize * columns + column as usize, start.weight.clone()));
            Ok(())
        })?;
        Ok(sums)
    }

    fn place_in_trees(&mut self, keys: &[u128], budget: &Budget) -> Fallible<()> {
        let column = |key: &u128| u64::from((key >> 32) as u32);
        let (least, mut begin, mut meter) = (self.jump.columns.least as u64, 0, budget.meter());
        for tree in keys.chunk_by(|a, b| a >> 64 == b >> 64) {
            let (end, mut behind) = (begin + tree.len() as u32, 0);
            for (own, key) in (0..).zip(tree) {
                meter.spend(PASS_WORK)?;
                behind += tree[behind..].iter().take_while(|other| column(other) + least <= column(key)).count();
                self.places[*key as u32 as usize] = TreePlace { begin, end, own, behind: behind as u32 };
            }
            begin = end;
        }
        Ok(())
    }

    fn cell(&self, index: usize) -> [i64; 2] {
        let mut cell = [0; 2];
        for (heading, along) in [(self.jump.rows, index / self.columns), (self.jump.columns, index % self.columns)] {
            cell[heading.axis] = heading.origin(self.plan) + heading.way * along as i64;
        }
        cell
    }

    /// This is 1 on each cell that a path reaches, and else 0.
    pub fn reached(&self, budget: &Budget) -> Fallible<Vec<u64>> {
        // Counts of cells never wrap around so large a modulus.
        self.sums(Modulus::new(1 << 62), true, budget)
    }

    pub fn tally(&self, modulus: Modulus, reached: &[u64], budget: &Budget) -> Fallible<Tally> {
        let sums =
            if self.plan.goal.sums.is_empty() { vec![0; reached.len()] } else { self.sums(modulus, false, budget)? };
        let (mut collector, mut meter) = (Collector::new(self.plan, Some(modulus), budget), budget.meter());
        for index in (0..sums.len()).filter(|index| reached[*index] > 0) {
            meter.spend(PASS_WORK)?;
            let [first, second] = self.cell(index);
            collector.add(&[first, second, 0], &[], &Value::Int(sums[index] as i64))?;
        }
        Ok(collector.finish())
    }

    /// The weight of the paths to each cell; or, for `reach`, 1 where there are any.
    fn sums(&self, modulus: Modulus, reach: bool, budget: &Budget) -> Fallible<Vec<u64>> {
        let (rows_behind, columns_behind, columns) = (self.jump.rows.least, self.jump.columns.least, self.columns);
        let (mut sums, mut trees) = (vec![0; self.open.len()], vec![0; self.open.len()]);
        let (mut by_column, mut meter) = (vec![0; columns], budget.meter());
        for (index, weight) in &self.starts {
            let residue = || weight.residue(modulus, self.plan.start_weight.span);
            sums[*index] = if reach { 1 } else { modulus.add(sums[*index], residue()?) };
        }

        for row in rows_behind..self.open.len() / columns {
            meter.advance(1, PASS_WORK * columns as u64)?;

            // One more row is now far enough behind to jump from.
            for (column, index) in ((row - rows_behind) * columns..).take(columns).enumerate() {
                by_column[column] = modulus.add(by_column[column], sums[index]);
                let TreePlace { begin, end, own, .. } = self.places[index];
                let [begin, end, own] = [begin, end, own].map(|place| place as usize);
                let nodes = successors(Some(own), |node| Some(node | (node + 1))).take_while(|node| begin + node < end);
                nodes.for_each(|node| trees[begin + node] = modulus.add(trees[begin + node], sums[index]));
            }

            let mut all = 0;
            for column in columns_behind..columns {
                all = modulus.add(all, by_column[column - columns_behind]);
                let index = row * columns + column;
                let (begin, behind) = (self.places[index].begin as usize, self.places[index].behind as usize);
                let nodes =
                    successors(Some(behind), |node| Some(node & node.wrapping_sub(1))).take_while(|node| *node > 0);
                let alike = nodes.fold(0, |sum, node| modulus.add(sum, trees[begin + node - 1]));
                let arriving = match self.jump.label {
                    _ if !self.open[index] => 0,
                    Some((_, true)) => alike,
                    _ => modulus.subtract(all, alike),
                };
                sums[index] = if reach {
                    sums[index].max(arriving.min(1))
                } else {
                    modulus.add(sums[index], modulus.multiply(arriving, modulus.of(self.jump.weight)))
                };
            }
        }
        Ok(sums)
    }
}
