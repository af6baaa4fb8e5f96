//! The error type of the whole crate. An error says what caused it, where it is, and how to fix it.
//!
//! A contestant's mistake is never an [`Error`]; it is a verdict.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use unicode_width::UnicodeWidthStr;

use crate::text::{Position, printable, printable_lines};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// The kind of cause of an error. It decides the exit code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub(crate) enum Fault {
    /// The file that is being checked is invalid.
    Invalid,
    /// The arguments are wrong, or the tool or the machine failed.
    #[default]
    Tool,
    /// The problem has an error.
    Problem,
}

/// An error, with its location and a suggested fix if they are known.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default)]
struct Details {
    fault: Fault,
    message: String,
    file: Option<String>,
    position: Option<Position>,
    /// Two printable lines: a part of the faulty line, and a caret under the fault.
    excerpt: Option<String>,
    notes: Vec<String>,
    help: Option<String>,
}

/// The number of bytes of a long line that are shown on each side of the caret.
const EXCERPT_BYTES: usize = 60;

impl Error {
    /// Creates an error with this message. A generator can use it to reject a request.
    pub fn new(message: impl Into<String>) -> Self {
        Self::tool(message)
    }

    pub(crate) fn tool(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::tool(message).with_fault(Fault::Invalid)
    }

    pub(crate) fn problem(message: impl Into<String>) -> Self {
        Self::tool(message).with_fault(Fault::Problem)
    }

    /// For `map_err`: "cannot `action` `path`: cause".
    pub(crate) fn io<'a>(action: &'a str, path: &'a Path) -> impl FnOnce(io::Error) -> Self + 'a {
        move |cause| Self::tool(format!("cannot {action} {}: {cause}", path.display()))
    }

    pub(crate) fn with_fault(mut self, fault: Fault) -> Self {
        self.0.fault = fault;
        self
    }

    /// Changes the fault to `new` only if it is `old`.
    pub(crate) fn replace_fault(self, old: Fault, new: Fault) -> Self {
        if self.0.fault == old { self.with_fault(new) } else { self }
    }

    /// Names the file that is being checked, if the error is in that file.
    pub(crate) fn in_file_if_invalid(self, file: impl Display) -> Self {
        if self.0.fault == Fault::Invalid { self.in_file(file) } else { self }
    }

    /// Sets the file that has the error, unless a file is already set.
    pub(crate) fn in_file(mut self, file: impl Display) -> Self {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Puts text in front of the message.
    pub(crate) fn prefixed(mut self, prefix: &str) -> Self {
        self.0.message.insert_str(0, prefix);
        self
    }

    pub(crate) fn at(mut self, position: Position) -> Self {
        self.0.position = Some(position);
        self
    }

    /// Shows the line that has the error, with a caret between `before` and `after`. Both may include other
    /// lines, which are not shown.
    pub(crate) fn excerpt(mut self, before: &[u8], after: &[u8]) -> Self {
        let before = &before[memchr::memrchr(b'\n', before).map_or(0, |at| at + 1)..];
        let after = &after[..memchr::memchr(b'\n', after).unwrap_or(after.len())];
        let dots = |part: &[u8]| if part.len() > EXCERPT_BYTES { "…" } else { "" };
        let near_before = &before[before.len().saturating_sub(EXCERPT_BYTES)..];
        let near_after = &after[..after.len().min(EXCERPT_BYTES)];
        let left = format!("{}{}", dots(before), printable(near_before));
        let (right, indent) = (printable(near_after) + dots(after), " ".repeat(left.width()));
        self.0.excerpt = Some(format!("\n  | {left}{right}\n  | {indent}^"));
        self
    }

    /// Points at a byte offset of a text that is in memory.
    pub(crate) fn at_offset(self, source: &str, offset: usize) -> Self {
        let (before, after) = source.as_bytes().split_at(offset.min(source.len()));
        self.at(Position::START.after(before)).excerpt(before, after)
    }

    /// Adds context, such as the stage or the end of a program's stderr. It may have several lines.
    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Sets the advice on how to fix the error.
    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Suggests the `known` name that is closest to a mistyped one. If none is close, it lists them all.
    pub(crate) fn suggest<S: AsRef<str>>(self, typed: &str, known: impl IntoIterator<Item = S>) -> Self {
        self.suggest_among(typed, known.into_iter().map(|name| name.as_ref().to_owned()).collect())
    }

    fn suggest_among(self, typed: &str, known: Vec<String>) -> Self {
        let similarity = |name: &str| strsim::jaro(&typed.to_lowercase(), &name.to_lowercase());
        match known.iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b))) {
            Some(name) if similarity(name) > 0.75 => self.help(format!("did you mean `{name}`?")),
            Some(_) => self.help(format!("expected one of: {}", known.join(", "))),
            None => self,
        }
    }

    pub(crate) fn fault(&self) -> Fault {
        self.0.fault
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn position(&self) -> Option<Position> {
        self.0.position
    }

    pub(crate) fn remedy(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The location and the message on one printable line.
    pub(crate) fn headline(&self) -> String {
        let place = match (&self.0.file, self.0.position) {
            (Some(file), Some(at)) => format!("{file}:{}:{}: ", at.line, at.column),
            (Some(file), None) => format!("{file}: "),
            (None, Some(at)) => format!("{at}: "),
            (None, None) => String::new(),
        };
        printable(format!("{place}{}", self.0.message).as_bytes())
    }

    /// The headline, and then the advice if there is any.
    pub(crate) fn headline_with_help(&self) -> String {
        self.headline() + &self.remedy().map(|help| format!("; {help}")).unwrap_or_default()
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.headline())?;
        out.write_str(self.0.excerpt.as_deref().unwrap_or_default())?;
        let notes = self.0.notes.iter().filter(|note| !note.trim().is_empty()).map(|note| ("note", note));
        for (label, text) in notes.chain(self.0.help.iter().map(|help| ("help", help))) {
            let text = printable_lines(text.trim_end().as_bytes()).replace('\n', "\n        ");
            write!(out, "\n  {label}: {text}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::tool(cause.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_is_under_the_error_after_wide_characters() {
        let source = "a = 1\n题 = oops\n";
        let error = Error::problem("unknown word").at_offset(source, 12).in_file("p.toml");
        assert_eq!(
            error.suggest("oops", ["loops", "title"]).to_string(),
            "p.toml:2:7: unknown word\n  | 题 = oops\n  |      ^\n  help: did you mean `loops`?"
        );
    }

    #[test]
    fn terminal_escape_sequences_are_escaped() {
        let error = Error::tool("\x1b[2J").in_file("a\nb").note("x\x07\ny");
        assert_eq!(error.to_string(), "a\\nb: \\x1b[2J\n  note: x\\x07\n        y");
    }
}
