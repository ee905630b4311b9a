//! Products and sums of products of residues, without a division for each.

use pulp::Arch;

use super::{Modulus, widest_vectors};

/// A modulus with its reciprocal, and the vector instructions to use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ring {
    pub modulus: Modulus,
    pub arch: Arch,
    reciprocal: u64,
}

impl Ring {
    pub fn new(modulus: Modulus, portable: bool) -> Self {
        Self { modulus, arch: widest_vectors(portable), reciprocal: u64::MAX / modulus.get() }
    }

    /// A ring that uses the same vector instructions under another modulus.
    pub fn under(self, modulus: u64) -> Self {
        Self { modulus: Modulus::new(modulus), arch: self.arch, reciprocal: u64::MAX / modulus }
    }

    /// Whether residues fit 32 bits.
    #[inline]
    pub fn is_narrow(self) -> bool {
        self.modulus.get() <= 1 << 32
    }

    /// The quotient and remainder by the modulus. Barrett's estimate of the quotient is at most one too small.
    #[inline]
    pub fn divide(self, number: u64) -> (u64, u64) {
        let quotient = ((u128::from(number) * u128::from(self.reciprocal)) >> 64) as u64;
        let remainder = number - quotient * self.modulus.get();
        let short = remainder >= self.modulus.get();
        (quotient + u64::from(short), remainder.min(remainder.wrapping_sub(self.modulus.get())))
    }

    #[inline]
    pub fn reduce(self, number: u128) -> u64 {
        match u64::try_from(number) {
            Ok(number) => self.divide(number).1,
            Err(_) => (number % u128::from(self.modulus.get())) as u64,
        }
    }

    #[inline]
    pub fn multiply(self, a: u64, b: u64) -> u64 {
        self.reduce(u128::from(a) * u128::from(b))
    }

    /// Adds a product of residues to a sum that is to be reduced later. The sum stays below `M * 2^64`, and a product
    /// is below that too, so neither passes 2^127.
    #[inline]
    pub fn accumulate(self, sum: &mut u128, a: u64, b: u64) {
        let total = *sum + u128::from(a) * u128::from(b);
        let high = (total >> 64) as u64;
        *sum = u128::from(high.min(high.wrapping_sub(self.modulus.get()))) << 64 | u128::from(total as u64);
    }

    /// The work of [`Self::dot`] on so many terms.
    #[inline]
    pub fn dot_work(self, terms: usize) -> u64 {
        10 + terms as u64 / if self.is_narrow() { 6 } else { 1 }
    }

    /// The sum of the products of residues, over the shorter slice, which has fewer than 2^32 entries.
    pub fn dot(self, left: &[u64], right: &[u64]) -> u64 {
        let pairs = left.iter().zip(right);
        if !self.is_narrow() || pairs.len() < 16 {
            let mut sum = 0;
            pairs.for_each(|(&a, &b)| self.accumulate(&mut sum, a, b));
            return self.reduce(sum);
        }

        self.reduce(self.arch.dispatch(
            #[inline(always)]
            || {
                let mut sum = WideSum::default();
                for (&a, &b) in pairs {
                    sum = sum.plus(u64::from(a as u32) * u64::from(b as u32));
                }
                sum.total()
            },
        ))
    }
}

/// The exact sum of fewer than 2^32 terms, in a form that vectorises: the high halves are added apart.
#[derive(Clone, Copy, Default)]
pub(crate) struct WideSum {
    pub wrapped: u64,
    pub high: u64,
}

impl WideSum {
    #[inline(always)]
    pub fn plus(self, term: u64) -> Self {
        Self { wrapped: self.wrapped.wrapping_add(term), high: self.high.wrapping_add(term >> 32) }
    }

    #[inline(always)]
    pub fn total(self) -> u128 {
        (u128::from(self.high) << 32) + u128::from(self.wrapped.wrapping_sub(self.high << 32))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn dot_products_agree_with_one_division_a_term() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        for modulus in [1, 2, 1_000_007, (1 << 31) - 1, (1 << 32) - 1, 1 << 32, (1 << 32) + 1, (1 << 63) - 1] {
            let plain = Modulus::new(modulus);
            for length in 0..70 {
                let mut residue = |_| if random.random() { modulus - 1 } else { random.random_range(0..modulus) };
                let left: Vec<_> = (0..length).map(&mut residue).collect();
                let right: Vec<_> = (0..length).map(&mut residue).collect();
                let expected = left.iter().zip(&right).fold(0, |sum, (&a, &b)| plain.add(sum, plain.multiply(a, b)));
                assert_eq!(Ring::new(plain, length % 2 == 0).dot(&left, &right), expected);
            }
            for number in [0, modulus - 1, modulus, u64::MAX - 1, u64::MAX] {
                assert_eq!(Ring::new(plain, true).divide(number), (number / modulus, number % modulus));
            }
        }
    }
}
