//! Linux: Landlock for files, and seccomp for system calls.

mod files;
mod filter;
mod proc;
mod start;

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd};
use std::path::{Path, PathBuf};

pub(super) use proc::sample;

use self::start::{Starter, wait_for};
use super::checked;
use super::child::Plan;
use crate::run::platform::{Confinement, Launch};

/// Bytes in a unit of `ru_maxrss`.
pub(super) const PEAK_MEMORY_UNIT: u64 = 1024;

pub(super) struct Sandbox {
    filters: Option<filter::Filters>,
    rulesets: Option<files::Rulesets>,
    starter: Starter,
    kills_for_memory: u64,
}

impl Sandbox {
    /// Confines the worker itself, and finds the level by attempting what each layer should deny.
    pub(super) fn new(highest: Confinement) -> io::Result<Self> {
        // SAFETY: the one pointer is to a constant string.
        unsafe {
            libc::prctl(libc::PR_SET_NAME, c"cairn-worker".as_ptr());
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        }
        let (starter, kills_for_memory) = (Starter::new()?, proc::kills_for_memory());
        let mut sandbox = Self { filters: None, rulesets: None, starter, kills_for_memory };
        if highest >= Confinement::Filter && drop_capabilities().is_ok() {
            sandbox.filters = filter::Filters::install();
        }
        if highest == Confinement::Full && sandbox.filters.is_some() && sandbox.landlock_denies() {
            sandbox.rulesets = Some(files::Rulesets::default());
        }
        Ok(sandbox)
    }

    fn landlock_denies(&mut self) -> bool {
        let Ok(nothing) = files::allowing_nothing() else { return false };
        let refusal = self.starter.start(false, &mut || match files::enter(nothing.as_raw_fd()) {
            // SAFETY: the path is a constant string.
            Ok(()) if unsafe { libc::open(c"/".as_ptr(), libc::O_RDONLY) } < 0 => io::Error::last_os_error(),
            _ => io::ErrorKind::Unsupported.into(),
        });
        refusal.is_err_and(|cause| cause.raw_os_error() == Some(libc::EACCES))
    }

    pub(super) fn level(&self) -> Confinement {
        match (&self.filters, &self.rulesets) {
            (None, _) => Confinement::Limits,
            (Some(_), None) => Confinement::Filter,
            (Some(_), Some(_)) => Confinement::Full,
        }
    }

    pub(super) fn spawn(&mut self, plan: &Plan, launch: &Launch, folder: &Path) -> io::Result<libc::pid_t> {
        let ruleset =
            self.rulesets.as_mut().map(|rulesets| rulesets.for_launch(launch, folder)).transpose()?;
        self.starter.start(launch.exact_peak, &mut || {
            plan.become_program(|| {
                // SAFETY: the call takes no pointer.
                checked(unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL, 0, 0, 0) })?;
                ruleset.map_or(Ok(()), files::enter)?;
                self.filters.as_mut().map_or(Ok(()), |filters| filters.narrow(launch.role))
            })
        })
    }

    /// Ends the processes that a run left behind, which fall to the worker as their subreaper.
    pub(super) fn end_strays(&self) {
        // SAFETY: a null status is allowed.
        while let reaped @ 0.. = unsafe { libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG) } {
            if reaped > 0 {
                continue;
            }
            let Some(strays) = proc::own_children() else { return };
            for &stray in &strays {
                // SAFETY: the call takes no pointer. An unreaped child's id cannot be another's.
                unsafe { libc::kill(stray, libc::SIGKILL) };
            }
            strays.into_iter().for_each(wait_for);
        }
    }

    /// Whether the kernel has killed for memory since this was last asked.
    pub(super) fn machine_ran_out_of_memory(&mut self) -> bool {
        let kills = proc::kills_for_memory();
        std::mem::replace(&mut self.kills_for_memory, kills) < kills
    }
}

/// Root keeps only the power to read, which Landlock bounds, so that a toolchain in another user's
/// home still works. With `no_new_privs` set, `execve` gives nothing back.
fn drop_capabilities() -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    const READ_AND_SEARCH: u32 = 1 << 2;
    let (mut header, mut sets) = ([VERSION_3, 0], [0u32; 6]);
    // SAFETY: the arrays have the layout of the kernel's header and of its two sets of three masks.
    unsafe {
        checked(libc::syscall(libc::SYS_capget, &raw mut header, &raw mut sets))?;
        sets = [sets[0] & READ_AND_SEARCH, sets[1] & READ_AND_SEARCH, 0, 0, 0, 0];
        checked(libc::syscall(libc::SYS_capset, &raw mut header, &raw const sets)).map(drop)
    }
}

/// This path stays right even if the command is upgraded while it runs.
pub(super) fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Unlike a plain file, one in memory can be opened again as `/dev/stdin` under Landlock.
pub(super) fn memory_file() -> io::Result<File> {
    let flags = libc::MFD_CLOEXEC | libc::MFD_ALLOW_SEALING;
    // SAFETY: the name is a constant string, and the descriptor is new.
    unsafe { Ok(File::from_raw_fd(checked(libc::memfd_create(c"stream".as_ptr(), flags))?)) }
}

pub(super) fn seal(file: &File) -> io::Result<()> {
    let seals = libc::F_SEAL_SEAL | libc::F_SEAL_SHRINK | libc::F_SEAL_GROW | libc::F_SEAL_WRITE;
    // SAFETY: the call takes no pointer.
    checked(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_ADD_SEALS, seals) }).map(drop)
}
