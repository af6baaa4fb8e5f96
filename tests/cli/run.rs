//! Limits, measurements, interactions and cleanup.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::support::{CAIRN, Desk, Ran, have};

macro_rules! fixture {
    ($name:literal) => {
        include_str!(concat!("../fixtures/run/", $name))
    };
}

fn outcome(desk: &Desk, name: &str, source: &str, flags: &[&str]) -> Value {
    desk.write(name, source).cairn(&[&["run", name, "--json"], flags].concat()).json()
}

#[test]
fn each_kind_of_failure_is_reported_correctly() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    for (name, source, end) in [
        ("a.c", fixture!("infinite_loop.c"), "cpu_limit"),
        ("a.c", fixture!("pause.c"), "wall_limit"),
        ("a.c", fixture!("fill_memory.c"), "memory_limit"),
        ("a.c", fixture!("flood.c"), "output_limit"),
        ("a.py", fixture!("flood.py"), "output_limit"),
        ("a.c", fixture!("fill_folder.c"), "output_limit"),
        ("a.c", fixture!("abort.c"), "signalled"),
        ("a.c", fixture!("sigpipe.c"), "signalled"),
        ("a.c", fixture!("deep_recursion.c"), "exited"),
    ] {
        let limits = ["--time-limit", "500ms", "--memory-limit", "64", "--output-limit", "1"];
        let got = outcome(&Desk::new(), name, source, &limits);
        assert_eq!(got["end"], end, "{source}");
        assert!(
            end != "cpu_limit" || got["cpu_ms"].as_u64() > Some(600),
            "it must run a little longer than the limit: {got}"
        );
    }
}

#[test]
fn threads_share_the_time_limit_and_their_number_is_limited() {
    if !have(&["gcc"]) {
        return;
    }
    let threads = |count, stack, work| {
        let limit = if work == "burn" { "200ms" } else { "5s" };
        let flags = ["--time-limit", limit, "--", count, stack, work];
        outcome(Desk::new().write("burn.h", fixture!("burn.h")), "a.c", fixture!("threads.c"), &flags)
    };
    assert_eq!(threads("4", "small", "burn")["end"], "cpu_limit");
    // By default each thread reserves a stack as large as the memory limit.
    for got in [threads("512", "default", "nap"), threads("400", "small", "nap")] {
        assert!(got["exit_code"] == 0, "{got}");
    }
    let got = threads("600", "small", "pause");
    assert_eq!(got["end"], "memory_limit");
    assert!(got["stderr"].as_str().unwrap().contains("more than 512 threads"), "{got}");
}

#[test]
fn a_program_may_use_nearly_all_its_time_and_reserve_more_than_its_memory() {
    if !have(&["gcc"]) {
        return;
    }
    // The kernel's own limits would stop both, because they count whole seconds and reserved memory.
    for source in [fixture!("almost_one_second.c"), fixture!("reserve_memory.c")] {
        Desk::new()
            .write("burn.h", fixture!("burn.h"))
            .write("a.c", source)
            .cairn(&["run", "a.c", "--time-limit=1s", "--memory-limit=64"])
            .exits(0);
    }
}

#[test]
fn memory_and_disk_space_count_however_they_are_held() {
    if !have(&["gcc"]) {
        return;
    }
    for (way, end) in [
        ("shared", "memory_limit"),
        ("deleted", "output_limit"),
        ("mapped", "output_limit"),
        ("tmpfile", "output_limit"),
    ] {
        let hold = |blocks| {
            let flags = ["--memory-limit=64", "--output-limit=8", "--", way, blocks];
            outcome(&Desk::new(), "a.c", fixture!("hold.c"), &flags)
        };
        assert_eq!(hold("2")["exit_code"], 0, "{way}");
        assert_eq!(hold("12")["end"], end, "{way}");
    }
}

#[test]
fn ordinary_ways_to_use_the_limits_are_not_failures() {
    if !have(&["python3", "javac"]) {
        return;
    }
    let desk = Desk::seven();
    desk.write("c/a.java", fixture!("large_array.java")).write("c/b.py", fixture!("asks_for_limits.py"));
    desk.write("c/c.py", "import tempfile\ntempfile.TemporaryFile().write(b'1')\nprint(7)");
    desk.write("c/d.py", "{}['MemoryError']").write("c/e.py", "[0] * 10**12");
    let ran = desk.cairn(&["judge", "p", "c", "--memory-limit=256", "--time-limit=5s", "--json"]);
    assert_eq!(ran.verdicts(), ["AC", "AC", "AC", "RE", "MLE"]);
}

#[test]
fn an_uncaught_error_in_a_thread_is_named() {
    if !have(&["python3", "javac"]) {
        return;
    }
    let java = "class A { public static void main(String[] a) { new Thread(() -> a[0] = null).start(); } }";
    for (name, source, error) in [
        ("a.py", "import threading\nthreading.Thread(target=lambda: 1 / 0).start()", "ZeroDivisionError"),
        ("a.java", java, "java.lang.ArrayIndexOutOfBounds"),
    ] {
        let ran = Desk::seven().write(name, source).cairn(&["judge", "p", name]);
        ran.exits(1).says(&format!("a thread ended with an uncaught error: {error}"));
    }
}

