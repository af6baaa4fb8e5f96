//! Named files, graders, passes, outputs and limits by test: in every command, and through every export.

use std::fs;

use serde_json::Value;

use crate::export::FORMATS;
use crate::packages_support::{judged, zip_of};
use crate::support::{Desk, have, repository, snapshot};

/// A desk with one of the fixtures as the problem `p`.
pub(crate) fn fixture(name: &str) -> Desk {
    let desk = Desk::new();
    for (file, content) in snapshot(&repository(&format!("tests/fixtures/kinds/{name}"))) {
        desk.write(&format!("p/{file}"), content);
    }
    desk
}

fn edit(desk: &Desk, file: &str, old: &str, new: &str) {
    let text = desk.read(file);
    assert!(text.contains(old), "{file} lacks {old}");
    desk.write(file, text.replacen(old, new, 1));
}

fn without_tables(settings: &str, starts: &[&str]) -> String {
    let kept = settings.split("\n[").filter(|table| !starts.iter().any(|start| table.starts_with(start)));
    Vec::from_iter(kept).join("\n[")
}

/// Asserts that the problem is ready, and that the entries get the same results from its built package, and
/// from each of the `carriers` when it is read back and when that is imported. Every other format must refuse
/// the problem, and say what it `lacks`.
#[track_caller]
fn assert_survives(desk: &Desk, entries: &[(&str, &str)], carriers: &[&str], lacks: &str) {
    let paths = Vec::from_iter(entries.iter().map(|(path, _)| format!("p/submissions/{path}")));
    let (paths, expected) =
        (Vec::from_iter(paths.iter().map(String::as_str)), Vec::from_iter(entries.iter().map(|it| it.1)));
    let results = |problem: &str| judged(desk, &[&[problem], &paths[..]].concat());
    desk.cairn(&["verify", "p"]).exits(0);
    desk.cairn(&["build", "p"]).exits(0);
    assert_eq!(results("build/p"), expected, "the built package");
    for format in FORMATS {
        let (zip, imported) = (&format!("{format}.zip"), &format!("from-{format}"));
        let exported = desk.cairn(&["export", "p", "--format", format, "--out", zip, "--check"]);
        if !carriers.contains(&format) {
            exported.exits(2).says(lacks);
            continue;
        }
        if exported.exits(0).stdout.contains("the outputs are output_000.txt") {
            continue;
        }
        assert_eq!(results(zip), expected, "{format}");
        desk.cairn(&["import", zip, "--out", imported]).exits(0);
        assert_eq!(results(imported), expected, "imported from {format}");
    }
}

/// Asserts that `stress` finds and shrinks a failure, and that the tests of `plan` alone catch it too.
#[track_caller]
fn assert_searched(desk: &Desk, right: &str, wrong: &str, smallest: &str) {
    let (right, wrong) = (&format!("p/submissions/{right}"), &format!("p/submissions/{wrong}"));
    desk.cairn(&["stress", "p", right, "--time", "300ms"]).exits(0);
    assert_eq!(desk.cairn(&["stress", "p", wrong, "--json"]).exits(1).json()["failure"]["input"], smallest);
    desk.write("p/problem.toml", without_tables(&desk.read("p/problem.toml"), &["[tests", "submissions"]))
        .cairn(&["plan", "p", "--time", "1s"])
        .exits(0);
    let results = judged(desk, &["p", right, wrong]);
    assert!(results[0] == "AC 100" && results[1].starts_with("WA"), "{results:?}");
}

#[test]
fn named_files_work_everywhere_and_each_mistake_has_its_own_message() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = fixture("files");
    let entries = [
        ("accepted/files.cpp", "AC 100"),
        ("wrong_answer/small.py", "WA 60"),
        ("wrong_answer/prints.py", "WA 0"),
    ];
    assert_survives(&desk, &entries, &["hydro", "polygon", "cms", "lemon"], "named input and output files");
    for (entry, message) in [
        ("wrong_answer/prints.py", "printed to standard output instead of writing candy.out"),
        ("wrong_answer/misnamed.py", "wrote \"Candy.out\" instead of candy.out; letter case matters"),
        ("wrong_answer/silent.py", "did not create the output file candy.out"),
        ("run_time_error/streams.py", "read the empty standard input instead of candy.in"),
    ] {
        desk.cairn(&["judge", "p", &format!("p/submissions/{entry}")]).exits(1).says(message);
    }
    assert_searched(&desk, "accepted/files.cpp", "wrong_answer/small.py", "10\n");
    desk.cairn(&["verify", "p"]).says("take 2 of 2 branches");
}

