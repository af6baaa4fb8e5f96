//! The problem's own submissions get the verdicts that they are meant to, and not by luck.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Audit, Check, Finding};
use crate::error::{Error, Fault, Result};
use crate::judge::{Explained, Judged, Options, Report, TestResult, judge_all};
use crate::problem::{DEFAULT_SEED, Problem, Reference, Submission};
use crate::text::{counted, shell_word};
use crate::verdict::Verdict;

/// Two show that a slow submission does not hang on one test.
const MOST_TIME_OUTS: usize = 2;

pub(super) struct Entrants {
    /// In the order of the report's.
    submissions: Vec<Submission>,
    /// The names of those that this machine cannot run.
    absent: Vec<String>,
    pub(super) report: Report,
}

pub(super) fn judge(audit: &Audit, explained: Explained, doing: &(dyn Fn(&str) + Sync)) -> Result<Entrants> {
    let (jury, all) = (audit.jury, with_reference(audit.jury.problem));
    let sources: Vec<_> = all.iter().map(|submission| submission.source.clone()).collect();
    let options = Options { all_tests: true, most_time_outs: Some(MOST_TIME_OUTS), explained };
    let done = AtomicUsize::new(0);
    doing("submissions");
    let results = judge_all(jury, &audit.tests, &sources, options, &|_, _| {
        doing(&format!("submissions, {} of {}", done.fetch_add(1, Ordering::Relaxed) + 1, sources.len()));
    });
    let report = Report::new(jury.problem, DEFAULT_SEED, &audit.tests)?;
    let mut entrants = Entrants { submissions: Vec::new(), absent: Vec::new(), report };
    for (submission, judged) in all.into_iter().zip(results) {
        if judged.fault != Some(Fault::Tool) {
            entrants.report.submissions.push(Judged { path: submission.name.clone(), ..judged });
            entrants.submissions.push(submission);
        } else if jury.runner.has_tools_for(&submission.source.name) {
            return Err(
                Error::tool(format!("cannot judge {}", judged.path)).note(judged.message.unwrap_or_default())
            );
        } else {
            entrants.absent.push(submission.name);
        }
    }
    if !entrants.submissions.is_empty() {
        entrants.report.confinement_warning = jury.runner.confinement_warning();
    }
    Ok(entrants)
}

/// A reference that lies outside submissions/ must be accepted too.
fn with_reference(problem: &Problem) -> Vec<Submission> {
    let mut submissions = problem.submissions.clone();
    if let Some(Reference::Program(source)) = &problem.reference
        && submissions.iter().all(|submission| submission.source.name != source.name)
    {
        let (name, source) = ("the reference".to_owned(), source.clone());
        submissions.insert(0, Submission { name, source, expected: vec![Verdict::Accepted], score: None });
    }
    submissions
}

impl Entrants {
    pub(super) fn each(&self) -> impl Iterator<Item = (&Submission, &Judged)> {
        self.submissions.iter().zip(&self.report.submissions)
    }

    pub(super) fn verdicts(&self, audit: &Audit) -> Check {
        let findings: Vec<_> =
            self.each().filter_map(|(meant, judged)| surprise(audit.jury.problem, meant, judged)).collect();
        let mut check = match self.submissions.len() {
            0 if self.absent.is_empty() => Check::skipped("there are none"),
            0 => Check::default(),
            all => Check::made(format!("{} of {all} get what they should", all - findings.len())),
        };
        if !self.absent.is_empty() {
            let names = self.absent.join(", ");
            check.skipped.push(format!("no language is installed for {names}; see `cairn doctor`"));
        }
        check.with(findings)
    }

    pub(super) fn catches(&self, audit: &Audit) -> Check {
        let wrong: Vec<_> =
            self.each().filter(|(meant, _)| !meant.expected.contains(&Verdict::Accepted)).collect();
        if wrong.is_empty() {
            return Check::skipped(
                "no wrong submission was judged, so nothing shows that the tests catch any",
            );
        }
        let (mut sure, mut findings) = (0, Vec::new());
        for (meant, judged) in &wrong {
            let failed: Vec<&TestResult> =
                judged.tests.iter().filter(|test| test.verdict != Verdict::Accepted).collect();
            match failed[..] {
                [only] if judged.tests.len() == audit.tests.len() => findings.push(Finding::warning(
                    "single-catch",
                    format!("only {} catches {}", only.name, meant.name),
                    "add tests of that kind, so that a slightly different mistake cannot slip through",
                )),
                [] => {}
                _ => sure += 1,
            }
        }
        let all = counted(sure + findings.len(), "failing submission");
        Check::made(format!("{sure} of {all} caught by more than one test")).with(findings)
    }
}

fn surprise(problem: &Problem, meant: &Submission, judged: &Judged) -> Option<Finding> {
    let (name, verdict) = (&meant.name, judged.verdict);
    let command = |name| format!("`{} {}`", problem.command(name), shell_word(&meant.source.name));
    let how = match (judged.decisive_test(), &judged.message) {
        (Some(test), _) => format!(" on {}: {}", test.name, test.message),
        (_, Some(message)) => format!(":\n{}", message.lines().take(6).collect::<Vec<_>>().join("\n")),
        _ => String::new(),
    };
    if verdict == Verdict::JudgeError {
        let message = format!("{name} cannot be judged{how}");
        return Some(Finding::broken("judge-error", message, "mend the checker or the interactor"));
    }
    if meant.expected.contains(&verdict) {
        let score = meant.score.filter(|score| (score - judged.score).abs() > 1e-6)?;
        return Some(Finding::error(
            "wrong-score",
            format!("{name} scores {}, and should score {score}", judged.score),
            format!("{} shows each group; mend the group's tests or the expected score", command("judge")),
        ));
    }
    let expected = meant.expected.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ");
    Some(match verdict {
        Verdict::Accepted => Finding::error(
            "wrong-submission-passes",
            format!("{name} passes every test, and should get {expected}"),
            if meant.expected == [Verdict::TimeLimit] {
                "add a test on which it is slow, or lower the time limit".to_owned()
            } else {
                format!("{} looks for a test that catches it, and --keep adds that", command("stress"))
            },
        ),
        _ => Finding::error(
            "wrong-verdict",
            format!("{name} should get {expected}, but gets {verdict}{how}"),
            format!("{} shows why; mend it or the problem, or move it to another folder", command("judge")),
        ),
    })
}
