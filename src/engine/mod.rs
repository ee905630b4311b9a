//! Engines take a [`Plan`] and give a [`Tally`]. One always works, and the others may decline.

mod choose;
mod contract;
mod flood;
mod frontier;
pub(crate) mod graph;
mod job;
mod meet;
mod parallel;
mod power;
mod quadrant;
mod residues;
mod search;
mod sweep;
mod tally;

pub use choose::ENGINES;
pub(crate) use choose::{Offer, evaluate, offers, show_seconds};
pub(crate) use tally::{Collector, Group, Tally, amount_of};
