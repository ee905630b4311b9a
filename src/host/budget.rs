//! The time, work, memory and threads that a run may take.
//!
//! **Work** is counted in nominal nanoseconds: what a step takes on one ordinary core, as its loop estimates it. Only
//! the caller's timeout reads a clock. Every other limit is on work, so it gives the same verdict on any machine.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::gauge::{Alarm, Gauge, Warn};
use super::memory::Memory;
use super::{Forecast, Host, Part, Progress, Reservation, System};
use crate::diagnostic::{Code, Diagnostic, Fallible};

pub(crate) const MICROSECOND: u64 = 1_000;
pub(crate) const MILLISECOND: u64 = 1_000 * MICROSECOND;
pub(crate) const SECOND: u64 = 1_000 * MILLISECOND;

/// How often the host hears of progress.
const PROGRESS_PERIOD: Duration = Duration::from_millis(50);

/// Shared by every stage and thread of a run; a clone draws on the same budget.
#[derive(Clone)]
pub(crate) struct Budget {
    pub threads: usize,
    pub overrides: Overrides,
    /// What a job that `splits` does of its work. Other jobs do all of theirs.
    pub part: Part,
    memory: Arc<Memory>,
    run: Arc<Run>,
    timeout: Option<Duration>,
    /// The innermost portion, if this budget is for a side question.
    portion: Option<Arc<Portion>>,
    /// Counts the work on one plan, whatever else the run does meanwhile.
    gauge: Option<Arc<Gauge>>,
    /// Takes the warning that a run is long.
    pub warn: Option<Warn>,
}

/// Choices that keep a verdict from depending on this machine, or let a test reach code that a small puzzle would not.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overrides {
    /// Keeps kernels to the instructions that every processor has.
    pub portable: bool,
    /// Makes the sweep run the kernel of this name, and on every thread.
    pub kernel: Option<&'static str>,
    /// Makes `graph` try at once what it otherwise tries only on many states.
    pub is_eager: bool,
}

/// What a budget shares with all its portions.
struct Run {
    host: Arc<dyn Host>,
    started: Option<Duration>,
    work: AtomicU64,
    progress: Mutex<Progress>,
    /// Apart from `progress`, so that threads add to it without a lock.
    done: AtomicU64,
    /// The periods since the start at which the host last heard of progress.
    periods: AtomicU64,
}

/// A limit on work, which is also spent from the portions around it.
struct Portion {
    allowed: u64,
    work: AtomicU64,
    outer: Option<Arc<Portion>>,
    /// What the whole of the work was last expected to take.
    forecast: Mutex<Option<Forecast>>,
}

impl Budget {
    /// A budget whose time starts now.
    pub fn on_host(host: Arc<dyn Host>, timeout: Option<Duration>, memory: u64, threads: usize) -> Self {
        let zero = AtomicU64::default;
        let started = host.now();
        let run = Run { host, started, work: zero(), progress: Mutex::default(), done: zero(), periods: zero() };
        Self {
            threads: threads.max(1),
            overrides: Overrides::default(),
            part: Part::WHOLE,
            memory: Memory::new(memory),
            run: Arc::new(run),
            timeout,
            portion: None,
            gauge: None,
            warn: None,
        }
    }

    /// The same with the default host.
    pub fn new(timeout: Option<Duration>, memory: u64, threads: usize) -> Self {
        Self::on_host(Arc::new(System), timeout, memory, threads)
    }

    /// A budget for a side question, which fails with [`Code::Timeout`] past this much work. It shows no progress.
    ///
    /// It has one thread, since the work that several count can depend on how they share it.
    pub fn portion(&self, work: u64, memory: u64) -> Self {
        let portion =
            Portion { allowed: work, work: AtomicU64::new(0), outer: self.portion.clone(), forecast: Mutex::default() };
        let memory = Memory::new(memory.min(self.memory_left()));
        Self { threads: 1, memory, portion: Some(Arc::new(portion)), ..self.clone() }
    }

    /// The same budget with another limit on memory, of which nothing is taken yet.
    pub fn with_memory(&self, memory: u64) -> Self {
        Self { memory: Memory::new(memory), ..self.clone() }
    }

    /// The work of the whole run so far.
    pub fn work_done(&self) -> u64 {
        self.run.work.load(Relaxed)
    }

    /// The same budget, but with only this share of the time that is left.
    pub fn hurried(&self, share: f64) -> Self {
        Self { timeout: self.time_left().map(|left| self.run.elapsed() + left.mul_f64(share)), ..self.clone() }
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.timeout.map(|timeout| timeout.saturating_sub(self.run.elapsed()))
    }

    pub fn memory_left(&self) -> u64 {
        self.memory.left()
    }

