//! The tests of a problem folder: samples/, then the `[[tests]]` entries in their order.

use std::sync::Arc;

use super::{Reader, stored};
use crate::error::{Error, Result};
use crate::problem::settings::{Table, Value};
use crate::problem::{GeneratorKind, Group, MAX_TESTS, Recipe, TestDefinition, TestInput, TestOptions};

const KEYS: &[&str] = &[
    "name",
    "generator",
    "count",
    "file",
    "answer",
    "group",
    "weight",
    "sample",
    "checker_flags",
    "validator_flags",
    "checker_points",
];
const MAX_NAME: usize = 100;

impl Reader<'_> {
    pub(super) fn plans(&self, root: Table, groups: &[Group]) -> Result<Vec<TestDefinition>> {
        let mut secret = Vec::new();
        for entry in root.get("tests").map(Value::items).unwrap_or_default() {
            self.entry(entry.table()?.only(KEYS)?, groups, &mut secret)?;
        }
        if secret.is_empty() {
            return Err(Error::problem("there are no tests")
                .help("add one:\n[[tests]]\nname = \"random\"\ngenerator = \"spec\""));
        }
        if let Some(empty) =
            (0..groups.len()).find(|&group| secret.iter().all(|test| test.group != Some(group)))
        {
            let name = &groups[empty].name;
            return Err(Error::problem(format!("the group `{name}` has no tests"))
                .help(format!("give a test the line: group = \"{name}\"")));
        }
        let (samples, secret) = self.samples()?.into_iter().chain(secret).partition(|test| test.sample);
        Ok([numbered("sample", samples), numbered("secret", secret)].concat())
    }

    fn samples(&self) -> Result<Vec<TestDefinition>> {
        let mut samples = Vec::new();
        for file in self.folder.list("samples")? {
            let Some(stem) = file.strip_suffix(".in") else { continue };
            let answer =
                self.folder.file(&format!("{stem}.ans"))?.or(self.folder.file(&format!("{stem}.out"))?);
            let name = stem.rsplit('/').next().filter(|name| is_name(name) && name.parse::<u64>().is_err());
            samples.push(TestDefinition {
                name: name.unwrap_or("sample").to_owned(),
                sample: true,
                input: TestInput::Stored { content: stored(self.folder, &file)?, file },
                answer,
                group: None,
                weight: 1.0,
                options: TestOptions::default(),
            });
        }
        Ok(samples)
    }

    fn entry(&self, entry: Table, groups: &[Group], plans: &mut Vec<TestDefinition>) -> Result<()> {
        let named = entry.required("name", "\"small\"")?;
        let name = named.text()?;
        if !is_name(name) {
            return Err(named
                .error("this name cannot be part of a file name")
                .help(format!("use up to {MAX_NAME} letters, digits, `-`, `_` and `.`")));
        }
        let inputs = match (entry.get("generator"), entry.get("file")) {
            (Some(generator), None) => {
                if let Some(answer) = entry.get("answer") {
                    return Err(answer
                        .error("a generated test gets its answer from the reference")
                        .help("`answer` goes with `file`"));
                }
                let recipe = Arc::new(generator.within(|| self.recipe(generator.text()?))?);
                let count = entry.optional("count", |count| match count.integer()? {
                    count if (1..=(MAX_TESTS - plans.len().min(MAX_TESTS)) as i64).contains(&count) => {
                        Ok(count as u64)
                    }
                    _ => Err(Error::problem(format!(
                        "`count` must be at least 1, and a problem may have {MAX_TESTS} tests"
                    ))),
                })?;
                (0..count.unwrap_or(1))
                    .map(|index| TestInput::Generated { recipe: recipe.clone(), index })
                    .collect()
            }
            (None, Some(file)) => {
                if let Some(count) = entry.get("count") {
                    return Err(count.error("a file is one test").help("`count` goes with `generator`"));
                }
                vec![TestInput::Stored {
                    file: file.text()?.to_owned(),
                    content: file.within(|| stored(self.folder, file.text()?))?,
                }]
            }
            _ => {
                return Err(entry
                    .error("a test needs either `generator` or `file`")
                    .help("add a line such as: generator = \"spec\""));
            }
        };
        let answer = entry.optional("answer", |answer| stored(self.folder, answer.text()?))?;
        let group = entry.optional("group", |group| super::find_group(groups, group.text()?))?;
        let weight = entry.optional("weight", Value::number)?.unwrap_or(1.0);
        let sample = entry.optional("sample", Value::boolean)?.unwrap_or(false);
        let flags = |key| {
            let words = entry.get(key).map(Value::items).unwrap_or_default().into_iter();
            words.map(|word| word.amount().map(str::to_owned)).collect::<Result<_>>()
        };
        let options = TestOptions {
            checker_flags: flags("checker_flags")?,
            validator_flags: flags("validator_flags")?,
            checker_points: entry.optional("checker_points", Value::number)?,
        };
        plans.extend(inputs.into_iter().map(|input| TestDefinition {
            name: name.to_owned(),
            sample,
            input,
            answer: answer.clone(),
            group,
            weight,
            options: options.clone(),
        }));
        Ok(())
    }

    fn recipe(&self, text: &str) -> Result<Recipe> {
        let recipe = Recipe::new(self.words(text)?, self.folder, self.registry)?;
        if !matches!(recipe.generator, GeneratorKind::Program(_)) {
            self.needs_spec("this generator")?;
        }
        Ok(recipe)
    }
}

fn is_name(name: &str) -> bool {
    (1..=MAX_NAME).contains(&name.len())
        && name.chars().all(|character| character.is_alphanumeric() || "-_.".contains(character))
}

/// Numbers are padded, so that every judge sorts the tests as we do.
fn numbered(folder: &str, mut plans: Vec<TestDefinition>) -> Vec<TestDefinition> {
    let width = plans.len().to_string().len().max(2);
    for (number, plan) in (1..).zip(&mut plans) {
        plan.name = format!("{folder}/{number:0width$}-{}", plan.name);
    }
    plans
}
