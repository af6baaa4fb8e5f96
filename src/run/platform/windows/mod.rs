//! Workers on Windows. They have limits only.
//!
//! A worker has a hidden console of its own, so Ctrl-C does not reach it or its programs. When its stdin ends,
//! for whatever reason Cairn exited, it kills the processes that it started and removes its folder.

mod command;
mod job_object;
mod line_ends;
mod pipes;
mod process;
mod serve;
mod stack;
mod threads;
mod worker;

use std::io;
use std::os::windows::io::{FromRawHandle, OwnedHandle};
use std::path::Path;

use windows_sys::Win32::Foundation::{HANDLE, STATUS_STACK_OVERFLOW};

pub(in crate::run) use line_ends::restore_line_ends;
pub(crate) use serve::serve;
pub(crate) use worker::Worker;

use crate::run::job::{End, Outcome};
use crate::run::launch::Launch;

/// Programs get no system folders on `PATH`. The file `command.rs` says why.
pub(in crate::run) const SYSTEM_PATH: [&str; 0] = [];

/// The files in a worker's folder that are the stdin and the stdout of a program that runs alone.
const STREAM_FILES: [&str; 2] = ["stdin", "stdout"];

/// What Python and Node.js print when a program uses something that only Unix has.
const NEEDS_UNIX: [(&str, &str); 6] = [
    ("No module named 'resource'", "the module `resource`"),
    ("has no attribute 'SIGALRM'", "`SIGALRM`"),
    ("signal only works in main thread", "signals in a thread with a large stack"),
    ("Maximum call stack size exceeded", "a large stack for Node.js"),
    ("'/dev/stdin'", "/dev/stdin"),
    ("\\dev\\stdin'", "/dev/stdin"),
];

pub(crate) fn make_runnable(path: &Path) -> io::Result<()> {
    stack::enlarge(path)
}

/// The limit of this system that may have made the run fail.
pub(in crate::run) fn low_limit(launch: &Launch, outcome: &Outcome) -> Option<String> {
    let cause = if outcome.end == End::Signalled(STATUS_STACK_OVERFLOW) {
        let program = Path::new(&launch.command[0]);
        stack::size(&program.with_added_extension("exe"))
            .or_else(|| stack::size(program))
            .filter(|&size| size < launch.limits.memory)?;
        "on Windows it gets less stack than the memory limit".to_owned()
    } else {
        let (_, what) = NEEDS_UNIX.iter().find(|it| outcome.has_crashed() && outcome.stderr_has(it.0))?;
        format!("Windows does not have {what}")
    };
    Some(format!("{cause}, which may be the cause; judge it on Linux, for example in WSL"))
}

pub(crate) fn limit_warnings() -> Vec<String> {
    Vec::new()
}

/// Converts the result of a function that returns 0 on failure.
fn checked(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Converts the result of a function that returns a new handle, or null on failure.
///
/// # Safety
/// Nothing else may own the handle.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: the handle is open, and the caller guarantees that it has no other owner.
    checked((!handle.is_null()).into()).map(|()| unsafe { OwnedHandle::from_raw_handle(handle) })
}
