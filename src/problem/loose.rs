//! The reference solution, the generator and the spec that `stress` takes as files, with or without a problem.

use std::path::Path;
use std::sync::Arc;

use super::{
    GeneratorKind, Overrides, Problem, Recipe, Reference, Registry, TestDefinition, TestInput, native,
};
use crate::check::Standard;
use crate::error::{Error, Fault, Result};
use crate::files::{Blob, Folder};
use crate::run::Source;
use crate::text::split_words;

/// `srand(time(0))` gives one input for each second. This file makes every run start at another time.
const CLOCK: &str = include_str!("loose_clock.c");

#[derive(Default)]
pub(crate) struct Loose<'a> {
    pub(crate) reference: Option<&'a Path>,
    /// A recipe, whose paths start at the current directory.
    pub(crate) generator: Option<&'a str>,
    pub(crate) spec: Option<&'a Path>,
}

impl Loose<'_> {
    /// A problem that has only these files. Its address is empty.
    pub(crate) fn problem(&self, registry: Registry, overrides: &Overrides) -> Result<Problem> {
        let mut problem =
            Problem::empty("stress", "", &Folder::Embedded { prefix: String::new(), files: &[] });
        if let Some(file) = self.spec {
            file.metadata().map_err(Error::io("read", file))?;
            let read = native::read_bare_spec("", &Folder::Disk(".".into()), &file.to_string_lossy())?;
            (problem.spec, problem.warnings) = (read.spec, read.warnings);
        }
        problem.checker = Some(Arc::new(Standard::Tokens));
        self.apply(&mut problem, registry)?;
        overrides.apply(&mut problem, registry).map(|()| problem)
    }

    /// Puts the reference solution and the generator in place of the problem's own.
    pub(crate) fn apply(&self, problem: &mut Problem, registry: Registry) -> Result<()> {
        if let Some(file) = self.reference {
            (problem.reference, problem.is_brute_force) =
                (Some(Reference::Program(Source::file(file)?)), true);
        }
        if let Some(text) = self.generator {
            let in_flag = |error: Error| error.with_fault(Fault::Tool).in_file("--generator");
            problem.use_only(recipe(text, registry).map_err(in_flag)?);
            problem.normalizes = problem.spec.is_some() || !problem.validators.is_empty();
        }
        Ok(())
    }
}

fn recipe(text: &str, registry: Registry) -> Result<Recipe> {
    let words = if Path::new(text).is_file() { Some(vec![text.to_owned()]) } else { split_words(text) };
    let words = words.ok_or_else(|| Error::tool("a quotation mark is opened but not closed"))?;
    if let Some(path) = words.first().filter(|it| *it != "spec" && !it.starts_with("builtin:")).map(Path::new)
    {
        let advice = "name the generator's source, and then its arguments, as in 'gen.py 10 {seed}'";
        path.metadata().map_err(|cause| Error::io("read", path)(cause).help(advice))?;
    }
    let mut recipe = Recipe::new(words, &Folder::Disk(".".into()), registry)?;
    if let GeneratorKind::Program(source) = &mut recipe.generator
        && let Some(extension @ ("c" | "cc" | "cpp" | "cxx")) = source.name.rsplit('.').next()
        && source.content.text()?.contains("time")
    {
        source.extra.push((format!("cairn_clock.{extension}"), Blob::new(CLOCK.as_bytes())));
    }
    Ok(recipe)
}

impl Problem {
    /// Replaces all tests with one from this recipe.
    pub(crate) fn use_only(&mut self, recipe: Recipe) {
        let input = TestInput::Generated { recipe: Arc::new(recipe), index: 0 };
        let test = TestDefinition {
            options: self.widest_options(),
            ..TestDefinition::new("generated", input, None)
        };
        self.tests = vec![test];
    }
}
