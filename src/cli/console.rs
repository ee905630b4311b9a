//! All that a command writes: answers to standard output, the rest to standard error, or both as JSON.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::options::Shared;
use super::reports::{Reports, Room};
use super::watch::Watch;
use super::{EarlyExit, Outcome};
use crate::api::{Error, Report, printable};

/// What `--json` writes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// One object, with the keys given to [`Console::set`] and `reports`.
    Object,
    /// The same, beginning with `lines`, which are written as they come.
    Lines,
    /// One object a line; a last one has `reports`, if there are any.
    Stream,
    /// Only what the command has written. Reports go to standard error.
    Alone,
}

pub(super) struct Console {
    pub options: Shared,
    pub watch: Watch,
    layout: Mutex<Layout>,
    output: Mutex<Output>,
    reports: Mutex<Reports>,
    keys: Mutex<Map<String, Value>>,
    has_shown_last_reports: AtomicBool,
}

struct Output {
    writer: BufWriter<Stdout>,
    terminal: bool,
    has_lines: bool,
    /// Set by the last write, so that a command that the watchdog has given up on adds nothing.
    ended: bool,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Console {
    pub fn new(options: Shared, layout: Layout) -> Self {
        let (writer, terminal) = (BufWriter::with_capacity(1 << 16, io::stdout()), io::stdout().is_terminal());
        Self {
            watch: Watch::new(&options),
            options,
            layout: Mutex::new(layout),
            output: Mutex::new(Output { writer, terminal, has_lines: false, ended: false }),
            reports: Mutex::default(),
            keys: Mutex::default(),
            has_shown_last_reports: AtomicBool::new(false),
        }
    }

    /// Changes the layout, before anything is written.
    pub fn lay_out(&self, layout: Layout) {
        *lock(&self.layout) = layout;
    }

    /// Writes a line that is the same with and without `--json`.
    pub fn line_in_any_form(&self, text: impl Display) -> Outcome {
        self.write(|output| writeln!(output.writer, "{text}"))
    }

    /// Writes a line of text; nothing under `--json`.
    pub fn line(&self, text: impl Display) -> Outcome {
        self.text(format_args!("{text}\n"))
    }

    /// Writes text as it is; nothing under `--json`.
    pub fn text(&self, text: impl Display) -> Outcome {
        if self.options.json { Ok(()) } else { self.write(|output| write!(output.writer, "{text}")) }
    }

    /// Writes bytes in any encoding; nothing under `--json`.
    pub fn bytes(&self, bytes: &[u8]) -> Outcome {
        if self.options.json { Ok(()) } else { self.write(|output| output.writer.write_all(bytes)) }
    }

    /// Writes a line of a spec's answer, in either form.
    pub fn items(&self, items: &[String]) -> Outcome {
        self.write(|Output { writer, has_lines, .. }| {
            if self.options.json {
                writer.write_all(if std::mem::replace(has_lines, true) { b"," } else { b"{\"lines\":[" })?;
                return Ok(serde_json::to_writer(writer, items)?);
            }
            for (index, item) in items.iter().enumerate() {
                writer.write_all(if index == 0 { b"" } else { b" " })?;
                writer.write_all(item.as_bytes())?;
            }
            writer.write_all(b"\n")
        })
    }

    /// Under `--json`, writes one line of a [`Layout::Stream`].
    pub fn object(&self, object: &impl Serialize) -> Outcome {
        if self.options.json { self.write(|output| writeln!(output.writer, "{}", json!(object))) } else { Ok(()) }
    }

    /// Gives a key to the object that `--json` writes at the end.
    pub fn set(&self, key: &str, value: impl Into<Value>) {
        if self.options.json {
            lock(&self.keys).insert(key.to_owned(), value.into());
        }
    }

    /// Gives all the keys of a result to that object.
    pub fn set_all(&self, result: &impl Serialize) {
        if self.options.json
            && let Value::Object(keys) = json!(result)
        {
            lock(&self.keys).extend(keys);
        }
    }

    pub fn flush(&self) -> Outcome {
        self.write(|output| output.writer.flush())
    }

    /// Keeps a warning for standard error or for `reports`, unless `--quiet`.
    pub fn warn(&self, warning: Report) {
        if !self.options.quiet {
            lock(&self.reports).add(warning);
        }
    }

    /// Keeps the reports of an error, which sets the exit status. The command may go on.
    pub fn fail(&self, error: &Error) {
        lock(&self.reports).add_error(error);
    }

    /// The value, or else nothing, with the error kept.
    pub fn tolerate<T>(&self, result: Result<T, Error>) -> Option<T> {
        result.inspect_err(|error| self.fail(error)).ok()
    }

    /// Tells the user something on standard error, unless `--quiet`.
    pub fn note(&self, text: &str) {
        if !self.options.quiet {
            self.write_to_stderr(|| format!("{}\n", printable(text, 400)));
        }
    }

    /// Shows some of the reports so far, for a command that is taking its time.
    pub fn show_early_reports(&self) {
        if !self.options.json {
            self.write_to_stderr(|| lock(&self.reports).take_text(Room::HALF, self.options.colors(io::stderr())));
        }
    }

    /// Writes all that is left.
    pub fn finish(&self, outcome: Outcome) {
        self.watch.end();
        let was_open = self.settle(outcome);
        let ended = self.write(|output| self.write_end(output));
        let has_json = self.reports_in_json() && ended.is_ok();
        let is_open = self.settle(ended) && was_open;
        // A closed pipe ends the command quietly, but does not hide a failure.
        if !has_json && (is_open || self.status() != 0) {
            self.show_last_reports();
        }
    }

    /// Ends the output of a command that is past its time. Standard output comes last, as it may be what blocks.
    pub fn give_up(&self, timeout: &Error) {
        self.watch.end();
        if self.status() != timeout.exit_status() {
            self.fail(timeout);
        }
        if !self.options.json {
            self.show_last_reports();
        }
        let _ = self.write(|output| self.write_end(output));
    }

    /// Keeps the failure, if it is one, and says whether standard output is still read.
    fn settle(&self, outcome: Outcome) -> bool {
        if let Err(EarlyExit::Failed(error)) = &outcome {
            self.fail(error);
        }
        !matches!(outcome, Err(EarlyExit::Closed))
    }

    fn show_last_reports(&self) {
        self.write_to_stderr(|| match self.has_shown_last_reports.swap(true, Relaxed) {
            false => lock(&self.reports).take_last_text(self.options.colors(io::stderr())),
            true => String::new(),
        });
    }

    pub fn status(&self) -> u8 {
        lock(&self.reports).status()
    }

    fn reports_in_json(&self) -> bool {
        self.options.json && *lock(&self.layout) != Layout::Alone
    }

    fn write_end(&self, output: &mut Output) -> io::Result<()> {
        output.ended = true;
        let layout = *lock(&self.layout);
        if self.reports_in_json() && !(layout == Layout::Stream && lock(&self.reports).is_empty()) {
            let mut keys = std::mem::take(&mut *lock(&self.keys));
            lock(&self.reports).write_json(&mut keys);
            let opening = match (layout, output.has_lines) {
                (Layout::Lines, true) => "],",
                (Layout::Lines, false) => "{\"lines\":[],",
                _ => "{",
            };
            writeln!(output.writer, "{opening}{}", &Value::Object(keys).to_string()[1..])?;
        }
        output.writer.flush()
    }

    fn write(&self, write: impl FnOnce(&mut Output) -> io::Result<()>) -> Outcome {
        let output = &mut *lock(&self.output);
        let written = match output {
            Output { ended: true, .. } => return Err(EarlyExit::Closed),
            Output { terminal: true, .. } => {
                self.watch.without_the_bar(|| write(output).and_then(|()| output.writer.flush()))
            }
            _ => write(output),
        };
        written.map_err(|error| {
            output.ended = true;
            match error.kind() {
                io::ErrorKind::BrokenPipe => EarlyExit::Closed,
                _ => Error::file(format!("cannot write to standard output: {error}")).into(),
            }
        })
    }

    /// The text is made with the stream held, so that the process cannot end between another thread's taking of some
    /// reports and its writing them.
    fn write_to_stderr(&self, text: impl FnOnce() -> String) {
        // There is nowhere left to report a failure of standard error.
        let _ = self.watch.without_the_bar(|| io::stderr().lock().write_all(text().as_bytes()));
    }
}
