//! The one model of a problem. A reader for each format fills it; nothing after the reader knows
//! the format.

mod builtin;
mod foreign;
pub(crate) mod fresh;
pub(crate) mod manifest;
mod native;
mod open;
mod overrides;
mod program;
mod recipe;
mod settings;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use builtin::{Builtin, FamilyNote, Registry};
pub(crate) use native::{SETTINGS_FILE, SPEC_FILE, find_group, submission_folder};
pub(crate) use open::{builtin_named, builtin_spec, open, open_builtin};
pub(crate) use overrides::Overrides;
pub(crate) use program::is_source;
pub(crate) use recipe::{DEFAULT_SEED, Maker, Recipe};

use crate::check::{Protocol, Standard};
use crate::error::Result;
use crate::files::{Blob, Folder};
use crate::run::{Limits, Source};
use crate::spec::Spec;
use crate::text::shell_word;
use crate::verdict::Verdict;

pub(crate) const DEFAULT_LIMITS: Limits =
    Limits { time: Duration::from_secs(1), memory: 256 << 20, output: 64 << 20 };
/// The points of a problem that has no groups.
pub(crate) const FULL_SCORE: f64 = 100.0;
pub(crate) const MAX_TESTS: usize = 100_000;

#[derive(Clone)]
pub(crate) struct Problem {
    /// The folder's name, or the built-in's.
    pub(crate) name: String,
    /// What to type as PROBLEM to get this one again.
    pub(crate) address: String,
    pub(crate) folder: Folder,
    pub(crate) title: String,
    /// The title in other languages, by language code.
    pub(crate) titles: BTreeMap<String, String>,
    /// Where the problem comes from.
    pub(crate) source: Option<String>,
    pub(crate) statements: Vec<Statement>,
    pub(crate) limits: Limits,
    pub(crate) spec: Option<Arc<Spec>>,
    /// They run after the spec.
    pub(crate) validators: Vec<JuryProgram>,
    /// Absent where every test brings its answer.
    pub(crate) reference: Option<Reference>,
    /// Whether stored answers are used without trying the reference on them, even for samples.
    pub(crate) answers_stand: bool,
    /// Absent only with an interactor, whose verdict then stands.
    pub(crate) checker: Option<Checker>,
    pub(crate) interactor: Option<JuryProgram>,
    /// Samples first.
    pub(crate) tests: Vec<Plan>,
    /// A group requires only earlier ones.
    pub(crate) groups: Vec<Group>,
    pub(crate) submissions: Vec<Submission>,
    /// What the reader could not honour. Commands show it.
    pub(crate) warnings: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Statement {
    /// A code such as `en` or `zh`.
    pub(crate) language: String,
    /// Markdown with `$math$`, in which `{{constraints}}` is still to be filled.
    pub(crate) text: Blob,
}

/// A validator, checker or interactor, and how it expects to be called.
#[derive(Clone)]
pub(crate) struct JuryProgram {
    pub(crate) source: Source,
    pub(crate) protocol: Protocol,
    /// Passed after the protocol's own arguments.
    pub(crate) flags: Vec<String>,
}

#[derive(Clone)]
pub(crate) enum Reference {
    Builtin(&'static dyn Builtin),
    Program(Source),
}

#[derive(Clone)]
pub(crate) enum Checker {
    Standard(Standard),
    Builtin { game: &'static dyn Builtin, mode: &'static str },
    Program(JuryProgram),
}

/// How one test comes about.
#[derive(Clone)]
pub(crate) struct Plan {
    /// Such as `sample/01-sample` or `secret/07-small`.
    pub(crate) name: String,
    pub(crate) sample: bool,
    pub(crate) input: Input,
    /// A stored answer. Without one the reference supplies it.
    pub(crate) answer: Option<Blob>,
    /// An index into the problem's groups.
    pub(crate) group: Option<usize>,
    /// Its part in a summed group, relative to the other tests there.
    pub(crate) weight: f64,
    pub(crate) terms: Terms,
}

/// What one test asks of the problem's programs, beyond what every test does.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Terms {
    /// Further arguments for the interactor, or for the checker where there is none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) checker_flags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) validator_flags: Vec<String>,
    /// The score by which a checker or an interactor gives the test in full.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) checker_points: Option<f64>,
}

#[derive(Clone)]
pub(crate) enum Input {
    /// The test with this index, from 0, of those that the recipe makes.
    Generated { recipe: Arc<Recipe>, index: u64 },
    /// A file, by its name in the problem's folder.
    Stored { file: String, content: Blob },
}

#[derive(Clone)]
pub(crate) struct Group {
    pub(crate) name: String,
    pub(crate) points: f64,
    pub(crate) scoring: Scoring,
    /// Indices of the groups that must be passed whole for this one to count.
    pub(crate) requires: Vec<usize>,
    pub(crate) constants: BTreeMap<String, i64>,
    /// The problem's spec under those constants.
    pub(crate) spec: Option<Arc<Spec>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scoring {
    /// The lowest share of any test: all or nothing, unless the checker gives partial scores.
    #[default]
    All,
    /// Each test earns its part.
    Sum,
}

/// A solution that comes with the problem, and what it is meant to get.
#[derive(Clone)]
pub(crate) struct Submission {
    /// Such as `accepted/dfs.cpp`.
    pub(crate) name: String,
    pub(crate) source: Source,
    /// Any of these verdicts will do.
    pub(crate) expected: Vec<Verdict>,
    pub(crate) score: Option<f64>,
}

impl Problem {
    /// The spec that binds the tests of a group.
    pub(crate) fn spec_of(&self, group: Option<usize>) -> Option<&Spec> {
        group.map_or(&self.spec, |group| &self.groups[group].spec).as_deref()
    }