#[test]
fn flags_give_files_and_points_to_any_tests() {
    if !have(&["python3"]) {
        return;
    }
    let desk = fixture("files");
    for number in 1..=10 {
        let input = number + 3;
        desk.write(&format!("t/candy{number}.in"), format!("{input}\r\n"));
        desk.write(&format!("t/candy{number}.ans"), format!("{}\r\n", 2 * input));
    }
    let entries = ["accepted/files.py", "wrong_answer/small.py", "run_time_error/streams.py"];
    let [right, small, streams] = &entries.map(|it| format!("p/submissions/{it}"));
    let exam = ["t", right, small, streams, "--files", "candy", "--scoring", "sum"];
    assert_eq!(judged(&desk, &exam), ["AC 100", "WA 60", "RE 0"]);
    desk.cairn(&["judge", "t", right, "--files", "../x"]).exits(2).says("is not the name of a file");

    // The problem's own solution may be older than the flag, and use the standard streams.
    edit(&desk, "p/problem.toml", "input_file = \"candy.in\"\noutput_file = \"candy.out\"\n", "");
    edit(&desk, "p/problem.toml", "accepted/files.py", "run_time_error/streams.py");
    assert_eq!(judged(&desk, &["p", right, streams, "--files", "candy"]), ["AC 100", "RE 0"]);
    desk.cairn(&["stress", "p", small, "--files", "candy"]).exits(1).says("WA");
}

#[test]
fn one_named_file_is_enough_and_the_streams_may_be_allowed_too() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = fixture("files");
    // They will no longer be wrong.
    for folder in ["wrong_answer", "run_time_error"] {
        fs::rename(desk.path(&format!("p/submissions/{folder}")), desk.path(&format!("p/{folder}"))).unwrap();
    }
    desk.write("p/problem.toml", without_tables(&desk.read("p/problem.toml"), &["submissions"]));
    let [files, prints, streams] =
        ["p/submissions/accepted/files.py", "p/wrong_answer/prints.py", "p/run_time_error/streams.py"];
    edit(&desk, "p/problem.toml", "scoring", "standard_streams = true\nscoring");
    assert_eq!(judged(&desk, &["p", files, prints, streams]), ["AC 100"; 3]);
    desk.cairn(&["export", "p", "--format", "dmoj", "--out", "dmoj", "--check"]).exits(0);
    assert_eq!(judged(&desk, &["dmoj", files, prints, streams]), ["AC 100"; 3]);

    edit(&desk, "p/problem.toml", "output_file = \"candy.out\"\nstandard_streams = true\n", "");
    edit(&desk, "p/problem.toml", "submissions/accepted/files.py", "wrong_answer/prints.py");
    assert_eq!(judged(&desk, &["p", files, prints, streams]), ["WA 0", "AC 100", "RE 0"]);
}

#[test]
fn an_output_file_cannot_be_a_link_or_exceed_the_output_limit() {
    if !have(&["python3"]) {
        return;
    }
    let desk = fixture("files");
    edit(&desk, "p/problem.toml", "scoring", "output_limit = \"1MiB\"\nscoring");
    desk.write("answer.txt", "2\n").write("long.py", "open('candy.out', 'w').write('2' * 3_000_000)\n");
    desk.write("link.py", format!("import os\nos.symlink({:?}, 'candy.out')\n", desk.path("answer.txt")));
    let report = desk.cairn(&["judge", "p", "long.py", "link.py", "--json"]);
    assert!(report.verdicts()[0] == "OLE" && report.verdicts()[1] != "AC");
    assert_ne!(report.json()["submissions"][1]["tests"][0]["verdict"], "AC");
}

