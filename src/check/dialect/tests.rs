//! How replies are read in each protocol and dialect.

use std::collections::BTreeMap;

use super::*;
use crate::check::{ANSWER, INPUT};
use Protocol::*;
use Status::*;

/// A reply on a test that is worth 20 points.
fn reply<'a>(exit_code: i32, stderr: &'a [u8], collected: &'a BTreeMap<String, Vec<u8>>) -> CheckerReply<'a> {
    CheckerReply { exit_code, stdout: b"", stderr, collected, full_score: Some(20.0) }
}

#[test]
fn our_own_replies_are_read_back_in_every_protocol() {
    for (protocol, ..) in Protocol::ALL {
        assert_eq!(protocol.to_string().parse::<Protocol>().unwrap(), protocol);
        let call = protocol.call(&[], None);
        let request = protocol.request(&call.arguments.iter().map(Into::into).collect::<Vec<_>>()).unwrap();
        assert_eq!(request.input, *INPUT);
        assert_eq!(request.output, *if call.output_on_stdin { "-" } else { protocol.output_file() });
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
                (Hustoj | Qduoj, Partial(_)) | (Kattis | Qduoj | Cms | Lemon | Syzoj, PresentationError) => {
                    WrongAnswer
                }
                _ => status,
            };
            let exit_code = reply.exit_code.into();
            let reply = CheckerReply { exit_code, stdout, stderr, collected: &files, full_score: None };
            let ruling = Dialect::Standard.ruling(protocol, &reply);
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
        (Hustoj, 255, "", &[], WrongAnswer),
        (Hustoj, 3, "", &[], JuryFailure),
        (Lemon, 0, "", &[("score", "5")], Partial(0.25)),
        (Cms, 0, "translate:success", &[], JuryFailure),
        (Lemon, 0, "", &[], JuryFailure),
        (Lemon, 0, "", &[("score", "-1")], JuryFailure),
        (Lemon, 0, "", &[("score", "150")], Accepted),
    ];
    for &(protocol, code, stderr, files, status) in cases {
        let files = files.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect();
        let ruling = Dialect::Standard.ruling(protocol, &reply(code, stderr.as_bytes(), &files));
        assert_eq!(ruling.status(), status, "{protocol} {code} {stderr:?}: {ruling}");
    }
    let printed =
        |stderr: &[u8]| Dialect::Standard.ruling(Testlib, &reply(1, stderr, &BTreeMap::new())).to_string();
    assert_eq!(printed(python.as_bytes()), "FAIL the checker crashed: ValueError: x");
    assert!(printed(&[b'\x1b'; 100_000]).len() < 2000);
}

#[test]
fn a_dialect_changes_the_meaning_of_a_reply() {
    use Dialect::{Hydro, Points};
    let (score, multiplier) = ("feedback/score.txt", "feedback/score_multiplier.txt");
    let cases = [
        (Points, Kattis, 42, "", (score, "5"), "AC 5"),
        (Points, Kattis, 42, "", (score, "0"), "AC 0"),
        (Points, Kattis, 42, "", (score, "21"), "JE 0"),
        (Points, Kattis, 42, "", (score, "1e999"), "JE 0"),
        (Points, Kattis, 42, "", (multiplier, "0.5"), "AC 10"),
        (Points, Kattis, 42, "", (multiplier, "2"), "JE 0"),
        (Points, Kattis, 43, "", (score, "5"), "JE 0"),
        (Points, Testlib, 7, "points 1 good", ("", ""), "AC 1"),
        (Points, Testlib, 7, "points 0 invalid", ("", ""), "WA 0"),
        (Hydro, Testlib, 0, "points 0.5", ("", ""), "WA 10"),
        (Hydro, Testlib, 7, "points 0.33 rounded down", ("", ""), "WA 6"),
        (Hydro, Testlib, 7, "points 25", ("", ""), "WA 5"),
        (Hydro, Testlib, 7, "points 1", ("", ""), "AC 20"),
        (Hydro, Testlib, 7, "points 101", ("", ""), "JE 0"),
        (Hydro, Testlib, 0, "partially correct (50) half", ("", ""), "WA 10"),
        (Hydro, Testlib, 0, "wrong answer no", ("", ""), "WA 0"),
        (Hydro, Testlib, 1, "ok yes", ("", ""), "AC 20"),
        (Hydro, Testlib, 1, "wrong answer score(7) close", ("", ""), "WA 7"),
        (Hydro, Testlib, 1, "wrong answer status(1) score(7)", ("", ""), "AC 7"),
        (Hydro, Testlib, 1, "wrong answer status(3)", ("", ""), "JE 0"),
        (Hydro, Testlib, 3, "FAIL bad answer", ("", ""), "JE 0"),
        (Hydro, Hustoj, 3, "", ("", ""), "WA 0"),
        (Hydro, Qduoj, 255, "", ("", ""), "WA 0"),
        (Hydro, Qduoj, 1, "Traceback (most recent call last):\nValueError", ("", ""), "JE 0"),
        (Hydro, Kattis, 42, "", (score, "5"), "AC 20"),
        (Hydro, Kattis, 43, "", (score, "5"), "WA 5"),
    ];
    for (dialect, protocol, code, stderr, (name, text), expected) in cases {
        let files = BTreeMap::from([(name.to_owned(), text.into())]);
        let ruling = dialect.ruling(protocol, &reply(code, stderr.as_bytes(), &files));
        let (verdict, share) = match ruling.status() {
            Accepted => ("AC", ruling.share.unwrap_or(1.0)),
            Partial(share) => ("WA", share),
            JuryFailure => ("JE", 0.0),
            _ => ("WA", 0.0),
        };
        assert_eq!(format!("{verdict} {:.0}", share * 20.0), expected, "{protocol} {code} {stderr} {text}");
    }
}
