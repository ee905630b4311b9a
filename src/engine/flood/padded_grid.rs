//! The region as one flat array, with a margin wide enough that no move needs a test of the border.

use std::sync::{Mutex, PoisonError};

use crate::engine::common::job::{Stop, is_addressable};
use crate::engine::common::scan::each_line;
use crate::expr::{Batch, Expr, FAULT, Region};
use crate::host::parallel;
use crate::host::{Budget, Reservation};
use crate::plan::{Automaton, Plan};

/// Fewer cells are not worth a thread.
const CELLS_PER_PIECE: usize = 1 << 18;

const FAILS: &str = "a rule may fail on some cell";

/// A very deep expression needs the large stack of the calling thread.
fn threads_for(expr: &Expr, budget: &Budget) -> usize {
    if expr.depth <= parallel::WORKER_DEPTH { budget.threads } else { 1 }
}

pub(super) struct PaddedGrid<'a> {
    pub plan: &'a Plan,
    pub automaton: &'a Automaton,
    /// How many places there are, margins included.
    pub places: usize,
    strides: Vec<usize>,
    /// The place of the region's lowest cell.
    first: usize,
}

impl<'a> PaddedGrid<'a> {
    pub fn new(plan: &'a Plan, automaton: &'a Automaton, budget: &Budget) -> Result<Self, Stop> {
        let (mut strides, mut size, mut first) = (vec![0; plan.axes()], 1_u128, 0_u128);
        for axis in (0..plan.axes()).rev() {
            let lengths = automaton.moves.iter().map(|table| table.landing.offset[axis].unsigned_abs());
            let margin = u128::from(lengths.max().unwrap_or(0));
            strides[axis] = size as usize;
            first += margin * size;
            size = size.saturating_mul(plan.region.side(axis) + margin);
            let nodes = (size + first).saturating_mul(automaton.states().max(1) as u128);
            if nodes >= u128::from(u32::MAX >> 1) || !is_addressable(16.0 * nodes as f64) {
                return Err(Stop::declined("there are too many cells and states for dense arrays"));
            }
        }

        // A rule may also fail on a move that leaves the region, which no table shows.
        let grid = Self { plan, automaton, places: (size + 2 * first) as usize, strides, first: first as usize };
        for departure in automaton.moves.iter().filter_map(|table| table.landing.departure.as_ref()) {
            let _checked = grid.plane(departure, &plan.region, |value| (value != FAULT).then_some(0_u8), budget)?;
        }
        Ok(grid)
    }

    /// How many pairs of a place and a state there are.
    pub fn nodes(&self) -> usize {
        self.places * self.automaton.states()
    }

    pub fn place(&self, cell: &[i64]) -> usize {
        let offsets = cell.iter().zip(&self.plan.region.low).map(|(at, low)| (at - low) as usize);
        self.first + offsets.zip(&self.strides).map(|(offset, stride)| offset * stride).sum::<usize>()
    }

    /// How a move by this offset changes the place.
    pub fn shift(&self, offset: &[i64]) -> isize {
        offset.iter().zip(&self.strides).map(|(by, stride)| *by as isize * *stride as isize).sum()
    }

    /// Writes the plan's state for a place of the region and a state of the automaton.
    pub fn state_at(&self, place: usize, state: usize, into: &mut [i64]) {
        let mut rest = place - self.first;
        for (axis, stride) in self.strides.iter().enumerate() {
            into[axis] = self.plan.region.low[axis] + (rest / stride) as i64;
            rest %= stride;
        }
        into[self.strides.len() + 1..].copy_from_slice(self.automaton.registers(state));
    }

    /// The places between which all ends lie.
    pub fn end_places(&self) -> std::ops::RangeInclusive<usize> {
        let ends = self.plan.end_box();
        self.place(&ends.low)..=self.place(&ends.high)
    }

    /// An array with `store` of the expression on each cell of `region`, and the default elsewhere. If `store` gives
    /// `None`, the plan is declined.
    pub fn plane<T: Copy + Default + Send>(
        &self,
        expr: &Expr,
        region: &Region,
        store: impl Fn(i64) -> Option<T> + Sync,
        budget: &Budget,
    ) -> Result<(Vec<T>, Reservation), Stop> {
        let memory = budget.reserve((self.places * size_of::<T>()) as u64, "the arrays of cells")?;
        let mut plane = vec![T::default(); self.places];

        // Each slab writes to its own part of the array.
        let mut pieces = Vec::new();
        let (mut rest, mut done) = (&mut plane[..], 0);
        for part in self.slabs(region) {
            let (own, later) = rest.split_at_mut(self.place(&part.high) + 1 - done);
            let next = done + own.len();
            pieces.push(Mutex::new((part, done, own)));
            (rest, done) = (later, next);
        }

        parallel::map(threads_for(expr, budget), pieces.len(), |piece| {
            let (part, base, own) = &mut *pieces[piece].lock().unwrap_or_else(PoisonError::into_inner);
            let mut sound = true;
            each_line(part, &mut Batch::new([expr], budget), budget, &mut |batch, first| {
                let (place, values) = (self.place(first), batch.values(0));
                for (stored, value) in own[place - *base..].iter_mut().zip(values) {
                    let value = store(*value);
                    sound &= value.is_some();
                    *stored = value.unwrap_or_default();
                }
                Ok(())
            })?;
            if sound { Ok(()) } else { Err(Stop::declined(FAILS)) }
        })?;
        drop(pieces);
        Ok((plane, memory))
    }

    /// An array of one bit a place, which is set where a test holds in the plan's region.
    pub fn bits(&self, test: &Expr, budget: &Budget) -> Result<(Vec<u64>, Reservation), Stop> {
        let memory = budget.reserve(self.places as u64 / 4, "the arrays of cells")?;
        let slabs = self.slabs(&self.plan.region);
        let pieces = parallel::map(threads_for(test, budget), slabs.len(), |slab| {
            let (first, last) = (self.place(&slabs[slab].low) / 64, self.place(&slabs[slab].high) / 64);
            let (mut words, mut seen) = (vec![0_u64; last - first + 2], 0);
            each_line(&slabs[slab], &mut Batch::new([test], budget), budget, &mut |batch, cell| {
                let (place, values) = (self.place(cell), batch.values(0));
                for (place, values) in (place..).step_by(64).zip(values.chunks(64)) {
                    seen = values.iter().fold(seen, |seen, value| seen | value);
                    let bits = values.iter().rev().fold(0, |bits, value| 2 * bits + (*value & 1) as u64);
                    let moved = u128::from(bits) << (place % 64);
                    words[place / 64 - first] |= moved as u64;
                    words[place / 64 - first + 1] |= (moved >> 64) as u64;
                }
                Ok(())
            })?;
            if (0..=1).contains(&seen) { Ok((first, words)) } else { Err(Stop::declined(FAILS)) }
        })?;

        let mut bits = vec![0; self.places / 64 + 2];
        for (first, words) in pieces {
            bits[first..].iter_mut().zip(words).for_each(|(all, own)| *all |= own);
        }
        Ok((bits, memory))
    }

    /// The region cut across its first axis, in pieces for threads.
    fn slabs(&self, region: &Region) -> Vec<Region> {
        let thickness = (CELLS_PER_PIECE / self.strides[0]).max(1);
        let slab = |low: i64| {
            let mut part = region.clone();
            (part.low[0], part.high[0]) = (low, low.saturating_add(thickness as i64 - 1).min(region.high[0]));
            part
        };
        (region.low[0]..=region.high[0]).step_by(thickness).map(slab).collect()
    }
}
