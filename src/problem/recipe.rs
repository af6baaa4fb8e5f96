//! A recipe is a generator with its arguments. With the same seed and index, it always gives the same test.

use super::{Builtin, Registry, TestOptions, program};
use crate::error::{Error, Fault, Result};
use crate::files::{Digest, Folder};
use crate::run::Source;
use crate::text::shell_word;

const PIPE: &str = "|";

#[derive(Clone)]
pub(crate) struct Recipe {
    /// The words as written, the generator's name first.
    words: Vec<String>,
    pub(crate) generator: GeneratorKind,
    /// The programs that the input is piped through, each with the position of its `|` in `words`.
    filters: Vec<(usize, Source)>,
    /// How many tests it gives.
    pub(crate) count: u64,
    /// With a seed of its own, its tests do not depend on the problem's seed.
    pub(crate) seed: Option<String>,
}

/// One input that a recipe is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Draw<'a> {
    pub(crate) recipe: &'a Recipe,
    pub(crate) seed: Digest,
    /// The value of `{index}`.
    number: u64,
    /// A generator that knows the spec keeps to the limits of this group.
    pub(crate) group: Option<usize>,
    pub(crate) validator_flags: &'a [String],
    is_problems_own: bool,
}

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "a problem has only a few")]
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
        // A `|` that no program follows may be an ordinary argument of a program.
        let takes_any_word = matches!(generator, GeneratorKind::Program(_));
        let mut filters = Vec::new();
        for at in (1..words.len()).filter(|&at| words[at] == PIPE) {
            let missing =
                || Error::tool("expected a program after `|`").help("write it as in: spec | repair.py");
            match words.get(at + 1).ok_or_else(missing).and_then(|name| program::read(folder, name)) {
                Err(_) if takes_any_word => {}
                source => filters.push((at, source?)),
            }
        }
        let recipe = Self { filters, ..Self::of(words, generator) };
        match recipe.arguments().iter().find(|word| !word.contains('=')) {
            Some(word) if !takes_any_word => Err(Error::tool(format!("expected KEY=VALUE, found `{word}`"))
                .help("write it without spaces, as in n=8, and put spaces around a `|`")),
            _ => Ok(recipe),
        }
    }

    pub(super) fn of(words: Vec<String>, generator: GeneratorKind) -> Self {
        Self { words, generator, filters: Vec::new(), count: 1, seed: None }
    }

    /// The `spec` recipe with these presets.
    pub(crate) fn spec(presets: impl IntoIterator<Item = String>) -> Self {
        Self::of(vec!["spec".to_owned()], GeneratorKind::Spec).with(presets)
    }

    /// A family of a built-in problem, with no arguments.
    pub(crate) fn builtin(builtin: &'static dyn Builtin, family: &str) -> Self {
        Self::of(
            vec![format!("builtin:{}", builtin.name()), family.to_owned()],
            GeneratorKind::Builtin(builtin),
        )
    }

    /// The generator as `cairn gen` names it: `spec`, a family or a program.
    pub(crate) fn family(&self) -> &str {
        &self.words[usize::from(matches!(self.generator, GeneratorKind::Builtin(_)))]
    }

    fn arguments(&self) -> &[String] {
        self.words_from(1 + usize::from(matches!(self.generator, GeneratorKind::Builtin(_))))
    }

    /// The words from this position to the next pipe.
    fn words_from(&self, start: usize) -> &[String] {
        let end = self.filters.iter().map(|filter| filter.0).find(|&pipe| pipe >= start);
        &self.words[start..end.unwrap_or(self.words.len())]
    }

    /// The generator, if it is a program, and the programs that its input is piped through.
    pub(crate) fn programs(&self) -> impl Iterator<Item = &Source> {
        let own = if let GeneratorKind::Program(source) = &self.generator { Some(source) } else { None };
        own.into_iter().chain(self.filters.iter().map(|filter| &filter.1))
    }

    /// Whether the generator is a program that receives the seed as an argument.
    pub(crate) fn gives_seed_to_program(&self) -> bool {
        matches!(self.generator, GeneratorKind::Program(_))
            && self.words.iter().any(|word| word.contains("{seed}"))
    }

    /// The same generator with more arguments. The recipe must have no pipe.
    pub(crate) fn with(&self, more: impl IntoIterator<Item = String>) -> Self {
        Self::of(self.words.iter().cloned().chain(more).collect(), self.generator.clone())
    }

    /// The same recipe with `{seed}` as the last argument of its generator.
    pub(crate) fn with_seed_argument(&self) -> Self {
        let mut recipe = self.clone();
        recipe.words.insert(1 + self.arguments().len(), "{seed}".to_owned());
        recipe.filters.iter_mut().for_each(|filter| filter.0 += 1);
        recipe
    }

    /// The same recipe for one test that has this seed.
    pub(crate) fn seeded(&self, seed: String) -> Self {
        Self { seed: Some(seed), count: 1, ..self.clone() }
    }

    /// The recipe as it is written in `problem.toml`.
    pub(crate) fn text(&self) -> String {
        let written = |(at, word): (usize, &String)| {
            let has_placeholder = word.contains("{seed}") || word.contains("{index}");
            if has_placeholder && !word.contains([' ', '\'', '"']) || self.filters.iter().any(|it| it.0 == at)
            {
                word.clone()
            } else {
                shell_word(word)
            }
        };
        self.words.iter().enumerate().map(written).collect::<Vec<_>>().join(" ")
    }

    /// The input with this index, from 0. Its seed depends on nothing else, so adding a test does not change
    /// any other test. A search uses indices beyond the count, and then `{index}` starts again.
    pub(crate) fn draw(&self, package_seed: &str, index: u64, group: Option<usize>) -> Draw<'_> {
        let written = index.to_string();
        let words = self.words.iter().map(String::as_str);
        // An own seed does not depend on the words, so that one preset can change while the rest stays.
        let seed = match &self.seed {
            Some(own) => Digest::of_parts([own, &written]),
            None => Digest::of_parts([package_seed, &written].into_iter().chain(words)),
        };
        Draw {
            recipe: self,
            seed,
            number: index % self.count + 1,
            group,
            validator_flags: &[],
            is_problems_own: false,
        }
    }
}

