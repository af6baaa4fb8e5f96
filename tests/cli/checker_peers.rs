//! The standard checkers give the same verdicts as the tools that they replace.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use cairn::Random;

use crate::checker::STD;
use crate::support::{Desk, Ran, have, peer, repository};

const INTEGERS: &[&str] = &["0", "1", "-1", "-9223372036854775808", "9223372036854775807"];
const REALS: &[&str] =
    &["1", "1.0000000005", "1.0000005", "1.00005", "1000", "1000.0005", "-0.0", ".5", "5E-1"];
const WORDS: &[&str] = &["YES", "yes", "No"];
const UNUSUAL: &[&str] =
    &["01", "+1", "-0", "1.", "-", ".", "9223372036854775808", "nan", "inf", "a", "1\x0c1"];
const GAPS: &[&str] = &[" ", " ", "\n", "\n", "\r\n", "\n\n", " \n", "\t"];

/// An answer, and an output that is at most a few edits away from it.
fn write_case(desk: &Desk, random: &mut Random, usual: &[&'static str]) -> String {
    let token = |random: &mut Random| {
        let pool = if random.chance(1, 8) { UNUSUAL } else { usual };
        *random.pick(pool)
    };
    let mut cells: Vec<_> =
        (0..*random.pick(&[0, 1, 1, 2, 3])).map(|_| [token(random), *random.pick(GAPS)]).collect();
    let answer = cells.concat().concat();
    for _ in 0..random.int(0..=2) {
        let at = random.index(cells.len() + 1);
        match (random.int(0..=4), cells.get_mut(at)) {
            (0 | 1, Some(cell)) => cell[0] = token(random),
            (2, Some(cell)) => cell[1] = *random.pick(GAPS),
            (3, Some(_)) => drop(cells.remove(at)),
            (4, _) => cells.reverse(),
            _ => cells.push([token(random), *random.pick(&["", "\n"])]),
        }
    }
    let output =
        random.pick(&["", "", "", "", "", "", "\n", "\u{feff}"]).to_string() + &cells.concat().concat();
    desk.write("in", "").write("ans", &answer).write("out", &output);
    format!("answer {answer:?}, output {output:?}")
}

#[test]
#[ignore = "needs testlib"]
fn verdicts_match_testlib() {
    let Some(header) = peer("testlib/testlib.h").filter(|_| have(&["g++"])) else { return };
    let desk = Desk::new();
    let mut compile = desk.command("g++");
    compile.args(["-O0", "-o", "stock", "-I"]).arg(header.parent().unwrap());
    Ran::of(compile.arg(repository("tests/peers/stock_checkers.cpp")), "").exits(0);
    let mut random = Random::new("testlib");
    let families: [(&[&str], _); 3] = [
        (&["wcmp", "lcmp", "fcmp", "ncmp", "uncmp", "hcmp"], INTEGERS),
        (&["rcmp4", "rcmp6", "rcmp9"], REALS),
        (&["yesno", "nyesno"], WORDS),
    ];
    for (names, usual) in families {
        let mut seen = BTreeSet::new();
        for _ in 0..80 {
            let case = write_case(&desk, &mut random, usual);
            for name in names {
                let run = |command: &mut Command| Ran::of(command.args(["in", "out", "ans"]), "");
                let theirs = run(desk.command(desk.path("stock")).env("CHECKER", name));
                let ours = run(desk.command(STD).arg(name));
                assert_eq!(ours.code, theirs.code, "{name}, {case}:\n{}{}", ours.stderr, theirs.stderr);
                seen.extend(ours.code);
            }
        }
        assert_eq!(seen, BTreeSet::from([0, 1, 2, 3]));
    }
}

#[test]
#[ignore = "needs problemtools"]
fn verdicts_match_the_kattis_default_validator() {
    let Some(libraries) = peer("problemtools/lib") else { return };
    let python = fs::read_dir(libraries).unwrap().next().unwrap().unwrap().path();
    let validator = python.join("site-packages/problemtools/support/default_validator");
    let desk = Desk::new();
    let (mut random, mut seen) = (Random::new("kattis"), BTreeSet::new());
    for round in 0..80 {
        let case = write_case(&desk, &mut random, [REALS, WORDS][round % 2]);
        for flags in [
            "",
            "case_sensitive float_tolerance 1e-6",
            "space_change_sensitive float_absolute_tolerance 1e-4",
            "float_relative_tolerance 1e-6",
        ] {
            let run = |command: &mut Command| {
                Ran::of(command.args(["in", "ans", "./"]).args(flags.split_whitespace()), desk.read("out"))
            };
            let ours = run(desk.command(STD).arg("kattis"));
            assert_eq!(
                ours.code,
                run(&mut desk.command(&validator)).code,
                "{flags}, {case}: {}",
                ours.stderr
            );
            seen.extend(ours.code);
        }
    }
    assert_eq!(seen, BTreeSet::from([42, 43]));
}
