//! One function for each of the library's tools. Each takes a `ways._call.Call`.

use std::ops::{ControlFlow, RangeInclusive};

use pyo3::prelude::*;
use ways::{Error, Input, Join, Path, Selection, Session, Task};

use crate::call::Call;
use crate::items::Printed;

/// A `param`, with its first and its last value.
type Values = (String, i64, i64);
/// Each cell as its coordinates.
type Cells = Vec<Vec<i64>>;

/// A text picture is as wide as a notebook's cell.
const PICTURE_WIDTH: usize = 100;
/// Without a range, a guess begins at the first of these values that the spec takes.
const FIRST_VALUES: RangeInclusive<i64> = 0..=9;

#[pyfunction]
pub fn answer(call: &Bound<'_, PyAny>) -> PyResult<Printed> {
    Call::with_session(call, |call, session| printed(&session, call.input()))
}

#[pyfunction]
pub fn sequence(call: &Bound<'_, PyAny>, values: Values) -> PyResult<Vec<Printed>> {
    let (name, first, last) = values;
    Call::with_session(call, move |call, session| terms(&session, &name, first..=last, call.input()))
}

/// A share that has met a mistake is returned too, since the join reports that.
#[pyfunction]
pub fn share(call: &Bound<'_, PyAny>, values: Option<Values>, number: usize, count: usize) -> PyResult<String> {
    let task = values.map_or_else(Task::default, |(name, first, last)| Task::sequence(&name, first..=last));
    Call::with_session(call, move |call, session| Ok(session.share(number, count, &task, call.input())?.to_string()))
}

/// The one answer of a run, or each term of a sequence.
#[pyfunction]
pub fn join(call: &Bound<'_, PyAny>, shares: Vec<String>) -> PyResult<Vec<Printed>> {
    Call::with_options(call, move |_, options| {
        let join = Join::new(shares.iter().map(|share| Input::text("share", share)).collect(), &options)?;
        match &join.task().sequence {
            Some((name, values)) => terms(join.session(), name, values.clone(), join.input()),
            None => Ok(vec![printed(join.session(), join.input())?]),
        }
    })
}

fn printed(session: &Session, input: Input<'_>) -> Result<Printed, Error> {
    let answer = session.answer(input)?;
    Ok(Printed::new(answer.lines(), answer.items()))
}

fn terms(session: &Session, name: &str, values: RangeInclusive<i64>, input: Input<'_>) -> Result<Vec<Printed>, Error> {
    let mut terms = Vec::new();
    session.sequence(name, values, input, |term| {
        terms.push(Printed::new(term.lines(), term.items()));
        ControlFlow::Continue(())
    })?;
    Ok(terms)
}

/// The guess as text and as JSON.
#[pyfunction]
pub fn guess(call: &Bound<'_, PyAny>, name: String, ends: Option<(i64, i64)>) -> PyResult<(String, String)> {
    Call::with_session(call, move |call, session| {
        let (first, last) = match ends {
            Some(ends) => ends,
            None => (first_value(&session, &name, call)?, i64::MAX),
        };
        let guess = session.guess(&name, first..=last, call.input())?;
        Ok((guess.to_string(), serde_json::json!(guess).to_string()))
    })
}

fn first_value(session: &Session, name: &str, call: &Call) -> Result<i64, Error> {
    let mut value = *FIRST_VALUES.start();
    loop {
        match session.sequence(name, value..=value, call.input(), |_| ControlFlow::Break(())) {
            Err(error) if !error.is_limit() && value < *FIRST_VALUES.end() => value += 1,
            outcome => return outcome.map(|()| value),
        }
    }
}

#[derive(IntoPyObject)]
pub enum Listed {
    Path(Cells),
    Family { walkers: Vec<Cells> },
}

/// The first paths or, with a seed, a sample.
#[pyfunction]
pub fn paths(call: &Bound<'_, PyAny>, case: u64, count: u64, seed: Option<u64>) -> PyResult<Vec<Listed>> {
    let selection = seed.map_or(Selection::First(count), |seed| Selection::Sample { count, seed });
    let cells = |path: Path<'_>| path.cells().iter().map(|cell| cell.to_vec()).collect();
    Call::with_session(call, move |call, session| {
        let mut paths = Vec::new();
        session.paths(call.input(), case, &selection, |path| {
            paths.push(match path.walkers() {
                Some(walkers) => Listed::Family { walkers: walkers.into_iter().map(cells).collect() },
                None => Listed::Path(cells(path)),
            });
            ControlFlow::Continue(())
        })?;
        Ok(paths)
    })
}

/// The explanation as text and as JSON.
#[pyfunction]
pub fn explain(call: &Bound<'_, PyAny>) -> PyResult<(String, String)> {
    Call::with_session(call, |call, session| {
        let explanation = session.explain(call.given_input())?;
        Ok((explanation.to_string(), serde_json::json!(explanation).to_string()))
    })
}

/// The picture as text and as SVG.
#[pyfunction]
pub fn show(call: &Bound<'_, PyAny>, case: u64, path: Option<String>) -> PyResult<(String, String)> {
    Call::with_session(call, move |call, session| {
        let picture = session.show(call.input(), case, path.as_deref())?;
        Ok((picture.to_text(PICTURE_WIDTH), picture.to_svg()))
    })
}
