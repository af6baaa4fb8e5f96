//! The tests of a problem folder: first samples/, then the `[[tests]]` tables in their order.

use std::sync::Arc;

use super::{Reader, missing, program, stored};
use crate::error::{Error, Result};
use crate::problem::settings::TestTable;
use crate::problem::{GeneratorKind, Group, MAX_TESTS, Recipe, TestDefinition, TestInput, find_group};

const MAX_NAME: usize = 100;

impl Reader<'_> {
    pub(super) fn tests(&self, groups: &[Group]) -> Result<Vec<TestDefinition>> {
        let mut listed = Vec::new();
        for table in self.settings.tests.iter().flatten() {
            self.read(table, |table| self.add_tests(table, groups, &mut listed))?;
        }
        if listed.is_empty() {
            return Err(Error::problem("there are no tests")
                .help("add one:\n[[tests]]\nname = \"random\"\ngenerator = \"spec\""));
        }
        if let Some(empty) =
            (0..groups.len()).find(|&group| listed.iter().all(|test| test.group != Some(group)))
        {
            let name = &groups[empty].name;
            return Err(Error::problem(format!("the group `{name}` has no tests"))
                .help(format!("add this line to a test: group = \"{name}\"")));
        }
        let (samples, secret) = self.samples()?.into_iter().chain(listed).partition(|test| test.sample);
        Ok([numbered("sample", samples), numbered("secret", secret)].concat())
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
        let name = table.name.as_ref().ok_or_else(|| missing("name", "\"small\""))?;
        if !is_name(name.get_ref()) {
            let error = self.at(name, Error::problem("this name cannot be part of a file name"));
            return Err(error.help(format!("use up to {MAX_NAME} letters, digits, `-`, `_` and `.`")));
        }
        let inputs = self.inputs(table, MAX_TESTS.saturating_sub(tests.len()))?;
        let answer = self.optional(&table.answer, |file| stored(self.folder, file))?;
        let group = self.optional(&table.group, |name| find_group(groups, name))?;
        tests.extend(inputs.into_iter().map(|input| TestDefinition {
            sample: table.sample.unwrap_or(false),
            group,
            weight: table.weight.map_or(1.0, |weight| weight.0),
            options: table.options(),
            ..TestDefinition::new(name.get_ref(), input, answer.clone())
        }));
        Ok(())
    }

    fn inputs(&self, table: &TestTable, max_count: usize) -> Result<Vec<TestInput>> {
        match table {
            TestTable { generator: Some(_), file: None, answer: Some(answer), .. } => {
                let error = Error::problem("a generated test gets its answer from the reference solution");
                Err(self.at(answer, error).help("use `answer` only with `file`"))
            }
            TestTable { generator: Some(generator), file: None, count, .. } => {
                let recipe = Arc::new(self.read(generator, |text| self.recipe(text))?);
                let count = self.optional(count, |&count| match (1..=max_count as i64).contains(&count) {
                    true => Ok(count as u64),
                    false => Err(Error::problem(format!(
                        "`count` must be at least 1, and a problem may have at most {MAX_TESTS} tests"
                    ))),
                })?;
                let input = |index| TestInput::Generated { recipe: recipe.clone(), index };
                Ok((0..count.unwrap_or(1)).map(input).collect())
            }
            TestTable { generator: None, file: Some(_), count: Some(count), .. } => {
                let error = Error::problem("a file is always one test");
                Err(self.at(count, error).help("use `count` only with `generator`"))
            }
            TestTable { generator: None, file: Some(file), .. } => {
                Ok(vec![self.read(file, |file| self.stored_input(file))?])
            }
            _ => Err(Error::problem("a test needs either `generator` or `file`, but not both")
                .help("add a line such as: generator = \"spec\"")),
        }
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
