//! A setter's own problem: `cairn new`, `problem.toml`, programs in other languages, and the cache.

use serde_json::{Value, json};

use crate::support::{CAIRN, Desk, Ran, have, peer, repository, snapshot};

const HEAD: &str = "format = 1\ntitle = \"Sum\"\nreference = \"sum.py\"\n";
const CONSTANT_GENERATOR: &str = include_str!("../fixtures/setting/constant_generator.py");

fn sum_problem(settings: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.toml", format!("{HEAD}{settings}\n")).write("p/input.spec", "a b: 1..100\n");
    desk.write("p/sum.py", include_str!("../fixtures/setting/sum.py"));
    desk
}

fn with_generator(generator: &str) -> Desk {
    let desk = sum_problem("[[tests]]\nname = \"made\"\ngenerator = \"gen.py {seed}\"\ncount = 2");
    desk.write("p/gen.py", generator);
    desk
}

#[test]
fn a_new_problem_builds_and_judges_and_overwrites_nothing() {
    let desk = Desk::new();
    desk.cairn(&["new", "求和 \"1\""]).exits(0);
    desk.cairn(&["build", "求和 \"1\""]).exits(0).says("8 tests");
    desk.cairn(&["judge", "求和 \"1\"", "求和 \"1\"/submissions/accepted"]).exits(0);
    desk.write("taken/notes", "mine").cairn(&["new", "taken"]).exits(2).says("already exists");
    assert_eq!(snapshot(&desk.path("taken")).len(), 1);
}

#[test]
fn a_copy_of_a_built_in_gives_the_same_tests_and_follows_its_own_spec() {
    let desk = Desk::new();
    desk.cairn(&["new", "mine", "--from", "hdu1846"]).exits(0);
    assert_eq!(snapshot(&desk.path("mine")), snapshot(&repository("data/brave-game")));
    desk.cairn(&["build", "mine", "--locked"]).exits(0);
    desk.write("mine/input.spec", "C: 1..3\ncases C { n m: 1..1e9 }\n");
    desk.cairn(&["gen", "mine", "period", "cases=1", "m=99999..max"]).exits(0);
    assert_eq!(
        desk.cairn(&["gen", "mine", "edges", "n=max", "m=1"]).exits(0).stdout.lines().nth(3),
        Some("1000000000 1")
    );
}

#[test]
fn mistakes_in_problem_toml_get_a_caret_and_advice() {
    let test = "[[tests]]\nname = \"t\"\ngenerator = \"spec\"";
    for (settings, place, help) in [
        (format!("time_limt = 2\n{test}"), "4:1: unknown key", "did you mean `time_limit`?"),
        (format!("time_limit = \"soon\"\n{test}"), "4:14", "1500ms"),
        (format!("time_limit = 2000\n{test}"), "4:14", "\"2000ms\""),
        (format!("checker = \"token\"\n{test}"), "4:11", "did you mean `tokens`?"),
        (format!("checker = tokens\n{test}"), "4:11", "double quotes"),
        (format!("validator = \"sun.py\"\n{test}"), "4:13", "did you mean `sum.py`?"),
        (format!("{test}\ncount = 0"), "7:9", "at least 1"),
        (format!("{test}\ncount = 1000000"), "7:9", "100000 tests"),
        (format!("{test}\ngroup = \"easy\""), "7:9", "[groups.easy]"),
        (format!("{test}\noutput_limit = 2"), "7:1", "above the first"),
        (format!("source = “me”\n{test}"), "4:10", "typographic"),
        (format!("source = 5\n{test}"), "4:10", "`source` must be text"),
        (format!("{test}\ncont = 2"), "7:1: unknown key", "did you mean `count`?"),
        (format!("{test}\ncount = 2.5"), "7:9", "must be an integer"),
        (format!("{test}\nweight = -1"), "7:10", "from 0 to 1e9"),
        (format!("{test}\n[groups.a]\nscoring = 'summ'"), "8:11", "did you mean `sum`?"),
        (format!("{test}\n[groups.a]"), "7:1: `points` is missing", "points = 30"),
        ("[[tests]]\nname = \"../t\"\ngenerator = \"spec\"".to_owned(), "5:8", "letters"),
    ] {
        sum_problem(&settings)
            .cairn(&["build", "p"])
            .exits(3)
            .says(&format!("problem.toml:{place}"))
            .says("^")
            .says(help);
    }
    sum_problem("").cairn(&["build", "p"]).exits(3).says("there are no tests");
    sum_problem(test)
        .write("p/input.spec", "a b: 1..\n")
        .cairn(&["build", "p"])
        .exits(3)
        .says("input.spec:1:")
        .says("^");
}

