//! Printing. Colour is not used in a pipe or with `NO_COLOR`, and a closed pipe is not an error.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

pub(super) use crate::entry::streams::{remark, show_error, stream, written};
use crate::error::Result;
use crate::files::write_atomically;
use crate::text::{Paint, printable_lines};

/// Prints a report on stdout. Users' text in it must already be printable.
pub(super) fn show(report: &str) -> Result<()> {
    written(anstream::stdout().write_all(report.as_bytes()))
}

pub(super) fn show_json(value: &impl Serialize) -> Result<()> {
    stream(|out| {
        let mut out = io::BufWriter::new(out);
        serde_json::to_writer_pretty(&mut out, value).map_err(io::Error::from)?;
        Ok(writeln!(out).and_then(|()| out.flush())?)
    })
}

/// Writes to a file, or to standard output if the file is `-`.
pub(super) fn deliver(file: &Path, content: &str) -> Result<()> {
    if file == Path::new("-") {
        stream(|out| Ok(out.write_all(content.as_bytes())?))
    } else {
        write_atomically(file, content.as_bytes())
    }
}

pub(super) fn warn(warning: &str) {
    remark(&format!("{} {}", Paint::Caution.on("warning:"), printable_lines(warning.as_bytes())));
}

/// A bar on stderr that shows only on a terminal, and clears itself when dropped.
pub(super) fn progress(label: &str, steps: usize) -> ProgressBar {
    if !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{prefix} [{bar:30}] {pos}/{len} {msg}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    ProgressBar::new(steps as u64).with_style(style).with_prefix(printable_lines(label.as_bytes()))
}

/// Like [`progress`], for work whose length is not known. Its message says what is going on.
pub(super) fn spinner(label: &str) -> ProgressBar {
    let bar = progress(label, 0);
    if let Ok(style) = ProgressStyle::with_template("{spinner} {prefix}: {msg}") {
        bar.set_style(style);
    }
    if !bar.is_hidden() {
        bar.enable_steady_tick(std::time::Duration::from_millis(120));
    }
    bar
}
