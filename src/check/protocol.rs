//! How each judge calls a checker, and how our checkers reply to that judge.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use super::{Ruling, Status};
use crate::error::{Error, Result};

/// A judge's convention for a checker's arguments and its reply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Hustoj,
    Qduoj,
    Cms,
    Lemon,
    Syzoj,
}

/// The names of the three files in the checker's working folder.
pub(crate) const INPUT: &str = "input";
pub(crate) const OUTPUT: &str = "output";
pub(crate) const ANSWER: &str = "answer";

pub(super) const KATTIS_MESSAGE: &str = "judgemessage.txt";
pub(super) const KATTIS_MULTIPLIER: &str = "score_multiplier.txt";

/// The arguments with which a judge called a checker.
#[derive(Debug, PartialEq)]
pub(crate) struct CheckRequest {
    pub(crate) input: PathBuf,
    /// `-` means standard input.
    pub(crate) output: PathBuf,
    pub(crate) answer: Option<PathBuf>,
    /// The arguments after the three fixed Kattis arguments.
    pub(crate) flags: Vec<String>,
    protocol: Protocol,
    feedback: Feedback,
}

/// The files to which the ruling must be written.
#[derive(Debug, PartialEq)]
enum Feedback {
    None,
    Report { file: PathBuf, as_xml: bool },
    Folder(PathBuf),
    Score { full: u32, score: PathBuf, message: PathBuf },
}

/// A ruling in the form that the judge expects.
#[derive(Debug, PartialEq)]
pub(crate) struct Reply {
    pub(crate) exit_code: u8,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) files: Vec<(PathBuf, String)>,
}

impl Protocol {
    /// Each protocol with its name and its arguments, in the order of the variants.
    pub(crate) const ALL: [(Self, &str, &str); 7] = [
        (Self::Testlib, "testlib", "INPUT OUTPUT ANSWER [REPORT [-appes]]"),
        (Self::Kattis, "kattis", "INPUT ANSWER FEEDBACK_DIR [FLAG...] < OUTPUT"),
        (Self::Hustoj, "hustoj", "INPUT ANSWER OUTPUT"),
        (Self::Qduoj, "qduoj", "INPUT OUTPUT"),
        (Self::Cms, "cms", "INPUT ANSWER OUTPUT"),
        (Self::Lemon, "lemon", "INPUT OUTPUT ANSWER FULL_SCORE SCORE_FILE MESSAGE_FILE"),
        (Self::Syzoj, "syzoj", "(none: it reads the files input, user_out and answer)"),
    ];

    /// The name of the contestant's output in the checker's working folder.
    pub(crate) fn output_file(self) -> &'static str {
        if self == Self::Syzoj { "user_out" } else { OUTPUT }
    }

    /// Whether the checker prints the score on stdout.
    pub(super) fn prints_score(self) -> bool {
        matches!(self, Self::Cms | Self::Syzoj)
    }

    /// Parses a checker's arguments, from which the options have been removed.
    pub(crate) fn request(self, arguments: &[OsString]) -> Result<CheckRequest> {
        let (stdin, mut flags) = (OsString::from("-"), Vec::new());
        let fixed = [INPUT, self.output_file(), ANSWER].map(OsString::from);
        let (input, output, answer, feedback) = match (self, arguments) {
            (Self::Syzoj, []) => (&fixed[0], &fixed[1], Some(&fixed[2]), Feedback::None),
            (Self::Testlib, [input, output, answer])
            | (Self::Hustoj | Self::Cms, [input, answer, output]) => {
                (input, output, Some(answer), Feedback::None)
            }
            (Self::Testlib, [input, output, answer, file, rest @ ..])
                if rest.len() < 2 && rest.iter().all(|word| word.eq_ignore_ascii_case("-appes")) =>
            {
                let feedback = Feedback::Report { file: file.into(), as_xml: !rest.is_empty() };
                (input, output, Some(answer), feedback)
            }
            (Self::Kattis, [input, answer, folder, rest @ ..]) => {
                flags.extend(rest.iter().map(|flag| flag.to_string_lossy().into_owned()));
                (input, &stdin, Some(answer), Feedback::Folder(folder.into()))
            }
            (Self::Qduoj, [input, output]) => (input, output, None, Feedback::None),
            (Self::Lemon, [input, output, answer, full, score, message]) => {
                let full = full.to_str().and_then(|full| full.parse().ok()).ok_or_else(|| {
                    Error::tool(format!("FULL_SCORE must be an integer, not `{}`", full.display()))
                })?;
                let feedback = Feedback::Score { full, score: score.into(), message: message.into() };
                (input, output, Some(answer), feedback)
            }
            _ => {
                let (_, name, expected) = Self::ALL[self as usize];
                let message = format!("the {name} protocol takes the arguments {expected}");
                return Err(Error::tool(message).help("see --help"));
            }
        };
        let (input, output, answer) = (input.into(), output.into(), answer.map(PathBuf::from));
        Ok(CheckRequest { input, output, answer, flags, protocol: self, feedback })
    }

    /// The reply without any files. It is used alone when the arguments are wrong.
    ///
    /// A jury failure exits with 3 in every protocol. HUSTOJ has no such verdict and shows that code as a
    /// runtime error, which at least is not accepted and does not look like a wrong answer.
    pub(crate) fn reply(self, ruling: &Ruling) -> Reply {
        use Status::*;
        let exit_code = match (self, ruling.status()) {
            (_, JuryFailure) => 3,
            (Self::Kattis, _) if fraction(ruling) > 0.0 => 42,
            (Self::Kattis, _) => 43,
            (Self::Cms | Self::Lemon | Self::Syzoj, _) | (_, Accepted) => 0,
            (Self::Testlib, Partial(_)) => 7,
            (Self::Testlib | Self::Hustoj, PresentationError) => 2,
            _ => 1,
        };
        let stdout = match (self, exit_code) {
            (Self::Cms, 0) => format!("{:?}\n", fraction(ruling)),
            (Self::Syzoj, 0) => format!("{}\n", (fraction(ruling) * 1e8).round() / 1e6),
            _ => String::new(),
        };
        Reply { exit_code, stdout, stderr: format!("{ruling}\n"), files: Vec::new() }
    }
}

