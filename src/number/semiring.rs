//! What the entries of a transfer matrix can be.

use super::Ring;

/// Paths side by side add up, and paths end to end multiply.
pub(crate) trait Semiring: Sync {
    type Item: Clone + Send + Sync;

    fn zero(&self) -> Self::Item;

    fn add_product(&self, sum: &mut Self::Item, a: &Self::Item, b: &Self::Item);

    fn dot(&self, left: &[Self::Item], right: &[Self::Item]) -> Self::Item {
        let mut sum = self.zero();
        left.iter().zip(right).for_each(|(a, b)| self.add_product(&mut sum, a, b));
        sum
    }

    fn heap_bytes(&self, _item: &Self::Item) -> u64 {
        0
    }
}

impl Semiring for Ring {
    type Item = u64;

    fn zero(&self) -> u64 {
        0
    }

    #[inline]
    fn add_product(&self, sum: &mut u64, a: &u64, b: &u64) {
        *sum = self.modulus.add(*sum, self.multiply(*a, *b));
    }

    fn dot(&self, left: &[u64], right: &[u64]) -> u64 {
        Self::dot(*self, left, right)
    }
}
