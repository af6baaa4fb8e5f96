//! An input that exceeds a documented limit is rejected, and the message names the limit.

use std::fs::File;

use crate::support::Desk;

const SETTINGS: &str =
    "format = 1\ntitle = 'P'\nreference = 'a.c'\n[[tests]]\nname = 't'\ngenerator = 'spec'\n";

fn with_spec(spec: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.toml", SETTINGS).write("p/a.c", "");
    desk.write("p/input.spec", spec);
    desk
}

/// Sets the size of a file without writing its content.
fn set_size(desk: &Desk, name: &str, size: u64) {
    File::options().append(true).create(true).open(desk.path(name)).unwrap().set_len(size).unwrap();
}

#[test]
fn a_spec_may_reach_each_limit_but_not_exceed_it() {
    type Spec = fn(usize) -> String;
    let specs: [(Spec, usize, &str); 7] = [
        (|size| format!("n: 1..2\n#{}", "x".repeat(size - 9)), 64 << 10, "64 KiB"),
        (|names| (0..names).map(|name| format!("a{name}: 1..2\n")).collect(), 256, "256 names"),
        (|sums| format!("cases 1..2 until eof {{ n: 1..2 }}\n{}", "sum n <= 9\n".repeat(sums)), 8, "8 sums"),
        (|depth| format!("{}n: 1..2\n{}", "repeat 1 {\n".repeat(depth), "}\n".repeat(depth)), 8, "8 deep"),
        (|terms| format!("n: 1..1{}", "+1".repeat(terms - 1)), 200, "200 terms"),
        (|decimals| format!("x: 0..1 decimals {decimals}"), 18, "18 decimals"),
        (|length| format!("s: [a-z]{{1..{length}}}"), (4 << 20) - 1, "4,194,303 characters"),
    ];
    for (spec, most, words) in specs {
        with_spec(&spec(most)).cairn(&["gen", "p", "--list"]).exits(0);
        with_spec(&spec(most + 1)).cairn(&["gen", "p", "--list"]).exits(3).says("input.spec").says(words);
    }
    for (spec, words) in [
        (format!("n: 1..{}1{}", "(".repeat(33), ")".repeat(33)), "32 levels"),
        (format!("n: 1..{}1", "-".repeat(60_000)), "32 levels"),
        ("n: 1..9223372036854775808 prime".to_owned(), "64 bits"),
        ("n: 1..10^38".to_owned(), "digits"),
    ] {
        with_spec(&spec).cairn(&["gen", "p", "spec"]).exits(3).says(words);
    }
}

#[test]
fn a_size_above_the_limit_is_neither_generated_nor_read() {
    for (spec, limit) in [
        ("a[2000000001]: 1..2", "2,000,000,000"),
        ("repeat 2000000001 { a: 1..2 }", "2,000,000,000"),
        ("a[50000001]: 1..1e18 distinct", "50,000,000"),
        ("tree 50000001 { u v: 1..50000001 }", "50,000,000"),
        ("n: 1..1e6\ngraph n 50000001 simple { u v: 1..n }", "50,000,000"),
    ] {
        with_spec(spec).cairn(&["gen", "p", "spec"]).exits(3).says(limit);
    }
    for (rows, count, limit) in [
        ("a[n]: 1..2", "2000000001\n", "2,000,000,000"),
        ("tree n { u v: 1..n }", "50000001\n", "50,000,000"),
    ] {
        with_spec(&format!("n: 1..1e18\n{rows}"))
            .cairn_fed(&["validate", "p", "-"], count)
            .exits(1)
            .says(limit);
    }
}

#[test]
fn a_file_that_is_too_large_is_rejected_without_being_read() {
    for name in ["p/problem.toml", "p/input.spec", "settings.toml"] {
        let desk = with_spec("n: 1..2");
        set_size(&desk, name, (16 << 20) + 1);
        desk.cairn(&["build", "p"]).exits(2).says(&format!("{name} exceeds the limit of 16 MiB"));
    }
    let desk = with_spec("n: 1..2");
    desk.write("built/manifest.json", "{\"format\": 1, \"tests\": [");
    ["huge", "built/manifest.json"].iter().for_each(|name| set_size(&desk, name, (1 << 30) + 1));
    for call in [
        &["merge", "huge"][..],
        &["validate", "p", "huge", "--fix"],
        &["solve", "p", "huge"],
        &["validate", "built"],
    ] {
        desk.cairn(call).exits(2).says("exceeds the limit of 1 GiB");
    }
}

#[test]
fn a_very_long_token_gets_a_short_message() {
    let desk = Desk::new();
    desk.write("in", "4 2\n").write("long", "1".repeat((4 << 20) + 1));
    for (call, code) in [(&["validate", "hdu2149", "long"][..], 1), (&["check", "hdu2149", "in", "long"], 2)]
    {
        let ran = desk.cairn(call).exits(code).says("111…");
        assert!(ran.stderr.len() < 1000);
    }
}

#[test]
fn the_number_of_tests_and_the_depth_of_folders_are_limited() {
    let desk = with_spec("n: 1..2");
    let more = "count = 100000\n[[tests]]\nname = 'u'\ngenerator = 'spec'\ncount = 1";
    desk.write("p/problem.toml", desk.read("p/problem.toml") + more);
    desk.cairn(&["build", "p"]).exits(3).says("100000 tests");
    for (depth, code, words) in [(16, 0, "1 test"), (17, 2, "16 levels")] {
        let folder = format!("{depth}/{}", "a/".repeat(depth));
        desk.write(&format!("{depth}/1.in"), "1\n")
            .write(&format!("{depth}/1.ans"), "1\n")
            .write(&format!("{folder}notes"), "");
        desk.cairn(&["build", &format!("./{depth}")]).exits(code).says(words);
    }
}
