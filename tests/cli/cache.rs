//! The cache is never stale, has a size limit, reveals nothing, and may be damaged or deleted.
#![cfg(unix)]

use std::fs;
use std::path::PathBuf;

use crate::support::{CAIRN, Desk, Ran, have, snapshot};

macro_rules! fixture {
    ($name:literal) => {
        include_str!(concat!("../fixtures/cache/", $name))
    };
}

/// Runs `cairn` with a cache of its own, and with this size limit.
fn cairn(desk: &Desk, limit: &str, arguments: &[&str]) -> Ran {
    let mut command = desk.command(CAIRN);
    Ran::of(
        command.env("CAIRN_CACHE", desk.path("cache")).env("CAIRN_CACHE_LIMIT", limit).args(arguments),
        "",
    )
}

fn entries(desk: &Desk, section: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(desk.path("cache").join(section)).into_iter().flatten();
    files.map(|file| file.unwrap().path()).collect()
}

/// A problem with one test. Its input has 100 kB and depends on the seed, and its answer is 7.
fn generated() -> Desk {
    let desk = Desk::new();
    let test = "[[tests]]\nname = 'a'\ngenerator = 'gen.py {seed}'";
    desk.write("p/problem.toml", format!("format = 1\ntitle = 'P'\nreference = 'r.py'\n{test}"));
    desk.write("p/gen.py", "import sys\nprint(sys.argv[1].zfill(100_000))").write("p/r.py", "print(7)");
    desk.write("p/input.spec", "s: [0-9]{100000}");
    desk
}

#[test]
fn the_cache_tracks_headers_avoids_recompiling_and_may_be_damaged() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("p/a.c", fixture!("code_from_header.c"));
    let run = || cairn(&desk, "", &["run", "p/a.c"]);
    let modified = |path: &PathBuf| path.metadata().unwrap().modified().unwrap();
    let times = || entries(&desk, "programs").iter().map(modified).collect::<Vec<_>>();
    for code in [3, 4] {
        desk.write("n.h", fixture!("code.h").replace("CODE", &code.to_string()));
        run().says(&format!("code {code}"));
    }
    let before = times();
    run().says("code 4");
    assert_eq!(times(), before);
    for path in entries(&desk, "programs") {
        fs::write(&path, &fs::read(&path).unwrap()[..999]).unwrap();
    }
    run().says("code 4");
    fs::remove_dir_all(desk.path("cache")).unwrap();
    desk.write("cache", "not a folder");
    run().says("code 4");
}

#[test]
fn installing_or_editing_a_system_header_changes_the_result() {
    if !have(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    let system = desk.path("system");
    desk.write(
        "settings.toml",
        format!("[languages.c]\nflags = ['-isystem', {system:?}]\nreadable = [{system:?}]"),
    );
    desk.write("system/lib/other.h", "").write("a.c", "#include <lib/outer.h>\nint main() { return CODE; }");
    let run = || cairn(&desk, "", &["run", "a.c"]);
    run().says("does not compile");
    desk.write("system/lib/outer.h", "#include \"inner.h\"");
    run().says("inner.h");
    for code in [3, 4] {
        desk.write("system/lib/inner.h", format!("#define CODE {code}"));
        run().says(&format!("code {code}"));
    }
}

#[test]
fn the_names_of_the_entries_cannot_be_computed() {
    if !have(&["python3"]) {
        return;
    }
    let desk = generated();
    let names = || {
        let _ = fs::remove_dir_all(desk.path("cache"));
        cairn(&desk, "", &["judge", "p", "p/r.py"]).exits(0);
        snapshot(&desk.path("cache/steps")).into_keys().collect::<Vec<_>>()
    };
    let (first, second) = (names(), names());
    assert!(!first.is_empty() && first.iter().all(|name| !second.contains(name)), "{first:?}");
}

#[test]
fn a_full_cache_drops_what_was_least_recently_used() {
    if !have(&["python3"]) {
        return;
    }
    let desk = generated();
    let inputs = || {
        let mut all = entries(&desk, "steps");
        all.retain(|path| path.metadata().unwrap().len() > 100_000);
        all
    };
    let new_inputs = |seed: &str| {
        let before = inputs();
        cairn(&desk, "600KiB", &["judge", "p", "p/r.py", "--seed", seed]).exits(0);
        inputs().iter().filter(|path| !before.contains(path)).count()
    };
    assert_eq!(new_inputs("often"), 1);
    for seed in 1..8 {
        assert_eq!([new_inputs(&seed.to_string()), new_inputs("often")], [1, 0]);
        assert!(cairn(&desk, "", &["cache", "--json"]).json()["bytes"].as_u64().unwrap() <= 600 << 10);
    }
    assert_eq!([new_inputs("7"), new_inputs("1")], [0, 1]);
    cairn(&desk, "much", &["judge", "p", "p/r.py"]).exits(2).says("CAIRN_CACHE_LIMIT is `much`");
}

#[test]
fn clearing_removes_only_the_entries() {
    if !have(&["python3"]) {
        return;
    }
    let desk = generated();
    desk.write("cache/notes.txt", "mine").write("cache/steps/notes.txt", "mine");
    cairn(&desk, "", &["judge", "p", "p/r.py"]).exits(0);
    cairn(&desk, "1GiB", &["cache"]).exits(0).says("of at most 1 GiB").says("compiled programs");
    let cleared = cairn(&desk, "", &["cache", "clear", "--json"]).exits(0).json();
    assert!(cleared["bytes"] == 0 && cleared["removed_bytes"].as_u64() > Some(100_000), "{cleared}");
    assert_eq!(entries(&desk, "steps"), [desk.path("cache/steps/notes.txt")]);
    assert_eq!(desk.read("cache/notes.txt"), "mine");
    cairn(&desk, "0", &["judge", "p", "p/r.py"]).exits(0);
    assert_eq!(cairn(&desk, "", &["cache", "--json"]).json()["bytes"], 0);
}
