//! A solution and a test may contain the same text in different encodings. That is not the contestant's
//! mistake, so a solution that fails gets the test again in its own encoding.

use encoding_rs::{Encoding, UTF_8};

use super::{Attempt, Jury, SolutionRun, Test};
use crate::error::Result;
use crate::files::Blob;
use crate::run::Program;
use crate::text::encoding_of;
use crate::verdict::Verdict;

impl Jury<'_> {
    /// Returns the `first` attempt, unless another one earns more.
    pub(super) fn best_in_any_encoding(&self, run: &SolutionRun, mut first: Attempt) -> Result<Attempt> {
        if !matches!(first.verdict, Verdict::WrongAnswer | Verdict::PresentationError | Verdict::RuntimeError)
        {
            return Ok(first);
        }
        for (index, program) in [run.program].into_iter().chain(run.program.as_saved()).enumerate() {
            let converted = converted(run.test, program, run.program.saved_in())?;
            let Some(test) = converted.as_ref().or((index > 0).then_some(run.test)) else { continue };
            let attempt = self.kind.attempt(self, &SolutionRun { program, test, ..*run })?;
            if attempt.verdict == Verdict::Accepted {
                return Ok(attempt);
            } else if attempt.share > first.share {
                first = attempt;
            } else if index == 0 && attempt.message != first.message {
                first.message +=
                    &format!("; with the test in {}: {}", program.encoding().name(), attempt.message);
            }
        }
        Ok(first)
    }
}

/// The test in the program's encoding, if that changes it and loses nothing. A test that is not in UTF-8
/// is most likely in the encoding of the source.
fn converted(test: &Test, program: &Program, saved_in: Option<&'static Encoding>) -> Result<Option<Test>> {
    if test.input.is_ascii()? && test.answer.is_ascii()? {
        return Ok(None);
    }
    let files = [test.input.bytes()?, test.answer.bytes()?];
    let convert = |bytes: &[u8]| {
        let from = match str::from_utf8(bytes) {
            Ok(_) => UTF_8,
            Err(_) => saved_in.unwrap_or_else(|| encoding_of(&files.concat())),
        };
        let text = from.decode_without_bom_handling_and_without_replacement(bytes)?;
        let (converted, _, is_lossy) = program.encoding().encode(&text);
        (!is_lossy && !bytes.contains(&0)).then(|| converted.into_owned())
    };
    let both = convert(&files[0]).zip(convert(&files[1]));
    let changed = both.filter(|(input, answer)| **input != *files[0] || **answer != *files[1]);
    Ok(changed.map(|(input, answer)| Test {
        input: Blob::new(input),
        answer: Blob::new(answer),
        ..test.clone()
    }))
}
