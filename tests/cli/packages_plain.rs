//! Plain folders of tests, built packages, zips, and the flags that add missing settings.

use std::fs;

use crate::packages_support::*;
use crate::support::{CAIRN, Desk, Ran, have};

/// Opens a package without running any program.
fn opened(desk: &Desk, package: &str) -> Ran {
    let _ = fs::remove_dir_all(desk.path("imported"));
    desk.cairn(&["import", package, "--out", "imported"])
}

#[test]
fn every_naming_style_gives_the_tests_in_natural_order() {
    let styles = [
        ("#.in", "#.out"),
        ("case#.in", "case#.ans"),
        ("DATA#.IN", "DATA#.OUT"),
        ("input#.txt", "output#.txt"),
        ("#", "#.a"),
        ("in/#.txt", "out/#.txt"),
        ("input/input#.txt", "output/output#.txt"),
        ("input/#.in", "output/#.out"),
        ("wrapped/测试 #.in", "wrapped/测试 #.out"),
    ];
    for (input, answer) in styles {
        let desk = Desk::new();
        for number in [10, 2, 1] {
            let name = |style: &str| format!("p/{}", style.replace('#', &number.to_string()));
            write_test(&desk, &name(input), &name(answer), number);
        }
        desk.write("p/__MACOSX/._1.in", "x")
            .write("p/.DS_Store", "x")
            .write("p/a.out", "x")
            .write("p/readme.txt", "x");
        opened(&desk, "p").exits(0).says("3 tests");
        let settings: toml::Table = desk.read("imported/problem.toml").parse().unwrap();
        let content = |key| {
            settings["tests"]
                .as_array()
                .unwrap()
                .iter()
                .map(|test| desk.read(&format!("imported/{}", test[key].as_str().unwrap())))
                .collect::<String>()
        };
        assert_eq!([content("file"), content("answer")], ["1\n2\n10\n", "2\n4\n20\n"], "{input}");

        fs::remove_file(desk.path(&format!("p/{}", answer.replace('#', "2")))).unwrap();
        opened(&desk, "p").exits(3).says("has no answer");
    }
}

#[test]
fn an_answer_without_its_input_and_a_folder_of_problems_are_rejected() {
    let desk = Desk::new();
    write_test(&desk, "p/1.in", "p/1.out", 1);
    opened(desk.write("p/2.out", "4\n"), "p").exits(3).says("2.out has no input");
    desk.write("contest/a/problem.yaml", "").write("contest/b/problem.xml", "");
    opened(&desk, "contest").exits(2).says("several problems: a, b").says("as in contest/A for a");
}

#[test]
fn a_solution_gets_a_test_without_crlf_a_byte_order_mark_or_utf16() {
    if !have(&["python3"]) {
        return;
    }
    let desk = desk();
    desk.write("p/1.in", "\u{feff}1\r\n")
        .write("p/1.out", "2\r\n")
        .write("p/2.in", b"\xff\xfe2\0\r\0\n\0")
        .write("p/2.out", "4\n");
    desk.write("strict.py", include_str!("../fixtures/packages_plain/exact_bytes.py"));
    assert_judged(&desk, &["p"], &["strict.py"], &["AC 100"]);
    assert_eq!(test_names(&desk, "p"), ["secret/01", "secret/02"]);
}

#[test]
fn flags_add_the_settings_that_a_folder_lacks() {
    if !have(&["python3"]) {
        return;
    }
    let desk = desk();
    write_test(&desk, "p/1.in", "p/1.out", 1);
    desk.cairn(&["judge", "p", "rough.py"]).exits(1).says("has no time limit, so 10 s is used");
    assert_judged(&desk, &["p", "--checker", "float 0.1"], &["rough.py", "negated.py"], &["AC 100", "WA 0"]);
    desk.write("spin.py", include_str!("../fixtures/packages_plain/endless_loop.py"))
        .write("large.py", include_str!("../fixtures/packages_plain/uses_100_mib.py"));
    assert_judged(
        &desk,
        &["p", "--time-limit", "500ms", "--memory-limit", "32m"],
        &["spin.py", "large.py"],
        &["TLE 0", "MLE 0"],
    );

    desk.write("p/spj.py", include_str!("../fixtures/packages_plain/hustoj_checker.py"));
    desk.cairn(&["judge", "p", "right.py"]).exits(3).says("it is unknown how to call spj.py");
    let flags = ["p", "--checker", "p/spj.py", "--checker-protocol", "hustoj"];
    assert_judged(&desk, &flags, &["negated.py", "rough.py"], &["AC 100", "WA 0"]);
    desk.cairn(&["check", "p", "p/1.in", "p/1.out", "p/1.out", "--checker", "tokens"]).exits(0);
    desk.cairn(&["judge", "p", "right.py", "--checker", "tokns"]).exits(2).says("did you mean `tokens`");
}

