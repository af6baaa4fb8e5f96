//! Builds the command line for a problem's own checker, and converts the checker's reply to a ruling.

use std::collections::BTreeMap;

use super::protocol::{KATTIS_MESSAGE, KATTIS_MULTIPLIER};
use super::{Protocol, Ruling, Status};
use crate::text::{Real, printable, quoted};

/// The names of the three files in the checker's working folder.
pub(crate) const INPUT: &str = "input";
pub(crate) const OUTPUT: &str = "output";
pub(crate) const ANSWER: &str = "answer";

const FEEDBACK: &str = "feedback";
const KATTIS_SCORE: &str = "score.txt";
const KATTIS_TEAM_MESSAGE: &str = "teammessage.txt";
const LEMON_SCORE: &str = "score";
const LEMON_MESSAGE: &str = "message";
/// The full score that is passed to a Lemon checker, whatever the test is worth.
const LEMON_FULL: f64 = 100.0;

/// The most bytes of a checker's message that a ruling includes.
const MAX_MESSAGE: usize = 400;

/// How to start a checker. All paths are relative to its working folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Call {
    pub(crate) arguments: Vec<String>,
    pub(crate) output_on_stdin: bool,
    /// Folders to create before the checker starts.
    pub(crate) folders: Vec<String>,
    /// Files that the checker may write. [`Protocol::ruling`] expects them under these names.
    pub(crate) collect: Vec<String>,
}

fn in_feedback(name: &str) -> String {
    format!("{FEEDBACK}/{name}")
}

impl Protocol {
    /// `flags` follow the protocol's own arguments.
    pub(crate) fn call(self, flags: &[String]) -> Call {
        let mut call = Call::default();
        let (folder, full) = (in_feedback(""), LEMON_FULL.to_string());
        let arguments: &[&str] = match self {
            Self::Testlib => &[INPUT, OUTPUT, ANSWER],
            Self::Hustoj | Self::Cms => &[INPUT, ANSWER, OUTPUT],
            Self::Qduoj => &[INPUT, OUTPUT],
            Self::Kattis => {
                call.output_on_stdin = true;
                call.folders = vec![FEEDBACK.to_owned()];
                call.collect = [KATTIS_MESSAGE, KATTIS_TEAM_MESSAGE, KATTIS_SCORE, KATTIS_MULTIPLIER]
                    .map(in_feedback)
                    .into();
                &[INPUT, ANSWER, &folder]
            }
            Self::Lemon => {
                call.collect = [LEMON_SCORE, LEMON_MESSAGE].map(String::from).into();
                &[INPUT, OUTPUT, ANSWER, &full, LEMON_SCORE, LEMON_MESSAGE]
            }
        };
        call.arguments = arguments.iter().map(|&word| word.to_owned()).chain(flags.iter().cloned()).collect();
        call
    }

