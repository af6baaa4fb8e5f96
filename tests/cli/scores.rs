//! Scores that come from a package's checker or grader, and checkers that reject the jury.

use crate::packages_icpc::{NEW, package};
use crate::packages_support::*;
use crate::support::{Desk, Ran, have, peer};

const VALIDATOR: &str = include_str!("../fixtures/scores/validator.py");
const GRADER: &str = include_str!("../fixtures/scores/grader.py");
const POINTS_CHECKER: &str = include_str!("../fixtures/scores/points_checker.py");
const CUSTOM_SCORE: &str = "type: scoring\nvalidation: custom score\n";

/// A package whose validator gives the score that the solution prints after its answer. `own.py` prints the
/// input as its score, and `part.py` does so too but is wrong for inputs of 10 or more.
fn scored(settings: &str, tests: &[(&str, u32)], groups: &[(&str, &str)]) -> Desk {
    let desk = package(settings, tests);
    desk.write("p/output_validators/v.py", VALIDATOR)
        .write("own.py", "n = int(input())\nprint(2 * n, n)\n")
        .write("part.py", "n = int(input())\nprint(2 * n if n < 10 else 0, n)\n");
    let file = if settings.contains("2025-09") { "test_group.yaml" } else { "testdata.yaml" };
    for (folder, text) in groups {
        desk.write(&format!("p/data/{folder}/{file}"), text);
    }
    desk
}

