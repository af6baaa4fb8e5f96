//! An input as a flat list of tokens that know their variable, which is easy to cut and to print.

use std::collections::HashSet;
use std::ops::Range;

use crate::error::Result;
use crate::spec::document::{plain_blanks, separate};
use crate::spec::expr::{Expr, Values};
use crate::spec::model::{Block, Cases, Ending, Kind, Loop, LoopKind, Model, Order, Slot, Statement};
use crate::spec::read::{Listener, walk};
use crate::text::Scanner;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Number(Slot, i64),
    Text(Slot, Vec<u8>),
    Literal(Box<str>),
    EndLine,
    /// An index into [`Grammar::loops`].
    BeginLoop(usize),
    EndRow,
    EndLoop,
}

impl Token {
    pub(super) fn slot(&self) -> Option<Slot> {
        match self {
            Self::Number(slot, _) | Self::Text(slot, _) => Some(*slot),
            _ => None,
        }
    }

    pub(super) fn number(&self) -> Option<i64> {
        if let Self::Number(_, number) = self { Some(*number) } else { None }
    }

    pub(super) fn set(&mut self, value: i64) {
        if let Self::Number(_, number) = self {
            *number = value;
        }
    }
}

pub(super) struct Grammar<'m> {
    pub(super) model: &'m Model,
    pub(super) loops: Vec<&'m Loop>,
}

/// The variable that an expression follows one for one, as `n - 1` follows `n`.
pub(super) fn follows(expr: &Expr) -> Option<Slot> {
    if let (Some(Expr::Name(slot)), _) = expr.split_offset() { Some(*slot) } else { None }
}

pub(super) fn is_counted(rows: &Loop) -> bool {
    !matches!(&rows.kind, LoopKind::Cases(Cases { ending, .. }) if *ending != Ending::Counted)
}

/// The rows of the loop that begins at `begin`.
pub(super) fn rows_of(tokens: &[Token], begin: usize) -> Vec<Range<usize>> {
    let (mut rows, mut start, mut depth) = (Vec::new(), begin + 1, 0);
    for (at, token) in tokens.iter().enumerate().skip(begin + 1) {
        match token {
            Token::BeginLoop(_) => depth += 1,
            Token::EndLoop if depth == 0 => break,
            Token::EndLoop => depth -= 1,
            Token::EndRow if depth == 0 => rows.push(std::mem::replace(&mut start, at + 1)..at + 1),
            _ => {}
        }
    }
    rows
}

/// The elements of the array that begins at `begin`.
pub(super) fn elements_of(tokens: &[Token], begin: usize) -> Range<usize> {
    begin..begin + tokens[begin..].iter().take_while(|token| token.slot() == tokens[begin].slot()).count()
}

