//! Judges that call a checker in the same way, but read its reply differently.

#[cfg(test)]
mod tests;

use super::reply::{CheckerReply, Prefix, first_word, number, one_line, scored, split_prefix};
use super::{Protocol, Ruling, Status};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub(crate) enum Dialect {
    /// Only an output with the full score is accepted.
    #[default]
    Standard,
    /// An output with points is accepted, however few they are. ICPC packages work like this.
    Points,
    Hydro,
}

/// A ruling, or what the checker did wrong. The functions below give none for a reply with the usual meaning.
type Reading = Result<Ruling, String>;

impl Dialect {
    pub(crate) fn is_standard(&self) -> bool {
        *self == Self::Standard
    }

    pub(crate) fn ruling(self, protocol: Protocol, reply: &CheckerReply) -> Ruling {
        protocol.ruling_with(reply, || match (self, protocol) {
            (Self::Standard, _) => None,
            (Self::Points, _) => points(protocol, reply),
            (Self::Hydro, Protocol::Testlib) => hydro_testlib(reply),
            (Self::Hydro, _) => hydro(protocol, reply),
        })
    }
}

fn points(protocol: Protocol, reply: &CheckerReply) -> Option<Reading> {
    let (prefix, message) = split_prefix(reply.printed(protocol));
    let accepted = |points: f64, message| {
        // A test that is worth nothing, such as a sample, has no partial score.
        let share = reply.full_score.filter(|&full| full > 0.0).map(|full| points / full);
        // A checker prints a score such as 100/3 with few digits, and may round it up.
        let share = share.map(|share| if (share - 1.0).abs() < 1e-6 { 1.0 } else { share });
        share.map(scored).transpose()?;
        Ok(Ruling::accepted(one_line(message)).with_score(Some(points), share))
    };
    Some(match (protocol, reply.exit_code, reply.kattis_scores()) {
        (Protocol::Testlib, 7, _) if prefix == Some(Prefix::Points) => {
            let rest = first_word(message).1;
            // This exit code does not say that the output is valid, and checkers reject one with 0 points.
            let rejected = || Ok(Ruling::wrong_answer(one_line(rest)));
            number(message).and_then(|points| if points == 0.0 { rejected() } else { accepted(points, rest) })
        }
        (Protocol::Kattis, 42, (Some(points), None)) => number(points).and_then(|it| accepted(it, message)),
        (Protocol::Kattis, 42, (None, Some(share))) => number(share).and_then(|share| {
            scored(share).map(|_| Ruling::accepted(one_line(message)).with_score(None, Some(share)))
        }),
        // Only the versions of the format that have a full score for each test forbid this.
        (Protocol::Kattis, 43, (Some(points), None)) if reply.full_score.is_none_or(|full| full == 0.0) => {
            Ok(Ruling::wrong_answer(one_line(message)).with_score(number(points).ok(), None))
        }
        _ => return None,
    })
}

fn hydro(protocol: Protocol, reply: &CheckerReply) -> Option<Reading> {
    let (prefix, message) = split_prefix(reply.printed(protocol));
    let status = match (protocol, reply.exit_code) {
        (Protocol::Hustoj | Protocol::Qduoj, 1..) if prefix != Some(Prefix::Failed) => {
            Ok(Status::WrongAnswer)
        }
        (Protocol::Kattis, 42) => Ok(Status::Accepted),
        (Protocol::Kattis, 43) => {
            let points = reply.kattis_scores().0.and_then(|points| number(points).ok()).unwrap_or(0.0);
            scored((points / hydro_full_score(reply)).min(ALMOST_ALL))
        }
        (Protocol::Syzoj, 0) => number(reply.stdout).and_then(|it| scored(whole_points(it / 100.0, reply))),
        _ => return None,
    };
    Some(status.map(|status| Ruling::new(status, one_line(message))))
}

/// The share of a rejected output that still gets all the points. A share of 1 would accept it.
const ALMOST_ALL: f64 = 1.0 - f64::EPSILON;

/// Hydro reads the verdict from the start of stderr, and ignores the exit code. It calls any other text a
/// wrong answer. Here the exit code decides in that case, so that a broken checker gives a jury failure.
fn hydro_testlib(reply: &CheckerReply) -> Option<Reading> {
    let (prefix, message) = split_prefix(reply.stderr);
    let share = |word: &[u8]| {
        number(word).map(|value| whole_points(if value > 1.0 { value / 100.0 } else { value }, reply))
    };
    let (word, rest) = first_word(message);
    let (status, message) = match prefix? {
        Prefix::Failed => return None,
        Prefix::Accepted => return Some(Ok(Ruling::accepted(one_line(message)))),
        Prefix::Rejected if reply.stderr.starts_with(b"wrong answer") => (Ok(Status::WrongAnswer), message),
        Prefix::Rejected => (Ok(Status::PresentationError), message),
        Prefix::Points => (share(word).and_then(scored), rest),
        Prefix::Percent => {
            let inside = word.strip_prefix(b"(").and_then(|word| word.strip_suffix(b")"));
            let share = share(inside.unwrap_or_default());
            (share.and_then(|share| scored(if share == 1.0 { ALMOST_ALL } else { share })), rest)
        }
    };
    Some(status.and_then(|status| with_hydro_commands(status, message, reply)))
}

/// A message may start with `score(N)` and `status(N)`, which replace the points and the verdict.
fn with_hydro_commands(mut status: Status, mut message: &[u8], reply: &CheckerReply) -> Reading {
    let mut share = match status {
        Status::Partial(share) => share,
        _ => 0.0,
    };
    let mut is_accepted = share == 1.0;
    while let Some((name, value, rest)) = hydro_command(message) {
        match (name, value) {
            ("score", _) => share = f64::from(value) / hydro_full_score(reply),
            (_, 1 | 2) => is_accepted = value == 1,
            _ => return Err(format!("asked for Hydro's status({value}), but Cairn supports only 1 and 2")),
        }
        status = scored(share).and_then(|_| scored(share.min(ALMOST_ALL)))?;
        message = rest;
    }
    Ok(match is_accepted {
        true => Ruling::accepted(one_line(message)).with_score(None, (share < 1.0).then_some(share)),
        false => Ruling::new(status, one_line(message)),
    })
}

fn hydro_command(message: &[u8]) -> Option<(&str, u32, &[u8])> {
    let message = message.trim_ascii_start();
    let end = message.iter().position(|&byte| byte == b')')?;
    let (name, value) = str::from_utf8(&message[..end]).ok()?.split_once('(')?;
    ["score", "status"].contains(&name).then_some((name, value.parse().ok()?, &message[end + 1..]))
}

fn hydro_full_score(reply: &CheckerReply) -> f64 {
    reply.full_score.filter(|&full| full > 0.0).unwrap_or(100.0)
}

/// Hydro rounds a test's points down. This is the share that remains.
fn whole_points(share: f64, reply: &CheckerReply) -> f64 {
    let full = hydro_full_score(reply);
    if share < 1.0 { (full * share).floor() / full } else { share }
}
