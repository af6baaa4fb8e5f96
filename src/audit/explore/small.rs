//! The search among small inputs.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::entry::Run;
use super::feature::{self, Feature, FeatureFamily};
use super::threshold::Bisection;
use super::{Explorer, MAX_SMALL, Origin, PoolEntry, any_seed};
use crate::audit::answer::Answer;
use crate::audit::probe::{Ending, Observation, Probe, ProbeBudget};
use crate::error::Result;
use crate::files::Blob;
use crate::random::Random;
use crate::spec::PresetList;
use crate::spec::sketch::{EDITS, Hints, Sketch};
use crate::text::parse_integer;

const MAX_VALUES: usize = 1200;
/// From the spec alone come this many tiny inputs, this many from recipes, and this many edited ones.
const FROM_SPEC: [usize; 3] = [300, 1200, 2500];
/// A batch should take about this long, so that its results soon guide the next one.
const BATCH_TIME: Duration = Duration::from_millis(200);
const MAX_BISECTIONS: usize = 24;
/// The search ends early after this many attempts in a row that give nothing new.
const MAX_FAILED_TRIES: usize = 20_000;

/// A valid input that is new.
pub(super) struct Candidate {
    pub(super) input: Vec<u8>,
    pub(super) sketch: Sketch,
    pub(super) made_by: &'static str,
    pub(super) presets: Option<PresetList>,
    /// The way in which it was made: an index of [`EDITS`], or one more for a recipe.
    way: usize,
    parent: Option<Parent>,
}

/// The entry from which one edit made a candidate, with its number in the pool.
type Parent = (usize, Arc<PoolEntry>, Sketch);

/// For each way to make an input: the time that its inputs have taken, and their number.
struct Costs(Vec<(f32, f32)>);

impl Costs {
    fn new() -> Self {
        Self(vec![(0.0, 0.0); EDITS.len() + 1])
    }

    /// An attempt usually takes far less time than a run, but a generator may be stuck.
    fn add_attempt(&mut self, way: usize, time: Duration) {
        if time > BATCH_TIME / 10 {
            self.0[way].0 += time.as_secs_f32();
        }
    }

    fn add_run(&mut self, way: usize, time: Duration) {
        let (total, count) = &mut self.0[way];
        (*total, *count) = (*total + time.as_secs_f32(), *count + 1.0);
    }

    /// Each way gets its share of the time, so one that often gives slow inputs is tried less often.
    fn choose(&self, random: &mut Random) -> usize {
        let shares = EDITS.iter().map(|edit| edit.share).chain([20]);
        let weight =
            |(share, &(time, count)): (u32, &(f32, f32))| share as f32 / (0.0003 + time / (count + 3.0));
        let weights = Vec::from_iter(shares.zip(&self.0).map(weight));
        let mut rest = weights.iter().sum::<f32>() * random.index(1 << 20) as f32 / (1 << 20) as f32;
        let is_reached = |weight: &f32| {
            rest -= weight;
            rest < 0.0
        };
        weights.iter().position(is_reached).unwrap_or(0)
    }
}

/// Whether two inputs have the same layout, and their numbers differ by little or only one of them differs.
fn is_close(a: &[u8], b: &[u8]) -> bool {
    let [a, b] = [a, b].map(|input| Vec::from_iter(input.split(u8::is_ascii_whitespace)));
    let different = Vec::from_iter(a.iter().zip(&b).filter(|(a, b)| a != b));
    let is_near = |(a, b): &(&&[u8], &&[u8])| {
        parse_integer(a).zip(parse_integer(b)).is_some_and(|(a, b)| a.abs_diff(b) < 10)
    };
    a.len() == b.len()
        && (different.iter().all(is_near) || different.len() == 1 && parse_integer(different[0].0).is_some())
}

impl Candidate {
    pub(super) fn into_entry(self, is_large: bool, run: Option<Run>) -> PoolEntry {
        let Self { input, made_by, presets, .. } = self;
        PoolEntry {
            size: input.len(),
            origin: Origin::Text(input),
            presets,
            rank: None,
            made_by: made_by.to_owned(),
            is_large,
            run,
        }
    }
}

