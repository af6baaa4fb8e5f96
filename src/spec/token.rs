//! The tokens of a parsed input: its values, and marks for the ends of its lines, rows and loops.

use super::expr::Slot;
use super::model::{LoopId, Model};

/// It is in the text only until the next token is written.
const GLUE: u8 = 0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token {
    /// An integer, a real or a word, represented by its number.
    Number(Slot, i64),
    Text(Slot, Vec<u8>),
    Literal(Box<str>),
    /// The next token follows with no space.
    Glue,
    EndLine,
    BeginLoop(LoopId),
    EndRow(LoopId),
    EndLoop(LoopId),
}

impl Token {
    pub(crate) fn slot(&self) -> Option<Slot> {
        if let Self::Number(slot, _) | Self::Text(slot, _) = self { Some(*slot) } else { None }
    }

    pub(crate) fn number(&self) -> Option<i64> {
        if let Self::Number(_, number) = self { Some(*number) } else { None }
    }

    pub(crate) fn set(&mut self, value: i64) {
        if let Self::Number(_, number) = self {
            *number = value;
        }
    }

    /// Appends the token to `text` in the standard layout.
    #[inline(always)]
    pub(super) fn write(&self, model: &Model, text: &mut Vec<u8>) {
        let word: &[u8] = match self {
            Self::Number(..) => &[],
            Self::Text(_, bytes) if !bytes.is_empty() => bytes,
            Self::Literal(word) => word.as_bytes(),
            Self::Glue => return text.push(GLUE),
            Self::EndLine => return text.push(b'\n'),
            _ => return,
        };
        match text.last() {
            None | Some(b'\n') => {}
            Some(&GLUE) => drop(text.pop()),
            _ => text.push(b' '),
        }
        match self {
            Self::Number(slot, number) => model.variables[*slot].print(*number, text),
            _ => text.extend_from_slice(word),
        }
    }
}
