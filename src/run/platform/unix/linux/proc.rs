//! Reads information about processes from `/proc`.

use std::io::Read;
use std::path::Path;
use std::{fs, io};

use rustix::process::Pid;

// The indexes of fields in a `stat` file, counted from the field after the name.
pub(super) const STATE: usize = 0;
const PARENT: usize = 1;
pub(super) const MINOR_FAULTS: usize = 7;
pub(super) const THREADS: usize = 17;
pub(super) const RESIDENT_PAGES: usize = 21;

/// The `stat` file of a process or a thread.
pub(super) struct Stat(String);

impl Stat {
    pub(super) fn read(folder: &Path) -> Option<Self> {
        let stat = fs::read(folder.join("stat")).ok()?;
        // The name may contain any bytes, including parentheses.
        Some(Self(str::from_utf8(stat.get(memchr::memrchr(b')', &stat)? + 2..)?).ok()?.to_owned()))
    }

    pub(super) fn field(&self, index: usize) -> Option<&str> {
        self.0.split(' ').nth(index)
    }

    pub(super) fn number(&self, index: usize) -> Option<u64> {
        self.field(index)?.parse().ok()
    }
}

pub(super) struct Status {
    pub(super) memory: u64,
    /// It has one thread and no signal handler, so it can do nothing while it waits in a system call.
    pub(super) is_inert: bool,
}

impl Status {
    pub(super) fn of(id: Pid) -> Option<Self> {
        // The file reports no size, so without room it would be read in many small steps.
        let mut status = Vec::with_capacity(4096);
        fs::File::open(format!("/proc/{id}/status")).ok()?.read_to_end(&mut status).ok()?;
        let status = String::from_utf8_lossy(&status);
        let field = |name| status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next());
        Some(Self {
            memory: field("VmRSS:")?.parse::<u64>().ok()? << 10,
            is_inert: field("Threads:")? == "1" && field("SigCgt:")?.bytes().all(|digit| digit == b'0'),
        })
    }
}

/// Call this only when there is a child. It fails if it finds none.
pub(super) fn own_children() -> io::Result<Vec<Pid>> {
    let parent = std::process::id().to_string();
    let child = |entry: fs::DirEntry| {
        let id = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        (Stat::read(&entry.path())?.field(PARENT)? == parent).then_some(id)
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
