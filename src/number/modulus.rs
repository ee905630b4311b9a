//! Arithmetic modulo any number from 1 to 2^63 - 1, prime or not.

use dashu_base::RemEuclid;
use dashu_int::IBig;
use dashu_ratio::RBig;

/// Operands are residues, from 0 to `M - 1`, so that a sum of two fits 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Modulus(u64);

impl Modulus {
    /// `modulus` is from 1 to 2^63 - 1.
    pub fn new(modulus: u64) -> Self {
        debug_assert!((1..1 << 63).contains(&modulus));
        Self(modulus)
    }

    pub fn get(self) -> u64 {
        self.0
    }

    /// The residue of an integer.
    #[inline]
    pub fn of(self, integer: i64) -> u64 {
        if (integer as u64) < self.0 { integer as u64 } else { integer.rem_euclid(self.0 as i64) as u64 }
    }

    pub fn of_big(self, integer: &IBig) -> u64 {
        u64::try_from(integer.rem_euclid(IBig::from(self.0))).unwrap_or(0)
    }

    /// The residue of a fraction; `None` where the denominator has no inverse.
    pub fn of_fraction(self, fraction: &RBig) -> Option<u64> {
        let inverse = self.inverse(fraction.denominator() % self.0)?;
        Some(self.multiply(self.of_big(fraction.numerator()), inverse))
    }

    #[inline]
    pub fn add(self, a: u64, b: u64) -> u64 {
        let sum = a + b;
        sum.min(sum.wrapping_sub(self.0))
    }

    #[inline]
    pub fn subtract(self, a: u64, b: u64) -> u64 {
        let difference = a.wrapping_sub(b);
        difference.min(difference.wrapping_add(self.0))
    }

    #[inline]
    pub fn multiply(self, a: u64, b: u64) -> u64 {
        match a.checked_mul(b) {
            Some(product) => product % self.0,
            None => (u128::from(a) * u128::from(b) % u128::from(self.0)) as u64,
        }
    }

    pub fn power(self, mut base: u64, mut exponent: u64) -> u64 {
        let mut result = self.of(1);
        while exponent > 0 {
            if exponent & 1 == 1 {
                result = self.multiply(result, base);
            }
            base = self.multiply(base, base);
            exponent >>= 1;
        }
        result
    }

    /// The inverse by Euclid's algorithm; `None` where `residue` shares a factor with the modulus.
    pub fn inverse(self, residue: u64) -> Option<u64> {
        // No remainder or factor is ever larger than the modulus, so all fit 64 bits.
        let (mut larger, mut smaller) = ((self.0 as i64, 0), (residue as i64, 1));
        while smaller.0 != 0 {
            let quotient = larger.0 / smaller.0;
            (larger, smaller) = (smaller, (larger.0 - quotient * smaller.0, larger.1 - quotient * smaller.1));
        }
        (larger.0 == 1).then(|| larger.1.rem_euclid(self.0 as i64) as u64)
    }
}

/// The least common multiple of two positive integers; `None` past 64 bits.
pub(crate) fn lcm(a: i64, b: i64) -> Option<i64> {
    (a / gcd(a as u64, b as u64) as i64).checked_mul(b)
}

pub(crate) fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
