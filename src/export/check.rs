//! Trying a finished package: its tests and limits must be ours, and its way of deciding, called
//! as the judge calls it, must give each submission the verdict that we give.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use super::site::{Decider, Site};
use super::{Format, Unpacked, whole_limits};
use crate::check::{ANSWER, INPUT, OUTPUT, Protocol};
use crate::error::{Error, Fault, Result};
use crate::files::{Blob, Digest};
use crate::jury::{Jury, Test, verdict_of};
use crate::parallel;
use crate::problem::{JuryProgram, Problem, Submission, TestOptions};
use crate::run::{Compiled, End, Job, Limits};
use crate::verdict::Verdict;

#[derive(Default, Serialize)]
pub(crate) struct Checked {
    pub(crate) submissions: Vec<Compared>,
    /// Every way in which the package was found to differ from the problem.
    pub(crate) differences: Vec<String>,
    /// Submissions that could not be tried here, with the reason.
    pub(crate) skipped: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Compared {
    name: String,
    cairn: Verdict,
    judge: Verdict,
}

/// A verdict, and the test and the words that gave it.
type Finding = (Verdict, String);

/// `problems[index]` is the jury's. `tick` is called for each submission.
pub(crate) fn check(
    format: &Format,
    package: &Unpacked,
    (problems, index): (&[Problem], usize),
    jury: &Jury,
    tests: &[Test],
    tick: &(dyn Fn() + Sync),
) -> Result<Checked> {
    let tried = format.visit(package, problems, index, |site| try_site(&site, jury, tests, tick));
    match tried {
        Err(error) if error.fault() == Fault::Invalid => {
            Ok(Checked { differences: vec![error.to_string()], ..Checked::default() })
        }
        tried => tried,
    }
}

fn try_site(site: &Site, jury: &Jury, tests: &[Test], tick: &(dyn Fn() + Sync)) -> Result<Checked> {
    let limits = whole_limits(jury.problem);
    if let Some((time, memory)) = site.limits.iter().find(|&&stated| stated != limits) {
        return Err(Error::invalid(format!(
            "the package allows {time} ms and {memory} MiB, not {} ms and {} MiB",
            limits.0, limits.1
        )));
    }
    let tests = same_tests(site, jury.problem, tests)?;
    let mut problem = Problem {
        validators: site.validators.clone(),
        interactor: None,
        kind: None,
        checker: None,
        ..jury.problem.clone()
    };
    let mut programs: Vec<_> = site.validators.iter().map(|program| ("validator", program)).collect();
    match &site.decider {
        Decider::Own(_) => {}
        Decider::Checker(program) | Decider::SpokenChecker(program) => {
            problem.checker = Some(std::sync::Arc::new(program.clone()));
            programs.push(("checker", program));
        }
        Decider::Interactor(program) => {
            problem.interactor = Some(program.clone());
            programs.push(("interactor", program));
        }
    }
    if problem.interactor.is_some() != jury.problem.interactor.is_some() {
        return Err(Error::invalid("only one of the package and the problem is interactive"));
    }
    let trial = Trial {
        decider: &site.decider,
        ours: jury,
        theirs: Jury::new(&problem, jury.runner)?,
        known: Mutex::default(),
    };
    let jobs = parallel::default_jobs();
    let blame_package =
        |error: Error| if error.fault() == Fault::Tool { error } else { error.blame(Fault::Invalid) };
    parallel::try_map(jobs, &programs, |(role, program)| {
        trial.theirs.program(role, &program.source).map_err(blame_package)
    })?;
    parallel::try_map(jobs, &tests, |test| {
        trial
            .theirs
            .validate_by_programs(&test.input, None, &[])
            .map_err(|error| blame_package(error).in_file(&test.name))?;
        if problem.interactor.is_none() { trial.probe(test) } else { Ok(()) }
    })?;

    let mut checked = Checked::default();
    let submissions = &jury.problem.submissions;
    let compare = |submission| {
        let compared = trial.compare(submission, &tests);
        tick();
        compared
    };
    for (submission, compared) in submissions.iter().zip(parallel::try_map(jobs, submissions, compare)?) {
        let name = submission.name.clone();
        match compared {
            Err(reason) => checked.skipped.push(format!("{name}: {reason}")),
            Ok([ours, theirs]) => {
                if !alike(ours.0, theirs.0) {
                    checked.differences.push(format!(
                        "{name} gets {}{} from the package, but {}{} from Cairn",
                        theirs.0, theirs.1, ours.0, ours.1
                    ));
                }
                checked.submissions.push(Compared { name, cairn: ours.0, judge: theirs.0 });
            }
        }
    }
    Ok(checked)
}

/// Most judges have no presentation error, and the others draw its line elsewhere.
fn alike(ours: Verdict, theirs: Verdict) -> bool {
    let plain = |verdict| if verdict == Verdict::PresentationError { Verdict::WrongAnswer } else { verdict };
    plain(ours) == plain(theirs)
}

/// The package's tests, in our order and by our names. Only a sample may be absent: some judges
/// show those without judging them.
fn same_tests(site: &Site, problem: &Problem, tests: &[Test]) -> Result<Vec<Test>> {
    // XML turns CRLF into LF.
    let text = |content: &Blob| {
        Ok::<_, Error>(Digest::of(
            &content.bytes()?.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<_>>(),
        ))
    };
    let mut unmatched = HashMap::<_, Vec<_>>::new();
    for test in site.tests.iter().rev() {
        unmatched.entry((text(&test.input)?, text(&test.answer)?)).or_default().push(test);
    }
    let (mut found, mut missing) = (Vec::new(), None);
    // Samples last, so that one does not take the place of a secret test that equals it.
    let (samples, secret): (Vec<_>, Vec<_>) =
        (0..tests.len()).partition(|&index| problem.tests[index].sample);
    for index in secret.into_iter().chain(samples) {
        let test = &tests[index];
        match unmatched.get_mut(&(text(&test.input)?, text(&test.answer)?)).and_then(Vec::pop) {
            Some(theirs) => found.push((
                index,
                Test { input: theirs.input.clone(), answer: theirs.answer.clone(), ..test.clone() },
            )),
            None if problem.tests[index].sample => {}
            None => missing = missing.or(Some(&test.name)),
        }
    }
    let fault = match (unmatched.values().flatten().map(|test| &test.name).min(), missing) {
        (Some(strange), _) => format!(
            "the package's test {strange} differs from all of the problem's, in its input or its answer"
        ),
        (None, Some(missing)) => format!("the package lacks the test {missing}"),
        (None, None) => {
            found.sort_by_key(|(index, _)| *index);
            return Ok(found.into_iter().map(|(_, test)| test).collect());
        }
    };
    Err(Error::invalid(fault).help("if it was exported with a --seed, give the same one"))
}

struct Trial<'a> {
    decider: &'a Decider,
    ours: &'a Jury<'a>,
    /// With the package's programs in the place of ours.
    theirs: Jury<'a>,
    /// By test and output. Most submissions print the same on most tests.
    known: Mutex<HashMap<(String, Digest), Finding>>,
}

