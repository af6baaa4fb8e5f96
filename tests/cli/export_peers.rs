//! Tests exports with the judges' own code, and runs `--check` on every problem in every format.
//! These tests are slow. Run them with `cargo test --release -- --ignored`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::export::{FORMATS, export, export_ambiguous_strings};
use crate::export_judges::{INTERACTOR, with_program};
use crate::kinds::fixture;
use crate::packages_support::judged;
use crate::support::{Desk, Ran, have, peer, repository};

const GAMES: [&str; 4] = ["stone-game", "brave-game", "public-sale", "spring-nim"];
/// The default command of problemtools requires Java 21.
const OLDER_JAVA: &str = "java:\n  compile: 'javac -encoding UTF-8 -sourcepath {path} -d {path} {files}'\n";

fn example(name: &str) -> String {
    repository("examples").join(name).display().to_string()
}

/// Runs another judge's tool, with its settings and caches inside the test's folder.
fn run(desk: &Desk, program: &Path, folder: &str, arguments: &[&str]) -> Ran {
    let mut command = desk.command(program);
    command.current_dir(desk.path(folder)).args(arguments);
    for variable in ["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "TMPDIR"] {
        command.env(variable, desk.write("peer/.keep", "").path("peer"));
    }
    Ran::of(&mut command, "")
}

fn check_in_every_format(problem: &str, unsupported: &[&str]) {
    if !have(&["gcc", "g++", "python3", "javac"]) {
        return;
    }
    let desk = Desk::new();
    for format in FORMATS {
        let ran = export(&desk, problem, format, "out.zip", &["--check", "--json"]);
        if unsupported.contains(&format) {
            ran.exits(2).says("cannot export");
            continue;
        }
        let checked = &ran.exits(0).json()["problems"][0]["check"];
        assert_eq!(checked["skipped"], json!([]), "{problem} as {format}");
        for verdict in ["AC", "WA"] {
            assert!(
                checked["submissions"].as_array().unwrap().iter().any(|one| one["judge"] == verdict),
                "{checked}"
            );
        }
    }
}

#[test]
#[ignore = "slow"]
fn check_passes_for_the_built_ins() {
    GAMES.iter().for_each(|game| check_in_every_format(game, &[]));
}

#[test]
#[ignore = "slow"]
fn check_passes_for_the_examples() {
    check_in_every_format(&example("longest-path"), &[]);
    check_in_every_format(&example("stone-move"), &[]);
    check_in_every_format(&example("cheapest-route"), &[]);
    check_in_every_format(&example("nim-duel"), &["qduoj", "cms", "lemon"]);
}

#[test]
#[ignore = "slow"]
fn problemtools_verifies_the_domjudge_exports() {
    let Some(verify) =
        peer("problemtools/bin/verifyproblem").filter(|_| have(&["g++", "javac", "pypy3", "lualatex"]))
    else {
        return;
    };
    let desk = Desk::new();
    desk.write("peer/problemtools/languages.yaml", OLDER_JAVA);
    for game in GAMES {
        let name = game.replace('-', "");
        export(&desk, game, "domjudge", &name, &[]).exits(0);
        // This is the time limit that the package states for DOMjudge. problemtools would compute another.
        run(&desk, &verify, "", &[&name, "--fixed_timelim", "1"]).exits(0).says(" 0 errors");
    }
}

#[test]
#[ignore = "slow"]
fn bapctools_validates_and_runs_the_icpc_exports() {
    let Some(bt) = peer("bapctools/bin/bt").filter(|_| have(&["g++", "javac", "pypy3"])) else { return };
    let desk = Desk::new();
    for (problem, name) in [
        ("public-sale".to_owned(), "sale"),
        (example("stone-move"), "move"),
        (example("longest-path"), "path"),
        (example("cheapest-route"), "route"),
    ] {
        export(&desk, &problem, "icpc", name, &[]).exits(0);
        let validated = run(&desk, &bt, name, &["validate", "-B"]);
        if name == "path" {
            // Without a checker, it warns about a missing folder that is not part of the format.
            let stderr = validated.says("No dedicated answer validators").stderr;
            let markers = ["\x1b[33m", "\x1b[31m", "WARNING", "ERROR", "not properly"];
            let is_warning = |line: &&str| markers.iter().any(|marker| line.contains(marker));
            assert_eq!(stderr.lines().filter(is_warning).count(), 1, "{stderr}");
        } else {
            validated.exits(0);
        }
        run(&desk, &bt, name, &["run", "-B"]).exits(0);
    }
}

