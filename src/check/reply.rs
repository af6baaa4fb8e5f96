//! Converts the reply of a problem's own checker to a ruling.

use std::collections::BTreeMap;

use super::call::{
    KATTIS_SCORE, KATTIS_TEAM_MESSAGE, LEMON_MESSAGE, LEMON_SCORE, in_feedback, lemon_full_score,
};
use super::protocol::{KATTIS_MESSAGE, KATTIS_MULTIPLIER};
use super::{Protocol, Ruling, Status};
use crate::text::{Real, printable, quoted};

/// The most bytes of a checker's message that a ruling includes.
const MAX_MESSAGE: usize = 400;

/// What a checker did, if it exited by itself.
pub(crate) struct CheckerReply<'a> {
    pub(crate) exit_code: i32,
    pub(crate) stdout: &'a [u8],
    pub(crate) stderr: &'a [u8],
    /// The files of `Call::collect` that it wrote.
    pub(crate) collected: &'a BTreeMap<String, Vec<u8>>,
    /// What the test is worth, for checkers that give points.
    pub(crate) full_score: Option<f64>,
}

impl CheckerReply<'_> {
    fn file(&self, name: &str) -> Option<&[u8]> {
        self.collected.get(name).map(|bytes| &bytes[..])
    }

    /// The content of `score.txt` and of `score_multiplier.txt`.
    pub(super) fn kattis_scores(&self) -> (Option<&[u8]>, Option<&[u8]>) {
        (self.file(&in_feedback(KATTIS_SCORE)), self.file(&in_feedback(KATTIS_MULTIPLIER)))
    }

    /// Its message, from the first place that has one.
    pub(super) fn printed(&self, protocol: Protocol) -> &[u8] {
        let names = [&in_feedback(KATTIS_MESSAGE), &in_feedback(KATTIS_TEAM_MESSAGE), LEMON_MESSAGE];
        let written = names.map(|name| self.file(name)).into_iter().flatten();
        let sources = written.chain([self.stderr]).chain((!protocol.prints_score()).then_some(self.stdout));
        sources.map(<[u8]>::trim_ascii).find(|text| !text.is_empty()).unwrap_or_default()
    }
}

impl Protocol {
    /// The ruling for a reply. `in_dialect` reads the replies to which a judge gives its own meaning.
    pub(super) fn ruling_with(
        self,
        reply: &CheckerReply,
        in_dialect: impl FnOnce() -> Option<Result<Ruling, String>>,
    ) -> Ruling {
        let printed = reply.printed(self);
        if split_prefix(printed).0.is_none()
            && reply.exit_code != 0
            && let Some(cause) = crash(reply.stderr)
        {
            return Ruling::jury_failure(format!("the checker crashed: {}", one_line(cause)));
        }
        in_dialect().unwrap_or_else(|| self.usual_ruling(reply)).unwrap_or_else(|fault| match printed {
            [] => Ruling::jury_failure(format!("the checker {fault}")),
            _ => Ruling::jury_failure(format!("the checker {fault}; it printed: {}", one_line(printed))),
        })
    }

    /// Without a full score, points are out of 100, except that in testlib's protocol a value up to 1 is a
    /// fraction. The error says what the checker did wrong.
    fn usual_ruling(self, reply: &CheckerReply) -> Result<Ruling, String> {
        let &CheckerReply { exit_code, stdout, full_score, .. } = reply;
        // A test that is worth 0 points has no partial score.
        let fraction_of =
            |points: f64| if full_score == Some(0.0) { 1.0 } else { points / full_score.unwrap_or(100.0) };
        let (printed, (points, multiplier)) = (reply.printed(self), reply.kattis_scores());
        let (prefix, message) = split_prefix(printed);
        let status = match (self, exit_code) {
            (Self::Testlib, _) if prefix == Some(Prefix::Percent) => percentage(message, exit_code),
            (Self::Testlib, 7) => number(message)
                .map(|points| if points > 1.0 || full_score.is_some() { fraction_of(points) } else { points })
                .and_then(scored),
            (Self::Testlib, 4 | 8) if prefix == Some(Prefix::Rejected) => Ok(Status::PresentationError),
            (Self::Testlib | Self::Hustoj | Self::Qduoj, 0) => Ok(Status::Accepted),
            (Self::Testlib | Self::Hustoj | Self::Qduoj, 1) => Ok(Status::WrongAnswer),
            (Self::Testlib | Self::Hustoj, 2) => Ok(Status::PresentationError),
            (Self::Testlib, 3) => Ok(Status::JuryFailure),
            // HUSTOJ calls every other code a wrong answer, and many checkers return -1 for one.
            (Self::Hustoj, 4..) if prefix != Some(Prefix::Failed) => Ok(Status::WrongAnswer),
            (Self::Kattis, 42 | 43) => match (exit_code, points, multiplier) {
                (42, None, None) => Ok(Status::Accepted),
                (42, Some(points), None) => number(points).and_then(|points| scored(fraction_of(points))),
                (42, None, Some(fraction)) => number(fraction).and_then(scored),
                (42, ..) => Err("wrote both score files".to_owned()),
                (_, None, None) => Ok(Status::WrongAnswer),
                _ => Err("rejected the output but wrote a score".to_owned()),
            },
            (Self::Cms, 0) => number(stdout).and_then(scored),
            (Self::Lemon, 0) => number(reply.file(LEMON_SCORE).unwrap_or_default())
                .and_then(|points| scored((points / lemon_full_score(full_score)).min(1.0))),
            (Self::Syzoj, 0) => number(stdout).and_then(|percent| scored(percent / 100.0)),
            _ if prefix == Some(Prefix::Failed) => Ok(Status::JuryFailure),
            _ => Err(format!("exited with code {exit_code}, which is not a verdict in the {self} protocol")),
        };
        Ok(match (status?, prefix) {
            (_, Some(Prefix::Failed)) if self == Self::Testlib => Ruling::jury_failure(one_line(message)),
            (Status::Accepted, Some(Prefix::Rejected)) if self == Self::Testlib => Ruling::jury_failure(
                format!("the checker exited with code 0 but printed: {}", one_line(printed)),
            ),
            (status, Some(Prefix::Points | Prefix::Percent)) => {
                Ruling::new(status, one_line(first_word(message).1))
            }
            (status, _) => Ruling::new(status, one_line(message)),
        })
    }
}

