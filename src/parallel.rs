//! Work on all cores whose result does not depend on how many there are.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The number of cores, unless `CAIRN_JOBS` asks for another.
pub(crate) fn default_jobs() -> usize {
    let asked = std::env::var("CAIRN_JOBS").ok().and_then(|jobs| jobs.parse().ok());
    asked.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from)
}

/// Maps `items` in order on `jobs` threads. The results end with the first one that `stops`,
/// as those of a plain loop would, however the threads were scheduled.
pub(crate) fn map_until<'a, T: Sync, R: Send>(
    jobs: usize,
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
    stops: impl Fn(&R) -> bool + Sync,
) -> Vec<R> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(items.len()));
    let take_turns = || {
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= end.load(Ordering::Relaxed) {
                return done;
            }
            let result = work(&items[index]);
            if stops(&result) {
                end.fetch_min(index + 1, Ordering::Relaxed);
            }
            done.push((index, result));
        }
    };
    let mut done = thread::scope(|scope| {
        let others: Vec<_> = (1..jobs.min(items.len())).map(|_| scope.spawn(take_turns)).collect();
        let mut done = take_turns();
        for other in others {
            done.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_unstable_by_key(|&(index, _)| index);
    done.into_iter().take(end.into_inner()).map(|(_, result)| result).collect()
}

/// Maps `items` on `jobs` threads, or gives the error of the first item that has one.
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
    fn a_slow_early_failure_outranks_a_quick_later_one() {
        let work = |&item: &u64| {
            thread::sleep(std::time::Duration::from_millis(if item == 1 { 30 } else { 0 }));
            if item % 2 == 1 { Err(item) } else { Ok(item) }
        };
        assert_eq!(try_map(4, &[0, 1, 2, 3, 4, 5], work), Err(1));
    }
}
