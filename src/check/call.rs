//! Calling somebody else's checker, and making a ruling of what it replies.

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
/// The full score that a Lemon checker is told, whatever the test is worth.
const LEMON_FULL: f64 = 100.0;

/// Bytes of a checker's words that go into a ruling.
const MAX_MESSAGE: usize = 400;

/// How to start a checker. All paths are relative to its working folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Call {
    pub(crate) arguments: Vec<String>,
    pub(crate) output_on_stdin: bool,
    /// Folders to make first.
    pub(crate) folders: Vec<String>,
    /// Files that it may write, to be handed to [`Protocol::ruling`] under these names.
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

    /// What a checker that ended by itself meant. `collected` holds those of [`Call::collect`] that
    /// it wrote, and `full_score` is what the test is worth, for checkers that give points. Without
    /// one, points are out of 100, but up to 1 they are a fraction in testlib's protocol.
    pub(crate) fn ruling(
        self,
        exit_code: i32,
        stdout: &[u8],
        stderr: &[u8],
        collected: &BTreeMap<String, Vec<u8>>,
        full_score: Option<f64>,
    ) -> Ruling {
        // A test that is worth nothing cannot be passed in part.
        let share_of =
            |points: f64| if full_score == Some(0.0) { 1.0 } else { points / full_score.unwrap_or(100.0) };
        let file = |name: &str| collected.get(name).map(|bytes| &bytes[..]);
        let written =
            [&in_feedback(KATTIS_MESSAGE), &in_feedback(KATTIS_TEAM_MESSAGE), LEMON_MESSAGE].map(file);
        let sources =
            written.into_iter().flatten().chain([stderr]).chain((self != Self::Cms).then_some(stdout));
        let said = sources.map(<[u8]>::trim_ascii).find(|text| !text.is_empty()).unwrap_or_default();
        let (claim, words) = split_claim(said);
        if claim.is_none()
            && exit_code != 0
            && let Some(cause) = crash(stderr)
        {
            return Ruling::jury_failure(format!("the checker crashed: {}", brief(cause)));
        }
        let status = match (self, exit_code) {
            (Self::Testlib, _) if claim == Some(Claim::Percent) => percentage(words, exit_code),
            (Self::Testlib, 7) => number(words)
                .map(|points| if points > 1.0 || full_score.is_some() { share_of(points) } else { points })
                .and_then(scored),
            (Self::Testlib, 4 | 8) if claim == Some(Claim::Rejected) => Ok(Status::PresentationError),
            (Self::Testlib | Self::Hustoj | Self::Qduoj, 0) => Ok(Status::Accepted),
            (Self::Testlib | Self::Hustoj | Self::Qduoj, 1) => Ok(Status::WrongAnswer),
            (Self::Testlib | Self::Hustoj, 2) => Ok(Status::PresentationError),
            (Self::Testlib, 3) => Ok(Status::JuryFailure),
            (Self::Kattis, 42 | 43) => {
                match (exit_code, file(&in_feedback(KATTIS_SCORE)), file(&in_feedback(KATTIS_MULTIPLIER))) {
                    (42, None, None) => Ok(Status::Accepted),
                    (42, Some(points), None) => number(points).and_then(|points| scored(share_of(points))),
                    (42, None, Some(share)) => number(share).and_then(scored),
                    (42, ..) => Err("wrote both score files".to_owned()),
                    (_, None, None) => Ok(Status::WrongAnswer),
                    _ => Err("rejected the output, yet wrote a score".to_owned()),
                }
            }
            (Self::Cms, 0) => number(stdout).and_then(scored),
            (Self::Lemon, 0) => number(file(LEMON_SCORE).unwrap_or_default())
                .and_then(|points| scored((points / LEMON_FULL).min(1.0))),
            _ if claim == Some(Claim::Failed) => Ok(Status::JuryFailure),
            _ => Err(format!("exited with code {exit_code}, which is no verdict in the {self} protocol")),
        };
        match (status, claim) {
            (Ok(_), Some(Claim::Failed)) if self == Self::Testlib => Ruling::jury_failure(brief(words)),
            (Ok(Status::Accepted), Some(Claim::Rejected)) if self == Self::Testlib => {
                Ruling::jury_failure(format!("the checker exited with code 0, yet said: {}", brief(said)))
            }
            (Ok(status), Some(Claim::Points | Claim::Percent)) => {
                Ruling::new(status, brief(first_word(words).1))
            }
            (Ok(status), _) => Ruling::new(status, brief(words)),
            (Err(fault), _) if said.is_empty() => Ruling::jury_failure(format!("the checker {fault}")),
            (Err(fault), _) => Ruling::jury_failure(format!("the checker {fault}; it said: {}", brief(said))),
        }
    }
}

