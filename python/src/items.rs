//! Printed items as Python's values. Long numbers cross as bytes: Python's own decimals are quadratic, and capped.

use dashu_int::IBig;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyInt, PyList};
use ways::Item;

/// What a spec printed. It is built without the GIL, and becomes a `ways.Answer`.
pub struct Printed {
    text: String,
    lines: Vec<Vec<Value>>,
}

enum Value {
    Integer(IBig),
    Fraction(IBig, IBig),
    Truth(bool),
    Text(String),
    None,
}

impl Printed {
    pub fn new<'a>(texts: &[Vec<String>], lines: impl Iterator<Item = Vec<Item<'a>>>) -> Self {
        let text = texts.iter().map(|items| items.join(" ")).collect::<Vec<_>>().join("\n");
        Self { text, lines: lines.map(|items| items.into_iter().map(Value::new).collect()).collect() }
    }
}

impl Value {
    fn new(item: Item<'_>) -> Self {
        let number = |digits: &str| digits.parse().expect("the library prints a number in decimal");
        match item {
            Item::Integer(digits) => Self::Integer(number(digits)),
            Item::Fraction(above, below) => Self::Fraction(number(above), number(below)),
            Item::Truth(holds) => Self::Truth(holds),
            Item::Text(text) => Self::Text(text.into()),
            Item::None => Self::None,
        }
    }

    fn into_python<'py>(self, results: &Bound<'py, PyModule>) -> PyResult<Bound<'py, PyAny>> {
        let py = results.py();
        py.check_signals()?;
        match self {
            Self::Integer(number) => integer(py, &number),
            Self::Fraction(above, below) => {
                results.call_method1("fraction", (integer(py, &above)?, integer(py, &below)?))
            }
            Self::Truth(holds) => holds.into_bound_py_any(py),
            Self::Text(text) => text.into_bound_py_any(py),
            Self::None => Ok(py.None().into_bound(py)),
        }
    }
}

impl<'py> IntoPyObject<'py> for Printed {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let (results, lines) = (py.import("ways._results")?, PyList::empty(py));
        for items in self.lines {
            lines.append(items.into_iter().map(|item| item.into_python(&results)).collect::<PyResult<Vec<_>>>()?)?;
        }
        results.call_method1("Answer", (self.text, lines))
    }
}

fn integer<'py>(py: Python<'py>, number: &IBig) -> PyResult<Bound<'py, PyAny>> {
    if let Ok(small) = i64::try_from(number) {
        return small.into_bound_py_any(py);
    }
    let (bytes, signed) = (PyBytes::new(py, &number.to_le_bytes()), [("signed", true)].into_py_dict(py)?);
    py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&signed))
}

#[pyfunction]
pub fn from_decimal<'py>(py: Python<'py>, digits: &str) -> PyResult<Bound<'py, PyAny>> {
    integer(py, &py.detach(|| digits.parse::<IBig>()).map_err(|error| PyValueError::new_err(error.to_string()))?)
}

/// The number with these bytes, in two's complement from the lowest on.
#[pyfunction]
pub fn to_decimal(py: Python<'_>, little_endian: &[u8]) -> String {
    py.detach(|| IBig::from_le_bytes(little_endian).to_string())
}
