//! A numbered series of inputs from all of a problem's generators, with the small inputs first.
//!
//! It starts with small inputs of increasing size. Then comes each recipe with a new seed, then the
//! problem's own tests (so that a search finds everything that `judge` finds), and then an endless
//! mixture. An input depends only on the seed and on its number.

use std::ops::RangeInclusive;

use super::{Candidate, InputSource};
use crate::build::input_command;
use crate::error::{Error, Result};
use crate::jury::Jury;
use crate::problem::{Builtin, GeneratorKind, Recipe, TestDefinition, TestInput};
use crate::random::Random;
use crate::spec::Spec;

/// The largest value of `size=` and of `--size`.
pub(crate) const FULL_SIZE: u8 = 100;
/// The number of small inputs at the start.
const OPENING: usize = 24;
/// In the mixture, one input in this many comes from one of the problem's recipes, so it may be large.
const RECIPE_PERIOD: usize = 12;
/// Enough cases to show state that is not reset, but faster to generate and check than starting a program.
const SMALL_CASES: RangeInclusive<i64> = 10..=50;

pub(crate) struct Series<'a> {
    jury: &'a Jury<'a>,
    seed: &'a str,
    max_size: u8,
    /// The built-in problem whose generator this problem uses, with its family names and common keys.
    builtin: Option<(&'static dyn Builtin, Vec<String>, Vec<String>)>,
    /// The recipes that give a different input for a different seed.
    recipes: Vec<(&'a Recipe, &'a TestDefinition)>,
    own_tests: &'a [TestDefinition],
    /// The spec from which it invents recipes.
    spec: Option<&'a Spec>,
}