/// Asserts that a peer's report has a line for each submission of the package, with the verdict that Cairn gives.
#[track_caller]
fn assert_agrees(desk: &Desk, package: &str, theirs: &Ran, submissions: &[&str]) {
    let printed = anstream::adapter::strip_str(&format!("{}{}", theirs.stdout, theirs.stderr)).to_string();
    for name in submissions {
        let ours = judged(desk, &[package, &format!("{package}/submissions/{name}")]).remove(0);
        let (name, verdict) = (name.splitn(3, '/').take(2).collect::<Vec<_>>().join("/"), &ours[..2]);
        let agrees = |line: &str| {
            let words = Vec::from_iter(line.split([' ', ':']));
            words.contains(&&*name) && words.contains(&verdict)
        };
        assert!(printed.lines().any(agrees), "{name} is {ours}: {printed}");
    }
}

#[test]
#[ignore = "slow"]
fn bapctools_agrees_on_several_passes() {
    let Some(bt) = peer("bapctools/bin/bt").filter(|_| have(&["g++", "pypy3"])) else { return };
    let desk = fixture("multi_pass");
    // BAPCtools lets a solution keep its files between passes.
    fs::remove_file(desk.path("p/submissions/wrong_answer/remembers.py")).unwrap();
    export(&desk, "p", "icpc", "out", &[]).exits(0);
    let submissions = ["accepted/letters.py", "wrong_answer/digits.py", "wrong_answer/small.py"];
    assert_agrees(&desk, "out", &run(&desk, &bt, "out", &["run", "-B"]).exits(0), &submissions);
}

#[test]
#[ignore = "slow"]
fn problemtools_agrees_on_included_files() {
    let Some(verify) = peer("problemtools/bin/verifyproblem").filter(|_| have(&["g++", "javac", "pypy3"]))
    else {
        return;
    };
    let desk = fixture("grader");
    export(desk.write("peer/problemtools/languages.yaml", OLDER_JAVA), "p", "icpc", "out", &[]).exits(0);
    // It knows this version only by the name of its draft.
    desk.write("out/problem.yaml", desk.read("out/problem.yaml").replace("2025-09", "2023-07-draft"));
    let submissions = [
        "accepted/right.cpp",
        "accepted/right/twice.java",
        "accepted/right_/twice.py",
        "wrong_answer/small.cpp",
        "wrong_answer/small/twice.py",
    ];
    assert_agrees(
        &desk,
        "out",
        &run(&desk, &verify, "", &["out", "-p", "submissions"]).exits(0),
        &submissions,
    );
}

#[test]
#[ignore = "slow"]
fn the_dmoj_judge_grades_the_dmoj_exports() {
    let Some(dmoj) = peer("dmoj/bin/dmoj-cli").filter(|_| have(&["g++"])) else { return };
    let desk = Desk::new();
    export(&desk, "public-sale", "dmoj", "problems/sale", &[]).exits(0);
    export(&desk, &example("nim-duel"), "dmoj", "problems/duel", &[]).exits(0);
    let runtime = json!({"g++": "/usr/bin/g++", "g++17": "/usr/bin/g++"});
    desk.write(
        "judge.yml",
        json!({"problem_storage_globs": [desk.path("problems/*")], "runtime": runtime}).to_string(),
    );
    let grade = |problem: &str, source: &str| {
        desk.write("solution.cpp", source);
        let arguments = [
            "-c",
            "judge.yml",
            "-e",
            "CPP17",
            "--no-ansi",
            "--history",
            "history",
            "--",
            "submit",
            problem,
            "CPP17",
            "solution.cpp",
        ];
        // It always exits with 0.
        let ran = run(&desk, &dmoj, "", &arguments);
        assert!(!format!("{ran:?}").contains("InternalError"), "{}{}", ran.stdout, ran.stderr);
        let verdict =
            |line: &str| Some(line.split_once("Test case")?.1.split_whitespace().nth(1)?.to_owned());
        let verdicts: Vec<String> = ran.stdout.lines().filter_map(verdict).collect();
        assert!(!verdicts.is_empty(), "{}{}", ran.stdout, ran.stderr);
        verdicts
    };
    let tests = fs::read_dir(desk.path("problems/sale"))
        .unwrap()
        .filter(|file| file.as_ref().unwrap().path().extension().unwrap() == "in")
        .count();
    let sale = |bids| include_str!("../fixtures/export_peers/public_sale.cpp").replace("BIDS", bids);
    assert_eq!(grade("sale", &sale("int b = m; b <= n; b++")), vec!["AC"; tests]);
    assert_eq!(grade("sale", &sale("int b = n; b >= m; b--")), vec!["AC"; tests]);
    assert_eq!(grade("sale", &sale("int b = m; b < n; b++"))[0], "WA");
    let partial = grade(
        "duel",
        &fs::read_to_string(example("nim-duel/submissions/rejected/two_piles_only.cpp")).unwrap(),
    );
    assert_eq!(partial[..4], ["AC"; 4]);
    assert!(partial[4..10].contains(&"WA".to_owned()), "{partial:?}");
}

