//! What a new process does before it executes the program. It must not allocate memory, so all
//! the data is prepared in advance.

use std::ffi::{CString, c_char};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;

use rustix::process::{self, Resource, Rlimit};

use super::{IGNORED_SIGNALS, checked, rlimits, set_signal};
use crate::run::launch::Launch;

pub(super) struct Exec<'a> {
    command: Strings,
    environment: Strings,
    folder: CString,
    streams: [BorrowedFd<'a>; 3],
    limits: Vec<(Resource, Rlimit)>,
}

/// A list of strings in the form that `execve` takes.
struct Strings {
    pointers: Vec<*const c_char>,
    _owned: Vec<CString>,
}

impl Strings {
    fn new<'a>(strings: impl IntoIterator<Item = &'a String>) -> io::Result<Self> {
        let owned =
            strings.into_iter().map(|it| CString::new(it.as_bytes())).collect::<Result<Vec<_>, _>>()?;
        let pointers = owned.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect();
        Ok(Self { pointers, _owned: owned })
    }
}

impl<'a> Exec<'a> {
    pub(super) fn new(launch: &Launch, streams: [BorrowedFd<'a>; 3]) -> io::Result<Self> {
        let folders = ["HOME", "TMPDIR"].map(|name| format!("{name}={}", launch.folder.display()));
        Ok(Self {
            command: Strings::new(&launch.command)?,
            environment: Strings::new(launch.environment.iter().chain(&folders))?,
            folder: CString::new(launch.folder.as_os_str().as_bytes())?,
            streams,
            limits: rlimits::for_launch(launch),
        })
    }

    /// Call this in the new process. It makes only async-signal-safe calls.
    pub(super) fn set_up(&self) -> io::Result<()> {
        process::setsid()?;
        for signal in IGNORED_SIGNALS.into_iter().chain([libc::SIGXFSZ]) {
            // SAFETY: no handler is installed.
            unsafe { set_signal(signal, libc::SIG_DFL) }?;
        }
        for (target, stream) in (0..).zip(self.streams) {
            // SAFETY: the call takes no pointer, and replaces only the standard streams.
            checked(unsafe { libc::dup2(stream.as_raw_fd(), target) })?;
        }
        process::chdir(self.folder.as_c_str())?;
        Ok(self.limits.iter().try_for_each(|&(resource, limit)| process::setrlimit(resource, limit))?)
    }

    /// Returns only if it fails.
    pub(super) fn execute(&self) -> io::Error {
        let (command, environment) = (&self.command.pointers, &self.environment.pointers);
        // SAFETY: both lists point to live strings, and end with a null pointer.
        unsafe { libc::execve(command[0], command.as_ptr(), environment.as_ptr()) };
        io::Error::last_os_error()
    }
}
