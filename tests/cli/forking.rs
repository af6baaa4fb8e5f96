//! Fork servers. A failure of a copy is never reported, so these tests see it in `unconfirmed_timeouts`.
#![cfg(target_os = "linux")]

use crate::support::{CAIRN, Desk, Ran, have};

fn echo_problem(reference: &str, code: &str) -> Desk {
    let desk = Desk::new();
    let test = "[[tests]]\nname = 't'\ngenerator = 'spec'";
    let settings =
        format!("format = 2\ntitle = 'Echo'\ntime_limit = '200ms'\nreference = '{reference}'\n{test}");
    desk.write("p/problem.toml", settings)
        .write("p/input.spec", "n: 1..1e9\n")
        .write(&format!("p/{reference}"), code);
    desk
}

/// Whether some copy of the submission ran out of time. No ordinary run may fail.
fn a_copy_spins(desk: &Desk, submission: &str, variables: &[(&str, &str)]) -> bool {
    let mut command = desk.command(CAIRN);
    command.args(["stress", "p", submission, "--size=99", "--time=1500ms", "--json"]).env("CAIRN_JOBS", "1");
    let report = Ran::of(command.envs(variables.iter().copied()), "").exits(0).json();
    report["unconfirmed_timeouts"] != 0
}

#[test]
fn a_copy_of_a_c_program_is_limited_and_confined() {
    if !have(&["gcc"]) {
        return;
    }
    let program = |action: &str, early: &str| {
        include_str!("../fixtures/confinement/copy.c")
            .replace("(ACTION)", &format!("({action})"))
            .replace("EARLY", early)
    };
    let desk = echo_problem("echo.c", &program("0", "0"));
    let spins = |action: &str, early, variables| {
        a_copy_spins(desk.write("a.c", program(action, early)), "a.c", variables)
    };
    assert!(spins("1", "0", &[]));
    assert!(!spins("1", "0", &[("CAIRN_FORK", "0")]));

    let read = format!("fopen({:?}, \"r\")", desk.path("p/input.spec"));
    assert!(spins(&read, "0", &[("CAIRN_CONFINEMENT", "filter")]));
    let copy_again = "started(syscall(SYS_clone, 0x8000 | SIGCHLD, 0L, 0L, 0L, 0L))";
    let forbidden = [&*read, "started(fork())", copy_again, "kill(getppid(), 0) == 0", "setsid() > 0"];
    assert!(!spins(&forbidden.join(" || "), "0", &[]));

    // A server that has a thread or a signal handler is not used.
    assert!(!spins("1", "1", &[]));
    assert!(!spins("1", "2", &[]));
}

#[test]
fn a_copy_of_a_python_program_starts_like_a_new_process() {
    if !have(&["python3"]) {
        return;
    }
    let desk = echo_problem("echo.py", "print(input())\n");
    let spin_if = |condition: &str| {
        let code = format!(
            "import os, random, sys\nn = open(0).read()\nwhile os.getpgrp() != os.getpid() and ({condition}): pass\nprint(n)\n"
        );
        a_copy_spins(desk.write("a.py", code), "a.py", &[])
    };
    assert!(spin_if("True"));
    let has_old_state = "__name__ != '__main__' or len(sys.argv) != 1 or not n or os.listdir('.')";
    assert!(!spin_if(&format!("{has_old_state} or hasattr(random, 'seen') or setattr(random, 'seen', 1)")));
}
