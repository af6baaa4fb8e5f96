//! The accepted solutions that are mutated. Each is compiled and timed on the tests first.

use std::sync::OnceLock;
use std::time::Duration;

use super::SkippedSolution;
use crate::audit::mutate::{Combined, Mutation, Syntax, compile_together, is_in_block, mutations};
use crate::audit::search::{run_alone, run_within, with_input};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::jury::{Jury, Test};
use crate::parallel;
use crate::run::{Program, Source, source_text};
use crate::verdict::Verdict;

/// The most mutants that are compiled together.
const BATCH: usize = 80;

pub(super) struct Solution {
    pub(super) source: Source,
    pub(super) text: String,
    pub(super) program: Program,
    pub(super) mutations: Vec<Mutation>,
    /// For C and C++, the mutants that are compiled together. Each batch is compiled when it is first needed.
    batches: Vec<OnceLock<Result<Vec<Combined>>>>,
    /// Its CPU time on each test.
    pub(super) times: Vec<Duration>,
    /// The command that runs it on the same tests and random inputs.
    stress_command: String,
}

/// The reference solution and the accepted submissions: those that can be mutated, and the others.
pub(super) fn solutions(
    jury: &Jury,
    tests: &[Test],
    seed: &str,
) -> Result<(Vec<Solution>, Vec<SkippedSolution>)> {
    let accepted = jury.problem.submissions.iter().filter(|submission| submission.is_accepted());
    let mut sources: Vec<&Source> = accepted.map(|submission| &submission.source).collect();
    if let Some(reference) = jury.problem.reference_program()
        && sources.iter().all(|source| source.name != reference.name)
    {
        sources.insert(0, reference);
    }
    let (mut usable, mut skipped) = (Vec::new(), Vec::new());
    for source in sources {
        let mut skip = |reason| skipped.push(SkippedSolution { path: source.name.clone(), reason });
        match Syntax::of(&source.name) {
            None => skip("only C, C++, Python and Rust are mutated"),
            Some(_) if !jury.runner.has_tools_for(source) => skip("its language is not installed"),
            Some(language) => usable.push((source, language)),
        }
    }
    if usable.is_empty() {
        return Err(Error::tool(format!("{} has no accepted solution that can be mutated", jury.problem.name))
            .help("put a C, C++, Python or Rust solution in submissions/accepted/; `cairn doctor` lists the installed languages"));
    }
    let compile = |&(source, _): &(&Source, Syntax)| jury.solution(source);
    parallel::try_map(parallel::default_jobs(), &usable, compile)?;
    let measure =
        |&(source, language): &(&Source, Syntax)| Solution::new(jury, tests, seed, source, language);
    Ok((usable.iter().map(measure).collect::<Result<_>>()?, skipped))
}

impl Solution {
    fn new(jury: &Jury, tests: &[Test], seed: &str, source: &Source, language: Syntax) -> Result<Self> {
        let (program, text) = (jury.solution(source)?, source_text(&source.content, Some(language))?);
        let mutations = mutations(&text, language);
        let words = [source.name.clone()].into_iter().chain(jury.problem.seed_flag(seed));
        let stress_command = jury.problem.command_with("stress", words);
        let count = mutations.len().div_ceil(BATCH).next_multiple_of(parallel::default_jobs().clamp(1, 4));
        let combines = language == Syntax::C && jury.forking().forks();
        let batches = (0..if combines { count } else { 0 }).map(|_| OnceLock::new()).collect();
        let (source, times) = (source.clone(), Vec::new());
        let solution = Self { source, text, program, mutations, batches, times, stress_command };
        let times =
            parallel::try_map(parallel::default_jobs(), tests, |test| solution.must_pass(jury, test))?;
        Ok(Self { times, ..solution })
    }

    /// Whether a mutant is likely to be compiled together with others.
    pub(super) fn may_combine(&self, mutant: usize) -> bool {
        !self.batches.is_empty() && is_in_block(&self.text, &self.mutations[mutant])
    }

    /// A mutant as a part of its batch. Neighbours are in different batches, so that all cores compile at first.
    pub(super) fn combined(&self, jury: &Jury, mutant: usize) -> Result<&Combined> {
        let count = self.batches.len();
        let Some(batch) = mutant.checked_rem(count) else { return Ok(&Combined::Apart) };
        let compile = || {
            let mutations = Vec::from_iter(self.mutations.iter().skip(batch).step_by(count).cloned());
            compile_together(jury, &self.source, &self.text, &mutations)
        };
        Ok(&self.batches[batch].get_or_init(compile).as_ref().map_err(Error::clone)?[mutant / count])
    }

    pub(super) fn mutated(&self, mutant: usize) -> Source {
        Source {
            content: Blob::new(self.mutations[mutant].apply(&self.text).into_bytes()),
            // A mutation may remove the code that shows which Python it is.
            language: Some(self.program.language().to_owned()),
            ..self.source.clone()
        }
    }

    /// Returns its CPU time on the test. If it fails the test, that is an error in the problem.
    pub(super) fn must_pass(&self, jury: &Jury, test: &Test) -> Result<Duration> {
        let mut attempt = run_within(jury, &self.program, test, jury.limits_of(test))?;
        if attempt.verdict == Verdict::TimeLimit {
            attempt = run_alone(jury, &self.program, test)?;
        }
        if attempt.verdict == Verdict::Accepted {
            return Ok(attempt.outcome.cpu);
        }
        let (path, verdict) = (&self.source.name, attempt.verdict.words());
        let failed =
            Error::problem(format!("the accepted solution {path} fails on {}: {verdict}", test.name));
        let help = format!("to see why, run: {}", self.stress_command);
        Err(with_input(failed.note(attempt.message), &test.input).help(help))
    }
}
