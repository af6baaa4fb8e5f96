//! An input that a program fails on: making sure that the fault is the program's, and making the
//! input as small as it can be.

use std::io::Read;
use std::time::Instant;

use crate::error::{Error, Fault, Result};
use crate::files::Blob;
use crate::jury::{Attempt, Jury, Test};
use crate::problem::Reference;
use crate::run::{End, Limits, Program};
use crate::text::show_size;
use crate::verdict::Verdict;

/// Larger inputs are not taken apart, which would cost many times their size in memory.
const MAX_SHRUNK: u64 = 64 << 20;

pub(super) struct Witness {
    pub(super) test: Test,
    pub(super) attempt: Attempt,
}

/// What shrinking came to.
pub(super) struct Shrinking {
    /// `None` if nothing smaller fails.
    pub(super) smaller: Option<Witness>,
    pub(super) tries: usize,
    /// No step of the shrinker is left that would make it smaller.
    pub(super) finished: bool,
}

/// Shows the start of the input that one of the problem's programs failed on.
pub(super) fn on_input(error: Error, input: &Blob) -> Error {
    const SHOWN: u64 = 300;
    let mut start = Vec::new();
    let _ = input.open().map(|input| input.take(SHOWN).read_to_end(&mut start));
    let more = if input.size() > SHOWN {
        format!("… ({} in all)", show_size(input.size()))
    } else {
        String::new()
    };
    error.note(format!("the input:\n{}{more}", String::from_utf8_lossy(&start)))
}

/// An attempt in which a failure of the checker or the interactor is the problem's error.
pub(super) fn try_on(jury: &Jury, program: &Program, test: &Test, limits: Limits) -> Result<Attempt> {
    unless_jury_failed(jury.attempt_within(program, test, limits)?, test)
}

pub(super) fn try_alone(jury: &Jury, program: &Program, test: &Test) -> Result<Attempt> {
    unless_jury_failed(jury.attempt_alone(program, test)?, test)
}

fn unless_jury_failed(attempt: Attempt, test: &Test) -> Result<Attempt> {
    if attempt.verdict != Verdict::JudgeError {
        return Ok(attempt);
    }
    let failed = Error::problem(attempt.message).note(format!("while checking an output for {}", test.name));
    Err(on_input(failed, &test.input))
}

impl Witness {
    /// Fails unless the reference passes where the program did not.
    pub(super) fn vouch(&self, jury: &Jury) -> Result<()> {
        let Self { test, attempt } = self;
        let refusal = match &jury.problem.reference {
            Some(Reference::Program(source)) => {
                let reference = jury.program(crate::jury::REFERENCE, source)?;
                let own = match attempt.verdict {
                    Verdict::TimeLimit | Verdict::MemoryLimit => jury.attempt_alone(&reference, test)?,
                    _ => jury.attempt_within(&reference, test, jury.reference_limits())?,
                };
                (own.verdict != Verdict::Accepted)
                    .then(|| format!("{}: {}", own.verdict.words(), own.message))
            }
            _ => jury.reference_rejection(test, &test.answer)?,
        };
        refusal.map_or(Ok(()), |refusal| {
            let refused = Error::problem(format!("the reference itself fails on {}: {refusal}", test.name));
            Err(on_input(refused, &test.input).help("mend the reference, the checker or the limits"))
        })
    }

    /// Whether `attempt` failed as this one did. A time-out must be a clear one, or shrinking
    /// would end on the limit itself, where the next run may pass.
    pub(super) fn is_like(&self, attempt: &Attempt, program: &Program, limits: Limits) -> bool {
        let is_close = attempt.outcome.end == End::CpuLimit
            && attempt.outcome.cpu < program.time_limit(limits.time).mul_f64(1.1);
        attempt.verdict == self.attempt.verdict && !is_close
    }

    /// `None` without a spec. Every candidate is validated, solved and checked as a test would be.
    pub(super) fn shrink(
        &self,
        jury: &Jury,
        program: &Program,
        limits: Limits,
        deadline: Instant,
    ) -> Result<Option<Shrinking>> {
        let Some(spec) = jury.problem.spec_of(self.test.group) else { return Ok(None) };
        if self.test.input.size() > MAX_SHRUNK {
            return Ok(Some(Shrinking { smaller: None, tries: 0, finished: false }));
        }
        let (mut smaller, mut tries) = (None, 0);
        let mut still_fails = |input: &[u8]| {
            tries += 1;
            let found = self.on_other_input(jury, program, limits, Blob::new(input.to_vec()));
            let found = found.map_err(|error| error.note("while shrinking a failing input"))?;
            Ok(found.map(|found| smaller = Some(found)).is_some())
        };
        let mut input = self.test.input.bytes()?.into_owned();
        // Where the checker names the case, most of the file can go at once.
        if let Some(number) = self.attempt.ruling.as_ref().and_then(|ruling| ruling.case) {
            let document = spec.document(&input)?;
            let guesses =
                [1, 2].into_iter().filter(|&kept| kept <= number && kept.max(number - 1) < document.cases());
            for guess in guesses.map(|kept| document.with_cases(&Vec::from_iter(number - kept..number))) {
                if still_fails(&guess)? {
                    input = guess;
                    break;
                }
            }
        }
        let finished = spec.shrink(&input, deadline, &mut still_fails)?;
        Ok(Some(Shrinking { smaller, tries, finished }))
    }

    fn on_other_input(
        &self,
        jury: &Jury,
        program: &Program,
        limits: Limits,
        input: Blob,
    ) -> Result<Option<Self>> {
        match jury.validate_with(&input, self.test.group, &self.test.options) {
            Err(error) if error.fault() == Fault::Invalid => return Ok(None),
            valid => valid.map_err(|error| on_input(error, &input))?,
        };
        let answer = jury.solve(&input).map_err(|error| on_input(error, &input))?;
        let test = Test { input, answer, ..self.test.clone() };
        let attempt = try_on(jury, program, &test, limits)?;
        Ok(self.is_like(&attempt, program, limits).then_some(Self { test, attempt }))
    }

    /// Whether the program fails again on every run: of many runs, where they are quick.
    pub(super) fn repeats(&self, jury: &Jury, program: &Program) -> Result<bool> {
        for _ in 0..(300 / self.attempt.outcome.cpu.as_millis().max(1)).clamp(2, 30) {
            if try_on(jury, program, &self.test, jury.problem.limits)?.verdict == Verdict::Accepted {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
