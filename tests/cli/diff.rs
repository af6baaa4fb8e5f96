//! Tests of `cairn diff`.

use serde_json::json;

use crate::support::Desk;

#[test]
fn shows_how_two_files_differ() {
    let desk = Desk::new();
    desk.write("ans", "first\nsecond\n").write("out", "first\nSecond\n");
    let ran = desk.cairn(&["diff", "ans", "out"]).exits(1).says("- 2   | second\n+   2 | Second\n");
    assert!(!ran.says("diagnosis: only letter case differs").stdout.contains('\x1b'));
    desk.cairn(&["diff", "ans", "out", "--side-by-side"]).exits(1).says("2  second       | 2  Second\n");
    desk.cairn(&["diff", "ans", "out", "--checker", "kattis"]).exits(0).says("no difference under `kattis`");
    desk.cairn_fed(&["diff", "ans", "-"], "first\nsecond\n").exits(0);

    let report = desk.cairn(&["diff", "ans", "out", "--json", "--context", "0"]).exits(1).json();
    let line = |text| json!({"number": 2, "spans": [{"text": text, "changed": true}]});
    let row = json!({"kind": "changed", "label": null, "expected": line("second"), "actual": line("Second")});
    assert_eq!((&report["same"], &report["hunks"]), (&json!(false), &json!([{"rows": [row]}])));
}

#[test]
fn pairs_the_files_of_two_folders() {
    let desk = Desk::new();
    desk.write("a/1.in", "").write("a/1.ans", "1\n").write("b/1.out", "1\r\n").write("b/.DS_Store", "");
    desk.cairn(&["diff", "a", "b", "--checker", "tokens"]).exits(0).says("no difference in 1 file");
    desk.write("a/deep/2.ans", "2\n").write("b/deep/2.ans", "3\n").write("a/3.ans", "").write("b/4.out", "");
    let ran = desk.cairn(&["diff", "a", "b"]).exits(1).says("CRLF").says("off by 1, too large");
    ran.says("3.ans: the actual folder has no such file")
        .says("4.out: the expected folder has no such file")
        .says("differences in 4 of 4 files");
    let report = desk.cairn(&["diff", "a", "b", "--json", "--checker", "tokens"]).exits(1).json();
    let same: Vec<_> = report["files"].as_array().unwrap().iter().map(|file| file["same"] == true).collect();
    assert_eq!(same, [true, false, false, false]);
}

#[test]
fn an_error_is_not_reported_as_a_difference() {
    let desk = Desk::new();
    desk.write("folder/ans", "1\n");
    desk.cairn(&["diff", "folder/ans", "absent"]).exits(2).says("cannot read absent");
    desk.cairn(&["diff", "folder", "absent"]).exits(2).says("cannot read absent");
    desk.cairn(&["diff", "folder", "folder/ans"]).exits(2).says("two files or two folders");
    desk.cairn(&["diff", "-", "-"]).exits(2).says("standard input");
    desk.cairn(&["diff", "folder", "folder", "--checker", "token"]).exits(2).says("did you mean `tokens`");
}

#[test]
fn uses_a_problems_checker_and_names_the_case() {
    let desk = Desk::new();
    desk.write("in", "4 2\n3 2\n3 5\n").write("ans", "1\nnone\n3 4 5\n");
    let diff = |output: &str, more: &[&str]| {
        desk.cairn_fed(&[&["diff", "ans", "-", "--problem", "public-sale"], more].concat(), output)
    };
    diff("1\r\nnone\r\n5 4 3", &[]).exits(0);
    diff("1\nnone\n5 4 3\n", &["--mode", "ascending"]).exits(1).says("in a different order");
    desk.cairn(&["diff", "ans", "ans", "--mode", "one"]).exits(2).says("--problem");
    diff("1\nnone\n4 3\n", &["--input", "in"]).exits(1).says("case 3 (M=3 N=5)\n- 3   | 3 4 5\n");
    diff("1\nnone\n4 3\n", &["--input", "ans"]).exits(1).says("no labels");
    diff("", &["--input", "absent"]).exits(2);
}
