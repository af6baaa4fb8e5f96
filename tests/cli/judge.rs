//! `cairn judge`: verdicts, the failure report, and a class in every form of report.

use std::process::Stdio;

use serde_json::Value;

use crate::build::small_sale;
use crate::games::GAMES;
use crate::support::{CAIRN, Desk, Ran, have, repository};

/// A Public Sale solution in C that runs `mistake` in every case. That can use `m`, `n` and the case's number `k`.
pub(crate) fn sale_in_c(mistake: &str) -> String {
    include_str!("../fixtures/judge/public_sale.c").replace("MISTAKE", mistake)
}

/// A small Public Sale whose one test is these cases.
fn desk_with(cases: &str, limits: &str) -> Desk {
    let desk = Desk::new();
    small_sale(&desk, &[]);
    let settings =
        format!("{}{limits}\n[[tests]]\nname = \"t\"\nfile = \"t.in\"\n", desk.read("sale/problem.toml"));
    desk.write("sale/problem.toml", settings).write("sale/t.in", cases);
    desk
}

fn judged(desk: &Desk, body: &str) -> Value {
    desk.write("a.c", sale_in_c(body)).cairn(&["judge", "sale", "a.c", "--json"]).json()["submissions"][0]
        .take()
}

#[test]
fn a_built_in_is_judged_with_no_build_step_and_only_rust() {
    let source = repository("data/public-sale/submissions/accepted/descending.rs");
    Desk::new()
        .cairn(&["judge", "hdu2149", source.to_str().unwrap()])
        .exits(0)
        .says("AC accepted")
        .says("original judge would reject");
}

#[test]
fn each_way_to_fail_has_its_verdict() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = desk_with("4 2\n3 2\n3 5\n", "time_limit = \"200ms\"\nmemory_limit = 32\noutput_limit = 1");
    for (body, verdict, words) in [
        ("", "AC", "3 cases"),
        ("if (k == 2) m++", "WA", "case 2"),
        ("putchar('+')", "PE", "\"+1\""),
        ("for (volatile int i = 0;; i++) {}", "TLE", "CPU time; the limit is 200 ms"),
        ("sleep(20)", "TLE", "wall time"),
        (include_str!("../fixtures/judge/use_64_mib.c"), "MLE", "32 MiB"),
        ("for (;;) putchar('1')", "OLE", "1 MiB"),
        ("*(volatile int *)0 = 1", "RE", "SIGSEGV"),
        ("return 7", "RE", "code 7"),
    ] {
        let judged = judged(&desk, body);
        let test = &judged["tests"][0];
        assert_eq!(
            (&judged["verdict"], &judged["score"]),
            (&verdict.into(), &if verdict == "AC" { 100 } else { 0 }.into()),
            "{judged}"
        );
        assert!(
            test["message"].as_str().unwrap().contains(words) && test["memory_kib"].as_u64() > Some(0),
            "{test}"
        );
    }
    assert_eq!(judged(&desk, "oops")["verdict"], "CE");
}

#[test]
fn the_report_shows_the_one_case_and_the_reason() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = desk_with("4 2\n3 2\n3 5\n9 9\n", "");
    let report = desk
        .write("a.c", sale_in_c("if (m == 3 && n == 5) n--"))
        .cairn(&["judge", "sale", "a.c"])
        .exits(1)
        .stdout;
    for line in [
        "a.c: WA wrong answer on secret/01-t, case 3 of 4",
        "  case 3 (M=3 N=5): winning bid 5 is missing",
        "  input     3 5",
        "  expected  3 4 5",
        "  printed   3 4",
        "  why       the first player wins: every bid from 3 to 5 reaches 3 at once",
        "  alone     this case also fails when it is the only one",
        "  to shrink cairn stress sale a.c",
    ] {
        assert!(report.lines().any(|shown| shown == line), "{line:?} in\n{report}");
    }
}

#[test]
fn the_report_finds_leaking_state_a_crashing_case_and_a_reopened_stdin() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = desk_with("4 2\n3 2\n3 5\n9 9\n7 1\n", "");
    let failure = |body| judged(&desk, body)["tests"][0]["failure"].take();
    let leak = failure("static int lost; if (lost) m++; lost = m % (n + 1) == 0");
    assert_eq!((&leak["case"], &leak["fails_alone"]), (&3.into(), &false.into()));
    let crash = failure(include_str!("../fixtures/judge/abort_on_nine.c"));
    assert_eq!(
        [&crash["case"], &crash["input"], &crash["stderr"], &crash["fails_alone"]],
        [&Value::from(4), &"9 9".into(), &"nine!".into(), &true.into()]
    );
    let at_the_end = failure("if (k == 1) atexit(abort); setbuf(stdout, 0)");
    assert_eq!(at_the_end["case"], Value::Null);
    let hint = failure(include_str!("../fixtures/judge/reopen_streams.c"));
    assert!(hint["hint"].as_str().unwrap().contains("freopen"));
    assert!(!desk.path("out.txt").exists());
}

