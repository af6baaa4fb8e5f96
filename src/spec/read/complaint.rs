//! What a walk says about a faulty input: where, what was expected and what was found.

use std::ops::Range;

use super::{Listener, Walk};
use crate::error::Error;
use crate::spec::expr::{Expr, MAX_STEPS, Values};
use crate::spec::model::{Assert, Class, Kind, Model, Slot};
use crate::text::{MAX_TOKEN, Position, counted, grouped, invisible_name, is_blank, parse_integer, quoted};

const FIX: &str = "`cairn validate --fix` mends the layout and changes no value";

pub(super) fn choices(words: &[String]) -> String {
    format!("one of \"{}\"", words.join("\", \""))
}

/// What stands at the start of `ahead`, and whether it is only a matter of layout.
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

/// Whether a character is a blank or a mark that an editor leaves, which mending turns into a space.
pub(in crate::spec) fn is_layout(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\x1a')
}

/// The values of the names in an expression, as in `n = 3, p[1] = 3`.
fn witnesses(model: &Model, values: &Values, expr: &Expr, found: &mut Vec<String>) {
    let witness = match expr {
        Expr::Name(slot) => match &model.variables[*slot] {
            variable if matches!(variable.kind, Kind::Text(_)) => Some(format!("len({})", variable.name)),
            variable => Some(variable.name.clone()),
        },
        Expr::Element(slot, index) => {
            values.value(index).map(|at| format!("{}[{at}]", model.variables[*slot].name))
        }
        _ => None,
    };
    let shown = if let Expr::All(_, parts) = expr { &parts[2..] } else { expr.operands() };
    shown.iter().for_each(|operand| witnesses(model, values, operand, found));
    if let Some(name) = witness
        && let Some(value) = values.value(expr)
        && let witness = format!("{name} = {value}")
        && !found.contains(&witness)
    {
        found.push(witness);
    }
}

impl<L: Listener, const STRICT: bool> Walk<'_, '_, L, STRICT> {
    #[cold]
    pub(super) fn invalid(&mut self, message: String) -> Error {
        let case = self.case.map(|case| format!("case {case}: ")).unwrap_or_default();
        let error = Error::invalid(case + &message).at(self.scanner.position());
        let (behind, ahead) = self.scanner.surroundings();
        error.excerpt(behind, ahead)
    }

    #[cold]
    pub(super) fn unexpected(&mut self, expected: &str) -> Error {
        let (behind, ahead) = self.scanner.surroundings();
        let (found, is_layout) = describe(behind, ahead);
        let error = self.invalid(format!("expected {expected}, found {found}"));
        if is_layout { error.help(FIX) } else { error }
    }

    #[cold]
    pub(super) fn unended_line(&mut self) -> Error {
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

    fn label(&self, slot: Slot, at: Option<i64>) -> String {
        let name = &self.model.variables[slot].name;
        at.map_or_else(|| name.clone(), |at| format!("{name}[{at}]"))
    }

    /// Shows a range as it was written, where its ends depend on other values.
    fn with_rule(&self, error: Error, slot: Slot) -> Error {
        let variable = &self.model.variables[slot];
        match variable.low.constant().and(variable.high.constant()) {
            Some(_) => error,
            None => error.note(format!("the spec says `{}`", self.model.quote(&variable.source))),
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn bad_value(&mut self, slot: Slot, (low, high): (i64, i64), at: Option<i64>) -> Error {
        let (variable, label) = (&self.model.variables[slot], self.label(slot, at));
        let expected = match &variable.kind {
            Kind::Word(words) => format!("{label} as {}", choices(words)),
            Kind::Real { decimals } => {
                let decimals = counted(*decimals as usize, "decimal");
                format!("{label} in {}..{} with {decimals}", variable.show(low), variable.show(high))
            }
            _ if variable.prime => format!("{label} as a prime in {low}..{high}"),
            _ => format!("{label} in {low}..{high}"),
        };
        let token = self.scanner.peek_token();
        let is_odd = str::from_utf8(token).is_ok_and(|token| token.parse::<i64>().is_ok());
        let error = match parse_integer(token) {
            Some(number) => self.invalid(format!("expected {expected}, found {number}")),
            None if is_odd => {
                self.unexpected(&expected).help("write it with no plus sign, leading zero or -0")
            }
            None => self.unexpected(&expected),
        };
        self.with_rule(error, slot)
    }

    #[cold]
    pub(super) fn bad_text(
        &mut self,
        slot: Slot,
        (low, high): (i64, i64),
        at: Option<i64>,
        length: usize,
    ) -> Error {
        let lengths = if low == high { low.to_string() } else { format!("{low}..{high}") };
        let expected = format!("{} of length {lengths}", self.label(slot, at));
        let error = match length {
            0 => self.unexpected(&expected),
            MAX_TOKEN.. => {
                let most = grouped(MAX_TOKEN as u64 - 1);
                self.invalid(format!(
                    "expected {expected}, found a string past the limit of {most} characters"
                ))
            }
            _ => self.invalid(format!("expected {expected}, found {}", counted(length, "character"))),
        };
        self.with_rule(error, slot)
    }

    #[cold]
    pub(super) fn bad_character(&mut self, slot: Slot, class: &Class, at: Option<i64>) -> Error {
        self.unexpected(&format!("a character of {} in {}", class.written, self.label(slot, at)))
    }

    #[cold]
    pub(super) fn broken_array(&mut self, slot: Slot, rule: &str, at: i64, number: i64, how: &str) -> Error {
        let variable = &self.model.variables[slot];
        let (name, value) = (&variable.name, variable.show(number));
        self.invalid(format!("expected {name} to be {rule}, found {name}[{at}] = {value} {how}"))
    }

    #[cold]
    pub(super) fn failed_assert(&mut self, assert: &Assert) -> Error {
        if assert.implied {
            return self.invalid("expected a case, found the terminator with more after it".into());
        }
        let mut found = Vec::new();
        witnesses(self.model, &self.values, &assert.condition, &mut found);
        self.invalid(format!("expected `{}`, found {}", self.model.quote(&assert.source), found.join(", ")))
    }

    /// The spec's fault, not the input's.
    #[cold]
    pub(super) fn incomputable(&mut self, source: &Range<usize>) -> Error {
        let line = Position::START.after(&self.model.text.as_bytes()[..source.start]).line;
        let steps = grouped(MAX_STEPS.into());
        Error::problem(format!("`{}`, on line {line} of the spec, has no value for this input", self.model.quote(source)))
            .at(self.scanner.position())
            .help(format!("look for a division by zero, an index outside its array, a number past 1e37 or over {steps} steps"))
    }
}
