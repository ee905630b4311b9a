//! From questions to plans, from plans to tallies by the quickest engine, and from tallies to printed lines.

mod choose;
mod family;
mod loops;
mod no_paths;
mod print;
mod run;
mod solver;

pub use choose::ENGINES;
pub(crate) use choose::{Offer, evaluate, offers};
pub(crate) use no_paths::why_no_paths;
pub(crate) use print::{Printer, questions};
pub(crate) use run::{Runner, as_text};
pub(crate) use solver::{Solver, Used};