impl<'a> Series<'a> {
    /// Below [`FULL_SIZE`], the series uses only the generators whose size Cairn can choose.
    pub(crate) fn new(jury: &'a Jury<'a>, seed: &'a str, max_size: u8) -> Result<Self> {
        let (problem, name) = (jury.problem, &jury.problem.name);
        if !jury.can_solve() {
            return Err(Error::tool(format!("{name} has no reference solution to answer new inputs")));
        }
        if max_size < FULL_SIZE && problem.spec.is_none() {
            return Err(Error::tool(format!("--size needs an input.spec, but {name} has none")));
        }
        let own_tests = if max_size == FULL_SIZE { &problem.tests[..] } else { &[] };
        let varying = |test: &'a TestDefinition| match &test.input {
            TestInput::Generated { recipe, index: 0 } => {
                (!is_program(recipe) || recipe.gives_seed_to_program()).then_some((&**recipe, test))
            }
            _ => None,
        };
        let builtin = problem.builtin_generator().map(|builtin| {
            let families = builtin.families().into_iter().map(|family| family.name).collect();
            (builtin, families, builtin.common_keys().into_iter().map(|(key, _)| key).collect())
        });
        let recipes = own_tests.iter().filter_map(varying).collect();
        Ok(Self { jury, seed, max_size, builtin, recipes, own_tests, spec: problem.spec_of(None) })
    }

    /// For a program that is known to pass the problem's own tests.
    pub(crate) fn without_own_tests(self) -> Self {
        Self { own_tests: &[], ..self }
    }

    /// Only the problem's recipes, even those that take no seed.
    pub(crate) fn of_recipes_alone(self) -> Self {
        let recipe = |test: &'a TestDefinition| match &test.input {
            TestInput::Generated { recipe, .. } => Some((&**recipe, test)),
            _ => None,
        };
        let recipes = self.jury.problem.tests.iter().filter_map(recipe).collect();
        Self { recipes, own_tests: &[], spec: None, ..self }
    }

    /// A few inputs from the spec that have this size.
    pub(crate) fn of_size(&self, size: u8) -> impl Iterator<Item = Candidate> {
        let mut random = Random::new(&format!("size {size} {}", self.seed));
        let sized = move |(number, spec)| {
            self.generated(number, &self.sized_recipe(spec, size.into(), &mut random), None)
        };
        self.spec.into_iter().cycle().take(4).enumerate().map(sized)
    }

    fn opening(&self) -> usize {
        if self.spec.is_some() { OPENING } else { 0 }
    }

    /// The number of inputs after which every recipe and every test has been used once.
    pub(crate) fn first_round(&self) -> usize {
        self.opening() + self.recipes.len() + self.own_tests.len()
    }

    /// Invents a recipe for an input of about this size.
    fn sized_recipe(&self, spec: &Spec, size: i64, random: &mut Random) -> Recipe {
        let size = size * i64::from(self.max_size) / i64::from(FULL_SIZE);
        let cases = spec
            .case_bounds()
            .map(|bounds| format!("cases={}", random.int(SMALL_CASES).clamp(*bounds.start(), *bounds.end())));
        let Some((builtin, families, keys)) = self.builtin.as_ref().filter(|_| random.chance(3, 4)) else {
            // A limit on a sum over the cases may not allow this many cases, so sometimes the spec decides.
            let cases = cases.filter(|_| random.chance(3, 4));
            return Recipe::spec(cases.into_iter().chain([format!("size={size}")]));
        };
        let family = Recipe::builtin(*builtin, random.pick(families).as_str());
        let narrowed = keys.iter().filter_map(|key| {
            let (low, high) = spec.bounds(key)?.into_inner();
            // The size chooses the number of bits in the range, so most sizes give small values.
            let bits = (high.abs_diff(low).max(1).ilog2() + 1).min(60) * size as u32 / 100;
            let top = low.saturating_add(random.int(1 << bits..=4 << bits));
            let is_free = size > 25 && random.chance(1, 3);
            (top < high && !is_free).then(|| format!("{key}={low}..{top}"))
        });
        family.with(cases.into_iter().chain(narrowed))
    }

    /// `test` is the test that the recipe belongs to, or `None` for an invented recipe.
    fn generated(&self, number: usize, recipe: &Recipe, test: Option<&TestDefinition>) -> Candidate {
        let group = test.and_then(|test| test.group);
        // This index is larger than that of any test of the problem.
        let draw = recipe.draw(self.seed, (1 << 32) + number as u64, group).of_problem();
        // The search skips an invented input that is invalid, so it needs no retry.
        let input = test.map_or_else(
            || self.jury.generate_once(draw),
            |test| self.jury.generate(draw.with_options(&test.options)),
        );
        let options = test.map_or_else(|| self.jury.problem.widest_options(), |test| test.options.clone());
        let (name, is_invented) = (recipe.text(), test.is_none());
        Candidate { name, input, answer: None, group, options, is_invented, command: None }
    }

    fn own_test(&self, test: &TestDefinition) -> Candidate {
        Candidate {
            name: format!("the test {}", test.name),
            input: self.jury.input_of(test, self.seed),
            answer: None,
            group: test.group,
            options: test.options.clone(),
            is_invented: false,
            command: Some(input_command(self.jury.problem, &test.name, self.seed)),
        }
    }
}

impl InputSource for Series<'_> {
    /// Without a spec or a recipe that takes a seed, there are only the problem's own tests.
    fn len(&self) -> usize {
        if self.opening() + self.recipes.len() == 0 { self.own_tests.len() } else { usize::MAX }
    }

    fn candidate(&self, number: usize) -> Candidate {
        let mut random = Random::new(&format!("{number} {}", self.seed));
        let sized =
            |spec, size, random: &mut _| self.generated(number, &self.sized_recipe(spec, size, random), None);
        let recipe = |turn: usize| {
            let (recipe, test) = self.recipes[turn % self.recipes.len()];
            self.generated(number, recipe, Some(test))
        };
        let after_opening = number.wrapping_sub(self.opening());
        let mixed = number.wrapping_sub(self.first_round());
        match self.spec {
            Some(spec) if number < OPENING => sized(spec, 2 * number as i64, &mut random),
            _ if after_opening < self.recipes.len() => recipe(after_opening),
            _ if number < self.first_round() => {
                self.own_test(&self.own_tests[after_opening - self.recipes.len()])
            }
            None => recipe(mixed),
            _ if mixed.is_multiple_of(RECIPE_PERIOD) && !self.recipes.is_empty() => {
                recipe(mixed / RECIPE_PERIOD)
            }
            Some(spec) => sized(spec, random.int(0..=100).min(random.int(0..=100)), &mut random),
        }
    }
}

fn is_program(recipe: &Recipe) -> bool {
    matches!(recipe.generator, GeneratorKind::Program(_))
}
