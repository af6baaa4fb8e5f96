//! Marks the changes within a line, and cuts a long line to the part that shows them.

use std::ops::Range;

use super::align::{align, unmatched};
use super::cursor::Piece;
use super::equality::{Equality, Unordered};
use super::{Line, Span};
use crate::text::{character_start, common_prefix, printable};

/// The number of bytes of a line that are shown, and how many of them come before the first change.
const SHOWN: usize = 100;
const LEAD: usize = 30;
/// If two tokens have a longer common prefix than this, only the part after the prefix is marked.
const LONG_PREFIX: usize = 12;
/// The number of atoms of each line that are aligned, from the first change. It is more than can be shown.
const LOOKAHEAD: usize = 4 * SHOWN;

/// A line that has no partner, or that is equal to its partner.
pub(super) fn entire_line(piece: Piece, changed: bool) -> Line {
    let text = piece.text.strip_suffix(b"\n").unwrap_or(piece.text);
    excerpt(Piece { text, ..piece }, changed.then_some(0..text.len()).as_slice(), 0)
}

/// The expected and the actual line of a row that differs.
pub(super) fn changed(pieces: [Piece; 2], equality: Equality) -> [Line; 2] {
    let texts = pieces.map(|piece| piece.text);
    let (marks, focus) = if equality.unordered == Unordered::TokensOfALine {
        let tokens = texts.map(|text| equality.atoms(text).map(move |atom| (&text[atom.clone()], atom)));
        let unpaired = unmatched(tokens, |(token, _)| equality.token_key(token), SHOWN);
        let marks = unpaired.map(|tokens| tokens.into_iter().map(|(_, atom)| atom).collect::<Vec<_>>());
        let focus = marks.each_ref().map(|marks| marks.first().map_or(0, |mark| mark.start));
        (marks, focus)
    } else {
        marks_in_order(texts, equality)
    };
    [0, 1].map(|side| excerpt(pieces[side], &marks[side], focus[side]))
}

/// The changed atoms of each line, and the offset in each line of the first byte that differs.
fn marks_in_order(texts: [&[u8]; 2], equality: Equality) -> ([Vec<Range<usize>>; 2], [usize; 2]) {
    let agree = |left: &Range<usize>, right: &Range<usize>| {
        equality.same_token(&texts[0][left.clone()], &texts[1][right.clone()])
    };
    let [mut left, mut right] = texts.map(|text| equality.atoms(text).peekable());
    while left.peek().zip(right.peek()).is_some_and(|(left, right)| agree(left, right)) {
        left.next();
        right.next();
    }
    let same_count = left.clone().count() == right.clone().count();
    let atoms = [left, right].map(|atoms| atoms.take(LOOKAHEAD).collect::<Vec<_>>());
    let starts = [0, 1].map(|side| atoms[side].first().map_or(texts[side].len(), |atom| atom.start));
    let within = common_prefix(&texts[0][starts[0]..], &texts[1][starts[1]..]);
    let keys = [0, 1].map(|side| {
        atoms[side].iter().map(|atom| equality.token_key(&texts[side][atom.clone()])).collect::<Vec<_>>()
    });
    let mut marks = [Vec::new(), Vec::new()];
    for [left, right] in align(&keys[0], &keys[1], same_count) {
        let (left, right) = (left.map(|at| &atoms[0][at]), right.map(|at| &atoms[1][at]));
        if !left.zip(right).is_some_and(|(left, right)| agree(left, right)) {
            marks[0].extend(left.cloned());
            marks[1].extend(right.cloned());
        }
    }
    // In a long token, such as a row of a grid, the mark starts at the first byte that differs.
    for side in 0..2 {
        if let Some(first) =
            marks[side].first_mut().filter(|first| first.start == starts[side] && within > LONG_PREFIX)
        {
            first.start = character_start(texts[side], first.end.min(first.start + within));
        }
    }
    (marks, starts.map(|start| start + within))
}

fn excerpt(piece: Piece, marks: &[Range<usize>], focus: usize) -> Line {
    let mut text = piece.text;
    // The line break is shown only if it is a part of the change.
    if marks.last().is_none_or(|mark| mark.end < text.len()) {
        text = text.strip_suffix(b"\n").unwrap_or(text);
    }
    let start = if text.len() > SHOWN && focus > 2 * LEAD { character_start(text, focus - LEAD) } else { 0 };
    let end = character_start(text, text.len().min(start + SHOWN));
    let trailing = text.trim_ascii_end().len();

    let mut spans: Vec<Span> = Vec::new();
    let mut add = |text: String, changed| match spans.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.changed == changed => last.text += &text,
        _ => spans.push(Span { text, changed }),
    };
    let dots = |cut: bool| if cut { "…" } else { "" }.to_owned();
    // Spaces are shown as dots where they would be invisible: as a change, or at the end of the line.
    let show = |part: Range<usize>, changed: bool| {
        let blank = changed && text[part.clone()].trim_ascii().is_empty();
        let dotted = if blank { part.start } else { trailing.clamp(part.start, part.end) };
        printable(&text[part.start..dotted]) + &printable(&text[dotted..part.end]).replace(' ', "·")
    };
    add(dots(start > 0), false);
    let mut at = start;
    for mark in marks {
        let mark = mark.start.clamp(at, end)..mark.end.clamp(at, end);
        add(show(at..mark.start, false), false);
        at = mark.end;
        add(show(mark, true), true);
    }
    add(show(at..end, false), false);
    add(dots(end < text.len()), false);
    Line { number: piece.number, spans }
}
