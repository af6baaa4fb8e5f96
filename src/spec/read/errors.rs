//! The errors for an invalid input. Each says where it is, what was expected and what was found.

use std::ops::Range;

use super::{InputReader, Listener};
use crate::error::Error;
use crate::spec::expr::{Expr, Fold, MAX_STEPS, Slot, Values};
use crate::spec::model::{Assert, Kind, Model};
use crate::spec::notation::plain;
use crate::text::{
    MAX_TOKEN, Position, Real, counted, grouped, invisible_name, is_blank, parse_integer, quoted,
};

const FIX: &str = "`cairn validate --fix` fixes the layout and does not change any value";

pub(super) fn choices(words: &[String]) -> String {
    format!("one of \"{}\"", words.join("\", \""))
}

/// Describes the start of `ahead`, and returns whether fixing the layout would remove it.
fn describe(behind: &[u8], ahead: &[u8]) -> (String, bool) {
    let token = ahead.split(|&byte| is_blank(byte)).next().unwrap_or_default();
    let starts_line = behind.last().is_none_or(|&byte| byte == b'\n');
    let ends_line = ahead.iter().take_while(|&&byte| byte != b'\n').all(|&byte| is_blank(byte));
    let layout = match ahead {
        [] => return ("the end of the file".to_owned(), false),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] if behind.is_empty() => "text in UTF-16",
        [b'\n', ..] if starts_line => "an empty line",
        [b'\n', ..] | [b'\r', b'\n', ..] if !starts_line => return ("the end of the line".to_owned(), false),
        [b'\r', ..] => "a carriage return",
        [b'\t', ..] => "a tab",
        [b' ', ..] if ends_line => "a trailing space",
        [b' ', ..] => "an extra space",
        _ => {
            let text = String::from_utf8_lossy(token);
            return match text.chars().find_map(|character| Some((character, invisible_name(character)?))) {
                Some((character, name)) => (format!("a {name} in {}", quoted(token)), is_layout(character)),
                None => (quoted(token), false),
            };
        }
    };
    (layout.to_owned(), true)
}

/// Whether a character is white space or a mark that an editor adds. `--fix` treats it as a space.
pub(in crate::spec) fn is_layout(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\x1a')
}

/// Collects the values of the names in an expression, as in `n = 3, p[1] = 3`.
fn collect_values(model: &Model, values: &Values, expr: &Expr, found: &mut Vec<String>) {
    let shown_name = match expr {
        Expr::Element(slot, _) | Expr::Cell(slot, _) => {
            let positions =
                expr.operands().iter().map(|index| values.value(index).map(|at| format!("[{at}]")));
            positions.collect::<Option<String>>().map(|at| format!("{}{at}", model.variables[*slot].name))
        }
        Expr::Name(_) | Expr::Long(_) => Some(plain(model, expr)),
        Expr::Over(fold, ..) if !fold.is_condition() => Some(plain(model, expr)),
        _ => None,
    };
    // After `all` has failed, its index has the value that is to blame.
    let shown = match expr {
        Expr::Over(Fold::All, _, parts) => &parts[2..],
        Expr::Over(..) => &[],
        _ => expr.operands(),
    };
    shown.iter().for_each(|operand| collect_values(model, values, operand, found));
    if let Some(name) = shown_name
        && let Some(value) = values.value(expr)
        && let text = format!("{name} = {value}")
        && !found.contains(&text)
    {
        found.push(text);
    }
}

impl<L: Listener, const STRICT: bool> InputReader<'_, '_, L, STRICT> {
    #[cold]
    pub(super) fn invalid(&mut self, message: String) -> Error {
        let case = if self.in_case { format!("case {}: ", self.cases) } else { String::new() };
        let error = Error::invalid(case + &message).at(self.scanner.position());
        let (behind, ahead) = self.scanner.surroundings();
        error.excerpt(behind, ahead)
    }

    #[cold]
    pub(super) fn unexpected(&mut self, expected: &str) -> Error {
        let (behind, ahead) = self.scanner.surroundings();
        let (found, is_layout) = describe(behind, ahead);
        self.is_malformed = ahead.first().is_some_and(|&next| !is_blank(next));
        let error = self.invalid(format!("expected {expected}, found {found}"));
        if is_layout { error.help(FIX) } else { error }
    }

