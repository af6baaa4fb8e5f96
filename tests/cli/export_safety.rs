//! An export ships no weak tests in silence and no rejected answer, and it loses none of the user's files.

use std::fs;

use serde_json::json;

use crate::export::{FORMATS, add_submission, export, halves, replace, small_sale, unzip};
use crate::support::{CAIRN, Desk, Ran, have};

#[test]
fn a_wrong_submission_that_passes_the_tests_of_the_seed_is_reported() {
    if !have(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let tests = "[[tests]]\nname = \"any\"\ngenerator = \"spec\"\n";
    desk.write("p/problem.toml", ["format = 2\ntitle = \"P\"\nreference = \"one.py\"\n", tests].concat());
    desk.write("p/input.spec", "n: 1..1e9\n").write("p/one.py", "print(1)\n");
    let input = desk.cairn(&["gen", "p", "--test", "secret/01-any"]).exits(0).stdout;
    desk.write("p/submissions/wrong_answer/w.py", format!("print(int(input() != '{}'))\n", input.trim()));
    let ran = export(&desk, "p", "domjudge", "p.zip", &["--check"]).exits(0);
    assert_eq!(ran.stderr, "");

    let reported = |more: &[&str], code| {
        let ran = export(&desk, "p", "domjudge", "p.zip", &[more, &["--seed", "final"]].concat()).exits(code);
        assert!(ran.stderr.contains("1 submission does not get its expected result"), "{ran:?}");
        ran.says("wrong_answer/w.py should get WA").says("passes every test").says("--seed=final")
    };
    reported(&[], 0).says("Next steps");
    assert!(!reported(&["--check"], 1).says("Do not upload it").stdout.contains("checked:"));
    reported(&["--check-only"], 1);
    let report = reported(&["--json"], 0).json();
    assert_eq!(report["problems"][0]["unexpected"][0]["name"], "wrong-submission-passes");
    let ran = export(&desk, "p", "domjudge", "p.zip", &["--seed", "final", "--skip-submissions"]).exits(0);
    assert_eq!(ran.stderr, "");
}

#[test]
fn a_sample_that_the_judge_does_not_run_catches_no_submission() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    halves(&desk, "[groups.all]\npoints = 50\nscoring = \"sum\"", "group = \"all\"\n");
    replace(&desk, "halves/problem.toml", "name = \"odd\"", "name = \"odd\"\ngroup = \"all\"");
    // Two significant digits give 0.50 on the sample, and are right on the other tests.
    add_submission(&desk, "wrong_answer/two_digits", "half %#.2g");
    export(&desk, "halves", "dmoj", "out.zip", &["--check"]).exits(0);
    for format in ["hydro", "qduoj"] {
        for (more, code) in [(&[][..], 0), (&["--check-only"], 1)] {
            export(&desk, "halves", format, "out.zip", more).exits(code).says("passes every test");
        }
    }
}

#[test]
fn an_accepted_submission_that_fails_on_the_tests_is_reported() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    halves(&desk, "", "");
    add_submission(&desk, "accepted/rounded", "half %.0f");
    export(&desk, "halves", "plain", "out", &["--check"]).exits(1).says("should get AC, but gets WA");
}

#[test]
fn a_sample_is_exported_in_the_form_that_the_checkers_mode_accepts() {
    let desk = Desk::new();
    small_sale(&desk);
    fs::remove_dir_all(desk.path("sale/submissions")).unwrap();
    desk.write("sale/statement.md", "Bid.\n");
    for format in FORMATS {
        for flags in [["--mode", "one"], ["--checker", "builtin:public-sale one"]] {
            let ran = export(&desk, "sale", format, "out.zip", &flags).exits(0);
            ran.says("rejects the stored answer of sample/").says("make sure that the statement describes");
            let all: String = unzip(&desk, "out.zip").into_values().collect();
            assert!(all.contains("1\nnone\n3\n") && !all.contains("none\n3 4 5"), "{format}");
        }
    }
    let ran = export(&desk, "sale", "plain", "plain", &["--mode", "ascending"]).exits(0);
    assert!(!ran.stdout.contains("rejects") && desk.read("plain/01.out") == "1\nnone\n3 4 5\n");
}