#[test]
fn a_missing_compiler_is_a_tool_error_and_other_submissions_are_still_judged() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = desk_with("4 2\n", "");
    desk.write("settings.toml", "[languages.cpp]\ntools = [\"no-such-compiler\"]\n");
    desk.write("class/a.cpp", include_str!("../fixtures/judge/empty.c"))
        .write("class/b.c", sale_in_c(""))
        .write("class/notes.txt", "");
    let ran = desk
        .cairn(&["judge", "sale", "class"])
        .exits(2)
        .says("no-such-compiler")
        .says("2 submissions: 1 AC, 1 JE")
        .says("notes.txt");
    assert!(!ran.stdout.contains('\x1b'));
}

const HOSTILE: &str = "=cmd|'<img src=x onerror=alert(1)>\",\x1b[2J.c";

/// A right, a wrong and a broken submission; the wrong one's name and output are hostile.
fn class() -> Desk {
    let desk = desk_with("4 2\n3 5\n", "");
    let shout = include_str!("../fixtures/judge/print_markup.c");
    desk.write("right.c", sale_in_c("")).write(HOSTILE, sale_in_c(shout)).write("broken.c", "int main( {");
    desk
}

#[test]
fn names_and_output_stay_text_in_every_report() {
    if cfg!(windows) || !have(&["gcc"]) {
        return;
    }
    let desk = class();
    let ran = desk
        .cairn(&[
            "judge", "sale", HOSTILE, "right.c", "broken.c", "--csv", "r.csv", "--junit", "r.xml", "--html",
            "r.html",
        ])
        .exits(1);
    let [csv, junit, html] = ["r.csv", "r.xml", "r.html"].map(|name| desk.read(name));
    assert!([&ran.stdout, &csv, &junit, &html].iter().all(|text| !text.contains('\x1b')));
    assert!(
        csv.lines()
            .nth(1)
            .unwrap()
            .starts_with("\"'=cmd|'<img src=x onerror=alert(1)>\"\",\\x1b[2J.c\",PE,0,"),
        "{csv}"
    );
    assert!(!html.contains("<img") && !html.contains("<script"));

    let mut reader = quick_xml::Reader::from_str(&junit);
    let events = std::iter::repeat_with(|| reader.read_event().unwrap())
        .take_while(|event| !matches!(event, quick_xml::events::Event::Eof));
    let opened: Vec<String> = events
        .filter_map(|event| {
            if let quick_xml::events::Event::Start(tag) = event {
                Some(tag.name().as_ref().to_owned())
            } else {
                None
            }
        })
        .collect();
    assert_eq!(
        ["testsuite", "failure", "script"].map(|tag| opened.iter().filter(|name| *name == tag).count()),
        [3, 2, 0]
    );
}

#[test]
fn in_a_browser_a_failure_is_one_click_away() {
    if !have(&["gcc", "chromium"]) {
        return;
    }
    let desk = class();
    let page = desk.cairn(&["judge", "sale", "--html", HOSTILE, "right.c"]).exits(1).stdout;
    desk.in_browser(&page, include_str!("../fixtures/judge/click_a_failure.js"))
        .says("Sale: verdicts|0|1|")
        .says("case 2 of 2")
        .says("&lt;script&gt;");
}

#[test]
fn shards_merge_into_one_report_and_a_missing_one_is_noticed() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = desk_with("4 2\n3 5\n", "");
    for number in 0..5 {
        desk.write(&format!("class/{number}.c"), sale_in_c(if number == 3 { "if (k == 2) m++" } else { "" }));
    }
    for number in 1..=2 {
        desk.write(
            &format!("{number}.json"),
            desk.cairn(&["judge", "sale", "class", "--json", "--shard", &format!("{number}/2")]).stdout,
        );
    }
    let merged = desk.cairn(&["merge", "2.json", "1.json", "--json"]).exits(1).json();
    assert_eq!(verdicts(&merged), ["AC", "AC", "AC", "WA", "AC"]);
    desk.cairn(&["merge", "1.json"]).exits(2).says("shard 2/2 is missing");
    desk.write("sale/t.in", "1 1\n")
        .write("2.json", desk.cairn(&["judge", "sale", "class", "--json", "--shard", "2/2"]).stdout);
    desk.cairn(&["merge", "1.json", "2.json"]).exits(2).says("different tests");
}

pub(crate) fn verdicts(report: &Value) -> Vec<&str> {
    report["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|judged| judged["verdict"].as_str().unwrap())
        .collect()
}

#[test]
fn the_first_failure_is_the_same_on_any_number_of_threads() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    small_sale(
        &desk,
        &[("a", "tiny M=1 N=1"), ("b", "tiny M=2 N=2"), ("c", "tiny M=3 N=3"), ("d", "tiny M=4 N=4")],
    );
    desk.write("a.c", sale_in_c("if (m == 2) usleep(200000); if (m > 1) n++"));
    for jobs in ["1", "4"] {
        let report =
            Ran::of(desk.command(CAIRN).env("CAIRN_JOBS", jobs).args(["judge", "sale", "a.c", "--json"]), "")
                .exits(1)
                .json();
        let names: Vec<_> =
            report["submissions"][0]["tests"].as_array().unwrap().iter().map(|test| &test["name"]).collect();
        assert_eq!(names, ["secret/01-a", "secret/02-b"]);
    }
    assert_eq!(
        desk.cairn(&["judge", "sale", "a.c", "--all-tests"]).exits(1).stdout.matches("  WA ").count(),
        3
    );
}

