//! Unix systems other than Linux. They have limits only, and only macOS measures a running process.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::BorrowedFd;
use std::path::PathBuf;

use rustix::process::{Pid, WaitOptions, waitpid};

use super::checked;
use super::exec::Exec;
use crate::run::launch::{Confinement, Launch};
use crate::run::watch::Usage;

pub(super) const OPEN_FILES: &str = "/dev/fd";

pub(super) struct Sandbox;

impl Sandbox {
    pub(super) fn new(_highest: Confinement) -> io::Result<Self> {
        Ok(Self)
    }

    pub(super) fn level(&self) -> Confinement {
        Confinement::Limits
    }

    pub(super) fn spawn(&mut self, exec: &Exec, _: &Launch) -> io::Result<Pid> {
        let (mut failure, childs_end) = io::pipe()?;
        // SAFETY: the child makes only async-signal-safe calls.
        let Some(id) = Pid::from_raw(checked(unsafe { libc::fork() })?) else {
            let cause = exec.set_up().err().unwrap_or_else(|| exec.execute());
            let _ =
                rustix::io::write(childs_end, &cause.raw_os_error().unwrap_or(libc::EINVAL).to_ne_bytes());
            // SAFETY: the call takes no pointer.
            unsafe { libc::_exit(127) }
        };
        drop(childs_end);
        let mut code = [0; 4];
        if failure.read_exact(&mut code).is_err() {
            return Ok(id);
        }
        waitpid(Some(id), WaitOptions::empty())?;
        Err(io::Error::from_raw_os_error(i32::from_ne_bytes(code)))
    }

    pub(super) fn fork(&mut self, _: &Launch, _: [BorrowedFd; 3]) -> io::Result<Option<(Pid, Meter)>> {
        Ok(None)
    }

    pub(super) fn listener(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    pub(super) fn answer_call<'a>(&self, _: impl Iterator<Item = &'a mut Meter>) -> io::Result<()> {
        Ok(())
    }

    /// A process that has left its group cannot be found on these systems.
    pub(super) fn kill_leftover_processes(&self) -> io::Result<()> {
        Ok(())
    }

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

/// The file is the program's own copy, so nothing is lost if the program writes to it.
pub(super) fn seal(_: &File) -> io::Result<()> {
    Ok(())
}

pub(super) struct Meter(Pid);

impl Meter {
    pub(super) fn new(id: Pid, _: &Launch) -> Self {
        Self(id)
    }

    pub(super) fn sample(&self) -> Option<Usage> {
        sample(self.0)
    }
}

#[cfg(target_os = "macos")]
fn sample(id: Pid) -> Option<Usage> {
    unsafe extern "C" {
        fn mach_timebase_info(fraction: *mut [u32; 2]) -> i32;
    }
    let (size, mut tick) = (size_of::<libc::proc_taskinfo>() as i32, [1, 1]);
    // SAFETY: the struct contains only numbers, and each call gets a buffer of the size that it fills.
    let task = unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        let filled =
            libc::proc_pidinfo(id.as_raw_pid(), libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
        (filled == size && mach_timebase_info(&mut tick) == 0).then_some(task)?
    };
    let nanoseconds = (task.pti_total_user + task.pti_total_system) * u64::from(tick[0]) / u64::from(tick[1]);
    Some(Usage {
        cpu: std::time::Duration::from_nanos(nanoseconds),
        memory: task.pti_resident_size,
        deleted_files: 0,
        threads: task.pti_threadnum as u64,
        asleep: task.pti_numrunning == 0,
    })
}

#[cfg(not(target_os = "macos"))]
fn sample(_: Pid) -> Option<Usage> {
    None
}
