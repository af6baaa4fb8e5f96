//! `cairn harden`: each missing test is real, `--keep` adds it, and a harmless survivor is not a gap.

use std::fs;

use serde_json::Value;

use crate::stress::GAMES;
use crate::support::{CAIRN, Desk, Ran, have};

const LONG_TIME: &str = "--time=60min";

/// The text of a program in tests/fixtures/harden/.
macro_rules! program {
    ($name:literal) => {
        include_str!(concat!("../fixtures/harden/", $name))
    };
}

/// A problem with n from 1 to 9, whose only tests are n = 1 and n = 9.
fn weak_problem(solution: &str, source: &str) -> Desk {
    let desk = Desk::new();
    let tests = ["1", "9"].map(|n| format!("[[tests]]\nname = \"n\"\ngenerator = \"spec n={n}\"\n")).concat();
    desk.write(
        "p/problem.toml",
        format!("format = 1\ntitle = \"Half\"\nreference = \"{solution}\"\n{tests}"),
    );
    desk.write("p/input.spec", "n: 1..9\n").write(&format!("p/{solution}"), source);
    desk
}

/// Uses a separate cache, so that no result comes from another test.
fn harden(desk: &Desk, arguments: &[&str]) -> Ran {
    Ran::of(
        desk.command(CAIRN).env("CAIRN_CACHE", desk.path("cache")).args(["harden", "p"]).args(arguments),
        "",
    )
}

fn total(report: &Value, figure: &str) -> u64 {
    report["solutions"].as_array().unwrap().iter().map(|counts| counts[figure].as_u64().unwrap()).sum()
}

#[test]
fn gaps_come_with_their_tests_and_are_gone_once_those_are_kept() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = weak_problem("half.c", program!("above_5.c"));
    let many = ["--inputs=300", LONG_TIME, "--json"];
    let short = harden(&desk, &["--time=1ms"]).exits(0).says("did not run, because the time ran out");
    assert!(short.stdout.contains("unfinished") && !short.stdout.contains("no gap"), "{}", short.stdout);

    let first = harden(&desk, &[&many[..], &["--keep"]].concat()).exits(1).json();
    let inputs: Vec<_> =
        first["gaps"].as_array().unwrap().iter().map(|gap| gap["input"].as_str().unwrap()).collect();
    assert_eq!(inputs, ["5\n", "6\n"]);
    assert_eq!(first["gaps"][0]["mutants"][0]["after"], "puts(n >= 5 ? \"yes\" : \"no\");");
    assert_eq!(first["gaps"][0]["mutants"][0]["line"], 6);
    // The loop that never runs and the function that is never called give survivors that are not gaps.
    assert_eq!(total(&first, "not_separated") + total(&first, "same_program") + total(&first, "gaps"), 9);
    assert!(total(&first, "not_separated") > 0 && total(&first, "same_program") > 0, "{first}");

    let second = harden(&desk, &many).exits(0).json();
    assert_eq!(total(&second, "caught"), total(&first, "gaps"));
    assert_eq!(harden(&desk, &many).exits(0).json()["cached"], 9);
    // A cached result must not be used after the test that killed the mutant is removed.
    desk.write(
        "p/problem.toml",
        desk.read("p/problem.toml").split("\n[[tests]]\nname = \"harden\"").next().unwrap(),
    );
    harden(&desk, &many[..2]).exits(1).says("missing test 2").says("found 2 missing tests").says("--keep");
}

#[test]
fn cached_results_are_not_used_after_the_checker_protocol_changes() {
    if !have(&["python3"]) {
        return;
    }
    let desk = weak_problem("next.py", program!("plus_one.py"));
    desk.write("p/check.py", program!("at_least_checker.py"));
    let settings = desk.read("p/problem.toml");
    let report_with = |protocol: &str| {
        let keys = format!("checker = 'check.py'\nchecker_protocol = '{protocol}'\n");
        desk.write("p/problem.toml", keys + &settings);
        harden(&desk, &["--inputs=1", LONG_TIME, "--json"]).exits(0).json()
    };
    let testlib = report_with("testlib");
    assert_eq!(report_with("testlib")["cached"], total(&testlib, "mutants"));
    // HUSTOJ passes the output and the answer in the other order, so this checker kills other mutants.
    let hustoj = report_with("hustoj");
    assert_eq!(hustoj["cached"], 0);
    assert_ne!(total(&hustoj, "caught"), total(&testlib, "caught"));
}

