//! Calls `cairn-check-std` as each judge does.

use crate::support::{Desk, Ran};

pub(crate) const STD: &str = env!("CARGO_BIN_EXE_cairn-check-std");

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("in", "")
        .write("ans", "1 2\n")
        .write("right", "1\r\n2")
        .write("wrong", "1 3")
        .write("bad", "1 <");
    desk
}

fn call(desk: &Desk, line: &str, stdin: &str) -> Ran {
    Ran::of(desk.command(STD).args(line.split_whitespace()), stdin)
}

#[test]
fn supports_the_testlib_protocol() {
    let desk = desk();
    for (files, code, prefix) in [
        ("right ans", 0, "ok "),
        ("wrong ans", 1, "wrong answer line 1, column 3: expected \"2\", found \"3\"\n"),
        ("bad ans", 2, "wrong output format "),
        ("right bad", 3, "FAIL in the jury's answer"),
    ] {
        let ran = call(&desk, &format!("ncmp --testset tests in {files} --group=1"), "").exits(code);
        assert!(ran.stderr.starts_with(prefix) && ran.stdout.is_empty(), "{ran:?}");
    }
    call(&desk, "float 1e-3 in - ans", "1.0001 2").exits(0);
    call(&desk, "ncmp in wrong ans report", "").exits(1);
    assert!(desk.read("report").starts_with("line 1"));
    call(&desk, "ncmp in bad ans report -appes", "").exits(2);
    assert!(desk.read("report").contains("<result outcome = \"presentation-error\">"));
    assert!(desk.read("report").contains("&lt;"));
}

#[test]
fn replaces_the_kattis_default_validator() {
    let desk = desk();
    call(&desk, "kattis in ans feedback", "1.0 2").exits(43);
    assert!(desk.read("feedback/judgemessage.txt").contains("found \"1.0\""));
    call(&desk, "kattis in ans feedback/ float_tolerance 1e-6", "1.0 2").exits(42);
    call(&desk, "kattis in ans feedback float_tolerence 1", "1 2")
        .exits(3)
        .says("did you mean `float_tolerance`");
}

#[test]
fn supports_the_other_protocols() {
    let desk = desk();
    call(&desk, "--protocol kattis tokens in ans feedback", "1 2").exits(42);
    call(&desk, "ncmp --protocol hustoj in ans bad", "").exits(2);
    call(&desk, "ncmp --protocol qduoj in right", "").exits(3).says("does not pass it to the checker");
    assert_eq!(call(&desk, "ncmp --protocol=cms in ans bad", "").exits(0).stdout, "0.0\n");
    let cms =
        Ran::of(desk.command(STD).env("CAIRN_PROTOCOL", "cms").args(["ncmp", "in", "ans", "right"]), "");
    assert_eq!(cms.exits(0).stdout, "1.0\n");
    call(&desk, "ncmp --protocol lemon in right ans 7 score message", "").exits(0);
    assert_eq!(desk.read("score"), "7\n");
    call(&desk, "ncmp --protocol lemon in right bad 7 unwritten message", "").exits(3);
    assert!(!desk.path("unwritten").exists() && desk.read("message").starts_with("FAIL"));
}

#[test]
fn wrong_arguments_are_a_jury_failure_and_overwrite_no_file() {
    let desk = desk();
    for line in [
        "",
        "tokens in right",
        "token in right ans",
        "float in right ans",
        "tokens in absent ans",
        "tokens . right ans",
        "tokens in - -",
        "tokens 1e-6 in right ans",
        "tokens in right ans ans",
        "tokens in right ans --mode one",
        "tokens in right ans --fast",
        "tokens in right ans --protocol",
        "tokens in right ans --protocol uva",
        "kattis in right ans",
        "tokens --protocol cms in absent right",
        "tokens --protocol lemon in right ans all score message",
    ] {
        let ran = call(&desk, line, "").exits(3);
        assert!(ran.stderr.starts_with("FAIL ") && ran.stderr.lines().count() == 1, "{line}: {ran:?}");
        assert_eq!((&*ran.stdout, &*desk.read("ans")), ("", "1 2\n"), "{line}");
    }
    call(&desk, "--help", "").exits(0).says("set-per-line").says("lemon    INPUT OUTPUT ANSWER FULL_SCORE");
}
