//! Messages between the judge and a worker: a length, then JSON, with open files alongside.

use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::checked;
use crate::run::platform::{Confinement, Measured, Talk};

/// A worker's first message.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Greeting {
    pub(super) confinement: Confinement,
    pub(super) folder: PathBuf,
}

/// The answer to a list of one launch, or of the two of a conversation.
#[derive(Serialize, Deserialize)]
pub(super) struct Report {
    pub(super) measured: Vec<Measured>,
    pub(super) talk: Option<Talk>,
    /// The worker's own peak memory has risen, and would show in that of its next program.
    pub(super) grown: bool,
}

/// Aligned room for a control message with a few descriptors.
type Control = [u64; 8];

fn header(data: &mut libc::iovec, control: &mut Control) -> libc::msghdr {
    // SAFETY: the struct holds only numbers and pointers, for which zero is valid.
    let mut header: libc::msghdr = unsafe { std::mem::zeroed() };
    (header.msg_iov, header.msg_iovlen) = (data, 1);
    (header.msg_control, header.msg_controllen) = (control.as_mut_ptr().cast(), size_of::<Control>() as _);
    header
}

fn persist(mut call: impl FnMut() -> isize) -> io::Result<usize> {
    loop {
        match checked(call()) {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            result => return result.map(|count| count as usize),
        }
    }
}

pub(super) fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    files: &[BorrowedFd],
) -> io::Result<()> {
    assert!(files.len() <= 2);
    let mut bytes = vec![0; 4];
    serde_json::to_writer(&mut bytes, message)?;
    let length = (bytes.len() - 4) as u32;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    if files.is_empty() {
        return socket.write_all(&bytes);
    }
    let mut data = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: bytes.len() };
    let mut control = Control::default();
    let mut header = header(&mut data, &mut control);
    // SAFETY: `control` has room for one message of two descriptors, and a `BorrowedFd` is a `RawFd`.
    unsafe {
        let size = size_of_val(files);
        header.msg_controllen = libc::CMSG_SPACE(size as u32) as _;
        let rights = &mut *libc::CMSG_FIRSTHDR(&header);
        (rights.cmsg_level, rights.cmsg_type) = (libc::SOL_SOCKET, libc::SCM_RIGHTS);
        rights.cmsg_len = libc::CMSG_LEN(size as u32) as _;
        std::ptr::copy_nonoverlapping(
            files.as_ptr().cast(),
            libc::CMSG_DATA(libc::CMSG_FIRSTHDR(&header)),
            size,
        );
    }
    // SAFETY: all that the header points to is alive.
    let sent = persist(|| unsafe { libc::sendmsg(socket.as_raw_fd(), &header, 0) })?;
    socket.write_all(&bytes[sent..])
}

pub(super) fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0u8; 4];
    let mut data = libc::iovec { iov_base: length.as_mut_ptr().cast(), iov_len: length.len() };
    let mut control = Control::default();
    let mut header = header(&mut data, &mut control);
    // SAFETY: all that the header points to is alive and writable.
    let received = persist(|| unsafe { libc::recvmsg(socket.as_raw_fd(), &mut header, 0) })?;
    let mut files = Vec::new();
    // SAFETY: the kernel wrote the control message, and the descriptors in it are new and ours.
    unsafe {
        let rights = libc::CMSG_FIRSTHDR(&header);
        if received > 0 && !rights.is_null() {
            let count = ((*rights).cmsg_len as u32 - libc::CMSG_LEN(0)) as usize / size_of::<RawFd>();
            for index in 0..count {
                let file = libc::CMSG_DATA(rights).cast::<RawFd>().add(index).read_unaligned();
                libc::fcntl(file, libc::F_SETFD, libc::FD_CLOEXEC);
                files.push(OwnedFd::from_raw_fd(file));
            }
        }
    }
    socket.read_exact(&mut length[received..])?;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut bytes)?;
    Ok((serde_json::from_slice(&bytes)?, files))
}
