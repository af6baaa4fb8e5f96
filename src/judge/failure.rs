//! Explains why a test failed: the failing case, what was expected and printed there, and what
//! running the program again shows. None of this changes a verdict.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::cases::{Cases, first_prefix, non_blank_lines};
use super::hints::hint;
use crate::diff::{self, Difference};
use crate::error::Result;
use crate::files::Blob;
use crate::jury::{Attempt, Jury, Test, start_of};
use crate::run::{Program, Source, Speaker};
use crate::text::{SHOWN_LINES, excerpt, shortened};
use crate::verdict::Verdict;

/// All text is printable, and its length is limited.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Failure {
    /// The failing case, counted from 1, and how many the test has.
    pub(crate) case: Option<usize>,
    pub(crate) cases: Option<usize>,
    /// The input of that case if it is known, or else the start of the whole file.
    pub(crate) input: String,
    pub(crate) expected: Option<String>,
    pub(crate) printed: Option<String>,
    /// A built-in problem's explanation of the correct answer.
    pub(crate) reason: Option<String>,
    /// Whether the case also fails as the only case of a file. If not, the program keeps state between cases.
    pub(crate) fails_alone: Option<bool>,
    pub(crate) difference: Option<Difference>,
    pub(crate) stderr: Option<String>,
    pub(crate) transcript: Option<String>,
    pub(crate) hint: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// Only the results of the first run are used.
    NoRerun,
    /// The program may be run again, on parts of the test.
    Rerun,
}

pub(crate) fn explain(
    jury: &Jury,
    source: &Source,
    program: &Program,
    test: &Test,
    attempt: &Attempt,
    depth: Depth,
) -> Result<Failure> {
    let (output, has_output) = (&attempt.outcome.stdout, jury.kind.has_output());
    let compared = has_output
        && attempt.ruling.is_some()
        && matches!(attempt.verdict, Verdict::WrongAnswer | Verdict::PresentationError);
    let mut failure = Failure {
        input: start_of(&test.input)?,
        expected: compared.then(|| start_of(&test.answer)).transpose()?,
        printed: compared.then(|| start_of(output)).transpose()?,
        stderr: Some(attempt.stderr_tail()).filter(|words| !words.is_empty()),
        transcript: attempt.transcript.as_deref().map(transcript),
        hint: hint(jury, source, program, test, attempt)?,
        ..Failure::default()
    };
    // A missing output belongs to no case.
    let has_no_output = attempt.verdict == Verdict::WrongAnswer && !compared;
    let has_cases = has_output && !has_no_output && attempt.verdict != Verdict::JudgeError;
    let cases = if has_cases { Cases::of(jury, test)? } else { None };
    // A submission of outputs has none for a part of a test.
    let depth = if program.outputs().is_some() { Depth::NoRerun } else { depth };
    // Where several outputs are right, a difference from the jury's means nothing.
    if let Some(comparison) = jury.problem.comparison().filter(|_| compared) {
        let options = diff::Options {
            checker: Some(comparison),
            context: 1,
            limit: SHOWN_LINES,
            ..diff::Options::default()
        };
        failure.difference =
            diff::compare(&test.answer, output, &options).ok().filter(|difference| !difference.same);
    }
    let Some(cases) = cases else { return Ok(failure) };
    failure.cases = Some(cases.count());
    let verdict_on = |part: Range<usize>| Some(jury.attempt(program, &cases.only(part)?).ok()?.verdict);
    let ruled = attempt.ruling.as_ref();
    let found = match (ruled.and_then(|ruling| ruling.case), ruled.and_then(|ruling| ruling.lines)) {
        _ if cases.count() == 1 => Some(0),
        (Some(number), _) => Some(number - 1),
        (_, Some(lines)) => cases.at_line(lines.answer),
        _ if compared && jury.problem.checker.as_ref().is_some_and(|checker| checker.names_the_case()) => {
            None
        }
        // Time adds up over the cases, and each run would take the whole limit.
        _ if depth == Depth::NoRerun || attempt.verdict == Verdict::TimeLimit => None,
        _ => first_prefix(cases.count(), |count| Some(verdict_on(0..count)? == attempt.verdict)).filter(
            |&case| {
                // A mistake at the end of every file appears for every prefix, and belongs to no case.
                let part = cases.only(0..case + 1).and_then(|part| jury.attempt(program, &part).ok());
                let part = part.map(|part| part.outcome.stdout);
                match (part.as_ref().map(Blob::bytes), output.bytes()) {
                    (Some(Ok(part)), Ok(whole)) if compared => whole.starts_with(&part),
                    (Some(Ok(part)), Ok(whole)) => whole == part,
                    _ => false,
                }
            },
        ),
    };
    let Some(case) = found.filter(|&case| case < cases.count()) else { return Ok(failure) };

    failure.case = Some(case + 1);
    failure.input = excerpt(&cases.document.case_text(case));
    if let Some(lines) =
        ruled.and_then(|ruling| ruling.case_lines.as_ref()).filter(|_| compared && cases.count() > 1)
    {
        failure.expected = Some(lines_of(&test.answer, &lines.answer)?);
        failure.printed = Some(lines_of(output, &lines.output)?);
    } else if compared && cases.count() > 1 {
        let parts = cases
            .lines_of(case)
            .map(|lines| Ok::<_, crate::Error>(case_output(&test.answer.bytes()?, &output.bytes()?, lines)));
        (failure.expected, failure.printed) = parts.transpose()?.unzip();
    }
    if let (Some(builtin), true) = (jury.problem.builtin_solver(), compared) {
        jury.each_case(&cases.document.with_cases(&[case])[..], |case| {
            builtin.explain(case).map(|reason| failure.reason = Some(reason))
        })?;
    }
    if depth == Depth::Rerun && cases.count() > 1 {
        let alone = verdict_on(case..case + 1).filter(|&verdict| verdict != Verdict::JudgeError);
        failure.fails_alone = alone.map(|verdict| verdict != Verdict::Accepted);
    }
    Ok(failure)
}

