//! `cairn verify` on the checker of a problem with several right answers, and the stored cases.

use crate::export::export;
use crate::output_spec::{OTHER_SOLUTION, SPEC, derangement};
use crate::support::{Desk, have, snapshot};
use crate::verify::finds;

const RULES: [&str; 4] = ["NO_FIXED_POINT", "DISTINCT", "BLAMES_JURY", "NEEDS_SOLUTION"];
const DAMAGE: &str = "warning checker-accepts-damage";

/// Writes a checker program that lacks these rules.
fn write_checker(desk: &Desk, lacking: &[&str]) {
    let enable =
        |code: String, rule: &&str| code.replace(rule, if lacking.contains(rule) { "0" } else { "1" });
    desk.write(
        "p/checker.c",
        RULES.iter().fold(include_str!("../fixtures/output_spec/checker.c").into(), enable),
    );
}

/// The problem, whose author has said that two swapped values may be right.
fn reviewed(checker: &str) -> Option<Desk> {
    let desk = have(&["python3", "gcc"]).then(|| derangement(checker))?;
    desk.write("p/valid_output/swap.in", "4\n").write("p/valid_output/swap.out", "2 1 4 3\n");
    Some(desk)
}

#[test]
fn accepted_damage_is_shown_on_the_smallest_test_until_it_is_stored_as_valid() {
    let Some(desk) = reviewed("output.spec") else { return };
    desk.write("p/output.spec", SPEC);
    finds(&desk, 0, &[]);
    std::fs::remove_dir_all(desk.path("p/valid_output")).unwrap();
    let shown = r"input   4\n    answer  2 3 4 1\n    output  4 3 2 1";
    finds(&desk, 0, &[DAMAGE]).says("two values swapped, in secret/02-n4").says(shown);
    desk.write("p/output.spec", SPEC.replace("permutation", "1..n"));
    finds(&desk, 0, &[DAMAGE]).says("a value repeated, in secret/02-n4").says("copied from its neighbour");
}

#[test]
fn each_missing_rule_of_a_program_is_found() {
    let Some(desk) = reviewed("checker.c") else { return };
    write_checker(&desk, &[]);
    finds(&desk, 0, &[]);
    write_checker(&desk, &["DISTINCT"]);
    finds(&desk, 0, &[DAMAGE]).says("a value repeated");
    write_checker(&desk, &["NEEDS_SOLUTION"]);
    finds(&desk, 1, &["error constant-output", DAMAGE])
        .says("no solution where there is one, in secret/02-n4");
    write_checker(&desk, &["BLAMES_JURY"]);
    finds(&desk, 0, &["warning checker-hides-jury-mistake"]).says("the jury has no solution");
}

#[test]
fn a_spec_and_a_program_must_agree() {
    for checker in ["checker.c", "output.spec"] {
        let Some(desk) = reviewed(checker) else { return };
        write_checker(desk.write("p/output.spec", SPEC), &[]);
        finds(&desk, 0, &[]).says("output.spec and checker.c agree on");
        // No single finding about damage shows this, because a swap may be right.
        write_checker(&desk, &["NO_FIXED_POINT"]);
        let ran = desk.cairn(&["verify", "p"]).exits(1).says("error[checkers-disagree]");
        ran.says("this is a fixed point").says("checker.c: ok");
        // This spec rejects some right outputs, but none of the jury's.
        write_checker(desk.write("p/output.spec", SPEC.replace("p[i] != i", "p[i] != i and p[1] != 3")), &[]);
        finds(&desk, 1, &["error checkers-disagree"]).says("p[1]=3");
    }
}

#[test]
fn accepted_solutions_must_print_the_same_under_a_plain_comparison() {
    if !have(&["python3"]) {
        return;
    }
    let (desk, file) = (derangement("tokens"), "p/submissions/accepted/back.py");
    desk.write(file, OTHER_SOLUTION);
    finds(&desk, 1, &["error wrong-verdict", "warning accepted-answers-differ"]).says("output  4 1 2 3");
    // Now they differ only on an input that is not a test.
    desk.write(
        file,
        desk.read("p/submissions/accepted/rotate.py")
            .replace("print(*(", "print(*([3, 1, 2] if n == 3 else "),
    );
    finds(&desk, 0, &["warning accepted-answers-differ"]).says("a generated input");
}

fn with_stored_cases() -> Option<Desk> {
    let desk = reviewed("output.spec")?;
    desk.write("p/output.spec", SPEC)
        .write("p/valid_input/eight.in", "8\n")
        .write("p/data/invalid_input/zero.in", "0\n");
    desk.write("p/invalid_output/same.in", "3\r\n").write("p/invalid_output/same.out", "2 1 1\r\n");
    Some(desk)
}

#[test]
fn stored_cases_must_get_their_results() {
    let Some(desk) = with_stored_cases() else { return };
    finds(&desk, 0, &[]).says("2 of 2 stored cases").says("invalid_input/zero: line 1");
    desk.write("p/valid_input/eight.in", "10\n").write("p/data/invalid_input/zero.in", "1\n");
    desk.write("p/invalid_output/same.out", "3 1 2\n")
        .write("p/valid_output/b.in", "2\n")
        .write("p/valid_output/b.out", "1 2\n");
    let expected = [
        "valid-input-rejected",
        "invalid-input-accepted",
        "valid-output-rejected",
        "invalid-output-accepted",
    ];
    finds(&desk, 1, &expected.map(|name| format!("error {name}")).each_ref().map(String::as_str))
        .says("valid_output/b: wrong");
    desk.write("p/valid_output/alone.out", "").cairn(&["build", "p"]).exits(0).says("alone.in is missing");
    desk.write("p/valid_output/b.in", "0\n").cairn(&["verify", "p"]).exits(3).says("valid_output/b.in");
}

#[test]
fn stored_cases_survive_an_icpc_export_and_an_import() {
    let Some(desk) = with_stored_cases().filter(|_| have(&["g++"])) else { return };
    export(&desk, "p", "hydro", "hydro.zip", &[]).exits(0).says("stored valid and invalid cases are omitted");
    export(&desk, "p", "icpc", "icpc", &["--check"]).exits(0);
    assert_eq!(desk.read("icpc/data/invalid_output/same.ans"), "2 3 1\n");
    assert_eq!(desk.read("icpc/data/valid_output/input-eight.in"), "8\n");
    desk.cairn(&["import", "icpc", "--out", "back"]).exits(0);
    assert_eq!(snapshot(&desk.path("back/invalid_input")), snapshot(&desk.path("p/data/invalid_input")));
    assert_eq!(desk.read("back/valid_output/swap.out"), "2 1 4 3\n");
    desk.write("icpc/data/invalid_output/same.out", "3 1 2\n");
    desk.cairn(&["verify", "icpc"])
        .exits(1)
        .says("error[invalid-output-accepted]")
        .says("1 of 1 stored case got");
}
