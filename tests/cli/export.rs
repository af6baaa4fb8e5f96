//! `cairn export`: layouts, refusals, the writer, and `--check` on small problems.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;

use serde_json::{Value, json};

use crate::support::{Desk, Ran, have, peer, repository};

pub(crate) const FORMATS: [&str; 8] = ["icpc", "domjudge", "hydro", "fps", "qduoj", "luogu", "dmoj", "plain"];

pub(crate) fn export(desk: &Desk, problem: &str, format: &str, out: &str, more: &[&str]) -> Ran {
    desk.cairn(&[&["export", problem, "--format", format, "--out", out], more].concat())
}

/// A problem of stored tests, which needs no compiler. `settings` come before its tests, and `last`
/// after the second one's keys.
fn halves(desk: &Desk, settings: &str, last: &str) {
    let test =
        |name| format!("[[tests]]\nname = \"{name}\"\nfile = \"{name}.in\"\nanswer = \"{name}.ans\"\n");
    desk.write(
        "halves/problem.toml",
        format!("format = 1\ntitle = \"Halves\"\n{settings}\n{}{}{last}", test("odd"), test("even")),
    );
    for (name, input, answer) in
        [("samples/1", "1\n", "half 0.5\n"), ("odd", "3\n", "half 1.5\n"), ("even", "8\n", "half 4.0\n")]
    {
        desk.write(&format!("halves/{name}.in"), input).write(&format!("halves/{name}.ans"), answer);
    }
}

fn halver(desk: &Desk, name: &str, format: &str) {
    let source = format!(
        "#include <stdio.h>\nint main(void) {{ double n; scanf(\"%lf\", &n); printf(\"{format}\\n\", n / 2); }}\n"
    );
    desk.write(&format!("halves/submissions/{name}.c"), source);
}

/// Public Sale with two tests and three of its submissions.
fn small_sale(desk: &Desk) {
    let tests = "[[tests]]\nname = \"tiny\"\ngenerator = \"builtin:public-sale tiny\"\n[[tests]]\nname = \"any\"\ngenerator = \"spec\"\n";
    let settings = "format = 1\ntitle = \"Sale\"\nreference = \"builtin:public-sale\"\nchecker = \"builtin:public-sale\"\n";
    desk.write("sale/problem.toml", [settings, tests].concat());
    let submissions =
        ["accepted/descending.rs", "accepted/remainder.c", "wrong_answer/highest_bid_missing.c"]
            .map(|name| format!("submissions/{name}"));
    for name in ["input.spec", "samples/1.in", "samples/1.ans"]
        .into_iter()
        .chain(submissions.iter().map(String::as_str))
    {
        desk.write(&format!("sale/{name}"), fs::read(repository("data/public-sale").join(name)).unwrap());
    }
}

fn unzip(desk: &Desk, name: &str) -> BTreeMap<String, String> {
    let mut archive = zip::ZipArchive::new(File::open(desk.path(name)).unwrap()).unwrap();
    let entry = |index| {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        assert_eq!(entry.unix_mode(), Some(0o100644));
        entry.read_to_end(&mut bytes).unwrap();
        (entry.name().unwrap().into_owned(), String::from_utf8_lossy(&bytes).into_owned())
    };
    let count = zip::ZipArchive::new(File::open(desk.path(name)).unwrap()).unwrap().len();
    (0..count).map(entry).collect()
}

fn replace(desk: &Desk, name: &str, from: &str, to: &str) {
    let text = desk.read(name);
    assert!(text.contains(from), "no {from:?} in {name}:\n{text}");
    desk.write(name, text.replace(from, to));
}

