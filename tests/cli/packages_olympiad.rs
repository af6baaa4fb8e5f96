//! The packages of Lemon, CMS, Luogu, DMOJ, UOJ and SYZOJ.

use std::io::Write;

use serde_json::{Value, json};

use crate::packages_support::{RIGHT, TESTLIB_CHECKER, assert_judged, desk, write_test, zip_of};
use crate::support::{Desk, have};

/// `small.py` passes the first three.
const INPUTS: [u32; 4] = [1, 2, 3, 40];
const WITH_FILES: &str = "open('d.out', 'w').write(str(2 * int(open('d.in').read())))\n";
const GRADER: &str =
    "#include <iostream>\n#include \"d.h\"\nint main() { int n; std::cin >> n; std::cout << d(n); }\n";
const FUNCTION: &str = "#include \"d.h\"\nint d(int n) { return 2 * n; }\n";

/// A desk with four tests. In their names, `#` is their number, counted from `first`.
fn with_tests(input: &str, answer: &str, first: usize) -> Desk {
    let desk = desk();
    for (number, value) in (first..).zip(INPUTS) {
        let name = |pattern: &str| pattern.replace('#', &number.to_string());
        write_test(&desk, &name(input), &name(answer), value);
    }
    desk.write("files.py", WITH_FILES).write("function.cpp", FUNCTION);
    desk
}

/// The problem's limits in milliseconds and MiB, and the time limit of each test that has its own.
#[track_caller]
fn limits(desk: &Desk, package: &str) -> (Value, u64, Vec<Option<u64>>) {
    let report = desk.cairn(&["judge", "--json", "--all-tests", package, "right.py"]).json();
    let own =
        report["submissions"][0]["tests"].as_array().unwrap().iter().map(|it| it["time_limit_ms"].as_u64());
    (report["time_limit_ms"].clone(), report["memory_limit_bytes"].as_u64().unwrap() >> 20, own.collect())
}

fn lemon_task(name: &str, changes: Value) -> Value {
    let subtask = |points, time, tests: &[u32], required: &[&str]| {
        let files = |extension| tests.iter().map(move |test| format!("{name}/{test}.{extension}"));
        let inputs = Vec::from_iter(
            files("in").chain(required.iter().map(|it| format!("{it}_lemon_SUbtaskDEPENDENCE_fLAg"))),
        );
        json!({"fullScore": points, "timeLimit": time, "memoryLimit": 64, "inputFiles": inputs, "outputFiles": Vec::from_iter(files("ans"))})
    };
    let mut task = json!({
        "problemTitle": "加倍", "sourceFileName": name, "inputFileName": "d.in", "outputFileName": "d.out",
        "standardInputCheck": true, "standardOutputCheck": true, "taskType": 0, "comparisonMode": 1,
        "realPrecision": 1, "answerFileExtension": "txt",
        "testCases": [subtask(20, 2000, &[1, 2], &[]), subtask(30, 3000, &[4], &[]), subtask(50, 3000, &[3], &["2"])],
    });
    task.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    task
}