#[test]
fn a_value_may_be_written_in_several_ways() {
    let desk = Desk::new();
    let settings = "format = '1'\ntitle = 'T'\ntime_limit = 1.5\nmemory_limit = 1_024\nvalidator_protocol = 5\n\
        groups.z.points = '3e1'\ngroups.a = { points = 70, requires = 'z' }\n\
        [[tests]]\nname = 'z'\nfile = 'in'\nanswer = 'in'\ngroup = 'z'\nvalidator_flags = [1.10, 1e-6, 'x']\n\
        [[tests]]\nname = 'a'\nfile = 'in'\nanswer = 'in'\ngroup = 'a'\nvalidator_flags = 7\n";
    desk.write("p/problem.toml", settings).write("p/in", "1\n").cairn(&["build", "p"]).exits(0);
    let manifest: Value = serde_json::from_str(&desk.read("build/p/manifest.json")).unwrap();
    for (pointer, expected) in [
        ("/time_limit_ms", json!(1500)),
        ("/memory_limit_bytes", json!(1 << 30)),
        ("/groups/0/points", json!(30.0)),
        ("/groups/1/requires", json!(["z"])),
        ("/tests/0/validator_flags", json!(["1.10", "1e-6", "x"])),
        ("/tests/1/validator_flags", json!(["7"])),
    ] {
        assert_eq!(manifest.pointer(pointer), Some(&expected), "{pointer}");
    }
}

#[test]
fn new_and_import_write_format_2_but_a_copy_keeps_its_format() {
    let desk = Desk::new();
    desk.write("plain/1.in", "1\n").write("plain/1.out", "1\n");
    desk.cairn(&["import", "plain", "--out", "imported"]).exits(0);
    desk.cairn(&["new", "created"]).exits(0);
    desk.cairn(&["new", "copied", "--from", "stone-game"]).exits(0);
    let format = |name| {
        desk.read(&format!("{name}/problem.toml")).parse::<toml::Table>().unwrap()["format"].as_integer()
    };
    assert_eq!(["imported", "created", "copied"].map(format), [Some(2), Some(2), Some(1)]);
    desk.cairn(&["build", "imported"]).exits(0);
    let manifest: Value = serde_json::from_str(&desk.read("build/imported/manifest.json")).unwrap();
    assert_eq!(manifest["format"], 1);
}

#[test]
fn an_unknown_format_is_reported_before_any_other_error() {
    for format in [0, 3] {
        let desk = Desk::new();
        desk.write("p/problem.toml", format!("new_key = 1\nformat = {format}\n"))
            .write("p/input.spec", "new ? syntax");
        desk.cairn(&["build", "p"]).exits(3).says("problem.toml:2:10").says("install a newer Cairn");
    }
}

#[test]
fn settings_and_spec_are_read_as_people_save_them() {
    let desk = Desk::new();
    crate::build::small_sale(&desk, &[("a", "uniform")]).cairn(&["build", "sale", "--out", "clean"]).exits(0);
    let originals = ["sale/problem.toml", "sale/input.spec"].map(|name| (name, desk.read(name)));
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").replace('\n', "\r\n").into_bytes(),
        |text| {
            format!("\u{feff}{text}")
                .replace('\n', "\r\n")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| text.replace('\n', " \t\n").into_bytes(),
        |text| text.trim_end().replace(" = ", "\t=\t").into_bytes(),
    ];
    for form in forms {
        originals.iter().for_each(|(name, text)| _ = desk.write(name, form(text)));
        desk.cairn(&["build", "sale/problem.toml"]).exits(0);
        assert_eq!(snapshot(&desk.path("build")), snapshot(&desk.path("clean")));
    }
}

#[test]
fn a_faulty_program_stops_the_build_with_the_test_the_stage_and_a_command() {
    if !have(&["python3"]) {
        return;
    }
    let repeat = "cairn gen p --test secret/01-made";
    with_generator(include_str!("../fixtures/setting/faulty/divides_by_zero.py"))
        .cairn(&["build", "p"])
        .exits(3)
        .says("generator p/gen.py")
        .says("ZeroDivisionError")
        .says("while generating secret/01-made")
        .says(repeat);
    let invalid = with_generator(include_str!("../fixtures/setting/invalid_generator.py"));
    invalid
        .cairn(&["build", "p"])
        .exits(3)
        .says("gen.py {seed}")
        .says("while validating")
        .says(&format!("{repeat} | cairn validate p -"));
    assert_eq!(invalid.cairn(&["gen", "p", "--test", "secret/01-made"]).exits(0).stdout, "1 101\n");
    with_generator(CONSTANT_GENERATOR)
        .write("p/sum.py", include_str!("../fixtures/setting/exits_with_4.py"))
        .cairn(&["build", "p"])
        .exits(3)
        .says("reference solution p/sum.py")
        .says("while solving");
    let sample = with_generator(CONSTANT_GENERATOR);
    sample
        .write("p/samples/1.in", "1 2\n")
        .write("p/samples/1.ans", "4\n")
        .cairn(&["build", "p"])
        .exits(3)
        .says("while checking sample/01");
    sample.write("p/samples/1.ans", b"\xff\xfe3\0\r\0\n\0").cairn(&["build", "p"]).exits(0);
}

