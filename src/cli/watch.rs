//! Watches a command from another thread: shows its progress, and ends it if it overstays `--timeout`.

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::Outcome;
use super::console::{Console, lock};
use super::options::Shared;
use super::reports::status_of;
use crate::diagnostic::{Class, Code, Diagnostic};
use crate::host::Budget;
use crate::host::parallel::LARGE_STACK as STACK_BYTES;

const TICK: Duration = Duration::from_millis(50);
/// Work that takes less than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(500);
/// How long a command has to notice a timeout by itself, and then how long its last output may take.
const GRACE: Duration = Duration::from_millis(250);
const LONG_GRACE: Duration = Duration::from_secs(5);
/// The exit status of a Rust program that panics.
const PANICKED: u8 = 101;

pub(super) struct Watch {
    /// Set while the command waits for a person to type.
    pub typing: AtomicBool,
    /// Set by a command that goes on after a timeout, and so is worth waiting for.
    pub is_patient: AtomicBool,
    budget: Mutex<Option<Budget>>,

    bar: Mutex<Option<ProgressBar>>,
    shows_progress: AtomicBool,
}

impl Watch {
    pub fn new(options: &Shared) -> Self {
        let shows_progress = AtomicBool::new(!options.quiet && io::stderr().is_terminal());
        Self {
            typing: AtomicBool::new(false),
            is_patient: AtomicBool::new(false),
            budget: Mutex::default(),
            bar: Mutex::default(),
            shows_progress,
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

    fn draw(&self, budget: &Budget) {
        let progress = budget.progress();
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
            bar.set_message(if progress.stage.is_empty() { "working".to_owned() } else { progress.stage });
        }
    }
}

impl Console {
    /// A fresh budget from the options, whose clock starts now. It is the one watched from here on.
    pub fn start_budget(&self) -> Budget {
        let budget = self.run_options().budget();
        *lock(&self.watch.budget) = Some(budget.clone());
        budget
    }

    /// Goes on until the process ends.
    fn show_progress(&self) {
        let mut resumed = None;
        loop {
            thread::sleep(TICK);
            self.show_early_reports();
            if self.watch.typing.load(Relaxed) {
                resumed = Some(Instant::now() + PATIENCE);
            }
            let budget = lock(&self.watch.budget).clone().filter(|_| self.watch.shows_progress.load(Relaxed));
            match budget.filter(|_| resumed.is_none_or(|time| Instant::now() >= time)) {
                Some(budget) => {
                    self.watch.draw(&budget);
                }
                None => self.watch.hide_the_bar(),
            }
        }
    }
}

/// Runs a command to its end, or to its timeout.
pub(super) fn run(console: &'static Console, command: impl FnOnce() -> Outcome + Send + 'static) -> ExitCode {
    let (started, (sender, done)) = (Instant::now(), mpsc::channel::<()>());
    // A panic drops the sender.
    let work = Arc::new(Mutex::new(Some((command, sender))));
    let start = |stack: usize| {
        let work = Arc::clone(&work);
        thread::Builder::new().stack_size(stack).spawn(move || {
            if let Some((command, sender)) = lock(&work).take() {
                console.finish(command());
                let _ = sender.send(());
            }
        })
    };
    // A tight limit on address space has room only for a smaller stack.
    if let Err(error) = start(STACK_BYTES).or_else(|_| start(STACK_BYTES / 16)) {
        console.finish(Err(Diagnostic::new(Code::Memory, format!("cannot start a thread: {error}")).into()));
        return console.status().into();
    }
    let (mut overdue_since, mut is_painting) = (None, false);
    loop {
        match done.recv_timeout(TICK) {
            Ok(()) => return console.status().into(),
            Err(RecvTimeoutError::Disconnected) => return PANICKED.into(),
            Err(RecvTimeoutError::Timeout) => {}
        }
        let timeout = lock(&console.watch.budget).as_ref().and_then(|budget| budget.check_interruption().err());
        overdue_since = timeout.as_ref().map(|_| overdue_since.unwrap_or_else(Instant::now));
        let grace = if console.watch.is_patient.load(Relaxed) { LONG_GRACE } else { GRACE };
        if let Some(timeout) = timeout.filter(|_| overdue_since.is_some_and(|since| since.elapsed() >= grace)) {
            return give_up(console, timeout);
        }
        if !is_painting && started.elapsed() >= PATIENCE - TICK {
            is_painting = thread::Builder::new().spawn(|| console.show_progress()).is_ok();
        }
    }
}

/// Any write may block for good, so the last ones get a thread of their own and a moment to finish.
fn give_up(console: &'static Console, timeout: Diagnostic) -> ExitCode {
    let (sender, done) = mpsc::channel();
    let _ = thread::Builder::new().spawn(move || {
        console.give_up(timeout);
        sender.send(())
    });
    let _ = done.recv_timeout(GRACE);
    status_of(Class::Limit).into()
}
