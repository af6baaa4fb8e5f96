//! The system calls behind [`Process`].

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs::File;
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{io, thread};

use windows_sys::Win32::Foundation::{
    STATUS_COMMITMENT_LIMIT, STATUS_DLL_INIT_FAILED, STATUS_DLL_NOT_FOUND, STATUS_ENTRYPOINT_NOT_FOUND,
    STATUS_INVALID_IMAGE_FORMAT,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    INFINITE, OpenProcess, PROCESS_QUERY_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ,
    WaitForSingleObject,
};

use super::job_object::JobObject;
use super::pipes::{Input, Output, Waker};
use super::threads::Threads;
use super::{checked, command, owned};
use crate::run::job::End;
use crate::run::launch::{Launch, Role};
use crate::run::watch::{Process, ProcessExit, Stream, Usage};

/// How long the processes of a job may need to end and to close their files, after they were killed.
const TIME_TO_END: Duration = Duration::from_secs(5);

/// A program, and the processes that it has started. Dropping it kills them.
pub(super) struct ProcessTree {
    job: JobObject,
    child: Child,
    name: String,
    commit_limit: u64,
    /// An open handle keeps the peak memory of a process after it has ended.
    handles: RefCell<BTreeMap<u32, OwnedHandle>>,
    /// The CPU time and the number of bytes read, at the last sample.
    progress: Cell<(Duration, u64)>,
    started: Instant,
    has_ended: bool,
    stdin: Option<Input>,
    stdout: Option<Output>,
    stderr: Output,
}

impl ProcessTree {
    /// Without `files` for stdin and stdout, the program gets pipes.
    pub(super) fn start(launch: &Launch, files: Option<[File; 2]>, waker: &Waker) -> io::Result<Self> {
        let (stderr, programs_stderr) = Output::new(waker.clone())?;
        let (stdin, stdout, programs_stdin, programs_stdout): (_, _, Stdio, Stdio) = match files {
            Some([input, _]) if launch.role == Role::Compiler => {
                (None, None, input.into(), programs_stderr.try_clone()?.into())
            }
            Some([input, output]) => (None, None, input.into(), output.into()),
            None => {
                let (input, output) = (Input::new(waker.clone())?, Output::new(waker.clone())?);
                (Some(input.0), Some(output.0), input.1.into(), output.1.into())
            }
        };
        // The memory limit applies to the working set, so an unused part of an array is free, as on Linux. This
        // limit only protects the machine.
        let commit_limit = launch.limits.memory.saturating_mul(2).saturating_add(4 << 30);
        let job = JobObject::new(Some(commit_limit))?;
        let mut child = command::suspended(launch)
            .stdin(programs_stdin)
            .stdout(programs_stdout)
            .stderr(programs_stderr)
            .spawn()
            .map_err(|cause| command::cannot_start(launch, &cause))?;
        if let Err(cause) = job.add(child.as_handle()) {
            let _ = child.kill();
            return Err(command::cannot_start(launch, &cause));
        }
        let handles = RefCell::new([(child.id(), child.as_handle().try_clone_to_owned()?)].into());
        let (handle, waker) = (child.as_handle().try_clone_to_owned()?, waker.clone());
        thread::Builder::new().spawn(move || {
            wait_for(&handle, INFINITE);
            waker.send(())
        })?;
        let (threads, started) = (Threads::of(&[child.id()])?, Instant::now());
        threads.resume().map_err(|cause| command::cannot_start(launch, &cause))?;
        let (name, (progress, has_ended)) = (launch.command[0].clone(), Default::default());
        Ok(Self {
            job,
            child,
            name,
            commit_limit,
            handles,
            progress,
            started,
            has_ended,
            stdin,
            stdout,
            stderr,
        })
    }

    /// Opens the processes that have started since the last call, and returns the ids of those that run.
    fn find_processes(&self) -> io::Result<Vec<u32>> {
        let (running, mut handles) = (self.job.process_ids()?, self.handles.borrow_mut());
        for &id in &running {
            let rights = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
            if !handles.contains_key(&id) {
                // SAFETY: the handle is new.
                handles.extend(unsafe { owned(OpenProcess(rights, 0, id)) }.map(|handle| (id, handle)));
            }
        }
        Ok(running)
    }

