//! Makes an input smaller for as long as it keeps some property.

use std::ops::{ControlFlow, Range};

use super::item::Item;
use super::write::{Position, ValueSource, write};
use super::{TestInput, Values, unfit};
use crate::bind::binder::{Binder, Bound};
use crate::check::model::Model;
use crate::host::{Budget, MICROSECOND};

/// About what it takes to change a small input and write it again.
const WORK_OF_AN_ATTEMPT: u64 = 20 * MICROSECOND;

/// Says whether an input has the property, or that the search must stop.
type Test<'a> = &'a mut dyn FnMut(&str) -> ControlFlow<(), bool>;

/// The smallest input found, starting from `input`, that the spec accepts and that passes `test`.
pub(crate) fn shrink(model: &Model, input: TestInput, budget: &Budget, test: Test) -> TestInput {
    let mut search = Search { model, budget, best: input, test };
    loop {
        let before = search.best.weight();
        if search.sizes().is_break() || search.values().is_break() || search.best.weight() == before {
            return search.best;
        }
    }
}

impl TestInput {
    /// Fewer values come first, then values nearer to 0.
    fn weight(&self) -> (usize, u128) {
        let values = || self.rounds.iter().flatten().flat_map(Values::written_rows).flatten();
        (values().count(), values().map(|value| u128::from(value.unsigned_abs())).sum())
    }

    /// The round and the item of each table.
    fn places(&self) -> Vec<(usize, usize)> {
        self.rounds.iter().enumerate().flat_map(|(round, it)| (0..it.len()).map(move |item| (round, item))).collect()
    }

    fn table(&self, (round, item): (usize, usize)) -> Option<&Values> {
        self.rounds.get(round)?.get(item)
    }
}

struct Search<'a> {
    model: &'a Model,
    budget: &'a Budget,
    best: TestInput,
    test: Test<'a>,
}