impl<'m> Grammar<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        fn gather<'m>(block: &'m Block, loops: &mut Vec<&'m Loop>) {
            for statement in &block.statements {
                if let Statement::Loop(rows) = statement {
                    loops.push(rows);
                    gather(&rows.body, loops);
                }
            }
        }
        let mut loops = Vec::new();
        gather(&model.body, &mut loops);
        Self { model, loops }
    }

    pub(super) fn read(&self, input: &[u8]) -> Result<Vec<Token>> {
        let mut recorder = Recorder { grammar: self, tokens: Vec::new() };
        walk::<_, false>(self.model, &mut Scanner::new(&*plain_blanks(input)), &mut recorder)?;
        Ok(recorder.tokens)
    }

    pub(super) fn print(&self, tokens: &[Token]) -> Vec<u8> {
        let mut text = Vec::new();
        for token in tokens {
            let word = match token {
                Token::Number(slot, number) => {
                    separate(&mut text);
                    self.model.variables[*slot].print(*number, &mut text);
                    continue;
                }
                Token::EndLine => {
                    text.push(b'\n');
                    continue;
                }
                Token::Text(_, bytes) if !bytes.is_empty() => bytes,
                Token::Literal(word) => word.as_bytes(),
                _ => continue,
            };
            separate(&mut text);
            text.extend_from_slice(word);
        }
        text
    }

    /// Whether an array starts at this token.
    pub(super) fn begins_array(&self, tokens: &[Token], at: usize) -> bool {
        let slot = tokens[at].slot();
        slot.is_some_and(|slot| self.model.variables[slot].length.is_some())
            && (at == 0 || tokens[at - 1].slot() != slot)
    }

    /// Makes the rest follow an edit: what has become too long is cut short, and each value moves
    /// into its range, its order and away from its twins. The validator has the last word.
    pub(super) fn repair(&self, tokens: Vec<Token>) -> Option<Vec<Token>> {
        let mut values = Values::new(self.model.variables.len());
        let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
        // For each open loop, its row and its last one. `ignored` counts open loops in a row past that.
        let (mut open, mut ignored) = (Vec::<(&Loop, i64, i64)>::new(), 0);
        let (mut place, mut seen) = (0, HashSet::new());
        for mut token in tokens {
            let surplus = open.last().is_some_and(|&(_, row, last)| row > last);
            match &mut token {
                Token::BeginLoop(_) if surplus => ignored += 1,
                Token::EndLoop if ignored > 0 => {
                    ignored -= 1;
                    continue;
                }
                Token::EndLoop => {
                    open.pop();
                    kept.push(token);
                    continue;
                }
                _ if surplus => {}
                Token::BeginLoop(index) => {
                    let rows = self.loops[*index];
                    open.push((
                        rows,
                        1,
                        if is_counted(rows) { values.bound(&rows.count)? } else { i64::MAX },
                    ));
                }
                Token::EndRow => open.last_mut()?.1 += 1,
                Token::Number(slot, _) | Token::Text(slot, _) => {
                    let (slot, variable) = (*slot, &self.model.variables[*slot]);
                    place = if kept.last().and_then(Token::slot) == Some(slot) { place + 1 } else { 1 };
                    if place == 1 {
                        seen.clear();
                        values.elements[slot].clear();
                    }
                    if variable.length.as_ref().map_or(Some(1), |length| values.bound(length))? < place {
                        continue;
                    }
                    variable.index.inspect(|&index| values.set(index, place));
                    self.fit(&mut token, (place > 1).then(|| values.get(slot)), &mut seen, &mut values)?;
                }
                _ => {}
            }
            if let Some(&(Loop { index: Some(index), .. }, row, _)) = open.last() {
                values.set(*index, row);
            }
            if !surplus {
                kept.push(token);
            }
        }
        Some(kept)
    }

    fn fit(
        &self,
        token: &mut Token,
        previous: Option<i64>,
        seen: &mut HashSet<i64>,
        values: &mut Values,
    ) -> Option<()> {
        let slot = token.slot()?;
        let variable = &self.model.variables[slot];
        let (mut low, mut high) = values.range(variable)?;
        match token {
            Token::Text(_, bytes) => {
                bytes.truncate(usize::try_from(high).ok()?);
                values.set(slot, bytes.len() as i64);
                values.elements[slot] =
                    bytes.iter().filter(|_| variable.kept).map(|&byte| byte.into()).collect();
            }
            Token::Number(_, number) => {
                match (variable.order, previous) {
                    (Some(Order::Increasing), Some(previous)) => low = low.max(previous.checked_add(1)?),
                    (Some(Order::Nondecreasing), Some(previous)) => low = low.max(previous),
                    (Some(Order::Decreasing), Some(previous)) => high = high.min(previous.checked_sub(1)?),
                    (Some(Order::Nonincreasing), Some(previous)) => high = high.min(previous),
                    _ => {}
                }
                *number = (low <= high).then(|| (*number).clamp(low, high))?;
                if variable.distinct && !seen.insert(*number) {
                    // Going on from the last one keeps a run of twins linear.
                    let from = previous.filter(|_| seen.len() > 64).unwrap_or(*number).clamp(low, high);
                    *number = (from..=high).chain(low..from).find(|&other| seen.insert(other))?;
                }
                values.set(slot, *number);
                values.elements[slot].extend(variable.kept.then_some(*number));
            }
            _ => {}
        }
        Some(())
    }
}

struct Recorder<'g, 'm> {
    grammar: &'g Grammar<'m>,
    tokens: Vec<Token>,
}

impl Listener for Recorder<'_, '_> {
    fn number(&mut self, slot: Slot, number: i64, _: (i64, i64), _: &Values) {
        if !matches!(self.grammar.model.variables[slot].kind, Kind::Text(_) | Kind::Counter) {
            self.tokens.push(Token::Number(slot, number));
        }
    }

    fn text(&mut self, slot: Slot, text: &[u8]) {
        self.tokens.push(Token::Text(slot, text.to_vec()));
    }

    fn literal(&mut self, word: &str) {
        self.tokens.push(Token::Literal(word.into()));
    }

    fn end_line(&mut self) {
        self.tokens.push(Token::EndLine);
    }

    fn begin_loop(&mut self, rows: &Loop) {
        let known = self.grammar.loops.iter().position(|&known| std::ptr::eq(known, rows));
        self.tokens.extend(known.map(Token::BeginLoop));
    }

    fn end_row(&mut self) {
        self.tokens.push(Token::EndRow);
    }

    fn end_loop(&mut self) {
        self.tokens.push(Token::EndLoop);
    }
}
