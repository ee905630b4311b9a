//! The prime factors of a modulus, and residues put together from those of its parts.

use super::{Modulus, gcd};

const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// Miller and Rabin's test, which these bases make exact below 2^64. `number` is below 2^63.
pub(crate) fn is_prime(number: u64) -> bool {
    if number < 2 || SMALL_PRIMES.iter().any(|&prime| number.is_multiple_of(prime)) {
        return SMALL_PRIMES.contains(&number);
    }

    let modulus = Modulus::new(number);
    let twos = (number - 1).trailing_zeros();
    SMALL_PRIMES.iter().all(|&base| {
        let first = modulus.power(base, (number - 1) >> twos);
        let squares = std::iter::successors(Some(first), |&last| Some(modulus.multiply(last, last)));
        first == 1 || squares.take(twos as usize).any(|square| square == number - 1)
    })
}

impl Modulus {
    /// Each prime factor with its exponent, rising. Takes a few milliseconds at worst.
    pub fn factors(self) -> Vec<(u64, u32)> {
        let (mut waiting, mut primes) = (vec![self.get()], Vec::new());
        while let Some(number) = waiting.pop() {
            if is_prime(number) {
                primes.push(number);
            } else if number > 1 {
                let divisor = proper_divisor(number);
                waiting.extend([divisor, number / divisor]);
            }
        }

        primes.sort_unstable();
        primes.chunk_by(u64::eq).map(|same| (same[0], same.len() as u32)).collect()
    }

    /// The residue that is 1 modulo `part` and 0 modulo the rest. `part` is a divisor that shares no factor with the rest.
    pub fn selector(self, part: u64) -> u64 {
        let rest = self.get() / part;
        Self::new(part).inverse(rest % part).unwrap_or(0) * rest
    }
}

/// A proper divisor of a composite number, by Pollard's rho method.
fn proper_divisor(number: u64) -> u64 {
    if let Some(&prime) = SMALL_PRIMES.iter().find(|&&prime| number.is_multiple_of(prime)) {
        return prime;
    }

    let modulus = Modulus::new(number);
    let mut shift = 0;
    loop {
        shift += 1;
        let next = |at| modulus.add(modulus.multiply(at, at), shift);
        let (mut slow, mut fast) = (2_u64, next(2));
        while slow != fast {
            match gcd(slow.abs_diff(fast), number) {
                1 => (slow, fast) = (next(slow), next(next(fast))),
                divisor => return divisor,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factors_are_prime_and_multiply_back() {
        let by_trial = |number: u64| number > 1 && (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor));
        for number in (1..4000).chain([3_215_031_751, 998_244_353 * 1_000_000_007, 65_537 * 65_537, (1 << 63) - 1]) {
            let factors = Modulus::new(number).factors();
            assert!(factors.iter().all(|&(prime, _)| by_trial(prime)), "{number}");
            assert_eq!(factors.iter().map(|&(prime, exponent)| prime.pow(exponent)).product::<u64>(), number);
        }
    }
}