    /// Each `[[tests]]` entry's recipe, with its group.
    pub(crate) fn recipes(&self) -> impl Iterator<Item = (&Recipe, Option<usize>)> {
        self.tests.iter().filter_map(|plan| match &plan.input {
            Input::Generated { recipe, index: 0 } => Some((&**recipe, plan.group)),
            _ => None,
        })
    }

    /// The built-in game that can explain this problem's answers.
    pub(crate) fn game(&self) -> Option<&'static dyn Builtin> {
        match self.reference {
            Some(Reference::Builtin(game)) => Some(game),
            _ => None,
        }
    }

    /// The built-in whose families this problem can use.
    pub(crate) fn generating_game(&self) -> Option<&'static dyn Builtin> {
        let game = |recipe: &Recipe| if let Maker::Builtin(game) = recipe.maker { Some(game) } else { None };
        self.recipes().find_map(|(recipe, _)| game(recipe)).or(self.game())
    }

    /// The standard comparison that has this problem's idea of equal, or comes nearest to it.
    pub(crate) fn comparison(&self) -> Option<Standard> {
        match self.checker.as_ref()? {
            Checker::Standard(standard) => Some(standard.clone()),
            Checker::Builtin { game, mode } => Standard::parse(&[game.comparison(mode)?]).ok(),
            Checker::Program(_) => None,
        }
    }

    pub(crate) fn full_score(&self) -> f64 {
        if self.groups.is_empty() { FULL_SCORE } else { self.groups.iter().map(|group| group.points).sum() }
    }

    /// A checker as `problem.toml` names it.
    pub(crate) fn checker_text(&self, checker: &Checker) -> String {
        match checker {
            Checker::Standard(standard) => standard.to_string(),
            Checker::Builtin { game, .. } if game.modes().len() == 1 => format!("builtin:{}", game.name()),
            Checker::Builtin { game, mode } => format!("builtin:{} {mode}", game.name()),
            Checker::Program(program) => self.program_text(program),
        }
    }

    /// A program with its flags, by its name within the folder, wherever that folder lies.
    pub(crate) fn program_text(&self, program: &JuryProgram) -> String {
        let name = program.source.name.strip_prefix(&self.folder.shown("")).unwrap_or(&program.source.name);
        let words = [name].into_iter().chain(program.flags.iter().map(String::as_str));
        words.map(shell_word).collect::<Vec<_>>().join(" ")
    }

    /// A command line on this problem, such as `cairn gen stone-game`, to show to the user.
    pub(crate) fn command(&self, name: &str) -> String {
        format!("cairn {name} {}", shell_word(&self.address))
    }

    /// [`Problem::command`] with further arguments, each quoted for a shell.
    pub(crate) fn command_with(&self, name: &str, words: impl IntoIterator<Item = String>) -> String {
        words.into_iter().fold(self.command(name), |line, word| format!("{line} {}", shell_word(&word)))
    }
}

impl Checker {
    /// The checker that `builtin:NAME` and the words of a mode stand for.
    fn builtin(name: &str, mode: &[&str], registry: Registry) -> Result<Self> {
        let game = registry.find(name)?;
        Ok(Self::Builtin { game, mode: game.mode((!mode.is_empty()).then(|| mode.join(" ")).as_deref())? })
    }
}

impl Group {
    /// A group of a problem without a spec.
    fn new(name: &str, points: f64, scoring: Scoring, requires: Vec<usize>) -> Self {
        Self { name: name.to_owned(), points, scoring, requires, constants: BTreeMap::new(), spec: None }
    }
}

impl Submission {
    pub(crate) fn is_accepted(&self) -> bool {
        self.expected == [Verdict::Accepted]
    }
}
