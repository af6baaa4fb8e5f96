//! The standard checkers: their names, their arguments and the comparison that each one uses.

use std::fmt;
use std::mem::discriminant;

use self::Standard::*;
use super::Status::{PresentationError, WrongAnswer};
use super::pair::Pair;
use super::sequence::{Layout, Sequence, compare_one};
use super::values::{SLACK, Values};
use super::{Files, Ruling, exact, unordered};
use crate::error::{Error, Result};
use crate::text::{Real, Separators};

/// A checker that only compares the output with the answer. docs/checkers.md has the rules.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Standard {
    Tokens,
    Lines,
    Exact,
    /// Compares numbers with this absolute or relative tolerance.
    Float(f64),
    UnorderedLines,
    SetPerLine,
    Wcmp,
    Lcmp,
    Fcmp,
    Ncmp,
    Uncmp,
    Hcmp,
    Yesno,
    Nyesno,
    Rcmp4,
    Rcmp6,
    Rcmp9,
    Kattis(KattisFlags),
}

/// The flags of the Kattis default output validator. `Display` writes them in that validator's syntax.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct KattisFlags {
    pub(crate) case_sensitive: bool,
    pub(crate) space_change_sensitive: bool,
    pub(crate) absolute_tolerance: Option<f64>,
    pub(crate) relative_tolerance: Option<f64>,
}

impl Standard {
    /// Every standard checker with its name.
    const ALL: [(&str, Self); 18] = [
        ("tokens", Self::Tokens),
        ("lines", Self::Lines),
        ("exact", Self::Exact),
        ("float", Self::Float(0.0)),
        ("unordered-lines", Self::UnorderedLines),
        ("set-per-line", Self::SetPerLine),
        ("wcmp", Self::Wcmp),
        ("lcmp", Self::Lcmp),
        ("fcmp", Self::Fcmp),
        ("ncmp", Self::Ncmp),
        ("uncmp", Self::Uncmp),
        ("hcmp", Self::Hcmp),
        ("yesno", Self::Yesno),
        ("nyesno", Self::Nyesno),
        ("rcmp4", Self::Rcmp4),
        ("rcmp6", Self::Rcmp6),
        ("rcmp9", Self::Rcmp9),
        ("kattis", Self::Kattis(KattisFlags::NONE)),
    ];

    pub(crate) const NAMES: &[&str] = &{
        let (mut names, mut at) = ([""; Self::ALL.len()], 0);
        while at < names.len() {
            names[at] = Self::ALL[at].0;
            at += 1;
        }
        names
    };

    /// Reads a name and its arguments, such as `["float", "1e-6"]`.
    pub(crate) fn parse(words: &[&str]) -> Result<Self> {
        let (&name, arguments) = words.split_first().unwrap_or((&"", &[]));
        let unknown =
            || Error::tool(format!("there is no standard checker `{name}`")).suggest(name, Self::NAMES);
        let (_, kind) = Self::ALL.into_iter().find(|(known, _)| *known == name).ok_or_else(unknown)?;
        match (kind, arguments) {
            (Self::Kattis(_), flags) => KattisFlags::parse(flags).map(Self::Kattis),
            (Self::Float(_), [] | [_]) => tolerance(name, arguments.first().copied()).map(Self::Float),
            (Self::Float(_), [_, extra, ..]) | (_, [extra, ..]) => {
                Err(Error::tool(format!("the checker `{name}` does not take the argument `{extra}`")))
            }
            (plain, []) => Ok(plain),
        }
    }

    /// The same checker with additional arguments.
    pub(crate) fn with_flags(&self, flags: &[String]) -> Result<Self> {
        let own = self.to_string();
        Self::parse(&own.split(' ').chain(flags.iter().map(String::as_str)).collect::<Vec<_>>())
    }

