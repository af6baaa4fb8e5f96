//! `cairn export`: layouts, errors, writing the destination, and `--check` on small problems.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Desk, Ran, have, peer, repository};

pub(crate) const FORMATS: [&str; 11] =
    ["icpc", "domjudge", "polygon", "cms", "lemon", "hydro", "fps", "qduoj", "luogu", "dmoj", "plain"];

pub(crate) fn export(desk: &Desk, problem: &str, format: &str, out: &str, more: &[&str]) -> Ran {
    desk.cairn(&[&["export", problem, "--format", format, "--out", out], more].concat())
}

/// Writes a problem with stored tests, which needs no compiler. `settings` are placed before its tests,
/// and `last` is added to the keys of the second test.
pub(crate) fn halves(desk: &Desk, settings: &str, last: &str) {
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

/// Adds a submission that prints its result with this `printf` format.
pub(crate) fn add_submission(desk: &Desk, name: &str, format: &str) {
    let source = include_str!("../fixtures/export/print_half.c").replace("FORMAT", format);
    desk.write(&format!("halves/submissions/{name}.c"), source);
}

/// Public Sale with two tests and three of its submissions.
pub(crate) fn small_sale(desk: &Desk) {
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

pub(crate) fn unzip(desk: &Desk, name: &str) -> BTreeMap<String, String> {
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

pub(crate) fn replace(desk: &Desk, name: &str, from: &str, to: &str) {
    let text = desk.read(name);
    assert!(text.contains(from), "no {from:?} in {name}:\n{text}");
    desk.write(name, text.replace(from, to));
}

#[test]
fn a_built_in_exports_without_a_compiler_and_always_gives_the_same_bytes() {
    let desk = Desk::new();
    for format in FORMATS {
        for out in ["one.zip", "two.zip"] {
            let arguments = ["export", "public-sale", "--format", format, "--out", out];
            Ran::of(desk.command(crate::support::CAIRN).args(arguments).env("PATH", ""), "")
                .exits(0)
                .says("Next steps:");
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
    let expected_files = [
        ("icpc", "other2/problem.yaml"),
        ("domjudge", "other2.zip"),
        ("hydro", "other2/testdata/config.yaml"),
        ("fps", "problems.xml"),
        ("qduoj", "2/testcase/1.in"),
        ("dmoj", "other2/init.yml"),
        ("plain", "other2/01.out"),
    ];
    for (format, file) in expected_files {
        export(&desk, "halves", format, "set.zip", &["other-2", "--check"]).exits(0);
        assert!(unzip(&desk, "set.zip").contains_key(file), "{format}");
    }
    export(&desk, "halves", "luogu", "set.zip", &["other-2"]).exits(2).says("can contain only one problem");
    export(&desk, "halves", "hydro", "set.zip", &["./halves"]).exits(2).says("would both be called halves");
}

#[test]
fn a_folder_is_replaced_only_if_an_export_wrote_it() {
    let desk = Desk::new();
    halves(&desk, "", "");
    desk.write("mine/01.in", "user's data");
    export(&desk, "halves", "plain", "mine", &[]).exits(2).says("not known to come from an export");
    export(&desk, "halves", "plain", "halves", &[]).exits(2);
    export(&desk, "brave-game", "plain", ".", &[]).exits(2).says("it is the current directory");
    export(&desk, "halves", "plain", "mine/01.in", &[]).exits(2).says("it is a file");
    export(&desk, "halves", "plain", "out.xml", &[]).exits(2).says("not an XML file");
    assert_eq!(desk.read("mine/01.in"), "user's data");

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
fn a_folder_that_the_first_release_exported_is_replaced_only_if_it_is_unchanged() {
    let desk = Desk::new();
    halves(&desk, "", "");
    let digest =
        |bytes: &[u8]| Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let folder = fs::canonicalize(desk.write("out/old.yaml", "edited").path("out")).unwrap();
    let list = format!("cache/exports/{}", digest(folder.as_os_str().as_encoded_bytes()));
    desk.write(&list, format!("{} old.yaml\n", digest(b"exported")));
    let export_again = || {
        let arguments = ["export", "halves", "--format", "plain", "--out", "out"];
        Ran::of(
            desk.command(crate::support::CAIRN).args(arguments).env("CAIRN_CACHE", desk.path("cache")),
            "",
        )
    };
    export_again().exits(2).says("it contains old.yaml");
    assert_eq!(desk.read("out/old.yaml"), "edited");
    desk.write("out/old.yaml", "exported");
    export_again().exits(0);
    assert!(!desk.path("out/old.yaml").exists());
}

/// Strings that a YAML parser reads as another type unless they are quoted. These are also valid as
/// language codes, so they become keys.
const AMBIGUOUS_KEYS: &str = "no on y null true 1e3 010 0o17 0x1F 0b11 1_000 2026-01-01";
const AMBIGUOUS_VALUES: &str = "1:30 1:30.5 ~ = << .inf .NaN +1 1. 2026-01-01T10:00:00Z";

/// Exports a problem with such titles and languages to `out` as `icpc`. Returns the titles by language.
pub(crate) fn export_ambiguous_strings(desk: &Desk) -> Value {
    let punctuation = (' '..='~').chain("\u{a0}\u{feff}\u{3000}石😀".chars());
    let patterns = punctuation
        .flat_map(|it| [format!("{it} a"), format!("a {it} b"), format!("a{it}"), format!("{it}")]);
    let others =
        patterns.chain(AMBIGUOUS_VALUES.split(' ').map(String::from)).chain(["long title ".repeat(30)]);
    let mut titles = BTreeMap::from_iter(AMBIGUOUS_KEYS.split(' ').map(|it| (it.to_owned(), it.to_owned())));
    titles.extend(others.enumerate().map(|(index, title)| (format!("x{index}"), title.trim().to_owned())));
    halves(desk, &format!("[titles]\n{}", toml::to_string(&titles).unwrap()), "");
    titles.keys().for_each(|language| _ = desk.write(&format!("halves/statement.{language}.md"), "Text.\n"));
    export(desk, "halves", "icpc", "out", &[]).exits(0);
    json!(titles)
}

#[test]
fn ambiguous_strings_are_quoted_in_yaml() {
    let desk = Desk::new();
    let titles = export_ambiguous_strings(&desk);
    let text = desk.read("out/problem.yaml");
    assert_eq!(serde_saphyr::from_str::<Value>(&text).unwrap()["name"], titles);
    for key in AMBIGUOUS_KEYS.split(' ') {
        assert!(text.contains(&format!("  \"{key}\": \"{key}\"\n")), "{key} in:\n{text}");
    }
    for value in AMBIGUOUS_VALUES.split(' ') {
        assert!(text.contains(&format!(": \"{value}\"\n")), "{value} in:\n{text}");
    }
}

#[test]
fn the_help_and_the_completions_list_every_format() {
    let desk = Desk::new();
    let help = desk.cairn(&["export", "--help"]).exits(0).stdout;
    let listed = help.lines().filter_map(|line| Some(line.trim().strip_prefix("- ")?.split_once(':')?.0));
    assert_eq!(listed.collect::<Vec<_>>(), FORMATS);
    desk.cairn(&["completions", "bash"]).exits(0).says(&FORMATS.join(" "));
    halves(&desk, "", "");
    for (alias, format) in [("Kattis", "domjudge"), ("hustoj", "fps"), ("HYDRO", "hydro")] {
        assert_eq!(export(&desk, "halves", alias, "out.zip", &["--json"]).exits(0).json()["format"], format);
    }
}

#[test]
fn users_text_stays_text() {
    let desk = Desk::new();
    halves(&desk, "source = \"a: \\\"b\\\"\"\n[titles]\nzh = \"一半 <b> & ]]>\"", "");
    let statement = "100% of $a<b$ <script>x</script> \\input{y} `]]>` [go](javascript:z) ![plan](plan.png)\n\n<div>\n<img src=x>\n</div>\n\n## 输入格式\n\n整数 $n$。\n";
    desk.write("halves/statement.zh.md", statement);
    for format in ["icpc", "domjudge", "hydro", "fps", "qduoj", "plain"] {
        export(&desk, "halves", format, "out.zip", &["--check"]).exits(0).says("plan.png does not exist");
        let all: String = unzip(&desk, "out.zip").into_values().collect();
        assert!(all.contains("整数") && all.contains("script"), "{format}");
        for markup in ["<script", "<img", "<div>\n", "href="] {
            assert!(!all.contains(markup), "{format} has {markup}:\n{all}");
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
fn subtasks_are_exported_or_a_note_says_that_they_are_omitted() {
    let desk = Desk::new();
    halves(
        &desk,
        "[groups.easy]\npoints = 30\n[groups.hard]\npoints = 70\nrequires = [\"easy\"]",
        "group = \"hard\"\n",
    );
    replace(&desk, "halves/problem.toml", "name = \"odd\"", "name = \"odd\"\ngroup = \"easy\"");
    let expected = [
        (
            "icpc",
            "data/secret/2-hard/test_group.yaml",
            "",
            json!({"max_score": 70, "score_aggregation": "pass-fail", "require_pass": ["secret/1-easy"],
                   "output_validator_args": ["case_sensitive"]}),
        ),
        (
            "hydro",
            "halves/testdata/config.yaml",
            "/subtasks/1",
            json!({"id": 2, "score": 70, "type": "min", "if": [1], "cases": [{"input": "03.in", "output": "03.out"}]}),
        ),
        (
            "dmoj",
            "init.yml",
            "/test_cases/1",
            json!({"points": 70, "dependencies": [1], "batched": [{"in": "03.in", "out": "03.out"}]}),
        ),
        ("dmoj", "init.yml", "/test_cases/2/points", json!(0)),
        (
            "luogu",
            "config.yml",
            "/03.in",
            json!({"timeLimit": 1000, "memoryLimit": 262144, "score": 70, "subtaskId": 1}),
        ),
    ];
    for (format, file, pointer, value) in expected {
        export(&desk, "halves", format, "out.zip", &["--check"]).exits(0);
        let settings: Value = serde_saphyr::from_str(&unzip(&desk, "out.zip")[file]).unwrap();
        assert_eq!(settings.pointer(pointer), Some(&value), "{settings}");
    }
    export(&desk, "halves", "fps", "out.xml", &["--check"]).exits(0).says("`hard` scores even if");
    assert!(desk.read("out.xml").contains("name=\"part02.03[70]\""));
    export(&desk, "halves", "luogu", "out.zip", &[]).says("`hard` scores even if");
    for format in ["domjudge", "qduoj", "plain"] {
        export(&desk, "halves", format, "out.zip", &[]).exits(0).says("groups and their points are omitted");
    }
    replace(&desk, "halves/problem.toml", "points = 30", "points = 29.5");
    export(&desk, "halves", "hydro", "out.zip", &[]).exits(2).says("whole number");
}

#[test]
fn what_a_judge_does_not_support_is_rejected_and_nothing_is_written() {
    let desk = Desk::new();
    let rejected = |format, reason| {
        export(&desk, "halves", format, "out.zip", &[]).exits(2).says(reason);
        assert!(!desk.path("out.zip").exists());
    };
    halves(&desk, "time_limit = \"61s\"", "");
    rejected("qduoj", "at most 60 s");
    rejected("hydor", "hydro");
    export(&desk, "halves", "hydro", "hydro.zip", &[]).exits(0).says("183 s over all tests (60 s)");
    desk.write("halves/odd.in", "\x01\n");
    rejected("fps", "secret/01-odd contains bytes that XML does not allow");
    File::create(desk.path("halves/odd.in")).unwrap().set_len(100_000_001).unwrap();
    rejected("luogu", "the judge allows");
    halves(&desk, "interactor = \"judge.py\"", "");
    desk.write("halves/judge.py", include_str!("../fixtures/export/same.py"));
    rejected("qduoj", "the format does not support interactive problems");
}

#[test]
fn check_passes_in_every_format_and_detects_a_damaged_package() {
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
    let edits = [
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
            "  - input: 02.in\n    output: 02.out\n",
            "",
            "does not contain the test secret/01-tiny",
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
    for (format, file, from, to, message) in edits {
        replace(&desk, &format!("{format}/{file}"), from, to);
        export(&desk, "sale", format, format, &["--check-only"]).exits(1).says(message);
    }
    desk.write("cut.zip", "PK\x03\x04");
    export(&desk, "sale", "hydro", "cut.zip", &["--check-only"]).exits(1).says("not a complete zip");
}

#[test]
fn letter_case_matters_everywhere_and_white_space_is_reported() {
    if !have(&["g++", "gcc"]) {
        return;
    }
    let desk = Desk::new();
    halves(&desk, "", "");
    add_submission(&desk, "accepted/spaced", "half  %.1f");
    add_submission(&desk, "wrong_answer/upper_case", "HALF %.1f");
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
        .says("contains the answers");
}

#[test]
fn a_users_checker_is_adapted_with_its_headers_and_arguments() {
    if !have(&["g++", "gcc"]) {
        return;
    }
    let desk = Desk::new();
    halves(&desk, "checker = \"judge/near.cpp 0.01\"", "");
    desk.write("halves/judge/number.h", include_str!("../fixtures/export/number.h"));
    desk.write("halves/judge/near.cpp", include_str!("../fixtures/export/near.cpp"));
    add_submission(&desk, "accepted/long", "half %.4f");
    add_submission(&desk, "wrong_answer/rounded", "half %.0f");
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
    desk.write("halves/same.py", include_str!("../fixtures/export/same.py"));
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

/// testlib takes seconds to compile, once for each protocol.
#[test]
#[ignore = "slow"]
fn a_testlib_checker_works_in_every_format() {
    let Some(testlib) = peer("testlib").filter(|_| have(&["g++", "gcc"])) else { return };
    let desk = Desk::new();
    halves(&desk, "checker = \"check.cpp\"", "");
    desk.write("halves/check.cpp", include_str!("../fixtures/export/testlib_checker.cpp"));
    add_submission(&desk, "accepted/long", "half %.4f");
    add_submission(&desk, "wrong_answer/extra_word", "half %.1f exactly");
    export(&desk, "halves", "dmoj", "out.zip", &[]).exits(2).says("testlib.h");
    for format in FORMATS {
        let more = ["--check", "--include", testlib.to_str().unwrap()];
        export(&desk, "halves", format, "out.zip", &more)
            .exits(0)
            .says("the same verdicts for 2 submissions");
        let has_header = unzip(&desk, "out.zip").values().any(|text| text.contains("_TESTLIB_H_"));
        assert_eq!(has_header, format != "luogu", "{format}");
    }
}
