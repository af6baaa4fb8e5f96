//! What a new process does before it becomes the program. All is prepared beforehand, since it
//! may not allocate.

use std::ffi::{CString, c_char};
use std::io;
use std::os::fd::RawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::checked;
use super::serve::IGNORED_SIGNALS;
use crate::run::platform::{Launch, Role};

pub(super) struct Plan {
    command: Strings,
    environment: Strings,
    folder: CString,
    streams: [RawFd; 3],
    limits: Vec<(i32, libc::rlimit)>,
}

/// A list as `execve` takes it.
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

impl Plan {
    pub(super) fn new(launch: &Launch, folder: &Path, streams: [RawFd; 3]) -> io::Result<Self> {
        let limits = launch.limits;
        // Memory is judged by what is resident. Address space is only a backstop, far enough off
        // for thread stacks, which are each as large as the main one.
        let (stack, address_space) = match launch.role {
            Role::Program => (limits.memory, limits.memory.saturating_mul(32).saturating_add(16 << 30)),
            Role::Compiler => (64 << 20, limits.memory * 2),
        };
        let mut wanted = vec![
            (libc::RLIMIT_STACK, stack),
            // Whole seconds, and it can fire early: a backstop behind the worker's watch.
            (libc::RLIMIT_CPU, limits.time.as_secs() + 4),
            (libc::RLIMIT_FSIZE, limits.output.saturating_add(1).min(i64::MAX as u64)),
            (libc::RLIMIT_NOFILE, 256),
            (libc::RLIMIT_CORE, 0),
        ];
        if launch.limit_address_space && cfg!(target_os = "linux") {
            wanted.push((libc::RLIMIT_AS, address_space));
        }
        let clamp = |(resource, wanted): (_, u64)| {
            let mut allowed = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            // SAFETY: the pointer is to a live local.
            checked(unsafe { libc::getrlimit(resource, &mut allowed) })?;
            let limit = allowed.rlim_max.min(wanted as _);
            Ok((resource as _, libc::rlimit { rlim_cur: limit, rlim_max: limit }))
        };
        let own = ["HOME", "TMPDIR"].map(|name| format!("{name}={}", folder.display()));
        Ok(Self {
            command: Strings::new(&launch.command)?,
            environment: Strings::new(launch.environment.iter().chain(&own))?,
            folder: CString::new(folder.as_os_str().as_bytes())?,
            streams,
            limits: wanted.into_iter().map(clamp).collect::<io::Result<_>>()?,
        })
    }

    /// To be called in the new process. It returns only if a step fails.
    pub(super) fn become_program(&self, confine: impl FnOnce() -> io::Result<()>) -> io::Error {
        // SAFETY: every pointer is to a live field, and the lists end with a null pointer.
        let steps = || unsafe {
            checked(libc::setsid())?;
            for signal in IGNORED_SIGNALS.into_iter().chain([libc::SIGXFSZ]) {
                libc::signal(signal, libc::SIG_DFL);
            }
            for (target, stream) in (0..).zip(self.streams) {
                checked(libc::dup2(stream, target))?;
            }
            checked(libc::chdir(self.folder.as_ptr()))?;
            for (resource, limit) in &self.limits {
                checked(libc::setrlimit(*resource as _, limit))?;
            }
            confine()?;
            let command = &self.command.pointers;
            checked(libc::execve(command[0], command.as_ptr(), self.environment.pointers.as_ptr()))
        };
        steps().err().unwrap_or(io::ErrorKind::Other.into())
    }
}
