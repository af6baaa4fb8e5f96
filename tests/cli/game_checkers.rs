//! Tests of `cairn check` and the `cairn-check-<problem>` binaries.

use std::io::Write;
use std::process::Stdio;

use crate::games::lines;
use crate::support::{Desk, Ran};

const SALE: &str = env!("CARGO_BIN_EXE_cairn-check-public-sale");
const STONE: &str = env!("CARGO_BIN_EXE_cairn-check-stone-game");
const BRAVE: &str = env!("CARGO_BIN_EXE_cairn-check-brave-game");
const NIM: &str = env!("CARGO_BIN_EXE_cairn-check-spring-nim");

fn check(binary: &str, input: &str, output: impl AsRef<[u8]>, answer: &str, more: &[&str]) -> Ran {
    let desk = Desk::new();
    desk.write("in", lines(input)).write("out", output).write("ans", lines(answer));
    Ran::of(desk.command(binary).args(["in", "out", "ans"]).args(more), "")
}

fn sale(output: &str, mode: &str) -> Ran {
    check(SALE, "4 2 / 3 2 / 3 5", lines(output), "1 / none / 3 4 5", &["--mode", mode])
}

#[test]
fn public_sale_names_the_case_its_input_and_the_mistake() {
    assert_eq!(
        sale("1 / none / 3 4", "any-order").exits(1).stderr,
        "wrong answer case 3 (M=3 N=5): winning bid 5 is missing\n"
    );
    for (output, mistake) in [
        ("2 / none / 3 4 5", "case 1 (M=4 N=2): bid 2 does not win"),
        ("none / none / 3 4 5", "but bid 1 wins"),
        ("1 / 0 / 3 4 5", "expected \"none\", found bid 0"),
        ("1 / none / 3 4 4 5", "bid 4 appears twice"),
        ("1 / none / 3 4 5 6", "bid 6 is not allowed"),
        ("1 / none 3 4 5", "the end of the line after"),
        ("1 / none", "the end of the file"),
        ("1 / none / 3 4 5 / 1", "nothing after the last answer"),
    ] {
        sale(output, "any-order").exits(1).says(mistake);
    }
}

#[test]
fn public_sale_has_three_modes() {
    assert_eq!(sale("1 / none / 3 4 5", "any-order").exits(0).stderr, "ok 3 cases\n");
    sale("1 / none / 5 3 4", "any-order").exits(0).says("the original judge would reject");
    sale("1 / none / 5 3 4", "ascending").exits(1).says("must be in ascending order");
    sale("1 / none / 3 4 5", "ascending").exits(0);
    sale("1 / none / 4", "one").exits(0);
    sale("1 / none / 3 4 5", "one").exits(1).says("exactly one");
    sale("1 / none / 2", "one").exits(1);
    check(SALE, "3 5", "3", "5", &["--mode", "one"]).exits(0);
    check(SALE, "3 5", "3", "4 5", &["--mode", "one"]).exits(3);
    sale("1 / none / 4", "two").exits(3);
}

#[test]
fn line_breaks_matter_only_in_public_sale() {
    check(SALE, "3 5 / 4 2", lines("3 4 / 5 1"), "3 4 5 / 1", &[]).exits(1);
    check(STONE, "1 / 5 / 2 / 1 1 / 0", "1 0", "1 / 0", &[]).exits(0);
}

#[test]
fn numbers_are_canonical() {
    for number in ["03", "+3", "3.0", "18446744073709551619"] {
        check(SALE, "3 3", number, "3", &[]).exits(2).says("wrong output format case 1");
        check(NIM, "3 / 7 7 7 / 0", number, "3", &[]).exits(1);
    }
}

#[test]
fn whitespace_is_ignored_but_letter_case_is_not() {
    check(SALE, "3 5 / 3 2", "\u{feff}\r\n\t3  4 5 \r\n\r\n none", "3 4 5 / none", &[]).exits(0);
    check(BRAVE, "2 / 23 2 / 4 3", "\u{feff} first\t\r\n\r\nsecond", "first / second", &[]).exits(0);
    check(BRAVE, "1 / 23 2", "First\n", "first", &[]).exits(1).says("expected \"first\", found \"First\"");
    check(BRAVE, "1 / 23 2", "first\nfirst\n", "first", &[]).exits(1);
    check(SALE, "3 2", "None\n", "none", &[]).exits(2);
}

