//! Lets an engine that only knows residues give exact sums too, by the Chinese remainder theorem.

use super::Tally;
use super::job::Stop;
use crate::diagnostic::Budget;
use crate::number::Modulus;
use crate::plan::Plan;

/// The plan's own modulus, or enough primes to tell its exact sums.
pub(crate) struct Moduli {
    pub list: Vec<Modulus>,
}

impl Moduli {
    /// For exact sums, takes the largest primes below `2^width`. `path_bits` is the engine's own bound on the
    /// logarithm of the summed absolute weights, if it has a better one than the plan's. Declines exact fractions.
    pub fn new(_plan: &Plan, _width: u32, _path_bits: Option<f64>, _budget: &Budget) -> Result<Self, Stop> {
        todo!()
    }

    /// The plan's tally, from one for each modulus.
    pub fn combine(&self, _tallies: Vec<Tally>) -> Tally {
        todo!()
    }
}
