//! Sources as people write them, the settings file and the compile cache.
#![cfg(unix)]

use std::fs;

use crate::support::{CAIRN, Desk, Ran, have, peer};

#[test]
fn sources_run_as_people_write_them() {
    if !have(&["gcc", "g++", "rustc", "python3", "javac"]) {
        return;
    }
    let utf16 = "\u{feff}import helper\r\nprint(helper.N)"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    let desk = Desk::new();
    desk.write("helper.py", "N = 7").write("helper.rs", "pub const N: u8 = 7;");
    for (name, source) in [
        (
            "-题 1.c",
            &b"// \xcc\xe2\r\n#ifdef ONLINE_JUDGE\r\nint main() { int new = puts(\"7\"); }\r\n#endif\x1a"[..],
        ),
        ("A.C", b"\xef\xbb\xbf#include <cstdio>\nint main() { std::puts(\"7\"); }"),
        ("my sol.rs", b"mod helper;\nfn main() { println!(\"{}\", helper::N) }"),
        ("wide.py", &utf16),
        ("random.PY", b"# coding: gbk\nimport random\nprint(random.randint(6, 6) + len('\xcc\xe2'))"),
        (
            "1.java",
            b"package a.b; public class P { public static void main(String[] a) { System.out.println(7); } }",
        ),
    ] {
        assert_eq!(desk.write(name, source).cairn(&["run", &format!("./{name}")]).exits(0).stdout, "7\n");
    }
    desk.write("bad.py", "print(").cairn(&["run", "bad.py"]).exits(1).says("bad.py does not compile");
    let hungry = "class H { public static void main(String[] a) { long[] x = new long[99999999]; } }";
    desk.write("H.java", hungry).cairn(&["run", "H.java"]).exits(1).says("passed the memory limit");
}

#[test]
fn the_cache_follows_headers_spares_the_compiler_and_survives_damage() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("p/a.c", "#include \"../n.h\"\nint main() { return N; }");
    let run =
        |cache| Ran::of(desk.command(CAIRN).env("CAIRN_CACHE", desk.path(cache)).args(["run", "p/a.c"]), "");
    let entries = || fs::read_dir(desk.path("cache/programs")).unwrap().map(|entry| entry.unwrap().path());
    let times = || entries().map(|path| path.metadata().unwrap().modified().unwrap()).collect::<Vec<_>>();
    for code in [3, 4] {
        desk.write("n.h", format!("#define N {code}"));
        run("cache").says(&format!("code {code}"));
    }
    let before = times();
    run("cache").says("code 4");
    assert_eq!(times(), before);
    entries().for_each(|path| fs::write(&path, &fs::read(&path).unwrap()[..999]).unwrap());
    run("cache").says("code 4");
    run("n.h/unwritable").says("code 4");
}

#[test]
fn settings_change_the_table_and_their_faults_are_not_the_sources() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("a.c", "int main() { return N; }");
    for (settings, code, words) in [
        ("[languages.c]\nflags = ['-DN=0']", 0, "code 0"),
        ("[languages.mine]\nlike = 'c'\nextensions = ['c']\nflags = ['-DN=5']", 1, "code 5"),
        ("[languages.c]\nflags = ['--no-such-flag']", 2, "refuses every program"),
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
fn testlib_is_found_on_the_include_path() {
    let Some(testlib) = peer("testlib").filter(|_| have(&["g++"])) else { return };
    let desk = Desk::new();
    desk.write(
        "g.cpp",
        "#include \"testlib.h\"\nint main(int n, char **v) { registerGen(n, v, 1); println(opt<int>(1)); }",
    );
    let ran = desk.cairn(&["run", "g.cpp", "--include", testlib.to_str().unwrap(), "--", "7"]);
    assert_eq!(ran.exits(0).stdout, "7\n");
}

/// A folder `p` of one test, whose answer is 7.
fn seven() -> Desk {
    let desk = Desk::new();
    desk.write("p/1.in", "\n").write("p/1.ans", "7\n");
    desk
}

fn verdicts(ran: &Ran) -> Vec<String> {
    let report = ran.json();
    report["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["verdict"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
#[cfg(target_os = "linux")]
fn a_time_factor_stretches_the_limit_of_its_own_language() {
    use crate::run::{burn, c};
    if !have(&["gcc"]) {
        return;
    }
    let (desk, source) = (seven(), c(&format!("{} puts(\"7\");", burn(300))));
    desk.write("a.c", &source).write("b.slow", &source);
    desk.write(
        "settings.toml",
        "[languages.slow]\nlike = 'c'\nextensions = ['slow']\ntime_factor = 5\nflags = ['-xc']",
    );
    let ran = desk.cairn(&["judge", "p", "a.c", "b.slow", "--time-limit=200ms", "--json"]);
    assert_eq!(verdicts(&ran), ["TLE", "AC"]);
}

#[test]
fn a_compile_bomb_is_a_compile_error_and_leaves_nothing_behind() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = seven();
    desk.write("object.c", "char a[130 << 20] = {1};\nint main(int n, char **v) { return a[n]; }");
    desk.write("words.c", format!("#error {}\n", "x".repeat(999)).repeat(300));
    fs::create_dir(desk.path("tmp")).unwrap();
    let mut command = desk.command(CAIRN);
    command.env("TMPDIR", desk.path("tmp")).env("CAIRN_CACHE", desk.path("cache"));
    let ran = Ran::of(command.args(["judge", "p", "object.c", "words.c", "--json"]), "");
    let ran = ran.exits(1).says("larger than 128 MiB");
    assert_eq!(verdicts(&ran), ["CE", "CE"]);
    assert!(ran.stdout.len() < 100_000, "the compiler's messages are cut short");
    assert_eq!(fs::read_dir(desk.path("tmp")).unwrap().count(), 0);
    let cached = crate::build::snapshot(&desk.path("cache"));
    assert!(cached.values().all(|content| content.len() < 100_000));
}

#[test]
fn a_precompiled_header_changes_no_verdict() {
    if !have(&["g++"]) {
        return;
    }
    let desk = seven();
    let bodies = [
        "std::puts(\"7\");",
        "std::puts(\"8\");",
        "assert(false);",
        "std::vector<int> undeclared;",
        "\n#define NDEBUG\n#include <cassert>\nassert(false); std::puts(\"7\");",
        // The witness: it tells the two kinds of build apart.
        "\n#if __has_include(<cstdio.gch>)\nstd::puts(\"7\");\n#endif\n",
    ];
    for (index, body) in bodies.iter().enumerate() {
        desk.write(
            &format!("class/{index}.cpp"),
            format!("#include <cstdio>\n#include <cassert>\nint main() {{ {body} }}\n"),
        );
    }
    for (setting, witness) in [("", "AC"), ("precompile = []", "WA")] {
        desk.write("settings.toml", format!("[languages.cpp]\nflags = ['-Werror=invalid-pch']\n{setting}"));
        let mut command = desk.command(CAIRN);
        command.env("CAIRN_CACHE", desk.path(witness)).args(["judge", "p", "class", "--json"]);
        assert_eq!(verdicts(&Ran::of(&mut command, "")), ["AC", "WA", "RE", "CE", "AC", witness]);
    }
}
