//! Mutations of one token: a comparison, a constant, a bound, an operator or an integer type.

use super::{Edits, Kind, Syntax, closing, is_type};
use crate::syntax::{CodeToken, TokenKind};

pub(super) fn mutate(edits: &mut Edits, tokens: &[CodeToken]) {
    let mut in_stream = false;
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "cin" | "cout" | "cerr" | "clog" => in_stream = true,
            ";" => in_stream = false,
            _ => {}
        }
        match token.kind {
            TokenKind::Number => number(edits, tokens, at),
            TokenKind::Word => word(edits, tokens, at),
            TokenKind::Symbol if in_stream && matches!(token.text, "<<" | ">>") => {}
            TokenKind::Symbol => symbol(edits, tokens, at),
            TokenKind::Text | TokenKind::Angle => {}
        }
    }
}

/// The text of the token at `at + by`, or an empty string if there is no such token.
fn near<'a>(tokens: &[CodeToken<'a>], at: usize, by: isize) -> &'a str {
    at.checked_add_signed(by).and_then(|at| tokens.get(at)).map_or("", |token| token.text)
}

fn symbol(edits: &mut Edits, tokens: &[CodeToken], at: usize) {
    let (token, language) = (tokens[at], edits.language);
    let (kind, replacements): (_, &[&str]) = match token.text {
        _ if near(tokens, at, -1) == "operator" => return,
        "<" => (Kind::Comparison, &["<=", "+ 1 <"]),
        "<=" => (Kind::Comparison, &["<", "<= 1 +"]),
        ">" => (Kind::Comparison, &[">=", "> 1 +"]),
        ">=" => (Kind::Comparison, &[">", "+ 1 >="]),
        "==" => (Kind::Comparison, &["<=", ">="]),
        "!=" => (Kind::Comparison, &["<", ">"]),
        ".." if language == Syntax::Rust && !matches!(near(tokens, at, 1), "]" | ")") => {
            (Kind::Bound, &["..="])
        }
        "..=" => (Kind::Bound, &[".."]),
        "!" if near(tokens, at, 1) != "(" || language == Syntax::C => (Kind::Operator, &[""]),
        _ if !is_binary(tokens, at, language) => return,
        "+" => (Kind::Operator, &["-"]),
        "-" | "*" => (Kind::Operator, &["+"]),
        "/" | "//" => (Kind::Operator, &["%"]),
        "%" => (Kind::Operator, &["-"]),
        "^" => (Kind::Operator, &["|", "+"]),
        "&" => (Kind::Operator, &["|"]),
        "|" => (Kind::Operator, &["^"]),
        "<<" => (Kind::Operator, &[">>"]),
        ">>" => (Kind::Operator, &["<<"]),
        "&&" => (Kind::Operator, &["||"]),
        "||" => (Kind::Operator, &["&&"]),
        "+=" | "-=" | "*=" | "|=" | "&=" => (Kind::Operator, &["="]),
        "^=" => (Kind::Operator, &["|=", "+="]),
        _ => return,
    };
    replacements.iter().for_each(|replacement| edits.add(kind, token.start..token.end(), *replacement));
}

/// Whether the symbol is between two values. A sign, a pointer's `*` or a closure's `|` is not.
fn is_binary(tokens: &[CodeToken], at: usize, language: Syntax) -> bool {
    let Some([before, token, after]) = at.checked_sub(1).and_then(|from| tokens.get(from..from + 3)) else {
        return false;
    };
    let follows_value = match before.kind {
        TokenKind::Word => {
            !is_type(before.text) && !matches!(before.text, "return" | "import" | "move" | "in")
        }
        TokenKind::Number | TokenKind::Text => true,
        TokenKind::Symbol | TokenKind::Angle => matches!(before.text, ")" | "]"),
    };
    let (spaced_before, spaced_after) = (before.end() < token.start, token.end() < after.start);
    follows_value
        && match token.text {
            "|" if language == Syntax::Rust => spaced_before && spaced_after,
            "*" | "&" | "&&" => spaced_before == spaced_after,
            _ => true,
        }
}

fn number(edits: &mut Edits, tokens: &[CodeToken], at: usize) {
    let (token, before) = (tokens[at], near(tokens, at, -1));
    let digits = token.text.find(|it: char| !it.is_ascii_digit() && it != '_' && it != '\'');
    let (digits, suffix) = token.text.split_at(digits.unwrap_or(token.text.len()));
    let value = digits.replace(['_', '\''], "").parse::<u64>().ok();
    let Some(value) = value.filter(|_| suffix.is_empty() || suffix.starts_with(['u', 'U', 'l', 'L', 'i']))
    else {
        return;
    };
    let ends_main = before == "return" && at + 3 == tokens.len() && edits.language == Syntax::C;
    if ends_main || before == "." {
        return;
    }
    // Making an array longer does not change the result.
    let is_length = edits.language == Syntax::C && (before, near(tokens, at, 1)) == ("[", "]") && value >= 10;
    for other in [value.checked_sub(1), value.checked_add(1).filter(|_| !is_length)].into_iter().flatten() {
        edits.add(Kind::Constant, token.start..token.end(), format!("{other}{suffix}"));
    }
    if let Some(narrow) = if suffix.eq_ignore_ascii_case("ll") { Some("") } else { narrower(suffix) } {
        edits.add(Kind::Narrowing, token.start..token.end(), format!("{digits}{narrow}"));
    }
}

fn narrower(name: &str) -> Option<&'static str> {
    Some(match name {
        "__int128" => "long long",
        "int64_t" | "ll" => "int",
        "uint64_t" => "uint32_t",
        "double" => "float",
        "i128" => "i64",
        "u128" => "u64",
        "i64" => "i32",
        "u64" => "u32",
        "i32" => "i16",
        "u32" => "u16",
        "f64" => "f32",
        _ => return None,
    })
}

fn word(edits: &mut Edits, tokens: &[CodeToken], at: usize) {
    let (token, language) = (tokens[at], edits.language);
    let (before, after) = (near(tokens, at, -1), near(tokens, at, 1));
    let (kind, replacement) = match token.text {
        "long" if language == Syntax::C && before != "long" && after != "double" => {
            let rest = tokens[at..].iter().take(3).take_while(|it| matches!(it.text, "long" | "int"));
            return edits.add(Kind::Narrowing, token.start..rest.last().unwrap_or(&token).end(), "int");
        }
        "range" if language == Syntax::Python && after == "(" => {
            let Some(close) = closing(tokens, at + 1).map(|close| tokens[close].start) else { return };
            return [" - 1", " + 1"].into_iter().for_each(|step| edits.add(Kind::Bound, close..close, step));
        }
        // Only initialized variables are narrowed, because `scanf` would overflow a `short`.
        "int" if near(tokens, at, 2) == "=" && !matches!(before, "(" | "long") => (Kind::Narrowing, "short"),
        "and" => (Kind::Operator, "or"),
        "or" => (Kind::Operator, "and"),
        "not" => (Kind::Operator, ""),
        "min" if after == "(" => (Kind::Operator, "max"),
        "max" if after == "(" => (Kind::Operator, "min"),
        "break" => (Kind::Operator, "continue"),
        "continue" => (Kind::Operator, "break"),
        "true" => (Kind::Constant, "false"),
        "false" => (Kind::Constant, "true"),
        "True" => (Kind::Constant, "False"),
        "False" => (Kind::Constant, "True"),
        name => match narrower(name).filter(|_| language != Syntax::Python && before != "long") {
            Some(narrow) => (Kind::Narrowing, narrow),
            None => return,
        },
    };
    edits.add(kind, token.start..token.end(), replacement);
}