    /// Interprets the reply of a checker that exited by itself. `collected` contains the files of
    /// [`Call::collect`] that it wrote. `full_score` is what the test is worth, for checkers that give
    /// points. Without it, points are out of 100, except that in testlib's protocol a value up to 1 is a
    /// fraction.
    pub(crate) fn ruling(
        self,
        exit_code: i32,
        stdout: &[u8],
        stderr: &[u8],
        collected: &BTreeMap<String, Vec<u8>>,
        full_score: Option<f64>,
    ) -> Ruling {
        // A test that is worth 0 points has no partial score.
        let fraction_of =
            |points: f64| if full_score == Some(0.0) { 1.0 } else { points / full_score.unwrap_or(100.0) };
        let file = |name: &str| collected.get(name).map(|bytes| &bytes[..]);
        let written =
            [&in_feedback(KATTIS_MESSAGE), &in_feedback(KATTIS_TEAM_MESSAGE), LEMON_MESSAGE].map(file);
        let sources =
            written.into_iter().flatten().chain([stderr]).chain((self != Self::Cms).then_some(stdout));
        let printed = sources.map(<[u8]>::trim_ascii).find(|text| !text.is_empty()).unwrap_or_default();
        let (prefix, message) = split_prefix(printed);
        if prefix.is_none()
            && exit_code != 0
            && let Some(cause) = crash(stderr)
        {
            return Ruling::jury_failure(format!("the checker crashed: {}", one_line(cause)));
        }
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
            (Self::Kattis, 42 | 43) => {
                match (exit_code, file(&in_feedback(KATTIS_SCORE)), file(&in_feedback(KATTIS_MULTIPLIER))) {
                    (42, None, None) => Ok(Status::Accepted),
                    (42, Some(points), None) => number(points).and_then(|points| scored(fraction_of(points))),
                    (42, None, Some(fraction)) => number(fraction).and_then(scored),
                    (42, ..) => Err("wrote both score files".to_owned()),
                    (_, None, None) => Ok(Status::WrongAnswer),
                    _ => Err("rejected the output but wrote a score".to_owned()),
                }
            }
            (Self::Cms, 0) => number(stdout).and_then(scored),
            (Self::Lemon, 0) => number(file(LEMON_SCORE).unwrap_or_default())
                .and_then(|points| scored((points / LEMON_FULL).min(1.0))),
            _ if prefix == Some(Prefix::Failed) => Ok(Status::JuryFailure),
            _ => Err(format!("exited with code {exit_code}, which is not a verdict in the {self} protocol")),
        };
        match (status, prefix) {
            (Ok(_), Some(Prefix::Failed)) if self == Self::Testlib => Ruling::jury_failure(one_line(message)),
            (Ok(Status::Accepted), Some(Prefix::Rejected)) if self == Self::Testlib => Ruling::jury_failure(
                format!("the checker exited with code 0 but printed: {}", one_line(printed)),
            ),
            (Ok(status), Some(Prefix::Points | Prefix::Percent)) => {
                Ruling::new(status, one_line(first_word(message).1))
            }
            (Ok(status), _) => Ruling::new(status, one_line(message)),
            (Err(fault), _) if printed.is_empty() => Ruling::jury_failure(format!("the checker {fault}")),
            (Err(fault), _) => {
                Ruling::jury_failure(format!("the checker {fault}; it printed: {}", one_line(printed)))
            }
        }
    }
}

/// The meaning of the first words of a message in testlib's style.
#[derive(Clone, Copy, PartialEq)]
enum Prefix {
    Accepted,
    Rejected,
    Points,
    Percent,
    Failed,
}

fn split_prefix(printed: &[u8]) -> (Option<Prefix>, &[u8]) {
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

fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii();
    text.split_at(text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len()))
}

