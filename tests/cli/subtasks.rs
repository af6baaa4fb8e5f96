//! Groups, partial scores and interaction.

use serde_json::{Value, json};

use crate::judge::verdicts;
use crate::support::{CAIRN, Desk, Ran, have, repository};

macro_rules! fixture {
    ($name:literal) => {
        include_str!(concat!("../fixtures/subtasks/", $name))
    };
}

/// Doubles a number. `small` holds 1 and 2; `large` holds 50, 60 and, at twice the weight, 70.
fn doubling(settings: &str, large: &str) -> Desk {
    let desk = Desk::new();
    let test = |number: u32| {
        let (group, weight) = (if number < 10 { "small" } else { "large" }, 1 + number / 70);
        format!(
            "[[tests]]\nname = \"t\"\ngenerator = \"spec n={number}\"\ngroup = \"{group}\"\nweight = {weight}\n"
        )
    };
    let groups = format!(
        "[groups.small]\npoints = 20\nconstants = {{ MAX = 9 }}\n[groups.large]\npoints = 80\n{large}\n"
    );
    let tests: String = [1, 2, 50, 60, 70].map(test).concat();
    desk.write(
        "p/problem.toml",
        format!("format = 1\ntitle = \"Double\"\nreference = \"ok.py\"\n{settings}\n{groups}{tests}"),
    );
    desk.write("p/input.spec", "const MAX = 100\nn: 1..MAX\n").write("p/ok.py", fixture!("double.py"));
    desk
}

/// The total and each group's score, for a solution that is one too high on `miss`.
fn scores(desk: &Desk, miss: u32) -> Value {
    desk.write("a.py", fixture!("faulty/double_but_one.py").replace("WRONG_ON", &miss.to_string()));
    let judged = desk.cairn(&["judge", "p", "a.py", "--json"]).json()["submissions"][0].take();
    json!([judged["score"], judged["groups"][0]["score"], judged["groups"][1]["score"]])
}

#[test]
fn groups_score_all_or_nothing_or_summed_and_can_require_each_other() {
    if !have(&["python3"]) {
        return;
    }
    assert_eq!(scores(&doubling("", ""), 0), json!([100, 20, 80]));
    assert_eq!(scores(&doubling("", ""), 60), json!([20, 20, 0]));
    assert_eq!(scores(&doubling("", ""), 2), json!([80, 0, 80]));
    assert_eq!(scores(&doubling("", "requires = \"small\""), 2), json!([0, 0, 0]));
    let summed = doubling("", "scoring = \"sum\"");
    assert_eq!(scores(&summed, 50), json!([80, 20, 60]));
    assert_eq!(scores(&summed, 70), json!([60, 20, 40]));
    summed.cairn(&["judge", "p", "a.py"]).exits(1).says("60 of 100: small 20/20, large 40/80 (WA)");
    summed.cairn(&["judge", "p", "a.py", "--csv"]).says("group small,group large").says(",20,40,AC,");
    summed.cairn(&["judge", "p", "a.py", "--junit"]).says("name=\"score.large\" value=\"40\"");
    summed.cairn(&["judge", "p", "a.py", "--html"]).says("large 40/80");
}

#[test]
fn a_groups_constants_apply_to_its_tests() {
    let desk = doubling("", "");
    desk.cairn_fed(&["validate", "p", "-"], "10\n").exits(0);
    desk.cairn_fed(&["validate", "p", "-", "--group", "small"], "10\n").exits(1);
    assert_eq!(desk.cairn(&["gen", "p", "n=max", "--group", "small"]).exits(0).stdout, "9\n");
}

#[test]
fn a_checker_can_give_part_of_the_points_and_its_crash_is_never_the_contestants() {
    if !have(&["python3"]) {
        return;
    }
    let with_checker = |behaviour: &str| {
        let desk = doubling(&format!("checker = \"check.py {behaviour}\""), "");
        desk.write("p/check.py", fixture!("faulty/checker.py"));
        desk
    };
    assert_eq!(scores(&with_checker("partial"), 60), json!([40, 20, 20]));
    for behaviour in ["raise", "exit", "abort"] {
        with_checker(behaviour)
            .write("a.py", fixture!("faulty/does_not_read.py"))
            .cairn(&["judge", "p", "a.py"])
            .exits(3)
            .says("JE judge error")
            .says("not in the submission");
    }
}

/// The interactor prints a number, and expects it back.
fn echoing(protocol: &str, behaviour: &str) -> Desk {
    let desk = Desk::new();
    let settings = format!(
        "format = 1\ntitle = \"Echo\"\ntime_limit = 0.3\ninteractor = \"talk.py {behaviour}\"\ninteractor_protocol = \"{protocol}\"\n\
         [[tests]]\nname = \"t\"\nfile = \"t.in\"\nanswer = \"t.in\"\n"
    );
    desk.write("p/problem.toml", settings)
        .write("p/t.in", "7\n")
        .write("p/talk.py", fixture!("faulty/interactor.py"));
    desk
}

