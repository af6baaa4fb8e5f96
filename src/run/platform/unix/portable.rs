//! Unix other than Linux: limits only. A process is measured while it runs on macOS alone.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use super::checked;
use super::child::Plan;
use super::watch::Sample;
use crate::run::platform::{Confinement, Launch};

/// Bytes in a unit of `ru_maxrss`.
pub(super) const PEAK_MEMORY_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

pub(super) struct Sandbox;

impl Sandbox {
    pub(super) fn new(_highest: Confinement) -> io::Result<Self> {
        Ok(Self)
    }

    pub(super) fn level(&self) -> Confinement {
        Confinement::Limits
    }

    pub(super) fn spawn(&mut self, plan: &Plan, _: &Launch, _: &Path) -> io::Result<libc::pid_t> {
        let (mut failure, theirs) = io::pipe()?;
        // SAFETY: the worker has one thread.
        let id = checked(unsafe { libc::fork() })?;
        if id == 0 {
            let code = plan.become_program(|| Ok(())).raw_os_error().unwrap_or(libc::EINVAL).to_ne_bytes();
            // SAFETY: the pointer and the length are those of `code`.
            unsafe {
                libc::write(theirs.as_raw_fd(), code.as_ptr().cast(), code.len());
                libc::_exit(127);
            }
        }
        drop(theirs);
        let mut code = [0; 4];
        if failure.read_exact(&mut code).is_err() {
            return Ok(id);
        }
        // SAFETY: a null status is allowed.
        unsafe { libc::waitpid(id, std::ptr::null_mut(), 0) };
        Err(io::Error::from_raw_os_error(i32::from_ne_bytes(code)))
    }

    /// A process that left its group cannot be found here.
    pub(super) fn end_strays(&self) {}

    pub(super) fn machine_ran_out_of_memory(&mut self) -> bool {
        false
    }
}

pub(super) fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub(super) fn memory_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// The file is the program's own copy, so nothing is lost if it writes there.
pub(super) fn seal(_: &File) -> io::Result<()> {
    Ok(())
}

#[cfg(target_os = "macos")]
pub(super) fn sample(id: libc::pid_t) -> Option<Sample> {
    unsafe extern "C" {
        fn mach_timebase_info(fraction: *mut [u32; 2]) -> i32;
    }
    let (size, mut tick) = (size_of::<libc::proc_taskinfo>() as i32, [1, 1]);
    // SAFETY: the struct holds only numbers, and each call is given the room that it fills.
    let task = unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        mach_timebase_info(&mut tick);
        (libc::proc_pidinfo(id, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size) == size)
            .then_some(task)?
    };
    let nanoseconds = (task.pti_total_user + task.pti_total_system) * u64::from(tick[0]) / u64::from(tick[1]);
    Some(Sample {
        cpu: std::time::Duration::from_nanos(nanoseconds),
        memory: task.pti_resident_size,
        threads: task.pti_threadnum as u64,
        asleep: task.pti_numrunning == 0,
    })
}

#[cfg(not(target_os = "macos"))]
pub(super) fn sample(_: libc::pid_t) -> Option<Sample> {
    None
}
