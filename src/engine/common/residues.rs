//! Lets an engine that only knows residues give exact sums too, by the Chinese remainder theorem.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::job::Stop;
use super::tally::{Group, Tally};
use crate::diagnostic::Fallible;
use crate::engine::common::costs::step;
use crate::expr::Type;
use crate::host::Budget;
use crate::number::long::ProductTree;
use crate::number::{Amount, Modulus, is_prime};
use crate::plan::Plan;

/// No more primes are taken, since the later ones would lie too far below their power of two.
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

        Ok(Self { list: largest_primes(width, count as usize, budget)?, exact: true })
    }

    /// The plan's tally, from one for each modulus. A group that one of them lacks is 0 there.
    pub fn combine(&self, mut tallies: Vec<Tally>, budget: &Budget) -> Fallible<Tally> {
        if !self.exact {
            return Ok(tallies.pop().unwrap_or_default());
        }

        let (mut combined, mut meter) = (Tally::default(), budget.meter());
        // Mostly all have the same keys, which one pass shows.
        let brings_keys =
            |(index, tally): &(usize, &Tally)| *index == 0 || !tally.groups.keys().eq(tallies[0].groups.keys());
        for (key, group) in tallies.iter().enumerate().filter(brings_keys).flat_map(|(_, tally)| &tally.groups) {
            meter.spend(step::EVALUATION)?;
            if !combined.groups.contains_key(key) {
                let sums = vec![Amount::of(0, None); group.sums.len()];
                combined.groups.insert(key.clone(), Group { best: group.best.clone(), sums });
            }
        }

        let tree = ProductTree::new(&self.list, &mut meter)?;
        let mut waiting: Vec<_> = tallies.iter().map(|tally| tally.groups.iter().peekable()).collect();
        for (key, group) in &mut combined.groups {
            let parts: Vec<_> = waiting.iter_mut().map(|groups| groups.next_if(|(own, _)| *own == key)).collect();
            for (index, sum) in group.sums.iter_mut().enumerate() {
                let residue = |part: &Option<(_, &Group)>| match part.map(|(_, group)| &group.sums[index]) {
                    Some(Amount::Residue(residue, _)) => *residue,
                    _ => 0,
                };
                *sum = Amount::Whole(tree.join(parts.iter().map(residue), &mut meter)?);
                meter.spend(step::EVALUATION * tallies.len() as u64)?;
            }
        }
        Ok(combined)
    }
}

/// So many of the primes below `2^width`, falling.
pub(crate) fn largest_primes(width: u32, count: usize, budget: &Budget) -> Fallible<Vec<Modulus>> {
    let mut primes = PRIMES.lock().unwrap_or_else(PoisonError::into_inner);
    let primes = primes.entry(width).or_default();
    let mut candidate = primes.last().copied().unwrap_or((1 << width) + 1);
    while primes.len() < count {
        candidate -= 2;
        if is_prime(candidate) {
            primes.push(candidate);
            // No work is counted, or a verdict on work would depend on which primes earlier runs have found.
            budget.check_interruption()?;
        }
    }
    Ok(primes[..count].iter().copied().map(Modulus::new).collect())
}