#[test]
fn a_lemon_problem_is_named_within_its_contest() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = with_tests("c/data/d/#.in", "c/data/d/#.ans", 1);
    let contest = |changes| {
        let tasks = [lemon_task("other", json!({"problemTitle": "x"})), lemon_task("d", changes)];
        desk.write("c/exam.cdf", json!({"tasks": tasks}).to_string());
    };
    contest(json!({}));
    desk.cairn(&["judge", "c", "right.py"]).exits(2).says("several problems: other, d").says("c/other");
    desk.cairn(&["judge", "c/e", "right.py"]).exits(2).says("has no problem `e`");
    for address in ["c/d", "c/data/d", "c/exam.cdf/加倍"] {
        assert_judged(&desk, &[address], &["right.py", "small.py", "rough.py"], &["AC 100", "WA 20", "WA 0"]);
    }
    assert_eq!(limits(&desk, "c/d"), (json!(3000), 64, vec![Some(2000), Some(2000), None, None]));

    contest(json!({"standardInputCheck": false, "standardOutputCheck": false}));
    assert_judged(&desk, &["c/d"], &["files.py", "right.py"], &["AC 100", "RE 0"]);
    contest(json!({"comparisonMode": 3}));
    assert_judged(&desk, &["c/d"], &["rough.py"], &["AC 100"]);
    contest(json!({"taskType": 1}));
    desk.write("mine/1.txt", "2").write("mine/2.txt", "4");
    assert_judged(&desk, &["c/d"], &["mine"], &["WA 20"]);
    contest(json!({"taskType": 2, "interactor": "d/lib.h", "interactorName": "d.h", "grader": "d/g.cpp"}));
    desk.write("c/data/d/lib.h", "int d(int);\n").write("c/data/d/g.cpp", GRADER);
    assert_judged(&desk, &["c/d"], &["function.cpp"], &["AC 100"]);

    contest(json!({"comparisonMode": 4, "specialJudge": "d\\check.exe"}));
    desk.write("c/data/d/check.exe", "MZ")
        .cairn(&["judge", "c/d", "right.py"])
        .exits(3)
        .says("put its source beside it");
    desk.write("c/data/d/check.py", "import sys\nopen(sys.argv[5], 'w').write(sys.argv[4])\n");
    assert_judged(&desk, &["c/d"], &["small.py"], &["AC 100"]);
}

#[test]
fn a_lemon_contest_may_be_in_the_binary_form() {
    if !have(&["python3"]) {
        return;
    }
    let number = |number: u32| number.to_be_bytes().to_vec();
    let text = |text: &str| {
        [number(2 * text.len() as u32), text.encode_utf16().flat_map(u16::to_be_bytes).collect()].concat()
    };
    let subtask = |points, test| {
        let files = ["in", "ans"].map(|it| [number(1), text(&format!("d/{test}.{it}"))].concat());
        [[points, 1500, 32].map(number).concat(), files.concat()].concat()
    };
    let names = ["Title", "d", "d.in", "d.out"].map(text).concat();
    let comparison = [number(0), number(1), number(u32::MAX), number(3), text("")].concat();
    let rest =
        [number(1), text("g++"), text("default"), text("out"), number(2), subtask(70, 1), subtask(30, 4)];
    let stream = [text("Exam"), number(1), names, vec![1, 1], comparison, rest.concat(), number(0)].concat();
    let mut file =
        flate2::write::ZlibEncoder::new(b"\x20\x11\x11\x27..........".to_vec(), Default::default());
    file.write_all(&stream).unwrap();
    let (desk, file) = (with_tests("c/data/d/#.in", "c/data/d/#.ans", 1), file.finish().unwrap());
    assert_judged(desk.write("c/exam.cdf", &file), &["c"], &["right.py", "small.py"], &["AC 100", "WA 70"]);
    assert_eq!(limits(&desk, "c"), (json!(1500), 32, vec![None; 2]));
    desk.write("c/exam.cdf", &file[..40]).cairn(&["judge", "c", "right.py"]).exits(3).says("is damaged");
}

