//! Deciding whether an output is right: rulings, readers and the way a checker is run.

mod call;
mod exact;
mod pair;
mod protocol;
mod reader;
mod ruling;
mod sequence;
mod standard;
mod unordered;
mod values;

use std::io::Read;

pub(crate) use call::{ANSWER, INPUT, OUTPUT};
pub(crate) use protocol::{Protocol, Reply, Request};
pub use reader::Reader;
pub(crate) use reader::Role;
pub(crate) use ruling::Lines;
pub use ruling::{Ruling, Status};
pub(crate) use sequence::Layout;
pub(crate) use standard::{KattisFlags, Standard};
pub(crate) use values::Values;

/// The three files of one check.
#[non_exhaustive]
pub struct Files<'a> {
    /// The test's input. A fault in it is the jury's.
    pub input: Reader<'a>,
    /// What the contestant printed.
    pub output: Reader<'a>,
    /// The jury's answer. A fault in it is the jury's.
    pub answer: Reader<'a>,
}

impl<'a> Files<'a> {
    /// Wraps three streams, in testlib's order.
    pub fn new(input: impl Read + 'a, output: impl Read + 'a, answer: impl Read + 'a) -> Self {
        Self {
            input: Reader::new(Role::Input, input),
            output: Reader::new(Role::Output, output),
            answer: Reader::new(Role::Answer, answer),
        }
    }

    /// Runs a checker, which ends early with `?` or returns its ruling.
    ///
    /// Output that an accepting checker left unread is a presentation error. A file that could
    /// not be read is a jury failure, whatever the checker made of it. So is a rejection by an
    /// answer in UTF-16.
    pub fn check(mut self, checker: impl FnOnce(&mut Self) -> Result<Ruling, Ruling>) -> Ruling {
        let (Ok(mut ruling) | Err(mut ruling)) = checker(&mut self);
        if matches!(ruling.status(), Status::Accepted | Status::Partial(_))
            && let Err(leftover) = self.output.end()
        {
            ruling = leftover;
        }
        match ruling.status() {
            Status::Accepted => {}
            _ if self.answer.scanner.is_utf16() => {
                ruling = Ruling::jury_failure("the jury's answer is UTF-16; save it as UTF-8")
            }
            Status::WrongAnswer | Status::PresentationError if self.output.scanner.is_utf16() => {
                ruling = ruling.because("the output is UTF-16, as Windows PowerShell's `>` saves it");
            }
            _ => {}
        }
        let failure = [self.input, self.output, self.answer].iter_mut().find_map(Reader::failure);
        failure.unwrap_or(ruling)
    }
}
