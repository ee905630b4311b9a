//! Factorials and binomials under a modulus, asked for one at a time with no word of how many will follow.

use dashu_int::UBig;

use super::products::{RunningProducts, Terms};
use super::{Multinomials, cost};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::host::{Budget, MICROSECOND, Reservation};
use crate::number::{Modulus, Ring};

/// The most factors of one factorial or binomial that are multiplied.
const MAX_FACTORS: u64 = 10_000_000_000;
/// A table of binomials is laid out for this many times the look-ups so far.
const FORESIGHT: f64 = 4.0;
/// With less work than this at stake, a table is not even priced.
const LEAST_AT_STAKE: u64 = 100 * MICROSECOND;

pub(crate) struct OnDemand {
    ring: Ring,
    /// Each prime of the modulus, with its exponent.
    primes: Vec<(u64, u32)>,
    budget: Budget,
    /// With the highest number that they hold.
    factorials: Option<(RunningProducts, u64, Reservation)>,
    binomials: Option<(Multinomials, u64)>,
    lookups: u64,
    /// The work on binomials since the latest table. A new one is built once it would have cost less than that.
    spent: u64,
}

impl OnDemand {
    pub fn new(modulus: Modulus, budget: &Budget) -> Self {
        let (ring, primes) = (Ring::new(modulus, budget.overrides.portable), modulus.factors());
        Self { ring, primes, budget: budget.clone(), factorials: None, binomials: None, lookups: 0, spent: 0 }
    }

    pub fn factorial(&mut self, number: &UBig) -> Fallible<u64> {
        // From here on every factorial is a multiple of the modulus.
        let vanishing = self.primes.iter().map(|&(prime, times)| prime * u64::from(times)).max().unwrap_or(0);
        let Some(number) = u64::try_from(number).ok().filter(|&number| number < vanishing) else { return Ok(0) };

        let (products, ..) = match self.factorials.take() {
            Some(known) if number <= known.1 => self.factorials.insert(known),
            shorter => {
                let top = within_reach(number)?.max(shorter.map_or(0, |(_, top, _)| 2 * top));
                let memory =
                    self.budget.reserve(RunningProducts::cost(top, 0.0, false).1 as u64, "the table of factorials")?;
                let products = RunningProducts::new(self.ring, Terms::Stripped(Vec::new()), top, 0.0, &self.budget)?;
                self.factorials.insert((products, top, memory))
            }
        };
        self.budget.meter().spend(products.lookup_work())?;
        Ok(products.product(number))
    }

    /// The ways to choose `chosen` of `all`, which is at least twice that.
    pub fn binomial(&mut self, all: &UBig, chosen: &UBig) -> Fallible<u64> {
        let factors = u64::try_from(chosen).unwrap_or(u64::MAX);
        let work_without_table = factors.saturating_mul(self.factor_work());
        let needed_top = i64::try_from(all).unwrap_or(i64::MAX) as u64;
        self.lookups += 1;
        self.consider_table(needed_top, work_without_table)?;

        let Some((table, _)) = self.binomials.as_ref().filter(|(_, top)| needed_top <= *top) else {
            self.spent = self.spent.saturating_add(work_without_table);
            return self.factor_by_factor(all, within_reach(factors)?);
        };
        let (work, mut meter) = (3 * table.lookup_work(), self.budget.meter());
        self.spent = self.spent.saturating_add(work);
        meter.spend(work)?;
        match i64::try_from(all) {
            Ok(all) => Ok(table.of(&[factors as i64, all - factors as i64])),
            Err(_) => table.of_long([chosen, &(all - chosen)], &mut meter),
        }
    }

    fn factor_work(&self) -> u64 {
        4 * cost::PRODUCT_WORK * (1 + self.primes.len() as u64)
    }

