//! Finds the problem that a PROBLEM argument refers to, and chooses the reader for it.

use std::path::Path;
use std::sync::Arc;

use super::checker::SpecChecker;
use super::contest::{Contest, Entry, Place};
use super::locate::{innermost, locate, parent_of};
use super::native::Stage;
use super::{
    Builtin, Defaults, OUTPUT_SPEC_FILE, Overrides, Problem, Registry, SETTINGS_FILE, SPEC_FILE, checker,
    foreign, native,
};
use crate::check::LargeTolerance;
use crate::error::{Error, Result};
use crate::files::{Folder, inner_name};

/// A contest may list a problem of another contest. More steps than this are treated as a circle.
const MAX_CONTESTS: usize = 4;

/// Opens a built-in problem by its name or alias, or any other problem by the path of its folder or zip.
pub(crate) fn open(address: &str, registry: Registry, overrides: &Overrides) -> Result<Problem> {
    open_as(address, registry, overrides, Stage::Finished)
}

/// Like [`open`], for a command that needs only the inputs. The problem may still lack its tests and its
/// reference solution, or may be nothing but a spec file.
pub(crate) fn open_draft(address: &str, registry: Registry) -> Result<Problem> {
    open_as(address, registry, &Overrides::default(), Stage::Draft)
}

/// Like [`open`], but without the tests of its plan. The problem may have no other tests.
pub(crate) fn open_for_planning(address: &str, registry: Registry, overrides: &Overrides) -> Result<Problem> {
    open_as(address, registry, overrides, Stage::Planning)
}

fn open_as(address: &str, registry: Registry, overrides: &Overrides, stage: Stage) -> Result<Problem> {
    let mut problem = Opener { address, registry, overrides, stage }.read()?;
    overrides.apply(&mut problem, registry)?;
    problem.warnings.extend(problem.large_tolerance().map(LargeTolerance::warning));
    if let Some(checker) = problem.checker.as_ref().and_then(|checker| checker.output_spec()) {
        let groups = problem.groups.iter().filter(|group| !group.constants.is_empty());
        groups
            .filter_map(|group| Some((group, group.spec.as_ref()?)))
            .try_for_each(|(group, spec)| checker.check_group(&group.name, spec))?;
        problem.warnings.extend(checker.warnings());
    } else if stage != Stage::Draft
        && overrides.checker.is_none()
        && problem.folder.file(OUTPUT_SPEC_FILE)?.is_some()
    {
        add_unnamed_output_spec(&mut problem);
    }
    Ok(problem)
}

/// An output spec that the settings do not name can still test a checker program.
fn add_unnamed_output_spec(problem: &mut Problem) {
    if problem.checker_program().is_some() {
        let read = SpecChecker::read(&problem.folder, OUTPUT_SPEC_FILE, problem.spec.as_deref());
        problem.second_checker = Some(read.map(|checker| Arc::new(checker) as _));
    } else {
        let file = problem.folder.shown(OUTPUT_SPEC_FILE);
        problem.warnings.push(format!(
            "{file} is not used; to use it, write checker = \"{OUTPUT_SPEC_FILE}\" in {SETTINGS_FILE}"
        ));
    }
}

/// A problem folder overrides a built-in problem of the same name. Any other folder, such as one that
/// contains students' solutions, does not.
pub(crate) fn builtin_named(address: &str, registry: Registry) -> Option<&'static dyn Builtin> {
    registry.find(address).ok().filter(|_| !Path::new(address).join(SETTINGS_FILE).is_file())
}

#[derive(Clone, Copy)]
struct Opener<'a> {
    address: &'a str,
    registry: Registry,
    overrides: &'a Overrides,
    stage: Stage,
}

impl<'a> Opener<'a> {
    fn read(self) -> Result<Problem> {
        let Self { address, registry, .. } = self;
        let path = Path::new(address);
        if let Some(builtin) = builtin_named(address, registry) {
            return open_builtin(builtin, registry);
        }
        if let Some(problem) = self.part_of_contest(path, 0)? {
            return Ok(problem);
        }
        if checker::is_spec_file(address) {
            path.metadata().map_err(Error::io("read", path))?;
        } else if !path.exists() {
            let mut unknown = Error::tool(format!("`{address}` is neither a built-in problem nor a folder"));
            if let Some(remedy) = registry.find(address).err().as_ref().and_then(Error::remedy) {
                unknown = unknown.help(remedy);
            }
            return Err(unknown);
        }
        if let (Some(parent), Some(file)) = (parent_of(path), path.file_name())
            && path.is_file()
            && checker::is_spec_file(address)
        {
            if self.stage != Stage::Draft {
                return Err(Error::tool(format!("{address} is a spec, not a problem"))
                    .help("`gen` and `validate` take a spec alone; `cairn new NAME` makes a problem for the other commands"));
            }
            return native::read_bare_spec(
                address,
                &Folder::Disk(parent.to_owned()),
                &file.to_string_lossy(),
            );
        }
        if !self.overrides.one_problem
            && let Some(contest) = Contest::open(address, registry)?
        {
            let [entry] = &contest.entries[..] else { return Err(contest.needs_one_problem()) };
            return self.entry(&contest, entry, 0);
        }
        let (name, folder) = locate(path)?;
        let own_path = if path.is_dir() { path } else { folder.on_disk().unwrap_or(path) };
        self.folder(&name, folder.clone(), &Contest::defaults_around(own_path, registry)?)
    }

