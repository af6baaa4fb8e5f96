//! More mutations, which guide the choice of tests: a part of a condition is ignored, a loop runs once, a call is left
//! out, only remainders are compared, a division is inexact, or an infinity is too small. Many of them are correct
//! programs, so `harden` does not report on them.

use super::{Edits, Kind, Syntax, closing, is_type};
use crate::syntax::{CodeToken, TokenKind};

pub(super) fn mutate(edits: &mut Edits, tokens: &[CodeToken]) {
    let is_python = edits.language == Syntax::Python;
    let word = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let moduli = small_moduli(tokens);
    let own = Vec::from_iter((0..tokens.len()).filter(|&at| is_definition(tokens, at)).map(word));
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| !token.in_directive) {
        let starts_condition = match token.text {
            "if" | "elif" | "while" => is_python,
            "and" | "or" | "&&" | "||" => true,
            "(" => !is_python && at > 0 && word(at - 1) == "if" || is_joined(tokens, at + 1),
            _ => false,
        };
        if let Some(last) = end_of_part(tokens, at + 1).filter(|_| starts_condition) {
            for truth in if is_python { ["True", "False"] } else { ["1", "0"] } {
                edits.add(Kind::Dropped, tokens[at + 1].start..tokens[last].end(), format!(" {truth} "));
            }
            moduli.iter().for_each(|&modulus| compare_remainders(edits, &tokens[at + 1..=last], modulus));
        }
        let mut replace = |last: usize, texts: &[&str]| {
            texts.iter().for_each(|text| edits.add(Kind::Operator, token.start..tokens[last].end(), *text))
        };
        let is_simple = |at: usize| {
            tokens.get(at).is_some_and(|it| matches!(it.kind, TokenKind::Word | TokenKind::Number))
        };
        match token.text {
            "%" if is_simple(at + 1) && !matches!(word(at + 2), "(" | "[" | "." | "**") => {
                replace(at + 1, &[""])
            }
            "==" | "!=" => replace(at, &[&format!("+ 1 {}", token.text), &format!("- 1 {}", token.text)]),
            name if word(at + 1) == "(" && own.contains(&name) && !is_definition(tokens, at) => {
                drop_call(edits, tokens, at)
            }
            "while" => replace(at, &["if"]),
            "abs" if word(at + 1) == "(" => replace(at, &["", "-"]),
            "//" if is_python => replace(at, &["/ 1 //", "/"]),
            "sorted" | "set" if is_python && word(at + 1) == "(" => replace(at, &["list"]),
            "float" if word(at + 3) == ")" && word(at + 2).to_lowercase().contains("inf") => {
                let sign = if word(at + 2).contains('-') { "-" } else { "" };
                replace(
                    at + 3,
                    &["9", "12", "15", "18"]
                        .map(|power| format!("({sign}10 ** {power})"))
                        .each_ref()
                        .map(|it| &**it),
                );
            }
            "10" | "2" | "1"
                if matches!(word(at + 1), "**" | "<<")
                    && word(at + 2).parse::<u8>().is_ok_and(|it| it > 12) =>
            {
                replace(at + 2, &["1000000000", "1000000000000000", "1000000000000000000"])
            }
            _ => {}
        }
    }
}

/// Whether this is the name in the definition of a function.
fn is_definition(tokens: &[CodeToken], at: usize) -> bool {
    let is_head = at > 0 && (tokens[at - 1].text == "def" || is_type(tokens[at - 1].text));
    is_head && tokens.get(at + 1).is_some_and(|next| next.text == "(")
}

/// `sets.find(a)` becomes `(a)`, if its result is used.
fn drop_call(edits: &mut Edits, tokens: &[CodeToken], name: usize) {
    let first = if name >= 2 && tokens[name - 1].text == "." { name - 2 } else { name };
    let Some(close) = closing(tokens, name + 1).filter(|&close| close > name + 2) else { return };
    let is_used =
        first > 0 && !tokens[first].starts_line && !matches!(tokens[first - 1].text, "." | ";" | ")");
    if is_used && tokens[first].kind == TokenKind::Word && tokens[name..close].iter().all(|it| it.text != ",")
    {
        edits.add(Kind::Dropped, tokens[first].start..tokens[name].end(), "");
    }
}

/// The first few small numbers by which a source divides.
pub(in crate::audit) fn small_moduli(tokens: &[CodeToken]) -> Vec<i64> {
    let mut moduli = Vec::new();
    for pair in tokens.windows(2).filter(|pair| matches!(pair[0].text, "%" | "%=" | "/" | "//")) {
        let modulus = pair[1].text.parse().ok().filter(|it| (3..=1000).contains(it) && !moduli.contains(it));
        moduli.extend(modulus.filter(|_| moduli.len() < 2));
    }
    moduli
}

/// `a == b` becomes `((a) - (b)) % modulus == 0`.
fn compare_remainders(edits: &mut Edits, part: &[CodeToken], modulus: i64) {
    if let [first, .., last] = part
        && let Some(sign) = part.iter().find(|token| matches!(token.text, "==" | "!="))
        && part.iter().all(|token| token.text != "%")
    {
        let (left, right) = (&edits.source[first.start..sign.start], &edits.source[sign.end()..last.end()]);
        let is_whole = left.matches(['(', '[']).count() == left.matches([')', ']']).count();
        if is_whole && first.text != "not" {
            let replacement = format!("(({left}) - ({right})) % {modulus} {} 0", sign.text);
            edits.add(Kind::Operator, first.start..last.end(), replacement);
        }
    }
}

/// Whether the part that starts here is followed by `and` or `or`.
fn is_joined(tokens: &[CodeToken], start: usize) -> bool {
    let next = end_of_part(tokens, start).and_then(|last| tokens.get(last + 1));
    next.is_some_and(|next| matches!(next.text, "and" | "or" | "&&" | "||"))
}

/// The last token of the part of a condition that starts here.
fn end_of_part(tokens: &[CodeToken], start: usize) -> Option<usize> {
    let mut at = start;
    while let Some(token) = tokens.get(at).filter(|token| at == start || !token.starts_line) {
        match token.text {
            "(" | "[" | "{" => at = closing(tokens, at)?,
            "and" | "or" | "&&" | "||" | ":" | ")" | "]" | "}" | "," | ";" | "?" | "if" | "else" | "for" => {
                break;
            }
            _ => {}
        }
        at += 1;
    }
    (at > start).then(|| at - 1)
}
