//! A job object: a process and all those that it starts, which Windows measures and kills together.

use std::io;
use std::os::windows::io::{AsRawHandle, BorrowedHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::System::JobObjects::*;

use super::{checked, owned};

/// Only this many processes of a job are measured one by one. It may not have more.
const MAX_PROCESSES: usize = 64;

/// Its processes are killed when it is dropped, and also when the process that owns it is killed.
pub(super) struct JobObject(OwnedHandle);

impl JobObject {
    /// `commit_limit` is for the memory that the processes have allocated, whether or not they use it.
    pub(super) fn new(commit_limit: Option<u64>) -> io::Result<Self> {
        // SAFETY: both arguments may be null, and the handle is new.
        let job = Self(unsafe { owned(CreateJobObjectW(null(), null())) }?);
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let basic = &mut limits.BasicLimitInformation;
        basic.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        if let Some(bytes) = commit_limit {
            basic.LimitFlags |= JOB_OBJECT_LIMIT_JOB_MEMORY | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
            basic.ActiveProcessLimit = MAX_PROCESSES as u32;
            limits.JobMemoryLimit = bytes.try_into().unwrap_or(usize::MAX);
        }
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the pointer is to a live struct of this class and size.
        checked(unsafe {
            SetInformationJobObject(job.0.as_raw_handle(), class, (&raw const limits).cast(), size)
        })?;
        Ok(job)
    }

    pub(super) fn add(&self, process: BorrowedHandle) -> io::Result<()> {
        // SAFETY: both handles are open.
        checked(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle()) })
    }

    /// The processes may need a moment to end.
    pub(super) fn kill(&self) -> io::Result<()> {
        // SAFETY: the handle is open.
        checked(unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) })
    }

    /// The CPU time of all its processes, including those that have ended.
    pub(super) fn cpu_time(&self) -> io::Result<Duration> {
        let mut sums = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: this is the struct of the class.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut sums) }?;
        Ok(Duration::from_nanos((sums.TotalUserTime + sums.TotalKernelTime) as u64 * 100))
    }

    /// The most memory that its processes have had allocated at one time.
    pub(super) fn peak_commit(&self) -> io::Result<u64> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // SAFETY: this is the struct of the class.
        unsafe { self.query(JobObjectExtendedLimitInformation, &mut limits) }?;
        Ok(limits.PeakJobMemoryUsed as u64)
    }

    /// The ids of the processes that have not ended.
    pub(super) fn process_ids(&self) -> io::Result<Vec<u32>> {
        #[repr(C)]
        struct List {
            assigned: u32,
            listed: u32,
            ids: [usize; 4 * MAX_PROCESSES],
        }
        let mut list = List { assigned: 0, listed: 0, ids: [0; _] };
        // SAFETY: this is `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more ids.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) }?;
        Ok(list.ids.iter().take(list.listed as usize).map(|&id| id as u32).collect())
    }

    /// # Safety
    /// `T` must have the layout that Windows writes for `class`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, result: &mut T) -> io::Result<()> {
        let (job, size) = (self.0.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: the buffer has this size, and the caller guarantees its layout.
        checked(unsafe { QueryInformationJobObject(job, class, (&raw mut *result).cast(), size, null_mut()) })
    }
}