#[test]
fn a_cms_task_has_files_by_default_and_subtasks_from_gen_or_its_settings() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = with_tests("p/input/input#.txt", "p/output/output#.txt", 0);
    let task =
        |more: &str| desk.write("p/task.yaml", format!("name: d\ntime_limit: 2.5\nmemory_limit: 64\n{more}"));
    let streams = "infile: ''\noutfile: ''\nn_input: 4\n";
    desk.write("default.py", WITH_FILES.replace("d.in", "input.txt").replace("d.out", "output.txt"));
    assert_judged(task(""), &["p"], &["default.py", "right.py"], &["AC 100", "RE 0"]);
    assert_judged(task(streams), &["p"], &["right.py", "small.py"], &["AC 100", "WA 75"]);
    assert_eq!(limits(&desk, "p"), (json!(2500), 64, vec![None; 4]));
    desk.write("p/gen/GEN", "# ST: 30\n1\n2 # a comment\n#ST: 70\n#COPY: gen/three.txt\n40\n");
    assert_judged(&desk, &["p"], &["small.py"], &["WA 30"]);
    task(&format!("{streams}score_type: GroupMin\nscore_type_parameters: [[45, 3], [55, '003']]\n"));
    assert_judged(&desk, &["p"], &["small.py"], &["WA 45"]);

    for folder in ["p/input", "p/output"] {
        std::fs::remove_dir_all(desk.path(folder)).unwrap();
    }
    task(streams)
        .write("p/gen/three.txt", "3\n")
        .write("p/gen/generator.py", "import sys\nprint(sys.argv[1])\n");
    desk.cairn(&["judge", "p", "right.py"]).exits(3).says("output0.txt, and Cairn cannot generate it");
    assert_judged(
        desk.write("p/sol/solution.py", RIGHT),
        &["p"],
        &["right.py", "small.py"],
        &["AC 100", "WA 30"],
    );
    desk.write("p/check/manager.cpp", "")
        .cairn(&["judge", "p", "right.py"])
        .exits(3)
        .says("communication task");
}

#[test]
fn a_cms_task_may_have_a_checker_a_grader_or_only_outputs() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = with_tests("p/input/input#.txt", "p/output/output#.txt", 0);
    desk.write("p/task.yaml", "name: d\noutput_only: yes\n")
        .write("o.zip", zip_of(&[("output_001.txt", "4")]));
    assert_judged(&desk, &["p"], &["o.zip"], &["WA 25"]);
    desk.write("p/task.yaml", "name: d\ntime_limit: 1\nmemory_limit: 64\ninfile:\noutfile:\n");
    desk.write("p/check/checker", "compiled elsewhere");
    desk.write("p/check/checker.py", "import sys\nprint(1 if open(sys.argv[2]).read().split() == open(sys.argv[3]).read().split() else 0.2)\n");
    assert_judged(&desk, &["p"], &["small.py"], &["WA 80"]);
    desk.write("p/sol/grader.cpp", GRADER).write("p/sol/d.h", "int d(int);\n");
    desk.write("p/sol/grader.py", "import d\nprint(d.d(int(input())))\n")
        .write("function.py", "def d(n): return 2 * n\n");
    assert_judged(&desk, &["p"], &["function.cpp", "function.py"], &["AC 100"; 2]);
}

#[test]
fn luogu_has_limits_and_points_for_each_test() {
    if !have(&["python3"]) {
        return;
    }
    let desk = with_tests("p/d#.in", "p/d#.out", 1);
    let entry = |name, time, score, id| {
        format!("{name}: {{timeLimit: {time}, memoryLimit: 65536, score: {score}, subtaskId: {id}}}\n")
    };
    let config = |scores: [u32; 4], ids: [u32; 4]| {
        let names = ["d1.in", "d2.out", "d3.in", "d4.in"];
        let entries =
            (0..4).map(|at| entry(names[at], if at == 0 { 1000 } else { 2000 }, scores[at], ids[at]));
        desk.write("p/config.yml", entries.collect::<String>())
    };
    assert_judged(config([10, 20, 30, 40], [0; 4]), &["p"], &["right.py", "small.py"], &["AC 100", "WA 60"]);
    assert_eq!(limits(&desk, "p"), (json!(2000), 64, vec![Some(1000), None, None, None]));
    desk.write("p/hack.in", "1\n").write("p/mine.out", "");
    desk.cairn(&["judge", "p", "right.py"]).exits(0).says("hack.in is skipped");
    assert_judged(config([30, 30, 70, 70], [1, 1, 2, 2]), &["p"], &["small.py"], &["WA 30"]);
    desk.cairn(&["judge", "p", "right.py"]).exits(0).says("a subtask earns the points of its lowest test");
    desk.write("p/config.yml", "d1.in:\n\tscore: 1\n")
        .cairn(&["judge", "p", "right.py"])
        .exits(3)
        .says("config.yml");
}

