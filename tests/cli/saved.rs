//! Files and values as people save and type them. Each gives the same result as a clean file, or a message
//! that names the cause.

use crate::build::small_sale;
use crate::checker::STD;
use crate::support::{Desk, Ran, have, snapshot};

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The text as `>` saves it in Windows PowerShell.
fn redirected(text: &str) -> Vec<u8> {
    utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")))
}

const WINDOWS_FORMS: [fn(&str) -> Vec<u8>; 4] =
    [redirected, utf16, |text| format!("\u{feff}{text}").into(), |text| text.replace('\n', "\r\n").into()];

#[test]
fn a_problem_in_any_form_gives_the_same_package() {
    let desk = Desk::new();
    small_sale(&desk, &[("a", "uniform")])
        .write("sale/samples/9.in", "4 2\n3 2\n")
        .write("sale/samples/9.ans", "1\nnone\n");
    desk.cairn(&["build", "sale", "--out", "clean", "--update-lock"]).exits(0);
    let names = ["sale/problem.toml", "sale/input.spec", "sale/tests.lock", "sale/samples/9.ans"];
    let originals = names.map(|name| (name, desk.read(name)));
    let same = || {
        desk.cairn(&["build", "sale", "--locked"]).exits(0);
        assert_eq!(snapshot(&desk.path("build")), snapshot(&desk.path("clean")));
    };
    for form in WINDOWS_FORMS {
        originals.iter().for_each(|(name, text)| _ = desk.write(name, form(text)));
        same();
    }
    originals[..3].iter().for_each(|(name, text)| _ = desk.write(name, text.replace('\n', "\r")));
    same();
}

#[test]
fn plain_tests_and_a_manifest_in_any_form_are_the_same_tests() {
    let desk = Desk::new();
    for form in WINDOWS_FORMS {
        desk.write("p/1.in", form("1 2\n")).write("p/1.ans", form("3\n")).cairn(&["build", "./p"]).exits(0);
        assert_eq!(["in", "ans"].map(|it| desk.read(&format!("build/p/secret/01.{it}"))), ["1 2\n", "3\n"]);
        desk.write("build/p/manifest.json", form(&desk.read("build/p/manifest.json")));
        desk.cairn(&["check", "build/p", "build/p/secret/01.in", "build/p/secret/01.ans"]).exits(0);
    }
}

#[test]
fn solve_check_and_diff_read_an_input_in_any_form() {
    let desk = Desk::new();
    // It is longer than the part of a file that is examined for its encoding.
    let (input, answer) = ("4 2\n".repeat(600) + "3 2\n", "1\n".repeat(600) + "none\n");
    desk.write("right", &answer).write("wrong", "1\n".repeat(601));
    for form in WINDOWS_FORMS {
        desk.write("in", form(&input));
        assert_eq!(desk.cairn(&["solve", "hdu2149", "in"]).exits(0).stdout, answer);
        desk.cairn_fed(&["solve", "hdu2149", "--explain"], form(&input)).exits(0).says("case 601 ");
        desk.cairn_fed(&["check", "hdu2149", "-", "right"], form(&input)).exits(0);
        desk.cairn(&["check", "hdu2149", "in", "wrong"]).exits(1).says("case 601 ");
        desk.cairn(&["check", "hdu2149", "in", "right", "--checker=tokens"]).exits(0);
        desk.cairn(&["diff", "right", "wrong", "--problem=hdu2149", "--input=in"]).exits(1).says("case 601 ");
    }
}

#[test]
fn a_reference_program_gets_a_plain_input_even_without_a_spec() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "p/problem.toml",
        "format = 1\ntitle = 'T'\nreference = 'r.py'\nvalidator = 'any.py'\n[[tests]]\nname = 'a'\nfile = 'a.in'\n",
    );
    desk.write("p/any.py", "")
        .write("p/a.in", "1\n")
        .write("p/r.py", "import sys\nprint(len(sys.stdin.buffer.read()))\n");
    for form in WINDOWS_FORMS {
        assert_eq!(desk.cairn_fed(&["solve", "p"], form("1 2\n")).exits(0).stdout, "4\n");
    }
}

#[test]
fn utf16_in_an_answer_is_never_the_contestants_fault_and_is_named_in_an_output() {
    let desk = Desk::new();
    desk.write("in", "4 2\n").write("plain", "1\n").write("wide", redirected("1\n"));
    for checker in ["tokens", "builtin:public-sale"] {
        let check =
            |output, answer| desk.cairn(&["check", "hdu2149", "in", output, answer, "--checker", checker]);
        check("plain", "wide").exits(0);
        assert_ne!(check("wide", "plain").says("the output is UTF-16").code, Some(0));
    }
    desk.cairn(&["check", "hdu2149", "in", "plain", "wide"]).exits(0);
    Ran::of(desk.command(STD).args(["tokens", "in", "plain", "wide"]), "").exits(3).says("answer is UTF-16");
}

