//! The one model of a problem. A reader for each format fills it, and no other code knows the format.

mod builtin;
pub(crate) mod checker;
pub(crate) mod contest;
mod defaults;
mod foreign;
pub(crate) mod grading;
mod jury_program;
mod limits;
mod locate;
mod loose;
pub(crate) mod manifest;
mod named_files;
mod native;
mod open;
pub(crate) mod outputs;
mod overrides;
mod own_files;
mod own_limits;
pub(crate) mod pieces;
mod plain_groups;
mod program;
mod recipe;
pub(crate) mod settings;
pub(crate) mod template;
mod validation_cases;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use builtin::{Builtin, FamilyNote, Registry};
pub(crate) use checker::Checker;
use defaults::Defaults;
pub(crate) use foreign::{LEMON_DEPENDENCY, LUOGU_MINIMUM, POLYGON_LANGUAGES, is_settings_file, polygon_xml};
use grading::Grading;
pub(crate) use jury_program::{JuryProgram, TestOptions};
pub(crate) use loose::Loose;
pub(crate) use named_files::NamedFiles;
pub(crate) use native::submission_folder;
pub(crate) use open::{builtin_named, open, open_builtin, open_draft, open_for_planning};
pub(crate) use overrides::Overrides;
pub(crate) use own_files::source_files;
pub(crate) use own_limits::OwnLimits;
pub(crate) use program::is_source;
pub(crate) use recipe::{Draw, GeneratorKind, Recipe};
pub(crate) use validation_cases::{Expectation, ValidationCase};

use crate::check::{LargeTolerance, Standard};
use crate::error::{Error, Result};
use crate::files::{Blob, Folder};
use crate::run::{Graders, Limits, Source};
use crate::spec::{OutputSpec, Spec};
use crate::text::typed_word;
use crate::verdict::Verdict;

pub(crate) const SETTINGS_FILE: &str = "problem.toml";
pub(crate) const PLAN_FILE: &str = "plan.toml";
pub(crate) const SPEC_FILE: &str = "input.spec";
pub(crate) const OUTPUT_SPEC_FILE: &str = "output.spec";
pub(crate) const DEFAULT_LIMITS: Limits =
    Limits { time: Duration::from_secs(1), memory: 256 << 20, output: 64 << 20 };
/// The points of a problem that has no groups.
pub(crate) const FULL_SCORE: f64 = 100.0;
/// The seed of a problem that sets none.
pub(crate) const DEFAULT_SEED: &str = "cairn";
pub(crate) const MULTI_PASS: &str = "multi-pass";
/// The passes of a multi-pass problem that does not state their number, and the most that one may have.
const DEFAULT_PASSES: u32 = 2;
const MAX_PASSES: u32 = 1000;
pub(crate) const MAX_TESTS: usize = 100_000;

#[derive(Clone)]
pub(crate) struct Problem {
    /// The name of the folder, or of the built-in problem.
    pub(crate) name: String,
    /// The PROBLEM argument that opens this problem again.
    pub(crate) address: String,
    pub(crate) folder: Folder,
    pub(crate) title: String,
    /// The title in other languages, by language code.
    pub(crate) titles: BTreeMap<String, String>,
    /// Where the problem comes from.
    pub(crate) source: Option<String>,
    pub(crate) statements: Vec<Statement>,
    /// The statements of a package that are in TeX. They are shown only if there is none in Markdown.
    pub(crate) tex_statements: Vec<Statement>,
    /// The name of its kind, if the problem states one. `jury::kind_of` gives the kind itself.
    pub(crate) kind: Option<String>,
    /// How often a multi-pass problem may run a solution on one test, if the problem states it.
    pub(crate) passes: Option<u32>,
    pub(crate) files: NamedFiles,
    pub(crate) graders: Graders,
    /// A group or a test may have its own: see [`Problem::limits_of`].
    pub(crate) limits: Limits,
    /// How to get the time limit from the solutions, until that is done.
    pub(crate) time_limit_rule: Option<TimeLimitRule>,
    pub(crate) spec: Option<Arc<Spec>>,
    /// They run after the spec.
    pub(crate) validators: Vec<JuryProgram>,
    /// It may be absent if every test has a stored answer.
    pub(crate) reference: Option<Reference>,
    /// Whether the reference solution is a brute force, which may be too slow for some valid inputs.
    pub(crate) is_brute_force: bool,
    /// Whether harmless white space in what a generator program prints is corrected.
    pub(crate) normalizes: bool,
    /// Whether stored answers are used without running the reference solution, even for samples.
    pub(crate) trust_answers: bool,
    /// It is absent only if there is an interactor, which then decides the verdict.
    pub(crate) checker: Option<Arc<dyn Checker>>,
    /// The output spec beside a checker program, or the reverse. It gives no verdicts, so only `verify`, which
    /// compares the two, fails if it cannot be read.
    pub(crate) second_checker: Option<Result<Arc<dyn Checker>>>,
    pub(crate) interactor: Option<JuryProgram>,
    /// The seed of its tests, unless a command is given another with `--seed`.
    pub(crate) seed: String,
    /// The samples come first.
    pub(crate) tests: Vec<TestDefinition>,
    /// The inputs that a plan did not make tests, because an accepted solution failed on them.
    pub(crate) left_out: Vec<TestDefinition>,
    pub(crate) validation_cases: Vec<ValidationCase>,
    /// How the tests other than samples earn the full score, if there are no groups.
    pub(crate) scoring: Scoring,
    /// A group requires only earlier ones.
    pub(crate) groups: Vec<Group>,
    /// A package's own rules for the verdict and the score. They apply instead of those of `groups`.
    pub(crate) grading: Option<Arc<Grading>>,
    pub(crate) submissions: Vec<Submission>,
    /// The settings that the reader could not apply. Commands show these warnings.
    pub(crate) warnings: Vec<String>,
}

