//! Going through both outputs, and gathering the rows around their first differences.

use std::collections::VecDeque;

use super::align::{align, unmatched};
use super::cursor::{Cursor, Piece};
use super::likeness::{Likeness, Unordered};
use super::{Hunk, Kind, Options, Row, highlight};
use crate::check::Layout;
use crate::text::{common_prefix, printable};

/// Lines of each side that are searched for the end of a difference.
const HORIZON: usize = 1000;
/// Bytes of a line by which it is lined up.
const KEYED_BYTES: usize = 256;

/// The hunks, and whether there are more differences than they hold.
pub(super) fn hunks(texts: [&[u8]; 2], likeness: Likeness, options: &Options) -> (Vec<Hunk>, bool) {
    let sides = texts.map(|text| Cursor::new(text, likeness));
    let mut rows = Rows::new(likeness, options);
    if matches!(likeness.unordered, Unordered::Lines | Unordered::Tokens) {
        let [missing, extra] = unmatched(sides, |piece| likeness.line_key(piece.text), options.limit + 1);
        for at in 0..missing.len().max(extra.len()) {
            missing.get(at).inspect(|&&piece| rows.differ(Some(piece), None));
            extra.get(at).inspect(|&&piece| rows.differ(None, Some(piece)));
        }
    } else {
        in_order(sides, &mut rows);
    }
    (rows.hunks, rows.truncated)
}

fn in_order<'a>([mut expected, mut actual]: [Cursor<'a>; 2], rows: &mut Rows<'a, '_>) {
    let likeness = rows.likeness;
    let gap = |count: &dyn Fn(&Cursor) -> usize| count(&expected).abs_diff(count(&actual));
    let line_gap = gap(&|side| side.clone().count());
    let free = likeness.layout == Layout::Free;
    // Lines that were merely added or lost cannot outnumber their tokens: these are broken elsewhere.
    let rewrapped = free && gap(&|side| likeness.tokens(side.rest).count()) < line_gap.max(1);
    let stay_in_step = rewrapped || (line_gap == 0 && rows.options.labeller.is_some());
    while !rows.truncated {
        if rows.context_due == 0 {
            skip_shared(&mut expected, &mut actual, rows.options.context);
        }
        let (mut expected_after, mut actual_after) = (expected.clone(), actual.clone());
        let wanted = expected_after.next();
        let found = match wanted {
            Some(line) if rewrapped || (free && line_gap > 0) => {
                actual_after.tokens(likeness.tokens(line.text).count())
            }
            _ => actual_after.next(),
        };
        match (wanted, found) {
            (None, None) => return,
            (Some(wanted), Some(found)) if likeness.same_line(wanted.text, found.text) => {
                rows.agree(wanted, found)
            }
            _ if stay_in_step => rows.differ(wanted, found),
            _ => {
                cross_difference(&mut expected, &mut actual, line_gap == 0, rows);
                continue;
            }
        }
        (expected, actual) = (expected_after, actual_after);
    }
}

/// Jumps over lines that are the same byte for byte, but for the last few, which may be context.
fn skip_shared(expected: &mut Cursor, actual: &mut Cursor, context: usize) {
    let shared = &expected.rest[..common_prefix(expected.rest, actual.rest)];
    if let Some(end) = memchr::memrchr_iter(b'\n', shared).nth(context + 1) {
        expected.cut(end + 1);
        actual.cut(end + 1);
    }
}

/// Takes at least one line, and goes on until the sides agree again.
fn cross_difference<'a>(
    expected: &mut Cursor<'a>,
    actual: &mut Cursor<'a>,
    same_count: bool,
    rows: &mut Rows<'a, '_>,
) {
    let likeness = rows.likeness;
    let [expected_keys, actual_keys] = [&*expected, &*actual].map(|side| {
        let key = |line: Piece| likeness.line_key(&line.text[..line.text.len().min(KEYED_BYTES)]);
        side.clone().take(HORIZON).map(key).collect::<Vec<_>>()
    });
    for (left, right) in align(&expected_keys, &actual_keys, same_count) {
        match (left.and_then(|_| expected.next()), right.and_then(|_| actual.next())) {
            (Some(wanted), Some(found)) if likeness.same_line(wanted.text, found.text) => {
                return rows.agree(wanted, found);
            }
            (wanted, found) => rows.differ(wanted, found),
        }
    }
}

/// Gathers rows into hunks.
struct Rows<'a, 'o> {
    likeness: Likeness,
    options: &'o Options<'o>,
    hunks: Vec<Hunk>,
    differing: usize,
    truncated: bool,
    /// Rows that agree and are still to follow the last difference.
    context_due: usize,
    /// The rows that agree since then, as far as they may lead up to the next.
    recent: VecDeque<(Piece<'a>, Piece<'a>)>,
    /// Whether rows have been dropped since the last hunk.
    apart: bool,
}

impl<'a, 'o> Rows<'a, 'o> {
    fn new(likeness: Likeness, options: &'o Options<'o>) -> Self {
        let (hunks, recent) = (Vec::new(), VecDeque::new());
        Self { likeness, options, hunks, differing: 0, truncated: false, context_due: 0, recent, apart: true }
    }

    fn agree(&mut self, expected: Piece<'a>, actual: Piece<'a>) {
        if self.truncated {
            return;
        }
        if self.context_due > 0 {
            self.context_due -= 1;
            return self.push(Kind::Same, Some(expected), Some(actual));
        }
        self.recent.push_back((expected, actual));
        if self.recent.len() > self.options.context {
            self.recent.pop_front();
            self.apart = true;
        }
    }

    fn differ(&mut self, expected: Option<Piece>, actual: Option<Piece>) {
        if self.differing == self.options.limit {
            self.truncated = true;
            return;
        }
        self.differing += 1;
        self.context_due = self.options.context;
        if std::mem::take(&mut self.apart) {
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
                highlight::changed([expected, actual], self.likeness).map(Some)
            }
            _ => [expected, actual].map(|piece| Some(highlight::whole(piece?, kind != Kind::Same))),
        };
        let label = label.map(|label| printable(label.as_bytes()));
        if let Some(hunk) = self.hunks.last_mut() {
            hunk.rows.push(Row { kind, label, expected, actual });
        }
    }
}
