//! `ways._native`, the compiled half of the Python package. `ways/_native.pyi` has its types.

mod call;
mod items;
mod reports;
mod spec;
mod tools;
mod worker;

use std::ffi::OsString;
use std::process::ExitCode;

use pyo3::prelude::*;

/// Runs the `ways` command, and gives its exit status.
#[pyfunction]
fn command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    let code = py.detach(|| ways::command_line_of(arguments));
    // An `ExitCode` can only be compared.
    (0..=u8::MAX).find(|status| ExitCode::from(*status) == code).unwrap_or(1)
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::command_line;
    #[pymodule_export]
    use super::items::{from_decimal, to_decimal};
    #[pymodule_export]
    use super::reports::{timeout_error, usage_error};
    #[pymodule_export]
    use super::spec::Spec;
    #[pymodule_export]
    use super::tools::{answer, explain, guess, join, paths, sequence, share, show};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
