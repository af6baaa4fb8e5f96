//! The exports for Polygon, CMS and LemonLime, and the export of a whole contest.

use crate::contest::{DOUBLE, rows, two_problems};
use crate::packages_support::judged;
use crate::support::{Desk, Ran, have, repository};

const FORMATS: [&str; 3] = ["polygon", "cms", "lemon"];

/// Exports the problem `c/candy`, and asserts that the solutions get the same results from the package.
#[track_caller]
fn assert_reads_back(desk: &Desk, format: &str, solutions: &[&str], expected: &[&str]) {
    assert_eq!(judged(desk, &[&["c/candy"], solutions].concat()), expected);
    desk.run(&format!("export c/candy --format {format} --out {format} --check")).exits(0);
    assert_eq!(judged(desk, &[&[format], solutions].concat()), expected, "{format}");
}

#[test]
fn a_contest_keeps_its_order_its_labels_and_its_marks() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = two_problems("");
    desk.write("c/contest.toml", "format = 2\ntitle = 'A \"<&\", b'\nproblems = ['pair', 'candy']\nlabels = ['X', 'Y']\nscoring = 'sum'");
    desk.write("src/a/candy.py", DOUBLE).write("src/a/pair.py", "print(2)\n").write("src/b/pair.py", DOUBLE);
    let expected = rows(&desk.run("judge c src --json").json());
    for format in ["polygon", "cms", "lemon", "icpc"] {
        desk.cairn_in("c", &format!("export --format {format} --out ../{format}.zip --check")).exits(0);
        let report = desk.run(&format!("judge {format}.zip src --json")).exits(1).json();
        assert_eq!(rows(&report), expected, "{format}");
        assert_eq!(report["problems"][0]["label"] == "X", ["polygon", "icpc"].contains(&format), "{format}");
        assert!(format == "icpc" || report["title"] == "A \"<&\", b", "{format}");
    }
    desk.run("export c --format luogu --out luogu --check").exits(0);
    assert!(desk.path("luogu/pair.zip").is_file());
    desk.run("export c --format polygon --out gym").exits(0);
    assert!(desk.read("gym/contest.dat").contains("@problems 2\n@teams 0\n@submissions 0\n@p X,pair,20,0\n"));
    assert_eq!(desk.path("gym/statements/english/statements.pdf").exists(), have(&["typst"]));
}

#[test]
fn subtasks_keep_their_points_and_what_they_require() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = two_problems("");
    let groups = "[groups.a]\npoints = 20\n[groups.b]\npoints = 30\nrequires = ['a']\n[groups.c]\npoints = 50\nscoring = 'sum'\n";
    let test = |(n, group): (i32, &str)| {
        format!("[[tests]]\nname = 't'\ninput = \"{n}\\n\"\noutput = \"{}\\n\"\ngroup = '{group}'\n", 2 * n)
    };
    let tests = [(1, "a"), (2, "a"), (3, "b"), (4, "c"), (5, "c")].map(test).concat();
    desk.write("c/candy/problem.toml", format!("format = 2\ntitle = 'x'\n{groups}{tests}"));
    desk.write("c/candy/samples/1.in", "9\n").write("c/candy/samples/1.ans", "18\n");
    let solutions = [2, 3, 5, 9].map(|failed| format!("not{failed}.py"));
    for name in &solutions {
        desk.write(name, format!("n = int(input())\nprint(2 * n + (n == {}))\n", &name[3..4]));
    }
    for format in FORMATS {
        assert_reads_back(
            &desk,
            format,
            &solutions.each_ref().map(String::as_str),
            &["WA 50", "WA 70", "WA 75", "WA 100"],
        );
    }
}