    /// The problem that a path such as `CONTEST/NAME` refers to, if it is one.
    fn part_of_contest(self, path: &Path, depth: usize) -> Result<Option<Problem>> {
        let name = path.file_name().and_then(|name| name.to_str());
        let parent = parent_of(path).filter(|_| !path.exists() && depth < MAX_CONTESTS);
        let contest = match parent {
            Some(parent) if parent == Path::new(".") => Contest::here(self.registry)?,
            Some(parent) => Contest::open(&parent.to_string_lossy(), self.registry)?,
            None => None,
        };
        if let (Some(contest), Some(name)) = (&contest, name)
            && let Some(entry) = contest.entry(name)
        {
            return self.entry(contest, entry, depth + 1).map(Some);
        }
        if let Some((lemon, part)) = foreign::lemon_contest_of(path)
            && !path.join(SETTINGS_FILE).exists()
            && let Ok((name, folder)) = locate(&lemon)
            && folder.top_files()?.iter().any(|file| foreign::is_lemon_file(file))
        {
            return foreign::read(self.package(&name, folder)?.with_part(Some(part))).map(Some);
        }
        let Some((contest, name)) =
            contest.zip(name).filter(|_| !path.with_file_name("").as_os_str().is_empty())
        else {
            return Ok(None);
        };
        let unknown = Error::tool(format!("the contest {} has no problem `{name}`", contest.address));
        Err(unknown.suggest(name, contest.entries.iter().map(|entry| &entry.name)))
    }

    fn entry(self, contest: &Contest, entry: &Entry, depth: usize) -> Result<Problem> {
        let (name, defaults) = (&entry.name, &entry.defaults);
        let path = match &entry.place {
            Place::Builtin(builtin) => return self.folder(name, builtin.folder(), defaults),
            Place::Inside => {
                return foreign::read(self.package(name, contest.folder.clone())?.with_part(Some(name)));
            }
            Place::Path(path) => path,
        };
        let inner = contest.folder.inner(path);
        // A contest in a zip may list only what is in that zip.
        let on_disk =
            inner.path().filter(|_| contest.folder.on_disk().is_some() || inner_name(path).is_some());
        let problem = match on_disk {
            Some(folder) if folder.is_dir() => {
                Some(self.folder(name, innermost(name.clone(), inner)?.1, defaults)?)
            }
            Some(file) if file.exists() => Some(self.folder(name, locate(file)?.1, defaults)?),
            Some(other) if path.contains('/') => self.part_of_contest(other, depth)?,
            _ => None,
        };
        problem.map(|problem| Problem { name: name.clone(), ..problem }).ok_or_else(|| {
            let message =
                format!("the contest lists `{path}`, but there is no {}", contest.folder.shown(path));
            let folders = contest.folder.top_folders().unwrap_or_default();
            Error::problem(message)
                .help("create that problem with `cairn new`, or remove it from the list")
                .suggest(path, folders)
        })
    }

    fn folder(self, name: &str, folder: Folder, defaults: &Defaults) -> Result<Problem> {
        match folder.file(SETTINGS_FILE)? {
            Some(_) => native::read(name, self.address, folder, self.registry, self.stage, defaults),
            None if self.stage == Stage::Draft
                && folder.file(SPEC_FILE)?.is_some()
                && !folder.top_files()?.iter().any(|file| foreign::is_settings_file(file)) =>
            {
                native::read_bare_spec(self.address, &folder, SPEC_FILE)
            }
            None => foreign::read(self.package(name, folder)?.with_defaults(defaults)),
        }
    }

    fn package(self, name: &'a str, folder: Folder) -> Result<foreign::Package<'a>> {
        foreign::Package::new(name, self.address, folder, self.registry, self.overrides)
    }
}

pub(crate) fn open_builtin(builtin: &dyn Builtin, registry: Registry) -> Result<Problem> {
    let name = builtin.name();
    native::read(name, name, builtin.folder(), registry, Stage::Finished, &Defaults::default())
}
