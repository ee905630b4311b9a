//! Sources, spans and reports.

mod code;
mod excerpt;
mod lines;
mod message;
mod place;
mod printable;
mod report;
mod source;
mod spelling;
mod units;

pub(crate) use code::{Class, Code};
pub(crate) use lines::LineCounter;
pub(crate) use message::{Diagnostic, Fallible};
pub use place::Place;
pub(crate) use printable::is_invisible;
pub use printable::printable;
pub(crate) use report::Identity;
pub use report::Report;
pub(crate) use source::{Source, Span};
pub use spelling::nearest;
pub(crate) use units::{show_bytes, show_seconds};
