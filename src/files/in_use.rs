//! Files that another program has open. Windows does not let such a file, or its folder, be replaced or removed.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

/// An antivirus or the search index opens each new file, usually for much less than this.
const PATIENCE: Duration = Duration::from_secs(2);

const ACCESS_DENIED: i32 = 5;
pub(super) const SHARING_VIOLATION: i32 = 32;
const FOLDER_NOT_EMPTY: i32 = 145;

fn may_be_in_use(cause: &io::Error) -> bool {
    cfg!(windows)
        && matches!(cause.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | FOLDER_NOT_EMPTY))
}

/// Repeats an action for a short time, if it may have failed because a file is in use.
pub(crate) fn when_not_in_use<T>(mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let started = Instant::now();
    loop {
        match action() {
            Err(cause) if may_be_in_use(&cause) && started.elapsed() < PATIENCE => {
                thread::sleep(Duration::from_millis(20))
            }
            result => return result,
        }
    }
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    when_not_in_use(|| fs::rename(from, to)).map_err(|cause| match may_be_in_use(&cause) {
        true => {
            io::Error::new(cause.kind(), format!("{cause}; if another program has it open, close it there"))
        }
        false => cause,
    })
}
