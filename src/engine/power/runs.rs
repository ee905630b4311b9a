//! Carries the paths from the first column to the last, one run of like columns at a time.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::measures::Measure;
use super::strip::Strip;
use super::transfer::Transfer;
use crate::engine::common::costs::step;
use crate::engine::common::job::Stop;
use crate::engine::common::matrix::RepeatedSquares;
use crate::host::{Budget, Meter};
use crate::plan::Plan;

/// A run of no more columns than this is taken one by one.
const SHORT_RUN: u64 = 8;

/// A sparse vector: some states, each with its amount.
pub(super) type Vector<T> = Vec<(u32, T)>;

/// The matrix of one class of columns, over states that it never leaves.
struct RunMatrix<T> {
    states: Vec<u32>,
    places: FxHashMap<u32, u32>,
    entries: Vec<(u32, u32, T)>,
    /// These are built once the runs without them have cost as much as building them does.
    squares: Option<RepeatedSquares<T>>,
    /// The estimated seconds of those runs.
    spent: f64,
}

/// The amounts after the last column. `watch` sees those after each run.
pub(super) fn carry_across<M: Measure>(
    (plan, strip): (&Plan, &Strip),
    transfer: &mut Transfer<'_>,
    measure: &M,
    budget: &Budget,
    mut watch: impl FnMut(&Vector<M::Item>),
) -> Result<Vector<M::Item>, Stop> {
    let classes = strip.landmarks.classes(plan.barred.as_deref(), budget)?;
    let (mut views, mut matrices) = (FxHashMap::default(), FxHashMap::<u32, RunMatrix<M::Item>>::default());
    let mut memory = budget.empty_reservation("the kinds of column");
    let (mut column, mut meter) = (strip.starts.low, budget.meter());
    let mut vector = vec![(transfer.source(column)?, measure.of(&transfer.one()))];
    if column > strip.ends.high {
        return Ok(vector);
    }
    loop {
        // Columns from which a move sees the same are of one class, and share their matrix.
        let ((view, last), fresh) = (classes.view(column, strip.reach), views.len() as u32);
        let bytes = 64 + 16 * view.len() as u64;
        let class = *views.entry(view).or_insert(fresh);
        memory.grow(if class == fresh { bytes } else { 0 })?;

        let mut length = last.min(strip.ends.high).abs_diff(column) + 1;
        if length <= SHORT_RUN.max(strip.landmarks.period as u64) {
            (vector, length) = (step(transfer, measure, (class, column), &vector, &mut meter)?, 1);
        } else {
            let covers = |matrix: &RunMatrix<_>| vector.iter().all(|(state, _)| matrix.places.contains_key(state));
            let matrix = match matrices.remove(&class) {
                Some(matrix) if covers(&matrix) => matrix,
                narrow => {
                    let known = narrow.into_iter().flat_map(|matrix| matrix.states);
                    RunMatrix::new(transfer, measure, (class, column), known.chain(vector.iter().map(|entry| entry.0)))?
                }
            };
            vector = matrices.entry(class).insert_entry(matrix).get_mut().apply(measure, vector, length, budget)?;
        }

        let after = column.checked_add_unsigned(length).filter(|after| *after <= strip.ends.high);
        vector.retain(|(state, amount)| {
            !measure.is_absent(amount) && after.is_none_or(|after| transfer.wait_for(*state, after) == 0)
        });
        watch(&vector);
        budget.advance(length, step::SETUP + step::ENTRY * vector.len() as u64)?;
        let Some(after) = after else { return Ok(vector) };
        column = after;
    }
}

/// Takes one column on its own.
fn step<M: Measure>(
    transfer: &mut Transfer<'_>,
    measure: &M,
    (class, column): (u32, i64),
    vector: &Vector<M::Item>,
    meter: &mut Meter,
) -> Result<Vector<M::Item>, Stop> {
    let mut after = BTreeMap::new();
    for (state, amount) in vector {
        for (to, paths) in transfer.row(class, *state, column)? {
            measure.add_product(
                after.entry(*to).or_insert_with(|| measure.zero()),
                amount,
                &measure.of(paths),
                meter,
            )?;
            meter.spend(step::ENTRY)?;
        }
    }
    Ok(after.into_iter().collect())
}

impl<T: Clone + Send + Sync> RunMatrix<T> {
    /// The matrix over the `first` states and all that they lead to. The run from `column` must be longer than the
    /// period.
    fn new(
        transfer: &mut Transfer<'_>,
        measure: &impl Measure<Item = T>,
        (class, column): (u32, i64),
        first: impl Iterator<Item = u32>,
    ) -> Result<Self, Stop> {
        let mut matrix =
            Self { states: Vec::new(), places: FxHashMap::default(), entries: Vec::new(), squares: None, spent: 0.0 };
        for state in first {
            matrix.place(state);
        }

        let mut from = 0;
        while let Some(&state) = matrix.states.get(from as usize) {
            for (to, paths) in transfer.row(class, state, column + transfer.wait_for(state, column))? {
                let to = matrix.place(*to);
                matrix.entries.push((from, to, measure.of(paths)));
            }
            from += 1;
        }
        Ok(matrix)
    }

    fn place(&mut self, state: u32) -> u32 {
        *self.places.entry(state).or_insert_with(|| {
            self.states.push(state);
            self.states.len() as u32 - 1
        })
    }

    fn apply(
        &mut self,
        measure: &impl Measure<Item = T>,
        sparse: Vector<T>,
        length: u64,
        budget: &Budget,
    ) -> Result<Vector<T>, Stop> {
        let mut vector = vec![measure.zero(); self.states.len()];
        sparse.into_iter().for_each(|(state, amount)| vector[self.places[&state] as usize] = amount);

        if self.squares.is_none() {
            let size = self.states.len() as f64;
            self.spent += measure.power_seconds(size, self.entries.len() as f64, length);
            let levels = f64::from(length.ilog2());
            let fits = levels * size * size * (size_of::<T>() as f64) < budget.memory_left() as f64 / 4.0;
            if fits && self.spent >= levels * size.powi(3) * measure.term_seconds() {
                self.squares =
                    Some(RepeatedSquares::new(vector.len(), self.entries.iter().cloned(), measure.zero(), budget)?);
            }
        }

        let after = match &mut self.squares {
            Some(squares) => squares.apply(measure, vector, length, budget)?,
            None => measure.power(&self.entries, vector, length, budget)?,
        };
        Ok(self.states.iter().copied().zip(after).collect())
    }
}
