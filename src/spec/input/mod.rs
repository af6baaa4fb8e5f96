//! A parsed input that can be edited. It is a flat list of tokens, and each token knows its variable.

pub(super) mod document;
mod repair;

use std::borrow::Cow;
use std::ops::{Deref, Range};

pub(super) use repair::repair;

use super::Spec;
use super::expr::{Slot, Values};
use super::model::{Kind, Model};
use super::read::{Listener, is_layout, read_input};
use super::token::Token;
use crate::error::Result;
use crate::text::{Scanner, decode, is_blank};

/// An input of a spec. It can be used as a slice of its tokens.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    spec: Spec,
    tokens: Vec<Token>,
}

impl Input {
    /// Reads an input with any layout and in any common encoding. Its values are still checked.
    pub(crate) fn read(spec: &Spec, bytes: &[u8]) -> Result<Self> {
        let mut tokens = Vec::new();
        read_tokens(&spec.model, bytes, false, |token| tokens.push(token))?;
        Ok(Self { spec: spec.clone(), tokens })
    }

    /// Makes an input from an edited copy of the tokens, and repairs it. The repair does not consider
    /// asserts and some rules, so the result must be validated before it is used.
    pub(crate) fn edited(&self, tokens: Vec<Token>) -> Option<Self> {
        Some(Self { spec: self.spec.clone(), tokens: repair(&self.spec.model, tokens)? })
    }

    pub(super) fn model(&self) -> &Model {
        &self.spec.model
    }

    /// The input in the standard layout.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut text = Vec::new();
        self.tokens.iter().for_each(|token| token.write(&self.spec.model, &mut text));
        text
    }

    /// The token ranges of the rows of the loop that begins at token `begin`.
    pub(crate) fn rows(&self, begin: usize) -> Vec<Range<usize>> {
        let (Token::BeginLoop(id), mut start) = (&self[begin], begin + 1) else { return Vec::new() };
        let inside = (start..self.len()).take_while(|&at| self[at] != Token::EndLoop(*id));
        let row_ends = inside.filter(|&at| self[at] == Token::EndRow(*id));
        row_ends.map(|at| std::mem::replace(&mut start, at + 1)..at + 1).collect()
    }

    /// The tokens of the array that begins at token `begin`, if one begins there.
    pub(crate) fn array(&self, begin: usize) -> Option<Range<usize>> {
        let slot = self[begin].slot().filter(|&slot| self.spec.model.variables[slot].length.is_some())?;
        let is_element = |token: &&Token| token.slot() == Some(slot);
        let is_first = self[..begin].last().filter(is_element).is_none();
        is_first.then(|| begin..begin + self[begin..].iter().take_while(is_element).count())
    }
}

impl Deref for Input {
    type Target = [Token];

    fn deref(&self) -> &[Token] {
        &self.tokens
    }
}

/// Reads an input leniently, and passes each token to `emit`. If it `keeps_zeros`, a real whose number of
/// decimals may vary is passed as its text.
fn read_tokens(model: &Model, bytes: &[u8], keeps_zeros: bool, emit: impl FnMut(Token)) -> Result<()> {
    // Other encodings become UTF-8, and unusual white space becomes a space.
    let bytes: Cow<[u8]> = match bytes.iter().all(|&byte| byte.is_ascii_graphic() || is_blank(byte)) {
        true => bytes.into(),
        false => decode(bytes).replace(|found| found != '\n' && is_layout(found), " ").into_bytes().into(),
    };
    read_input::<_, false>(
        model,
        &mut Scanner::new(&*bytes),
        &mut Tokenizer { model, emit, keeps_zeros, is_emitted: false },
    )
    .map(drop)
}

struct Tokenizer<'m, F> {
    model: &'m Model,
    emit: F,
    keeps_zeros: bool,
    /// Whether the next number was already passed as its text.
    is_emitted: bool,
}

impl<F: FnMut(Token)> Listener for Tokenizer<'_, F> {
    #[inline(always)]
    fn number(&mut self, slot: Slot, number: i64, _: (i64, i64), _: &Values) {
        if !matches!(self.model.variables[slot].kind, Kind::Text(_) | Kind::Counter)
            && !std::mem::take(&mut self.is_emitted)
        {
            (self.emit)(Token::Number(slot, number));
        }
    }

    fn text(&mut self, slot: Slot, text: &[u8]) {
        (self.emit)(Token::Text(slot, text.to_vec()));
    }

    fn real(&mut self, slot: Slot, text: &[u8], _: u32) {
        if self.keeps_zeros {
            self.text(slot, text);
            self.is_emitted = true;
        }
    }

    #[inline(always)]
    fn structure(&mut self, token: impl FnOnce() -> Token) {
        (self.emit)(token());
    }
}