#[test]
fn no_cached_result_is_used_after_a_change_that_can_affect_it() {
    if !have(&["python3"]) {
        return;
    }
    let desk = weak_problem("next.py", "from step import STEP\nprint(int(input()) + STEP)\n");
    let keys = "checker = 'check.py'\nvalidator = 'v.py'\ntime_limit = '2s'\nmemory_limit = '200m'\n";
    desk.write("p/problem.toml", keys.to_owned() + &desk.read("p/problem.toml"));
    desk.write("p/check.py", program!("at_least_checker.py"))
        .write("p/v.py", "pass\n")
        .write("p/step.py", "STEP = 1\n");
    let cached = |flags: &[&str]| {
        let report = harden(&desk, &[&["--inputs=1", LONG_TIME, "--json"], flags].concat()).json();
        report["cached"].as_u64().unwrap()
    };
    assert_eq!(cached(&[]), 0);
    assert!(cached(&[]) > 0);
    for flag in ["--checker-protocol=hustoj", "--checker=tokens", "--time-limit=3s", "--skip-validators"] {
        assert_eq!(cached(&[flag]), 0, "{flag}");
    }
    for (file, old, new) in [
        ("problem.toml", "check.py", "check.py flag"),
        ("problem.toml", "200m", "300m"),
        ("problem.toml", "name = \"n\"", "name = \"n\"\nchecker_flags = ['flag']"),
        ("check.py", ">=", "=="),
        ("v.py", "pass", "input()"),
        ("step.py", "1", "2"),
        ("input.spec", "1..9", "1..10"),
    ] {
        let file = format!("p/{file}");
        desk.write(&file, desk.read(&file).replace(old, new));
        assert_eq!(cached(&[]), 0, "{file}: {new}");
    }
}

#[test]
fn survivors_run_again_after_the_flags_of_a_recipe_change() {
    if !have(&["python3"]) {
        return;
    }
    // Without its flag, the checker accepts any output for n = 2 to 8.
    let checker = "import sys\nn, out, ans = (open(name).read() for name in sys.argv[1:4])\n\
                   sys.exit(out != ans and (int(n) in (1, 9) or 'strict' in sys.argv))\n";
    let desk = weak_problem("half.py", program!("above_1.py"));
    desk.write("p/check.py", checker);
    desk.write("p/problem.toml", "checker = 'check.py'\n".to_owned() + &desk.read("p/problem.toml"));
    harden(&desk, &["--inputs=24", LONG_TIME]).exits(0);
    desk.write("p/problem.toml", desk.read("p/problem.toml") + "checker_flags = ['strict']\n");
    harden(&desk, &["--inputs=24", LONG_TIME]).exits(1);
}

#[test]
fn a_copy_of_a_solution_does_not_hide_its_gaps_in_the_cache() {
    if !have(&["python3"]) {
        return;
    }
    let desk = weak_problem("half.py", program!("above_1.py"));
    desk.write("p/submissions/accepted/half.py", program!("above_1.py"));
    let report = || harden(&desk, &["--inputs=24", LONG_TIME, "--json"]).exits(1).json()["solutions"].take();
    assert_eq!(report(), report());
}

#[test]
fn survivors_are_listed_and_are_not_called_correct() {
    if !have(&["python3"]) {
        return;
    }
    // Some mutants are wrong only for n = 500 or 501, which no input has.
    let desk = weak_problem("big.py", "print(int(input()) > 500)\n");
    desk.write("p/input.spec", "n: 1..2\n")
        .write("p/problem.toml", desk.read("p/problem.toml").replace("n=9", "n=2"));
    harden(&desk, &["--inputs=30", LONG_TIME])
        .exits(0)
        .says("survived, no difference found on 2 distinct random inputs\n")
        .says("big.py:1: with a comparison off by one")
        .says("+ print(int(input()) >= 500)\n")
        .says("may be correct or wrong");
    let report = harden(&desk, &["--inputs=30", LONG_TIME, "--json"]).json();
    let survivors = report["survivors"].as_array().unwrap();
    assert_eq!(survivors.len() as u64, total(&report, "not_separated"));
    assert_eq!(survivors[0]["result"], "not_separated");
    assert_eq!(report["distinct_inputs"], 2);

    fs::remove_file(desk.path("p/input.spec")).unwrap();
    let stored = "format = 1\ntitle = 'T'\nreference = 'big.py'\nvalidator = 'any.py'\n\
                  [[tests]]\nname = 'a'\nfile = 'a.in'\n";
    desk.write("p/problem.toml", stored).write("p/a.in", "1\n").write("p/any.py", "");
    harden(&desk, &[LONG_TIME]).exits(0).says("no random input was tried");
}

#[test]
fn every_run_advances_however_short_and_the_tests_come_first() {
    if !have(&["python3"]) {
        return;
    }
    let desk = weak_problem("half.py", program!("above_1.py"));
    let (mut left, mut gaps) = ((u64::MAX, 0, 0), 0);
    while left != (0, 0, 0) {
        let report = harden(&desk, &["--time=1ms", "--inputs=12", "--json"]).json();
        let now =
            (total(&report, "untried"), total(&report, "pending"), report["runs_left"].as_u64().unwrap());
        assert!(now < left && total(&report, "gaps") >= gaps, "{left:?}, then {report}");
        (left, gaps) = (now, total(&report, "gaps"));
    }
    assert!(gaps > 0);
}

