//! Which files a process may open, by Landlock.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

use super::super::checked;
use crate::run::platform::{Launch, Role};

/// Older kernels enforce the part of it that they know, and the filter covers the rest.
const NEWEST: ABI = ABI::V6;
const KEPT: usize = 8;

/// The rulesets of the latest launches, since the same few programs run again and again.
#[derive(Default)]
pub(super) struct Rulesets(Vec<Kept>);

struct Kept {
    role: Role,
    readable: Vec<String>,
    folder: PathBuf,
    ruleset: OwnedFd,
}

impl Rulesets {
    pub(super) fn for_launch(&mut self, launch: &Launch, folder: &Path) -> io::Result<RawFd> {
        let fits = |kept: &&Kept| {
            (kept.role, &kept.readable, &*kept.folder) == (launch.role, &launch.readable, folder)
        };
        if let Some(kept) = self.0.iter().find(fits) {
            return Ok(kept.ruleset.as_raw_fd());
        }
        let ruleset = descriptor(rules(launch, folder))?;
        self.0.truncate(KEPT - 1);
        self.0.insert(
            0,
            Kept { role: launch.role, readable: launch.readable.clone(), folder: folder.into(), ruleset },
        );
        Ok(self.0[0].ruleset.as_raw_fd())
    }
}

fn no_rules() -> Result<RulesetCreated, RulesetError> {
    let ruleset = Ruleset::default().handle_access(AccessFs::from_all(NEWEST))?;
    ruleset.handle_access(AccessNet::from_all(NEWEST))?.scope(Scope::from_all(NEWEST))?.create()
}

fn rules(launch: &Launch, folder: &Path) -> Result<RulesetCreated, RulesetError> {
    let write = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    let files = write | AccessFs::ReadDir | AccessFs::MakeReg | AccessFs::RemoveFile;
    // A compiler told to include an endless device would fill the memory with it.
    let (in_folder, devices) = match launch.role {
        Role::Program => (files, &["/dev/zero", "/dev/random", "/dev/urandom"][..]),
        Role::Compiler => (files | AccessFs::MakeDir | AccessFs::RemoveDir | AccessFs::Refer, &[][..]),
    };
    no_rules()?
        .add_rules(path_beneath_rules(&launch.readable, AccessFs::from_read(NEWEST)))?
        .add_rules(path_beneath_rules(devices, AccessFs::ReadFile))?
        .add_rules(path_beneath_rules(["/dev/null"], write))?
        .add_rules(path_beneath_rules([folder], in_folder))
}

fn descriptor(ruleset: Result<RulesetCreated, RulesetError>) -> io::Result<OwnedFd> {
    Option::from(ruleset.map_err(io::Error::other)?).ok_or_else(|| io::ErrorKind::Unsupported.into())
}

pub(super) fn allowing_nothing() -> io::Result<OwnedFd> {
    descriptor(no_rules())
}

/// Binds this process to a ruleset, without allocating.
pub(super) fn enter(ruleset: RawFd) -> io::Result<()> {
    // SAFETY: the call takes no pointer.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) }).map(drop)
}
