//! `cairn stress`: what it finds, how far it shrinks it, and how it reports an error in the problem.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::Value;

use crate::support::{CAIRN, Desk, Ran, have, repository};

pub(crate) const GAMES: [&str; 4] = ["stone-game", "brave-game", "public-sale", "spring-nim"];
/// The search ends at the first failure, so this long time only prevents failures on a busy machine.
const LONG_TIME: &str = "--time=5min";

const SETTINGS: &str = "format = 1 # stays\ntitle = \"Echo\"\nreference = \"right.c\"\n\n\
                        [[tests]]\nname = \"one\"\ngenerator = \"spec n=1\"\n# so does this\n";

/// The text of a program in tests/fixtures/stress/.
macro_rules! program {
    ($name:literal) => {
        include_str!(concat!("../fixtures/stress/", $name))
    };
}

/// A program that prints `n` correctly only below `threshold`.
fn wrong_from(threshold: &str) -> String {
    program!("wrong_from_threshold.c").replace("THRESHOLD", threshold)
}

fn echo_problem() -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.toml", SETTINGS).write("p/input.spec", "n: 1..1000\n");
    desk.write("p/right.c", program!("echo.c")).write("wrong.c", wrong_from("37"));
    desk
}

fn failure(desk: &Desk, problem: &str, submission: &str) -> Value {
    desk.cairn(&["stress", problem, submission, LONG_TIME, "--json"]).exits(1).json()["failure"].take()
}

fn in_repository(path: &str) -> String {
    repository(path).to_string_lossy().into_owned()
}

#[test]
fn wrong_submissions_shrink_to_their_exact_minima() {
    if !have(&["gcc"]) {
        return;
    }
    let minima = [
        ("stone-game", "size_100_not_scanned", "1\n100\n0\n".to_owned()),
        ("stone-game", "exactly_two_of_each", "4\n1 1 1 1\n0\n".into()),
        ("stone-game", "counts_not_cleared", "1\n1\n1\n1\n0\n".into()),
        ("stone-game", "line_buffer_too_short", format!("10\n{}100\n1\n1\n0\n", "100 ".repeat(9))),
        ("brave-game", "flag_not_reset", "2\n2 1\n1 1\n".into()),
        ("brave-game", "last_stone_loses", "1\n1 1\n".into()),
        ("brave-game", "period_is_m", "1\n3 1\n".into()),
        ("brave-game", "sieve_stops_at_999", "1\n1000 1\n".into()),
        ("brave-game", "hundredth_case_dropped", format!("100\n{}", "1 1\n".repeat(100))),
        ("public-sale", "at_most_1024_bids", "1 1025\n".into()),
        ("public-sale", "diagonal_is_none", "1 1\n".into()),
        ("spring-nim", "hundredth_pile_not_counted", format!("100\n{}2\n0\n", "1 ".repeat(99))),
    ];
    let desk = Desk::new();
    let reached = minima.each_ref().map(|(game, name, _)| {
        let found =
            failure(&desk, game, &in_repository(&format!("data/{game}/submissions/wrong_answer/{name}.c")));
        assert_eq!(found["state"], "minimal", "{name}");
        (*game, *name, found["input"].as_str().unwrap().to_owned())
    });
    assert_eq!(reached, minima);
}

#[test]
fn state_that_is_not_reset_in_a_tree_problem_shrinks_to_two_cases_of_one_road() {
    if have(&["g++"]) {
        let problem = in_repository("examples/longest-path");
        let found = failure(
            &Desk::new(),
            &problem,
            &format!("{problem}/submissions/wrong_answer/best_not_reset.cpp"),
        );
        assert_eq!(found["input"], "2\n2\n1 2 2\n2\n1 2 1\n");
        assert_eq!(found["result"]["failure"]["fails_alone"], false);
    }
}

