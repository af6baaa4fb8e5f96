//! Work that is made of many small runs: judging, stress testing, building, starting, compiling.

use crate::measure::{Bench, milliseconds};

const SOLUTION: &str = "data/public-sale/submissions/accepted/remainder.c";

fn row(work: &str, peer: &str, theirs: f64, ours: f64) {
    let ratio = if ours > theirs {
        format!("{:.2} times as long", ours / theirs)
    } else {
        format!("{:.1} times faster", theirs / ours)
    };
    println!("| {work} | {peer} | {} | {} | {ratio} |", milliseconds(theirs), milliseconds(ours));
}

pub(crate) fn run(bench: &Bench) {
    println!("| Work | Peer | Peer's time | Cairn's | Ratio |\n|---|---|---|---|---|");
    bench.fetch(SOLUTION, "sol.c");
    bench.run("gcc -O2 -w sol.c -o sol");
    bench.compile("benches/peers/programs/sale.cpp", "sale");
    bench.write("tiny.in", "3 5\n");
    bench.write("tiny.ans", "3 4 5\n");
    starting_and_judging(bench);
    stressing(bench);
    building(bench);
    compiling(bench);
}

fn starting_and_judging(bench: &Bench) {
    const TESTS: usize = 2000;
    bench.compile("benches/peers/programs/spawn.cpp", "spawn");
    bench.sale("many", TESTS, 1);
    bench.run("cairn judge many sol.c");
    let spawn = format!("./spawn {TESTS} ./sol <tiny.in");
    let lines = [&*spawn, "cairn judge many sol.c", "cairn judge many sol.c --csv"];
    let [bare, judged, exactly] = bench.race(9, lines.map(|line| (0, line)));
    for (work, cost) in [
        ("Judge a small test, confined and checked", judged),
        ("The same, with exact memory figures", exactly),
    ] {
        row(&format!("{work} (CPU)"), "bare start", bare.cpu / TESTS as f64, cost.cpu / TESTS as f64);
    }

    let lines = [
        "./sol <tiny.in",
        "cairn --help",
        "cairn check public-sale tiny.in tiny.ans tiny.ans",
        "cairn-check-public-sale tiny.in tiny.ans tiny.ans",
    ];
    let [bare, help, check, checker] = bench.race(301, lines.map(|line| (0, line)));
    for (work, cost) in [
        ("`cairn --help`", help),
        ("A tiny `cairn check`", check),
        ("A tiny `cairn-check-public-sale`", checker),
    ] {
        row(&format!("{work} (CPU)"), "bare start", bare.cpu, cost.cpu);
    }
}

fn stressing(bench: &Bench) {
    const ROUNDS: usize = 300;
    let round = "./sale generate $i >s.in; ./sale validate <s.in; ./sol <s.in >s.ans; ./sol <s.in >s.out; ./sale s.in s.out s.ans";
    bench.write("loop.sh", format!("set -e\nfor i in $(seq {ROUNDS}); do {round}; done\n"));
    bench.sale("small", 1, 10);
    let theirs = bench.run("bash loop.sh");
    let programs = "validator = \"sale.cpp validate\"\nchecker = \"sale.cpp\"";
    sale_with_programs(bench, "stressed", programs, 1);
    // This compiles its programs, which is not counted.
    bench.run("cairn judge stressed sol.c");
    for (work, problem) in
        [("One stress run, same programs", "stressed"), ("The same, built-in problem", "small")]
    {
        let ours = bench.run(&format!("cairn stress {problem} sol.c --time 4s --json >stress.json"));
        let report: serde_json::Value = serde_json::from_str(&bench.read("stress.json")).unwrap();
        let runs = report["runs"].as_f64().unwrap();
        row(&format!("{work} (wall)"), "shell loop", theirs.wall / ROUNDS as f64, ours.wall / runs);
    }
}

/// A Public Sale problem that uses the peers' programs, and none of Cairn's built-in ones.
fn sale_with_programs(bench: &Bench, name: &str, settings: &str, tests: usize) {
    bench.fetch(SOLUTION, &format!("{name}/sol.c"));
    for program in ["sale.cpp", "sale_validator.cpp"] {
        bench.fetch(&format!("benches/peers/programs/{program}"), &format!("{name}/{program}"));
    }
    bench.write(&format!("{name}/testlib.h"), std::fs::read(bench.peers.join("testlib/testlib.h")).unwrap());
    let entry =
        format!("[[tests]]\nname = \"t\"\ngenerator = \"sale.cpp generate {{seed}}\"\ncount = {tests}");
    let head = "format = 1\ntitle = \"Sale\"\nreference = \"sol.c\"";
    bench.write(&format!("{name}/problem.toml"), format!("{head}\n{settings}\n{entry}\n"));
}