#[test]
fn a_second_build_runs_nothing_and_a_change_reruns_only_what_depends_on_it() {
    if !have(&["python3"]) {
        return;
    }
    let desk = with_generator(include_str!("../fixtures/setting/seeded_generator.py"));
    let runs = || {
        let built = Ran::of(
            desk.command(CAIRN).env("CAIRN_CACHE", desk.path("cache")).args(["build", "p", "--json"]),
            "",
        )
        .exits(0)
        .json();
        built["packages"][0]["programs_run"].as_u64().unwrap()
    };
    assert_eq!([runs(), runs()], [4, 0]);
    let package = snapshot(&desk.path("build"));
    desk.write("p/sum.py", include_str!("../fixtures/setting/sum_of_two.py"));
    assert_eq!([runs(), runs()], [2, 0]);
    desk.write("p/gen.py", desk.read("p/gen.py") + "# the same bytes\n");
    assert_eq!(runs(), 2);

    for name in snapshot(&desk.path("cache")).keys() {
        std::fs::remove_file(desk.path("cache").join(name)).unwrap();
        desk.write(&format!("cache/{name}"), "1 1\n");
    }
    assert_eq!(runs(), 4);
    assert_eq!(snapshot(&desk.path("build")), package);
}

#[test]
#[ignore = "needs testlib"]
fn testlib_programs_work_unchanged() {
    let Some(header) = peer("testlib/testlib.h").filter(|_| have(&["g++", "python3"])) else { return };
    let desk = sum_problem(
        "validator = \"val.cpp\"\nchecker = \"check.cpp\"\n[[tests]]\nname = \"t\"\ngenerator = \"gen.cpp -max=50 {seed}\"\ncount = 3",
    );
    desk.write("p/gen.cpp", include_str!("../fixtures/setting/testlib_generator.cpp"));
    desk.write("p/val.cpp", include_str!("../fixtures/setting/testlib_validator.cpp"));
    desk.write("p/check.cpp", include_str!("../fixtures/setting/testlib_checker.cpp"));
    // The header compiles several times faster without optimisation.
    desk.write("settings.toml", "[languages.cpp]\nflags = [\"-O0\"]\n");
    desk.cairn(&["build", "p"]).exits(3).says("save testlib.h once as");
    let include = ["--include", header.parent().unwrap().to_str().unwrap()];
    let cairn = |words: &[&str], stdin: &str| desk.cairn_fed(&[words, &include].concat(), stdin);
    cairn(&["build", "p"], "").exits(0);
    assert_ne!(desk.read("build/p/secret/01-t.in"), desk.read("build/p/secret/02-t.in"));
    cairn(&["validate", "p", "-"], "51 1\n").exits(1).says("violates the range");
    cairn(&["judge", "p", "p/sum.py"], "").exits(0);
    desk.write("in", "1 2\n");
    cairn(&["check", "p", "in", "-"], "4\n").exits(1).says("wrong answer sum 4");
    cairn(&["check", "p", "in", "-"], "three\n").exits(2);
}

#[test]
fn common_first_mistakes_get_a_message_that_says_how_to_fix_them() {
    let desk = Desk::new();
    crate::build::small_sale(&desk, &[("a", "uniform")]).write("sale/submissions/accepted/old/notes.txt", "");
    desk.write("sale/samples/1.in", "3 5\r\n").write("sale/samples/1.ans", "3 4 5\n");
    desk.cairn(&["build", "sale"]).exits(3).says("--fix");
    desk.cairn(&["validate", "sale", "--fix"]).exits(0).says("1.in: fixed");
    desk.cairn(&["build", "sale"]).exits(0);
    desk.write("sale/samples/1.ans", "3\n").cairn(&["build", "sale"]).exits(3).says("sale/samples/1.ans");
    desk.write("a.py", "").cairn(&["judge", "a.py", "sale"]).exits(2).says("the problem comes first");
}
