//! What `/proc` tells of processes.

use std::fs;
use std::time::Duration;

use super::super::watch::Sample;

pub(in super::super) fn sample(id: libc::pid_t) -> Option<Sample> {
    let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
    let fields = fields(&stat)?;
    let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
    let (threads, mut pages) = (number(THREADS)?, number(RESIDENT_PAGES)?);
    let mut asleep = sleeps(&fields);
    if asleep && threads > 1 {
        for task in fs::read_dir(format!("/proc/{id}/task")).ok()?.flatten() {
            let stat = fs::read(task.path().join("stat")).unwrap_or_default();
            let Some(fields) = self::fields(&stat) else { continue };
            // A main thread that has ended shows no memory.
            pages = pages.max(fields.get(RESIDENT_PAGES)?.parse().ok()?);
            if !sleeps(&fields) {
                asleep = false;
                break;
            }
        }
    } else if fields[STATE] == "Z" {
        asleep = false;
    }
    // SAFETY: the call takes no pointer.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    Some(Sample { cpu: cpu_time(id)?, memory: pages * page, threads, asleep })
}

// Places in a `stat` file, counted from after the name.
const STATE: usize = 0;
const THREADS: usize = 17;
const RESIDENT_PAGES: usize = 21;

/// The name may hold any bytes, brackets too.
fn fields(stat: &[u8]) -> Option<Vec<&str>> {
    Some(str::from_utf8(stat.get(memchr::memrchr(b')', stat)? + 2..)?).ok()?.split(' ').collect())
}

fn sleeps(fields: &[&str]) -> bool {
    !matches!(fields[STATE], "R" | "D")
}

fn cpu_time(id: libc::pid_t) -> Option<Duration> {
    // SAFETY: the struct holds only numbers, and both pointers are to live locals.
    unsafe {
        let (mut clock, mut time) = (0, std::mem::zeroed::<libc::timespec>());
        let read =
            libc::clock_getcpuclockid(id, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0;
        read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

pub(super) fn own_children() -> Option<Vec<libc::pid_t>> {
    let parent = std::process::id().to_string();
    let child = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        (*fields(&fs::read(entry.path().join("stat")).ok()?)?.get(STATE + 1)? == parent).then_some(id)
    };
    Some(fs::read_dir("/proc").ok()?.flatten().filter_map(child).collect())
        .filter(|all: &Vec<_>| !all.is_empty())
}

pub(super) fn kills_for_memory() -> u64 {
    let counters = fs::read_to_string("/proc/vmstat").unwrap_or_default();
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
}
