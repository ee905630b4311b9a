//! A small state and an enormous length: powers of a transfer matrix.

mod ladder;
mod matrix;
mod recurrence;
mod semiring;

pub(crate) use matrix::Matrix;