/// The time limit is the time of the slowest of these submissions, multiplied and then rounded up.
#[derive(Clone)]
pub(crate) struct TimeLimitRule {
    pub(crate) submissions: Vec<Submission>,
    pub(crate) factor: f64,
    pub(crate) resolution: Duration,
}

#[derive(Clone)]
pub(crate) struct Statement {
    /// A code such as `en` or `zh`.
    pub(crate) language: String,
    /// Markdown with `$math$`, in which `{{constraints}}` has not been replaced yet.
    pub(crate) text: Blob,
    /// Its file in the problem's folder. The paths of its pictures start beside that file.
    pub(crate) file: String,
}

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "a problem has only one")]
pub(crate) enum Reference {
    Builtin(&'static dyn Builtin),
    Program(Source),
}

/// Where the input and the answer of one test come from.
#[derive(Clone)]
pub(crate) struct TestDefinition {
    /// Such as `sample/01-sample` or `secret/07-small`.
    pub(crate) name: String,
    pub(crate) sample: bool,
    pub(crate) input: TestInput,
    /// A stored answer. Without one, the reference solution writes the answer.
    pub(crate) answer: Option<Blob>,
    /// An index into the problem's groups.
    pub(crate) group: Option<usize>,
    /// Its share of the points in a group with `sum` scoring, relative to the other tests there.
    pub(crate) weight: f64,
    pub(crate) options: TestOptions,
}

#[derive(Clone)]
pub(crate) enum TestInput {
    /// The test with this index, from 0, of those that the recipe generates.
    Generated { recipe: Arc<Recipe>, index: u64 },
    /// A file, by its name in the problem's folder.
    Stored { file: String, content: Blob },
    /// A text in `problem.toml` or in a plan.
    Inline(Blob),
}

#[derive(Clone)]
pub(crate) struct Group {
    pub(crate) name: String,
    pub(crate) points: f64,
    pub(crate) scoring: Scoring,
    /// Indices of the groups that a solution must pass completely to get points in this one.
    pub(crate) requires: Vec<usize>,
    pub(crate) limits: OwnLimits,
    pub(crate) constants: BTreeMap<String, i64>,
    /// The problem's spec with those constants.
    pub(crate) spec: Option<Arc<Spec>>,
    /// Markdown for the table of subtasks, by language code. The empty code is for every other language.
    pub(crate) descriptions: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scoring {
    /// The lowest share of any test: all or nothing, unless the checker gives partial scores.
    #[default]
    All,
    /// Each test gives its own share of the points.
    Sum,
}

impl Scoring {
    /// The same value, unless it is the default, which files do not state.
    pub(crate) fn stated(self) -> Option<Self> {
        (self != Self::default()).then_some(self)
    }
}

/// A solution that comes with the problem, and its expected result.
#[derive(Clone)]
pub(crate) struct Submission {
    /// Such as `accepted/dfs.cpp`.
    pub(crate) name: String,
    pub(crate) source: Source,
    /// It must get one of these verdicts.
    pub(crate) expected: Vec<Verdict>,
    /// The verdicts that its format allows on other tests, if some test has an expected verdict.
    pub(crate) tolerated: &'static [Verdict],
    pub(crate) score: Option<f64>,
}

impl Problem {
    /// A problem without tests or programs, for a reader to fill.
    fn empty(name: &str, address: &str, folder: &Folder) -> Self {
        Self {
            name: name.to_owned(),
            address: address.to_owned(),
            folder: folder.clone(),
            title: name.to_owned(),
            titles: BTreeMap::new(),
            source: None,
            statements: Vec::new(),
            tex_statements: Vec::new(),
            kind: None,
            passes: None,
            files: NamedFiles::default(),
            graders: Graders::default(),
            limits: DEFAULT_LIMITS,
            time_limit_rule: None,
            spec: None,
            validators: Vec::new(),
            reference: None,
            is_brute_force: false,
            normalizes: false,
            trust_answers: true,
            checker: None,
            second_checker: None,
            interactor: None,
            seed: DEFAULT_SEED.to_owned(),
            tests: Vec::new(),
            left_out: Vec::new(),
            validation_cases: Vec::new(),
            scoring: Scoring::All,
            groups: Vec::new(),
            grading: None,
            submissions: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The spec that applies to the tests of a group.
    pub(crate) fn spec_of(&self, group: Option<usize>) -> Option<&Spec> {
        group.map_or(&self.spec, |group| &self.groups[group].spec).as_deref()
    }

    /// The options for an input that is not one of the tests. Those of the last test usually allow the most.
    pub(crate) fn widest_options(&self) -> TestOptions {
        self.tests.last().map(|test| test.options.for_new_input()).unwrap_or_default()
    }

    /// Each `[[tests]]` entry's recipe, with its group.
    pub(crate) fn recipes(&self) -> impl Iterator<Item = (&Recipe, Option<usize>)> {
        self.tests.iter().filter_map(|test| match &test.input {
            TestInput::Generated { recipe, index: 0 } => Some((&**recipe, test.group)),
            _ => None,
        })
    }

    /// The reference solution, if it is a program and not a built-in solver.
    pub(crate) fn reference_program(&self) -> Option<&Source> {
        match &self.reference {
            Some(Reference::Program(source)) => Some(source),
            _ => None,
        }
    }

    pub(crate) fn is_reference(&self, source: &Source) -> bool {
        self.reference_program().is_some_and(|reference| reference.name == source.name)
    }

    /// The reference solution if it is a program, and then the other accepted solutions.
    pub(crate) fn accepted_solutions(&self) -> impl Iterator<Item = &Source> {
        let accepted = self.submissions.iter().filter(|it| it.is_accepted()).map(|it| &it.source);
        self.reference_program().into_iter().chain(accepted.filter(|source| !self.is_reference(source)))
    }

    /// The reference solution as an accepted submission, if it is a program outside the submissions.
    pub(crate) fn unlisted_reference(&self) -> Option<Submission> {
        let source = self.reference_program()?;
        let is_unlisted = self.submissions.iter().all(|submission| submission.source.name != source.name);
        is_unlisted.then(|| Submission::accepted(&source.name, source.clone()))
    }

    /// Makes the first accepted submission the reference solution. One in a common language is preferred.
    fn choose_reference(&mut self) {
        let is_common =
            |name: &str| [".c", ".cc", ".cpp", ".java", ".py", ".rs"].iter().any(|it| name.ends_with(it));
        let accepted = self.submissions.iter().filter(|it| it.is_accepted()).map(|it| &it.source);
        self.reference =
            accepted.min_by_key(|source| !is_common(&source.name)).cloned().map(Reference::Program);
    }

    /// The built-in problem that can explain this problem's answers.
    pub(crate) fn builtin_solver(&self) -> Option<&'static dyn Builtin> {
        match self.reference {
            Some(Reference::Builtin(builtin)) => Some(builtin),
            _ => None,
        }
    }

    /// The built-in problem whose generator families this problem can use.
    pub(crate) fn builtin_generator(&self) -> Option<&'static dyn Builtin> {
        let used = self.recipes().find_map(|(recipe, _)| match recipe.generator {
            GeneratorKind::Builtin(builtin) => Some(builtin),
            _ => None,
        });
        used.or(self.builtin_solver())
    }