#[test]
fn an_error_in_the_jurys_files_is_reported_before_any_mistake_of_the_contestant() {
    check(STONE, "1 / 5 / 2 / 1 1 / 0", "0\n0\n", "1 / 1", &[]).exits(3).says("FAIL case 2");
    check(STONE, "1 / 5 / 2 / 1 101 / 0", "0\n0\n", "1 / 1", &[]).exits(3);
    check(STONE, "1 / 5 / 0", "0\n", "1 / 1", &[]).exits(3);
    check(SALE, "3 5", "3 4\n", "3 4", &[]).exits(3).says("jury's answer");
}

#[test]
fn wrong_arguments_are_a_jury_failure() {
    let desk = Desk::new();
    Ran::of(desk.command(NIM).arg("in"), "").exits(3).says("FAIL");
    Ran::of(desk.command(NIM).args(["in", "out", "ans"]), "").exits(3).says("FAIL");
    desk.cairn(&["check", "spring-nim"]).exits(3);
    desk.cairn(&["check", "spring-nim", "in", "out", "--bogus"]).exits(3);
    desk.cairn(&["check", "no-such-game", "in", "out"]).exits(3).says("FAIL");
    desk.cairn(&["check", "--help"]).exits(0);
}

#[test]
fn any_bytes_get_a_short_escaped_message() {
    for output in [&b""[..], b"1\0", b"\xff\xfe\x1b[2J", &[b'9'; 100_000]] {
        for (binary, input, answer) in [(SALE, "4 2", "1"), (STONE, "1 / 5 / 0", "1")] {
            let ran = check(binary, input, output, answer, &[]);
            assert!(matches!(ran.code, Some(1 | 2)) && ran.stderr.len() < 300, "{ran:?}");
            assert!(
                ran.stderr
                    .trim_end()
                    .chars()
                    .all(|character| !character.is_control() && character != '\u{fffd}')
            );
        }
    }
}

#[test]
fn a_token_of_200_megabytes_is_rejected_long_before_its_end() {
    let desk = Desk::new();
    desk.write("in", "4 2\n").write("ans", "1\n");
    let mut child = desk
        .command(SALE)
        .args(["in", "-", "ans"])
        .stdin(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let taken = (0..200).take_while(|_| pipe.write_all(&vec![b'7'; 1 << 20]).is_ok()).count();
    drop(pipe);
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert!(taken < 20);
}

#[test]
fn each_protocol_tells_right_from_wrong() {
    let desk = Desk::new();
    desk.write("in", "3 5\n").write("ans", "3 4 5\n").write("feedback/.keep", "");
    for (output, right) in [("5 4 3\n", true), ("3 4\n", false)] {
        let call = |protocol: &str, words: &[&str]| {
            Ran::of(desk.command(SALE).env("CAIRN_PROTOCOL", protocol).args(words), output)
        };
        desk.write("out", output);
        call("kattis", &["in", "ans", "feedback/"]).exits(if right { 42 } else { 43 });
        call("hustoj", &["in", "ans", "out"]).exits(i32::from(!right));
        call("qduoj", &["in", "out"]).exits(i32::from(!right));
        assert_eq!(
            call("cms", &["in", "ans", "out"]).exits(0).stdout.trim(),
            if right { "1.0" } else { "0.0" }
        );
        call("lemon", &["in", "out", "ans", "10", "score", "message"]).exits(0);
        assert_eq!(desk.read("score").trim(), if right { "10" } else { "0" });
    }
}

#[test]
fn check_runs_the_reference_solution_when_there_is_no_answer() {
    let desk = Desk::new();
    desk.write("in", "3 5\n");
    desk.cairn_fed(&["check", "public-sale", "in", "-"], "5 4 3").exits(0);
    desk.cairn_fed(&["check", "public-sale", "in", "-", "--mode", "one"], "4").exits(0);
    let ruling = desk
        .cairn_fed(&["check", "public-sale", "in", "-", "--mode", "ascending", "--json"], "5 4 3")
        .exits(1)
        .json();
    assert_eq!((&ruling["verdict"], &ruling["case"]), (&"WA".into(), &1.into()));
    desk.write("in", "3 0\n").cairn_fed(&["check", "public-sale", "in", "-"], "3").exits(3);
}
