//! What a command line says about a problem: it supplies what the problem lacks, and beats what it has.

use std::path::Path;
use std::time::Duration;

use super::{Checker, JuryProgram, Problem, Registry, builtin_spec, program};
use crate::check::{Protocol, Standard};
use crate::error::{Error, Fault, Result};
use crate::files::Folder;
use crate::text::split_words;

#[derive(Clone, Default)]
pub(crate) struct Overrides {
    /// As `problem.toml` would name it, with a path that starts at the current folder.
    pub(crate) checker: Option<String>,
    pub(crate) checker_protocol: Option<Protocol>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) memory_limit: Option<u64>,
    pub(crate) skip_validators: bool,
}

impl Overrides {
    pub(super) fn apply(&self, problem: &mut Problem, registry: Registry) -> Result<()> {
        problem.limits.time = self.time_limit.unwrap_or(problem.limits.time);
        problem.limits.memory = self.memory_limit.unwrap_or(problem.limits.memory);
        if self.skip_validators {
            problem.validators.clear();
        }
        if let Some(text) = &self.checker {
            let checker =
                checker(text, registry).map_err(|error| error.blame(Fault::Tool).in_file("--checker"))?;
            if let (Checker::Builtin { game, .. }, None) = (&checker, &problem.spec) {
                problem.spec = Some(builtin_spec(*game)?.into());
                problem.groups.iter_mut().for_each(|group| group.spec.clone_from(&problem.spec));
            }
            problem.checker = Some(checker);
            if problem.interactor.is_none() {
                problem.tests.iter_mut().for_each(|test| test.terms.checker_flags.clear());
            }
        }
        match (&mut problem.checker, self.checker_protocol) {
            (_, None) => {}
            (Some(Checker::Program(checker)), Some(protocol)) => checker.protocol = protocol,
            _ => {
                return Err(Error::tool(
                    "--checker-protocol says how to call a program, and the checker is none",
                )
                .help("name the program with --checker"));
            }
        }
        Ok(())
    }
}

fn checker(text: &str, registry: Registry) -> Result<Checker> {
    let words = if Path::new(text).is_file() { Some(vec![text.to_owned()]) } else { split_words(text) };
    let words = words.ok_or_else(|| Error::tool("a quote is opened and not closed"))?;
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let (&first, rest) = words.split_first().unwrap_or((&"", &[]));
    if let Some(name) = first.strip_prefix("builtin:") {
        return Checker::builtin(name, rest, registry);
    }
    let path = Path::new(first);
    if Standard::NAMES.contains(&first) || !(path.exists() || first.contains(['.', '/'])) {
        return Standard::parse(&words).map(Checker::Standard);
    }
    path.metadata().map_err(Error::io("read", path))?;
    Ok(Checker::Program(JuryProgram {
        source: program::read(&Folder::Disk(".".into()), first)?,
        protocol: Protocol::Testlib,
        flags: rest.iter().map(|&flag| flag.to_owned()).collect(),
    }))
}
