//! What a judge makes of a package: read from the finished files alone, by that judge's rules.

use serde_json::Value;

use super::Files;
use crate::check::{self, KattisFlags, Protocol, Standard, Status};
use crate::error::{Error, Result};
use crate::files::Blob;
use crate::problem::JuryProgram;
use crate::run::Source;

pub(super) struct Site {
    pub(super) tests: Vec<SiteTest>,
    /// Each pair of milliseconds and MiB that the package states.
    pub(super) limits: Vec<(u64, u64)>,
    pub(super) decider: Decider,
    pub(super) validators: Vec<JuryProgram>,
}

pub(super) struct SiteTest {
    pub(super) name: String,
    pub(super) input: Blob,
    pub(super) answer: Blob,
}

pub(super) enum Decider {
    Own(Comparison),
    Checker(JuryProgram),
    /// A testlib checker whose verdict is the start of its stderr, whatever its exit code.
    SpokenChecker(JuryProgram),
    Interactor(JuryProgram),
}

/// A judge's own comparison of the output with the answer.
#[derive(Clone, Copy)]
pub(super) enum Comparison {
    Tokens,
    Kattis(KattisFlags),
    /// Each line's tokens, blank lines apart.
    TokensByLine,
    /// Exact, but for blanks at the ends of lines and of the file.
    TrimmedLines,
    /// Exact, but for blanks at the end of the file.
    TrimmedFile,
}

impl Comparison {
    pub(super) fn is_kattis(self) -> bool {
        matches!(self, Self::Kattis(_))
    }

    /// If it will do in the place of this checker, how it differs from it: in white space at most.
    /// A checker that was chosen to mind the layout is replaced only by one that minds it as well.
    pub(super) fn stands_in_for(self, standard: &Standard) -> Option<&'static str> {
        use Standard::*;
        let difference = match self {
            Self::Tokens => "",
            Self::Kattis(_) => "refuses a byte-order mark, which Cairn forgives",
            Self::TokensByLine => "minds where lines break, but not blank lines",
            Self::TrimmedLines => "minds all white space except at the ends of lines and of the output",
            Self::TrimmedFile => {
                "minds all white space except at the very end, even a space at the end of a line"
            }
        };
        match (self, standard) {
            (Self::Kattis(own), Kattis(flags)) => (own == *flags).then_some(""),
            (_, Tokens | Wcmp)
            | (Self::TokensByLine | Self::TrimmedLines | Self::TrimmedFile, Lines | Lcmp)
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
        let by = |standard: Standard| {
            standard.check(check::Files::new(&b""[..], &*output, &*answer)).status() == Status::Accepted
        };
        Ok(match self {
            Self::Tokens => by(Standard::Tokens),
            Self::Kattis(flags) => by(Standard::Kattis(flags)),
            Self::TokensByLine => token_lines(&output).eq(token_lines(&answer)),
            Self::TrimmedLines => lines(&output).eq(lines(&answer)),
            Self::TrimmedFile => output.trim_ascii_end() == answer.trim_ascii_end(),
        })
    }
}

/// One problem's files, with errors that blame the package.
pub(super) struct Upload(pub(super) Files);

impl Upload {
    pub(super) fn file(&self, name: &str) -> Result<&Blob> {
        self.0.get(name).ok_or_else(|| Error::invalid(format!("the package has no {name}")))
    }

    pub(super) fn under<'a>(&'a self, start: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.keys().map(String::as_str).filter(move |name| name.starts_with(start))
    }

    pub(super) fn yaml(&self, name: &str) -> Result<Value> {
        let text = self.file(name)?.text()?;
        serde_saphyr::from_str(&text)
            .map_err(|cause| Error::invalid(format!("{name} is not valid YAML: {cause}")))
    }

    pub(super) fn test(&self, input: &str, answer: &str) -> Result<SiteTest> {
        Ok(SiteTest {
            name: input.to_owned(),
            input: self.file(input)?.clone(),
            answer: self.file(answer)?.clone(),
        })
    }

    /// Every `.in` file under `start`, with the answer beside it.
    pub(super) fn paired_tests(&self, start: &str, ending: &str) -> Result<Vec<SiteTest>> {
        let stems = self.under(start).filter_map(|name| name.strip_suffix(".in"));
        stems.map(|stem| self.test(&format!("{stem}.in"), &format!("{stem}{ending}"))).collect()
    }

    /// `standard` is the dialect in which the judge builds C++.
    pub(super) fn program(&self, name: &str, protocol: Protocol, standard: &str) -> Result<JuryProgram> {
        Ok(program(name, self.file(name)?.clone(), protocol, standard))
    }
}

pub(super) fn program(name: &str, content: Blob, protocol: Protocol, standard: &str) -> JuryProgram {
    let mut source = Source::in_memory(name, content);
    source.flags.extend(name.ends_with(".cpp").then(|| format!("-std={standard}")));
    JuryProgram { source, protocol, flags: Vec::new() }
}

/// A setting that the judge requires.
pub(super) fn required<'a, T>(
    table: &'a Value,
    key: &str,
    read: impl FnOnce(&'a Value) -> Option<T>,
) -> Result<T> {
    read(&table[key])
        .ok_or_else(|| Error::invalid(format!("the package's setting `{key}` is missing or malformed")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_comparison_forgives_what_its_judges_do() {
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
