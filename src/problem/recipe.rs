//! A recipe is a generator with its arguments. With the same seed and index, it always gives the same test.

use super::{Builtin, Registry, program};
use crate::error::{Error, Result};
use crate::files::{Digest, Folder};
use crate::run::Source;
use crate::text::shell_word;

#[derive(Clone)]
pub(crate) struct Recipe {
    /// The words as written, the generator's name first.
    words: Vec<String>,
    pub(crate) generator: GeneratorKind,
}

#[derive(Clone)]
pub(crate) enum GeneratorKind {
    Spec,
    /// Its first argument is the family.
    Builtin(&'static dyn Builtin),
    Program(Source),
}

impl Recipe {
    pub(crate) fn new(words: Vec<String>, folder: &Folder, registry: Registry) -> Result<Self> {
        let Some(generator) = words.first() else {
            return Err(
                Error::tool("the generator is empty").help("write \"spec\", or a program and its arguments")
            );
        };
        let generator = match generator.strip_prefix("builtin:") {
            Some(name) => {
                let builtin = registry.find(name)?;
                let family = words.get(1).map_or("", String::as_str);
                let families: Vec<String> =
                    builtin.families().into_iter().map(|family| family.name).collect();
                if !families.iter().any(|known| known == family) {
                    return Err(Error::tool(format!("{} has no family `{family}`", builtin.name()))
                        .suggest(family, families));
                }
                GeneratorKind::Builtin(builtin)
            }
            None if generator == "spec" => GeneratorKind::Spec,
            None => GeneratorKind::Program(program::read(folder, generator)?),
        };
        let recipe = Self { words, generator };
        match recipe.arguments().iter().find(|word| !word.contains('=')) {
            Some(word) if !matches!(recipe.generator, GeneratorKind::Program(_)) => {
                Err(Error::tool(format!("expected KEY=VALUE, found `{word}`"))
                    .help("write it without spaces, as in n=8"))
            }
            _ => Ok(recipe),
        }
    }

    /// The `spec` recipe with these presets.
    pub(crate) fn spec(presets: impl IntoIterator<Item = String>) -> Self {
        Self { words: vec!["spec".to_owned()], generator: GeneratorKind::Spec }.with(presets)
    }

    /// A family of a built-in problem, with no arguments.
    pub(crate) fn builtin(builtin: &'static dyn Builtin, family: &str) -> Self {
        Self {
            words: vec![format!("builtin:{}", builtin.name()), family.to_owned()],
            generator: GeneratorKind::Builtin(builtin),
        }
    }

    /// The generator as `cairn gen` names it: `spec`, a family or a program.
    pub(crate) fn family(&self) -> &str {
        &self.words[usize::from(matches!(self.generator, GeneratorKind::Builtin(_)))]
    }

    pub(crate) fn arguments(&self) -> &[String] {
        &self.words[1 + usize::from(matches!(self.generator, GeneratorKind::Builtin(_)))..]
    }

    /// Whether the generator is a program that receives the seed as an argument.
    pub(crate) fn gives_seed_to_program(&self) -> bool {
        matches!(self.generator, GeneratorKind::Program(_))
            && self.arguments().iter().any(|word| word.contains("{seed}"))
    }

    /// The same generator with more arguments.
    pub(crate) fn with(&self, more: impl IntoIterator<Item = String>) -> Self {
        Self { words: self.words.iter().cloned().chain(more).collect(), generator: self.generator.clone() }
    }

    /// The recipe as it is written in `problem.toml`.
    pub(crate) fn text(&self) -> String {
        let written = |word: &String| {
            if word.contains("{seed}") && !word.contains([' ', '\'', '"']) {
                word.clone()
            } else {
                shell_word(word)
            }
        };
        self.words.iter().map(written).collect::<Vec<_>>().join(" ")
    }

    /// The seed of one test. It depends on nothing else, so adding a test does not change any other test.
    pub(crate) fn seed(&self, package_seed: &str, index: u64) -> Digest {
        let index = index.to_string();
        Digest::of_parts([package_seed, &index].into_iter().chain(self.words.iter().map(String::as_str)))
    }

    /// A program's arguments. `{seed}` is less than 2^31, so that it fits in an `int` in any language.
    pub(crate) fn seeded_arguments(&self, seed: Digest) -> Vec<String> {
        let [a, b, c, d, ..] = seed.bytes();
        let number = (u32::from_be_bytes([a, b, c, d]) >> 1).to_string();
        self.arguments().iter().map(|word| word.replace("{seed}", &number)).collect()
    }
}
