//! The arguments that several commands share: a PROBLEM, a FILE and a group.

use std::io::{self, Read};
use std::path::Path;

use super::flags::{PackageFlags, RunnerFlags};
use crate::builtin::REGISTRY;
pub(super) use crate::entry::streams::{is_stdin, open as stream};
use crate::error::{Error, Fault, Result};
use crate::files::Blob;
use crate::judge::infer_time_limit;
use crate::jury::Jury;
use crate::problem::checker::Output;
use crate::problem::{self, Problem};
use crate::run::{Runner, Source};
use crate::text::{UTF16_SAMPLE_SIZE, decode, is_utf16, show_time};

/// The most bytes that are read from a stream into memory.
const MAX_PIPED: u64 = 2 << 30;

/// Opens a problem with its own settings.
pub(super) fn open(address: &str) -> Result<Problem> {
    PackageFlags::default().open(address)
}

/// Opens a problem that may be unfinished, or a spec alone.
pub(super) fn open_draft(address: &str) -> Result<Problem> {
    let problem = problem::open_draft(address, REGISTRY)?;
    problem.warnings.iter().for_each(|warning| super::terminal::warn(warning));
    Ok(problem)
}

/// Whether this file exists and is a source or an executable.
pub(super) fn is_program(runner: &Runner, file: &Path) -> bool {
    Source::file(file).is_ok_and(|source| {
        runner.is_known_source(&source.name) || problem::is_source(&source.name) || source.is_executable()
    })
}

/// A FILE argument as a message names it.
pub(super) fn shown(file: &Path) -> String {
    if is_stdin(file) { "<stdin>".to_owned() } else { file.display().to_string() }
}

/// A FILE argument, to be read more than once. A pipe is read into memory.
pub(super) fn content(file: &Path) -> Result<Blob> {
    if !is_stdin(file) && file.is_file() {
        return Blob::file(file);
    }
    let mut bytes = Vec::new();
    match stream(file)?.take(MAX_PIPED).read_to_end(&mut bytes).map_err(Error::io("read", file))? as u64 {
        MAX_PIPED => {
            Err(Error::tool(format!("{} is larger than 2 GiB", shown(file))).help("save it to a file first"))
        }
        _ => Ok(Blob::new(bytes)),
    }
}

/// A FILE argument that is an input, without the encoding and line ends that an editor or a shell gave it.
pub(super) fn input(file: &Path) -> Result<Blob> {
    let content = content(file)?;
    Ok(content.normalized()?.unwrap_or(content))
}

/// A file of the jury, to be read once. Only a file in UTF-16 is loaded into memory, to convert it.
pub(super) fn jury_stream(file: &Path) -> Result<Box<dyn Read>> {
    let (mut rest, mut bytes) = (stream(file)?, Vec::new());
    let mut read =
        |limit, bytes: &mut _| rest.by_ref().take(limit).read_to_end(bytes).map_err(Error::io("read", file));
    read(UTF16_SAMPLE_SIZE as u64, &mut bytes)?;
    if is_utf16(&bytes) {
        if read(MAX_PIPED, &mut bytes)? as u64 == MAX_PIPED {
            return Err(Error::tool(format!("{} is larger than 2 GiB", shown(file))).help("save it as UTF-8"));
        }
        bytes = decode(&bytes).into_bytes();
    }
    Ok(Box::new(io::Cursor::new(bytes).chain(rest)))
}

/// A FILE argument that is a contestant's output.
pub(super) struct OutputFile<'a>(pub(super) &'a Path);

impl Output for OutputFile<'_> {
    fn stream(&self) -> Result<Box<dyn Read + '_>> {
        stream(self.0)
    }

    fn content(&self) -> Result<Blob> {
        content(self.0)
    }
}

/// The index of the group that `--group` names.
pub(super) fn group(problem: &Problem, name: Option<&str>) -> Result<Option<usize>> {
    name.map(|name| problem::find_group(&problem.groups, name).map_err(|error| error.with_fault(Fault::Tool)))
        .transpose()
}

/// The problem as a command can write it in another format. It warns if the scores change.
pub(super) fn with_plain_groups(mut problem: Problem, command: &str) -> Result<Problem> {
    if let Some(warning) = problem.use_plain_groups(command)? {
        super::terminal::warn(&warning);
        problem.warnings.push(warning);
    }
    Ok(problem)
}

/// The problem with a time limit from its solutions, if its format asks for that. It says which limit is used.
pub(super) fn with_time_limit(mut problem: Problem, flags: &RunnerFlags) -> Result<Problem> {
    let Some(rule) = problem.time_limit_rule.take() else { return Ok(problem) };
    let (runner, bar) = (flags.runner_for(&problem)?, super::terminal::progress("timing the solutions", 1));
    // An error in the problem is reported by the command itself, in its own form.
    let inferred =
        Jury::new(&problem, &runner).and_then(|jury| infer_time_limit(&jury, &rule)).ok().flatten();
    drop(bar);
    let reason = inferred.map_or(" (none of its solutions could be timed)".to_owned(), |(limit, slowest)| {
        problem.limits.time = limit;
        format!(
            " ({} times the {} of {}, rounded up)",
            rule.factor,
            show_time(slowest.time),
            slowest.submission
        )
    });
    let (address, limit) = (&problem.address, show_time(problem.limits.time));
    let warning =
        format!("{address} has no time limit, so {limit} is used{reason}; set one with --time-limit");
    super::terminal::warn(&warning);
    problem.warnings.push(warning);
    Ok(problem)
}
