//! Writes a plan to its file, and names that file in `problem.toml`.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::{Plan, PlannedTest};
use crate::audit::explore::Origin;
use crate::audit::keep::{lock_folder, problem_folder, with_entry};
use crate::error::{Error, Result};
use crate::files::{Blob, write_atomically};
use crate::problem::pieces::Piece;
use crate::problem::settings::{Amount, Settings, TestTable, spanned, to_toml};
use crate::problem::{PLAN_FILE, Problem, SETTINGS_FILE};
use crate::text::{decode, printable};

/// The first line of every plan. A file without it is not replaced.
const HEADING: &str = "# `cairn plan` replaces this file. Put your own tests in problem.toml.\n";

/// Where the plan of a problem goes.
pub(crate) struct Destination<'a> {
    problem: &'a Problem,
    folder: &'a Path,
    file: String,
}

impl<'a> Destination<'a> {
    /// Call this before the search, so that it fails early.
    pub(crate) fn of(problem: &'a Problem) -> Result<Self> {
        let folder = problem_folder(problem, "plan")?;
        let settings = Settings::parse(&Blob::file(folder.join(SETTINGS_FILE))?.text()?)?;
        let named = settings.tests.into_iter().flatten().find_map(|table| table.into_inner().plan);
        let destination =
            Self { problem, folder, file: named.map_or(PLAN_FILE.to_owned(), |file| file.into_inner()) };
        let (path, shown) = (destination.path(), destination.shown());
        if !Path::new(&destination.file)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        {
            return Err(Error::problem(format!("the plan {shown} is outside the problem's folder"))
                .help(format!("write: plan = \"{PLAN_FILE}\"")));
        }
        let is_replaceable = |text: String| text.trim().is_empty() || text.contains(HEADING.trim());
        if path.exists() && !is_replaceable(Blob::file(&path)?.text()?) {
            return Err(Error::tool(format!(
                "{shown} was not written by `cairn plan`, so it is not replaced"
            ))
            .help("move it away or delete it"));
        }
        destination.extended_settings().map(|_| destination)
    }

    fn path(&self) -> PathBuf {
        self.folder.join(&self.file)
    }

    pub(crate) fn shown(&self) -> String {
        self.problem.folder.shown(&self.file)
    }

    /// `problem.toml` with an entry for the plan, unless it has one.
    fn extended_settings(&self) -> Result<Option<Vec<u8>>> {
        let entry = TestTable::of_plan("auto", &self.file);
        with_entry(&Blob::file(self.folder.join(SETTINGS_FILE))?.bytes()?, &entry)
            .map_err(|error| error.in_file(self.problem.folder.shown(SETTINGS_FILE)))
    }

    /// The plan is written before the entry that names it, so a crash between the two leaves a valid problem.
    pub(crate) fn write(&self, plan: &Plan) -> Result<()> {
        let mut text = HEADING.to_owned();
        let flaws = plan.flaws.iter().map(|(_, test)| ("left_out", test));
        for (list, test) in flaws.chain(plan.tests.iter().map(|test| ("tests", test))) {
            text += &format!("\n# {}\n{}", printable(test.why.as_bytes()), self.table(list, test)?);
        }
        let _lock = lock_folder(self.folder);
        let settings = self.extended_settings()?;
        write_atomically(&self.path(), text.as_bytes())?;
        settings.map_or(Ok(()), |settings| write_atomically(&self.folder.join(SETTINGS_FILE), &settings))
    }

    fn table(&self, list: &str, test: &PlannedTest) -> Result<String> {
        let group = test.scope.group.map(|group| &*self.problem.groups[group].name);
        let mut table = TestTable::without_input(test.name, group, &test.scope.options);
        let mut pieces = String::new();
        match &test.origin {
            Origin::Text(text) => table.input = Some(spanned(decode(text))),
            Origin::Recipe(recipe) => {
                table.generator = Some(spanned(recipe.text()));
                table.seed = recipe.seed.clone().map(|seed| spanned(Amount(seed)));
            }
            Origin::Pieces(all) => {
                pieces = format!("pieces = [\n{}]\n", String::from_iter(all.iter().map(piece_line)))
            }
        }
        Ok(to_toml(&BTreeMap::from([(list, [table])]))? + &pieces)
    }
}

/// The serializer would spread a piece over many lines. A string of JSON is also one of TOML, and stays on its line.
fn piece_line(Piece { times, text, steps }: &Piece) -> String {
    let steps = steps.as_ref().map(|steps| format!(", steps = {steps:?}")).unwrap_or_default();
    format!("  {{ times = {times}, text = {}{steps} }},\n", serde_json::Value::from(&**text))
}