#[test]
fn a_built_in_exports_without_a_compiler_and_repeats_byte_for_byte() {
    let desk = Desk::new();
    for format in FORMATS {
        for out in ["one.zip", "two.zip"] {
            let arguments = ["export", "public-sale", "--format", format, "--out", out];
            Ran::of(desk.command(crate::support::CAIRN).args(arguments).env("PATH", ""), "")
                .exits(0)
                .says("Left to do:");
        }
        assert!(
            fs::read(desk.path("one.zip")).unwrap() == fs::read(desk.path("two.zip")).unwrap(),
            "{format}"
        );
        let files = unzip(&desk, "one.zip");
        assert!(files.values().any(|text| text.contains("winning bid")), "{format} has no checker");
        assert!(files.values().all(|text| !text.contains("{{constraints}}")), "{format}");
    }
}

#[test]
fn several_problems_make_a_bundle() {
    let desk = Desk::new();
    halves(&desk, "", "");
    desk.write(
        "other-2/problem.toml",
        "format = 1\ntitle = \"B\"\n[[tests]]\nname = \"a\"\nfile = \"a\"\nanswer = \"a\"\n",
    )
    .write("other-2/a", "7\n");
    let landmarks = [
        ("icpc", "other2/problem.yaml"),
        ("domjudge", "other2.zip"),
        ("hydro", "other2/testdata/config.yaml"),
        ("fps", "problems.xml"),
        ("qduoj", "2/testcase/1.in"),
        ("dmoj", "other2/init.yml"),
        ("plain", "other2/01.out"),
    ];
    for (format, landmark) in landmarks {
        export(&desk, "halves", format, "set.zip", &["other-2", "--check"]).exits(0);
        assert!(unzip(&desk, "set.zip").contains_key(landmark), "{format}");
    }
    export(&desk, "halves", "luogu", "set.zip", &["other-2"]).exits(2).says("holds one problem");
    export(&desk, "halves", "hydro", "set.zip", &["./halves"]).exits(2).says("would both be called halves");
}

#[test]
fn a_folder_is_replaced_only_if_an_export_wrote_it() {
    let desk = Desk::new();
    halves(&desk, "", "");
    desk.write("mine/01.in", "precious");
    export(&desk, "halves", "plain", "mine", &[]).exits(2).says("not known to come from an export");
    export(&desk, "halves", "plain", "halves", &[]).exits(2);
    export(&desk, "halves", "plain", ".", &[]).exits(2).says("standing in it");
    export(&desk, "halves", "plain", "mine/01.in", &[]).exits(2).says("it is a file");
    export(&desk, "halves", "plain", "out.xml", &[]).exits(2).says("not an XML file");
    assert_eq!(desk.read("mine/01.in"), "precious");

    export(&desk, "halves", "plain", "out", &[]).exits(0);
    desk.write("out/.git/HEAD", "kept");
    export(&desk, "halves", "hydro", "out", &[]).exits(0);
    assert!(!desk.path("out/01.in").exists());
    assert_eq!(desk.read("out/.git/HEAD"), "kept");
    desk.write("out/halves/problem.yaml", "edited");
    export(&desk, "halves", "hydro", "out", &[]).exits(2);
    assert_eq!(desk.read("out/halves/problem.yaml"), "edited");
}

