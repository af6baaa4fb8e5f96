//! Answers the system calls that the filter reports to the worker.
//!
//! The size of shared memory is recorded, because `/proc` does not show all of it. A file without a name
//! is created in the program's own folder, because `tmpfile()` always asks for `/tmp`.

use std::os::fd::{AsRawFd, BorrowedFd};
use std::{io, mem};

use libc::*;

use super::super::checked;
use super::usage::Meter;

pub(super) const REQUESTS: [Ioctl; 3] =
    [SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_ADDFD, SECCOMP_IOCTL_NOTIF_SEND];

/// Answers one call. Use it only when the listener is readable.
pub(super) fn answer<'a>(
    listener: BorrowedFd,
    mut meters: impl Iterator<Item = &'a mut Meter>,
) -> io::Result<()> {
    let listener = listener.as_raw_fd();
    // SAFETY: the struct contains only numbers.
    let mut call: seccomp_notif = unsafe { mem::zeroed() };
    // SAFETY: the request writes one struct of this type.
    let received = checked(unsafe { ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &mut call) });
    // The caller was killed, or it was interrupted and will call again.
    let is_withdrawn = |cause: &io::Error| matches!(cause.raw_os_error(), Some(ENOENT | EINTR));
    if let Err(cause) = received {
        return if is_withdrawn(&cause) { Ok(()) } else { Err(cause) };
    }
    let mut reply =
        seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32 };
    match meters.find(|meter| meter.has_thread(call.pid)) {
        None => {}
        Some(meter) if c_long::from(call.data.nr) == SYS_mmap => meter.add_shared_memory(call.data.args[1]),
        Some(meter) => {
            let file = tempfile::NamedTempFile::new_in(&meter.folder)?.into_file();
            let srcfd = file.as_raw_fd() as u32;
            let addition = seccomp_notif_addfd { id: call.id, flags: 0, srcfd, newfd: 0, newfd_flags: 0 };
            // SAFETY: the request reads one struct of this type.
            let added = checked(unsafe { ioctl(listener, SECCOMP_IOCTL_NOTIF_ADDFD, &addition) });
            if let Ok(number) = added {
                (reply.val, reply.flags) = (number.into(), 0);
            }
        }
    }
    loop {
        // SAFETY: the request reads one struct of this type.
        match checked(unsafe { ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &reply) }) {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Err(cause) if !is_withdrawn(&cause) => return Err(cause),
            _ => return Ok(()),
        }
    }
}
