//! Pipes that do not block. An anonymous pipe always blocks on Windows, so each one has a thread, which
//! wakes the worker's main thread when it has moved some bytes.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::windows::io::OwnedHandle;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, TrySendError, sync_channel};
use std::thread;
use std::time::Duration;

use super::line_ends::LineEnds;

const BLOCK_SIZE: usize = 8 << 10;
const BLOCKS_IN_QUEUE: usize = 16;

/// Each message makes the main thread take one step.
pub(super) type Waker = Sender<()>;

/// What a program prints.
pub(super) struct Output {
    blocks: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
}

impl Output {
    /// Also returns the program's end.
    pub(super) fn new(waker: Waker) -> io::Result<(Self, PipeWriter)> {
        let ((mut pipe, programs_end), (sender, blocks)) = (io::pipe()?, sync_channel(BLOCKS_IN_QUEUE));
        thread::Builder::new().spawn(move || {
            let (mut block, mut line_ends) = ([0; BLOCK_SIZE], LineEnds::default());
            loop {
                let count = pipe.read(&mut block).unwrap_or(0);
                let bytes = line_ends.convert(&block[..count]);
                if (!bytes.is_empty() && sender.send(bytes).is_err()) || count == 0 {
                    drop(sender);
                    return waker.send(());
                }
                waker.send(())?;
            }
        })?;
        Ok((Self { blocks, unread: VecDeque::new() }, programs_end))
    }

    /// Waits at most `timeout` for the thread.
    pub(super) fn read(&mut self, block: &mut [u8], timeout: Duration) -> io::Result<usize> {
        if self.unread.is_empty() {
            match self.blocks.recv_timeout(timeout) {
                Ok(bytes) => self.unread = bytes.into(),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::WouldBlock.into()),
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        self.unread.read(block)
    }
}

/// What a program reads in an interaction.
pub(super) struct Input {
    blocks: Option<SyncSender<Vec<u8>>>,
    written: u64,
    delivered: Arc<AtomicU64>,
}

impl Input {
    /// Also returns the program's end.
    pub(super) fn new(waker: Waker) -> io::Result<(Self, PipeReader)> {
        let ((programs_end, pipe), (sender, blocks)) =
            (io::pipe()?, sync_channel::<Vec<u8>>(BLOCKS_IN_QUEUE));
        let (mut pipe, delivered) = (File::from(OwnedHandle::from(pipe)), Arc::<AtomicU64>::default());
        let input = Self { blocks: Some(sender), written: 0, delivered: Arc::clone(&delivered) };
        thread::Builder::new().spawn(move || {
            while let Ok(first) = blocks.recv() {
                let bytes = [first].into_iter().chain(blocks.try_iter().take(BLOCKS_IN_QUEUE));
                let bytes = Vec::from_iter(bytes).concat();
                // Flushing a pipe waits until all of it is read. If the program has closed it, the bytes are dropped.
                let _ = pipe.write_all(&bytes).and_then(|()| pipe.sync_all());
                delivered.fetch_add(bytes.len() as u64, SeqCst);
                let _ = waker.send(());
            }
        })?;
        Ok((input, programs_end))
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let block = &bytes[..bytes.len().min(8 * BLOCK_SIZE)];
        match self.blocks.as_ref().ok_or(ErrorKind::BrokenPipe)?.try_send(block.to_vec()) {
            Ok(()) => self.written += block.len() as u64,
            Err(TrySendError::Full(_)) => return Err(ErrorKind::WouldBlock.into()),
            Err(TrySendError::Disconnected(_)) => return Err(ErrorKind::BrokenPipe.into()),
        }
        Ok(block.len())
    }

    /// The number of bytes that the program has read.
    pub(super) fn delivered(&self) -> u64 {
        self.delivered.load(SeqCst)
    }

    pub(super) fn unread(&self) -> u64 {
        self.written - self.delivered()
    }

    /// The program sees the end of its input after it has read the rest.
    pub(super) fn close(&mut self) {
        self.blocks = None;
    }
}
