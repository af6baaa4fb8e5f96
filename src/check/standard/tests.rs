//! Tests of the standard checkers' verdicts and messages.

use std::io::{self, Read};

use super::*;
use crate::check::{Lines, Status};
use crate::random::Random;
use crate::text::{MAX_TOKEN, ShortReads};

fn standard(words: &str) -> Standard {
    Standard::parse(&words.split(' ').collect::<Vec<_>>()).unwrap()
}

fn check(words: &str, answer: impl Read, output: impl Read) -> Ruling {
    standard(words).check(Files::new(io::empty(), output, answer))
}

fn verdict(ruling: &Ruling) -> &'static str {
    match ruling.status() {
        Status::Accepted => "AC",
        Status::WrongAnswer => "WA",
        Status::PresentationError => "PE",
        _ => "FAIL",
    }
}

/// A checker, the answer, the output and the verdict.
const CASES: &[(&str, &str, &str, &str)] = &[
    ("wcmp", "a b\n", "\u{feff} a\r\n\tb", "AC"),
    ("wcmp", "\u{feff}a", "a", "WA"),
    ("wcmp", "a b", "a\x0cb", "WA"),
    ("wcmp", "\n", "", "AC"),
    ("wcmp", "1", "1\0", "WA"),
    ("tokens", "\u{feff}a", "a", "AC"),
    ("tokens", "a b", "a", "WA"),
    ("tokens", "a", "a b", "WA"),
    ("tokens", "a", "A", "WA"),
    ("lcmp", "a b\nc\n\n\n", "a\x0cb \r\nc", "AC"),
    ("lcmp", "a\n", "\na\n", "WA"),
    ("lcmp", "a\nb\n", "a\n", "WA"),
    ("lcmp", "a\n", "a b\n", "WA"),
    ("lcmp", "a\n\n", "a\nb\n", "PE"),
    ("lcmp", "a\n\n\n", "a\nb\n", "WA"),
    ("lcmp", "ab", "a\rb", "WA"),
    ("lines", "a\n", "a\nb\n", "WA"),
    ("fcmp", "a\nb\n", "a\r\nb", "AC"),
    ("fcmp", "a\n", "a\n \t\n", "AC"),
    ("fcmp", "a\n", "a \n", "WA"),
    ("fcmp", "a\n", "a\r", "WA"),
    ("fcmp", "a\n", "a\nb", "PE"),
    ("exact", "ab", "a\rb", "WA"),
    ("ncmp", "-9223372036854775808", "-9223372036854775808\r\n", "AC"),
    ("ncmp", "1", "+1", "PE"),
    ("ncmp", "01", "01", "FAIL"),
    ("ncmp", "1 2", "3 x", "WA"),
    ("ncmp", "1", "1 2 x", "PE"),
    ("ncmp", "1 2 x", "1", "FAIL"),
    ("uncmp", "1 2 2", "2 1 2", "AC"),
    ("uncmp", "1 2 2", "2 1 1", "WA"),
    ("uncmp", "1", "3 4 5 -0", "PE"),
    ("hcmp", "-123456789012345678901234567890", " -123456789012345678901234567890", "AC"),
    ("hcmp", "1", "", "PE"),
    ("hcmp", "1", "1 1", "PE"),
    ("hcmp", "1", "2 1", "WA"),
    ("hcmp", "1 1", "x", "FAIL"),
    ("yesno", "YES later", "yEs", "AC"),
    ("yesno", "YES", "y", "PE"),
    ("yesno", "maybe", "", "FAIL"),
    ("nyesno", "YES", "yes maybe", "WA"),
    ("nyesno", "YES NO", "yes maybe", "PE"),
    ("rcmp4", "1 .5 1000", "1.0001 +5e-1 1000.1", "AC"),
    ("rcmp6", "1", "1.000002", "WA"),
    ("rcmp6", "1", "1e", "PE"),
    ("rcmp6", "1 2", "1", "PE"),
    ("rcmp6", "1 nan", "1", "FAIL"),
    ("rcmp6", "1e301", "1e305", "AC"),
    ("rcmp9", "1e300", "1.0000000001e300", "WA"),
    ("float 1e-6", "Case 1: 0.1 2 0", "Case 1: 0.100001 2.0000001 -0", "AC"),
    ("float 1e-6", "Case 1", "case 1", "WA"),
    ("float 1e-6", "10000000", "10000001", "WA"),
    ("float 1e-6", "10000000.0 7", "10000001 +07", "AC"),
    ("float 1e-6", "inf", "0", "WA"),
    ("float 0", "1.50", "1.5", "AC"),
    ("kattis", "Yes a", "yES\x0ba\x0c", "AC"),
    ("kattis", "a", "\u{feff}a", "WA"),
    ("kattis", "1", "1.0", "WA"),
    ("kattis", "a", "a\0x", "WA"),
    ("kattis case_sensitive", "Yes", "yes", "WA"),
    ("kattis space_change_sensitive", " a  b\n", " A  B\n", "AC"),
    ("kattis space_change_sensitive", "a\n", "a\r\n", "WA"),
    ("kattis space_change_sensitive", "a\n", "a", "WA"),
    ("kattis float_tolerance 1e-6", "16", "0x10", "WA"),
    ("kattis float_tolerance 1e-6", "1", "1e", "WA"),
    ("kattis float_tolerance 1e-6", "10000000 inf 1e400", "10000001 INF 10e399", "AC"),
    ("kattis float_tolerance 0", "0", "1e-4000", "WA"),
    ("kattis float_absolute_tolerance 0.1", "100", "101", "WA"),
    ("kattis float_relative_tolerance 0.1", "100", "109", "AC"),
    ("kattis float_relative_tolerance 0.1", "0", "0.01", "WA"),
    ("unordered-lines", "a b\nc\nc\n", "c\r\n\r\n a  b\nc", "AC"),
    ("unordered-lines", "a b\nc\n", "b a\nc\n", "WA"),
    ("unordered-lines", "a\nb\nb\n", "a\na\nb\n", "WA"),
    ("set-per-line", "3 4 5\n1\n\n", "\n5 3 4 \r\n\r\n1", "AC"),
    ("set-per-line", "3 4 5\n1\n", "3 4\n5 1\n", "WA"),
    ("set-per-line", "3 4\n", "3 4 4\n", "WA"),
    ("set-per-line", "1\n\n2\n", "1\r\n\r\n2\r\n", "AC"),
    ("set-per-line", "1\n\n2\n", "\n1\n2\n", "WA"),
];

