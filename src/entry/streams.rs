//! The standard streams. `-` names standard input, and a closed pipe is not an error.

use std::io::{self, Read, Write};
use std::path::Path;

use crate::error::{Error, Result};
use crate::text::Paint;

pub(crate) fn is_stdin(file: &Path) -> bool {
    file == Path::new("-")
}

/// A FILE argument, to be read once.
pub(crate) fn open(file: &Path) -> Result<Box<dyn Read>> {
    if is_stdin(file) {
        return Ok(Box::new(io::stdin()));
    }
    let opened =
        if file.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { std::fs::File::open(file) };
    Ok(Box::new(opened.map_err(Error::io("read", file))?))
}

/// Lets `write` stream data to stdout.
pub(crate) fn stream(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    /// Remembers a failed write, so that it is not confused with the caller's own errors.
    struct Watched(io::StdoutLock<'static>, io::Result<()>);

    impl Write for Watched {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.1 = self.0.write_all(bytes);
            self.1.as_ref().map(|()| bytes.len()).map_err(|cause| cause.kind().into())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut out = Watched(io::stdout().lock(), Ok(()));
    let result = write(&mut out);
    if out.1.is_err() { written(out.1) } else { result.and(written(Ok(()))) }
}

/// The result of a write to stdout, after flushing.
pub(crate) fn written(result: io::Result<()>) -> Result<()> {
    match result.and_then(|()| io::stdout().flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::tool(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

pub(crate) fn show_error(error: &Error) {
    remark(&format!("{} {error}", Paint::Bad.on("error:")));
}

/// Prints a line on stderr. If that fails, there is no place to report it.
pub(crate) fn remark(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}