#[test]
fn users_text_stays_text() {
    let desk = Desk::new();
    halves(&desk, "source = \"a: \\\"b\\\"\"\n[titles]\nzh = \"一半 <b> & ]]>\"", "");
    let statement = "100% of $a<b$ <script>x</script> \\input{y} `]]>` [go](javascript:z) ![plan](plan.png)\n\n<div>\n<img src=x>\n</div>\n\n## 输入格式\n\n整数 $n$。\n";
    desk.write("halves/statement.zh.md", statement);
    for format in ["icpc", "domjudge", "hydro", "fps", "qduoj", "plain"] {
        export(&desk, "halves", format, "out.zip", &["--check"]).exits(0).says("plan.png is left out");
        let all: String = unzip(&desk, "out.zip").into_values().collect();
        assert!(all.contains("整数") && all.contains("script"), "{format}");
        for danger in ["<script", "<img", "<div", "href="] {
            assert!(!all.contains(danger), "{format} has {danger}:\n{all}");
        }
    }
    export(&desk, "halves", "domjudge", "out", &[]).exits(0);
    export(&desk, "halves", "plain", "plain", &[]).exits(0);
    assert!(desk.read("plain/statement.zh.md").contains(" \\[go](javascript:z)"));
    let tex = desk.read("out/problem_statement/problem.zh.tex");
    assert!(tex.contains("100\\% of $a<b$") && tex.contains("\\textbackslash{}input\\{y\\}"), "{tex}");
    assert!(desk.read("out/problem_statement/problem.html").contains("<math><mi>n</mi></math>"));
    export(&desk, "halves", "qduoj", "qduoj", &[]).exits(0);
    let settings: Value = serde_json::from_str(&desk.read("qduoj/1/problem.json")).unwrap();
    assert_eq!(settings["input_description"]["value"], "<p>整数 $n$。</p>\n");
    assert_eq!(settings["samples"], json!([{"input": "1\n", "output": "half 0.5\n"}]));
    export(&desk, "halves", "qduoj", "qduoj", &["--language", "fr"]).exits(2).says("no statement in `fr`");
}

#[test]
fn subtasks_are_carried_or_their_loss_is_listed() {
    let desk = Desk::new();
    halves(
        &desk,
        "[groups.easy]\npoints = 30\n[groups.hard]\npoints = 70\nrequires = [\"easy\"]",
        "group = \"hard\"\n",
    );
    replace(&desk, "halves/problem.toml", "name = \"odd\"", "name = \"odd\"\ngroup = \"easy\"");
    let carried = [
        (
            "icpc",
            "data/secret/2-hard/test_group.yaml",
            "max_score: 70\nscore_aggregation: pass-fail\nrequire_pass: [\"secret/1-easy\"]",
        ),
        (
            "hydro",
            "halves/testdata/config.yaml",
            "score: 70\n    type: min\n    if: [1]\n    cases:\n      - {input: 03.in",
        ),
        (
            "dmoj",
            "init.yml",
            "- points: 70\n  dependencies: [1]\n  batched:\n  - {in: 03.in, out: 03.out}\n- points: 0",
        ),
        (
            "luogu",
            "config.yml",
            "03.in:\n  timeLimit: 1000\n  memoryLimit: 262144\n  score: 70\n  subtaskId: 1",
        ),
        ("fps", "problems.xml", "name=\"part02.03[70]\""),
    ];
    for (format, file, text) in carried {
        export(&desk, "halves", format, "out.zip", &["--check"]).exits(0);
        let found = &unzip(&desk, "out.zip")[file];
        assert!(found.contains(text), "{found}");
    }
    export(&desk, "halves", "luogu", "out.zip", &[]).says("`hard` scores even if");
    for format in ["domjudge", "qduoj", "plain"] {
        export(&desk, "halves", format, "out.zip", &[]).exits(0).says("groups and their points are left out");
    }
    replace(&desk, "halves/problem.toml", "points = 30", "points = 29.5");
    export(&desk, "halves", "hydro", "out.zip", &[]).exits(2).says("whole number");
}

#[test]
fn what_a_judge_cannot_take_is_refused_and_nothing_is_written() {
    let desk = Desk::new();
    let refused = |format, reason| {
        export(&desk, "halves", format, "out.zip", &[]).exits(2).says(reason);
        assert!(!desk.path("out.zip").exists());
    };
    halves(&desk, "time_limit = \"61s\"", "");
    refused("qduoj", "at most 60 s");
    refused("hydor", "hydro");
    export(&desk, "halves", "hydro", "hydro.zip", &[]).exits(0).says("183 s over all tests (60 s)");
    desk.write("halves/odd.in", "\x01\n");
    refused("fps", "secret/01-odd holds bytes that XML cannot carry");
    File::create(desk.path("halves/odd.in")).unwrap().set_len(100_000_001).unwrap();
    refused("luogu", "the judge takes");
}