#[test]
fn dmoj_has_batches_an_archive_and_checkers() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = with_tests("p/#.in", "p/#.out", 1);
    let case = |number| format!("in: {number}.in, out: {number}.out");
    let cases = format!(
        "test_cases:\n- {{{}, points: 10}}\n- {{points: 20, batched: [{{{}}}]}}\n- {{points: 30, batched: [{{{}}}]}}\n\
         - {{points: 40, dependencies: [1], batched: [{{{}}}]}}\n",
        case(1),
        case(4),
        case(2),
        case(3)
    );
    let init = |more: &str| desk.write("p/init.yml", format!("{cases}{more}"));
    assert_judged(init(""), &["p"], &["right.py", "small.py", "rough.py"], &["AC 100", "WA 40", "WA 0"]);
    assert_judged(
        init("checker: {name: floatsabs, args: {precision: 1}}"),
        &["p"],
        &["rough.py"],
        &["AC 100"],
    );
    desk.write("p/any_sign.py", TESTLIB_CHECKER);
    init("checker: {name: bridged, args: {files: [any_sign.py, testlib.h], lang: PY3, type: testlib}}");
    assert_judged(&desk, &["p"], &["negated.py"], &["AC 100"]);
    desk.write("p/half.py", "from dmoj.result import CheckerResult\ndef check(out, ans, part, point_value, **_):\n    return out == ans or CheckerResult(True, part * point_value)\n");
    assert_judged(
        init("checker: {name: half.py, args: {part: 0.5}}"),
        &["p"],
        &["right.py", "small.py"],
        &["AC 100", "WA 50"],
    );
    desk.write("p/g.cpp", GRADER).write("p/d.h", "#pragma once\nint d(int);\n");
    desk.write("with_main.cpp", "int d(int n) { return 2 * n; }\nint main() {}\n");
    assert_judged(
        init("signature_grader: {entry: g.cpp, header: d.h}"),
        &["p"],
        &["function.cpp", "with_main.cpp"],
        &["AC 100"; 2],
    );
    init("custom_judge: x.py").cairn(&["judge", "p", "right.py"]).exits(3).says("custom_judge");

    let files = [
        ("d.0.in", "1"),
        ("d.0.out", "2"),
        ("d.1.1.in", "2"),
        ("d.1.1.out", "4"),
        ("d.1.2.in", "40"),
        ("d.1.2.out", "80"),
    ];
    desk.write("q/d.zip", zip_of(&files))
        .write("q/init.yml", "archive: d.zip\ntest_cases: {case_points: [30, 70]}\n");
    assert_judged(&desk, &["q"], &["right.py", "small.py"], &["AC 100", "WA 30"]);
}

#[test]
fn uoj_has_subtasks_extra_tests_and_implementers() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let desk = with_tests("p/d#.in", "p/d#.out", 1);
    let conf = |more: &str| {
        let names = "input_pre d\ninput_suf in\noutput_pre d\noutput_suf out";
        desk.write(
            "p/problem.conf",
            format!("use_builtin_judger on\nn_tests 4\ntime_limit 2\nmemory_limit 64\n{names}\n{more}\n"),
        )
    };
    let plain = |more: &str| conf(&format!("use_builtin_checker ncmp\n{more}"));
    assert_judged(plain("time_limit_2 1"), &["p"], &["right.py", "small.py"], &["AC 100", "WA 75"]);
    assert_eq!(limits(&desk, "p"), (json!(2000), 64, vec![None, Some(1000), None, None]));
    plain(
        "n_subtasks 2\nsubtask_end_1 2\nsubtask_score_1 35\nsubtask_end_2 4\nsubtask_score_2 65\nsubtask_dependence_2 1",
    );
    assert_judged(&desk, &["p"], &["small.py"], &["WA 35"]);
    desk.write("p/ex_d1.in", "5\n").write("p/ex_d1.out", "11\n");
    assert_judged(plain("n_ex_tests 1"), &["p"], &["right.py"], &["WA 100"]);
    assert_judged(plain("submit_answer on").write("mine/d3.out", "6"), &["p"], &["mine"], &["WA 25"]);
    desk.write("p/chk.py", "import sys\nprint('ok ' if open(sys.argv[2]).read() == open(sys.argv[3]).read() else 'points 0.2', file=sys.stderr)\n");
    assert_judged(conf(""), &["p"], &["small.py"], &["WA 80"]);

    plain("with_implementer on\ntoken abc")
        .cairn(&["judge", "p", "function.cpp"])
        .exits(3)
        .says("no require/implementer.cpp");
    desk.write("p/require/implementer.cpp", GRADER.replace("<< d(n)", "<< \"abc\\n\" << d(n)"))
        .write("p/require/d.h", "int d(int);\n");
    assert_judged(&desk, &["p"], &["function.cpp"], &["AC 100"]);
    desk.write("p/problem.conf", "n_tests 4\n")
        .cairn(&["judge", "p", "right.py"])
        .exits(3)
        .says("its own judger");
}

