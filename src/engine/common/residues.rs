//! Lets an engine that only knows residues give exact sums too, by the Chinese remainder theorem.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use dashu_int::{IBig, UBig};

use super::job::Stop;
use super::tally::Tally;
use crate::diagnostic::Fallible;
use crate::engine::common::costs::step;
use crate::expr::Type;
use crate::host::Budget;
use crate::number::{Amount, Modulus, is_prime};
use crate::plan::Plan;

/// No more primes are taken, since putting residues together takes the square of their number.
const MAX_PRIMES: f64 = 40_000.0;

/// The primes found so far below each power of two, falling. Every engine asks for them for every plan.
static PRIMES: Mutex<BTreeMap<u32, Vec<u64>>> = Mutex::new(BTreeMap::new());

/// The plan's own modulus, or enough primes to tell its exact sums.
pub(crate) struct Moduli {
    pub list: Vec<Modulus>,
    exact: bool,
}

impl Moduli {
    /// For exact sums, takes the largest primes below `2^width`. `path_bits` is the engine's own bound on the
    /// logarithm of the summed absolute weights, if it has a better one than the plan's. Declines exact fractions.
    pub fn new(plan: &Plan, width: u32, path_bits: Option<f64>, budget: &Budget) -> Result<Self, Stop> {
        if !plan.counts_exactly() {
            return Ok(Self { list: vec![plan.modulus.unwrap_or(Modulus::new(1))], exact: false });
        }
        let mut numbers = plan.moves.iter().map(|rule| &rule.weight).chain([&plan.start_weight]).chain(&plan.goal.sums);
        if numbers.any(|number| number.ty == Type::Fraction) {
            return Err(Stop::declined("the exact answer may be a fraction"));
        }

        let bits = plan.sum_bits(path_bits);
        // Each prime is within a thousandth of a bit of its power of two.
        let count = (bits / (f64::from(width) - 0.001)).ceil().max(1.0);
        if count.is_nan() || count > MAX_PRIMES {
            return Err(Stop::declined("without `mod`, the exact count may have too many digits"));
        }

        let mut primes = PRIMES.lock().unwrap_or_else(PoisonError::into_inner);
        let primes = primes.entry(width).or_default();
        let mut candidate = primes.last().copied().unwrap_or((1 << width) + 1);
        while primes.len() < count as usize {
            candidate -= 2;
            if is_prime(candidate) {
                primes.push(candidate);
                // No work is counted, or a verdict on work would depend on which primes earlier runs have found.
                budget.check_interruption()?;
            }
        }
        Ok(Self { list: primes[..count as usize].iter().copied().map(Modulus::new).collect(), exact: true })
    }

    /// The plan's tally, from one for each modulus. A group that one of them lacks is 0 there.
    pub fn combine(&self, mut tallies: Vec<Tally>, budget: &Budget) -> Fallible<Tally> {
        if !self.exact {
            return Ok(tallies.pop().unwrap_or_default());
        }

        let (mut combined, mut meter) = (Tally::default(), budget.meter());
        for (key, group) in tallies.iter().flat_map(|tally| &tally.groups) {
            meter.spend(step::EVALUATION)?;
            if !combined.groups.contains_key(key) {
                let sums = vec![Amount::of(0, None); group.sums.len()];
                combined.groups.insert(key.clone(), super::tally::Group { best: group.best.clone(), sums });
            }
        }

        // Each modulus adds one digit to every sum, in the mixed radix of the moduli (Garner).
        let mut product = UBig::ONE;
        for (modulus, tally) in self.list.iter().zip(&tallies) {
            let inverse = modulus.inverse(&product % modulus.get()).unwrap_or(0);
            for (key, group) in &mut combined.groups {
                for (index, sum) in group.sums.iter_mut().enumerate() {
                    let (Amount::Whole(sum), known) = (sum, tally.groups.get(key).map(|group| &group.sums[index]))
                    else {
                        continue;
                    };
                    let residue = if let Some(Amount::Residue(residue, _)) = known { *residue } else { 0 };
                    let digit = modulus.multiply(modulus.subtract(residue, modulus.of_big(sum)), inverse);
                    // Digits from -p/2 to p/2 give the sum its sign.
                    let digit = digit as i64 - if digit > modulus.get() / 2 { modulus.get() as i64 } else { 0 };
                    *sum += IBig::from(digit) * &product;
                    meter.spend(step::EVALUATION + step::PRODUCT * product.as_words().len() as u64)?;
                }
            }
            product *= modulus.get();
            meter.spend(step::SETUP + step::PRODUCT * product.as_words().len() as u64)?;
        }
        Ok(combined)
    }
}
