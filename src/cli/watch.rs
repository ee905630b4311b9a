//! Watches a command from another thread: shows its progress, and ends it if a blocked pipe holds it past `--timeout`.

use std::io::{self, IsTerminal};
use std::process::{self, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::Outcome;
use super::console::{Console, lock};
use super::options::Shared;
use super::process_group::end_the_running_group;
use crate::api::{Error, Host, Options, Progress, Report};

const TICK: Duration = Duration::from_millis(50);
/// Work that takes less than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(500);
/// How long a command has to notice a timeout by itself, and then how long its last output may take.
const GRACE: Duration = Duration::from_millis(250);
const LONG_GRACE: Duration = Duration::from_secs(5);

pub(super) struct Watch {
    /// Set while the command waits for a person to type.
    pub typing: AtomicBool,
    /// Set by a command that goes on after a timeout, and so is worth waiting for.
    pub is_patient: AtomicBool,
    /// When the timeout began to count, and how far the work has got since.
    run: Mutex<Option<(Instant, Progress)>>,
    bar: Mutex<Option<ProgressBar>>,
    shows_progress: AtomicBool,
}

impl Watch {
    pub fn new(options: &Shared) -> Self {
        Self {
            typing: AtomicBool::new(false),
            is_patient: AtomicBool::new(false),
            run: Mutex::default(),
            bar: Mutex::default(),
            shows_progress: AtomicBool::new(!options.quiet && io::stderr().is_terminal()),
        }
    }

    pub fn without_the_bar<T>(&self, write: impl FnOnce() -> T) -> T {
        let bar = lock(&self.bar).clone();
        match bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn end(&self) {
        self.shows_progress.store(false, Relaxed);
        self.hide_the_bar();
    }

    fn hide_the_bar(&self) {
        if let Some(bar) = lock(&self.bar).take() {
            bar.finish_and_clear();
        }
    }

    fn draw(&self, progress: Progress) {
        let template = match (progress.done, progress.total) {
            (0, 0) => "{spinner} {msg}, {elapsed}",
            (_, 0) => "{spinner} {msg}, {human_pos} so far, {elapsed}",
            _ => "{spinner} {msg} [{bar:30}] {percent}%, {elapsed}",
        };
        let mut bar = lock(&self.bar);
        if let Ok(style) = ProgressStyle::with_template(template)
            && self.shows_progress.load(Relaxed)
        {
            let bar = bar.get_or_insert_with(|| ProgressBar::no_length().with_elapsed(PATIENCE));
            bar.set_style(style.progress_chars("=> "));
            bar.update(|state| {
                state.set_len(progress.total);
                state.set_pos(progress.done);
            });
            bar.set_message(progress.stage);
        }
    }
}

/// The host that the library runs on: it passes what it hears to the console.
struct Terminal {
    console: &'static Console,
    shows_warnings: bool,
}

impl Host for Terminal {
    fn progress(&self, progress: &Progress) {
        if let Some((_, latest)) = &mut *lock(&self.console.watch.run) {
            latest.clone_from(progress);
        }
    }

    fn warning(&self, warning: &Report) {
        if self.shows_warnings {
            self.console.warn(warning.clone());
        }
    }

    fn note(&self, note: &str) {
        self.console.note(note);
    }
}

impl Console {
    /// Starts the timeout afresh, and gives the options for the work that follows.
    pub fn start(&'static self) -> Options {
        self.start_on(Terminal { console: self, shows_warnings: true })
    }

    /// The same for work whose warnings are not shown.
    pub fn start_without_warnings(&'static self) -> Options {
        self.start_on(Terminal { console: self, shows_warnings: false })
    }

    fn start_on(&self, host: Terminal) -> Options {
        self.start_the_clock();
        self.options.for_the_library().host(Arc::new(host))
    }

    pub fn start_the_clock(&self) {
        *lock(&self.watch.run) = Some((Instant::now(), Progress::default()));
    }

    /// Goes on until the process ends.
    fn show_progress(&self) {
        let (mut resumed, mut shown_cause) = (None, None);
        loop {
            thread::sleep(TICK);
            self.show_early_reports();
            if self.watch.typing.load(Relaxed) {
                resumed = Some(Instant::now() + PATIENCE);
            }

            let is_shown = self.watch.shows_progress.load(Relaxed) && resumed.is_none_or(|time| Instant::now() >= time);
            let Some((_, progress)) = lock(&self.watch.run).clone().filter(|_| is_shown) else {
                self.watch.hide_the_bar();
                continue;
            };
            if progress.cause != shown_cause {
                progress.cause.iter().for_each(|cause| self.note(cause));
                shown_cause.clone_from(&progress.cause);
            }
            self.watch.draw(progress);
        }
    }

    /// The error for a command that has had time enough to notice its timeout.
    fn overdue(&self) -> Option<Error> {
        let (timeout, (started, progress)) = self.options.timeout.zip(lock(&self.watch.run).clone())?;
        let grace = if self.watch.is_patient.load(Relaxed) { LONG_GRACE } else { GRACE };
        (started.elapsed().saturating_sub(timeout) >= grace).then(|| Error::timeout(timeout, &progress))
    }
}

/// Runs a command to its end, or to its timeout.
pub(super) fn run(console: &'static Console, command: impl FnOnce() -> Outcome) -> ExitCode {
    let (running, ended) = mpsc::channel();
    // Without this thread there is no progress, and the library alone holds the timeout.
    let _ = thread::Builder::new().spawn(move || watch(console, &ended));
    console.finish(command());
    drop(running);
    console.status().into()
}

fn watch(console: &'static Console, ended: &Receiver<()>) {
    let (started, mut is_painting) = (Instant::now(), false);
    while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        if let Some(timeout) = console.overdue() {
            give_up(console, timeout);
        }
        // Painting may block on standard error, so it gets a thread of its own.
        if !is_painting && started.elapsed() >= PATIENCE - TICK {
            is_painting = thread::Builder::new().spawn(|| console.show_progress()).is_ok();
        }
    }
}

/// Any write may block for good, so the last ones get a thread of their own and a moment to finish.
fn give_up(console: &'static Console, timeout: Error) -> ! {
    let ((sender, done), status) = (mpsc::channel(), timeout.exit_status());
    let _ = thread::Builder::new().spawn(move || {
        console.give_up(&timeout);
        sender.send(())
    });
    let _ = done.recv_timeout(GRACE);
    end_the_running_group();
    process::exit(status.into())
}
