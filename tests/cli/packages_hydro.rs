//! Hydro problems.

use crate::packages_support::*;
use crate::support::{Desk, have};

fn package(config: &str) -> Desk {
    let desk = desk();
    desk.write("p/1/problem.yaml", "title: 加倍\n")
        .write("p/1/problem.md", "输出两倍。\n")
        .write("p/1/testdata/config.yaml", config);
    for (name, number) in [("a1-1", 1), ("a2-1", 2), ("a2-2", 20), ("a3-1", 3)] {
        write_test(&desk, &format!("p/1/testdata/{name}.in"), &format!("p/1/testdata/{name}.out"), number);
    }
    desk
}

#[test]
fn subtasks_are_scored_as_on_hydro() {
    if !have(&["python3"]) {
        return;
    }
    let config = "time: 2000
checker_type: testlib
checker: check.py
subtasks:
- {id: 1, score: 19, cases: [{input: a1-1.in, output: a1-1.out}]}
- {id: 2, type: sum, cases: [{input: a2-1.in, output: a2-1.out, score: 15}, {input: a2-2.in, output: a2-2.out}]}
- {id: 3, if: [2], cases: [{input: a3-1.in, output: a3-1.out}]}
";
    let desk = package(config);
    assert_judged(
        desk.write("p/1/testdata/check.py", TESTLIB_CHECKER),
        &["p"],
        &["negated.py", "small.py"],
        &["AC 100", "WA 34"],
    );
    assert!(
        desk.read("imported/problem.toml").contains("2000ms")
            && desk.path("imported/statement.zh.md").is_file()
    );
}

#[test]
fn without_a_list_of_tests_the_file_names_give_the_subtasks() {
    if !have(&["python3"]) {
        return;
    }
    let desk = package("");
    desk.write("trailing.py", include_str!("../fixtures/packages_hydro/trailing_space.py"));
    assert_eq!(judged(&desk, &["p", "trailing.py", "small.py"]), ["AC 100", "WA 67"]);
    desk.write("p/1/testdata/config.yaml", "checker_type: strict\n")
        .write("unended.py", include_str!("../fixtures/packages_hydro/no_line_end.py"));
    let results = judged(&desk, &["p", "unended.py", "trailing.py"]);
    assert!(results[0] == "AC 100" && results[1].ends_with(" 0"), "{results:?}");
}

#[test]
fn unsupported_features_that_could_change_a_verdict_are_errors() {
    let limits =
        "cases:\n- {input: a1-1.in, output: a1-1.out, time: 3s}\n- {input: a2-1.in, output: a2-1.out}\n";
    for (config, message) in [
        ("filename: double\n", "double.in"),
        ("type: submit_answer\n", "submit_answer"),
        ("checker_type: syzoj\nchecker: c.cpp\n", "--checker"),
        ("user_extra_files: [grader.cpp]\n", "grader.cpp"),
        ("cases: [{input: a1-1.in}]\n", "has no answer"),
        (limits, "--time-limit"),
    ] {
        package(config).cairn(&["import", "p", "--out", "ours"]).exits(3).says(message);
    }
    package(limits).cairn(&["import", "p", "--out", "ours", "--time-limit", "3s"]).exits(0);
}
