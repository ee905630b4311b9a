//! Where the lines and the warnings of a session go.

use super::{Console, Outcome, Stop};
use crate::api::{Error, Listener};
use crate::diagnostic::{Code, Diagnostic, Fallible, Report};

/// Passes both to the console as they come.
pub(super) struct Printing {
    console: &'static Console,
    /// Why the console took no more. The session knows only that it was told to stop.
    stop: Option<Stop>,
}

impl Printing {
    pub fn new(console: &'static Console) -> Self {
        Self { console, stop: None }
    }

    /// What came of a session that this listened to.
    pub fn outcome<T>(self, result: Result<T, Error>) -> Outcome<T> {
        self.stop.map_or_else(|| Ok(result?), Err)
    }
}

impl Listener for Printing {
    fn line(&mut self, items: Vec<String>) -> Fallible<()> {
        self.console.items(&items).map_err(|stop| {
            self.stop = Some(stop);
            Diagnostic::new(Code::File, "standard output takes no more")
        })
    }

    fn warning(&mut self, warning: Report) {
        self.console.report(warning);
    }
}
