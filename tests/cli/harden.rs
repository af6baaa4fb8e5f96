//! `cairn harden`: gaps are real, are closed by `--keep`, and are told from harmless survivors.

use std::fs;

use serde_json::Value;

use crate::stress::GAMES;
use crate::support::{CAIRN, Desk, Ran, have};

const PATIENT: &str = "--time=60min";

/// Whether n passes 5, with tests that stay far from there.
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

/// With a cache of its own, so that nothing is known from another test.
fn harden(desk: &Desk, arguments: &[&str]) -> Ran {
    Ran::of(
        desk.command(CAIRN).env("CAIRN_CACHE", desk.path("cache")).args(["harden", "p"]).args(arguments),
        "",
    )
}

fn total(report: &Value, figure: &str) -> u64 {
    report["solutions"].as_array().unwrap().iter().map(|tally| tally[figure].as_u64().unwrap()).sum()
}

#[test]
fn gaps_come_with_their_tests_and_are_gone_once_those_are_kept() {
    if !have(&["gcc"]) {
        return;
    }
    let source = "#include <stdio.h>\nint main(void) {\nint n;\nscanf(\"%d\", &n);\nwhile (n > 500) {}\n\
                  puts(n > 5 ? \"yes\" : \"no\");\n}\n";
    let desk = weak_problem("half.c", source);
    let many = ["--inputs=300", PATIENT, "--json"];
    let short = harden(&desk, &["--time=1ms"]).exits(0).says("untried");
    assert!(short.stdout.contains("unfinished") && !short.stdout.contains("no gap"), "{}", short.stdout);

    let first = harden(&desk, &[&many[..], &["--keep"]].concat()).exits(1).json();
    let inputs: Vec<_> =
        first["gaps"].as_array().unwrap().iter().map(|gap| gap["input"].as_str().unwrap()).collect();
    assert_eq!(inputs, ["5\n", "6\n"]);
    assert_eq!(first["gaps"][0]["mutants"][0]["after"], "puts(n >= 5 ? \"yes\" : \"no\");");
    assert_eq!(first["gaps"][0]["mutants"][0]["line"], 6);
    // The loop that never runs gives survivors that are no gaps.
    assert_eq!(total(&first, "not_separated") + total(&first, "same_program") + total(&first, "gaps"), 8);
    assert!(total(&first, "not_separated") > 0 && total(&first, "same_program") > 0, "{first}");

    let second = harden(&desk, &many).exits(0).json();
    assert_eq!(total(&second, "caught"), total(&first, "gaps"));
    assert_eq!(harden(&desk, &many).exits(0).json()["cached"], 8);
    // The cache must not vouch for tests that are gone.
    desk.write(
        "p/problem.toml",
        desk.read("p/problem.toml").split("\n[[tests]]\nname = \"harden\"").next().unwrap(),
    );
    harden(&desk, &many[..2]).exits(1).says("missing test 2").says("--keep adds 2 tests");
}

#[test]
fn every_run_advances_however_short_and_the_tests_come_first() {
    if !have(&["python3"]) {
        return;
    }
    let desk = weak_problem("half.py", "print(int(input()) > 1)\n");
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
    let validator = "import sys\nassert int(input()) < 7 or 'easy' not in sys.argv";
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
        desk.write("p/input.spec", "const N = 9\nn: 1..N\n").write("p/v.py", validator);
        desk.write("p/easy.in", "1\n").write("p/hard.in", "9\n").write("p/r.py", "print(input())");
        desk.write("w.py", "print(input().replace('5', '0'))");
        let report = desk.cairn(&["stress", "p", "w.py", "--keep", "--time=5min", "--json"]).exits(1).json();
        assert_eq!(report["failure"]["group"], expected);
        let settings = desk.read("p/problem.toml");
        for group in ["easy", "hard"] {
            assert_eq!(settings.contains(&format!("group = \"{group}\"")), expected.contains(group));
        }
    }
}

#[test]
fn a_mutant_that_hangs_is_stopped_and_one_that_fails_by_chance_is_no_gap() {
    if !have(&["gcc"]) {
        return;
    }
    // Without `dice = !n` it is wrong on some runs, but never on the two tests.
    let source = "#include <stdio.h>\n#include <time.h>\n\
                  int main(void) {\nstruct timespec now;\nif (timespec_get(&now, TIME_UTC)) {}\nvolatile int n, dice;\n\
                  scanf(\"%d\", &n);\n\
                  volatile int left = n;\nwhile (left) left--;\n\
                  dice = __builtin_parity(now.tv_nsec) && __builtin_parity(n) && __builtin_parity(now.tv_nsec >> 9);\n\
                  dice = !n;\nputs(dice ? \"odd\" : \"fine\");\n}\n";
    let desk = weak_problem("dice.c", source);
    desk.write("p/problem.toml", desk.read("p/problem.toml").replace("n=1", "n=3"));
    let report = harden(&desk, &["--inputs=60", PATIENT, "--json"]).exits(0).json();
    assert_eq!((total(&report, "too_slow"), total(&report, "erratic")), (1, 1), "{report}");
}

#[test]
fn an_accepted_solution_that_fails_is_the_problems_fault() {
    if have(&["python3"]) {
        let desk = weak_problem("half.py", "print(input())\n");
        desk.write("p/submissions/accepted/wrong.py", "print(1)\n");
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
        let report = Desk::new().cairn(&["harden", game, PATIENT, "--json"]).exits(0).json();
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
    assert!(total(&harden(&desk, &[PATIENT, "--keep", "--json"]).exits(1).json(), "gaps") > 0);
    fs::remove_dir_all(desk.path("cache")).unwrap();
    assert_eq!(total(&harden(&desk, &[PATIENT, "--json"]).exits(0).json(), "untried"), 0);
}
