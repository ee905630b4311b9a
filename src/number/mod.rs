//! What paths add up to: residues, and exact integers and fractions.

mod modulus;

pub(crate) use modulus::{Modulus, gcd};
