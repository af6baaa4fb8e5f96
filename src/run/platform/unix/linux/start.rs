//! Starting a process, and learning whether it became its program.
//!
//! The kernel counts the peak of the memory that a process leaves by `execve` as the program's own.
//! Sharing the worker's memory is the quickest start, but puts that floor under the program's peak.
//! A start apart, in a copy, has next to none, and costs a third of a bare start more.

use std::ffi::c_void;
use std::io;
use std::sync::atomic::{AtomicI32, Ordering};

use super::super::checked;

pub(super) struct Starter {
    /// For a new process to use until it becomes the program.
    stack: Vec<u128>,
    /// Where it leaves the number of its error. It is shared even with a copy of the worker.
    failure: &'static AtomicI32,
}

impl Starter {
    pub(super) fn new() -> io::Result<Self> {
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANONYMOUS);
        // SAFETY: the kernel picks the address of the new mapping.
        let page = unsafe { libc::mmap(std::ptr::null_mut(), size_of::<AtomicI32>(), access, kind, -1, 0) };
        if page == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the page is aligned, filled with zeros and never unmapped.
        Ok(Self { stack: Vec::with_capacity(8 << 10), failure: unsafe { &*page.cast() } })
    }

    /// Runs `work` in a new process, and returns when that has called `execve`, or has ended with
    /// the error that `work` gave. `work` must not allocate.
    pub(super) fn start(
        &mut self,
        apart: bool,
        work: &mut dyn FnMut() -> io::Error,
    ) -> io::Result<libc::pid_t> {
        extern "C" fn enter(task: *mut c_void) -> i32 {
            // SAFETY: this is the pointer passed below, and its owner is suspended meanwhile.
            unsafe { (*task.cast::<&mut dyn FnMut()>())() };
            127
        }
        let failure = self.failure;
        let mut task: &mut dyn FnMut() =
            &mut || failure.store(work().raw_os_error().unwrap_or(libc::EINVAL), Ordering::SeqCst);
        let top = self.stack.spare_capacity_mut().as_mut_ptr_range().end;
        let flags = if apart { 0 } else { libc::CLONE_VM } | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child has a stack of its own, and the worker's only thread waits for it.
        let id = checked(unsafe { libc::clone(enter, top.cast(), flags, (&raw mut task).cast()) })?;
        match failure.swap(0, Ordering::SeqCst) {
            0 => Ok(id),
            code => {
                wait_for(id);
                Err(io::Error::from_raw_os_error(code))
            }
        }
    }
}

pub(super) fn wait_for(child: libc::pid_t) {
    // SAFETY: a null status is allowed.
    unsafe { libc::waitpid(child, std::ptr::null_mut(), 0) };
}
