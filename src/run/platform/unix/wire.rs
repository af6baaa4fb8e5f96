//! Messages between Cairn and a worker: a length and then JSON, with up to two file descriptors.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{self, RecvAncillaryMessage, RecvFlags, SendAncillaryMessage, SendFlags};
use serde::Serialize;
use serde::de::DeserializeOwned;

const CONTROL_SIZE: usize = rustix::cmsg_space!(ScmRights(2));

pub(super) fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    files: &[BorrowedFd],
) -> io::Result<()> {
    let json = serde_json::to_vec(message)?;
    let bytes = [&(json.len() as u32).to_le_bytes()[..], &json].concat();
    if files.is_empty() {
        return socket.write_all(&bytes);
    }
    let mut space = [MaybeUninit::uninit(); CONTROL_SIZE];
    let mut control = net::SendAncillaryBuffer::new(&mut space);
    assert!(control.push(SendAncillaryMessage::ScmRights(files)));
    let sent =
        retry_on_intr(|| net::sendmsg(socket, &[IoSlice::new(&bytes)], &mut control, SendFlags::empty()))?;
    socket.write_all(&bytes[sent..])
}

pub(super) fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let (mut length, mut space) = ([0; 4], [MaybeUninit::uninit(); CONTROL_SIZE]);
    let mut control = net::RecvAncillaryBuffer::new(&mut space);
    let data = &mut [IoSliceMut::new(&mut length)];
    let received = retry_on_intr(|| net::recvmsg(socket, data, &mut control, RecvFlags::empty()))?.bytes;
    let files = match control.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(files)) => files.collect(),
        _ => Vec::new(),
    };
    files.iter().try_for_each(|file| fcntl_setfd(file, FdFlags::CLOEXEC))?;
    socket.read_exact(&mut length[received..])?;
    let mut json = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut json)?;
    Ok((serde_json::from_slice(&json)?, files))
}
