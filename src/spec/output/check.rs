//! Checks an output, one case at a time: first the input, then the jury's answer, and then the output.

use super::OutputSpec;
use super::claims::{Claims, Comparison};
use crate::check::{CaseLines, Files, Ruling, Status};
use crate::error::{Error, Fault, Result};
use crate::spec::expr::{Lookups, Values};
use crate::spec::read::{Listener, OutputMistake, read_input_into, read_output};
use crate::text::{Scanner, counted, quoted};

impl OutputSpec {
    /// `has_answer` is false on judges that do not give the jury's answer to a checker.
    pub(crate) fn check(&self, files: Files, has_answer: bool) -> Ruling {
        if !has_answer && self.needs_answer() {
            return Ruling::jury_failure(
                "the output spec needs the jury's answer, and this protocol does not pass it",
            );
        }
        files.check(|Files { input, output, answer }| {
            let mut values = Values::new(self.output.variables.len());
            values.lookups = Lookups::new(self.traits().searches, self.traits().prefers_largest());
            let mut checker = CaseChecker {
                spec: self,
                output: output.started(),
                answer: has_answer.then(|| answer.started()),
                claims: Claims::new(&self.output, self.traits()),
                cases: 0,
                ruling: None,
            };
            let read = read_input_into::<_, false>(values, &self.input, input.started(), &mut checker);
            checker.finish(read)
        })
    }
}

struct CaseChecker<'a, 's> {
    spec: &'a OutputSpec,
    output: &'a mut Scanner<'s>,
    answer: Option<&'a mut Scanner<'s>>,
    claims: Claims<'a>,
    cases: usize,
    /// After a mistake of the contestant, the jury's files are still read to their end. A jury failure ends all.
    ruling: Option<Ruling>,
}

impl CaseChecker<'_, '_> {
    fn has_cases(&self) -> bool {
        self.spec.input.case_count().is_some()
    }

    fn in_case(&self, status: Status, message: &str) -> Ruling {
        match self.has_cases() {
            true => Ruling::new(status, format!("case {}: {message}", self.cases)).of_case(self.cases),
            false => Ruling::new(status, message),
        }
    }

    /// The ruling for a case that could not be read from the jury's answer, or else from the output.
    fn ruling_for(&self, OutputMistake { error, is_malformed }: OutputMistake, is_jurys: bool) -> Ruling {
        let message = error.message();
        match error.fault() {
            Fault::Invalid if is_jurys => {
                self.in_case(Status::JuryFailure, &format!("in the jury's answer, {message}"))
            }
            Fault::Invalid if is_malformed => self.in_case(Status::PresentationError, message),
            Fault::Invalid => self.in_case(Status::WrongAnswer, message),
            _ => {
                let file = if is_jurys { "the jury's answer" } else { "this output" };
                self.in_case(
                    Status::JuryFailure,
                    &format!("the output spec cannot be evaluated for {file}: {message}"),
                )
            }
        }
    }

    fn check_case(&mut self, values: &mut Values) -> Result<(), Ruling> {
        let mut answer_lines = 0..0;
        self.claims.start_answer();
        if let Some(answer) = &mut self.answer {
            let start = answer.position();
            let read = read_output(values, &self.spec.output, answer, &mut self.claims);
            answer_lines = start.lines_until(answer.position());
            read.map_err(|mistake| self.ruling_for(mistake, true))?;
        }
        if self.ruling.is_some() {
            return Ok(());
        }
        self.claims.start_output();
        let start = self.output.position();
        let read = read_output(values, &self.spec.output, self.output, &mut self.claims);
        // Reading stops before a bad token, which may be the first one of its line.
        let stop = read.as_ref().err().and_then(|mistake| mistake.error.position());
        let lines =
            stop.map_or_else(|| start.lines_until(self.output.position()), |stop| start.line..stop.line + 1);
        let ruling = match read.map(|()| self.claims.finish()) {
            Ok(Comparison::Equal) => return Ok(()),
            Ok(Comparison::Wrong(message)) => self.in_case(Status::WrongAnswer, &message),
            Ok(Comparison::JuryFailure(message)) => self.in_case(Status::JuryFailure, &message),
            Err(mistake) => self.ruling_for(mistake, false),
        };
        Err(ruling.with_case_lines(CaseLines { output: lines, answer: answer_lines }))
    }

    fn finish(mut self, input: Result<usize>) -> Result<Ruling, Ruling> {
        if let Some(failure) = self.ruling.take_if(|ruling| ruling.status() == Status::JuryFailure) {
            return Err(failure);
        }
        input.map_err(|error| Ruling::jury_failure(format!("in the input, {}", error.headline())))?;
        if let Some(extra) = self.answer.as_deref_mut().and_then(extra_token) {
            return Err(Ruling::jury_failure(format!("in the jury's answer, {extra}")));
        }
        let summary =
            if self.has_cases() { counted(self.cases, "case") } else { "the output is valid".to_owned() };
        let mistake = self.ruling.or_else(|| extra_token(self.output).map(Ruling::wrong_answer));
        mistake.map_or(Ok(Ruling::accepted(summary)), Err)
    }
}

fn extra_token(file: &mut Scanner) -> Option<String> {
    file.skip_blanks()?;
    Some(format!(
        "line {}: expected nothing after the last answer, found {}",
        file.position().line,
        quoted(file.peek_token())
    ))
}

impl Listener for CaseChecker<'_, '_> {
    const ALLOWS_MISSING_TERMINATOR: bool = true;

    fn end_case(&mut self, values: &mut Values) -> Result<()> {
        self.cases += 1;
        let Err(ruling) = self.check_case(values) else { return Ok(()) };
        let is_final = ruling.status() == Status::JuryFailure;
        self.ruling = Some(ruling);
        if is_final { Err(Error::tool("the check has ended")) } else { Ok(()) }
    }
}
