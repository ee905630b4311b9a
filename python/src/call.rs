//! From a `ways._call.Call` to a session of the library.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use ways::{Error, Input, Options, Session};

use crate::reports::duration;
use crate::spec::Spec;
use crate::worker;

/// A copy of a call, which holds nothing of Python's.
pub struct Call {
    spec: ways::Spec,
    input: Option<Vec<u8>>,
    settings: Settings,
}

#[derive(FromPyObject)]
struct Settings {
    params: Vec<(String, String)>,
    timeout: Option<f64>,
    threads: Option<usize>,
    max_memory: Option<u64>,
    engine: Option<String>,
    no_bounds: bool,
}

impl Call {
    /// Does the work on the call's options, with the call as its listener.
    pub fn with_options<T: Send + 'static>(
        call: &Bound<'_, PyAny>,
        work: impl FnOnce(&Self, Options) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let copy = Self {
            spec: call.getattr("spec")?.cast::<Spec>()?.get().checked.clone(),
            input: call.getattr("input")?.extract::<Option<PyBackedBytes>>()?.map(|bytes| bytes.to_vec()),
            settings: call.extract()?,
        };
        worker::run(call.py(), Some(call), move |options| work(&copy, copy.settings.apply(options)))
    }

    /// The same on a session of the call's spec.
    pub fn with_session<T: Send + 'static>(
        call: &Bound<'_, PyAny>,
        work: impl FnOnce(&Self, Session) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        Self::with_options(call, |call, options| work(call, Session::new(&call.spec, &options)?))
    }

    /// The input, which is empty if none was given.
    pub fn input(&self) -> Input<'_> {
        self.given_input().unwrap_or_else(|| "".into())
    }

    pub fn given_input(&self) -> Option<Input<'_>> {
        self.input.as_deref().map(|bytes| Input::reader("input", bytes, Some(bytes.len() as u64)))
    }
}

impl Settings {
    fn apply(&self, options: Options) -> Options {
        let mut options = self.params.iter().fold(options, |options, (name, value)| options.set(name, value));
        options = self.timeout.map(duration).into_iter().fold(options, Options::timeout);
        options = self.threads.into_iter().fold(options, Options::threads);
        options = self.max_memory.into_iter().fold(options, Options::max_memory);
        options = self.engine.as_deref().into_iter().fold(options, Options::engine);
        if self.no_bounds { options.no_bounds() } else { options }
    }
}
