//! The `main` function of a checker binary. It takes a judge's arguments and replies as that judge expects.
//!
//! It does not use clap, because clap exits with 2 for wrong arguments, and 2 means a presentation error.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use super::streams::{open, written};
use crate::check::{CheckRequest, Files, Protocol, Reply, Ruling};
use crate::error::{Error, Result};
use crate::files::{check_outputs, write_atomically};

/// Runs a checker. Call it as the only statement of `main`.
///
/// It takes testlib's arguments, `INPUT OUTPUT ANSWER`, or those of the judge that `--protocol` or
/// `CAIRN_PROTOCOL` names, and replies as that judge expects. Wrong arguments, a file that cannot be read and
/// a panic are jury failures.
///
/// This example accepts any two positive numbers whose sum is the number in the input:
///
/// ```no_run
/// use cairn::{Reader, Ruling};
///
/// /// Reads the jury's or the contestant's answer. An error counts against the author of the file.
/// fn split(file: &mut Reader, total: i64) -> Result<(), Ruling> {
///     let a = file.int("a", 1..=total)?;
///     let b = file.int("b", 1..=total)?;
///     if a + b != total {
///         return Err(file.wrong(format!("{a} + {b} is not {total}")));
///     }
///     Ok(())
/// }
///
/// fn main() -> std::process::ExitCode {
///     cairn::checker_main(|files| {
///         let total = files.input.int("n", 2..=1_000_000_000)?;
///         split(&mut files.answer, total)?;
///         split(&mut files.output, total)?;
///         Ok(Ruling::accepted(format!("they add up to {total}")))
///     })
/// }
/// ```
pub fn checker_main(checker: impl FnOnce(&mut Files) -> Result<Ruling, Ruling>) -> ExitCode {
    serve("Checks a contestant's output.", |mode, files, _| match mode {
        Some(mode) => {
            Ruling::jury_failure(format!("this checker has no modes or flags, but was given `{mode}`"))
        }
        None => files.check(checker),
    })
}

/// Runs a checker with this process's arguments. `check` gets the mode, the files, and whether the judge gave
/// an answer. If it gave none, reading the answer is a jury failure. `usage` is the start of `--help`.
pub(crate) fn serve(usage: &str, check: impl FnOnce(Option<&str>, Files, bool) -> Ruling) -> ExitCode {
    respond(usage, |options| {
        let request = options.protocol.unwrap_or_default().request(&options.words)?;
        let mut modes = options.modes.iter().chain(&request.flags);
        let mode = modes.next();
        if let Some(other) = modes.find(|&other| Some(other) != mode) {
            return Err(Error::tool(format!("only one mode is allowed, but `{other}` is a second mode")));
        }
        run_check(&request, |files| check(mode.map(String::as_str), files, request.answer.is_some()))
    })
}

/// The process's arguments: the options that every checker takes, and the other words.
#[derive(Default)]
pub(crate) struct CheckerArguments {
    pub(crate) protocol: Option<Protocol>,
    pub(crate) modes: Vec<String>,
    pub(crate) words: Vec<OsString>,
    wants_help: bool,
    wants_version: bool,
}

impl CheckerArguments {
    fn read() -> Result<Self> {
        let mut options = Self::default();
        let mut protocol = std::env::var("CAIRN_PROTOCOL").ok().filter(|name| !name.is_empty());
        let mut arguments = std::env::args_os().skip(1);
        while let Some(argument) = arguments.next() {
            let text = argument.to_string_lossy();
            let (name, attached) =
                text.split_once('=').map_or((&*text, None), |(name, value)| (name, Some(value)));
            let mut value = || {
                let value =
                    attached.map(String::from).or_else(|| Some(arguments.next()?.display().to_string()));
                value.ok_or_else(|| Error::tool(format!("{name} needs a value")))
            };
            match name {
                "--help" | "-h" => options.wants_help = true,
                "--version" | "-V" => options.wants_version = true,
                "--protocol" => protocol = Some(value()?),
                "--mode" => options.modes.push(value()?),
                "--testset" | "--group" => drop(value()?),
                "--" => options.words.extend(arguments.by_ref()),
                _ if name.starts_with("--") => {
                    let known = ["--protocol", "--mode", "--testset", "--group", "--help", "--version"];
                    return Err(Error::tool(format!("there is no option {name}")).suggest(name, known));
                }
                _ => options.words.push(argument),
            }
        }
        options.protocol = protocol.map(|name| name.parse()).transpose()?;
        Ok(options)
    }
}

