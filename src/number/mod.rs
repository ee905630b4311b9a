//! What paths add up to: residues, and exact integers and fractions.

mod factors;
mod modulus;
mod ring;

pub(crate) use factors::is_prime;
pub(crate) use modulus::{Modulus, gcd};
pub(crate) use ring::{Ring, wide_sum};
