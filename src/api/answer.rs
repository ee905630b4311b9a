//! What a run gives.

use std::fmt;

use serde::Serialize;

use crate::diagnostic::Report;
use crate::solve::{Used, as_text};

/// The lines that a spec printed, and the warnings on the way.
///
/// It displays as `ways run` prints it, and serialises as `ways run --json` does.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Answer {
    pub(super) lines: Vec<Vec<String>>,
    #[serde(rename = "reports")]
    pub(super) warnings: Vec<Report>,
    #[serde(skip)]
    pub(super) used: Used,
}

impl Answer {
    /// Each line as its items. They are text, so that no digit is lost.
    pub fn lines(&self) -> &[Vec<String>] {
        &self.lines
    }

    /// The warnings that the spec does not `allow`.
    pub fn warnings(&self) -> &[Report] {
        &self.warnings
    }

    /// For the project's own tests: the engines that ran.
    #[doc(hidden)]
    pub fn engines(&self) -> &[&'static str] {
        &self.used.engines
    }

    /// For the project's own tests: the rewrites that applied.
    #[doc(hidden)]
    pub fn rewrites(&self) -> &[&'static str] {
        &self.used.rewrites
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&as_text(&self.lines))
    }
}
