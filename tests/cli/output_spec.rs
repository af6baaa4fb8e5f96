//! A problem with several right answers: a permutation without fixed points, checked by `output.spec`.

use crate::checker::STD;
use crate::export::{FORMATS, export};
use crate::support::{Desk, Ran, have, peer};

pub(crate) const SPEC: &str = "either \"-1\" or {\n  p[n]: permutation\n  assert all i in 1..n: p[i] != i else \"this is a fixed point\"\n}\n";
pub(crate) const OTHER_SOLUTION: &str = include_str!("../fixtures/output_spec/rotate_back.py");
const WRONG: &str = "p/submissions/wrong_answer/reverse.py";

/// The problem `p`, with this checker and no output spec.
pub(crate) fn derangement(checker: &str) -> Desk {
    let desk = Desk::new();
    let tests = String::from_iter([1, 4, 5, 9].map(|n| format!("[[tests]]\nname = 'n{n}'\ninput = '{n}'\n")));
    let head = format!(
        "format = 2\ntitle = 'T'\nreference = 'submissions/accepted/rotate.py'\nchecker = '{checker}'"
    );
    desk.write("p/problem.toml", format!("{head}\n{tests}")).write("p/input.spec", "n: 1..9\n");
    desk.write("p/submissions/accepted/rotate.py", include_str!("../fixtures/output_spec/rotate.py"));
    desk
}

fn with_submissions() -> Desk {
    let desk = derangement("output.spec");
    desk.write("p/output.spec", SPEC).write("p/submissions/accepted/back.py", OTHER_SOLUTION);
    desk.write(WRONG, include_str!("../fixtures/output_spec/faulty/reverse.py"));
    desk.write("in", "3\n").write("ans", "2 3 1\n").write("right", "3 1 2\n").write("wrong", "3 2 1\n");
    desk
}

#[test]
fn check_keeps_the_three_outcomes_apart() {
    let desk = with_submissions();
    desk.cairn(&["check", "p", "in", "right", "ans"]).exits(0);
    desk.cairn(&["check", "p", "in", "wrong", "ans"]).exits(1).says("p[2]=2, i=2: this is a fixed point");
    desk.cairn(&["check", "p", "in", "right", "wrong"]).exits(3).says("in the jury's answer");
    desk.write("none", "-1\n")
        .cairn(&["check", "p", "in", "right", "none"])
        .exits(3)
        .says("a valid solution");
    desk.write("p/output.spec", "p[m]: permutation\n")
        .cairn(&["build", "p"])
        .exits(3)
        .says("output.spec:1:3");
}

#[test]
fn every_protocol_works() {
    let desk = with_submissions();
    let call = |line: &str, output: &str| {
        let line = format!("p/output.spec --protocol {}", line.replace("OUT", output));
        desk.write("input", "3\n")
            .write("answer", "2 3 1\n")
            .write("user_out", desk.read(output))
            .write("dir/x", "");
        Ran::of(desk.command(STD).args(line.split(' ')), desk.read(output))
    };
    for (line, codes) in
        [("testlib in OUT ans", [0, 1]), ("kattis in ans dir", [42, 43]), ("hustoj in ans OUT", [0, 1])]
    {
        assert_eq!(["right", "wrong"].map(|output| call(line, output).code.unwrap()), codes, "{line}");
    }
    for (line, scores) in [("cms in ans OUT", ["1.0\n", "0.0\n"]), ("syzoj", ["100\n", "0\n"])] {
        assert_eq!(["right", "wrong"].map(|output| call(line, output).stdout), scores, "{line}");
    }
    call("lemon in OUT ans 10 score message", "right").exits(0);
    assert_eq!(desk.read("score").trim(), "10");
    call("qduoj in OUT", "right").exits(3).says("needs the jury's answer");
    desk.write("p/output.spec", "p[n]: permutation\nassert all i in 1..n: p[i] != i\n");
    assert_eq!(["right", "wrong"].map(|output| call("qduoj in OUT", output).code.unwrap()), [0, 1]);
}

