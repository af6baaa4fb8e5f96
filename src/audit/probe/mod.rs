//! Looks at what the reference solution does on an input: from outside, and in C, C++ and Python also from inside.
//!
//! These runs only guide a search. They use changed builds and short limits, so no verdict rests on them.

mod native;
mod python;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use self::python::Harnessed;
use super::mutate::{self, Combined, Mutation};
use crate::error::Result;
use crate::files::Blob;
use crate::jury::Jury;
use crate::problem::{Recipe, Reference};
use crate::run::{End, Job, Limits, Program, Source, source_text};
use crate::syntax::{Syntax, TokenKind, tokens};

/// A place in the solution that has up to five arms, such as a comparison that is less, one less, equal,
/// one more or more.
pub(crate) struct Site {
    pub(crate) id: u32,
    pub(crate) counts: [u64; 5],
    /// The smallest distance between two different operands, or 0. These are the two.
    pub(crate) distance: u64,
    pub(crate) operands: (i64, i64),
}

impl Site {
    fn all_of(numbers: &[i64]) -> Vec<Self> {
        let site = |&[id, a, b, c, d, e, distance, left, right]: &[i64; 9]| {
            let counts = [a, b, c, d, e].map(|count| count as u64);
            Self { id: id as u32, counts, distance: distance as u64, operands: (left, right) }
        };
        numbers.as_chunks().0.iter().map(site).collect()
    }
}

/// A block of the solution, which is entered when this arm of a site is taken.
#[derive(Clone, Deserialize)]
pub(crate) struct Branch {
    pub(crate) what: Block,
    pub(crate) line: usize,
    pub(crate) site: u32,
    pub(crate) arm: usize,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Block {
    If,
    Else,
    Loop,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Finished,
    Crashed,
    /// It took longer than the probe would wait.
    Stopped,
}

pub(crate) struct Observation {
    pub(crate) ending: Ending,
    pub(crate) output: Vec<u8>,
    pub(crate) time: Duration,
    pub(crate) sites: Vec<Site>,
}

impl Observation {
    fn without_output(ending: Ending, time: Duration) -> Self {
        Self { ending, output: Vec::new(), time, sites: Vec::new() }
    }
}

/// How long one run may take. No more runs start after the time for all, or after so many were stopped.
#[derive(Clone, Copy)]
pub(crate) struct ProbeBudget {
    pub(crate) each: Duration,
    pub(crate) all: Duration,
    pub(crate) max_stopped: u32,
}

impl ProbeBudget {
    pub(crate) fn of(each: Duration) -> Self {
        Self { each, all: Duration::from_millis(300), max_stopped: u32::MAX }
    }
}

/// The reference solution or a mutant of it, in the form in which it is run.
#[derive(Clone)]
pub(crate) struct Subject(Form);

#[derive(Clone)]
enum Form {
    Builtin,
    Program(Program),
    Python(Harnessed),
}

pub(crate) struct Probe<'a> {
    jury: Jury<'a>,
    pub(crate) reference: Subject,
    /// The source of the reference solution and its text, if Cairn can read its language.
    source: Option<(&'a Source, String, Syntax)>,
    /// It is empty if the probe cannot see inside.
    pub(crate) branches: Vec<Branch>,
    /// The numbers and the strings in the source.
    pub(crate) numbers: Vec<i64>,
    pub(crate) words: Vec<Vec<u8>>,
    /// The small numbers by which it divides.
    pub(crate) moduli: Vec<i64>,
}

impl<'a> Probe<'a> {
    /// Returns nothing unless there is a reference solution that prints an answer. The probe looks inside only
    /// if that does not change the answer to a small example.
    pub(crate) fn new(jury: &Jury<'a>) -> Result<Option<Self>> {
        let (source, branches, numbers, words, moduli) = Default::default();
        let reference = Subject(Form::Builtin);
        let mut probe = Self { jury: jury.forking(), reference, source, branches, numbers, words, moduli };
        let source = match &jury.problem.reference {
            Some(Reference::Program(source)) if jury.kind.has_output() => source,
            other => return Ok(other.as_ref().filter(|_| jury.kind.has_output()).map(|_| probe)),
        };
        let program = jury.solution(source)?;
        probe.reference = Subject(Form::Program(program.clone()));
        let Some(syntax) = program.syntax() else { return Ok(Some(probe)) };
        let text = source_text(&source.content, Some(syntax))?;
        let mut forms = Vec::new();
        if syntax == Syntax::C {
            forms.extend(
                native::traced(jury, source, &program, &text)?
                    .map(|(it, branches)| (Form::Program(it), branches)),
            );
        }
        // PyPy takes long to warm up, so on small inputs the ordinary Python is usually faster.
        let languages = BTreeSet::from([program.language(), "python"]);
        // The harness is in Python 3, where the same code can compute something else.
        for language in languages.into_iter().filter(|_| syntax == Syntax::Python && !program.is_python2()) {
            forms.extend(
                Harnessed::traced(jury, language, &text)?.map(|(it, branches)| (Form::Python(it), branches)),
            );
        }
        if let Some(example) = example(jury).filter(|_| !forms.is_empty()) {
            probe.use_fastest(forms, &example.bytes()?)?;
        }
        (probe.numbers, probe.words) = constants(&text, syntax);
        probe.moduli = mutate::small_moduli(&tokens(&text, syntax));
        Ok(Some(Self { source: Some((source, text, syntax)), ..probe }))
    }

