//! What factorials and their look-ups take, in seconds.

/// One number of a full table of factorials and their inverses, where residues fit 32 bits.
pub const TABLE_ENTRY: f64 = 5e-9;
/// One factor of a factorial that is worked out from a sample, where residues fit 32 bits.
pub const SAMPLED_FACTOR: f64 = 5e-10;
/// One look-up of a factorial that fits 32 bits.
pub const NARROW_LOOKUP: f64 = 2e-9;
/// One look-up of a wider factorial.
pub const WIDE_LOOKUP: f64 = 6e-9;
/// One digit of a factorial that is taken digit by digit.
pub const DIGIT: f64 = 8e-9;

/// The work of one product modulo a word.
pub const PRODUCT_WORK: u64 = 5;
