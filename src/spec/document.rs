//! An input in its canonical layout, cut into cases.

use std::borrow::Cow;
use std::ops::Range;

use super::Spec;
use super::case::Visitor;
use super::expr::Values;
use super::model::{Kind, Model, Slot};
use super::read::{Listener, is_layout, walk};
use crate::error::Result;
use crate::text::{Scanner, decode, is_blank};

/// An input that has been read leniently. Cases are indexed from 0; an index past the last panics.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    spec: Spec,
    text: Vec<u8>,
    cases: Vec<Range<usize>>,
    /// Where the number of cases is written, if it is.
    count: Option<Range<usize>>,
}

impl Spec {
    /// Reads an input in any layout or usual encoding. Its values are still checked.
    pub(crate) fn document(&self, input: &[u8]) -> Result<Document> {
        let document = Document { spec: self.clone(), text: Vec::new(), cases: Vec::new(), count: None };
        let count = self.model.cases().map(|cases| cases.count);
        let mut writer = Writer { model: &self.model, count, document };
        walk::<_, false>(&self.model, &mut Scanner::new(&*plain_blanks(input)), &mut writer)?;
        Ok(writer.document)
    }
}

/// The input in UTF-8, with a space for each unusual blank.
pub(super) fn plain_blanks(input: &[u8]) -> Cow<'_, [u8]> {
    if input.iter().all(|&byte| byte.is_ascii_graphic() || is_blank(byte)) {
        return Cow::Borrowed(input);
    }
    decode(input).replace(|character| character != '\n' && is_layout(character), " ").into_bytes().into()
}

impl Document {
    pub(crate) fn cases(&self) -> usize {
        self.cases.len()
    }

    /// The same values in the canonical layout.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        self.text.clone()
    }

    /// A whole input of only these cases, with its count or terminator.
    pub(crate) fn with_cases(&self, indices: &[usize]) -> Vec<u8> {
        let (Some(first), Some(last)) = (self.cases.first(), self.cases.last()) else {
            return self.to_bytes();
        };
        let mut input = self.text[..first.start].to_vec();
        if let Some(count) = &self.count {
            input.splice(count.clone(), indices.len().to_string().into_bytes());
        }
        for &index in indices {
            input.extend_from_slice(&self.text[self.cases[index].clone()]);
        }
        input.extend_from_slice(&self.text[last.end..]);
        input
    }

    /// The lines of one case.
    pub(crate) fn case_text(&self, index: usize) -> Vec<u8> {
        self.text[self.cases[index].clone()].to_vec()
    }

    /// One case in short, as [`Case`](super::Case) displays.
    pub(crate) fn describe_case(&self, index: usize) -> String {
        // A rule may speak of the number of cases, and so refuse the case on its own.
        self.describe(&self.with_cases(&[index]), 1)
            .or_else(|| self.describe(&self.text, index + 1))
            .unwrap_or_default()
    }

    fn describe(&self, input: &[u8], number: usize) -> Option<String> {
        let stop_at =
            |case: &super::Case| if case.number() == number { Err(case.to_string()) } else { Ok(()) };
        let mut visitor = Visitor::new(&self.spec, stop_at);
        walk::<_, false>(&self.spec.model, &mut Scanner::new(input), &mut visitor).err().and(visitor.refusal)
    }
}

struct Writer<'m> {
    model: &'m Model,
    count: Option<Slot>,
    document: Document,
}

/// Puts a space at the end of `text`, unless a line starts there.
pub(super) fn separate(text: &mut Vec<u8>) {
    if text.last().is_some_and(|&byte| byte != b'\n') {
        text.push(b' ');
    }
}

impl Listener for Writer<'_> {
    fn number(&mut self, slot: Slot, number: i64, _: (i64, i64), _: &Values) {
        let (variable, text) = (&self.model.variables[slot], &mut self.document.text);
        if !matches!(variable.kind, Kind::Text(_) | Kind::Counter) {
            separate(text);
            let start = text.len();
            variable.print(number, text);
            if self.count == Some(slot) {
                self.document.count = Some(start..text.len());
            }
        }
    }

    fn text(&mut self, _: Slot, text: &[u8]) {
        if !text.is_empty() {
            separate(&mut self.document.text);
            self.document.text.extend_from_slice(text);
        }
    }

    fn literal(&mut self, word: &str) {
        self.text(0, word.as_bytes());
    }

    fn end_line(&mut self) {
        self.document.text.push(b'\n');
    }

    fn begin_case(&mut self) {
        let start = self.document.text.len();
        self.document.cases.push(start..start);
    }

    fn end_case(&mut self) -> Result<()> {
        if let Some(case) = self.document.cases.last_mut() {
            case.end = self.document.text.len();
        }
        Ok(())
    }
}
