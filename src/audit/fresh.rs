//! A numbered series of inputs from all of a problem's generators, small before large.
//!
//! It opens with small inputs of rising size. Then comes each recipe under a fresh seed, then the
//! problem's own tests, so that it finds whatever `judge` finds, and then an endless mixture.
//! An input depends on the seed and its number alone.

use std::ops::RangeInclusive;

use super::witness::on_input;
use crate::build::input_command;
use crate::error::{Error, Fault, Result};
use crate::jury::{Jury, Test};
use crate::problem::{Builtin, DEFAULT_SEED, GeneratorKind, Recipe, TestDefinition, TestInput};
use crate::random::Random;
use crate::spec::Spec;

/// The top of the size dial.
pub(crate) const FULL_SIZE: u8 = 100;
const OPENING: usize = 24;
/// In the mixture, one input in this many is from a recipe as it stands, and so may be large.
const RECIPE_PERIOD: usize = 12;
/// Enough to show stale state, and quicker to make and check than a program is to start.
const SMALL_CASES: RangeInclusive<i64> = 10..=50;

pub(super) struct Series<'a> {
    jury: &'a Jury<'a>,
    seed: &'a str,
    largest: u8,
    /// The built-in whose families the problem can use, with their names and common keys.
    game: Option<(&'static dyn Builtin, Vec<String>, Vec<String>)>,
    /// Those that give another input under another seed.
    recipes: Vec<(&'a Recipe, &'a TestDefinition)>,
    own: &'a [TestDefinition],
}

/// A valid input with its answer. The test's name says where it came from.
#[derive(Clone)]
pub(super) struct Drawn {
    pub(super) test: Test,
    pub(super) cases: usize,
}

enum Turn<'a> {
    /// A request of our own making, which the generator or the validator is free to refuse.
    Dialled(Recipe),
    Recipe(&'a Recipe, &'a TestDefinition),
    Own(&'a TestDefinition),
}

