//! Threads: independent pieces of work on several, and deep recursion on one with a large stack.
//!
//! Where no thread can be started, as in a browser, the calling thread does all the work.

use std::cell::Cell;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;

/// Enough for a worker to evaluate any expression of at most [`WORKER_DEPTH`] levels, in a debug build too.
const WORKER_STACK: usize = 16 << 20;
pub(crate) const WORKER_DEPTH: u32 = 2_000;

/// Enough for the deepest expression that the checker allows, in a debug build too. Untouched pages cost nothing.
const LARGE_STACK: usize = 512 << 20;

/// `work` of each number below `count`, in order. After a failure no further piece starts.
pub(crate) fn map<T: Send, E: Send>(
    threads: usize,
    count: usize,
    work: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    // Only this line is compiled for each caller.
    map_dyn(threads, count, &work)
}

fn map_dyn<T: Send, E: Send>(
    threads: usize,
    count: usize,
    work: &(dyn Fn(usize) -> Result<T, E> + Sync),
) -> Result<Vec<T>, E> {
    let results = Mutex::new((0..count).map(|_| None).collect::<Vec<_>>());
    share(threads, count, &|piece| {
        let result = work(piece);
        let succeeded = result.is_ok();
        results.lock().unwrap_or_else(PoisonError::into_inner)[piece] = Some(result);
        succeeded
    });
    // Pieces start in order, so a failure comes before any piece that never started.
    results.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().flatten().collect()
}

/// Gives each number below `count` to one of the threads, until `work` returns `false`.
fn share(threads: usize, count: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
    let taken = AtomicUsize::new(0);
    let worker = || {
        let pieces = std::iter::repeat_with(|| taken.fetch_add(1, Relaxed));
        if !pieces.take_while(|piece| *piece < count).all(work) {
            taken.fetch_max(count, Relaxed);
        }
    };

    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(WORKER_STACK).spawn_scoped(scope, worker).ok();
        let others: Vec<_> = (1..threads.min(count)).filter_map(spawn).collect();
        worker();
        others.into_iter().for_each(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic)));
    });
}

/// Does the work on a thread whose stack no spec can overflow: this one, if it is such a thread.
pub(crate) fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let (mut work, mut result) = (Some(work), None);
    run_on_large_stack(&mut || result = work.take().map(|work| work()));
    result.expect("the work is done exactly once")
}

fn run_on_large_stack(work: &mut (dyn FnMut() + Send)) {
    thread_local!(static HAS_LARGE_STACK: Cell<bool> = const { Cell::new(false) });
    let on_new_thread = |stack: usize| {
        let marked = || {
            HAS_LARGE_STACK.set(true);
            work();
        };
        thread::scope(|scope| {
            let thread = thread::Builder::new().stack_size(stack).spawn_scoped(scope, marked);
            thread.map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic))).is_ok()
        })
    };

    // A tight limit on address space has room only for a smaller stack.
    if HAS_LARGE_STACK.get() || ![LARGE_STACK, LARGE_STACK / 16].into_iter().any(on_new_thread) {
        work();
    }
}
