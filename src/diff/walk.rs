//! Reads both outputs and collects the rows around their first differences.

use std::collections::VecDeque;

use super::align::{align, unmatched, zip_longest};
use super::cursor::{Cursor, Piece};
use super::equality::{Equality, Unordered};
use super::{Hunk, Kind, Options, Row, highlight};
use crate::check::Layout;
use crate::text::{common_prefix, printable};

/// The number of lines of each side that are searched for the end of a difference.
const LOOKAHEAD: usize = 1000;
/// The number of bytes of a line that are used to align it.
const KEYED_BYTES: usize = 256;

/// The hunks, and whether there are more differences than they contain.
pub(super) fn hunks(texts: [&[u8]; 2], equality: Equality, options: &Options) -> (Vec<Hunk>, bool) {
    let sides = texts.map(|text| Cursor::new(text, equality));
    let mut rows = Rows {
        equality,
        options,
        hunks: Vec::new(),
        differing: 0,
        truncated: false,
        context_left: 0,
        recent: VecDeque::new(),
        needs_new_hunk: true,
    };
    if matches!(equality.unordered, Unordered::Lines | Unordered::Tokens) {
        let [missing, extra] = unmatched(sides, |piece| equality.line_key(piece.text), options.limit + 1);
        for [missing, extra] in zip_longest(missing.into_iter(), extra.into_iter()) {
            missing.inspect(|&piece| rows.add_different(Some(piece), None));
            extra.inspect(|&piece| rows.add_different(None, Some(piece)));
        }
    } else {
        in_order(sides, &mut rows);
    }
    (rows.hunks, rows.truncated)
}

fn in_order<'a>([mut expected, mut actual]: [Cursor<'a>; 2], rows: &mut Rows<'a>) {
    let equality = rows.equality;
    let gap = |count: &dyn Fn(&Cursor) -> usize| count(&expected).abs_diff(count(&actual));
    let line_gap = gap(&|side| side.clone().count());
    let free = equality.layout == Layout::Free;
    // Each added or missing line has a token. If fewer tokens differ, the line breaks have moved.
    let breaks_moved = free && gap(&|side| equality.tokens(side.rest).count()) < line_gap.max(1);
    let pair_by_index = breaks_moved || (line_gap == 0 && rows.options.labeller.is_some());
    while !rows.truncated {
        if rows.context_left == 0 {
            skip_shared(&mut expected, &mut actual, rows.options.context);
        }
        let (mut expected_after, mut actual_after) = (expected.clone(), actual.clone());
        let wanted = expected_after.next();
        let found = match wanted {
            Some(line) if breaks_moved || (free && line_gap > 0) => {
                actual_after.tokens(equality.tokens(line.text).count())
            }
            _ => actual_after.next(),
        };
        match (wanted, found) {
            (None, None) => return,
            (Some(wanted), Some(found)) if equality.same_line(wanted.text, found.text) => {
                rows.add_equal(wanted, found)
            }
            _ if pair_by_index => rows.add_different(wanted, found),
            _ => {
                read_difference(&mut expected, &mut actual, line_gap == 0, rows);
                continue;
            }
        }
        (expected, actual) = (expected_after, actual_after);
    }
}

/// Skips lines that are the same byte for byte, except the last few, which may be needed as context.
fn skip_shared(expected: &mut Cursor, actual: &mut Cursor, context: usize) {
    let shared = &expected.rest[..common_prefix(expected.rest, actual.rest)];
    if let Some(end) = memchr::memrchr_iter(b'\n', shared).nth(context + 1) {
        expected.cut(end + 1);
        actual.cut(end + 1);
    }
}

/// Consumes at least one line, and continues until the two sides match again.
fn read_difference<'a>(
    expected: &mut Cursor<'a>,
    actual: &mut Cursor<'a>,
    same_count: bool,
    rows: &mut Rows<'a>,
) {
    let equality = rows.equality;
    let [expected_keys, actual_keys] = [&*expected, &*actual].map(|side| {
        let key = |line: Piece| equality.line_key(&line.text[..line.text.len().min(KEYED_BYTES)]);
        side.clone().take(LOOKAHEAD).map(key).collect::<Vec<_>>()
    });
    for [left, right] in align(&expected_keys, &actual_keys, same_count) {
        match (left.and_then(|_| expected.next()), right.and_then(|_| actual.next())) {
            (Some(wanted), Some(found)) if equality.same_line(wanted.text, found.text) => {
                return rows.add_equal(wanted, found);
            }
            (wanted, found) => rows.add_different(wanted, found),
        }
    }
}

/// Collects rows into hunks.
struct Rows<'a> {
    equality: Equality,
    options: &'a Options<'a>,
    hunks: Vec<Hunk>,
    differing: usize,
    truncated: bool,
    /// The number of equal rows that must still be shown after the last difference.
    context_left: usize,
    /// The latest equal rows after those. They are the context before the next difference.
    recent: VecDeque<(Piece<'a>, Piece<'a>)>,
    /// Whether rows have been dropped since the last hunk.
    needs_new_hunk: bool,
}

impl<'a> Rows<'a> {
    fn add_equal(&mut self, expected: Piece<'a>, actual: Piece<'a>) {
        if self.truncated {
            return;
        }
        if self.context_left > 0 {
            self.context_left -= 1;
            return self.push(Kind::Same, Some(expected), Some(actual));
        }
        self.recent.push_back((expected, actual));
        if self.recent.len() > self.options.context {
            self.recent.pop_front();
            self.needs_new_hunk = true;
        }
    }

    fn add_different(&mut self, expected: Option<Piece>, actual: Option<Piece>) {
        if self.differing == self.options.limit {
            self.truncated = true;
            return;
        }
        self.differing += 1;
        self.context_left = self.options.context;
        if std::mem::take(&mut self.needs_new_hunk) {
            self.hunks.push(Hunk { rows: Vec::new() });
        }
        while let Some((expected, actual)) = self.recent.pop_front() {
            self.push(Kind::Same, Some(expected), Some(actual));
        }
        let kind = match (expected, actual) {
            (_, None) => Kind::Missing,
            (None, _) => Kind::Extra,
            _ => Kind::Changed,
        };
        self.push(kind, expected, actual);
    }

    fn push(&mut self, kind: Kind, expected: Option<Piece>, actual: Option<Piece>) {
        let label =
            expected.filter(|_| kind != Kind::Same).and_then(|line| self.options.labeller?(line.number));
        let [expected, actual] = match (kind, expected, actual) {
            (Kind::Changed, Some(expected), Some(actual)) => {
                highlight::changed([expected, actual], self.equality).map(Some)
            }
            _ => [expected, actual].map(|piece| Some(highlight::entire_line(piece?, kind != Kind::Same))),
        };
        let label = label.map(|label| printable(label.as_bytes()));
        if let Some(hunk) = self.hunks.last_mut() {
            hunk.rows.push(Row { kind, label, expected, actual });
        }
    }
}
