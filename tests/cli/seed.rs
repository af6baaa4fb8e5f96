//! `seed` in problem.toml is the default for `--seed` in every command, and a generator must use it.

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

/// The problem `p` has no spec, and these `[[tests]]` entries.
fn with_recipes(recipes: &[(&str, u32)]) -> Option<Desk> {
    let desk = have(&["python3"]).then(Desk::new)?;
    let entry =
        |(recipe, count): &_| format!("[[tests]]\nname = 't'\ngenerator = '{recipe}'\ncount = {count}\n");
    let tests: String = recipes.iter().map(entry).collect();
    let settings =
        format!("format = 1\ntitle = 'Echo'\nreference = 'echo.py'\nvalidator = 'any.py'\n{tests}");
    desk.write("p/problem.toml", settings).write("p/any.py", "");
    desk.write("p/echo.py", "print(input())\n").write("p/five.py", "print(5)\n");
    desk.write("p/last.py", "import sys\nprint(sys.argv[-1])\n");
    Some(desk)
}

#[test]
fn build_and_stress_name_a_generator_that_ignores_its_seed() {
    // The first recipe of last.py is constant, but its other recipe is not.
    let recipes = [("five.py {seed}", 1), ("last.py {seed} 7", 1), ("last.py {seed}", 1)];
    let Some(desk) = with_recipes(&recipes) else { return };
    for command in [&["build", "p"][..], &["stress", "p", "p/echo.py", "--time=1ms"]] {
        let ran = desk.cairn(command).exits(0).says("five.py receives {seed}, but prints the same input");
        assert!(!(ran.stdout + &ran.stderr).contains("last.py"));
    }
}

#[test]
fn build_names_a_recipe_that_gives_duplicate_tests() {
    let Some(desk) = with_recipes(&[("last.py {seed} 7", 3), ("last.py {seed}", 3)]) else { return };
    let warning = "warning: p: `last.py {seed} 7` gives 2 duplicate tests: \
                   secret/02-t has the same input as secret/01-t\n";
    assert_eq!(desk.cairn(&["build", "p"]).exits(0).stderr, warning);
}

#[test]
fn stress_counts_the_distinct_inputs() {
    let Some(desk) = with_recipes(&[("five.py", 1), ("last.py 5", 1), ("last.py 6", 1), ("last.py 1 6", 1)])
    else {
        return;
    };
    let stress = ["stress", "p", "p/echo.py", "--time=5min"];
    desk.cairn(&stress).exits(0).says("these runs had only 2 distinct inputs");
    let report = desk.cairn(&[&stress[..], &["--json"]].concat()).json();
    assert_eq!([&report["runs"], &report["distinct_inputs"]], [4, 2]);
}
