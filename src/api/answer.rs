//! What a run gives.

use std::fmt;

use crate::diagnostic::{Class, Report};
use crate::solve::Used;

/// The lines that a spec printed, and the warnings on the way. It displays as the command prints it.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub(crate) lines: Vec<Vec<String>>,
    pub(crate) warnings: Vec<Report>,
    pub(crate) used: Used,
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
        self.lines.iter().try_for_each(|line| writeln!(formatter, "{}", line.join(" ")))
    }
}

/// Why a spec was not loaded or not answered. It displays as its reports, without colour.
#[derive(Clone, Debug)]
pub struct Error {
    pub(crate) reports: Vec<Report>,
    /// The gravest among the reports, but `Usage` for any mistake in a setting.
    pub(crate) class: Class,
}

impl Error {
    pub(crate) fn new(reports: Vec<Report>) -> Self {
        let has = |class: Class| reports.iter().any(|report| report.class() == class);
        let class = [Class::Usage, Class::Limit].into_iter().find(|class| has(*class)).unwrap_or(Class::Mistake);
        Self { reports, class }
    }

    /// One or more errors.
    pub fn reports(&self) -> &[Report] {
        &self.reports
    }

    /// Whether a limit was reached, as against a mistake being found.
    pub fn is_limit(&self) -> bool {
        self.class == Class::Limit
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reports.iter().try_for_each(|report| formatter.write_str(&report.render(false)))
    }
}

impl std::error::Error for Error {}
