//! The time, memory and threads that a run may take, and how far it has got.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::{Code, Diagnostic, Fallible};

/// Shared by every stage and thread of a run; a clone draws on the same budget.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    pub threads: usize,
    /// Keeps kernels to the instructions that every processor has, so that tests reach the fallback.
    pub portable: bool,
    deadline: Option<(Instant, Duration)>,
    memory: u64,
    shared: Arc<Shared>,
}

#[derive(Debug, Default)]
struct Shared {
    held: AtomicU64,
    done: AtomicU64,
    total: AtomicU64,
    stage: Mutex<String>,
    notice: Mutex<Option<String>>,
}

/// What a run is doing; `total` is 0 where the amount of work is unknown.
#[derive(Clone, Debug)]
pub(crate) struct Progress {
    pub stage: String,
    pub done: u64,
    pub total: u64,
}

/// Memory that counts against the budget until this is dropped.
#[derive(Debug)]
#[must_use]
pub(crate) struct Reservation {
    budget: Budget,
    bytes: u64,
    what: &'static str,
}

impl Budget {
    pub fn new(timeout: Option<Duration>, memory: u64, threads: usize) -> Self {
        let deadline = timeout.and_then(|timeout| Some((Instant::now().checked_add(timeout)?, timeout)));
        Self { threads: threads.max(1), portable: false, deadline, memory, shared: Arc::default() }
    }

    /// A budget for a side question: no more than this one has left, nor than `time` and `memory`.
    pub fn portion(&self, time: Duration, memory: u64) -> Self {
        let left = self.time_left().unwrap_or(time);
        Self::new(Some(time.min(left)), memory.min(self.memory_left()), self.threads)
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|(end, _)| end.saturating_duration_since(Instant::now()))
    }

    pub fn memory_left(&self) -> u64 {
        self.memory.saturating_sub(self.shared.held.load(Relaxed))
    }

    /// Counts memory before it is taken. `what` completes "… would take".
    pub fn reserve(&self, bytes: u64, what: &'static str) -> Fallible<Reservation> {
        let mut reservation = self.empty_reservation(what);
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// A reservation for something that will grow.
    pub fn empty_reservation(&self, what: &'static str) -> Reservation {
        Reservation { budget: self.clone(), bytes: 0, what }
    }

    /// Fails once the time is up. It reads the clock, so call it about once a millisecond.
    pub fn check_time(&self) -> Fallible<()> {
        match self.deadline {
            Some((end, timeout)) if Instant::now() >= end => Err(self.timed_out(timeout)),
            _ => Ok(()),
        }
    }

    /// Names the work that starts now, as in "sweeping the grid", and how many units it has, if known.
    pub fn begin(&self, stage: impl Into<String>, total: u64) {
        *self.shared.stage.lock().unwrap_or_else(PoisonError::into_inner) = stage.into();
        self.shared.done.store(0, Relaxed);
        self.shared.total.store(total, Relaxed);
    }

    /// Records finished units of the current stage, and checks the time.
    pub fn advance(&self, units: u64) -> Fallible<()> {
        self.shared.done.fetch_add(units, Relaxed);
        self.check_time()
    }

    pub fn progress(&self) -> Progress {
        let stage = self.shared.stage.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Progress { stage, done: self.shared.done.load(Relaxed), total: self.shared.total.load(Relaxed) }
    }

    /// Leaves word of why the work will be long, for whoever shows the progress.
    pub fn announce(&self, notice: String) {
        *self.shared.notice.lock().unwrap_or_else(PoisonError::into_inner) = Some(notice);
    }

    pub fn take_notice(&self) -> Option<String> {
        self.shared.notice.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn timed_out(&self, timeout: Duration) -> Diagnostic {
        let Progress { stage, done, total } = self.progress();
        let stage = if stage.is_empty() { "reading the spec" } else { &stage };
        let reached = match (done, total) {
            (0, 0) => String::new(),
            (_, 0) => format!(", {done} so far"),
            _ => format!(", {:.0}% done", (100.0 * done as f64 / total as f64).min(99.0)),
        };
        Diagnostic::new(Code::Timeout, format!("the time limit of {timeout:?} ran out while {stage}{reached}"))
            .help("raise `--timeout`, or see what drives the cost with `ways explain`")
    }
}

impl Reservation {
    /// Sets the size, growing or shrinking.
    pub fn resize(&mut self, bytes: u64) -> Fallible<()> {
        let Budget { memory, shared, .. } = &self.budget;
        let resized = |held: u64| (held - self.bytes).checked_add(bytes).filter(|held| held <= memory);
        if shared.held.fetch_update(Relaxed, Relaxed, resized).is_err() {
            let (what, wanted, limit) = (self.what, show_bytes(bytes as f64), show_bytes(*memory as f64));
            let message =
                format!("{what} would take {wanted}, and with all else that passes the memory limit of {limit}");
            return Err(Diagnostic::new(Code::Memory, message).help("raise `--max-memory`, or make the puzzle smaller"));
        }
        self.bytes = bytes;
        Ok(())
    }

    pub fn grow(&mut self, bytes: u64) -> Fallible<()> {
        self.resize(self.bytes.saturating_add(bytes))
    }

    pub fn shrink(&mut self, bytes: u64) {
        let bytes = bytes.min(self.bytes);
        self.budget.shared.held.fetch_sub(bytes, Relaxed);
        self.bytes -= bytes;
    }

    /// Makes room in `items` for `more`, counting its growth first.
    #[inline]
    pub fn make_room<T>(&mut self, items: &mut Vec<T>, more: usize) -> Fallible<()> {
        if items.capacity() - items.len() < more {
            let extra = (items.capacity() / 2).max(more).max(16);
            self.grow((extra as u64).saturating_mul(size_of::<T>() as u64))?;
            items.reserve_exact(items.capacity() - items.len() + extra);
        }
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.budget.shared.held.fetch_sub(self.bytes, Relaxed);
    }
}

/// A size as people say it: `1.5 GiB`.
pub(crate) fn show_bytes(bytes: f64) -> String {
    let units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
    let power = ((bytes.max(1.0).log2() / 10.0) as usize).min(units.len() - 1);
    match bytes / 1024_f64.powi(power as i32) {
        size if size >= 1e4 => format!("{size:.1e} {}", units[power]),
        size if size >= 10.0 || power == 0 => format!("{size:.0} {}", units[power]),
        size => format!("{size:.1} {}", units[power]),
    }
}
