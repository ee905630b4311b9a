//! A checked spec, with the text that pickles it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use pyo3::types::PyType;
use ways::{Analysis, BuiltIn, Error, Input, Options, Session, SymbolKind};

use crate::worker;

#[pyclass(frozen, module = "ways._native")]
pub struct Spec {
    pub checked: ways::Spec,
    #[pyo3(get)]
    text: String,
}

#[pymethods]
impl Spec {
    #[new]
    fn new(py: Python<'_>, name: String, text: String) -> PyResult<Self> {
        worker::run(py, None, move |options| Self::open(&name, text.as_bytes(), &options))
    }

    /// As for the command, a file hides the built-in spec of its name.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        worker::run(py, None, move |options| match path.to_str().filter(|name| name.starts_with('@')) {
            Some(name) if !path.exists() => Self::built_in(name, &options),
            _ => Self::file(&path, &options),
        })
    }

    #[getter]
    fn name(&self) -> &str {
        self.checked.name()
    }

    #[getter]
    fn reads_input(&self) -> bool {
        self.checked.reads_input()
    }

    /// It is checked again where it is unpickled.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (&str, &str)) {
        (py.get_type::<Self>(), (self.name(), &self.text))
    }

    /// The names of the `param`s.
    fn params(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        let (name, text) = (self.name().to_owned(), self.text.clone());
        worker::run(py, None, move |options| {
            let analysis = Analysis::new(&name, &text, &options);
            let params = analysis.symbols().iter().filter(|symbol| symbol.kind() == SymbolKind::Param);
            Ok(params.map(|param| param.name().to_owned()).collect())
        })
    }
}

impl Spec {
    fn built_in(name: &str, options: &Options) -> Result<Self, Error> {
        let spec = BuiltIn::find(name)?;
        Ok(Self { checked: Session::open(spec.to_input(), options)?.spec().clone(), text: spec.text().into() })
    }

    fn file(path: &Path, options: &Options) -> Result<Self, Error> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Error::file(format!("cannot read `{name}`: {error}")))?;
        Self::open(&name, file, options)
    }

    /// The library decides how much of the file is read, so one without an end meets its limit.
    fn open(name: &str, reader: impl Read + Send, options: &Options) -> Result<Self, Error> {
        let mut tee = Tee { reader, bytes: Vec::new() };
        let checked = Session::open(Input::reader(name, &mut tee, None), options)?.spec().clone();
        Ok(Self { checked, text: Input::reader(name, tee.bytes.as_slice(), None).into_text()? })
    }
}

/// Keeps what is read.
struct Tee<R> {
    reader: R,
    bytes: Vec<u8>,
}

impl<R: Read> Read for Tee<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.bytes.extend_from_slice(&buffer[..count]);
        Ok(count)
    }
}
