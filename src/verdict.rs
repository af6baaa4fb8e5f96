//! The verdicts that a submission can get.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use self::Verdict::*;
use crate::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub(crate) enum Verdict {
    Accepted,
    WrongAnswer,
    PresentationError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    /// An error in the problem or in Cairn. It is never the contestant's fault.
    JudgeError,
}

/// Each verdict with its code and its full name, in the order of the variants.
const NAMES: [(Verdict, &str, &str); 9] = [
    (Accepted, "AC", "accepted"),
    (WrongAnswer, "WA", "wrong answer"),
    (PresentationError, "PE", "presentation error"),
    (TimeLimit, "TLE", "time limit exceeded"),
    (MemoryLimit, "MLE", "memory limit exceeded"),
    (OutputLimit, "OLE", "output limit exceeded"),
    (RuntimeError, "RE", "runtime error"),
    (CompileError, "CE", "compile error"),
    (JudgeError, "JE", "judge error"),
];

impl Verdict {
    /// The verdicts with which a compiled program can fail a test.
    pub(crate) const REJECTIONS: &[Self] =
        &[WrongAnswer, PresentationError, TimeLimit, MemoryLimit, OutputLimit, RuntimeError];

    pub(crate) fn code(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub(crate) fn words(self) -> &'static str {
        NAMES[self as usize].2
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.code())
    }
}

impl FromStr for Verdict {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = NAMES.iter().find(|(_, code, _)| code.eq_ignore_ascii_case(text));
        let unknown =
            || Error::tool(format!("`{text}` is not a verdict")).suggest(text, NAMES.map(|names| names.1));
        found.map(|names| names.0).ok_or_else(unknown)
    }
}

impl From<Verdict> for &str {
    fn from(verdict: Verdict) -> Self {
        verdict.code()
    }
}

impl TryFrom<String> for Verdict {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map_err(|error: Error| error.headline())
    }
}
