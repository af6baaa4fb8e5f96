//! Reads the words, numbers, quotes and character classes of a spec.

use crate::error::{Error, Result};
use crate::spec::model::Class;
use crate::text::{invisible_name, quoted};

#[derive(Clone, Default)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    /// The current offset. Spaces and comments are always skipped, but line ends are not.
    pub(crate) at: usize,
    /// The offset where the last consumed token ends.
    pub(super) token_end: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut cursor = Self { text, at: 0, token_end: 0 };
        cursor.advance(if text.starts_with('\u{feff}') { 3 } else { 0 });
        cursor
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn advance(&mut self, length: usize) {
        self.token_end = self.at + length;
        let mut rest = self.text[self.token_end..].trim_start_matches([' ', '\t', '\r']);
        if rest.starts_with('#') {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        }
        self.at = self.text.len() - rest.len();
    }

    pub(crate) fn sees(&self, symbol: &str) -> bool {
        self.rest().starts_with(symbol)
    }

    /// Consumes a symbol or a whole word, if it comes next.
    pub(crate) fn eat(&mut self, wanted: &str) -> bool {
        let is_word = wanted.starts_with(char::is_alphabetic);
        let found = if is_word { self.word() == wanted } else { self.sees(wanted) };
        if found {
            self.advance(wanted.len());
        }
        found
    }

    pub(crate) fn expect(&mut self, wanted: &str) -> Result<()> {
        if self.eat(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    pub(super) fn skip_lines(&mut self) {
        while self.eat("\n") {}
    }

    pub(crate) fn at_statement_end(&self) -> bool {
        self.rest().is_empty() || self.sees("\n") || self.sees("}")
    }

    /// Whether a list of names and a `:` come next. A keyword that is not reserved is then one of the names.
    pub(super) fn sees_declaration(&self) -> bool {
        let mut depth = 0;
        let ends_names = |byte: &u8| {
            depth += i32::from(*byte == b'[') - i32::from(*byte == b']');
            *byte == b'\n' || depth == 0 && !byte.is_ascii_alphanumeric() && !b"_] \t".contains(byte)
        };
        self.rest().bytes().find(ends_names) == Some(b':')
    }

    /// Whether a name and `in` come next, as in `i in 1..n`.
    pub(super) fn sees_index(&self) -> bool {
        let mut ahead = self.clone();
        ahead.name().is_ok() && ahead.word() == "in"
    }

    /// The next word, which is not consumed. It is empty if no word comes next.
    pub(crate) fn word(&self) -> &'a str {
        let rest = self.rest();
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
        if rest.starts_with(|c: char| c.is_ascii_digit()) { "" } else { &rest[..end] }
    }

    pub(crate) fn name(&mut self) -> Result<&'a str> {
        let word = self.word();
        if word.is_empty() {
            let help = "a line gives the names of its values and then their range, as in `n m: 1..1000`";
            return Err(self.expected("a name").help(help));
        }
        self.advance(word.len());
        Ok(word)
    }

    /// A number such as `200_000`, `2e5` or `0.25`, if one comes next. Returns its value without the
    /// decimal point, and its number of decimals.
    pub(super) fn number(&mut self) -> Result<Option<(i128, u32)>> {
        let rest = self.rest();
        let digits_end = |from: usize| {
            let after = rest[from..].strip_prefix(|c: char| c.is_ascii_digit())?;
            Some(rest.len() - after.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_').len())
        };
        let after =
            |at: usize, mark: &str| rest[at..].starts_with(mark).then(|| digits_end(at + mark.len()))?;
        let Some(whole) = digits_end(0) else { return Ok(None) };
        let fraction = after(whole, ".").unwrap_or(whole);
        let end = after(fraction, "e").or_else(|| after(fraction, "e-")).unwrap_or(fraction);
        if rest[end..].starts_with(|c: char| c.is_ascii_alphabetic()) {
            let error = self.error_at(self.at + end, "a name cannot directly follow a number");
            return Err(error.help("to multiply, write `2*n`"));
        }
        let exact = || {
            let mut digits: i128 = rest[..fraction].replace(['.', '_'], "").parse().ok()?;
            let exponent: i32 = if end > fraction { rest[fraction + 1..end].parse().ok()? } else { 0 };
            let mut shift =
                exponent.checked_sub(rest[whole..fraction].matches(char::is_numeric).count() as i32)?;
            while (-60..0).contains(&shift) && digits % 10 == 0 {
                (digits, shift) = (digits / 10, shift + 1);
            }
            let digits = digits.checked_mul(10i128.checked_pow(shift.max(0) as u32)?)?;
            (digits <= 10i128.pow(36)).then_some((digits, shift.min(0).unsigned_abs()))
        };
        let number = exact().ok_or_else(|| self.error("this number exceeds the limit of 1e36"))?;
        self.advance(end);
        Ok(Some(number))
    }

    /// The code of a character such as `'a'`, if one comes next.
    pub(crate) fn character(&mut self) -> Option<u8> {
        let [b'\'', code @ b' '..=b'~', b'\'', ..] = *self.rest().as_bytes() else { return None };
        self.advance(3);
        Some(code)
    }

    /// The words between a pair of quotes.
    pub(super) fn words(&mut self) -> Result<Vec<String>> {
        let inner = self.rest().strip_prefix('"').ok_or_else(|| self.expected("a word in quotes"))?;
        let end = inner.find(['"', '\n']).filter(|&end| inner[end..].starts_with('"'));
        let inner = &inner[..end.ok_or_else(|| self.error("this quote is never closed"))?];
        if inner.trim().is_empty() || inner.contains(|c: char| c.is_control() || invisible_name(c).is_some())
        {
            return Err(self.error("quotes must contain visible text"));
        }
        self.advance(inner.len() + 2);
        Ok(inner.split_ascii_whitespace().map(str::to_owned).collect())
    }

    /// A class such as `[a-z.#]`, where a backslash escapes the next character.
    pub(crate) fn class(&mut self) -> Result<Class> {
        let bytes = self.rest().as_bytes();
        if self.sees("[^") {
            let error = self.error("a class must list the allowed characters; `[^` is not supported");
            return Err(error.help("to allow the character `^`, write `\\^`"));
        }
        let member = |at: usize| {
            let at = at + usize::from(bytes.get(at) == Some(&b'\\'));
            match bytes.get(at) {
                None | Some(b'\n' | b'\r') => Err(self.error("this `[` is never closed")),
                Some(b'd' | b'w' | b's' | b'S' | b'n' | b't')
                    if bytes[at - 1] == b'\\' && bytes[at - 2] != b'\\' =>
                {
                    let error = self.error_at(self.at + at - 1, "shorthands are not supported in a class");
                    Err(error.help("list the characters, as in [0-9a-z]"))
                }
                Some(&byte @ b' '..=b'~') => Ok((byte, at + 1)),
                Some(_) => Err(self.error_at(self.at + at, "a class may contain only printable ASCII")),
            }
        };
        let (mut contains, mut at) = ([false; 256], 1);
        while bytes.get(at) != Some(&b']') {
            let (first, next) = member(at)?;
            let is_range = bytes.get(next) == Some(&b'-') && bytes.get(next + 1) != Some(&b']');
            let (last, next) = if is_range { member(next + 1)? } else { (first, next) };
            if first > last {
                return Err(self.error_at(self.at + at, "this range of characters is reversed"));
            }
            contains[first.into()..=last.into()].fill(true);
            at = next;
        }
        let members: Vec<u8> = (b' '..=b'~').filter(|&byte| contains[usize::from(byte)]).collect();
        if members.iter().all(|&byte| byte == b' ') {
            return Err(self.error("this class contains no visible character"));
        }
        let class = Class::of(&members, &self.rest()[..=at]);
        self.advance(at + 1);
        Ok(class)
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Error {
        self.error_at(self.at, message)
    }

    pub(crate) fn error_at(&self, at: usize, message: impl Into<String>) -> Error {
        Error::problem(message).at_offset(self.text, at)
    }

    pub(crate) fn expected(&self, what: &str) -> Error {
        let found = match self.rest().split([' ', '\n', '\r']).next() {
            _ if self.rest().is_empty() => "the end of the file".to_owned(),
            None | Some("") => "the end of the line".to_owned(),
            Some(token) => quoted(token.as_bytes()),
        };
        self.error(format!("expected {what}, found {found}"))
    }
}
