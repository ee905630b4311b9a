//! Sources, spans and reports, and the budget of time and memory that every stage draws on.

mod budget;
mod code;
mod message;
mod source;
mod spelling;

pub(crate) use budget::{Budget, Reservation, show_bytes};
pub(crate) use code::{Class, Code};
pub(crate) use message::{Diagnostic, Fallible, Label};
pub(crate) use source::{Source, Span};
pub(crate) use spelling::nearest;
