//! What paths add up to: residues, and exact integers and fractions.

mod amount;
mod factors;
pub(crate) mod long;
mod modulus;
mod montgomery;
mod multinomials;
mod ring;
mod semiring;
mod vectors;

pub(crate) use amount::Amount;
pub(crate) use factors::is_prime;
pub(crate) use modulus::{Modulus, gcd, lcm};
pub(crate) use montgomery::Montgomery;
pub(crate) use multinomials::{Multinomials, OnDemand};
pub(crate) use ring::{Ring, WideSum};
pub(crate) use semiring::Semiring;
pub(crate) use vectors::widest_vectors;
