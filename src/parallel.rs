//! Runs work on several threads, with a result that does not depend on the number of threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

/// The value of `CAIRN_JOBS`, or the number of cores if it is not set.
pub(crate) fn default_jobs() -> usize {
    let asked = std::env::var("CAIRN_JOBS").ok().and_then(|jobs| jobs.parse().ok());
    asked.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from)
}

/// Maps `items` in order on `jobs` threads. As in a sequential loop, the results end with the first one for
/// which `stops` is true, whatever the order in which the threads ran.
pub(crate) fn map_until<'a, T: Sync, R: Send>(
    jobs: usize,
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
    stops: impl Fn(&R) -> bool + Sync,
) -> Vec<R> {
    let slots: Vec<Mutex<Option<R>>> = items.iter().map(|_| Mutex::new(None)).collect();
    let count = run_until(jobs, items.len(), &|index| {
        let result = work(&items[index]);
        let is_last = stops(&result);
        *slots[index].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
        is_last
    });
    let results = slots.into_iter().take(count);
    results.filter_map(|slot| slot.into_inner().unwrap_or_else(PoisonError::into_inner)).collect()
}

/// Calls `is_last` with each index below `count`, and returns the number of indexes up to the first for which
/// it is true. It is not generic, so that the code that starts threads is compiled only once.
fn run_until(jobs: usize, count: usize, is_last: &(dyn Fn(usize) -> bool + Sync)) -> usize {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
    let worker = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= end.load(Ordering::Relaxed) {
                return;
            }
            if is_last(index) {
                end.fetch_min(index + 1, Ordering::Relaxed);
            }
        }
    };
    thread::scope(|scope| {
        let others: Vec<_> = (1..jobs.min(count)).map(|_| scope.spawn(worker)).collect();
        worker();
        for other in others {
            other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
    end.into_inner()
}

/// Maps `items` on `jobs` threads. If any item fails, it returns the error of the first such item.
pub(crate) fn try_map<'a, T: Sync, R: Send, E: Send>(
    jobs: usize,
    items: &'a [T],
    work: impl Fn(&'a T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    map_until(jobs, items, work, Result::is_err).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_failure_is_returned_even_if_a_later_one_finishes_sooner() {
        let work = |&item: &u64| {
            thread::sleep(std::time::Duration::from_millis(if item == 1 { 30 } else { 0 }));
            if item % 2 == 1 { Err(item) } else { Ok(item) }
        };
        assert_eq!(try_map(4, &[0, 1, 2, 3, 4, 5], work), Err(1));
    }
}