#[test]
fn check_passes_in_every_format_and_notices_sabotage() {
    if !have(&["g++", "gcc"]) {
        return;
    }
    let desk = Desk::new();
    small_sale(&desk);
    for format in FORMATS {
        let report = export(&desk, "sale", format, format, &["--check", "--json"]).exits(0).json();
        let verdicts: Vec<_> = report["problems"][0]["check"]["submissions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| &one["judge"])
            .collect();
        assert_eq!(verdicts, ["AC", "AC", "WA"], "{format}");
    }
    let sabotage = [
        (
            "icpc",
            "output_validator/checker.cpp",
            "case 0: return 42",
            "case 0: return 0",
            "the jury's answer gets JE",
        ),
        ("domjudge", "problem.yaml", "validation: custom\n", "", "descending.rs gets WA"),
        (
            "hydro",
            "sale/testdata/config.yaml",
            "      - {input: 02.in, output: 02.out}\n",
            "",
            "lacks the test secret/01-tiny",
        ),
        ("fps", "problems.xml", "<![CDATA[1000]]>", "<![CDATA[100]]>", "allows 100 ms"),
        ("qduoj", "1/testcase/1.out", "none", "2", "testcase/1.in differs"),
        (
            "luogu",
            "checker.cpp",
            "const size_t start = at;",
            "const auto [start] = std::make_tuple(at); std::string_view view;",
            "does not compile",
        ),
        (
            "dmoj",
            "checker.cpp",
            "if (!seen[bid - sale.least])",
            "if (false)",
            "highest_bid_missing.c gets AC",
        ),
    ];
    for (format, file, from, to, finding) in sabotage {
        replace(&desk, &format!("{format}/{file}"), from, to);
        export(&desk, "sale", format, format, &["--check-only"]).exits(1).says(finding);
    }
    desk.write("cut.zip", "PK\x03\x04");
    export(&desk, "sale", "hydro", "cut.zip", &["--check-only"]).exits(1).says("not a whole zip");
}

#[test]
fn letter_case_counts_everywhere_and_white_space_is_reported() {
    if !have(&["g++", "gcc"]) {
        return;
    }
    let desk = Desk::new();
    halves(&desk, "", "");
    halver(&desk, "accepted/spaced", "half  %.1f");
    halver(&desk, "wrong_answer/loud", "HALF %.1f");
    for format in ["icpc", "domjudge", "dmoj", "plain"] {
        export(&desk, "halves", format, "out.zip", &["--check"])
            .exits(0)
            .says("the same verdicts for 2 submissions");
    }
    for format in ["hydro", "fps", "qduoj", "luogu"] {
        export(&desk, "halves", format, "out.zip", &["--check"])
            .exits(1)
            .says("spaced.c gets WA")
            .says("--ship-checker");
    }
    export(&desk, "halves", "qduoj", "out.zip", &["--check", "--ship-checker"])
        .exits(0)
        .says("carries the answers");
}

#[test]
fn a_users_checker_is_adapted_with_its_headers_and_arguments() {
    if !have(&["g++", "gcc"]) {
        return;
    }
    let desk = Desk::new();
    halves(&desk, "checker = \"judge/near.cpp 0.01\"", "");
    let number = "#pragma once\n#include <stdio.h>\n#include <stdlib.h>\n\
        double number(const char *path) { double x; if (fscanf(fopen(path, \"r\"), \"half %lf\", &x) != 1) exit(2); return x; }\n";
    // It accepts by running off the end of main().
    let checker = "#include \"number.h\"\n#include \"number.h\"\nint main(int, char *argv[]) {\n\
        double error = number(argv[2]) - number(argv[3]), most = atof(argv[4]);\n if (error > most || error < -most) return 1;\n}\n";
    desk.write("halves/judge/number.h", number).write("halves/judge/near.cpp", checker);
    halver(&desk, "accepted/long", "half %.4f");
    halver(&desk, "wrong_answer/whole", "half %.0f");
    for format in FORMATS {
        export(&desk, "halves", format, "out.zip", &["--check"])
            .exits(0)
            .says("the same verdicts for 2 submissions");
    }
    replace(&desk, "halves/judge/near.cpp", "return 1;", "return puts(\"points 0.5\"), 7;");
    export(&desk, "halves", "dmoj", "out.zip", &[]).exits(2).says("partial scores");
}

#[test]
fn a_python_checker_is_adapted_for_kattis() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    halves(&desk, "checker = \"same.py\"", "");
    desk.write(
        "halves/same.py",
        "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())\n",
    );
    export(&desk, "halves", "domjudge", "out.zip", &["--check"]).exits(0);
    export(&desk, "halves", "luogu", "out.zip", &[]).exits(2).says("not a .cpp file");
}

