//! Each denial, beside the same program succeeding unconfined.
#![cfg(target_os = "linux")]

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown, symlink};
use std::os::unix::process::CommandExt;

use crate::run::{burn, c};
use crate::support::{CAIRN, Desk, Ran, have};

const NOBODY: u32 = 65534;

#[test]
fn what_succeeds_unconfined_is_denied_for_every_user() {
    if !have(&["gcc"]) {
        return;
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    let connect = "struct sockaddr_in a = {AF_INET, htons(atoi(v[2])), {htonl(INADDR_LOOPBACK)}}; \
                   return connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&a, sizeof a) < 0;";
    let is_root = fs::metadata(Desk::new().path("")).unwrap().uid() == 0;
    for user in [None].into_iter().chain(is_root.then_some(Some(NOBODY))) {
        let desk = Desk::new();
        desk.write("1.ans", "0");
        // Copied by another process, so that no thread of this one holds it open for writing.
        Ran::of(desk.command("cp").args([CAIRN, "cairn"]), "").exits(0);
        ["", "1.ans"].iter().for_each(|name| chown(desk.path(name), user, user).unwrap());
        let mut bystander = desk.command("sleep");
        user.map(|user| bystander.uid(user).gid(user));
        let mut bystander = bystander.arg("120").spawn().unwrap();
        let answer = desk.path("1.ans").display().to_string();
        for attempt in [
            &format!("return\n#include \"{answer}\"\n;"),
            "return open(v[1], O_RDONLY) < 0;",
            "return open(v[1], O_WRONLY) < 0;",
            "return open(v[1], O_RDONLY | O_TRUNC) < 0;",
            "return chmod(v[1], 0600) < 0;",
            "return symlink(v[1], \"link\") < 0;",
            "return kill(atoi(v[3]), SIGCONT) < 0;",
            "return fork() < 0;",
            connect,
            "return unlink(v[1]) < 0;",
        ] {
            desk.write("a.c", c(attempt));
            for (level, code) in [("full", 1), ("limits", 0)] {
                let mut command = desk.command(desk.path("cairn"));
                user.map(|user| command.uid(user).gid(user));
                command.env("CAIRN_CONFINEMENT", level).env("CAIRN_CACHE", desk.path(level));
                let ran = Ran::of(
                    command.args(["run", "a.c", "--", &answer, &port, &bystander.id().to_string()]),
                    "",
                );
                assert_eq!(ran.code, Some(code), "{attempt} at {level} as {user:?}: {ran:?}");
            }
        }
        bystander.kill().unwrap();
        bystander.wait().unwrap();
    }
}

#[test]
fn an_answer_beside_the_source_cannot_be_compiled_in() {
    if !have(&["gcc", "rustc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("1.ans", "0").write("zero.h", "0");
    symlink("1.ans", desk.path("link.h")).unwrap();
    for (name, code) in [("zero.h", 0), ("1.ans", 1), ("link.h", 1)] {
        desk.write("a.c", c(&format!("return\n#include \"{name}\"\n;"))).cairn(&["run", "a.c"]).exits(code);
    }
    desk.write("a.rs", format!("fn main() {{ include_str!({:?}); }}", desk.path("1.ans")));
    desk.cairn(&["run", "a.rs"]).exits(1).says("Permission denied");
}

#[test]
fn a_lower_level_warns_once_or_is_refused_and_still_leaves_no_child() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "a.c",
        c("n = fork(); if (!n) { setsid(); sleep(30); } else { usleep(50000); printf(\"%d\", n); }"),
    );
    for (level, warning) in [("filter", "No Landlock"), ("limits", "Limits only")] {
        let run = |flags: &[&str]| {
            Ran::of(desk.command(CAIRN).env("CAIRN_CONFINEMENT", level).args(["run", "a.c"]).args(flags), "")
        };
        let ran = run(&[]).exits(0);
        assert_eq!(ran.stderr.matches(warning).count(), 1);
        assert!(!fs::exists(format!("/proc/{}", ran.stdout)).unwrap());
        run(&["--require-confinement"]).exits(2).says(warning);
    }
}

#[test]
fn a_busy_child_cannot_hide_cpu_time() {
    if !have(&["gcc"]) {
        return;
    }
    // The work goes to a child if there can be one. Without a filter, only one that is waited for counts.
    let unwaited = "read(ends[0], &n, 1);";
    for (level, parent) in [("full", unwaited), ("filter", unwaited), ("limits", "wait(0);")] {
        let desk = Desk::new();
        let work = burn(300);
        desk.write(
            "a.c",
            c(&format!(
                "int ends[2]; pipe(ends); if (fork() > 0) {{ close(ends[1]); {parent} }} else {{ {work} }}"
            )),
        );
        let mut command = desk.command(CAIRN);
        command.env("CAIRN_CONFINEMENT", level).args(["run", "a.c", "--json", "--time-limit=200ms"]);
        let got = Ran::of(&mut command, "").exits(1).json();
        // On a busy machine the parent may sleep past its wall limit first.
        assert!(
            got["end"] == "cpu_limit" || (level == "limits" && got["end"] == "wall_limit"),
            "{level}: {got}"
        );
    }
}

#[test]
fn data_under_a_readable_folder_is_refused() {
    let desk = Desk::new();
    desk.write("settings.toml", format!("languages.executable.readable = [{:?}]", desk.path("")));
    desk.write("1.in", "").cairn(&["run", "/bin/cat", "--input", "1.in"]).exits(2).says("programs may read");
}
