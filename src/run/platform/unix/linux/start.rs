//! Starts a process, and finds out whether it has executed its program.
//!
//! The kernel counts the memory that a process had before `execve` in the program's peak. Sharing
//! the worker's memory is the fastest way to start, but then the peak is at least the worker's.
//! Starting in a copy avoids that, and adds a third of the time that an empty program takes to start.

use std::ffi::c_void;
use std::io;
use std::os::fd::BorrowedFd;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

use rustix::fs::{Mode, OFlags};
use rustix::mm::{MapFlags, MprotectFlags, ProtFlags, mmap_anonymous, mprotect};
use rustix::process::{Pid, Signal, WaitOptions, set_parent_process_death_signal, waitpid};

use super::super::checked;
use super::super::exec::Exec;
use super::files;
use super::filter::RunFilter;

/// Both sizes are multiples of every page size.
const STACK_SIZE: usize = 128 << 10;
const GUARD_SIZE: usize = 64 << 10;

/// The status of a new process is one of these two values, or the number of its error.
const SETTING_UP: i32 = -1;
const EXECUTING: i32 = 0;

/// What a new process can do. It may share the worker's memory, so it takes only prepared data.
pub(super) enum ChildAction<'a> {
    Execute {
        exec: &'a Exec<'a>,
        ruleset: Option<BorrowedFd<'a>>,
        filter: Option<&'a mut RunFilter>,
    },
    /// Enters a ruleset and tries to open `/`. It fails with `EACCES` only if Landlock denies that.
    TestLandlock(BorrowedFd<'a>),
}

impl ChildAction<'_> {
    /// This must not allocate memory, take a lock or panic.
    fn run(&mut self, status: &AtomicI32) -> io::Result<()> {
        match self {
            Self::Execute { exec, ruleset, filter } => {
                exec.set_up()?;
                set_parent_process_death_signal(Some(Signal::KILL))?;
                ruleset.map_or(Ok(()), files::enter)?;
                filter.as_mut().map_or(Ok(()), |filter| filter.install())?;
                status.store(EXECUTING, SeqCst);
                Err(exec.execute())
            }
            Self::TestLandlock(ruleset) => {
                files::enter(*ruleset).or(Err(io::ErrorKind::Unsupported))?;
                Ok(rustix::fs::open(c"/", OFlags::RDONLY, Mode::empty()).map(drop)?)
            }
        }
    }
}

/// A worker has one of these for its whole life, so the mappings are never removed.
pub(super) struct Starter {
    /// The stack that a new process uses until it executes the program. Guard pages are below it.
    stack_top: *mut c_void,
    /// This is in shared memory, so that a copy of the worker can set it too.
    status: &'static AtomicI32,
}

impl Starter {
    pub(super) fn new() -> io::Result<Self> {
        let writable = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: the kernel chooses the addresses, and the offset is the size of the first mapping.
        // The second mapping is aligned, filled with zeros and never removed.
        unsafe {
            let stack = mmap_anonymous(null_mut(), GUARD_SIZE + STACK_SIZE, writable, MapFlags::PRIVATE)?;
            mprotect(stack, GUARD_SIZE, MprotectFlags::empty())?;
            let status = mmap_anonymous(null_mut(), size_of::<AtomicI32>(), writable, MapFlags::SHARED)?;
            Ok(Self { stack_top: stack.byte_add(GUARD_SIZE + STACK_SIZE), status: &*status.cast() })
        }
    }

    /// Runs `action` in a new process, and returns when that process has called `execve` or has failed.
    pub(super) fn start(&mut self, action: ChildAction, share_memory: bool) -> io::Result<Pid> {
        extern "C" fn enter(argument: *mut c_void) -> i32 {
            // SAFETY: this is the pointer that is passed below, and the thread that owns it is suspended.
            let (action, status) = unsafe { &mut *argument.cast::<(ChildAction, &AtomicI32)>() };
            let code = action.run(status).err().and_then(|cause| cause.raw_os_error());
            status.store(code.unwrap_or(libc::EINVAL), SeqCst);
            127
        }
        let mut argument = (action, self.status);
        self.status.store(SETTING_UP, SeqCst);
        let flags = if share_memory { libc::CLONE_VM } else { 0 } | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child has its own stack with a guard, and this thread is suspended while the child
        // uses it. The child makes only async-signal-safe calls, and writes only to what `argument` borrows.
        let id = checked(unsafe { libc::clone(enter, self.stack_top, flags, (&raw mut argument).cast()) })?;
        let id = Pid::from_raw(id).ok_or(io::ErrorKind::InvalidData)?;
        let cause = match self.status.load(SeqCst) {
            EXECUTING => return Ok(id),
            SETTING_UP => io::Error::other("the new process was killed before it could execute the program"),
            code => io::Error::from_raw_os_error(code),
        };
        waitpid(Some(id), WaitOptions::empty())?;
        Err(cause)
    }
}
