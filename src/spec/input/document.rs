//! A read-only input, as text in the standard layout that is split into cases.
//!
//! It needs only as much memory as the text, while an [`Input`](super::Input) needs 32 bytes for each token.

use std::ops::Range;

use super::read_tokens;
use crate::error::Result;
use crate::spec::Spec;
use crate::spec::case::{Case, visit_cases};
use crate::spec::token::Token;
use crate::text::Scanner;

/// Cases are indexed from 0. An index that is out of range causes a panic.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    spec: Spec,
    text: Vec<u8>,
    /// The offset where the first case starts, and the offset where each case ends.
    boundaries: Vec<usize>,
    /// The position of the number of cases, if the input contains it.
    count: Option<Range<usize>>,
}

impl Spec {
    /// Reads an input with any layout and in any common encoding. Its values are still checked.
    pub(crate) fn document(&self, input: &[u8]) -> Result<Document> {
        let (model, mut text, mut boundaries, mut count) = (&self.model, Vec::new(), Vec::new(), None);
        let case_count = model.case_count();
        read_tokens(
            model,
            input,
            true,
            #[inline(always)]
            |token| {
                token.write(model, &mut text);
                match token {
                    Token::BeginLoop(id) | Token::EndRow(id) if model.loops[id].cases.is_some() => {
                        boundaries.push(text.len())
                    }
                    Token::Number(slot, number) if case_count == Some(slot) => {
                        count = Some(text.len() - model.variables[slot].show(number).len()..text.len());
                    }
                    _ => {}
                }
            },
        )?;
        let boundaries = if case_count.is_some() { boundaries } else { vec![0, text.len()] };
        Ok(Document { spec: self.clone(), text, boundaries, count })
    }
}

impl Document {
    pub(crate) fn cases(&self) -> usize {
        self.boundaries.len() - 1
    }

    /// The same values in the standard layout.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        self.text.clone()
    }

    /// A complete input that contains only these cases, with its count or terminator.
    pub(crate) fn with_cases(&self, indices: &[usize]) -> Vec<u8> {
        let mut input = self.text[..self.boundaries[0]].to_vec();
        if let Some(count) = &self.count {
            input.splice(count.clone(), indices.len().to_string().into_bytes());
        }
        for &index in indices {
            input.extend_from_slice(&self.text[self.boundaries[index]..self.boundaries[index + 1]]);
        }
        input.extend_from_slice(&self.text[self.boundaries[self.cases()]..]);
        input
    }

    /// The lines of one case.
    pub(crate) fn case_text(&self, index: usize) -> Vec<u8> {
        self.text[self.boundaries[index]..self.boundaries[index + 1]].to_vec()
    }

    /// A summary of one case, as [`Case`] displays it.
    pub(crate) fn describe_case(&self, index: usize) -> String {
        let describe = |input: &[u8], number: usize| {
            let stop = |case: &Case| if case.number() == number { Err(case.to_string()) } else { Ok(()) };
            visit_cases(&self.spec, &mut Scanner::new(input), stop).ok().flatten()
        };
        // A case alone may be invalid, because the spec may depend on the number of cases.
        describe(&self.with_cases(&[index]), 1)
            .or_else(|| describe(&self.text, index + 1))
            .unwrap_or_default()
    }
}
