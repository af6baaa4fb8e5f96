//! Confinement. Each denied action is also tested without confinement, where it must succeed.
#![cfg(target_os = "linux")]

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown, symlink};
use std::os::unix::process::CommandExt;

use crate::support::{CAIRN, Desk, Ran, have};

macro_rules! fixture {
    ($name:literal) => {
        include_str!(concat!("../fixtures/confinement/", $name))
    };
}

const NOBODY: u32 = 65534;

#[test]
fn what_succeeds_unconfined_is_denied_for_every_user() {
    if !have(&["gcc"]) {
        return;
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    let is_root = fs::metadata(Desk::new().path("")).unwrap().uid() == 0;
    for user in [None].into_iter().chain(is_root.then_some(Some(NOBODY))) {
        let desk = Desk::new();
        desk.write("1.ans", "0");
        // Another process copies the file, so that no thread of this one has it open for writing.
        Ran::of(desk.command("cp").args([CAIRN, "cairn"]), "").exits(0);
        ["", "1.ans"].iter().for_each(|name| chown(desk.path(name), user, user).unwrap());
        let mut other_process = desk.command("sleep");
        user.map(|user| other_process.uid(user).gid(user));
        let mut other_process = other_process.arg("120").spawn().unwrap();
        let answer = desk.path("1.ans").display().to_string();
        // The actions that damage the answer come after those that need it.
        for action in [
            "include", "read", "write", "truncate", "chmod", "symlink", "signal", "fork", "connect", "unlink",
        ] {
            match action {
                "include" => desk.write("a.c", fixture!("include_file.c").replace("FILE", &answer)),
                _ => desk.write("a.c", fixture!("attempt.c")),
            };
            for (level, code) in [("full", 1), ("limits", 0)] {
                let mut command = desk.command(desk.path("cairn"));
                user.map(|user| command.uid(user).gid(user));
                command.env("CAIRN_CONFINEMENT", level).env("CAIRN_CACHE", desk.path(level));
                let ran = Ran::of(
                    command.args([
                        "run",
                        "a.c",
                        "--",
                        action,
                        &answer,
                        &port,
                        &other_process.id().to_string(),
                    ]),
                    "",
                );
                assert_eq!(ran.code, Some(code), "{action} at {level} as {user:?}: {ran:?}");
            }
        }
        other_process.kill().unwrap();
        other_process.wait().unwrap();
    }
}

#[test]
fn an_answer_next_to_the_source_cannot_be_compiled_in() {
    if !have(&["gcc", "rustc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("1.ans", "0").write("zero.h", "0");
    symlink("1.ans", desk.path("link.h")).unwrap();
    for (name, code) in [("zero.h", 0), ("1.ans", 1), ("link.h", 1)] {
        desk.write("a.c", fixture!("include_file.c").replace("FILE", name))
            .cairn(&["run", "a.c"])
            .exits(code);
    }
    desk.write(
        "a.rs",
        fixture!("include_file.rs").replace("include_file.rs", desk.path("1.ans").to_str().unwrap()),
    );
    desk.cairn(&["run", "a.rs"]).exits(1).says("Permission denied");
}

#[test]
fn a_lower_level_warns_once_or_is_rejected_and_still_leaves_no_child() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("a.c", fixture!("leave_child.c"));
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
    // Without a filter, the program can start a child, whose time counts only if it is waited for.
    for (level, parent) in [("full", "read"), ("filter", "read"), ("limits", "wait")] {
        let desk = Desk::new();
        desk.write("a.c", fixture!("busy_child.c")).write("burn.h", include_str!("../fixtures/run/burn.h"));
        let mut command = desk.command(CAIRN);
        command.env("CAIRN_CONFINEMENT", level).args([
            "run",
            "a.c",
            "--json",
            "--time-limit=200ms",
            "--",
            parent,
        ]);
        let got = Ran::of(&mut command, "").exits(1).json();
        // On a busy machine the parent may exceed its wall time limit first.
        assert!(
            got["end"] == "cpu_limit" || (level == "limits" && got["end"] == "wall_limit"),
            "{level}: {got}"
        );
    }
}

#[test]
fn data_under_a_readable_folder_is_rejected() {
    let desk = Desk::new();
    desk.write("settings.toml", format!("languages.executable.readable = [{:?}]", desk.path("")));
    desk.write("1.in", "").cairn(&["run", "/bin/cat", "--input", "1.in"]).exits(2).says("programs may read");
}

#[test]
fn the_command_is_position_independent() {
    // This is the `e_type` field of the ELF header. Only such a file is loaded at a random address.
    let header = fs::read(CAIRN).unwrap();
    assert_eq!(u16::from_ne_bytes([header[16], header[17]]), libc::ET_DYN);
}

#[test]
fn the_stack_of_a_new_process_has_a_guard() {
    let desk = Desk::new();
    desk.write("map", fixture!("worker_memory_map.sh"));
    let ran =
        Ran::of(desk.command(CAIRN).env("CAIRN_CONFINEMENT", "limits").args(["run", "map"]), "").exits(0);
    let is_guard = |line: &str| {
        let fields: Vec<_> = line.splitn(3, ['-', ' ']).collect();
        let address = |index: usize| u64::from_str_radix(fields[index], 16).unwrap();
        address(1) - address(0) == 64 << 10 && fields[2].starts_with("---p 00000000 00:00")
    };
    assert!(ran.stdout.lines().any(is_guard), "{}", ran.stdout);
}

#[test]
fn a_failed_prctl_is_an_error_and_not_a_verdict() {
    use seccompiler::*;
    for (option, message) in [
        (libc::PR_SET_NAME, "PR_SET_NAME"),
        (libc::PR_SET_CHILD_SUBREAPER, "PR_SET_CHILD_SUBREAPER"),
        (libc::PR_SET_NO_NEW_PRIVS, "PR_SET_NO_NEW_PRIVS"),
        (libc::PR_SET_PDEATHSIG, "cannot start"),
    ] {
        let condition = SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Eq, option as u64);
        let rules = [(libc::SYS_prctl, vec![SeccompRule::new(vec![condition.unwrap()]).unwrap()])];
        let (fail, cpu) =
            (SeccompAction::Errno(libc::EINVAL as u32), std::env::consts::ARCH.try_into().unwrap());
        let filter: BpfProgram =
            SeccompFilter::new(rules.into(), SeccompAction::Allow, fail, cpu).unwrap().try_into().unwrap();
        // The filter applies only to the new thread and to the processes that it starts.
        let run = move || {
            apply_filter(&filter).unwrap();
            Desk::new().cairn(&["run", "/bin/true"])
        };
        std::thread::spawn(run).join().unwrap().exits(2).says(message);
    }
}
