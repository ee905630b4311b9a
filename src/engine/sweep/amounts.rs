//! Arithmetic on amounts: 0 where no path arrives, and else a residue written as a number from 1 to the modulus.

use crate::number::Modulus;

/// The sum of two amounts. Both are below 2^63, so it cannot overflow.
#[inline(always)]
pub(super) fn add_amounts(a: u64, b: u64, modulus: u64) -> u64 {
    a + b - std::hint::select_unpredictable(a + b > modulus, modulus, 0)
}

/// The amount that a reached state has for this residue.
#[inline(always)]
pub(super) fn reached_amount(residue: u64, modulus: Modulus) -> u64 {
    if residue == 0 { modulus.get() } else { residue }
}
