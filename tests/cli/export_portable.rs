//! The portable C++ checkers must give the same verdicts as the Rust ones on randomly corrupted outputs.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use cairn::Random;

use crate::support::{Desk, Ran, have, repository};

/// Compiles the sources with testlib's protocol and no settings, so that the settings are arguments.
fn build(desk: &Desk, sources: &[&str]) -> PathBuf {
    let mut text = include_str!("../fixtures/export_portable/settings.hpp").to_owned();
    for name in ["adapters/testlib.hpp", "checker.hpp"].iter().chain(sources) {
        text += &fs::read_to_string(repository("checkers/portable").join(name)).unwrap();
    }
    desk.write("portable.cpp", text);
    let flags = [
        "-std=c++14",
        "-pedantic",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-D_GLIBCXX_ASSERTIONS",
        "portable.cpp",
        "-o",
        "portable",
    ];
    Ran::of(desk.command("g++").args(flags), "").exits(0);
    desk.path("portable")
}

const PIECES: &[&str] = &[
    " ",
    "\n",
    "\r\n",
    "\r",
    "\t",
    "\n\n",
    "\x0c",
    "\0",
    "\u{feff}",
    "0",
    "1",
    "3",
    "-",
    "+",
    ".",
    "e",
    "e400",
    "E-7",
    "00001",
    "x",
    "none",
    "YES",
    "no",
    " 4",
    "9223372036854775808",
];

/// Makes up to two edits to bytes, tokens or lines.
fn corrupt(text: &str, random: &mut Random) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..*random.pick(&[0, 1, 1, 1, 2, 2]) {
        let places: Vec<usize> = (0..=bytes.len()).chain([0, bytes.len(), bytes.len()]).collect();
        let at = *random.pick(&places);
        match *random.pick(&["insert", "insert", "insert", "delete", "cut", "case", "tokens", "lines"]) {
            "insert" => drop(bytes.splice(at..at, random.pick(PIECES).bytes())),
            "delete" => drop(bytes.drain(at..bytes.len().min(at + 1))),
            "cut" => bytes.truncate(at),
            "case" => bytes.make_ascii_uppercase(),
            unit => {
                let separator = if unit == "tokens" { b' ' } else { b'\n' };
                let mut parts: Vec<&[u8]> = bytes.split(|&byte| byte == separator).collect();
                let count = parts.len();
                parts.swap(at % count, (at + 1) % count);
                bytes = parts.join(&separator);
            }
        }
    }
    bytes
}

/// Returns the exit codes that were seen. Each checker is a command without the three file arguments.
fn assert_same_verdicts(
    desk: &Desk,
    (rust, portable): (&[&str], &[&str]),
    answers: &[&str],
    rounds: usize,
) -> BTreeSet<i32> {
    let (mut random, mut codes) = (Random::new(&portable[1..].join(" ")), BTreeSet::new());
    for round in 0..rounds {
        let right = *random.pick(answers);
        let output = corrupt(right, &mut random);
        let answer = if round % 6 == 5 { corrupt(right, &mut random) } else { right.into() };
        desk.write("output", &output).write("answer", &answer);
        let files = ["input", "output", "answer"];
        let ours = if rust[1] == "kattis" {
            let ran = Ran::of(
                desk.command(rust[0]).args(["kattis", "input", "answer", "."]).args(&rust[2..]),
                &output,
            );
            Ran { code: ran.code.map(|code| code - 42), ..ran }
        } else {
            Ran::of(desk.command(rust[0]).args(&rust[1..]).args(files), "")
        };
        let theirs = Ran::of(desk.command(portable[0]).args(files).args(&portable[1..]), "");
        let (output, answer) = (output.escape_ascii(), answer.escape_ascii());
        assert_eq!(
            ours.code, theirs.code,
            "{portable:?} on \"{output}\" for \"{answer}\":\n{}{}",
            ours.stderr, theirs.stderr
        );
        codes.extend(ours.code);
    }
    codes
}

/// `CAIRN_ROUNDS` sets another number of rounds, for a longer search.
fn rounds(usual: usize) -> usize {
    std::env::var("CAIRN_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}

#[test]
fn the_standard_checkers_agree() {
    if !have(&["g++"]) {
        return;
    }
    let desk = Desk::new();
    let portable = build(desk.write("input", ""), &["real.hpp", "standard.cpp"]);
    let words: &[&str] = &["a b c\nd e\n", "1 2\n\n3 1\n", "one\n\n", "", "x  y \r\nz"];
    let integers: &[&str] = &["1 -2 30\n4 4\n", "9223372036854775807 0\n", ""];
    let reals: &[&str] = &["1.5 -2.25\n1000000\n", "0.000000 1e3 3.14159265358979\n", "1e301 1e-400\n"];
    let mixed: &[&str] = &["case 1: 0.5000000\n10000000 no\n", "1e400 -0\n"];
    let checkers: &[(&[&str], &[&str])] = &[
        (&["tokens", "lines", "exact", "unordered-lines", "set-per-line", "wcmp", "lcmp", "fcmp"], words),
        (&["kattis", "kattis case_sensitive space_change_sensitive"], words),
        (&["ncmp", "uncmp"], integers),
        (&["hcmp"], &["-123456789012345678901234567890\n", "0\n"]),
        (&["yesno"], &["YES\n", "no"]),
        (&["nyesno"], &["YES\nno\nYes\n"]),
        (&["rcmp4", "rcmp6", "rcmp9"], reals),
        (&["float 1e-6", "kattis float_tolerance 1e-6", "kattis float_absolute_tolerance 1e-3"], mixed),
    ];
    for (checker, answers) in
        checkers.iter().flat_map(|(names, answers)| names.iter().map(move |name| (name, answers)))
    {
        let call = |program| [program].into_iter().chain(checker.split(' ')).collect::<Vec<_>>();
        let commands = (call(env!("CARGO_BIN_EXE_cairn-check-std")), call(portable.to_str().unwrap()));
        let codes = assert_same_verdicts(&desk, (&commands.0, &commands.1), answers, rounds(40));
        assert!(codes.contains(&0) && codes.len() > 1, "{checker} gave only {codes:?}");
    }
}

#[test]
fn public_sale_agrees_in_each_mode() {
    if !have(&["g++"]) {
        return;
    }
    let desk = Desk::new();
    let portable = build(desk.write("input", "4 2\n3 2\n1 4\n3 5\n7 7\n"), &["public_sale.cpp"]);
    let all = "1\nnone\n1 2 3 4\n3 4 5\n7\n";
    let modes: [(&str, &[&str]); 3] = [
        ("any-order", &[all, "1\nnone\n4 1 3 2\n5 4 3\n7\n"]),
        ("ascending", &[all]),
        ("one", &["1\nnone\n2\n5\n7\n", all]),
    ];
    for (mode, answers) in modes {
        let rust = [env!("CARGO_BIN_EXE_cairn-check-public-sale"), "--mode", mode];
        let codes =
            assert_same_verdicts(&desk, (&rust, &[portable.to_str().unwrap(), mode]), answers, rounds(120));
        assert_eq!(codes, BTreeSet::from([0, 1, 2, 3]), "{mode}");
    }
}