#[test]
fn each_checker_gives_its_documented_verdicts() {
    for &(words, answer, output, wanted) in CASES {
        let ruling = check(words, answer.as_bytes(), output.as_bytes());
        assert_eq!(verdict(&ruling), wanted, "{words}: {answer:?} {output:?}: {ruling}");
        assert_eq!(ruling.lines.is_some(), matches!(wanted, "WA" | "PE"));
    }
}

#[test]
fn a_rejection_gives_the_position_and_the_tokens() {
    let cases = [
        ("tokens", "a\nb c\n", "a b\n\n x\0\n", "line 3, column 2: expected \"c\", found \"x\\0\"", (3, 2)),
        (
            "lines",
            "1 2\n3\n",
            "1\n2 3\n",
            "line 1, column 2: expected \"2\", found the end of the line",
            (1, 1),
        ),
        ("exact", "a\nb c\n", "a\nb  c\n", "line 2, column 3: expected \"c\", found \" c\"", (2, 2)),
        (
            "rcmp6",
            "0.5",
            "0.501",
            "line 1, column 1: expected \"0.5\", found \"0.501\" (off by 1.00e-3)",
            (1, 1),
        ),
        (
            "set-per-line",
            "1\n3 4\n",
            "1\n\n4 6\n",
            "line 3: found an extra \"6\", and \"3\" is missing",
            (3, 2),
        ),
    ];
    for (words, answer, output, message, lines) in cases {
        let ruling = check(words, answer.as_bytes(), output.as_bytes());
        assert_eq!(
            (ruling.message(), ruling.lines),
            (message, Some(Lines { output: lines.0, answer: lines.1 }))
        );
    }
}

#[test]
fn names_and_arguments_are_parsed_back_or_rejected() {
    let with_arguments = CASES.iter().map(|case| case.0);
    for words in with_arguments.chain(["kattis float_relative_tolerance 2 float_absolute_tolerance 0.3"]) {
        assert_eq!(standard(&standard(words).to_string()), standard(words));
    }
    assert!(Standard::NAMES.iter().all(|name| CASES.iter().any(|case| standard(case.0).name() == *name)));
    let twice = "kattis float_tolerance 1 float_absolute_tolerance 1";
    for words in
        ["", "token", "tokens 1", "float", "float -1", "float nan", "float 1 2", "kattis exact", twice]
    {
        assert!(Standard::parse(&words.split_whitespace().collect::<Vec<_>>()).is_err(), "{words}");
    }
}

#[test]
fn tokens_longer_than_the_window_are_compared_to_their_end() {
    let long = |length: usize, end: &'static str| io::repeat(b'7').take(length as u64).chain(end.as_bytes());
    for words in
        ["tokens", "lines", "exact", "hcmp", "kattis", "float 1e-6", "unordered-lines", "set-per-line"]
    {
        assert_eq!(verdict(&check(words, long(MAX_TOKEN, "1\n"), long(MAX_TOKEN, "1"))), "AC", "{words}");
        for (answer, output) in [("1", "2"), ("", "7"), ("7", ""), ("7", " 7")] {
            let ruling = check(words, long(MAX_TOKEN, answer), long(MAX_TOKEN, output));
            assert!(verdict(&ruling) == "WA" && ruling.message().len() < 200, "{words}: {ruling}");
        }
    }
    assert_eq!(verdict(&check("rcmp9", &b"0.7777777778"[..], b"0.".chain(long(MAX_TOKEN, "")))), "AC");
    assert_eq!(verdict(&check("rcmp9", &b"0.7777777778"[..], b"0.".chain(long(MAX_TOKEN, "x")))), "PE");
    assert_eq!(verdict(&check("tokens", &b"7"[..], io::repeat(b'7'))), "WA");
}

