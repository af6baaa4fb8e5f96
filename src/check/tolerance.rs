//! Recognises a tolerance that is so large that it is probably a typing mistake, such as `1e6` for `1e-6`.

use std::fmt;

use super::{KattisFlags, Standard};

/// A tolerance of 1 or more.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LargeTolerance {
    value: f64,
    /// A relative tolerance of this size accepts 0 in place of any number.
    pub(crate) is_relative: bool,
}

impl LargeTolerance {
    pub(crate) fn of(checker: &Standard) -> Option<Self> {
        let (relative, absolute) = match checker {
            Standard::Float(tolerance) => (Some(*tolerance), None),
            Standard::Kattis(flags) => (flags.relative_tolerance, flags.absolute_tolerance),
            _ => return None,
        };
        let large = |value: Option<f64>, is_relative| {
            Some(Self { value: value.filter(|&it| it >= 1.0)?, is_relative })
        };
        large(relative, true).or(large(absolute, false))
    }

    /// In the arguments of a program. Many programs take the flags of the Kattis default validator.
    pub(crate) fn in_flags(flags: &[String]) -> Option<Self> {
        flags
            .windows(2)
            .find_map(|pair| Self::of(&Standard::Kattis(KattisFlags::parse(&[&pair[0], &pair[1]]).ok()?)))
    }

    pub(crate) fn suggestion(self) -> String {
        let Self { value, .. } = self;
        // `6` may mean six decimals, and `1e6` may lack its minus sign.
        let decimals = if value.fract() == 0.0 && value <= 15.0 && value != 10.0 {
            value
        } else {
            value.log10().round()
        };
        let decimals = if decimals > 0.0 { decimals } else { 6.0 };
        format!("did you mean 1e-{decimals}?")
    }

    pub(crate) fn warning(self) -> String {
        format!("{self}; {}", self.suggestion())
    }
}

impl fmt::Display for LargeTolerance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = if self.value < 1e3 { self.value.to_string() } else { format!("{:e}", self.value) };
        match self.is_relative {
            true => {
                write!(out, "the tolerance is {value}, so the checker accepts 0.0 in place of any number")
            }
            false => write!(
                out,
                "the tolerance is {value}, so the checker accepts a number that is off by {value}"
            ),
        }
    }
}