#[test]
fn graders_work_everywhere() {
    if !have(&["python3", "g++", "javac"]) {
        return;
    }
    let desk = fixture("grader");
    let in_cpp = [("accepted/right.cpp", "AC 100"), ("wrong_answer/small.cpp", "WA 0")];
    let exported = desk.cairn(&["export", "p", "--format", "luogu", "--out", "luogu.zip"]);
    exported.exits(2).says("a grader only as one source");
    assert_survives(&desk, &in_cpp, &["icpc", "hydro", "dmoj", "polygon", "cms", "lemon"], "grader");
    let others = ["accepted/right.py", "accepted/right.java", "wrong_answer/small.py"];
    let [python, java, small] = &others.map(|it| format!("p/submissions/{it}"));
    for problem in ["build/p", "icpc.zip", "from-icpc"] {
        assert_eq!(judged(&desk, &[problem, python, java, small]), ["AC 100", "AC 100", "WA 0"], "{problem}");
    }
    // Two submissions called `right` must not share a folder.
    assert_eq!(fs::read_dir(desk.path("from-icpc/submissions/accepted")).unwrap().count(), 3);
    assert_searched(&desk, "accepted/right.py", "wrong_answer/small.cpp", "10\n");

    desk.write(
        "p/graders/grader.cpp",
        desk.read("p/graders/grader.cpp").replace("#include \"twice.h\"", "int twice(int);"),
    );
    edit(&desk, "p/problem.toml", ", \"graders/twice.h\"", "");
    fs::remove_dir_all(desk.path("p/submissions/wrong_answer")).unwrap();
    desk.write("p/submissions/accepted/right.cpp", "int twice(int n) { return 2 * n; }\n");
    desk.cairn(&["export", "p", "--format", "luogu", "--out", "luogu.zip", "--check"]).exits(0);
    assert_eq!(judged(&desk, &["luogu.zip", "p/submissions/accepted/right.cpp"]), ["AC 100"]);
}

#[test]
fn a_missing_or_broken_grader_is_never_the_contestants_fault() {
    if !have(&["python3", "g++", "gcc", "javac"]) {
        return;
    }
    let desk = fixture("grader");
    desk.write("a.c", "int twice(int n) { return 2 * n; }\n").write("bad.py", "def twice(n)\n");
    desk.write("unnamed.cpp", "int double_of(int n) { return 2 * n; }\n");
    desk.cairn(&["judge", "p", "a.c"]).exits(3).says("has no grader for c, but only for cpp, java, python");
    assert_eq!(judged(&desk, &["p", "bad.py", "unnamed.cpp"]), ["CE 0"; 2]);
    desk.write("p/submissions/accepted/whole/grader.cpp", "int main() {}\n");
    desk.write("p/submissions/accepted/whole/twice.cpp", desk.read("a.c")).cairn(&["verify", "p"]).exits(0);

    desk.cairn(&["build", "p"]).exits(0);
    desk.cairn(&["import", "build/p", "--out", "q"]).exits(0);
    let [cpp, python, java] = &["cpp", "py", "java"].map(|it| format!("p/submissions/accepted/right.{it}"));
    for grader in ["cpp/grader.cpp", "python/grader.py"] {
        desk.write(&format!("q/graders/{grader}"), "this does not compile\n");
    }
    assert_eq!(judged(&desk, &["q", cpp, python]), ["JE 0"; 2]);
    desk.write("p/graders/grader.java", "public class grader { this does not compile }\n");
    assert_eq!(judged(&desk, &["p", java]), ["JE 0"]);
}