impl<'a> Series<'a> {
    /// Below [`FULL_SIZE`], only generators that have a size dial are used.
    pub(super) fn new(jury: &'a Jury<'a>, seed: &'a str, largest: u8) -> Result<Self> {
        let problem = jury.problem;
        if !jury.can_solve() {
            return Err(Error::tool(format!(
                "{} has no reference solution to answer new inputs",
                problem.name
            )));
        }
        let whole = largest == FULL_SIZE;
        if !whole && problem.spec.is_none() {
            return Err(Error::tool(format!("--size needs an input.spec, and {} has none", problem.name)));
        }
        let varying = |plan: &'a TestDefinition| match &plan.input {
            TestInput::Generated { recipe, index: 0 } if whole => {
                let varies = !matches!(recipe.generator, GeneratorKind::Program(_))
                    || recipe.text().contains("{seed}");
                varies.then_some((&**recipe, plan))
            }
            _ => None,
        };
        let game = problem.builtin_generator().map(|game| {
            let families = game.families().into_iter().map(|family| family.name).collect();
            (game, families, game.common_keys().into_iter().map(|(key, _)| key).collect())
        });
        let recipes = problem.tests.iter().filter_map(varying).collect();
        Ok(Self { jury, seed, largest, game, recipes, own: if whole { &problem.tests } else { &[] } })
    }

    /// Leaves out the problem's own tests, for a program that is known to pass them.
    pub(super) fn only_fresh(self) -> Self {
        Self { own: &[], ..self }
    }

    fn opening(&self) -> usize {
        if self.jury.problem.spec.is_some() { OPENING } else { 0 }
    }

    /// How many inputs it takes for every recipe and test to have had a turn.
    pub(super) fn first_round(&self) -> usize {
        self.opening() + self.recipes.len() + self.own.len()
    }

    /// With neither a spec nor a recipe that takes a seed, only the problem's own tests are left.
    pub(super) fn len(&self) -> usize {
        if self.opening() + self.recipes.len() == 0 { self.own.len() } else { usize::MAX }
    }

    fn turn(&self, number: usize) -> Turn<'a> {
        let recipe = |turn: usize| {
            let (recipe, plan) = self.recipes[turn % self.recipes.len()];
            Turn::Recipe(recipe, plan)
        };
        let (spec, mut random) =
            (self.jury.problem.spec_of(None), Random::new(&format!("{number} {}", self.seed)));
        let (after_opening, mixed) =
            (number.wrapping_sub(self.opening()), number.wrapping_sub(self.first_round()));
        match spec {
            Some(spec) if number < OPENING => {
                Turn::Dialled(self.dialled(spec, 2 * number as i64, &mut random))
            }
            _ if after_opening < self.recipes.len() => recipe(after_opening),
            _ if number < self.first_round() => Turn::Own(&self.own[after_opening - self.recipes.len()]),
            None => recipe(mixed),
            Some(_) if mixed % RECIPE_PERIOD == 0 && !self.recipes.is_empty() => {
                recipe(mixed / RECIPE_PERIOD)
            }
            Some(spec) => {
                let size = random.int(0..=100).min(random.int(0..=100));
                Turn::Dialled(self.dialled(spec, size, &mut random))
            }
        }
    }

    fn dialled(&self, spec: &Spec, size: i64, random: &mut Random) -> Recipe {
        let size = size * i64::from(self.largest) / i64::from(FULL_SIZE);
        let cases = spec
            .case_bounds()
            .map(|bounds| format!("cases={}", random.int(SMALL_CASES).clamp(*bounds.start(), *bounds.end())));
        let Some((game, families, keys)) = self.game.as_ref().filter(|_| random.chance(3, 4)) else {
            // A sum over the cases may leave no room for as many as we would like.
            let cases = cases.filter(|_| random.chance(3, 4));
            return Recipe::spec(cases.into_iter().chain([format!("size={size}")]));
        };
        let family = Recipe::builtin(*game, random.pick(families).as_str());
        let narrowed = keys.iter().filter_map(|key| {
            let (low, high) = spec.bounds(key)?.into_inner();
            // The dial turns through the bits of the range, so that small values get most of it.
            let bits = (high.abs_diff(low).max(1).ilog2() + 1).min(60) * size as u32 / 100;
            let reach = low.saturating_add(random.int(1 << bits..=4 << bits));
            let is_free = size > 25 && random.chance(1, 3);
            (reach < high && !is_free).then(|| format!("{key}={low}..{reach}"))
        });
        family.with(cases.into_iter().chain(narrowed))
    }

    /// `None` where a request of our own making could not be met.
    pub(super) fn draw(&self, number: usize) -> Result<Option<Drawn>> {
        let (jury, turn) = (self.jury, self.turn(number));
        let generate = |recipe: &Recipe, group| {
            // Apart from every index that a test of the problem can have.
            let seed = recipe.seed(self.seed, (1 << 32) + number as u64);
            (recipe.text(), jury.generate(recipe, seed, group), group)
        };
        let (name, input, group) = match &turn {
            Turn::Dialled(recipe) => generate(recipe, None),
            Turn::Recipe(recipe, plan) => generate(recipe, plan.group),
            Turn::Own(plan) => (format!("the test {}", plan.name), jury.input_of(plan), plan.group),
        };
        let during = |stage: &str, error: Error| {
            let error = if error.fault() == Fault::Invalid { error.blame(Fault::Problem) } else { error };
            let error = error.note(format!("while {stage} input {} ({name})", number + 1));
            match &turn {
                Turn::Own(plan) => error
                    .note(format!("to see it: {}", input_command(jury.problem, &plan.name, DEFAULT_SEED))),
                _ => error,
            }
        };
        let is_ours = matches!(turn, Turn::Dialled(_));
        let input = match (input, &turn) {
            (Ok(input), _) => input,
            (Err(_), Turn::Dialled(_)) => return Ok(None),
            (Err(error), Turn::Recipe(recipe, _))
                if !matches!(recipe.generator, GeneratorKind::Program(_)) =>
            {
                return Err(during("generating", error.blame(Fault::Problem)));
            }
            (Err(error), _) => return Err(during("generating", error)),
        };
        // The last test is usually under the widest options.
        let options = match turn {
            Turn::Recipe(_, plan) | Turn::Own(plan) => plan.options.clone(),
            Turn::Dialled(_) => {
                jury.problem.tests.last().map(|plan| plan.options.clone()).unwrap_or_default()
            }
        };
        let cases = match jury.validate_with(&input, group, &options) {
            Err(error) if is_ours && error.fault() == Fault::Invalid => return Ok(None),
            cases => cases.map_err(|error| on_input(during("validating", error), &input))?,
        };
        let answer = jury.solve(&input).map_err(|error| on_input(during("solving", error), &input))?;
        Ok(Some(Drawn { test: Test { name, input, answer, group, options }, cases: cases.unwrap_or(1) }))
    }
}
