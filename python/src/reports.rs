//! The library's reports and errors as the classes of `ways._reports`.

use std::time::Duration;

use pyo3::prelude::*;
use ways::{Error, Progress, Report};

const MODULE: &str = "ways._reports";

pub fn report<'py>(py: Python<'py>, report: &Report) -> PyResult<Bound<'py, PyAny>> {
    let json = serde_json::json!(report).to_string();
    py.import(MODULE)?.call_method1("report_from", (json, report.render(false)))
}

pub fn exception(py: Python<'_>, error: &Error) -> PyErr {
    instance(py, error).map_or_else(|failure| failure, PyErr::from_value)
}

fn instance<'py>(py: Python<'py>, error: &Error) -> PyResult<Bound<'py, PyAny>> {
    let reports = error.reports().iter().map(|each| report(py, each)).collect::<PyResult<Vec<_>>>()?;
    py.import(MODULE)?.call_method1("Error", (reports, error.is_limit()))
}

/// The error `ways::usage`, for an argument that the library cannot be given.
#[pyfunction]
pub fn usage_error<'py>(py: Python<'py>, message: &str, help: &str) -> PyResult<Bound<'py, PyAny>> {
    instance(py, &Error::usage(message).help(help))
}

/// The error `ways::timeout`, for a time limit that spans several runs.
#[pyfunction]
pub fn timeout_error(py: Python<'_>, seconds: f64, stage: String) -> PyResult<Bound<'_, PyAny>> {
    let mut progress = Progress::default();
    progress.stage = stage;
    instance(py, &Error::timeout(duration(seconds), &progress))
}

/// More seconds than a `Duration` holds are as good as for ever.
pub fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}
