//! Multinomial coefficients under any modulus.
//!
//! A factorial has no inverse once it holds a prime of the modulus, so those primes are counted apart. Where the
//! factorials are far beyond a prime's power in the modulus, they are taken digit by digit (Lucas, Granville).

mod cost;
mod on_demand;
mod products;

use dashu_int::UBig;

pub(crate) use on_demand::OnDemand;
use products::{RunningProducts, Terms};

use crate::diagnostic::Fallible;
use crate::host::{Budget, Meter, Reservation};
use crate::number::{Modulus, Ring};

/// A multinomial of at most 16 parts, below 2^63, holds a prime fewer than 2^10 times.
const EXPONENT_BITS: usize = 10;
const MOST_STRIPPED: usize = 64 / EXPONENT_BITS;

pub(crate) struct Multinomials {
    ring: Ring,
    /// The modulus in coprime parts, each with the residue that is 1 modulo that part and 0 modulo the others.
    parts: Vec<(Part, u64)>,
    _memory: Reservation,
}

enum Part {
    /// The factorials up to the top, with some primes divided out. `exponents` counts those primes in a bit field for
    /// each, and may wrap, since only differences are read. `powers` lists each prime's powers.
    Direct { units: RunningProducts, exponents: Vec<u64>, powers: Vec<Vec<u64>> },
    /// For one power of a prime, the products of the numbers below it that the prime does not divide.
    Digits { units: RunningProducts, prime: Ring, times: u32 },
}

/// How a modulus is taken apart.
struct Factorisation {
    /// The part of the modulus under which factorials are tabulated whole.
    direct: u64,
    /// The primes that are divided out of those factorials.
    stripped: Vec<u64>,
    /// The other primes with their exponents, under which factorials are taken digit by digit.
    digits: Vec<(u64, u32)>,
}

impl Factorisation {
    fn new(modulus: Modulus, top: u64, lookups: f64) -> Self {
        let mut factorisation = Self { direct: modulus.get(), stripped: Vec::new(), digits: Vec::new() };
        for (prime, times) in modulus.factors().into_iter().filter(|&(prime, _)| prime <= top) {
            let repays = top < 1 << 26 && (prime.pow(times) > top || 10.0 * lookups > top as f64);
            if repays && factorisation.stripped.len() < MOST_STRIPPED {
                factorisation.stripped.push(prime);
            } else {
                factorisation.direct /= prime.pow(times);
                factorisation.digits.push((prime, times));
            }
        }
        factorisation
    }

    fn cost(&self, top: u64, lookups: f64) -> (f64, f64) {
        let (mut seconds, mut bytes) = (0.0, 0.0);
        if self.direct > 1 {
            let narrow = self.direct <= 1 << 32;
            (seconds, bytes) = RunningProducts::cost(top, lookups, narrow);
            seconds = (seconds + lookups * if narrow { cost::NARROW_LOOKUP } else { cost::WIDE_LOOKUP })
                * (1 + self.stripped.len()) as f64;
            bytes += if self.stripped.is_empty() { 0.0 } else { 8.0 * top as f64 };
        }

        for &(prime, times) in &self.digits {
            let lookups = lookups * digits(top, prime);
            let table = RunningProducts::cost(top.min(prime.pow(times) - 1), lookups, prime.pow(times) <= 1 << 32);
            (seconds, bytes) = (seconds + table.0 + cost::DIGIT * lookups, bytes + table.1);
        }
        (seconds, bytes)
    }
}

fn digits(number: u64, base: u64) -> f64 {
    f64::from(number.ilog(base) + 1)
}

impl Multinomials {
    /// The seconds and bytes for so many look-ups of factorials up to `top`.
    pub fn cost(modulus: Modulus, top: u64, lookups: f64) -> (f64, f64) {
        Factorisation::new(modulus, top, lookups).cost(top, lookups)
    }