    /// Changes to the fastest of these forms that gives the same result as the solution itself.
    fn use_fastest(&mut self, forms: Vec<(Form, Vec<Branch>)>, example: &[u8]) -> Result<()> {
        let (budget, mut best) = (ProbeBudget::of(self.jury.problem.limits.time), Duration::MAX);
        let (outside, runs) =
            (self.observe(&self.reference, &[example], budget)?.remove(0), 1 + 20 * (forms.len() - 1));
        for (form, branches) in forms {
            let subject = Subject(form);
            let seen = self.observe(&subject, &vec![example; runs], budget)?;
            let time = seen.iter().map(|it| it.time).sum::<Duration>() / seen.len() as u32;
            if time < best
                && seen.iter().all(|it| (it.ending, &it.output) == (outside.ending, &outside.output))
            {
                (self.reference, self.branches, best) = (subject, branches, time);
            }
        }
        Ok(())
    }

    /// The text of the reference solution, if Cairn can read its language.
    pub(crate) fn text(&self) -> Option<&str> {
        self.source.as_ref().map(|(_, text, _)| &**text)
    }

    /// Runs a subject on the inputs in their order, until its time is used up, but at least on one.
    pub(crate) fn observe(
        &self,
        subject: &Subject,
        inputs: &[&[u8]],
        budget: ProbeBudget,
    ) -> Result<Vec<Observation>> {
        let (began, mut seen, mut stopped) = (Instant::now(), Vec::new(), 0);
        for input in inputs {
            let stdin = || Blob::new(input.to_vec());
            let observation = match &subject.0 {
                Form::Python(harnessed) => return harnessed.observe(&self.jury, inputs, budget),
                Form::Program(program) => self.run(program, stdin(), budget.each)?,
                Form::Builtin => {
                    let (began, output) = (Instant::now(), self.jury.solve(&stdin())?.bytes()?.into_owned());
                    Observation { output, ..Observation::without_output(Ending::Finished, began.elapsed()) }
                }
            };
            stopped += u32::from(observation.ending == Ending::Stopped);
            seen.push(observation);
            if began.elapsed() > budget.all || stopped >= budget.max_stopped {
                break;
            }
        }
        Ok(seen)
    }

    fn run(&self, program: &Program, stdin: Blob, time: Duration) -> Result<Observation> {
        let limits = Limits { time, ..self.jury.problem.limits };
        let job = Job { collect: vec![native::TRACE_FILE.to_owned()], ..Job::new(limits) };
        let outcome = self.jury.run_on(program, &stdin, job, false)?;
        let ending = match outcome.end {
            End::Exited(0) => Ending::Finished,
            End::CpuLimit | End::WallLimit => Ending::Stopped,
            _ => Ending::Crashed,
        };
        let trace = outcome.collected.get(native::TRACE_FILE).map(Blob::bytes).transpose()?;
        let (output, sites) =
            (outcome.stdout.bytes()?.into_owned(), native::sites(&trace.unwrap_or_default()));
        Ok(Observation { ending, output, time: outcome.cpu, sites })
    }

    /// Mutants of a reference solution in C, C++ or Python.
    pub(crate) fn mutants(&self) -> Result<Vec<Subject>> {
        let Some((source, text, syntax)) = &self.source else { return Ok(Vec::new()) };
        let mut mutations = if let Syntax::C | Syntax::Python = syntax {
            mutate::guiding_mutations(text, *syntax)
        } else {
            Vec::new()
        };
        mutations.truncate(if *syntax == Syntax::C { 150 } else { 1500 });
        Ok(match &self.reference.0 {
            Form::Python(harnessed) => {
                let mutant = |it: &Mutation| Subject(Form::Python(harnessed.with_source(it.apply(text))));
                mutations.iter().map(mutant).collect()
            }
            _ if *syntax == Syntax::C => {
                let programs = mutate::compile_together(&self.jury, source, text, &mutations)?.into_iter();
                let ready = |it| {
                    if let Combined::Ready([program, _]) = it {
                        Some(Subject(Form::Program(program)))
                    } else {
                        None
                    }
                };
                programs.filter_map(ready).collect()
            }
            _ => Vec::new(),
        })
    }
}

/// A valid input that is small, if possible.
fn example(jury: &Jury) -> Option<Blob> {
    let (problem, recipe) = (jury.problem, Recipe::spec(["size=20".to_owned()]));
    let own = problem.tests.first().and_then(|test| jury.input_of(test, &problem.seed).ok());
    let generated = || jury.generate(recipe.draw("", 0, None)).ok();
    own.clone().filter(|input| input.size() < 10_000).or_else(generated).or(own)
}

/// The integers and the short strings in a source.
fn constants(text: &str, syntax: Syntax) -> (Vec<i64>, Vec<Vec<u8>>) {
    let (mut numbers, mut words) = (Vec::new(), Vec::new());
    for token in tokens(text, syntax) {
        let digits = token.text.trim_end_matches(['u', 'U', 'l', 'L']).replace(['_', '\''], "");
        let number = digits.parse().ok().or_else(|| Some(digits.parse::<f64>().ok()? as i64));
        numbers.extend(number.filter(|_| token.kind == TokenKind::Number));
        words.extend(token.content().filter(|word| (1..=40).contains(&word.len())).map(Vec::from));
    }
    numbers.sort_unstable();
    numbers.dedup();
    (numbers, words)
}
