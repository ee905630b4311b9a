//! What the entries of a transfer matrix can be.

use crate::diagnostic::Fallible;
use crate::number::Ring;

/// Paths side by side add up, and paths end to end multiply.
pub(super) trait Semiring: Sync {
    type Item: Clone + Send + Sync;

    fn zero(&self) -> Self::Item;

    fn add_product(&self, sum: &mut Self::Item, a: &Self::Item, b: &Self::Item) -> Fallible<()>;

    fn dot(&self, left: &[Self::Item], right: &[Self::Item]) -> Fallible<Self::Item> {
        let mut sum = self.zero();
        left.iter().zip(right).try_for_each(|(a, b)| self.add_product(&mut sum, a, b))?;
        Ok(sum)
    }
}

impl Semiring for Ring {
    type Item = u64;

    fn zero(&self) -> u64 {
        0
    }

    #[inline]
    fn add_product(&self, sum: &mut u64, a: &u64, b: &u64) -> Fallible<()> {
        *sum = self.modulus.add(*sum, self.multiply(*a, *b));
        Ok(())
    }

    fn dot(&self, left: &[u64], right: &[u64]) -> Fallible<u64> {
        Ok(Self::dot(*self, left, right))
    }
}
