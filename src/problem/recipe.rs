//! A recipe: a generator with its arguments. With a seed and an index it fixes a test's bytes for good.

use super::{Builtin, Registry, program};
use crate::error::{Error, Result};
use crate::files::{Digest, Folder};
use crate::run::Source;
use crate::text::shell_word;

pub(crate) const DEFAULT_SEED: &str = "cairn";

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
                let game = registry.find(name)?;
                let family = words.get(1).map_or("", String::as_str);
                let families: Vec<String> = game.families().into_iter().map(|family| family.name).collect();
                if !families.iter().any(|known| known == family) {
                    return Err(Error::tool(format!("{} has no family `{family}`", game.name()))
                        .suggest(family, families));
                }
                GeneratorKind::Builtin(game)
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
        Self {
            words: ["spec".to_owned()].into_iter().chain(presets).collect(),
            generator: GeneratorKind::Spec,
        }
    }

    /// A built-in's family, with no arguments.
    pub(crate) fn builtin(game: &'static dyn Builtin, family: &str) -> Self {
        Self {
            words: vec![format!("builtin:{}", game.name()), family.to_owned()],
            generator: GeneratorKind::Builtin(game),
        }
    }

    /// The generator as `cairn gen` names it: `spec`, a family or a program.
    pub(crate) fn family(&self) -> &str {
        &self.words[usize::from(matches!(self.generator, GeneratorKind::Builtin(_)))]
    }

    pub(crate) fn arguments(&self) -> &[String] {
        &self.words[1 + usize::from(matches!(self.generator, GeneratorKind::Builtin(_)))..]
    }

    /// The same generator with further arguments.
    pub(crate) fn with(&self, more: impl IntoIterator<Item = String>) -> Self {
        Self { words: self.words.iter().cloned().chain(more).collect(), generator: self.generator.clone() }
    }

    /// As `problem.toml` would give it.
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

    /// Depends on nothing else, so that adding one test changes no other's bytes.
    pub(crate) fn seed(&self, package_seed: &str, index: u64) -> Digest {
        let index = index.to_string();
        Digest::of_parts([package_seed, &index].into_iter().chain(self.words.iter().map(String::as_str)))
    }

    /// A program's arguments. `{seed}` stays below 2^31, so that any language's `int` holds it.
    pub(crate) fn seeded_arguments(&self, seed: Digest) -> Vec<String> {
        let [a, b, c, d, ..] = seed.bytes();
        let number = (u32::from_be_bytes([a, b, c, d]) >> 1).to_string();
        self.arguments().iter().map(|word| word.replace("{seed}", &number)).collect()
    }
}
