//! Work on a thread of its own, while the calling thread waits without the GIL and attends to Python.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use ways::{Error, Host, Options, Report};

use crate::reports;

/// How often Python gets to handle its signals.
const TICK: Duration = Duration::from_millis(50);
/// How long cancelled work is waited for. After that it winds down alone.
const GRACE: Duration = Duration::from_secs(1);

enum Event {
    Warning(Report),
    Note(String),
    Done,
}

/// The host that the library runs on. It never touches Python, so it may outlive the interpreter.
struct Relay {
    is_cancelled: AtomicBool,
    events: Sender<Event>,
}

impl Relay {
    fn send(&self, event: Event) {
        // Nobody listens to cancelled work.
        let _ = self.events.send(event);
    }
}

impl Host for Relay {
    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    fn warning(&self, warning: &Report) {
        self.send(Event::Warning(warning.clone()));
    }

    fn note(&self, note: &str) {
        self.send(Event::Note(note.into()));
    }
}

/// Does the work with options that lead to the `listener`'s `warn` and `note`, and calls its `check` at each tick.
/// An exception from these, or from a signal handler, cancels the work.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    listener: Option<&Bound<'_, PyAny>>,
    work: impl FnOnce(Options) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (sender, mut events) = mpsc::channel();
    let relay = Arc::new(Relay { is_cancelled: AtomicBool::new(false), events: sender });
    let host = relay.clone();
    let worker = thread::Builder::new().spawn(move || {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(Options::new().host(host.clone()))));
        host.send(Event::Done);
        outcome
    })?;

    if let Err(exception) = attend(py, listener, &mut events) {
        relay.is_cancelled.store(true, Relaxed);
        py.detach(move || while let Ok(Event::Warning(_) | Event::Note(_)) = events.recv_timeout(GRACE) {});
        return Err(exception);
    }
    worker.join().flatten().map_err(|panic| bug(&*panic))?.map_err(|error| reports::exception(py, &error))
}

fn attend(py: Python<'_>, listener: Option<&Bound<'_, PyAny>>, events: &mut Receiver<Event>) -> PyResult<()> {
    loop {
        // A receiver may only be lent to the closure as `&mut`.
        let events = &mut *events;
        let event = py.detach(move || events.recv_timeout(TICK).ok());
        match (event, listener) {
            (Some(Event::Done), _) => return Ok(()),
            (Some(Event::Warning(warning)), Some(listener)) => {
                listener.call_method1("warn", (reports::report(py, &warning)?,))?;
            }
            (Some(Event::Note(note)), Some(listener)) => drop(listener.call_method1("note", (note,))?),
            (None, Some(listener)) => drop(listener.call_method0("check")?),
            (_, None) => {}
        }
        py.check_signals()?;
    }
}

/// PyO3's own exception for a panic would pass `except Exception`, and could not leave a process pool.
fn bug(panic: &(dyn Any + Send)) -> PyErr {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    PyRuntimeError::new_err(format!("ways has a bug: {}", message.unwrap_or("it panicked")))
}