fn number(text: &[u8]) -> Result<f64, String> {
    match first_word(text).0 {
        [] => Err("gave no score".to_owned()),
        word => {
            Real::parse(word).map(Real::value).ok_or_else(|| format!("gave {} as the score", quoted(word)))
        }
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

fn scored(fraction: f64) -> Result<Status, String> {
    match fraction {
        0.0 => Ok(Status::WrongAnswer),
        0.0..=1.0 => Ok(Status::Partial(fraction)),
        _ => Err(format!("gave {fraction} times the test's full score")),
    }
}

/// The start of a checker's message, joined into one line.
fn one_line(message: &[u8]) -> String {
    let message = message.trim_ascii();
    let lines = message[..message.len().min(MAX_MESSAGE)].split(|&byte| byte == b'\n');
    let lines: Vec<_> =
        lines.map(|line| printable(line.trim_ascii())).filter(|line| !line.is_empty()).collect();
    lines.join(" / ") + if message.len() > MAX_MESSAGE { "…" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Protocol::*;
    use Status::*;

    #[test]
    fn our_own_replies_are_read_back_in_every_protocol() {
        for (protocol, ..) in Protocol::ALL {
            assert_eq!(protocol.to_string().parse::<Protocol>().unwrap(), protocol);
            let call = protocol.call(&[]);
            let request =
                protocol.request(&call.arguments.iter().map(Into::into).collect::<Vec<_>>()).unwrap();
            assert_eq!(request.input, *INPUT);
            assert_eq!(request.output, *if call.output_on_stdin { "-" } else { OUTPUT });
            assert_eq!(request.answer, (protocol != Qduoj).then(|| ANSWER.into()));
            for status in [Accepted, Partial(0.29), WrongAnswer, PresentationError, JuryFailure] {
                let reply = request.reply(&Ruling::new(status, "why"));
                let files: BTreeMap<_, _> = reply
                    .files
                    .into_iter()
                    .map(|(path, text)| (path.display().to_string(), text.into()))
                    .collect();
                assert!(files.keys().all(|name| call.collect.contains(name)));
                let (stdout, stderr) = (reply.stdout.as_bytes(), reply.stderr.as_bytes());
                let understood = match (protocol, status) {
                    (Hustoj | Qduoj, Partial(_)) | (Kattis | Qduoj | Cms | Lemon, PresentationError) => {
                        WrongAnswer
                    }
                    _ => status,
                };
                let ruling = protocol.ruling(reply.exit_code.into(), stdout, stderr, &files, None);
                assert_eq!(ruling, Ruling::new(understood, "why"), "{protocol}");
            }
        }
    }

    #[test]
    fn only_a_clear_reply_is_a_verdict() {
        let python = "Traceback (most recent call last):\n  File \"c.py\", line 1\nValueError: x\n";
        let java = "Exception in thread \"main\" java.lang.Error\n\tat A.main(A.java:1)\n";
        let (score, multiplier) = ("feedback/score.txt", "feedback/score_multiplier.txt");
        type Written<'a> = &'a [(&'a str, &'a str)];
        let cases: &[(Protocol, i32, &str, Written, Status)] = &[
            (Testlib, 1, "", &[], WrongAnswer),
            (Testlib, 1, python, &[], JuryFailure),
            (Hustoj, 1, java, &[], JuryFailure),
            (Qduoj, 1, "  File \"c.py\", line 1\nSyntaxError: invalid syntax\n", &[], JuryFailure),
            (Testlib, 2, "panic: runtime error\n\ngoroutine 1\n", &[], JuryFailure),
            (Testlib, 1, "wrong answer found\nTraceback (most recent call last):", &[], WrongAnswer),
            (Testlib, 1, "FAIL the answer is bad", &[], JuryFailure),
            (Testlib, 0, "wrong answer 1 != 2", &[], JuryFailure),
            (Testlib, 101, "", &[], JuryFailure),
            (Testlib, 8, "unexpected eof", &[], PresentationError),
            (Testlib, 8, "", &[], JuryFailure),
            (Testlib, 7, "points 5 half", &[], Partial(0.25)),
            (Testlib, 7, "points 1", &[], Partial(0.05)),
            (Testlib, 7, "points 21", &[], JuryFailure),
            (Testlib, 7, "points nan", &[], JuryFailure),
            (Testlib, 1, "partially correct (1) little", &[], Partial(0.01)),
            (Testlib, 0, "partially correct (0) nothing", &[], WrongAnswer),
            (Kattis, 0, "", &[], JuryFailure),
            (Kattis, 42, "", &[(score, "5\n")], Partial(0.25)),
            (Kattis, 42, "", &[(score, "5"), (multiplier, "1")], JuryFailure),
            (Kattis, 43, "", &[(score, "5")], JuryFailure),
            (Qduoj, 2, "", &[], JuryFailure),
            (Cms, 0, "translate:success", &[], JuryFailure),
            (Lemon, 0, "", &[], JuryFailure),
            (Lemon, 0, "", &[("score", "-1")], JuryFailure),
            (Lemon, 0, "", &[("score", "150")], Accepted),
        ];
        for &(protocol, code, stderr, files, status) in cases {
            let files = files.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect();
            let ruling = protocol.ruling(code, b"", stderr.as_bytes(), &files, Some(20.0));
            assert_eq!(ruling.status(), status, "{protocol} {code} {stderr:?}: {ruling}");
        }
        let printed = |stderr: &[u8]| Testlib.ruling(1, b"", stderr, &BTreeMap::new(), None).to_string();
        assert_eq!(printed(python.as_bytes()), "FAIL the checker crashed: ValueError: x");
        assert!(printed(&[b'\x1b'; 100_000]).len() < 2000);
    }
}
