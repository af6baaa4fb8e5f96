//! Explores the inputs of a spec, with the reference solution as a guide.
//!
//! Small inputs come from recipes, and from edits of the inputs that have a rare feature. Large inputs come
//! from the shapes of the spec, and from small inputs that are grown. All of them go into one [`Pool`].

mod enlarge;
mod entry;
mod feature;
mod large;
mod mutants;
mod pool;
mod small;
mod threshold;

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub(crate) use self::entry::{MAX_SMALL, Origin, PoolEntry};
pub(crate) use self::pool::Pool;
use super::probe::Probe;
use crate::error::{Error, Fault, Result};
use crate::files::Blob;
use crate::jury::Jury;
use crate::parallel;
use crate::problem::{Problem, Recipe, SPEC_FILE, TestOptions};
use crate::random::Random;
use crate::spec::sketch::{Outline, Sketch};
use crate::spec::{PresetList, Presets, Spec, Vocabulary};

/// A generator that must retry an assert can take a second for each input. A part of the search that has no
/// deadline ends when it has lost this much time in that way.
const MAX_LOST_TIME: Duration = Duration::from_secs(3);

/// Where in a problem the inputs must be valid.
#[derive(Clone)]
pub(crate) struct Scope {
    pub(crate) group: Option<usize>,
    pub(crate) options: TestOptions,
}

impl Scope {
    /// The widest limits.
    pub(crate) fn of_problem(problem: &Problem) -> Self {
        Self { group: None, options: problem.widest_options() }
    }
}

pub(crate) struct Explorer<'a> {
    jury: Jury<'a>,
    pub(crate) scope: Scope,
    pub(crate) spec: &'a Spec,
    pub(crate) outline: Arc<Outline>,
    pub(crate) vocabulary: Vocabulary,
    /// Without it, inputs are told apart only by their own properties.
    probe: Option<&'a Probe<'a>>,
    seed: String,
    /// The large recipes that any problem needs, and how many of them have given an input.
    recipe_count: usize,
    needed: AtomicUsize,
    /// Counts the streams of random numbers, so that each gets another seed.
    streams: AtomicUsize,
    pool: Mutex<Pool>,
    notes: Mutex<Notes>,
    /// The runs of the reference solution and of its mutants.
    pub(crate) runs: AtomicUsize,
}

/// What a search remembers apart from its pool.
#[derive(Default)]
pub(crate) struct Notes {
    /// Inputs on which the reference solution seemed to fail.
    pub(crate) suspects: Vec<Origin>,
    /// Small inputs that the probe would not wait for.
    slow: Vec<small::Candidate>,
    /// Inputs from the spec alone that the reference solution has not run on yet.
    waiting: Vec<small::Candidate>,
    /// The shortest time that a run has taken.
    fastest: Option<Duration>,
    /// The time that the generators have taken to fail, or to give a small input.
    lost_time: Duration,
    /// The large recipes that were not tried yet, with the most important last.
    recipes: Vec<PresetList>,
    /// The number of mutants that some input tells apart from the solution.
    pub(crate) mutants: usize,
}

impl<'a> Explorer<'a> {
    pub(crate) fn new(
        jury: &Jury<'a>,
        scope: Scope,
        probe: Option<&'a Probe<'a>>,
        seed: &str,
    ) -> Result<Self> {
        let no_spec = || Error::tool(format!("{} has no {SPEC_FILE}", jury.problem.name));
        let spec = jury.problem.spec_of(scope.group).ok_or_else(no_spec)?;
        let (outline, vocabulary) = (Outline::of(spec), Vocabulary::of(spec));
        let recipes = Vec::from_iter(vocabulary.large().into_iter().rev());
        let (recipe_count, notes) = (recipes.len(), Mutex::new(Notes { recipes, ..Notes::default() }));
        let (seed, (streams, pool, runs, needed)) = (format!("{seed} {:?}", scope.group), Default::default());
        Ok(Self {
            jury: jury.forking(),
            scope,
            spec,
            outline,
            vocabulary,
            probe,
            seed,
            recipe_count,
            needed,
            streams,
            pool,
            notes,
            runs,
        })
    }

