//! Makes sure that a rejection is the contestant's fault: a checker that also rejects the jury is broken.
//!
//! This runs only after a program has rejected an output, and once for each test. An answer file is not
//! always a valid output, because it may hold only what the checker needs, such as the optimal value. So a
//! rejected answer alone proves nothing, and the jury's own solutions are asked as well.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Attempt, Jury, Test, verdict_of};
use crate::check::{Dialect, Files, Protocol, Ruling, Standard, Status};
use crate::error::Result;
use crate::files::Blob;
use crate::problem::JuryProgram;
use crate::run::Source;

/// The most accepted solutions that are tried. One may be wrong, or in a language that is not installed.
const MAX_SOLUTIONS: usize = 3;

/// How the jury did on each test, by the test's name.
#[derive(Default)]
pub(super) struct AnswerChecks(Mutex<HashMap<String, Arc<OnceLock<Result<JuryResult>>>>>);

#[derive(Clone)]
enum JuryResult {
    /// The jury is accepted with points, or there is nothing to try.
    NoObjection,
    /// The jury is accepted without points from the checker.
    Unscored,
    /// The best that the jury gets is this part of the test's points.
    Partial(f64),
    /// The answer file is rejected with this ruling, and no solution could be run.
    AnswerRejected(Ruling),
    /// A solution is rejected, as the text says.
    SolutionRejected(String),
}

impl Jury<'_> {
    /// The same attempt, unless the problem is to blame for its rejection.
    pub(crate) fn confirmed(&self, test: &Test, attempt: Attempt) -> Result<Attempt> {
        let Some(ruling) = attempt.ruling.clone() else { return Ok(attempt) };
        let ruling = self.confirmed_ruling(test, &attempt.outcome.stdout, ruling)?;
        if attempt.ruling.as_ref() == Some(&ruling) {
            return Ok(attempt);
        }
        Ok(attempt.with_ruling(ruling))
    }

    /// The same ruling on `output`, unless the problem is to blame for a rejection.
    pub(crate) fn confirmed_ruling(&self, test: &Test, output: &Blob, ruling: Ruling) -> Result<Ruling> {
        // Cairn's own checkers report a bad answer themselves.
        let Some(program) = self.problem.interactor.as_ref().or(self.problem.checker_program()) else {
            return Ok(ruling);
        };
        let is_accepted = ruling.status() == Status::Accepted;
        let has_open_points =
            program.protocol == Protocol::Testlib && ruling.points.is_some() && ruling.share.is_none();
        if ruling.status() == Status::JuryFailure || is_accepted && !has_open_points {
            return Ok(ruling);
        }
        let mut checks = self.shared.answer_checks.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(checks.entry(test.name.clone()).or_default());
        drop(checks);
        let role = if self.problem.interactor.is_none() { "checker" } else { "interactor" };
        Ok(match slot.get_or_init(|| self.jury_result(test)).clone()? {
            // A testlib checker that says `ok` to the jury uses points for outputs that are not fully right.
            JuryResult::Unscored if is_accepted => {
                let points = ruling.points.unwrap_or_default();
                Ruling::wrong_answer(ruling.message())
                    .because(&format!("the checker gives it {points} points, but says `ok` to the jury"))
            }
            _ if is_accepted => ruling,
            JuryResult::NoObjection | JuryResult::Unscored => ruling,
            JuryResult::Partial(best) => beside_partial_score(program, test, best, ruling),
            JuryResult::SolutionRejected(how) => {
                Ruling::jury_failure(format!("the {role} rejects the jury's own solution {how}"))
            }
            JuryResult::AnswerRejected(of_answer) if self.answer_is_an_output(test, output)? => {
                Ruling::jury_failure(format!("the checker rejects the jury's own answer: {of_answer}"))
            }
            JuryResult::AnswerRejected(_) => {
                ruling.because("the checker rejects the answer file too, which is fine only if that file is not a complete output")
            }
        })
    }

    fn jury_result(&self, test: &Test) -> Result<JuryResult> {
        let (mut result, mut best) = (JuryResult::NoObjection, 0.0);
        let accepted = |ruling: &Ruling| {
            if ruling.points.is_some() { JuryResult::NoObjection } else { JuryResult::Unscored }
        };
        if self.kind.has_output() {
            let ruling = self.check_test(test, &test.answer)?;
            match ruling.status() {
                Status::Accepted => return Ok(accepted(&ruling)),
                Status::Partial(share) => best = share,
                _ => result = JuryResult::AnswerRejected(ruling),
            }
        }
        for source in self.problem.accepted_solutions().take(MAX_SOLUTIONS) {
            let Ok(program) = self.solution(source) else { continue };
            // A solution that crashes or is too slow says nothing about the checker.
            let Some(ruling) = self.attempt_of_jury(&program, test)?.ruling else {
                continue;
            };
            match ruling.status() {
                Status::Accepted => return Ok(accepted(&ruling)),
                Status::Partial(share) => best = share.max(best),
                _ => result = JuryResult::SolutionRejected(format!("{}: {ruling}", source.name)),
            }
        }
        Ok(if best > 0.0 { JuryResult::Partial(best) } else { result })
    }

    /// The same compile error, unless the problem's own solutions in that language do not compile either.
    /// Then its graders are to blame.
    pub(crate) fn confirmed_compile_error(&self, source: &Source, messages: String) -> Result<String> {
        let extension = |source: &Source| source.name.rsplit('.').next().map(str::to_lowercase);
        let similar = self.problem.accepted_solutions().filter(|own| extension(own) == extension(source));
        let similar = similar.take(if self.problem.graders.is_empty() { 0 } else { MAX_SOLUTIONS });
        let compiled = similar.map(|own| self.solution(own)).reduce(|a, b| a.or(b));
        compiled.transpose().map(|_| messages).map_err(|error| error.help("fix the grader or that solution"))
    }

    /// In a problem folder every answer is an output. In a package the answer of a sample is one, and so is
    /// an answer that a contestant has printed too.
    fn answer_is_an_output(&self, test: &Test, output: &Blob) -> Result<bool> {
        if !self.problem.trust_answers {
            return Ok(true);
        }
        if test.answer.bytes()?.trim_ascii().is_empty() {
            return Ok(false);
        }
        let files = Files::new(std::io::empty(), output.open()?, test.answer.open()?);
        Ok(test.is_sample() || Standard::Tokens.check(files).status() == Status::Accepted)
    }
}

/// The ruling on an output that is not accepted, when the jury itself gets only the share `best`.
fn beside_partial_score(program: &JuryProgram, test: &Test, best: f64, ruling: Ruling) -> Ruling {
    let (share, percent) = (verdict_of(&ruling).1, (best * 1e4).round() / 100.0);
    let fact = format!("the jury's own answer gets only {percent}% of the points");
    match test.options.checker_points {
        None => Ruling::jury_failure(format!(
            "{fact}; if the checker's full score is not 100, give it as `checker_points` in a problem folder"
        )),
        // In an optimization problem the full score may be out of reach. Hydro still calls that a wrong answer.
        Some(_) if share >= best && program.dialect != Dialect::Hydro => {
            Ruling::accepted(ruling.message()).with_score(None, Some(share)).because(&fact)
        }
        Some(_) => ruling.because(&fact),
    }
}
