//! `--check` for a finished package. Its tests and limits must be the problem's. Its checker, when it is
//! called as the judge calls it, must give each submission the same verdict as Cairn.

use std::collections::HashMap;
use std::io::{self, Read};
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;

use super::archive::Unpacked;
use super::call::Call;
use super::upload::{Decider, Running, UploadedProblem};
use super::{Format, ProblemSet, in_ms_and_mib};
use crate::error::{Error, Fault, Result};
use crate::files::{Blob, Digest};
use crate::jury::{Jury, Test, verdict_of};
use crate::parallel;
use crate::problem::{JuryProgram, Problem, Submission, TestOptions};
use crate::run::{Compiled, End, Job, Limits, Outcome, Program};
use crate::text::show_size;
use crate::verdict::Verdict;

#[derive(Default, Serialize)]
pub(crate) struct CheckReport {
    pub(crate) submissions: Vec<VerdictPair>,
    /// The differences that were found between the package and the problem.
    pub(crate) differences: Vec<String>,
    /// The submissions that could not be run on this machine, each with the reason.
    pub(crate) skipped: Vec<String>,
    /// The indices of the samples that are not among the package's tests.
    #[serde(skip)]
    pub(crate) unjudged: Vec<usize>,
}

#[derive(Serialize)]
pub(crate) struct VerdictPair {
    name: String,
    cairn: Verdict,
    judge: Verdict,
}

/// A verdict, and a text that shows it with its test and its message.
type Decision = (Verdict, String);

fn decision(verdict: Verdict, test: &Test, message: &str) -> Decision {
    (verdict, format!("{verdict} ({}{}{message})", test.name, if message.is_empty() { "" } else { ": " }))
}

/// `position` is all problems of the package and the index of the jury's. `tick` is called for each submission.
pub(crate) fn check(
    format: &Format,
    package: &Unpacked,
    position: (ProblemSet, usize),
    jury: &Jury,
    tests: &[Test],
    tick: &(dyn Fn() + Sync),
) -> Result<CheckReport> {
    match format.visit(package, position, |uploaded| check_problem(&uploaded, jury, tests, tick)) {
        Err(error) if error.fault() == Fault::Invalid => {
            Ok(CheckReport { differences: vec![error.to_string()], ..CheckReport::default() })
        }
        result => result,
    }
}

