//! `--check` for a finished package. Its tests and limits must be the problem's. Its checker, when it is
//! called as the judge calls it, must give each submission the same verdict as Cairn.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;

use super::archive::Unpacked;
use super::upload::{Decider, UploadedProblem};
use super::{Format, rounded_limits};
use crate::check::OUTPUT;
use crate::error::{Error, Fault, Result};
use crate::files::{Blob, Digest};
use crate::jury::{Jury, Test, verdict_of};
use crate::parallel;
use crate::problem::{JuryProgram, Problem, Submission, TestOptions};
use crate::run::{Compiled, End};
use crate::verdict::Verdict;

#[derive(Default, Serialize)]
pub(crate) struct CheckReport {
    pub(crate) submissions: Vec<VerdictPair>,
    /// The differences that were found between the package and the problem.
    pub(crate) differences: Vec<String>,
    /// The submissions that could not be run on this machine, each with the reason.
    pub(crate) skipped: Vec<String>,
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
    position: (&[Problem], usize),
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
    let (time, memory) = rounded_limits(jury.problem);
    if let Some(stated) = uploaded.limits.iter().find(|&&stated| stated != (time, memory)) {
        let stated = format!("{} ms and {} MiB", stated.0, stated.1);
        return Err(Error::invalid(format!("the package allows {stated}, not {time} ms and {memory} MiB")));
    }
    let tests = match_tests(uploaded, jury.problem, tests)?;
    let mut problem = jury.problem.clone();
    (problem.kind, problem.reference, problem.checker, problem.interactor) = (None, None, None, None);
    problem.validators.clone_from(&uploaded.validators);
    match &uploaded.decider {
        Decider::Comparison(_) => {}
        Decider::Checker(it) | Decider::StderrChecker(it) => problem.checker = Some(Arc::new(it.clone())),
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
    let juries = Juries { decider: &uploaded.decider, ours: jury, theirs, cached: Mutex::default() };
    let (jobs, submissions) = (parallel::default_jobs(), &jury.problem.submissions);
    parallel::try_map(jobs, &tests, |test| {
        let validated = juries.theirs.validate_by_programs(&test.input, None, &[]);
        validated.map_err(|error| as_invalid(error).in_file(&test.name))?;
        if jury.kind.has_output() { juries.compare_answers(test) } else { Ok(()) }
    })?;

    let mut report = CheckReport::default();
    let results = parallel::try_map(jobs, submissions, |it| juries.judge(it, &tests).inspect(|_| tick()))?;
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

/// PE counts as WA, because most judges have no PE and the others define it differently.
fn difference(subject: &str, ours: &Decision, theirs: &Decision) -> Option<String> {
    let plain = |verdict| if verdict == Verdict::PresentationError { Verdict::WrongAnswer } else { verdict };
    (plain(ours.0) != plain(theirs.0))
        .then(|| format!("{subject} gets {} from the package, but {} from Cairn", theirs.1, ours.1))
}

/// The package's tests, with the problem's order and names. Only a sample may be missing, because some
/// judges show the samples without judging them.
fn match_tests(uploaded: &UploadedProblem, problem: &Problem, tests: &[Test]) -> Result<Vec<Test>> {
    // XML converts CRLF to LF.
    let digest = |content: &Blob| {
        let bytes = Vec::from_iter(content.bytes()?.iter().copied().filter(|&byte| byte != b'\r'));
        Ok::<_, Error>(Digest::of(&bytes))
    };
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
        (None, None) => return Ok(found.into_iter().flatten().collect()),
    };
    Err(Error::invalid(message).help("if the package was exported with --seed, use the same seed"))
}

struct Juries<'a> {
    decider: &'a Decider,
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

    /// Cairn's verdict and the package's, or the reason why the submission cannot be run. Both check the
    /// output of the same run, so the load of the machine cannot make them differ.
    fn judge(&self, submission: &Submission, tests: &[Test]) -> Result<Result<[Decision; 2], String>> {
        let program = match self.ours.compile(&submission.source) {
            Ok(Compiled::Ready(program)) => program,
            Ok(Compiled::Failed(_)) => return Ok(Err("it does not compile".to_owned())),
            Err(error) => return Ok(Err(error.headline())),
        };
        let mut first_failures = [None, None];
        for test in tests {
            let attempt = self.ours.attempt(&program, test)?;
            let ours = decision(attempt.verdict, test, &attempt.message);
            let theirs = if !self.ours.kind.has_output() {
                let attempt = self.theirs.attempt(&program, &without_options(test))?;
                decision(attempt.verdict, test, &attempt.message)
            } else if attempt.ruling.is_some() {
                self.decide(test, &attempt.outcome.stdout)?
            } else {
                ours.clone()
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

    fn decide(&self, test: &Test, output: &Blob) -> Result<Decision> {
        let cached = || self.cached.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (test.name.clone(), output.digest()?);
        if let Some(found) = cached().get(&key) {
            return Ok(found.clone());
        }
        let found = match self.decider {
            Decider::Comparison(it) if it.accepts(output, &test.answer)? => {
                decision(Verdict::Accepted, test, "")
            }
            Decider::Comparison(_) => decision(Verdict::WrongAnswer, test, "by the judge's own comparison"),
            Decider::StderrChecker(checker) => self.decide_by_stderr(checker, test, output)?,
            _ => {
                let ruling = self.theirs.check_test(&without_options(test), output)?;
                decision(verdict_of(&ruling).0, test, ruling.message())
            }
        };
        cached().insert(key, found.clone());
        Ok(found)
    }

    fn decide_by_stderr(&self, checker: &JuryProgram, test: &Test, output: &Blob) -> Result<Decision> {
        let (mut job, _) = checker.job(&test.input, &test.answer, &TestOptions::default());
        job.files.push((OUTPUT.to_owned(), output.clone()));
        let outcome = self.ours.runner.run(&self.theirs.program("checker", &checker.source)?, &job)?;
        let stderr = String::from_utf8_lossy(&outcome.stderr);
        let points =
            stderr.strip_prefix("points ").and_then(|rest| rest.split_whitespace().next()?.parse().ok());
        let verdict = match outcome.end {
            End::Exited(_) if stderr.starts_with("ok ") || matches!(points, Some(1.0 | 100.0f64)) => {
                Verdict::Accepted
            }
            End::Exited(_) => Verdict::WrongAnswer,
            _ => Verdict::JudgeError,
        };
        let first_line: String = stderr.lines().next().unwrap_or_default().chars().take(200).collect();
        Ok(decision(verdict, test, &format!("its stderr starts with {first_line:?}")))
    }
}

/// The package's programs already have the arguments of the tests.
fn without_options(test: &Test) -> Test {
    Test { options: TestOptions::default(), ..test.clone() }
}