#[test]
fn exports_read_back_with_the_same_tests_and_verdicts() {
    if !have(&["g++", "gcc"]) {
        return;
    }
    let desk = Desk::new();
    small_sale(&desk);
    let seen = |problem: &str| {
        let report =
            desk.cairn(&["judge", problem, "sale/submissions", "--all-tests", "--json"]).exits(1).json();
        let verdicts = |one: &Value| {
            one["tests"].as_array().unwrap().iter().map(|test| test["verdict"].clone()).collect::<Value>()
        };
        let verdicts: Value = report["submissions"].as_array().unwrap().iter().map(verdicts).collect();
        let built =
            desk.cairn(&["build", problem, "--out", &format!("built-{problem}"), "--json"]).exits(0).json();
        let folder = desk.path(built["packages"][0]["path"].as_str().unwrap());
        let files = ["sample", "secret"]
            .into_iter()
            .flat_map(|part| fs::read_dir(folder.join(part)).into_iter().flatten());
        let mut tests: Vec<_> = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
        tests.sort();
        (verdicts, tests)
    };
    let original = seen("sale");
    for format in ["icpc", "domjudge", "hydro"] {
        let out = format!("{format}.zip");
        export(&desk, "sale", format, &out, &[]).exits(0);
        assert_eq!(seen(&out), original, "{format}");
    }
    // Plain files do not say how their checker is called.
    export(&desk, "sale", "plain", "plain", &[]).exits(0);
    desk.cairn(&["import", "plain", "--checker", "plain/checker.cpp", "--out", "back"]).exits(0);
    assert_eq!(seen("back"), original);
}

/// testlib takes seconds to compile, once for each convention.
#[test]
#[ignore = "slow"]
fn a_testlib_checker_travels_to_every_judge() {
    let Some(testlib) = peer("testlib").filter(|_| have(&["g++", "gcc"])) else { return };
    let desk = Desk::new();
    halves(&desk, "checker = \"check.cpp\"", "");
    let checker = "#include \"testlib.h\"\nint main(int argc, char *argv[]) {\n registerTestlibCmd(argc, argv);\n\
        if (ouf.readWord() != ans.readWord() || !doubleCompare(ans.readDouble(), ouf.readDouble(), 1e-6)) quitf(_wa, \"off\");\n\
        quitf(_ok, \"near\");\n}\n";
    desk.write("halves/check.cpp", checker);
    halver(&desk, "accepted/long", "half %.4f");
    halver(&desk, "wrong_answer/wordy", "half %.1f exactly");
    export(&desk, "halves", "dmoj", "out.zip", &[]).exits(2).says("testlib.h");
    for format in FORMATS {
        let more = ["--check", "--include", testlib.to_str().unwrap()];
        export(&desk, "halves", format, "out.zip", &more)
            .exits(0)
            .says("the same verdicts for 2 submissions");
        let travels = unzip(&desk, "out.zip").values().any(|text| text.contains("_TESTLIB_H_"));
        assert_eq!(travels, format != "luogu", "{format}");
    }
}