const HYDRO_SCRIPT: &str = include_str!("../fixtures/export_peers/read_hydro.cjs");

#[test]
#[ignore = "slow"]
fn hydros_parser_reads_the_hydro_exports() {
    let Some(hydro) = peer("hydro").filter(|_| have(&["node"])) else { return };
    let desk = Desk::new();
    export(desk.write("read.cjs", HYDRO_SCRIPT), "public-sale", "hydro", "out", &[&example("nim-duel")])
        .exits(0);
    let script = desk.path("read.cjs");
    let read = |name: &str| {
        let arguments = [script.to_str().unwrap(), hydro.to_str().unwrap()];
        run(&desk, &hydro.join("node_modules/.bin/tsx"), &format!("out/{name}/testdata"), &arguments)
    };
    let sale = read("publicsale").exits(0).json();
    let inputs = fs::read_dir(desk.path("out/publicsale/testdata")).unwrap().count() / 2 - 1;
    let cases = sale["subtasks"][0]["cases"].as_array().unwrap();
    assert_eq!(
        json!([sale["checker"], cases.len(), cases[0]["time"], cases[0]["memory"]]),
        json!(["checker.cc.cc17o2", inputs, 1000, 256])
    );
    let duel = read("nimduel").exits(0).json();
    let subtasks: Value = duel["subtasks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| json!([one["score"], one["type"], one["if"]]))
        .collect();
    assert_eq!(subtasks, json!([[30, "min", []], [70, "min", [1]], [0, "sum", []]]));
    assert_eq!(duel["interactor"], "interactor.cc.cc20o2");
    fs::remove_file(desk.path("out/publicsale/testdata/checker.cc.cc17o2")).unwrap();
    read("publicsale").exits(1);
}

#[test]
#[ignore = "needs Hydro's settings"]
fn hydros_own_commands_compile_the_programs_with_optimisation() {
    let (Some(hydro), Some(settings)) = (peer("hydro"), peer("hydro-site/setting.yaml")) else { return };
    if !have(&["node", "g++"]) {
        return;
    }
    let desk = with_program("interactor", "talk.cpp strict", INTERACTOR);
    desk.write("build.cjs", include_str!("../fixtures/export_peers/build_hydro.cjs"));
    export(&desk, "halves", "hydro", "out", &["public-sale", "--skip-submissions"]).exits(0);
    let script = desk.path("build.cjs");
    for (problem, role) in [("halves", "interactor"), ("publicsale", "checker")] {
        let folder = format!("out/{problem}/testdata");
        let config: Value = serde_saphyr::from_str(&desk.read(&format!("{folder}/config.yaml"))).unwrap();
        let [script, home, settings] = [&script, &hydro, &settings].map(|path| path.to_str().unwrap());
        let arguments = [script, home, settings, config[role].as_str().unwrap()];
        run(&desk, &hydro.join("node_modules/.bin/tsx"), &folder, &arguments).exits(0).says("-O2");
    }
}

#[test]
#[ignore = "needs the judges' YAML parsers"]
fn the_judges_yaml_parsers_read_every_string_unchanged() {
    let peers = (peer("problemtools/bin/python"), peer("bapctools/bin/python"), peer("hydro"));
    let (Some(problemtools), Some(bapctools), Some(hydro)) = peers else { return };
    if !have(&["node"]) {
        return;
    }
    let desk = Desk::new();
    let expected = export_ambiguous_strings(&desk);
    desk.write("read.py", include_str!("../fixtures/export_peers/read_yaml.py"));
    desk.write("read.cjs", include_str!("../fixtures/export_peers/read_yaml.cjs"));
    for (program, script, parser) in [
        (&*problemtools, "read.py", "yaml"),
        (&*bapctools, "read.py", "ruamel.yaml"),
        (Path::new("node"), "read.cjs", hydro.to_str().unwrap()),
    ] {
        let settings = run(&desk, program, "", &[script, parser, "out/problem.yaml"]).exits(0).json();
        assert_eq!(settings["name"], expected, "{parser}");
        assert_eq!(settings["problem_format_version"], "2025-09", "{parser}");
    }
}

#[test]
#[ignore = "slow"]
fn p2d_converts_the_polygon_exports_and_problemtools_passes_the_result() {
    let tools = peer("p2d/bin/p2d").zip(peer("problemtools/bin/verifyproblem")).zip(peer("testlib"));
    let Some(((p2d, verify), testlib)) = tools.filter(|_| have(&["g++", "pypy3", "typst"])) else { return };
    let desk = Desk::new();
    // The example's solutions use files, which DOMjudge does not have.
    desk.copy("examples/longest-path", "c/standard").copy("examples/cheapest-route", "c/spec");
    desk.copy("examples/stone-move", "c/own").copy("examples/nim-duel", "c/interactive");
    desk.write("c/testlib/problem.toml", "format = 2\ntitle = 'T'\nchecker = 'check.cpp'\n[[tests]]\nname = 't'\ninput = \"1\\n\"\noutput = \"2\\n\"\n");
    let checker = "#include \"testlib.h\"\nint main(int c, char **v) { registerTestlibCmd(c, v); quitf(ouf.readInt() == ans.readInt() ? _ok : _wa, \"x\"); }\n";
    desk.write("c/testlib/check.cpp", checker).write("c/testlib/submissions/accepted/a.py", "print(2)\n");
    desk.write("c/testlib/submissions/wrong_answer/w.py", "print(3)\n");
    let names = ["standard", "spec", "own", "interactive", "testlib"];
    desk.write("c/contest.toml", format!("format = 2\nproblems = {names:?}\n"));
    desk.cairn(&[
        "export",
        "c",
        "--format=polygon",
        "--out=gym",
        "--check",
        "--include",
        testlib.to_str().unwrap(),
    ])
    .exits(0);
    run(&desk, &p2d.with_file_name("p2d-contest"), "", &["gym/contest.xml"])
        .exits(0)
        .says("# Problem E: testlib");
    for name in names {
        run(
            &desk,
            &p2d,
            "",
            &[
                "--code=A",
                "--yes",
                "--with-statement",
                "-o",
                &format!("{name}.zip"),
                &format!("gym/problems/{name}"),
            ],
        )
        .exits(0);
        let converted = fs::File::open(desk.path(&format!("{name}.zip"))).unwrap();
        zip::ZipArchive::new(converted).unwrap().extract(desk.path(name)).unwrap();
        assert!(desk.path(&format!("{name}/problem_statement/problem.pdf")).exists());
        // p2d copies only a PDF from any package, and problemtools requires a statement in TeX.
        desk.write(&format!("{name}/problem_statement/problem.tex"), "");
        // p2d puts a solution that may have several verdicts in a folder that problemtools does not know.
        let had_mixed = fs::remove_dir_all(desk.path(&format!("{name}/submissions/mixed"))).is_ok();
        assert_eq!(had_mixed, name == "interactive");
        let verified = run(&desk, &verify, "", &[name, "-p", "config", "data", "submissions"]);
        verified.exits(0).says("0 errors").says("OK: WA");
    }
}
