//! Output-only problems: a submission is a file for each test. A program, such as the reference solution, is
//! run as in a batch problem.

use super::batch::Batch;
use super::{Kind, SolutionRun};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::jury::{Attempt, Jury};
use crate::problem::Problem;
use crate::problem::outputs::{OUTPUT_ONLY, find, output_name};
use crate::run::{Outcome, Source};
use crate::text::{printable, show_size};
use crate::verdict::Verdict;

pub(super) struct OutputOnly;

impl Kind for OutputOnly {
    fn name(&self) -> &'static str {
        OUTPUT_ONLY
    }

    fn check_settings(&self, problem: &Problem) -> Result<()> {
        let unused = Error::problem("an output-only problem cannot have an interactor");
        problem.interactor.as_ref().map_or(Ok(()), |_| Err(unused.help("remove `kind` or `interactor`")))
    }

    fn programs<'a>(&self, _: &'a Problem) -> Vec<(&'static str, &'a Source)> {
        Vec::new()
    }

    fn has_output(&self) -> bool {
        true
    }

    fn answer(&self, jury: &Jury, input: &Blob) -> Result<Blob> {
        Batch.answer(jury, input)
    }

    fn attempt(&self, jury: &Jury, run: &SolutionRun) -> Result<Attempt> {
        let Some(files) = run.program.outputs() else { return Batch.attempt(jury, run) };
        let unchecked = |verdict, message: String| {
            let nothing = Outcome::of_output(Blob::new(&[][..]));
            Ok(Attempt::unchecked(verdict, printable(message.as_bytes()), nothing))
        };
        let secret_tests = || jury.problem.tests.iter().filter(|test| !test.sample);
        // If the problem has only samples, they are what the contestant must solve.
        if run.test.is_sample() && secret_tests().next().is_some() {
            return unchecked(Verdict::Accepted, "a sample needs no output".to_owned());
        }
        let name = output_name(&run.test.name, &run.test.options);
        let is_only_choice = files.len() == 1 && secret_tests().nth(1).is_none();
        let found = find(&name, files.iter().map(|file| &*file.0)).or(is_only_choice.then_some(0));
        let Some((name, output)) = found.map(|index| &files[index]) else {
            return unchecked(Verdict::WrongAnswer, format!("the submission has no file {name}"));
        };
        if output.size() > run.limits.output {
            return unchecked(
                Verdict::OutputLimit,
                format!("{name} is larger than {}", show_size(run.limits.output)),
            );
        }
        // A shell or an editor may have saved it in UTF-16, or with CRLF.
        let output = output.normalized()?.unwrap_or_else(|| output.clone());
        Ok(Attempt::from_ruling(jury.check_test(run.test, &output)?, Outcome::of_output(output)))
    }
}
