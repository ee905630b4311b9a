//! The library's public face: load a spec, run it, read the answer or the error.

mod answer;
mod options;
mod session;
mod spec;

pub use answer::{Answer, Error};
pub use options::Options;
pub(crate) use session::{Listener, Session};
pub use spec::{Example, Spec};