    pub(crate) fn name(&self) -> &'static str {
        let same_kind = |(_, kind): &(_, Self)| discriminant(kind) == discriminant(self);
        Self::ALL.into_iter().find(same_kind).map_or("", |(name, _)| name)
    }

    /// The allowed error of a number. If the checker has two tolerances, this is the smaller one.
    pub(crate) fn tolerance(&self) -> Option<f64> {
        match self {
            Self::Float(tolerance) => Some(*tolerance),
            Self::Rcmp4 => Some(1e-4),
            Self::Rcmp6 => Some(1e-6),
            Self::Rcmp9 => Some(1e-9),
            Self::Kattis(flags) => {
                flags.absolute_tolerance.into_iter().chain(flags.relative_tolerance).reduce(f64::min)
            }
            _ => None,
        }
    }

    pub(crate) fn check(&self, files: Files) -> Ruling {
        files.check(|files| {
            let [in_answer, in_output] = self.skips_byte_order_mark();
            if in_output {
                files.output.started();
            }
            if in_answer {
                files.answer.started();
            }
            let pair = &mut Pair { output: &mut files.output.scanner, answer: &mut files.answer.scanner };
            let sequence = self.sequence();
            match self {
                Self::Exact | Self::Fcmp => exact::compare(pair, sequence.wrong_length),
                Self::UnorderedLines => unordered::lines(pair),
                Self::SetPerLine => unordered::sets_per_line(pair),
                Self::Uncmp => unordered::integers(pair),
                Self::Hcmp | Self::Yesno => compare_one(pair, sequence.values),
                _ => sequence.compare(pair),
            }?;
            Ok(Ruling::accepted("the output matches the answer"))
        })
    }

    /// Whether the checker skips a byte-order mark in the answer (testlib's do not), and in the output.
    pub(crate) fn skips_byte_order_mark(&self) -> [bool; 2] {
        let in_answer = matches!(self, Tokens | Lines | Exact | Float(_) | UnorderedLines | SetPerLine);
        [in_answer, !matches!(self, Kattis(_))]
    }

    /// How the checker splits the files into tokens and compares them. This does not cover their order.
    pub(crate) fn sequence(&self) -> Sequence {
        let tolerance = self.tolerance().unwrap_or(0.0);
        let values = match self {
            Ncmp | Uncmp => Values::Integers,
            Hcmp => Values::HugeIntegers,
            Yesno | Nyesno => Values::YesOrNo,
            Rcmp4 | Rcmp6 | Rcmp9 => Values::Reals(tolerance),
            Float(_) => {
                // The slack must stay much smaller than the tolerance, even if that is tiny.
                let allowed = tolerance + SLACK.min(tolerance / 1e3);
                Values::Mixed {
                    absolute: allowed,
                    relative: allowed,
                    ignore_case: false,
                    exact_integers: true,
                }
            }
            Kattis(flags) if self.tolerance().is_some() => Values::Mixed {
                absolute: flags.absolute_tolerance.unwrap_or(0.0),
                relative: flags.relative_tolerance.unwrap_or(0.0),
                ignore_case: !flags.case_sensitive,
                exact_integers: false,
            },
            Kattis(flags) => Values::Text { ignore_case: !flags.case_sensitive },
            _ => Values::Text { ignore_case: false },
        };
        let layout = match self {
            Lines | Lcmp | UnorderedLines | SetPerLine => Layout::Lines,
            Exact | Fcmp | Kattis(KattisFlags { space_change_sensitive: true, .. }) => Layout::Exact,
            _ => Layout::Free,
        };
        let separators =
            if matches!(self, Lcmp | Kattis(_)) { Separators::Spaces } else { Separators::Blanks };
        let strict = matches!(self, Lcmp | Fcmp | Rcmp4 | Rcmp6 | Rcmp9);
        let wrong_length = if strict { PresentationError } else { WrongAnswer };
        Sequence { values, layout, separators, wrong_length }
    }
}

impl fmt::Display for Standard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())?;
        match self {
            Self::Float(tolerance) => write!(out, " {tolerance:e}"),
            Self::Kattis(flags) if *flags != KattisFlags::NONE => write!(out, " {flags}"),
            _ => Ok(()),
        }
    }
}

impl KattisFlags {
    const NONE: Self = Self {
        case_sensitive: false,
        space_change_sensitive: false,
        absolute_tolerance: None,
        relative_tolerance: None,
    };
    const NAMES: [&str; 5] = [
        "case_sensitive",
        "space_change_sensitive",
        "float_tolerance",
        "float_absolute_tolerance",
        "float_relative_tolerance",
    ];

    pub(crate) fn parse(words: &[&str]) -> Result<Self> {
        let (mut flags, mut words) = (Self::default(), words.iter().copied());
        let unknown = |flag| Error::tool(format!("`kattis` has no flag `{flag}`")).suggest(flag, Self::NAMES);
        while let Some(flag) = words.next() {
            let (absolute, relative) = (&mut flags.absolute_tolerance, &mut flags.relative_tolerance);
            let mut set = |slots: &mut [&mut Option<f64>]| {
                let value = tolerance(flag, words.next())?;
                if slots.iter_mut().any(|slot| slot.replace(value).is_some()) {
                    return Err(Error::tool(format!("`{flag}` sets a tolerance that is already set")));
                }
                Ok(())
            };
            match flag {
                "case_sensitive" => flags.case_sensitive = true,
                "space_change_sensitive" => flags.space_change_sensitive = true,
                "float_tolerance" => set(&mut [absolute, relative])?,
                "float_absolute_tolerance" => set(&mut [absolute])?,
                "float_relative_tolerance" => set(&mut [relative])?,
                _ => return Err(unknown(flag)),
            }
        }
        Ok(flags)
    }
}

impl fmt::Display for KattisFlags {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = Vec::new();
        words.extend(self.case_sensitive.then(|| "case_sensitive".to_owned()));
        words.extend(self.space_change_sensitive.then(|| "space_change_sensitive".to_owned()));
        if self.absolute_tolerance == self.relative_tolerance {
            words.extend(self.absolute_tolerance.map(|value| format!("float_tolerance {value:e}")));
        } else {
            words.extend(self.absolute_tolerance.map(|value| format!("float_absolute_tolerance {value:e}")));
            words.extend(self.relative_tolerance.map(|value| format!("float_relative_tolerance {value:e}")));
        }
        out.write_str(&words.join(" "))
    }
}

fn tolerance(owner: &str, word: Option<&str>) -> Result<f64> {
    let value = word.and_then(|word| Real::parse(word.as_bytes())).map(Real::value);
    value.filter(|value| value.is_finite() && *value >= 0.0).ok_or_else(|| {
        let found = word.map_or(String::new(), |word| format!(", not `{word}`"));
        Error::tool(format!("`{owner}` needs a tolerance of 0 or more{found}"))
            .help(format!("write `{owner} 1e-6`"))
    })
}

#[cfg(test)]
mod tests;
