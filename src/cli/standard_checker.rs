//! `cairn-check-std`.

use std::ffi::OsString;
use std::process::ExitCode;

use crate::check::{LargeTolerance, Protocol, Reply, Standard};
use crate::entry::checker::{CheckerArguments, respond, run_check};
use crate::error::{Error, Result};
use crate::files::Folder;
use crate::problem::checker::{SpecChecker, is_spec_file};

const STANDARD_USAGE: &str = "\
Compares a contestant's output with the jury's answer.

Usage: cairn-check-std NAME INPUT OUTPUT ANSWER
       cairn-check-std kattis INPUT ANSWER FEEDBACK_DIR [FLAG...] < OUTPUT

Names:
  tokens            the same tokens, with any whitespace between them
  lines             the same tokens on the same lines
  exact             the same lines, byte for byte
  float EPS         tokens, with an absolute or relative tolerance for numbers
  unordered-lines   the same lines in any order
  set-per-line      on each line, the same tokens in any order
  wcmp lcmp fcmp ncmp uncmp hcmp yesno nyesno rcmp4 rcmp6 rcmp9
                    like testlib's checkers with these names
  kattis            like the Kattis default validator, with its flags and its protocol
  FILE.spec         any output that this output spec allows; input.spec must be beside it

Examples:
  cairn-check-std tokens 1.in 1.out 1.ans
  cairn-check-std float 1e-6 1.in 1.out 1.ans
  cairn-check-std kattis 1.in 1.ans feedback/ float_tolerance 1e-6 < 1.out";

/// The `main` function of `cairn-check-std`.
pub fn standard_checker_main() -> ExitCode {
    respond(STANDARD_USAGE, |options| {
        let Some((name, mut arguments)) = options.words.split_first() else {
            return Err(Error::tool("the first argument must name a checker").help("see --help"));
        };
        let mut name = name.to_string_lossy().into_owned();
        if is_spec_file(&name) {
            return check_by_spec(&name, options, arguments);
        }
        if let ("float", [tolerance, rest @ ..]) = (name.as_str(), arguments) {
            name = format!("float {}", tolerance.display());
            arguments = rest;
        }
        let mut words: Vec<&str> = name.split_whitespace().collect();
        let own_protocol = match Standard::parse(&words)? {
            Standard::Kattis(_) => Protocol::Kattis,
            _ => Protocol::Testlib,
        };
        let request = options.protocol.unwrap_or(own_protocol).request(arguments)?;
        words.extend(options.modes.iter().chain(&request.flags).map(String::as_str));
        let standard = Standard::parse(&words)?;
        // Judges read the verdict from the start of stderr, so the warning goes into the message.
        run_check(&request, |files| match LargeTolerance::of(&standard) {
            Some(large) => standard.check(files).because(&format!("warning: {}", large.warning())),
            None => standard.check(files),
        })
    })
}

fn check_by_spec(file: &str, options: &CheckerArguments, arguments: &[OsString]) -> Result<Reply> {
    let checker = SpecChecker::read(&Folder::Disk(".".into()), file, None)?;
    let request = options.protocol.unwrap_or_default().request(arguments)?;
    if let Some(flag) = options.modes.iter().chain(&request.flags).next() {
        return Err(Error::tool(format!("an output spec has no modes or flags, but was given `{flag}`")));
    }
    run_check(&request, |files| checker.spec.check(files, request.answer.is_some()))
}