#[test]
fn an_answer_that_the_checker_rejects_is_not_exported() {
    let desk = Desk::new();
    halves(&desk, "", "");
    for (name, answer) in [("samples/1", "YES\n"), ("odd", "NO\n"), ("even", "maybe\n")] {
        desk.write(&format!("halves/{name}.ans"), answer);
    }
    for format in FORMATS {
        let ran = export(&desk, "halves", format, "out.zip", &["--checker", "yesno"]).exits(3);
        ran.says("its checker rejects the answer of secret/02-even");
        assert!(!desk.path("out.zip").exists());
    }
}

#[test]
#[cfg(unix)]
fn no_export_replaces_one_of_its_inputs() {
    let desk = Desk::new();
    halves(&desk, "", "");
    export(&desk, "halves", "domjudge", "pk.zip", &[]).exits(0);
    export(&desk, "halves", "hydro", "folder", &[]).exits(0);
    export(&desk, "halves", "plain", "halves/data", &[]).exits(0);
    replace(&desk, "halves/problem.toml", "odd.in", "data/02.in");
    replace(&desk, "halves/problem.toml", "even.in", "even.xml");
    fs::rename(desk.path("halves/even.in"), desk.path("halves/even.xml")).unwrap();
    fs::hard_link(desk.path("pk.zip"), desk.path("hard.zip")).unwrap();
    for (target, link) in [("pk.zip", "soft.zip"), ("folder", "link")] {
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
    }
    let inputs = ["pk.zip", "folder/halves/problem.yaml", "halves/data/02.in", "halves/even.xml"];
    let contents = || inputs.map(|name| fs::read(desk.path(name)).unwrap());
    let before = contents();
    for (problem, out) in [
        ("pk.zip", "pk.zip"),
        ("pk.zip", "halves/../pk.zip"),
        ("pk.zip", "hard.zip"),
        ("pk.zip", "soft.zip"),
        ("soft.zip", "pk.zip"),
        ("folder", "folder/"),
        ("folder", "link"),
        ("link/halves", "folder"),
        ("halves", "halves/data"),
        ("halves", "halves/even.xml"),
    ] {
        export(&desk, problem, "fps", out, &[]).exits(2).says("--out would overwrite");
        export(&desk, "brave-game", "fps", out, &[problem]).exits(2).says("--out would overwrite");
        assert!(contents() == before, "{problem} to {out}");
    }
    // An earlier package in the problem's folder is not an input.
    for out in ["halves/own.zip", "halves/own.zip", "halves/own", "halves/own"] {
        export(&desk, "halves", "fps", out, &[]).exits(0);
    }
}

#[test]
fn a_folder_is_exported_again_without_the_cache() {
    let desk = Desk::new();
    halves(&desk, "", "");
    let export_without_cache = |format| {
        let cache = tempfile::tempdir().unwrap();
        let arguments = ["export", "halves", "--format", format, "--out", "out"];
        Ran::of(desk.command(CAIRN).args(arguments).env("CAIRN_CACHE", cache.path()), "")
    };
    for format in FORMATS {
        export_without_cache(format).exits(0);
    }
    // The folder has only the package, because judges reject other files.
    let mut names = Vec::from_iter(
        fs::read_dir(desk.path("out")).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()),
    );
    names.sort();
    assert_eq!(json!(names), json!(["01.in", "01.out", "02.in", "02.out", "03.in", "03.out"]));
    for name in ["out/notes.txt", "out/01.in"] {
        desk.write(name, "mine");
        export_without_cache("hydro").exits(2).says("not known to come from an export");
        assert_eq!(desk.read(name), "mine");
        fs::remove_file(desk.path(name)).unwrap();
    }
    desk.write(".out.cairn-export", "mine");
    export_without_cache("hydro").exits(2).says("is not a list of exported files");
    assert_eq!(desk.read(".out.cairn-export"), "mine");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_gives_one_error() {
    let desk = Desk::new();
    halves(&desk, "", "");
    for (format, out) in [("plain", "full.zip"), ("fps", "full.xml")] {
        std::os::unix::fs::symlink("/dev/full", desk.path(out)).unwrap();
        let ran = export(&desk, "halves", format, out, &[]).exits(2).says(&format!("cannot write {out}"));
        assert_eq!(ran.stderr.lines().count(), 1, "{ran:?}");
    }
}