#[test]
fn a_built_package_includes_its_checker_and_groups_and_is_rejected_if_damaged() {
    if !have(&["python3"]) {
        return;
    }
    let desk = desk();
    write_test(&desk, "own/1.in", "own/1.ans", 1);
    write_test(&desk, "own/2.in", "own/2.ans", 20);
    let test = |name| {
        format!("[[tests]]\nname = 't'\nfile = '{name}.in'\nanswer = '{name}.ans'\ngroup = 'g{name}'\n")
    };
    let settings =
        "format = 1\ntitle = 'T'\nchecker = 'check.py'\ngroups.g1.points = 30\ngroups.g2.points = 70\n";
    desk.write("own/problem.toml", format!("{settings}{}{}", test(1), test(2)));
    desk.write("own/check.py", include_str!("../fixtures/packages_plain/imports_rules.py"))
        .write("own/rules.py", TESTLIB_CHECKER);
    desk.cairn(&["build", "own"]).exits(0);
    fs::remove_dir_all(desk.path("own")).unwrap();
    assert_judged(&desk, &["build/own"], &["negated.py", "small.py"], &["AC 100", "WA 30"]);

    for file in ["secret/01-t.ans", "secret/02-t.in", "jury/checker/rules.py", "manifest.json"]
        .map(|name| format!("build/own/{name}"))
    {
        let original = desk.read(&file);
        desk.write(&file, format!("7{}", &original[1..]))
            .cairn(&["judge", "build/own", "right.py"])
            .exits(3)
            .says("is damaged");
        desk.write(&file, original);
    }
    fs::remove_file(desk.path("build/own/secret/02-t.in")).unwrap();
    desk.cairn(&["judge", "build/own", "right.py"]).exits(3).says("is damaged");
}

#[test]
fn a_package_of_a_built_in_problem_keeps_its_checker() {
    let desk = Desk::new();
    desk.cairn(&["build", "public-sale"]).exits(0);
    opened(&desk, "build/public-sale").exits(0);
    desk.write("in", "3 5\n").write("ans", "3 4 5\n").write("reversed", "5 4 3\n").write("short", "3 4\n");
    for package in ["build/public-sale", "imported"] {
        desk.cairn(&["check", package, "in", "reversed", "ans"]).exits(0);
        desk.cairn(&["check", package, "in", "short", "ans"]).exits(1);
    }
}

#[test]
fn a_built_package_of_an_unknown_kind_is_rejected_when_it_is_opened() {
    let desk = Desk::new();
    write_test(&desk, "p/1.in", "p/1.out", 1);
    desk.cairn(&["build", "p"]).exits(0);
    let mut manifest: serde_json::Value = serde_json::from_str(&desk.read("build/p/manifest.json")).unwrap();
    manifest["kind"] = "quantum".into();
    manifest["checker"].take();
    desk.write("build/p/manifest.json", manifest.to_string());
    opened(&desk, "build/p").exits(3).says("`quantum`").says("a newer Cairn");
}

#[test]
fn import_overwrites_nothing() {
    let desk = Desk::new();
    write_test(&desk, "p/1.in", "p/1.out", 1);
    desk.write("mine/notes.txt", "mine")
        .cairn(&["import", "p", "--out", "mine"])
        .exits(2)
        .says("already exists");
    assert_eq!(fs::read_dir(desk.path("mine")).unwrap().count(), 1);
    assert_eq!(desk.cairn(&["import", "p", "--json"]).exits(0).json()["path"], "p-imported");
    desk.cairn(&["import", "p-imported"]).exits(2).says("already in Cairn's own format");
    desk.cairn(&["new", "copy", "--from", "p"]).exits(2).says("cairn import");
}

fn replaced(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    let places: Vec<usize> = memchr::memmem::find_iter(&bytes, old).collect();
    assert!(!places.is_empty());
    places.into_iter().for_each(|at| bytes[at..at + new.len()].copy_from_slice(new));
    bytes
}

#[test]
fn a_zip_may_be_wrapped_and_have_links_backslashes_and_gbk_names() {
    let desk = Desk::new();
    let entries = [
        ("top\\1.in", "1\r\n"),
        ("top/1.out", "2\n"),
        ("top/ZZZZ2.in", "->1.in"),
        ("top/ZZZZ2.out", "2\n"),
        ("__MACOSX/._top", "x"),
    ];
    desk.write("p.zip", replaced(zip_of(&entries), b"ZZZZ", b"\xb2\xe2\xca\xd4"));
    opened(&desk, "p.zip").exits(0).says("2 tests");
    assert_eq!(desk.read("imported/tests/测试2.in"), "1\n");
}