    pub(crate) fn pool(&self) -> MutexGuard<'_, Pool> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The number of groups that share the problem's tests.
    pub(crate) fn groups(&self) -> usize {
        self.jury.problem.groups.len().max(1)
    }

    pub(crate) fn random(&self) -> Random {
        Random::new(&format!("{} {}", self.streams.fetch_add(1, Ordering::Relaxed), self.seed))
    }

    fn input_of(&self, origin: &Origin, seed: &str) -> Result<Blob> {
        let began = Instant::now();
        let input = origin.input(&self.jury, seed, self.scope.group, &self.scope.options);
        self.note_generating(began, input.as_ref().map_or(0, |input| input.size() as usize));
        input
    }

    fn note_generating(&self, began: Instant, bytes: usize) {
        self.notes().lost_time += if bytes > MAX_SMALL { Duration::ZERO } else { began.elapsed() };
    }

    /// Returns a function that says whether the generators have lost too much time since this call.
    pub(crate) fn is_stuck(&self) -> impl Fn() -> bool {
        let before = self.notes().lost_time;
        move || self.notes().lost_time - before > MAX_LOST_TIME
    }

    /// The input, unless it cannot be generated or is not valid.
    pub(crate) fn valid_input(&self, origin: &Origin, seed: &str) -> Result<Option<Blob>> {
        let validate = |input: Blob| {
            self.jury.validate_with(&input, self.scope.group, &self.scope.options).map(|_| input)
        };
        match self.input_of(origin, seed).ok().map(validate).transpose() {
            Err(error) if error.fault() == Fault::Invalid => Ok(None),
            input => input,
        }
    }

    /// A seed for a recipe that depends only on the search's seed and on `purpose`.
    pub(crate) fn fixed_seed(&self, purpose: impl std::fmt::Debug) -> String {
        any_seed(&mut Random::new(&format!("{purpose:?} {}", self.seed)))
    }

    /// The sketch of an input, if the spec and the validator programs accept it.
    pub(crate) fn validated(&self, input: &[u8]) -> Result<Option<Sketch>> {
        let Ok(sketch) = self.outline.read(input) else { return Ok(None) };
        if self.jury.problem.validators.is_empty() {
            return Ok(Some(sketch));
        }
        let Scope { group, options } = &self.scope;
        match self.jury.validate_by_programs(&Blob::new(input.to_vec()), *group, &options.validator_flags) {
            Err(error) if error.fault() == Fault::Invalid => Ok(None),
            validated => validated.map(|()| Some(sketch)),
        }
    }

    /// The input of a recipe with this seed, unless it is impossible or has more than `max_bytes`.
    fn sample(&self, presets: &PresetList, seed: &str, max_bytes: usize) -> Option<(Recipe, Vec<u8>)> {
        let (recipe, mut input) =
            (Recipe::spec(presets.words()).seeded(seed.to_owned()), Capped(Vec::new(), max_bytes));
        let random = &mut Random::from_digest(recipe.draw("", 0, None).seed);
        let began = Instant::now();
        let result = self.spec.generate_into(&Presets::parse(presets.words()).ok()?, random, &mut input);
        self.note_generating(began, if result.is_ok() { input.0.len() } else { 0 });
        result.ok().map(|()| (recipe, input.0))
    }

    fn is_new(&self, input: &[u8]) -> bool {
        let hash = feature::hash_of(input);
        self.pool().tried.insert(hash)
    }

    fn suspect(&self, origin: Origin) {
        const MAX_SUSPECTS: usize = 20;
        let suspects = &mut self.notes().suspects;
        suspects.extend((suspects.len() < MAX_SUSPECTS).then_some(origin));
    }

    /// Does the same work on every core, each with random numbers of its own.
    fn on_all_cores(&self, work: impl Fn(&mut Random) -> Result<()> + Sync) -> Result<()> {
        let cores = Vec::from_iter(0..parallel::default_jobs().max(1));
        parallel::try_map(cores.len(), &cores, |_| work(&mut self.random())).map(drop)
    }
}

/// A short seed for a recipe.
fn any_seed(random: &mut Random) -> String {
    random.string(8, "abcdefghijklmnopqrstuvwxyz")
}

/// Collects an input, and fails when it has too many bytes.
struct Capped(Vec<u8>, usize);

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > self.1 {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            self.0.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