#[test]
fn every_command_that_checks_or_solves_takes_the_mode() {
    let desk = desk_with("3 5\n", "");
    assert_eq!(desk.cairn(&["solve", "sale", "sale/t.in", "--mode", "one"]).exits(0).stdout, "3\n");
    desk.cairn(&["build", "sale", "--mode", "one"]).exits(0);
    assert_eq!(desk.read("build/sale/secret/01-t.ans"), "3\n");
    desk.write("out", "5 4 3\n").write("ans", "3 4 5\n");
    for call in [&["check", "sale", "sale/t.in", "out"][..], &["diff", "ans", "out", "--problem", "sale"]] {
        desk.cairn(call).exits(0);
        desk.cairn(&[call, &["--mode", "ascending"]].concat()).exits(1);
    }
    let descending = repository("data/public-sale/submissions/accepted/descending.rs");
    let descending = descending.to_str().unwrap();
    desk.cairn(&["judge", "sale", descending]).exits(0);
    desk.cairn(&["judge", "sale", descending, "--mode", "ascending"]).exits(1).says("--mode=ascending");
    desk.cairn(&["stress", "sale", descending, "--mode", "ascending"]).exits(1);
    for call in [&["verify"][..], &["harden"], &["import"], &["export", "--format", "hydro", "--out", "x"]] {
        desk.cairn(&[call, &["sale", "--mode", "asending"]].concat()).exits(2).says("ascending");
    }
    desk.cairn(&["judge", "sale", descending, "--checker", "tokens", "--mode", "one"])
        .exits(2)
        .says("built-in");
}

#[test]
fn a_closed_stdout_is_no_error() {
    let desk = Desk::new();
    for call in
        [&["gen", "spring-nim", "largest"][..], &["gen", "spring-nim", "spec", "cases=max"], &["list"]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = desk.command(CAIRN).args(call).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(0), &b""[..]));
    }
}

#[test]
#[ignore = "compiles every submission of the four games"]
fn a_class_of_200_gets_the_same_verdicts_every_time() {
    if !have(&["gcc", "g++", "python3", "javac"]) {
        return;
    }
    let desk = Desk::new();
    let wrong = crate::support::snapshot(&repository(&format!("data/{}/submissions/wrong_answer", GAMES[2])));
    let mut sources: Vec<_> =
        wrong.into_iter().filter(|(name, _)| name.ends_with(".c")).map(|(_, code)| (code, false)).collect();
    sources.push((sale_in_c("").into_bytes(), true));
    let expected: Vec<bool> = (0..200)
        .zip(sources.iter().cycle())
        .map(|(number, (code, right))| (desk.write(&format!("class/{number}.c"), code), *right).1)
        .collect();
    let decided = || {
        let report = desk.cairn(&["judge", GAMES[2], "class", "--json"]).exits(1).json();
        assert_eq!(verdicts(&report).iter().map(|&verdict| verdict == "AC").collect::<Vec<_>>(), expected);
        report["submissions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|judged| judged["tests"].as_array().unwrap().last().unwrap()["message"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(decided(), decided());
}

#[test]
fn the_launchers_memory_is_not_the_programs() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("tests/1.in", "\n")
        .write("tests/1.ans", "\n")
        .write("empty.c", include_str!("../fixtures/judge/empty.c"));
    desk.cairn(&["judge", "tests", "empty.c", "--memory-limit=4MiB"]).exits(0);
    let report = desk.cairn(&["judge", "tests", "empty.c", "--json"]).exits(0).json();
    assert!(report["submissions"][0]["tests"][0]["memory_kib"].as_u64().unwrap() < 4096, "{report}");
}

#[test]
fn a_folder_without_a_source_is_named_and_does_not_stop_the_class() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("t/1.in", "1\n").write("t/1.ans", "1\n");
    desk.write("class/ann/a.py", "print(1)\n").write("class/bob/a.cpp.txt", "");
    desk.write(&format!("class/deep/{}a.py", "a/".repeat(20)), "print(1)\n");
    std::fs::create_dir(desk.path("class/eve")).unwrap();
    for folders in [&["class"][..], &["class/bob", "class/ann", "class/deep", "class/eve"]] {
        let ran = desk.cairn(&[&["judge", "t", "--json"], folders].concat()).exits(0);
        let ran = ran.says("class/bob contains no source files").says("class/eve contains no source files");
        let report = ran.says("levels of folders").json();
        let paths: Vec<_> = report["submissions"].as_array().unwrap().iter().map(|it| &it["path"]).collect();
        assert_eq!(paths, ["class/ann/a.py"]);
    }
    desk.cairn(&["judge", "t", "class/bob"]).exits(2).says("class/bob contains no source files");
}
