//! Sources in different languages and encodings, the settings file and the compile cache.
#![cfg(unix)]

use std::fs;

use crate::support::{CAIRN, Desk, Ran, have, peer};

macro_rules! fixture {
    ($name:literal) => {
        include_str!(concat!("../fixtures/languages/", $name))
    };
}

#[test]
fn sources_run_with_any_name_encoding_and_line_endings() {
    if !have(&["gcc", "g++", "rustc", "python3", "javac"]) {
        return;
    }
    let crlf = |text: &str| text.replace('\n', "\r\n");
    let with_bom = |text: &str| format!("\u{feff}{text}");
    let gbk = |text: &str| encoding_rs::GBK.encode(text).0.into_owned();
    let utf16 = |text: &str| with_bom(text).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let desk = Desk::new();
    desk.write("helper.py", fixture!("helper.py")).write("helper.rs", fixture!("helper.rs"));
    for (name, source) in [
        // Old DOS editors end a file with Ctrl-Z.
        ("-题 1.c", gbk(&format!("{}\x1a", crlf(fixture!("not_cpp.c").trim_end())))),
        ("A.C", with_bom(fixture!("not_c.cpp")).into()),
        ("my sol.rs", fixture!("uses_helper.rs").into()),
        ("wide.py", utf16(&crlf(fixture!("uses_helper.py")))),
        ("random.PY", gbk(fixture!("declares_gbk.py"))),
        ("1.java", fixture!("in_package.java").into()),
    ] {
        assert_eq!(desk.write(name, source).cairn(&["run", &format!("./{name}")]).exits(0).stdout, "7\n");
    }
    desk.write("no_mark.py", &utf16(fixture!("helper.py"))[2..]);
    desk.cairn(&["run", "no_mark.py"]).exits(0);
    desk.write("bad.py", fixture!("faulty/syntax_error.py"))
        .cairn(&["run", "bad.py"])
        .exits(1)
        .says("bad.py does not compile");
    desk.write("H.java", fixture!("huge_array.java"))
        .cairn(&["run", "H.java"])
        .exits(1)
        .says("exceeded the memory limit");
}

#[test]
fn settings_change_a_language_and_a_bad_setting_is_not_a_compile_error() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("a.c", fixture!("code_from_flag.c"));
    for (settings, code, words) in [
        ("[languages.c]\nflags = ['-DN=0']", 0, "code 0"),
        ("[languages.mine]\nlike = 'c'\nextensions = ['c']\nflags = ['-DN=5']", 1, "code 5"),
        ("[languages.c]\nflags = ['--no-such-flag']", 2, "cannot compile even an empty program"),
        ("[languages.c]\ntools = ['absent-cc']", 2, "install absent-cc"),
        ("[languages.c]\nflag = []", 2, "settings.toml:2:1"),
    ] {
        desk.write("settings.toml", settings).cairn(&["run", "a.c"]).exits(code).says(words);
    }
    let doctor =
        desk.write("settings.toml", "languages.c.time_factor = 2").cairn(&["doctor", "--json"]).json();
    assert_eq!(doctor["languages"][0]["time_factor"], 2.0);
}

#[test]
#[ignore = "needs testlib"]
fn testlib_is_found_on_the_include_path() {
    let Some(testlib) = peer("testlib").filter(|_| have(&["g++"])) else { return };
    let desk = Desk::new();
    desk.write("g.cpp", fixture!("testlib_generator.cpp"));
    let ran = desk.cairn(&["run", "g.cpp", "--include", testlib.to_str().unwrap(), "--", "7"]);
    assert_eq!(ran.exits(0).stdout, "7\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_time_factor_extends_the_limit_of_its_own_language() {
    if !have(&["gcc"]) {
        return;
    }
    let (desk, source) = (Desk::seven(), fixture!("slow_seven.c"));
    desk.write("a.c", source).write("b.slow", source).write("burn.h", include_str!("../fixtures/run/burn.h"));
    desk.write(
        "settings.toml",
        "[languages.slow]\nlike = 'c'\nextensions = ['slow']\ntime_factor = 5\nflags = ['-xc']",
    );
    let ran = desk.cairn(&["judge", "p", "a.c", "b.slow", "--time-limit=200ms", "--json"]);
    assert_eq!(ran.verdicts(), ["TLE", "AC"]);
}

#[test]
fn a_compile_bomb_is_a_compile_error_and_leaves_nothing_behind() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::seven();
    desk.write("object.c", fixture!("huge_object.c"));
    desk.write("words.c", fixture!("long_error.c").replace("MESSAGE", &"x".repeat(999)).repeat(300));
    fs::create_dir(desk.path("tmp")).unwrap();
    let mut command = desk.command(CAIRN);
    command.env("TMPDIR", desk.path("tmp")).env("CAIRN_CACHE", desk.path("cache"));
    let ran = Ran::of(command.args(["judge", "p", "object.c", "words.c", "--json"]), "");
    let ran = ran.exits(1).says("larger than 128 MiB");
    assert_eq!(ran.verdicts(), ["CE", "CE"]);
    assert!(ran.stdout.len() < 100_000, "the compiler's messages must be truncated");
    assert_eq!(fs::read_dir(desk.path("tmp")).unwrap().count(), 0);
    let cached = crate::support::snapshot(&desk.path("cache"));
    assert!(cached.values().all(|content| content.len() < 100_000));
}

#[test]
fn a_precompiled_header_changes_no_verdict() {
    if !have(&["g++"]) {
        return;
    }
    let desk = Desk::seven();
    let sources = [
        fixture!("precompiled/correct.cpp"),
        fixture!("precompiled/wrong.cpp"),
        fixture!("precompiled/failed_assertion.cpp"),
        fixture!("precompiled/missing_header.cpp"),
        fixture!("precompiled/disabled_assertion.cpp"),
        // This one shows which kind of build was used.
        fixture!("precompiled/detector.cpp"),
    ];
    for (index, source) in sources.iter().enumerate() {
        desk.write(&format!("class/{index}.cpp"), source);
    }
    for (setting, detector) in [("", "AC"), ("precompile = []", "WA")] {
        desk.write("settings.toml", format!("[languages.cpp]\nflags = ['-Werror=invalid-pch']\n{setting}"));
        let mut command = desk.command(CAIRN);
        command.env("CAIRN_CACHE", desk.path(detector)).args(["judge", "p", "class", "--json"]);
        assert_eq!(Ran::of(&mut command, "").verdicts(), ["AC", "WA", "RE", "CE", "AC", detector]);
    }
}
