//! Write the rules of a path-counting puzzle in a few lines, and get the exact answer.
#![allow(dead_code, unused_imports)]

mod bind;
mod check;
mod cli;
mod diagnostic;
mod engine;
mod expr;
mod number;
mod plan;
mod syntax;

#[doc(hidden)]
pub use cli::command_line;