    /// The standard checker that treats the same outputs as equal as this problem, or is closest to it.
    pub(crate) fn comparison(&self) -> Option<Standard> {
        self.checker.as_ref()?.comparison()
    }

    /// A tolerance of 1 or more, in the checker, in the flags of a program, or in the flags of a test.
    pub(crate) fn large_tolerance(&self) -> Option<LargeTolerance> {
        let programs = self.checker_program().into_iter().chain(&self.interactor).map(|it| &it.flags);
        let mut flags = programs.chain(self.tests.iter().map(|test| &test.options.checker_flags));
        let own = self.comparison().as_ref().and_then(LargeTolerance::of);
        own.or_else(|| flags.find_map(|flags| LargeTolerance::in_flags(flags)))
    }

    pub(crate) fn checker_program(&self) -> Option<&JuryProgram> {
        self.checker.as_ref()?.program()
    }

    /// The output spec, if that is the checker.
    pub(crate) fn output_spec(&self) -> Option<&OutputSpec> {
        Some(&self.checker.as_ref()?.output_spec()?.spec)
    }

    /// A test's `checker_flags` go to the interactor if there is one, and otherwise to the checker.
    pub(crate) fn checker_takes_test_flags(&self) -> bool {
        self.interactor.is_none()
    }

    /// Sets the checker. If it reads inputs by a spec and the problem has none, its own spec is used.
    fn set_checker(&mut self, checker: Arc<dyn Checker>) -> Result<()> {
        if let (None, Some(spec)) = (&self.spec, checker.default_spec()) {
            self.set_spec(spec?);
        }
        self.checker = Some(checker);
        Ok(())
    }