impl Trial<'_> {
    /// Tries the jury's answer and a spoilt one, so that even a problem without submissions is checked.
    fn probe(&self, test: &Test) -> Result<()> {
        let spoilt = Blob::new([b"x", &*test.answer.bytes()?].concat());
        for (label, output) in [("the jury's answer", &test.answer), ("a spoilt answer", &spoilt)] {
            let (ours, _) = verdict_of(&self.ours.check_test(test, output)?);
            let (theirs, words) = self.decide(test, output)?;
            if !alike(ours, theirs) {
                return Err(Error::invalid(format!(
                    "{label} gets {theirs}{words} from the package, but {ours} from Cairn"
                )));
            }
        }
        Ok(())
    }

    /// Our verdict and the package's, or why the submission cannot be tried. One run serves both,
    /// so the machine's load cannot set them apart.
    fn compare(&self, submission: &Submission, tests: &[Test]) -> Result<Result<[Finding; 2], String>> {
        let program = match self.ours.compile(&submission.source) {
            Ok(Compiled::Ready(program)) => program,
            Ok(Compiled::Refused(_)) => return Ok(Err("it does not compile".to_owned())),
            Err(error) => return Ok(Err(error.headline())),
        };
        let mut findings = [(); 2].map(|()| (Verdict::Accepted, String::new()));
        for test in tests {
            let attempt = self.ours.attempt(&program, test)?;
            let theirs = match self.decider {
                Decider::Interactor(_) => {
                    let attempt = self
                        .theirs
                        .attempt(&program, &Test { options: TestOptions::default(), ..test.clone() })?;
                    finding(attempt.verdict, test, &attempt.message)
                }
                _ if attempt.ruling.is_some() => self.decide(test, &attempt.outcome.stdout)?,
                _ => finding(attempt.verdict, test, &attempt.message),
            };
            for (kept, new) in
                findings.iter_mut().zip([finding(attempt.verdict, test, &attempt.message), theirs])
            {
                if kept.0 == Verdict::Accepted && new.0 != Verdict::Accepted {
                    *kept = new;
                }
            }
            if findings.iter().all(|(verdict, _)| *verdict != Verdict::Accepted) {
                break;
            }
        }
        Ok(Ok(findings))
    }

    fn decide(&self, test: &Test, output: &Blob) -> Result<Finding> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (test.name.clone(), output.digest()?);
        if let Some(found) = known().get(&key) {
            return Ok(found.clone());
        }
        let found = match self.decider {
            Decider::Own(comparison) if comparison.accepts(output, &test.answer)? => {
                finding(Verdict::Accepted, test, "")
            }
            Decider::Own(_) => finding(Verdict::WrongAnswer, test, "by the judge's own comparison"),
            Decider::SpokenChecker(checker) => self.listen(checker, test, output)?,
            _ => {
                let ruling =
                    self.theirs.check_test(&Test { options: Default::default(), ..test.clone() }, output)?;
                finding(verdict_of(&ruling).0, test, ruling.message())
            }
        };
        known().insert(key, found.clone());
        Ok(found)
    }

    fn listen(&self, checker: &JuryProgram, test: &Test, output: &Blob) -> Result<Finding> {
        let files = [(INPUT, &test.input), (OUTPUT, output), (ANSWER, &test.answer)]
            .map(|(name, content)| (name.to_owned(), content.clone()));
        let job = Job {
            arguments: Protocol::Testlib.call(&[]).arguments,
            files: files.into(),
            ..Job::new(Limits::JURY)
        };
        let outcome = self.ours.runner.run(&self.theirs.program("checker", &checker.source)?, &job)?;
        let said = String::from_utf8_lossy(&outcome.stderr);
        let full_points = || {
            said.strip_prefix("points ")?
                .split_whitespace()
                .next()?
                .parse::<f64>()
                .ok()
                .filter(|&points| points == 1.0 || points == 100.0)
        };
        let verdict = match outcome.end {
            End::Exited(_) if said.starts_with("ok ") || full_points().is_some() => Verdict::Accepted,
            End::Exited(_) => Verdict::WrongAnswer,
            _ => Verdict::JudgeError,
        };
        let first_line: String = said.lines().next().unwrap_or_default().chars().take(200).collect();
        Ok(finding(verdict, test, &format!("its stderr starts with {first_line:?}")))
    }
}

fn finding(verdict: Verdict, test: &Test, words: &str) -> Finding {
    (
        verdict,
        if words.is_empty() { format!(" ({})", test.name) } else { format!(" ({}: {words})", test.name) },
    )
}
