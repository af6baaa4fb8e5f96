//! Checkers. Each type of checker is one file here, with a line in [`TYPES`].

mod builtin;
mod output_spec;
mod program;
mod standard;

use std::io::Read;
use std::sync::Arc;

pub(crate) use output_spec::{SpecChecker, is_spec_file};

use super::builtin::Registry;
use super::jury_program::{JuryProgram, TestOptions};
use crate::check::{Files, Ruling, Standard};
use crate::error::{Error, Result};
use crate::files::{Blob, Folder};
use crate::run::{Job, Outcome, Source};
use crate::spec::Spec;

/// The checker that `words` name, or `None` if they name a checker of another type.
type Parser = fn(words: &[&str], Context) -> Option<Result<Arc<dyn Checker>>>;

/// They are tried in this order, and the last one takes every name.
const TYPES: &[Parser] = &[builtin::parse, output_spec::parse, program::parse, standard::parse];

/// What the name of a checker may refer to.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    /// Paths start here.
    pub(crate) folder: &'a Folder,
    pub(crate) registry: Registry,
    pub(crate) spec: Option<&'a Spec>,
}

/// Reads a checker as `problem.toml` names it.
pub(crate) fn parse(words: &[String], context: Context) -> Result<Arc<dyn Checker>> {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let parsed = TYPES.iter().find_map(|parse| parse(&words, context));
    parsed.unwrap_or_else(|| Err(Error::tool("the checker's name is missing")))
}

/// Decides whether an output is right. Only the first two methods are required.
pub(crate) trait Checker: Send + Sync {
    /// How `problem.toml` names it.
    fn text(&self, folder: &Folder) -> String;

    /// A checker that crashes or does not finish gives a jury failure, not an error.
    fn check(&self, host: &dyn Host, task: &Task) -> Result<Ruling>;

    /// The standard checker that this is.
    fn standard(&self) -> Option<&Standard> {
        None
    }

    /// The standard checker that treats the same outputs as equal, or is closest to doing so.
    fn comparison(&self) -> Option<Standard> {
        self.standard().cloned()
    }

    /// The program that this is. It is compiled with the problem, and copied into packages.
    fn program(&self) -> Option<&JuryProgram> {
        None
    }

    /// The output spec that this is.
    fn output_spec(&self) -> Option<&SpecChecker> {
        None
    }

    /// C++ that checks as this does on another judge. Without it, the program or the comparison is exported.
    fn cpp(&self) -> Option<Portable> {
        None
    }

    /// The files, other than a program, that must be copied with it into a package or another folder.
    fn files(&self, _folder: &Folder) -> Result<Vec<(String, Blob)>> {
        Ok(Vec::new())
    }

    /// For a checker that reads the input by a spec: the spec to use if the problem has none.
    fn default_spec(&self) -> Option<Result<Spec>> {
        None
    }

    /// Whether a rejection always names the case, unless the mistake comes after the last case.
    fn names_the_case(&self) -> bool {
        false
    }

    /// The name of the built-in problem that it belongs to, and its mode.
    fn mode(&self) -> Option<(&'static str, &'static str)> {
        None
    }

    fn with_mode(&self, _mode: &str) -> Result<Arc<dyn Checker>> {
        Err(Error::tool("only a built-in checker has modes").help("remove --mode"))
    }

    /// The same checker with more arguments, or `None` if it ignores arguments.
    fn with_flags(&self, _flags: &[String]) -> Result<Option<Arc<dyn Checker>>> {
        Ok(None)
    }
}

/// A checker in C++. Its source is compiled after checkers/portable/checker.hpp.
pub(crate) struct Portable {
    pub(crate) source: String,
    pub(crate) settings: Vec<String>,
    /// Whether it cannot work without the jury's answer.
    pub(crate) needs_answer: bool,
}

/// A spec as a file of a package, whose bytes must not depend on the editor that saved the spec.
fn spec_file(name: &str, text: &str) -> (String, Blob) {
    let text: String = text.trim_end().lines().map(|line| format!("{}\n", line.trim_end())).collect();
    (name.to_owned(), Blob::new(text.into_bytes()))
}

/// What the jury provides to a checker.
pub(crate) trait Host {
    fn input_spec(&self) -> Result<&Spec>;

    /// Runs a checker program. The outer error is a failure to compile or start it. The inner one
    /// says that it crashed or exceeded a limit.
    fn run_checker(&self, source: &Source, job: &Job) -> Result<Result<(i32, Outcome)>>;
}

/// One output to check.
pub(crate) struct Task<'a> {
    pub(crate) input: &'a Blob,
    pub(crate) output: &'a dyn Output,
    pub(crate) answer: &'a Blob,
    pub(crate) options: &'a TestOptions,
}

impl Task<'_> {
    /// The three files as streams, for a checker that runs inside Cairn.
    fn streams(&self) -> Result<Files<'_>> {
        Ok(Files::new(self.input.open()?, self.output.stream()?, self.answer.open()?))
    }
}

/// A contestant's output. It may be a pipe of any size, so a checker calls only one of these, once.
pub(crate) trait Output {
    fn stream(&self) -> Result<Box<dyn Read + '_>>;

    fn content(&self) -> Result<Blob>;
}

impl Output for Blob {
    fn stream(&self) -> Result<Box<dyn Read + '_>> {
        self.open()
    }

    fn content(&self) -> Result<Blob> {
        Ok(self.clone())
    }
}