pub(crate) fn respond(usage: &str, work: impl FnOnce(&CheckerArguments) -> Result<Reply>) -> ExitCode {
    let print = |stdout| Ok(Reply { exit_code: 0, stdout, stderr: String::new(), files: Vec::new() });
    let reply = CheckerArguments::read().and_then(|options| match options {
        _ if options.wants_help => print(help(usage)),
        _ if options.wants_version => print(format!("cairn {}\n", env!("CARGO_PKG_VERSION"))),
        _ => work(&options),
    });
    let delivered = reply.and_then(|reply| {
        reply.files.iter().try_for_each(|(path, content)| write_atomically(path, content.as_bytes()))?;
        written(io::stdout().write_all(reply.stdout.as_bytes()))?;
        Ok(reply)
    });
    // A failure has the same reply in every protocol.
    let reply = delivered
        .unwrap_or_else(|error| Protocol::Testlib.reply(&Ruling::jury_failure(error.headline_with_help())));
    let _ = io::stderr().write_all(reply.stderr.as_bytes());
    ExitCode::from(reply.exit_code)
}

fn help(usage: &str) -> String {
    let protocols = Protocol::ALL.map(|(_, name, arguments)| format!("  {name:<9}{arguments}\n")).concat();
    format!(
        "{}\n\n\
         Arguments for each protocol (set it with --protocol P or CAIRN_PROTOCOL; the default is testlib):\n\
         {protocols}\n\
         Exit codes for testlib: 0 accepted, 1 wrong answer, 2 presentation error, 7 partial score.\n\
         In every protocol, exit code 3 means an error in the problem or in the arguments.\n",
        usage.trim_end()
    )
}

/// If a file cannot be opened, the arguments may be in the wrong order, and the report argument may really be
/// the user's answer file. So this returns an error and writes no file.
pub(crate) fn run_check(request: &CheckRequest, check: impl FnOnce(Files) -> Ruling) -> Result<Reply> {
    let paths = [Some(&request.input), Some(&request.output), request.answer.as_ref()];
    if paths.iter().flatten().filter(|path| path.as_os_str() == "-").count() > 1 {
        return Err(Error::tool("only one of the files can be standard input"));
    }
    let (input, output) = (open(&request.input)?, open(&request.output)?);
    let answer = request.answer.as_deref().map_or(Ok(Box::new(NoAnswer) as _), open)?;
    let reply = request.reply(&catch_panic(|| check(Files::new(input, output, answer))));
    let written: Vec<_> = reply.files.iter().map(|(path, _)| ("the report", path.as_path())).collect();
    check_outputs(&written, paths.into_iter().flatten())?;
    Ok(reply)
}

struct NoAnswer;

impl Read for NoAnswer {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("this protocol does not pass it to the checker"))
    }
}

/// Puts a panic's message into the ruling, because some judges read the verdict from the first word on
/// stderr.
fn catch_panic(check: impl FnOnce() -> Ruling) -> Ruling {
    let cause = Arc::new(OnceLock::new());
    let recorded = Arc::clone(&cause);
    panic::set_hook(Box::new(move |panic| drop(recorded.set(panic.to_string().replace('\n', " ")))));
    panic::catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|_| {
        Ruling::jury_failure(format!("the checker {}", cause.get().map_or("panicked", String::as_str)))
    })
}