    /// Counts memory before it is taken. `what` completes "… would take".
    pub fn reserve(&self, bytes: u64, what: &'static str) -> Fallible<Reservation> {
        let mut reservation = self.empty_reservation(what);
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// A reservation for something that will grow.
    pub fn empty_reservation(&self, what: &'static str) -> Reservation {
        self.memory.empty_reservation(what)
    }

    /// Counts work, and fails if the run is cancelled, its time is up, or its portion is used.
    ///
    /// Every long loop calls this, at least a few times a second. It reads the clock, so a loop whose rounds take under
    /// a few microseconds goes through a [`Meter`](super::Meter).
    pub fn spend(&self, work: u64) -> Fallible<()> {
        self.advance(0, work)
    }

    /// Records finished units of the current stage, and spends the work that they took.
    pub fn advance(&self, units: u64, work: u64) -> Fallible<()> {
        self.record(units, work);
        self.check_interruption()?;
        // Only the whole sets an alarm, but its side questions keep the user waiting too.
        if let Some(alarm) = self.gauge.as_ref().and_then(|gauge| gauge.due_alarm()) {
            self.give(alarm());
        }
        if self.portions().any(|portion| portion.work.load(Relaxed) > portion.allowed) {
            return Err(Diagnostic::new(Code::Timeout, "this takes more work than was set aside for it"));
        }
        Ok(())
    }

    /// Fails if the run is cancelled or its time is up. After a side question has failed, this tells whether to go on.
    pub fn check_interruption(&self) -> Fallible<()> {
        let run = &*self.run;
        if run.host.is_cancelled() {
            return Err(Diagnostic::new(Code::Cancelled, format!("the run was cancelled while {}", run.progress())));
        }

        let elapsed = run.elapsed();
        if let Some(timeout) = self.timeout.filter(|timeout| elapsed >= *timeout) {
            return Err(timed_out(timeout, &run.progress()));
        }

        let periods = elapsed.as_millis() as u64 / PROGRESS_PERIOD.as_millis() as u64;
        if periods > run.periods.load(Relaxed) && periods > run.periods.fetch_max(periods, Relaxed) {
            run.host.progress(&run.progress());
        }
        Ok(())
    }

    /// Names the work that starts now, as in "sweeping the grid", and how many units it has, or 0 if that is unknown.
    pub fn begin(&self, stage: impl Into<String>, total: u64) {
        if self.portion.is_none() {
            let mut progress = self.run.lock_progress();
            (progress.stage, progress.total) = (stage.into(), total);
            self.run.done.store(0, Relaxed);
            self.run.host.progress(&progress);
        }
    }

    /// Tells the host why the work will be long.
    pub fn announce(&self, cause: String) {
        if self.portion.is_none() {
            self.run.lock_progress().cause = Some(cause);
        }
    }

    /// The same budget with a count of its own, for [`Self::gauged_work`] and [`Self::warn_after`]. A side question
    /// stays in the count of the whole.
    pub fn gauged(&self) -> Self {
        let of_the_whole = self.gauge.clone().filter(|_| self.portion.is_some());
        Self { gauge: Some(of_the_whole.unwrap_or_default()), ..self.clone() }
    }

    pub fn gauged_work(&self) -> u64 {
        self.gauge.as_ref().map_or(0, |gauge| gauge.work())
    }

    /// Gives a warning once so much more work is spent, by side questions too, in place of any that was set before.
    pub fn warn_after(&self, work: u64, alarm: Alarm) {
        if let Some(gauge) = self.gauge_that_warns() {
            gauge.reword(alarm);
            gauge.set_due(work);
        }
    }

    /// Changes what that warning says, but not when.
    pub fn reword_warning(&self, alarm: Alarm) {
        if let Some(gauge) = self.gauge_that_warns() {
            gauge.reword(alarm);
        }
    }

    /// Keeps that warning back for at least so much more work.
    pub fn put_off_warning(&self, work: u64) {
        self.gauge.iter().for_each(|gauge| gauge.put_off(work));
    }

    fn gauge_that_warns(&self) -> Option<&Gauge> {
        self.gauge.as_deref().filter(|_| self.portion.is_none() && self.warn.is_some())
    }

    /// Warns that the work is long, unless this is a side question, or its gauge has warned before.
    pub fn warn(&self, warning: Diagnostic) {
        if self.portion.is_none() {
            self.give(warning);
        }
    }

    fn give(&self, warning: Diagnostic) {
        if let Some(warn) = &self.warn
            && self.gauge.as_ref().is_none_or(|gauge| gauge.is_first_warning())
        {
            warn(warning);
        }
    }

    /// Leaves what the whole work is now expected to take, for whoever set a portion aside for it.
    pub fn foresee(&self, forecast: Forecast) {
        if let Some(portion) = &self.portion {
            *portion.forecast.lock().unwrap_or_else(PoisonError::into_inner) = Some(forecast);
        }
    }

    pub fn forecast(&self) -> Option<Forecast> {
        *self.portion.as_ref()?.forecast.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The most memory that was held at once.
    pub fn peak_memory(&self) -> u64 {
        self.memory.peak()
    }

    pub(super) fn record(&self, units: u64, work: u64) {
        if units > 0 && self.portion.is_none() {
            self.run.done.fetch_add(units, Relaxed);
        }
        // No honest step is this long, and sums of such steps cannot wrap.
        let work = work.min(1000 * SECOND);
        self.run.work.fetch_add(work, Relaxed);
        if let Some(gauge) = &self.gauge {
            gauge.add(work);
        }
        for portion in self.portions() {
            portion.work.fetch_add(work, Relaxed);
        }
    }

    fn portions(&self) -> impl Iterator<Item = &Portion> {
        std::iter::successors(self.portion.as_deref(), |portion| portion.outer.as_deref())
    }
}

impl Run {
    /// By the host's clock or, if it has none, by the work counted.
    fn elapsed(&self) -> Duration {
        match self.host.now().zip(self.started) {
            Some((now, started)) => now.saturating_sub(started),
            None => Duration::from_nanos(self.work.load(Relaxed)),
        }
    }

    fn progress(&self) -> Progress {
        Progress { done: self.done.load(Relaxed), ..self.lock_progress().clone() }
    }

    fn lock_progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Budget").field("threads", &self.threads).finish_non_exhaustive()
    }
}

pub(crate) fn timed_out(timeout: Duration, progress: &Progress) -> Diagnostic {
    Diagnostic::new(Code::Timeout, format!("the time limit of {timeout:?} ran out while {progress}"))
        .help("raise `--timeout`, or see what drives the cost with `ways explain`")
}
