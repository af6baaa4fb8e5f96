//! The tests of a problem folder: first samples/, then the `[[tests]]` tables in their order.

use std::sync::Arc;

use super::{Reader, Stage, in_file, missing, program, stored};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::problem::named_files::file_name;
use crate::problem::pieces::{self, Piece};
use crate::problem::settings::{PlanFile, TestTable};
use crate::problem::{
    GeneratorKind, Group, MAX_TESTS, Recipe, TestDefinition, TestInput, TestOptions, find_group,
};

const MAX_NAME: usize = 100;
/// The most bytes that the `pieces` of all tests together may stand for. They are kept in memory.
const MAX_REPEATED: u64 = 1 << 30;

impl Reader<'_> {
    /// The tests, and the inputs that a plan has left out.
    pub(super) fn tests(&self, groups: &[Group]) -> Result<(Vec<TestDefinition>, Vec<TestDefinition>)> {
        let (mut listed, mut left_out) = (Vec::new(), Vec::new());
        for table in self.settings.tests.iter().flatten() {
            self.read(table, |table| match &table.plan {
                Some(file) => {
                    self.read(file, |file| self.add_plan(table, file, groups, [&mut listed, &mut left_out]))
                }
                None => self.add_tests(table, groups, &mut listed),
            })?;
        }
        let is_finished = self.stage == Stage::Finished;
        if listed.is_empty() && is_finished {
            return Err(Error::problem("there are no tests")
                .help("let `cairn plan` choose them, or add one:\n[[tests]]\nname = \"random\"\ngenerator = \"spec\""));
        }
        if let Some(empty) = (0..groups.len())
            .find(|&group| is_finished && listed.iter().all(|test| test.group != Some(group)))
        {
            let name = &groups[empty].name;
            return Err(Error::problem(format!("the group `{name}` has no tests"))
                .help(format!("add this line to a test: group = \"{name}\"")));
        }
        let (samples, secret) = self.samples()?.into_iter().chain(listed).partition(|test| test.sample);
        Ok(([numbered("sample", samples), numbered("secret", secret)].concat(), left_out))
    }

    fn add_plan(
        &self,
        entry: &TestTable,
        file: &str,
        groups: &[Group],
        lists: [&mut Vec<TestDefinition>; 2],
    ) -> Result<()> {
        let name = self.name_of(entry)?;
        if entry.to_toml()? != TestTable::of_plan(name, file).to_toml()? {
            return Err(Error::problem("a table with `plan` may have only a `name` beside it")
                .help("move the other keys to a [[tests]] table of their own"));
        } else if self.stage == Stage::Planning {
            return Ok(());
        }
        let text =
            &stored(self.folder, file).map_err(|error| error.help("run `cairn plan` to write it"))?.text()?;
        let reader = Reader { text, spec: self.spec.clone(), ..*self };
        let read = || {
            let plan = PlanFile::parse(text)?;
            for (tables, tests) in [plan.tests, plan.left_out].iter().zip(lists) {
                let known = tests.len();
                for table in tables.iter().flatten() {
                    reader.read(table, |table| reader.add_tests(table, groups, tests))?;
                }
                tests[known..].iter_mut().for_each(|test| test.name = format!("{name}-{}", test.name));
            }
            Ok(())
        };
        read().map_err(in_file(self.folder, file))
    }

    fn name_of<'t>(&self, table: &'t TestTable) -> Result<&'t str> {
        let name = table.name.as_ref().ok_or_else(|| missing("name", "\"small\""))?;
        if !is_name(name.get_ref()) {
            let error = self.at(name, Error::problem("this name cannot be part of a file name"));
            return Err(error.help(format!("use up to {MAX_NAME} letters, digits, `-`, `_` and `.`")));
        }
        Ok(name.get_ref())
    }

    fn samples(&self) -> Result<Vec<TestDefinition>> {
        let mut samples = Vec::new();
        for file in self.folder.list("samples")? {
            let Some(stem) = file.strip_suffix(".in") else { continue };
            let answer =
                self.folder.file(&format!("{stem}.ans"))?.or(self.folder.file(&format!("{stem}.out"))?);
            let name = stem.rsplit('/').next().filter(|name| is_name(name) && name.parse::<u64>().is_err());
            let test = TestDefinition::new(name.unwrap_or("sample"), self.stored_input(&file)?, answer);
            samples.push(TestDefinition { sample: true, ..test });
        }
        Ok(samples)
    }

    fn add_tests(&self, table: &TestTable, groups: &[Group], tests: &mut Vec<TestDefinition>) -> Result<()> {
        let (name, inputs) = (self.name_of(table)?, self.inputs(table, tests)?);
        let answer = match (&table.answer, &table.output) {
            (Some(_), Some(output)) => {
                let error = Error::problem("`answer` and `output` both give the answer of this test");
                return Err(self.at(output, error).help("remove one of the two"));
            }
            (_, Some(text)) => Some(inline(text.get_ref())),
            (file, _) => self.optional(file, |file| stored(self.folder, file))?,
        };
        let group = self.optional(&table.group, |name| find_group(groups, name))?;
        let options = TestOptions {
            limits: self.own_limits(&table.time_limit, &table.memory_limit)?,
            output_name: self.optional(&table.output_name, |name| match inputs.len() {
                1 => file_name(name),
                _ => {
                    Err(Error::problem("several tests cannot share one `output_name`").help("remove `count`"))
                }
            })?,
            ..table.options()
        };
        tests.extend(inputs.into_iter().map(|input| TestDefinition {
            sample: table.sample.unwrap_or(false),
            group,
            weight: table.weight.map_or(1.0, |weight| weight.0),
            options: options.clone(),
            ..TestDefinition::new(name, input, answer.clone())
        }));
        Ok(())
    }

    fn inputs(&self, table: &TestTable, earlier: &[TestDefinition]) -> Result<Vec<TestInput>> {
        let TestTable { generator, file, input, pieces, count, seed, plan, answer, output, .. } = table;
        let max_count = MAX_TESTS.saturating_sub(earlier.len());
        if let Some(plan) = plan {
            return Err(self.at(plan, Error::problem("a plan cannot name another plan")));
        } else if let (Some(seed), None) = (seed, generator) {
            return Err(self
                .at(seed, Error::problem("only a test with a `generator` can have a `seed`"))
                .help(
                    "for the seed of the whole problem, move it above the first [table] or [[tests]] heading",
                ));
        }
        let stored = match (generator, file, input, pieces) {
            (Some(generator), None, None, None) => {
                if let Some(answer) = answer.as_ref().or(output.as_ref()) {
                    let error =
                        Error::problem("a generated test gets its answer from the reference solution");
                    return Err(self.at(answer, error).help("give an answer only with `file` or `input`"));
                }
                let mut recipe = self.read(generator, |text| self.recipe(text))?;
                let count = self.optional(count, |&count| match (1..=max_count as i64).contains(&count) {
                    true => Ok(count as u64),
                    false => Err(Error::problem(format!(
                        "`count` must be at least 1, and a problem may have at most {MAX_TESTS} tests"
                    ))),
                })?;
                recipe.count = count.unwrap_or(1);
                recipe.seed = seed.as_ref().map(|seed| seed.get_ref().0.clone());
                let recipe = Arc::new(recipe);
                let input = |index| TestInput::Generated { recipe: recipe.clone(), index };
                return Ok((0..recipe.count).map(input).collect());
            }
            (None, Some(file), None, None) => self.read(file, |file| self.stored_input(file))?,
            (None, None, Some(text), None) => TestInput::Inline(inline(text.get_ref())),
            (None, None, None, Some(pieces)) => {
                TestInput::Inline(self.read(pieces, |it| repeated(it, earlier))?)
            }
            _ => {
                return Err(Error::problem(
                    "a test needs exactly one of `generator`, `file`, `input` and `pieces`",
                )
                .help("add a line such as: generator = \"spec\""));
            }
        };
        let error = Error::problem("a file or an `input` is always one test")
            .help("use `count` only with `generator`");
        count.as_ref().map_or(Ok(vec![stored]), |count| Err(self.at(count, error)))
    }

    fn stored_input(&self, file: &str) -> Result<TestInput> {
        Ok(TestInput::Stored { file: file.to_owned(), content: stored(self.folder, file)? })
    }

    fn recipe(&self, text: &str) -> Result<Recipe> {
        let recipe = Recipe::new(program::words(self.folder, text)?, self.folder, self.registry)?;
        if !matches!(recipe.generator, GeneratorKind::Program(_)) {
            self.require_spec("this generator")?;
        }
        Ok(recipe)
    }
}

/// The content of a text in `problem.toml`. Every line ends with LF, even if that file has other line ends.
fn inline(text: &str) -> Blob {
    Blob::new(text.lines().flat_map(|line| [line, "\n"]).collect::<String>().into_bytes())
}

fn repeated(pieces: &[Piece], earlier: &[TestDefinition]) -> Result<Blob> {
    let size =
        |test: &TestDefinition| if let TestInput::Inline(text) = &test.input { text.size() } else { 0 };
    pieces::joined(pieces, MAX_REPEATED.saturating_sub(earlier.iter().map(size).sum())).map(Blob::new)
}

fn is_name(name: &str) -> bool {
    (1..=MAX_NAME).contains(&name.len())
        && name.chars().all(|character| character.is_alphanumeric() || "-_.".contains(character))
}

/// The numbers have leading zeros, so that every judge sorts the tests in this order.
fn numbered(folder: &str, mut tests: Vec<TestDefinition>) -> Vec<TestDefinition> {
    let width = tests.len().to_string().len().max(2);
    for (number, test) in (1..).zip(&mut tests) {
        test.name = format!("{folder}/{number:0width$}-{}", test.name);
    }
    tests
}