fn building(bench: &Bench) {
    // It also exits with 1 for warnings, so its tests are checked afterwards.
    const BT: &str = "bash bt.sh";
    bench.write(
        "bt.sh",
        format!(
            "cd bapc; {}/bapctools/bin/bt generate -B --no-visualizer --no-test-case-sanity-checks || [ $? = 1 ]\n",
            bench.peers.display()
        ),
    );
    let settings = "problem_format_version: 2025-09\ntype: pass-fail\nname: Sale\nuuid: 6f1c1c1e-0b5a-4d0c-9d55-3d1f6a7c9b10\nlimits:\n  time_limit: 1\n";
    bench.write("bapc/problem.yaml", settings);
    bench.write("bapc/statement/problem.en.tex", "\\problemname{Sale}\n");
    bench.fetch(SOLUTION, "bapc/submissions/accepted/sol.c");
    bench.fetch("benches/peers/programs/sale_validator.cpp", "bapc/input_validators/validator.cpp");
    bench.fetch("benches/peers/programs/sale.cpp", "bapc/generators/gen/gen.cpp");
    bench.write(
        "bapc/generators/gen/testlib.h",
        std::fs::read(bench.peers.join("testlib/testlib.h")).unwrap(),
    );
    let list_tests = |tests: usize| {
        let lines: String =
            (0..tests).map(|test| format!("      - t{test}: gen generate {tests} {test}\n")).collect();
        let head = "version: 2025-12\nsolution: /submissions/accepted/sol.c\ndata:\n  sample:\n    data:\n      - s: gen generate 0\n";
        bench.write("bapc/generators/generators.yaml", format!("{head}  secret:\n    data:\n{lines}"));
    };
    // The first run compiles its programs, which is not counted.
    list_tests(1);
    bench.run(BT);
    list_tests(100);
    let [theirs, theirs_again] = [bench.run(BT), bench.run(BT)];
    sale_with_programs(
        bench,
        "hundred",
        "validator = \"sale_validator.cpp\"\nvalidator_protocol = \"kattis\"",
        100,
    );
    bench.run("cairn build hundred");
    let lines = ["rm -rf build cache/steps", "cairn build hundred", "cairn build hundred"];
    let [_, ours, ours_again] = bench.race(5, lines.map(|line| (0, line)));
    // Both must have 100 tests, with answers that the other side accepts.
    let check = format!(
        "set -e\nfor d in bapc/data build/hundred; do [ $(ls $d/secret/*.in | wc -l) = 100 ]\n\
         for f in $d/secret/*.in; do ./sol <$f >out; {} $f out ${{f%.in}}.ans; done; done\n",
        env!("CARGO_BIN_EXE_cairn-check-public-sale")
    );
    bench.write("agree.sh", check);
    bench.run("bash agree.sh");
    row("Build 100 small tests, same programs (CPU)", "BAPCtools", theirs.cpu, ours.cpu);
    row("The same, with no change (CPU)", "BAPCtools", theirs_again.cpu, ours_again.cpu);
}

fn compiling(bench: &Bench) {
    const CLASS: usize = 12;
    let code = bench.read("sol.c");
    (0..=CLASS).for_each(|number| {
        bench.write(
            &format!("{}/{number}.cpp", if number == 0 { "one" } else { "class" }),
            format!("#include <bits/stdc++.h>\n{code}// {number}\n"),
        )
    });
    bench.write("each.sh", "set -e\nfor f in $1/*.cpp; do g++ -O2 -std=gnu++20 -w $f -o compiled; done\n");
    let lines = ["bash each.sh one", "rm -rf cache", "cairn judge small one", "cairn judge small one"];
    let [theirs, _, ours, ours_again] = bench.race(7, lines.map(|line| (0, line)));
    row("Judge one `bits/stdc++.h` source (wall)", "`g++` alone", theirs.wall, ours.wall);
    row("The same source again (wall)", "`g++` alone", theirs.wall, ours_again.wall);
    let lines = ["bash each.sh class", "rm -rf cache", "cairn judge small class"];
    let [theirs, _, ours] = bench.race(3, lines.map(|line| (0, line)));
    row(&format!("Judge a class of {CLASS} such sources (wall)"), "a `g++` loop", theirs.wall, ours.wall);
}
