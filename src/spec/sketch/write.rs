//! Writes an input by walking the spec, and asking a [`Chooser`] for each value.

use crate::spec::expr::{Slot, Values};
use crate::spec::input::repair;
use crate::spec::model::{Block, Class, Field, Line, LoopId, Model, Statement};
use crate::spec::token::Token;

pub(super) trait Chooser {
    /// The result is moved into the range if it is outside.
    fn number(&mut self, slot: Slot, range: (i64, i64)) -> i64;

    /// The result is cut or repeated if its length is outside the range.
    fn text(&mut self, slot: Slot, lengths: (i64, i64), class: &Class) -> Vec<u8>;

    fn end_array(&mut self, _slot: Slot) {}
}

/// Takes the values from the lists of a sketch, and starts again where a list ends.
pub(super) struct Lists<'a> {
    lists: &'a [Vec<Vec<i64>>],
    /// For each slot, the next list and the next place in it.
    next: Vec<(usize, usize)>,
}

impl<'a> Lists<'a> {
    pub(super) fn of(lists: &'a [Vec<Vec<i64>>]) -> Self {
        Self { lists, next: vec![(0, 0); lists.len()] }
    }

    fn current(&self, slot: Slot) -> &'a [i64] {
        let lists = &self.lists[slot];
        lists.get(self.next[slot].0 % lists.len().max(1)).map_or(&[], |list| list)
    }
}

impl Chooser for Lists<'_> {
    fn number(&mut self, slot: Slot, _: (i64, i64)) -> i64 {
        let (list, index) = (self.current(slot), self.next[slot].1);
        self.next[slot].1 += 1;
        list.get(index % list.len().max(1)).copied().unwrap_or(1)
    }

    fn text(&mut self, slot: Slot, _: (i64, i64), _: &Class) -> Vec<u8> {
        let text = self.current(slot).iter().map(|&code| code.clamp(0, 255) as u8).collect();
        self.end_array(slot);
        text
    }

    fn end_array(&mut self, slot: Slot) {
        self.next[slot] = (self.next[slot].0 + 1, 0);
    }
}

/// Returns nothing if a range is empty, or if the input would have more than `max_values` values.
pub(super) fn write(model: &Model, chooser: &mut dyn Chooser, max_values: usize) -> Option<Vec<u8>> {
    let values = Values::new(model.variables.len());
    let mut writer = Writer { model, chooser, values, tokens: Vec::new(), room: max_values };
    writer.block(&model.body)?;
    let mut text = Vec::new();
    repair(model, writer.tokens)?.iter().for_each(|token| token.write(model, &mut text));
    Some(text)
}

struct Writer<'a> {
    model: &'a Model,
    chooser: &'a mut dyn Chooser,
    values: Values,
    tokens: Vec<Token>,
    room: usize,
}

impl Writer<'_> {
    fn block(&mut self, block: &Block) -> Option<()> {
        block.statements.iter().try_for_each(|statement| match statement {
            Statement::Line(line) => self.line(line),
            &Statement::OneOf(ref lines, first) => {
                let range = (first as i64, (first + lines.len() - 1) as i64);
                let choice = self.number(self.model.variables.len(), range)?;
                self.line(&lines[choice as usize - first])
            }
            Statement::Loop(id) => self.rows(*id),
        })
    }

    fn rows(&mut self, id: LoopId) -> Option<()> {
        let rows = &self.model.loops[id];
        let count = match rows.terminator() {
            Some((counter, _)) => self.number(counter, self.model.variables[counter].range(&self.values)?)?,
            None => self.values.bound(&rows.count)?,
        };
        self.has_room_for(count)?;
        rows.clear_columns(self.model, &mut self.values);
        self.tokens.push(Token::BeginLoop(id));
        for row in 1..=count {
            self.values.set_index(rows.index, row);
            self.use_room(usize::from(rows.slots.is_empty()))?;
            self.block(&rows.body)?;
            self.tokens.push(Token::EndRow(id));
        }
        if let Some((_, words @ [_, ..])) = rows.terminator() {
            self.tokens.extend(words.iter().map(|word| Token::Literal(word.as_str().into())));
            self.tokens.push(Token::EndLine);
        }
        self.tokens.push(Token::EndLoop(id));
        Some(())
    }

    fn line(&mut self, line: &Line) -> Option<()> {
        for field in &line.fields {
            match field {
                Field::Literal(word) => self.tokens.push(Token::Literal(word.as_str().into())),
                Field::Prefix(word) => {
                    self.tokens.extend([Token::Literal(word.as_str().into()), Token::Glue])
                }
                Field::Value(slot) => self.variable(*slot)?,
            }
        }
        self.tokens.push(Token::EndLine);
        Some(())
    }

    fn variable(&mut self, slot: Slot) -> Option<()> {
        let variable = &self.model.variables[slot];
        let length = variable.length.as_ref().map_or(Some(1), |length| self.values.bound(length))?;
        self.has_room_for(length)?;
        if variable.is_sequence() {
            self.values.elements[slot].clear();
        }
        for position in 1..=length {
            self.values.set_index(variable.index, position);
            let range = variable.range(&self.values)?;
            if let Some(class) = variable.class() {
                self.text(slot, range, class)?;
                continue;
            }
            let number = self.number(slot, range)?;
            self.values.set(slot, number);
            self.values.elements[slot].extend(variable.stored.then_some(number));
            self.tokens.push(Token::Number(slot, number));
        }
        if variable.length.is_some() && !variable.is_text() && length > 0 {
            self.chooser.end_array(slot);
        }
        self.tokens.extend(variable.is_glued.then_some(Token::Glue));
        Some(())
    }

    fn number(&mut self, slot: Slot, (low, high): (i64, i64)) -> Option<i64> {
        self.use_room(1)?;
        (low <= high).then(|| self.chooser.number(slot, (low, high)).clamp(low, high))
    }

    fn text(&mut self, slot: Slot, (least, most): (i64, i64), class: &Class) -> Option<()> {
        self.has_room_for(least).filter(|()| least <= most)?;
        let chosen = self.chooser.text(slot, (least, most), class);
        let (sign, chosen) = chosen.split_at(class.sign_length(&chosen));
        let length = (chosen.len() as i64).clamp(least, most).max(0) as usize;
        self.use_room(length.max(1))?;
        let member = |&byte: &u8| match class.contains[usize::from(byte)] {
            true => byte,
            false => class.members[usize::from(byte) % class.members.len()],
        };
        let letters = chosen.iter().cycle().chain(class.members.last().into_iter().cycle()).map(member);
        let text = Vec::from_iter(sign.iter().copied().chain(letters.take(length)));
        self.values.set(slot, length as i64);
        self.values.store_text(slot, if self.model.variables[slot].stored { &text } else { &[] });
        self.tokens.push(Token::Text(slot, text));
        Some(())
    }

    fn has_room_for(&self, count: i64) -> Option<()> {
        (count <= self.room as i64).then_some(())
    }

    fn use_room(&mut self, count: usize) -> Option<()> {
        self.room.checked_sub(count).map(|room| self.room = room)
    }
}