impl<'a> Draw<'a> {
    /// The same input, for a test with these options.
    pub(crate) fn with_options(self, options: &'a TestOptions) -> Self {
        Self { validator_flags: &options.validator_flags, ..self }
    }

    /// The same input, which the problem asks for and not the user of `gen`.
    pub(crate) fn of_problem(self) -> Self {
        Self { is_problems_own: true, ..self }
    }

    /// An error of one of Cairn's own generators is the fault of whoever asked for the input.
    pub(crate) fn blame(self, error: Error) -> Error {
        if self.is_problems_own { error.with_fault(Fault::Problem) } else { error }
    }

    /// The draw for another attempt, counted from 0, after the validators have rejected the earlier ones.
    pub(crate) fn attempt(self, number: u32) -> Self {
        let seed = Digest::of_parts([self.seed.to_string(), number.to_string()]);
        if number == 0 { self } else { Self { seed, ..self } }
    }

    /// The generator's arguments.
    pub(crate) fn arguments(&self) -> Vec<String> {
        self.filled(self.recipe.arguments())
    }

    /// The programs that the input is piped through, with their arguments.
    pub(crate) fn filters(&self) -> impl Iterator<Item = (&'a Source, Vec<String>)> {
        self.recipe
            .filters
            .iter()
            .map(|(pipe, source)| (source, self.filled(self.recipe.words_from(pipe + 2))))
    }

    /// `{seed}` is less than 2^31, so that it fits in an `int` in any language.
    fn filled(&self, words: &[String]) -> Vec<String> {
        let [a, b, c, d, ..] = self.seed.bytes();
        let (seed, index) = ((u32::from_be_bytes([a, b, c, d]) >> 1).to_string(), self.number.to_string());
        words.iter().map(|word| word.replace("{seed}", &seed).replace("{index}", &index)).collect()
    }
}
