//! No output of a command replaces one of its inputs, or another output.

use std::fs;

use crate::support::{Desk, have};

/// A problem `p`, a folder of plain tests `t`, and a solution with a module.
fn desk() -> Option<Desk> {
    let desk = have(&["python3"]).then(Desk::new)?;
    let tests = "[[tests]]\nname = 'a'\nfile = '../outside.txt'\n[[tests]]\nname = 'b'\nfile = 'b.in'";
    desk.write("p/problem.toml", format!("format = 1\ntitle = 'Echo'\nreference = 'echo.py'\n{tests}\n"));
    desk.write("p/input.spec", "n: 1..2\n")
        .write("p/echo.py", "print(input())\n")
        .write("p/notes.md", "mine");
    desk.write("outside.txt", "1\n")
        .write("p/b.in", "2\n")
        .write("t/1.in", "1\r\n")
        .write("t/1.ans", "1\r\n");
    desk.write("sol.py", "import helper\n").write("helper.py", "print(1)\n");
    Some(desk)
}

#[track_caller]
fn is_refused(desk: &Desk, command: &[&str], input: &str) {
    let before = fs::read(desk.path(input)).unwrap();
    desk.cairn(command).exits(2).says("would overwrite");
    assert_eq!(fs::read(desk.path(input)).unwrap(), before);
}

#[test]
fn a_file_of_the_problem_is_not_replaced() {
    let Some(desk) = desk() else { return };
    for file in ["p/input.spec", "p/b.in", "p/notes.md", "outside.txt"] {
        is_refused(&desk, &["judge", "p", "sol.py", "--csv", file], file);
        is_refused(&desk, &["verify", "p", "--html", file], file);
        is_refused(&desk, &["stress", "p", "sol.py", "--save", file], file);
    }
    is_refused(&desk, &["judge", "p", "sol.py", "--junit", "p/problem.toml"], "p/problem.toml");
    is_refused(&desk, &["judge", "t", "sol.py", "--html", "t/1.ans"], "t/1.ans");
    is_refused(&desk, &["stress", "p", "p/echo.py", "--save", "sol.py"], "sol.py");
    desk.cairn(&["export", "p", "--format", "luogu", "--out", "p.zip"]).exits(0);
    is_refused(&desk, &["judge", "p.zip", "sol.py", "--csv", "p.zip"], "p.zip");
    desk.cairn(&["build", "p"]).exits(0);
    is_refused(&desk, &["build", "build/p"], "build/p/manifest.json");
}

#[cfg(unix)]
#[test]
fn links_and_other_spellings_are_the_same_file() {
    let Some(desk) = desk() else { return };
    std::os::unix::fs::symlink("sol.py", desk.path("soft.csv")).unwrap();
    std::os::unix::fs::symlink("p", desk.path("alias")).unwrap();
    std::os::unix::fs::symlink("later.csv", desk.path("dangling.html")).unwrap();
    fs::hard_link(desk.path("helper.py"), desk.path("hard.csv")).unwrap();
    for (output, input) in [
        ("soft.csv", "sol.py"),
        ("hard.csv", "helper.py"),
        ("alias/b.in", "p/b.in"),
        ("new/../sol.py", "sol.py"),
    ] {
        is_refused(&desk, &["judge", "p", "sol.py", "--csv", output], input);
    }
    for same in ["./later.csv", "new/../later.csv", "dangling.html"] {
        let command = ["judge", "p", "sol.py", "--csv", "later.csv", "--html", same];
        desk.cairn(&command).exits(2).says("--csv and --html would both write");
    }
    desk.cairn(&["judge", "p", "p/echo.py", "--csv", "/dev/null", "--html", "/dev/null"]).exits(0);
}

#[test]
fn an_input_after_a_flag_with_an_optional_file_stays_an_input() {
    let Some(desk) = desk() else { return };
    let script = "#!/bin/sh\necho 1\n";
    desk.write("alice", script);
    desk.cairn(&["judge", "t", "--csv", "alice", "sol.py"]).says("\nalice,");
    assert_eq!(desk.read("alice"), script);

    for (name, shard) in [("one", "1/2"), ("two", "2/2")] {
        desk.write(
            name,
            desk.cairn(&["judge", "p", "sol.py", "p/echo.py", "--json", "--shard", shard]).stdout,
        );
    }
    desk.cairn(&["merge", "--csv", "one", "two"]).exits(1).says("\nsol.py,");
    is_refused(&desk, &["merge", "one", "two", "--csv", "new/../one"], "one");
}

#[test]
fn an_earlier_output_in_the_problems_folder_is_replaced() {
    let Some(desk) = desk() else { return };
    for _ in 0..2 {
        desk.cairn(&["verify", "p", "--html", "p/audit.html"]).exits(0);
        desk.cairn(&["judge", "t", "sol.py", "--csv", "t/marks.csv", "--junit", "t/junit.xml"]).exits(0);
        desk.cairn(&["stress", "p", "sol.py", "--save", "p/small.in"]).exits(1);
        desk.cairn(&["build", "p", "--out", "p/build"]).exits(0);
    }
    assert_eq!(desk.read("p/small.in"), "2\n");
}
