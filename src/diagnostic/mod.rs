//! Sources, spans and reports, and the budget of time and memory that every stage draws on.

mod budget;
mod code;
mod excerpt;
mod machine;
mod message;
mod printable;
mod report;
mod source;
mod spelling;

pub(crate) use budget::{Budget, Reservation, show_bytes};
pub(crate) use code::{Class, Code};
pub(crate) use machine::default_memory;
pub(crate) use message::{Diagnostic, Fallible};
pub(crate) use printable::{is_invisible, printable};
pub use report::Report;
pub(crate) use source::{Source, Span};
pub(crate) use spelling::nearest;