impl Explorer<'_> {
    pub(super) fn candidate(&self, input: Vec<u8>, made_by: &'static str) -> Result<Option<Candidate>> {
        let sketch =
            if input.len() <= MAX_SMALL && self.is_new(&input) { self.validated(&input)? } else { None };
        Ok(sketch.map(|sketch| Candidate {
            input,
            sketch,
            made_by,
            presets: None,
            way: EDITS.len(),
            parent: None,
        }))
    }

    /// Adds the inputs that need no solution: the first cases of the given ones, tiny ones, recipes, and edits of those. It takes
    /// the same steps for the same seed. If there is a probe, they wait for [`Explorer::search_small`].
    pub(crate) fn start_from_spec(&self, given: &[Blob]) -> Result<()> {
        // A validator program takes far longer than the rest, and a guided search soon finds better inputs.
        let divisor = match (self.jury.problem.validators.is_empty(), self.probe) {
            (false, _) => 8,
            (_, Some(_)) => 3,
            _ => 1,
        };
        let ([tiny, recipes, edited], random) = (FROM_SPEC.map(|count| count / divisor), &mut self.random());
        let mut made = Vec::new();
        for input in given.iter().filter(|input| input.size() < 1 << 20).take(200) {
            let Ok(document) = self.spec.document(&input.bytes()?) else { continue };
            for case in 0..document.cases().min(10) {
                made.extend(self.candidate(document.with_cases(&[case]), "a case of another test")?);
            }
        }
        let given = made.len();
        for input in self.outline.tiny_inputs(tiny).0.into_iter().chain(self.outline.binary_inputs(tiny)) {
            made.extend(self.candidate(input, "a tiny input")?);
        }
        let is_stuck = self.is_stuck();
        for presets in self.vocabulary.large().into_iter().take_while(|_| !is_stuck()) {
            made.extend(self.sampled(presets, "values at their bounds", random)?);
        }
        let (is_stuck, mut failures) = (self.is_stuck(), 0);
        for _ in (0..recipes).take_while(|_| !is_stuck()) {
            let presets = self.vocabulary.small(random);
            let candidate = self.sampled(presets, "a small recipe", random)?;
            failures = if candidate.is_some() { 0 } else { failures + 1 };
            made.extend(candidate);
            if failures > 200 {
                break;
            }
        }
        let costs_of_edits = Costs(vec![(0.0, 0.0); EDITS.len()]);
        for _ in 0..edited.min(made.len() * 50) {
            let [parent, other] = [(); 2].map(|()| &random.pick(&made).sketch);
            let (way, hints) = (costs_of_edits.choose(random), Hints::default());
            let candidate = self.edited(parent.clone(), other, way, hints, random)?;
            made.extend(candidate.map(|(candidate, _)| candidate));
        }
        if self.probe.is_some() {
            // A sample often has a rare kind of answer, so those stay first.
            random.shuffle(&mut made[given..]);
            made.reverse();
            self.notes().waiting = made;
            return Ok(());
        }
        self.add_unobserved(made);
        Ok(())
    }

    /// Adds the inputs from the spec that the search had no time for.
    pub(crate) fn add_waiting(&self) {
        let waiting = std::mem::take(&mut self.notes().waiting);
        self.add_unobserved(waiting);
    }

    fn add_unobserved(&self, candidates: Vec<Candidate>) {
        let random = &mut self.random();
        for candidate in candidates {
            let features = feature::of_input(&candidate.sketch.properties());
            self.pool().add(candidate.into_entry(false, None), &features, random);
        }
    }

    fn sampled(
        &self,
        presets: PresetList,
        made_by: &'static str,
        random: &mut Random,
    ) -> Result<Option<Candidate>> {
        let Some((_, input)) = self.sample(&presets, &any_seed(random), MAX_SMALL) else { return Ok(None) };
        Ok(self.candidate(input, made_by)?.map(|candidate| Candidate { presets: Some(presets), ..candidate }))
    }

    /// Applies an edit, and sometimes more after it. Also returns whether it was only one.
    fn edited(
        &self,
        mut sketch: Sketch,
        other: &Sketch,
        way: usize,
        hints: Hints,
        random: &mut Random,
    ) -> Result<Option<(Candidate, bool)>> {
        if !EDITS[way].apply(&mut sketch, other, hints, random) {
            return Ok(None);
        }
        let more = *random.pick(&[0, 0, 0, 0, 2, 3, 6]);
        let is_single =
            (0..more).filter(|_| random.pick(EDITS).apply(&mut sketch, other, hints, random)).count() == 0;
        let Some(input) = sketch.write(MAX_VALUES) else { return Ok(None) };
        Ok(self
            .candidate(input, EDITS[way].name)?
            .map(|candidate| (Candidate { way, ..candidate }, is_single)))
    }

    fn invent(&self, probe: &Probe, way: usize, random: &mut Random) -> Result<Option<Candidate>> {
        let pool = self.pool();
        let parents =
            [(); 2].map(|()| pool.parent(random).map(|number| (number, Arc::clone(&pool.entries[number]))));
        drop(pool);
        let ([Some((number, parent)), Some((_, other))], true) = (parents, way < EDITS.len()) else {
            return self.sampled(self.vocabulary.small(random), "a small recipe", random);
        };
        let read = |entry: &PoolEntry| self.outline.read(entry.text().unwrap_or_default());
        let (sketch, other) = (read(&parent)?, read(&other)?);
        let (compared, answer) =
            parent.run.as_ref().map_or((&[][..], &[][..]), |run| (&run.compared, &run.answer.numbers));
        let hints = Hints { compared, answer, numbers: &probe.numbers, words: &probe.words };
        let edited = self.edited(sketch.clone(), &other, way, hints, random)?;
        Ok(edited
            .map(|(it, is_single)| Candidate { parent: is_single.then_some((number, parent, sketch)), ..it }))
    }

    /// Runs the reference solution on new small inputs until `is_late`.
    pub(crate) fn search_small(&self, is_late: &(dyn Fn() -> bool + Sync)) -> Result<()> {
        let Some(probe) = self.probe else { return Ok(()) };
        self.on_all_cores(|random| {
            let (mut costs, mut bisections) = (Costs::new(), Vec::<Bisection>::new());
            let (mut size, mut failed_tries) = (4, 0);
            while !is_late() && failed_tries < MAX_FAILED_TRIES {
                let began = Instant::now();
                let (stepping, rest) = (bisections.len().min(size / 3), &mut Vec::new());
                let middles = Vec::from_iter(
                    bisections.drain(..stepping).filter_map(|it| Some((it.middle(self)?, it))),
                );
                let mut batch = self.take_waiting(size / 2);
                while batch.len() < size
                    && failed_tries < MAX_FAILED_TRIES
                    && (batch.is_empty() || began.elapsed() < BATCH_TIME)
                    && !is_late()
                {
                    let (way, inventing) = (costs.choose(random), Instant::now());
                    let candidate = self.invent(probe, way, random)?;
                    costs.add_attempt(way, inventing.elapsed());
                    failed_tries = if candidate.is_some() { 0 } else { failed_tries + 1 };
                    batch.extend(candidate);
                }
                let inputs = middles.iter().map(|(input, _)| input).chain(batch.iter().map(|it| &it.input));
                let mut seen = self.observe(probe, &Vec::from_iter(inputs.map(Vec::as_slice)))?.into_iter();
                for ((_, bisection), observation) in middles.into_iter().zip(seen.by_ref()) {
                    rest.extend(bisection.narrow(self, probe, &observation, random)?);
                }
                // The probe's time may have run out before the end of the batch.
                self.notes().waiting.extend(batch.split_off(seen.len()));
                for (candidate, observation) in batch.into_iter().zip(seen) {
                    costs.add_run(candidate.way, observation.time);
                    let started = self.record(probe, candidate, &observation, &[], random);
                    rest.extend(started.filter(|_| bisections.len() + rest.len() < MAX_BISECTIONS));
                }
                bisections.append(rest);
                size = if began.elapsed() < BATCH_TIME { size * 2 } else { size * 3 / 4 }.clamp(4, 600);
            }
            Ok(())
        })
    }

    fn take_waiting(&self, count: usize) -> Vec<Candidate> {
        let waiting = &mut self.notes().waiting;
        waiting.split_off(waiting.len().saturating_sub(count))
    }

    /// Most solutions take next to no time on a small input, but some first fill a large table.
    pub(super) fn time_for_one_run(&self) -> Duration {
        let fastest = self.notes().fastest;
        fastest.map_or(self.jury.problem.limits.time, |fastest| fastest * 4 + Duration::from_millis(60))
    }

    pub(super) fn observe(&self, probe: &Probe, inputs: &[&[u8]]) -> Result<Vec<Observation>> {
        let Some(first) = inputs.first() else { return Ok(Vec::new()) };
        let inputs = if self.notes().fastest.is_none() { std::slice::from_ref(first) } else { inputs };
        let seen = probe.observe(&probe.reference, inputs, ProbeBudget::of(self.time_for_one_run()))?;
        self.runs.fetch_add(seen.len(), Ordering::Relaxed);
        let mut notes = self.notes();
        for observation in seen.iter().filter(|it| it.ending == Ending::Finished) {
            notes.fastest = Some(notes.fastest.map_or(observation.time, |time| time.min(observation.time)));
        }
        Ok(seen)
    }

    /// Puts an input in the pool. If its answer differs from its parent's, this may start a bisection.
    pub(super) fn record(
        &self,
        probe: &Probe,
        mut candidate: Candidate,
        observation: &Observation,
        more: &[Feature],
        random: &mut Random,
    ) -> Option<Bisection> {
        const MAX_SLOW: usize = 500;
        let Observation { ending, output, time, sites } = observation;
        match ending {
            Ending::Finished => {}
            Ending::Crashed => {
                self.suspect(Origin::Text(candidate.input));
                return None;
            }
            Ending::Stopped => {
                let slow = &mut self.notes().slow;
                slow.extend((slow.len() < MAX_SLOW).then_some(candidate));
                return None;
            }
        }
        let answer = Answer::of(output, probe.text());
        let mut properties = candidate.sketch.properties();
        properties.extend(probe.moduli.iter().flat_map(|&modulus| candidate.sketch.remainders(modulus)));
        let mut features = feature::of_input(&properties);
        feature::add_run(&mut features, &candidate.sketch, output, &answer, sites);
        features.extend(more);
        let parent = candidate.parent.take();
        let bisection = parent.and_then(|parent| {
            self.compare_with_parent(parent, &candidate, (output, &answer.kind), &mut features, random)
        });
        let mut compared = Vec::from_iter(sites.iter().map(|site| site.operands).filter(|(a, b)| a != b));
        random.shuffle(&mut compared);
        compared.truncate(16);
        let run = Run { output: output.clone(), answer, time: *time, memory: 0, compared };
        self.pool().add(candidate.into_entry(false, Some(run)), &features, random);
        bisection
    }

    /// Adds the features of an input that lies near a change of the answer. If the change may be far away,
    /// it returns a bisection that finds it.
    fn compare_with_parent(
        &self,
        (number, parent, sketch): Parent,
        candidate: &Candidate,
        (output, kind): (&[u8], &str),
        features: &mut Vec<Feature>,
        random: &mut Random,
    ) -> Option<Bisection> {
        let (kinds, text) = ((parent.kind().unwrap_or(kind), kind), parent.text().unwrap_or_default());
        let (kind_changes, is_step) = (kinds.0 != kinds.1, EDITS[candidate.way].is_step);
        if kind_changes && (is_step || is_close(text, &candidate.input)) {
            feature::add_near_miss(features, kinds, text, &candidate.input);
        }
        if kind_changes && is_step {
            let place = sketch.only_difference(&candidate.sketch).map(|place| sketch.name_at(place));
            let boundary = |kinds| Feature::new(FeatureFamily::Step, (kinds, candidate.way, place));
            features.push(boundary(kinds));
            self.pool().give(number, &[boundary((kinds.1, kinds.0))], random);
            return None;
        }
        let run = parent.run.as_ref().filter(|run| run.output != *output)?;
        Bisection::between((sketch, &run.output), (&candidate.sketch, output), kind_changes, random)
    }
}