#[test]
fn a_checker_keeps_its_partial_scores_on_cms_and_lemon() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = two_problems("scoring = 'sum'");
    let checker = "#include <cstdio>\n#include <fstream>\nint main(int, char **v) {\n  int a = 0, b; std::ifstream(v[2]) >> a; std::ifstream(v[3]) >> b;\n\
                   puts(\"noise\");\n  if (a == b + 1) return fputs(\"points 0.6 near\", stderr), 7;\n  fprintf(stderr, \"secret %d\", b);\n  return a == 99 ? 3 : a != b;\n}\n";
    desk.write("c/candy/check.cpp", checker).write(
        "c/candy/problem.toml",
        format!("checker = 'check.cpp'\n{}", desk.read("c/candy/problem.toml")),
    );
    desk.write("right.py", DOUBLE)
        .write("near.py", "print(2 * int(input()) + 1)\n")
        .write("two.py", "print(2)\n")
        .write("fails.py", "print(99)\n");
    for format in ["cms", "lemon"] {
        assert_reads_back(
            &desk,
            format,
            &["right.py", "near.py", "two.py", "fails.py"],
            &["AC 100", "WA 60", "WA 25", "JE 0"],
        );
    }
    desk.run("export c/candy --format polygon --out polygon").exits(2).says("partial scores");
    // CMS shows the first line of stderr to the contestant.
    if cfg!(target_os = "linux") {
        desk.run("run cms/check/checker -- /dev/null /dev/null /dev/null").says("translate:");
        let source = desk.read("cms/check/checker.cpp");
        desk.write("cms/check/checker", "#!/bin/sh\necho 1\n").write("cms/check/checker.cpp", source);
        desk.run("export c/candy --format cms --out cms --check-only")
            .exits(1)
            .says("a corrupted answer gets AC");
    }
}

#[test]
fn a_polygon_checker_also_follows_the_convention_of_domjudge() {
    if !have(&["g++"]) {
        return;
    }
    let desk = two_problems("");
    desk.run("export c/candy --format polygon --out p").exits(0);
    Ran::of(desk.command("g++").args(["-o", "check", "p/check.cpp"]), "").exits(0);
    desk.write("wrong", "3\n").write("feedback/.keep", "");
    let call = |arguments: &[&str], stdin: &str| {
        Ran::of(desk.command(desk.path("check")).arg("p/tests/01").args(arguments), stdin).code
    };
    let as_testlib =
        ["p/tests/01.a", "wrong"].map(|output| call(&[output, "p/tests/01.a", "report.txt"], ""));
    let as_kattis = ["2\n", "3\n"].map(|output| call(&["p/tests/01.a", "feedback/"], output));
    assert_eq!([as_testlib, as_kattis], [[Some(0), Some(1)], [Some(42), Some(43)]]);
}

#[test]
fn polygon_carries_interaction_and_a_second_run() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = two_problems("");
    let tests = desk.read("c/candy/problem.toml");
    let interactor = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\nopen(sys.argv[2], 'w').write(input())\n";
    desk.write("c/candy/talk.py", interactor).write("right.py", DOUBLE).write("same.py", "print(input())\n");
    desk.write("c/candy/problem.toml", format!("interactor = 'talk.py'\nchecker = 'tokens'\n{tests}"));
    desk.write("c/candy/submissions/wrong_answer/same.py", "print(input())\n");
    assert_reads_back(&desk, "polygon", &["right.py", "same.py"], &["AC 100", "WA 0"]);
    desk.write("c/candy/problem.toml", format!("kind = 'run-twice'\n{tests}"));
    desk.write("twice.py", "word = input()\nprint(2 * int(word[1:]) if word[0] == 'x' else 'x' + word)\n");
    assert_reads_back(&desk, "polygon", &["twice.py", "right.py"], &["AC 100", "WA 0"]);
    for format in ["cms", "lemon"] {
        let duel = repository("examples/nim-duel");
        desk.cairn(&["export", duel.to_str().unwrap(), "--format", format, "--out", "x"])
            .exits(2)
            .says("does not support interactive");
    }
}

#[test]
fn plain_tests_are_exported_with_the_standard_streams() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = Desk::new();
    for name in ["candy", "pair"] {
        desk.write(&format!("c/data/{name}/1.in"), "1\n").write(&format!("c/data/{name}/1.out"), "2\n");
        desk.write(&format!("source/s/{name}.py"), DOUBLE);
    }
    for format in ["polygon", "cms", "lemon"] {
        desk.run(&format!("export c --format {format} --out {format} --check"))
            .exits(0)
            .says("the package uses the standard streams");
        let marked = desk.run(&format!("judge {format} source --json")).exits(0).json();
        assert_eq!(rows(&marked), ["1 s 200: AC 100, AC 100"], "{format}");
    }
}
