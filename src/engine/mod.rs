//! Engines take a [`Plan`] and give a [`Tally`]. One always works, and the others may decline.

mod choose;
mod job;
mod parallel;
mod power;
mod residues;
mod tally;

pub(crate) use tally::Tally;
