//! Reads the rows of a loop.

use super::{InputReader, Listener};
use crate::error::Result;
use crate::spec::expr::{Slot, Values};
use crate::spec::model::{Line, Loop, LoopId};
use crate::spec::token::Token;

const MAX_FAST_COLUMNS: usize = 8;

/// A variable, its range, and whether it is stored.
type PlainColumn = (Slot, (i64, i64), bool);

#[inline(always)]
fn take(
    (slot, range, is_stored): PlainColumn,
    number: i64,
    values: &mut Values,
    listener: &mut impl Listener,
) {
    values.set(slot, number);
    if is_stored {
        values.elements[slot].push(number);
    }
    listener.number(slot, number, range, values);
}

impl<'r, L: Listener, const STRICT: bool> InputReader<'r, '_, L, STRICT> {
    pub(super) fn rows(&mut self, rows: &'r Loop, id: LoopId) -> Result<()> {
        let (least, count) = self.counts(&rows.count, rows.counter, &rows.source)?;
        if let Some(edges) = rows.edges() {
            self.count(&edges.nodes, &rows.source)?;
        }
        if rows.is_optional {
            self.listener.branch(id, count > 0);
        }
        rows.clear_columns(self.model, &mut self.values);
        let checks = self.start_checks(&rows.rules, least)?;
        // Finding out whether a line is plain takes about as long as reading a few dozen rows.
        let plain = if count >= 32 { self.plain_ranges(rows) } else { None };
        let only_line = rows.only_line().filter(|line| !line.is_only_steps());
        let mut row = 0;
        while row < count {
            row += 1;
            if self.is_output() && !self.has_row(rows, row, least)? {
                break;
            }
            self.values.set_index(rows.index, row);
            self.row(rows, plain.as_deref(), only_line).map_err(|error| self.in_row(error, rows, row))?;
            // The rules are checked before the newline, so that an error shows the line of the row.
            self.run_checks(checks, row)?;
            if only_line.is_some() {
                self.end_line()?;
            }
            self.listener.structure(|| Token::EndRow(id));
            if let Some(columns) = plain.as_ref().filter(|_| rows.rules.is_empty() && !self.is_output()) {
                row += self.plain_rows(rows, id, columns, row, count);
            }
        }
        self.finish_checks(checks)?;
        self.asserts(&rows.asserts)
    }

    #[inline(always)]
    fn row(&mut self, rows: &Loop, plain: Option<&[PlainColumn]>, only_line: Option<&Line>) -> Result<()> {
        if let Some(ranges) = plain {
            for &column @ (slot, range, _) in ranges {
                let (number, length) = self.integer(slot, range, 1)?;
                self.scanner.advance(length);
                take(column, number, &mut self.values, self.listener);
            }
            Ok(())
        } else if let Some(line) = only_line {
            rows.body.sums.iter().for_each(|&sum| self.totals[sum] = 0);
            self.fields(line)?;
            self.finish_sums(&rows.body)
        } else {
            self.block(&rows.body)
        }
    }

    /// The fast loop for the rows after `row`, up to `last`. It stops before anything unusual, and returns its count.
    #[inline(never)]
    fn plain_rows(
        &mut self,
        rows: &Loop,
        id: LoopId,
        columns: &[PlainColumn],
        mut row: i64,
        last: i64,
    ) -> i64 {
        let mut room = [0; MAX_FAST_COLUMNS];
        let Some(numbers) = room.get_mut(..columns.len()) else { return 0 };
        let Self { scanner, values, listener, .. } = self;
        let is_signed = columns.iter().any(|(_, (low, _), _)| *low < 0);
        scanner.integer_lines(last - row, is_signed, numbers, |numbers| {
            if !columns
                .iter()
                .zip(numbers)
                .all(|((_, (low, high), _), number)| low <= number && number <= high)
            {
                return false;
            }
            row += 1;
            values.set_index(rows.index, row);
            columns
                .iter()
                .zip(numbers)
                .for_each(|(&column, &number)| take(column, number, values, *listener));
            listener.structure(|| Token::EndLine);
            listener.structure(|| Token::EndRow(id));
            true
        })
    }

    fn plain_ranges(&self, rows: &Loop) -> Option<Vec<PlainColumn>> {
        let line = rows.line_of(self.model, |value| value.is_listed_integer() && value.rules.is_empty())?;
        let plain = |slot: Slot| {
            let variable = &self.model.variables[slot];
            Some((slot, variable.range(&self.values)?, variable.stored))
        };
        line.slots().map(plain).collect()
    }
}
