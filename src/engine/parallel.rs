//! Independent pieces of work on the budget's threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Enough for a worker to evaluate any expression of at most [`WORKER_DEPTH`] levels, in a debug build too.
pub(crate) const WORKER_STACK: usize = 16 << 20;
pub(crate) const WORKER_DEPTH: u32 = 2_000;

/// `work` of each number below `count`, in order. After a failure no further piece starts.
///
/// The calling thread takes part, so the work gets done even if no thread can be started.
pub(crate) fn map<T: Send, E: Send>(
    threads: usize,
    count: usize,
    work: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let taken = AtomicUsize::new(0);
    let worker = || {
        let mut done = Vec::new();
        loop {
            let piece = taken.fetch_add(1, Relaxed);
            if piece >= count {
                return done;
            }
            let result = work(piece);
            if result.is_err() {
                taken.fetch_max(count, Relaxed);
            }
            done.push((piece, result));
        }
    };
    let mut done = std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().stack_size(WORKER_STACK).spawn_scoped(scope, worker).ok();
        let others: Vec<_> = (1..threads.min(count)).filter_map(spawn).collect();
        let mut done = worker();
        for other in others {
            done.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_unstable_by_key(|(piece, _)| *piece);
    done.into_iter().map(|(_, result)| result).collect()
}