impl CheckRequest {
    pub(crate) fn reply(&self, ruling: &Ruling) -> Reply {
        let mut reply = self.protocol.reply(ruling);
        let (line, fraction) = (reply.stderr.clone(), fraction(ruling));
        match &self.feedback {
            Feedback::None => {}
            Feedback::Report { file, as_xml } => reply.files.push((file.clone(), report(ruling, *as_xml))),
            Feedback::Folder(folder) => {
                reply.files.push((folder.join(KATTIS_MESSAGE), line));
                if 0.0 < fraction && fraction < 1.0 {
                    reply.files.push((folder.join(KATTIS_MULTIPLIER), format!("{fraction}\n")));
                }
            }
            Feedback::Score { full, score, message } => {
                reply.files.push((message.clone(), line));
                if ruling.status() != Status::JuryFailure {
                    // The score is rounded down, but 0.29 of 100 must give 29 despite floating-point error.
                    let points = (fraction * f64::from(*full) * (1.0 + 1e-12)) as u32;
                    reply.files.push((score.clone(), format!("{points}\n")));
                }
            }
        }
        reply
    }
}

fn fraction(ruling: &Ruling) -> f64 {
    match ruling.status() {
        Status::Accepted => 1.0,
        Status::Partial(fraction) => fraction,
        _ => 0.0,
    }
}

/// The content of testlib's report file.
fn report(ruling: &Ruling, as_xml: bool) -> String {
    let (outcome, points) = match ruling.status() {
        Status::Accepted => ("accepted", None),
        Status::Partial(fraction) => ("points", Some(fraction)),
        Status::WrongAnswer => ("wrong-answer", None),
        Status::PresentationError => ("presentation-error", None),
        Status::JuryFailure => ("fail", None),
    };
    let message = points.map_or(String::new(), |points| format!("{points} ")) + ruling.message();
    if !as_xml {
        return message;
    }
    let points = points.map_or(String::new(), |points| format!(" points = \"{points}\""));
    let message = quick_xml::escape::escape(&message);
    format!(
        "<?xml version=\"1.0\" encoding=\"utf-8\"?><result outcome = \"{outcome}\"{points}>{message}</result>\n"
    )
}

impl FromStr for Protocol {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names = Self::ALL.map(|(_, name, _)| name);
        let unknown = || Error::tool(format!("there is no checker protocol `{name}`")).suggest(name, names);
        Self::ALL.iter().find(|row| row.1 == name).map(|row| row.0).ok_or_else(unknown)
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(Self::ALL[*self as usize].1)
    }
}
