//! The rules of particular judges. Each test shows that the export follows a rule, and that `--check` fails
//! on a package that breaks it.

use std::fs;

use serde_json::{Value, json};

use crate::export::{add_submission, export, halves, replace};
use crate::support::{Desk, Ran, have};

const SAME_BYTES: &str = include_str!("../fixtures/export_judges/same_bytes.cpp");
pub(crate) const INTERACTOR: &str = include_str!("../fixtures/export_judges/interactor.cpp");
const SAME_IN_PYTHON: &str = include_str!("../fixtures/export/same.py");

/// Checks the package in the folder `out`.
fn check(desk: &Desk, format: &str) -> Ran {
    export(desk, "halves", format, "out", &["--check-only"])
}

/// A problem with one program of its own, and a right and a wrong submission.
pub(crate) fn with_program(role: &str, command: &str, source: &str) -> Desk {
    let desk = Desk::new();
    halves(&desk, &format!("{role} = \"{command}\""), "");
    desk.write(&format!("halves/{}", command.split(' ').next().unwrap()), source);
    add_submission(&desk, "accepted/right", "half %.1f");
    add_submission(&desk, "wrong_answer/rounded", "half %.0f");
    desk
}

fn passes(desk: &Desk, format: &str) -> Ran {
    export(desk, "halves", format, "out", &["--check"]).exits(0).says("the same verdicts for 2 submissions")
}