    /// Prepares the factorials up to `top`. The expected number of `lookups` only guides how much is tabulated.
    pub fn new(ring: Ring, top: u64, lookups: f64, budget: &Budget) -> Fallible<Self> {
        let factorisation = Factorisation::new(ring.modulus, top, lookups);
        let memory = budget.reserve(factorisation.cost(top, lookups).1 as u64, "the table of factorials")?;

        let mut parts = Vec::new();
        if factorisation.direct > 1 {
            let (direct, primes) = (ring.under(factorisation.direct), &factorisation.stripped);
            let terms = Terms::Stripped(primes.iter().map(|&prime| ring.under(prime)).collect());
            let units = RunningProducts::new(direct, terms, top, lookups, budget)?;
            let powers_of = |&prime: &u64| {
                let powers = std::iter::successors(Some(1), |&power| Some(direct.multiply(power, prime)));
                powers.take(16 * digits(top, prime) as usize).collect()
            };
            let (exponents, powers) =
                (exponents(primes, top as usize, budget)?, primes.iter().map(powers_of).collect());
            parts.push((Part::Direct { units, exponents, powers }, ring.modulus.selector(factorisation.direct)));
        }

        for (prime, times) in factorisation.digits {
            let (power, lookups, prime) = (prime.pow(times), lookups * digits(top, prime), ring.under(prime));
            let units =
                RunningProducts::new(ring.under(power), Terms::Skipping(prime), top.min(power - 1), lookups, budget)?;
            parts.push((Part::Digits { units, prime, times }, ring.modulus.selector(power)));
        }
        Ok(Self { ring, parts, _memory: memory })
    }

    /// The ways to order so many things of each kind. There are at most 16 counts, none negative, whose sum is at most
    /// the top.
    #[inline]
    pub fn of(&self, counts: &[i64]) -> u64 {
        let total = counts.iter().sum::<i64>() as u64;
        match self.parts.as_slice() {
            [(only, _)] => only.multinomial(total, counts),
            parts => parts.iter().fold(0, |sum, (part, selector)| {
                self.ring.modulus.add(sum, self.ring.multiply(part.multinomial(total, counts), *selector))
            }),
        }
    }

    /// The same for two counts of any size. The top is 2^63 - 1, so that every prime is taken digit by digit.
    fn of_long(&self, counts: [&UBig; 2], meter: &mut Meter) -> Fallible<u64> {
        self.parts.iter().try_fold(0, |sum, (part, selector)| {
            let Part::Digits { units, prime, times } = part else { unreachable!("no prime lies above the top") };
            let residue = long_by_digits(units, *prime, *times, counts, meter)?;
            Ok(self.ring.modulus.add(sum, self.ring.multiply(residue, *selector)))
        })
    }

    /// The work of looking up one factorial.
    pub fn lookup_work(&self) -> u64 {
        let of_part = |(part, _): &(Part, u64)| match part {
            Part::Direct { units, .. } => units.lookup_work(),
            Part::Digits { units, .. } => 4 * (8 + units.lookup_work()),
        };
        self.parts.iter().map(of_part).sum()
    }

    /// Every factorial and its inverse, if they are held as such in 32 bits.
    pub fn narrow_factorials(&self) -> Option<&[Vec<u32>; 2]> {
        match self.parts.as_slice() {
            [(Part::Direct { units, powers, .. }, _)] if powers.is_empty() => units.narrow_tables(),
            _ => None,
        }
    }
}

/// How often each prime divides each factorial, in a field for each prime.
fn exponents(primes: &[u64], top: usize, budget: &Budget) -> Fallible<Vec<u64>> {
    let mut exponents = vec![0_u64; if primes.is_empty() { 0 } else { top + 1 }];
    for (field, &prime) in primes.iter().enumerate() {
        let powers = std::iter::successors(Some(prime as usize), |power| power.checked_mul(prime as usize));
        for power in powers.take_while(|&power| power <= top) {
            exponents[power..].iter_mut().step_by(power).for_each(|fields| *fields += 1 << (EXPONENT_BITS * field));
            budget.spend(cost::PRODUCT_WORK * (top / power) as u64)?;
        }
    }

    for number in 1..exponents.len() {
        exponents[number] = exponents[number].wrapping_add(exponents[number - 1]);
    }
    Ok(exponents)
}

impl Part {
    #[inline]
    fn multinomial(&self, total: u64, counts: &[i64]) -> u64 {
        match self {
            Self::Direct { units, exponents, powers } => {
                let divided = |product, &count: &i64| units.ring.multiply(product, units.inverse(count as u64));
                let mut product = counts.iter().fold(units.product(total), divided);
                if !powers.is_empty() {
                    let less = |fields: u64, &count: &i64| fields.wrapping_sub(exponents[count as usize]);
                    let mut fields = counts.iter().fold(exponents[total as usize], less);
                    for powers in powers {
                        product = units.ring.multiply(product, powers[fields as usize % (1 << EXPONENT_BITS)]);
                        fields >>= EXPONENT_BITS;
                    }
                }
                product
            }
            Self::Digits { units, prime, times } => by_digits(units, *prime, *times, total, counts),
        }
    }
}

