//! Sources, spans and reports.

mod code;
mod excerpt;
mod message;
mod printable;
mod report;
mod source;
mod spelling;
mod units;

pub(crate) use code::{Class, Code};
pub(crate) use message::{Diagnostic, Fallible};
pub(crate) use printable::{is_invisible, printable};
pub use report::Report;
pub(crate) use source::{Source, Span};
pub(crate) use spelling::nearest;
pub(crate) use units::{show_bytes, show_seconds};