fn lines_of(file: &Blob, numbers: &Range<u64>) -> Result<String> {
    let text = file.bytes()?;
    let lines = non_blank_lines(&text).filter(|(number, _)| numbers.contains(number));
    Ok(excerpt(&Vec::from_iter(lines.map(|(_, line)| line.trim_ascii_end())).join(&b'\n')))
}

/// The expected and the printed text of the case that has these lines of the answer.
fn case_output(answer: &[u8], output: &[u8], lines: Range<usize>) -> (String, String) {
    fn part(text: &[u8], lines: Range<usize>) -> Vec<u8> {
        non_blank_lines(text)
            .take(lines.end)
            .skip(lines.start)
            .map(|(_, line)| line.trim_ascii_end())
            .collect::<Vec<_>>()
            .join(&b'\n')
    }
    fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
    }
    let (before, expected) = (part(answer, 0..lines.start), part(answer, lines.clone()));
    let skipped = tokens(&before).count();
    // An output that is right so far, but breaks its lines elsewhere, is matched token by token.
    let printed = if tokens(&part(output, 0..lines.start)).count() != skipped
        && tokens(output).take(skipped).eq(tokens(&before))
    {
        tokens(output).skip(skipped).take(tokens(&expected).count()).collect::<Vec<_>>().join(&b' ')
    } else {
        part(output, lines)
    };
    (excerpt(&expected), excerpt(&printed))
}

/// The last lines that each side printed.
fn transcript(printed: &[(Speaker, Vec<u8>)]) -> String {
    let mut lines = Vec::new();
    for (speaker, bytes) in printed {
        let who = if *speaker == Speaker::Solution { "program" } else { "  judge" };
        lines.extend(
            bytes
                .trim_ascii_end()
                .split(|&byte| byte == b'\n')
                .map(|line| format!("{who}: {}", shortened(line))),
        );
    }
    let skipped = lines.len().saturating_sub(2 * SHOWN_LINES);
    lines.splice(..skipped, (skipped > 0).then(|| "…".to_owned()));
    lines.join("\n")
}
