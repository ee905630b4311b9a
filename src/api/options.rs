//! Params and limits for a run.

use std::time::Duration;

use crate::host::Budget;
use crate::host::{Host, System};

/// How to run a spec. The default takes every core, three quarters of the memory, and as long as it needs.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    /// Each is `NAME=EXPR`.
    pub(crate) settings: Vec<String>,
    pub(crate) engine: Option<String>,
    pub(crate) skipped: Vec<String>,
    pub(crate) ignore_bounds: bool,
    pub(crate) threads: Option<usize>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) max_memory: Option<u64>,
    pub(crate) portable: bool,
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the `param` called `name` by an expression, such as `"10^9 + 7"`.
    pub fn set(mut self, name: &str, expression: &str) -> Self {
        self.settings.push(format!("{name}={expression}"));
        self
    }

    /// Forces an engine; the run fails with its reason if it declines.
    pub fn engine(self, name: &str) -> Self {
        Self { engine: Some(name.into()), ..self }
    }

    /// Uses at most this many threads. The answer never depends on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Fails once the run has taken this long.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Fails rather than take more than this many bytes.
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { max_memory: Some(bytes), ..self }
    }

    /// Makes a value outside a `read`'s range, or a broken `assume`, only a warning.
    pub fn no_bounds(self) -> Self {
        Self { ignore_bounds: true, ..self }
    }

    /// For the project's own tests: leaves out one of the planner's rewrites.
    #[doc(hidden)]
    pub fn without_rewrite(mut self, name: &str) -> Self {
        self.skipped.push(name.into());
        self
    }

    /// For the project's own tests: uses no vector instructions that a processor may lack.
    #[doc(hidden)]
    pub fn portable(self) -> Self {
        Self { portable: true, ..self }
    }

    /// A budget whose time starts now.
    pub(crate) fn budget(&self) -> Budget {
        let threads = self.threads.unwrap_or_else(|| System.threads());
        let mut budget = Budget::new(self.timeout, self.max_memory.unwrap_or_else(|| System.memory()), threads);
        budget.portable = self.portable;
        budget
    }
}