#[test]
fn a_kept_test_joins_the_earliest_group_that_is_known_to_allow_it() {
    if !have(&["python3"]) {
        return;
    }
    for (top, easy, hard, expected) in [
        ("", "constants = { N = 6 }", "requires = ['easy']", "easy"),
        ("", "constants = { N = 6 }", "", "easy, hard"),
        ("", "constants = { N = 4 }", "", "hard"),
        ("", "constants = { N = 9 }", "", "hard"),
        ("validator = 'v.py'", "", "requires = ['easy']", "easy"),
    ] {
        let desk = Desk::new();
        let test = |group| format!("[[tests]]\nname = 't'\nfile = '{group}.in'\ngroup = '{group}'\n");
        let groups = format!("[groups.easy]\npoints = 30\n{easy}\n[groups.hard]\npoints = 70\n{hard}\n");
        let tests = test("easy") + &test("hard");
        desk.write(
            "p/problem.toml",
            format!("format = 1\ntitle = 'N'\nreference = 'r.py'\n{top}\n{groups}{tests}"),
        );
        desk.write("p/input.spec", "const N = 9\nn: 1..N\n")
            .write("p/v.py", program!("easy_below_7_validator.py"));
        desk.write("p/easy.in", "1\n").write("p/hard.in", "9\n").write("p/r.py", program!("echo.py"));
        desk.write("w.py", program!("wrong_on_5.py"));
        let report = desk.cairn(&["stress", "p", "w.py", "--keep", "--time=5min", "--json"]).exits(1).json();
        assert_eq!(report["failure"]["group"], expected);
        let settings = desk.read("p/problem.toml");
        for group in ["easy", "hard"] {
            assert_eq!(settings.contains(&format!("group = \"{group}\"")), expected.contains(group));
        }
    }
}

#[test]
fn a_mutant_that_hangs_is_stopped_and_one_that_fails_by_chance_is_not_a_gap() {
    if !have(&["gcc"]) {
        return;
    }
    // Without `dice = !n` it is wrong on some runs, but never on the two tests.
    let desk = weak_problem("dice.c", program!("flaky_without_last_assignment.c"));
    desk.write("p/problem.toml", desk.read("p/problem.toml").replace("n=1", "n=3"));
    let report = harden(&desk, &["--inputs=60", LONG_TIME, "--json"]).exits(0).json();
    assert_eq!((total(&report, "too_slow"), total(&report, "erratic")), (1, 1), "{report}");
}

#[test]
fn an_accepted_solution_that_fails_is_an_error_in_the_problem() {
    if have(&["python3"]) {
        let desk = weak_problem("half.py", program!("echo.py"));
        desk.write("p/submissions/accepted/wrong.py", program!("prints_one.py"));
        harden(&desk, &[]).exits(3).says("wrong.py fails on secret/02-n").says("cairn stress p");
    }
}

#[test]
#[ignore = "slow: compiles a thousand mutants"]
fn the_built_ins_have_no_gap() {
    if !have(&["gcc", "g++", "python3", "rustc"]) {
        return;
    }
    for game in GAMES {
        let report = Desk::new().cairn(&["harden", game, LONG_TIME, "--json"]).exits(0).json();
        assert_eq!(total(&report, "untried"), 0);
        assert!(total(&report, "caught") > total(&report, "mutants") / 2, "{report}");
    }
}

#[test]
#[ignore = "slow: compiles a hundred mutants twice"]
fn uniform_tests_leave_gaps_that_keep_closes() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.cairn(&["new", "p", "--from", "spring-nim"]).exits(0);
    let settings = desk.read("p/problem.toml");
    let uniform = "[[tests]]\nname = \"uniform\"\ngenerator = \"builtin:spring-nim uniform\"\ncount = 10\n";
    desk.write("p/problem.toml", settings.split("[[tests]]").next().unwrap().to_owned() + uniform);
    for slow in ["search_small.cpp", "beginner_cin.cpp", "highest_bit.rs"] {
        fs::remove_file(desk.path("p/submissions/accepted").join(slow)).unwrap();
    }
    assert!(total(&harden(&desk, &[LONG_TIME, "--keep", "--json"]).exits(1).json(), "gaps") > 0);
    fs::remove_dir_all(desk.path("cache")).unwrap();
    assert_eq!(total(&harden(&desk, &[LONG_TIME, "--json"]).exits(0).json(), "untried"), 0);
}