#[test]
#[cfg(target_os = "linux")]
fn a_checker_for_qduoj_makes_no_system_call_that_its_sandbox_forbids() {
    if !have(&["g++", "gcc"]) {
        return;
    }
    let desk = Desk::new();
    halves(&desk, "checker = \"same.cpp\"", "");
    desk.write("halves/same.cpp", SAME_BYTES.replace("!freopen(argv[1], \"r\", stdin)", "false"))
        .write("halves/even.ans", "");
    export(&desk, "halves", "qduoj", "out", &["--check"]).exits(0);
    let exported = desk.read("out/1/problem.json");
    for (from, to, message) in [
        (r#" __asm__(\"isatty\")"#, "", "(ioctl, as isatty does), and QDUOJ's sandbox kills it"),
        (r#"fmemopen(nullptr, 1, \"w+\")"#, r#"std::fopen(\"/dev/null\", mode)"#, "secret/02-even"),
        ("int found,", r#"fopen(\"log\", \"w\"); int found,"#, "it opens a file for writing"),
    ] {
        replace(desk.write("out/1/problem.json", &exported), "out/1/problem.json", from, to);
        check(&desk, "qduoj").exits(1).says("the jury's answer gets JE").says(message);
    }
}

#[test]
fn qduoj_can_edit_the_problem_and_make_it_visible() {
    let desk = Desk::new();
    halves(&desk, "memory_limit = \"1GiB\"", "");
    fs::remove_dir_all(desk.path("halves/samples")).unwrap();
    export(&desk, "halves", "qduoj", "out", &["--check"]).exits(0).says("the judge requires a sample");
    let exported: Value = serde_json::from_str(&desk.read("out/1/problem.json")).unwrap();
    assert_eq!(exported["samples"], json!([{"input": "—", "output": "—"}]));
    for (key, value) in [
        ("tags", json!([])),
        ("samples", json!([])),
        ("input_description", json!({"format": "html", "value": ""})),
        ("output_description", json!({"format": "html", "value": "\n"})),
        ("memory_limit", json!(1025)),
    ] {
        let mut settings = exported.clone();
        settings[key] = value;
        desk.write("out/1/problem.json", settings.to_string());
        check(&desk, "qduoj").exits(1).says(&format!("make it visible: `{key}`"));
    }
    export(&desk, "halves", "qduoj", "big", &["--memory-limit", "1025MiB"]).exits(2).says("1 GiB");
}

#[test]
fn an_interactor_for_hustoj_works_with_two_arguments_and_is_compiled_by_a_step() {
    if !have(&["g++", "gcc"]) {
        return;
    }
    let desk = with_program("interactor", "talk.cpp strict", INTERACTOR);
    passes(&desk, "fps").says("-o interactor interactor.cc");
    // This passes on the judge's arguments, as if there were three.
    let answer = r#", input.substr(0, input.rfind('.')) + ".out"};"#;
    replace(&desk, "out/problems.xml", answer, r#", argc > 3 ? argv[3] : ""};"#);
    check(&desk, "fps").exits(1).says("right.c gets WA");
}

#[test]
fn hustoj_needs_a_step_for_the_time_limit_and_none_for_a_large_test() {
    let desk = Desk::new();
    halves(&desk, "", "");
    desk.write("halves/odd.in", "3 ]]> 石\r\n".repeat(1_000_000));
    let report = export(&desk, "halves", "fps", "out.xml", &["--check", "--json"]).exits(0).json();
    let problem = &report["problems"][0];
    assert!(problem["steps"].to_string().contains("judge.conf with the line OJ_TIME_LIMIT_TO_TOTAL=0"));
    let notes = problem["notes"].as_array().unwrap().iter().map(|note| note.as_str().unwrap());
    let about_tests = Vec::from_iter(notes.filter(|note| !note.contains("its own comparison")));
    assert_eq!(about_tests, ["CRLF in the tests becomes LF"]);
}

#[test]
fn a_sample_with_an_empty_answer_is_an_ordinary_test_on_hustoj() {
    let desk = Desk::new();
    halves(&desk, "", "");
    desk.write("halves/samples/1.ans", "");
    export(&desk, "halves", "fps", "out", &["--check"]).exits(0);
    assert!(desk.read("out/problems.xml").contains("Sample input 1"));
    replace(
        &desk,
        "out/problems.xml",
        "<test_input name=\"01\"><![CDATA[1\n]]></test_input>",
        "<sample_input>1\n</sample_input>",
    );
    replace(
        &desk,
        "out/problems.xml",
        "<test_output name=\"01\"><![CDATA[]]></test_output>",
        "<sample_output></sample_output>",
    );
    check(&desk, "fps").exits(1).says("HUSTOJ writes no file for it");
}

#[test]
fn hydro_runs_the_subtasks_that_have_no_points() {
    let desk = Desk::new();
    let groups = "[groups.gate]\npoints = 0\n[groups.main]\npoints = 100\nrequires = [\"gate\"]";
    halves(&desk, groups, "group = \"main\"\n");
    replace(&desk, "halves/problem.toml", "name = \"odd\"", "name = \"odd\"\ngroup = \"gate\"");
    export(&desk, "halves", "hydro", "out", &["--check"]).exits(0);
    let config = "out/halves/testdata/config.yaml";
    let settings: Value = serde_saphyr::from_str(&desk.read(config)).unwrap();
    let subtasks = settings["subtasks"].as_array().unwrap().iter().map(|it| json!([it["score"], it["type"]]));
    assert_eq!(Value::from_iter(subtasks), json!([[0, "sum"], [100, "min"], [0, "sum"]]));
    replace(&desk, config, "type: sum", "type: min");
    check(&desk, "hydro").exits(1).says("subtask 1 has no points, so Hydro never runs it");
    replace(&desk, config, "score: 100", "score: 90");
    check(&desk, "hydro").exits(1).says("gives it the rest of the 100 points");
}

#[test]
fn a_program_for_hydro_prints_its_verdict_first_on_stderr() {
    if !have(&["g++", "gcc", "python3"]) {
        return;
    }
    for (role, command, source, name) in [
        ("interactor", "talk.cpp strict", INTERACTOR, "interactor.cc.cc20o2"),
        (
            "interactor",
            "talk.py",
            include_str!("../fixtures/export_judges/interactor.py"),
            "interactor.py.py3",
        ),
        ("checker", "same.cpp", SAME_BYTES, "checker.cc.cc20o2"),
        ("checker", "same.py", SAME_IN_PYTHON, "checker.py.py3"),
    ] {
        let desk = with_program(role, command, source);
        passes(&desk, "hydro");
        let without_flag = source.replace(r#"argc != 5 || std::string(argv[4]) != "strict""#, "argc != 4");
        desk.write(&format!("out/halves/testdata/{name}"), without_flag);
        check(&desk, "hydro").exits(1).says("gets WA").says("its stderr starts with");
    }
    let desk = with_program("checker", "silent.c", "int main(void) { return 0; }");
    export(&desk, "halves", "hydro", "out", &[]).exits(2).says("reads the verdict from stderr");
}

#[test]
fn a_message_cannot_change_the_verdict_on_hydro() {
    if !have(&["g++", "gcc", "python3"]) {
        return;
    }
    let (cpp, python) = (
        include_str!("../fixtures/export_judges/quoting.cpp"),
        include_str!("../fixtures/export_judges/quoting.py"),
    );
    for (name, source, exported) in [("q.cpp", cpp, "checker.cc.cc20o2"), ("q.py", python, "checker.py.py3")]
    {
        let desk = with_program("checker", name, source);
        add_submission(&desk, "wrong_answer/points", "points 1 %.1f");
        add_submission(&desk, "wrong_answer/status", "status(1) %.1f");
        export(&desk, "halves", "hydro", "out", &["--check"]).exits(0).says("verdicts for 4 submissions");
        replace(&desk, &format!("out/halves/testdata/{exported}"), "\"status(\"", "\"other(\"");
        check(&desk, "hydro").exits(1).says("status.c gets AC");
    }
}

#[test]
fn the_name_of_a_program_for_hydro_selects_its_dialect() {
    if !have(&["g++", "gcc"]) {
        return;
    }
    let desk = with_program("interactor", "talk.cpp strict", INTERACTOR);
    passes(&desk, "hydro");
    let path = |name| desk.path("out/halves/testdata").join(name);
    fs::rename(path("interactor.cc.cc20o2"), path("interactor.cpp")).unwrap();
    replace(&desk, "out/halves/testdata/config.yaml", ".cc.cc20o2", ".cpp");
    check(&desk, "hydro").exits(1).says("does not compile").says("optional");
}

#[test]
#[cfg(target_os = "linux")]
fn a_checker_for_kattis_stays_within_the_limit_of_the_feedback_folder() {
    if !have(&["g++", "gcc", "python3"]) {
        return;
    }
    for (format, name, source, file) in [
        ("domjudge", "same.cpp", SAME_BYTES, "out/output_validators/checker/checker.cpp"),
        ("icpc", "same.py", SAME_IN_PYTHON, "out/output_validator/checker.py"),
    ] {
        let desk = with_program("checker", name, source);
        passes(&desk, format);
        let settings = desk.read("out/problem.yaml");
        // It makes no copy of an output that it can open by name.
        replace(&desk, "out/problem.yaml", "  validation_output: 72\n", "");
        check(&desk, format).exits(0);
        // Where it must make one, the package's limit leaves room for it.
        replace(&desk, file, "/proc/self/fd/0", "/hidden");
        check(&desk, format).exits(1).says("writes more than the 8 MiB that `validation_output` allows");
        check(desk.write("out/problem.yaml", settings), format).exits(0);
    }
}

#[test]
fn domjudge_gets_the_zips_of_a_bundle_on_the_pages_of_their_problems() {
    let desk = Desk::new();
    halves(&desk, "", "");
    let steps = |more: &[&str]| {
        let ran = export(&desk, "halves", "domjudge", "out.zip", &[more, &["--json"]].concat());
        ran.exits(0).json()["steps"].to_string()
    };
    let bundle = steps(&["brave-game"]);
    assert!(bundle.contains("only problems.yaml") && bundle.contains("edit each problem"), "{bundle}");
    assert!(!steps(&[]).contains("problems.yaml"));
}

#[test]
fn the_type_of_an_icpc_package_is_a_string_where_the_format_allows_that() {
    let desk = Desk::new();
    let interactor = "interactor = \"talk.py\"\n";
    let group = "[groups.all]\npoints = 100";
    for (settings, expected) in [
        (interactor.to_owned(), json!("interactive")),
        (group.to_owned(), json!("scoring")),
        ([interactor, group].concat(), json!(["scoring", "interactive"])),
        (String::new(), json!("pass-fail")),
    ] {
        halves(&desk, &settings, if settings.contains(group) { "group = \"all\"\n" } else { "" });
        desk.write("halves/talk.py", SAME_IN_PYTHON);
        let ran = export(&desk, "halves", "icpc", "out", &[]).exits(0);
        assert_eq!(ran.stdout.contains("DOMjudge cannot import"), expected.is_array());
        assert_eq!(
            serde_saphyr::from_str::<Value>(&desk.read("out/problem.yaml")).unwrap()["type"],
            expected
        );
    }
    check(&desk, "icpc").exits(0);
    replace(&desk, "out/problem.yaml", "type: pass-fail", "type: [pass-fail]");
    check(&desk, "icpc").exits(1).says("DOMjudge reads only a string");
}
