//! Reads information about processes from `/proc`.

use std::time::Duration;
use std::{fs, io};

use rustix::process::Pid;

use crate::run::watch::Usage;

pub(in super::super) fn sample(id: Pid) -> Option<Usage> {
    let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
    let fields = fields(&stat)?;
    let number = |index: usize| fields.get(index)?.parse::<u64>().ok();
    let (threads, mut pages) = (number(THREADS)?, number(RESIDENT_PAGES)?);
    let mut asleep = is_asleep(&fields);
    if asleep && threads > 1 {
        for task in fs::read_dir(format!("/proc/{id}/task")).ok()?.flatten() {
            let stat = fs::read(task.path().join("stat")).unwrap_or_default();
            let Some(fields) = self::fields(&stat) else { continue };
            // A main thread that has exited reports no memory.
            pages = pages.max(fields.get(RESIDENT_PAGES)?.parse().ok()?);
            if !is_asleep(&fields) {
                asleep = false;
                break;
            }
        }
    } else if fields[STATE] == "Z" {
        asleep = false;
    }
    // SAFETY: the call takes no pointer.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    Some(Usage { cpu: cpu_time(id.as_raw_pid())?, memory: pages * page, threads, asleep })
}

// The indexes of fields in a `stat` file, counted from the field after the name.
const STATE: usize = 0;
const PARENT: usize = 1;
const THREADS: usize = 17;
const RESIDENT_PAGES: usize = 21;

/// The name may contain any bytes, including parentheses.
fn fields(stat: &[u8]) -> Option<Vec<&str>> {
    Some(str::from_utf8(stat.get(memchr::memrchr(b')', stat)? + 2..)?).ok()?.split(' ').collect())
}

fn is_asleep(fields: &[&str]) -> bool {
    !matches!(fields[STATE], "R" | "D")
}

fn cpu_time(id: libc::pid_t) -> Option<Duration> {
    // SAFETY: the struct contains only numbers, and both pointers are to live locals.
    unsafe {
        let (mut clock, mut time) = (0, std::mem::zeroed::<libc::timespec>());
        let read =
            libc::clock_getcpuclockid(id, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0;
        read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

/// Call this only when there is a child. It fails if it finds none.
pub(super) fn own_children() -> io::Result<Vec<Pid>> {
    let parent = std::process::id().to_string();
    let child = |entry: fs::DirEntry| {
        let id = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        (*fields(&fs::read(entry.path().join("stat")).ok()?)?.get(PARENT)? == parent).then_some(id)
    };
    let children: Vec<_> = fs::read_dir("/proc")?.flatten().filter_map(child).collect();
    if children.is_empty() {
        Err(io::Error::other("cannot find a leftover process in /proc"))
    } else {
        Ok(children)
    }
}

pub(super) fn oom_kills() -> u64 {
    let counters = fs::read_to_string("/proc/vmstat").unwrap_or_default();
    counters.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
}
