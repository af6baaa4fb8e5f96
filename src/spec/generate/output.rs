//! The generator's buffer. Only output that is still in it can be generated again.

use std::io::Write;
use std::ops::Range;

use super::{Attempt, Failure};
use crate::error::Error;
use crate::spec::read::starts_with_line;
use crate::text::show_size;

const BUFFER_SIZE: usize = 256 << 10;
/// The size for a spec whose generation may fail near its end.
const LARGE_BUFFER_SIZE: usize = 32 << 20;
const MAX_OUTPUT: u64 = 16 << 30;
/// How many bytes failed attempts may discard, in addition to a multiple of the bytes that are kept.
const MAX_DISCARDED: u64 = 64 << 20;

pub(super) struct Output<'o> {
    target: &'o mut dyn Write,
    /// Each token is followed by a space. At the end of a line, that space becomes a newline.
    pub(super) buffer: Vec<u8>,
    capacity: usize,
    pub(super) written: u64,
    /// The cost of the small failed attempts, and of the large ones.
    discarded: [u64; 2],
    is_first_version: bool,
    /// The buffer is not written while this is above 0.
    pub(super) holds: u32,
    pub(super) cases: Option<OpenCases<'o>>,
}

/// The cases that a reader might still take for the line that ends the cases. There are several only if a
/// case has fewer tokens than that line.
pub(super) struct OpenCases<'m> {
    starts: Vec<u64>,
    terminator: &'m [String],
    source: Range<usize>,
}

impl<'o> Output<'o> {
    pub(super) fn new(target: &'o mut dyn Write, is_first_version: bool, may_fail_late: bool) -> Self {
        let capacity = if may_fail_late && !is_first_version { LARGE_BUFFER_SIZE } else { BUFFER_SIZE };
        Self {
            target,
            buffer: Vec::new(),
            capacity,
            written: 0,
            discarded: [0; 2],
            is_first_version,
            holds: 0,
            cases: None,
        }
    }

    #[inline(always)]
    pub(super) fn offset(&self) -> u64 {
        self.written + self.buffer.len() as u64
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.buffer.len() >= self.capacity && self.holds == 0
    }

    /// Removes a failed attempt, which took `steps` to check. Returns false if it was already written, or if
    /// too much work has been lost.
    pub(super) fn discard_from(&mut self, start: u64, steps: u64) -> bool {
        // Each byte that is kept pays for some bytes that are discarded. Many small failures
        // are usual, as when distinct rows almost fill their range. Many large ones are not.
        let work = if self.is_first_version { 0 } else { 16 * steps };
        let cost = (self.offset() - start + work).max(256);
        let (discarded, allowance) = match cost {
            _ if self.is_first_version => (&mut self.discarded[0], 1024),
            ..=65_536 => (&mut self.discarded[0], 512),
            _ => (&mut self.discarded[1], 16),
        };
        if start < self.written || *discarded > MAX_DISCARDED + allowance * start {
            return false;
        }
        *discarded += cost;
        self.buffer.truncate((start - self.written) as usize);
        true
    }

    /// Notes that a case starts here, in a loop that this line ends.
    pub(super) fn begin_case(&mut self, terminator: &'o [String], source: &Range<usize>) {
        let (offset, earlier) = (self.offset(), self.cases.as_ref().map_or(&[][..], |cases| &cases.starts));
        let open =
            earlier.iter().copied().filter(|&start| start < offset && self.is_undecided(start, terminator));
        self.cases =
            Some(OpenCases { starts: open.chain([offset]).collect(), terminator, source: source.clone() });
    }

    fn text_from(&self, start: u64) -> Option<&[u8]> {
        Some(&self.buffer[start.checked_sub(self.written)? as usize..])
    }

    /// Whether the tokens from this offset are all those of the terminator so far.
    fn is_undecided(&self, start: u64, terminator: &[String]) -> bool {
        self.text_from(start).is_some_and(|text| {
            let tokens = text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
            tokens
                .zip(terminator.iter().map(String::as_bytes).chain([&b""[..]]))
                .all(|(token, word)| token == word)
        })
    }

    /// Fails if a reader would take the start of a case for the end of the cases.
    pub(super) fn check_cases(&self) -> Attempt {
        let Some(OpenCases { starts, terminator, source }) = &self.cases else { return Ok(()) };
        let is_mistaken = starts
            .iter()
            .filter_map(|&start| self.text_from(start))
            .any(|text| starts_with_line(text, terminator));
        if is_mistaken { Err(Failure::Stuck(source.clone())) } else { Ok(()) }
    }

    pub(super) fn flush(&mut self) -> Attempt {
        // A case that looks like the terminator so far stays in the buffer.
        if self
            .cases
            .as_ref()
            .is_some_and(|cases| cases.starts.iter().any(|&start| self.is_undecided(start, cases.terminator)))
        {
            return Ok(());
        }
        self.check_cases()?;
        let fatal = |message: String| Failure::Fatal(Error::tool(message));
        self.written += self.buffer.len() as u64;
        if self.written > MAX_OUTPUT {
            return Err(fatal(format!("the input exceeded the limit of {}", show_size(MAX_OUTPUT))));
        }
        let written = self.target.write_all(&self.buffer);
        written.map_err(|cause| fatal(format!("cannot write the input: {cause}")))?;
        self.buffer.clear();
        Ok(())
    }

    pub(super) fn word(&mut self, word: &[u8]) {
        self.buffer.extend_from_slice(word);
        self.buffer.extend((!word.is_empty()).then_some(b' '));
    }

    #[inline(always)]
    pub(super) fn end_line(&mut self) {
        match self.buffer.last_mut() {
            Some(last @ b' ') => *last = b'\n',
            _ => self.buffer.push(b'\n'),
        }
    }
}