#[test]
fn the_side_that_fails_first_is_responsible_in_both_protocols() {
    if !have(&["python3"]) {
        return;
    }
    let solutions = [
        ("AC", fixture!("echo.py")),
        ("WA", fixture!("faulty/wrong_reply.py")),
        ("WA", fixture!("faulty/floods.py")),
        ("WA", fixture!("faulty/exits_at_once.py")),
        ("RE", fixture!("faulty/crashes_before_reply.py")),
        ("RE", fixture!("faulty/crashes_after_reply.py")),
        ("TLE", fixture!("faulty/does_not_flush.py")),
    ];
    for protocol in ["testlib", "kattis"] {
        let desk = echoing(protocol, protocol);
        for (number, (_, code)) in solutions.iter().enumerate() {
            desk.write(&format!("class/{number}.py"), code);
        }
        let report = desk.cairn(&["judge", "p", "class", "--json"]).exits(1).json();
        assert_eq!(verdicts(&report), solutions.map(|(verdict, _)| verdict));
        assert_eq!(report["submissions"][1]["tests"][0]["failure"]["transcript"], "  judge: 7\nprogram: 8");
        assert!(report["submissions"][6]["tests"][0]["message"].as_str().unwrap().contains("flush"));
    }
}

#[test]
fn a_broken_interactor_is_a_judge_error() {
    if !have(&["python3"]) {
        return;
    }
    for behaviour in ["raise", "abort", "unflushed"] {
        echoing("testlib", behaviour)
            .write("a.py", fixture!("echo.py"))
            .cairn(&["judge", "p", "a.py"])
            .exits(3)
            .says("JE")
            .says("the interactor p/talk.py");
    }
}

#[test]
fn a_checker_after_the_interactor_reads_its_log() {
    if !have(&["python3"]) {
        return;
    }
    let desk = echoing("testlib", "log");
    desk.write("p/problem.toml", format!("checker = \"tokens\"\n{}", desk.read("p/problem.toml")));
    desk.write("a.py", fixture!("echo.py")).cairn(&["judge", "p", "a.py"]).exits(0);
    desk.write("a.py", fixture!("faulty/does_not_read.py"))
        .cairn(&["judge", "p", "a.py"])
        .exits(1)
        .says("WA");
}

#[test]
fn a_stated_kind_must_suit_the_problem() {
    let desk = echoing("testlib", "testlib");
    let settings = desk.read("p/problem.toml");
    let with_kind = |kind: &str, settings: &str| {
        desk.write("p/problem.toml", format!("kind = \"{kind}\"\n{settings}")).cairn(&["gen", "p", "--list"])
    };
    with_kind("interactive", &settings).exits(0);
    with_kind("batch", &settings).exits(3).says("problem.toml:1:8").says("cannot have an interactor");
    with_kind("interactiv", &settings).exits(3).says("`interactive`");
    with_kind("interactive", &settings.replace("\ninteractor", "\n#")).exits(3).says("needs an interactor");
}

#[test]
#[ignore = "judges each of nim-duel's submissions 200 times"]
fn nim_duel_gives_the_same_verdicts_200_times_under_load() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let (desk, problem) = (Desk::new(), repository("examples/nim-duel"));
    let sources = crate::support::snapshot(&problem.join("submissions"));
    for (name, code) in &sources {
        (0..200).for_each(|copy| _ = desk.write(&format!("class/{copy}/{name}"), code));
    }
    // Far more jobs than cores is the load, and lets the silent ones sleep side by side.
    let report = Ran::of(
        desk.command(CAIRN).env("CAIRN_JOBS", "32").arg("judge").arg(&problem).args(["class", "--json"]),
        "",
    )
    .exits(1)
    .json();
    let judged = report["submissions"].as_array().unwrap();
    assert_eq!(judged.len(), 200 * sources.len());
    for one in judged {
        let (verdict, score) = match one["path"].as_str().unwrap().split('/').nth(2).unwrap() {
            "accepted" => ("AC", Some(100)),
            "wrong_answer" => ("WA", None),
            "time_limit_exceeded" => ("TLE", Some(0)),
            "run_time_error" => ("RE", None),
            "rejected" => ("WA", Some(30)),
            other => panic!("no verdict is expected for the folder {other}"),
        };
        assert!(one["verdict"] == verdict && score.is_none_or(|score| one["score"] == score), "{one}");
    }
}
