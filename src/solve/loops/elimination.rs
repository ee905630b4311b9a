//! Gaussian elimination on a sparse system `x = b + A x`, within the envelope of `A`.
//!
//! Elimination fills in only what lies between an entry and the diagonal, so a band of width `w` costs `w^2` for each
//! unknown. No rows are exchanged: a pivot is what the loops through one unknown and the earlier ones add up to.

use std::cmp::Ordering;

use super::field::Field;
use crate::diagnostic::Fallible;
use crate::host::{Budget, Meter, Reservation};

/// An entry of `A`, as its row and its column. There may be several in one place, and they add up.
pub(super) type Place = (usize, usize);

/// How many entries left of the diagonal each row has room for, and how many above it each column.
pub(super) fn envelope(unknowns: usize, places: &mut dyn Iterator<Item = Place>) -> Vec<[usize; 2]> {
    let mut widths = vec![[0; 2]; unknowns];
    for (row, column) in places {
        let width = &mut widths[row.max(column)][usize::from(row < column)];
        *width = row.abs_diff(column).max(*width);
    }
    widths
}

/// The triangular factors of `1 - A`.
pub(super) struct Factors<'a, F: Field> {
    field: &'a F,
    /// Each row up to the diagonal, and each column down to it.
    lower: Vec<Vec<F::Item>>,
    upper: Vec<Vec<F::Item>>,
    /// The star of each pivot.
    stars: Vec<F::Item>,
    _memory: Reservation,
}

impl<'a, F: Field> Factors<'a, F> {
    /// `None` if a pivot has no star.
    pub fn new(field: &'a F, unknowns: usize, entries: &[(Place, F::Item)], budget: &Budget) -> Fallible<Option<Self>> {
        let widths = envelope(unknowns, &mut entries.iter().map(|(place, _)| *place));
        let room: u64 = widths.iter().map(|[left, above]| (left + above + 8) as u64).sum();
        let mut memory = budget.reserve(room * size_of::<F::Item>() as u64, "the equations of the loops")?;
        let [mut lower, mut upper] =
            [0, 1].map(|side| widths.iter().map(|width| vec![field.zero(); width[side]]).collect::<Vec<_>>());

        let (mut stars, mut meter) = (vec![field.zero(); unknowns], budget.meter());
        let one = field.one();
        for &((row, column), ref weight) in entries {
            let entry = match row.cmp(&column) {
                Ordering::Equal => &mut stars[row],
                Ordering::Greater => &mut lower[row][widths[row][0] - (row - column)],
                Ordering::Less => &mut upper[column][widths[column][1] - (column - row)],
            };
            field.add_product(entry, weight, &one, &mut meter)?;
        }

        // Doolittle's order finishes one row and one column at a time, each entry by a single dot product.
        let add_dot = |entry: &F::Item, left: &[F::Item], right: &[F::Item], meter: &mut Meter| {
            let mut sum = dot_of_tails(field, left, right, meter)?;
            field.add_product(&mut sum, entry, &one, meter).map(|()| sum)
        };
        for (unknown, [left, above]) in widths.into_iter().enumerate() {
            let (mut row, mut column) = (std::mem::take(&mut lower[unknown]), std::mem::take(&mut upper[unknown]));
            for (at, other) in (unknown - above..unknown).enumerate() {
                column[at] = add_dot(&column[at], &lower[other], &column[..at], &mut meter)?;
            }
            for (at, other) in (unknown - left..unknown).enumerate() {
                let sum = add_dot(&row[at], &row[..at], &upper[other], &mut meter)?;
                row[at] = field.product(&sum, &stars[other], &mut meter)?;
            }

            let pivot = add_dot(&stars[unknown], &row, &column, &mut meter)?;
            let Some(star) = field.star(&pivot, &mut meter)? else { return Ok(None) };
            memory.grow(row.iter().chain(&column).chain([&star]).map(|entry| field.heap_bytes(entry)).sum())?;
            (lower[unknown], upper[unknown], stars[unknown]) = (row, column, star);
        }
        Ok(Some(Self { field, lower, upper, stars, _memory: memory }))
    }

    /// Turns `b` into `x`.
    pub fn solve(&self, values: &mut [F::Item], meter: &mut Meter) -> Fallible<()> {
        for (unknown, row) in self.lower.iter().enumerate() {
            let (earlier, rest) = values.split_at_mut(unknown);
            for (entry, value) in row.iter().rev().zip(earlier.iter().rev()) {
                self.field.add_product(&mut rest[0], entry, value, meter)?;
            }
        }

        for (unknown, column) in self.upper.iter().enumerate().rev() {
            let (earlier, rest) = values.split_at_mut(unknown);
            rest[0] = self.field.product(&rest[0], &self.stars[unknown], meter)?;
            for (entry, value) in column.iter().rev().zip(earlier.iter_mut().rev()) {
                self.field.add_product(value, entry, &rest[0], meter)?;
            }
        }
        Ok(())
    }
}

/// The dot product of two slices that end on the same unknown.
fn dot_of_tails<F: Field>(field: &F, left: &[F::Item], right: &[F::Item], meter: &mut Meter) -> Fallible<F::Item> {
    let common = left.len().min(right.len());
    field.dot(&left[left.len() - common..], &right[right.len() - common..], meter)
}