fn check_problem(
    uploaded: &UploadedProblem,
    jury: &Jury,
    tests: &[Test],
    tick: &(dyn Fn() + Sync),
) -> Result<CheckReport> {
    uploaded.limits.iter().try_for_each(|&stated| same_limits(stated, jury.problem.limits, ""))?;
    let matched = match_tests(uploaded, jury.problem, tests)?;
    let unjudged = (0..matched.len()).filter(|&index| matched[index].is_none()).collect();
    let tests: Vec<Test> = matched.into_iter().flatten().collect();
    let mut problem = jury.problem.clone();
    (problem.kind, problem.reference, problem.checker, problem.interactor) = (None, None, None, None);
    problem.validators.clone_from(&uploaded.validators);
    let Running { kind, last_checker, passes, files, graders } = &uploaded.running;
    if (files, passes) != (&problem.files, &jury.problem.number_of_passes()) {
        return Err(Error::invalid(
            "the package's named files or number of passes differ from the problem's",
        ));
    } else if graders.is_empty() != problem.graders.is_empty() {
        return Err(Error::invalid("only one of the package and the problem has graders"));
    }
    (problem.kind, problem.passes) = (kind.clone(), *passes);
    problem.checker = last_checker.clone().map(|checker| Arc::new(checker) as _);
    // The submissions of a package have the name by which its grader finds them.
    problem.graders.languages.clone_from(&graders.languages);
    match &uploaded.decider {
        Decider::Comparison(_) => {}
        Decider::Checker(it) => problem.checker = Some(Arc::new(it.clone())),
        Decider::Interactor(it) => problem.interactor = Some(it.clone()),
    }
    let theirs = Jury::new(&problem, jury.runner)?;
    if let (found, expected) = (theirs.kind.name(), jury.kind.name())
        && found != expected
    {
        return Err(Error::invalid(format!("the problem in the package is {found}, not {expected}")));
    }
    let as_invalid = |error: Error| error.replace_fault(Fault::Problem, Fault::Invalid);
    theirs.prepare().map_err(as_invalid)?;
    let juries = Juries { uploaded, ours: jury, theirs, cached: Mutex::default() };
    let (jobs, mut submissions) = (parallel::default_jobs(), jury.problem.submissions.clone());
    // Only a solution can test an interactor or a grader.
    submissions
        .extend(jury.problem.unlisted_reference().filter(|_| !jury.kind.has_output() || !graders.is_empty()));
    parallel::try_map(jobs, &tests, |test| {
        let validated = juries.theirs.validate_by_programs(&test.input, None, &[]);
        validated.map_err(|error| as_invalid(error).in_file(&test.name))?;
        if jury.kind.has_output() { juries.compare_answers(test) } else { Ok(()) }
    })?;
    tests.first().map_or(Ok(()), |test| juries.try_long_output(test))?;

    let mut report = CheckReport { unjudged, ..CheckReport::default() };
    let results = parallel::try_map(jobs, &submissions, |it| juries.judge(it, &tests).inspect(|_| tick()))?;
    for (Submission { name, .. }, result) in submissions.iter().zip(results) {
        match result {
            Err(reason) => report.skipped.push(format!("{name}: {reason}")),
            Ok([ours, theirs]) => {
                report.differences.extend(difference(name, &ours, &theirs));
                report.submissions.push(VerdictPair { name: name.clone(), cairn: ours.0, judge: theirs.0 });
            }
        }
    }
    Ok(report)
}

/// `place` is empty, or says which test has these limits.
fn same_limits(stated: (u64, u64), own: Limits, place: &str) -> Result<()> {
    let shown = |(time, memory)| format!("{time} ms and {memory} MiB");
    if stated != in_ms_and_mib(own) {
        return Err(Error::invalid(format!(
            "the package allows {}{place}, not {}",
            shown(stated),
            shown(in_ms_and_mib(own))
        )));
    }
    Ok(())
}

/// PE counts as WA, because most judges have no PE and the others define it differently.
fn difference(subject: &str, ours: &Decision, theirs: &Decision) -> Option<String> {
    let plain = |verdict| if verdict == Verdict::PresentationError { Verdict::WrongAnswer } else { verdict };
    (plain(ours.0) != plain(theirs.0))
        .then(|| format!("{subject} gets {} from the package, but {} from Cairn", theirs.1, ours.1))
}

/// The package's tests, with the problem's order and names. Only a sample may be missing, because some
/// judges show the samples without judging them.
fn match_tests(uploaded: &UploadedProblem, problem: &Problem, tests: &[Test]) -> Result<Vec<Option<Test>>> {
    // XML converts CRLF to LF.
    let digest = |content: &Blob| Ok::<_, Error>(Digest::of_stream(WithoutCr(content.open()?))?);
    let mut unmatched = HashMap::<_, Vec<_>>::new();
    for test in uploaded.tests.iter().rev() {
        unmatched.entry((digest(&test.input)?, digest(&test.answer)?)).or_default().push(test);
    }
    let (mut found, mut missing) = (vec![None; tests.len()], None);
    // Samples are matched last, so that a sample does not take the match of an equal secret test.
    let mut order = Vec::from_iter(tests.iter().enumerate());
    order.sort_by_key(|&(index, _)| problem.tests[index].sample);
    for (index, test) in order {
        match unmatched.get_mut(&(digest(&test.input)?, digest(&test.answer)?)).and_then(Vec::pop) {
            Some(it) => {
                if let Some(stated) = it.limits.or(uploaded.limits.first().copied()) {
                    same_limits(
                        stated,
                        problem.limits_of(test.group, &test.options),
                        &format!(" on {}", test.name),
                    )?;
                }
                found[index] =
                    Some(Test { input: it.input.clone(), answer: it.answer.clone(), ..test.clone() })
            }
            None if problem.tests[index].sample => {}
            None => missing = missing.or(Some(&test.name)),
        }
    }
    let message = match (unmatched.values().flatten().map(|test| &test.name).min(), missing) {
        (Some(extra), _) => format!(
            "the package's test {extra} differs from every test of the problem, in its input or its answer"
        ),
        (None, Some(missing)) => format!("the package does not contain the test {missing}"),
        (None, None) => return Ok(found),
    };
    Err(Error::invalid(message).help("if the package was exported with --seed, use the same seed"))
}

