//! Sources, spans and reports.

mod code;
mod excerpt;
mod lines;
mod message;
mod place;
mod printable;
mod repair;
mod report;
mod source;
mod spelling;
mod units;

pub(crate) use code::{Class, Code};
pub(crate) use lines::{LineCounter, ending as line_ending};
pub(crate) use message::{Diagnostic, Fallible};
pub use place::Place;
pub(crate) use printable::is_invisible;
pub use printable::printable;
pub use repair::{Edit, Repair};
pub(crate) use report::Identity;
pub use report::Report;
pub(crate) use source::{Source, Span, is_toml};
pub use spelling::nearest;
pub(crate) use units::{show_bytes, show_seconds};