#[test]
fn a_zip_reaches_nothing_outside_its_folder() {
    let desk = Desk::new();
    let outside = desk.path("outside.txt").display().to_string();
    let link = format!("->{}", desk.write("secret.txt", "2\n").path("secret.txt").display());
    let cases = [
        ("../outside.txt", "x", "outside the archive's folder"),
        ("a/../../outside.txt", "x", "outside the archive's folder"),
        ("..\\outside.txt", "x", "outside the archive's folder"),
        (&outside, "x", "outside the archive's folder"),
        ("1.out", &link, "a path outside the archive"),
        ("1.out", "->../../../secret.txt", "a path outside the archive"),
        ("1.out", "->1.out", "a file that is not in the archive"),
        ("a/b", "->..", "folder that contains it"),
        ("1.in/x", "x", "both a file and a folder"),
    ];
    for (name, content, message) in cases {
        desk.write("p.zip", zip_of(&[("1.in", "1\n"), (name, content)]));
        Ran::of(desk.command(CAIRN).env("CAIRN_CACHE", desk.path("cache")).args(["import", "p.zip"]), "")
            .exits(3)
            .says(message);
        assert!(!desk.path("outside.txt").exists() && !desk.path("cache").exists());
    }
}

#[test]
fn a_zip_that_exceeds_the_limits_or_has_false_headers_is_rejected() {
    let desk = Desk::new();
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for name in ["1.in", "1.out", "notes"] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, &[b'1'; 0x12345]).unwrap();
    }
    let original = zip.finish().unwrap().into_inner();
    let stating = |size: u32| replaced(original.clone(), &0x12345_u32.to_le_bytes(), &size.to_le_bytes());
    opened(desk.write("p.zip", stating(0xf000_0000)), "p.zip").exits(3).says("more than 8 GiB");
    opened(desk.write("p.zip", stating(10)), "p.zip").exits(3).says("cannot unpack");
    opened(desk.write("p.zip", stating(0x20000)), "p.zip").exits(3).says("cannot unpack");
    opened(desk.write("p.zip", &original[..original.len() / 2]), "p.zip").exits(3).says("not a complete zip");
    let flipped = replaced(zip_of(&[("1.in", "111111\n"), ("1.out", "2\n")]), b"111111", b"111112");
    opened(desk.write("p.zip", flipped), "p.zip").exits(3).says("cannot unpack `1.in`");
}

#[test]
fn a_damaged_or_unwritable_cache_changes_nothing() {
    let desk = Desk::new();
    desk.write("p.zip", zip_of(&[("1.in", "1\n"), ("1.out", "2\n")])).write("a-file", "");
    fs::create_dir(desk.path("tmp")).unwrap();
    let import = |cache: &str, out: &str| {
        let mut command = desk.command(CAIRN);
        command.env("CAIRN_CACHE", desk.path(cache)).env("TMPDIR", desk.path("tmp"));
        Ran::of(command.args(["import", "p.zip", "--out", out]), "").exits(0);
        assert_eq!(desk.read(&format!("{out}/tests/01.ans")), "2\n");
    };
    import("cache", "first");
    let unpacked = fs::read_dir(desk.path("cache/packages")).unwrap().next().unwrap().unwrap().path();
    fs::write(unpacked.join("1.out"), "3\n").unwrap();
    import("cache", "second");
    import("a-file/cache", "third");
    assert_eq!(fs::read_dir(desk.path("tmp")).unwrap().count(), 0);
}

#[test]
#[cfg(unix)]
fn a_link_in_a_folder_cannot_read_a_file_outside_it() {
    let desk = Desk::new();
    desk.write("p/1.in", "1\n").write("secret.txt", "2\n");
    std::os::unix::fs::symlink("../secret.txt", desk.path("p/1.out")).unwrap();
    opened(&desk, "p").exits(3).says("the link `1.out` points outside p");
    desk.write("h/config.yaml", "cases:\n- {input: 1.in, output: ../secret.txt}\n").write("h/1.in", "1\n");
    opened(&desk, "h").exits(3).says("points outside h");

    desk.write("k/problem.yaml", "")
        .write("k/input_validators/v.py", include_str!("../fixtures/packages_plain/imports_near_and_far.py"))
        .write("far.py", "");
    write_test(&desk, "k/data/secret/1.in", "k/data/secret/1.ans", 1);
    desk.write("k/near.py", "");
    std::os::unix::fs::symlink("../far.py", desk.path("k/far.py")).unwrap();
    opened(&desk, "k").exits(0);
    assert!(
        desk.path("imported/validator/near.py").exists() && !desk.path("imported/validator/far.py").exists()
    );
}