/// A legacy package, and the results of `own.py` and `part.py` on it.
struct LegacyCase {
    groups: &'static [(&'static str, &'static str)],
    results: [&'static str; 2],
}

const LEGACY_TESTS: [(&str, u32); 5] =
    [("sample/1", 1), ("secret/a/x/1", 2), ("secret/a/x/2", 4), ("secret/b/1", 20), ("secret/b/2", 6)];

const LEGACY_CASES: [LegacyCase; 7] = [
    // By default scores are summed, and each group stops at its first failure.
    LegacyCase { groups: &[], results: ["AC 33", "WA 7"] },
    LegacyCase { groups: &[(".", "on_reject: continue")], results: ["AC 33", "WA 13"] },
    LegacyCase {
        groups: &[
            (".", "grader_flags: ignore_sample"),
            ("secret", "grader_flags: max"),
            ("secret/a/x", "grader_flags: avg"),
        ],
        results: ["AC 20", "WA 3"],
    },
    LegacyCase { groups: &[("secret", "grader_flags: min\nreject_score: -5")], results: ["AC 3", "WA -4"] },
    // Without a full score, nothing says that the failed test cost points.
    LegacyCase { groups: &[("secret/b", "grader_flags: always_accept")], results: ["AC 33", "AC 7"] },
    LegacyCase {
        groups: &[("secret", "grader_flags: accept_if_any_accepted"), (".", "range: 0 33")],
        results: ["AC 33", "WA 7"],
    },
    LegacyCase {
        groups: &[("secret/a", "grading: custom\ngrader_flags: '300'"), ("secret/a/x", "grading: default")],
        results: ["AC 77", "WA 51"],
    },
];

fn legacy(case: &LegacyCase) -> Desk {
    let desk = scored(CUSTOM_SCORE, &LEGACY_TESTS, case.groups);
    desk.write("p/graders/grader.py", GRADER);
    desk
}

#[test]
fn legacy_groups_combine_the_validators_scores_by_their_own_rules() {
    if !have(&["python3"]) {
        return;
    }
    for case in &LEGACY_CASES {
        assert_eq!(judged(&legacy(case), &["p", "own.py", "part.py"]), case.results, "{:?}", case.groups);
    }
}

#[test]
#[ignore = "needs problemtools"]
fn problemtools_gives_the_same_legacy_scores() {
    let Some(tool) = peer("problemtools/bin/verifyproblem").filter(|_| have(&["pypy3"])) else { return };
    for case in &LEGACY_CASES {
        let desk = legacy(case);
        desk.write("p/problem_statement/problem.en.tex", "\\problemname{Double}\n");
        for name in ["own.py", "part.py"] {
            desk.write(&format!("p/submissions/accepted/{name}"), desk.read(name));
        }
        let theirs = Ran::of(desk.command(&tool).args(["p", "-p", "submissions", "-t", "5"]), "");
        for (name, result) in ["own.py", "part.py"].into_iter().zip(case.results) {
            let score = format!("({})", result.split(' ').nth(1).unwrap());
            let mut lines = theirs.stdout.lines().chain(theirs.stderr.lines());
            // It prints no score for a rejected submission.
            let agrees =
                |line: &str| line.contains(&score) || result.starts_with("WA") && line.contains("got WA [");
            assert!(lines.any(|line| line.contains(name) && agrees(line)), "{name} {result}: {theirs:?}");
        }
    }
}

#[test]
fn an_accepted_output_is_accepted_with_any_score() {
    if !have(&["python3"]) {
        return;
    }
    let desk = scored(CUSTOM_SCORE, &[("sample/1", 0), ("secret/g/inner/1", 1000)], &[]);
    let report = desk.cairn(&["judge", "p", "own.py", "--json"]).exits(0).json();
    let tests = &report["submissions"][0]["tests"];
    assert!(
        report["full_score"].is_null() && tests[0]["points"] == 0 && tests[1]["points"] == 1000,
        "{report}"
    );
    desk.cairn(&["judge", "p", "own.py"]).exits(0).says("1000: sample 0, g 1000");
    desk.write("out", "2000 0.25\n")
        .cairn(&["check", "p", "p/data/secret/g/inner/1.in", "out"])
        .exits(0)
        .says("0.25");

    desk.cairn(&["import", "p", "--out", "ours"]).exits(0).says("becomes a pass-fail problem");
    desk.cairn(&["build", "p"]).exits(0).says("becomes a pass-fail problem");
    for converted in ["ours", "build/p"] {
        assert_eq!(judged(&desk, &[converted, "own.py", "part.py"]), ["AC 100", "WA 0"]);
    }
    let flags = ["--checker", "p/output_validators/v.py", "--checker-protocol", "kattis"];
    assert_eq!(judged(&desk, &[&["p/data", "own.py"], &flags[..]].concat()), ["AC 100"]);
}

#[test]
fn the_range_gives_the_full_score_and_the_objective_its_direction() {
    if !have(&["python3"]) {
        return;
    }
    let groups = [("secret/g", "range: 0 10\ngrader_flags: min")];
    let desk = scored(CUSTOM_SCORE, &[("secret/g/1", 7), ("secret/g/2", 9)], &groups);
    desk.cairn(&["judge", "p", "own.py"]).exits(0).says("7 of 10");
    assert_judged(&desk, &["p"], &["own.py"], &["AC 7"]);
    desk.write("p/problem.yaml", format!("{CUSTOM_SCORE}grading: {{objective: min}}\n"));
    desk.cairn(&["judge", "p", "own.py"]).exits(0).says("7 (lower is better)");
    desk.write("p/data/secret/g/testdata.yaml", "range: 0 10\n");
    desk.cairn(&["judge", "p", "own.py"]).exits(3).says("must be from 0 to 10");
    desk.write("p/data/secret/g/testdata.yaml", "range: 10\n");
    desk.cairn(&["judge", "p", "own.py"]).exits(0).says("the scoring is skipped").says("`range` must be");
}

#[test]
fn a_custom_grader_is_run_or_refused_and_its_failure_is_the_problems() {
    if !have(&["python3"]) {
        return;
    }
    let groups =
        [("secret/g", "grading: custom\ngrader_flags: '100'"), ("secret/g/inner", "grading: default")];
    let desk = scored(CUSTOM_SCORE, &[("secret/g/inner/1", 4)], &groups);
    desk.cairn(&["judge", "p", "own.py"]).exits(3).says("graders/ has no grader");
    assert_eq!(judged(desk.write("p/graders/g.py", GRADER), &["p", "own.py"]), ["AC 25"]);
    for command in [
        &["import", "p", "--out", "ours"][..],
        &["build", "p"],
        &["export", "p", "--format", "hydro", "--out", "p.zip"],
    ] {
        desk.cairn(command).exits(3).says("a custom grader decides its results");
    }
    desk.write("p/graders/g.py", "print('WA 3')\n").cairn(&["judge", "p", "own.py"]).exits(1).says("grader");
    for broken in ["print('AC')", "print('JE 0')", "print('AC nan')", "raise SystemExit(1)"] {
        desk.write("p/graders/g.py", broken).cairn(&["judge", "p", "own.py"]).exits(3).says("secret/g");
    }
    // A grader decides the verdict of a pass-fail problem too.
    desk.write("p/problem.yaml", "validation: custom\n").write("p/graders/g.py", "print('AC 0')\n");
    assert_eq!(judged(&desk, &["p", "negated.py"]), ["AC 100"]);
}

#[test]
fn the_current_format_has_bounded_and_unbounded_groups() {
    if !have(&["python3"]) {
        return;
    }
    let (settings, tests) =
        (format!("{NEW}type: scoring\n"), [("secret/a/1", 4), ("secret/b/1", 20), ("secret/b/2", 6)]);
    let with =
        |secret, a, b| scored(&settings, &tests, &[("secret", secret), ("secret/a", a), ("secret/b", b)]);
    let (sum, min) = ("score_aggregation: sum", "score_aggregation: min");
    let desk = with("max_score: unbounded", sum, sum);
    assert_eq!(judged(&desk, &["p", "own.py", "part.py"]), ["AC 30", "WA 10"]);
    desk.cairn(&["judge", "p", "right.py"]).exits(3).says("wrote no score.txt");
    assert_eq!(
        judged(&with("{max_score: unbounded, score_aggregation: min}", sum, min), &["p", "own.py"]),
        ["AC 4"]
    );

    let b = "{max_score: 60, score_aggregation: sum}";
    let desk = with("", "{max_score: 40, score_aggregation: min}", b);
    assert_judged(&desk, &["p"], &["right.py", "own.py", "part.py"], &["AC 100", "AC 30", "WA 10"]);
    with("", "{max_score: 3, score_aggregation: min}", b).cairn(&["judge", "p", "own.py"]).exits(3);
    with("", "max_score: 40", b).cairn(&["judge", "p", "own.py"]).exits(3).says("pass-fail");
    let desk = with("score_aggregation: pass-fail", "max_score: 40", "max_score: 60");
    assert_judged(&desk, &["p"], &["right.py", "small.py"], &["AC 100", "WA 0"]);
}

#[test]
fn on_domjudge_a_group_has_one_accept_score() {
    if !have(&["python3"]) {
        return;
    }
    let desk = package(
        "type: scoring\n",
        &[("sample/1", 1), ("secret/a/1", 2), ("secret/a/2", 3), ("secret/b/1", 20)],
    );
    desk.write("p/data/secret/a/testdata.yaml", "accept_score: 30")
        .write("p/data/secret/b/testdata.yaml", "accept_score: 70");
    assert_judged(&desk, &["p"], &["right.py", "small.py"], &["AC 131", "WA 61"]);
    desk.write("p/submissions/accepted/a.py", format!("# @EXPECTED_SCORE@: 100\n{RIGHT}"));
    assert_judged(&desk, &["p"], &["right.py", "small.py"], &["AC 100", "WA 30"]);
}

#[test]
fn on_domjudge_a_folder_without_settings_earns_nothing() {
    if !have(&["python3"]) {
        return;
    }
    let desk = scored(CUSTOM_SCORE, &[("sample/1", 1), ("secret/a/1", 2)], &[("secret/a", "range: 0 100")]);
    assert_eq!(judged(&desk, &["p", "own.py"]), ["AC 3"]);
    desk.write("p/submissions/accepted/a.py", format!("# @EXPECTED_SCORE@: 2\n{}", desk.read("own.py")));
    assert_eq!(judged(&desk, &["p", "own.py"]), ["AC 2"]);
}

/// A Polygon package with two tests that have these attributes.
fn polygon(attributes: &str, checker: &str) -> Desk {
    let desk = desk();
    let xml = format!(
        "<problem><judging><testset name='tests'><input-path-pattern>%d</input-path-pattern>\
         <answer-path-pattern>%d.a</answer-path-pattern><tests><test {attributes}/><test {attributes}/></tests>\
         </testset></judging><assets><checker><source path='c.py'/></checker></assets></problem>"
    );
    desk.write("p/problem.xml", xml).write("p/c.py", checker).write("half.py", "print(input())\n");
    write_test(&desk, "p/1", "p/1.a", 2);
    write_test(&desk, "p/2", "p/2.a", 20);
    desk
}

#[test]
fn polygon_points_are_out_of_the_tests_points_if_it_has_any() {
    if !have(&["python3"]) {
        return;
    }
    let results = |attributes, checker| {
        judged(&polygon(attributes, checker), &["p", "right.py", "half.py", "negated.py"])
    };
    assert_eq!(results("points='10'", POINTS_CHECKER), ["AC 20", "WA 10", "WA 0"]);
    assert_eq!(results("points='0.0'", POINTS_CHECKER), ["AC 20", "AC 10", "WA 0"]);
    assert_eq!(results("", POINTS_CHECKER), ["AC 100", "AC 100", "WA 0"]);
    // The jury's answer gets half of the points, so that much is accepted.
    assert_eq!(results("points='20'", POINTS_CHECKER), ["AC 20", "WA 10", "WA 0"]);
    let ok_or_half = include_str!("../fixtures/scores/ok_or_half_checker.py");
    assert_eq!(results("", ok_or_half), ["AC 100", "WA 0", "WA 0"]);
}

#[test]
fn a_checker_that_rejects_the_jury_is_the_problems_fault_in_every_format() {
    if !have(&["python3"]) {
        return;
    }
    let rejects = |code| format!("raise SystemExit({code})\n");
    let is_refused = |desk: &Desk, arguments: &[&str], why| {
        desk.cairn(&[&["judge"], arguments, &["right.py"]].concat()).exits(3).says(why);
    };
    let desk = polygon("", &rejects(1));
    is_refused(&desk, &["p"], "rejects the jury's own answer");
    desk.write("4", "4\n").cairn(&["check", "p", "p/1", "4"]).exits(3).says("jury's own answer");
    desk.cairn(&["import", "p", "--out", "ours"]).exits(0);
    is_refused(&desk, &["ours"], "jury's own answer");

    write_test(&desk, "plain/1.in", "plain/1.out", 2);
    is_refused(&desk, &["plain", "--checker", "p/c.py"], "rejects the jury's own answer");
    is_refused(
        desk.write("ten.py", POINTS_CHECKER),
        &["plain", "--checker", "ten.py"],
        "only 10% of the points",
    );
    desk.write("plain/config.yaml", "checker_type: hustoj\nchecker: c.py\n").write("plain/c.py", rejects(9));
    is_refused(&desk, &["plain"], "rejects the jury's own answer");

    for (validation, role) in [("custom", "checker"), ("custom interactive", "interactor")] {
        let desk = package(&format!("validation: {validation}\n"), &[("secret/1", 20)]);
        desk.write("p/output_validators/v.py", rejects(43)).write("p/submissions/accepted/a.py", RIGHT);
        let ran = desk.cairn(&["judge", "p", "negated.py"]).exits(3);
        ran.says(&format!("the {role} rejects the jury's own solution"));
    }
}

#[test]
fn an_answer_file_that_is_not_an_output_does_not_excuse_a_wrong_solution() {
    if !have(&["python3"]) {
        return;
    }
    let desk = package("validation: custom\n", &[("secret/1", 20)]);
    desk.write("p/data/secret/1.ans", "1\n")
        .write("p/output_validators/v.py", include_str!("../fixtures/scores/twice_the_input.py"));
    desk.cairn(&["judge", "p", "negated.py"]).exits(1).says("rejects the answer file too");
    desk.write("p/submissions/accepted/a.py", RIGHT).write("one.py", "print(1)\n");
    assert_eq!(judged(&desk, &["p", "right.py", "negated.py", "one.py"]), ["AC 100", "WA 0", "WA 0"]);
}
