//! From questions to plans, from plans to tallies by the quickest engine, and from tallies to printed lines.

mod cases;
mod choose;
mod family;
mod loops;
mod no_paths;
mod print;
mod printout;
mod results;
mod rounding;
mod run;
pub(crate) mod sequence;
mod shares;
mod solver;
pub(crate) mod tree;

pub use choose::ENGINES;
pub(crate) use choose::{Foreseen, GRAPH, Offer, Rehearsal, evaluate, offers};
pub(crate) use family::FamilyTree;
pub(crate) use no_paths::why_no_paths;
pub(crate) use print::Printer;
pub(crate) use printout::Printout;
pub(crate) use results::{Method, Outline, optimum, outlines, with_fewest_states};
pub(crate) use run::{Runner, as_text};
pub(crate) use shares::{Findings, Ledger, Sharing, is_accident};
pub(crate) use solver::{Solver, Used, Walks};