    /// The largest peak of one process. The program itself may be only a launcher, as in a Python venv.
    fn peak_memory(&self) -> u64 {
        let peak = |process: &OwnedHandle| {
            let mut counters = PROCESS_MEMORY_COUNTERS::default();
            let size = size_of_val(&counters) as u32;
            // SAFETY: the handle is open, and the struct has this size.
            checked(unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) }).ok()?;
            Some(counters.PeakWorkingSetSize as u64)
        };
        self.handles.borrow().values().filter_map(peak).max().unwrap_or(0)
    }

    /// Files cannot be deleted while a process has them open.
    fn kill_and_wait(&self) -> io::Result<()> {
        self.find_processes()?;
        self.job.kill()?;
        self.handles.borrow().values().for_each(|process| wait_for(process, TIME_TO_END.as_millis() as u32));
        Ok(())
    }

    /// A crash is reported as an exit code. A program that Windows could not even load is not to blame.
    fn status(&self, code: i32) -> io::Result<End> {
        let cause = match code {
            0 => return Ok(End::Exited(0)),
            _ if self.job.peak_commit()? > self.commit_limit / 10 * 9 => return Ok(End::MemoryLimit),
            STATUS_DLL_NOT_FOUND | STATUS_ENTRYPOINT_NOT_FOUND | STATUS_INVALID_IMAGE_FORMAT => {
                "a DLL that it needs is missing or has the wrong version; link it with -static"
            }
            STATUS_DLL_INIT_FAILED | STATUS_COMMITMENT_LIMIT => "the machine may have too little free memory",
            // This gives `return -1` the code that it has on Linux.
            -255..=255 => return Ok(End::Exited(code & 0xff)),
            _ if code < 0 || crate::run::signals::describe(code).is_some() => {
                return Ok(End::Signalled(code));
            }
            _ => return Ok(End::Exited(code)),
        };
        Err(io::Error::other(format!("Windows could not run {} (status {code:#X}): {cause}", self.name)))
    }
}

fn wait_for(process: &OwnedHandle, milliseconds: u32) {
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process.as_raw_handle(), milliseconds) };
}

impl Process for ProcessTree {
    fn sample(&self) -> Option<Usage> {
        let (running, mut cpu) = (self.find_processes().ok()?, self.job.cpu_time().ok()?);
        let (last_cpu, last_read) = self.progress.get();
        // The slow list of threads is needed only for a program that did not work since the last sample.
        let threads = (cpu <= last_cpu).then(|| Threads::of(&running).ok()).flatten();
        if let Some(threads) = threads.as_ref().filter(|_| cpu.is_zero()) {
            // Wine has no CPU time for a job.
            cpu = threads.cpu;
        }
        // In a fast interaction both programs often wait for the threads of the pipes, which is not their fault.
        let read = self.stdin.as_ref().map_or(0, Input::delivered);
        let asleep = cpu <= last_cpu && read == last_read && threads.is_some_and(|it| it.are_asleep());
        self.progress.set((cpu, read));
        Some(Usage { cpu, memory: self.peak_memory(), asleep, ..Usage::default() })
    }

    fn kill(&mut self) -> io::Result<()> {
        self.job.kill()
    }

    fn try_wait(&mut self) -> io::Result<Option<ProcessExit>> {
        let Some(code) = self.child.try_wait()?.and_then(|status| status.code()) else { return Ok(None) };
        let wall = self.started.elapsed();
        self.kill_and_wait()?;
        self.has_ended = true;
        let (cpu, memory) = (self.job.cpu_time()?, self.peak_memory());
        Ok(Some(ProcessExit { status: self.status(code)?, cpu, wall, memory }))
    }

    fn read(&mut self, stream: Stream, block: &mut [u8]) -> io::Result<usize> {
        // The last output of a program may still be on its way through the thread of the pipe.
        let timeout = if self.has_ended { TIME_TO_END } else { Duration::ZERO };
        let pipe = if stream == Stream::Stdout { self.stdout.as_mut() } else { Some(&mut self.stderr) };
        pipe.map_or(Ok(0), |pipe| pipe.read(block, timeout))
    }

    fn write_stdin(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write(bytes)
    }

    fn unread_stdin(&self) -> io::Result<u64> {
        Ok(self.stdin.as_ref().map_or(0, Input::unread))
    }

    fn close_stdin(&mut self) {
        self.stdin.iter_mut().for_each(Input::close);
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        let _ = self.kill_and_wait();
    }
}
