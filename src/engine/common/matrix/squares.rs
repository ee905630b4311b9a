//! A dense matrix with its repeated squares, which are kept to serve any number of exponents.

use crate::diagnostic::Fallible;
use crate::engine::common::costs::step;
use crate::host::parallel;
use crate::host::{Budget, Reservation};
use crate::number::Semiring;

/// A matrix of fewer states is squared on one thread.
const LEAST_FOR_THREADS: usize = 96;

pub(crate) struct RepeatedSquares<T> {
    size: usize,
    /// The matrix to the powers 1, 2, 4, …; row `to` holds what each state passes to it.
    squares: Vec<Vec<T>>,
    memory: Reservation,
}

impl<T: Clone + Send + Sync> RepeatedSquares<T> {
    /// `entries` are `(from, to, weight)`, with each pair of states at most once.
    pub fn new(size: usize, entries: impl Iterator<Item = (u32, u32, T)>, zero: T, budget: &Budget) -> Fallible<Self> {
        let memory = budget.reserve(Self::bytes(size).saturating_mul(2), "the powers of the transfer matrix")?;
        let mut matrix = vec![zero; size * size];
        entries.for_each(|(from, to, weight)| matrix[to as usize * size + from as usize] = weight);
        Ok(Self { size, squares: vec![matrix], memory })
    }

    fn bytes(size: usize) -> u64 {
        (size as u64).saturating_pow(2).saturating_mul(size_of::<T>() as u64)
    }

    /// The vector after `exponent` steps.
    pub fn apply(
        &mut self,
        ring: &impl Semiring<Item = T>,
        mut vector: Vec<T>,
        mut exponent: u64,
        budget: &Budget,
    ) -> Fallible<Vec<T>> {
        let (mut level, mut meter) = (0, budget.meter());
        while exponent > 0 && self.size > 0 {
            if level == self.squares.len() {
                self.square(ring, budget)?;
            }

            // The last few squares would cost more than the products with the vector that they save.
            let last = level + 1 == self.squares.len() && exponent <= (self.size as u64).max(3);
            for _ in 0..if last { exponent } else { exponent & 1 } {
                let rows = self.squares[level].chunks_exact(self.size);
                vector = product_with_each(rows, |row| ring.dot(row, &vector, &mut meter))?;
            }
            (exponent, level) = (if last { 0 } else { exponent >> 1 }, level + 1);
        }
        Ok(vector)
    }

    fn square(&mut self, ring: &impl Semiring<Item = T>, budget: &Budget) -> Fallible<()> {
        let (size, matrix) = (self.size, &self.squares[self.squares.len() - 1]);
        // The entries of an exact square are twice as long.
        self.memory.grow(Self::bytes(size) + 2 * matrix.iter().map(|entry| ring.heap_bytes(entry)).sum::<u64>())?;

        let (mut columns, mut meter) = (Vec::with_capacity(matrix.len()), budget.meter());
        for column in 0..size {
            columns.extend(matrix[column..].iter().step_by(size).cloned());
            meter.spend(step::PRODUCT * size as u64)?;
        }
        let rows = parallel::map(if size < LEAST_FOR_THREADS { 1 } else { budget.threads }, size, |to| {
            let (row, mut meter) = (&matrix[to * size..][..size], budget.meter());
            let products = product_with_each(columns.chunks_exact(size), |column| ring.dot(row, column, &mut meter))?;
            budget.check_interruption().map(|()| products)
        })?;
        drop(columns);
        self.squares.push(rows.into_iter().flatten().collect());
        Ok(())
    }
}

/// The product with each line, in a vector that is allocated once.
fn product_with_each<T>(
    lines: std::slice::ChunksExact<'_, T>,
    mut product: impl FnMut(&[T]) -> Fallible<T>,
) -> Fallible<Vec<T>> {
    let mut products = Vec::with_capacity(lines.len());
    for line in lines {
        products.push(product(line)?);
    }
    Ok(products)
}
