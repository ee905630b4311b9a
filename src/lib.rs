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
//! A [`Session`] streams its input and its answer, and offers the tools of the `ways` command. What each gives displays
//! as the command prints it, and serialises as `--json` does.
//!
//! ```
//! use std::ops::ControlFlow;
//! use ways::{BuiltIn, Options, Selection, Session};
//!
//! let session = Session::open(BuiltIn::find("A000108")?.to_input(), &Options::new().set("n", "2"))?;
//! let mut paths = Vec::new();
//! session.paths("".into(), 1, &Selection::First(10), |path| {
//!     paths.push(path.to_string());
//!     ControlFlow::Continue(())
//! })?;
//! assert_eq!(paths.len(), 2);
//! assert!(session.show("".into(), 1, Some(&paths[0]))?.to_svg().starts_with("<svg"));
//! # Ok::<(), ways::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | check a spec, or an input | [`Session::check`], [`Session::validate`] |
//! | run examples and a judge's cases | [`Spec::test_example`], [`Spec::test_case`] |
//! | explain, draw | [`Session::explain`], [`Session::show`] |
//! | list, sample or judge paths | [`Session::paths`], [`Session::why`] |
//! | get a sequence, guess its formula | [`Session::sequence`], [`Session::guess`], [`Session::extend`] |
//! | spread a long count over machines | [`Session::share`], [`Join`] |
//! | make inputs, test a program | [`Session::generate`], [`Session::stress`] |
//! | set a contest's problem | [`Session::generate_tests`], [`Validator`], [`Session::package`] |
//! | cancel a run, follow its progress | [`Host`] |
//! | underline a mistake, repair it | [`Report::places`], [`Report::repairs`] |
//! | colour, complete, rename or format a text | [`Analysis`], [`Formatted`] |
//!
//! The default features are `cli`, the command, and `lsp`, its language server. Without them the crate has no terminal
//! or process code, and builds for WebAssembly.
#![warn(missing_docs)]
#![cfg_attr(not(test), deny(clippy::disallowed_methods))]

mod api;
mod bind;
mod check;
#[cfg(feature = "cli")]
#[allow(clippy::disallowed_methods)]
mod cli;
mod diagnostic;
mod engine;
mod expr;
#[allow(clippy::disallowed_methods)]
mod host;
#[cfg(feature = "lsp")]
#[allow(clippy::disallowed_methods)]
mod lsp;
mod number;
mod plan;
mod solve;
mod syntax;
mod tools;

pub use api::*;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::command_line;
#[doc(hidden)]
pub use {plan::REWRITES, solve::ENGINES};
