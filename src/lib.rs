//! Write the rules of a path-counting puzzle in a few lines, and get the exact answer.
//!
//! ```
//! use std::time::Duration;
//! use ways::{Options, Spec};
//!
//! let spec = Spec::parse("walls.ways", "
//!     param n = 3
//!     grid n by n
//!     read walls: cells
//!     moves right, down
//!     block walls
//! ")?;
//! let options = Options::new().set("n", "40").timeout(Duration::from_secs(10));
//! assert_eq!(spec.run("1 2", &options)?.to_string(), "13608507434599516007800\n");
//!
//! let error = spec.run("9 9", &Options::new()).unwrap_err();
//! assert_eq!(error.reports()[0].code(), "ways::outside_grid");
//! # Ok::<(), ways::Error>(())
//! ```
//!
//! A spec goes one way through these stages, each a private module:
//!
//! | stage | takes | gives |
//! |---|---|---|
//! | `syntax` | DSL text or TOML | statements with their places |
//! | `check` | those | a model: names resolved, types known |
//! | `bind` | the model and the input | a puzzle with no unknowns, one a case |
//! | `plan` | the puzzle and a question | a walk over cells and integer registers, as small as can be proved |
//! | `engine` | the plan | a tally, from whichever engine is estimated to be quickest |
//! | `report` | the tallies | the lines of each `print` |
#![warn(missing_docs)]

mod api;
mod bind;
mod check;
mod cli;
mod diagnostic;
mod engine;
mod expr;
mod host;
mod number;
mod plan;
mod solve;
mod syntax;
mod tools;

pub use api::{Answer, Error, Example, Options, Spec};
#[doc(hidden)]
pub use cli::command_line;
pub use diagnostic::Report;
pub use host::{Host, Progress};
#[doc(hidden)]
pub use {plan::REWRITES, solve::ENGINES};
