//! `seed` in problem.toml is the default for `--seed` in every command.

use crate::support::{Desk, have};

/// The folder `p` has two random tests, and `q` is the same problem without a seed.
fn desk() -> Option<Desk> {
    let desk = have(&["python3"]).then(Desk::new)?;
    for (folder, seed) in [("p", "seed = 'winter'"), ("q", "")] {
        let tests = "[[tests]]\nname = 'any'\ngenerator = 'spec n=1000..999999'\ncount = 2";
        let settings = format!("format = 1\ntitle = 'Echo'\n{seed}\nreference = 'echo.py'\n{tests}\n");
        desk.write(&format!("{folder}/problem.toml"), settings);
        desk.write(&format!("{folder}/input.spec"), "n: 1..1e6\n");
        desk.write(&format!("{folder}/echo.py"), "print(input())\n");
    }
    Some(desk)
}

fn input(desk: &Desk, words: &[&str]) -> String {
    desk.cairn(&[&["gen", "--test", "1"], words].concat()).exits(0).stdout
}

#[test]
fn the_seed_of_the_problem_is_the_default_of_every_command() {
    let Some(desk) = desk() else { return };
    let winter = input(&desk, &["q", "--seed", "winter"]);
    assert_eq!(input(&desk, &["p"]), winter);
    assert_ne!(input(&desk, &["q"]), winter);
    assert_eq!(input(&desk, &["p", "--seed", "cairn"]), input(&desk, &["q"]));

    assert_eq!(desk.cairn(&["build", "p", "--json"]).exits(0).json()["packages"][0]["seed"], "winter");
    assert_eq!(desk.read("build/p/secret/01-any.in"), winter);
    desk.cairn(&["export", "p", "--format", "luogu", "--out", "own.zip"]).exits(0);
    desk.cairn(&["export", "p", "--format", "luogu", "--out", "named.zip", "--seed", "winter"]).exits(0);
    assert_eq!(std::fs::read(desk.path("own.zip")).unwrap(), std::fs::read(desk.path("named.zip")).unwrap());
    for command in [
        &["judge", "p", "p/echo.py"][..],
        &["judge", "build/p", "p/echo.py"],
        &["stress", "p", "p/echo.py", "--time", "1ms"],
        &["harden", "p", "--inputs", "1"],
    ] {
        assert_eq!(desk.cairn(&[command, &["--json"]].concat()).exits(0).json()["seed"], "winter");
    }

    desk.write("p/problem.toml", desk.read("p/problem.toml").replace("'winter'", "2026"));
    assert_eq!(input(&desk, &["p"]), input(&desk, &["q", "--seed", "2026"]));
}

#[test]
fn verify_examines_one_seed_and_names_it() {
    let Some(desk) = desk() else { return };
    let wrong = format!("n = int(input())\nprint(n + (n == {}))\n", input(&desk, &["p"]).trim());
    desk.write("p/submissions/wrong_answer/lucky.py", wrong);
    let own = desk.cairn(&["verify", "p"]).says("(seed winter)\n");
    assert!(!own.stdout.contains("wrong-submission-passes"), "{}", own.stdout);
    desk.cairn(&["verify", "p", "--seed", "spring"])
        .says("wrong-submission-passes")
        .says("cairn stress p p/submissions/wrong_answer/lucky.py --seed=spring`")
        .says("use other tests, with the seed winter")
        .says("(seed spring)\n");
    assert_eq!(desk.cairn(&["verify", "p", "--json"]).json()["problems"][0]["seed"], "winter");
}

#[test]
fn the_lock_records_the_tests_of_the_problems_own_seed() {
    let Some(desk) = desk() else { return };
    desk.cairn(&["build", "p", "--update-lock"]).exits(0);
    desk.cairn(&["build", "p", "--locked", "--seed", "winter"]).exits(0);
    desk.cairn(&["build", "p", "--update-lock", "--seed", "cairn"]).exits(2).says("own seed");
    desk.cairn(&["verify", "p"]).says("the tests match tests.lock");
    desk.cairn(&["verify", "p", "--seed", "cairn"]).says("tests.lock records only");
    desk.write("q/tests.lock", desk.read("p/tests.lock"));
    desk.cairn(&["build", "q", "--locked"]).exits(1);
}

#[test]
fn a_printed_command_repeats_the_failure() {
    let Some(desk) = desk() else { return };
    let unlucky = input(&desk, &["q"]);
    desk.write("bad.py", format!("n = int(input())\nprint(n + (n == {}))\n", unlucky.trim()));
    desk.cairn(&["judge", "p", "bad.py"]).exits(0);
    desk.cairn(&["judge", "p", "bad.py", "--seed", "cairn"])
        .exits(1)
        .says("cairn gen p --test secret/01-any --seed=cairn\n")
        .says("cairn stress p bad.py --seed=cairn\n");
    let stressed =
        desk.cairn(&["stress", "p", "bad.py", "--seed=cairn", "--time", "1min", "--json"]).exits(1);
    assert_eq!(stressed.json()["failure"]["input"], unlucky);
}
