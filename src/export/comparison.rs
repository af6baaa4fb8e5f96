//! How judges compare an output with the answer when a problem has no checker.

use crate::check::{Files, KattisFlags, Standard, Status};
use crate::error::Result;
use crate::files::Blob;

#[derive(Clone, Copy)]
pub(super) enum Comparison {
    Tokens,
    Kattis(KattisFlags),
    /// Compares the tokens of each line, and skips empty lines.
    TokensByLine,
    /// Compares the tokens of each line. Only the empty lines at the end are skipped.
    Lines,
    /// Exact, except for white space at the end of each line and of the file.
    TrimmedLines,
    /// Exact, except for white space at the end of the file.
    TrimmedFile,
}

impl Comparison {
    /// How this comparison differs from the checker, or `None` if it cannot replace the checker. Only
    /// white space may be treated differently, and a checker that is sensitive to it must stay so.
    pub(super) fn difference_from(self, standard: &Standard) -> Option<&'static str> {
        use Standard::*;
        let difference = match self {
            Self::Tokens => "",
            Self::Kattis(_) => "rejects a byte-order mark, which Cairn accepts",
            Self::TokensByLine => "is sensitive to line breaks, but not to empty lines",
            Self::Lines if matches!(standard, Lines) => "",
            Self::Lines => "is sensitive to line breaks",
            Self::TrimmedLines => "is sensitive to white space, except at the end of a line or of the output",
            Self::TrimmedFile => {
                "is sensitive to all white space except at the very end, even to a space at the end of a line"
            }
        };
        match (self, standard) {
            (Self::Kattis(own), Kattis(flags)) => (own == *flags).then_some(""),
            (_, Tokens | Wcmp)
            | (Self::TokensByLine | Self::Lines | Self::TrimmedLines | Self::TrimmedFile, Lines | Lcmp)
            | (Self::TrimmedFile, Exact | Fcmp) => Some(difference),
            _ => None,
        }
    }

    pub(super) fn accepts(self, output: &Blob, answer: &Blob) -> Result<bool> {
        fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
            text.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
        }
        fn token_lines(text: &[u8]) -> impl Iterator<Item = Vec<&[u8]>> {
            let tokens = |line| {
                <[u8]>::split(line, u8::is_ascii_whitespace).filter(|token| !token.is_empty()).collect()
            };
            text.split(|byte| b"\r\n".contains(byte)).map(tokens).filter(|line: &Vec<_>| !line.is_empty())
        }
        let (output, answer) = (output.bytes()?, answer.bytes()?);
        let accepts = |standard: Standard| {
            standard.check(Files::new(&b""[..], &*output, &*answer)).status() == Status::Accepted
        };
        Ok(match self {
            Self::Tokens => accepts(Standard::Tokens),
            Self::Kattis(flags) => accepts(Standard::Kattis(flags)),
            Self::TokensByLine => token_lines(&output).eq(token_lines(&answer)),
            Self::Lines => accepts(Standard::Lines),
            Self::TrimmedLines => lines(&output).eq(lines(&answer)),
            Self::TrimmedFile => output.trim_ascii_end() == answer.trim_ascii_end(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_comparison_ignores_the_same_white_space_as_its_judges() {
        let all =
            [Comparison::Tokens, Comparison::TokensByLine, Comparison::TrimmedLines, Comparison::TrimmedFile];
        let answer = Blob::new(&b"a b\nc\n"[..]);
        let accepting = |output: &'static str| {
            all.iter().filter(|own| own.accepts(&Blob::new(output.as_bytes()), &answer).unwrap()).count()
        };
        assert_eq!(
            ["a b\nc \n\n", "a b \r\nc", "a  b\n\nc", "a b c", "A b\nc\n"].map(accepting),
            [4, 3, 2, 1, 0]
        );
    }
}
