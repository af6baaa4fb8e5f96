//! Building, planning and marking. The lock files were written on Linux, so they prove that the bytes are the same.

use std::fs;

use crate::support::{CAIRN, Desk, Ran, peer, snapshot};
use crate::{cpp, have};

#[test]
fn the_four_packages_have_their_locked_hashes() {
    let desk = Desk::new();
    // The second build replaces the folders of the first.
    for _ in 0..2 {
        desk.run("build --locked").exits(0);
        assert_eq!(fs::read_dir(desk.path("build")).unwrap().count(), 4);
    }
    let test = "build/public-sale/sample/01-sample";
    let check = |output: &str| {
        let files = [format!("{test}.in"), output.to_owned(), format!("{test}.ans")];
        Ran::of(desk.command(env!("CARGO_BIN_EXE_cairn-check-public-sale")).args(files), "")
    };
    desk.write("right", desk.read(&format!("{test}.ans")).replace('\n', "\r\n")).write("wrong", "9 9 9\n");
    check("right").exits(0);
    check("wrong").exits(1);
}

#[test]
fn the_example_contest_is_built_and_marked_under_a_long_chinese_path() {
    if !have(&["cpp", "python"]) {
        return;
    }
    let desk = Desk::new();
    // Wine cannot give the real path of a file whose path has more than 260 characters.
    let depth = if std::env::var_os("WINEPREFIX").is_some() { 4 } else { 10 };
    let exam = format!("模拟 赛/{}exam", "a folder with a very long name/".repeat(depth));
    desk.copy("examples/mock-exam", &exam).write("临时 文件/empty", "");
    let cairn = |arguments: &[&str]| {
        let mut command = desk.command(CAIRN);
        command.envs(["TMPDIR", "TMP"].map(|name| (name, desk.path("临时 文件"))));
        Ran::of(command.args(arguments), "")
    };
    cairn(&["build", &exam, "--locked", "--out", &format!("{exam}/../测试")]).exits(0);
    let report = cairn(&["judge", &exam, "source", "--rejudge", "--json", "--html", "成绩"]).exits(1).json();
    let row = |row: &serde_json::Value| {
        let verdicts = ["candy", "pair", "fence"].map(|name| row["problems"][name]["verdict"].to_string());
        format!("{} {} {}", row["contestant"], row["total"], verdicts.join(" ")).replace('"', "")
    };
    let ranking = Vec::from_iter(report["ranking"].as_array().unwrap().iter().map(row));
    assert_eq!(ranking[..2], ["s01 300 AC AC AC", "s02 190 WA TLE AC"]);
    assert!(ranking[2].ends_with(" RE") && ranking[3].starts_with("s04 0 CE"), "{ranking:?}");
    assert!(snapshot(&desk.path("成绩")).len() > 4);

    let far = "长 name/".repeat(40);
    desk.write(&format!("{far}a.py"), "print(input())").write(&format!("{far}1.in"), "7\n");
    assert_eq!(
        cairn(&["run", &format!("{far}a.py"), "--input", &format!("{far}1.in")]).exits(0).stdout,
        "7\n"
    );
}

#[test]
fn an_interactive_problem_with_a_python_generator_is_built_and_judged() {
    if !have(&["cpp", "python"]) {
        return;
    }
    let desk = Desk::new();
    desk.copy("examples/nim-duel", "duel").run("build duel --locked").exits(0);
    let sources = [
        "accepted/last_pile_first.py",
        "wrong_answer/loses_by_greed.cpp",
        "run_time_error/crashes_on_last_pile.py",
    ];
    for (source, verdict) in sources.into_iter().zip(["AC", "WA", "RE"]) {
        assert_eq!(desk.run(&format!("judge duel duel/submissions/{source} --json")).verdicts(), [verdict]);
    }
}

#[test]
fn a_plan_follows_the_branches_of_the_solution() {
    if !have(&["cpp", "python"]) {
        return;
    }
    let in_cpp =
        cpp("int a, b; std::cin >> a >> b;\nif (a > 1000000) { return 0; }\nstd::cout << a + b << '\\n';");
    let in_python = "a, b = map(int, open(0).read().split())\nif a > 1000000:\n    exit()\nwhile b < 0:\n    pass\nprint(a + b)\n";
    for (name, source, line) in [("sum.cpp", &*in_cpp, "line 9"), ("sum.py", in_python, "line 2")] {
        let desk = Desk::new();
        let settings = format!("format = 2\ntitle = 'Sum'\nreference = '{name}'\n");
        desk.write("p/problem.toml", settings)
            .write("p/input.spec", "a b: 1..100\n")
            .write(&format!("p/{name}"), source);
        desk.run("plan p --time 5s --tests 8").exits(0).says(line);
        desk.run("build p").exits(0);
    }
}

#[test]
fn stress_gets_new_inputs_from_a_generator_that_seeds_with_the_time() {
    if !cfg!(any(windows, target_os = "linux")) || !have(&["cpp"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("gen.cpp", cpp(r#"srand(time(0)); printf("%lld\n", (long long)time(0));"#));
    desk.write("right.cpp", cpp("std::cout << 1;"));
    desk.write("wrong.cpp", cpp("long long then; std::cin >> then; std::cout << (time(0) - then < 1000);"));
    desk.run("stress --reference right.cpp --generator gen.cpp wrong.cpp --time 20s").exits(1);
}

#[test]
#[ignore = "needs testlib"]
fn a_testlib_validator_expects_the_line_ends_of_linux() {
    let Some(testlib) = peer("testlib/testlib.h").filter(|_| have(&["cpp"])) else { return };
    let desk = Desk::new();
    desk.write("p/testlib.h", fs::read(testlib).unwrap());
    desk.write("p/problem.toml", "format = 2\ntitle = 'One'\nvalidator = 'v.cpp'\n");
    let body = "registerValidation(argc, argv); inf.readInt(1, 9); inf.readEoln(); inf.readEof();";
    desk.write("p/v.cpp", format!("#include \"testlib.h\"\nint main(int argc, char **argv) {{ {body} }}"));
    desk.write("right.in", "5\n").run("validate p right.in").exits(0);
    desk.write("wrong.in", "5 \n").run("validate p wrong.in").exits(1);
}