#[test]
fn the_printed_command_repeats_the_failure() {
    if !have(&["gcc", "sh"]) {
        return;
    }
    let desk = echo_problem();
    desk.write("it's wrong.c", desk.read("wrong.c"));
    let first =
        desk.cairn(&["stress", "p", "it's wrong.c", "--seed=a b", "--save=small.in", LONG_TIME]).exits(1);
    assert_eq!(desk.read("small.in"), "37\n");
    let command = first.stdout.split_once("repeat    cairn").unwrap().1.lines().next().unwrap();
    let again = Ran::of(desk.command("sh").args(["-c", &format!("\"$0\"{command} --json"), CAIRN]), "");
    let again = again.exits(1).json();
    assert_eq!((&again["runs"], &again["failure"]["input"]), (&1.into(), &"37\n".into()));
    desk.cairn(&["stress", "p", "wrong.c", "--save=./wrong.c"]).exits(2).says("would overwrite wrong.c");
}

#[test]
fn the_first_failure_does_not_depend_on_the_number_of_cores() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = echo_problem();
    let [one, many] = ["1", "8"].map(|jobs| {
        let arguments = ["stress", "p", "wrong.c", LONG_TIME, "--json"];
        let report = Ran::of(desk.command(CAIRN).env("CAIRN_JOBS", jobs).args(arguments), "").exits(1).json();
        (report["runs"].as_u64().unwrap(), report["failure"]["number"].as_u64().unwrap())
    });
    assert_eq!(one, many);
    assert_eq!(one.0, one.1, "every earlier input is run and counted");
}

#[test]
fn a_correct_answer_that_differs_from_the_jurys_passes() {
    if have(&["rustc"]) {
        let descending = in_repository("data/public-sale/submissions/accepted/descending.rs");
        let ran = Desk::new().cairn(&["stress", "public-sale", &descending, "--time=300ms", "--json"]);
        let report = ran.exits(0).json();
        assert!(report["cases"].as_u64() > report["runs"].as_u64(), "{report}");
    }
}

#[test]
fn crashes_and_time_outs_are_shrunk_and_a_failure_that_does_not_repeat_is_reported_as_such() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = echo_problem();
    desk.write("p/problem.toml", format!("time_limit = \"100ms\"\n{SETTINGS}"));
    desk.write("crash.c", program!("crashes_above_5.c"));
    desk.write("hang.c", program!("hangs_above_2.c"));
    desk.write("flaky.c", program!("sometimes_wrong.c"));
    for (name, verdict, input) in [("crash.c", "RE", "6\n"), ("hang.c", "TLE", "3\n")] {
        let found = failure(&desk, "p", name);
        assert_eq!((&found["result"]["verdict"], &found["input"]), (&verdict.into(), &input.into()));
    }
    desk.cairn(&["stress", "p", "flaky.c", LONG_TIME]).exits(1).says("does not repeat");
    desk.write("broken.c", program!("faulty/does_not_compile.c"))
        .cairn(&["stress", "p", "broken.c"])
        .exits(1)
        .says("CE compile error");
}

#[test]
fn without_a_spec_it_gives_the_shortest_failure_and_says_that_it_cannot_shrink() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = echo_problem();
    fs::remove_file(desk.path("p/input.spec")).unwrap();
    let recipe = |n| format!("[[tests]]\nname = \"n\"\ngenerator = \"gen.c {n} {{seed}}\"\n");
    let head = "format = 1\ntitle = \"Echo\"\nreference = \"right.c\"\nvalidator = \"right.c\"\n";
    desk.write("p/problem.toml", [head.to_owned(), recipe(5), recipe(900), recipe(40)].concat());
    desk.write("p/gen.c", program!("prints_its_argument.c"));
    desk.cairn(&["stress", "p", "wrong.c", LONG_TIME, "--save=out.in"]).exits(1).says("cannot shrink");
    assert_eq!(desk.read("out.in"), "40\n");
}

