//! Selects the tokens that may be mutated, and tells type arguments from comparisons.

use crate::syntax::{self, CodeToken, Syntax, TokenKind};

/// A list of type arguments has at most this many tokens.
const MAX_TYPE_ARGUMENTS: usize = 100;

/// All tokens except those of Rust attributes, and of directives other than `#define`.
pub(super) fn tokens(source: &str, syntax: Syntax) -> Vec<CodeToken<'_>> {
    let (all, mut code) = (syntax::tokens(source, syntax), Vec::new());
    let mut rest = &all[..];
    while let [token, after @ ..] = rest {
        let skipped = match (token.text, syntax) {
            ("#", Syntax::Rust) => after.iter().position(|it| it.text == "]").map_or(0, |at| at + 1),
            ("#", _) if after.first().is_none_or(|next| next.text != "define") => {
                after.iter().take_while(|it| !it.starts_line).count()
            }
            _ => {
                code.push(*token);
                0
            }
        };
        rest = &after[skipped..];
    }
    if syntax != Syntax::Python {
        mark_angles(&mut code);
    }
    code
}

fn mark_angles(tokens: &mut [CodeToken]) {
    for open in 1..tokens.len() {
        let after_name = tokens[open - 1].kind == TokenKind::Word || tokens[open - 1].text == "::";
        if tokens[open].text == "<"
            && after_name
            && let Some(length) = arguments_length(&tokens[open..])
        {
            let angles =
                tokens[open..open + length].iter_mut().filter(|it| matches!(it.text, "<" | ">" | ">>"));
            angles.for_each(|angle| angle.kind = TokenKind::Angle);
        }
    }
}

/// The number of tokens up to the matching `>`, if all of them can be part of a type.
fn arguments_length(tokens: &[CodeToken]) -> Option<usize> {
    let (mut angles, mut brackets) = (0, 0u32);
    for (at, token) in tokens.iter().enumerate().take(MAX_TYPE_ARGUMENTS) {
        match token.text {
            "<" => angles += 1,
            ">" | ">>" => angles -= token.text.len() as i32,
            "(" | "[" => brackets += 1,
            ")" | "]" => brackets = brackets.checked_sub(1)?,
            "and" | "or" => return None,
            "," | "::" | "*" | "&" | "'" => {}
            ";" if brackets > 0 => {}
            _ if matches!(token.kind, TokenKind::Word | TokenKind::Number) => {}
            _ => return None,
        }
        if angles <= 0 {
            return (angles == 0 && brackets == 0).then_some(at + 1);
        }
    }
    None
}
