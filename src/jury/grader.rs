//! Combines the results of a group's members, by the default rules or by the package's own grader.

use super::Jury;
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::problem::grading::{DefaultGrader, GradedGroup, Grader, VerdictRule};
use crate::run::{Job, Limits};
use crate::text::quoted;
use crate::verdict::Verdict::{self, *};

const WORST_FIRST: [Verdict; 6] =
    [RuntimeError, MemoryLimit, TimeLimit, OutputLimit, WrongAnswer, PresentationError];

impl Jury<'_> {
    /// A group's verdict and score, from those of the members that were run.
    pub(crate) fn grade(&self, group: &GradedGroup, results: &[(Verdict, f64)]) -> Result<(Verdict, f64)> {
        if results.iter().any(|&(verdict, _)| verdict == JudgeError) {
            return Ok((JudgeError, 0.0));
        }
        let (verdict, score) = match &group.grader {
            Grader::Default(grader) => by_default_rules(grader, results),
            Grader::Custom(flags) => self
                .run_grader(flags, results)
                .map_err(|error| error.note(format!("while grading the group {}", group.path)))?,
        };
        let ((least, most), margin) = (group.range, 1e-6 * score.abs().max(1.0));
        if score > most + margin || verdict == Accepted && score < least - margin {
            let path = &group.path;
            return Err(Error::problem(format!(
                "the group {path} got the score {score}, but its scores must be from {least} to {most}"
            ))
            .help("fix the group's settings, the checker or the grader"));
        }
        Ok((verdict, score))
    }

    fn run_grader(&self, flags: &[String], results: &[(Verdict, f64)]) -> Result<(Verdict, f64)> {
        let source = self.problem.grader().ok_or_else(|| Error::problem("the package has no grader"))?;
        let lines = results.iter().map(|&(verdict, score)| format!("{} {score:?}\n", grader_code(verdict)));
        let stdin = Some(Blob::new(lines.collect::<String>().into_bytes()));
        let limits = Limits { output: 1 << 20, ..Limits::JURY };
        let output =
            self.output_of("grader", source, &Job { arguments: flags.to_vec(), stdin, ..Job::new(limits) })?;
        let output = output.bytes()?;
        let read = match Vec::from_iter(String::from_utf8_lossy(&output).split_whitespace())[..] {
            [code, score] => {
                // Several of Cairn's verdicts share a code, so those of the members are tried first.
                let known = results.iter().map(|result| result.0);
                let mut known = known.chain([Accepted, WrongAnswer, TimeLimit, RuntimeError]);
                let verdict = known.find(|&verdict| grader_code(verdict) == code);
                let verdict = verdict.or([MemoryLimit, OutputLimit].into_iter().find(|it| it.code() == code));
                verdict.zip(score.parse().ok().filter(|score: &f64| score.is_finite()))
            }
            _ => None,
        };
        read.ok_or_else(|| {
            Error::problem(format!("the grader {} printed {}", source.name, quoted(output.trim_ascii())))
                .help("it must print AC, WA, TLE or RTE, and then a score")
        })
    }
}

/// The format has only four verdicts.
fn grader_code(verdict: Verdict) -> &'static str {
    match verdict {
        Accepted => "AC",
        TimeLimit => "TLE",
        RuntimeError | MemoryLimit => "RTE",
        _ => "WA",
    }
}

fn by_default_rules(grader: &DefaultGrader, results: &[(Verdict, f64)]) -> (Verdict, f64) {
    let (verdicts, scores): (Vec<Verdict>, Vec<f64>) = grader.counted(results).iter().copied().unzip();
    let error = match grader.verdict {
        _ if grader.accepts_if_any_accepted && verdicts.contains(&Accepted) => None,
        VerdictRule::AlwaysAccept => None,
        VerdictRule::FirstError => verdicts.into_iter().find(|&verdict| verdict != Accepted),
        VerdictRule::WorstError => WORST_FIRST.into_iter().find(|verdict| verdicts.contains(verdict)),
    };
    (error.unwrap_or(Accepted), grader.score.of(&scores))
}
