//! A solution in talk with the interactor, and who is to blame when that ends badly.

use super::stages::program_ruling;
use super::{Attempt, Jury, Test, broken};
use crate::check::{ANSWER, INPUT, OUTPUT, Protocol, Ruling, Status};
use crate::error::Result;
use crate::files::Blob;
use crate::problem::JuryProgram;
use crate::run::{Conversation, End, Job, Limits, Program, Stall};

impl Jury<'_> {
    pub(super) fn interact<G>(
        &self,
        program: &Program,
        test: &Test,
        limits: Limits,
        interactor: &JuryProgram,
        turn: impl FnOnce() -> G,
    ) -> Result<Attempt> {
        let (other, job) =
            (self.program("interactor", &interactor.source)?, interactor_job(interactor, test));
        let talk = {
            let _turn = turn();
            self.runner.converse((program, &Job::new(limits)), (&other, &job))?
        };
        let ruling = match talk.interactor.end {
            _ if talk.stall == Some(Stall::InteractorUnflushed) => Ruling::jury_failure(format!(
                "the interactor {} does not flush what it prints",
                interactor.source.name
            )),
            End::Exited(code) => program_ruling(interactor.protocol, code, &talk.interactor, &test.terms)?,
            _ => broken("interactor", &interactor.source, &job, &talk.interactor).into(),
        };
        // The protocols know only checkers.
        let ruling = match (ruling.status(), ruling.message().strip_prefix("the checker ")) {
            (Status::JuryFailure, Some(fault)) => {
                Ruling::jury_failure(format!("the interactor {} {fault}", interactor.source.name))
            }
            _ => ruling,
        };
        let attempt = if ruling_stands(&talk, &ruling) {
            let ruling = match (ruling.status(), &self.problem.checker) {
                (Status::Accepted, Some(_)) => {
                    let log =
                        talk.interactor.collected.get(OUTPUT).cloned().unwrap_or_else(|| Blob::new(&[][..]));
                    self.check_test(test, &log)?
                }
                _ => ruling,
            };
            Attempt::ruled(ruling, talk.solution)
        } else {
            let mut attempt = Attempt::stopped(program, limits, talk.solution);
            attempt.message += match talk.stall {
                Some(Stall::SolutionSilent) => {
                    "; the judge was waiting for it: flush the output after every line"
                }
                Some(Stall::SolutionNotReading) => "; it neither read what the judge said nor ended",
                _ => "",
            };
            attempt
        };
        Ok(Attempt { transcript: talk.transcript, ..attempt })
    }
}

/// Whether the interactor's ruling decides, and not the way in which the solution ended. When one
/// side breaks off, the other is bound to fail as well, and only the first failure counts.
fn ruling_stands(talk: &Conversation, ruling: &Ruling) -> bool {
    let interactor_hung = !matches!(talk.interactor.end, End::Exited(_) | End::Signalled(_))
        || talk.stall == Some(Stall::InteractorUnflushed);
    let refused_first =
        talk.interactor_ended_first && !matches!(ruling.status(), Status::Accepted | Status::Partial(_));
    interactor_hung || refused_first || talk.solution.end == End::Exited(0)
}

/// The arguments are a checker's, except that testlib's interactor writes the output file, as a log.
fn interactor_job(interactor: &JuryProgram, test: &Test) -> Job {
    let mut call = interactor.protocol.call(&[&interactor.flags[..], &test.terms.checker_flags].concat());
    call.collect.extend((interactor.protocol == Protocol::Testlib).then(|| OUTPUT.to_owned()));
    Job {
        arguments: call.arguments,
        files: vec![(INPUT.to_owned(), test.input.clone()), (ANSWER.to_owned(), test.answer.clone())],
        folders: call.folders,
        collect: call.collect,
        ..Job::new(Limits::JURY)
    }
}
