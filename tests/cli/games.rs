//! Tests of `list`, `gen`, `validate` and `solve` on the built-in games.

use crate::support::{Desk, repository};

pub(crate) const GAMES: [&str; 4] = ["stone-game", "brave-game", "public-sale", "spring-nim"];

/// Replaces each `/` with a line break.
pub(crate) fn lines(text: &str) -> String {
    text.split('/').map(|line| format!("{}\n", line.trim())).collect()
}

#[test]
fn list_names_the_games_and_their_aliases() {
    let listed = Desk::new().cairn(&["list", "--json"]).exits(0).json();
    let column = |key: &str| {
        listed["problems"]
            .as_array()
            .unwrap()
            .iter()
            .map(|game| game[key].as_str().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(column("name"), GAMES);
    assert_eq!(column("alias"), ["poj1740", "hdu1846", "hdu2149", "hdu1850"]);
}

#[test]
fn the_samples_get_their_known_answers_under_any_spelling_of_the_name() {
    let known = [
        ("poj1740", "stone-game", "3 / 2 1 3 / 2 / 1 1 / 0", "1 / 0"),
        ("Brave_Game", "brave-game", "2 / 23 2 / 4 3", "first / second"),
        ("HDU-2149", "public-sale", "4 2 / 3 2 / 3 5", "1 / none / 3 4 5"),
        ("spring-nim", "spring-nim", "3 / 5 7 9 / 0", "1"),
    ];
    for (typed, name, input, answer) in known {
        assert_eq!(Desk::new().cairn_fed(&["solve", typed], lines(input)).exits(0).stdout, lines(answer));
        assert_eq!(
            std::fs::read_to_string(repository(&format!("data/{name}/samples/1.in"))).unwrap(),
            lines(input)
        );
    }
    Desk::new().cairn(&["solve", "stone-gaem"]).exits(2).says("did you mean `stone-game`?");
}

#[test]
fn solve_reads_any_layout_and_still_checks_values() {
    let desk = Desk::new();
    assert_eq!(
        desk.cairn_fed(&["solve", "public-sale"], "\u{feff}4\t2\r\n\r\n 3 5").exits(0).stdout,
        "1\n3 4 5\n"
    );
    let rejected = desk.cairn_fed(&["solve", "public-sale"], "4 2\n1100 5\n").exits(1).says("<stdin>:2:1");
    assert_eq!(rejected.stdout, "");
}

#[test]
fn explain_gives_a_winning_move_or_the_reason_why_there_is_none() {
    let explain = |game, input| Desk::new().cairn_fed(&["solve", game, "--explain"], input).exits(0);
    explain("stone-game", "3 2 1 3 2 1 1 0")
        .says("discard 2 from pile 3 and move 1 to pile 2")
        .says("form pairs of equal size");
    explain("brave-game", "2 23 2 4 3").says("take 2, which leaves 21").says("4 is a multiple of 4");
    explain("public-sale", "3 5 4 2").says("every bid from 3 to 5").says("bid 1, which leaves 3");
    explain("spring-nim", "3 2 4 5 3 1 2 3 0").says("take 1 from pile 1").says("the xor of the piles is 0");
}

#[test]
fn validate_checks_every_limit() {
    let rejected = [
        ("stone-game", "3 / 0 1 1 / 0"),
        ("stone-game", "1 / 101 / 0"),
        ("stone-game", "11 / 1 1 1 1 1 1 1 1 1 1 1 / 0"),
        ("stone-game", "1 / 5"),
        ("stone-game", "0"),
        ("brave-game", "2 / 1 1"),
        ("brave-game", "1 / 1001 1"),
        ("public-sale", "1100 1"),
        ("public-sale", "03 5"),
        ("spring-nim", "1 / 5 / 0"),
        ("spring-nim", "2 / 5 1000001 / 0"),
    ];
    for (game, input) in rejected {
        Desk::new().cairn_fed(&["validate", game, "-"], lines(input)).exits(1).says("<stdin>:");
    }
    Desk::new()
        .cairn_fed(&["validate", "public-sale", "-"], "1099 1099\n1 1\n")
        .exits(0)
        .says("valid, 2 cases");
}

#[test]
fn fix_corrects_whitespace_and_never_a_value() {
    let desk = Desk::new();
    let utf16: Vec<u8> = "\u{feff}2\r\n1 1\r\n0\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for messy in [&b"\xef\xbb\xbf2\r\n1\t 1 \r\n\r\n0"[..], "2 1\u{a0}1 0\n".as_bytes(), &utf16] {
        desk.write("a.in", messy).cairn(&["validate", "stone-game", "a.in"]).exits(1).says("--fix");
        desk.cairn(&["validate", "stone-game", "a.in", "--fix"]).exits(0).says("fixed");
        assert_eq!(desk.read("a.in"), "2\n1 1\n0\n");
    }
    for wrong in ["2\r\n1 101\r\n0\r\n", "2\r\n1 1\r\n0\r\n7\r\n", "2\r\n1 1\r\n"] {
        desk.write("a.in", wrong).cairn(&["validate", "stone-game", "a.in", "--fix"]).exits(1);
        assert_eq!(desk.read("a.in"), wrong);
    }
}

#[test]
fn every_family_generates_valid_inputs_that_are_the_same_for_a_seed() {
    let desk = Desk::new();
    for game in GAMES {
        for family in
            desk.cairn(&["gen", game, "--list", "--json"]).exits(0).json()["families"].as_array().unwrap()
        {
            let generate = || {
                desk.cairn(&[
                    "gen",
                    game,
                    family["name"].as_str().unwrap(),
                    "cases=30",
                    "--seed",
                    "任何 text",
                ])
                .exits(0)
                .stdout
            };
            let input = generate();
            assert_eq!(input, generate());
            desk.cairn_fed(&["validate", game, "-"], input).exits(0).says("30 cases");
        }
    }
}

#[test]
fn families_have_the_outcomes_that_they_promise() {
    let desk = Desk::new();
    let lost_of_50 = |game: &str, words: &str| {
        let call: Vec<_> = ["gen", game, "cases=50"].into_iter().collect();
        let call = [&call[..2], &words.split(' ').collect::<Vec<_>>(), &call[2..]].concat();
        let answers = desk.cairn_fed(&["solve", game], desk.cairn(&call).exits(0).stdout).exits(0).stdout;
        answers.lines().filter(|line| ["0", "second", "none"].contains(line)).count()
    };
    assert_eq!(lost_of_50("stone-game", "symmetric"), 50);
    assert_eq!(lost_of_50("stone-game", "lookalike"), 0);
    assert_eq!(lost_of_50("spring-nim", "zero-xor M=max"), 50);
    assert_eq!(lost_of_50("spring-nim", "chosen-xor bit=19"), 0);
    for game in GAMES {
        assert_eq!(lost_of_50(game, "limits outcome=won") + 50, lost_of_50(game, "uniform outcome=lost"));
        assert!((10..40).contains(&lost_of_50(game, "uniform outcome=mixed")));
    }
}

#[test]
fn a_wrong_request_says_what_to_do() {
    let desk = Desk::new();
    desk.cairn(&["gen", "stone-game", "symetric"]).exits(2).says("did you mean `symmetric`?");
    desk.cairn(&["gen", "stone-game", "uniform", "pile=3"]).exits(2).says("did you mean `piles`?");
    desk.cairn(&["gen", "stone-game", "uniform", "n=11"]).exits(2).says("not within 1..10");
    desk.cairn(&["gen", "stone-game", "uniform", "n=3", "outcome=lost"]).exits(2).says("no such position");
}
