//! The problems that a command works on: those that are named, or those of one contest.

use std::path::Path;

use super::flags::PackageFlags;
use super::terminal;
use crate::builtin::REGISTRY;
use crate::error::{Error, Result};
use crate::files::{OutputPath, check_outputs};
use crate::problem::contest::{CONTEST_FILE, Contest};
use crate::problem::{self, Problem, SETTINGS_FILE};
use crate::statement::{in_language, in_markdown};

pub(super) struct Targets {
    /// It is set if the problems are exactly its entries.
    pub(super) contest: Option<Contest>,
    /// It is empty for the built-in problems.
    pub(super) addresses: Vec<String>,
}

impl Targets {
    /// If nothing is named, it is the problem or the contest in the current directory, or else the built-in problems.
    pub(super) fn named_or_builtin(named: &[String], flags: &PackageFlags) -> Result<Self> {
        let open =
            |address: &String| if flags.one_problem { Ok(None) } else { Contest::open(address, REGISTRY) };
        let contest = match named {
            [] if Path::new(SETTINGS_FILE).is_file() => {
                return Ok(Self { contest: None, addresses: vec![".".into()] });
            }
            [] => Contest::here(REGISTRY)?,
            [only] => open(only)?,
            _ => None,
        };
        let of =
            |contest: &Contest| Vec::from_iter(contest.entries.iter().map(|entry| entry.address.clone()));
        let mut addresses = contest.as_ref().map(of).unwrap_or_default();
        for address in named.iter().filter(|_| contest.is_none()) {
            addresses.extend(open(address)?.as_ref().map_or(vec![address.clone()], of));
        }
        if flags.files.is_some() && contest.as_ref().is_some_and(|contest| contest.entries.len() > 1) {
            return Err(Error::tool("--files would give every problem of the contest the same files")
                .help(format!("write named_files = true in {CONTEST_FILE}")));
        }
        Ok(Self { contest, addresses })
    }

    /// Like [`Targets::named_or_builtin`], for a command that makes no sense for the built-in problems together.
    pub(super) fn named_or_here(named: &[String], flags: &PackageFlags) -> Result<Self> {
        let targets = Self::named_or_builtin(named, flags)?;
        if targets.addresses.is_empty() {
            return Err(Error::tool(format!(
                "the current directory has no {SETTINGS_FILE} and no {CONTEST_FILE}"
            ))
            .help("name a problem or a contest"));
        }
        Ok(targets)
    }

    pub(super) fn open(&self, flags: &PackageFlags) -> Result<Vec<Problem>> {
        match &self.addresses[..] {
            [] if *flags != PackageFlags::default() => {
                Err(Error::tool("name the problem that these flags apply to"))
            }
            [] => REGISTRY.builtins.iter().map(|&builtin| problem::open_builtin(builtin, REGISTRY)).collect(),
            addresses => addresses.iter().map(|address| flags.open(address)).collect(),
        }
    }

    /// Fails if an output would replace the contest or one of its own files.
    pub(super) fn check_outputs(&self, outputs: &[OutputPath]) -> Result<()> {
        check_outputs(outputs, self.contest.iter().flat_map(Contest::own_files))
    }

    /// The language of a problem's statement. In a contest, one problem may lack the language of the others.
    pub(super) fn language_for<'a>(&'a self, problem: &Problem, asked: Option<&'a str>) -> Option<&'a str> {
        let Some(contest) = &self.contest else { return asked };
        let language = asked.or(contest.language.as_deref())?;
        let written = in_markdown(problem, &mut Vec::new());
        let is_missing = !written.is_empty() && in_language(&written, language).is_none();
        if is_missing {
            terminal::warn(&format!("{} has no statement in `{language}`, so another is used", problem.name));
        }
        (!is_missing).then_some(language)
    }
}