    #[cold]
    pub(super) fn missing_line_end(&mut self) -> Error {
        let ahead = self.scanner.surroundings().1;
        match ahead {
            [] => self.invalid("expected a newline at the end of the last line, found none".into()).help(FIX),
            [b'\r', b'\n', ..] => self
                .invalid("expected the line to end in LF, found a carriage return (CRLF)".into())
                .help(FIX),
            [b' ', next, ..] if next.is_ascii_graphic() => {
                self.scanner.advance(1);
                self.unexpected("the end of the line")
            }
            _ => self.unexpected("the end of the line"),
        }
    }

    /// Adds the declaration to an error, if its range depends on other values.
    fn with_declaration(&self, error: Error, slot: Slot) -> Error {
        let variable = &self.model.variables[slot];
        let note = format!("the spec says `{}`", self.model.quote(&variable.source));
        if variable.has_constant_range() { error } else { error.note(note) }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn bad_value(&mut self, slot: Slot, (low, high): (i64, i64), at: i64) -> Error {
        let (variable, label) = (&self.model.variables[slot], self.model.variables[slot].label(at));
        let expected = match &variable.kind {
            Kind::Word(words) => format!("{label} as {}", choices(words)),
            Kind::Real(decimals) => {
                let least = if decimals.least < decimals.most {
                    format!("{} to ", decimals.least)
                } else {
                    String::new()
                };
                let most = counted(decimals.most as usize, "decimal");
                format!("{label} in {}..{} with {least}{most}", variable.show(low), variable.show(high))
            }
            Kind::Float => format!("{label} in {}..{}", variable.show(low), variable.show(high)),
            _ if variable.width > 0 => {
                format!("{label} in {low}..{high} with {}", counted(variable.width, "digit"))
            }
            _ => format!("{label} in {low}..{high}"),
        };
        let token = self.scanner.peek_token();
        let is_integer = str::from_utf8(token).is_ok_and(|token| token.parse::<i64>().is_ok());
        let error = match parse_integer(token) {
            Some(number) => self.invalid(format!("expected {expected}, found {number}")),
            None if variable.kind == Kind::Float && Real::parse(token).is_some() => {
                let found = quoted(token);
                self.invalid(format!("expected {expected}, found {found}"))
            }
            None if is_integer && variable.width == 0 => {
                self.unexpected(&expected).help("write it with no plus sign, leading zero or -0")
            }
            None => self.unexpected(&expected),
        };
        self.with_declaration(error, slot)
    }

    #[cold]
    pub(super) fn bad_text(&mut self, slot: Slot, (low, high): (i64, i64), at: i64, length: usize) -> Error {
        let lengths = if low == high { low.to_string() } else { format!("{low}..{high}") };
        let (variable, label) = (&self.model.variables[slot], self.model.variables[slot].label(at));
        let bounds = variable.long_bounds();
        let expected = match bounds {
            Some([low, high]) => {
                format!("{label} in {}..{}", plain(self.model, low), plain(self.model, high))
            }
            None => format!("{label} of length {lengths}"),
        };
        let error = match length {
            _ if length == 0 || bounds.is_some() => self.unexpected(&expected),
            MAX_TOKEN.. => {
                let limit = format!("the limit of {} characters", grouped(MAX_TOKEN as u64 - 1));
                self.invalid(format!("expected {expected}, found a string that exceeds {limit}"))
            }
            _ => self.invalid(format!("expected {expected}, found {}", counted(length, "character"))),
        };
        self.with_declaration(error, slot)
    }

    #[cold]
    pub(super) fn failed_assert(&mut self, assert: &Assert) -> Error {
        if assert.implied {
            return self.invalid("expected a case, found the terminator followed by more input".into());
        }
        let mut found = Vec::new();
        collect_values(self.model, &self.values, &assert.condition, &mut found);
        let found = if found.is_empty() { "that it is false".to_owned() } else { found.join(", ") };
        self.invalid(format!("expected `{}`, found {found}", self.model.quote(&assert.source)))
    }

    /// One of these expressions has no value. In an input, this is an error in the spec.
    #[cold]
    pub(super) fn cannot_evaluate(&mut self, expressions: &[&Expr], source: &Range<usize>) -> Error {
        if self.is_output() {
            return self.undefined_in_output(expressions, source);
        }
        let line = Position::START.after(&self.model.text.as_bytes()[..source.start]).line;
        let steps = grouped(MAX_STEPS.into());
        let quote = self.model.quote(source);
        let message = format!("`{quote}`, on line {line} of the spec, cannot be evaluated for this input");
        let causes = "a division by zero, an index outside its array, a number above 1e37";
        let help = format!("check the spec for {causes} or more than {steps} steps");
        Error::problem(message).at(self.scanner.position()).help(help)
    }
}
