//! Limits, measurements, conversations and clearing up.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::support::{CAIRN, Desk, have};

/// A C program with this body of `main`.
pub(crate) fn c(body: &str) -> String {
    let headers =
        "stdio stdlib string time pthread unistd signal fcntl sys/stat sys/wait arpa/inet".split(' ');
    let includes: String = headers.map(|name| format!("#include <{name}.h>\n")).collect();
    format!("{includes}int main(int n, char **v) {{ {body} }}\n")
}

fn outcome(desk: &Desk, name: &str, source: &str, flags: &[&str]) -> Value {
    desk.write(name, source).cairn(&[&["run", name, "--json"], flags].concat()).json()
}

#[test]
fn each_accident_gets_its_own_end() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let fill =
        "volatile char *p = malloc(2000u << 20); for (long i = 0; i < 2000L << 20; i += 4096) p[i] = 1;";
    let deep =
        "int f(int d) { volatile char a[40]; a[0] = 0; return d ? f(d - 1) + a[0] : 0; } return f(500000);";
    let litter = "for (int i = 0; i < 40; i++) { char s[9]; sprintf(s, \"%d\", i); \
                  ftruncate(creat(s, 0600), 1000000); } pause();";
    for (name, source, end) in [
        ("a.c", c("for (;;);"), "cpu_limit"),
        ("a.c", c("sleep(20);"), "wall_limit"),
        ("a.c", c(fill), "memory_limit"),
        ("a.c", c("for (;;) puts(\"flood\");"), "output_limit"),
        ("a.py", "while True: print('x' * 9999)".into(), "output_limit"),
        ("a.c", c(litter), "output_limit"),
        ("a.c", c("abort();"), "signalled"),
        ("a.c", c("raise(SIGPIPE);"), "signalled"),
        ("a.c", c(deep), "exited"),
    ] {
        let limits = ["--time-limit", "500ms", "--memory-limit", "64", "--output-limit", "1"];
        let got = outcome(&Desk::new(), name, &source, &limits);
        assert_eq!(got["end"], end, "{source}");
        assert!(end != "cpu_limit" || got["cpu_ms"].as_u64() > Some(600), "it runs past the limit: {got}");
    }
}

/// Statements that use this much CPU time in their own thread, however busy the machine is.
pub(crate) fn burn(milliseconds: u32) -> String {
    format!(
        "for (struct timespec t = {{0}}; t.tv_sec * 1000 + t.tv_nsec / 1000000 < {milliseconds};) \
         clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);"
    )
}

#[test]
fn threads_share_the_time_limit_and_are_capped() {
    if !have(&["gcc"]) {
        return;
    }
    let threads = |count: u32, stack: &str, work: &str| {
        let body = format!(
            "pthread_t t[{count}]; pthread_attr_t a; pthread_attr_init(&a); {stack} \
             for (int i = 0; i < {count}; i++) if (pthread_create(t + i, &a, work, 0)) return 9; \
             for (int i = 0; i < {count}; i++) pthread_join(t[i], 0);"
        );
        let source = format!("void *work(void *);\n{}void *work(void *p) {{ {work} return p; }}", c(&body));
        outcome(
            &Desk::new(),
            "a.c",
            &source,
            &["--time-limit", if work.contains("clock") { "200ms" } else { "5s" }],
        )
    };
    let small = "pthread_attr_setstacksize(&a, 1 << 16);";
    assert_eq!(threads(4, small, &burn(100))["end"], "cpu_limit");
    // By default each thread reserves a stack as large as the memory limit.
    for got in [threads(4, "", "usleep(50000);"), threads(400, small, "usleep(50000);")] {
        assert!(got["exit_code"] == 0, "{got}");
    }
    let got = threads(600, small, "pause();");
    assert_eq!(got["end"], "memory_limit");
    assert!(got["stderr"].as_str().unwrap().contains("more than 512 threads"), "{got}");
}