    fn set_spec(&mut self, spec: Spec) {
        self.spec = Some(spec.into());
        self.groups.iter_mut().for_each(|group| group.spec.clone_from(&self.spec));
    }

    /// How often a solution may run on one test, if the problem is multi-pass.
    pub(crate) fn number_of_passes(&self) -> Option<u32> {
        self.passes.or((self.kind.as_deref() == Some(MULTI_PASS)).then_some(DEFAULT_PASSES))
    }

    pub(crate) fn is_output_only(&self) -> bool {
        self.kind.as_deref() == Some(outputs::OUTPUT_ONLY)
    }

    pub(crate) fn full_score(&self) -> f64 {
        if self.groups.is_empty() { FULL_SCORE } else { self.groups.iter().map(|group| group.points).sum() }
    }

    /// The program that combines the results of a group's tests, if the package has one.
    pub(crate) fn grader(&self) -> Option<&Source> {
        self.grading.as_ref()?.grader.as_ref()
    }

    /// A command line on this problem, such as `cairn gen stone-game`, to show to the user.
    pub(crate) fn command(&self, name: &str) -> String {
        match self.address.is_empty() {
            true => format!("cairn {name}"),
            false => format!("cairn {name} {}", typed_word(&self.address)),
        }
    }

    /// The flag that makes a command use this seed, unless it is the problem's own seed.
    pub(crate) fn seed_flag(&self, seed: &str) -> Option<String> {
        (seed != self.seed).then(|| format!("--seed={seed}"))
    }

    /// [`Problem::command`] with more arguments, each quoted for a shell.
    pub(crate) fn command_with(&self, name: &str, words: impl IntoIterator<Item = String>) -> String {
        words.into_iter().fold(self.command(name), |line, word| format!("{line} {}", typed_word(&word)))
    }
}

impl TimeLimitRule {
    pub(crate) fn limit_for(&self, slowest: Duration) -> Duration {
        self.resolution.mul_f64((slowest.div_duration_f64(self.resolution) * self.factor).ceil().max(1.0))
    }
}

impl Statement {
    /// The files `STEM.LANGUAGE.md` at the top of a folder.
    fn all_in(folder: &Folder, stem: &str) -> Result<Vec<Self>> {
        let statement = |file: &String| {
            let language = Self::language_of(file, stem)?.to_owned();
            Some(program::stored(folder, file).map(|text| Self { language, text, file: file.clone() }))
        };
        folder.top_files()?.iter().filter_map(statement).collect()
    }

    /// The language of a file called `STEM.LANGUAGE.md`. `STEM.md` is in English.
    fn language_of<'a>(file: &'a str, stem: &str) -> Option<&'a str> {
        let rest = file.strip_prefix(stem)?.strip_suffix(".md")?;
        if rest.is_empty() { Some("en") } else { rest.strip_prefix('.') }
    }
}

impl TestDefinition {
    /// A secret test that is in no group.
    fn new(name: &str, input: TestInput, answer: Option<Blob>) -> Self {
        let (name, options) = (name.to_owned(), TestOptions::default());
        Self { name, sample: false, input, answer, group: None, weight: 1.0, options }
    }
}

impl Group {
    /// A group of a problem without a spec.
    fn new(name: &str, points: f64, scoring: Scoring, requires: Vec<usize>) -> Self {
        let (limits, constants, spec, descriptions) = Default::default();
        Self { name: name.to_owned(), points, scoring, requires, limits, constants, spec, descriptions }
    }
}

fn checked_passes(passes: f64) -> Result<u32> {
    if passes.fract() != 0.0 || !(2.0..=MAX_PASSES.into()).contains(&passes) {
        return Err(Error::problem(format!(
            "the number of passes must be an integer from 2 to {MAX_PASSES}"
        )));
    }
    Ok(passes as u32)
}

pub(crate) fn find_group(groups: &[Group], name: &str) -> Result<usize> {
    groups.iter().position(|group| group.name == name).ok_or_else(|| {
        Error::problem(format!("there is no group `{name}`"))
            .help(format!("add a table [groups.{name}] with its points"))
            .suggest(name, groups.iter().map(|group| &group.name))
    })
}

impl Submission {
    fn accepted(name: &str, source: Source) -> Self {
        Self { name: name.to_owned(), source, expected: vec![Verdict::Accepted], tolerated: &[], score: None }
    }

    pub(crate) fn is_accepted(&self) -> bool {
        self.expected == [Verdict::Accepted]
    }
}
