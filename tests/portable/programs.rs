//! Limits, crashes, interaction, and what is left when Cairn is killed.

use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;

use crate::support::{CAIRN, Desk, Ran};
use crate::{cpp, have};

const SLEEP: &str = "std::this_thread::sleep_for(std::chrono::seconds(100));";

/// Judges a source on a problem whose answer is 7.
fn judged(name: &str, source: &str, flags: &str) -> Ran {
    let desk = Desk::seven();
    desk.write(name, source).run(format!("judge p {name} --json {flags}").trim_end())
}

#[test]
fn right_programs_are_accepted_even_near_the_limits() {
    if !have(&["cpp", "python"]) {
        return;
    }
    let deep = "int f(int n) { volatile char a[40]; a[0] = 0; return n ? f(n - 1) + a[0] : 7; }\n";
    // macOS does not allow a stack of more than 64 MiB.
    let deep_in_python = "import functools, sys\nsys.setrecursionlimit(10 ** 6)\n\
        f = functools.lru_cache(None)(lambda n: f(n - 1) if n else 7)\nprint(f(20000 if sys.version_info < (3, 12) else 200))";
    let in_thread =
        "import threading\nthreading.stack_size(1 << 28)\nthreading.Thread(target=lambda: print(7)).start()";
    let at_exit = "import atexit, os, sys\nseven = b'7'\natexit.register(lambda: os.write(1, seven))\n\
        assert __name__ == '__main__' and sys.argv == [__file__]\nsys.exit()";
    for (name, source) in [
        ("plain.cpp", cpp(r#"printf("%.0Lf\n", 7.0L);"#)),
        ("deep.cpp", deep.to_owned() + &cpp("std::cout << f(500000);")),
        ("unused_array.cpp", cpp("static volatile char a[500 << 20]; a[9] = '7'; putchar(a[9]);")),
        ("pause.cpp", cpp(r#"puts("7"); fflush(stdout); return system("pause") == 0;"#)),
        (
            "chatty.cpp",
            cpp(r#"for (int i = 0; i < 5000; i++) fputs("a line of debug output\n", stderr); puts("7");"#),
        ),
        ("deep.py", deep_in_python.to_owned()),
        ("in_thread.py", in_thread.to_owned()),
        ("at_exit.py", at_exit.to_owned()),
    ] {
        let ran = judged(name, &source, "--time-limit 5s");
        assert_eq!(ran.verdicts(), ["AC"], "{name}: {ran:?}");
    }
}

#[test]
fn each_kind_of_failure_gets_its_verdict() {
    if !have(&["cpp", "python"]) {
        return;
    }
    let bad_access = if cfg!(windows) { "ACCESS_VIOLATION" } else { "SIGSEGV" };
    let fill = "for (int i = 0; i < 200; i++) new std::vector<char>(4 << 20, 1);";
    for (name, source, verdict, message) in [
        ("wrong.cpp", cpp(r#"puts("8");"#), "WA", "found \\\"8\\\""),
        ("typo.cpp", cpp("retrun 0;"), "CE", "typo.cpp:8"),
        ("code.cpp", cpp(r#"puts("7"); return -1;"#), "RE", "exited with code 255"),
        ("null.cpp", cpp("int *volatile p = 0; return *p;"), "RE", bad_access),
        ("throw.cpp", cpp("return std::vector<int>().at(1);"), "RE", "out_of_range"),
        ("loop.cpp", cpp("for (volatile int i = 0;; i = 1) {}"), "TLE", "of CPU time"),
        ("sleep.cpp", cpp(SLEEP), "TLE", "waiting or sleeping"),
        ("memory.cpp", cpp(fill), "MLE", "more than 32 MiB"),
        ("typo.py", "print(7".to_owned(), "CE", "typo.py"),
        ("error.py", "print(7)\nprint(1 // 0)".to_owned(), "RE", "ZeroDivisionError"),
        ("exit.py", "print(7)\nexit(5)".to_owned(), "RE", "exited with code 5"),
    ] {
        let ran = judged(name, &source, "--time-limit 1s --memory-limit 32MiB");
        assert_eq!(ran.verdicts(), [verdict], "{name}: {ran:?}");
        ran.exits(1).says(message);
    }
    let desk = Desk::new();
    desk.write("flood.cpp", cpp(r#"for (;;) printf("%9999d", 7);"#));
    desk.write("file.cpp", cpp(r#"for (FILE *file = fopen("a", "w");;) fprintf(file, "%9999d", 7);"#));
    for name in ["flood.cpp", "file.cpp"] {
        assert_eq!(desk.run(&format!("run {name} --output-limit 1MiB --json")).json()["end"], "output_limit");
    }
}

#[test]
fn a_program_prints_the_same_bytes_on_every_system() {
    if !have(&["cpp", "python"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("a.cpp", cpp(r#"printf("a\nb\r\n\n");"#)).write("a.py", r"print('a\nb\r\n')");
    for name in ["a.cpp", "a.py"] {
        assert_eq!(desk.run(&format!("run {name}")).exits(0).stdout, "a\nb\r\n\n", "{name}");
    }
}

#[test]
fn an_interaction_shows_which_side_failed() {
    if !have(&["cpp"]) {
        return;
    }
    let interact = |solution: &str, interactor: &str| -> Value {
        let desk = Desk::new();
        desk.write("solution.cpp", cpp(solution)).write("interactor.cpp", cpp(interactor));
        desk.run("run solution.cpp --interactor interactor.cpp --time-limit 2s --json").json()
    };
    let asks = |times: u32| {
        format!(
            "int x; for (int i = 0; i < {times}; i++) if (!(std::cout << i << std::endl && std::cin >> x) || x != i + 1) return 1;"
        )
    };
    let ran = interact("for (int x; std::cin >> x;) std::cout << x + 1 << std::endl;", &asks(2000));
    assert_eq!([&ran["exit_code"], &ran["interactor"]["exit_code"]], [0, 0], "{ran}");
    assert!(ran["transcript"].to_string().contains(r#""2000\n""#), "{ran}");

    let ran = interact(r#"puts("5"); fflush(stdout); getchar(); getchar(); getchar(); return 9;"#, &asks(1));
    assert_eq!([&ran["exit_code"], &ran["interactor"]["exit_code"]], [9, 1], "{ran}");
    assert_eq!(ran["interactor_ended_first"], true, "{ran}");

    let ran = interact("return 9;", &asks(1));
    assert_eq!(ran["interactor_ended_first"], false, "{ran}");

    let ran = interact(r#"int x; scanf("%d", &x); puts("1"); scanf("%d", &x);"#, &asks(1));
    assert_eq!(ran["end"], "wall_limit", "{ran}");
    assert!(ran["stall"].as_str().unwrap().contains("flush"), "{ran}");
}

#[test]
fn limits_only_is_said_once_and_can_be_refused() {
    if !have(&["python"]) {
        return;
    }
    let desk = Desk::seven();
    desk.write("class/a.py", "print(7)").write("class/b.py", "print(3 + 4)");
    let judge = |flags: &[&str]| {
        Ran::of(
            desk.command(CAIRN).env("CAIRN_CONFINEMENT", "limits").args(["judge", "p", "class"]).args(flags),
            "",
        )
    };
    assert_eq!(judge(&[]).exits(0).stderr.matches("Limits only").count(), 1);
    judge(&["--require-confinement"]).exits(2).says("full confinement is required");
}

#[test]
fn killing_cairn_leaves_no_process_and_no_folder() {
    if !have(&["python"]) {
        return;
    }
    let desk = Desk::new();
    // The program and a child of it each add to a file for as long as they live, and at most for a minute.
    let beats = "import subprocess, sys, time\n\
        if len(sys.argv) == 3: subprocess.Popen([sys.executable, __file__, sys.argv[2]])\n\
        for _ in range(1200):\n    with open(sys.argv[1], 'a') as file: file.write('.')\n    time.sleep(0.05)\n";
    desk.write("beats.py", beats);
    fs::create_dir(desk.path("tmp")).unwrap();
    let mut command = desk.command(CAIRN);
    command.env("CAIRN_CONFINEMENT", "limits").envs(["TMPDIR", "TMP"].map(|name| (name, desk.path("tmp"))));
    command
        .args(["run", "beats.py", "--time-limit", "60s", "--"])
        .args([desk.path("parent"), desk.path("child")]);
    let mut cairn = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let wait_until = |what: &str, is_true: &dyn Fn() -> bool| {
        let started = Instant::now();
        while !is_true() {
            assert!(started.elapsed() < Duration::from_secs(30), "{what}");
            thread::sleep(Duration::from_millis(20));
        }
    };
    wait_until("the child did not start", &|| desk.path("child").exists());
    let folders = || fs::read_dir(desk.path("tmp")).unwrap().count();
    assert!(folders() > 0);
    cairn.kill().and_then(|()| cairn.wait()).unwrap();
    wait_until("a scratch folder is left", &|| folders() == 0);
    let before = (desk.read("parent"), desk.read("child"));
    thread::sleep(Duration::from_secs(1));
    assert_eq!((desk.read("parent"), desk.read("child")), before);
}

#[test]
#[ignore = "needs Java, Node.js and Go"]
fn other_languages_are_judged() {
    if !have(&["java", "javascript", "go"]) {
        return;
    }
    let java = |body: &str| {
        format!(
            "class A {{ static int f(int n) {{ return n == 0 ? 7 : f(n - 1); }} public static void main(String[] a) {{ {body} }} }}"
        )
    };
    for (name, source, verdict) in [
        ("deep.java", java("System.out.println(f(500000));"), "AC"),
        ("memory.java", java("System.out.println(new long[1 << 28].length);"), "MLE"),
        ("typo.java", java("retrun 0;"), "CE"),
        ("right.js", "require('fs').readFileSync(0); console.log(7)".to_owned(), "AC"),
        ("error.js", "null.x".to_owned(), "RE"),
        ("right.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(7) }".to_owned(), "AC"),
    ] {
        let ran = judged(name, &source, "--time-limit 10s");
        assert_eq!(ran.verdicts(), [verdict], "{name}: {ran:?}");
    }
}
