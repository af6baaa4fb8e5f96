//! Workers on Unix.
//!
//! A worker is a small single-threaded process that contains no test data. When its socket closes,
//! for whatever reason Cairn exited, it kills the processes that it started and removes its folder.

mod exec;
mod inherited;
mod interrupt;
// `--cfg portable_runner` lets Linux test the code of the other systems.
#[cfg_attr(all(target_os = "linux", not(portable_runner)), path = "linux/mod.rs")]
#[cfg_attr(any(not(target_os = "linux"), portable_runner), path = "portable.rs")]
mod kernel;
mod process;
mod rlimits;
mod serve;
mod wire;
mod worker;

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{fs, io};

pub(crate) use inherited::limit_warnings;
pub(in crate::run) use inherited::low_limit;
pub(crate) use serve::serve;
pub(crate) use worker::Worker;

/// A worker ignores these signals so that it can clean up. Its programs get the default action.
const IGNORED_SIGNALS: [i32; 5] = [libc::SIGPIPE, libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT];

pub(in crate::run) const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// Unix writes what a program prints without changing it.
pub(in crate::run) fn restore_line_ends(bytes: Vec<u8>) -> Vec<u8> {
    bytes
}

pub(crate) fn make_runnable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o500))
}

/// Converts the result of a C function that returns -1 on failure.
fn checked<T: PartialEq + From<i8>>(result: T) -> io::Result<T> {
    if result == T::from(-1) { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Sets the action for a signal, and returns the previous action.
///
/// # Safety
/// `action` must be `SIG_DFL`, `SIG_IGN`, or a handler that makes only async-signal-safe calls.
unsafe fn set_signal(signal: i32, action: libc::sighandler_t) -> io::Result<libc::sighandler_t> {
    // SAFETY: the caller guarantees that the action is valid. `SIG_ERR` is -1.
    checked(unsafe { libc::signal(signal, action) } as isize).map(|previous| previous as _)
}
