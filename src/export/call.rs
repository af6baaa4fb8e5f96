//! How a judge's call of a checker or an interactor differs from Cairn's call with the same protocol.
//! An export adapts the program to that, and `--check` imitates it.

use crate::check::{OUTPUT, Ruling};
use crate::error::Result;
use crate::files::Blob;
use crate::jury::Test;
use crate::problem::{JuryProgram, TestOptions};
use crate::run::{End, Job, Outcome};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Call {
    Usual,
    /// Hydro reads the verdict from the start of stderr, and ignores the exit code.
    VerdictOnStderr,
    /// HUSTOJ does not pass the answer to an interactor. It stores `NAME.out` beside `NAME.in`.
    NoAnswerArgument,
    /// Polygon calls a program as testlib does, but p2d gives the same program to DOMjudge, which does not.
    AlsoKattis,
    /// Kattis limits what a checker writes. Both limits are in bytes.
    LimitedFeedback {
        feedback_limit: u64,
        output_limit: u64,
    },
}

impl Call {
    /// The call of a checker on `output`, or of an interactor if there is no output. The package's programs
    /// already have the arguments of the tests.
    pub(super) fn job(self, program: &JuryProgram, test: &Test, output: Option<&Blob>) -> Job {
        let (mut job, output_on_stdin) = program.job(&test.input, &test.answer, &TestOptions::default());
        match output {
            Some(output) if output_on_stdin => job.stdin = Some(output.clone()),
            Some(output) => job.files.push((OUTPUT.to_owned(), output.clone())),
            None => {}
        }
        match self {
            Self::NoAnswerArgument => {
                job.files =
                    vec![("01.in".into(), test.input.clone()), ("01.out".into(), test.answer.clone())];
                job.arguments = vec!["01.in".into(), "user.out".into()];
            }
            Self::LimitedFeedback { feedback_limit, .. } => job.limits.output = feedback_limit,
            Self::Usual | Self::VerdictOnStderr | Self::AlsoKattis => {}
        }
        job
    }

    pub(super) fn ruling(self, program: &JuryProgram, outcome: &Outcome) -> Result<Ruling> {
        let End::Exited(code) = outcome.end else {
            return Ok(Ruling::jury_failure(format!("{} {}", program.source.name, outcome.end)));
        };
        if self != Self::VerdictOnStderr {
            return program.ruling(code, outcome, &TestOptions::default());
        }
        let stderr = String::from_utf8_lossy(&outcome.stderr);
        let first_line: String = stderr.lines().next().unwrap_or_default().chars().take(200).collect();
        let message = format!("its stderr starts with {first_line:?}");
        Ok(if hydro_accepts(&stderr) { Ruling::accepted(message) } else { Ruling::wrong_answer(message) })
    }
}

/// A line of the message that starts with `status(N)` replaces the verdict, and 1 means accepted.
fn hydro_accepts(stderr: &str) -> bool {
    let message = ["wrong answer ", "wrong output format "].iter().find_map(|it| stderr.strip_prefix(it));
    let mut lines = message.unwrap_or(stderr).lines();
    if let Some(status) = lines.find_map(|line| line.trim_start().strip_prefix("status(")) {
        return status.starts_with("1)");
    }
    let points = stderr.strip_prefix("points ").and_then(|rest| rest.split(' ').next()?.trim().parse().ok());
    stderr.starts_with("ok ") || matches!(points, Some(1.0 | 100.0f64))
}