struct WithoutCr<R>(R);

impl<R: Read> Read for WithoutCr<R> {
    fn read(&mut self, block: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, mut kept) = (self.0.read(block)?, 0);
            for at in 0..count {
                block[kept] = block[at];
                kept += usize::from(block[at] != b'\r');
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}

struct Juries<'a> {
    uploaded: &'a UploadedProblem,
    ours: &'a Jury<'a>,
    /// It runs the package's programs instead of the problem's.
    theirs: Jury<'a>,
    /// The package's decision for each test and output. Most submissions print the same on most tests.
    cached: Mutex<HashMap<(String, Digest), Decision>>,
}

impl Juries<'_> {
    /// Checks the jury's answer and a corrupted one, so that a problem without submissions is tested too.
    fn compare_answers(&self, test: &Test) -> Result<()> {
        let corrupted = Blob::new([b"x", &*test.answer.bytes()?].concat());
        for (label, output) in [("the jury's answer", &test.answer), ("a corrupted answer", &corrupted)] {
            let (ours, _) = verdict_of(&self.ours.check_test(test, output)?);
            if let Some(message) = difference(label, &(ours, ours.to_string()), &self.decide(test, output)?) {
                return Err(Error::invalid(message));
            }
        }
        Ok(())
    }

    /// A checker must stay within its own output limit on every output that a solution may print.
    fn try_long_output(&self, test: &Test) -> Result<()> {
        let (Decider::Checker(checker), Call::LimitedFeedback { feedback_limit, output_limit }) =
            (&self.uploaded.decider, self.uploaded.call)
        else {
            return Ok(());
        };
        const MAX_SIZE: u64 = 256 << 20;
        let size = output_limit.min(feedback_limit.saturating_add(1 << 20));
        if size <= feedback_limit || size > MAX_SIZE {
            return Ok(());
        }
        let output = Blob::new(vec![b' '; size as usize]);
        let end = |call| self.run_checker(call, checker, test, &output).map(|outcome| outcome.end);
        // At the limit a program is killed, or its write fails and it ends without a verdict.
        let limited = end(self.uploaded.call)?;
        if matches!(limited, End::Exited(42 | 43)) || limited == end(Call::Usual)? {
            return Ok(());
        }
        let (size, limit) = (show_size(size), show_size(feedback_limit));
        Err(Error::invalid(format!(
            "on an output of {size}, the checker writes more than the {limit} that `validation_output` allows"
        )))
    }

    /// Cairn's verdict and the package's, or the reason why the submission cannot be run. Both check the
    /// output of the same run, so the load of the machine cannot make them differ.
    fn judge(&self, submission: &Submission, tests: &[Test]) -> Result<Result<[Decision; 2], String>> {
        let program = match self.ours.compile(&submission.source) {
            Ok(Compiled::Ready(program)) => program,
            Ok(Compiled::Failed(_)) => return Ok(Err("it does not compile".to_owned())),
            Err(error) => return Ok(Err(error.headline())),
        };
        // With its own graders or passes, the package must run the solution itself.
        let running = &self.uploaded.running;
        let own_build = match running.has_several_steps() || !running.graders.is_empty() {
            true if self.ours.runner.graders_for(&submission.source, &running.graders).is_err() => {
                return Ok(Err("the package has no grader for its language".to_owned()));
            }
            true => Some(
                self.theirs
                    .compile(&submission.source)
                    .map_err(|it| it.replace_fault(Fault::Problem, Fault::Invalid))?,
            ),
            false => None,
        };
        let mut first_failures = [None, None];
        for test in tests {
            let attempt = self.ours.attempt(&program, test)?;
            let ours = decision(attempt.verdict, test, &attempt.message);
            let theirs = match (&self.uploaded.decider, &own_build) {
                (_, Some(Compiled::Failed(_))) => {
                    decision(Verdict::CompileError, test, "with the package's grader")
                }
                _ if attempt.ruling.is_none() => ours.clone(),
                (_, Some(Compiled::Ready(program))) => self.run_again(program, test)?,
                (Decider::Interactor(interactor), _) => self.interact(interactor, &program, test)?,
                _ => self.decide(test, &attempt.outcome.stdout)?,
            };
            for (first, new) in first_failures.iter_mut().zip([ours, theirs]) {
                *first = first.take().or((new.0 != Verdict::Accepted).then_some(new));
            }
            if first_failures.iter().all(Option::is_some) {
                break;
            }
        }
        Ok(
            Ok(first_failures
                .map(|first| first.unwrap_or((Verdict::Accepted, Verdict::Accepted.to_string())))),
        )
    }

    /// The package's decision on a solution that has already stayed within the limits.
    fn run_again(&self, program: &Program, test: &Test) -> Result<Decision> {
        let limits = self.ours.reference_limits();
        match &self.uploaded.decider {
            _ if self.uploaded.running.has_several_steps() => {
                let test = &Test { options: TestOptions::default(), ..test.clone() };
                self.theirs
                    .attempt_within(program, test, limits)
                    .map(|it| decision(it.verdict, test, &it.message))
            }
            Decider::Interactor(interactor) => self.interact(interactor, program, test),
            _ => {
                self.decide(test, &self.theirs.run_on(program, &test.input, Job::new(limits), false)?.stdout)
            }
        }
    }

    fn decide(&self, test: &Test, output: &Blob) -> Result<Decision> {
        let cached = || self.cached.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (test.name.clone(), output.digest()?);
        if let Some(found) = cached().get(&key) {
            return Ok(found.clone());
        }
        let found = match &self.uploaded.decider {
            Decider::Comparison(it) if it.accepts(output, &test.answer)? => {
                decision(Verdict::Accepted, test, "")
            }
            Decider::Checker(checker) => {
                self.read(checker, test, &self.run_checker(self.uploaded.call, checker, test, output)?)?
            }
            _ => decision(Verdict::WrongAnswer, test, "by the judge's own comparison"),
        };
        cached().insert(key, found.clone());
        Ok(found)
    }

    fn run_checker(&self, call: Call, checker: &JuryProgram, test: &Test, output: &Blob) -> Result<Outcome> {
        let job = call.job(checker, test, Some(output));
        self.ours.runner.run(&self.theirs.program("checker", &checker.source)?, &job)
    }

    fn interact(&self, interactor: &JuryProgram, solution: &Program, test: &Test) -> Result<Decision> {
        let program = self.theirs.program("interactor", &interactor.source)?;
        let jobs = (Job::new(self.ours.limits_of(test)), self.uploaded.call.job(interactor, test, None));
        let interaction = self.ours.runner.run_interaction((solution, &jobs.0), (&program, &jobs.1))?;
        self.read(interactor, test, &interaction.interactor)
    }

    fn read(&self, program: &JuryProgram, test: &Test, outcome: &Outcome) -> Result<Decision> {
        let ruling = self.uploaded.call.ruling(program, outcome)?;
        Ok(decision(verdict_of(&ruling).0, test, ruling.message()))
    }
}
