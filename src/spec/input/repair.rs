//! Repairs an input after an edit. It removes the elements, characters and rows that exceed their
//! count, moves each value into its range, and then lets the rules adjust the value.

use crate::spec::expr::Values;
use crate::spec::model::rule::{EditedNumber, Repair};
use crate::spec::model::{LoopId, Model};
use crate::spec::token::Token;

struct OpenLoop<'m> {
    id: LoopId,
    row: i64,
    count: i64,
    repairs: Vec<Repair<'m>>,
}

/// Returns `None` if the tokens cannot be repaired.
pub(super) fn repair(model: &Model, tokens: Vec<Token>) -> Option<Vec<Token>> {
    let mut values = Values::new(model.variables.len());
    let (mut repaired, mut open) = (Vec::<Token>::with_capacity(tokens.len()), Vec::<OpenLoop>::new());
    // The position in the current array, and the repairs of its rules.
    let (mut position, mut repairs) = (0, Vec::new());
    for mut token in tokens {
        match (&token, open.last_mut()) {
            (Token::EndLoop(id), Some(rows)) if *id == rows.id => drop(open.pop()),
            (_, Some(rows)) if rows.row > rows.count => continue,
            (Token::EndRow(_), rows) => rows?.row += 1,
            (&Token::BeginLoop(id), _) => {
                let rows = &model.loops[id];
                let count = if rows.terminator().is_some() { i64::MAX } else { values.bound(&rows.count)? };
                let repairs = rows.rules.iter().filter_map(|rule| rule.repair()).collect();
                open.push(OpenLoop { id, row: 1, count, repairs });
            }
            (&Token::Number(slot, _) | &Token::Text(slot, _), rows) => {
                let variable = &model.variables[slot];
                position = if repaired.last().and_then(Token::slot) == Some(slot) { position + 1 } else { 1 };
                if position == 1 {
                    repairs = variable.rules.iter().filter_map(|rule| rule.repair()).collect();
                    values.elements[slot].clear();
                }
                if variable.length.as_ref().map_or(Some(1), |length| values.bound(length))? < position {
                    continue;
                }
                values.set_index(variable.index, position);
                let range = variable.range(&values)?;
                if let Token::Text(_, bytes) = &mut token {
                    bytes.truncate(usize::try_from(range.1).ok()?);
                    values.set(slot, bytes.len() as i64);
                    values.store_text(slot, if variable.stored { bytes } else { &[] });
                } else {
                    let previous = (position > 1).then(|| values.get(slot));
                    let mut edited = EditedNumber { number: token.number()?, range, previous };
                    edited.restrict(range)?;
                    for repair in
                        repairs.iter_mut().chain(rows.into_iter().flat_map(|rows| &mut rows.repairs))
                    {
                        repair(&mut edited, slot, &values)?;
                    }
                    token.set(edited.number);
                    values.set(slot, edited.number);
                    values.elements[slot].extend(variable.stored.then_some(edited.number));
                }
            }
            _ => {}
        }
        if let Some(rows) = open.last() {
            values.set_index(model.loops[rows.id].index, rows.row);
        }
        repaired.push(token);
    }
    Some(repaired)
}