#[test]
fn an_answer_in_utf16_without_a_byte_order_mark_is_a_jury_failure() {
    let desk = Desk::new();
    desk.write("in", "4 2\n").write("out", "1\n");
    for answer in [utf16("1\n"), b"\x001\0\n".to_vec()] {
        let mut checker = desk.write("ans", answer).command(STD);
        Ran::of(checker.args(["tokens", "in", "out", "ans"]), "").exits(3).says("answer is UTF-16");
    }
}

#[test]
fn a_submission_in_utf16_without_a_byte_order_mark_compiles() {
    if have(&["gcc"]) {
        let desk = Desk::new();
        desk.write("a.c", utf16(include_str!("../fixtures/saved/does_nothing.c")));
        desk.cairn(&["judge", "hdu2149", "a.c"]).exits(1).says("WA");
    }
}

#[test]
fn binary_test_data_is_not_mistaken_for_utf16() {
    let (desk, data) = (Desk::new(), b"1\0\n\0\x01\0\xff\0");
    desk.write("p/1.in", data).write("p/1.ans", data).write("wrong", "1\n").cairn(&["build", "./p"]).exits(0);
    assert_eq!(std::fs::read(desk.path("build/p/secret/01.ans")).unwrap(), data);
    desk.cairn(&["check", "./p", "p/1.in", "p/1.ans"]).exits(0);
    desk.cairn(&["check", "./p", "p/1.in", "wrong"]).exits(1);
}

#[test]
fn run_warns_of_an_input_that_few_programs_can_read() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("a.c", include_str!("../fixtures/saved/does_nothing.c"));
    for (input, warns) in [(redirected("1\n"), true), (b"1\n".to_vec(), false)] {
        let ran = desk.cairn_fed(&["run", "a.c", "--input=-"], input).exits(0);
        assert_eq!(ran.stderr.contains("UTF-16"), warns);
    }
}

#[test]
fn an_unusual_space_is_named_in_an_output() {
    let desk = Desk::new();
    desk.write("in", "3 4\n").write("ans", "3 4\n");
    for (space, name) in [('\u{a0}', "no-break space"), ('\u{3000}', "full-width space")] {
        desk.write("out", format!("3{space}4\n"));
        desk.cairn(&["check", "hdu2149", "in", "out"]).exits(2).says(name);
        desk.cairn(&["diff", "ans", "out"]).exits(1).says(name);
    }
}

#[test]
fn a_limit_in_another_judges_units_is_rejected() {
    for command in [&["judge", "hdu2149", "a.c"][..], &["run", "a.c"]] {
        for (flag, remedy) in
            [("--time-limit=1000", "\"1000ms\""), ("--memory-limit=262144", "give it a unit")]
        {
            Desk::new().cairn(&[command, &[flag]].concat()).exits(2).says(remedy);
        }
    }
}

#[test]
fn a_tolerance_of_one_or_more_gets_a_warning_wherever_it_is_given() {
    for (tolerance, meant) in [("1e6", Some("1e-6")), ("4", Some("1e-4")), ("1e-6", None), ("0.5", None)] {
        let desk = Desk::new();
        let (float, flags) = (format!("float {tolerance}"), format!("float_relative_tolerance {tolerance}"));
        let native = |checker: &str, more: &str| {
            let test = "[[tests]]\nname = 'a'\nfile = '../t/1.in'\nanswer = '../t/1.ans'";
            format!("format = 1\ntitle = 'T'\nchecker = '{checker}'\n{test}\n{more}\n")
        };
        desk.write("t/1.in", "1\n").write("t/1.ans", "0.5\n").write("own/problem.toml", native(&float, ""));
        let own_flags = format!("checker_flags = ['float_absolute_tolerance', '{tolerance}']");
        desk.write("per-test/problem.toml", native("kattis", &own_flags));
        desk.write(
            "icpc/problem.yaml",
            format!("name: T\nvalidator_flags: float_absolute_tolerance 1e-9 {flags}\n"),
        );
        desk.write("icpc/data/secret/1.in", "1\n").write("icpc/data/secret/1.ans", "0.5\n");
        let runs = [
            desk.cairn(&["build", "own"]),
            desk.cairn(&["build", "per-test"]),
            desk.cairn(&["build", "icpc"]),
            desk.cairn(&["check", "t", "t/1.in", "t/1.ans", "--checker", &float]),
            desk.cairn(&["diff", "t/1.ans", "t/1.ans", "--checker", &float]),
            Ran::of(desk.command(STD).args(["float", tolerance, "t/1.in", "t/1.ans", "t/1.ans"]), ""),
        ];
        for ran in runs.map(|ran| ran.exits(0)) {
            let suggested = ran.stderr.split_once("did you mean ").map(|(_, rest)| &rest[..4]);
            assert_eq!(suggested, meant, "{ran:?}");
        }
        let report = desk.cairn(&["verify", "own"]).stdout;
        assert_eq!(report.contains("error[tolerance-too-large]"), meant.is_some(), "{report}");
    }
}
