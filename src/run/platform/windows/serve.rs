//! The worker process. It reads requests from its stdin and answers on its stdout, one line of JSON each.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::BorrowedHandle;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::{env, thread};

use serde::Serialize;
use windows_sys::Win32::Storage::FileSystem::FILE_ATTRIBUTE_TEMPORARY;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{
    ABOVE_NORMAL_PRIORITY_CLASS, GetCurrentProcess, SetPriorityClass,
};

use super::STREAM_FILES;
use super::job_object::JobObject;
use super::pipes::Waker;
use super::process::ProcessTree;
use crate::files::when_not_in_use;
use crate::run::launch::{Confinement, Greeting, Launch, Response, WORKING_FOLDERS};
use crate::run::watch::{Monitor, Watch};

struct Server<'a> {
    folder: &'a Path,
    requests: Receiver<String>,
    waker: Waker,
    wake_ups: Receiver<()>,
}

/// The main function of a worker.
pub(crate) fn serve() -> ExitCode {
    let Err(cause) = serve_until_closed() else { return ExitCode::SUCCESS };
    let _ = send(Err::<(), _>(cause));
    ExitCode::FAILURE
}

/// Fails only if the worker cannot start.
fn serve_until_closed() -> io::Result<()> {
    set_up_process()?;
    let folder = scratch_folder().map_err(|cause| {
        io::Error::other(format!("cannot create a scratch folder: {cause}; set TMP to a writable folder"))
    })?;
    WORKING_FOLDERS.iter().try_for_each(|name| fs::create_dir(folder.join(name)))?;
    let ((sender, requests), (waker, wake_ups)) = (channel(), channel());
    thread::Builder::new()
        .spawn(move || io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)))?;
    let _ = Server { folder: &folder, requests, waker, wake_ups }.answer_requests();
    // Another worker may still be killing a program whose file is in this folder.
    let _ = when_not_in_use(|| fs::remove_dir_all(&folder));
    Ok(())
}

fn set_up_process() -> io::Result<()> {
    // SAFETY: the calls take no pointer, and the handle of the current process is always valid.
    let process = unsafe {
        // Programs inherit this mode, so a crash or a missing DLL opens no dialog.
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
        // They do not inherit this priority, which lets the worker measure them when all cores are busy.
        SetPriorityClass(GetCurrentProcess(), ABOVE_NORMAL_PRIORITY_CLASS);
        BorrowedHandle::borrow_raw(GetCurrentProcess())
    };
    // If the worker is killed, this job ends also a program that is not in its own job yet. Closing it would end
    // the worker itself.
    let job = std::mem::ManuallyDrop::new(JobObject::new(None)?);
    job.add(process)
}

/// MinGW and Java fail in a folder whose name they cannot spell, and the usual one contains the user's name.
fn scratch_folder() -> io::Result<PathBuf> {
    let create =
        |parent: PathBuf| Ok(tempfile::Builder::new().prefix("cairn-run-").tempdir_in(parent)?.keep());
    let usual = env::temp_dir();
    let other = env::var_os("ProgramData").filter(|_| !usual.as_os_str().is_ascii());
    other.and_then(|parent| create(parent.into()).ok()).map_or_else(|| create(usual), Ok)
}

fn send(reply: io::Result<impl Serialize>) -> io::Result<()> {
    let line = serde_json::to_string(&reply.map_err(|cause| cause.to_string()))? + "\n";
    io::stdout().write_all(line.as_bytes()).and_then(|()| io::stdout().flush())
}

impl Server<'_> {
    fn answer_requests(&self) -> io::Result<()> {
        send(Ok(Greeting { confinement: Confinement::Limits, folder: self.folder.to_owned() }))?;
        self.requests.iter().try_for_each(|request| send(self.run(serde_json::from_str(&request)?)))
    }

    fn run(&self, launches: Vec<Launch>) -> io::Result<Response> {
        let (is_alone, mut monitors) = (launches.len() == 1, Vec::new());
        for launch in launches {
            let files = is_alone.then(|| self.open_streams()).transpose()?;
            let output = files.as_ref().map(|[_, output]| output.try_clone()).transpose()?;
            monitors.push(Monitor::new(ProcessTree::start(&launch, files, &self.waker)?, launch, output));
        }
        let mut watch = Watch::new(monitors);
        while watch.monitors.iter().any(Monitor::is_running) {
            let _ = self.wake_ups.recv_timeout(watch.timeout());
            if self.requests.try_recv() == Err(TryRecvError::Disconnected) {
                return Err(io::Error::other("Cairn has closed the connection"));
            }
            for monitor in &mut watch.monitors {
                monitor.check_exit()?;
                monitor.read_stderr()?;
            }
            watch.step()?;
        }
        watch.finish(|_| false)
    }

    fn open_streams(&self) -> io::Result<[File; 2]> {
        let [input, output] = STREAM_FILES.map(|name| self.folder.join(name));
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(true).attributes(FILE_ATTRIBUTE_TEMPORARY);
        Ok([File::open(input)?, when_not_in_use(|| options.open(&output))?])
    }
}
