//! Holds the work on one plan against what was expected of it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use crate::diagnostic::Diagnostic;

/// Words a warning, which is seldom needed.
pub(crate) type Alarm = Box<dyn FnOnce() -> Diagnostic + Send>;
pub(crate) type Warn = Arc<dyn Fn(Diagnostic) + Send + Sync>;

/// What some work is expected to take, from how it has gone so far.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forecast {
    pub seconds: f64,
    pub bytes: f64,
}

#[derive(Default)]
pub(super) struct Gauge {
    work: AtomicU64,
    /// The work at which the alarm is due, or 0 if none is set.
    due: AtomicU64,
    alarm: Mutex<Option<Alarm>>,
    has_warned: AtomicBool,
}

impl Gauge {
    pub fn add(&self, work: u64) {
        self.work.fetch_add(work, Relaxed);
    }

    pub fn work(&self) -> u64 {
        self.work.load(Relaxed)
    }

    pub fn reword(&self, alarm: Alarm) {
        *self.alarm.lock().unwrap_or_else(PoisonError::into_inner) = Some(alarm);
    }

    pub fn set_due(&self, work: u64) {
        self.due.store(self.work().saturating_add(work).max(1), Relaxed);
    }

    pub fn put_off(&self, work: u64) {
        if self.due.load(Relaxed) > 0 {
            self.due.fetch_max(self.work().saturating_add(work), Relaxed);
        }
    }

    /// The alarm, once, when its work is spent.
    pub fn due_alarm(&self) -> Option<Alarm> {
        (1..=self.work()).contains(&self.due.load(Relaxed)).then_some(())?;
        self.due.store(0, Relaxed);
        self.alarm.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    pub fn is_first_warning(&self) -> bool {
        !self.has_warned.swap(true, Relaxed)
    }
}
