//! The library's public face: load a spec, run it, read the answer or the error.

mod answer;
mod options;
mod session;
mod spec;

pub use answer::{Answer, Error};
pub use options::Options;
pub(crate) use session::{Listener, Session};
pub use spec::{Example, Spec};

/// Enough for the deepest expression that the checker allows, in a debug build too. Untouched pages cost nothing.
pub(crate) const STACK_BYTES: usize = 512 << 20;

/// Does the work on a thread whose stack no spec can overflow; on this one, if no thread can be started.
pub(crate) fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let mut work = Some(work);
    let mut run = || work.take().map(|work| work());
    let done = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &mut run).ok()?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    done.or_else(run).expect("the work is taken exactly once")
}