    /// Builds a table that reaches `all`, if the work so far and that of this binomial would have paid for it.
    fn consider_table(&mut self, all: u64, work_without_table: u64) -> Fallible<()> {
        let (top, ahead) = match self.binomials {
            Some((_, top)) if all <= top && !self.lookups.is_power_of_two() => return Ok(()),
            Some((_, top)) if all <= top => (top, 0),
            Some((_, top)) => (all.max(2 * top).min(i64::MAX as u64), work_without_table),
            None => (all, work_without_table),
        };
        let (at_stake, lookups) = (self.spent.saturating_add(ahead), FORESIGHT * self.lookups as f64);
        if at_stake < LEAST_AT_STAKE || top == 0 || self.primes.is_empty() {
            return Ok(());
        }

        let (seconds, bytes) = Multinomials::cost(self.ring.modulus, top, lookups);
        let work = seconds * 1e6 * MICROSECOND as f64;
        if work < at_stake.min(MAX_FACTORS * cost::PRODUCT_WORK) as f64
            && bytes < self.budget.memory_left() as f64 / 2.0
        {
            self.binomials = Some((Multinomials::new(self.ring, top, lookups, &self.budget)?, top));
            self.spent = 0;
        }
        Ok(())
    }

    /// Multiplies out the numerator and the denominator, with the primes of the modulus counted apart.
    fn factor_by_factor(&self, all: &UBig, chosen: u64) -> Fallible<u64> {
        let (modulus, mut meter) = (self.ring.modulus, self.budget.meter());
        let (mut products, mut exponents) = ([modulus.of(1); 2], vec![0_i64; self.primes.len()]);
        for less in 0..chosen {
            for (side, sign, mut factor) in [(0, 1, all - less), (1, -1, UBig::from(less + 1))] {
                let work = self.factor_work() * factor.as_words().len() as u64;
                for (&(prime, _), exponent) in self.primes.iter().zip(&mut exponents) {
                    while &factor % prime == 0 {
                        factor /= prime;
                        *exponent += sign;
                        meter.spend(work)?;
                    }
                }
                products[side] = self.ring.multiply(products[side], factor % modulus.get());
                meter.spend(work)?;
            }
        }

        let unit = modulus.multiply(products[0], modulus.inverse(products[1]).unwrap_or(0));
        let powers = self.primes.iter().zip(exponents).map(|(&(prime, _), times)| modulus.power(prime, times as u64));
        Ok(powers.fold(unit, |product, power| modulus.multiply(product, power)))
    }
}

fn within_reach(factors: u64) -> Fallible<u64> {
    if factors <= MAX_FACTORS {
        return Ok(factors);
    }
    Err(Diagnostic::new(Code::Work, "this residue is a product of more than 10,000,000,000 factors")
        .help("only smaller arguments, or a modulus whose primes are small, can be worked out"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::long::combinatorics::{binomial, factorial};

    #[test]
    fn residues_are_those_of_the_exact_numbers_with_and_without_tables() {
        let budget = Budget::new(None, u64::MAX, 1);
        let huge = UBig::from(10_u8).pow(25);
        for modulus in [1, 2, 13, 360, 4096, 1_000_007, 1_000_000_007, (1 << 63) - 1].map(Modulus::new) {
            let mut residues = OnDemand::new(modulus, &budget);
            for all in (0..30).chain((30..1500).step_by(59)) {
                let exact = factorial(all, &mut budget.meter()).unwrap();
                assert_eq!(residues.factorial(&all.into()).unwrap(), modulus.of_big(&exact), "{all}! {modulus:?}");
                for (all, chosen) in [(all.into(), all / 2), (all.into(), all / 7), (&huge + all, all % 20)] {
                    let exact = modulus.of_big(&binomial(&all, chosen, &budget).unwrap());
                    assert_eq!(residues.binomial(&all, &chosen.into()).unwrap(), exact, "{all} {chosen} {modulus:?}");
                }
            }
            assert!(residues.binomials.is_some() || modulus.get() == 1);
        }
    }

    #[test]
    fn binomials_beyond_64_bits_are_taken_digit_by_digit() {
        let budget = Budget::new(None, u64::MAX, 1);
        let huge = UBig::from(6_u8).pow(30);
        for modulus in [2, 8, 27, 360, 4096].map(Modulus::new) {
            let mut residues = OnDemand::new(modulus, &budget);
            // Only a table can give this one, and the others then come from that table.
            residues.binomial(&(&huge * 2_u8), &huge).unwrap();
            for (all, chosen) in (0..40_usize).flat_map(|less| (0..30).map(move |chosen| (less, chosen))) {
                let all = &huge - all;
                let exact = modulus.of_big(&binomial(&all, chosen, &budget).unwrap());
                assert_eq!(residues.binomial(&all, &chosen.into()).unwrap(), exact, "{all} {chosen} {modulus:?}");
            }
        }
    }
}