/// A multinomial modulo a power of the prime `p`. `n!` is the product of the numbers up to `n` that `p` does not
/// divide, times `p^(n / p)`, times `(n / p)!`.
fn by_digits(units: &RunningProducts, prime: Ring, times: u32, total: u64, counts: &[i64]) -> u64 {
    let levels = |number| std::iter::successors(Some(number), move |&at| Some(prime.divide(at).0).filter(|&at| at > 0));
    let exponent = |number| levels(number).skip(1).sum::<u64>();
    let carries = exponent(total) - counts.iter().map(|&count| exponent(count as u64)).sum::<u64>();
    from_levels(units, prime, times, carries, levels(total), counts.iter().flat_map(|&count| levels(count as u64)))
}

/// The same for a binomial of any size.
fn long_by_digits(
    units: &RunningProducts,
    prime: Ring,
    times: u32,
    counts: [&UBig; 2],
    meter: &mut Meter,
) -> Fallible<u64> {
    let mut numbers = [counts[0] + counts[1], counts[0].clone(), counts[1].clone()];
    let (mut carries, mut above, mut below) = (0, Vec::new(), Vec::new());
    while !numbers[0].is_zero() {
        meter.spend(20 * (units.lookup_work() + numbers[0].as_words().len() as u64))?;
        // Of a level, only its place in two periods matters.
        let [total, chosen, rest] = numbers.each_ref().map(|number| number % (2 * units.ring.modulus.get()));
        above.push(total);
        below.extend([chosen, rest]);
        numbers.iter_mut().for_each(|number| *number /= prime.modulus.get());
        carries += u64::from(numbers[0] != &numbers[1] + &numbers[2]);
    }
    Ok(from_levels(units, prime, times, carries, above.into_iter(), below.into_iter()))
}

/// Puts a multinomial together from the levels `n`, `n / p`, … of the factorials `above` and `below` its line.
#[inline]
fn from_levels(
    units: &RunningProducts,
    prime: Ring,
    times: u32,
    carries: u64,
    above: impl Iterator<Item = u64>,
    below: impl Iterator<Item = u64>,
) -> u64 {
    if carries >= times.into() {
        return 0;
    }

    let (ring, mut product, mut periods) = (units.ring, prime.modulus.get().pow(carries as u32), 0);
    for (whole, rest) in above.map(|level| ring.divide(level)) {
        (product, periods) = (ring.multiply(product, units.product(rest)), periods ^ whole);
    }
    for (whole, rest) in below.map(|level| ring.divide(level)) {
        (product, periods) = (ring.multiply(product, units.inverse(rest)), periods ^ whole);
    }

    // A whole period multiplies to -1, but to 1 modulo 8, 16, 32, … (Gauss).
    let negative = periods & 1 == 1 && !(prime.modulus.get() == 2 && times > 2);
    if negative { ring.modulus.subtract(0, product) } else { product }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_factorisation_agrees_with_pascals_triangle() {
        let budget = Budget::new(None, u64::MAX, 1);
        let small = [1, 2, 4, 8, 9, 97, 360, 1024, 1_000_007, 1_000_000_000, 223_092_870, 998_244_353];
        for modulus in small.into_iter().chain([1 << 32, (1 << 32) + 15, 1 << 62, (1 << 63) - 1]).map(Modulus::new) {
            let mut rows = vec![vec![modulus.of(1)]];
            for n in 0..700 {
                let above = |k: usize| rows[n].get(k).copied().unwrap_or(0);
                rows.push((0..n + 2).map(|k| modulus.add(above(k), above(k.wrapping_sub(1)))).collect());
            }
            for lookups in [0.0, 20.0, 1e9] {
                let multinomials = Multinomials::new(Ring::new(modulus, true), 700, lookups, &budget).unwrap();
                for (n, k) in (0..=700).step_by(7).flat_map(|n| (0..=n).step_by(97).map(move |k| (n, k))) {
                    let counts = [n - k, k - k / 3, k / 3].map(|count| count as i64);
                    let expected = modulus.multiply(rows[n][k], rows[k][k / 3]);
                    assert_eq!(multinomials.of(&counts), expected, "{counts:?} modulo {modulus:?}");
                }
            }
        }
    }

    #[test]
    fn tables_of_several_chunks_agree_with_samples() {
        let (ring, budget) = (Ring::new(Modulus::new(1_000_007), true), Budget::new(None, u64::MAX, 2));
        let [sampled, full] = [0.0, 1e9].map(|lookups| Multinomials::new(ring, 200_000, lookups, &budget).unwrap());
        for count in (0..100_000).step_by(331).chain(65_534..65_538) {
            assert_eq!(sampled.of(&[count, 100_000]), full.of(&[count, 100_000]));
        }
    }
}