#[test]
fn syzoj_has_subtasks_and_checkers_in_both_of_its_forms() {
    if !have(&["python3"]) {
        return;
    }
    let desk = with_tests("p/data/d#.in", "p/data/d#.out", 1);
    desk.write(
        "p/data/spj_python3.py",
        "print(100 * (abs(int(open('user_out').read())) == int(open('answer').read())))\n",
    );
    assert_judged(&desk, &["p/data"], &["negated.py", "small.py"], &["AC 100", "WA 75"]);
    let subtasks = "subtasks: [{score: 30, type: min, cases: [1, 2]}, {score: 70, type: sum, cases: [3, 4]}]";
    desk.write("p/data/data.yml", format!("{subtasks}\ninputFile: d#.in\noutputFile: d#.out\n"));
    desk.write("p/statement.md", "The settings are one level down.");
    assert_judged(&desk, &["p"], &["negated.py", "small.py"], &["WA 0", "WA 65"]);

    let for_all = "cases-global: {time-limit: 1500ms, memory-limit: 64MB, input-data: 'data/d{name}.in', answer-data: 'data/d{name}.out'}";
    let subtasks = "subtasks: [{score: 40, testcases: [1, 2]}, {score: 60, testcases: [2, 4]}]";
    desk.write(
        "p/problem.yml",
        format!("cases: 4\n{for_all}\n{subtasks}\nchecker: {{type: syzoj2, checker: data/spj_python3.py}}\n"),
    );
    assert_judged(&desk, &["p"], &["negated.py", "small.py"], &["AC 100", "WA 40"]);
    assert_eq!(limits(&desk, "p"), (json!(1500), 64, vec![None; 4]));
}

#[test]
fn the_tests_of_several_problems_are_never_taken_for_one_and_unread_settings_are_named() {
    let opened = |names: &[&str], flags: &[&str]| {
        let desk = Desk::new();
        for (name, number) in names.iter().flat_map(|name| (1..=5).map(move |number| (name, number))) {
            write_test(&desk, &format!("p/{name}{number}.in"), &format!("p/{name}{number}.out"), 1);
        }
        desk.write("p/limits.ini", "time = 1").cairn(&[&["import", "p", "--out", "q"], flags].concat())
    };
    for names in [["candy/", "pair/"], ["data/A/", "data/B/"], ["day1/T1/a", "day1/T2/a"], ["candy", "pair"]]
    {
        opened(&names, &[]).exits(2).says("several problems").says("--one-problem");
        opened(&names, &["--one-problem"]).exits(0);
    }
    for names in
        [["candy/subtask1/", "candy/subtask2/"], ["small/", "large/"], ["1/", "2/"], ["random", "chain"]]
    {
        opened(&names, &[]).exits(0).says("limits.ini is not read");
    }
    let desk = with_tests("p/#.in", "p/#.out", 1);
    desk.write("p/config.yaml", "time: 1s").write("p/problem.conf", "time_limit 9");
    desk.cairn(&["import", "p", "--out", "q"]).exits(0).says("problem.conf is not read");
}
