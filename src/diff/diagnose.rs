//! Describes in one line what all the differences between two outputs have in common.

use super::align::zip_longest;
use super::cursor::Cursor;
use super::equality::{Equality, Unordered, hash};
use crate::text::{BYTE_ORDER_MARK, Real, counted, grouped, invisible_name, is_utf16, parse_integer, quoted};

/// The expected and the actual output.
type Texts<'a> = [&'a [u8]; 2];
const NAMES: [&str; 2] = ["the expected output", "the output"];

/// The first diagnosis that applies to two outputs that are known to differ.
pub(super) fn diagnose(texts: Texts, equality: Equality) -> Option<String> {
    let always =
        [emptiness, encoding, white_space, letter_case, early_stop, extra_lines, invisible_character];
    let in_order = [another_order, numbers];
    let in_order = &in_order[..if equality.unordered == Unordered::Nothing { in_order.len() } else { 0 }];
    always.iter().chain(in_order).find_map(|diagnosis| diagnosis(texts, equality))
}

fn emptiness(texts: Texts, equality: Equality) -> Option<String> {
    match texts.map(|text| equality.tokens(text).next().is_none()) {
        [false, true] => Some("the output is empty".to_owned()),
        [true, false] => Some("no output was expected".to_owned()),
        _ => None,
    }
}

fn encoding(texts: Texts, _: Equality) -> Option<String> {
    let only_in =
        |has: fn(&[u8]) -> bool| (has(texts[0]) != has(texts[1])).then(|| NAMES[usize::from(has(texts[1]))]);
    let utf16 = only_in(is_utf16);
    let marked = only_in(|text| text.starts_with(BYTE_ORDER_MARK));
    utf16
        .map(|name| format!("{name} is UTF-16, which `>` writes in Windows PowerShell; save it as UTF-8"))
        .or(marked.map(|name| format!("{name} starts with a byte-order mark")))
}

/// Whether both texts have the same number of tokens, and `same` is true of each pair.
fn all_tokens(texts: Texts, equality: Equality, same: impl Fn(&[u8], &[u8]) -> bool) -> bool {
    let [mut expected, mut actual] = texts.map(|text| equality.tokens(text));
    expected.all(|wanted| actual.next().is_some_and(|found| same(wanted, found))) && actual.next().is_none()
}

fn white_space(texts: Texts, equality: Equality) -> Option<String> {
    if !all_tokens(texts, equality, |wanted, found| equality.same_token(wanted, found)) {
        return None;
    }
    let lines = |side: usize| texts[side].trim_ascii_end().split(|&byte| byte == b'\n');
    let same_lines_after = |trim: fn(&[u8]) -> &[u8]| lines(0).map(trim).eq(lines(1).map(trim));
    let shape = |side| lines(side).map(|line| equality.tokens(line).count());
    let without_returns = |side: usize| texts[side].iter().filter(|&&byte| byte != b'\r');
    let has_crlf = texts.map(|text| memchr::memmem::find(text, b"\r\n").is_some());
    let without_last_break = (0..2).find(|&side| texts[1 - side].strip_suffix(b"\n") == Some(texts[side]));
    let detail = if without_last_break.is_some_and(|side| texts[side].ends_with(b"\n")) {
        "blank lines at the end".to_owned()
    } else if let Some(side) = without_last_break {
        format!("{} has no final line break", NAMES[side])
    } else if has_crlf[0] != has_crlf[1] && without_returns(0).eq(without_returns(1)) {
        format!("{} ends its lines with CRLF", NAMES[usize::from(has_crlf[1])])
    } else if same_lines_after(<[u8]>::trim_ascii_end) {
        "spaces at the end of a line or of the file".to_owned()
    } else if shape(0).eq(shape(1)) {
        "the spacing within lines".to_owned()
    } else if shape(0).filter(|&tokens| tokens > 0).eq(shape(1).filter(|&tokens| tokens > 0)) {
        "blank lines".to_owned()
    } else {
        "the line breaks are in different places".to_owned()
    };
    Some(format!("only white space differs: {detail}"))
}

fn letter_case(texts: Texts, equality: Equality) -> Option<String> {
    let same = |wanted: &[u8], found: &[u8]| {
        wanted.eq_ignore_ascii_case(found) || equality.same_token(wanted, found)
    };
    all_tokens(texts, equality, same).then(|| "only letter case differs".to_owned())
}