#[test]
fn a_grader_may_include_the_solution_and_other_files_are_in_the_working_folder() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = fixture("grader");
    let graders = "[graders]\ncpp = 'graders/all.cpp'\ndefault = 'graders/factor.txt'\n\n[[tests]]";
    let settings = desk.read("p/problem.toml");
    let (start, tests) =
        (settings.split("[graders]").next().unwrap(), settings.split_once("[[tests]]").unwrap().1);
    desk.write("p/problem.toml", [start, graders, tests].concat()).write("p/graders/factor.txt", "2\n");
    desk.write("p/graders/all.cpp", desk.read("p/graders/grader.cpp").replace("twice.h", "twice.cpp"));
    desk.write("p/submissions/accepted/right.cpp", "static int twice(int n) { return 2 * n; }\n");
    desk.write("reads.py", "print(int(open('factor.txt').read()) * int(input()))\n")
        .write("bad.cpp", "int x = ;\n");
    assert_eq!(judged(&desk, &["p", "p/submissions/accepted/right.cpp", "reads.py"]), ["AC 100"; 2]);
    desk.cairn(&["judge", "p", "bad.cpp"]).exits(1).says("CE").says("bad.cpp:1:9");
    desk.cairn(&["export", "p", "--format", "icpc", "--out", "out"])
        .exits(2)
        .says("all.cpp includes twice.cpp");
}

#[test]
fn passes_work_everywhere_and_only_the_next_input_survives() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = fixture("multi_pass");
    let entries = [
        ("accepted/letters.py", "AC 100"),
        ("wrong_answer/small.py", "WA 0"),
        ("wrong_answer/remembers.py", "WA 0"),
    ];
    assert_survives(&desk, &entries, &["icpc", "domjudge", "hydro"], "does not support multi-pass problems");
    for problem in ["p", "icpc.zip"] {
        let judged = desk.cairn(&["judge", problem, "p/submissions/wrong_answer/small.py"]);
        judged.exits(1).says("in pass 2: the number was 40");
    }
    desk.write("out", "b\n").cairn(&["check", "p", "p/samples/1.in", "out"]).exits(3).says("is multi-pass");
    assert_searched(&desk, "accepted/letters.py", "wrong_answer/small.py", "1 10\n");

    desk.write("q/problem.yaml", "validation: custom multi-pass\nlimits: {time_limit: 1}\n")
        .write("q/data/secret/1.in", "1\n");
    desk.write(
        "q/output_validators/again.py",
        "import sys\nopen(sys.argv[3] + 'nextpass.in', 'w').write('1')\nsys.exit(42)\n",
    );
    desk.write("any.py", "print(1)\n").cairn(&["judge", "q", "any.py"]).exits(3).says("allows only 2");
}

#[test]
fn an_interactor_may_have_passes_too() {
    if !have(&["python3"]) {
        return;
    }
    let desk = fixture("multi_pass");
    let checker = desk.read("p/checker.py");
    let reading = "Path(sys.argv[2]).read_text(errors=\"replace\")";
    desk.write("p/checker.py", checker.replace(reading, "input(f\"{stage} {given}\\n\")"));
    edit(&desk, "p/problem.toml", "checker =", "interactor =");
    let entries = [("accepted/letters.py", "AC 100"), ("wrong_answer/remembers.py", "WA 0")];
    assert_survives(&desk, &entries, &["icpc", "domjudge", "hydro"], "does not support multi-pass problems");
}

#[test]
fn outputs_work_everywhere() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = fixture("output_only");
    let entries = [("accepted/outputs", "AC 100"), ("wrong_answer/some", "WA 60")];
    assert_survives(
        &desk,
        &entries,
        &["icpc", "hydro", "cms", "lemon"],
        "does not support output-only problems",
    );
    // CMS has its own names for the outputs, and counts from 0.
    for number in 0..4 {
        let output = desk.read(&format!("p/submissions/accepted/outputs/{}.out", number + 1));
        desk.write(&format!("renamed/output_00{number}.txt"), output);
    }
    assert_eq!(judged(&desk, &["cms.zip", "renamed"]), ["WA 80"]);
    assert!(!desk.cairn(&["verify", "p"]).stdout.contains("warning["));
    desk.cairn(&["judge", "p", "p/submissions/wrong_answer/some"]).exits(1).says("has no file 03-t.out");
    desk.cairn(&["stress", "p", "p/submissions/wrong_answer/some"]).exits(2).says("stress needs a program");
    desk.write("p/submissions/wrong_answer/small.py", "print(2 * int(input()) % 20)\n");
    assert_searched(&desk, "../solution.py", "wrong_answer/small.py", "10\n");
}