impl Search<'_> {
    /// Tries the best input with a change. Whatever that makes too long loses its rows or columns from `cut` on.
    fn attempt(&mut self, cut: usize, change: impl FnOnce(&mut Vec<Vec<Values>>)) -> ControlFlow<(), bool> {
        if self.budget.spend(WORK_OF_AN_ATTEMPT).is_err() {
            return ControlFlow::Break(());
        }
        let mut fit = Refit { rounds: self.best.rounds.clone(), cut };
        change(&mut fit.rounds);
        match write(self.model, &mut fit, self.budget) {
            Ok(input) if input.weight() < self.best.weight() && (self.test)(&input.text)? => self.best = input,
            _ => return ControlFlow::Continue(false),
        }
        ControlFlow::Continue(true)
    }

    /// Drops cases, lowers the integers that may be sizes, and drops rows and columns where no integer counts them.
    fn sizes(&mut self) -> ControlFlow<()> {
        for round in (1..self.best.rounds.len()).rev() {
            self.attempt(0, |rounds| drop(rounds.remove(round)))?;
        }
        for at @ (round, item) in self.best.places() {
            let Some(&Values { rows, columns, ref values, .. }) = self.best.table(at) else { continue };
            if let [value] = values[..] {
                self.lower(at, value)?;
            }
            for row in (0..rows).rev().filter(|_| rows > 1) {
                self.attempt(0, |rounds| rounds[round][item].remove(row..row + 1, 0..0))?;
            }
            for column in (0..columns).rev().filter(|_| columns > 1) {
                self.attempt(0, |rounds| rounds[round][item].remove(0..0, column..column + 1))?;
            }
            for row in 0..self.best.table(at).map_or(0, |table| table.lengths.len()) {
                self.attempt(0, |rounds| rounds[round][item].shorten(row))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Brings one integer as near to 0 as it will go, by steps that halve.
    fn lower(&mut self, (round, item): (usize, usize), mut value: i64) -> ControlFlow<()> {
        let mut step = value;
        while step != 0 && value != 0 {
            let middle = if step.unsigned_abs() == 1 { 1..value.clamp(1, 32) as usize } else { 0..0 };
            let mut lowered = false;
            for cut in [usize::MAX, 0].into_iter().chain(middle) {
                lowered = lowered || self.attempt(cut, |rounds| rounds[round][item].values[0] = value - step)?;
            }
            value = self.best.rounds[round][item].values[0];
            if !lowered || step.unsigned_abs() > value.unsigned_abs() || step.signum() != value.signum() {
                step = if step.signum() == value.signum() { step / 2 } else { 0 };
            }
        }
        ControlFlow::Continue(())
    }

    /// Simplifies the values of each table: many at once, and then one by one.
    fn values(&mut self) -> ControlFlow<()> {
        let simpler: [fn(i64) -> i64; 4] = [|_| 0, i64::signum, |value| value / 2, |value| value - value.signum()];
        for at @ (round, item) in self.best.places() {
            let mut length = self.best.table(at).map_or(0, |table| table.values.len());
            let count = length;
            while length > 0 {
                for start in (0..count).step_by(length) {
                    for simplify in &simpler[..if length == 1 { 4 } else { 2 }] {
                        self.attempt(usize::MAX, |rounds| {
                            let table = rounds.get_mut(round).and_then(|tables| tables.get_mut(item));
                            let values = table.into_iter().flat_map(|table| &mut table.values);
                            values.skip(start).take(length).for_each(|value| *value = simplify(*value));
                        })?;
                    }
                }
                length /= 2;
            }
        }
        ControlFlow::Continue(())
    }
}

impl Values {
    /// Drops the last value of a row, where rows may differ in length.
    fn shorten(&mut self, row: usize) {
        if let Some(length) = self.lengths.get_mut(row) {
            *length = (*length).min(self.columns).max(2) - 1;
        }
    }

    fn remove(&mut self, rows: Range<usize>, columns: Range<usize>) {
        let (width, mut places) = (self.columns, 0..);
        self.values.retain(|_| {
            places.next().is_some_and(|at| !rows.contains(&(at / width)) && !columns.contains(&(at % width)))
        });
        let mut indices = 0..;
        self.lengths.retain(|_| indices.next().is_some_and(|row| !rows.contains(&row)));
        self.rows -= (0..self.rows).filter(|row| rows.contains(row)).count();
        self.columns -= (0..width).filter(|column| columns.contains(column)).count();
    }
}

/// Gives old tables again, cut and clamped to what is now asked for.
struct Refit {
    rounds: Vec<Vec<Values>>,
    cut: usize,
}

impl Refit {
    /// Which of `has` things to drop, so that `wanted` are left.
    fn surplus(&self, has: usize, wanted: Option<u64>) -> Option<Range<usize>> {
        let wanted = usize::try_from(wanted.unwrap_or(has as u64)).ok().filter(|wanted| *wanted <= has)?;
        let start = self.cut.min(wanted);
        Some(start..start + has - wanted)
    }
}

impl ValueSource for Refit {
    fn cases(&mut self, fixed: Option<u64>) -> u64 {
        if let Some(surplus) = self.surplus(self.rounds.len() - 1, fixed) {
            self.rounds.drain(surplus.start + 1..surplus.end + 1);
        }
        fixed.unwrap_or(self.rounds.len() as u64 - 1)
    }

    fn retries(&mut self, _: u64) -> bool {
        false
    }

    fn table(&mut self, Position { round, item, .. }: Position<'_>, form: &Item, _: &mut Binder) -> Bound<Values> {
        let too_few = || unfit("there are too few values", form.read.span);
        let old = self.rounds.get_mut(round).and_then(|tables| tables.get_mut(item));
        let mut table = std::mem::take(old.ok_or_else(too_few)?);
        let surplus = self.surplus(table.rows, form.rows).zip(self.surplus(table.columns, form.columns));
        let (rows, columns) = surplus.ok_or_else(too_few)?;
        table.remove(rows, columns);
        for (at, value) in table.values.iter_mut().enumerate() {
            let (low, high) = form.limits_of(at % table.columns).ends();
            if low > high {
                return Err(unfit("a range is empty", form.read.span).into());
            }
            *value = (*value).min(high).max(low);
        }
        let mut cells = rustc_hash::FxHashSet::default();
        if form.distinct && !table.values.chunks(table.columns).all(|row| cells.insert(&row[..form.coordinates.len()]))
        {
            return Err(unfit("a cell is there twice", form.read.span).into());
        }
        Ok(table)
    }
}