fn early_stop(texts: Texts, equality: Equality) -> Option<String> {
    let [mut expected, actual] = texts.map(|text| equality.tokens(text));
    let (mut actual, mut matched) = (actual.peekable(), 0);
    while let Some(found) = actual.next() {
        let wanted = expected.next()?;
        // A program that is killed may print only a part of its last token.
        let truncated = actual.peek().is_none() && texts[1].ends_with(found) && wanted.starts_with(found);
        if !truncated && !equality.same_token(wanted, found) {
            return None;
        }
        matched += 1;
    }
    let tokens = matched + expected.count();
    let [all, printed] = texts.map(|text| Cursor::new(text, equality).count());
    let (done, total, unit) = if printed < all { (printed, all, "line") } else { (matched, tokens, "token") };
    let (done, total) = (grouped(done as u64), counted(total, unit));
    (matched < tokens).then(|| format!("the output stops early, after {done} of {total}"))
}

fn extra_lines(texts: Texts, equality: Equality) -> Option<String> {
    let [expected, actual] = texts.map(|text| Cursor::new(text, equality));
    let (mut expected, mut first, mut count) = (expected.peekable(), None, 0);
    for line in actual {
        if expected.next_if(|wanted| equality.same_line(wanted.text, line.text)).is_none() {
            first.get_or_insert((line, expected.peek().is_none()));
            count += 1;
        }
    }
    let (line, at_the_end) = first.filter(|_| expected.peek().is_none())?;
    let (extra, text) = (counted(count, "extra line"), quoted(line.text.trim_ascii()));
    let kind = if at_the_end { " at the end" } else { ", perhaps debug output" };
    Some(format!("the output is correct except for {extra}{kind}, from line {}: {text}", line.number))
}

fn invisible_character(texts: Texts, equality: Equality) -> Option<String> {
    let [expected, actual] = texts.map(|text| equality.tokens(text));
    let mut pairs = zip_longest(expected, actual).map(|pair| pair.map(Option::unwrap_or_default));
    let tokens = pairs.find(|[a, b]| !equality.same_token(a, b))?;
    let names = tokens
        .map(|token| token.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).find_map(invisible_name));
    let (side, name) = match names {
        [None, Some(name)] => (1, name),
        [Some(name), None] => (0, name),
        _ => return None,
    };
    Some(format!("{} contains an invisible character: a {name}", NAMES[side]))
}

fn another_order(texts: Texts, equality: Equality) -> Option<String> {
    let [expected, actual] = texts.map(|text| equality.tokens(text).map(hash).fold(0, u64::wrapping_add));
    (expected == actual).then(|| "the same values are in a different order".to_owned())
}

/// Applies if both texts have the same number of tokens and only numbers differ.
fn numbers(texts: Texts, equality: Equality) -> Option<String> {
    let [expected, mut actual] = texts.map(|text| equality.tokens(text));
    let (mut wrong, mut low, mut high) = (0u64, f64::INFINITY, f64::NEG_INFINITY);
    for wanted in expected {
        let found = actual.next()?;
        if !equality.same_token(wanted, found) {
            let error = error(wanted, found)?;
            (wrong, low, high) = (wrong + 1, low.min(error), high.max(error));
        }
    }
    if wrong == 0 || actual.next().is_some() {
        return None;
    }
    let size = high.max(-low);
    let amount = if size.fract() == 0.0 && size < 1e15 { size.to_string() } else { format!("{size:.2e}") };
    let subject = format!("{} {}", counted(wrong, "number"), if wrong == 1 { "is" } else { "are" });
    Some(match (size == 0.0, low == high) {
        (true, _) => format!("{subject} equal in value, but written differently"),
        (_, true) => format!("{subject} off by {amount}, too {}", if low > 0.0 { "large" } else { "small" }),
        _ => format!("{subject} off by up to {amount}"),
    })
}

/// `found` minus `wanted`, if both are numbers and the difference can be computed reliably.
fn error(wanted: &[u8], found: &[u8]) -> Option<f64> {
    if let Some((wanted, found)) = parse_integer(wanted).zip(parse_integer(found)) {
        return Some((i128::from(found) - i128::from(wanted)) as f64);
    }
    let error = Real::parse(found)?.value() - Real::parse(wanted)?.value();
    // Numbers with more digits than an `f64` stores may differ in the digits that it drops.
    let digits = |token: &[u8]| token.iter().filter(|byte| byte.is_ascii_digit()).count();
    (error.is_normal() || (error == 0.0 && digits(wanted).max(digits(found)) <= 15)).then_some(error)
}
