//! The work that may take long, off the main loop: all of `ways check`, and then the examples.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use crate::api::{Example, Host, Options, Report, Session, Spec, Trial};

/// The examples wait this long for the next key.
const PAUSE: Duration = Duration::from_millis(150);
/// All the examples of a spec together get as long as this many of them.
const FULL_EXAMPLES: u32 = 5;

/// What one example may take.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    time: Duration,
    memory: u64,
}

impl Limits {
    pub fn new(time: Option<Duration>, memory: Option<u64>) -> Self {
        Self { time: time.unwrap_or(Duration::from_secs(2)), memory: memory.unwrap_or(256 << 20) }
    }
}

pub(super) enum Finding {
    Checked(Vec<Report>),
    Tried(Box<(Example, Trial)>),
    Finished,
}

/// The work on one version of a text. It is also the host of that work, which is how that is cancelled.
#[derive(Clone, Default)]
pub(super) struct Run(Arc<AtomicBool>);

impl Host for Run {
    fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

impl Run {
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Says whether a thread could be started.
    pub fn start(&self, spec: Spec, limits: Limits, tell: impl Fn(Finding) + Send + 'static) -> bool {
        let run = self.clone();
        thread::Builder::new().spawn(move || run.work(&spec, limits, &tell)).is_ok()
    }

    fn work(&self, spec: &Spec, limits: Limits, tell: &dyn Fn(Finding)) {
        let options = Options::new().threads(1).max_memory(limits.memory).host(Arc::new(self.clone()));
        if let Some(reports) = check(spec, &options.clone().timeout(limits.time)) {
            tell(Finding::Checked(reports));
        }

        thread::sleep(PAUSE);
        let started = Instant::now();
        for example in spec.examples().into_iter().take_while(|_| !self.is_cancelled()) {
            let left = limits.time.saturating_mul(FULL_EXAMPLES).saturating_sub(started.elapsed());
            let trial = spec.test_example(&example, &options.clone().timeout(limits.time.min(left)));
            tell(Finding::Tried(Box::new((example, trial))));
        }
        tell(Finding::Finished);
    }
}

/// The reports of `ways check`. A limit here is the server's own, and so no fault of the spec.
fn check(spec: &Spec, options: &Options) -> Option<Vec<Report>> {
    let session = Session::new(spec, options).ok()?;
    let mistake = session.check().err().filter(|error| !error.is_limit());
    Some(mistake.iter().flat_map(|error| error.reports()).cloned().chain(session.warnings()).collect())
}
