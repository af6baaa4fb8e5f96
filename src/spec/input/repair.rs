//! Repairs an input after an edit. It removes the elements, characters and rows that exceed their
//! count, moves each value into its range, and then lets the rules adjust the value. A sum that is too
//! small for its lower bound gets the rest added to its last values.

use crate::spec::expr::{Expr, Values, narrow};
use crate::spec::model::rule::{EditedNumber, Repair};
use crate::spec::model::{Block, LoopId, Model};
use crate::spec::token::Token;

struct OpenLoop<'m> {
    id: LoopId,
    row: i64,
    count: i64,
    repairs: Vec<Repair<'m>>,
}

/// Returns `None` if the tokens cannot be repaired.
pub(in crate::spec) fn repair(model: &Model, tokens: Vec<Token>) -> Option<Vec<Token>> {
    let mut values = Values::new(model.variables.len());
    let (mut repaired, mut open) = (Vec::<Token>::with_capacity(tokens.len()), Vec::<OpenLoop>::new());
    // The position in the current array, and the repairs of its rules.
    let (mut position, mut repairs) = (0, Vec::new());
    // For each sum of plain values that has a lower bound, the tokens of its terms and their upper bounds.
    let mut terms = vec![Vec::new(); model.sums.len()];
    for mut token in tokens {
        match (&token, open.last_mut()) {
            (Token::EndLoop(id), Some(rows)) if *id == rows.id => drop(open.pop()),
            (_, Some(rows)) if rows.row > rows.count => continue,
            (Token::EndRow(id), rows) => {
                rows?.row += 1;
                fill_sums(model, &model.loops[*id].body, &values, &mut terms, &mut repaired);
            }
            (&Token::BeginLoop(id), _) => {
                let rows = &model.loops[id];
                let count = if rows.terminator().is_some() { i64::MAX } else { values.bound(&rows.count)? };
                let repairs = rows.rules.iter().filter_map(|rule| rule.repair()).collect();
                rows.clear_columns(model, &mut values);
                open.push(OpenLoop { id, row: 1, count, repairs });
            }
            (&Token::Number(slot, _) | &Token::Text(slot, _), rows) => {
                let variable = &model.variables[slot];
                position = if repaired.last().and_then(Token::slot) == Some(slot) { position + 1 } else { 1 };
                if position == 1 {
                    repairs = variable.rules.iter().filter_map(|rule| rule.repair()).collect();
                    if variable.is_sequence() {
                        values.elements[slot].clear();
                    }
                }
                if variable.length.as_ref().map_or(Some(1), |length| values.bound(length))? < position {
                    continue;
                }
                values.set_index(variable.index, position);
                let range = variable.range(&values)?;
                if let Token::Text(_, bytes) = &mut token {
                    let sign = |bytes: &[u8]| variable.class().map_or(0, |class| class.sign_length(bytes));
                    bytes.truncate(usize::try_from(range.1).ok()? + sign(bytes));
                    variable.rules.iter().for_each(|rule| rule.repair_text(bytes));
                    values.set(slot, (bytes.len() - sign(bytes)) as i64);
                    values.store_text(slot, if variable.stored { bytes } else { &[] });
                } else {
                    let previous = (position > 1 || variable.row_count.is_some()).then(|| values.get(slot));
                    let mut edited = EditedNumber { number: token.number()?, range, previous };
                    edited.restrict(range)?;
                    if !variable.ranges().is_empty() {
                        edited.number = variable.nearest_allowed(edited.number, range, Some(&values))?;
                    }
                    for repair in
                        repairs.iter_mut().chain(rows.into_iter().flat_map(|rows| &mut rows.repairs))
                    {
                        repair(&mut edited, slot, &values)?;
                    }
                    token.set(edited.number);
                    for &sum in &variable.sums {
                        let is_plain =
                            model.sums[sum].least.is_some() && model.sums[sum].term == Expr::Name(slot);
                        terms[sum].extend(is_plain.then_some((repaired.len(), range)));
                    }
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
    fill_sums(model, &model.body, &values, &mut terms, &mut repaired);
    Some(repaired)
}

/// The position of a token, and the range of its number.
type Term = (usize, (i64, i64));

/// Brings the totals of a block that has ended within their bounds, by changing their last terms.
fn fill_sums(model: &Model, block: &Block, values: &Values, terms: &mut [Vec<Term>], tokens: &mut [Token]) {
    for &number in &block.sums {
        let (sum, own) = (&model.sums[number], std::mem::take(&mut terms[number]));
        let total: i128 = own.iter().filter_map(|term| tokens[term.0].number()).map(i128::from).sum();
        let [least, limit] = [&sum.least, &sum.limit]
            .map(|bound| bound.as_ref().and_then(|bound| values.value(bound)).unwrap_or(total));
        let mut missing = if total < least { least - total } else { limit.min(total) - total };
        for (at, (low, high)) in own.into_iter().rev() {
            let old = i128::from(tokens[at].number().unwrap_or(0));
            let new = narrow(old + missing).clamp(low, high);
            tokens[at].set(new);
            missing -= i128::from(new) - old;
        }
    }
}
