//! Answers the system calls that the filter reports to the worker.
//!
//! The size of shared memory is recorded, because `/proc` does not show all of it. A file without a name
//! is created in the program's own folder, because `tmpfile()` always asks for `/tmp`.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::{io, mem};

use libc::*;

use super::super::checked;
use super::usage::Meter;

pub(super) const REQUESTS: [Ioctl; 3] =
    [SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_ADDFD, SECCOMP_IOCTL_NOTIF_SEND];

/// With these flags of `clone`, a fork server asks for a copy. The copy is a child of the worker.
pub(super) const FORK_FLAGS: c_int = CLONE_PARENT | SIGCHLD;

/// A system call that waits for the worker's answer.
pub(super) struct Call(seccomp_notif);

/// The caller was killed, or it was interrupted and will call again.
fn is_withdrawn(cause: &io::Error) -> bool {
    matches!(cause.raw_os_error(), Some(ENOENT | EINTR))
}

impl Call {
    /// Use it only when the listener is readable.
    pub(super) fn receive(listener: BorrowedFd) -> io::Result<Option<Self>> {
        // SAFETY: the struct contains only numbers.
        let mut call: seccomp_notif = unsafe { mem::zeroed() };
        // SAFETY: the request writes one struct of this type.
        match checked(unsafe { ioctl(listener.as_raw_fd(), SECCOMP_IOCTL_NOTIF_RECV, &mut call) }) {
            Err(cause) if is_withdrawn(&cause) => Ok(None),
            received => received.map(|_| Some(Self(call))),
        }
    }

    pub(super) fn asks_for_copy_of(&self, server: pid_t) -> bool {
        c_long::from(self.0.data.nr) == SYS_clone && self.0.pid == server as u32
    }

    /// A fork server puts the id of its last copy in an argument that `clone` ignores.
    pub(super) fn last_copy(&self) -> pid_t {
        self.0.data.args[2] as pid_t
    }

    /// Gives the caller a file, under this number or else under a free one. Returns the number.
    pub(super) fn add_file(
        &self,
        listener: BorrowedFd,
        file: BorrowedFd,
        number: Option<RawFd>,
    ) -> io::Result<RawFd> {
        let (srcfd, newfd) = (file.as_raw_fd() as u32, number.unwrap_or(0) as u32);
        let flags = number.map_or(0, |_| SECCOMP_ADDFD_FLAG_SETFD as u32);
        let addition = seccomp_notif_addfd { id: self.0.id, flags, srcfd, newfd, newfd_flags: 0 };
        // SAFETY: the request reads one struct of this type.
        checked(unsafe { ioctl(listener.as_raw_fd(), SECCOMP_IOCTL_NOTIF_ADDFD, &addition) })
    }

    /// Lets the kernel carry out the call.
    pub(super) fn allow(&self, listener: BorrowedFd) -> io::Result<()> {
        self.reply(listener, 0, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32)
    }

    /// Answers a call of a running program. No such program may have a copy.
    pub(super) fn answer<'a>(
        &self,
        listener: BorrowedFd,
        mut meters: impl Iterator<Item = &'a mut Meter>,
    ) -> io::Result<()> {
        match (c_long::from(self.0.data.nr), meters.find(|meter| meter.has_thread(self.0.pid))) {
            (call, _) if call == SYS_clone => return self.reply(listener, 0, -EPERM, 0),
            (_, None) => {}
            (call, Some(meter)) if call == SYS_mmap => meter.add_shared_memory(self.0.data.args[1]),
            (_, Some(meter)) => {
                let file = tempfile::NamedTempFile::new_in(&meter.folder)?.into_file();
                if let Ok(number) = self.add_file(listener, file.as_fd(), None) {
                    return self.reply(listener, number.into(), 0, 0);
                }
            }
        }
        self.allow(listener)
    }

    fn reply(&self, listener: BorrowedFd, val: i64, error: i32, flags: u32) -> io::Result<()> {
        let reply = seccomp_notif_resp { id: self.0.id, val, error, flags };
        loop {
            // SAFETY: the request reads one struct of this type.
            match checked(unsafe { ioctl(listener.as_raw_fd(), SECCOMP_IOCTL_NOTIF_SEND, &reply) }) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) if !is_withdrawn(&cause) => return Err(cause),
                _ => return Ok(()),
            }
        }
    }
}
