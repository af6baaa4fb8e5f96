//! The threads of some processes. Windows can list only those of the whole machine, which takes milliseconds.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::time::Duration;

use windows_sys::Wdk::System::SystemInformation::{NtQuerySystemInformation, SystemProcessInformation};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::Threading::{OpenThread, ResumeThread, THREAD_SUSPEND_RESUME};
use windows_sys::Win32::System::WindowsProgramming::{SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION};

use super::{checked, owned};

/// The values of `ThreadState` for ready, running, standby, transition and deferred ready.
const WANTS_A_CORE: [u32; 5] = [1, 2, 3, 6, 7];
const TERMINATED: u32 = 4;
const WAITING: u32 = 5;
/// The values of `WaitReason` for a free page, or a page that is read from the disk.
const WAITS_FOR_A_PAGE: [u32; 4] = [1, 2, 8, 9];

#[derive(Default)]
pub(super) struct Threads {
    all: Vec<SYSTEM_THREAD_INFORMATION>,
    /// The CPU time of the processes.
    pub(super) cpu: Duration,
}

impl Threads {
    pub(super) fn of(process_ids: &[u32]) -> io::Result<Self> {
        let (list, mut threads) = (list_processes()?, Self::default());
        let mut rest = &list[..];
        loop {
            // SAFETY: the struct contains only numbers and raw pointers.
            let process: SYSTEM_PROCESS_INFORMATION = unsafe { read(rest, 0) }?;
            if process_ids.contains(&(process.UniqueProcessId as u32)) {
                for index in 0..process.NumberOfThreads as usize {
                    let offset = size_of_val(&process) + index * size_of::<SYSTEM_THREAD_INFORMATION>();
                    // SAFETY: the struct contains only numbers and raw pointers.
                    threads.all.push(unsafe { read(rest, offset) }?);
                }
                // These bytes end with the user time and the kernel time.
                let times = process.Reserved1[32..].as_chunks().0.iter().map(|&it| u64::from_le_bytes(it));
                threads.cpu += times.map(|time| Duration::from_nanos(time.saturating_mul(100))).sum();
            }
            match process.NextEntryOffset as usize {
                0 => return Ok(threads),
                next => rest = rest.get(next..).unwrap_or_default(),
            }
        }
    }

    /// A process whose threads have all ended is exiting, and does not sleep.
    pub(super) fn are_asleep(&self) -> bool {
        let is_busy = |thread: &SYSTEM_THREAD_INFORMATION| {
            WANTS_A_CORE.contains(&thread.ThreadState)
                || (thread.ThreadState == WAITING && WAITS_FOR_A_PAGE.contains(&thread.WaitReason))
        };
        self.all.iter().any(|thread| thread.ThreadState != TERMINATED) && !self.all.iter().any(is_busy)
    }

    /// Starts a process that was created suspended. The standard library does not give out its thread.
    pub(super) fn resume(&self) -> io::Result<()> {
        let resume = |thread: &SYSTEM_THREAD_INFORMATION| {
            // SAFETY: the handle is new.
            let thread =
                unsafe { owned(OpenThread(THREAD_SUSPEND_RESUME, 0, thread.ClientId.UniqueThread as u32)) }?;
            // SAFETY: the handle is open.
            checked((unsafe { ResumeThread(thread.as_raw_handle()) } != u32::MAX).into())
        };
        // An antivirus may have added a thread that has already ended, so one success is enough.
        self.all.iter().map(resume).reduce(Result::or).unwrap_or(Err(io::ErrorKind::NotFound.into()))
    }
}

/// Each process, followed by its threads.
fn list_processes() -> io::Result<Vec<u8>> {
    let mut list = vec![0_u8; 512 << 10];
    loop {
        let mut needed = 0;
        // SAFETY: the buffer has this size. The heap of Windows aligns it for any of these structs.
        let status = unsafe {
            NtQuerySystemInformation(
                SystemProcessInformation,
                list.as_mut_ptr().cast(),
                list.len() as u32,
                &mut needed,
            )
        };
        match status {
            0.. => return Ok(list),
            STATUS_INFO_LENGTH_MISMATCH => list = vec![0; 2 * list.len().max(needed as usize)],
            _ => return Err(io::Error::other(format!("cannot list the processes: status {status:#X}"))),
        }
    }
}

/// # Safety
/// Any bytes must be a valid `T`.
unsafe fn read<T>(bytes: &[u8], offset: usize) -> io::Result<T> {
    let bytes = bytes.get(offset..offset + size_of::<T>()).ok_or(io::ErrorKind::InvalidData)?;
    // SAFETY: there are enough bytes, and the caller guarantees that they are valid.
    Ok(unsafe { bytes.as_ptr().cast::<T>().read_unaligned() })
}