#[test]
fn an_error_in_the_problem_is_not_reported_as_a_failure_of_the_submission() {
    if !have(&["gcc"]) {
        return;
    }
    let recipe = format!("{SETTINGS}[[tests]]\nname = \"g\"\ngenerator = \"other.c {{seed}}\"\n");
    let checked = format!("checker = \"other.c\"\n{SETTINGS}");
    let faults = [
        (SETTINGS, "right.c", program!("crashes_above_5.c"), "the reference solution p/right.c failed"),
        (&recipe, "other.c", program!("exits_with_1.c"), "the generator p/other.c failed"),
        (&recipe, "other.c", program!("prints_zero.c"), "while validating input"),
        (&checked, "other.c", program!("aborts.c"), "the checker p/other.c failed"),
        (&checked, "other.c", program!("exits_with_1.c"), "the reference solution also fails"),
    ];
    for (settings, name, source, message) in faults {
        let desk = echo_problem();
        desk.write("p/problem.toml", settings)
            .write(&format!("p/{name}"), source)
            .write("sol.c", program!("echo.c"));
        desk.cairn(&["stress", "p", "sol.c", LONG_TIME]).exits(3).says(message);
    }
}

#[test]
fn an_interactive_problem_is_stressed_through_its_interactor() {
    if have(&["g++", "python3"]) {
        let problem = in_repository("examples/nim-duel");
        let wrong = format!("{problem}/submissions/wrong_answer/illegal_pile_zero.cpp");
        Desk::new().cairn(&["stress", &problem, &wrong, LONG_TIME]).exits(1).says("dialogue").says("shrunk");
    }
}

#[test]
fn commands_that_keep_at_the_same_time_all_add_their_tests_after_the_old_text() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = echo_problem();
    desk.write("other.c", wrong_from("50"));
    desk.cairn(&["judge", "p", "wrong.c"]).exits(0);
    let start = |name| {
        desk.command(CAIRN)
            .args(["stress", "p", name, "--keep", LONG_TIME])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut command in ["wrong.c", "other.c", "wrong.c"].map(start) {
        assert_eq!(command.wait().unwrap().code(), Some(1));
    }
    let settings = desk.read("p/problem.toml");
    assert_eq!(settings.strip_prefix(SETTINGS).unwrap().matches("[[tests]]").count(), 2, "{settings}");
    desk.cairn(&["judge", "p", "other.c"]).exits(1).says("-stress");
    desk.cairn(&["stress", "poj1740", "wrong.c", "--keep"]).exits(2).says("cairn new NAME --from stone-game");
}

fn files_in(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

#[test]
#[ignore = "slow: compiles and stresses a hundred programs"]
fn every_wrong_submission_of_the_built_ins_is_found_by_new_random_inputs() {
    if !have(&["gcc", "g++", "python3", "javac"]) {
        return;
    }
    let desk = Desk::new();
    for game in GAMES {
        let folders = files_in(repository(&format!("data/{game}/submissions")));
        for path in folders.filter(|folder| !folder.ends_with("accepted")).flat_map(files_in) {
            let began = std::time::Instant::now();
            let ran = desk.cairn(&["stress", game, path.to_str().unwrap(), "--time=20s", "--json"]);
            let report = ran.exits(1).json();
            let found = &report["failure"];
            assert!(!found["result"]["name"].as_str().unwrap().starts_with("the test"), "{report}");
            let (total, name) = (began.elapsed().as_millis(), path.file_name().unwrap().display());
            println!(
                "{total} ms in total, {} ms to find, {}: {game} {name}",
                report["search_ms"], found["state"]
            );
        }
    }
}

#[test]
fn the_command_that_judge_suggests_keeps_its_flags() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = echo_problem();
    desk.write("padded.c", program!("leading_space.c"));
    let flags = "padded.c --checker=exact --time-limit=1.5s";
    desk.cairn(&["judge", "p", "padded.c", "--checker", "exact", "--time-limit", "1.5"])
        .exits(1)
        .says(&format!("cairn stress p {flags}"));
    let stress: Vec<&str> = ["stress", "p"].into_iter().chain(flags.split(' ')).collect();
    desk.cairn(&stress).exits(1).says("--start=1 --checker=exact --time-limit=1.5s");
    // An input that was not validated must not become a test.
    desk.cairn(&["stress", "p", "padded.c", "--keep", "--skip-validators"]).exits(2);
}
