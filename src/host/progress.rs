//! How far a run has got.

use std::fmt;

/// What a run is doing, and how far it has got. It displays as in "sweeping the grid, 40% done".
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The work in hand, as in "sweeping the grid".
    pub stage: String,
    /// The units of that work that are finished.
    pub done: u64,
    /// The units that it has in all, or 0 if that is unknown.
    pub total: u64,
    /// Why the work is long, once some of it is expected to take more than ten seconds.
    pub cause: Option<String>,
}

impl Default for Progress {
    fn default() -> Self {
        Self { stage: "reading the spec".into(), done: 0, total: 0, cause: None }
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.stage)?;
        match (self.done, self.total) {
            (0, 0) => Ok(()),
            (done, 0) => write!(formatter, ", {done} so far"),
            (done, total) => write!(formatter, ", {:.0}% done", (100.0 * done as f64 / total as f64).min(99.0)),
        }
    }
}