fn naively_accepts(words: &str, answer: &str, output: &str) -> bool {
    let tokens = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
    let sorted = |mut items: Vec<String>| {
        items.sort();
        items.join(" ")
    };
    let lines =
        |text: &str, each: &dyn Fn(&str) -> String| text.trim_end().lines().map(each).collect::<Vec<_>>();
    let filled = |lines: Vec<String>| lines.into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>();
    let same = |view: &dyn Fn(&str) -> Vec<String>| view(answer) == view(output);
    let integers = tokens(answer)
        .iter()
        .all(|token| token.parse::<i64>().is_ok_and(|value| value.to_string() == *token));
    let near = |(a, b): (&String, String)| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => (a - b).abs() <= 1e-4 * a.abs().max(1.0),
        _ => words != "rcmp4" && a.eq_ignore_ascii_case(&b),
    };
    match words {
        "tokens" => same(&tokens),
        "ncmp" => same(&tokens) && integers,
        "uncmp" => same(&|text| vec![sorted(tokens(text))]) && integers,
        "kattis" => same(&|text| tokens(&text.to_lowercase())),
        "kattis space_change_sensitive" => answer.eq_ignore_ascii_case(output),
        "lines" => same(&|text| lines(text, &|line| tokens(line).join(" "))),
        "exact" => {
            let mut printed = output.lines();
            answer.lines().all(|line| printed.next() == Some(line))
                && printed.all(|line| line.trim().is_empty())
        }
        "set-per-line" => same(&|text| filled(lines(text, &|line| sorted(tokens(line))))),
        "unordered-lines" => same(&|text| vec![sorted(filled(lines(text, &|line| tokens(line).join("_"))))]),
        _ => {
            tokens(answer).len() == tokens(output).len()
                && tokens(answer).iter().zip(tokens(output)).all(near)
        }
    }
}

/// An answer, and an output that is the same answer with other whitespace and at most one edit.
fn nearly_correct(random: &mut Random, count: usize) -> (String, String) {
    let has_unusual_tokens = random.chance(1, 3);
    let mut cells: Vec<(String, &str)> = (0..count)
        .map(|_| {
            let token = match random.int(0..=200) {
                0 if has_unusual_tokens => {
                    (*random.pick(&["no", "007", "-0", "-", "0.25", "1234567890123456789012345678901234"]))
                        .to_owned()
                }
                _ => (random.next_u64() as i64 >> random.int(0..=63)).to_string(),
            };
            (token, *random.pick(&[" ", " ", "\n"]))
        })
        .collect();
    cells[count - 1].1 = "\n";
    let join =
        |cells: &[(String, &str)]| cells.iter().flat_map(|(token, gap)| [token, *gap]).collect::<String>();
    let answer = join(&cells);
    let at = random.index(count);
    match random.int(0..=9) {
        0 => cells[at].0.push(*random.pick(&['0', 'x', '.'])),
        1 => cells[at].0 += ".00001",
        2 => cells[at].1 = *random.pick(&["", "  ", "\n", "\n\n", " 1 "]),
        3 => cells.truncate(at),
        4 => cells.swap(at, at.saturating_sub(1)),
        5 => cells.iter_mut().for_each(|cell| cell.0.make_ascii_uppercase()),
        _ => {}
    }
    let (from, to) = *random.pick(&[("\n", "\n"), ("\n", "\r\n"), ("\n", " \n"), (" ", "\t ")]);
    (answer, join(&cells).replace(from, to))
}

#[test]
fn fast_paths_agree_with_naive_code_across_buffer_boundaries() {
    let checkers = [
        "tokens",
        "ncmp",
        "uncmp",
        "lines",
        "exact",
        "set-per-line",
        "unordered-lines",
        "rcmp4",
        "kattis",
        "kattis space_change_sensitive",
        "kattis float_tolerance 1e-4",
    ];
    let mut random = Random::new("standard checkers");
    let mut accepted = [0; 11];
    const ROUNDS: usize = 150;
    for round in 0..ROUNDS {
        let count = 1 + random.index(if round % 30 == 0 { 15_000 } else { 700 });
        let (answer, output) = nearly_correct(&mut random, count);
        for (words, accepted) in checkers.iter().zip(&mut accepted) {
            // When each read gives one byte, no fast path has enough bytes to work on.
            let in_steps =
                |a, b| check(words, ShortReads(answer.as_bytes(), a), ShortReads(output.as_bytes(), b));
            let ruling = in_steps(usize::MAX, usize::MAX);
            assert_eq!(
                verdict(&ruling) == "AC",
                naively_accepts(words, &answer, &output),
                "{round} {words}: {ruling}"
            );
            for other in [in_steps(1, 1), in_steps(1 + random.index(500), 1 + random.index(500))] {
                assert_eq!(other, ruling, "{round} {words}");
            }
            *accepted += usize::from(verdict(&ruling) == "AC");
        }
    }
    assert!(accepted.iter().all(|count| (10..ROUNDS - 10).contains(count)), "{accepted:?}");
}