/// The meaning of the first words of a message in testlib's style.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Prefix {
    Accepted,
    Rejected,
    Points,
    Percent,
    Failed,
}

pub(super) fn split_prefix(printed: &[u8]) -> (Option<Prefix>, &[u8]) {
    let prefixes = [
        ("ok", Prefix::Accepted),
        ("wrong answer", Prefix::Rejected),
        ("wrong output format", Prefix::Rejected),
        ("unexpected eof", Prefix::Rejected),
        ("points", Prefix::Points),
        ("partially correct", Prefix::Percent),
        ("FAIL", Prefix::Failed),
    ];
    let split = prefixes.into_iter().find_map(|(words, prefix)| {
        let rest = printed.strip_prefix(words.as_bytes())?;
        rest.first().is_none_or(u8::is_ascii_whitespace).then_some((Some(prefix), rest.trim_ascii_start()))
    });
    split.unwrap_or((None, printed))
}

/// If `stderr` shows that a language runtime crashed, returns the line that names the cause. Such runtimes
/// exit with 1 or 2, like a checker that rejects the output.
fn crash(stderr: &[u8]) -> Option<&[u8]> {
    const CAUSE_COMES_LAST: [&str; 4] =
        ["Traceback (most recent call last)", "SyntaxError: ", "IndentationError: ", "TabError: "];
    const CAUSE_COMES_FIRST: [&str; 6] = [
        "Exception in thread \"",
        "Error: Could not find or load main class",
        "Error occurred during initialization of VM",
        "panic: ",
        "Node.js v",
        "SUMMARY: ",
    ];
    let lines = || stderr.trim_ascii().split(|&byte| byte == b'\n');
    let find_line =
        |marks: &[&str]| lines().find(|line| marks.iter().any(|mark| line.starts_with(mark.as_bytes())));
    find_line(&CAUSE_COMES_LAST).and_then(|_| lines().next_back()).or_else(|| find_line(&CAUSE_COMES_FIRST))
}

pub(super) fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii();
    text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()))
}

pub(super) fn number(text: &[u8]) -> Result<f64, String> {
    match first_word(text).0 {
        [] => Err("gave no score".to_owned()),
        word => Real::parse(word)
            .map(Real::value)
            .filter(|value| value.is_finite())
            .ok_or_else(|| format!("gave {} as the score", quoted(word))),
    }
}

/// testlib's `_pc(n)` prints `(n)` and exits with n, or with 50 + n.
fn percentage(message: &[u8], exit_code: i32) -> Result<Status, String> {
    let inside = first_word(message).0.strip_prefix(b"(").and_then(|word| word.strip_suffix(b")"));
    let percent = number(inside.unwrap_or_default())?;
    if ![percent, percent + 50.0].contains(&f64::from(exit_code)) {
        return Err(format!("exited with code {exit_code}"));
    }
    scored(percent / 100.0)
}

pub(super) fn scored(fraction: f64) -> Result<Status, String> {
    match fraction {
        0.0 => Ok(Status::WrongAnswer),
        0.0..=1.0 => Ok(Status::Partial(fraction)),
        _ => Err(format!("gave {fraction} times the test's full score")),
    }
}

/// The start of a checker's message, joined into one line.
pub(super) fn one_line(message: &[u8]) -> String {
    let message = message.trim_ascii();
    let lines = message[..message.len().min(MAX_MESSAGE)].split(|&byte| byte == b'\n');
    let lines: Vec<_> =
        lines.map(|line| printable(line.trim_ascii())).filter(|line| !line.is_empty()).collect();
    lines.join(" / ") + if message.len() > MAX_MESSAGE { "…" } else { "" }
}