#[test]
fn diff_shows_only_the_case_that_is_wrong() {
    let desk = with_submissions();
    desk.write("p/input.spec", "cases 1..5 until eof { n: 1..9 }\n").write("in", "3\n3\n");
    desk.write("ans", "2 3 1\n2 3 1\n").write("right", "3 1 2\n3 1 2\n").write("wrong", "3 1 2\n3 2 1\n");
    let diff = |output| desk.cairn(&["diff", "ans", output, "--problem", "p", "--input", "in"]);
    diff("right").exits(0).says("no difference under `output.spec`");
    let shown = diff("wrong").exits(1).says("2 | 3 2 1").says("diagnosis: case 2: p[2]=2");
    assert!(!shown.stdout.contains("3 1 2"), "{shown:?}");
    desk.cairn(&["diff", "ans", "right", "--problem", "p"]).exits(1).says("--input");
    desk.cairn(&["diff", "wrong", "ans", "--problem", "p", "--input", "in"]).exits(3).says("jury's answer");
}

#[test]
fn judge_stress_plan_and_built_packages_use_the_spec() {
    if !have(&["python3"]) {
        return;
    }
    let desk = with_submissions();
    desk.cairn(&["build", "p"]).exits(0);
    for problem in ["p", "build/p"] {
        let judged = desk.cairn(&["judge", problem, "p/submissions", "--json"]).says("this is a fixed point");
        assert_eq!(judged.verdicts(), ["AC", "AC", "WA"]);
    }
    desk.cairn(&["stress", "p", "p/submissions/accepted/back.py", "--time", "2s"]).exits(0);
    desk.cairn(&["stress", "p", WRONG]).exits(1).says("input     3\n").says("this is a fixed point");
    let settings = desk.read("p/problem.toml");
    desk.write("p/problem.toml", settings.split("[[tests]]").next().unwrap());
    desk.cairn(&["plan", "p", "--time", "3s"]).exits(0);
    assert_eq!(desk.cairn(&["judge", "p", "p/submissions", "--json"]).verdicts(), ["AC", "AC", "WA"]);
}

#[test]
fn an_export_carries_the_spec_as_a_cpp_checker() {
    if have(&["python3", "g++"]) {
        let desk = with_submissions();
        for format in FORMATS {
            export(&desk, "p", format, &format!("{format}.zip"), &[]).exits(0);
        }
        for format in ["icpc", "qduoj"] {
            let ran = export(&desk, "p", format, "out.zip", &["--check", "--json"]).exits(0);
            assert_eq!(ran.json()["problems"][0]["check"]["submissions"][2]["judge"], "WA", "{ran:?}");
        }
    }
}

#[test]
fn an_output_spec_that_is_not_used_gets_a_warning() {
    let desk = derangement("tokens");
    desk.write("p/output.spec", SPEC).write("in", "2\n").write("out", "2 1\n");
    desk.cairn(&["check", "p", "in", "out", "out"]).says("output.spec is not used");
}

#[test]
fn new_starts_with_the_parts_that_are_asked_for() {
    let desk = Desk::new();
    desk.cairn(&["new", "spec", "--output-spec"]).exits(0).says("input.spec, output.spec and");
    desk.cairn(&["new", "both", "--interactor", "--checker"]).exits(2);
    desk.write("in", "3\n5 5 5\n").write("out", "2 3\n").cairn(&["check", "spec", "in", "out"]).exits(0);
    desk.write("out", "2 2\n").cairn(&["check", "spec", "in", "out"]).exits(1);
    if have(&["g++"]) {
        desk.cairn(&["new", "talk", "--interactor", "--validator"]).exits(0);
        desk.cairn(&["judge", "talk", "talk/submissions"]).exits(0);
        desk.write("first.c", "#include <stdio.h>\nint main() { puts(\"! 1\"); }\n");
        desk.cairn(&["judge", "talk", "first.c"]).exits(1).says("this is not a peak");
        desk.write("in", "1\n999\n").cairn(&["validate", "talk", "in"]).exits(1).says("ends in 999");
    }
}

#[test]
#[ignore = "needs testlib"]
fn the_templates_checker_agrees_with_its_output_spec() {
    let Some(testlib) = peer("testlib/testlib.h").filter(|_| have(&["g++"])) else { return };
    let desk = Desk::new();
    desk.cairn(&["new", "p", "--output-spec", "--checker"]).exits(0).says("testlib.h");
    desk.write("p/testlib.h", std::fs::read(testlib).unwrap());
    desk.cairn(&["verify", "p"]).says("output.spec and checker.cpp agree on");
}