#[test]
fn a_low_limit_of_the_shell_is_never_the_contestants_fault() {
    if !have(&["gcc", "javac"]) {
        return;
    }
    let desk = Desk::seven();
    desk.write("deep.c", fixture!("deep_recursion.c")).write("a.java", fixture!("large_array.java"));
    desk.write("wrong.c", "int main() {}");
    let under = |limit: &str, arguments: &[&str]| {
        let script = format!("ulimit {limit} && exec \"$0\" \"$@\"");
        Ran::of(desk.command("sh").args(["-c", &script, CAIRN]).args(arguments), "")
    };
    for (limit, source) in [("-s 8192", "deep.c"), ("-v 2000000", "a.java")] {
        let words = format!("`ulimit {}` limits", &limit[..2]);
        let ran = under(limit, &["judge", "p", source, "wrong.c", "--json"]).says(&words);
        assert_eq!(ran.verdicts(), ["JE", "WA"]);
        under(limit, &["doctor"]).says(&words);
    }
    // Cairn raises a soft limit.
    under("-S -s 8192", &["run", "deep.c"]).exits(0);
}

#[test]
fn a_generator_that_sleeps_forever_stops_the_build() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    let test = "[[tests]]\nname = 'made'\ngenerator = 'gen.c {seed}'";
    desk.write("p/problem.toml", format!("format = 1\ntitle = 'P'\nreference = 'gen.c'\n{test}"));
    desk.write("p/input.spec", "n: 1..9").write("p/gen.c", fixture!("pause.c"));
    // The factor also shortens the 30 seconds that a generator gets.
    desk.write("settings.toml", "languages.c.time_factor = 0.01");
    let ran = desk.cairn(&["build", "p"]).exits(3);
    ran.says("generator p/gen.c").says("wall").says("while generating secret/01-made");
    assert!(!desk.path("build/p").exists());
}

#[test]
fn a_large_input_is_not_the_programs_memory_and_long_stderr_keeps_both_ends() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("a.c", fixture!("long_stderr.c"));
    let got =
        desk.cairn_fed(&["run", "a.c", "--json", "--input=-", "--memory-limit=32"], vec![b'7'; 64 << 20]);
    let got = got.exits(0).json();
    let stderr = got["stderr"].as_str().unwrap();
    assert_eq!(got["stdout"], "7");
    assert!(stderr.starts_with("<0>") && stderr.ends_with("<99998>") && stderr.len() < 20_000);
}

#[test]
fn an_interaction_shows_which_side_failed() {
    if !have(&["gcc"]) {
        return;
    }
    let (fair, correct) = (fixture!("interactor.c"), fixture!("solution.c"));
    for (solution, interactor, ends, first, stall) in [
        (correct, fair, ["exited", "exited"], true, None),
        (fixture!("solution_wrong_then_crash.c"), fair, ["signalled", "exited"], true, None),
        (fixture!("abort.c"), fair, ["signalled", "exited"], false, None),
        (fixture!("solution_no_flush.c"), fair, ["wall_limit", "exited"], false, Some("stopped printing")),
        (
            correct,
            fixture!("interactor_no_flush.c"),
            ["wall_limit", "exited"],
            false,
            Some("interactor did not"),
        ),
        (fixture!("flood.c"), fixture!("interactor_always_no.c"), ["output_limit", "exited"], false, None),
        (fixture!("empty.c"), fixture!("pause.c"), ["exited", "wall_limit"], false, None),
    ] {
        let desk = Desk::new();
        desk.write("i.c", interactor);
        for _ in 0..if ends.contains(&"wall_limit") { 1 } else { 10 } {
            let flags = ["--interactor=i.c", "--time-limit=200ms", "--output-limit=200k"];
            let got = outcome(&desk, "a.c", solution, &flags);
            assert_eq!([&got["end"], &got["interactor"]["end"]], ends, "{solution}");
            assert_eq!(got["interactor_ended_first"], first, "{solution}");
            match stall {
                Some(text) => assert!(got["stall"].as_str().unwrap().contains(text), "{got}"),
                None => assert!(got["stall"].is_null(), "{got}"),
            }
        }
    }
}

#[test]
fn killing_cairn_leaves_no_process_and_no_folder() {
    if !have(&["gcc"]) {
        return;
    }
    let soon = |is_true: &dyn Fn() -> bool| {
        (0..3000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            is_true()
        })
    };
    for signal in ["INT", "TERM", "KILL"] {
        let desk = Desk::new();
        desk.write("a.c", fixture!("write_own_id.c"));
        fs::create_dir(desk.path("tmp")).unwrap();
        let mut command = desk.command(CAIRN);
        let mut judge = command
            .args(["run", "a.c"])
            .env("TMPDIR", desk.path("tmp"))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let folders = || fs::read_dir(desk.path("tmp")).unwrap().flatten();
        let id = || {
            folders().find_map(|it| fs::read_to_string(it.path().join("work/id")).ok()?.parse::<u32>().ok())
        };
        assert!(soon(&|| id().is_some()));
        let process = format!("/proc/{}", id().unwrap());
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", judge.id())]).status().unwrap();
        judge.wait().unwrap();
        let is_clean = || folders().count() == 0 && !fs::exists(&process).unwrap();
        assert!(is_clean() || (signal == "KILL" && soon(&is_clean)), "{signal}");
    }
}