#[test]
fn a_program_may_use_nearly_all_its_time_and_reserve_more_than_its_memory() {
    if !have(&["gcc"]) {
        return;
    }
    // The kernel's own limits would stop both: it counts whole seconds roughly, and reserved memory.
    let reserve = "static volatile char a[100 << 20]; volatile char *p = malloc(100 << 20); a[n] = p[n] = 1;";
    for body in [&burn(930), reserve] {
        Desk::new()
            .write("a.c", c(body))
            .cairn(&["run", "a.c", "--time-limit=1s", "--memory-limit=64"])
            .exits(0);
    }
}

#[test]
fn a_generator_that_hangs_asleep_stops_the_build() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    let test = "[[tests]]\nname = 'made'\ngenerator = 'gen.c {seed}'";
    desk.write("p/problem.toml", format!("format = 1\ntitle = 'P'\nreference = 'gen.c'\n{test}"));
    desk.write("p/input.spec", "n: 1..9").write("p/gen.c", c("pause();"));
    // The factor shortens the jury's half minute too.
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
    let body = "putchar(fgetc(fopen(\"/dev/stdin\", \"r\"))); for (int i = 0; i < 99999; i++) fprintf(stderr, \"<%d>\", i);";
    desk.write("a.c", c(body));
    let got =
        desk.cairn_fed(&["run", "a.c", "--json", "--input=-", "--memory-limit=32"], vec![b'7'; 64 << 20]);
    let got = got.exits(0).json();
    let stderr = got["stderr"].as_str().unwrap();
    assert_eq!(got["stdout"], "7");
    assert!(stderr.starts_with("<0>") && stderr.ends_with("<99998>") && stderr.len() < 20_000);
}

#[test]
fn a_conversation_shows_who_is_to_blame() {
    if !have(&["gcc"]) {
        return;
    }
    let fair = "puts(\"1\"); fflush(stdout); return scanf(\"%d\", &n) != 1 || n != 2;";
    let right = "scanf(\"%d\", &n); printf(\"%d\\n\", n + 1);";
    for (solution, interactor, ends, first, stall) in [
        (right, fair, ["exited", "exited"], true, ""),
        ("puts(\"9\"); fflush(stdout); abort();", fair, ["signalled", "exited"], true, ""),
        ("abort();", fair, ["signalled", "exited"], false, ""),
        (
            "scanf(\"%d\", &n); puts(\"2\"); scanf(\"%d\", &n);",
            fair,
            ["wall_limit", "exited"],
            false,
            "silent",
        ),
        (right, "puts(\"1\"); scanf(\"%d\", &n);", ["wall_limit", "exited"], false, "interactor did not"),
        (
            "for (;;) puts(\"?\");",
            "while (getchar() > 0) puts(\"no\");",
            ["output_limit", "exited"],
            false,
            "",
        ),
        ("", "pause();", ["exited", "wall_limit"], false, ""),
    ] {
        let desk = Desk::new();
        desk.write("i.c", c(interactor));
        for _ in 0..if ends.contains(&"wall_limit") { 1 } else { 10 } {
            let flags = ["--interactor=i.c", "--time-limit=200ms", "--output-limit=200k"];
            let got = outcome(&desk, "a.c", &c(solution), &flags);
            assert_eq!([&got["end"], &got["interactor"]["end"]], ends, "{solution}");
            assert_eq!(got["interactor_ended_first"], first, "{solution}");
            assert!(got["stall"].as_str().unwrap_or("").contains(stall), "{got}");
        }
    }
}

#[test]
fn ending_the_judge_leaves_no_process_and_no_folder() {
    if !have(&["gcc"]) {
        return;
    }
    let soon = |holds: &dyn Fn() -> bool| {
        (0..3000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            holds()
        })
    };
    for signal in ["INT", "TERM", "KILL"] {
        let desk = Desk::new();
        desk.write(
            "a.c",
            c("FILE *f = fopen(\"id\", \"w\"); fprintf(f, \"%d\", getpid()); fclose(f); sleep(40);"),
        );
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