#[test]
fn a_class_hands_in_folders_and_zips_of_outputs() {
    if !have(&["python3"]) {
        return;
    }
    let desk = fixture("output_only");
    desk.write(
        "class/ann.zip",
        zip_of(&[("ann/output1.txt", "4\r\n"), ("ann/input2.txt", "3\n"), ("ann/05-T.OUT", "1000")]),
    );
    desk.write("class/bob/1.out", b"\xff\xfe4\0\r\0\n\0")
        .write("class/cat.zip", "not a zip")
        .write("class/notes.md", "");
    #[cfg(unix)]
    {
        desk.write("answer", "6\n");
        std::os::unix::fs::symlink(desk.path("answer"), desk.path("class/bob/2.out")).unwrap();
    }
    assert_eq!(judged(&desk, &["p", "class"]), ["WA 40", "WA 20"]);
    desk.cairn(&["judge", "p", "class"]).says("cat.zip").says("so it was not judged");
}

#[test]
fn limits_of_tests_and_groups_work_everywhere() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = fixture("limits");
    let entries = [("accepted/right.py", "AC 100"), ("memory_limit_exceeded/greedy.py", "MLE 60")];
    assert_survives(&desk, &entries, &["hydro", "luogu", "lemon"], "limits for single tests or groups");
    let greedy = "p/submissions/memory_limit_exceeded/greedy.py";
    let report = desk.cairn(&["judge", "p", greedy, "--json"]).json();
    let limits = Vec::from_iter(
        report["submissions"][0]["tests"].as_array().unwrap().iter().map(|it| &it["time_limit_ms"]),
    );
    assert_eq!(limits[1..4], [&Value::from(3000), &Value::from(3000), &Value::Null]);
    assert_eq!(judged(&desk, &["p", greedy, "--memory-limit", "100MiB"]), ["MLE 0"]);
    desk.cairn(&["judge", "p", greedy, "--scoring", "sum"]).exits(2).says("has groups");
    desk.cairn(&["stress", "p", "p/submissions/wrong_answer/small.py"]).exits(1).says("WA");

    // It needs 0.4 s, which only the limit of its test allows.
    let test = |limit| format!("[[tests]]\nname = 't'\ninput = '1'\noutput = '2'\n{limit}\n");
    let settings = [
        "format = 2\ntitle = ''\ntime_limit = '100ms'\nscoring = 'sum'\n",
        &test("time_limit = '5s'"),
        &test(""),
    ];
    desk.write("q/problem.toml", settings.concat());
    desk.write("slow.py", "import time\nwhile time.process_time() < 0.4: pass\nprint(2)\n");
    assert_eq!(judged(&desk, &["q", "slow.py"]), ["TLE 50"]);
}

#[test]
fn settings_that_do_not_fit_together_are_explained() {
    let desk = Desk::new();
    desk.write("p/i.py", "").write("p/a.py", "");
    for (settings, message) in [
        ("input_file = 'a/b.in'", "problem.toml:3:14"),
        ("input_file = 'a'\noutput_file = 'a'", "have the same name"),
        ("input_file = 'a.in'\ninteractor = 'i.py'", "cannot use named files"),
        ("kind = 'multi-pass'", "needs a checker program or an interactor"),
        ("kind = 'batch'\npasses = 2", "only a multi-pass problem"),
        ("passes = 1", "from 2 to 1000"),
        ("kind = 'output-only'\ninteractor = 'i.py'", "cannot have an interactor"),
        ("scoring = 'sum'\ngroups.a.points = 100", "for a problem without groups"),
        ("graders.cpp = 'grader.cpp'", "there is no file `p/grader.cpp`"),
    ] {
        let group = if settings.contains("groups") { "group = 'a'" } else { "" };
        let test = format!("[[tests]]\nname = 't'\ninput = '1'\noutput = '2'\n{group}");
        desk.write("p/problem.toml", format!("format = 2\ntitle = ''\n{settings}\n{test}"));
        desk.cairn(&["judge", "p", "p/a.py"]).exits(3).says(message);
    }
}
