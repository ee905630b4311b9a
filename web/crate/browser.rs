//! The module's one export, its three imports, and the host that is made of them. `page/core.ts` is the other side.
#![allow(unsafe_code)]

use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use serde_json::{Value, json};
use ways::{Host, Progress, Report};

use crate::reports;
use crate::work::Work;

/// A tab has two workers that may take this much, and a phone ends a tab that takes several gigabytes.
const MEMORY: u64 = 512 << 20;

// SAFETY: `page/core.ts` supplies these with the same signatures. None of them calls back into the module.
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Milliseconds since any fixed moment.
    safe fn now() -> f64;
    /// Writes the request, whose length `serve` was given, from `start` on.
    fn receive(start: *mut u8);
    /// Copies an event, which is UTF-8.
    fn send(start: *const u8, length: usize);
}

/// Answers the request that the page holds, which has `length` bytes.
// SAFETY: no other symbol in the module has this name.
#[unsafe(no_mangle)]
extern "C" fn serve(length: usize) {
    // A panic becomes a trap, which has no text.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        std::panic::set_hook(Box::new(|panic| emit(&json!({"kind": "panic", "text": panic.to_string()}))))
    });

    let mut request = vec![0; length];
    // SAFETY: the page writes `length` bytes, and `request` has that many.
    unsafe { receive(request.as_mut_ptr()) };
    emit(&crate::respond(&request));
}

pub fn emit(event: &Value) {
    let text = event.to_string();
    // SAFETY: the page reads only the bytes of `text`, and only during the call.
    unsafe { send(text.as_ptr(), text.len()) };
}

/// One thread with a clock, which tells the page all that it hears. The page cancels a run by ending its worker.
pub struct Browser {
    work: Work,
    warnings: AtomicUsize,
}

impl Browser {
    pub fn new(work: Work) -> Self {
        Self { work, warnings: AtomicUsize::new(0) }
    }
}

impl Host for Browser {
    fn now(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(now() / 1000.0).ok()
    }

    fn memory(&self) -> u64 {
        MEMORY
    }

    fn threads(&self) -> usize {
        1
    }

    fn progress(&self, progress: &Progress) {
        let share = (progress.total > 0).then(|| progress.done as f64 / progress.total as f64);
        emit(&json!({"kind": "progress", "text": progress.to_string(), "share": share, "cause": progress.cause}));
    }

    fn warning(&self, warning: &Report) {
        if self.warnings.fetch_add(1, Relaxed) < reports::MOST_REPORTS {
            emit(&json!({"kind": "warning", "report": reports::to_json(std::slice::from_ref(warning), &self.work)[0]}));
        }
    }

    fn note(&self, note: &str) {
        emit(&json!({"kind": "note", "text": note}));
    }
}
