//! Mutations of a whole statement: it is removed, or the variable that it resets keeps its old value.

use super::{Edits, Kind, Syntax, closing, is_type};
use crate::syntax::{CodeToken, TokenKind};

/// A statement with one of these words is never removed, because any test would detect that.
const INPUT_AND_OUTPUT: &[&str] =
    &["scanf", "printf", "puts", "cin", "cout", "print", "println", "writeln", "input", "stdin"];

fn is_input_or_output(statement: &[CodeToken]) -> bool {
    statement.iter().any(|token| INPUT_AND_OUTPUT.contains(&token.text))
}

/// Mutates the statements of C, C++ or Rust.
pub(super) fn mutate_braced(edits: &mut Edits, tokens: &[CodeToken]) {
    let tokens: Vec<CodeToken> = tokens.iter().filter(|token| !token.in_directive).copied().collect();
    let (mut start, mut at, mut depth) = (0, 0, 0usize);
    while let Some(token) = tokens.get(at) {
        let opens_list =
            at > 0 && edits.language == Syntax::C && matches!(tokens[at - 1].text, "=" | "return");
        match token.text {
            "(" | "[" => {
                let is_head = at == start + 1 && matches!(tokens[start].text, "if" | "for" | "while");
                at = closing(&tokens, at).unwrap_or(tokens.len());
                start = if is_head { at + 1 } else { start };
            }
            "{" if opens_list => at = closing(&tokens, at).unwrap_or(tokens.len()),
            "{" => (start, depth) = (at + 1, depth + 1),
            "}" => (start, depth) = (at + 1, depth.saturating_sub(1)),
            "else" | "do" => start = at + 1,
            ";" => {
                braced_statement(edits, &tokens[start..at], depth);
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
}

fn braced_statement(edits: &mut Edits, statement: &[CodeToken], depth: usize) {
    let [first, .., last] = statement else { return };
    if depth == 0 || is_input_or_output(statement) || matches!(first.text, "return" | "let" | "use" | "using")
    {
        return;
    }
    let name =
        statement.iter().position(|token| token.text == "::").filter(|&at| at == 1).map_or(0, |at| at + 1);
    let declares = is_type(first.text)
        || statement
            .get(name + 1)
            .is_some_and(|next| matches!(next.kind, TokenKind::Word | TokenKind::Angle));
    if !declares {
        return edits.add(Kind::Dropped, first.start..last.end(), "");
    }
    let has_value = statement.iter().any(|token| token.text == "=" || token.kind == TokenKind::Angle);
    if edits.language == Syntax::C && depth > 1 && has_value && !matches!(first.text, "static" | "const") {
        edits.add(Kind::NotReset, first.start..first.start, "static ");
    }
}

pub(super) fn mutate_python(edits: &mut Edits, tokens: &[CodeToken]) {
    let (mut start, mut at) = (0, 0);
    while at < tokens.len() {
        if matches!(tokens[at].text, "(" | "[" | "{") {
            at = closing(tokens, at).unwrap_or(tokens.len() - 1);
        }
        at += 1;
        if tokens.get(at).is_none_or(|next| next.starts_line) {
            python_statement(edits, &tokens[start..at]);
            start = at;
        }
    }
}

fn python_statement(edits: &mut Edits, statement: &[CodeToken]) {
    const KEPT: &[&str] = &["import", "from", "return", "global", "nonlocal", "@", "else", "elif", "def"];
    let [first, second, .., last] = statement else { return };
    if last.text == ":" || KEPT.contains(&first.text) || is_input_or_output(statement) {
        return;
    }
    // Removing the first assignment to a name would only raise an error at its first use.
    let is_new = |name: &str| edits.source.find(&format!("{name} =")).is_none_or(|at| at >= first.start);
    if second.text != "=" || !is_new(first.text) {
        edits.add(Kind::Dropped, first.start..last.end(), "pass");
    } else if edits.source[..first.start].ends_with([' ', '\t']) {
        let value = statement[2].start..last.end();
        let kept = format!("locals().get(\"{}\", {})", first.text, &edits.source[value.clone()]);
        edits.add(Kind::NotReset, value, kept);
    }
}
