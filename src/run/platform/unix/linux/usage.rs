//! Measures a running program: its time, and all the memory and disk space that it holds.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::Pid;

use super::proc::{MINOR_FAULTS, RESIDENT_PAGES, STATE, Stat, THREADS};
use crate::run::launch::Launch;
use crate::run::watch::Usage;

/// What the kernel may store for one end of a pipe, and of a socket.
const PIPE_BUFFER: u64 = 32 << 10;
const SOCKET_BUFFER: u64 = 256 << 10;

pub(in super::super) struct Meter {
    id: Pid,
    pub(super) folder: PathBuf,
    file_size_limit: u64,
    /// The total and the largest size of the shared memory that it has asked for.
    shared: (u64, u64),
}

impl Meter {
    pub(in super::super) fn new(id: Pid, launch: &Launch) -> Self {
        Self { id, folder: launch.folder.clone(), file_size_limit: launch.limits.output, shared: (0, 0) }
    }

    pub(super) fn has_thread(&self, thread: u32) -> bool {
        Path::new(&format!("/proc/{}/task/{thread}", self.id)).exists()
    }

    pub(super) fn add_shared_memory(&mut self, size: u64) {
        self.shared = (self.shared.0.saturating_add(size), self.shared.1.max(size));
    }

    pub(in super::super) fn sample(&self) -> Option<Usage> {
        let mut folder = PathBuf::from(format!("/proc/{}", self.id));
        let stat = Stat::read(&folder)?;
        let (threads, mut pages) = (stat.number(THREADS)?, stat.number(RESIDENT_PAGES)?);
        let is_asleep = |stat: &Stat| !matches!(stat.field(STATE), Some("R" | "D"));
        let has_exited = stat.field(STATE) == Some("Z");
        let mut asleep = is_asleep(&stat) && (threads > 1 || !has_exited);
        if asleep && threads > 1 {
            for task in fs::read_dir(folder.join("task")).ok()?.flatten() {
                let Some(stat) = Stat::read(&task.path()) else { continue };
                // A main thread that has exited shows no memory and no files.
                if has_exited {
                    (pages, folder) = (pages.max(stat.number(RESIDENT_PAGES)?), task.path());
                }
                if !is_asleep(&stat) {
                    asleep = false;
                    break;
                }
            }
        }
        // SAFETY: the call takes no pointer.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
        let mut deleted = BTreeMap::new();
        let blocks = self.read_mappings(&folder, &mut deleted);
        let buffers = read_open_files(&folder, &mut deleted);
        // Shared pages keep their content when they are not resident. Each was created by a page fault.
        let (total, largest) = self.shared;
        let shared = total.min(largest.saturating_mul(blocks)).min(stat.number(MINOR_FAULTS)? * page);
        let private = if shared > 0 { private_pages(&folder)? } else { 0 };
        Some(Usage {
            cpu: cpu_time(self.id.as_raw_pid())?,
            memory: (pages * page).max(private * page + shared) + buffers,
            deleted_files: deleted.into_values().fold(0, u64::saturating_add),
            threads,
            asleep,
        })
    }

    /// Returns the number of blocks of shared memory, and adds the deleted files that are mapped. Their
    /// sizes are not shown, so each counts as the largest file that is allowed.
    fn read_mappings(&self, process: &Path, deleted: &mut BTreeMap<u64, u64>) -> u64 {
        let mut blocks = BTreeSet::new();
        let lines =
            File::open(process.join("maps")).into_iter().flat_map(|it| BufReader::new(it).split(b'\n'));
        for line in lines.map_while(Result::ok) {
            let Some(line) = line.strip_suffix(b" (deleted)") else { continue };
            let mut fields = line.splitn(6, |&byte| byte == b' ').skip(4);
            let inode = fields.next().and_then(|digits| str::from_utf8(digits).ok()?.parse().ok());
            match (inode, fields.next().map(<[u8]>::trim_ascii_start)) {
                (Some(inode), Some(b"/dev/zero")) => blocks.extend([inode]),
                (Some(inode), Some(path)) if path.starts_with(self.folder.as_os_str().as_bytes()) => {
                    deleted.insert(inode, self.file_size_limit);
                }
                _ => {}
            }
        }
        blocks.len() as u64
    }
}

/// Returns the size of the buffers of its own pipes and sockets, and adds the deleted files that are open.
fn read_open_files(process: &Path, deleted: &mut BTreeMap<u64, u64>) -> u64 {
    let mut buffers = 0;
    for entry in fs::read_dir(process.join("fd")).into_iter().flatten().flatten() {
        let Ok(file) = fs::metadata(entry.path()) else { continue };
        let is_stream =
            || fs::read_link(entry.path()).is_ok_and(|it| it == Path::new("/memfd:stream (deleted)"));
        match file.file_type() {
            kind if kind.is_fifo() && !matches!(entry.file_name().as_bytes(), [b'0'..=b'2']) => {
                buffers += PIPE_BUFFER;
            }
            kind if kind.is_socket() => buffers += SOCKET_BUFFER,
            kind if kind.is_file() && file.nlink() == 0 && !is_stream() => {
                deleted.insert(file.ino(), file.len());
            }
            _ => {}
        }
    }
    buffers
}

/// The resident pages that belong to no file and are not shared.
fn private_pages(process: &Path) -> Option<u64> {
    let sizes = fs::read_to_string(process.join("statm")).ok()?;
    let mut numbers = sizes.split(' ').skip(1).map_while(|number| number.parse::<u64>().ok());
    numbers.next()?.checked_sub(numbers.next()?)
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
