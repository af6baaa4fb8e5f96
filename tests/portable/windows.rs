//! What only Windows has.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::Duration;

use crate::support::{CAIRN, Desk, Ran};
use crate::{cpp, have, tool};

/// Compiles a program as its author would, with the usual small stack.
fn compile(desk: &Desk, name: &str, source: &str, flags: &[&str]) {
    let compiler = Path::new(tool("cpp").unwrap());
    desk.write(name, "").write("source.cpp", source);
    let mut command = desk.command(compiler);
    command.env("PATH", compiler.parent().unwrap()).args(["-std=gnu++11", "source.cpp", "-o", name]);
    Ran::of(command.args(flags), "").exits(0);
}

#[test]
fn python_is_found_behind_the_launcher_and_not_in_the_store() {
    if !have(&["cpp", "python"]) {
        return;
    }
    let (desk, python) = (Desk::seven(), tool("python").unwrap());
    compile(
        &desk,
        "bin/python3.exe",
        &cpp(r#"fputs("Python was not found", stderr); return 9009;"#),
        &["-static"],
    );
    fs::copy(desk.path("bin/python3.exe"), desk.path("bin/python.exe")).unwrap();
    let judge = || {
        desk.write("a.py", "print(7)");
        Ran::of(desk.command(CAIRN).env("PATH", desk.path("bin")).args(["judge", "p", "a.py"]), "")
    };
    judge().exits(2).says("install Python 3");
    compile(&desk, "bin/py.exe", &cpp(&format!("puts({python:?});")), &["-static"]);
    judge().exits(0);
}

#[test]
fn the_python_of_a_virtual_environment_is_measured_and_not_only_its_launcher() {
    if !have(&["python"]) {
        return;
    }
    let desk = Desk::seven();
    Ran::of(
        Command::new(tool("python").unwrap()).args(["-m", "venv", "--without-pip"]).arg(desk.path("venv")),
        "",
    )
    .exits(0);
    desk.write("right.py", "import sys\nprint(7 * (sys.prefix != sys.base_prefix))");
    desk.write("large.py", "import time\nkept = b'x' * (200 << 20)\ntime.sleep(0.5)\nprint(7)");
    let mut command = desk.command(CAIRN);
    command.env("PATH", desk.path("venv/Scripts"));
    command.args("judge p large.py right.py --memory-limit 100MiB --json".split(' '));
    assert_eq!(Ran::of(&mut command, "").verdicts(), ["MLE", "AC"]);
}

#[test]
fn an_executable_gets_a_large_stack_and_is_not_blamed_for_a_missing_dll() {
    if !have(&["cpp"]) {
        return;
    }
    let desk = Desk::seven();
    let deep = "int f(int n) { return n ? f(n - 1) : 7; }\n".to_owned() + &cpp("std::cout << f(1000000);");
    compile(&desk, "deep.exe", &deep, &["-static"]);
    desk.run("judge p deep.exe").exits(0);
    compile(&desk, "seven.dll", "int seven() { return 7; }", &["-shared", "-static"]);
    compile(
        &desk,
        "linked.exe",
        &("int seven();\n".to_owned() + &cpp("std::cout << seven();")),
        &["seven.dll", "-static"],
    );
    desk.run("judge p linked.exe").exits(2).says("a DLL that it needs is missing");
}

#[test]
fn crashes_have_names_and_what_windows_lacks_is_not_the_contestants_fault() {
    if !have(&["cpp", "python"]) {
        return;
    }
    let desk = Desk::seven();
    desk.write("zero.cpp", cpp("volatile int a = 7, b = 0; return a / b;"));
    desk.run("judge p zero.cpp").exits(1).says("INTEGER_DIVIDE_BY_ZERO");
    desk.write("unix.py", "import resource\nprint(7)");
    desk.run("judge p unix.py").exits(2).says("Windows does not have the module `resource`");
}

#[test]
fn a_file_that_is_open_elsewhere_is_waited_for_and_never_lost() {
    let desk = Desk::new();
    // This is how Excel and many PDF readers open a file.
    let open = |name: &str| File::options().read(true).share_mode(1).open(desk.path(name)).unwrap();
    desk.write("page.html", "old");
    let file = open("page.html");
    desk.run("statement brave-game --out page.html").exits(2).says("if another program has it open");
    assert_eq!((desk.read("page.html"), fs::read_dir(desk.path("")).unwrap().count()), ("old".to_owned(), 1));
    thread::scope(|scope| {
        scope.spawn(|| {
            thread::sleep(Duration::from_secs(1));
            drop(file);
        });
        desk.run("statement brave-game --out page.html").exits(0);
    });
    assert!(desk.read("page.html").contains("Brave Game"));
}

#[test]
fn wildcards_are_expanded() {
    let desk = Desk::new();
    desk.write("a.spec", "n: 1..9\n").write("1.in", "1\n").write("2.in", "20\n");
    desk.run("validate a.spec *.in").exits(1).says("2.in");
}

#[test]
fn two_builds_into_one_folder_take_turns() {
    let desk = Desk::new();
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| desk.run("build --locked").exits(0));
        }
    });
    let alone = Desk::new();
    alone.run("build --locked").exits(0);
    assert!(crate::support::snapshot(&desk.path("build")) == crate::support::snapshot(&alone.path("build")));
}