/// What the first words of a message in testlib's style say.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Accepted,
    Rejected,
    Points,
    Percent,
    Failed,
}

fn split_claim(said: &[u8]) -> (Option<Claim>, &[u8]) {
    let openings = [
        ("ok", Claim::Accepted),
        ("wrong answer", Claim::Rejected),
        ("wrong output format", Claim::Rejected),
        ("unexpected eof", Claim::Rejected),
        ("points", Claim::Points),
        ("partially correct", Claim::Percent),
        ("FAIL", Claim::Failed),
    ];
    let split = openings.into_iter().find_map(|(opening, claim)| {
        let rest = said.strip_prefix(opening.as_bytes())?;
        rest.first().is_none_or(u8::is_ascii_whitespace).then_some((Some(claim), rest.trim_ascii_start()))
    });
    split.unwrap_or((None, said))
}

/// The line that names the cause, if `stderr` is that of a runtime that gave up. Those exit with
/// 1 or 2, just as a checker that rejects does.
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
    let opening =
        |marks: &[&str]| lines().find(|line| marks.iter().any(|mark| line.starts_with(mark.as_bytes())));
    opening(&CAUSE_COMES_LAST).and_then(|_| lines().next_back()).or_else(|| opening(&CAUSE_COMES_FIRST))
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
fn percentage(words: &[u8], exit_code: i32) -> Result<Status, String> {
    let inside = first_word(words).0.strip_prefix(b"(").and_then(|word| word.strip_suffix(b")"));
    let percent = number(inside.unwrap_or_default())?;
    if ![percent, percent + 50.0].contains(&f64::from(exit_code)) {
        return Err(format!("exited with code {exit_code}"));
    }
    scored(percent / 100.0)
}

fn scored(share: f64) -> Result<Status, String> {
    match share {
        0.0 => Ok(Status::WrongAnswer),
        0.0..=1.0 => Ok(Status::Partial(share)),
        _ => Err(format!("gave {share} times the test's full score")),
    }
}

/// The start of a checker's words, on one line.
fn brief(words: &[u8]) -> String {
    let words = words.trim_ascii();
    let lines = words[..words.len().min(MAX_MESSAGE)].split(|&byte| byte == b'\n');
    let lines: Vec<_> =
        lines.map(|line| printable(line.trim_ascii())).filter(|line| !line.is_empty()).collect();
    lines.join(" / ") + if words.len() > MAX_MESSAGE { "…" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Protocol::*;
    use Status::*;

    #[test]
    fn what_we_serve_is_what_we_understand() {
        for protocol in Protocol::ALL {
            assert_eq!(protocol.to_string().parse::<Protocol>().unwrap(), protocol);
            let call = protocol.call(&[]);
            let request =
                protocol.request(&call.arguments.iter().map(Into::into).collect::<Vec<_>>()).unwrap();
            assert_eq!(request.input, *INPUT);
            assert_eq!(request.output, *if call.output_on_stdin { "-" } else { OUTPUT });
            assert_eq!(request.answer, (protocol != Qduoj).then(|| ANSWER.into()));
            for status in [Accepted, Partial(0.29), WrongAnswer, PresentationError, JuryFailure] {
                let reply = request.reply(&Ruling::new(status, "why"));
                let files = reply
                    .files
                    .into_iter()
                    .map(|(path, text)| (path.display().to_string(), text.into_bytes()));
                let files: BTreeMap<_, _> = files.collect();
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
        let said = |stderr: &[u8]| Testlib.ruling(1, b"", stderr, &BTreeMap::new(), None).to_string();
        assert_eq!(said(python.as_bytes()), "FAIL the checker crashed: ValueError: x");
        assert!(said(&[b'\x1b'; 100_000]).len() < 2000);
    }
}
